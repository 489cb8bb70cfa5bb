"""Compares two versions by playing them: a short game that tells them apart, and the shift."""

from __future__ import annotations

import functools
import itertools
import math
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from typing import NamedTuple

from attrs import Factory, define, evolve

from rulec import ir
from rulec.checking.fuzzer import Plan
from rulec.checking.plans import series_of_plans, steered_plans
from rulec.checking.shrinking import Attempt, shrink
from rulec.checking.transcript import Transcript, facts_in, rulings_in, transcript_of
from rulec.comparison.divergence import Response, roots
from rulec.comparison.lockstep import Lockstep, Sort
from rulec.comparison.paired_statistics import differing_games, prepare, shift_between
from rulec.comparison.shifts import ShiftSummary
from rulec.compiler import CompiledRules
from rulec.diagnostics import RulecError, problem
from rulec.engine.autoplay import Lineup, generators_of
from rulec.engine.display import words
from rulec.engine.facts import Fact, Ruling
from rulec.engine.moments import Moment
from rulec.parallel import Progress, in_order
from rulec.runtime import Value
from rulec.serialise import JsonObject, to_json
from rulec.simulation.checklist_deck import Deck
from rulec.simulation.game_search import Budget, GameSearch, Played
from rulec.simulation.seeded_games import Series
from rulec.versions import assemble
from rulec.versions.diff import clause_changes

_SCOUTED_GAMES = 200
_MOST_LEADS = 3
_SEARCH_WORK = 30_000
_STEERED_WORK = 8_000
_SEARCH_GAMES = 300
_SHRINKING_WORK = 24_000
_SHORT_ENOUGH = 400

Lead = tuple[Plan, int]
"""A game to try, and the place of the version that makes up its entries."""


class _Find(NamedTuple):
    """A lead on which the versions differ. The best sorts first."""

    is_wording: bool
    length: int
    lead: Lead


@define
class Witness:
    """A game on which two versions differ, with what each makes of it."""

    sort: Sort
    clauses: Sequence[str]
    steps: Transcript
    story: Sequence[str]
    outcomes: Sequence[Sequence[str]]


@define
class Comparison:
    """`searched` counts the games that were compared entry by entry."""

    versions: Sequence[CompiledRules]
    seed: int
    searched: int = 0
    witness: Witness | None = None
    shift: ShiftSummary | None = None
    why_no_shift: str = ""
    changed_clauses: list[str] = Factory(list)

    @property
    def differs(self) -> bool:
        return bool(self.witness or (self.shift and self.shift.games_changed))

    @property
    def shows_a_result(self) -> bool:
        return self.witness is not None and self.witness.sort != "wording"

    def to_json(self) -> JsonObject:
        a, b = (each.to_json() for each in self.versions)
        witness = self.witness
        return {
            "a": a,
            "b": b,
            "seed": self.seed,
            "differs": self.differs,
            "games_searched": self.searched,
            "changed_clauses": self.changed_clauses,
            "difference": None
            if witness is None
            else {
                "sort": witness.sort,
                "clauses": list(witness.clauses),
                "entries": len(facts_in(witness.steps)),
                "story": list(witness.story),
                "outcomes": dict(zip("ab", map(list, witness.outcomes), strict=True)),
            },
            "shift": to_json(self.shift) if self.shift else None,
        }


