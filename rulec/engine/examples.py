"""Runs a ruleset's examples."""

from __future__ import annotations

import contextlib
import itertools
from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

from attrs import evolve

from rulec import ir, runtime
from rulec.codegen import Build
from rulec.compiler import CompiledRules
from rulec.diagnostics import Diagnostic, RulecError
from rulec.engine import rulings
from rulec.engine.display import words
from rulec.engine.run import Asked, Run
from rulec.engine.trace import Step
from rulec.engine.tracer import Tracer
from rulec.runtime import Value, Values, desks

T = TypeVar("T")


class Outcome(NamedTuple):
    """`fired` holds the cases and statements that the example ran, `stopped_at` its last line."""

    example: ir.Example
    failure: Diagnostic | None
    fired: frozenset[ir.Origin]
    stopped_at: str


def run_examples(rules: CompiledRules) -> list[Outcome]:
    return [run_example(rules, example) for example in rules.ruleset.examples]


def run_example(
    rules: CompiledRules, example: ir.Example, attach: Callable[[Run], None] | None = None
) -> Outcome:
    """`attach` is given the example's game before it starts, to watch it."""
    script = _Script(rules)
    if attach:
        attach(script.run)
    cause = ""
    try:
        script.machine.EXAMPLES[example.name](script.machine)
        script.check_nothing_is_open()
    except runtime.NeedsRuling as stop:
        cause = f"The rules ask the dealer: {stop}"
    except (_Unmet, runtime.Fault, runtime.Refusal, RecursionError) as stop:
        cause = str(stop)
    except RulecError as error:
        first = error.diagnostics[0]
        cause = f"{first.message} {first.place or first.hint}"
    failure = None
    if cause:
        origin = script.line or example.origin
        which = f'The example "{example.name}" of clause {example.origin.clause}'
        message = f"{which} fails at `{origin.words}`. {cause}"
        failure = Diagnostic(message, place=f"{origin.path}:{origin.line}")
    fired = frozenset(script.origins[site] for site in script.fired)
    return Outcome(example, failure, fired, script.line.words if script.line else "")


def unmet_expectations(rules: CompiledRules, example: ir.Example) -> dict[ir.Origin, Value]:
    """What each `expect` gets where it expects otherwise. In a loop it must always get the same."""
    script = _Lenient(rules)
    stops = runtime.NeedsRuling, runtime.Fault, runtime.Refusal, RulecError, RecursionError, _Unmet
    with contextlib.suppress(*stops):
        script.machine.EXAMPLES[example.name](script.machine)
    return {
        script.origins[site]: pairs[0][0]
        for site, pairs in script.results.items()
        if len(set(pairs)) == 1 and len(set(map(_without_identity, pairs[0]))) == 2
    }


class _Unmet(Exception):
    pass


class _Script(Tracer, desks.ExampleDesk):
    """Plays the entries that an example makes, and judges what it expects."""

    def __init__(self, rules: CompiledRules) -> None:
        super().__init__(rules, Build.CHECKING)
        self.line: ir.Origin | None = None
        self.run = Run(self)
        self._ids = itertools.count(1)
        self._is_playing = False
        self._question_was_expected = False

    def begin(self, site: int, uses: Sequence[int]) -> None:
        if not self._is_playing and not self._statements:
            self.line = self.origins[site]
        super().begin(site, uses)

    def enter(self, site: int, input: str, arguments: Callable[[], Values]) -> None:
        if reason := self._entering(input, arguments):
            raise _Unmet(f"The entry is refused: {reason}")

    def expect_refusal(self, site: int, input: str, arguments: Callable[[], Values]) -> None:
        if not self._entering(input, arguments):
            raise _Unmet("The entry is taken.")

    def expect(self, site: int, sides: Callable[[], tuple[Value, Value]]) -> None:
        self._play()
        actual, expected = sides()
        if _without_identity(actual) != _without_identity(expected):
            self.check_nothing_is_open()
            is_claim = expected is True
            raise _Unmet(
                "It is not so." if is_claim else f"It is {words(actual)}, not {words(expected)}."
            )

    def expect_question(self, site: int, clause: str, about: Callable[[], Value] | None) -> None:
        self._play()
        if about:
            depth = len(self._evaluating)
            try:
                raise _Unmet(f"The rules answer {words(about())} and ask nothing.")
            except runtime.NeedsRuling as stop:
                del self._evaluating[depth:]
                question = stop.question
        elif isinstance(self.run.stop, Asked):
            question, self._question_was_expected = self.run.stop.question, True
        else:
            raise _Unmet("The rules ask nothing.")
        if question.clause != clause or question.clash:
            raise _Unmet(f"The question is another: {question.text} ({question.clause})")

    def answer(self, site: int, value: Value) -> None:
        self._play()
        self.add_rulings([rulings.answering(self.run, value)])
        self._question_was_expected = False
        self._play()

    def check_nothing_is_open(self) -> None:
        if isinstance(self.run.stop, Asked) and not self._question_was_expected:
            raise runtime.NeedsRuling(self.run.stop.question)

    def _entering(self, input: str, arguments: Callable[[], Values]) -> str:
        """The reason that the entry is refused, if it is. An example takes no default steps."""
        run = self.run
        self._play()
        if isinstance(run.stop, Asked):
            raise runtime.NeedsRuling(run.stop.question)
        fact = evolve(run.fact_of(input, arguments()), id=next(self._ids))

        refused = self._aside(lambda: run.offer(fact))
        return refused.reason if refused else ""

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


class _Lenient(_Script):
    """Notes each expectation's two sides, and goes on."""

    def __init__(self, rules: CompiledRules) -> None:
        super().__init__(rules)
        self.results: dict[int, list[tuple[Value, Value]]] = {}

    def expect(self, site: int, sides: Callable[[], tuple[Value, Value]]) -> None:
        self._play()
        self.results.setdefault(site, []).append(sides())


def _without_identity(value: Value) -> Value:
    """A card that an example spells out equals the entered card that looks the same."""
    if not isinstance(value, tuple):
        return value
    return tuple(map(_without_identity, value[:-1] if hasattr(value, "entry_id") else value))
