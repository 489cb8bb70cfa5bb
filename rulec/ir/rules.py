"""The rules that referee a game: definitions, procedures, events, inputs and strategies."""

from __future__ import annotations

import typing
from collections.abc import Iterable

from attrs import frozen

from rulec.ir.data import Predicate, Range, Variable
from rulec.ir.nodes import NO, YES, Apply, Ask, Expr, Keys, Literal, Local, Origin, Query, Statement
from rulec.ir.ops import Op
from rulec.ir.types import TRUTH, Type, list_of


@frozen
class Case:
    """`yields_to` holds the places of the other exceptions that were declared to outrank it."""

    origin: Origin
    condition: Expr | None
    result: Expr | Ask
    yields_to: tuple[int, ...] = ()


@frozen
class Adjustment:
    origin: Origin
    stage: str
    operation: typing.Literal["add", "subtract", "halve", "at least", "at most"]
    amount: Expr | None
    condition: Expr | None
    label: Expr


@frozen
class Definition:
    """Exceptions come first, then the cases in order, then the adjustments in order.

    A settlement is tried only where a case would ask the dealer. Where an exception uses the value
    that it overrides, that is a definition too, and `overridden` has the id of the written one.
    """

    origin: Origin
    id: str
    name: str
    parameters: tuple[Variable, ...]
    type: Type
    predicate: Predicate | None
    cases: tuple[Case, ...]
    exceptions: tuple[Case, ...] = ()
    settlements: tuple[Case, ...] = ()
    adjustments: tuple[Adjustment, ...] = ()
    stages: tuple[str, ...] = ()
    start_label: Expr | None = None
    overridden: str | None = None

    @property
    def matter(self) -> str:
        """The id under which it asks the dealer."""
        return self.overridden or self.id

    @property
    def literal(self) -> Literal | None:
        """The literal of a named value, such as `prize points is 10`, that has no exception."""
        value, is_plain = self.cases[0].result, len(self.cases) == 1 and not self.exceptions
        is_named = is_plain and not (self.parameters or self.stages or self.predicate)
        return value if is_named and isinstance(value, Literal) else None

    @property
    def modifiers(self) -> tuple[Case, ...]:
        return self.exceptions + self.settlements

    @property
    def asks(self) -> list[Ask]:
        return [each.result for each in self.cases if isinstance(each.result, Ask)]


@frozen
class Procedure:
    origin: Origin
    id: str
    parameters: tuple[Variable, ...]
    body: tuple[Statement, ...]


@frozen
class Handler:
    """It runs if its event began in one of `phases`, or in any if there are none."""

    origin: Origin
    stage: str
    phases: tuple[str, ...]
    body: tuple[Statement, ...]


@frozen
class Several:
    """How many items a list takes from its options. With no `most`, it may take them all."""

    fewest: Expr
    most: Expr | None
    may_repeat: bool


@frozen
class Parameter:
    """What an input takes. It is nothing, and is not asked for, unless `condition` holds.

    If it is left out it is `default`: the value `by default`, or else an empty one if `optional`.
    With `several` it is a list, and `options` are those of its items.
    """

    name: str
    type: Type
    options: Expr | None = None
    condition: Expr | None = None
    default: Expr | None = None
    range: Range | None = None
    question: Expr | None = None
    headers: tuple[str, ...] = ()
    stated_default: Expr | None = None
    several: Several | None = None
    weights: Query | None = None
    """Maps each of the `options` to how likely chance is to pick it."""

    @property
    def domain(self) -> Expr | None:
        """The list that it is taken from: its `from`, or else every value of its type."""
        type = self.type.present
        if self.options is None and type.form == "kind":
            return Keys(list_of(type), type.name)
        if self.options is None and type == TRUTH:
            return Apply(list_of(type), Op.LIST, (NO, YES))
        return self.options


@frozen
class Event:
    """`handlers` are in running order."""

    origin: Origin
    name: str
    parameters: tuple[Parameter, ...]
    handlers: tuple[Handler, ...]


Manner = typing.Literal["observed", "chosen", "chance", "automatic", "default"]


@frozen
class Input:
    """An event that comes from outside. With no `phases` it is taken at any time.

    One that `has_default` is made by the rules when the next fact needs it first.
    """

    event: Event
    phases: tuple[str, ...]
    guard: Expr | None
    manner: Manner
    chooser: Expr | None
    is_secret: bool
    can_wait: bool
    is_setup: bool
    typed_as: tuple[str, ...]
    shortcut: str | None
    has_default: bool = False
    question: Expr | None = None
    help: Expr | None = None
    title: str = ""
    query: Expr | None = None
    """What to ask whoever types these arguments, or ""."""
    stands_in_for: tuple[str, ...] = ()
    """The inputs whose facts it takes, where they come after the end of the game."""

    @property
    def name(self) -> str:
        return self.event.name

    @property
    def is_entered(self) -> bool:
        return self.manner != "automatic" and not self.stands_in_for


@frozen
class Strategy:
    """Makes up an input's arguments. The usual one has no name.

    A `draw` picks them at random, and a `default` takes the first options: lowering adds both.
    """

    origin: Origin
    name: str
    input: str
    sort: typing.Literal["strategy", "generator", "draw", "default"]
    body: tuple[Statement, ...]


def locals_of(parameters: Iterable[Variable | Parameter]) -> tuple[Local, ...]:
    """The expressions by which a body refers to its parameters."""
    return tuple(Local(each.type, each.name) for each in parameters)
