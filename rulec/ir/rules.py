"""A checked version of a ruleset: its data, logic, checks and text."""

from __future__ import annotations

import functools
import typing
from collections.abc import Iterable, Iterator, Mapping

from attrs import field, frozen

from rulec.diagnostics import Span
from rulec.ir.nodes import (
    NO,
    YES,
    Apply,
    Ask,
    Call,
    Expr,
    Keys,
    Let,
    Literal,
    Local,
    Origin,
    Statement,
)
from rulec.ir.ops import Op
from rulec.ir.types import TEXT, TRUTH, Type, list_of
from rulec.runtime import Value, Values, plain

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
    """One literal, or list of literals, for each of the table's keys and columns."""

    origin: Origin
    cells: tuple[Expr, ...]


CUT_OUT, GLOSSARY, DIAGRAM, FILL_IN = PRINTED_AS = (
    "cards to cut out",
    "for the glossary",
    "as a diagram",
    "to fill in",
)
"""The marks that give a table another shape in the book."""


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
        """Each text that names a row, with that row's key: the keys, then a kind's aliases."""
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

    @property
    def usual(self) -> Value:
        """What a key holds until it is set. Any start but a literal is taken for an empty list."""
        return self.start.value if isinstance(self.start, Literal) else ()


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
        """Of a named value, such as `prize points is 10`, to which there is no exception."""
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


PRIVATE, FOR_COMPENSATION, FOR_IMPORT = "private", "for compensation", "for import"
"""The marks of a report."""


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


@frozen
class Example:
    """One that `is_worked` is written to be printed in the book.

    An illustration is an example that tells its own story. No amendment has to keep it true.
    """

    origin: Origin
    name: str
    body: tuple[Statement, ...]
    is_worked: bool = False


@frozen
class Property:
    """Judged after each entry that ends in one of `phases`, or after every entry if there are none.

    With `remembered` values, which are taken before the entry, it must begin in one of them too.
    """

    origin: Origin
    sort: typing.Literal["always", "sometimes"]
    name: str
    phases: tuple[str, ...]
    remembered: tuple[Let, ...]
    condition: Expr


Standing = typing.Literal["published", "reading", "house rule", "machinery"]


@frozen
class Paragraph:
    origin: Origin
    standing: Standing
    text: Expr

    @property
    def pieces(self) -> tuple[Expr, ...]:
        """Each stretch and each hole as a text of its own, with the span of what it shows."""
        parts = self.text.operands if isinstance(self.text, Apply) else (self.text,)
        return tuple(Apply(TEXT, Op.TEXT_OF, (each,), span=each.span) for each in parts)

    def labelled(self, text: str) -> str:
        """Its filled-in `text`, after a label if it is a reading or a house rule."""
        is_unpublished = self.standing in ("reading", "house rule")
        return f"{self.standing.capitalize()}: {text}" if is_unpublished else text


@frozen
class Logic:
    """One rule of a clause as its author wrote it. `sort` is its keyword, or `definition`."""

    origin: Origin
    sort: str
    name: str
    source: str


@frozen
class Clause:
    id: str
    title: str
    standing: Standing
    on_table_card: bool
    is_primer: bool
    part: str | None
    paragraphs: tuple[Paragraph, ...]
    logic: tuple[Logic, ...]
    added_by: str | None
    amended_by: tuple[str, ...]


@frozen
class Part:
    id: str
    title: str
    paragraphs: tuple[Paragraph, ...]


@frozen
class Amendment:
    """`version` is `draft` until it is adopted. Its reasons are plain text."""

    version: str
    title: str
    date: str | None
    under: str | None
    marks: tuple[str, ...]
    reasons: tuple[str, ...]
    clauses: tuple[str, ...]
    repealed: tuple[str, ...]
    path: str


