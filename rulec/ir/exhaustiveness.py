"""Finds the gaps that cannot be reached, where every test is of one number against constants."""

from __future__ import annotations

import operator
from collections.abc import Callable

from rulec.ir.nodes import Apply, Ask, Expr, Field, Literal
from rulec.ir.ops import Op
from rulec.ir.rules import Case, Definition, Ruleset

_COMPARISONS: dict[Op, Callable[[int, int], bool]] = {
    Op.IS: operator.eq,
    Op.GE: operator.ge,
    Op.LE: operator.le,
    Op.GT: operator.gt,
    Op.LT: operator.lt,
}


def open_gaps(ruleset: Ruleset) -> list[tuple[Definition, Case, Ask]]:
    return [each for each in ruleset.gaps if not _is_closed(ruleset, *each[:2])]


def _is_closed(ruleset: Ruleset, definition: Definition, gap: Case) -> bool:
    """A test of any other form may be false, so it closes nothing."""
    tests: dict[Expr, list[tuple[Op, int]]] = {}
    for case in (*definition.modifiers, *definition.cases[: definition.cases.index(gap)]):
        match case.condition:
            case None:
                return True
            case Apply(operation=op, operands=(number, Literal(value=int(constant)))):
                if op in _COMPARISONS and number.type.form == "number":
                    tests.setdefault(number, []).append((op, constant))
    return any(_covers(ruleset, *each) for each in tests.items())


def _covers(ruleset: Ruleset, number: Expr, tests: list[tuple[Op, int]]) -> bool:
    """The truth of a test changes only beside its constant."""
    limits = None
    if isinstance(number, Field):
        fields = ruleset.record[number.record.type.name].fields
        limits = next(each.range for each in fields if each.name == number.name)
    values = [constant + step for _, constant in tests for step in (-1, 0, 1)]
    if limits:
        values += [each for each in (limits.low, limits.high) if each is not None]
        values = [each for each in values if each in limits]
    return all(any(_COMPARISONS[op](x, constant) for op, constant in tests) for x in values)
