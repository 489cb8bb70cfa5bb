"""From a file or pasted text to rows with named cells."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import groupby
from pathlib import Path

from attrs import evolve, field, frozen

from rulec.diagnostics import Diagnostic, RulecError, notice, problem
from rulec.english import listed
from rulec.files import decode, read_bytes
from rulec.tabular.cells import plain
from rulec.tabular.delimited import read_delimited
from rulec.tabular.grid import MOST_BYTES, Grid, Line, over_limit
from rulec.tabular.headers import MOST_COLUMNS, Headings

_LINE_BREAK = re.compile(r",?[ \t\r]*\n[\s,]*")
_NOTES = re.compile(
    r"\b(note|comment|remark|description|desc|detail|info|hit|type|variation|parallel)s?\b", re.I
)
_ZIP = b"PK\x03\x04"
_OLD_OR_LOCKED_WORKBOOK = b"\xd0\xcf\x11\xe0"


@frozen
class Row:
    """`number` is the one that a spreadsheet shows. There is a cell for each column present.

    `filled` has the columns whose cells were looked up, not typed. `remark` is what stands in
    columns for notes that are not read.
    """

    number: int
    cells: Mapping[str, str]
    filled: tuple[str, ...] = field(default=(), eq=False)
    remark: str = field(default="", eq=False)


@frozen
class Table:
    path: str
    columns: tuple[str, ...]
    rows: tuple[Row, ...]
    notices: tuple[Diagnostic, ...] = ()
    sheet: str = field(default="", eq=False)


def read_table(
    path: Path, columns: Mapping[str, Sequence[str]], required: Collection[str] = ()
) -> Table:
    """The table in a file. `columns` maps each wanted column to its other header names."""
    headings = Headings(columns)
    return table_in(read_grids(path, headings), headings, required)


def table_in(
    grids: list[Grid], headings: Headings, required: Collection[str], joins_lines: bool = False
) -> Table:
    """With `joins_lines`, a comma stands for each line break in a cell, as in an address."""
    grid = _only_table(grids, headings, required, grids[0].path if grids else "")
    if joins_lines:
        lines = [(n, [_LINE_BREAK.sub(", ", x.strip()) for x in cells]) for n, cells in grid.lines]
        start = headings.header(grid.lines)[0]
        grid = evolve(
            grid, lines=[x if x[0] <= start else y for x, y in zip(grid.lines, lines, strict=True)]
        )
    return _table(grid, headings, required)


def pasted_grids(text: str, headings: Headings) -> list[Grid]:
    """Text copied from a spreadsheet or a CSV file, header included."""
    place = "the pasted text"
    if len(text) > MOST_BYTES:
        raise over_limit(place, MOST_BYTES, "characters")
    return [read_delimited(decode(text.encode(errors="replace")), place, headings)]


def read_grids(path: Path, headings: Headings) -> list[Grid]:
    """Every sheet of a file, whose kind is told by its contents and not by its name."""
    data = read_bytes(path, MOST_BYTES)
    if data.startswith(_ZIP):
        from rulec.tabular.workbook import read_workbook

        return read_workbook(data, str(path)) or [Grid(str(path), "", [])]
    if data.startswith(_OLD_OR_LOCKED_WORKBOOK):
        raise problem(
            "This is an old XLS workbook, or one with a password.",
            place=str(path),
            hint="Save it as XLSX or CSV, with no password.",
        )
    return [read_delimited(decode(data), str(path), headings)]


def row_list(numbers: Iterable[int]) -> str:
    """Words row numbers, as in `row 3` or `rows 3, 7-9`."""
    ordered = sorted(set(numbers))
    runs = [list(run) for _, run in groupby(enumerate(ordered), lambda pair: pair[1] - pair[0])]
    spans = (f"{run[0][1]}-{run[-1][1]}" if len(run) > 1 else str(run[0][1]) for run in runs)
    return f"{'row' if len(ordered) == 1 else 'rows'} {', '.join(spans)}"


def _only_table(
    grids: list[Grid], headings: Headings, required: Collection[str], path: str
) -> Grid:
    if len(grids) < 2:
        return grids[0] if grids else Grid(path, "", [])
    named = [(grid, headings.named_in(headings.header(grid.lines)[1])) for grid in grids]
    most = max(len(names) for _, names in named)
    fitting = [grid for grid, names in named if required and names.issuperset(required)]
    best = fitting or [grid for grid, names in named if len(names) == most]
    if len(best) > 1 and most and (fitting or not required):
        raise problem(
            f"The sheets {_quoted(grid.sheet for grid in best)} could each be the table to read.",
            place=path,
            hint="Hide or delete the others, or save the right one as CSV.",
        )
    return best[0]


def _table(grid: Grid, headings: Headings, required: Collection[str]) -> Table:
    if not grid.lines:
        raise problem("This table is empty.", place=grid.place)
    number, header = headings.header(grid.lines)
    body = _body(grid, number, header, headings)
    positions = _positions(grid, (number, header), body, headings, required)
    grid.check_calculated(positions.values(), number)
    notices = _left_out(grid, (number, header), body, headings, positions.values())
    notes = [i for i, x in enumerate(header) if _NOTES.search(x) and i not in positions.values()]
    rows = tuple(
        Row(
            line,
            {name: _cell(cells, index) for name, index in positions.items()},
            remark=" ".join(_cell(cells, index) for index in notes),
        )
        for line, cells in body
    )
    return Table(grid.path, tuple(positions), rows, notices, grid.sheet)


def _body(grid: Grid, start: int, header: list[str], headings: Headings) -> list[Line]:
    """The rows under the header, without its repeats where two tables were joined."""
    wanted = [headings.column(cell) for cell in header[:MOST_COLUMNS]]
    first = next((index for index, name in enumerate(wanted) if name), 0)
    body = []
    for number, cells in grid.lines:
        if number <= start:
            continue
        if not headings.column(_cell(cells, first)) or len(headings.named_in(cells)) < 2:
            body.append((number, cells))
        elif any(headings.column(_cell(cells, i)) != name for i, name in enumerate(wanted)):
            raise problem(
                f"This looks like a second header, with other columns than row {start}.",
                place=f"{grid.place}, row {number}",
                hint="Keep one header, and the same order of columns in every row.",
            )
    return body


def _positions(
    grid: Grid, header: Line, body: list[Line], headings: Headings, required: Collection[str]
) -> dict[str, int]:
    """Where each column is, or every reason why the header cannot be trusted."""
    number, cells = header
    if "".join(cells[MOST_COLUMNS:]).strip():
        raise over_limit(grid.place, MOST_COLUMNS, "columns")
    positions: dict[str, int] = {}
    faults: list[tuple[str, str]] = []
    named = headings.named_in(cells)
    absent = [name for name in headings.columns if name not in named]
    for index, heading in enumerate(map(plain, cells[:MOST_COLUMNS])):
        if name := headings.column(heading):
            first = positions.setdefault(name, index)
            if headings.are_ranked and headings.rank(heading) != headings.rank(cells[first]):
                positions[name] = min(first, index, key=lambda x: headings.rank(cells[x]))
            elif first != index and any(_cell(c, first) != _cell(c, index) for _, c in body):
                both = f"{first + 1} (`{plain(cells[first])}`) and {index + 1} (`{heading}`)"
                faults.append((f"Columns {both} both mean `{name}`.", "Rename or delete one."))
        elif named and heading and (meant := headings.misspelt(heading, absent)):
            absent.remove(meant)
            hint = f"Did you mean `{meant}`? If not, give it a name less like that."
            faults.append((f"No column is called {_quoted([heading])}.", hint))
    if not named:
        hint = f"The first row should name the columns: {_quoted(required or headings.columns)}."
        raise problem("This table has no header row.", place=grid.place, hint=hint)
    if missing := [name for name in required if name in absent]:
        hint = f"The header has {_quoted(filter(None, map(plain, cells)))}."
        faults.append((f"There is no column for {_quoted(missing)}.", hint))
    if faults:
        place = f"{grid.place}, row {number}"
        raise RulecError(*(Diagnostic(text, hint=hint, place=place) for text, hint in faults))
    return positions


def _left_out(
    grid: Grid, header: Line, body: list[Line], headings: Headings, read: Collection[int]
) -> tuple[Diagnostic, ...]:
    """A notice of all that is not read. Cells past the end of a text header are an error."""
    start, names = header[0], [plain(cell) for cell in header[1][:MOST_COLUMNS]]
    shifted = "A comma inside a cell moves the rest along: put such a cell in quotation marks."
    if overlong := [number for number, cells in body if "".join(cells[len(names) :]).strip()]:
        place = f"{grid.place}, {row_list(overlong)}"
        raise problem("There are more cells here than headings.", place=place, hint=shifted)
    notices = []

    def tell(message: str, rows: list[int], hint: str = "") -> None:
        if rows:
            place = f"{grid.place}, {row_list(rows)}"
            notices.append(notice(message, hint=hint, place=place))

    unread = [name for index, name in enumerate(names) if name and index not in read]
    if unknown := [name for name in unread if headings.are_ranked or not headings.column(name)]:
        tell(f"Columns that are not read: {_quoted(unknown, len(unknown))}.", [start])
    tell(
        "Cells under no heading are not read.",
        [
            n
            for n, cells in body
            if any(c.strip() for c, h in zip(cells, names, strict=False) if not h)
        ],
    )
    wide = max(2, sum(map(bool, names)) // 2)
    tell(
        "Rows above the header are not read.",
        [n for n, cells in grid.lines if n < start and sum(map(bool, cells)) > wide],
    )
    if len(longer := [n for n, cells in body if len(cells) > len(names)]) < len(body):
        tell("There are more cells here than headings; the last are empty.", longer, shifted)
    return tuple(notices)


def _cell(cells: list[str], index: int) -> str:
    return plain(cells[index]) if index < len(cells) else ""


def _quoted(words: Iterable[str], most: int = 12) -> str:
    return listed((f"`{word[:60]}`" for word in words), "and", most)
