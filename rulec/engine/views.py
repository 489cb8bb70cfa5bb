"""A game as one side sees it. Whatever draws or explains a `Run` can be given a view instead."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeVar, cast

from attrs import evolve

from rulec import ir
from rulec.compiler import CompiledRules
from rulec.diagnostics import RulecError
from rulec.engine.display import FACE_DOWN
from rulec.engine.facts import Fact
from rulec.engine.run import RulesFault, Run
from rulec.engine.trace import Effect, Step
from rulec.runtime import Values

T = TypeVar("T")


class Secrets(NamedTuple):
    """What a ruleset keeps from whom. The sets hold the names of inputs.

    A `blind` input is nobody's choice, and its values or its options are secret.
    """

    are_kept: bool
    concealing: frozenset[str]
    touching: frozenset[str]
    guarded: frozenset[str]
    blind: frozenset[str]


@functools.lru_cache(maxsize=8)
def secrets_of(rules: CompiledRules) -> Secrets:
    ruleset = rules.ruleset
    secrecy = ir.Secrecy(ruleset)
    said = ir.find((ruleset.procedures, ruleset.all_events), ir.Say)

    def those(test: Callable[[ir.Input], object]) -> frozenset[str]:
        return frozenset(each.name for each in ruleset.inputs if secrecy.states and test(each))

    return Secrets(
        bool(secrecy.states) or any(each.listener for each in said),
        those(secrecy.conceals),
        those(secrecy.touches),
        those(lambda each: secrecy.of(each.guard, {})),
        those(
            lambda x: not x.chooser and (secrecy.conceals(x) or secrecy.of(x.event.parameters, {}))
        ),
    )


def has_secrets(run: Run) -> bool:
    """All is shown once the game is over."""
    return not run.is_over and secrets_of(run.tracer.rules).are_kept


def seen_by(run: Run, side: str | None) -> Run:
    """With no side, it is what an onlooker sees."""
    return View(run, side) if has_secrets(run) else run


def face_down(run: Run) -> list[Step]:
    """The latest secret choices, for as long as the game waits for another.

    An announcement turns them up, unless it comes with a choice and another side is yet to choose.
    """
    if not (due := [run.chooser(each) for each in run.accepted() if each.is_secret]):
        return []
    latest = itertools.takewhile(lambda x: x.secret_of or not x.announcements, run.steps[::-1])
    choices = [each for each in latest if each.secret_of][::-1]
    nexts = [*([each.secret_of] for each in choices[1:]), due]
    down: list[Step] = []
    for step, sides in zip(choices, nexts, strict=False):
        down.append(step)
        if step.announcements and {each.secret_of for each in down} >= {*sides}:
            down = []
    return down


def discreet(error: RulecError) -> RulesFault:
    message = (
        "The rules break down here. The cause is not shown, since it could give away a secret."
    )
    hint = "`rulec test` looks for it in made-up games."
    return RulesFault(evolve(error.diagnostics[0], message=message, hint=hint))


class View(Run):
    """It shares the machine of its run, and so is only for reading, until that run moves on."""

    def __init__(self, run: Run, side: str | None) -> None:
        vars(self).update(vars(run))
        self._side, self._secrets = side, secrets_of(run.tracer.rules)
        self.hidden = {x.fact.id for x in run.steps if x.fact and not self._sees_values(x)}
        """The entries whose values it lacks."""
        waiting = (*run.unplayed, *run.parked)
        self.hidden |= {each.id for each in waiting if each.input in self._secrets.concealing}
        self.steps = [*map(self._veiled, run.steps)]

    def sees(self, state: ir.State, key: Values) -> bool:
        if not state.is_secret:
            return True
        if not key or (place := self.ruleset.owner_place(state)) is None:
            return False
        return self.ruleset.keys_of(state, key)[place][1] == self._side

    def shown(self, fact: Fact) -> Fact:
        return evolve(fact, arguments={}) if fact.id in self.hidden else fact

    def rows(self, report: str) -> Iterator[Values]:
        terms = self.machine.REPORTS[report]
        if terms.audience is None:
            yield from terms.rows(self.machine)
            return
        audiences = cast(list[tuple[Values, ...]], list(terms.audience(self.machine)))
        for cells, audience in zip(terms.rows(self.machine), audiences, strict=True):
            is_shown, *are_shown = (all(x and x == self._side for x in each) for each in audience)
            if is_shown:
                yield tuple(x if y else FACE_DOWN for x, y in zip(cells, are_shown, strict=True))

    def accepts(self, input: str) -> bool:
        """What another side could do with its secrets is a secret too."""
        if input in self._secrets.guarded:
            declared = self.ruleset.input[input]
            is_in_phase = not declared.phases or self.machine.phase in declared.phases
            if is_in_phase and declared.chooser and self.chooser(declared) != self._side:
                return True
        return super().accepts(input)

    def consult(self, look: Callable[[], T]) -> T:
        try:
            return super().consult(look)
        except RulesFault as fault:
            raise discreet(fault) from None

    def why_unplayed(self, fact: Fact) -> str:
        return "The game does not take it there."

    def receives(self, step: Step) -> bool:
        """Whether the step changed one of this side's own secrets."""
        return any(map(self._sees_effect, self._secret_effects(step)))

    def _secret_effects(self, step: Step) -> list[Effect]:
        states = self.ruleset.state
        return [x for x in step.effects if x.state in states and states[x.state].is_secret]

    def _sees_values(self, step: Step) -> bool:
        """A concealed entry is shown to the one side whose secrets alone it changed."""
        if step.input not in self._secrets.concealing:
            return True
        return self.receives(step) and all(map(self._sees_effect, self._secret_effects(step)))

    def _sees_effect(self, effect: Effect) -> bool:
        return effect.state == ir.PHASE or self.sees(self.ruleset.state[effect.state], effect.key)

    def _veiled(self, step: Step) -> Step:
        said = [each for each in step.announcements if each.listener in (None, self._side)]
        if step.input not in self._secrets.touching:
            return evolve(step, announcements=said)
        # Any value that was worked out on the way may have been a secret, or about one.
        seen = [*map(self._sees_effect, step.effects)]
        effects = (x for x, is_seen in zip(step.effects, seen, strict=True) if is_seen)
        return Step(
            step.input,
            step.arguments if self._sees_values(step) else (),
            step.fact and self.shown(step.fact),
            step.after,
            [each._replace(because=(), sources=()) for each in effects],
            [],
            [x._replace(because=(), effects_before=sum(seen[: x.effects_before])) for x in said],
            step.secret_of,
        )
