"""Runs a ruleset's examples, and fills in the values in its prose."""

from __future__ import annotations

import contextlib
import itertools
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from attrs import evolve

from rulec import ir, runtime
from rulec.codegen import Build
from rulec.compiler import Rules
from rulec.diagnostics import Diagnostic, RulecError
from rulec.engine import rulings
from rulec.engine.run import Asked, Refused, Run
from rulec.engine.trace import Step
from rulec.engine.tracer import Tracer

T = TypeVar("T")


class Outcome(NamedTuple):
    """`fired` holds the cases and statements that the example ran, `stopped_at` its last line."""

    example: ir.Example
    failure: Diagnostic | None
    fired: frozenset[ir.Origin]
    stopped_at: str


def run_examples(rules: Rules) -> list[Outcome]:
    return [run_example(rules, example) for example in rules._ir.examples]


def run_example(
    rules: Rules, example: ir.Example, attach: Callable[[Run], None] | None = None
) -> Outcome:
    """`attach` is given the example's game before it starts, to watch it."""
    script = _Script(rules)
    if attach:
        attach(script._run)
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
    fired = frozenset(script.program.origins[site] for site in script.fired)
    return Outcome(example, failure, fired, script.line.words if script.line else "")


def unmet_expectations(rules: Rules, example: ir.Example) -> dict[ir.Origin, Any]:
    """What each `expect` gets where it expects otherwise. In a loop it must always get the same."""
    script = _Lenient(rules)
    stops = runtime.NeedsRuling, runtime.Fault, runtime.Refusal, RulecError, RecursionError, _Unmet
    with contextlib.suppress(*stops):
        script.machine.EXAMPLES[example.name](script.machine)
    return {
        script.program.origins[site]: pairs[0][0]
        for site, pairs in script.results.items()
        if len(set(pairs)) == 1 and len(set(map(_without_identity, pairs[0]))) == 2
    }


def prose_of(rules: Rules) -> dict[ir.Paragraph, str]:
    """Each paragraph's text, with its holes filled from the logic."""
    run = Run(Tracer(rules, Build.CHECKING))
    texts = run.consult(lambda: type(run.machine).PROSE(run.machine))
    return dict(zip(rules._ir.paragraphs, texts, strict=True))


class _Unmet(Exception):
    pass


class _Script(Tracer):
    """Plays the entries that an example makes, and judges what it expects."""

    def __init__(self, rules: Rules) -> None:
        super().__init__(rules, Build.CHECKING)
        self.line: ir.Origin | None = None
        self._run = Run(self)
        self._ids = itertools.count(1)
        self._is_playing = False
        self._question_was_expected = False

    def begin(self, site: int) -> None:
        if not self._is_playing and not self._statements:
            self.line = self.program.origins[site]
        super().begin(site)

    def enter(self, site: int, input: str, arguments: Callable[[], tuple[Any, ...]]) -> None:
        if reason := self._entering(input, arguments):
            raise _Unmet(f"The entry is refused: {reason}")

    def expect_refusal(
        self, site: int, input: str, arguments: Callable[[], tuple[Any, ...]]
    ) -> None:
        if not self._entering(input, arguments):
            raise _Unmet("The entry is taken.")

    def expect(self, site: int, sides: Callable[[], tuple[Any, Any]]) -> None:
        self._play()
        actual, expected = sides()
        if _without_identity(actual) != _without_identity(expected):
            self.check_nothing_is_open()
            is_claim = expected is True
            raise _Unmet(
                "It is not so."
                if is_claim
                else f"It is {runtime.show(actual)}, not {runtime.show(expected)}."
            )

    def expect_question(self, site: int, clause: str, about: Callable[[], Any] | None) -> None:
        self._play()
        if about:
            depth = len(self._evaluating)
            try:
                raise _Unmet(f"The rules answer {runtime.show(about())} and ask nothing.")
            except runtime.NeedsRuling as stop:
                del self._evaluating[depth:]
                question = stop.question
        elif isinstance(self._run.stop, Asked):
            question, self._question_was_expected = self._run.stop.question, True
        else:
            raise _Unmet("The rules ask nothing.")
        if question.clause != clause or question.clash:
            raise _Unmet(f"The question is another: {question.text} ({question.clause})")

    def answer(self, site: int, value: Any) -> None:
        self._play()
        self.add_rulings([rulings.answering(self._run, value)])
        self._question_was_expected = False
        self._play()

    def check_nothing_is_open(self) -> None:
        if isinstance(self._run.stop, Asked) and not self._question_was_expected:
            raise runtime.NeedsRuling(self._run.stop.question)

    def _entering(self, input: str, arguments: Callable[[], tuple[Any, ...]]) -> str:
        """The reason that the entry is refused, if it is. An example takes no default steps."""
        run = self._run
        self._play()
        if isinstance(run.stop, Asked):
            raise runtime.NeedsRuling(run.stop.question)
        fact = evolve(run.fact_of(input, arguments()), id=next(self._ids))

        def refusal() -> str:
            if not run.accepts(input):
                return f"The game does not take `{input}` now."
            run.play([fact])
            if run.parked:
                return run.why_parked(run.parked.pop())
            if isinstance(run.stop, Refused):
                run.unplayed.clear()
                return run.stop.reason
            return ""

        return self._aside(refusal)

    def _play(self) -> None:
        self._aside(self._run.play)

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

    def __init__(self, rules: Rules) -> None:
        super().__init__(rules)
        self.results: dict[int, list[tuple[Any, Any]]] = {}

    def expect(self, site: int, sides: Callable[[], tuple[Any, Any]]) -> None:
        self._play()
        self.results.setdefault(site, []).append(sides())


def _without_identity(value: Any) -> Any:
    """A card that an example spells out equals the entered card that looks the same."""
    if not isinstance(value, tuple):
        return value
    return tuple(map(_without_identity, value[:-1] if hasattr(value, "entry_id") else value))
