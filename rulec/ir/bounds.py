"""Static upper bounds on values, which show where an operation cannot fault."""

from __future__ import annotations

from collections.abc import Iterable
from math import inf

from rulec.ir.nodes import Apply, Ask, Conditional, Expr, Keys, Literal, Lookup, Query, Use
from rulec.ir.ops import Op
from rulec.ir.ruleset import Ruleset
from rulec.ir.types import TEXT
from rulec.runtime import LARGEST_NUMBER, LONGEST

_DIVISIONS = Op.FLOOR_DIVIDE, Op.CEILING_DIVIDE, Op.TRUNCATING_DIVIDE, Op.REMAINDER
_LONGEST_SCALAR = 50
"""Characters in a number, a date, a yes or no, or `nothing`."""


class Bounds:
    def __init__(self, ruleset: Ruleset) -> None:
        self._ruleset = ruleset
        self._definitions: dict[str, float] = {}

    def size(self, value: Expr | Ask) -> float:
        """The most that a number's magnitude, or the length of a list or text, can be.

        The lengths of lists decide which rules take too much work to compile, so making them more
        exact would refuse texts that have compiled.
        """
        match value:
            case Literal(value=int(number)):
                return abs(number)
            case Literal(value=str(text)):
                return len(text)
            case Keys():
                return len(self._ruleset.table[value.table].rows)
            case Query(operation="filter" | "map" | "most" | "fewest" | "sort"):
                return self.size(value.source)
            case Conditional():
                return self._largest((value.then, value.otherwise))
            case Lookup():
                return self._largest(self._ruleset.table[value.table].cells(value.column))
            case Use(definition=id):
                if id not in self._definitions:
                    used = self._ruleset.definition[id]
                    results = (case.result for case in (*used.cases, *used.exceptions))
                    adjusted = LARGEST_NUMBER if used.stages else 0
                    self._definitions[id] = max(adjusted, self._largest(results))
                return self._definitions[id]
            case Apply():
                return self._unchecked_size(value)
        return inf

    def may_fault(self, node: Apply) -> bool:
        match node.operation, node.operands:
            case Op.PLUS | Op.MINUS | Op.TIMES | Op.CHECKED, _:
                return self.size(node) > LARGEST_NUMBER
            case Op.TEXT_OF | Op.THROUGH, _:
                return self.size(node) > LONGEST
            case operation, (_, Literal(value=divisor)) if operation in _DIVISIONS:
                return not divisor
        return node.operation.signature.may_fault

    def _unchecked_size(self, node: Apply) -> float:
        match node.operation, node.operands:
            case Op.LIST, items:
                return len(items)
            case Op.THROUGH, (Literal(value=int(low)), Literal(value=int(high))):
                return max(0, high - low + 1)
            case Op.WITHOUT | Op.DISTINCT | Op.CHECKED | Op.METERED | Op.FACE_UP, (first, *_):
                return self.size(first)
            case Op.PLUS | Op.MINUS, sides:
                return sum(map(self.size, sides))
            case Op.TIMES, (left, right):
                return max(1, self.size(left)) * max(1, self.size(right))
            case Op.MAX | Op.MIN, sides:
                return self._largest(sides)
            case Op.COUNT | Op.PLACE, _:
                return 2**48
            case Op.TEXT_OF, parts:
                return sum(map(self._printed_size, parts))
            case Op.NAME, (kind,):
                return self._printed_size(kind)
            case Op.ENDING | Op.WEEKDAY, _:
                return _LONGEST_SCALAR
        return inf

    def _printed_size(self, part: Expr) -> float:
        type = part.type.present
        if type.form in ("list", "record"):
            return inf
        names = (len(str(each)) for each in self._ruleset.values_of(type))
        return _LONGEST_SCALAR + (self.size(part) if type == TEXT else max(names, default=0))

    def _largest(self, values: Iterable[Expr | Ask]) -> float:
        return max(map(self.size, values), default=0)
