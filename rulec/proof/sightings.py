"""Looks for games from the start that break one version's claims: as usual, and then steered."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Executor
from typing import NamedTuple

from attrs import evolve

from rulec import ir
from rulec.checking.fuzzer import Plan
from rulec.checking.plans import series_of_plans, steered_plans
from rulec.checking.transcript import facts_in
from rulec.compiler import CompiledRules
from rulec.engine.autoplay import Lineup, can_make_up_games, generators_of
from rulec.engine.moments import Moment
from rulec.english import counted
from rulec.parallel import in_order
from rulec.proof import subjects
from rulec.proof.claims import Judged
from rulec.proof.in_play import Callers
from rulec.proof.solving.rehearsal import program_of
from rulec.proof.solving.roots import Root
from rulec.proof.symbolic.execution import Site
from rulec.proof.walks import Sighting, Walk, shortened
from rulec.simulation import native
from rulec.simulation.game_search import Budget, GameSearch, Played
from rulec.simulation.seeded_games import Series
from rulec.wasm import DigestedReport, Task

SEED, QUICK_GAMES = 0, 1_200
_MOST_GIVEN_UP = 2
"""Of one generator's games that the quick back end leaves to be traced."""
_TRACED = Budget(games=40, work=2_000)
_STEERED_GAMES, _STEERED_WORK, _ALL_STEERED_WORK = 24, 6_000, 9_000
"""For one case, and for all of them."""


def game_in_words(plan: Plan) -> str:
    if plan.goal:
        return "one that was steered toward the solver's case"
    if plan.fuzz_percent or any(plan.lineup.strategies.values()):
        return "one with some odd entries"
    dealt = f", dealt by the generator “{x}”" if (x := plan.lineup.generator) else ""
    return f"game {plan.game:,} of seed {plan.seed}{dealt}"


def work_for_each(goals: Sequence[Moment]) -> Budget:
    return Budget(_STEERED_GAMES, min(_STEERED_WORK, _ALL_STEERED_WORK / max(len(goals), 1)))


