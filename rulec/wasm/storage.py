"""Where state is held: in a variable, in an array by its key, or else in a hash map."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Container, Sequence
from typing import NamedTuple

from rulec import ir
from rulec.lowering.intervals import ANY_NUMBER, NO_NUMBER, Extent
from rulec.runtime import Value
from rulec.wasm import records, shapes
from rulec.wasm import wat as w
from rulec.wasm.scope import WasmScope
from rulec.wasm.unit import WasmUnit
from rulec.wasm.wat import call, const, i32, op

_MOST_CELLS = 1024
_MOST_ROOMY_LISTS = 12
_SMALL_NUMBERS = {1: range(-8, 40), 2: range(-4, 18), 3: range(8)}
"""Those that have a place in the array, by how many numbers a key has."""


class _Domain(NamedTuple):
    """The values of one part of a key that have a place in the array."""

    values: Sequence[Value]
    written: Container[Value]
    has_all_used: bool = True
    has_all_written: bool = True


class _Key(NamedTuple):
    """After `setup`, `place` is its place in the array if `is_small` holds. That may be ""."""

    setup: str
    is_small: str
    place: str
    whole: Callable[[], str]


class Storage:
    def __init__(self, unit: WasmUnit, state: ir.State) -> None:
        self._unit, self._state = unit, state
        self.variable = unit.variable(("state", state.id))
        """Its value or, if it has a key, the value that it starts at."""
        self._domains = _domains(unit, state)
        self._cells = math.prod(len(x.values) for x in self._domains) if self._domains else 0
        size = 8 * self._cells
        self._array = unit.image.reserve(size + (-size % 64 if self._cells > 4 else 0))
        is_total = self._cells and all(each.has_all_written for each in self._domains)
        self._map = unit.image.reserve(16) if state.key and not is_total else 0

    @property
    def has_no_map(self) -> bool:
        return not self._map

    @classmethod
    def of(cls, unit: WasmUnit, id: str) -> Storage:
        return unit.once(("storage", id), lambda: cls(unit, unit.ruleset.state[id]))

    def reset(self, scope: WasmScope) -> str:
        code, end = self.variable.set(scope.value(self._state.start)), self._array + 8 * self._cells
        if self._cells > 4:
            code += call("fill", i32(self._array), i32(end), self.variable)
        else:
            code += "".join(
                op("i64.store", i32(x), self.variable) for x in range(self._array, end, 8)
            )
        code += "".join(op("i64.store", i32(x), call("roomy")) for x in self._growing_lists())
        return code + (cleared(self._map) if self._map else "")

    def _growing_lists(self) -> list[int]:
        """The addresses of a few lists that start empty. It is quicker to make room for all."""
        state = self._state
        is_empty = isinstance(state.start, ir.Apply) and not state.start.operands
        if not is_empty or self._map or state.id not in self._unit.appended_states:
            return []
        parts = ([x in each.written for x in each.values] for each in self._domains)
        places = [n for n, each in enumerate(itertools.product(*parts)) if all(each)]
        is_few = self._cells and len(places) <= _MOST_ROOMY_LISTS
        return [self._array + 8 * each for each in places] if is_few else []

    def read(self, scope: WasmScope, key: ir.Expr | None) -> str:
        if key is None:
            return self.variable
        found = self._key(scope, key)
        in_array = w.cell(self._array, found.place)
        if found.is_small and not self._map:
            return found.setup + w.either(found.is_small, in_array, self.variable)
        return found.setup + self._either(scope, found, in_array, "get")

    def change(
        self, scope: WasmScope, key: ir.Expr | None, amount: str, new: Callable[[str, str], str]
    ) -> str:
        """`new` takes the old value and the amount, both held."""
        function = scope.function
        if key is None:
            return function.using(amount, lambda x: self.variable.set(new(self.variable, x)))
        found, at = self._key(scope, key), function.local("i32")
        setup, amount = function.hold(amount)
        in_array = op("i32.add", w.offset(found.place), i32(self._array))
        address = at.set(self._either(scope, found, in_array, "slot", "i32"))
        return found.setup + setup + address + op("i64.store", at, new(op("i64.load", at), amount))

    def each_changed(self, scope: WasmScope, turn: Callable[[str, str], str]) -> str:
        """Runs `turn` on each key and value that is not the starting one, in no set order."""
        unit, state, function = self._unit, self._state, scope.function
        if state.key is None:
            return turn(w.NOTHING, self.variable)
        at, end, value = function.local("i32"), function.local("i32"), function.local()

        def visit(key: str, source: str) -> str:
            is_start = shapes.equal(unit, state.type, value, self.variable)
            return value.set(source) + w.when(op("i32.eqz", is_start), turn(key, value))

        code = ""
        if self._cells:
            is_record = state.key.form == "record"
            parts = itertools.product(*(each.values for each in self._domains))
            keys = (each if is_record else each[0] for each in parts)
            words = const(unit.image.list([unit.word(state.key, each) for each in keys]))
            code += at.set(i32(self._array)) + function.each(
                words, lambda key: visit(key, op("i64.load", at)) + at.add(i32(8), "i32")
            )
        if self._map:
            size = op("i32.mul", op("i32.load", i32(self._map)), i32(24))
            entry = visit(op("i64.load offset=8", at), op("i64.load offset=16", at))
            code += at.set(op("i32.load offset=8", i32(self._map))) + end.set(
                op("i32.add", at, size)
            )
            code += function.repeat(
                op("i32.lt_u", at, end), w.when(op("i32.load", at), entry), at.add(i32(24), "i32")
            )
        return code

    def _either(
        self, scope: WasmScope, key: _Key, in_array: str, verb: str, type: str = "i64"
    ) -> str:
        if not self._map:
            return in_array
        assert self._state.key
        setup, whole = scope.function.hold(key.whole())
        as_key = shapes.as_key(self._unit, scope.function, self._state.key, whole)
        in_map = setup + call(verb, i32(self._map), as_key, self.variable)
        return w.either(key.is_small, in_array, in_map, type) if self._cells else in_map

    def _key(self, scope: WasmScope, key: ir.Expr) -> _Key:
        """A record that is made on the spot stays off the heap, unless the map needs it."""
        function, image, held = scope.function, self._unit.image, None
        if isinstance(key, ir.Make) and self._cells:
            setup, parts = function.hold_all([*map(scope.value, key.values)])
        else:
            setup, held = function.hold(scope.value(key))
            is_record = key.type.form == "record"
            parts = [
                records.field(image, key.type, held, place) if is_record else held
                for place in range(len(self._domains))
            ]
        place, tests = w.ZERO, []
        for part, (values, _, has_all_used, _) in zip(parts, self._domains, strict=True):
            if isinstance(values, range):
                part = op("i64.sub", part, const(values.start))
            if not has_all_used:
                tests.append(op("i64.lt_u", part, const(len(values))))
            place = op("i64.add", op("i64.mul", place, const(len(values))), part)
        is_small = "".join(tests) + "(i32.and)" * (len(tests) - 1)
        return _Key(
            setup, is_small, place, lambda: held or records.made(image, function, key.type, parts)
        )


def _domains(unit: WasmUnit, state: ir.State) -> list[_Domain]:
    """Chooses, for each part of a key, the values that have a place in the array.

    Best are all that are ever used, then all that are ever written, and else some small numbers.
    Empty for no array.
    """
    ruleset, extents, key = unit.ruleset, unit.program.extents, state.key
    record = ruleset.record.get(key.name) if key and key.form == "record" else None
    if key is None or (record and record.has_identity):
        return []
    if key.form == "kind":
        return [_Domain(values := ruleset.values_of(key), values)]
    types = [each.type for each in record.fields] if record else [key]
    used, written = (
        each.get(state.id, [NO_NUMBER] * len(types))
        for each in (extents.used_keys, extents.written_keys)
    )
    small = _SMALL_NUMBERS.get(types.count(ir.NUMBER), range(0))
    held = [extents.fields[key.name, x.name] for x in record.fields] if record else [ANY_NUMBER]

    def domain(place: int, wanted: Extent) -> _Domain:
        type = types[place]
        if type != ir.NUMBER:
            return _Domain(
                values := ruleset.values_of(type) if type == type.present else (), values
            )
        numbers = wanted.listed(_MOST_CELLS) or written[place].listed(_MOST_CELLS) or small
        numbers = numbers and held[place].clip(numbers)
        is_covered = (each[place].is_within(numbers) for each in (used, written))
        return _Domain(numbers, written[place].clip(numbers), *is_covered)

    for wanted in (used, written):
        domains = [domain(*each) for each in enumerate(wanted)]
        if 0 < math.prod(len(each.values) for each in domains) <= _MOST_CELLS:
            return domains
    return []


def cleared(map: int) -> str:
    return op("i64.store", i32(map), w.ZERO)


def map_for_a_game(unit: WasmUnit, key: object) -> int:
    def make() -> int:
        unit.each_game.append(cleared(address := unit.image.reserve(16)))
        return address

    return unit.once(("map", key), make)
