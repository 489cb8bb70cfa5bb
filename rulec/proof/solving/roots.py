"""The places at which a game's driver enters the rules. All else runs only when these call it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from rulec import ir
from rulec.ir import Op, ids
from rulec.lowering import Program
from rulec.proof.symbolic.when_rules import WhenRule

RootSort = Literal[
    "definition",
    "rule",
    "event",
    "step",
    "prompt",
    "advice",
    "report",
    "statistic",
    "check",
    "sheet",
]
"""A step plays an input. A prompt is all that is worked out to offer one, and advice makes one up.

No driver enters at a definition, a rule or an event: those are taken alone, in any state.
"""


class Root(NamedTuple):
    """`body` runs on arguments and in a state that meet the `conditions`.

    `name` is that of the input, report or the like, and `advice` that of a strategy. The advice
    that has none takes the defaults.
    """

    sort: RootSort
    name: str
    origin: ir.Origin
    parameters: tuple[ir.Variable, ...] = ()
    conditions: tuple[ir.Expr, ...] = ()
    body: tuple[ir.Statement, ...] = ()
    advice: str | None = None

    @property
    def id(self) -> str:
        return f"{self.sort} {self.name}" + ("" if self.advice is None else f", by {self.advice!r}")

    @property
    def is_in_play(self) -> bool:
        """Whether it begins between two entries, where the invariants hold."""
        return self.sort not in ("definition", "rule", "event")


START = Root("step", "", ir.Origin("", None, "", 0, ""))
"""Does nothing. It stands for the beginning of a game."""


def of_definition(definition: ir.Definition) -> Root:
    return Root("definition", definition.id, definition.origin, definition.parameters)


def of_event(program: Program, event: ir.Event) -> Root:
    if input := program.ruleset.input.get(event.name):
        return _step(program.ruleset, input)
    return Root("event", event.name, event.origin, _variables(event), body=_set_off(event))


def of_rule(rule: WhenRule) -> Root:
    return Root("rule", rule.id, rule.origin, rule.procedure.parameters, body=rule.procedure.body)


def roots_of(program: Program) -> list[Root]:
    ruleset = program.ruleset
    return [*(_step(ruleset, each) for each in ruleset.inputs), *_observers(program)]


def _observers(program: Program) -> Iterator[Root]:
    ruleset = program.ruleset
    for input in ruleset.inputs:
        yield _prompt(ruleset, input)
        is_open = (*_is_its_turn(ruleset, input), *filter(None, [input.guard]))
        for each in program.advice[input.name]:
            yield Root("advice", input.name, each.origin, (), is_open, each.body, each.name)
        if (default := program.defaults.get(input.name)) and default not in program.advice[
            input.name
        ]:
            yield Root("advice", input.name, default.origin, (), is_open, default.body)
    yield from (Root("report", x.name, x.origin, body=x.body) for x in ruleset.reports)
    is_over = _is_in([ir.GAME_OVER])
    yield from (
        Root("statistic", x.name, x.origin, (), is_over, x.body) for x in ruleset.statistics
    )
    for check in ruleset.properties:
        earlier = tuple(ir.Variable(each.name, each.value.type) for each in check.remembered)
        body = *_evaluating(check.origin, check.condition), *check.remembered
        yield Root("check", check.name, check.origin, earlier, _is_in(check.phases), body)
    if sheet := ruleset.sheet:
        neighbours = (ir.Variable(f"{x} row", ir.optional(ir.ROW)) for x in ("previous", "next"))
        yield Root(
            "sheet", "", sheet.origin, (ir.Variable("row", ir.ROW), *neighbours), (), sheet.body
        )


def _step(ruleset: ir.Ruleset, input: ir.Input) -> Root:
    event, guard = input.event, filter(None, [input.guard])
    allowed = (_is_allowed(ruleset, input, each) for each in event.parameters)
    conditions = *_is_its_turn(ruleset, input), *guard, *allowed
    return Root("step", input.name, event.origin, _variables(event), conditions, _set_off(event))


def _prompt(ruleset: ir.Ruleset, input: ir.Input) -> Root:
    origin = input.event.origin
    body = _evaluating(origin, input.query)
    for each in reversed(input.event.parameters):
        counts = (each.several.fewest, each.several.most) if each.several else ()
        shown = _evaluating(origin, each.options, *counts, each.question)
        later = ir.If(origin, _is_allowed(ruleset, input, each), body)
        body = ir.If(origin, each.condition or ir.YES, shown), later
    shown = _evaluating(origin, input.chooser, input.question, input.help)
    offered = ir.If(origin, input.guard or ir.YES, (*shown, *body))
    turn = _is_its_turn(ruleset, input)
    return Root("prompt", input.name, origin, _variables(input.event), turn, (offered,))


def _is_its_turn(ruleset: ir.Ruleset, input: ir.Input) -> tuple[ir.Expr, ...]:
    """The automatic steps come before every entry but one that can wait."""
    advised = {each.input for each in ruleset.strategies}
    automatic = [x for x in ruleset.inputs if x.manner == "automatic" and x.name not in advised]
    if input.manner == "automatic" or input.can_wait:
        automatic = []
    are_due = (ir.all_of(*_is_in(each.phases), each.guard or ir.YES) for each in automatic)
    return *_is_in(input.phases), *map(ir.negated, are_due)


def _is_allowed(ruleset: ir.Ruleset, input: ir.Input, parameter: ir.Parameter) -> ir.Expr:
    """Mirrors `Run.arguments_of`. Nothing checks a strategy for a step that the rules take."""
    is_own = input.manner in ("automatic", "default") or input.has_default
    if is_own and any(x.input == input.name and not x.name for x in ruleset.strategies):
        return ir.YES
    given, tests = ir.Local(parameter.type, parameter.name), list[ir.Expr]()
    present = ir.Apply(parameter.type.present, Op.OR_ELSE, (given, given))
    if parameter.type.form == "optional" and not (
        is_own or (parameter.options and not parameter.several)
    ):
        tests.append(ir.negated(ir.apply(Op.IS, given, ir.NO_VALUE)))
    if parameter.options and parameter.several:
        tests += _is_several(present, parameter.several, parameter.options)
    elif parameter.options:
        tests.append(ir.apply(Op.IN, given, parameter.options))
    if parameter.range and not is_own:
        ends = (Op.GE, parameter.range.low), (Op.LE, parameter.range.high)
        tests += (ir.apply(x, present, ir.Literal(ir.NUMBER, y)) for x, y in ends if y is not None)
    allowed = ir.all_of(*tests)
    for default in filter(None, (parameter.default, parameter.stated_default)):
        allowed = ir.apply(Op.OR, allowed, ir.apply(Op.IS, given, default))
    is_absent = ir.apply(Op.IS, given, ir.NO_VALUE)
    condition = parameter.condition
    return ir.Conditional(ir.TRUTH, condition, allowed, is_absent) if condition else allowed


def _is_several(given: ir.Expr, several: ir.Several, options: ir.Expr) -> Iterator[ir.Expr]:
    item, count = ir.Local(given.type.item, ids.synthetic("item")), ir.apply(Op.COUNT, given)
    yield ir.Query(ir.TRUTH, "every", item.name, given, ir.apply(Op.IN, item, options))
    yield ir.apply(Op.GE, count, several.fewest)
    if several.most:
        yield ir.apply(Op.LE, count, ir.apply(Op.MAX, several.most, ir.Literal(ir.NUMBER, 0)))
    if not several.may_repeat:
        yield ir.apply(Op.LE, count, ir.apply(Op.COUNT, options))


def _is_in(phases: Sequence[str]) -> tuple[ir.Expr, ...]:
    return (ir.phase_test(ir.apply(Op.PHASE), phases),) if phases else ()


def _variables(event: ir.Event) -> tuple[ir.Variable, ...]:
    return tuple(ir.Variable(each.name, each.type) for each in event.parameters)


def _set_off(event: ir.Event) -> tuple[ir.Statement, ...]:
    return (ir.Call(event.origin, "event", event.name, ir.locals_of(event.parameters)),)


def _evaluating(origin: ir.Origin, *values: ir.Expr | None) -> tuple[ir.Statement, ...]:
    return tuple(ir.Evaluate(origin, each) for each in values if each)


def logic_in(ruleset: ir.Ruleset, root: Root) -> object:
    """Gives the logic whose footprint is the root's."""
    if root.sort == "definition":
        return ruleset.definition.get(root.name)
    event = next((x for x in ruleset.all_events if x.name == root.name), None)
    is_played = root.sort in ("step", "event")
    return event and event.handlers if is_played else root.body
