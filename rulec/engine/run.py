"""A game as a fold over its facts.

The facts are played in order. Between them the rules take their automatic steps, and where a
fact comes too early they take their default ones. A fact that can wait never holds the others up.
"""

from __future__ import annotations

import functools
import hashlib
import itertools
import json
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple, TypeVar, cast

from attrs import evolve

from rulec import ir, runtime
from rulec.compiler import CompiledRules
from rulec.diagnostics import Diagnostic, RulecError, did_you_mean, problem
from rulec.engine.codec import BadValue, identity_only, in_range
from rulec.engine.facts import Fact, Ruling
from rulec.engine.trace import Step
from rulec.engine.tracer import Tracer, UndoLog
from rulec.english import listed
from rulec.runtime import Value, Values
from rulec.serialise import Json, JsonObject

T = TypeVar("T")

_MOST_IDLE_STEPS = 5_000
_MOST_TAKEN_BACK = 200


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


class _Checkpoint(NamedTuple):
    """What it takes to undo one step."""

    phase: str
    latest: int
    used_rulings: frozenset[int]
    undo_log: UndoLog


class Run:
    """A game in play. Its `watcher` is given None before each step, and the step after it."""

    def __init__(self, tracer: Tracer) -> None:
        self.tracer = tracer
        self.ruleset, self.codec = tracer.ruleset, tracer.codec
        self.machine = tracer.machine
        self.steps: list[Step] = []
        self.unplayed: deque[Fact] = deque()
        self.parked: list[Fact] = []
        """Facts that can wait, and that the game has had no use for so far."""
        self.late: list[Fact] = []
        """All that came after the end of the game, once a stand-in has been found for one."""
        self.stop: Asked | Refused | None = None
        self.watcher: Callable[[Step | None], None] | None = None
        self._latest = self._facts_given = 0
        self._digest = hashlib.sha256()
        self._digested = 0
        self._checkpoints: deque[_Checkpoint] = deque(maxlen=_MOST_TAKEN_BACK)
        self._earlier_digests: deque[hashlib._Hash] = deque(maxlen=_MOST_TAKEN_BACK)
        inputs = sorted(self.ruleset.inputs, key=lambda input: input.name)
        self._automatic = [each.name for each in inputs if each.manner == "automatic"]
        self._defaults = [each.name for each in inputs if each.has_default]
        self._stand_ins = {name: each.name for each in inputs for name in each.stands_in_for}

    @property
    def is_over(self) -> bool:
        return self.machine.phase == ir.GAME_OVER

    @property
    def is_held_up(self) -> bool:
        return bool(self.stop or self.unplayed)

    @property
    def unused(self) -> Sequence[Fact]:
        """The facts that have had no part in the game's result, but for those that can wait."""
        return self.late or self.unplayed

    @property
    def played(self) -> set[int]:
        """The ids of the facts that some step has played."""
        return {step.fact.id for step in self.steps if step.fact}

    def take_back(self, facts: Sequence[Fact]) -> bool:
        """Becomes the run of all but these last facts, if it can do so without a replay."""
        ids = {each.id for each in facts}
        if self.is_held_up or self.late:
            return False
        recent = self.steps[len(self.steps) - len(self._checkpoints) :]
        own = [place for place, step in enumerate(recent) if step.fact and step.fact.id in ids]
        if (
            not own
            or len(own) != len(ids)
            or any(x.fact and x.fact.id not in ids for x in recent[own[0] :])
        ):
            return False
        # The steps that the rules took by default were taken for the first of these facts.
        earlier = max((place for place in range(own[0]) if recent[place].fact), default=None)
        if earlier is None:
            return False
        between = range(earlier + 1, own[0])
        start = next((x for x in between if recent[x].input not in self._automatic), own[0])
        self.digest()
        for _ in recent[start:]:
            phase, self._latest, used_rulings, undo_log = self._checkpoints.pop()
            self.tracer.roll_back(phase, undo_log)
            self.tracer.used_rulings = set(used_rulings)
            self.steps.pop()
            self._digest = self._earlier_digests.pop()
        self._digested = len(self.steps)
        return True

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
        while self.unplayed and self.can_wait(self.unplayed[0]):
            self.parked.append(self.unplayed.popleft())
        while self._play_parked():
            pass

    def offer(self, fact: Fact) -> Refused | None:
        """Plays a fact that is due now. A refusal leaves the run as it was."""
        if not self.accepts(fact.input):
            return Refused(fact, not_taken(fact.input))
        self.play([fact])
        if not (reason := self.refusal_of(fact)):
            return None
        (self.parked if fact in self.parked else self.unplayed).remove(fact)
        self.play()
        return Refused(fact, reason)

    def refusal_of(self, fact: Fact) -> str:
        """Why the rules turn down a fact that has been given, if they do."""
        if isinstance(self.stop, Refused) and self.stop.fact.id == fact.id:
            return self.stop.reason
        if fact not in self.parked:
            return ""
        if not self.accepts(fact.input):
            return not_taken(fact.input)
        outcome = self._play_fact(fact)
        assert outcome
        return outcome.reason if isinstance(outcome, Refused) else ""

    def would_take(self, fact: Fact) -> bool:
        """Whether the rules would not turn this fact down now. The run stays as it is."""
        if not self.accepts(fact.input):
            return False
        phase, latest, used = self.machine.phase, self._latest, set(self.tracer.used_rulings)
        outcome = self._play_fact(fact)
        if outcome is None:
            self.tracer.roll_back(phase, self._checkpoints.pop().undo_log)
            self.steps.pop()
        self._latest, self.tracer.used_rulings = latest, used
        return not isinstance(outcome, Refused)

    def why_unplayed(self, fact: Fact) -> str:
        if fact.input not in self.ruleset.input:
            return f"These rules have no `{fact.input}`."
        if (reason := self.refusal_of(fact)) or fact in self.parked:
            return reason
        return "The game is over by then." if self.is_over else not_taken(fact.input, "there")

    def default_step(self, among: Callable[[ir.Input], bool] = lambda _: True) -> Fact | None:
        """The step that the rules would take by default now, as a fact with no id."""
        step = self._first_open([x for x in self._defaults if among(self.ruleset.input[x])])
        return self.fact_of(step.input, step.arguments) if step else None

    def chooser(self, input: ir.Input) -> str | None:
        side = self.machine.INPUTS[input.name].chooser
        return self.consult(lambda: side(self.machine)) if side else None

    def question(self, input: ir.Input) -> str:
        """The input's own words for whoever is to make it, or ""."""
        return self._words(self.machine.INPUTS[input.name].question)

    def help(self, input: ir.Input) -> str:
        return self._words(self.machine.INPUTS[input.name].help)

    def question_after(self, input: ir.Input, earlier: Sequence[Value]) -> str:
        """The own words of the parameter after `earlier`, or ""."""
        return self._words(
            self.machine.INPUTS[input.name].parameters[len(earlier)].question, *earlier
        )

    def query(self, fact: Fact) -> str:
        """What the rules would ask whoever typed this, or ""."""
        if (query := self.machine.INPUTS[fact.input].query) is None:
            return ""
        try:
            return self._words(query, *self.arguments_of(fact))
        except BadValue:
            return ""  # It is refused when it is entered.

    def default_of(self, parameter: ir.Parameter) -> Value:
        assert parameter.default
        return self.codec.decode(parameter.type, cast(Json, ir.plain_value(parameter.default)))

    def rewound(self, count: int) -> Run:
        """Another run, which has played only the first `count` entries of this one."""
        return next(itertools.islice(self.retraced(), min(count, len(self.steps)), None))

    def retraced(self) -> Iterator[Run]:
        """Another run, as it stands before each of this one's steps and then after the last."""
        yield (twin := Run(Tracer(self.tracer.rules, rulings=self.tracer.rulings)))
        for step in self.steps:
            twin.apply(Step(step.input, step.arguments, step.fact, step.after))
            yield twin

    def accepted(self) -> list[ir.Input]:
        """The inputs that someone could enter now."""
        inputs = [each for each in self.ruleset.inputs if each.is_entered]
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

    def options(self, input: str, earlier: Sequence[Value]) -> Sequence[Value] | None:
        """What the parameter after `earlier` can be: None for anything, `(None,)` if not taken."""
        terms = self.machine.INPUTS[input].parameters[len(earlier)]

        def look() -> Sequence[Value] | None:
            if terms.condition and not terms.condition(self.machine, *earlier):
                return (None,)
            return terms.options(self.machine, *earlier) if terms.options else None

        return self.consult(look)

    def weights(self, input: ir.Input, earlier: Sequence[Value]) -> Sequence[int] | None:
        """Of each of the options after `earlier`, unless all are as likely."""
        weigh = self.machine.INPUTS[input.name].parameters[len(earlier)].weights
        return self.consult(lambda: weigh(self.machine, *earlier)) if weigh else None

    def sizes(self, input: ir.Input, earlier: Sequence[Value]) -> ir.Range:
        """How many of its options the list after `earlier` takes."""
        terms = self.machine.INPUTS[input.name].parameters[len(earlier)]
        fewest, most = (
            self.consult(functools.partial(count, self.machine, *earlier)) if count else None
            for count in (terms.fewest, terms.most)
        )
        return ir.Range(fewest and max(fewest, 0), most and max(most, 0))

    def arguments_of(self, fact: Fact) -> Values:
        """Raises `BadValue` if the game does not allow them now."""
        codec = self.codec
        arguments: list[Value] = []
        for parameter in self.ruleset.input[fact.input].event.parameters:
            options = self.options(fact.input, arguments)
            given = fact.arguments.get(parameter.name)
            if options == (None,):
                arguments.append(None)
            elif parameter.several and (given is not None or not parameter.default):
                sizes = self.sizes(self.ruleset.input[fact.input], arguments)
                arguments.append(codec.choose_several(parameter, given, options or (), sizes))
            elif given is None and parameter.default:
                arguments.append(self.default_of(parameter))
            elif given is None and options and len(options) == 1 and not self.can_wait(fact):
                arguments.append(options[0])
            elif given is None:
                raise BadValue(f"The {parameter.name} is missing.")
            elif options is None and isinstance(given, dict) and ir.IDENTITY in given:
                raise BadValue(f"The {parameter.name} must be a new one, not an earlier entry's.")
            elif options is None:
                arguments.append(codec.decode(parameter.type, given, fact.id))
            else:
                arguments.append(codec.choose(parameter.type, given, options))
            if given is not None:
                in_range(parameter, arguments[-1])
        return tuple(arguments)

    def fact_of(self, input: str, arguments: Sequence[Value]) -> Fact:
        """The fact, with no id yet, that would be played with these arguments."""
        given: JsonObject = {}
        for parameter, value in zip(
            self.ruleset.input[input].event.parameters, arguments, strict=True
        ):
            encoded = self.codec.encode(parameter.type, value)
            if parameter.options:
                encoded = identity_only(encoded)
            elif isinstance(encoded, dict):
                encoded.pop(ir.IDENTITY, None)
            if encoded is not None:
                given[parameter.name] = encoded
        return Fact(input, given)

    def rows(self, report: str) -> Iterator[Values]:
        """Yields a report's rows, which must be read inside `consult`."""
        return self.machine.REPORTS[report].rows(self.machine)

    def sees(self, state: ir.State, key: Values) -> bool:
        return True

    def shown_ruling(self, ruling: Ruling) -> Ruling:
        return ruling

    @property
    def reports(self) -> list[ir.Report]:
        return [*self.ruleset.reports]

    def report(self, name: str) -> list[JsonObject]:
        columns, encode = report_named(self.ruleset, name).columns, self.codec.encode
        rows = self.consult(lambda: list(self.rows(name)))
        return [
            {c.name: encode(c.type, cell) for c, cell in zip(columns, row, strict=True)}
            for row in rows
        ]

    def digest(self) -> str:
        """Hashes every effect so far.

        Game files store it, so it must never be worked out otherwise.
        """
        canonical = self.codec.canonical
        for step in self.steps[self._digested :]:
            self._earlier_digests.append(self._digest.copy())
            for effect in step.effects:
                self._digest.update(
                    json.dumps(canonical(effect.change, with_identity=True)).encode()
                )
        self._digested = len(self.steps)
        return self._digest.hexdigest()[:32]

    def is_setup(self, fact: Fact) -> bool:
        return fact.input in self.ruleset.input and self.ruleset.input[fact.input].is_setup

    def can_wait(self, fact: Fact) -> bool:
        """A fact of an input that these rules have repealed also waits, and is left unused."""
        return fact.input not in self.ruleset.input or self.ruleset.input[fact.input].can_wait

    def _words(self, words: Callable[..., str] | None, *earlier: Value) -> str:
        return self.consult(lambda: words(self.machine, *earlier)) if words else ""

    def _step(self) -> bool:
        if self._take_first_of(self._automatic) or self._play_parked():
            return True
        if not self.unplayed:
            return False
        fact = self.unplayed[0]
        if self.can_wait(fact):
            self.parked.append(self.unplayed.popleft())
        elif self.accepts(fact.input):
            self.stop = self._play_fact(fact)
            if self.stop is None:
                self.unplayed.popleft()
        elif not self._take_first_of(self._defaults):
            # A later fact that can wait may be the very one that the game is held up for.
            later = [each for each in self.unplayed if self.can_wait(each)]
            self.unplayed = deque(each for each in self.unplayed if not self.can_wait(each))
            self.parked += later
            return bool(later) or (self.is_over and self._play_stand_in())
        return True

    def _play_stand_in(self) -> bool:
        for fact in self.unplayed:
            if self.accepts(name := self._stand_ins.get(fact.input, "")):
                self.late = self.late or [*self.unplayed]
                self.stop = self._play_fact(evolve(fact, input=name))
                if self.stop is None:
                    self.unplayed.remove(fact)
                return True
        return False

    def _take_first_of(self, inputs: Sequence[str]) -> bool:
        if step := self._first_open(inputs):
            self.stop = self.apply(step)
        return step is not None

    def _first_open(self, inputs: Sequence[str]) -> Step | None:
        for name in filter(self.accepts, inputs):
            terms = self.machine.INPUTS[name]
            advise = functools.partial(terms.default or terms.advice[""], self.machine, lambda: 0.0)
            if (arguments := self.consult(advise)) is not None:
                return Step(name, arguments, after=self._latest)
        return None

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

    def _play_fact(self, fact: Fact) -> Asked | Refused | None:
        try:
            arguments = self.arguments_of(fact)
        except BadValue as error:
            return Refused(fact, str(error))
        return self.apply(Step(fact.input, arguments, fact, fact.id))

    def apply(self, step: Step) -> Asked | Refused | None:
        """Runs one step's rules, and takes it back if it stops short."""
        tracer, phase = self.tracer, self.machine.phase
        used_rulings = frozenset(tracer.used_rulings)
        if self.watcher:
            self.watcher(None)
        if (input := self.ruleset.input[step.input]).is_secret:
            with suppress(RulesFault):
                step.secret_of = self.chooser(input)
        tracer.open(step)
        try:
            self.machine.INPUTS[step.input].apply(self.machine, *step.arguments)
        except runtime.NeedsRuling as stop:
            asked = Asked(stop.question, self.machine.copy(tracer), step.fact)
            tracer.roll_back(phase, tracer.undo_log)
            return asked
        except (runtime.Refusal, runtime.Fault, RecursionError) as stop:
            origin = tracer.origin or input.event.origin
            tracer.roll_back(phase, tracer.undo_log)
            if isinstance(stop, runtime.Refusal) and step.fact:
                return Refused(step.fact, str(stop))
            raise _fault(_explained(stop), origin, step.fact) from None
        self.steps.append(step)
        self._checkpoints.append(_Checkpoint(phase, self._latest, used_rulings, tracer.undo_log))
        self._latest = step.after
        if self.watcher:
            self.watcher(step)
        return None


def fold(rules: CompiledRules, facts: Iterable[Fact], rulings: Iterable[Ruling] = ()) -> Run:
    run = Run(Tracer(rules, rulings=rulings))
    run.play(facts)
    return run


def report_named(ruleset: ir.Ruleset, name: str) -> ir.Report:
    if name not in ruleset.report:
        names = list(ruleset.report)
        hint = did_you_mean(name, names, f"The reports are {listed(names, 'and', 30)}.")
        raise problem(f"There is no report `{name}`.", hint=hint)
    return ruleset.report[name]


def not_taken(input: str, when: str = "now") -> str:
    return f"The game does not take `{input}` {when}."


def _explained(error: Exception) -> str:
    return "The rules are nested too deeply." if isinstance(error, RecursionError) else str(error)


def _fault(message: str, origin: ir.Origin | None, fact: Fact | None) -> RulesFault:
    place = origin.place if origin else ""
    during = f" It happened at {fact.where}." if fact else ""
    hint = f"This is a mistake in the rules, and an amendment can mend it.{during}"
    return RulesFault(Diagnostic(message, hint=hint, place=place))
