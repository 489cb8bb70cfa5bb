"""Cuts a book's redline down to what a page of the desk shows."""

from __future__ import annotations

from attrs import evolve

from rulec.book import compose
from rulec.book.document import BookRow, BookTable, Paragraph, Section
from rulec.book.provenance import HISTORY
from rulec.book.redline import is_changed
from rulec.compiler import CompiledRules


def redline_of(before: CompiledRules, after: CompiledRules) -> list[Section]:
    """Gives each clause that reads differently, with only the paragraphs and rows that do."""
    found = []
    for clause in (x for part in compose.changes(after, before).sections for x in part.sections):
        blocks = [
            evolve(x, rows=tuple(row for row in x.rows if _is_marked(row)))
            if isinstance(x, BookTable)
            else x
            for x in clause.blocks
            if isinstance(x, Paragraph | BookTable) and x.mark != HISTORY and is_changed(x)
        ]
        if blocks or is_changed(evolve(clause, blocks=())):
            found.append(evolve(clause, blocks=tuple(blocks)))
    return found


def _is_marked(row: BookRow) -> bool:
    return any(span.change for cell in row.cells for span in cell)
