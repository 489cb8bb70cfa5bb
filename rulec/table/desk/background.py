"""Reads a draft again in a thread after each change, so that no page waits for it."""

from __future__ import annotations

import threading
import time
from collections.abc import Iterable, Sequence
from pathlib import Path

from attrs import Factory, define

from rulec.book.document import Section
from rulec.diagnostics import Diagnostic, RulecError
from rulec.table.desk.redlining import redline_of
from rulec.workflow.drafting.working_draft import WorkingDraft
from rulec.workflow.review.reading import DraftReading, read_draft

_PAUSE = 1.0
"""Seconds after one answer in which the next may come, before the draft is read again."""


@define
class LatestReading:
    """`answered` has the keys of what the dealer has dealt with since it was made."""

    path: Path
    reading: DraftReading
    redline: Sequence[Section] = ()
    answered: set[str] = Factory(set)
    is_being_answered: bool = False


class BackgroundReader:
    def __init__(self) -> None:
        self._latest: LatestReading | None = None
        self._thread: threading.Thread | None = None
        self._answered_at = -_PAUSE

    def note_answer(self, keys: Iterable[str]) -> None:
        self._answered_at = time.monotonic()
        if self._latest:
            self._latest.answered.update(keys)
            self._latest.is_being_answered = True

    def of(self, draft: WorkingDraft) -> LatestReading | None:
        """Gives the latest reading of this draft, and starts another if that is out of date."""
        latest = self._latest if self._latest and self._latest.path == draft.path else None
        if latest and latest.reading.folder != draft.folder and not latest.is_being_answered:
            latest = None  # It was changed elsewhere, or is another draft under the same name.
        if latest and latest.reading.folder.versions != draft.folder.versions:
            latest = None

        is_idle = self._thread is None or not self._thread.is_alive()
        is_answering = time.monotonic() < self._answered_at + _PAUSE
        is_stale = latest is None or latest.reading.folder != draft.folder
        if is_idle and is_stale and not is_answering:
            self._thread = threading.Thread(target=self._read, args=[draft, latest], daemon=True)
            self._thread.start()
        return latest

    def _read(self, draft: WorkingDraft, earlier: LatestReading | None) -> None:
        answered, answered_at = set(earlier.answered if earlier else ()), self._answered_at
        broken = Diagnostic("The review broke down.", hint="The terminal says more.")
        latest = LatestReading(draft.path, DraftReading(draft.folder, draft.source))
        latest.reading.fail([broken])
        try:
            reading = read_draft(draft.folder, draft.source)
            if reading.before and reading.after and reading.compiles:
                latest.redline = redline_of(reading.before, reading.after)
            latest.reading = reading
        except RulecError as error:
            latest.reading.fail(error.diagnostics)
        finally:
            # What was answered meanwhile may not be in the text that was read.
            latest.answered = earlier.answered - answered if earlier else set()
            latest.is_being_answered = self._answered_at != answered_at
            self._latest = latest
