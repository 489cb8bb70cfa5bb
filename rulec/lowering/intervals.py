"""Interval arithmetic."""

from __future__ import annotations

import functools
from collections.abc import Iterable
from math import inf
from typing import NamedTuple

from rulec.ir import Op
from rulec.runtime import LARGEST_NUMBER

_DIVISIONS = Op.FLOOR_DIVIDE, Op.CEILING_DIVIDE, Op.TRUNCATING_DIVIDE


class Extent(NamedTuple):
    """Of a number, or of all the numbers in a list. With `low` above `high` there is none."""

    low: float = inf
    high: float = -inf

    def __or__(self, other: Extent) -> Extent:
        return Extent(min(self.low, other.low), max(self.high, other.high))

    @property
    def is_empty(self) -> bool:
        return self.low > self.high

    @property
    def is_allowed(self) -> bool:
        """Whether all of it is within the limit on numbers."""
        return self.is_empty or max(-self.low, self.high) <= LARGEST_NUMBER

    def is_within(self, numbers: range) -> bool:
        return self.is_empty or numbers.start <= self.low <= self.high < numbers.stop

    def clip(self, numbers: range) -> range:
        """Those of `numbers` that it holds, or else one of its own."""
        if self.is_empty:
            return numbers
        low = int(min(max(numbers.start, self.low), self.high))
        return range(low, int(max(min(numbers.stop - 1, self.high), low)) + 1)

    def listed(self, most: int) -> range | None:
        """All its numbers, unless there are more than `most`."""
        if self.is_empty:
            return range(1)
        is_short = self.high - self.low < most and self.is_allowed
        return range(int(self.low), int(self.high) + 1) if is_short else None


NO_NUMBER, ANY_NUMBER = Extent(), Extent(-inf, inf)


def hull(extents: Iterable[Extent]) -> Extent:
    return functools.reduce(Extent.__or__, extents, NO_NUMBER)


def arithmetic(operation: Op, a: Extent, b: Extent) -> tuple[Extent, bool]:
    """The result of an operation on two numbers, and whether it is sure not to fault."""
    if operation is Op.OR_ELSE:
        return a | b, True
    if a.is_empty or b.is_empty:
        return NO_NUMBER, True
    is_divisor = b.low > 0 or b.high < 0
    match operation:
        case Op.PLUS:
            result = Extent(a.low + b.low, a.high + b.high)
        case Op.MINUS:
            result = Extent(a.low - b.high, a.high - b.low)
        case Op.TIMES:
            corners = [x * y if x and y else 0 for x in a for y in b]
            result = Extent(min(corners), max(corners))
        case Op.MAX:
            result = Extent(max(a.low, b.low), max(a.high, b.high))
        case Op.MIN:
            result = Extent(min(a.low, b.low), min(a.high, b.high))
        case Op.REMAINDER:
            return Extent(min(0, b.low + 1), max(0, b.high - 1)), is_divisor
        case _ if operation in _DIVISIONS:
            mirrored = NO_NUMBER if b.low > 0 else Extent(-a.high, -a.low)
            return a | mirrored | Extent(0, 0), is_divisor
        case _:
            return ANY_NUMBER, False
    return result, result.is_allowed
