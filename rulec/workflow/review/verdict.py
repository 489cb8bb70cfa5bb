"""The review of a draft, which alone says whether it may be adopted. Front ends only draw it."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TypeVar

from attrs import evolve, frozen

from rulec.diagnostics import Diagnostic
from rulec.parallel import Progress
from rulec.serialise import JsonObject, to_json
from rulec.versions import read_folder
from rulec.workflow.drafting.example_updates import Mend
from rulec.workflow.drafting.ruling_outcomes import lapsed
from rulec.workflow.drafting.working_draft import WorkingDraft
from rulec.workflow.folders import own_folder
from rulec.workflow.review.cases import ChangedCase
from rulec.workflow.review.choosing import chosen_draft
from rulec.workflow.review.dated_text import Passage
from rulec.workflow.review.effects import DraftEffects, Effort, effects_of, proved_faults
from rulec.workflow.review.reading import NO_EXAMPLE, DraftReading, read_draft

T = TypeVar("T")

DraftQuestion = Mend | ChangedCase | Passage
"""A finding that the dealer answers. A mend is answered only by changing the draft."""


@frozen
class Review:
    """Both halves of a review, less the questions that are `answered`.

    `draft` is the draft as it stands now, which may be later than the `reading` of it.
    """

    reading: DraftReading
    effects: DraftEffects
    draft: WorkingDraft | None
    answered: frozenset[str] = frozenset()

    @property
    def may_be_adopted(self) -> bool:
        return self.is_current and not (self.questions or self.failures)

    @property
    def is_current(self) -> bool:
        """Whether all of it has been worked out, from the draft as it stands."""
        is_fresh = self.draft is None or self.draft.folder == self.reading.folder
        return is_fresh and (self.effects.is_whole or bool(self.reading.mistakes))

    @property
    def questions(self) -> list[DraftQuestion]:
        return [*self.mends, *self.cases, *self.passages]

    @property
    def mends(self) -> list[Mend]:
        return [each for each in self.reading.mends if each.example.name not in self.answered]

    @property
    def cases(self) -> list[ChangedCase]:
        draft, cases = self.draft, self._unless_taken_back(self.effects.cases or ())
        return [
            x
            for x in cases
            if not (x.name in self.answered or (draft and x.is_kept_in(draft.version)))
        ]

    @property
    def passages(self) -> list[Passage]:
        done = {*self.answered, *(self.draft.notes.upheld if self.draft else ())}
        return [x for x in self._unless_taken_back(self.reading.passages) if x.key not in done]

    @property
    def problems(self) -> list[Diagnostic]:
        """The failures that no question stands for."""
        told = self.reading.failed_examples if self.reading.mends else ()
        return [each for each in self.failures if each not in told]

    @property
    def failures(self) -> list[Diagnostic]:
        """What stops the draft whatever the dealer answers."""
        reading, precedents = self.reading, self.draft.notes.precedents if self.draft else []
        in_games = () if reading.mistakes else self.effects.failures
        found = *lapsed(precedents), *reading.mistakes, *reading.failed_examples, *in_games
        return [*dict.fromkeys(found)]

    @property
    def notices(self) -> list[Diagnostic]:
        return [*self.reading.notices, *self.effects.faults, *self.effects.unread_games]

    @property
    def cautions(self) -> list[Diagnostic]:
        """The reading's warnings, but for the lack of an example, which confirming a case mends."""
        return [x for x in self.reading.notices if x.severity == "warning" and x.code != NO_EXAMPLE]

    def accepting(self, questions: Iterable[DraftQuestion]) -> Review:
        """Says yes to each case and passage among these, and leaves the draft as it is."""
        keys = [
            x.name if isinstance(x, ChangedCase) else x.key
            for x in questions
            if not isinstance(x, Mend)
        ]
        return evolve(self, answered=self.answered.union(keys))

    def to_json(self) -> JsonObject:
        reading, effects, rules = self.reading, self.effects, self.reading.numbered
        return {
            "ruleset": reading.folder.path.name,
            "from": reading.folder.versions[-1],
            "version": rules.version if rules else None,
            "fingerprint": rules.ruleset.fingerprint if rules else None,
            "draft": reading.draft.path if reading.draft else None,
            "passed": not self.failures,
            "failures": [str(each) for each in self.failures],
            "tests": effects.tested.report if effects.tested else None,
            "clauses": [each.to_json() for each in reading.changes],
            "games": [{"game": name, **x.to_json()} for name, x in (effects.games or {}).items()],
            "cases": [each.to_json() for each in self.cases],
            "dated": [each.to_json() for each in self.passages],
            "odds": None if isinstance(effects.odds, str | None) else to_json(effects.odds),
        }

    def _unless_taken_back(self, questions: Sequence[T]) -> Sequence[T]:
        """The older examples that a reversal brings back have said all this before."""
        return () if self.draft and self.draft.notes.takes_back else questions


def review_of(
    ruleset: str | os.PathLike[str],
    draft: str | None = None,
    effort: Effort | None = None,
    progress: Progress = lambda *_: None,
) -> Review:
    """Works out both halves in turn, and changes nothing."""
    folder = read_folder(own_folder(ruleset))
    reading, effects = read_draft(folder, source := chosen_draft(folder, draft)), DraftEffects()
    if reading.after and not reading.mistakes:
        before = reading.before if source else None
        *_, effects = effects_of(before, reading.after, effort or Effort(), progress)
        if not (source or folder.is_locked):
            effects = evolve(effects, faults=proved_faults(None, reading.after))
    return Review(reading, effects, WorkingDraft(folder, Path(source.path)) if source else None)
