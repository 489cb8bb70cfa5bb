"""Strategies against each other. Each takes every seat in turn, in the same made-up games."""

from __future__ import annotations

import itertools
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Executor

from attrs import Factory, define, evolve, frozen

from rulec import ir
from rulec.agents.players import SEARCH, can_search
from rulec.agents.tree import need_outcome
from rulec.codegen import Build
from rulec.diagnostics import problem
from rulec.engine.autoplay import Lineup, sides_of, strategies_of
from rulec.lowering import RANDOM_ADVICE
from rulec.parallel import Progress, in_order
from rulec.simulation import native
from rulec.simulation.batch import Column
from rulec.simulation.results import Matchup, Share, Tournament
from rulec.simulation.seeded_games import Series, batches, game_length
from rulec.simulation.simulate import played
from rulec.simulation.statistics import Tally
from rulec.wasm import Figure, Task

USUAL = "usual"


@frozen
class Entrant:
    """`choices` has, by parameter, the values that it takes in turn in place of its advice."""

    name: str
    strategy: str | Callable[..., object] = ""
    choices: Mapping[str, Sequence[str]] = Factory(dict)


Pairing = tuple[Entrant, Entrant]
"""The first has one seat, and the second all the others."""


@define
class _Score:
    payoffs: Tally = Factory(Tally)
    leads: Tally = Factory(Tally)

    def merge(self, other: _Score) -> None:
        self.payoffs.merge(other.payoffs)
        self.leads.merge(other.leads)


def entrant_named(ruleset: ir.Ruleset, name: str) -> Entrant:
    is_usual = name == USUAL and all(each.name != USUAL for each in ruleset.strategies)
    return Entrant(name, "" if is_usual else name)


def own_entrants(series: Series) -> list[Entrant]:
    """The ruleset's strategies and `random`. A quick search joins in where that is all there is."""
    ruleset = series.rules.ruleset
    names = strategies_of(ruleset, series.rules.loaded(Build.PLAIN).machine)
    if not any(not x.name and ruleset.input[x.input].chooser for x in ruleset.strategies):
        names.remove("")
    if names == [RANDOM_ADVICE] and can_search(ruleset):
        names.append(f"{SEARCH}:100")
    return [Entrant(each or USUAL, each) for each in names]


def tournament_of(
    series: Series,
    pairings: Sequence[Pairing],
    games: int,
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> Tournament:
    ruleset = series.rules.ruleset
    if len(sides := sides_of(ruleset)) < 2:
        raise problem(
            f"A tournament needs two sides that make choices, which {ruleset.name} lacks."
        )
    is_share = need_outcome(ruleset).type == ir.TRUTH
    entrants = [*itertools.chain(*pairings)]
    task = Task(
        tuple(sorted({x.strategy for x in entrants if isinstance(x.strategy, str)})),
        tuple(itertools.product(sides, sorted({x for each in entrants for x in each.choices}))),
        statistics=(ir.OUTCOME,),
    )
    # A wrong name is refused before any game is played.
    firsts = [evolve(series, lineup=_lineup(series, sides[0], each)) for each in pairings]
    lengths = [*map(game_length, firsts)]
    native.prepare(series, task)
    parts = [(n, x) for n, each in enumerate(lengths) for x in batches(games, each * len(sides))]
    calls = ((series, task, pairings[place], numbers) for place, numbers in parts)
    scores, done = [_Score() for _ in pairings], 0
    for (place, numbers), score in zip(parts, in_order(executor, _scored, calls), strict=True):
        scores[place].merge(score)
        if progress:
            progress("Games", done := done + len(numbers), games * len(pairings))
    matches = [
        Matchup(one.name, other.name, each.payoffs.summary(is_share), _lead(each.leads))
        for (one, other), each in zip(pairings, scores, strict=True)
    ]
    return Tournament(
        ruleset.name, ruleset.version, ruleset.fingerprint, series.seed, games, matches
    )


def round_robin(entrants: Sequence[Entrant]) -> list[Pairing]:
    if twice := [x for x, times in Counter(each.name for each in entrants).items() if times > 1]:
        raise problem(f"`{twice[0]}` is entered twice.")
    return [(one, other) for one in entrants for other in entrants]


def _lead(leads: Tally) -> Share | None:
    share = leads.summary(is_share=True) if leads.count else None
    return share if isinstance(share, Share) else None


def _lineup(series: Series, seat: str, pairing: Pairing) -> Lineup:
    seats = {side: pairing[side != seat] for side in sides_of(series.rules.ruleset)}
    strategies = {side: each.strategy for side, each in seats.items()}
    return evolve(
        series.lineup,
        strategies={x: y for x, y in strategies.items() if isinstance(y, str)},
        choices={(x, name): y for x, each in seats.items() for name, y in each.choices.items()},
        agents={x: y for x, y in strategies.items() if not isinstance(y, str)},
    )


def _scored(series: Series, task: Task, pairing: Pairing, numbers: range) -> _Score:
    """A game's number is the unit of the intervals, since it has the same luck in every seat."""
    payoffs, leads = (defaultdict[int, list[int]](list) for _ in range(2))
    sides = sides_of(series.rules.ruleset)
    for place, seat in enumerate(sides):
        own = evolve(series, lineup=_lineup(series, seat, pairing))
        for number, row in zip(numbers, _payoffs(own, task, numbers, sides), strict=True):
            payoffs[number].append(row[place])
            if margin := row[place] * len(row) - sum(row):
                leads[number].append(int(margin > 0))
    score = _Score()
    score.payoffs.add(_column(payoffs.values()))
    score.leads.add(_column(leads.values()))
    return score


def _payoffs(
    series: Series, task: Task, numbers: range, sides: Sequence[str]
) -> Iterator[tuple[int, ...]]:
    for batch in played(series, task, numbers):
        columns = (batch.columns[Figure("statistic", ir.OUTCOME), each] for each in sides)
        yield from zip(*(each.sums for each in columns), strict=True)


def _column(values: Iterable[Sequence[int]]) -> Column:
    games = [*values]
    histogram = Counter(itertools.chain(*games))
    return Column([*map(sum, games)], [*map(len, games)], (), histogram, len(games))
