"""A traced game whose questions are answered by a made-up dealer."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import suppress

from attrs import evolve

from rulec import runtime
from rulec.checking.violations import Violation
from rulec.codegen import Build
from rulec.compiler import CompiledRules
from rulec.engine import rulings
from rulec.engine.codec import BadValue
from rulec.engine.facts import Fact, Ruling
from rulec.engine.run import Refused, Run, not_taken
from rulec.engine.tracer import Tracer, matter
from rulec.runtime import Value

Answer = Callable[[runtime.Question], Value]

_BECAUSE = "A test made this ruling up."


class Harness:
    """`steps` holds the facts that were taken, each followed by the rulings that it called for.

    The dealer repeats a ruling of `precedents` where it fits, and else lets `answer` decide.
    """

    def __init__(
        self, rules: CompiledRules, answer: Answer, precedents: Iterable[Ruling] = ()
    ) -> None:
        self.rules = rules
        self.run = Run(Tracer(rules, Build.CHECKING))
        self.run.tracer.dealer = self._rule
        self.steps: list[Fact | Ruling] = []
        self.facts: list[Fact] = []
        self.rulings: list[Ruling] = []
        self.precedents = {matter(each.definition, each.subject): each for each in precedents}
        self.last_id = 0
        self.work = 0
        """The entries played or refused: a measure of time that is the same on every machine."""
        self._answer = answer

    def offer(self, fact: Fact) -> Refused | None:
        """Plays a fact, numbering it if it is new."""
        if not self.run.accepts(fact.input):
            self.work += 1
            return Refused(fact, not_taken(fact.input))
        return self._recorded(fact, self.run.offer)

    def replay(self, fact: Fact) -> Refused | None:
        """Plays a fact as a saved game's is played: after default steps, or once it has a use.

        A refusal holds the run up for good.
        """

        def play(fact: Fact) -> Refused | None:
            self.run.play([fact])
            return Refused(fact, self.run.why_unplayed(fact)) if self.run.is_held_up else None

        return self._recorded(fact, play)

    def _recorded(self, fact: Fact, play: Callable[[Fact], Refused | None]) -> Refused | None:
        run = self.run
        self.work += 1
        fact = fact if fact.id else evolve(fact, id=self.last_id + 1)
        self.last_id = max(self.last_id, fact.id)
        place, played = len(self.steps), len(run.steps)
        # It is on record before it is played, since playing it may raise a violation.
        self.steps.append(fact)
        self.facts.append(fact)
        if refused := play(fact):
            del self.steps[place], self.facts[-1]
        else:
            self.work += len(run.steps) - played - 1
        return refused

    def _rule(self, question: runtime.Question) -> Value:
        tracer = self.run.tracer
        definition = tracer.ruleset.definition[question.definition]
        if question.clash:
            origins = (each.origin for each in definition.modifiers)
            places = [each.place for each in origins if each.citation in dict(question.clash)]
            raise Violation(
                "clash", runtime.disagreement(definition.id, question.clash), " and ".join(places)
            )
        ruling = rulings.unanswered(tracer, question)
        answer = self._repeated(ruling, question)
        encoded = tracer.codec.encode(definition.type, answer)
        ruling = evolve(ruling, answer=encoded, because=_BECAUSE, id=len(self.rulings) + 1)
        tracer.add_rulings([ruling])
        self.precedents[matter(ruling.definition, ruling.subject)] = ruling
        self.steps.append(ruling)
        self.rulings.append(ruling)
        return answer

    def _repeated(self, asked: Ruling, question: runtime.Question) -> Value:
        if precedent := self.precedents.get(matter(asked.definition, asked.subject)):
            with suppress(BadValue):
                return self.run.tracer.answer_from(precedent, question)
        return self._answer(question)
