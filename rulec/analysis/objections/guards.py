"""Objects to each use of a value that may be nothing, where no test has ruled that out."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence

from rulec import ir
from rulec.analysis.objections.knowledge import Knowledge, cases_of
from rulec.analysis.symbols import Symbols
from rulec.ir import Op

_Needs = Iterator[ir.Apply]


def check_guards(symbols: Symbols, ruleset: ir.Ruleset, footprints: ir.Footprints) -> None:
    """Checks and their helpers are left out: a fault in one is only a test that fails."""
    told = set()
    for origin, needs in _rules(Knowledge(footprints, ruleset, itertools.count())):
        for need in needs:
            value, span = need.operands[0], need.operands[0].span or need.span or origin.span
            words = ir.plain_value(need.operands[1])
            if span and need.span not in symbols.certainties and (origin, words) not in told:
                told.add((origin, words))
                if isinstance(value, ir.Local) and value.name == ir.EACH:
                    message = (
                        f"`{words}` may hold nothing among its items, which would stop a game."
                    )
                    hint = "Narrow it to the items that have a value, with `whose … exists`."
                else:
                    message = f"`{words}` may be nothing here, which would stop a game."
                    hint = (
                        f"Test first that `{words} exists`, or say what stands in for it with `or"
                        " else`. If it always has a value here, write `for certain` after it."
                    )
                symbols.object(span, message, hint)


def _rules(known: Knowledge) -> Iterator[tuple[ir.Origin, _Needs]]:
    ruleset = known.ruleset
    for definition in ruleset.definitions:
        inner = _taking(known, definition.parameters)
        for case, before in cases_of(definition, inner):
            yield case.origin, _guarded(before, case.condition, case.result)
        for each in definition.adjustments:
            yield each.origin, _guarded(inner, each.condition, (each.amount, each.label))
    for procedure in ruleset.procedures:
        if not known.footprints.of_callee(procedure).is_script:
            yield procedure.origin, _block(_taking(known, procedure.parameters), procedure.body)
    for event in ruleset.events:
        yield from _handlers(_taking(known, event.parameters), event)
    for input in ruleset.inputs:
        origin, inner = input.event.origin, known.assuming(input.guard)
        yield origin, _guarded(known, input.guard, (input.chooser, input.question, input.help))
        for strategy in (each for each in ruleset.strategies if each.input == input.name):
            yield strategy.origin, _block(inner, strategy.body)
        for taken in input.event.parameters:
            yield (
                origin,
                _guarded(inner, taken.condition, (taken.options, taken.question, taken.several)),
            )
            if taken.options and not (taken.condition or taken.several):
                inner = inner.each(taken.name, taken.options)
            else:
                inner = inner.binding(taken.name, taken.condition)
        if input.query:
            yield origin, _needs(inner, input.query)
        yield from _handlers(inner, input.event)
    for state in ruleset.states:
        yield state.origin, _needs(known, state.start)
    tables: tuple[ir.Report | ir.Statistic | ir.Sheet, ...] = (
        *ruleset.reports,
        *ruleset.statistics,
    )
    for table in (*tables, *filter(None, [ruleset.sheet])):
        yield table.origin, _block(known, table.body)


def _taking(known: Knowledge, parameters: Sequence[ir.Variable | ir.Parameter]) -> Knowledge:
    for each in parameters:
        known = known.binding(each.name)
    return known


def _handlers(known: Knowledge, event: ir.Event) -> Iterator[tuple[ir.Origin, _Needs]]:
    for handler in event.handlers:
        yield handler.origin, _block(known, handler.body)
        known = known.after(handler.body)


def _guarded(known: Knowledge, condition: ir.Expr | None, logic: object) -> _Needs:
    yield from _needs(known, condition)
    if _has_needs(logic):
        yield from _needs(known.assuming(condition), logic)


def _block(known: Knowledge, statements: Sequence[ir.Statement]) -> _Needs:
    for place, node in enumerate(statements):
        if not _has_needs(tuple(statements[place:])):
            return
        match node:
            case ir.If():
                yield from _needs(known, node.condition)
                yield from _block(known.assuming(node.condition), node.then)
                yield from _block(known.assuming(node.condition, False), node.otherwise)
                if _leaves(node.then) or _leaves(node.otherwise):
                    known = known.assuming(node.condition, not _leaves(node.then))
                known = known.after(node)
            case ir.ForEach():
                yield from _needs(known, node.source)
                inner = known.each(node.variable, node.source).after(node)
                yield from _block(inner, node.body)
                known = known.after(node)
            case ir.Let():
                yield from _needs(known, node.value)
                known = known.letting(node.name, node.value)
            case ir.Change(operation="set", value=value) if value:
                yield from _needs(known, node)
                known = known.after(node).like(
                    ir.Read(value.type, node.state, node.key), known, value
                )
            case (
                ir.Change()
                | ir.Say()
                | ir.GoTo()
                | ir.Call()
                | ir.Give()
                | ir.Expect()
                | ir.ExpectQuestion()
                | ir.ExpectOutput()
                | ir.Tell()
                | ir.Answer()
            ):
                yield from _needs(known, node)
                known = known.after(node)
            case _:
                raise ir.not_lowered_yet(node)


def _leaves(statements: Sequence[ir.Statement]) -> bool:
    match statements:
        case [*_, ir.Give(sort="choice") | ir.Say(verb="refuse")]:
            return True
    return False


def _needs(known: Knowledge, node: object) -> _Needs:
    if not _has_needs(node):
        return
    match node:
        case ir.Apply(operation=Op.AND | Op.OR, operands=(left, right)):
            yield from _needs(known, left)
            yield from _needs(known.assuming(left, node.operation is Op.AND), right)
        case ir.Conditional():
            yield from _guarded(known, node.condition, node.then)
            yield from _needs(known.assuming(node.condition, False), node.otherwise)
        case ir.Query(operation="maybe"):
            yield from _needs(known, node.source)
            inner = known.knowing("present", node.source).aliasing(node.variable, node.source)
            yield from _needs(inner, node.body)
        case ir.Query():
            yield from _needs(known, node.source)
            yield from _needs(known.each(node.variable, node.source), node.body)
        case _:
            for each in ir.children(node):
                yield from _needs(known, each)
            is_need = isinstance(node, ir.Apply) and node.operation is Op.NEED
            if isinstance(node, ir.Apply) and is_need and not known.is_present(node.operands[0]):
                yield node


def _has_needs(node: object) -> bool:
    return any(each.operation is Op.NEED for each in ir.find(node, ir.Apply))
