"""A ruleset's tables, each in the shape that is easiest to read."""

from __future__ import annotations

from typing import NamedTuple

from attrs import evolve

from rulec import ir
from rulec.book.document import Block, BookRow, BookTable, Inline, Mark, Paragraph, Text, plain
from rulec.book.links import id_list
from rulec.book.provenance import mark_of, name_of
from rulec.book.wording import is_plural_noun, with_unit
from rulec.compiler import CompiledRules
from rulec.engine.descriptions import describer_of, descriptions
from rulec.engine.display import cell
from rulec.english import capitalised, numeral
from rulec.syntax import as_typed

SEE = "see also"

_MOST_COLUMNS = 8


class PrintedLine(NamedTuple):
    """A row as it is printed, and the amendment that wrote it unless that wrote the whole table."""

    keys: tuple[str, ...]
    cells: tuple[str, ...]
    amendment: str | None


class PrintedGrid(NamedTuple):
    keys: tuple[ir.Variable, ...]
    columns: tuple[ir.Variable, ...]
    lines: tuple[PrintedLine, ...]


def grid_of(table: ir.Table) -> PrintedGrid:
    columns = tuple(column for column in table.columns if column.name != ir.ALIASES)
    cells = zip(table.rows, *(table.cells(each.name) for each in columns), strict=True)
    lines = [
        PrintedLine(
            tuple(_shown(key, is_key=True) for key in row.cells[: len(table.keys)]),
            tuple(map(_shown, own)),
            row.origin.amendment if row.origin.amendment != table.origin.amendment else None,
        )
        for row, *own in cells
    ]
    return PrintedGrid(table.keys, columns, tuple(lines))


def title_of(table: ir.Table) -> str:
    return capitalised(ir.plural(table.name) if table.is_kind else table.name)


def undescribed(ruleset: ir.Ruleset, table: ir.Table) -> PrintedGrid:
    """Drops the columns that the kind's description puts into words."""
    grid, describer = grid_of(table), describer_of(ruleset, table.name)
    if describer is None:
        return grid
    used = ir.with_definitions(ruleset, describer)
    read = {x.column for x in ir.find(used, ir.Lookup) if x.table == table.name}
    kept = [place for place, each in enumerate(grid.columns) if each.name not in read]
    lines = (x._replace(cells=tuple(x.cells[place] for place in kept)) for x in grid.lines)
    return PrintedGrid(grid.keys, tuple(grid.columns[place] for place in kept), tuple(lines))


def table_block(rules: CompiledRules, table: ir.Table) -> Block | None:
    """Lays a table out. A kind that only lists its values, or pairs two off, gets no block."""
    ruleset = rules.ruleset
    table = evolve(table, rows=ruleset.rows_in_force(table))
    grid, title, mark = grid_of(table), title_of(table), _mark(ruleset, table)
    pairs_off = len(grid.lines) == 2 and all(c.type == grid.keys[0].type for c in grid.columns)
    if table.is_kind and (pairs_off or not grid.columns):
        return None
    if not grid.columns:
        names = ", ".join(_signed(ruleset, " ".join(line.keys), line) for line in grid.lines)
        text = Inline(f"{title}:", "strong"), Inline(f" {names or 'none'}.")
        return Paragraph(text, mark, is_listing=True)
    if table.is_kind and ir.CUT_OUT in table.marks:
        grid = _as_cards(rules, table)
    elif len(grid.keys) == 2:
        grid = _crossed(ruleset, grid)
    elif len(grid.keys) == 1 and ir.CUT_OUT not in table.marks:
        grid = _gathered(grid)
    if len(grid.keys) + len(grid.columns) > _MOST_COLUMNS:
        grid = _condensed(grid)
    if any(line.amendment for line in grid.lines):
        grid = _with_sources(ruleset, grid)
    headings = grid.keys + grid.columns
    return BookTable(
        plain(title),
        BookRow(tuple(plain(capitalised(heading.name)) for heading in headings)),
        tuple(BookRow(tuple(map(_text, headings, x.keys + x.cells))) for x in grid.lines),
        tuple(heading.type.present == ir.NUMBER for heading in headings),
        mark,
    )


def _text(heading: ir.Variable, words: str) -> Text:
    return id_list(words.split(", ")) if heading.name == SEE and words else plain(words)


def _as_cards(rules: CompiledRules, table: ir.Table) -> PrintedGrid:
    """Puts each card into words, if the rules describe it, with the clauses that touch it."""
    grid, described = undescribed(rules.ruleset, table), descriptions(rules, table.name)
    in_words = bool(describer_of(rules.ruleset, table.name))

    def told(line: PrintedLine) -> PrintedLine:
        about = described[line.keys[0]]
        see = ", ".join(each for each in about.clauses if each != table.origin.clause)
        words = [" ".join(about.sentences)] if in_words else []
        return line._replace(cells=(*words, *line.cells, see))

    said = [ir.Variable("what it does", ir.TEXT)] if in_words else []
    columns = *said, *grid.columns, ir.Variable(SEE, ir.TEXT)
    return PrintedGrid(grid.keys, columns, tuple(map(told, grid.lines)))


