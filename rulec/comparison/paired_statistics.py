"""How a ruleset's statistics move between two versions that are dealt the same cards and dice."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import Executor

from attrs import Factory, define, evolve, frozen

from rulec import runtime
from rulec.comparison.divergence import shared_reports
from rulec.diagnostics import RulecError
from rulec.parallel import Progress, in_order
from rulec.simulation.results import Sort
from rulec.simulation.seeded_games import FastRunner, Key, Series, batches, play_traced
from rulec.simulation.simulate import sort_of
from rulec.simulation.statistics import Products, Tally, interval_around, rounded

ASKED = "the dealer is asked for a ruling"

_MOST_LEADS = 3
_USUAL_WORK = 400_000
_ROUND_NUMBERS = (5_000, 2_000, 1_000, 500, 200, 100)


# The fields of these three are keys of `compare --json`.
@frozen
class ShiftRow:
    group: str | None
    a: float
    b: float
    shift: float
    interval: list[float] | None
    games_changed: int

    @property
    def is_significant(self) -> bool:
        return self.interval is not None and not self.interval[0] <= 0 <= self.interval[1]


@frozen
class ShiftedStatistic:
    name: str
    sort: Sort
    rows: list[ShiftRow]


@frozen
class ShiftSummary:
    games: int
    games_changed: int
    statistics: list[ShiftedStatistic]


@define
class Pair:
    """One statistic under both versions. `changed` counts the games in which it differs."""

    before: Tally = Factory(Tally)
    after: Tally = Factory(Tally)
    products: Products = Factory(Products)
    games: int = 0
    changed: int = 0

    def add_game(self, before: Sequence[int], after: Sequence[int]) -> None:
        self.games += 1
        self.changed += before != after
        self.products.add(sum(before), len(before), sum(after), len(after))
        for tally, values in ((self.before, before), (self.after, after)):
            if values:
                tally.add_game(values)

    def merge(self, other: Pair) -> None:
        self.games += other.games
        self.changed += other.changed
        self.products.merge(other.products)
        self.before.merge(other.before)
        self.after.merge(other.after)

    def summary(self, group: str | None = None) -> ShiftRow:
        before, after = self.before, self.after
        shift = after.mean - before.mean
        variance = before.variance + after.variance - 2 * self.products.covariance(before, after)
        a, b, by = (round(float(each), 6) for each in (before.mean, after.mean, shift))
        interval = rounded(interval_around(shift, variance, self.games))
        return ShiftRow(group, a, b, by, interval, self.changed)


@define
class Shift:
    """`leads` has the numbers of the first few of the games that `changed`."""

    games: int = 0
    changed: int = 0
    leads: list[int] = Factory(list)
    pairs: dict[Key, Pair] = Factory(lambda: defaultdict(Pair))

    def merge(self, other: Shift) -> None:
        self.games += other.games
        self.changed += other.changed
        self.leads = [*self.leads, *other.leads][:_MOST_LEADS]
        for key, pair in other.pairs.items():
            self.pairs[key].merge(pair)

    def summary(self, both: Sequence[Series]) -> ShiftSummary:
        known = {key: x for key, x in self.pairs.items() if x.before.count and x.after.count}
        statistics = [
            ShiftedStatistic(
                name, sort, [x.summary(key[1]) for key, x in known.items() if key[0] == name]
            )
            for name, sort in _shared_statistics(both).items()
        ]
        return ShiftSummary(self.games, self.changed, statistics)


def shift_between(
    both: Sequence[Series], games: int | None, executor: Executor | None, progress: Progress
) -> Shift:
    """With no number of `games`, as many as the length of the first one allows."""
    affordable = _USUAL_WORK // max(1, *map(play_traced, both))
    games = games or next((each for each in _ROUND_NUMBERS if each <= affordable), 50)
    shift = Shift()
    for part in in_order(executor, _play_pairs, ((both, each) for each in batches(games))):
        shift.merge(part)
        progress("Games", shift.games, games)
    return shift


def differing_games(both: Sequence[Series], generator: str, games: int) -> list[int]:
    """The numbers of a few games of one generator that the versions finish differently."""
    extreme = [evolve(each, lineup=evolve(each.lineup, generator=generator)) for each in both]
    try:
        return _play_pairs(extreme, range(1, games + 1)).leads[:_MOST_LEADS]
    except RulecError:
        return []


def _shared_statistics(both: Sequence[Series]) -> dict[str, Sort]:
    one, other = ({s.name: sort_of(s) for s in each.rules.ruleset.statistics} for each in both)
    return {**{name: one[name] for name in one if other.get(name) == one[name]}, ASKED: "share"}


def _play_pairs(both: Sequence[Series], numbers: range) -> Shift:
    players, shift = [FastRunner(each) for each in both], Shift()
    reports = shared_reports(both[0].rules.ruleset, both[1].rules.ruleset)
    names = _shared_statistics(both)

    def figures(player: FastRunner, machine: runtime.Machine) -> dict[Key, list[int]]:
        declared = {key: each for key, each in player.figures(machine).items() if key[0] in names}
        return declared | {(ASKED, None): [bool(player.asked)]}

    def outcome(player: FastRunner, machine: runtime.Machine) -> list[object]:
        tables = (
            (player.report(machine, name), [*map(machine.REPORTS[name].columns.index, columns)])
            for name, columns in reports.items()
        )
        cells = ([[row[place] for place in places] for row in rows] for rows, places in tables)
        return [len(player.asked), *cells]

    for number in numbers:
        played = [(player, player.play(number)) for player in players]
        before, after = (figures(*each) for each in played)
        for key in before | after:
            shift.pairs[key].add_game(before.get(key, ()), after.get(key, ()))
        shift.games += 1
        if before != after or outcome(*played[0]) != outcome(*played[1]):
            shift.changed += 1
            shift.leads.append(number)
    return shift
