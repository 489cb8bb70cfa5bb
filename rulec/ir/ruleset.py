"""A checked version of a ruleset: its data, logic, checks and text."""

from __future__ import annotations

import functools
import typing

from attrs import frozen

from rulec.ir.checks import Example, Property
from rulec.ir.data import UNLESS_IN, Record, Row, State, Table, Variable, plain_value
from rulec.ir.nodes import Ask, Call, Change, GoTo, Origin, Say, Statement
from rulec.ir.phrases import Name, Phrase, Tie
from rulec.ir.reports import Report, Sheet, Statistic, Widget
from rulec.ir.rules import Case, Definition, Event, Input, Procedure, Strategy
from rulec.ir.text import Amendment, Clause, Logic, Paragraph, Part
from rulec.ir.traverse import walk
from rulec.ir.types import Type
from rulec.runtime import Value, Values, plain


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
    phrases: tuple[Phrase, ...] = ()
    ties: tuple[Tie, ...] = ()
    is_leaflet: bool = False

    @property
    def stamp(self) -> str:
        """The version with its fingerprint, since two dealers' 1.5 differ."""
        return f"{self.version} ({self.fingerprint})"

    @property
    def has_sheet_contents(self) -> bool:
        """Whether it has a sheet `of` something, whose rows can be cleaned up and looked up."""
        return self.sheet is not None and self.sheet.contents is not None

    @property
    def has_chance(self) -> bool:
        return any(each.manner == "chance" for each in self.inputs)

    @property
    def outcome(self) -> Statistic | None:
        return next((each for each in self.statistics if each.is_outcome), None)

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
        owners = {*self.side_kinds, *(x.type.name for _, x in self._sharing(state))}
        keys = enumerate(self.key_types(state))
        return next((n for n, x in keys if x.form == "kind" and x.name in owners), None)

    def seers(self, state: State, owner: Value) -> list[Value]:
        """The sides that see a secret whose key at `owner_place` is `owner`."""
        place = self.owner_place(state)
        for sides, column in self._sharing(state) if place is not None else ():
            teams = {x: sides.row_of[x][2][column.name] for x in sides.values}
            is_side = self.key_types(state)[place or 0].name == sides.name
            return [x for x, team in teams.items() if team == (teams[owner] if is_side else owner)]
        return [owner]

    def is_seen(self, state: State, key: Values, side: str | None) -> bool:
        if not state.is_secret:
            return True
        place = self.owner_place(state) if key else None
        return place is not None and side in self.seers(state, self.keys_of(state, key)[place][1])

    def is_shared(self, state: State) -> bool:
        return bool(self._sharing(state)) and self.owner_place(state) is not None

    def _sharing(self, state: State) -> list[tuple[Table, Variable]]:
        tables = (self.table[each] for each in self.side_kinds if state.shared_by)
        name = state.shared_by.casefold()
        return [(x, y) for x in tables for y in x.columns if y.name.casefold() == name]

    def written(self, example: Example) -> Logic:
        return next(
            x for x in self.clause[example.origin.clause].logic if x.origin == example.origin
        )

    def is_machinery(self, origin: Origin) -> bool:
        """Whether its clause only keeps the records, and so is not for players."""
        return self.clause[origin.clause].standing == "machinery"

    def rows_in_force(self, table: Table) -> tuple[Row, ...]:
        """Leaves out the rows that give way to another table's."""
        names = [each.removeprefix(UNLESS_IN) for each in table.marks if each.startswith(UNLESS_IN)]
        others = (each for each in self.tables if each.name.casefold() in names)
        taken = {plain(str(value)) for each in others for value in each.values}
        return tuple(x for x in table.rows if plain(str(plain_value(x.cells[0]))) not in taken)

    def statements_at(self, name: Name, words: str) -> list[Statement]:
        """Lists the actions of an event or a procedure that open with these words."""
        owners = (x for x in self.all_events if Name("event", x.name) == name)
        body = self.procedure[name.id] if name.sort == "procedure" else tuple(owners)
        actions = (x for x in walk(body) if isinstance(x, Change | Say | GoTo | Call))
        return [x for x in actions if x.origin.words.casefold().startswith(words.casefold())]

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