@frozen
class Ruleset:
    """`language` is the highest that any of its files declares. Each origin has its own file's."""

    language: int
    name: str
    title: str
    version: str
    fingerprint: str
    edition: int
    base_version: str
    base_date: str | None
    preface: tuple[Paragraph, ...]
    parts: tuple[Part, ...]
    clauses: tuple[Clause, ...]
    amendments: tuple[Amendment, ...]
    tables: tuple[Table, ...]
    records: tuple[Record, ...]
    states: tuple[State, ...]
    phases: tuple[str, ...]
    opening: str
    definitions: tuple[Definition, ...]
    procedures: tuple[Procedure, ...]
    events: tuple[Event, ...]
    inputs: tuple[Input, ...]
    strategies: tuple[Strategy, ...]
    reports: tuple[Report, ...]
    statistics: tuple[Statistic, ...]
    widgets: tuple[Widget, ...]
    sheet: Sheet | None
    examples: tuple[Example, ...]
    illustrations: tuple[Example, ...]
    properties: tuple[Property, ...]

    @property
    def stamp(self) -> str:
        """The version with its fingerprint, since two dealers' 1.5 differ."""
        return f"{self.version} ({self.fingerprint})"

    @property
    def has_sheet_contents(self) -> bool:
        """Whether it has a sheet `of` something, whose rows can be cleaned up and looked up."""
        return self.sheet is not None and self.sheet.contents is not None

    @property
    def scripts(self) -> tuple[Example, ...]:
        return (*self.examples, *self.illustrations)

    @property
    def all_events(self) -> tuple[Event, ...]:
        """The rules' own events, then those of the inputs."""
        return (*self.events, *(input.event for input in self.inputs))

    @property
    def logic(self) -> tuple[object, ...]:
        """All that referees a game."""
        return self.definitions, self.procedures, self.events, self.inputs

    @property
    def gaps(self) -> list[tuple[Definition, Case, Ask]]:
        """Each case that asks the dealer."""
        return [
            (definition, case, case.result)
            for definition in self.definitions
            for case in definition.cases
            if isinstance(case.result, Ask) and not definition.overridden
        ]

    @property
    def paragraphs(self) -> tuple[Paragraph, ...]:
        sections: tuple[Part | Clause, ...] = (*self.parts, *self.clauses)
        return (*self.preface, *(each for section in sections for each in section.paragraphs))

    @functools.cached_property
    def side_kinds(self) -> tuple[str, ...]:
        """The kinds whose values make choices."""
        return tuple(dict.fromkeys(each.chooser.type.name for each in self.inputs if each.chooser))

    def key_types(self, state: State) -> tuple[Type, ...]:
        record = self.record.get(state.key.name) if state.key else None
        if record and record.is_key:
            return tuple(each.type for each in record.fields)
        return (state.key,) if state.key else ()

    def keys_of(self, state: State, key: Values) -> list[tuple[Type, Value]]:
        """A state's keys, each with its type. A machine packs several keys into one."""
        types = self.key_types(state)
        return [*zip(types, typing.cast(Values, key[0]) if len(types) > 1 else key, strict=True)]

    def owner_place(self, state: State) -> int | None:
        """Which of a secret state's keys is the side that sees it, if any does."""
        keys = enumerate(self.key_types(state))
        return next((n for n, x in keys if x.form == "kind" and x.name in self.side_kinds), None)

    def written(self, example: Example) -> Logic:
        return next(
            x for x in self.clause[example.origin.clause].logic if x.origin == example.origin
        )

    def is_machinery(self, origin: Origin) -> bool:
        """Whether its clause only keeps the records, and so is not for players."""
        return self.clause[origin.clause].standing == "machinery"

    def callee(self, call: Call) -> Procedure | Event:
        return self.event[call.name] if call.sort == "event" else self.procedure[call.name]

    def values_of(self, type: Type) -> tuple[Value, ...]:
        """Every value of a kind or a yes or no, and none for a type with more."""
        match type.form:
            case "truth":
                return False, True
            case "kind":
                return self.table[type.name].values
            case "optional" if values := self.values_of(type.item):
                return *values, None
        return ()

    @functools.cached_property
    def table(self) -> dict[str, Table]:
        return {table.name: table for table in self.tables}

    @functools.cached_property
    def record(self) -> dict[str, Record]:
        return {record.name: record for record in self.records}

    @functools.cached_property
    def state(self) -> dict[str, State]:
        return {state.id: state for state in self.states}

    @functools.cached_property
    def definition(self) -> dict[str, Definition]:
        return {definition.id: definition for definition in self.definitions}

    @functools.cached_property
    def procedure(self) -> dict[str, Procedure]:
        return {procedure.id: procedure for procedure in self.procedures}

    @functools.cached_property
    def event(self) -> dict[str, Event]:
        return {event.name: event for event in self.events}

    @functools.cached_property
    def input(self) -> dict[str, Input]:
        return {input.name: input for input in self.inputs}

    @functools.cached_property
    def report(self) -> dict[str, Report]:
        return {report.name: report for report in self.reports}

    @functools.cached_property
    def example(self) -> dict[str, Example]:
        return {example.name: example for example in self.examples}

    @functools.cached_property
    def clause(self) -> dict[str, Clause]:
        return {clause.id: clause for clause in self.clauses}


def locals_of(parameters: Iterable[Variable | Parameter]) -> tuple[Local, ...]:
    """The expressions by which a body refers to its parameters."""
    return tuple(Local(each.type, each.name) for each in parameters)
