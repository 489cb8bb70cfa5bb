"""A ruleset's tables, laid out for reading and as cards to cut out."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rulec import ir
from rulec.book.document import (
    Block,
    Card,
    Deck,
    Paragraph,
    Row,
    Span,
    Table,
    Text,
    capitalised,
    plain,
)
from rulec.book.provenance import mark_of, name_of

_CUT_OUT = "cards to cut out"
_MOST_COLUMNS = 7


class _Line(NamedTuple):
    """A row's values, and the amendment that wrote it unless that wrote the whole table."""

    keys: tuple[object, ...]
    values: tuple[object, ...]
    amendment: str | None


def table_block(ruleset: ir.Ruleset, table: ir.Table) -> Block | None:
    """Nothing for a kind that only lists its values."""
    columns, lines = _columns(table), _lines(table)
    title = _title(table)
    mark = mark_of(ruleset, ruleset.clause[table.origin.clause].standing, table.origin.amendment)
    if not columns and table.is_kind:
        return None
    if not columns:
        names = ", ".join(_listing(ruleset, line) for line in lines)
        text = Span(f"{title}:", "strong"), Span(f" {names or 'none'}.")
        return Paragraph(text, mark, is_listing=True)
    if len(table.keys) == 1 and _CUT_OUT not in table.marks:
        lines = _gathered(lines)
    if len(table.keys) + len(columns) > _MOST_COLUMNS:
        columns, lines = _condensed(columns, lines)
    header = [capitalised(each.name) for each in (*table.keys, *columns)]
    numeric = [each.type.present == ir.NUMBER for each in (*table.keys, *columns)]
    rows = [[_shown(value) for value in (*line.keys, *line.values)] for line in lines]
    if any(line.amendment for line in lines):
        header.append("Changed by")
        numeric.append(False)
        for row, line in zip(rows, lines, strict=True):
            row.append(capitalised(name_of(ruleset, line.amendment)) if line.amendment else "")
    return Table(plain(title), _row(header), tuple(map(_row, rows)), tuple(numeric), mark)


def decks(ruleset: ir.Ruleset) -> Iterator[Deck]:
    for table in ruleset.tables:
        if _CUT_OUT in table.marks:
            cards = tuple(_card(ruleset, table, line) for line in _lines(table))
            yield Deck(_title(table), table.origin.clause, cards)


def _card(ruleset: ir.Ruleset, table: ir.Table, line: _Line) -> Card:
    cells = list(zip(_columns(table), line.values, strict=True))
    wording = next((column for column, _ in cells if column.type.present == ir.TEXT), None)
    standing = ruleset.clause[table.origin.clause].standing
    return Card(
        " ".join(map(_shown, line.keys)),
        next((_shown(value) for column, value in cells if column is wording), ""),
        tuple(
            (capitalised(column.name), _shown(value))
            for column, value in cells
            if value and column is not wording
        ),
        mark_of(ruleset, standing, line.amendment or table.origin.amendment),
    )


def _title(table: ir.Table) -> str:
    return capitalised(ir.plural(table.name) if table.is_kind else table.name)


def _columns(table: ir.Table) -> list[ir.Variable]:
    return [column for column in table.columns if column.name != ir.ALIASES]


def _lines(table: ir.Table) -> list[_Line]:
    columns = _columns(table)
    return [
        _Line(
            keys,
            tuple(cells[column.name] for column in columns),
            origin.amendment if origin.amendment != table.origin.amendment else None,
        )
        for origin, keys, cells in table.row_of.values()
    ]


def _gathered(lines: list[_Line]) -> list[_Line]:
    """Rows that say the same share one row, if that makes a long table much shorter."""
    alike: dict[tuple[tuple[object, ...], str | None], list[object]] = {}
    for line in lines:
        alike.setdefault((line.values, line.amendment), []).append(line.keys[0])
    if len(lines) < 12 or len(alike) * 3 > len(lines):
        return lines
    return [_Line((tuple(keys),), *shared) for shared, keys in alike.items()]


def _condensed(
    columns: Sequence[ir.Variable], lines: Sequence[_Line]
) -> tuple[list[ir.Variable], list[_Line]]:
    """Too wide a table keeps its fullest columns, and names the rest in one cell for each row."""
    places = range(len(columns))
    filled = {place: sum(bool(line.values[place]) for line in lines) for place in places}
    kept = [place for place in places if filled[place] * 4 >= len(lines) * 3][:4]

    def condense(line: _Line) -> _Line:
        rest = (
            _figure(columns[place].name, line.values[place])
            for place in places
            if place not in kept and line.values[place]
        )
        return line._replace(values=(*(line.values[place] for place in kept), "; ".join(rest)))

    details = ir.Variable("details", ir.TEXT)
    return [*(columns[place] for place in kept), details], list(map(condense, lines))


def _figure(name: str, value: object) -> str:
    return name if value is True else f"{name}: {_shown(value)}"


def _listing(ruleset: ir.Ruleset, line: _Line) -> str:
    name = " ".join(map(_shown, line.keys))
    return f"{name} [{name_of(ruleset, line.amendment)}]" if line.amendment else name


def _row(cells: Sequence[str]) -> Row:
    texts: tuple[Text, ...] = tuple(map(plain, cells))
    return Row(texts)


def _shown(value: object) -> str:
    match value:
        case None | False:
            return ""
        case True:
            return "yes"
        case int():
            return str(value).replace("-", "−")
        case tuple():
            return ", ".join(map(_shown, value))
    return str(value)
