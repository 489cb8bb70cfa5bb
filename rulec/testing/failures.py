"""A failed check, with the shortest game that was found to show it."""

from __future__ import annotations

from collections.abc import Sequence

from attrs import frozen

from rulec.compiler import Rules
from rulec.diagnostics import Diagnostic
from rulec.games.facts import Fact, Ruling
from rulec.testing.flaws import Check, Flaw
from rulec.testing.improviser import check_way_on
from rulec.testing.shrinking import Attempt, shrink, with_defaults
from rulec.testing.sitting import Sitting
from rulec.testing.stories import Steps, facts_in, rulings_in, story_of
from rulec.testing.trial import Examination, Trial, look_at


@frozen
class Failure:
    """`steps` is None where no game shows it, as for an example."""

    check: Check
    message: str
    place: str
    hint: str = ""
    steps: Steps | None = None
    story: Sequence[str] = ()

    @property
    def diagnostic(self) -> Diagnostic:
        if self.steps is None:
            return Diagnostic(self.message, place=self.place, hint=self.hint)
        count = len(facts_in(self.steps))
        told = f"This game of {count:,} {'entry' if count == 1 else 'entries'} shows it:"
        lines = (told, *self.story) if count else ("It happens before any entry is made.",)
        return Diagnostic(self.message, place=self.place, hint="\n".join(lines))


def failure_of(rules: Rules, trial: Trial, budget: int) -> Failure:
    flaw = trial.flaw
    assert flaw

    def replayed(
        facts: Sequence[Fact], rulings: Sequence[Ruling], most: int = 0
    ) -> tuple[Sitting, Flaw | None]:
        """With the flaw, if the game still has it."""
        examination = Examination(rules, trial.plan, rulings)
        sitting, improviser = examination.sitting, examination.improviser

        def play() -> None:
            for fact in with_defaults(sitting.run, facts):
                sitting.offer(fact)
            improviser.stray()
            # A flaw at the end needs a whole game, so new entries follow.
            improviser.play(sitting, most if trial.finished else 0)
            if flaw.check == "dead end":
                check_way_on(sitting.run)
            elif flaw.check == "runtime error":
                look_at(sitting.run)
                improviser.propose(sitting)

        found = examination.flaw_in(play)
        return sitting, found if found and found.identity == flaw.identity else None

    def retry(facts: Sequence[Fact], rulings: Sequence[Ruling], most: int) -> Attempt:
        sitting, found = replayed(facts, rulings, most)
        return Attempt(sitting.steps if found else None, sitting.run, sitting.work)

    steps = shrink(trial.steps, retry, budget) if flaw.shrinks and budget else trial.steps
    sitting, again = replayed(facts_in(steps), rulings_in(steps))
    steps, message = (sitting.steps, again.message) if again else (steps, flaw.message)
    return Failure(flaw.check, message, flaw.place, "", steps, story_of(steps, sitting.run))
