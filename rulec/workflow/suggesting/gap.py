"""The evidence on one definition: its rulings, and like cases from made-up games."""

from __future__ import annotations

import contextlib
import itertools
from collections.abc import Callable, Sequence
from typing import NamedTuple

from attrs import evolve, frozen

from rulec import ir, runtime
from rulec.codegen import Build
from rulec.compiler import CompiledRules
from rulec.diagnostics import RulecError, Source
from rulec.engine import unparse
from rulec.engine.autoplay import Lineup, generators_of
from rulec.engine.display import words
from rulec.engine.moments import Moment, Probe, State, watching
from rulec.runtime import Value, Values
from rulec.simulation.game_search import Budget, GameSearch, Played
from rulec.simulation.seeded_games import PlainRunner, Series, play_traced
from rulec.syntax import indented
from rulec.workflow.drafting.context import Situation
from rulec.workflow.drafting.edits import under
from rulec.workflow.drafting.vocabulary import RuleVocabulary

# Effort is counted in entries, so that every computer finds the same.
_WORK, _MOST_GAMES, _ENOUGH_CASES = 60_000, 400, 200


class Sample(NamedTuple):
    moment: Moment
    question: runtime.Question | None

    @property
    def told(self) -> str:
        if self.question:
            return f"“{self.question.text}”"
        return " and ".join(map(words, self.moment.subject)) or "a made-up game"


class Unsettled:
    """What a rule gives for a case that it does not speak of."""


Answer = Value | type[Unsettled]


@frozen
class Candidate:
    """`answers` has what it gives for each of a gap's samples. `changes` are amendment lines.

    `given` is the state that its example needs beyond a ruling's own.
    """

    sentence: str
    complexity: float
    answers: tuple[Answer, ...]
    changes: str
    is_chance: bool = False
    given: State | None = None


class Gap:
    """`samples` starts with one for each ruling."""

    def __init__(self, rules: CompiledRules, situations: Sequence[Situation]) -> None:
        self.rules, self.situations = rules, situations
        self.definition = situations[0].definition
        self.is_asked = all(x.question and not x.question.clash for x in situations)
        self.vocabulary = RuleVocabulary(rules)
        self.samples = [Sample(each.moment, each.question) for each in situations]
        with contextlib.suppress(RulecError):  # Not every ruleset can make up games.
            self.samples += _asked(self) if self.is_asked else _evaluated(self)

    @property
    def made_up(self) -> int:
        return len(self.samples) - len(self.situations)

    def agrees(self, answers: Sequence[object]) -> bool:
        return all(x == each.answer for x, each in zip(answers, self.situations, strict=False))

    def reader(
        self, parameters: Sequence[ir.Variable], texts: Sequence[str]
    ) -> Callable[[int, State, Values], Answer]:
        """Evaluates the text at a place, for a state and some values of these parameters."""
        like = evolve(self.definition, parameters=tuple(parameters), predicate=None)
        rules = (unparse.head(evolve(like, name=f"probe-{p}"), x) for p, x in enumerate(texts))
        changes = under(self.definition.origin.clause, "> Probes.", *(f"add: {x}" for x in rules))
        source = Source("the probes", f'draft amendment "Probes"\n{indented(changes)}\n')
        probe = Probe(self.rules.plus(source), Build.TRACING)
        ids = {each.name: each.id for each in probe.ruleset.definitions}

        def read(place: int, state: State, subject: Values) -> Answer:
            found = probe.outcome(Moment(ids[f"probe-{place}"], subject, state))
            return Unsettled if found.question or found.fault else found.value

        return read


def _asked(gap: Gap) -> list[Sample]:
    """The generators take turns, so that rare cases come up too."""
    found: list[Sample] = []

    def note(question: runtime.Question, machine: runtime.Machine) -> None:
        if question.definition == gap.definition.id and not question.clash:
            found.append(
                Sample(Moment.at(question.definition, question.subject, machine), question)
            )

    series = [Series(gap.rules, 0, Lineup(generator=x)) for x in generators_of(gap.rules.ruleset)]
    games = min(_MOST_GAMES, _WORK // max(1, play_traced(series[0])))
    runners = enumerate(itertools.cycle(map(PlainRunner, series)), 1)
    played = (Played(runner.play(number, note)) for number, runner in runners)
    GameSearch(lambda: len(found) >= _ENOUGH_CASES).exhaust(played, Budget(games))
    return found[:_ENOUGH_CASES]


def _evaluated(gap: Gap) -> list[Sample]:
    found: list[Sample] = []

    attach = watching([gap.definition.id], lambda each: found.append(Sample(each, None)))

    games = ((Series(gap.rules, 0), number) for number in range(1, _MOST_GAMES))
    search = GameSearch(lambda: len(found) >= _ENOUGH_CASES)
    search.watch(games, lambda *_: attach, Budget(work=_WORK // 20))
    return found[:: 1 + len(found) // (2 * _ENOUGH_CASES)]
