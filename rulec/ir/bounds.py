"""An abstract interpretation that bounds numbers and lengths, and so shows what cannot fault."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from math import inf
from typing import NamedTuple, assert_never

from rulec.ir import nodes
from rulec.ir.nodes import Apply, Ask, Conditional, Expr, Keys, Literal, Local, Lookup, Query, Use
from rulec.ir.ops import Op
from rulec.ir.ruleset import Ruleset
from rulec.ir.traverse import free_variables
from rulec.ir.types import NUMBER, TEXT
from rulec.runtime import LARGEST_NUMBER, LONGEST

_DIVISIONS = Op.FLOOR_DIVIDE, Op.CEILING_DIVIDE, Op.TRUNCATING_DIVIDE, Op.REMAINDER
_SELECTIONS = "filter", "most", "fewest", "sort"
_PASSES_ON_FIRST = Op.WITHOUT, Op.DISTINCT, Op.CHECKED, Op.METERED, Op.FACE_UP
_PASSES_ON_ANY = Op.OR_ELSE, Op.MAX, Op.MIN, Op.LIST, Op.THROUGH
_PICKS_AN_ITEM = Op.FIRST, Op.LAST, Op.HIGHEST, Op.LOWEST, Op.ITEM
_LONGEST_LIST = 2**48
_LONGEST_SCALAR = 50
"""Characters in a number, a date, a yes or no, or `nothing`."""


class Premises(NamedTuple):
    """What is assumed at one place: the magnitude of some variables, and the tests that hold."""

    magnitudes: Mapping[str, float]
    tests: frozenset[Expr] = frozenset()

    def binding(self, name: str, magnitude: float) -> Premises:
        tests = (x for x in self.tests if all(y.name != name for y in free_variables(x)))
        return Premises({**self.magnitudes, name: magnitude}, frozenset(tests))

    def given(self, test: Expr | None) -> Premises:
        if isinstance(test, Apply) and test.operation is Op.AND:
            return self.given(test.operands[0]).given(test.operands[1])
        return self._replace(tests=self.tests | {test}) if test else self


class Bounds:
    """Without premises, a bound holds wherever the expression stands."""

    def __init__(self, ruleset: Ruleset) -> None:
        self._ruleset = ruleset
        self._results: dict[object, float] = {}

    def may_fault(self, node: Apply, premises: Premises | None = None) -> bool:
        """Whether the operation itself can fault, once its operands have their values."""
        if node.is_safe:
            return False
        match node.operation, node.operands:
            case Op.PLUS | Op.MINUS | Op.TIMES | Op.CHECKED, _:
                return self.magnitude(node, premises) > LARGEST_NUMBER
            case Op.TEXT_OF, _:
                return self.length(node) > LONGEST
            case Op.THROUGH, ends:
                span = 1 + sum(self.magnitude(each, premises) for each in ends)
                return min(span, self.length(node)) > LONGEST
            case Op.ITEM, (place, items) if premises:
                return not _is_within(place, items, premises)
            case operation, (_, Literal(value=divisor)) if operation in _DIVISIONS:
                return not divisor
        return node.operation.signature.may_fault

    def is_total(self, node: Expr | Ask | None, premises: Premises) -> bool:
        """Whether it is sure to give a value, with no fault, draw or question."""
        match node:
            case None | Literal() | Local() | Keys():
                return True
            case Ask() | Query(operation="pick"):
                return False
            case Conditional():
                then = self.is_total(node.then, premises.given(node.condition))
                return then and self._are_total((node.condition, node.otherwise), premises)
            case Query():
                inner = premises.binding(node.variable, self.magnitude(node.source, premises))
                return self.is_total(node.source, premises) and self.is_total(node.body, inner)
            case Use():
                return self._are_total(node.arguments, premises) and self._returns(node, premises)
            case Apply(operation=Op.AND, operands=(left, right)):
                return self.is_total(left, premises) and self.is_total(right, premises.given(left))
            case Apply():
                is_safe = node.operation.signature.effect != "random"
                is_safe = is_safe and not self.may_fault(node, premises)
                return is_safe and self._are_total(node.operands, premises)
            case Lookup(keys=parts) | nodes.Make(values=parts):
                return self._are_total(parts, premises)
            case nodes.Field(record=part) | nodes.Read(key=part):
                return self.is_total(part, premises)
            case _:
                assert_never(node)

    def magnitude(self, value: Expr | Ask, premises: Premises | None = None) -> float:
        """The most that a number, or any number in a list, can be, whatever its sign."""

        def largest(values: Iterable[Expr | Ask]) -> float:
            return max((self.magnitude(each, premises) for each in values), default=0)

        match value:
            case Literal(value=int(number)):
                return abs(number)
            case Local():
                return premises.magnitudes.get(value.name, inf) if premises else inf
            case Conditional():
                return largest((value.then, value.otherwise))
            case Lookup():
                return largest(self._ruleset.table[value.table].cells(value.column))
            case Query(operation="map" | "maybe"):
                inner = premises and premises.binding(value.variable, largest([value.source]))
                return self.magnitude(value.body, inner)
            case Query() if value.operation in _SELECTIONS:
                return largest([value.source])
            case Use():
                inner = premises and self._inside(value, premises)
                key = "magnitude", inner and (*inner.magnitudes.values(),)
                adjusted = (
                    LARGEST_NUMBER if self._ruleset.definition[value.definition].stages else 0
                )
                return max(adjusted, self._result(value, key, lambda x: self.magnitude(x, inner)))
            case Apply(operation=Op.PLUS | Op.MINUS):
                return sum(largest([each]) for each in value.operands)
            case Apply(operation=Op.TIMES, operands=(left, right)):
                return max(1, largest([left])) * max(1, largest([right]))
            case Apply(operation=Op.COUNT | Op.PLACE):
                return _LONGEST_LIST
            case Apply() if value.operation in _PASSES_ON_FIRST:
                return largest(value.operands[:1])
            case Apply() if value.operation in _PASSES_ON_ANY:
                return largest(value.operands)
            case Apply() if value.operation in _PICKS_AN_ITEM:
                return largest(value.operands[-1:])
            case Literal() | Query() | Apply() | Keys() | Ask():
                return inf
            case nodes.Read() | nodes.Field() | nodes.Make():
                return inf
            case _:
                assert_never(value)

    def length(self, value: Expr | Ask) -> float:
        """The most items that a list can have, or characters that a text can.

        The lengths of lists decide which rules take too much work to compile, so making them more
        exact would refuse texts that have compiled.
        """
        match value:
            case Literal(value=str(text)):
                return len(text)
            case Keys():
                return len(self._ruleset.table[value.table].rows)
            case Query() if value.operation in ("map", *_SELECTIONS):
                return self.length(value.source)
            case Conditional():
                return max(self.length(value.then), self.length(value.otherwise))
            case Lookup():
                cells = self._ruleset.table[value.table].cells(value.column)
                return max(map(self.length, cells), default=0)
            case Use():
                return self._result(value, "length", self.length)
            case Apply():
                return self._length_of_result(value)
            case Literal() | Query() | Local() | Ask():
                return inf
            case nodes.Read() | nodes.Field() | nodes.Make():
                return inf
            case _:
                assert_never(value)

    def _length_of_result(self, node: Apply) -> float:
        match node.operation, node.operands:
            case Op.LIST, items:
                return len(items)
            case Op.THROUGH, (Literal(value=int(low)), Literal(value=int(high))):
                return max(0, high - low + 1)
            case operation, (first, *_) if operation in _PASSES_ON_FIRST:
                return self.length(first)
            case Op.TEXT_OF, parts:
                return sum(map(self._printed_length, parts))
            case Op.NAME, (kind,):
                return self._printed_length(kind)
            case Op.ENDING | Op.WEEKDAY, _:
                return _LONGEST_SCALAR
        return inf

    def _printed_length(self, part: Expr) -> float:
        type = part.type.present
        if type.form in ("list", "record"):
            return inf
        names = (len(str(each)) for each in self._ruleset.values_of(type))
        return _LONGEST_SCALAR + (self.length(part) if type == TEXT else max(names, default=0))

    def _result(self, use: Use, key: object, bound: Callable[[Expr | Ask], float]) -> float:
        """The largest bound of any of the definition's results. It is remembered under `key`."""
        if (use.definition, key) not in self._results:
            used = self._ruleset.definition[use.definition]
            results = (case.result for case in (*used.cases, *used.exceptions))
            self._results[use.definition, key] = max(map(bound, results), default=0)
        return self._results[use.definition, key]

    def _inside(self, use: Use, premises: Premises) -> Premises:
        taken = zip(self._ruleset.definition[use.definition].parameters, use.arguments, strict=True)
        return Premises({each.name: self.magnitude(x, premises) for each, x in taken})

    def _returns(self, use: Use, premises: Premises) -> bool:
        """A running total may overflow, and two exceptions may disagree."""
        used, inner = self._ruleset.definition[use.definition], self._inside(use, premises)
        return not (used.stages or len(used.exceptions) > 1) and all(
            self.is_total(x.condition, inner) and self.is_total(x.result, inner.given(x.condition))
            for x in (*used.exceptions, *used.cases)
        )

    def _are_total(self, values: Iterable[Expr], premises: Premises) -> bool:
        return all(self.is_total(each, premises) for each in values)


def _is_within(place: Expr, items: Expr, premises: Premises) -> bool:
    zero, one = (Literal(NUMBER, each) for each in (0, 1))
    above = {nodes.apply(Op.GE, place, one), nodes.apply(Op.GT, place, zero)}
    below = nodes.apply(Op.LE, place, nodes.apply(Op.COUNT, items))
    return bool(above & premises.tests) and below in premises.tests