def _mark(ruleset: ir.Ruleset, table: ir.Table) -> Mark:
    """A table beside a house rule may hold that rule's figures, and must not pass as published."""
    clause = ruleset.clause[table.origin.clause]
    ours: tuple[ir.Standing, ...] = ("reading", "house rule")
    standing = next((each for each in ours if each in table.marks), clause.standing)
    mark = mark_of(ruleset, standing, table.origin.amendment)
    if not mark.label and any(each.standing == "house rule" for each in clause.paragraphs):
        return Mark("house rule", "See the house rule")
    return mark


def _crossed(ruleset: ir.Ruleset, grid: PrintedGrid) -> PrintedGrid:
    """A small table with two keys has the one with fewer values along its top."""
    values = [list(dict.fromkeys(line.keys[place] for line in grid.lines)) for place in (0, 1)]
    top = 0 if len(values[0]) < len(values[1]) else 1
    if not 0 < len(values[top]) <= 6 or len(grid.columns) > 2:
        return grid

    def crossing(line: PrintedLine) -> str:
        named = [
            words if column.type.core.form == "kind" else _amount(column, words)
            for column, words in zip(grid.columns, line.cells, strict=True)
            if words and (words != "0" or len(grid.columns) == 1)
        ]
        return _signed(ruleset, ", ".join(named), line)

    cells = {(line.keys[1 - top], line.keys[top]): crossing(line) for line in grid.lines}
    lines = (
        PrintedLine((side,), tuple(cells.get((side, each), "") for each in values[top]), None)
        for side in values[1 - top]
    )
    prefix = f"{grid.keys[top].name} " if grid.keys[top].type == ir.NUMBER else ""
    columns = (ir.Variable(prefix + each, ir.TEXT) for each in values[top])
    return PrintedGrid((grid.keys[1 - top],), tuple(columns), tuple(lines))


def _gathered(grid: PrintedGrid) -> PrintedGrid:
    """Rows that say the same share one row, if that makes a long table much shorter."""
    alike: dict[tuple[tuple[str, ...], str | None], list[str]] = {}
    for line in grid.lines:
        alike.setdefault((line.cells, line.amendment), []).append(line.keys[0])
    if len(grid.lines) < 12 or len(alike) * 3 > len(grid.lines):
        return grid
    lines = (PrintedLine((", ".join(keys),), *shared) for shared, keys in alike.items())
    return grid._replace(lines=tuple(lines))


def _condensed(grid: PrintedGrid) -> PrintedGrid:
    """Narrows too wide a table, by naming its mostly empty figures in one cell of each row."""
    sparse = [
        place
        for place, column in enumerate(grid.columns)
        if column.type.present != ir.TEXT
        and sum(bool(line.cells[place]) for line in grid.lines) * 4 < len(grid.lines) * 3
    ]
    if len(sparse) < 2:
        return grid
    kept = [place for place in range(len(grid.columns)) if place not in sparse[1:]]

    def condense(line: PrintedLine) -> PrintedLine:
        figures = "; ".join(
            _figure(grid.columns[p], line.cells[p]) for p in sparse if line.cells[p]
        )
        return line._replace(
            cells=tuple(figures if p == sparse[0] else line.cells[p] for p in kept)
        )

    columns = (ir.Variable("figures", ir.TEXT) if p == sparse[0] else grid.columns[p] for p in kept)
    return PrintedGrid(grid.keys, tuple(columns), tuple(map(condense, grid.lines)))


def _with_sources(ruleset: ir.Ruleset, grid: PrintedGrid) -> PrintedGrid:
    def sourced(line: PrintedLine) -> PrintedLine:
        source = capitalised(name_of(ruleset, line.amendment)) if line.amendment else ""
        return line._replace(cells=(*line.cells, source))

    columns = (*grid.columns, ir.Variable("changed by", ir.TEXT))
    return PrintedGrid(grid.keys, columns, tuple(map(sourced, grid.lines)))


def _amount(column: ir.Variable, words: str) -> str:
    is_count = column.type.present == ir.NUMBER and is_plural_noun(column.name)
    return with_unit(words, column.name) if is_count else _figure(column, words)


def _figure(column: ir.Variable, words: str) -> str:
    if column.type.present == ir.TRUTH:
        return column.name
    return f"{column.name}{'' if column.type.present == ir.NUMBER else ':'} {words}"


def _signed(ruleset: ir.Ruleset, words: str, line: PrintedLine) -> str:
    return f"{words} [{name_of(ruleset, line.amendment)}]" if line.amendment else words


def _shown(value: ir.Expr, is_key: bool = False) -> str:
    """A 0 or a plus sign is printed only where the author wrote it."""
    if isinstance(value, ir.Apply):
        return ", ".join(_shown(each, is_key=True) for each in value.operands)
    assert isinstance(value, ir.Literal)
    if value.type != ir.NUMBER:
        return cell(value.value or None)
    written = as_typed(value.span.text).strip() if value.span else ""
    if written == f"+{value.value}" and not is_key:
        return written
    return numeral(value.value) if value.value or is_key or written == "0" else ""
