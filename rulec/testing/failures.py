"""A failed check, with the shortest game that was found to show it."""

from __future__ import annotations

from collections.abc import Sequence

from attrs import frozen

from rulec.compiler import Rules
from rulec.diagnostics import Diagnostic
from rulec.games.facts import Fact, Ruling
from rulec.testing.flaws import Check, Flaw
from rulec.testing.shrinking import Attempt, shrink, with_defaults
from rulec.testing.stories import Steps, facts_in, rulings_in, story_of
from rulec.testing.trial import Examination, Trial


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
    flaw, steps = trial.flaw, trial.steps
    assert flaw
    identity = flaw.identity

    def retry(facts: Sequence[Fact], rulings: Sequence[Ruling], most: int) -> Attempt:
        examination = Examination(rules, trial.plan, rulings)
        found = _replay(examination, facts, most if trial.finished else 0)
        is_same = found is not None and found.identity == identity
        return Attempt(examination.sitting.steps if is_same else None, examination.sitting.work)

    if flaw.shrinks and budget:
        steps = shrink(steps, retry, budget)
    retold = Examination(rules, trial.plan, rulings_in(steps))
    again = _replay(retold, facts_in(steps), 0)
    if again and again.identity == identity and flaw.shrinks:
        flaw, steps = again, retold.sitting.steps
    return Failure(
        flaw.check, flaw.message, flaw.place, "", steps, story_of(steps, retold.sitting.run)
    )


def _replay(examination: Examination, facts: Sequence[Fact], most: int) -> Flaw | None:
    """A flaw at the end needs a whole game, so new entries follow, up to `most` in all."""
    sitting, improviser = examination.sitting, examination.improviser
    run = sitting.run

    def play() -> None:
        for fact in with_defaults(run, facts):
            sitting.offer(fact)
        improviser.stray()
        improviser.play(sitting, most)
        if not run.is_over and all(each.can_wait for each in run.accepted()):
            improviser.play(sitting, len(sitting.facts) + 100)

    return examination.flaw_in(play)
