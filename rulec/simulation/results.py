"""What a simulation finds. The names of the fields are the keys of `simulate --json`."""

from __future__ import annotations

from typing import Literal, TypeVar

from attrs import frozen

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
