"""The rows of kinds and tables, and the amendments that change them."""

from __future__ import annotations

from collections.abc import Callable

from attrs import evolve

from rulec.diagnostics import Label, did_you_mean, mistake
from rulec.english import listed
from rulec.runtime import plain
from rulec.syntax import Node, ast, fold, parse_heading, split_cells
from rulec.versions.model import RuleGrid, TableRow

_Key = tuple[str, ...]


def read_grid(node: ast.Table, amendment: str | None) -> RuleGrid:
    lines = node.all("ROW")
    if not lines:
        name, values = node.named, node.values
        rows = (TableRow({fold(name.text): value}, value, amendment) for value in values)
        return RuleGrid((ast.ColumnHeading("heading", (name,), "", name.span),), 1, tuple(rows))
    headings = _headings(lines[0])
    names = [fold(heading.name) for heading in headings]
    keys = node.find("keys")
    if keys and [fold(key.text) for key in keys.children] != names[: len(keys.children)]:
        hint = "Put the key columns first, in this order."
        raise mistake(keys.span, "These are not the table's first columns.", hint)
    return RuleGrid(headings, len(keys.children) if keys else 1, _rows(lines, names, amendment))


def edit_grid(
    grid: RuleGrid, edit: Node, amendment: str, superseding: Callable[[Node, Node], None]
) -> RuleGrid:
    """Applies `add rows to`, `replace rows of` or `repeal rows of`.

    `superseding` is told of each row that removes a cell, and of that cell.
    """
    lines = edit.all("ROW")
    names = []
    if not any(
        fold(cell.text).partition(":")[0].strip() in grid.columns for cell in split_cells(lines[0])
    ):
        hint = f"Put this line above it: | {' | '.join(each.name for each in grid.headings)} |"
        raise mistake(lines[0].span, "The first line here must name the columns.", hint)
    for heading in _headings(lines[0]):
        if fold(heading.name) not in grid.columns:
            columns = listed((f"`{each.name}`" for each in grid.headings), "and")
            hint = did_you_mean(heading.name, grid.columns, f"Its columns are {columns}.")
            raise mistake(heading.span, f"`{edit.name}` has no column `{heading.name}`.", hint)
        names.append(fold(heading.name))
    for key in grid.columns[: grid.key_count]:
        if key not in names:
            hint = "The first line names the columns, and the key says which row is meant."
            raise mistake(lines[0].span, f"The key column `{key}` is missing.", hint)
    changes = _rows(lines, names, amendment)
    if not changes:
        raise mistake(lines[0].span, "This changes nothing.", "Write the rows under this line.")
    if edit.kind == "add_rows":
        at = _place_in(grid, edit)
        return evolve(grid, rows=grid.rows[:at] + changes + grid.rows[at:])
    rows: list[TableRow | None] = list(grid.rows)
    places = {_key(grid, row): place for place, row in enumerate(grid.rows)}
    earlier: dict[_Key, TableRow] = {}
    for change in changes:
        wanted = grid.name_of(change)
        if (first := earlier.setdefault(_key(grid, change), change)) is not change:
            message, other = (
                f"The row `{wanted}` is here twice.",
                Label(first.node.span, "the first"),
            )
            raise mistake(change.node.span, message, "Keep one.", other)
        if (place := places.get(_key(grid, change))) is None:
            known = map(grid.name_of, grid.rows)
            hint = did_you_mean(wanted, known, "Use `add rows to` for a new row.")
            raise mistake(change.node.span, f"`{edit.name}` has no row `{wanted}`.", hint)
        for name, cell in grid.rows[place].cells.items():
            if edit.kind == "repeal_rows" or (
                name in names and name not in grid.columns[: grid.key_count]
            ):
                superseding(edit if edit.kind == "repeal_rows" else change.node, cell)
        rows[place] = None if edit.kind == "repeal_rows" else _merge(grid, grid.rows[place], change)
    return evolve(grid, rows=tuple(row for row in rows if row))


def _place_in(grid: RuleGrid, edit: Node) -> int:
    if (beside := edit.find("put_before", "put_after")) is None:
        return len(grid.rows)
    keys = [grid.name_of(row) for row in grid.rows]
    if (wanted := plain(beside.quoted.text)) not in map(plain, keys):
        hint = did_you_mean(beside.quoted.text, keys, "Name a row by its key.")
        raise mistake(beside.quoted.span, f"`{edit.name}` has no row `{beside.quoted.text}`.", hint)
    return list(map(plain, keys)).index(wanted) + (beside.kind == "put_after")


def _merge(grid: RuleGrid, old: TableRow, change: TableRow) -> TableRow:
    keys = {name: old.cells[name] for name in grid.columns[: grid.key_count]}
    new = evolve(change, cells={**old.cells, **change.cells, **keys})
    if grid.texts(new) == grid.texts(old):
        hint = "Change a cell, or leave the row out."
        same = Label(old.node.span, "it already says this")
        raise mistake(change.node.span, "This row changes nothing.", hint, same)
    return new


def _key(grid: RuleGrid, row: TableRow) -> _Key:
    return tuple(plain(text) for text in grid.texts(row)[: grid.key_count])


def _headings(line: Node) -> tuple[ast.ColumnHeading, ...]:
    headings: dict[str, ast.ColumnHeading] = {}
    for cell in split_cells(line):
        heading = parse_heading(cell.span)
        if first := headings.get(fold(heading.name)):
            message = f"There are two columns called `{heading.name}`."
            raise mistake(heading.span, message, "Rename one.", Label(first.span, "the first"))
        headings[fold(heading.name)] = heading
    if not headings:
        raise mistake(line.span, "This table has no columns.", "Name them between bars.")
    return tuple(headings.values())


def _rows(lines: list[Node], names: list[str], amendment: str | None) -> tuple[TableRow, ...]:
    rows = []
    for line in lines[1:]:
        cells = split_cells(line)
        if len(cells) != len(names):
            message = f"The heading has {len(names)} columns, but this row has {len(cells)}."
            raise mistake(line.span, message, "An empty cell still needs its bars: `|  |`.")
        rows.append(TableRow(dict(zip(names, cells, strict=True)), line, amendment))
    return tuple(rows)
