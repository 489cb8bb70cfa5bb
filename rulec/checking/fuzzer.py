"""Makes up a game's entries: by the ruleset's advice or, now and then, by their types alone."""

from __future__ import annotations

import random
from collections.abc import Mapping, Sequence

from attrs import Factory, evolve, frozen

from rulec import ir, runtime
from rulec.checking.harness import Harness
from rulec.checking.steering import Steering
from rulec.checking.variety import Variety
from rulec.checking.violations import Violation
from rulec.codegen import Build
from rulec.compiler import CompiledRules
from rulec.engine.autoplay import Autoplayer, Lineup, bad_advice, lacks_advice
from rulec.engine.codec import Codec
from rulec.engine.facts import Fact
from rulec.engine.moments import Moment
from rulec.engine.run import Refused, Run
from rulec.runtime import Value
from rulec.serialise import Json
from rulec.simulation.checklist_deck import Deck, deal_from

LONGEST_GAME = 10_000
"""Entries, refused ones included."""

_LONGEST_ODD_GAME = 3_000
_MOST_REFUSALS = 200
_MOST_IDLE_ENTRIES = 50


@frozen
class Plan:
    """All that decides a made-up game. Unfuzzed, it is the game of `rulec play --seed`.

    `fuzz_percent` of the entries ignore the ruleset's advice. They take any legal option, and one
    of their input's `odd_values` for what has no options. With a `goal`, the entries are steered
    toward that moment.
    """

    seed: int
    lineup: Lineup = Factory(Lineup)
    fuzz_percent: int = 0
    odd_values: Mapping[str, Sequence[Mapping[str, Json]]] = Factory(dict)
    game: int = 1
    deck: Deck | None = None
    variety: Variety | None = None
    goal: Moment | None = None