def compare(
    both: Sequence[Series],
    games: int | None,
    depth: int,
    executor: Executor | None,
    progress: Progress,
) -> Comparison:
    """The shift is measured over `games`; the search for a difference goes `depth` times as far."""
    one, other = versions = [each.rules for each in both]
    if not one.ruleset.input.keys() & other.ruleset.input:
        message = f"{one.name} and {other.name} have no input in common, so no game fits both."
        raise problem(message, hint="Compare two versions of one ruleset.")
    # A wrong lineup is refused here, before any work is done.
    scouted = (_SCOUTED_GAMES if prepare(both) else _SCOUTED_GAMES // 20) * depth
    comparison = Comparison(versions, both[0].seed, changed_clauses=changed_clauses(*versions))
    leads = _leads(both, min(scouted, games or scouted), executor, progress)
    lead = _search(comparison, both[0].deck, leads, depth, executor, progress)
    budget = _SHRINKING_WORK * depth
    # Shrinking takes one core for a while, so the odds are measured beside it.
    shrinking = (
        executor.submit(_witness, evolve(comparison), lead, budget) if executor and lead else None
    )
    rare: list[Lead] = []
    try:
        shift = shift_between(both, games, executor, progress)
        comparison.shift = shift.summary(both)
        rare = [_lead(both[0], both[0].lineup, number) for _, number in shift.leads]
    except RulecError as error:
        comparison.why_no_shift = error.message
    progress("Shrinking", 0, 1)
    if lead:
        comparison.witness = shrinking.result() if shrinking else _witness(comparison, lead, budget)
    if not comparison.shows_a_result:
        finds = (_try_lead(versions, each).result for each in rare if each not in leads)
        if lead := next((each.lead for each in finds if each and not each.is_wording), None):
            comparison.witness = _witness(comparison, lead, budget)
    return comparison


def steer(
    comparison: Comparison, goals: Sequence[Moment], depth: int, executor: Executor | None
) -> None:
    """Looks for a witness in games that make for some moments, each of which has its turn."""
    versions, finds = comparison.versions, list[_Find]()
    series = [(steered_plans(x, goal), n) for goal in goals for n, x in enumerate(versions)]
    leads = ((versions, (next(plans), place)) for plans, place in itertools.cycle(series))
    search = GameSearch(is_done=lambda: any(not each.is_wording for each in finds))
    budget = Budget(_SEARCH_GAMES * depth, _STEERED_WORK * depth)
    for find in search.through(in_order(executor, _try_lead, leads), budget):
        finds += [find] if find else []
    comparison.searched += search.games
    best = min(finds, key=lambda find: find[:2], default=None)
    if best and not (comparison.witness and best.is_wording):
        comparison.witness = _witness(comparison, best.lead, _SHRINKING_WORK * depth)


def changed_clauses(one: CompiledRules, other: CompiledRules) -> list[str]:
    """Lists the clauses whose logic differs. Prose and checks decide nothing."""
    changes = clause_changes(assemble(one.texts), assemble(other.texts))
    return [each.id for each in changes if not all(rule.is_check for rule in each.logic)]


def _leads(
    both: Sequence[Series], games: int, executor: Executor | None, progress: Progress
) -> list[Lead]:
    """Simulated games show where to look: the shortest that differ, under any generator."""
    generators, found = generators_of(both[0].rules.ruleset), list[tuple[int, int, str]]()
    results = in_order(executor, differing_games, ((both, each, games) for each in generators))
    for done, (generator, leads) in enumerate(zip(generators, results, strict=True), 1):
        progress("Generators", done, len(generators))
        found += ((*each, generator) for each in leads)
    shortest = sorted(found)[:_MOST_LEADS]
    return [_lead(both[0], evolve(both[0].lineup, generator=x), n) for _, n, x in shortest]


def _lead(series: Series, lineup: Lineup, game: int) -> Lead:
    return Plan(series.seed, lineup, game=game, deck=series.deck), 0


def _search(
    comparison: Comparison,
    deck: Deck | None,
    leads: Sequence[Lead],
    depth: int,
    executor: Executor | None,
    progress: Progress,
) -> Lead | None:
    """Stops at a short witness, or at any once each generator has been tried.

    One that differs only in wording is returned only if there is no other.
    """
    versions = comparison.versions
    round = len(generators_of(versions[0].ruleset))

    def candidates() -> Iterator[tuple[Sequence[CompiledRules], Lead]]:
        yield from ((versions, lead) for lead in leads)
        plans = [series_of_plans(rules, comparison.seed + n) for n, rules in enumerate(versions)]
        for number in range(_SEARCH_GAMES * depth):
            place = number // round % 2
            plan = next(plans[place])
            # A fuzzed entry would be no card of the checklist.
            yield versions, (evolve(plan, deck=deck, fuzz_percent=0) if deck else plan, place)

    finds: list[_Find] = []
    budget = Budget(len(leads) + _SEARCH_GAMES * depth, _SEARCH_WORK * depth, len(leads) + round)

    def is_done() -> bool:
        lengths = [each.length for each in finds if not each.is_wording]
        is_short = min(lengths, default=math.inf) <= _SHORT_ENOUGH
        return is_short or (bool(lengths) and search.games >= budget.fewest_games)

    search, played = GameSearch(is_done), in_order(executor, _try_lead, candidates())
    for find in search.through(played, budget, functools.partial(progress, "Searching")):
        finds += [find] if find else []
    comparison.searched = search.games
    return min(finds, key=lambda find: find[:2]).lead if finds else None


def _try_lead(versions: Sequence[CompiledRules], lead: Lead) -> Played[_Find | None]:
    lockstep = Lockstep(versions, *lead)
    found = lockstep.play()
    find = _Find(found.sort == "wording", len(found.steps), lead) if found else None
    return Played(find, lockstep.work)


def _witness(comparison: Comparison, lead: Lead, budget: int) -> Witness:
    original = Lockstep(comparison.versions, *lead)
    first = original.play()
    assert first
    is_wording = first.sort == "wording"
    needs_an_end = not is_wording and any(each.run.is_over for each in original.harnesses)

    def replayed(
        facts: Sequence[Fact], rulings: Sequence[Ruling], most: int, reads_reports: bool
    ) -> Lockstep:
        lockstep = Lockstep(comparison.versions, *lead, rulings, reads_reports)
        lockstep.replay(facts)
        lockstep.play(most if needs_an_end else 0)
        return lockstep

    def retry(facts: Sequence[Fact], rulings: Sequence[Ruling], most: int) -> Attempt:
        lockstep = replayed(facts, rulings, most, first.sort in ("result", "ending"))
        found = lockstep.difference
        steps = found.steps if found and (found.sort == "wording") == is_wording else None
        return Attempt(steps, lockstep.leader.run, lockstep.work)

    steps = shrink(first.steps, retry, budget, keeps_values=lead[0].deck is not None)
    lockstep = replayed(facts_in(steps), rulings_in(steps), 0, reads_reports=True)
    if lockstep.difference is None:
        lockstep = original
    found = lockstep.difference
    assert found
    clauses = _clauses_at_work(lockstep, found.parting, comparison.changed_clauses)
    story = transcript_of(found.steps, lockstep.leader.run, tells_the_last=False)
    return Witness(found.sort, clauses, found.steps, story, found.outcomes)


def _clauses_at_work(
    lockstep: Lockstep, parting: Sequence[Response], changed: Sequence[str]
) -> Sequence[str]:
    """The changed clauses nearest to the cause of the parting."""
    at_root = {each.origin.clause for pair in roots(*parting) for each in pair if each.origin}
    at_parting = {clause for clause, *_ in set(_trace(parting[0])) ^ set(_trace(parting[1]))}
    tracers = [each.run.tracer for each in lockstep.harnesses]
    ran = {each.origins[site].clause for each in tracers for site in each.fired}
    for suspects in (at_root, at_parting, ran):
        if found := [clause for clause in changed if clause in suspects]:
            return found
    return changed


def _trace(response: Response) -> Iterator[tuple[str, str, str]]:
    def mark(origin: ir.Origin, *values: Value) -> tuple[str, str, str]:
        return origin.clause, origin.words, words(values)

    for step in response.steps:
        yield from (mark(each.origin, each.key, each.value) for each in step.effects)
        yield from ((each.clause, each.text, "") for each in step.announcements)
        for evaluation in step.all_evaluations():
            yield from (mark(each.origin, each.total) for each in evaluation.adjustments)
            if evaluation.origin:
                yield mark(evaluation.origin, evaluation.subject, evaluation.value)
    yield from ((each.clause, each.question, "") for each in response.rulings)
