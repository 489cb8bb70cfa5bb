"""A game as a fold over its facts.

The facts are played in order. Between them the rules take their automatic steps, and where a
fact comes too early they take their default ones. A fact that can wait never holds the others up.
"""

from __future__ import annotations

import hashlib
import json
from collections import deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

from rulec import ir, runtime
from rulec.diagnostics import Diagnostic, RulecError, did_you_mean, listed, problem
from rulec.engine.codec import IDENTITY, BadValue, Json, identity_only
from rulec.engine.facts import Fact
from rulec.engine.trace import Step
from rulec.engine.tracer import Tracer

T = TypeVar("T")

_MOST_IDLE_STEPS = 5_000


class RulesFault(RulecError):
    """The rules went wrong while a game was played, through a mistake in them."""


class Asked(NamedTuple):
    """An open question, and a copy of the machine at the moment that it was asked."""

    question: runtime.Question
    machine: runtime.Machine
    fact: Fact | None


class Refused(NamedTuple):
    fact: Fact
    reason: str


class Run:
    """`watcher`, if set, is called before and after each entry, with None and then the entry."""

    def __init__(self, tracer: Tracer) -> None:
        self.tracer = tracer
        self.ruleset = tracer.ruleset
        self.machine = tracer.machine
        self.steps: list[Step] = []
        self.unplayed: deque[Fact] = deque()
        self.parked: list[Fact] = []
        """Facts that can wait, and that the game has had no use for so far."""
        self.stop: Asked | Refused | None = None
        self.watcher: Callable[[Step | None], None] | None = None
        self._latest = self._facts_given = 0
        self._digest = hashlib.sha256()
        self._digested = 0
        inputs = sorted(self.ruleset.inputs, key=lambda input: input.name)
        self._automatic = [each.name for each in inputs if each.manner == "automatic"]
        self._defaults = [each.name for each in inputs if each.manner == "default"]

    @property
    def is_over(self) -> bool:
        return self.machine.phase == ir.GAME_OVER

    @property
    def is_held_up(self) -> bool:
        return bool(self.stop or self.unplayed)

    def play(self, facts: Iterable[Fact] = ()) -> None:
        """Goes as far as it can. Raises `RulesFault`, with the state as before the faulty entry."""
        self.unplayed += (facts := list(facts))
        self._facts_given += len(facts)
        self.stop = None
        idle_steps, most_idle_steps = 0, _MOST_IDLE_STEPS + 2 * self._facts_given
        while self.stop is None:
            waiting = len(self.unplayed) + len(self.parked)
            if not self._step():
                return
            idle_steps = idle_steps + 1 if waiting == len(self.unplayed) + len(self.parked) else 0
            if idle_steps > most_idle_steps:
                origin = self.ruleset.input[self.steps[-1].input].event.origin
                raise _fault("The rules take automatic steps without end.", origin, None)
        # What can wait need not wait for the dealer's ruling.
        while self.unplayed and self._can_wait(self.unplayed[0]):
            self.parked.append(self.unplayed.popleft())
        while self._play_parked():
            pass

    def rewound(self, count: int) -> Run:
        """Another run, which has played only the first `count` entries of this one."""
        twin = Run(Tracer(self.tracer.rules))
        twin.tracer.add_rulings(self.tracer.rulings)
        for step in self.steps[:count]:
            twin._apply(Step(step.input, step.arguments, step.fact, step.after))
        return twin

    def accepted(self) -> list[ir.Input]:
        """The inputs that someone could enter now."""
        inputs = [each for each in self.ruleset.inputs if each.manner != "automatic"]
        is_asking = isinstance(self.stop, Asked)
        return [
            each for each in inputs if (each.can_wait or not is_asking) and self.accepts(each.name)
        ]

    def accepts(self, input: str) -> bool:
        return input in self.ruleset.input and self.consult(lambda: self.machine.accepts(input))

    def consult(self, look: Callable[[], T]) -> T:
        """Evaluates rules that change nothing, outside any entry."""
        self.tracer.open(Step("", after=self._latest))
        try:
            return look()
        except (runtime.Fault, runtime.NeedsRuling, RecursionError) as error:
            raise _fault(_explained(error), self.tracer.origin, None) from None

    def options(self, input: str, earlier: Sequence[Any]) -> Sequence[Any] | None:
        """What the parameter after `earlier` can be: None for anything, `(None,)` if not taken."""
        terms = self.machine.INPUTS[input].parameters[len(earlier)]

        def look() -> Sequence[Any] | None:
            if terms.condition and not terms.condition(self.machine, *earlier):
                return (None,)
            return terms.options(self.machine, *earlier) if terms.options else None

        return self.consult(look)

    def arguments_of(self, fact: Fact) -> tuple[Any, ...]:
        """Raises `BadValue` if the game does not allow them now."""
        values = self.tracer.codec
        arguments: list[Any] = []
        for parameter in self.ruleset.input[fact.input].event.parameters:
            options = self.options(fact.input, arguments)
            given = fact.arguments.get(parameter.name)
            if options == (None,):
                arguments.append(None)
            elif given is None and parameter.default:
                arguments.append(values.decode(parameter.type, values.read(parameter.type, "")))
            elif given is None and options and len(options) == 1 and not self._can_wait(fact):
                arguments.append(options[0])
            elif given is None:
                raise BadValue(f"The {parameter.name} is missing.")
            elif options is None and isinstance(given, dict) and IDENTITY in given:
                raise BadValue(f"The {parameter.name} must be a new one, not an earlier entry's.")
            elif options is None:
                arguments.append(values.decode(parameter.type, given, fact.id))
            else:
                arguments.append(values.choose(parameter.type, given, options))
        return tuple(arguments)

    def fact_of(self, input: str, arguments: Sequence[Any]) -> Fact:
        """The fact, with no id yet, that would be played with these arguments."""
        given: dict[str, Json] = {}
        for parameter, value in zip(
            self.ruleset.input[input].event.parameters, arguments, strict=True
        ):
            encoded = self.tracer.codec.encode(parameter.type, value)
            if parameter.options:
                encoded = identity_only(encoded)
            elif isinstance(encoded, dict):
                encoded.pop(IDENTITY, None)
            if encoded is not None:
                given[parameter.name] = encoded
        return Fact(input, given)

    def report(self, name: str) -> list[dict[str, Json]]:
        if name not in self.ruleset.report:
            names = list(self.ruleset.report)
            hint = did_you_mean(name, names, f"The reports are {listed(names, 'and', 30)}.")
            raise problem(f"There is no report `{name}`.", hint=hint)
        rows = self.consult(lambda: list(self.machine.REPORTS[name].rows(self.machine)))
        columns, encode = self.ruleset.report[name].columns, self.tracer.codec.encode
        return [
            {c.name: encode(c.type, cell) for c, cell in zip(columns, row, strict=True)}
            for row in rows
        ]

    def digest(self) -> str:
        """Of every effect so far. Game files store it, so it must never be worked out otherwise."""
        canonical = self.tracer.codec.canonical
        for step in self.steps[self._digested :]:
            for effect in step.effects:
                change = effect.operation, effect.state, effect.key, effect.value
                self._digest.update(json.dumps(canonical(change, with_identity=True)).encode())
        self._digested = len(self.steps)
        return self._digest.hexdigest()[:32]

    def is_setup(self, fact: Fact) -> bool:
        return fact.input in self.ruleset.input and self.ruleset.input[fact.input].is_setup

    def _can_wait(self, fact: Fact) -> bool:
        """So can a fact whose input these rules have repealed: it is left unused."""
        return fact.input not in self.ruleset.input or self.ruleset.input[fact.input].can_wait

    def _step(self) -> bool:
        if self._take_first_of(self._automatic) or self._play_parked():
            return True
        if not self.unplayed:
            return False
        fact = self.unplayed[0]
        if self._can_wait(fact):
            self.parked.append(self.unplayed.popleft())
        elif self.accepts(fact.input):
            self.stop = self._play_fact(fact)
            if self.stop is None:
                self.unplayed.popleft()
        elif not self._take_first_of(self._defaults):
            # A later fact that can wait may be the very one that the game is held up for.
            later = [each for each in self.unplayed if self._can_wait(each)]
            self.unplayed = deque(each for each in self.unplayed if not self._can_wait(each))
            self.parked += later
            return bool(later)
        return True

    def _take_first_of(self, inputs: Sequence[str]) -> bool:
        for name in inputs:
            if self.accepts(name):
                advise = self.machine.INPUTS[name].advice[""]
                arguments = self.consult(lambda: advise(self.machine, lambda: 0.0))  # noqa: B023
                if arguments is not None:
                    self.stop = self._apply(Step(name, arguments, after=self._latest))
                    return True
        return False

    def _play_parked(self) -> bool:
        for place, fact in enumerate(self.parked):
            if self.accepts(fact.input):
                outcome = self._play_fact(fact)
                if outcome is None:
                    del self.parked[place]
                    return True
                if isinstance(outcome, Asked) and self.stop is None:
                    self.stop = outcome
                    return True
        return False

    def why_parked(self, fact: Fact) -> str:
        if not self.accepts(fact.input):
            return f"The game does not take `{fact.input}` now."
        outcome = self._play_fact(fact)
        assert outcome
        return outcome.reason if isinstance(outcome, Refused) else ""

    def _play_fact(self, fact: Fact) -> Asked | Refused | None:
        try:
            arguments = self.arguments_of(fact)
        except BadValue as error:
            return Refused(fact, str(error))
        return self._apply(Step(fact.input, arguments, fact, fact.id))

    def _apply(self, step: Step) -> Asked | Refused | None:
        tracer, phase = self.tracer, self.machine.phase
        if self.watcher:
            self.watcher(None)
        tracer.open(step)
        try:
            self.machine.INPUTS[step.input].apply(self.machine, *step.arguments)
        except runtime.NeedsRuling as stop:
            asked = Asked(stop.question, self.machine.copy(tracer), step.fact)
            tracer.roll_back(phase)
            return asked
        except (runtime.Refusal, runtime.Fault, RecursionError) as stop:
            origin = tracer.origin or self.ruleset.input[step.input].event.origin
            tracer.roll_back(phase)
            if isinstance(stop, runtime.Refusal) and step.fact:
                return Refused(step.fact, str(stop))
            raise _fault(_explained(stop), origin, step.fact) from None
        self.steps.append(step)
        self._latest = step.after
        if self.watcher:
            self.watcher(step)
        return None


def reports_of(run: Run) -> Mapping[str, list[dict[str, Json]]]:
    return {name: run.report(name) for name in run.ruleset.report}


def _explained(error: Exception) -> str:
    return "The rules are nested too deeply." if isinstance(error, RecursionError) else str(error)


def _fault(message: str, origin: ir.Origin | None, fact: Fact | None) -> RulesFault:
    place = f"{origin.path}:{origin.line} (clause {origin.citation})" if origin else ""
    during = f" It happened at {fact.where}." if fact else ""
    hint = f"This is a mistake in the rules, and an amendment can mend it.{during}"
    return RulesFault(Diagnostic(message, hint=hint, place=place))
