"""A failed check, with the shortest game that was found to show it."""

from __future__ import annotations

from collections.abc import Sequence

from attrs import frozen

from rulec.checking.fuzzer import check_not_stuck
from rulec.checking.harness import Harness
from rulec.checking.one_game import MonitoredGame, Trial, evaluate_reports
from rulec.checking.shrinking import Attempt, shrink, with_defaults
from rulec.checking.transcript import Transcript, facts_in, rulings_in, transcript_of
from rulec.checking.violations import Check, Violation
from rulec.compiler import CompiledRules
from rulec.diagnostics import Diagnostic
from rulec.engine.facts import Fact, Ruling
from rulec.english import counted


@frozen
class Failure:
    """`steps` is None where no game shows it, as for an example."""

    check: Check
    message: str
    place: str
    hint: str = ""
    steps: Transcript | None = None
    story: Sequence[str] = ()
    example: str | None = None

    @property
    def diagnostic(self) -> Diagnostic:
        if self.steps is None:
            return Diagnostic(self.message, place=self.place, hint=self.hint)
        count = len(facts_in(self.steps))
        told = f"This game of {counted(count, 'entry', 'entries')} shows it:"
        lines = (told, *self.story) if count else ("It happens before any entry is made.",)
        return Diagnostic(self.message, place=self.place, hint="\n".join(lines))


def failure_of(rules: CompiledRules, trial: Trial, budget: int) -> Failure:
    violation = trial.violation
    assert violation

    def replayed(
        facts: Sequence[Fact], rulings: Sequence[Ruling], most: int = 0
    ) -> tuple[Harness, Violation | None]:
        """Gives the violation too, if the game still has it."""
        monitored = MonitoredGame(rules, trial.plan, rulings)
        harness, fuzzer = monitored.harness, monitored.fuzzer

        def play() -> None:
            for fact in with_defaults(harness.run, facts):
                harness.offer(fact)
            fuzzer.leave_advice()
            # A violation at the end needs a whole game, so new entries follow.
            fuzzer.play(harness, most if trial.finished else 0)
            if violation.check == "dead end":
                check_not_stuck(harness.run)
            elif violation.check == "runtime error":
                evaluate_reports(harness.run)
                fuzzer.propose(harness)

        found = monitored.violation_in(play)
        return harness, found if found and found.identity == violation.identity else None

    def retry(facts: Sequence[Fact], rulings: Sequence[Ruling], most: int) -> Attempt:
        harness, found = replayed(facts, rulings, most)
        return Attempt(harness.steps if found else None, harness.run, harness.work)

    steps = shrink(trial.steps, retry, budget) if violation.shrinks and budget else trial.steps
    harness, again = replayed(facts_in(steps), rulings_in(steps))
    steps, message = (harness.steps, again.message) if again else (steps, violation.message)
    return Failure(
        violation.check, message, violation.place, "", steps, transcript_of(steps, harness.run)
    )
