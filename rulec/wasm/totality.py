"""Shows that the turns of a loop cannot fail, so that those after the answer can be skipped.

The plain machine works out a whole list before it takes the first item, and faults if any item
does. This is an abstract interpretation: it bounds each number's magnitude, and notes which tests
hold on the way. It assumes that the numbers that it starts from are `SMALL`, for the code to check.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from rulec import ir
from rulec.ir import Op
from rulec.wasm.layout import LARGEST, LONGEST
from rulec.wasm.unit import Unit

SMALL = 2**20

_SAME_SIZE = Op.OR_ELSE, Op.MAX, Op.MIN, Op.LIST, Op.FIRST, Op.LAST, Op.HIGHEST, Op.LOWEST


class _MayFail(Exception):
    pass


class _Known(NamedTuple):
    """`sizes` bounds the numbers in each variable. `tests` are true here."""

    sizes: Mapping[str, int]
    tests: frozenset[ir.Expr] = frozenset()

    def binding(self, name: str, size: int) -> _Known:
        tests = (x for x in self.tests if all(y.name != name for y in ir.free_variables(x)))
        return _Known({**self.sizes, name: size}, frozenset(tests))

    def given(self, test: ir.Expr) -> _Known:
        if isinstance(test, ir.Apply) and test.operation is Op.AND:
            return self.given(test.operands[0]).given(test.operands[1])
        return self._replace(tests=self.tests | {test})


def assumptions(unit: Unit, query: ir.Query) -> list[ir.Local] | None:
    """The numbers that must be `SMALL` for no turn to fail, draw or ask. None if that won't do."""
    footprint = unit.footprints.of(query.body)
    if footprint.is_random or footprint.needs_dealer:
        return None
    if not footprint.may_fault:
        return []
    numbers = [each for each in ir.free_variables(query) if each.type == ir.NUMBER]
    try:
        _size(unit, query, _Known({each.name: SMALL for each in numbers}))
    except _MayFail:
        return None
    return numbers


def _size(unit: Unit, node: ir.Expr, known: _Known) -> int:
    """Of the numbers in its value."""
    match node:
        case ir.Literal(value=int(number)):
            return abs(number)
        case ir.Local():
            return known.sizes.get(node.name, LARGEST)
        case ir.Conditional():
            _size(unit, node.condition, known)
            then = _size(unit, node.then, known.given(node.condition))
            return max(then, _size(unit, node.otherwise, known))
        case ir.Query():
            items = _size(unit, node.source, known)
            body = _size(unit, node.body, known.binding(node.variable, items))
            return body if node.operation in ("map", "maybe") else items
        case ir.Use():
            callee = unit.program.functions[node.definition]
            sizes = (_size(unit, each, known) for each in node.arguments)
            names = (each.name for each in callee.parameters)
            return _returned(unit, callee.body, _Known(dict(zip(names, sizes, strict=True))))
        case ir.Apply(operation=Op.AND, operands=(first, second)):
            return _size(unit, first, known) + _size(unit, second, known.given(first))
        case ir.Apply():
            return _result(unit, node, [_size(unit, x, known) for x in node.operands], known)
        case ir.Lookup(keys=parts) | ir.Make(values=parts):
            pass
        case ir.Field(record=part) | ir.Read(key=part) if part:
            parts = (part,)
        case _:
            parts = ()
    for each in parts:
        _size(unit, each, known)
    is_number = isinstance(node, ir.Lookup) and node.type == ir.NUMBER
    return int(unit.footprints.bounds.size(node)) if is_number else LARGEST


def _result(unit: Unit, node: ir.Apply, sizes: Sequence[int], known: _Known) -> int:
    match node.operation:
        case Op.PLUS | Op.MINUS if sum(sizes) <= LARGEST:
            return sum(sizes)
        case Op.TIMES if sizes[0] * sizes[1] <= LARGEST:
            return sizes[0] * sizes[1]
        case Op.THROUGH if sum(sizes) < LONGEST:
            return max(sizes)
        case Op.ITEM if _is_within(*node.operands, known=known):
            return sizes[1]
        case Op.COUNT | Op.PLACE:
            return 2**28
    if unit.footprints.bounds.may_fault(node):
        raise _MayFail
    return max(sizes, default=0) if node.operation in _SAME_SIZE else LARGEST


def _is_within(place: ir.Expr, *items: ir.Expr, known: _Known) -> bool:
    zero, one = (ir.Literal(ir.NUMBER, each) for each in (0, 1))
    above = {ir.apply(Op.GE, place, one), ir.apply(Op.GT, place, zero)}
    return (
        bool(above & known.tests)
        and ir.apply(Op.LE, place, ir.apply(Op.COUNT, *items)) in known.tests
    )


def _returned(unit: Unit, body: Sequence[ir.Statement], known: _Known) -> int:
    size = 0
    for node in body:
        match node:
            case ir.Return(value=value) if not isinstance(value, ir.Ask):
                size = max(size, _size(unit, value, known))
            case ir.If(otherwise=()):
                _size(unit, node.condition, known)
                size = max(size, _returned(unit, node.then, known.given(node.condition)))
            case ir.Block():
                size = max(size, _returned(unit, node.body, known))
            case _:
                raise _MayFail
    return size
