"""Many games, boiled down to the statistics that the ruleset declares."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from typing import Any, TypeVar

from attrs import Factory, define

from rulec import ir
from rulec.compiler import Rules
from rulec.engine.autoplay import Lineup
from rulec.engine.codec import Codec, Json
from rulec.games.starting import new_seed
from rulec.parallel import Progress, in_order
from rulec.simulation.gap_counts import Gaps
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


def simulate(
    rules: Rules,
    games: int,
    *,
    seed: int | None = None,
    strategies: Mapping[str, str] | None = None,
    generator: str = "",
    executor: Executor | None = None,
) -> dict[str, Any]:
    """What `rulec simulate --json` prints. `strategies` names a strategy for each side given.

    The games run on any `executor`, or else in this thread, with the same result.
    """
    lineup = Lineup(dict(strategies or {}), {}, generator)
    return statistics_of(
        Series(rules, new_seed() if seed is None else seed, lineup), games, executor
    )


def statistics_of(
    series: Series, games: int, executor: Executor | None, progress: Progress | None = None
) -> dict[str, Any]:
    play_traced(series)
    totals, ruleset = Totals(), series.rules._ir
    for part in in_order(executor, _total, ((series, each) for each in batches(games))):
        totals.merge(part)
        if progress:
            progress("Games", totals.games, games)
    return {
        "ruleset": ruleset.name,
        "version": ruleset.version,
        "seed": series.seed,
        "games": games,
        "statistics": [
            {
                "name": statistic.name,
                "sort": "share" if is_share(statistic) else "number",
                "rows": [
                    {"group": group, **tally.to_json(is_share(statistic))}
                    for (name, group), tally in totals.tallies.items()
                    if name == statistic.name
                ],
            }
            for statistic in ruleset.statistics
        ],
        "gaps": totals.gaps.to_json(ruleset),
    }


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


def is_share(statistic: ir.Statistic) -> bool:
    return statistic.type.core == ir.TRUTH


def _total(series: Series, numbers: range) -> Totals:
    player, totals = FastRunner(series), Totals()
    for number in numbers:
        totals.add_game(player.figures(player.play(number)), player)
    return totals


def _report(series: Series, numbers: range, name: str, render: Render[T]) -> T:
    player = FastRunner(series)
    ruleset = series.rules._ir
    types = [each.type for each in ruleset.report[name].columns]
    encode = Codec(ruleset, player.machine_class).encode
    return render(
        [
            [number, *map(encode, types, row)]
            for number in numbers
            for row in player.report(player.play(number), name)
        ]
    )
