"""A module that searches for a side's best move. `search.wat` has the tree, and this the game."""

from __future__ import annotations

import functools
from collections.abc import Sequence

from attrs import evolve, frozen

from rulec import ir
from rulec.ir import Op
from rulec.lowering import OptimisedProgram, drawing
from rulec.wasm import layout, lists, loops, randomness, shapes
from rulec.wasm import wat as w
from rulec.wasm.driver import Driver, library
from rulec.wasm.expressions import CodeWriter
from rulec.wasm.scope import WasmScope
from rulec.wasm.storage import Storage
from rulec.wasm.task import Task
from rulec.wasm.unit import WasmUnit
from rulec.wasm.wat import call, const, i32, op

MOST_PLAYOUTS = 200_000
EDGE_BYTES = 32
_LONGEST_PLAYOUT = 5_000
"""In entries. One that is cut short is scored as it stands."""
_LONGEST_PATH = _MOST_PICKS = 1024
_REPLY_BITS = 12
_EXPLORATION = 0.55
"""As a share of the range of the payoffs so far."""

_IN_TREE, _NODE, _SIDE, _FACE_DOWN, _PATH, _BEFORE, _EXACT_FROM, _PICKS = (
    w.Variable(f"(global.get ${name})")
    for name in (
        *("in_tree", "node", "side", "face_down"),
        *("path", "path_before_entry", "exact_from", "picks"),
    )
)
_LUCK = _EXACT_FROM.set(_PATH)


@frozen
class EmittedSearch:
    """The host sets a byte at `barred` for each input, in order, that the first move may not be.

    A world is a list of the phase and then, for each write, a state's place, its key and its value.
    """

    text: str
    image: layout.Image
    barred: int
    picks: int


def emit_search(program: OptimisedProgram) -> EmittedSearch:
    """The ruleset must have an outcome. Raises `TooLarge`."""
    return _SearchDriver(WasmUnit(program)).search_module()


