"""Looks for made-up games that really come to what a counterexample shows."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator, Sequence

from attrs import evolve

from rulec import runtime
from rulec.comparison.paired_statistics import differing_games
from rulec.compiler import CompiledRules
from rulec.diagnostics import RulecError
from rulec.engine.autoplay import Lineup, can_make_up_games, generators_of
from rulec.engine.moments import Moment, Probe, watching
from rulec.engine.run import Run
from rulec.lowering.playing import MOST_ENTRIES
from rulec.proof.claims import Claim
from rulec.simulation import native
from rulec.simulation.game_search import Budget, GameSearch, Played
from rulec.simulation.seeded_games import Series, traced_game
from rulec.wasm import DigestedReport, Task

_SEED = 0
_GAMES = 1_200
_MOST_TRACED = 6
_MOST_ENTRIES = 5_000
_MOST_LOOKS = 600
"""At one definition in one game."""

Sighting = tuple[str, str, str]
"""A claim's kind and id, and its clause if it is about a gap."""


def with_sightings(versions: Sequence[CompiledRules], claims: Sequence[Claim]) -> list[Claim]:
    def key(claim: Claim) -> Sighting:
        return claim.kind, claim.id, claim.clause if claim.kind == "gap" else ""

    wanted = {key(x) for x in claims if x.verdict == "counterexample" and x.kind != "dead"}
    spotter = _Spotter(versions[0])
    if wanted and len(versions) == 1:
        spotter.look_for_stops()
    elif wanted:
        spotter.look_for_differences(versions[1], {id for _, id, _ in wanted})
    return [
        evolve(x, game=spotter.found.get(key(x)), games_searched=spotter.search.games)
        if key(x) in wanted
        else x
        for x in claims
    ]


class _Spotter:
    def __init__(self, rules: CompiledRules) -> None:
        self.found: dict[Sighting, str] = {}
        self.search = GameSearch()
        self._rules = rules
        self._generators = generators_of(rules.ruleset) if can_make_up_games(rules) else []

    def look_for_stops(self) -> None:
        """A module counts the questions. A game that it gives up is traced, to see why."""
        task = Task(
            (*self._generators,), digested=(*map(DigestedReport.of, self._rules.ruleset.reports),)
        )
        for series in self._series(self._rules):
            budget = Budget(work=_MOST_TRACED / len(self._generators))
            for stops in self.search.through(self._stops_in(series, task), budget):
                for sighting, number in stops:
                    self._note(sighting, series, number)

    def _stops_in(self, series: Series, task: Task) -> Iterator[Played[list[tuple[Sighting, int]]]]:
        """Only a traced game counts as work."""
        numbers = range(1, _GAMES // len(self._generators) + 1)
        for part in native.play([native.Module(series, task)], numbers):
            if isinstance(part, int):
                yield Played([(each, part) for each in _stops_of(series, part)], work=1)
                continue
            gaps = [
                (
                    ("gap", figure.name, figure.clause),
                    next(itertools.compress(part[0].numbers, column.counts)),
                )
                for (figure, _), column in part[0].columns.items()
                if figure.sort == "gap"
            ]
            yield Played(gaps, games=len(part[0].numbers))

    def look_for_differences(self, other: CompiledRules, ids: set[str]) -> None:
        """The games that end differently come first. Each id leaves `ids` once it is seen."""
        games: list[tuple[int, int, Series]] = []
        for both in zip(self._series(self._rules), self._series(other), strict=False):
            leads = differing_games(both, both[0].lineup.generator, _GAMES // len(self._generators))
            games += ((*each, both[0]) for each in leads or [(MOST_ENTRIES, 1)])
        probes = [Probe(each) for each in (self._rules, other)]

        def watcher(series: Series, number: int) -> Callable[[Run], None]:
            def look(moment: Moment) -> None:
                one, other = (each.outcome(moment) for each in probes)
                if one.result != other.result and (other.cause or not other.fault):
                    self._note(("same", moment.rule, ""), series, number)
                    ids.remove(moment.rule)

            return watching(ids, look, _MOST_LOOKS)

        self.search = GameSearch(is_done=lambda: not ids)
        in_order = ((series, n) for _, n, series in sorted(games, key=lambda each: each[:2]))
        self.search.watch(in_order, watcher, Budget(work=_MOST_ENTRIES))

    def _series(self, rules: CompiledRules) -> Iterator[Series]:
        return (Series(rules, _SEED, Lineup(generator=each)) for each in self._generators)

    def _note(self, sighting: Sighting, series: Series, number: int) -> None:
        dealt = f', dealt by the generator "{x}"' if (x := series.lineup.generator) else ""
        self.found.setdefault(sighting, f"game {number:,} of seed {series.seed}{dealt}")


def _stops_of(series: Series, number: int) -> list[Sighting]:
    runs: list[Run] = []
    stops: list[Sighting] = []

    def asked(question: runtime.Question) -> None:
        sort, clause = ("clash", "") if question.clash else ("gap", question.clause)
        stops.append((sort, question.definition, clause))

    try:
        run = traced_game(series, number, runs.append, asked)
        for each in run.ruleset.reports:
            run.report(each.name)
    except RulecError:
        stops += (("fault", id, "") for id in (runs[0].tracer.evaluating if runs else ()))
    return stops
