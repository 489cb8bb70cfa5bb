"""What is printed to play with: cards to cut out, boards, and sheets to fill in."""

from __future__ import annotations

from collections.abc import Iterator

from rulec import ir
from rulec.book.document import (
    BookRow,
    BookTable,
    CutOutCard,
    CutOutDeck,
    Paragraph,
    Printout,
    plain,
)
from rulec.book.drawing.pictures import blank_track
from rulec.book.provenance import mark_of
from rulec.book.tables import grid_of, title_of, undescribed
from rulec.compiler import CompiledRules
from rulec.engine.descriptions import describer_of, descriptions
from rulec.engine.run import fold
from rulec.english import capitalised
from rulec.live import board


def decks(rules: CompiledRules) -> Iterator[CutOutDeck]:
    for table in rules.ruleset.tables:
        if ir.CUT_OUT in table.marks:
            cards = tuple(_cards(rules, table))
            yield CutOutDeck(
                title_of(table), capitalised(table.keys[0].name), table.origin.clause, cards
            )


def printouts(rules: CompiledRules) -> Iterator[Printout]:
    ruleset = rules.ruleset
    for widget in ruleset.widgets:
        if ir.TO_PRINT in widget.places and widget.form == "track":
            panel = board.panel_of(fold(rules, []), widget.report)
            yield from [Printout(panel.title, blank_track(panel))] if panel.rows else ()
    if sheets := [_sheet(each) for each in ruleset.tables if ir.FILL_IN in each.marks]:
        yield Printout(sheets[0].title[0].text, tables=tuple(sheets))


def _sheet(table: ir.Table) -> BookTable:
    grid = grid_of(table)
    header = BookRow(tuple(plain(capitalised(each.name)) for each in grid.keys + grid.columns))
    rows = tuple(BookRow(tuple(map(plain, line.keys + line.cells))) for line in grid.lines)
    return BookTable(plain(title_of(table)), header, rows, (False,) * len(header.cells))


def _cards(rules: CompiledRules, table: ir.Table) -> Iterator[CutOutCard]:
    ruleset, described = rules.ruleset, descriptions(rules, table.name)
    grid, home = undescribed(ruleset, table), ruleset.clause[table.origin.clause]
    wording = None if describer_of(ruleset, table.name) else table.wording
    for line in grid.lines:
        title, cells = " ".join(line.keys), dict(zip(grid.columns, line.cells, strict=True))
        own, about = cells.pop(wording) if wording else "", described.get(title)
        yield CutOutCard(
            title,
            "\n".join(about.sentences) if about else own,
            tuple((capitalised(c.name), words) for c, words in cells.items() if words.strip("0")),
            about.clauses if about else (home.id,),
            mark_of(ruleset, home.standing, line.amendment or table.origin.amendment),
            tuple(
                Paragraph(plain(text), mark_of(ruleset, each.standing, each.origin.amendment))
                for each, text in (about.rules if about else ())
            ),
        )
