"""Looks for games from the start in which two versions part at a definition or a rule."""

from __future__ import annotations

import itertools
from collections import Counter
from collections.abc import Iterator, Sequence

from rulec import ir
from rulec.checking.fuzzer import Plan
from rulec.checking.plans import series_of_plans, steered_plans
from rulec.comparison.divergence import Response
from rulec.comparison.lockstep import Lockstep
from rulec.comparison.paired_statistics import differing_games
from rulec.compiler import CompiledRules
from rulec.engine.autoplay import Lineup, can_make_up_games, generators_of
from rulec.engine.moments import Moment, Probe, watching
from rulec.proof import subjects
from rulec.proof.claims import Judged
from rulec.proof.sightings import QUICK_GAMES, SEED, game_in_words, work_for_each
from rulec.proof.solving.rehearsal import program_of
from rulec.proof.symbolic.content import actions_in
from rulec.proof.symbolic.when_rules import when_rules
from rulec.simulation.game_search import Budget, GameSearch, Played
from rulec.simulation.seeded_games import Series

_USUAL = Budget(games=200, work=6_000)
_MOST_LOOKS = 600
"""At one definition in one game."""


def with_partings(versions: Sequence[CompiledRules], judged: Sequence[Judged]) -> list[Judged]:
    hunt = _PartingHunt(versions, {x.site.id for x in judged if x.claim.verdict != "proved"})
    if not hunt.wanted:
        return [*judged]
    usual, steered = hunt.play(_usual_plans(versions), _USUAL), Counter[str]()
    # What is rewritten comes first, since a game that comes to it comes to its callers too.
    aimed = sorted((x for x in judged if x.goal), key=lambda each: not each.claim.is_rewritten)
    budget = work_for_each([x.goal for x in aimed if x.goal and x.site.id in hunt.wanted])
    for each in aimed:
        if each.goal and (id := each.site.id) in hunt.wanted:
            lead = int(id in hunt.ids[1] or id not in hunt.ids[0])
            plans = ((x, lead) for x in steered_plans(versions[lead], each.goal))
            steered[id] = hunt.play(plans, budget, id)

    def told(each: Judged) -> Judged:
        id, claim = each.site.id, each.claim
        if claim.verdict == "proved":
            return each
        each = each.but(games_searched=usual + steered[id], games_steered=steered[id])
        if id not in hunt.found:
            return each
        each = each if claim.verdict == "counterexample" else subjects.reopened(each)
        return each.but(verdict="counterexample", reached=True, game=game_in_words(hunt.found[id]))

    return [*map(told, judged)]


def _usual_plans(versions: Sequence[CompiledRules]) -> Iterator[tuple[Plan, int]]:
    """The games that end differently come first, and the shortest of those."""
    both, leads = [Series(each, SEED) for each in versions], list[tuple[int, int, str]]()
    generators = generators_of(versions[0].ruleset)
    for generator in generators if all(map(can_make_up_games, versions)) else ():
        found = differing_games(both, generator, QUICK_GAMES // len(generators))
        leads += ((*each, generator) for each in found)
    yield from ((Plan(SEED, Lineup(generator=x), game=n), 0) for _, n, x in sorted(leads))
    sides = (zip(series_of_plans(x, SEED), itertools.repeat(n)) for n, x in enumerate(versions))
    yield from itertools.chain.from_iterable(zip(*sides, strict=True))


class _PartingHunt:
    """Each id leaves `wanted` for `found` once a game has parted at it."""

    def __init__(self, versions: Sequence[CompiledRules], wanted: set[str]) -> None:
        self._versions, self.wanted, self.found = versions, wanted, dict[str, Plan]()
        self._probes = [Probe(each) for each in versions]
        self._shared = {ir.PHASE, *(versions[0].ruleset.state.keys() & versions[1].ruleset.state)}
        self._bodies: list[dict[str, set[ir.Origin]]] = []
        self._actions: list[dict[str, set[ir.Origin]]] = []
        for program in map(program_of, versions):
            bodies = {id: x.handler.body for id, x in when_rules(program).items() if id in wanted}
            footprints = ir.Footprints(program.ruleset)
            self._bodies.append({x: {each.origin for each in y} for x, y in bodies.items()})
            self._actions.append(
                {x: actions_in(program.ruleset, y, footprints) for x, y in bodies.items()}
            )
        self.ids = [each.keys() for each in self._bodies]

    def play(self, plans: Iterator[tuple[Plan, int]], budget: Budget, id: str | None = None) -> int:
        """Plays until it has found one id, or else all. Gives the number of games."""
        search = GameSearch(is_done=lambda: id in self.found or not self.wanted)
        search.exhaust(itertools.starmap(self._played, plans), budget)
        return search.games

    def _played(self, plan: Plan, lead: int) -> Played[None]:
        has_parted = False

        def note(id: str) -> None:
            self.wanted.discard(id)
            self.found.setdefault(id, plan)

        def look(moment: Moment) -> None:
            one, other = (each.outcome(moment) for each in self._probes)
            if one.result != other.result and all(x.cause or not x.fault for x in (one, other)):
                note(moment.rule)

        def compare(*both: Response) -> None:
            nonlocal has_parted
            for id in () if has_parted else self._parting_rules(both):
                note(id)
            # From then on the state differs, and so may a rule that is the same.
            shared = (
                [x.change for y in each.steps for x in y.effects if x.state in self._shared]
                for each in both
            )
            has_parted = has_parted or next(shared) != next(shared)
            for each in both:
                each.run.tracer.fired = set()

        lockstep = Lockstep(self._versions, plan, lead, observer=compare)
        watching(self.wanted, look, _MOST_LOOKS)(lockstep.leader.run)
        lockstep.play()
        return Played(None, lockstep.work)

    def _parting_rules(self, both: Sequence[Response]) -> Iterator[str]:
        """Yields the rules that ran, and made the changes that differ if any do."""
        effects = [[x for step in each.steps for x in step.effects] for each in both]
        changes = [Counter(repr(x.change) for x in each) for each in effects]
        stops = [(x.breakdown, bool(x.refusal), len(x.rulings), x.said) for x in both]
        if changes[0] == changes[1] and stops[0] == stops[1]:
            return
        for side, tracer in enumerate(each.run.tracer for each in both):
            fired, own = (
                {tracer.origins[x] for x in tracer.fired},
                changes[side] - changes[1 - side],
            )
            blamed = {each.origin for each in effects[side] if repr(each.change) in own}
            for id, body in self._bodies[side].items():
                suspects = blamed if changes[0] != changes[1] else fired
                is_stop = stops[0][:3] != stops[1][:3]
                if body & fired and (is_stop or suspects & self._actions[side][id]):
                    yield id
