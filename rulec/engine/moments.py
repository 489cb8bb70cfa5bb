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


class Moment(NamedTuple):
    definition: str
    subject: Values
    state: State

    @classmethod
    def at(cls, definition: str, subject: Values, machine: runtime.Machine) -> Moment:
        whole = {ir.PHASE: machine.phase, **machine.state()}
        return cls(definition, subject, {(id, ()): value for id, value in whole.items()})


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
        tracer, machine = self.tracer, self.tracer.machine
        machine.restore(*self._start)
        for (id, key), value in moment.state.items():
            if id == ir.PHASE or id in machine.STATE:
                machine.write_state(id, key, dict(value) if isinstance(value, dict) else value)
        tracer.open(step := Step("", after=after))
        compute = functools.partial(machine.DEFINITIONS[moment.definition], machine)
        if luck and self.uses_chance(moment.definition):
            compute = functools.partial(compute, luck)
        try:
            value = tracer.evaluate(moment.definition, compute, *moment.subject)
        except runtime.NeedsRuling as stop:
            return Outcome(None, stop.question, False, None, tracer.reads)
        except runtime.Fault as fault:
            return Outcome(None, None, True, tracer.origin, tracer.reads, str(fault))
        except (LookupError, AttributeError, TypeError):
            # These come of a value that only the other version has.
            return Outcome(None, None, True, None, tracer.reads)
        return Outcome(value, None, False, step.evaluations[-1].origin, tracer.reads)

    def uses_chance(self, definition: str) -> bool:
        return self._footprints.of_callee(self.ruleset.definition[definition]).is_random

    def is_start(self, place: Place, value: Value) -> bool:
        id, key = place
        if not key:
            return value == (self._start[0] if id == ir.PHASE else self._start[1].get(id))
        usual = self.ruleset.state[id].usual if id in self.ruleset.state else ()
        return bool(value == self._start[1].get(id, {}).get(key[0], usual))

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
    value = unparse.use(ruleset, ruleset.definition[moment.definition], moment.subject)
    # Before `expect`, the rules take their automatic steps, which could change the state.
    held = (
        f"let the ruled value be {value}",
        "end the game",
        f"expect the ruled value to be {answer}",
    )
    return [(*setup, f"expect {value} to be {answer}"), (*setup, *held)]