class Fuzzer:
    def __init__(self, rules: CompiledRules, plan: Plan) -> None:
        self._machine = rules.loaded(Build.CHECKING).machine
        self.player = Autoplayer(rules.ruleset, self._machine, plan.lineup)
        if plan.deck:
            deal_from(plan.deck, self.player, rules.ruleset, Codec(rules.ruleset, self._machine))
        if plan.variety:
            codec = Codec(rules.ruleset, self._machine)
            plan.variety.vary(self.player, rules.ruleset, codec).start(plan.game)
        self.player.start(plan.seed, plan.game)
        self._ruleset = rules.ruleset
        self._plan = plan
        # The salt is part of what a seed means.
        self._random = random.Random(f"whim {plan.seed}").random
        self._follows_advice = plan.goal is None
        self.steering = plan.goal and Steering(rules, plan.goal, self._random)
        self._refusals = self._idle_entries = 0

    def play(self, harness: Harness, most_facts: int = LONGEST_GAME) -> None:
        """Plays to the end, unless it gives up. Raises `Violation` and `RulesFault`."""
        if self._plan.variety and most_facts and not harness.facts:
            for entry in self._plan.variety.set_up(self._ruleset, self._plan.game):
                harness.offer(entry)
        while len(harness.facts) < most_facts and (fact := self.propose(harness)):
            self.observe(harness.offer(fact))

    def propose(self, harness: Harness) -> Fact | None:
        """Makes up the next entry, or none if the game is over or odd entries have led nowhere."""
        run = harness.run
        if run.is_over:
            return None
        # Odd entries, or a strategy that never tries to win, are not bound to end a game.
        must_end = self._follows_advice and not any(self._plan.lineup.strategies.values())
        if must_end and len(harness.facts) >= LONGEST_GAME - 1:
            message = f"The game has not ended after {LONGEST_GAME:,} entries."
            raise Violation("finish", f"{message} It is in `{run.machine.phase}`.", shrinks=False)
        if not must_end and (
            len(harness.facts) >= _LONGEST_ODD_GAME or self._refusals > _MOST_REFUSALS
        ):
            return None
        advice = self.player.next_fact(run)
        if self.steering and (steered := self.steering.choose(run, advice, self.any_fact)):
            return steered
        if advice and self._random() * 100 >= self._plan.fuzz_percent:
            return advice
        if advice is None:
            self._check_unadvised(run)
        self._follows_advice = False
        return self._odd_fact(run, advice)

    def observe(self, refused: Refused | None) -> None:
        """Takes note of how the game took what was proposed."""
        self._refusals = self._refusals + 1 if refused else 0
        if refused and self._follows_advice and not self._plan.variety:
            message, fact = bad_advice(refused), refused.fact
            origin = self._ruleset.input[fact.input].event.origin
            raise Violation("dead end", message, origin.place, shrinks=False)

    def leave_advice(self) -> None:
        """From here on the game is not one that the advice led to, so the advice may fail."""
        self._follows_advice = False

    def _check_unadvised(self, run: Run) -> None:
        accepted = [each for each in run.accepted() if not each.is_setup]
        awaited = [each for each in accepted if not each.can_wait]
        self._idle_entries = 0 if awaited else self._idle_entries + 1
        # An entry that can wait may yet be the one that opens the way.
        if not accepted or self._idle_entries > _MOST_IDLE_ENTRIES:
            check_not_stuck(run)
        is_advised = not any(lacks_advice(each, self._machine) for each in awaited)
        if self._follows_advice and awaited and is_advised:
            message = f"The game waits for `{awaited[0].name}`, but nothing is advised for it."
            raise Violation("dead end", message, awaited[0].event.origin.place, shrinks=False)

    def _odd_fact(self, run: Run, advice: Fact | None) -> Fact:
        accepted = run.accepted()
        awaited = [each for each in accepted if not each.can_wait]
        luck = self._random()
        if advice and advice.input in self._plan.odd_values and luck < 0.6:
            odd = self.any_fact(run, run.ruleset.input[advice.input])
            return self._blend(advice, odd)
        return self.any_fact(
            run, runtime.pick(self._random, awaited if awaited and luck < 0.8 else accepted)
        )

    def any_fact(self, run: Run, input: ir.Input) -> Fact:
        values, pool = run.codec, self._plan.odd_values.get(input.name)
        arguments: list[Value] = []
        for parameter in input.event.parameters:
            options = run.options(input.name, arguments)
            if parameter.several and options != (None,):
                sizes, items = run.sizes(input, arguments), options or ()
                count = sizes.clamped(int(self._random() * (len(items) + 1)))
                arguments.append(self._several(parameter.several, count, items))
            elif options:
                arguments.append(runtime.pick(self._random, options))
            elif options is None and pool:
                json = runtime.pick(self._random, pool)[parameter.name]
                arguments.append(values.decode(parameter.type, json))
            else:
                # The game will refuse it, as it would a person's entry.
                return Fact(input.name)
        return run.fact_of(input.name, arguments)

    def _several(self, several: ir.Several, count: int, items: Sequence[Value]) -> Value:
        if several.may_repeat and items:
            return tuple(runtime.pick(self._random, items) for _ in range(count))
        return runtime.draw(self._random, min(count, len(items)), items)

    def _blend(self, advice: Fact, odd: Fact) -> Fact:
        """A realistic record with one odd field gets further than one that is odd throughout."""
        for parameter in self._ruleset.input[advice.input].event.parameters:
            usual, other = (each.arguments.get(parameter.name) for each in (advice, odd))
            if isinstance(usual, dict) and isinstance(other, dict) and ir.IDENTITY not in usual:
                field = runtime.pick(
                    self._random, self._ruleset.record[parameter.type.core.name].fields
                )
                blend = {name: each for name, each in usual.items() if name != field.name}
                blend |= {field.name: other[field.name]} if field.name in other else {}
                return evolve(advice, arguments={**advice.arguments, parameter.name: blend})
        return odd


def check_not_stuck(run: Run) -> None:
    if not run.is_over and all(each.can_wait for each in run.accepted()):
        phase = run.machine.phase
        raise Violation("dead end", f"The game is stuck in `{phase}`: no entry can move it on.")
