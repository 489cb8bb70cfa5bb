"""The desk of an example: it plays the entries, and judges what is expected."""

from __future__ import annotations

import itertools
import random
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple, TypeVar

from attrs import evolve

from rulec import ir, runtime
from rulec.codegen import Build
from rulec.compiler import CompiledRules
from rulec.diagnostics import problem
from rulec.engine import rulings
from rulec.engine.display import compact, words
from rulec.engine.facts import MOST_FACTS
from rulec.engine.run import Asked, Run, not_taken
from rulec.engine.trace import Step
from rulec.engine.tracer import Tracer, UndoLog
from rulec.english import listed
from rulec.runtime import Value, Values, desks

T = TypeVar("T")

Audience = Callable[[Run, str, Sequence[str], Sequence[str]], None]
"""Hears each `ir.Tell`: the game as it then stands, the words, the reports and the sums."""

_DRAWS = 20
"""A strategy may use chance, and must make the expected choice every time."""


class Unmet(Exception):
    """An expectation does not hold."""


class _Wanted(NamedTuple):
    """The `values` that some output is to have at `places`, or is not to have."""

    places: Sequence[int]
    values: Values
    is_there: bool

    def judge(
        self, holds: Callable[[Iterable[bool]], bool], outputs: Iterable[Values], opening: str
    ) -> None:
        found = [tuple(each[place] for place in self.places) for each in outputs]
        if holds(map(self._matches, found)) != self.is_there:
            wrong = (each for each in found if self._matches(each) != self.is_there)
            shown = dict.fromkeys(f"({', '.join(map(compact, each))})" for each in wrong)
            raise Unmet(f"{opening} {listed(shown, 'and', 6) or 'none'}.")

    def _matches(self, values: Values) -> bool:
        return without_identity(values) == without_identity(self.values)


