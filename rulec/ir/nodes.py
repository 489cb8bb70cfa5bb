"""Typed expressions and statements. Every name in them is resolved."""

from __future__ import annotations

import typing

from attrs import frozen

from rulec.ir.types import Type

Scalar = bool | int | str | None


@frozen(cache_hash=True)
class Origin:
    """Where a piece of logic was written. `amendment` is the one that last changed it."""

    clause: str
    amendment: str | None
    path: str
    line: int
    words: str

    @property
    def citation(self) -> str:
        if self.amendment is None:
            return self.clause
        if self.amendment == "draft":
            return f"{self.clause}, as drafted"
        return f"{self.clause}, as amended in {self.amendment}"


@frozen
class Literal:
    """A kind's value is its name, and a date is its ISO text."""

    type: Type
    value: Scalar


@frozen
class Local:
    type: Type
    name: str


@frozen
class Read:
    type: Type
    state: str
    key: Expr | None


@frozen
class Use:
    type: Type
    definition: str
    arguments: tuple[Expr, ...]


@frozen
class Lookup:
    """A table's cell. Unless the table has a row for every key, a missing row gives nothing."""

    type: Type
    table: str
    column: str
    keys: tuple[Expr, ...]


@frozen
class Keys:
    """The values of a kind, or the first column of a table, in written order."""

    type: Type
    table: str


@frozen
class Field:
    type: Type
    record: Expr
    name: str


@frozen
class Make:
    """A record. `values` follows the order of its fields."""

    type: Type
    values: tuple[Expr, ...]


@frozen
class Apply:
    """A built-in operation; docs/architecture.md lists them."""

    type: Type
    operation: str
    operands: tuple[Expr, ...]


@frozen
class Conditional:
    type: Type
    condition: Expr
    then: Expr
    otherwise: Expr


QueryOperation = typing.Literal[
    "filter", "map", "some", "every", "most", "fewest", "sort", "pick", "maybe"
]


@frozen
class Query:
    """`body` with `variable` bound to each item of `source`.

    For `maybe`, `source` is optional: if it is nothing, so is the result, or no for a yes or no.
    For `pick`, `body` is the item's weight.
    """

    type: Type
    operation: QueryOperation
    variable: str
    source: Expr
    body: Expr


Expr = Literal | Local | Read | Use | Lookup | Keys | Field | Make | Apply | Conditional | Query


@frozen
class Let:
    origin: Origin
    name: str
    value: Expr


@frozen
class Change:
    """A change of state. `reset` has no value, and with no key it resets every key."""

    origin: Origin
    operation: typing.Literal["set", "add", "subtract", "append", "extend", "remove", "reset"]
    state: str
    key: Expr | None
    value: Expr | None


@frozen
class If:
    origin: Origin
    condition: Expr
    then: tuple[Statement, ...]
    otherwise: tuple[Statement, ...] = ()


@frozen
class ForEach:
    origin: Origin
    variable: str
    source: Expr
    body: tuple[Statement, ...]


@frozen
class Say:
    origin: Origin
    verb: typing.Literal["announce", "refuse", "notice"]
    text: Expr


@frozen
class GoTo:
    origin: Origin
    phase: str


@frozen
class Call:
    """Runs a procedure, sets off an event or, in an example or a sheet, makes an entry."""

    origin: Origin
    sort: typing.Literal["procedure", "event", "input", "refused input"]
    name: str
    arguments: tuple[Expr, ...]


@frozen
class Give:
    """A strategy's choice, which ends it, or one row of a report or statistic."""

    origin: Origin
    sort: typing.Literal["choice", "row"]
    values: tuple[Expr, ...]


@frozen
class Expect:
    origin: Origin
    actual: Expr
    expected: Expr


@frozen
class ExpectQuestion:
    """With no `about`, the game must be waiting for a ruling under `clause`."""

    origin: Origin
    clause: str
    about: Expr | None


@frozen
class Answer:
    origin: Origin
    value: Expr


Statement = (
    Let | Change | If | ForEach | Say | GoTo | Call | Give | Expect | ExpectQuestion | Answer
)
