"""Runs a ruleset's examples."""

from __future__ import annotations

import itertools
import random
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple, TypeVar

from attrs import evolve

from rulec import ir, runtime
from rulec.codegen import Build
from rulec.compiler import CompiledRules
from rulec.diagnostics import Diagnostic, RulecError, listed, problem
from rulec.engine import rulings
from rulec.engine.display import compact, words
from rulec.engine.facts import MOST_FACTS
from rulec.engine.run import Asked, Run, not_taken
from rulec.engine.trace import Step
from rulec.engine.tracer import Tracer, UndoLog
from rulec.runtime import Value, Values, desks

T = TypeVar("T")

Audience = Callable[[Run, str, Sequence[str], Sequence[str]], None]
"""Hears each `ir.Tell`: the game as it then stands, the words, the reports and the sums."""

_DRAWS = 20
"""A strategy may use chance, and must make the expected choice every time."""
_UNMET_OUTPUTS = {
    "row": "The report has {}.",
    "entry": "The row enters {}.",
    "refusal": "The row is taken.",
    "choice": "It chooses {}.",
}


class Outcome(NamedTuple):
    """`fired` holds the cases and statements that the example ran, `stopped_at` its last line.

    If it fails before it can judge what it expects, `obstacle` is what stopped it.
    """

    example: ir.Example
    failure: Diagnostic | None
    fired: frozenset[ir.Origin]
    stopped_at: str
    obstacle: Diagnostic | None = None


def run_examples(rules: CompiledRules) -> list[Outcome]:
    return [run_example(rules, example) for example in rules.ruleset.examples]


def may_lapse(ruleset: ir.Ruleset, illustration: ir.Example) -> bool:
    """Whether an amendment came after it. If it then fails, the book just leaves it out."""
    return bool(ruleset.amendments) and illustration.origin.amendment != ruleset.version


def untrue_illustrations(rules: CompiledRules) -> dict[str, Diagnostic]:
    """A notice for each illustration that these rules no longer bear out, by its name."""
    hint = "To keep it, tell it anew with `replace example`, in the logic of that clause."
    return {
        each.name: Diagnostic(
            f'The book leaves out the illustration "{each.name}" of clause {each.origin.clause},'
            " since it is no longer true.",
            hint=hint,
            severity="warning",
        )
        for each in rules.ruleset.illustrations
        if run_example(rules, each).failure
    }


def run_example(
    rules: CompiledRules,
    example: ir.Example,
    attach: Callable[[Run], None] | None = None,
    audience: Audience | None = None,
) -> Outcome:
    """`attach` is given the example's game before it starts, to watch it."""
    script = Script(rules, audience)
    if attach:
        attach(script.run)
    cause, obstacle = "", None
    try:
        script.machine.EXAMPLES[example.name](script.machine)
        script.check_nothing_is_open()
    except runtime.NeedsRuling as stop:
        obstacle = Diagnostic(cause := f"The rules ask the dealer: {stop}")
    except Unmet as stop:
        cause = str(stop)
    except runtime.Refusal as stop:
        obstacle = Diagnostic(cause := str(stop))
    except (runtime.Fault, RecursionError) as stop:
        obstacle = Diagnostic(
            cause := str(stop), place=script.origin.place if script.origin else ""
        )
    except RulecError as error:
        obstacle = error.diagnostics[0]
        cause = f"{obstacle.message} {obstacle.place or obstacle.hint}".strip()
    failure = None
    if cause:
        origin = script.line or example.origin
        which = f'The example "{example.name}" of clause {example.origin.clause}'
        message = f"{which} fails at `{origin.words}`. {cause}"
        failure = Diagnostic(message, place=f"{origin.path}:{origin.line}")
    fired = frozenset(script.origins[site] for site in script.fired)
    return Outcome(example, failure, fired, script.line.words if script.line else "", obstacle)


class Unmet(Exception):
    """An expectation does not hold."""


class Script(Tracer, desks.ExampleDesk, desks.SheetDesk):
    """Plays the entries that an example makes, and judges what it expects."""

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

    @property
    def lately_said(self) -> list[str]:
        """The announcements since the latest line that did something."""
        return self._said[self._action_start :]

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
        given, *wanted = values()
        if sort == "announcement":
            said = self.lately_said
            if any(str(wanted[0]) in each for each in said) != is_there:
                raise Unmet(
                    f"The table is told: {' '.join(said)}" if said else "Nothing is announced."
                )
            return
        outputs = self._outputs(sort, source, given)
        found = [tuple(each[place] for place in places) for each in outputs]
        matches = [without_identity(each) == without_identity(tuple(wanted)) for each in found]
        if (all if sort == "choice" else any)(matches) != is_there:
            shown = (
                each for each, is_match in zip(found, matches, strict=True) if is_match != is_there
            )
            there = listed(
                dict.fromkeys(f"({', '.join(map(compact, x))})" for x in shown), "and", 6
            )
            raise Unmet(_UNMET_OUTPUTS[sort].format(there or "none"))

    def _outputs(self, sort: str, source: str, given: Value) -> list[Values]:
        machine = self.machine
        if sort == "row":
            return self._aside(
                lambda: self.run.consult(lambda: [*machine.REPORTS[source].rows(machine)])
            )
        if sort == "choice":
            self._make_way_for(source)
            if not self._aside(lambda: self.run.accepts(source)):
                raise problem(not_taken(source))
            advise = machine.INPUTS[source].advice[str(given)]
            drawn = (advise(machine, random.Random(seed).random) for seed in range(_DRAWS))
            return [each or (None,) * len(machine.INPUTS[source].parameters) for each in drawn]
        self._read = read = list[tuple[str, Values]]()
        try:
            self.machine_class.SHEET(machine, given, None, None)
        except runtime.Refusal:
            if sort == "entry":
                raise
            return [()]
        finally:
            self._read = None
        return [arguments for input, arguments in read if input == source]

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
