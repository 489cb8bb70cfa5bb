"""The findings on a draft's words and figures, which need no game."""

from __future__ import annotations

from collections.abc import Iterator

from rapidfuzz.distance import OSA

from rulec import ir
from rulec.english import numeral
from rulec.runtime import plain
from rulec.telling.changes import ChangeTeller
from rulec.telling.edits import Edit, RowEdit, ValueEdit, origin_of
from rulec.workflow.passages.differing import differing_passages, missing_words
from rulec.workflow.passages.drafted_book import DraftedBook, Passage
from rulec.workflow.passages.outdated import outdated_passages
from rulec.workflow.review.findings import Finding, Kind

_SHORTEST_NAME, _MOST_SLIPS = 6, 2


def findings_on_words(book: DraftedBook) -> Iterator[Finding]:
    differing = differing_passages(book)
    yield from (_about(book, "words differ", each) for each in differing)
    for passage in outdated_passages(book):
        if passage.key not in {each.key for each in differing}:
            yield _about(book, "note" if passage.sort == "card" else "stale passage", passage)
    yield from (_about(book, "no words", each) for each in missing_words(book))


def findings_on_figures(book: DraftedBook) -> Iterator[Finding]:
    for edit in book.edits:
        if isinstance(edit, ValueEdit) and edit.old.literal and edit.new.literal:
            was, now = edit.old.literal.value, edit.new.literal.value
            if type(was) is int and type(now) is int and now < 0 <= was:
                yield _out_of_range(book, edit, "That is below 0, which it never was before.")
        elif isinstance(edit, RowEdit) and edit.new:
            yield from _cells(book, edit)
            yield from () if edit.old else _lookalikes(book, edit)


def _about(book: DraftedBook, kind: Kind, passage: Passage) -> Finding:
    where, proposal = f"Clause {passage.clause}", book.as_read(passage.proposed)
    if passage.sort == "card":
        text, mend = f"{passage.shown} {passage.why}", "Put it on the card, if players need it."
    elif not passage.written:
        text, mend = f"{where} has new logic, and no words for it.", f"Add this: “{proposal}”"
    else:
        verb = (
            "says"
            if kind == "words differ"
            else "still says"
            if passage.is_sure
            else "may be out of date"
        )
        text = f"{where} {verb}: “{passage.shown}” {passage.why}"
        mend = f"Reword it: “{proposal}”" if proposal else "Remove it."
        if kind == "words differ":
            is_new = passage.proposed != passage.written
            mend = "If the words are right, mend the logic. If not, " + (
                f"reword them: “{proposal}”" if is_new else "reword them."
            )
    return Finding(
        kind, passage.clause, text, mend, passage.is_sure, passage=passage, proposal=proposal
    )


def _cells(book: DraftedBook, edit: RowEdit) -> Iterator[Finding]:
    """A figure that is 0 or less stands out, in a column that has had none such."""
    assert edit.new
    older = book.old.table[edit.table.name]
    for column in (x for x in edit.columns if x in older.columns and x.type.present == ir.NUMBER):
        figures = [x for cell in older.cells(column.name) if type(x := ir.plain_value(cell)) is int]
        now, least = ir.plain_value(edit.new[column.name]), min(figures, default=-1)
        is_modifier = 2 * figures.count(0) > len(figures)
        if type(now) is int and now <= 0 and now < least and least >= 0 and not is_modifier:
            yield _out_of_range(
                book, edit, f"Until now, the least in that column was {numeral(least)}."
            )


def _out_of_range(book: DraftedBook, edit: Edit, why: str) -> Finding:
    told = [x.text for x in ChangeTeller(book.old, book.new).changes([edit])[:1]]
    mend = "Check the figure and its sign."
    return Finding("range", origin_of(edit).clause, " ".join([*told, why]), mend)


def _lookalikes(book: DraftedBook, edit: RowEdit) -> Iterator[Finding]:
    """A new row's name may be a slip for one that the rules have already."""
    name = ir.plain_value(edit.keys[0])
    if not isinstance(name, str) or len(name) < _SHORTEST_NAME:
        return
    known = [str(x) for table in book.old.tables for x in table.values if isinstance(x, str)]
    distances = {
        x: OSA.distance(plain(name), plain(x)) for x in known if not any(map(str.isdigit, x))
    }
    if distances and 0 < min(distances.values()) <= min(_MOST_SLIPS, len(name) // _SHORTEST_NAME):
        nearest = min(distances, key=distances.__getitem__)
        text = f"The new row is for “{name}”, and the rules already know “{nearest}”."
        mend = (
            "If they are the same, mend the spelling: the row applies only to the name that it has."
        )
        yield Finding("spelling", edit.table.origin.clause, text, mend, stops=False)
