"""The figures of consecutive games, whichever machine played them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from typing import NamedTuple

from rulec.wasm import Figure

Key = tuple[Figure, str | None]
"""With the group, if it has one."""


class Column(NamedTuple):
    """The sum, count and digest of each game's values. `games` counts those that gave any."""

    sums: Sequence[int]
    counts: Sequence[int]
    digests: Sequence[Hashable]
    histogram: Mapping[int, int]
    games: int

    @classmethod
    def of_one_game(cls, values: Sequence[int]) -> Column:
        return cls([sum(values)], [len(values)], [tuple(values)], Counter(values), 1)

    @classmethod
    def of_values(cls, values: Sequence[int]) -> Column:
        """Makes a column of one value for each game."""
        return cls(values, [1] * len(values), values, Counter(values), len(values))

    @classmethod
    def empty(cls, games: int) -> Column:
        zeros = [0] * games
        return cls(zeros, zeros, zeros, {}, 0)

    def outcomes(self) -> Mapping[tuple[int, int], int]:
        """How many games gave each sum and count."""
        if sum(self.histogram.values()) == self.games:
            return {(value, 1): times for value, times in self.histogram.items()}
        return Counter(zip(self.sums, self.counts, strict=True))


class Batch(NamedTuple):
    """`columns` are in the order in which they first got a value."""

    numbers: range
    columns: Mapping[Key, Column]
