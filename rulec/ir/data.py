"""What a ruleset declares about its values: kinds, tables, records and state."""

from __future__ import annotations

import functools
from collections.abc import Iterator

from attrs import field, frozen

from rulec.diagnostics import Span
from rulec.ir.ids import IDENTITY
from rulec.ir.nodes import Apply, Expr, Literal, Origin
from rulec.ir.types import NUMBER, TEXT, Type
from rulec.runtime import Value, plain

ALIASES = "also called"
"""A kind's column of this name holds other spellings of its values."""


@frozen
class Range:
    """Both ends belong to it. One of them may be open."""

    low: int | None
    high: int | None

    def __contains__(self, number: int) -> bool:
        return self.clamped(number) == number

    def clamped(self, number: int) -> int:
        number = number if self.low is None else max(number, self.low)
        return number if self.high is None else min(number, self.high)

    def __str__(self) -> str:
        if self.low is None or self.high is None:
            return f"at most {self.high}" if self.low is None else f"at least {self.low}"
        return f"from {self.low} through {self.high}"


@frozen
class Variable:
    """A field of a kind may have a `default`, since a kind has no empty value."""

    name: str
    type: Type
    range: Range | None = None
    default: str | None = None
    span: Span | None = field(default=None, eq=False, repr=False, kw_only=True)


@frozen
class Row:
    """A row, with a literal or a list of literals for each of the table's keys and columns."""

    origin: Origin
    cells: tuple[Expr, ...]


CUT_OUT, GLOSSARY, DIAGRAM, FILL_IN = PRINTED_AS = (
    "cards to cut out",
    "for the glossary",
    "as a diagram",
    "to fill in",
)
"""The marks that give a table another shape in the book."""
UNLESS_IN = "unless in "
"""Opens a mark that names another table, whose rows take the place of this one's."""


@frozen
class Table:
    """A table or, if `is_kind`, a kind: its values are the first column."""

    origin: Origin
    name: str
    is_kind: bool
    keys: tuple[Variable, ...]
    columns: tuple[Variable, ...]
    rows: tuple[Row, ...]
    marks: tuple[str, ...]

    @functools.cached_property
    def values(self) -> tuple[Value, ...]:
        """The distinct cells of the first column, in written order."""
        return tuple(dict.fromkeys(plain_value(row.cells[0]) for row in self.rows))

    def cells(self, column: str) -> list[Expr]:
        place = len(self.keys) + [each.name for each in self.columns].index(column)
        return [row.cells[place] for row in self.rows]

    @property
    def is_total(self) -> bool:
        """Whether it has a row for every key, as one that is keyed by kinds alone must."""
        return all(each.type.form == "kind" for each in self.keys)

    @property
    def wording(self) -> Variable | None:
        """Its first column of text, which says in words what a row is."""
        return next((each for each in self.columns if each.type.present == TEXT), None)

    def spellings(self) -> Iterator[tuple[str, str]]:
        """Yields each text that names a row, with the row's key: the keys, then the aliases."""
        keys = [str(plain_value(row.cells[0])) for row in self.rows]
        yield from zip(keys, keys, strict=True)
        for place, column in enumerate(self.columns if self.is_kind else (), 1):
            if column.name.casefold() == ALIASES:
                for key, row in zip(keys, self.rows, strict=True):
                    aliases = row.cells[place]
                    assert isinstance(aliases, Apply)
                    yield from ((str(plain_value(each)), key) for each in aliases.operands)

    @functools.cached_property
    def row_of(self) -> dict[Value, tuple[Origin, tuple[Value, ...], dict[str, Value]]]:
        """Each row's origin, keys and cells as plain values, by the key that code looks up."""
        found = {}
        for row in self.rows:
            values = [plain_value(cell) for cell in row.cells]
            keys = tuple(values[: len(self.keys)])
            spelled = [
                plain(str(v)) if k.type == TEXT else v for k, v in zip(self.keys, keys, strict=True)
            ]
            cells = dict(
                zip((column.name for column in self.columns), values[len(keys) :], strict=True)
            )
            found[spelled[0] if len(keys) == 1 else tuple(spelled)] = row.origin, keys, cells
        return found


def plain_value(cell: Expr) -> Value:
    """A table's cell as a Python value: a scalar, or a tuple for a list."""
    if isinstance(cell, Apply):
        return tuple(map(plain_value, cell.operands))
    assert isinstance(cell, Literal)
    return cell.value


@frozen
class Record:
    """A record that the dealer enters `has_identity`: two differ even if they look alike.

    One that `is_key` is the compiler's own, and holds the keys of a state that has several.
    """

    origin: Origin
    name: str
    fields: tuple[Variable, ...]
    has_identity: bool
    is_key: bool = False

    @functools.cached_property
    def slots(self) -> tuple[Variable, ...]:
        """What a value of it holds, in order: its fields, then its identity if it has one."""
        return (*self.fields, Variable(IDENTITY, NUMBER)) if self.has_identity else self.fields


@frozen
class Predicate:
    """The words around `is` in a yes-or-no name. `subject` is "" if an argument stands there."""

    subject: str
    word: str


@frozen
class State:
    origin: Origin
    id: str
    name: str
    key: Type | None
    type: Type
    start: Expr
    predicate: Predicate | None
    range: Range | None = None
    is_secret: bool = False
    shared_by: str = ""
    """A column of the sides' kind. Sides that are alike in it see the secret together."""

    @property
    def usual(self) -> Value:
        """What a key holds until it is set. Any start but a literal is taken for an empty list."""
        return self.start.value if isinstance(self.start, Literal) else ()
