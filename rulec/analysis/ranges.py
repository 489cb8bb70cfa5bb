"""Declared ranges of numbers. An entry outside one is refused, and a change outside one faults."""

from __future__ import annotations

from collections.abc import Iterator

from attrs import evolve

from rulec import ir
from rulec.analysis.expressions import names
from rulec.analysis.symbols import Symbols
from rulec.diagnostics import Label, mistake
from rulec.ir import Op, ids
from rulec.runtime import LARGEST_NUMBER
from rulec.syntax import Node

LIMITS = ("between", "no_less", "no_more")


def range_of(node: Node, type: ir.Type) -> ir.Range | None:
    """Reads the range of a field, a state, a column or what an input takes."""
    if not (limits := node.all(*LIMITS)):
        return None
    if type.present != ir.NUMBER:
        message = f"Only a number has a range, and this is {type.described}."
        raise mistake(limits[0].span, message, "Leave the range out.")
    ends: dict[str, Node] = {}
    for limit in limits:
        sides = ("no_less", "no_more") if limit.kind == "between" else (limit.kind,)
        for side, number in zip(sides, limit.children, strict=True):
            if (first := ends.setdefault(side, number)) is not number:
                message = "This end of the range is given twice."
                raise mistake(number.span, message, "Keep one.", Label(first.span, "the first"))
    low, high = (
        int(str(names.number(end.text, end).value)) if (end := ends.get(side)) else None
        for side in ("no_less", "no_more")
    )
    if low is not None and high is not None and low > high:
        raise mistake(limits[-1].span, "No number is in this range.", "Put the lower end first.")
    return ir.Range(low, high)


def check_constants(symbols: Symbols, ruleset: ir.Ruleset) -> None:
    for name, range, value, origin in _stored(ruleset):
        is_outside = (
            isinstance(value, ir.Literal) and type(value.value) is int and value.value not in range
        )
        if is_outside and (span := value.span or origin.span):
            message = f"`{name}` must be {range}, and this would be {ir.plain_value(value)}."
            hint = "Change the number or the range. A state starts at 0, or at its `starting at`."
            symbols.object(span, message, hint)


def with_checks(ruleset: ir.Ruleset) -> ir.Ruleset:
    """Puts a check before each change that a rule makes to a state with a range."""
    if not any(each.range for each in ruleset.states):
        return ruleset

    def checked(node: object) -> object:
        if type(node) is not tuple or not any(isinstance(each, ir.Change) for each in node):
            return node
        return tuple(x for each in node for x in (*_check_of(ruleset, each), each))

    rewrite = ir.bottom_up(checked)
    parts = ("procedures", "events", "inputs")
    return evolve(ruleset, **{part: rewrite(getattr(ruleset, part)) for part in parts})


def _check_of(ruleset: ir.Ruleset, node: object) -> Iterator[ir.Let]:
    if not isinstance(node, ir.Change) or not (value := node.value):
        return
    state = ruleset.state[node.state]
    if range := state.range:
        if node.operation != "set":
            operation = Op.PLUS if node.operation == "add" else Op.MINUS
            value = ir.apply(operation, ir.Read(ir.NUMBER, state.id, node.key), value)
        low = -LARGEST_NUMBER if range.low is None else range.low
        high = LARGEST_NUMBER if range.high is None else range.high
        ends = (ir.Literal(ir.NUMBER, each) for each in (low, high))
        words = ir.Literal(ir.TEXT, f"`{state.name}` must be {range}")
        yield ir.Let(node.origin, ids.synthetic("check"), ir.apply(Op.WITHIN, value, *ends, words))


def _stored(ruleset: ir.Ruleset) -> Iterator[tuple[str, ir.Range, ir.Expr, ir.Origin]]:
    for state in ruleset.states:
        if state.range:
            yield state.name, state.range, state.start, state.origin
    for change in ir.find((ruleset.procedures, ruleset.all_events), ir.Change):
        state = ruleset.state[change.state]
        if state.range and change.operation == "set" and change.value:
            yield state.name, state.range, change.value, change.origin
    for event in ruleset.all_events:
        for each in event.parameters:
            if each.range and each.default:
                yield each.name, each.range, each.default, event.origin
