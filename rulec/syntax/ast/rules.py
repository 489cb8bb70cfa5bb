"""The typed nodes of a clause's rules, and of their lines."""

from __future__ import annotations

from collections.abc import Sequence

from rulec.syntax.ast.children import (
    Child,
    all_but,
    at,
    every,
    every_inside,
    maybe,
    maybe_at,
    maybe_inside,
    starting_at,
)
from rulec.syntax.ast.expressions import TYPES, Expr, Loop, Reference, Setting, Type
from rulec.syntax.ast.statements import Statement, slots_of
from rulec.syntax.tree import Node

_STAGES = "at_stage", "before_stage", "after_stage"


class Paragraph(Node, kinds="PROSE READING HOUSE_RULE"):
    pass


class Term(Node, kinds="only_if options pool exactly default chooser"):
    """A few keywords and one value."""

    value: Child[Expr] = at(0)


class Table(Node, kinds="kind table"):
    """A kind on one line has `values` and no rows."""

    _names: Child[Sequence[Node]] = every("name", "STRING")

    @property
    def values(self) -> Sequence[Node]:
        return self._names[1:]


class Field(Node, kinds="field"):
    type: Child[Type] = at(1)
    default: Child[Term | None] = maybe("default")


class Record(Node, kinds="record"):
    fields: Child[Sequence[Field]] = every("field")


class ColumnHeading(Node, kinds="heading"):
    type: Child[Type | None] = maybe(*TYPES)


class State(Node, kinds="state flag"):
    """A flag has no `type`, and has a `subject` or else one key."""

    type: Child[Type | None] = maybe(*TYPES)
    keys: Child[Sequence[Node]] = every_inside("per", "every_one")
    subject: Child[Node | None] = maybe("reference", "every_one")
    start: Child[Expr | None] = maybe_inside("starting")
    secret: Child[Node | None] = maybe("secret")


class Phase(Node, kinds="phase"):
    pass


class Opening(Node, kinds="opening"):
    pass


class Parameter(Node, kinds="parameter"):
    type: Child[Type] = at(0)
    called: Child[Node | None] = maybe_inside("called")


class Head(Node, kinds="head"):
    subject: Child[Reference] = at(0)
    parameters: Child[Sequence[Parameter]] = every("parameter")


class AskFor(Node, kinds="ask_for"):
    type: Child[Type] = at(0)


class AskAmong(Node, kinds="ask_among"):
    options: Child[Expr] = at(0)


class Case(Node, kinds="case last_case else_case"):
    result: Child[Expr | AskFor | AskAmong] = at(0)
    condition: Child[Expr | None] = maybe_at(1)


class Headed(Node):
    head: Child[Head] = at(0)


class Definition(Headed, kinds="definition"):
    cases: Child[Sequence[Case]] = starting_at(1)


class Adjusted(Headed, kinds="adjusted"):
    start: Child[Expr] = at(1)
    label: Child[Node | None] = maybe_inside("label")
    stages: Child[Sequence[Node]] = every_inside("adjusted_for")


class Exception(Headed, kinds="exception settlement"):
    result: Child[Expr] = at(1)
    condition: Child[Expr] = at(2)
    outranked: Child[Sequence[Node]] = every_inside("despite")


class Operation(Node, kinds="raised lowered halved floored capped"):
    amount: Child[Expr | None] = maybe_at(0)


class Adjustment(Node, kinds="adjustment"):
    stage: Child[Node] = at(1)
    label: Child[Node | None] = maybe_inside("label")
    operation: Child[Operation] = maybe("raised", "lowered", "halved", "floored", "capped")
    condition: Child[Expr | None] = maybe_inside("guard")


class Takes(Node, kinds="takes"):
    parameter: Child[Parameter] = at(0)
    terms: Child[Sequence[Node]] = starting_at(1)
    options: Child[Expr | None] = maybe_inside("options", "pool")
    condition: Child[Expr | None] = maybe_inside("guard")
    exactly: Child[Term | None] = maybe("exactly")
    default: Child[Expr | None] = maybe_inside("default")
    headers: Child[Sequence[Node]] = every_inside("headers")
    weight: Child[Expr | None] = maybe_inside("weight")


class Doubt(Node, kinds="doubt"):
    condition: Child[Expr] = maybe_inside("guard")


