"""What the interpreter finds in a random ruleset, as examples would expect it."""

import contextlib

from rulec import ir
from rulec.engine.unparse import literal
from rulec.syntax import quote
from tests import reference

_COLUMNS = "suit", "pips", "note", "shine", "weight", "owner"
ROWS = [
    dict(zip(_COLUMNS, cells, strict=True))
    for cells in (
        ("49ers", 2, "x", 9, 4, "home"),
        ("Off Man", -3, None, 0, None, None),
        ("49ers", 0, None, 1, 0, "away"),
    )
]


def as_csv(cells):
    return ",".join("" if each is None else str(each) for each in cells.values())


def row_of(ruleset, cells):
    return tuple(cells[each.name] for each in ruleset.record["row"].fields)


def claims(ruleset):
    """Pairs of an example's statements: some that hold, and the like of them that do not."""
    for find in (_rows, _announcement, _choice, _entries):
        with contextlib.suppress(reference.Fault):
            yield from find(ruleset, reference.Interpreter(ruleset, None))


def _rows(ruleset, game):
    for report in ruleset.reports:
        type = report.columns[0].type
        for row in game.rows(report)[:1]:
            cell = quote(row[0]) if type == ir.TEXT else literal(ruleset, type, row[0])
            yield tuple(f"expect {x} row of {report.name} with (cell: {cell})" for x in ("a", "no"))


def _announcement(ruleset, game):
    game.happen(ruleset.event["a call is made"], ())
    said = quote(game.announcements[0][1])
    yield tuple(f"then a call is made\nexpect {x} announcement {said}" for x in ("the", "no"))


def _choice(ruleset, game):
    (strategy,) = [each for each in ruleset.strategies if each.name == "plain"]
    suit = next(game.run(strategy.body, {}))[0]
    other = next(each for each in game.keys("suit") if each != suit)
    expect = 'expect the strategy "plain" for a move is made to choose'
    yield f"{expect} {quote(suit)}", f"{expect} {quote(other)}"


def _entries(ruleset, game):
    for cells in ROWS:
        row = literal(ruleset, ir.ROW, values := row_of(ruleset, cells), is_expected=False)
        refusal, entry = f"expect a refusal of {row}", f"expect {row} to enter a chip is seen"
        try:
            ((_, (chip,)),) = game.entries(values)
        except reference.Refusal:
            yield refusal, f"{entry}: (suit: 49ers)"
        else:
            yield f"{entry}: {literal(ruleset, ir.Type('record', 'chip'), chip)}", refusal
