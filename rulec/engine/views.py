"""A game as one side sees it. Whatever draws or explains a `Run` can be given a view instead."""

from __future__ import annotations

import functools
import itertools
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, TypeVar, cast

from attrs import evolve

from rulec import ir
from rulec.compiler import CompiledRules
from rulec.diagnostics import RulecError, problem
from rulec.engine.display import FACE_DOWN, entry_of
from rulec.engine.facts import Fact, Ruling
from rulec.engine.privacy import privacy_of, withheld
from rulec.engine.run import Asked, RulesFault, Run
from rulec.engine.trace import Effect, Step
from rulec.ir.secrecy import shared_name
from rulec.runtime import Question, Value, Values
from rulec.serialise import JsonObject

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
    """Hides the secrets of other sides, for the dealer's own screen. With no side, without any."""
    return View(run, side) if has_secrets(run) else run


def published(run: Run, side: str | None, facts: Sequence[Fact]) -> Run:
    """The one filter on what leaves the dealer: it drops secrets, and all that is private.

    `facts` are all that the game has had.
    """
    return (
        PublicView(run, side, facts) if privacy_of(run.tracer.rules).is_kept else seen_by(run, side)
    )


def face_down(run: Run) -> list[Step]:
    """The latest secret choices, for as long as the game waits for another."""
    return still_face_down(run.steps, [run.chooser(x) for x in run.accepted() if x.is_secret])


def still_face_down(steps: Sequence[Step], due: Sequence[str | None]) -> list[Step]:
    """`due` has the sides that can now choose in secret.

    An announcement turns choices up, unless it comes with one and another side is yet to choose.
    """
    if not due:
        return []
    latest = itertools.takewhile(lambda x: x.secret_of or not x.announcements, steps[::-1])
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
        self._keeps_secrets = has_secrets(run)
        self.hidden = {x.fact.id for x in run.steps if x.fact and not self.sees_values(x)}
        """The entries whose values it lacks."""
        waiting = (*run.unplayed, *run.parked)
        self.hidden |= {each.id for each in waiting if self.conceals(each.input)}
        self.steps = [*map(self._veiled, run.steps)]

    def sees(self, state: ir.State, key: Values) -> bool:
        return not self._keeps_secrets or self.ruleset.is_seen(state, key, self._side)

    def shown(self, fact: Fact) -> Fact:
        return Fact(fact.input, id=fact.id) if fact.id in self.hidden else fact

    def shown_ruling(self, ruling: Ruling) -> Ruling:
        """Until the game is over, any may tell of what is still face down."""
        return ruling if self.is_over else withheld(ruling)

    def rows(self, report: str) -> Iterator[Values]:
        terms = self.machine.REPORTS[report]
        if terms.audience is None or not self._keeps_secrets:
            yield from terms.rows(self.machine)
            return
        audiences = cast(list[tuple[Values, ...]], list(terms.audience(self.machine)))
        own = {*self._names_in_an_audience()}
        for cells, audience in zip(terms.rows(self.machine), audiences, strict=True):
            is_shown, *are_shown = (own.issuperset(each) for each in audience)
            if is_shown:
                yield tuple(x if y else FACE_DOWN for x, y in zip(cells, are_shown, strict=True))

    def _names_in_an_audience(self) -> Iterator[Value]:
        ruleset = self.ruleset
        yield from filter(None, [self._side])
        for state in (each for each in ruleset.states if each.shared_by):
            kind = ruleset.key_types(state)[ruleset.owner_place(state) or 0]
            owners = (x for x in ruleset.values_of(kind) if self._side in ruleset.seers(state, x))
            yield from (shared_name(state.id, each) for each in owners)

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

    def sees_values(self, step: Step) -> bool:
        """A concealed entry is shown to the one side whose secrets it changed.

        It may also have come out of a deck, if all of it went to that side.
        """
        if not self.conceals(step.input):
            return True
        effects = self._secret_effects(step)
        if not (unseen := [each for each in effects if not self._sees_effect(each)]):
            return self.receives(step)
        received = Counter(x for each in effects if each not in unseen for x in _items(each.value))
        drawn = Counter(x for each in step.arguments for x in _items(each))
        is_deck = (
            self.ruleset.owner_place(self.ruleset.state[x.state]) is None and x.growth < 0
            for x in unseen
        )
        return self.receives(step) and all(is_deck) and drawn <= received

    def conceals(self, input: str) -> bool:
        return self._keeps_secrets and input in self._secrets.concealing

    def _touches(self, input: str) -> bool:
        """Whether a value that it works out on the way may be one that this view lacks."""
        return self._keeps_secrets and input in self._secrets.touching

    def _shown_effect(self, effect: Effect, step: Step) -> Effect | None:
        """Of another's secret list, how its length changed is public."""
        if self._sees_effect(effect):
            return effect._replace(because=(), sources=())
        operation, key = "add" if effect.growth > 0 else "subtract", effect.key
        return (
            Effect(effect.origin, operation, effect.state, key, abs(effect.growth), ())
            if effect.growth
            else None
        )

    def _sees_effect(self, effect: Effect) -> bool:
        return effect.state == ir.PHASE or self.sees(self.ruleset.state[effect.state], effect.key)

    def _veiled(self, step: Step) -> Step:
        said = [
            each
            for each in step.announcements
            if each.listener in (None, self._side) or self.is_over
        ]
        if not self._touches(step.input):
            return evolve(step, announcements=said)
        effects = [self._shown_effect(each, step) for each in step.effects]
        seen = [each is not None for each in effects]
        return Step(
            step.input,
            step.arguments if self.sees_values(step) else (),
            step.fact and self.shown(step.fact),
            step.after,
            [each for each in effects if each is not None],
            [],
            [x._replace(because=(), effects_before=sum(seen[: x.effects_before])) for x in said],
            step.secret_of,
        )