class _SearchDriver(Driver):
    def __init__(self, unit: WasmUnit) -> None:
        super().__init__(unit, Task())
        assert unit.ruleset.outcome
        self._outcome, self._secrecy = unit.ruleset.outcome, ir.Secrecy(unit.ruleset)
        self._sides = len(unit.ruleset.values_of(self._outcome.payoff[0].type))
        self._keys, self._payoffs = (unit.image.reserve(8 * self._sides) for _ in range(2))
        self._barred = unit.image.reserve(-(-len(unit.ruleset.inputs) // 8) * 8)
        inputs = unit.ruleset.inputs
        self._is_open_game = not (self._secrecy.states or any(each.is_secret for each in inputs))
        # Where there is luck, the same two choices seldom lead to the same situation.
        self._has_replies = self._is_open_game and not unit.ruleset.has_chance
        self._world, self._moved = unit.variable("world"), unit.variable("moved")

    def search_module(self) -> EmittedSearch:
        unit, ruleset = self._unit, self._unit.ruleset
        path, picks = unit.image.reserve(16 * _LONGEST_PATH), unit.image.reserve(8 * _MOST_PICKS)
        tree = library(
            "search.wat",
            EDGES=unit.image.reserve(EDGE_BYTES << (2 * MOST_PLAYOUTS).bit_length()),
            PATH=path,
            PATH_END=path + 16 * _LONGEST_PATH,
            PICKS=picks,
            MOST_PICKS=_MOST_PICKS,
            KEYS=self._keys,
            PAYOFFS=self._payoffs,
            SIDES=self._sides,
            BEST=1 if self._outcome.type == ir.TRUTH else unit.program.extents.payoffs.high,
            MAY_PROVE=int(self._is_open_game and not unit.footprints.of(ruleset.inputs).asks),
            REPLIES=unit.image.reserve(8 << _REPLY_BITS),
            REPLY_BYTES=8 << _REPLY_BITS,
            REPLY_SHIFT=64 - _REPLY_BITS,
            TRAIL=(trail := unit.image.reserve(16 * _LONGEST_PATH)),
            TRAIL_END=trail + 16 * _LONGEST_PATH * self._has_replies,
            EXPLORATION=_EXPLORATION,
            DRAWS=randomness.DRAWS,
            DRAWS_END=randomness.DRAWS_END,
        )
        text = self._assembled([tree, self._play(), self._play_out(), self._first_move()])
        return EmittedSearch(text, unit.image, self._barred, picks)

    def _play_out(self) -> str:
        unit, function = self._unit, w.Function("play_out", 1)
        winners = function.local()

        def payoff(side: str, value: str) -> str:
            number = op("f64.convert_i64_s", value)
            return op(f"f64.store offset={self._payoffs}", w.offset(side), number)

        def row(values: Sequence[str]) -> str:
            return payoff(*values) + winners.set(op("i64.or", winners, values[1]))

        # Where the outcome is only who won, a draw is still better than a loss.
        addresses = range(self._payoffs, self._payoffs + 8 * self._sides, 8)
        halves = (op("f64.store", i32(each), "(f64.const 0.5)") for each in addresses)
        code = (
            self._world.set(function.parameters[0]),
            call("play", w.ZERO, const(_LONGEST_PLAYOUT)),
            w.when(op("i64.ne", w.PHASE, unit.text(ir.GAME_OVER)), _LUCK),
            w.WORK.set(w.ZERO),
            CodeWriter(unit, function, give=row).block(self._outcome.body),
            w.when(op("i64.eqz", winners), *halves) if self._outcome.type == ir.TRUTH else "",
        )
        return function.text("".join(code))

    def _first_move(self) -> str:
        function = w.Function("first_move", 1)
        code = self._world.set(function.parameters[0]) + call("play", w.ZERO, w.ONE) + self._moved
        return function.text(code, "i64")

    def _opening(self, function: w.Function) -> str:
        """Puts the world in place of the start."""
        unit, scope = self._unit, CodeWriter(self._unit, function)
        at, end, key, value = (function.local(each) for each in ("i32", "i32", "i64", "i64"))
        states = unit.ruleset.states
        code = op("br_table", *(f"$s{n}" for n in range(len(states))), "$s", op("i32.load", at))
        for number, state in enumerate(states):
            inner, local = scope.holding(state.key, key) if state.key else (scope, None)
            write = Storage.of(unit, state.id).change(inner, local, value, lambda _, new: new)
            code = op(f"block $s{number}", code) + write + "(br $s)"
        writes = function.repeat(
            op("i32.lt_u", at, end),
            key.set(op("i64.load offset=8", at)) + value.set(op("i64.load offset=16", at)),
            op("block $s", code),
            at.add(i32(24), "i32"),
        )
        return (
            call("start")
            + w.PHASE.set(w.field(self._world, 0))
            + at.set(op("i32.add", w.narrow(self._world), i32(8)))
            + end.set(op("i32.add", w.narrow(self._world), call("bytes", self._world)))
            + writes
        )

    def _turn(self, scope: WasmScope, inputs: Sequence[ir.Input]) -> str:
        """A side chooses among all of its inputs that are open. One that can wait opens no turn."""
        choices = [each for each in inputs if each.manner == "chosen" and self._strategies(each)]
        code = _BEFORE.set(_PATH)
        for input in inputs:
            if input.manner != "chosen":
                tried = self._tried(scope, input)
                code += w.when(op("i32.eqz", self._is_barred(input)), tried)
            elif [input] == choices:
                code += self._seated(scope, input, self._move(scope, input, "(br $entry)"))
            elif input in choices and not input.can_wait:
                code += w.when(self._is_open(scope, input), self._choice(scope, input, choices))
        return code

    def _is_barred(self, input: ir.Input) -> str:
        is_barred = op("i32.load8_u", i32(self._barred + self._number(input)))
        return op("i32.and", is_barred, op("i64.eq", self._entry, w.ONE))

    def _is_open(self, scope: WasmScope, input: ir.Input) -> str:
        def body(function: w.Function) -> str:
            test = input.guard or ir.YES
            for first in input.event.parameters[:1]:
                if first.options and not (first.condition or first.several):
                    test = ir.apply(
                        Op.AND, test, ir.apply(Op.NOT, ir.apply(Op.EMPTY, first.options))
                    )
            is_open = w.narrow(scope.inside(function, ()).value(test))
            return w.either(self._is_barred(input), i32(0), is_open, "i32")

        return call(self._unit.function(("is open", input.name), 0, "i32", body))

    def _seated(self, scope: WasmScope, input: ir.Input, then: str) -> str:
        """Finds the chooser's node, by what it has seen and the secrets that are its own."""
        assert input.chooser
        unit, kind = self._unit, input.chooser.type
        inner, side = scope.holding(kind, w.wide(_SIDE))
        own = (x for x in unit.ruleset.states if x.is_secret and x.key == kind)
        digests = (
            shapes.digest(unit, scope.function, x.type, inner.value(ir.Read(x.type, x.id, side)))
            for x in own
        )
        node = functools.reduce(w.mixed, digests, w.cell(self._keys, w.wide(_SIDE)))
        chooser = _SIDE.set(w.narrow(scope.value(input.chooser)))
        is_open = scope.branch(
            input.guard or ir.YES, chooser + w.when(_IN_TREE, _NODE.set(node)), ""
        )
        return is_open + then

    def _choice(self, scope: WasmScope, first: ir.Input, choices: Sequence[ir.Input]) -> str:
        assert first.chooser
        function = scope.function
        side, numbers, chosen = (function.local() for _ in range(3))
        code = side.set(scope.value(first.chooser)) + numbers.set(w.ZERO)
        for each in choices:
            assert each.chooser
            is_own = op("i64.eq", scope.value(each.chooser), side)
            added = numbers.set(call("append", numbers, const(self._number(each))))
            code += w.when(self._is_open(scope, each), w.when(is_own, added))
        stream = i32(randomness.stream(self._unit, first.name))
        place = self._decided(evolve(scope, stream=stream), ir.NUMBER, numbers)
        code += self._seated(scope, first, chosen.set(w.item(numbers, place)))
        for each in choices:
            code += w.when(
                op("i64.eq", chosen, const(self._number(each))), self._called(scope, each)
            )
        return code

    def _strategies(self, input: ir.Input) -> list[ir.Strategy]:
        is_drawn = input.manner == "chosen" and all(x.domain for x in input.event.parameters)
        return [drawing(input.event, "draw")] if is_drawn else super()._strategies(input)

    def _advised(self, scope: WasmScope, input: ir.Input, strategies: Sequence[ir.Strategy]) -> str:
        (strategy,) = strategies
        if input.manner == "chosen" and strategy.sort == "draw":
            return _PICKS.set(i32(0)) + evolve(scope, decide=self._decided).block(strategy.body)
        luck = _LUCK if self._unit.footprints.of(strategy).is_random else ""
        return luck + scope.block(strategy.body)

    def _decided(self, scope: WasmScope, type: ir.Type, options: str) -> str:
        unit, function = self._unit, scope.function
        digests = options
        if unit.is_boxed(type):
            turns = loops.over(function, options)

            def run(turn: loops.Turn) -> str:
                return turns.run(
                    lambda x: function.using(shapes.digest(unit, function, type, x), turn)
                )

            digests = lists.collected(function, turns._replace(run=run))
        by_luck = lists.below(function, w.length(options), scope.stream)
        guess = call("guess", digests, by_luck) if self._has_replies else by_luck
        return w.either(_IN_TREE, call("decide", digests), _LUCK + guess)

    def _watched(self, scope: WasmScope, input: ir.Input, event: str) -> str:
        """Tells each side's tree what that side sees of the entry."""
        unit, function, number = self._unit, scope.function, const(self._number(input))
        values = ((x.type, scope.names[x.name]) for x in input.event.parameters)
        digests = (shapes.digest(unit, function, *each) for each in values)
        setup, seen = function.hold(functools.reduce(w.mixed, digests, number))
        is_concealed = self._secrecy.conceals(input)
        if input.is_secret:
            later = "" if is_concealed else _FACE_DOWN.set(w.mixed(_FACE_DOWN, seen))
            told = call("observe", seen, number) + later
        else:
            shown = w.mixed(_FACE_DOWN, number if is_concealed else seen)
            told = call("observe", shown, shown) + _FACE_DOWN.set(w.ZERO)
        return w.when(_IN_TREE, self._moved.set(number), setup, told) + event

    def _number(self, input: ir.Input) -> int:
        return [*self._unit.ruleset.input].index(input.name)
