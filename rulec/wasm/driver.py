"""The loop that plays whole games, as `Autoplayer.play_out` does, and the module around it."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from importlib import resources

from attrs import evolve

from rulec import ir
from rulec.lowering import OptimisedProgram, playing
from rulec.wasm import layout, lists, outputs, randomness, records, shapes
from rulec.wasm import wat as w
from rulec.wasm.expressions import CodeWriter
from rulec.wasm.scope import WasmScope
from rulec.wasm.storage import Storage, map_for_a_game
from rulec.wasm.task import EmittedWasm, Figure, Task
from rulec.wasm.unit import WasmUnit
from rulec.wasm.wat import call, const, i32, op

_GAME, _ROW, _ROWS = (w.Variable(f"(global.get ${name})") for name in ("game", "row", "rows"))


def emit(program: OptimisedProgram, task: Task) -> EmittedWasm:
    """The module exports `play(game, most entries)`, `run(first game, games)` and `digest(game)`.

    Raises `TooLarge`.
    """
    return Driver(WasmUnit(program), task).module()


def library(name: str, **constants: object) -> str:
    """One of this package's files of WebAssembly, with its constants filled in."""
    text = resources.files(__package__).joinpath(name).read_text("utf-8")
    return text.format_map({**vars(layout), **constants})


