"""Where state is held: in a variable, in an array by its key, or else in a hash map."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from rulec import ir
from rulec.runtime import Value
from rulec.wasm import shapes
from rulec.wasm import wat as w
from rulec.wasm.scope import WasmScope
from rulec.wasm.unit import WasmUnit
from rulec.wasm.wat import call, const, i32, op

_MOST_CELLS = 512
_SMALL_NUMBERS = {1: range(-8, 40), 2: range(-4, 18), 3: range(8)}
"""Those that have a place in the array, by how many numbers a key has."""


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
        self._domains = _domains(unit.ruleset, state.key) if state.key else []
        self._cells = math.prod(map(len, self._domains)) if self._domains else 0
        self._array = unit.image.reserve(8 * self._cells)
        is_total = self._cells and not any(isinstance(each, range) for each in self._domains)
        self._map = unit.image.reserve(16) if state.key and not is_total else 0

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
        return code + (cleared(self._map) if self._map else "")

    def read(self, scope: WasmScope, key: ir.Expr | None) -> str:
        if key is None:
            return self.variable
        found = self._key(scope, key)
        return found.setup + self._either(scope, found, w.cell(self._array, found.place), "get")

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
            keys = (x if is_record else x[0] for x in itertools.product(*self._domains))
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
        function, held = scope.function, None
        if isinstance(key, ir.Make) and self._cells:
            setup, parts = function.hold_all([*map(scope.value, key.values)])
        else:
            setup, held = function.hold(scope.value(key))
            is_record = key.type.form == "record"
            parts = [w.field(held, n) if is_record else held for n in range(len(self._domains))]
        place, tests = w.ZERO, []
        for part, domain in zip(parts, self._domains, strict=True):
            if isinstance(domain, range):
                part = op("i64.sub", part, const(domain.start))
                tests.append(op("i64.lt_u", part, const(len(domain))))
            place = op("i64.add", op("i64.mul", place, const(len(domain))), part)
        is_small = "".join(tests) + "(i32.and)" * (len(tests) - 1)
        return _Key(setup, is_small, place, lambda: held or function.allocated(parts))


def _domains(ruleset: ir.Ruleset, key: ir.Type) -> list[Sequence[Value]]:
    """Lists, for each part of a key, the values that have a place in the array.

    Empty for no array.
    """
    if key.form == "kind":
        return [ruleset.values_of(key)]
    record = ruleset.record.get(key.name)
    types = [each.type for each in record.fields] if record else [key]
    small = _SMALL_NUMBERS.get(types.count(ir.NUMBER), ())
    domains: list[Sequence[Value]] = [
        small if each == ir.NUMBER else ruleset.values_of(each) if each == each.present else ()
        for each in types
    ]
    is_entered = record and record.has_identity
    return domains if 0 < math.prod(map(len, domains)) <= _MOST_CELLS and not is_entered else []


def cleared(map: int) -> str:
    return op("i64.store", i32(map), w.ZERO)


def map_for_a_game(unit: WasmUnit, key: object) -> int:
    def make() -> int:
        unit.each_game.append(cleared(address := unit.image.reserve(16)))
        return address

    return unit.once(("map", key), make)
