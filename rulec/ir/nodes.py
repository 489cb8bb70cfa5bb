"""Typed expressions and statements. Every name in them is resolved."""

from __future__ import annotations

import typing
from collections.abc import Iterable

from attrs import field, frozen

from rulec.diagnostics import Span
from rulec.ir.ops import Op
from rulec.ir.types import NOTHING, TEXT, TRUTH, Type, list_of

Scalar = bool | int | str | None


@frozen(cache_hash=True)
class Origin:
    """Where a piece of logic was written. `amendment` is the one that last changed it."""

    clause: str
    amendment: str | None
    path: str
    line: int
    words: str
    language: int = 1
    span: Span | None = field(default=None, eq=False, repr=False)

    @property
    def place(self) -> str:
        return f"{self.path}:{self.line} (clause {self.citation})"

    @property
    def citation(self) -> str:
        if self.amendment is None:
            return self.clause
        if self.amendment == "draft":
            return f"{self.clause}, as drafted"
        return f"{self.clause}, as amended in {self.amendment}"


@frozen
class _Expression:
    """`span` is the text that it came from, if any. It has no part in equality."""

    type: Type
    span: Span | None = field(default=None, eq=False, repr=False, kw_only=True)


@frozen
class Literal(_Expression):
    """A kind's value is its name, and a date is its ISO text."""

    value: Scalar


@frozen
class Local(_Expression):
    name: str


@frozen
class Read(_Expression):
    state: str
    key: Expr | None


@frozen
class Use(_Expression):
    definition: str
    arguments: tuple[Expr, ...]


@frozen
class Lookup(_Expression):
    """A table's cell. Unless the table has a row for every key, a missing row gives nothing."""

    table: str
    column: str
    keys: tuple[Expr, ...]


@frozen
class Keys(_Expression):
    """The values of a kind, or the first column of a table, in written order."""

    table: str


@frozen
class Field(_Expression):
    record: Expr
    name: str


@frozen
class Make(_Expression):
    """A record. `values` follows the order of its fields."""

    values: tuple[Expr, ...]


@frozen
class Apply(_Expression):
    """The optimiser marks one that `is_safe` from a fault of its own in every made-up game."""

    operation: Op
    operands: tuple[Expr, ...]
    is_safe: bool = field(default=False, kw_only=True)


@frozen
class Conditional(_Expression):
    condition: Expr
    then: Expr
    otherwise: Expr


QueryOperation = typing.Literal[
    "filter", "map", "some", "every", "most", "fewest", "sort", "pick", "maybe"
]


@frozen
class Query(_Expression):
    """`body` with `variable` bound to each item of `source`.

    For `maybe`, `source` is optional: if it is nothing, so is the result, or no for a yes or no.
    For `pick`, `body` is the item's weight.
    """

    operation: QueryOperation
    variable: str
    source: Expr
    body: Expr


Expr = Literal | Local | Read | Use | Lookup | Keys | Field | Make | Apply | Conditional | Query

EACH = "the item"
"""Names the variable of an implied loop. No rule can spell it, so it hides none of theirs."""
YES, NO, NO_VALUE = Literal(TRUTH, True), Literal(TRUTH, False), Literal(NOTHING, None)


def apply(operation: Op, *operands: Expr) -> Apply:
    """Applies an operation whose result is always of one type."""
    assert operation.signature.result.core.form != "variable"
    return Apply(operation.signature.result, operation, operands)


def phase_test(phase: Expr, phases: Iterable[str]) -> Apply:
    """The expression `phase is in phases`."""
    names = tuple(Literal(TEXT, each) for each in phases)
    return apply(Op.IN, phase, Apply(list_of(TEXT), Op.LIST, names))


@frozen
class Seen:
    """A value that a question rests on, and the rule's words for it."""

    words: str
    value: Expr


@frozen
class Ask:
    type: Type
    options: Expr | None
    question: Expr
    seen: tuple[Seen, ...]


@frozen
class Let:
    origin: Origin
    name: str
    value: Expr


@frozen
class Change:
    """A change of state. `reset` has no value, and with no key it resets every key.

    If it `is_metered`, the length of the changed list counts toward the limit on work.
    """

    origin: Origin
    operation: typing.Literal["set", "add", "subtract", "append", "extend", "remove", "reset"]
    state: str
    key: Expr | None
    value: Expr | None
    is_metered: bool = False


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
    """An announcement with a `listener` is for that side alone."""

    origin: Origin
    verb: typing.Literal["announce", "refuse", "notice"]
    text: Expr
    listener: Expr | None = None


@frozen
class GoTo:
    origin: Origin
    phase: str


@frozen
class Call:
    """Runs a procedure, sets off an event or, in an example or a sheet, makes an entry."""

    origin: Origin
    sort: typing.Literal["procedure", "event", "handler", "input", "refused input"]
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


Output = typing.Literal["announcement", "row", "entry", "refusal", "choice"]


@frozen
class ExpectOutput:
    """Whether one of the things that the rules give out has `values` at `places`.

    `source` names the report or the input. `given` is the sheet's row, for an entry or a refusal,
    and the strategy's name for a choice. An announcement need only hold its value.
    """

    origin: Origin
    sort: Output
    source: str
    places: tuple[int, ...]
    values: tuple[Expr, ...]
    is_there: bool = True
    given: Expr | None = None


@frozen
class Tell:
    """A paragraph of an illustration, or pictures of `reports` and of the latest `sums`."""

    origin: Origin
    text: Expr
    reports: tuple[str, ...] = ()
    sums: tuple[str, ...] = ()


@frozen
class Answer:
    origin: Origin
    value: Expr


# Only lowering makes the statements below.


@frozen
class Block:
    """The names that it binds end with it."""

    origin: Origin
    body: tuple[Statement, ...]


@frozen
class Assign:
    """Gives a `Let`'s variable a new value."""

    origin: Origin
    name: str
    value: Expr


@frozen
class Evaluate:
    """Discards the value. It stands for a text that nobody reads, but that may ask or fault."""

    origin: Origin
    value: Expr


@frozen
class Note:
    """Names one step of a running total, for the trace."""

    origin: Origin
    label: Expr | None
    total: Expr


@frozen
class Return:
    """`origin` is the case that decides. For an `Ask`, the dealer's answer is returned."""

    origin: Origin
    value: Expr | Ask


@frozen
class Claim:
    origin: Origin
    condition: Expr
    value: Expr


@frozen
class Arbitrate:
    """Returns the value of the claims that hold, or the dealer's choice if they disagree.

    If none holds, the next statement runs.
    """

    origin: Origin
    claims: tuple[Claim, ...]


Script = Expect | ExpectQuestion | ExpectOutput | Tell | Answer
Lowered = Block | Assign | Evaluate | Note | Return | Arbitrate
Statement = Let | Change | If | ForEach | Say | GoTo | Call | Give | Script | Lowered


def not_lowered_yet(node: Lowered) -> AssertionError:
    """Ends a match on checked statements. As with `assert_never`, mypy names any that it lacks."""
    return AssertionError(f"only lowering makes {node}")
