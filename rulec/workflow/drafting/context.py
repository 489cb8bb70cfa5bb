"""The moment at which a ruling was needed, cut down to the state that mattered."""

from __future__ import annotations

import functools
from collections.abc import Mapping
from contextlib import suppress

from attrs import evolve, frozen

from rulec import ir, runtime
from rulec.codegen import Build
from rulec.compiler import CompiledRules
from rulec.engine.autoplay import Autoplayer
from rulec.engine.facts import Ruling
from rulec.engine.run import Run
from rulec.engine.trace import Evaluation, Step
from rulec.engine.tracer import Place, Tracer
from rulec.runtime import Value, Values
from rulec.storage.ledger import Ledger


@frozen
class Situation:
    """`question` is None for an override. `state` is all that the definition read just then."""

    ruling: Ruling
    definition: ir.Definition
    subject: Values
    answer: Value
    question: runtime.Question | None
    state: Mapping[Place, Value]
    others: tuple[Ruling, ...] = ()
    """The rulings that the definition leant on."""

    @property
    def is_asked(self) -> bool:
        """Whether a gap in the rules said which values its answer rests on."""
        return self.question is not None and bool(self.question.seen)


def rulings_needed(ledger: Ledger, rules: CompiledRules) -> list[Ruling]:
    """Those of a game's rulings that `rules` still need."""
    return [situation.ruling for situation, _, _ in _first_uses(ledger, rules)]


def situations_of(ledger: Ledger, rules: CompiledRules) -> list[Situation]:
    """One for each of a game's rulings that `rules` still need."""
    return [_with_reads(rules, *each) for each in _first_uses(ledger, rules)]


def least_state(rules: CompiledRules, situation: Situation) -> dict[Place, Value]:
    """As little of the situation's state as brings the same question, or the same answer."""

    def outcome(state: Mapping[Place, Value]) -> object:
        tracer = Tracer(rules, rulings=situation.others)
        for (id, key), value in state.items():
            tracer.machine.write_state(id, key, value)
        return _evaluate(tracer, situation, situation.ruling.entry or 0)

    state, wanted = dict(situation.state), outcome(situation.state)
    fresh = Tracer(rules).machine
    for id, key in reversed(list(state)):
        less = {place: value for place, value in state.items() if place != (id, key)}
        start = rules.ruleset.state[id].start if key else None
        default = start.value if isinstance(start, ir.Literal) else ()
        is_start = fresh.read_state(id, key, default) == state[id, key]
        if is_start or (situation.is_asked and outcome(less) == wanted):
            state = less
    return state


_Use = tuple[Situation, runtime.Machine, int]
"""With a copy of the machine, and the id of the latest fact played."""


class _AllFound(Exception):
    pass


class _RulingTracer(Tracer):
    """Keeps the first use of each ruling."""

    def __init__(self, rules: CompiledRules, rulings: list[Ruling]) -> None:
        super().__init__(rules, rulings=rulings)
        self.uses: dict[int, _Use] = {}
        # A stand-in answers any new question, only so that the later rulings are reached.
        self.dealer = Autoplayer(rules.ruleset, self.machine_class).answer

    def used(
        self, ruling: Ruling, evaluation: Evaluation, question: runtime.Question | None
    ) -> None:
        if evaluation.ruling:
            # The dealer has overruled an answer of their own, which is then no longer the ruling.
            self.uses.pop(evaluation.ruling.id, None)
        super().used(ruling, evaluation, question)
        if ruling.id not in self.uses:
            definition = self.ruleset.definition[ruling.definition]
            answer = self.codec.decode(definition.type, ruling.answer)
            others = tuple(each for each in self.rulings if each is not ruling)
            situation = Situation(
                ruling, definition, evaluation.subject, answer, question, {}, others
            )
            self.uses[ruling.id] = situation, self.machine.copy(self), self.step.after

    def stop_if_done(self, step: Step | None) -> None:
        if step and len(self.uses) == len(self.rulings):
            raise _AllFound


def _first_uses(ledger: Ledger, rules: CompiledRules) -> list[_Use]:
    if not ledger.rulings:
        return []
    run = Run(tracer := _RulingTracer(rules, ledger.rulings))
    run.watcher = tracer.stop_if_done
    with suppress(_AllFound):
        run.play(ledger.facts)
    return [tracer.uses[id] for id in sorted(tracer.uses)]


def _with_reads(
    rules: CompiledRules, situation: Situation, then: runtime.Machine, after: int
) -> Situation:
    """Evaluates the definition again, on a machine that reports what it reads."""
    probe = Tracer(rules, Build.PROBING, situation.others)
    for id in (ir.PHASE, *then.STATE):
        probe.machine.write_state(id, (), then.read_state(id))
    _evaluate(probe, situation, after)
    used = tuple(each for each in situation.others if each.id in probe.used_rulings)
    return evolve(situation, state=probe.reads, others=used)


def _evaluate(tracer: Tracer, situation: Situation, after: int) -> object:
    """Its value, or else the question or the fault that it stops at."""
    tracer.open(Step("", after=after))
    id = situation.definition.id
    compute = functools.partial(tracer.machine.DEFINITIONS[id], tracer.machine)
    try:
        return tracer.evaluate(id, compute, *situation.subject)
    except runtime.NeedsRuling as stop:
        return stop.question
    except runtime.Fault as fault:
        return fault