class Hunt:
    """`fired` has every rule that has run in a traced game."""

    def __init__(self, rules: CompiledRules) -> None:
        self._rules, self._callers = rules, Callers(program_of(rules))
        self._search, self._steered = GameSearch(), dict[Site, int]()
        self._sightings: dict[Site, Sighting] = {}
        self.fired: set[ir.Origin] = set()

    def play_as_usual(self, judged: Sequence[Judged]) -> None:
        """The quick back end finds the games worth tracing. A few others are traced too."""
        gaps = {x.site for x in judged if x.claim.kind == "gap" and x.claim.verdict != "proved"}
        for generator in (
            generators_of(self._rules.ruleset) if can_make_up_games(self._rules) else ()
        ):
            for plan, gap in self._leads(Series(self._rules, SEED, Lineup(generator=generator))):
                sites = (x for x in gaps if (x.id, x.origins[0].clause) == gap)
                if gap is None or any(each not in self._sightings for each in sites):
                    self._take(self._walked(plan, gap is None).result)
        games = (self._walked(each, False) for each in series_of_plans(self._rules, SEED))
        for walk in self._search.through(games, _TRACED):
            self._take(walk)

    def _leads(self, series: Series) -> Iterator[tuple[Plan, tuple[str, str] | None]]:
        """Yields the games that the module gives up, and the first that comes to each gap."""
        ruleset, generators = self._rules.ruleset, generators_of(self._rules.ruleset)
        reports = (*map(DigestedReport.of, ruleset.reports),)
        module = native.Module(series, Task((*generators,), digested=reports, has_properties=True))
        given_up = 0
        for part in native.play([module], range(1, QUICK_GAMES // len(generators) + 1)):
            self._search.games += 1 if isinstance(part, int) else len(part[0].numbers)
            if isinstance(part, int):
                yield Plan(SEED, series.lineup, game=part), None
                if (given_up := given_up + 1) == _MOST_GIVEN_UP:
                    return
                continue
            for (figure, _), column in part[0].columns.items():
                if figure.sort == "gap":
                    number = next(itertools.compress(part[0].numbers, column.counts))
                    yield Plan(SEED, series.lineup, game=number), (figure.name, figure.clause)

    def _walked(self, plan: Plan, is_suspect: bool) -> Played[Walk]:
        """A game that is suspect has every report and prompt worked out at its end."""
        walk = Walk(self._rules, plan, ())
        walk.play()
        walk.look_back(self._observers(self._callers.roots) if is_suspect else ())
        return Played(walk, walk.work)

    def _take(self, walk: Walk | _Found) -> None:
        self.fired |= walk.fired
        for site, new in walk.sightings.items():
            old = self._sightings.get(site)
            if old is None or new.stops > old.stops:
                self._sightings[site] = new

    def steer(self, judged: Iterable[Judged], executor: Executor | None = None) -> None:
        """Makes for each case that no game has come to, or none in the course of play."""
        wanted = [x for x in judged if x.goal and x.claim.kind != "dead" and self._is_wanted(x)]
        budget = work_for_each(goals := [each.goal for each in wanted if each.goal])
        # A state that only lacks an invariant is seldom one that a game can come to.
        less = budget._replace(work=budget.work / 2)
        calls = (
            (
                self._rules,
                goal,
                x.site,
                self._observers(self._callers.of(x.site)),
                less if x.site.sort == "always" else budget,
            )
            for x, goal in zip(wanted, goals, strict=True)
        )
        for each, found in zip(wanted, in_order(executor, _steered, calls), strict=True):
            self._take(found)
            self._steered[each.site] = found.games

    def _is_wanted(self, judged: Judged) -> bool:
        return judged.claim.verdict == "counterexample" and judged.site not in self._sightings

    def _observers(self, roots: Iterable[Root]) -> list[Root]:
        return [each for each in roots if each.sort not in ("step", "sheet")]

    def has_reached(self, judged: Judged) -> bool:
        return judged.site in self._sightings

    def told(self, judged: Sequence[Judged]) -> list[Judged]:
        """Adds what the games showed. A game overrules a proof, which may have assumed too much."""
        short: dict[Site, Sighting] = {}
        mistakes = [x.site for x in judged if x.claim.is_of_a_mistake and x.site in self._sightings]
        for site in sorted(mistakes, key=lambda each: not self._sightings[each].stops):
            if site not in short:
                observers = self._observers(self._callers.of(site))
                short = shortened(self._rules, site, self._sightings[site], observers) | short
        return [self._told(x, short.get(x.site) or self._sightings.get(x.site)) for x in judged]

    def _told(self, judged: Judged, sighting: Sighting | None) -> Judged:
        claim, steered = judged.claim, self._steered.get(judged.site, 0)
        if claim.verdict == "proved" and not (sighting and claim.is_of_a_mistake):
            return judged
        judged = judged.but(games_searched=self._search.games + steered, games_steered=steered)
        if claim.kind == "dead" and judged.site.origins[0] in self.fired:
            return judged.but(verdict="counterexample", why_unknown=None, reached=True)
        if sighting is None:
            return judged
        game = game_in_words(sighting.plan)
        if claim.verdict != "counterexample":
            judged = subjects.reopened(judged)
        if claim.is_of_a_mistake:
            game = f"one of {counted(len(facts_in(sighting.steps)), 'entry', 'entries')}"
            judged = evolve(judged, steps=sighting.steps)
        outcome = judged.claim.outcome or subjects.outcome(judged.site, sighting.said)
        return judged.but(verdict="counterexample", reached=True, game=game, outcome=outcome)


class _Found(NamedTuple):
    sightings: dict[Site, Sighting]
    fired: set[ir.Origin]
    games: int


def _steered(
    rules: CompiledRules, goal: Moment, site: Site, observers: Sequence[Root], budget: Budget
) -> _Found:
    sightings, fired = dict[Site, Sighting](), set[ir.Origin]()
    search = GameSearch(is_done=lambda: site in sightings)

    def games() -> Iterator[Played[Walk]]:
        left = budget.work
        for plan in steered_plans(rules, goal):
            (walk := Walk(rules, plan, observers)).play(most=left)
            left -= walk.work
            yield Played(walk, walk.work)

    for walk in search.through(games(), budget):
        sightings, fired = walk.sightings | sightings, fired | walk.fired
    return _Found(sightings, fired, search.games)
