"""One version of a ruleset, as syntax: the base with its amendments folded in."""

from __future__ import annotations

import textwrap
from collections.abc import Mapping

from attrs import frozen

from rulec.diagnostics import Diagnostic
from rulec.syntax import Node, fold
from rulec.versions.members import composed, written

DRAFT = "draft"
PARAGRAPHS = ("PROSE", "READING", "HOUSE_RULE")


@frozen
class TableRow:
    """`cells` is keyed by the folded names of the columns."""

    cells: Mapping[str, Node]
    node: Node
    amendment: str | None


@frozen
class Grid:
    headings: tuple[Node, ...]
    key_count: int
    rows: tuple[TableRow, ...]

    @property
    def columns(self) -> list[str]:
        return [fold(heading.name) for heading in self.headings]

    def texts(self, row: TableRow) -> list[str]:
        return [row.cells[name].text if name in row.cells else "" for name in self.columns]


@frozen
class Rule:
    """A paragraph or a piece of logic, with the amendment that wrote it.

    If it `is_edited`, later amendments have changed its members, which have their own files' spans.
    """

    node: Node
    clause: str
    amendment: str | None
    grid: Grid | None = None
    is_edited: bool = False

    @property
    def is_prose(self) -> bool:
        return self.node.kind in PARAGRAPHS

    @property
    def content(self) -> object:
        """Equal for two rules that say the same."""
        if self.grid:
            rows = [self.grid.texts(row) for row in self.grid.rows]
            return self.node.name, self.node.marks, self.grid.headings, rows
        return self.node

    @property
    def source(self) -> str:
        """The rule as written, without its margin; a table with its rows as amended."""
        span = self.node.span
        if self.grid and self.node.find("ROW"):
            return span.text.split("\n")[0] + "\n" + textwrap.indent(_draw(self.grid), "    ")
        if self.grid:
            values = ", ".join(f'"{self.grid.texts(row)[0]}"' for row in self.grid.rows)
            return f"kind {self.node.name}: {values}"
        return composed(self.node) if self.is_edited else written(self.node)


@frozen
class Clause:
    id: str
    node: Node
    part: str | None
    rules: tuple[Rule, ...]
    added_by: str | None = None
    amended_by: tuple[str, ...] = ()


@frozen
class Amendment:
    """`removed` has each rule or member that it repeals, with the line that does so."""

    version: str
    node: Node
    clauses: tuple[str, ...]
    repealed: tuple[str, ...]
    removed: tuple[tuple[Node, Node], ...]

    @property
    def path(self) -> str:
        return self.node.span.source.path


@frozen
class Version:
    """`languages` has the language of each file, by its path.

    `objections` are what language 2 refuses in the way that the amendments are written.
    """

    header: Node
    parts: tuple[Node, ...]
    clauses: tuple[Clause, ...]
    amendments: tuple[Amendment, ...]
    languages: Mapping[str, int]
    objections: tuple[Diagnostic, ...] = ()

    def amendment_in(self, path: str) -> str | None:
        return next((each.version for each in self.amendments if each.path == path), None)

    def is_strict(self, path: str) -> bool:
        """Whether an objection to this file is an error.

        A later amendment in language 1 may be its cause, and that must go on compiling.
        """
        paths = [each.path for each in self.amendments]
        later = paths[paths.index(path) :] if path in paths else [path, *paths]
        return all(self.languages[each] > 1 for each in later)

    @property
    def number(self) -> str:
        return self.amendments[-1].version if self.amendments else self.header.one("REF").text


def _draw(grid: Grid) -> str:
    lines = [[heading.words for heading in grid.headings]]
    lines += [[text.replace("|", "\\|") for text in grid.texts(row)] for row in grid.rows]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join("| " + " | ".join(map(str.ljust, line, widths)) + " |" for line in lines)
