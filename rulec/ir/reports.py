"""The tables that go out of a game and come into it: reports, their widgets, and the sheet."""

from __future__ import annotations

from collections.abc import Mapping

from attrs import frozen

from rulec.ir.data import Variable
from rulec.ir.nodes import Expr, Give, Local, Origin, Statement
from rulec.ir.traverse import find
from rulec.ir.types import Type

PRIVATE, FOR_COMPENSATION, FOR_IMPORT = "private", "for compensation", "for import"
FOR_THE_SEASON = "for the season"
REPORT_MARKS = PRIVATE, FOR_COMPENSATION, FOR_IMPORT, FOR_THE_SEASON


@frozen
class Report:
    origin: Origin
    name: str
    title: str
    columns: tuple[Variable, ...]
    body: tuple[Statement, ...]
    marks: tuple[str, ...]

    @property
    def is_private(self) -> bool:
        return PRIVATE in self.marks


@frozen
class Statistic:
    """Each row of `body` is a group, or nothing, and a number, a yes or no, or a list of them."""

    origin: Origin
    name: str
    type: Type
    body: tuple[Statement, ...]
    is_outcome: bool = False

    @property
    def payoff(self) -> tuple[Local, Expr]:
        """Of an outcome: the side, and what that side gets."""
        side, value = next(find(self.body, Give)).values
        assert isinstance(side, Local)
        return side, value


OUTCOME = "outcome"
"""Names both the statistic of payoffs and the report of who won."""
PLACES = ("on the table", "in the summary", "after the game", "in the record", "to print")
ON_THE_TABLE, IN_THE_SUMMARY, AFTER_THE_GAME, IN_THE_RECORD, TO_PRINT = PLACES


@frozen
class Widget:
    """Shows a report. `roles` pairs a part of the widget with a column."""

    origin: Origin
    report: str
    form: str
    places: tuple[str, ...]
    phases: tuple[str, ...]
    roles: tuple[tuple[str, str], ...]


@frozen
class SheetColumn:
    """`name` is its field of the record `row`, and `role` what it holds of the sheet's contents.

    `fills` has the record and field, among those that the dealer enters, that its cells go to.
    """

    name: str
    headers: tuple[str, ...]
    type: Type
    is_required: bool
    role: str | None = None
    fills: tuple[tuple[str, str], ...] = ()


@frozen
class SheetSchema:
    """What `sheet of "NAME"` can hold: each role, with the forms that its column's items may take.

    A sheet with no column for an `expected` role gets a warning. A column called by one of the
    `synonyms` takes that role only if its type suits it.
    """

    name: str
    roles: Mapping[str, tuple[str, ...]]
    expected: tuple[str, ...]
    synonyms: Mapping[str, str]

    def role_called(self, name: str, type: Type) -> str | None:
        if role := self.synonyms.get(name):
            return role if type.core.form in self.roles[role] else None
        return name if name in self.roles else None


@frozen
class Sheet:
    """`body` turns `row`, `previous row` and `next row`, records named `row`, into entries."""

    origin: Origin
    contents: str | None
    columns: tuple[SheetColumn, ...]
    body: tuple[Statement, ...]
