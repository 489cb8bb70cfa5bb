"""Regroups adjustments that only add and subtract, whose order makes no difference."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Callable, Iterator, Sequence

from attrs import evolve

from rulec import ir
from rulec.ir import Op

Fits = Callable[[Sequence[ir.Expr]], bool]

_ZERO = ir.Literal(ir.NUMBER, 0)
_LONGEST_SUM = 12


def regrouped(adjustments: Sequence[ir.Adjustment], fits: Fits) -> tuple[ir.Adjustment, ...]:
    """Those that one table `fits` become one sum. So do those that open with the same test."""
    result: list[ir.Adjustment] = []
    for is_sum, each in itertools.groupby(adjustments, _is_sum):
        run = list(each)
        result += _merged(run, fits) if is_sum else run
    return tuple(result)


def _is_sum(adjustment: ir.Adjustment) -> bool:
    return adjustment.operation in ("add", "subtract")


def _merged(run: Sequence[ir.Adjustment], fits: Fits) -> Iterator[ir.Adjustment]:
    tables: list[list[ir.Adjustment]] = []
    by_test: dict[ir.Expr | None, list[ir.Adjustment]] = {}
    for each in run:
        if not fits([_term(each)]):
            test, rest = _first_test(each.condition)
            by_test.setdefault(test, []).append(evolve(each, condition=rest))
        elif table := next((x for x in tables if fits([*map(_term, (*x, each))])), None):
            table.append(each)
        else:
            tables.append([each])
    for test, group in (*((None, table) for table in tables), *by_test.items()):
        for start in range(0, len(group), _LONGEST_SUM):
            terms = map(_term, group[start : start + _LONGEST_SUM])
            total = functools.reduce(
                lambda *sides: ir.Apply(ir.NUMBER, Op.UNCHECKED_PLUS, sides), terms
            )
            yield evolve(group[start], operation="add", amount=total, condition=test)


def _term(adjustment: ir.Adjustment) -> ir.Expr:
    amount = adjustment.amount
    assert amount
    if adjustment.operation == "subtract":
        amount = ir.Apply(ir.NUMBER, Op.UNCHECKED_MINUS, (_ZERO, amount))
    if adjustment.condition:
        return ir.Conditional(ir.NUMBER, adjustment.condition, amount, _ZERO)
    return amount


def _first_test(condition: ir.Expr | None) -> tuple[ir.Expr | None, ir.Expr | None]:
    """The first of the tests that `and` joins, and the others."""
    match condition:
        case ir.Apply(operation=Op.AND, operands=(left, right)):
            first, between = _first_test(left)
            return first, evolve(condition, operands=(between, right)) if between else right
    return condition, None
