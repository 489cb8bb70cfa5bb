"""One use of a definition in one state: evaluated under other rules, cut down, and written out."""

from __future__ import annotations

import functools
import math
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import NamedTuple

from rulec import ir, runtime
from rulec.codegen import Build
from rulec.compiler import CompiledRules
from rulec.engine import unparse
from rulec.engine.facts import Ruling
from rulec.engine.run import Run
from rulec.engine.trace import Step
from rulec.engine.tracer import Place, Tracer
from rulec.runtime import Value, Values

State = Mapping[Place, Value]
"""What is not listed is as a game starts."""
FOREIGN_VALUE = LookupError, AttributeError, TypeError
"""What a machine raises over a value that only another version has."""


class Moment(NamedTuple):
    """One use of the definition, or one start of the event, that `rule` names."""

    rule: str
    subject: Values
    state: State

    @classmethod
    def at(cls, rule: str, subject: Values, machine: runtime.Machine) -> Moment:
        whole = {ir.PHASE: machine.phase, **machine.state()}
        return cls(rule, subject, {(id, ()): value for id, value in whole.items()})


def watching(
    ids: Collection[str], note: Callable[[Moment], object], most: float = math.inf
) -> Callable[[Run], None]:
    """A hook that makes a run call `note` on the first `most` uses of each definition in `ids`."""

    def attach(run: Run) -> None:
        uses = Counter[str]()

        def observe(id: str, subject: Values) -> None:
            uses[id] += 1
            if id in ids and uses[id] <= most:
                note(Moment.at(id, subject, run.machine))

        run.tracer.observer = observe

    return attach


class Outcome(NamedTuple):
    """With a `question` or a `fault` there is no value. `reads` is all the state that was read."""

    value: Value
    question: runtime.Question | None
    fault: bool
    origin: ir.Origin | None
    reads: State
    cause: str = ""
    """Of a fault in the rules."""

    @property
    def result(self) -> object:
        return self.value, self.question and self.question.text, self.fault


class Aftermath(NamedTuple):
    """What an event left in each place that it wrote, what it `said`, and all that it `touched`."""

    written: State
    said: tuple[str, ...]
    touched: Collection[Place]
    refusal: str = ""


class Probe:
    def __init__(
        self, rules: CompiledRules, build: Build = Build.PROBING, rulings: Iterable[Ruling] = ()
    ) -> None:
        self.ruleset = rules.ruleset
        self.tracer = Tracer(rules, build, rulings)
        self._footprints = ir.Footprints(rules.ruleset)
        self._start = self.tracer.machine.phase, self.tracer.machine.state()

    def outcome(
        self, moment: Moment, after: int = 0, luck: runtime.Random | None = None
    ) -> Outcome:
        """The moment may come from another version. `after` is the entry that it falls in.

        Only a definition that uses chance needs `luck`.
        """
        tracer, machine = self.tracer, self.machine_at(moment)
        tracer.open(step := Step("", after=after))
        compute = functools.partial(machine.DEFINITIONS[moment.rule], machine)
        if luck and self.uses_chance(moment.rule):
            compute = functools.partial(compute, luck)
        try:
            value = tracer.evaluate(moment.rule, compute, *moment.subject)
        except runtime.NeedsRuling as stop:
            return Outcome(None, stop.question, False, None, tracer.reads)
        except runtime.Fault as fault:
            return Outcome(None, None, True, tracer.origin, tracer.reads, str(fault))
        except FOREIGN_VALUE:
            return Outcome(None, None, True, None, tracer.reads)
        return Outcome(value, None, False, step.evaluations[-1].origin, tracer.reads)

    def aftermath(self, moment: Moment) -> Aftermath | None:
        """Sets off a moment's event. There is no aftermath if it faults, or asks the dealer."""
        try:
            return self.set_off(moment)
        except (runtime.NeedsRuling, runtime.Fault, *FOREIGN_VALUE):
            return None

    def set_off(self, moment: Moment) -> Aftermath | None:
        """Raises what the machine does. There is no aftermath if the input is not taken."""
        tracer, machine = self.tracer, self.machine_at(moment)
        input = machine.INPUTS.get(moment.rule)
        tracer.open(step := Step(""))
        if input and not machine.accepts(moment.rule):
            return None
        try:
            (input.apply if input else machine.EVENTS[moment.rule])(machine, *moment.subject)
        except runtime.Refusal as refusal:
            return Aftermath({}, (), {*tracer.reads}, str(refusal))
        places = dict.fromkeys((x.state, x.key) for x in step.effects)
        said = tuple(each.text.strip() for each in step.announcements if not each.listener)
        return Aftermath({x: self._read(x) for x in places}, said, {*tracer.reads, *places})

    def state_in(self, moment: Moment, places: Iterable[Place]) -> dict[Place, Value]:
        """Reads some places of a moment's state, one key at a time."""
        self.machine_at(moment)
        return {place: self._read(place) for place in places}

    def _read(self, place: Place) -> Value:
        id, key = place
        value = self.tracer.machine.read_state(
            id, key, self.ruleset.state[id].usual if key else None
        )
        return dict(value) if isinstance(value, dict) else value

    def machine_at(self, moment: Moment) -> runtime.Machine:
        machine = self.tracer.machine
        machine.restore(*self._start)
        for (id, key), value in moment.state.items():
            if id == ir.PHASE or id in machine.STATE:
                machine.write_state(id, key, dict(value) if isinstance(value, dict) else value)
        return machine

    def uses_chance(self, definition: str) -> bool:
        return self._footprints.of_callee(self.ruleset.definition[definition]).is_random

    def is_start(self, place: Place, value: Value) -> bool:
        id, key = place
        if not key:
            return value == (self._start[0] if id == ir.PHASE else self._start[1].get(id))
        usual = self.ruleset.state[id].usual if id in self.ruleset.state else ()
        return bool(value == self._start[1].get(id, {}).get(key[0], usual))

    def as_a_story(self, moment: Moment, holds: Callable[[Moment], bool]) -> Moment:
        """Shrinks a moment, but keeps each kind's value that matters, even its first."""
        least = self.least(moment, holds)

        def matters(place: Place) -> bool:
            state = self.ruleset.state.get(place[0])
            is_a_setting = state and not place[1] and state.type.form == "kind"
            others = self.ruleset.values_of(state.type) if state and is_a_setting else ()
            return not all(holds(least._replace(state={**least.state, place: x})) for x in others)

        kept = {x: y for x, y in moment.state.items() if x in least.state or matters(x)}
        return least._replace(state=kept)

    def least(self, moment: Moment, holds: Callable[[Moment], bool]) -> Moment:
        """Shrinks a moment to as little of its state as still `holds`."""
        state = {place: x for place, x in moment.state.items() if not self.is_start(place, x)}
        for place in reversed(list(state)):
            less = {each: value for each, value in state.items() if each != place}
            state = less if holds(moment._replace(state=less)) else state
        return moment._replace(state=state)


def examples_of(ruleset: ir.Ruleset, moment: Moment, answer: str) -> list[tuple[str, ...]]:
    """The statements of an example that expects the `answer`, in two ways. The plainer is first."""
    setup = [unparse.setting(ruleset, *each) for each in moment.state.items()]
    value = unparse.use(ruleset, ruleset.definition[moment.rule], moment.subject)
    # Before `expect`, the rules take their automatic steps, which could change the state.
    held = (
        f"let the ruled value be {value}",
        "end the game",
        f"expect the ruled value to be {answer}",
    )
    return [(*setup, f"expect {value} to be {answer}"), (*setup, *held)]
