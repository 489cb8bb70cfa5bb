"""Writes the wording that rulec proposes for a draft's passages, as lines of an amendment."""

from __future__ import annotations

from collections.abc import Sequence

from rulec.compiler import CompiledRules
from rulec.versions import Version
from rulec.versions.consolidating import clause_called
from rulec.workflow.drafting import edits
from rulec.workflow.drafting.working_draft import WorkingDraft
from rulec.workflow.passages.differing import missing_words
from rulec.workflow.passages.drafted_book import DraftedBook, Passage
from rulec.workflow.passages.outdated import outdated_passages


def rewording(version: Version, passage: Passage, words: str) -> str:
    """Puts `words` in a passage's place. Only rulec's own proposal may hold any new hole."""
    match passage.sort:
        case "sentence":
            clause = clause_called(version, passage.clause)
            return edits.reword(version, clause, passage.written, words, passage.proposed)
        case "cell":
            table, row, column = passage.place
            return edits.set_cell(version, table, row, column, words)
        case "card":
            return f"put clause {passage.clause} on the table card"


def proposals(book: DraftedBook) -> list[Passage]:
    """Lists the passages that are surely untrue or missing."""
    return [each for each in (*outdated_passages(book), *missing_words(book)) if each.is_sure]


def rewordings(book: DraftedBook, passages: Sequence[Passage]) -> str:
    return "\n".join(rewording(book.text, each, each.proposed) for each in passages)


def reword(draft: WorkingDraft) -> list[str]:
    """Takes every proposal that the dealer has not turned down, and tells how each now reads."""
    book = DraftedBook(CompiledRules.of(draft.folder), draft.compiled())
    if passages := [each for each in proposals(book) if each.key not in draft.notes.upheld]:
        draft.change(rewordings(book, passages), "Rewording the book")
    return [
        f"{x.clause}: {book.as_read(x.proposed) or f'“{x.shown}” is removed.'}" for x in passages
    ]