class Script(Tracer, desks.ExampleDesk, desks.SheetDesk):
    def __init__(self, rules: CompiledRules, audience: Audience | None = None) -> None:
        super().__init__(rules, Build.CHECKING)
        self._audience = audience
        self.line: ir.Origin | None = None
        self.run = Run(self)
        self._ids = itertools.count(1)
        self._is_playing = False
        self._question_was_expected = False
        self._said: list[str] = []
        # Places in `_said`: where this line began, and the latest line that did something.
        self._line_start = self._action_start = 0
        self._read: list[tuple[str, Values]] | None = None
        """The entries of a sheet's row, while one is being read."""

    def perform(self, example: ir.Example) -> None:
        self.machine.EXAMPLES[example.name](self.machine)
        self.check_nothing_is_open()

    def begin(self, site: int, uses: Sequence[int]) -> None:
        if not self._is_playing and not self._statements:
            self.line, self._line_start = self.origins[site], len(self._said)
        super().begin(site, uses)

    def enter(self, site: int, input: str, arguments: Callable[[], Values]) -> None:
        if self._read is not None:
            self._read.append((input, arguments()))
        elif reason := self._entering(input, arguments):
            raise problem(f"The entry is refused: {reason}")

    def notice(self, text: str) -> None:
        pass

    def announce(self, clause: str, text: str) -> None:
        super().announce(clause, text)
        self._said.append(text)
        if not self._is_playing:
            self._action_start = self._line_start

    def roll_back(self, phase: str, undo_log: UndoLog) -> None:
        super().roll_back(phase, undo_log)
        del self._said[len(self._said) - len(self.step.announcements) :]

    def expect_refusal(self, site: int, input: str, arguments: Callable[[], Values]) -> None:
        if not self._entering(input, arguments):
            raise Unmet("The entry is taken.")

    def expect(self, site: int, sides: Callable[[], tuple[Value, Value]]) -> None:
        self._play()
        actual, expected = sides()
        while without_identity(actual) != without_identity(expected) and self._choose_by_default():
            actual, expected = sides()
        if without_identity(actual) != without_identity(expected):
            self.check_nothing_is_open()
            is_claim = expected is True
            raise Unmet(
                "It is not so." if is_claim else f"It is {words(actual)}, not {words(expected)}."
            )

    def expect_question(self, site: int, clause: str, about: Callable[[], Value] | None) -> None:
        self._play()
        if about:
            depth = len(self._evaluating)
            try:
                raise Unmet(f"The rules answer {words(about())} and ask nothing.")
            except runtime.NeedsRuling as stop:
                del self._evaluating[depth:]
                question = stop.question
        elif isinstance(self.run.stop, Asked):
            question, self._question_was_expected = self.run.stop.question, True
        else:
            raise Unmet("The rules ask nothing.")
        if question.clause != clause or question.clash:
            raise Unmet(f"The question is another: {question.text} ({question.clause})")

    def expect_output(
        self,
        site: int,
        sort: str,
        source: str,
        places: Sequence[int],
        is_there: bool,
        values: Callable[[], Values],
    ) -> None:
        self._play()
        self.check_nothing_is_open()
        given, *rest = values()
        wanted = _Wanted(places, tuple(rest), is_there)
        match sort:
            case "announcement":
                self._expect_said(str(rest[0]), is_there)
            case "row":
                rows = self._aside(lambda: self.run.consult(lambda: [*self.run.rows(source)]))
                wanted.judge(any, rows, "The report has")
            case "choice":
                wanted.judge(all, self._advice(source, str(given)), "It chooses")
            case "entry":
                entries = (x for input, x in self._entries_of(given) if input == source)
                wanted.judge(any, entries, "The row enters")
            case "refusal":
                with suppress(runtime.Refusal):
                    self._entries_of(given)
                    raise Unmet("The row is taken.")

    def _expect_said(self, text: str, is_there: bool) -> None:
        """Looks among the announcements since the latest line that did something."""
        said = self._said[self._action_start :]
        if any(text in each for each in said) != is_there:
            raise Unmet(f"The table is told: {' '.join(said)}" if said else "Nothing is announced.")

    def _advice(self, input: str, strategy: str) -> list[Values]:
        self._make_way_for(input)
        if not self._aside(lambda: self.run.accepts(input)):
            raise problem(not_taken(input))
        terms = self.machine.INPUTS[input]
        streams = (random.Random(seed).random for seed in range(_DRAWS))
        drawn = (terms.advice[strategy](self.machine, each) for each in streams)
        return [each or (None,) * len(terms.parameters) for each in drawn]

    def _entries_of(self, row: Value) -> list[tuple[str, Values]]:
        self._read = read = list[tuple[str, Values]]()
        try:
            self.machine_class.SHEET(self.machine, row, None, None)
        finally:
            self._read = None
        return read

    def tell(self, text: Callable[[], str], reports: Sequence[str], sums: Sequence[str]) -> None:
        self._play()
        words = text()
        if audience := self._audience:
            self._aside(lambda: audience(self.run, words, reports, sums))

    def answer(self, site: int, value: Value) -> None:
        self._play()
        self._action_start = self._line_start
        self.add_rulings([rulings.answering(self.run, value)])
        self._question_was_expected = False
        self._play()

    def check_nothing_is_open(self) -> None:
        if isinstance(self.run.stop, Asked) and not self._question_was_expected:
            raise runtime.NeedsRuling(self.run.stop.question)

    def _entering(self, input: str, arguments: Callable[[], Values]) -> str:
        """The reason that the entry is refused, if it is."""
        run = self.run
        self._play()
        self._action_start = self._line_start
        self._make_way_for(input)
        if isinstance(run.stop, Asked):
            raise runtime.NeedsRuling(run.stop.question)
        fact = evolve(run.fact_of(input, arguments()), id=next(self._ids))

        refused = self._aside(lambda: run.offer(fact))
        return refused.reason if refused else ""

    def _make_way_for(self, input: str) -> None:
        while not self._aside(lambda: self.run.accepts(input)) and self._choose_by_default():
            pass

    def _choose_by_default(self) -> bool:
        """An example may be older than a choice. No other default step is taken for it."""
        run = self.run
        if run.stop or len(run.steps) > MOST_FACTS:
            return False
        if step := self._aside(lambda: run.default_step(lambda each: each.manner != "default")):
            return not self._aside(partial(run.offer, evolve(step, id=next(self._ids))))
        return False

    def _play(self) -> None:
        self._aside(self.run.play)

    def _aside(self, play: Callable[[], T]) -> T:
        """The game's entries are traced apart from the example's own statements."""
        statements, self._is_playing = self._statements, True
        try:
            return play()
        finally:
            self._is_playing = False
            self.open(Step(""))
            self._statements = statements


def without_identity(value: Value) -> Value:
    """A card that an example spells out equals the entered card that looks the same."""
    if not isinstance(value, tuple):
        return value
    return tuple(map(without_identity, value[:-1] if hasattr(value, "entry_id") else value))
