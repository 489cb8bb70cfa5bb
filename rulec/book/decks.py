"""The tables marked `cards to cut out`, as a card for each row."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping

from rulec import ir
from rulec.book.document import Card, Deck
from rulec.book.provenance import mark_of
from rulec.book.tables import CUT_OUT, grid_of, title_of
from rulec.engine.display import capitalised


def decks(ruleset: ir.Ruleset, prose: Mapping[ir.Paragraph, str]) -> Iterator[Deck]:
    for table in ruleset.tables:
        if CUT_OUT in table.marks:
            cards = tuple(_cards(ruleset, table, prose))
            yield Deck(title_of(table), capitalised(table.keys[0].name), table.origin.clause, cards)


def _cards(
    ruleset: ir.Ruleset, table: ir.Table, prose: Mapping[ir.Paragraph, str]
) -> Iterator[Card]:
    grid, home = grid_of(table), ruleset.clause[table.origin.clause]
    wording = next((column for column in grid.columns if column.type.present == ir.TEXT), None)
    neighbours = {
        clause.id: " ".join(prose[each] for each in clause.paragraphs)
        for clause in ruleset.clauses
        if clause.part == home.part and clause is not home and clause.standing != "machinery"
    }
    for line in grid.lines:
        title, cells = " ".join(line.keys), dict(zip(grid.columns, line.cells, strict=True))
        mention = re.compile(rf"(?<![\w-]){re.escape(title)}(?![\w-])")
        yield Card(
            title,
            cells.pop(wording) if wording else "",
            tuple((capitalised(c.name), words) for c, words in cells.items() if words.strip("0")),
            tuple(id for id, text in neighbours.items() if mention.search(text)),
            mark_of(ruleset, home.standing, line.amendment or table.origin.amendment),
        )
