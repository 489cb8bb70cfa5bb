"""Writes out a table of examples, so that each row is an example like any other.

A row becomes the text that its author would otherwise have written, on the very lines of the
table's script. So a message points into the real file, and an amendment can aim at any one line.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping

from rulec.diagnostics import Source, Span, mistake
from rulec.syntax import (
    RESERVED,
    Node,
    ast,
    fold,
    parse,
    parse_expression,
    spliced,
    split_cells,
    title,
)

TITLE_COLUMN = "example"
_MOST_ROWS = 500
_TIGHT = ast.Reference, ast.Literal, ast.Constant, ast.List, ast.Brackets


def examples_in(table: ast.ExampleTable, section: Node) -> Iterator[ast.Example]:
    heading, *rows = table.rows
    first, *columns = split_cells(heading) or [heading]
    if fold(first.text) != TITLE_COLUMN:
        hint = f"Head it `{TITLE_COLUMN}`, and put each example's title under it."
        raise mistake(first.span, "The first column of these examples must name them.", hint)
    if not 0 < len(rows) <= _MOST_ROWS:
        message = f"A table holds from 1 to {_MOST_ROWS} examples, and this has {len(rows)}."
        raise mistake(heading.span, message, "Write one row for each, under this line.")
    holes = [x for each in table.body for x in each.walk() if isinstance(x, ast.Reference)]
    for place, column in enumerate(columns):
        if not RESERVED.isdisjoint(fold(column.text).split()):
            hint = "A name has no word such as `the` or `of` in it."
            raise mistake(column.span, f"`{column.text}` cannot name a column.", hint)
        if fold(column.text) in (fold(each.text) for each in columns[:place]):
            raise mistake(
                column.span, f"There are two columns called `{column.text}`.", "Rename one."
            )
        if all(fold(each.name) != fold(column.text) for each in holes):
            hint = f"Write `the {column.text}` where its value belongs, or drop the column."
            raise mistake(column.span, f"No line above uses the column `{column.text}`.", hint)
    for row in rows:
        name, *cells = split_cells(row) or [row]
        if len(cells) != len(columns) or not all(each.text for each in (name, *cells)):
            message = f"This row must fill each of the {len(columns) + 1} columns."
            raise mistake(row.span, message, "Write `nothing` where no value is meant.")
        values = {fold(x.text): _operand(y) for x, y in zip(columns, cells, strict=True)}
        yield _written_out(table, section, name.text, holes, values)


def _operand(cell: Node) -> str:
    return cell.text if isinstance(parse_expression(cell.span), _TIGHT) else f"({cell.text})"


def _written_out(
    table: ast.ExampleTable,
    section: Node,
    name: str,
    holes: list[ast.Reference],
    values: Mapping[str, str],
) -> ast.Example:
    source = table.span.source
    script = table.span.first_line.to(table.body[-1].span)
    edits = [(x.span, values[fold(x.name)]) for x in holes if fold(x.name) in values]
    example = spliced(
        script, [(script.within(0, len("examples")), f"example {title(name)}"), *edits]
    )
    (*_, tests) = parse(Source(source.path, _before(table.span, section.span) + example))
    return tests.children[-1].as_a(ast.Example)


def _before(table: Span, section: Span) -> str:
    """Gives the text up to the table, blanked but for its language and the section's heading."""
    text, heading = table.source.text, section.first_line
    above = re.sub(r"(?im)^(?!language ).*", _blank, text[: heading.start])
    return above + heading.text + re.sub(r".+", _blank, text[heading.end : table.start])


def _blank(line: re.Match[str]) -> str:
    return re.sub(r"\S", " ", line[0])
