"""What a simulation finds. The names of the fields are the keys of its command's JSON."""

from __future__ import annotations

import functools
from typing import Literal, TypeVar

from attrs import frozen

from rulec.serialise import Json

Sort = Literal["share", "number"]


@frozen
class Share:
    """`games` counts those that gave a value, and `count` the values."""

    group: str | None
    games: int
    count: int
    share: float
    interval: list[float] | None


@frozen
class Distribution:
    group: str | None
    games: int
    count: int
    mean: float
    interval: list[float] | None
    least: int
    median: int
    percentiles: dict[str, int]
    most: int
    histogram: list[list[int]]


Figure = Share | Distribution
F = TypeVar("F", Share, Distribution)


@frozen
class StatisticResult:
    name: str
    sort: Sort
    rows: list[Figure]

    @property
    def is_grouped(self) -> bool:
        return any(row.group is not None for row in self.rows)


@frozen
class GapCount:
    clause: str
    definition: str
    questions: int
    games: int


@frozen
class Simulation:
    ruleset: str
    version: str
    fingerprint: str
    seed: int
    games: int
    statistics: list[StatisticResult]
    gaps: list[GapCount]

    def ungrouped(self, sort: type[F]) -> list[tuple[str, F]]:
        whole = (each for each in self.statistics if not each.is_grouped)
        return [(each.name, row) for each in whole for row in each.rows if isinstance(row, sort)]


@frozen
class SweepRow:
    values: dict[str, Json]
    statistics: list[StatisticResult]


@frozen
class Sweep:
    """The version is the one whose values were changed."""

    ruleset: str
    version: str
    fingerprint: str
    seed: int
    games: int
    rows: list[SweepRow]

    @functools.cached_property
    def unmoved(self) -> list[str]:
        """The statistics that no value changes at all, or that no game gave a figure."""
        return [
            first.name
            for first, *others in zip(*(each.statistics for each in self.rows), strict=True)
            if all(each == first for each in others) and (others or not first.rows)
        ]


@frozen
class Matchup:
    """`lead` is how often the strategy ends above the mean payoff, where it is not level."""

    strategy: str
    against: str
    payoff: Figure
    lead: Share | None


@frozen
class Tournament:
    """Each match has so many `games` in each seat."""

    ruleset: str
    version: str
    fingerprint: str
    seed: int
    games: int
    matches: list[Matchup]
