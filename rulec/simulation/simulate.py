"""Many games, boiled down to the statistics that the ruleset declares."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from typing import TypeVar

from attrs import Factory, define

from rulec import ir
from rulec.engine.codec import Codec
from rulec.parallel import Progress, in_order
from rulec.serialise import Json
from rulec.simulation.gap_counts import Gaps
from rulec.simulation.results import Simulation, Sort, StatisticResult
from rulec.simulation.seeded_games import FastRunner, Key, Series, batches, play_traced
from rulec.simulation.statistics import Tally

T = TypeVar("T")

Render = Callable[[list[list[Json]]], T]


@define
class Totals:
    games: int = 0
    tallies: dict[Key, Tally] = Factory(lambda: defaultdict(Tally))
    gaps: Gaps = Factory(Gaps)

    def add_game(self, figures: Mapping[Key, Sequence[int]], player: FastRunner) -> None:
        self.games += 1
        for key, values in figures.items():
            self.tallies[key].add_game(values)
        if player.asked:
            self.gaps.add_game(player.asked)

    def merge(self, other: Totals) -> None:
        self.games += other.games
        for key, tally in other.tallies.items():
            self.tallies[key].merge(tally)
        self.gaps.merge(other.gaps)


def statistics_of(
    series: Series, games: int, executor: Executor | None, progress: Progress | None = None
) -> Simulation:
    play_traced(series)
    totals, ruleset = Totals(), series.rules.ruleset
    for part in in_order(executor, _total, ((series, each) for each in batches(games))):
        totals.merge(part)
        if progress:
            progress("Games", totals.games, games)
    statistics = []
    for each in ruleset.statistics:
        tallies = ((key[1], tally) for key, tally in totals.tallies.items() if key[0] == each.name)
        rows = [tally.summary(sort_of(each) == "share", group) for group, tally in tallies]
        statistics.append(StatisticResult(each.name, sort_of(each), rows))
    gaps = totals.gaps.counts(ruleset)
    return Simulation(
        ruleset.name, ruleset.version, ruleset.fingerprint, series.seed, games, statistics, gaps
    )


def sort_of(statistic: ir.Statistic) -> Sort:
    return "share" if statistic.type.core == ir.TRUTH else "number"


def reports_of_games(
    series: Series,
    games: int,
    name: str,
    render: Render[T],
    executor: Executor | None,
    progress: Progress,
) -> Iterator[T]:
    """One report of every game, a batch at a time. Each row begins with its game's number."""
    calls = ((series, each, name, render) for each in batches(games))
    for numbers, part in zip(batches(games), in_order(executor, _report, calls), strict=True):
        progress("Games", numbers[-1], games)
        yield part


def _total(series: Series, numbers: range) -> Totals:
    player, totals = FastRunner(series), Totals()
    for number in numbers:
        totals.add_game(player.figures(player.play(number)), player)
    return totals


def _report(series: Series, numbers: range, name: str, render: Render[T]) -> T:
    player = FastRunner(series)
    ruleset = series.rules.ruleset
    types = [each.type for each in ruleset.report[name].columns]
    encode = Codec(ruleset, player.machine_class).encode
    return render(
        [
            [number, *map(encode, types, row)]
            for number in numbers
            for row in player.report(player.play(number), name)
        ]
    )
