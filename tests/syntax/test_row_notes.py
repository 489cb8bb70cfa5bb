"""A `#` after a table's last column starts a note. Within the columns it is part of a cell."""

import pytest

from rulec.diagnostics import Source
from rulec.syntax import formatted, read_tree
from rulec.versions import Texts, assemble

HEADING = 'ruleset shop "Shop" version 1.0\n\nclause 1 "Stock"\n    table stock\n'
NOTED = """\
        | item: text | rank: text | # Sorted | by hand.
        |---|---|   # Ruled off.
        |Kite|#1|# Sells "best" | in May |
        | #2 pencil | # of 12 |
        | Yo-yo | #3
        | Top |  |  # No rank.
"""
ROWS = [["Kite", "#1"], ["#2 pencil", "# of 12"], ["Yo-yo", "#3"], ["Top", ""]]


def rows(text, *amendments):
    sources = [Source(f"{number}.rules", each) for number, each in enumerate((text, *amendments))]
    (grid,) = (each.grid for each in assemble(Texts((sources[0],), (*sources[1:],))).rules)
    return [grid.texts(row) for row in grid.rows]


def test_notes_are_no_cells_and_cells_are_no_notes():
    assert rows(HEADING + NOTED) == ROWS
    notes = [each.text for each in read_tree(Source("", HEADING + NOTED)).comments]
    assert notes == [
        "# Sorted | by hand.",
        "# Ruled off.",
        '# Sells "best" | in May |',
        "# No rank.",
    ]


def test_formatting_keeps_each_note_on_its_row():
    text = formatted(Source("", HEADING + NOTED))
    assert [line.strip() for line in text.removeprefix(HEADING).splitlines()] == [
        "| item: text | rank: text |  # Sorted | by hand.",
        "|------------|------------|  # Ruled off.",
        '| Kite       | #1         |  # Sells "best" | in May |',
        "| #2 pencil  | # of 12    |",
        "| Yo-yo      | #3         |",
        "| Top        |            |  # No rank.",
    ]
    assert rows(text) == ROWS and formatted(Source("", text)) == text


@pytest.mark.parametrize("language", ["", "language 2\n"])
def test_each_block_of_rows_has_its_own_number_of_columns(language):
    amendment = f"""{language}amendment 1.1 "Spring"
    amend clause 1
        repeal rows of stock
            | item |
            | Top  |  # Discontinued.
        add rows to stock
            | item | rank |
            | Hoop | #4   |  # New.
"""
    assert rows(HEADING + NOTED, amendment) == [*ROWS[:3], ["Hoop", "#4"]]
