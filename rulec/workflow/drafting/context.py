"""The moment at which a ruling was needed, cut down to the state that mattered."""

from __future__ import annotations

from contextlib import suppress

from attrs import evolve, frozen

from rulec import ir, runtime
from rulec.codegen import Build
from rulec.compiler import CompiledRules
from rulec.engine.autoplay import Autoplayer
from rulec.engine.display import entry_of
from rulec.engine.facts import Ruling
from rulec.engine.moments import Moment, Probe, State
from rulec.engine.privacy import privacy_of
from rulec.engine.run import Run
from rulec.engine.trace import Evaluation, Step
from rulec.engine.tracer import Tracer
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
    moment: Moment
    state: State
    others: tuple[Ruling, ...] = ()
    """The rulings that the definition leant on."""
    is_private: bool = False
    """It is about something such as an address, which no rule may repeat."""

    @property
    def is_one_off(self) -> bool:
        """Whether it is private, or the dealer overruled the rules for one card or one play."""
        is_single = self.ruling.entry is not None or any(map(entry_of, self.subject))
        return self.is_private or (self.ruling.is_override and is_single)

    @property
    def is_asked(self) -> bool:
        """Whether a gap in the rules said which values its answer rests on."""
        return self.question is not None and bool(self.question.seen)


def situations_of(ledger: Ledger, rules: CompiledRules) -> list[Situation]:
    """Makes a situation of each of a game's rulings that `rules` still need."""
    return [_with_reads(rules, *each) for each in _first_uses(ledger, rules)]


def least_moment(rules: CompiledRules, situation: Situation) -> Moment:
    """Shrinks a situation to as little of its state as brings the same question."""
    probe, after = Probe(rules, Build.TRACING, situation.others), situation.ruling.entry or 0
    moment = Moment(situation.definition.id, situation.subject, situation.state)
    asked = probe.outcome(moment, after).question
    return probe.least(
        moment, lambda x: situation.is_asked and probe.outcome(x, after).question == asked
    )


_Use = tuple[Situation, int]
"""With the id of the latest fact played."""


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
            moment = Moment.at(definition.id, evaluation.subject, self.machine)
            situation = Situation(
                ruling, definition, evaluation.subject, answer, question, moment, {}, others
            )
            self.uses[ruling.id] = situation, self.step.after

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


def _with_reads(rules: CompiledRules, situation: Situation, after: int) -> Situation:
    """Evaluates the definition again, on a machine that reports what it reads."""
    probe = Probe(rules, rulings=situation.others)
    reads = probe.outcome(situation.moment, after).reads
    used = tuple(each for each in situation.others if each.id in probe.tracer.used_rulings)
    return evolve(
        situation,
        state=reads,
        others=used,
        is_private=privacy_of(rules).covers(situation.definition.id),
    )
