"""Turns logic over a few small kinds into a table, which the machine fills when it is loaded.

`the pack of the event is Weather and the event is not Fair Weather` has one value for each event,
so it becomes a definition of an event, and each use of it one look-up.
"""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import cast

from attrs import evolve

from rulec import ir
from rulec.ir import Op, ids
from rulec.optimise.rewriting import MOST_CELLS, may_be_reordered, with_logic
from rulec.optimise.sums import regrouped

_CELLS_IN_ALL = 4 * MOST_CELLS

_OPERATORS = Op.IS, Op.UNCHECKED_PLUS, Op.UNCHECKED_MINUS, Op.LT, Op.GT, Op.LE, Op.GE

Subjects = tuple[ir.Expr, ...]


def tabulated(ruleset: ir.Ruleset) -> ir.Ruleset:
    tabulator = _Tabulator(ruleset)
    ruleset = with_logic(ruleset, tabulator.rewrite)
    return evolve(ruleset, definitions=(*ruleset.definitions, *tabulator.tables.values()))


class _Tabulator:
    def __init__(self, ruleset: ir.Ruleset) -> None:
        self._ruleset = ruleset
        self._footprints = ir.Footprints(ruleset)
        self._cells_left = _CELLS_IN_ALL
        self._origin: ir.Origin | None = None
        self.tables: dict[ir.Expr, ir.Definition] = {}

    def rewrite(self, node: object) -> object:
        self._origin = getattr(node, "origin", self._origin)
        match node:
            case ir.Definition() if self._footprints.of_callee(node).is_pure:
                return node
            case ir.Definition(adjustments=adjustments):
                has_stops = any(self._footprints.observable(each.label) for each in adjustments)
                if may_be_reordered(self._footprints.of(adjustments)) and not has_stops:
                    node = evolve(node, adjustments=regrouped(adjustments, self._fits))
            case ir.Apply() | ir.Conditional() | ir.Use():
                subjects = self._subjects([node])
                if subjects and _cost(node) > 1 + sum(_cost(each) + 2 for each in subjects):
                    return self._table(node, subjects) or ir.map_children(node, self.rewrite)
        return ir.map_children(node, self.rewrite)

    def _fits(self, values: Iterable[ir.Expr]) -> bool:
        """Whether one table could hold them all."""
        subjects = self._subjects(values)
        return subjects is not None and self._cells(subjects) <= MOST_CELLS

    def _subjects(self, values: Iterable[ir.Expr]) -> Subjects | None:
        """The variables that decide `values`. None unless they all have few values."""
        found: list[ir.Expr] = []
        for value in values:
            parts: Subjects
            match value:
                case ir.Local() | ir.Read() if _is_variable(value) and self._ruleset.values_of(
                    value.type
                ):
                    found.append(value)
                    continue
                case ir.Literal() | ir.Keys():
                    continue
                case ir.Lookup():
                    parts = value.keys
                case ir.Conditional():
                    parts = value.condition, value.then, value.otherwise
                case ir.Apply() if not value.operation.signature.effect:
                    parts = value.operands
                case ir.Use() if self._footprints.of(evolve(value, arguments=())).is_pure:
                    parts = value.arguments
                case _:
                    return None
            if (inner := self._subjects(parts)) is None:
                return None
            found += inner
        return tuple(dict.fromkeys(found))

    def _cells(self, subjects: Subjects) -> int:
        return math.prod(len(self._ruleset.values_of(each.type)) for each in subjects)

    def _table(self, value: ir.Expr, subjects: Subjects) -> ir.Expr | None:
        parameters = {each: ir.Local(each.type, f"key {n}") for n, each in enumerate(subjects, 1)}

        def abstracted(node: object) -> object:
            if isinstance(node, ir.Local | ir.Read):
                return parameters[node]
            return ir.map_children(node, abstracted)

        body = cast(ir.Expr, abstracted(value))
        if body not in self.tables:
            cells = self._cells(subjects)
            if cells > min(MOST_CELLS, self._cells_left):
                return None
            self._cells_left -= cells
            assert self._origin
            name = ids.synthetic(f"table {len(self.tables) + 1}")
            variables = tuple(ir.Variable(each.name, each.type) for each in parameters.values())
            cases = (ir.Case(self._origin, None, body),)
            self.tables[body] = ir.Definition(
                self._origin, name, name, variables, value.type, None, cases
            )
        return ir.Use(value.type, self.tables[body].id, subjects)


def _is_variable(value: ir.Expr | None) -> bool:
    """Reading one cannot fail, so it may be read sooner than the rule would."""
    if isinstance(value, ir.Read):
        return value.key is None or _is_variable(value.key)
    return isinstance(value, ir.Local | ir.Literal)


def _cost(value: ir.Expr | None) -> float:
    """Roughly, in Python's instructions. A branch is taken half of the time."""
    match value:
        case None:
            return 0
        case ir.Read():
            return 2 + (value.key is not None) * 2 + _cost(value.key)
        case ir.Lookup(keys=keys) | ir.Use(arguments=keys):
            return 1 + sum(_cost(each) + 2 for each in keys)
        case ir.Conditional():
            return _cost(value.condition) + 1 + (_cost(value.then) + _cost(value.otherwise)) / 2
        case ir.Apply(operation=Op.AND | Op.OR, operands=(left, right)):
            return _cost(left) + 1 + _cost(right) / 2
        case ir.Apply(operation=Op.NOT | Op.NAME, operands=(operand,)):
            return _cost(operand)
        case ir.Apply(operation=Op.LIST) if all(isinstance(x, ir.Literal) for x in value.operands):
            return 1
        case ir.Apply():
            is_operator = value.operation in _OPERATORS
            return (1 if is_operator else 5) + sum(map(_cost, value.operands))
    return 1