class Event(Node, kinds="event input"):
    lines: Child[Sequence[Node]] = starting_at(1)
    takes: Child[Sequence[Takes]] = every("takes")
    stages: Child[Sequence[Node]] = every_inside("stages")
    condition: Child[Expr | None] = maybe_inside("only_if")
    chooser: Child[Term | None] = maybe("chooser")
    doubt: Child[Doubt | None] = maybe("doubt")


class When(Node, kinds="when"):
    stage: Child[Node | None] = maybe(*_STAGES)
    body: Child[Sequence[Statement]] = all_but("phrase", "during", *_STAGES)


class Procedure(Node, kinds="procedure"):
    verb: Child[Node] = at(0)
    body: Child[Sequence[Statement]] = all_but("WORD", "parameter", "reference", "preposition")

    @property
    def slots(self) -> list[tuple[str, Parameter | Reference]]:
        return slots_of(self)


class Strategy(Node, kinds="strategy generator"):
    body: Child[Sequence[Statement]] = all_but("STRING", "phrase")


class Report(Node, kinds="report"):
    lines: Child[Sequence[Loop | Term]] = every("loop", "only_if")
    columns: Child[Sequence[Setting]] = every("column")


class Statistic(Node, kinds="statistic"):
    loop: Child[Loop | None] = maybe("loop")
    value: Child[Expr] = at(-1)


class Outcome(Node, kinds="outcome"):
    value: Child[Expr] = at(-1)


class Role(Node, kinds="role"):
    part: Child[Node] = at(0)
    column: Child[Node] = at(1)


class Show(Node, kinds="show"):
    report: Child[Node] = at(0)
    widget: Child[Node] = at(1)
    roles: Child[Sequence[Role]] = every("role")


class SheetColumn(Node, kinds="sheet_column"):
    headers: Child[Sequence[Node]] = every("STRING")
    called: Child[Node | None] = maybe_inside("called")
    type: Child[Type] = maybe(*TYPES)


class Sheet(Node, kinds="sheet"):
    columns: Child[Sequence[SheetColumn]] = every("sheet_column")
    body: Child[Sequence[Statement]] = every_inside("statements")


class Example(Node, kinds="example"):
    body: Child[Sequence[Statement]] = all_but("STRING", "mark")


class ExampleTable(Node, kinds="example_table"):
    body: Child[Sequence[Statement]] = all_but("ROW")
    rows: Child[Sequence[Node]] = every("ROW")


class Tests(Node, kinds="tests"):
    checks: Child[Sequence[Example | ExampleTable | Property]] = starting_at(1)


class UsePart(Node, kinds="use_part"):
    pass


class Remember(Node, kinds="remember"):
    value: Child[Expr] = at(0)


class Property(Node, kinds="always sometimes"):
    remembered: Child[Sequence[Remember]] = every("remember")
    claim: Child[Expr] = at(-1)


class Companion(Node, kinds="companion"):
    guard: Child[Expr] = maybe_inside("guard")


class Saying(Node, kinds="saying"):
    subject: Child[Node] = at(0)
    said: Child[Node | None] = maybe_inside("said")
    denial: Child[Node | None] = maybe_inside("denied")
    noun: Child[Node | None] = maybe_inside("noun")
    qualifier: Child[Node | None] = maybe_inside("qualifier")
    unit: Child[Node | None] = maybe_inside("unit")
    synonyms: Child[Sequence[Node]] = every_inside("synonyms")
    spot: Child[Node | None] = maybe_inside("spot")
    companion: Child[Companion | None] = maybe("companion")


class Tie(Node, kinds="tie"):
    clause: Child[Node | None] = maybe_inside("of_clause")
    subject: Child[Node] = maybe_inside("describes", "leaves_open")
    guard: Child[Expr | None] = maybe_inside("guard")

    @property
    def leaves_open(self) -> bool:
        return self.find("leaves_open") is not None


Logic = (
    Table
    | Record
    | State
    | Phase
    | Opening
    | Definition
    | Adjusted
    | Exception
    | Adjustment
    | Event
    | When
    | Procedure
    | Strategy
    | Report
    | Statistic
    | Outcome
    | Show
    | Sheet
    | Example
    | Property
    | Saying
    | Tie
)
