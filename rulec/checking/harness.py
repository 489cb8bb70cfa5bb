"""One traced game in progress, with a made-up dealer."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

from attrs import evolve

from rulec import runtime
from rulec.checking.violations import Violation, place_of
from rulec.codegen import Build
from rulec.compiler import Rules
from rulec.engine import rulings
from rulec.engine.facts import Fact, Ruling
from rulec.engine.run import Refused, Run
from rulec.engine.tracer import Tracer

Answer = Callable[[runtime.Question], Any]

_BECAUSE = "A test made this ruling up."


class Harness:
    """`steps` holds the facts that were taken, each followed by the rulings that it called for.

    The dealer repeats a ruling of `precedents` where it fits, and else lets `answer` decide.
    """

    def __init__(self, rules: Rules, answer: Answer, precedents: Iterable[Ruling] = ()) -> None:
        self.rules = rules
        self.run = Run(Tracer(rules, Build.CHECKING))
        self.run.tracer.dealer = self._rule
        self.steps: list[Fact | Ruling] = []
        self.facts: list[Fact] = []
        self.rulings: list[Ruling] = []
        self.precedents = {_matter(each): each for each in precedents}
        self.last_id = 0
        self.work = 0
        """The entries played or refused: a measure of time that is the same on every machine."""
        self._answer = answer

    def offer(self, fact: Fact) -> str:
        """Plays a fact, numbering it if it is new, or gives the reason that the game refuses it."""
        run = self.run
        self.work += 1
        if not run.accepts(fact.input):
            return f"The game does not take `{fact.input}` now."
        fact = fact if fact.id else evolve(fact, id=self.last_id + 1)
        self.last_id = max(self.last_id, fact.id)
        place, played = len(self.steps), len(run.steps)
        self.steps.append(fact)
        self.facts.append(fact)
        run.play([fact])
        if run.parked:
            reason = run.why_parked(run.parked.pop())
        elif isinstance(run.stop, Refused):
            reason, run.stop = run.stop.reason, None
            run.unplayed.clear()
        else:
            self.work += len(run.steps) - played - 1
            return ""
        del self.steps[place], self.facts[-1]
        return reason

    def _rule(self, question: runtime.Question) -> Any:
        tracer = self.run.tracer
        definition = tracer.ruleset.definition[question.definition]
        if question.clash:
            cases = definition.exceptions + definition.settlements
            places = [place_of(c.origin) for c in cases if c.origin.citation in question.clash]
            raise Violation(
                "clash", question.text.removesuffix(" Which holds?"), " and ".join(places)
            )
        ruling = rulings.unanswered(tracer, question)
        answer = self._repeated(ruling, question)
        encoded = tracer.codec.encode(definition.type, answer)
        ruling = evolve(ruling, answer=encoded, because=_BECAUSE, id=len(self.rulings) + 1)
        tracer.add_rulings([ruling])
        self.precedents[_matter(ruling)] = ruling
        self.steps.append(ruling)
        self.rulings.append(ruling)
        return answer

    def _repeated(self, asked: Ruling, question: runtime.Question) -> Any:
        values, type = self.run.tracer.codec, self.run.ruleset.definition[asked.definition].type
        if precedent := self.precedents.get(_matter(asked)):
            try:
                if question.options is None:
                    return values.decode(type.present, precedent.answer)
                return values.choose(type, precedent.answer, question.options)
            except ValueError:
                pass
        return self._answer(question)


def _matter(ruling: Ruling) -> str:
    return repr((ruling.definition, ruling.subject))
