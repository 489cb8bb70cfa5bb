"""The quick half of a review: all that depends on a draft's very text. It runs in a thread."""

from __future__ import annotations

import threading
import time
from collections.abc import Iterable, Sequence
from pathlib import Path

from attrs import Factory, define, evolve

from rulec.book import compose
from rulec.book.document import Paragraph, Row, Section, Table
from rulec.book.provenance import HISTORY
from rulec.book.redline import is_changed
from rulec.compiler import CompiledRules
from rulec.diagnostics import Diagnostic, RulecError
from rulec.versions import Folder
from rulec.workflow import adopting
from rulec.workflow.drafting.example_updates import Mend, mends_of
from rulec.workflow.preview.dated_text import Passage, dated_passages

_PAUSE = 1.0
"""Seconds after one answer in which the next may come, before the draft is read again."""


@define
class Reading:
    """`answered` has the keys of what the dealer has dealt with since it was made."""

    folder: Folder
    draft: Path
    review: adopting.Review | None = None
    redline: Sequence[Section] = ()
    mends: Sequence[Mend] = ()
    passages: Sequence[Passage] = ()
    problems: Sequence[Diagnostic] = ()
    answered: set[str] = Factory(set)

    @property
    def cautions(self) -> list[Diagnostic]:
        """Its warnings, but for the lack of an example, which confirming a case mends."""
        notices = self.review.notices if self.review else ()
        return [x for x in notices if x.severity == "warning" and x.code != adopting.NO_EXAMPLE]


class Reader:
    def __init__(self) -> None:
        self.latest: Reading | None = None
        self._thread: threading.Thread | None = None
        self._answered_at = -_PAUSE

    def note_answer(self, keys: Iterable[str]) -> None:
        self._answered_at = time.monotonic()
        if self.latest:
            self.latest.answered.update(keys)

    def of(self, folder: Folder, draft: Path) -> Reading | None:
        """The latest of this draft. Unless its `folder` is this one, a newer is on its way."""
        latest = self.latest if self.latest and self.latest.draft == draft else None
        is_idle = self._thread is None or not self._thread.is_alive()
        is_answering = time.monotonic() < self._answered_at + _PAUSE
        if is_idle and not is_answering and (latest is None or latest.folder != folder):
            self._thread = threading.Thread(
                target=self._read, args=[folder, draft, latest], daemon=True
            )
            self._thread.start()
        return latest

    def _read(self, folder: Folder, draft: Path, earlier: Reading | None) -> None:
        reading, answered = Reading(folder, draft), set(earlier.answered if earlier else ())
        reading.problems = [Diagnostic("The review broke down.", hint="The terminal says more.")]
        try:
            review = reading.review = adopting.review(
                folder.path, draft.name, None, test_games=0, proves=False
            )
            reading.folder = review.folder
            if review.tests:
                before, after = CompiledRules.of(folder), review.tests.rules
                reading.mends = mends_of(before, after) if review.tests.failed else ()
                reading.passages = dated_passages(
                    before, after, [x.example.name for x in reading.mends]
                )
                reading.redline = redline_of(before, after)
            told = (
                {each.diagnostic.message for each in review.tests.failed} if review.tests else set()
            )
            reading.problems = [
                each for each in review.failures if each.message not in told or not reading.mends
            ]
        except RulecError as error:
            reading.problems = error.diagnostics
        finally:
            # What was answered meanwhile may not be in the text that was read.
            reading.answered = earlier.answered - answered if earlier else set()
            self.latest = reading


def redline_of(before: CompiledRules, after: CompiledRules) -> list[Section]:
    """Each clause that reads differently, with only the paragraphs and rows that do."""
    found = []
    for clause in (x for part in compose.changes(after, before).sections for x in part.sections):
        blocks = [
            evolve(x, rows=tuple(row for row in x.rows if _is_marked(row)))
            if isinstance(x, Table)
            else x
            for x in clause.blocks
            if isinstance(x, Paragraph | Table) and x.mark != HISTORY and is_changed(x)
        ]
        if blocks or is_changed(evolve(clause, blocks=())):
            found.append(evolve(clause, blocks=tuple(blocks)))
    return found


def _is_marked(row: Row) -> bool:
    return any(span.change for cell in row.cells for span in cell)
