"""One version of a ruleset, as syntax: the base with its amendments folded in."""

from __future__ import annotations

import functools
from collections.abc import Mapping

from attrs import frozen

from rulec.diagnostics import Diagnostic, Span
from rulec.syntax import PARAGRAPHS, Node, ast, fold, quote, table_lines
from rulec.versions.members import composed, written

DRAFT = "draft"
TABLE_CARD = "on the table card"
_LABELS = {"READING": "Reading", "HOUSE_RULE": "House rule"}

Prose = Mapping[tuple[str, int], str]
"""Each paragraph with its values filled in, by its path and line."""


@frozen
class TableRow:
    """`cells` is keyed by the folded names of the columns."""

    cells: Mapping[str, Node]
    node: Node
    amendment: str | None


@frozen
class RuleGrid:
    headings: tuple[ast.ColumnHeading, ...]
    key_count: int
    rows: tuple[TableRow, ...]

    @functools.cached_property
    def columns(self) -> list[str]:
        return [fold(heading.name) for heading in self.headings]

    def texts(self, row: TableRow) -> list[str]:
        return [row.cells[name].text if name in row.cells else "" for name in self.columns]

    def cells(self, row: TableRow) -> dict[str, str]:
        return dict(zip(self.columns, self.texts(row), strict=True))

    def name_of(self, row: TableRow) -> str:
        return ", ".join(self.texts(row)[: self.key_count])

    def written(self, row: TableRow) -> list[str]:
        return [each.replace("|", "\\|") for each in self.texts(row)]


@frozen
class Rule:
    """A paragraph or a piece of logic, with the amendment that wrote it.

    If it `is_edited`, some of its members, rows or marks were written in other files.
    One that `is_in_tests` belongs to its clause, but is written under `tests of clause`.
    """

    node: Node
    clause: str
    amendment: str | None
    grid: RuleGrid | None = None
    is_edited: bool = False
    is_in_tests: bool = False

    @property
    def is_prose(self) -> bool:
        return self.node.kind in PARAGRAPHS

    @property
    def place(self) -> tuple[str, int]:
        return self.node.span.source.path, self.node.span.line

    @property
    def label(self) -> str:
        """What marks a paragraph that is not published text."""
        return _LABELS.get(self.node.kind, "")

    @property
    def content(self) -> object:
        """A key that is equal for two rules that say the same."""
        if self.grid:
            rows = [self.grid.texts(row) for row in self.grid.rows]
            return self.node.name, self.node.marks, self.grid.headings, rows
        return self.node

    @property
    def source(self) -> str:
        """The rule as written, without its margin; a table with its rows as amended."""
        node = self.node
        if not self.is_edited:
            return written(node)
        if self.grid is None:
            return composed(node)
        heading = f"{node.kind} {node.name}"
        heading += "".join(f" {each.words}" for each in node.all("keys"))
        heading += "".join(each.words for each in node.all("mark"))
        if node.find("ROW"):
            rows = [
                [each.words for each in self.grid.headings],
                *map(self.grid.written, self.grid.rows),
            ]
            return "\n    ".join([heading, *table_lines(rows)])
        values = (row.cells[self.grid.columns[0]] for row in self.grid.rows)
        spelled = (quote(x.text.strip('"“”')) if x.kind == "cell" else x.words for x in values)
        return f"{heading}: {', '.join(spelled)}"


def opening_rules(heading: Node) -> list[Rule]:
    """Lists the paragraphs under the ruleset's heading or a part's, which belong to no clause."""
    return [Rule(each, "", None) for each in heading.all(*PARAGRAPHS)]


@frozen
class Clause:
    id: str
    node: Node
    part: str | None
    rules: tuple[Rule, ...]
    added_by: str | None = None
    amended_by: tuple[str, ...] = ()

    @property
    def marks(self) -> list[str]:
        """Where an added clause was put is no part of the clause."""
        return [fold(x.text) for x in self.node.marks if not fold(x.text).startswith("after ")]

    @property
    def prose(self) -> list[Rule]:
        return [each for each in self.rules if each.is_prose]

    @property
    def logic(self) -> list[Rule]:
        return [each for each in self.rules if not each.is_prose]

    def paragraphs(self, filled: Prose) -> list[str]:
        """Gives each paragraph after its label. One that `filled` lacks keeps its braces."""
        texts = ((each.label, filled.get(each.place, each.node.text)) for each in self.prose)
        return [f"{label}: {text}" if label else text for label, text in texts]


@frozen
class Amendment:
    """`removed` has each rule or member that it repeals, with the line that does so.

    `targets` has each of its words for something older, with the thing that they name.
    """

    version: str
    node: Node
    clauses: tuple[str, ...]
    repealed: tuple[str, ...]
    removed: tuple[tuple[Node, Node], ...]
    targets: tuple[tuple[Node, Node], ...]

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

    @functools.cached_property
    def numbers(self) -> dict[str, str]:
        """The version of each amendment, by its path."""
        return {each.path: each.version for each in reversed(self.amendments)}

    @functools.cached_property
    def rules(self) -> list[Rule]:
        return [each for clause in self.clauses for each in clause.rules]

    @functools.cached_property
    def examples(self) -> dict[str, Node]:
        """Each example, by its title."""
        return {each.node.title: each.node for each in self.rules if each.node.kind == "example"}

    def rule_at(self, at: Span) -> Rule | None:
        for rule in self.rules:
            rows = (
                (cell for row in rule.grid.rows for cell in row.cells.values()) if rule.grid else ()
            )
            nodes = (*rule.node.walk(), *rows) if rule.is_edited else (rule.node,)
            if any(each.span.holds(at.source.path, at.start) for each in nodes):
                return rule
        return None

    def is_strict(self, path: str) -> bool:
        """Whether an objection to this file is an error.

        A later amendment in language 1 may be its cause, and that must go on compiling.
        """
        paths = [each.path for each in self.amendments]
        later = paths[paths.index(path) :] if path in paths else [path, *paths]
        return all(self.languages[each] > 1 for each in later)

    @property
    def number(self) -> str:
        return self.amendments[-1].version if self.amendments else self.header.ref.text
