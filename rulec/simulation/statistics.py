"""Running totals of a statistic, and the figures that they give.

Totals are whole numbers, so no figure depends on how the games were split among workers. Values of
one game are not independent, so every interval takes the game as its unit.
"""

from __future__ import annotations

import bisect
import itertools
import math
from collections import Counter
from fractions import Fraction

from attrs import Factory, define

from rulec.simulation.batch import Column
from rulec.simulation.results import Distribution, Share

Interval = tuple[float, float]

PERCENTILES = (5, 25, 75, 95, 99)

Z = 1.959964
"""A 95% interval reaches this many standard errors to each side."""
_FEWEST_GAMES = 5
_EXACT_BELOW = 10_000


@define
class Products:
    """Σ of each game's (sum, count) on one side times its (sum, count) on another."""

    ss: int = 0
    sc: int = 0
    cs: int = 0
    cc: int = 0

    def add(self, s: int, c: int, other_s: int, other_c: int, times: int) -> None:
        self.ss += s * other_s * times
        self.sc += s * other_c * times
        self.cs += c * other_s * times
        self.cc += c * other_c * times

    def merge(self, other: Products) -> None:
        self.ss += other.ss
        self.sc += other.sc
        self.cs += other.cs
        self.cc += other.cc

    def covariance(self, one: Tally, other: Tally) -> Fraction:
        """Gives the covariance of two tallies' means, each a ratio of sums."""
        a, b = one.mean, other.mean
        residual = self.ss - b * self.sc - a * self.cs + a * b * self.cc
        return residual / (one.count * other.count)


@define
class Tally:
    """A yes counts as 1. `games` counts those that gave a value."""

    games: int = 0
    count: int = 0
    total: int = 0
    squares: Products = Factory(Products)
    histogram: Counter[int] = Factory(Counter)

    def add(self, column: Column) -> None:
        self.games += column.games
        for (total, count), times in column.outcomes().items():
            self.count += count * times
            self.total += total * times
            self.squares.add(total, count, total, count, times)
        for value, times in column.histogram.items():
            self.histogram[_coarse(value)] += times

    def merge(self, other: Tally) -> None:
        self.games += other.games
        self.count += other.count
        self.total += other.total
        self.squares.merge(other.squares)
        self.histogram.update(other.histogram)

    @property
    def mean(self) -> Fraction:
        return Fraction(self.total, self.count)

    @property
    def variance(self) -> Fraction:
        """The variance of the mean."""
        return self.squares.covariance(self, self)

    def share_interval(self) -> Interval:
        """Wilson's, on as many independent values as the games' spread is worth."""
        p, variance = float(self.mean), float(self.variance)
        size = min(p * (1 - p) / variance, self.count) if variance else self.games
        room = Z * Z / size
        reach = math.sqrt(p * (1 - p) * room + room * room / 4)
        low, high = ((p + room / 2 + each) / (1 + room) for each in (-reach, reach))
        return max(0.0, low), min(1.0, high)

    def percentile(self, percent: int) -> int:
        """The least value that is enough for `percent` in 100."""
        values = sorted(self.histogram)
        running = list(itertools.accumulate(self.histogram[each] * 100 for each in values))
        return values[bisect.bisect_left(running, self.count * percent)]

    def summary(self, is_share: bool, group: str | None = None) -> Share | Distribution:
        mean = round(float(self.mean), 6)
        if is_share:
            return Share(group, self.games, self.count, mean, rounded(self.share_interval()))
        return Distribution(
            group,
            self.games,
            self.count,
            mean,
            rounded(interval_around(self.mean, self.variance, self.games)),
            min(self.histogram),
            self.percentile(50),
            {str(each): self.percentile(each) for each in PERCENTILES},
            max(self.histogram),
            [list(each) for each in sorted(self.histogram.items())],
        )


def interval_around(mean: Fraction, variance: Fraction, games: int) -> Interval | None:
    """Student's, by its series in 1/freedom. Too few games give none."""
    if games < _FEWEST_GAMES:
        return None
    freedom = games - 1
    t = Z + 2.372272 / freedom + 2.822500 / freedom**2 + 2.555850 / freedom**3
    reach = t * math.sqrt(variance * games / freedom)
    return float(mean) - reach, float(mean) + reach


def rounded(interval: Interval | None) -> list[float] | None:
    return interval and [round(each, 6) + 0.0 for each in interval]


def _coarse(value: int) -> int:
    """Keeps four digits, so that a histogram stays small whatever the values."""
    return value if abs(value) < _EXACT_BELOW else round(value, 4 - len(str(abs(value))))
