"""The review of a draft, which alone says whether it may be adopted. Front ends only draw it."""

from __future__ import annotations

import functools
import os
from collections.abc import Collection, Generator, Sequence
from contextlib import suppress
from pathlib import Path

from attrs import Factory, evolve, frozen

from rulec.diagnostics import Diagnostic, RulesError, problem
from rulec.english import counted
from rulec.parallel import Progress, cores, pool
from rulec.serialise import JsonObject, to_json
from rulec.versions import fingerprint, read_folder
from rulec.workflow.drafting.ruling_outcomes import lapsed
from rulec.workflow.drafting.working_draft import WorkingDraft
from rulec.workflow.folders import own_folder
from rulec.workflow.review import failures
from rulec.workflow.review.cases import ChangedCase
from rulec.workflow.review.choosing import chosen_draft
from rulec.workflow.review.effects import DraftEffects, Effort, Tested, effects_of, tests_of
from rulec.workflow.review.findings import Finding
from rulec.workflow.review.proofs import new_mistakes
from rulec.workflow.review.reading import DraftReading, compile_draft, read_compiled


@frozen
class Review:
    """The three parts of a review, as far as they have come.

    `draft` is the draft as it stands now, which may be later than the `reading` of it. The dealer
    has `accepted` the findings with these keys, besides those in the draft's notes. Those that
    are `settled` have been mended since the reading.

    """

    reading: DraftReading
    draft: WorkingDraft | None
    effects: DraftEffects = Factory(DraftEffects)
    tested: Tested | None = None
    accepted: frozenset[str] = frozenset()
    settled: frozenset[str] = frozenset()

    @property
    def may_be_adopted(self) -> bool:
        return self.is_current and not self.obstacles

    @property
    def is_current(self) -> bool:
        """Whether every finding is in, for the draft as it stands."""

        is_whole = self.effects.is_examined and self.tested is not None
        return self._is_fresh and (is_whole or not self.reading.compiles)

    @property
    def findings(self) -> list[Finding]:
        """Lists them by number. One that stops keeps its number as more come in."""
        precedents = self.draft.notes.precedents if self.draft else []
        found = [*map(failures.of_mistake, lapsed(precedents)), *self.reading.findings]
        if self.reading.compiles:
            found += (*self.effects.findings, *(self.tested.findings if self.tested else ()))
        if self.draft and self.draft.notes.takes_back:
            # The words and figures that a reversal brings back were adopted once already.
            found = [each for each in found if not each.can_be_accepted]
        first: dict[str, Finding] = {}
        for each in (x for x in found if x.key not in self.settled):
            first.setdefault(each.key, each)
        return sorted(first.values(), key=lambda each: not each.stops)

    @property
    def obstacles(self) -> list[Finding]:
        return [each for each in self.findings if each.stops and not self.is_accepted(each)]

    @property
    def waived(self) -> list[Finding]:
        """The findings that would stop the draft, had the dealer not accepted them."""
        return [each for each in self.findings if each.stops and self.is_accepted(each)]

    @property
    def remarks(self) -> list[Finding]:
        return [each for each in self.findings if not (each.stops or self.is_accepted(each))]

    @property
    def cases(self) -> list[ChangedCase]:
        """Those that the draft does not have as examples yet."""
        draft = self.draft
        return [x for x in self.effects.cases or () if not (draft and x.is_kept_in(draft.version))]

    @property
    def notices(self) -> list[Diagnostic]:
        """What concerns whoever writes logic, or other files."""
        proved = (x.diagnostic for x in self.findings if x.diagnostic and not x.stops)
        return [*self.reading.notices, *proved, *self.effects.unread_games]

    @property
    def failures(self) -> list[Diagnostic]:
        """What no acceptance can pass, as an author would be told it."""
        told = (x.diagnostic for x in self.obstacles if x.diagnostic)
        return [*dict.fromkeys((*self.reading.failed_examples, *told))]

    @functools.cached_property
    def _is_fresh(self) -> bool:
        """A title or a reason may have been saved since: neither is reviewed."""
        draft, after = self.draft, self.reading.after
        if draft is None or draft.folder == self.reading.folder:
            return True
        with suppress(RulesError):
            is_alike = after is not None and after.ruleset.fingerprint == fingerprint(draft.version)
            return is_alike and draft.folder.texts() == self.reading.folder.texts()
        return False

    def is_accepted(self, finding: Finding) -> bool:
        upheld = self.draft.notes.upheld if self.draft else ()
        return finding.can_be_accepted and (finding.key in self.accepted or finding.key in upheld)

    def accepting(self, numbers: Collection[int]) -> Review:
        findings = dict(enumerate(self.findings, 1))
        for number in numbers:
            if number not in findings:
                has = counted(len(findings), "finding")
                raise problem(
                    f"There is no finding {number} to accept.", hint=f"The review has {has}."
                )
        return evolve(self, accepted=self.accepted.union(findings[each].key for each in numbers))

    def to_json(self) -> JsonObject:
        reading, effects, rules = self.reading, self.effects, self.reading.after
        return {
            "ruleset": reading.folder.path.name,
            "from": reading.folder.versions[-1],
            "version": reading.version if rules else None,
            "fingerprint": rules.ruleset.fingerprint if rules else None,
            "draft": reading.draft.path if reading.draft else None,
            "changes": list(reading.summary),
            "reach": list(effects.reach),
            "findings": [
                {
                    "number": number,
                    **x.to_json(),
                    "stops": x in self.obstacles,
                    "accepted": self.is_accepted(x),
                }
                for number, x in enumerate(self.findings, 1)
            ],
            "cases": [each.to_json() for each in self.cases],
            "passed": not self.failures,
            "failures": [str(each) for each in self.failures],
            "tests": self.tested.report if self.tested else None,
            "clauses": [each.to_json() for each in reading.changes],
            "games": [{"game": name, **x.to_json()} for name, x in (effects.games or {}).items()],
            "dated": [each.passage.to_json() for each in self.findings if each.passage],
            "odds": None if isinstance(effects.odds, str | None) else to_json(effects.odds),
        }


def reviewing(
    ruleset: str | os.PathLike[str],
    draft: str | None = None,
    effort: Effort | None = None,
    progress: Progress = lambda *_: None,
) -> Generator[Review]:
    """Yields the quick findings, and then the whole review. It changes nothing."""
    folder, effort = read_folder(own_folder(ruleset)), effort or Effort()
    reading = compile_draft(folder, source := chosen_draft(folder, draft))
    working = WorkingDraft(folder, Path(source.path)) if source else None
    before, after = reading.before, reading.after
    if before is None or after is None:
        yield Review(reading, working)
        return
    with pool(1 if effort.test_games else min(2, cores())) as executor:
        testing = executor.submit(tests_of, after, effort) if executor else None
        yield (review := Review(read_compiled(reading), working))
        if not reading.compiles:
            return
        if source:
            *_, effects = effects_of(before, after, effort, progress)
        else:
            proved: Sequence[Finding] = (
                []
                if folder.is_locked
                else [failures.of_claim(x) for x in new_mistakes(None, after)]
            )
            effects = DraftEffects(
                [evolve(x, kind="note", stops=False) for x in proved], is_examined=True
            )
        progress("Testing", 0, 1)
        tested = testing.result() if testing else tests_of(after, effort, progress)
    yield evolve(review, effects=effects, tested=tested)
