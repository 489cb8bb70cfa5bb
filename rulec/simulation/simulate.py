"""Many games, boiled down to the statistics that the ruleset declares."""

from __future__ import annotations

import functools
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor
from typing import TypeVar

from attrs import Factory, define

from rulec import ir
from rulec.engine.codec import Codec
from rulec.parallel import Progress, in_order
from rulec.serialise import Json
from rulec.simulation import native
from rulec.simulation.batch import Batch, Key
from rulec.simulation.gap_counts import Gaps
from rulec.simulation.results import Simulation, Sort, StatisticResult
from rulec.simulation.seeded_games import PlainRunner, Series, batches, game_length
from rulec.simulation.statistics import Tally
from rulec.wasm import DigestedReport, Task

T = TypeVar("T")

_ROW_WORK = 20
"""How much more it takes to print a game than to play it."""

Render = Callable[[list[list[Json]]], T]


@define
class Totals:
    games: int = 0
    tallies: dict[Key, Tally] = Factory(lambda: defaultdict(Tally))
    gaps: Gaps = Factory(Gaps)

    def add(self, batch: Batch) -> None:
        self.games += len(batch.numbers)
        for key, column in batch.columns.items():
            if key[0].sort == "gap":
                self.gaps.add((key[0].name, key[0].clause), column)
            else:
                self.tallies[key].add(column)

    def merge(self, other: Totals) -> None:
        self.games += other.games
        for key, tally in other.tallies.items():
            self.tallies[key].merge(tally)
        self.gaps.merge(other.gaps)


def statistics_of(
    series: Series, games: int, executor: Executor | None, progress: Progress | None = None
) -> Simulation:
    length = game_length(series)
    native.prepare(series, tallying(series.rules.ruleset))
    return simulations_of([series], [length], games, executor, progress)[0]


def simulations_of(
    all_series: Sequence[Series],
    lengths: Sequence[int],
    games: int,
    executor: Executor | None,
    progress: Progress | None,
) -> list[Simulation]:
    """Shares out the games of several series at once. `lengths` has their `game_length`."""
    parts = [(place, x) for place, each in enumerate(lengths) for x in batches(games, each)]
    calls = ((all_series[place], numbers) for place, numbers in parts)
    totals = [Totals() for _ in all_series]
    for (place, _), part in zip(parts, in_order(executor, _total, calls), strict=True):
        totals[place].merge(part)
        if progress:
            progress("Games", place * games + totals[place].games, games * len(totals))
    return [*map(_simulation, all_series, totals)]


def played(series: Series, task: Task, numbers: range) -> Iterator[Batch]:
    """On the WebAssembly module, but for the games that it gives up."""
    plain = functools.cache(lambda: PlainRunner(series))
    for part in native.play([native.Module(series, task)], numbers):
        yield plain().batch(part, plain().play(part)) if isinstance(part, int) else part[0]


def _simulation(series: Series, totals: Totals) -> Simulation:
    ruleset, games = series.rules.ruleset, totals.games
    statistics = []
    for each in ruleset.statistics:
        tallies = ((key[1], x) for key, x in totals.tallies.items() if key[0].name == each.name)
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
    """Yields one report of every game, a batch at a time.

    Each row begins with its game's number.
    """
    parts = list(batches(games, _ROW_WORK * game_length(series)))
    native.prepare(series, _listing(series.rules.ruleset, name))
    calls = ((series, each, name, render) for each in parts)
    for numbers, part in zip(parts, in_order(executor, _report, calls), strict=True):
        progress("Games", numbers[-1], games)
        yield part


def tallying(ruleset: ir.Ruleset) -> Task:
    return Task(statistics=tuple(each.name for each in ruleset.statistics))


def _listing(ruleset: ir.Ruleset, report: str) -> Task:
    return Task(listed=(DigestedReport.of(ruleset.report[report]),))


def _total(series: Series, numbers: range) -> Totals:
    totals = Totals()
    for batch in played(series, tallying(series.rules.ruleset), numbers):
        totals.add(batch)
    return totals


def _report(series: Series, numbers: range, name: str, render: Render[T]) -> T:
    ruleset, plain = series.rules.ruleset, PlainRunner(series)
    types = [each.type for each in ruleset.report[name].columns]
    encode, found = Codec(ruleset, plain.machine_class).encode, list[list[Json]]()
    module = native.Module(series, _listing(ruleset, name))
    for number, rows in zip(numbers, native.listed(module, numbers), strict=True):
        rows = plain.report(plain.play(number), name) if rows is None else rows
        found += ([number, *map(encode, types, row)] for row in rows)
    return render(found)
