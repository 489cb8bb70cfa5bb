"""Plays one made-up game from the start, and notes each site that it comes to."""

from __future__ import annotations

import contextlib
import random
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from rulec import ir, runtime
from rulec.checking.fuzzer import LONGEST_GAME, Plan
from rulec.checking.one_game import MonitoredGame
from rulec.checking.shrinking import Attempt, shrink, with_defaults
from rulec.checking.transcript import Transcript, facts_in, rulings_in
from rulec.checking.violations import Violation
from rulec.compiler import CompiledRules
from rulec.engine.codec import BadValue
from rulec.engine.facts import Fact, Ruling
from rulec.engine.run import Refused, RulesFault
from rulec.engine.trace import Step
from rulec.proof.solving.rehearsal import Spotter, observe
from rulec.proof.solving.roots import Root
from rulec.proof.symbolic.execution import Site

_SHRINKING_WORK = 4_000
_TRIES_PER_ENTRY = 3
"""So many entries are tried out, in steering, in the time that one takes to play."""


class Sighting(NamedTuple):
    """`steps` lead to a site, where the machine `said` this. It `stops` the game, or not."""

    plan: Plan
    steps: Transcript
    said: str
    stops: bool


class Walk:
    """The `observers` are worked out after each entry. `fired` has every rule that has run."""

    def __init__(
        self,
        rules: CompiledRules,
        plan: Plan,
        observers: Sequence[Root],
        precedents: Sequence[Ruling] = (),
    ) -> None:
        self._plan, self._observers = plan, observers
        self._game = MonitoredGame(rules, plan, precedents)
        self.harness, tracer = self._game.harness, self._game.harness.run.tracer
        self._spotter = Spotter(rules, tracer)
        assert tracer.dealer
        tracer.dealer = self._spotter.around(tracer.dealer)
        self._luck = random.Random(plan.game).random
        self.sightings: dict[Site, Sighting] = {}
        self.fired: set[ir.Origin] = set()

    @property
    def work(self) -> int:
        steering = self._game.fuzzer.steering
        return self.harness.work + (steering.work // _TRIES_PER_ENTRY if steering else 0)

    def play(self, facts: Sequence[Fact] = (), most: float = LONGEST_GAME) -> None:
        """Plays these facts, and then its own until it has done the `most` work."""
        harness, fuzzer = self.harness, self._game.fuzzer

        def work() -> None:
            self._look(self._observers)
            for fact in with_defaults(harness.run, facts):
                fuzzer.leave_advice()
                self._offer(fact)
            while self.work < most and (own := fuzzer.propose(harness)):
                fuzzer.observe(self._offer(own))

        violation = self._game.violation_in(work)
        if violation and violation.check == "runtime error":
            self._spotter.faulted(violation.message.removeprefix("The rules break down. "))
        if violation and violation.check in ("always", "runtime error"):
            checks = (
                x for x in harness.run.ruleset.properties if x.origin.place == violation.place
            )
            self._spotter.sighted |= {Site("always", each.name): "" for each in checks}
        self._note(stops=True)
        self._look(self._observers)

    def look_back(self, roots: Iterable[Root]) -> None:
        """Works out more roots, in the state that the game was left in."""
        self._look(roots)

    def _offer(self, fact: Fact) -> Refused | None:
        prompts = [x for x in self._observers if x.sort == "prompt" and x.name == fact.input]
        with contextlib.suppress(BadValue, RulesFault):
            if prompts and self.harness.run.accepts(fact.input):
                self._look(prompts, self.harness.run.arguments_of(fact))
        refused = self.harness.offer(fact)
        self._note(stops=False)
        self._look(self._observers)
        return refused

    def _look(self, roots: Iterable[Root], arguments: runtime.Values | None = None) -> None:
        run = self.harness.run
        for root in roots:
            run.tracer.open(Step(""))
            try:
                observe(root, run.machine, arguments, self._luck)
            except runtime.Fault as fault:
                self._spotter.faulted(str(fault), root)
            except Violation:
                pass  # It is a clash, which the spotter has noted.
        self._note(stops=False)

    def _note(self, stops: bool) -> None:
        tracer, spotter = self.harness.run.tracer, self._spotter
        for site, said in spotter.sighted.items():
            if stops or site not in self.sightings:
                self.sightings[site] = Sighting(self._plan, [*self.harness.steps], said, stops)
        self.fired.update(tracer.origins[each] for each in tracer.fired)
        spotter.sighted, tracer.fired = {}, set()


def shortened(
    rules: CompiledRules, site: Site, sighting: Sighting, observers: Sequence[Root]
) -> dict[Site, Sighting]:
    """Finds a shorter game that comes to a site in the same way. Gives all that it comes to."""
    plan = sighting.plan

    def replayed(facts: Sequence[Fact], rulings: Sequence[Ruling], most: int = 0) -> Walk:
        walk = Walk(rules, plan, () if sighting.stops else observers, rulings)
        # What goes wrong at the end needs a whole game, so new entries follow.
        walk.play(facts, most if site.sort == "always" else 0)
        return walk

    def retry(facts: Sequence[Fact], rulings: Sequence[Ruling], most: int) -> Attempt:
        found = (walk := replayed(facts, rulings, most)).sightings.get(site)
        steps = found.steps if found and found.stops == sighting.stops else None
        return Attempt(steps, walk.harness.run, walk.work)

    steps = shrink(sighting.steps, retry, _SHRINKING_WORK)
    found = replayed(facts_in(steps), rulings_in(steps)).sightings
    return found if site in found else {site: sighting}