class Driver:
    def __init__(self, unit: WasmUnit, task: Task) -> None:
        self._unit, self._task = unit, task
        self._advice: dict[str, tuple[int, Sequence[str]]] = {}
        self._choices: dict[tuple[str, str, int], int] = {}
        self._entry = unit.variable("entry")
        self._deck = unit.image.reserve(8)
        self._watching = outputs.watching(unit) if task.has_properties else ("", "")

    def module(self) -> EmittedWasm:
        unit = self._unit
        parts = [self._play(), self._run(), randomness.functions(unit)]
        parts += (outputs.listing(unit, *each) for each in enumerate(self._task.listed))
        text, streams = self._assembled(parts), (playing.DEALER, *unit.ruleset.input)
        return EmittedWasm(
            text,
            unit.image,
            [*unit.figures],
            {each: at for each in streams if (at := randomness.salt(unit, each))},
            randomness.key(unit),
            self._advice,
            self._choices,
            self._deck,
        )

    def _assembled(self, parts: list[str]) -> str:
        """Only when all else is written is it known what a new game must clear."""
        unit, start = self._unit, w.Function("start", 0)
        scope = CodeWriter(unit, start)
        resets = "\n".join(Storage.of(unit, x.id).reset(scope) for x in unit.ruleset.states)
        parts += unit.written()
        parts.append(start.text(resets + "".join(unit.each_game)))
        parts.append(op("table funcref", op("elem", *(f"${each}" for each in unit.equalities))))
        return op("module", library("runtime.wat"), "\n".join(parts))

    def _run(self) -> str:
        unit, task = self._unit, self._task
        function, alone = w.Function("run", 2), w.Function("digest", 1)
        (game, games), digest = function.parameters, outputs.digest(unit, task.digested)
        whole_game = call("play", game, const(playing.MOST_ENTRIES)) + w.when(
            op("i64.ne", w.PHASE, unit.text(ir.GAME_OVER)), w.GIVE_UP
        )
        each_game = (
            whole_game,
            *(
                outputs.statistic(unit, x)
                for x in unit.ruleset.statistics
                if x.name in task.statistics
            ),
            *(
                call("figure", const(unit.figure(figure)), value)
                for figure, value in ((Figure("digest"), digest), (Figure("length"), self._entry))
                if task.digested
            ),
            game.add(w.ONE),
            _ROW.add(i32(1), "i32"),
        )
        code = _ROWS.set(w.narrow(games)) + function.repeat(op("i32.lt_u", _ROW, _ROWS), *each_game)
        return function.text(code, is_exported=True) + alone.text(whole_game + digest, "i64", True)

    def _play(self) -> str:
        unit, function = self._unit, w.Function("play", 2)
        (game, most), entry = function.parameters, self._entry
        phases, inputs = unit.ruleset.phases, playing.in_playing_order(unit.ruleset)
        code = op("br_table", *(f"$p{n}" for n in range(len(phases))), "$over", w.narrow(w.PHASE))
        for number, phase in enumerate(phases):
            own = [each for each in inputs if not each.phases or phase in each.phases]
            code = op(f"block $p{number}", code) + self._turn(CodeWriter(unit, function), own)
            code += w.GIVE_UP
        is_cut_short = op("i32.or", op("i64.gt_u", entry, most), op("i32.load", i32(layout.STOP)))
        turn = entry.add(w.ONE), op("br_if $over", is_cut_short), w.WORK.set(w.ZERO), code
        start = (
            _GAME.set(w.narrow(game)),
            entry.set(w.ZERO),
            w.EPOCH.add(i32(1), "i32"),
            w.HEAP.set(i32(layout.HEAP)),
            w.WORK.set(w.ZERO),
            self._opening(function),
        )
        code = "".join(start) + op("block $over", op("loop $entry", *turn))
        return function.text(code, is_exported=True)

    def _opening(self, function: w.Function) -> str:
        return w.PHASE.set(self._unit.text(self._unit.ruleset.opening)) + call("start")

    def _turn(self, scope: WasmScope, inputs: Sequence[ir.Input]) -> str:
        return "".join(self._tried(scope, each) for each in inputs)

    def _tried(self, scope: WasmScope, input: ir.Input) -> str:
        """Goes on to the next entry if the input can be made now."""
        if len(input.phases) == 1:
            return self._move(scope, input, "(br $entry)")
        return self._called(scope, input)

    def _called(self, scope: WasmScope, input: ir.Input) -> str:
        def body(function: w.Function) -> str:
            made = op("return", i32(1))
            return self._move(scope.inside(function, ()), input, made) + i32(0)

        if not self._strategies(input):
            return ""
        return op("br_if $entry", call(self._unit.function(("move", input.name), 0, "i32", body)))

    def _strategies(self, input: ir.Input) -> list[ir.Strategy]:
        wanted = "", *self._task.advice
        return [each for each in self._unit.program.advice[input.name] if each.name in wanted]

    def _move(self, scope: WasmScope, input: ir.Input, made: str) -> str:
        unit, function, parameters = self._unit, scope.function, input.event.parameters
        if not (strategies := self._strategies(input)):
            return ""
        passed, advised = function.label(), function.label()
        arguments = [function.local() for _ in parameters]

        def choose(values: Sequence[str]) -> str:
            return "".join(map(w.Variable.set, arguments, values)) + f"(br {advised})"

        is_random = self._task.deck or unit.footprints.of(tuple(strategies)).is_random
        stream = i32(randomness.stream(unit, input.name)) if is_random else ""
        advice = self._advised(evolve(scope, give=choose, stream=stream), input, strategies)
        inner = evolve(scope, names={x.name: y for x, y in zip(parameters, arguments, strict=True)})
        stamps = (
            self._stamped(function, parameters[n], arguments[n])
            for n in playing.entered_records(unit.ruleset, input)
        )
        event = ir.Call(input.event.origin, "event", input.name, ir.locals_of(parameters))
        return op(
            f"block {passed}",
            scope.jump(input.guard, passed, False) if input.guard else "",
            w.STREAM.set(stream) if is_random else "",
            op(f"block {advised}", advice, f"(br {passed})"),
            *(self._fixed(inner, input, place) for place in range(len(parameters))),
            *(self._dealt(scope, *each) for each in zip(parameters, arguments, strict=True)),
            *stamps,
            w.WORK.set(w.ZERO),
            self._watched(inner, input, inner.block([event])) + made,
        )

    def _watched(self, scope: WasmScope, input: ir.Input, event: str) -> str:
        return event.join(self._watching)

    def _advised(self, scope: WasmScope, input: ir.Input, strategies: Sequence[ir.Strategy]) -> str:
        """The host says, for each side, which strategy it follows."""
        if [each.name for each in strategies] == [""]:
            return scope.block(strategies[0].body)
        sides = self._unit.ruleset.values_of(input.chooser.type) if input.chooser else ("",)
        array = self._unit.image.reserve(8 * len(sides))
        self._advice[input.name] = array, [each.name for each in strategies]
        side = scope.value(input.chooser) if input.chooser else w.ZERO
        return scope.function.using(
            w.cell(array, side),
            lambda chosen: "".join(
                w.when(op("i64.eq", chosen, const(number)), scope.block(each.body))
                for number, each in enumerate(strategies)
            ),
        )

    def _fixed(self, scope: WasmScope, input: ir.Input, place: int) -> str:
        """Puts the next of a fixed choice's values in place of the advice, if it is allowed."""
        unit, function, code = self._unit, scope.function, ""
        parameter = input.event.parameters[place]
        if all(name != parameter.name for _, name in self._task.choices):
            return code
        argument, chooser = w.Variable(scope.names[parameter.name]), unit.text("")
        if input.chooser:
            chooser = shapes.name(unit, input.chooser.type, scope.value(input.chooser))
        for side in (side for side, name in self._task.choices if name == parameter.name):
            address = self._choices[input.name, side, place] = unit.image.reserve(8)
            values, turns = op("i64.load", i32(address)), map_for_a_game(unit, parameter.name)
            own, at, value = function.local(), function.local("i32"), function.local()
            inner, local = scope.holding(parameter.type, value)
            is_allowed = ir.apply(ir.Op.IN, local, parameter.domain) if parameter.domain else ir.YES
            turn = op("i64.load", at)
            taken = (
                at.set(
                    call("slot", i32(turns), shapes.as_key(unit, function, ir.TEXT, own), w.ZERO)
                ),
                value.set(w.item(values, op("i64.rem_u", turn, w.length(values)))),
                op("i64.store", at, op("i64.add", turn, w.ONE)),
                inner.branch(is_allowed, argument.set(value), ""),
            )
            is_theirs = op("i64.eq", own, unit.text(side)) if side else i32(1)
            is_taken = op(
                "i32.and", op("i64.ne", argument, w.NOTHING), op("i64.ne", values, w.ZERO)
            )
            code += own.set(chooser) + w.when(op("i32.and", is_theirs, is_taken), *taken)
        return code

    def _dealt(self, scope: WasmScope, parameter: ir.Parameter, card: w.Variable) -> str:
        """Takes a real card from the pile of the made-up card's sort.

        The deck is a list of piles, each with its sort. The last is for every other sort.
        """
        if parameter.type.name != self._task.deck or parameter.options:
            return ""
        marks = playing.marks_of(self._unit.ruleset.record[parameter.type.name])
        function = scope.function
        found, pile = function.label(), function.local()

        def tried(entry: str) -> str:
            fields = (records.field(self._unit.image, parameter.type, card, x) for x in marks)
            tests = (
                op("i64.eq", w.wide(op("i64.ne", each, w.ZERO)), w.field(entry, place))
                for place, each in enumerate(fields, 1)
            )
            fits = functools.reduce(functools.partial(op, "i32.and"), tests, i32(1))
            return pile.set(w.field(entry, 0)) + op(f"br_if {found}", fits)

        search = op(f"block {found}", function.each(op("i64.load", i32(self._deck)), tried))
        return search + card.set(lists.pick(scope, parameter.type, pile))

    def _stamped(self, function: w.Function, parameter: ir.Parameter, record: w.Variable) -> str:
        count = len(self._unit.ruleset.record[parameter.type.name].fields)
        copy = function.allocated([*(w.field(record, n) for n in range(count)), self._entry])
        return w.when(op("i64.ne", record, w.NOTHING), record.set(copy))
