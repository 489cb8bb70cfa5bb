"""A definition's exceptions, cases, settlements and adjustments as one function."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from attrs import frozen

from rulec import ir
from rulec.ir import Op, ids

TOTAL = ir.Local(ir.NUMBER, ids.synthetic("total"))
"""The only variable that is ever assigned."""
_ADJUSTMENTS = {
    "add": Op.UNCHECKED_PLUS,
    "subtract": Op.UNCHECKED_MINUS,
    "halve": Op.TRUNCATING_DIVIDE,
    "at least": Op.MAX,
    "at most": Op.MIN,
}


@frozen
class Function:
    """Every path through `body` returns, and none changes state. It asks under `matter`."""

    origin: ir.Origin
    id: str
    matter: str
    parameters: tuple[ir.Variable, ...]
    type: ir.Type
    body: tuple[ir.Statement, ...]


def function_of(definition: ir.Definition) -> Function:
    body = list(_overriding(definition.exceptions))
    for case in definition.cases:
        if isinstance(case.result, ir.Ask):
            result = [*_overriding(definition.settlements), ir.Return(case.origin, case.result)]
        elif definition.stages:
            result = list(_adjusting(definition, case.result))
        else:
            result = [ir.Return(case.origin, case.result)]
        body += _guarded(case.origin, case.condition, *result)
    parameters = definition.parameters
    return Function(
        definition.origin,
        definition.id,
        definition.matter,
        parameters,
        definition.type,
        tuple(body),
    )


def _overriding(cases: Sequence[ir.Case]) -> Iterator[ir.Statement]:
    """An exception holds if its own condition does, and that of none that outranks it."""
    claims = []
    for case in cases:
        assert case.condition and not isinstance(case.result, ir.Ask)
        condition = case.condition
        for outranking in filter(None, (cases[place].condition for place in case.yields_to)):
            condition = ir.apply(Op.AND, condition, ir.apply(Op.NOT, outranking))
        claims.append(ir.Claim(case.origin, condition, case.result))
    match claims:
        case [ir.Claim(origin, condition, value)]:
            yield ir.Block(origin, _guarded(origin, condition, ir.Return(origin, value)))
        case [first, *_]:
            yield ir.Arbitrate(first.origin, tuple(claims))


def _adjusting(definition: ir.Definition, start: ir.Expr) -> Iterator[ir.Statement]:
    yield ir.Let(definition.origin, TOTAL.name, start)
    yield ir.Note(definition.origin, definition.start_label, TOTAL)
    for each in definition.adjustments:
        total = ir.apply(
            _ADJUSTMENTS[each.operation], TOTAL, each.amount or ir.Literal(ir.NUMBER, 2)
        )
        step = ir.Assign(each.origin, TOTAL.name, total), ir.Note(each.origin, each.label, TOTAL)
        yield ir.Block(each.origin, _guarded(each.origin, each.condition, *step))
    yield ir.Return(definition.origin, ir.apply(Op.CHECKED, TOTAL))


def _guarded(
    origin: ir.Origin, condition: ir.Expr | None, *body: ir.Statement
) -> tuple[ir.Statement, ...]:
    return body if condition is None else (ir.If(origin, condition, body),)