class PublicView(View):
    """A view for anyone but the dealer, of rules that have private reports."""

    def __init__(self, run: Run, side: str | None, facts: Sequence[Fact]) -> None:
        self._privacy, self._facts = privacy_of(run.tracer.rules), facts
        super().__init__(run, side)
        if isinstance(run.stop, Asked):
            asked = run.stop.question
            question = Question(
                asked.definition, (), asked.clause, "The dealer is making a ruling.", None
            )
            self.stop = run.stop._replace(
                question=question, fact=run.stop.fact and self.shown(run.stop.fact)
            )

    @property
    def reports(self) -> list[ir.Report]:
        return [each for each in self.ruleset.reports if not each.is_private]

    def report(self, name: str) -> list[JsonObject]:
        if name in self.ruleset.report and self.ruleset.report[name].is_private:
            raise problem(f"The report `{name}` is private, so only the dealer sees it.")
        return super().report(name)

    def rows(self, report: str) -> Iterator[Values]:
        return iter(()) if self.ruleset.report[report].is_private else super().rows(report)

    def sees(self, state: ir.State, key: Values) -> bool:
        if state.id in self._privacy.states or not super().sees(state, key):
            return False
        types = [state.type, *filter(None, [state.key])]
        is_plain = all(each.core.form != "record" for each in types)
        return self.is_over or (is_plain and state.id in self._privacy.published)

    def shown_ruling(self, ruling: Ruling) -> Ruling:
        ruling = super().shown_ruling(ruling)
        return self._privacy.published_ruling(ruling, self._facts, self.tracer.rulings)

    def conceals(self, input: str) -> bool:
        return super().conceals(input) or self._privacy.hides(input, self.is_over)

    def sees_values(self, step: Step) -> bool:
        names_a_record = not self.is_over and any(map(entry_of, step.arguments))
        is_hidden = names_a_record or self._privacy.hides(step.input, self.is_over)
        return not is_hidden and super().sees_values(step)

    def _touches(self, input: str) -> bool:
        is_private = input in self._privacy.inputs or self._privacy.touches(
            self.ruleset.input[input]
        )
        return is_private or not self.is_over

    def _shown_effect(self, effect: Effect, step: Step) -> Effect | None:
        return None if step.input in self._privacy.inputs else super()._shown_effect(effect, step)


def _items(value: Value) -> Values:
    return value if type(value) is tuple else (value,)
