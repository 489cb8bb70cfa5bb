"""Cleans up and fills in what a sheet is `of`, whether it comes as a row or is typed."""

from __future__ import annotations

import functools
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, Protocol

from attrs import evolve

from rulec import ir
from rulec.compiler import CompiledRules
from rulec.engine.codec import without_blanks
from rulec.engine.display import cell
from rulec.engine.facts import Fact
from rulec.engine.run import Run
from rulec.entries.slots import read_value, record_of
from rulec.serialise import Json, JsonObject
from rulec.tabular import Row, Table
from rulec.tabular.completing import CompletionTerms, Reply


class RowCompleter(Protocol):
    """Knows one `ir.SheetSchema`. The columns of its tables are named by their roles."""

    @property
    def headers(self) -> Mapping[str, Sequence[str]]:
        """Each role's other headers."""

    @property
    def note_column(self) -> str:
        """Where a completed row tells of what was looked up."""

    @property
    def identifying(self) -> Collection[str]:
        """The roles by which the `derived` ones are looked up."""

    @property
    def derived(self) -> Collection[str]: ...

    def under(self, terms: CompletionTerms) -> RowCompleter:
        """The same sources, read as rules with these terms would have them."""

    def outdated(self, old: Mapping[str, str], new: Mapping[str, str]) -> Collection[str]:
        """The roles that were typed for the `old` cells' subject, and are not the new one's."""

    @property
    def substantive(self) -> Collection[str]:
        """A row with none of these roles shows nobody."""

    @property
    def embedded(self) -> Collection[str]:
        """The roles that may stand inside another's cell, and so need no column of their own."""

    def cleaned(self, role: str, text: str) -> str:
        """Makes one printed cell plain."""

    def respelled(self, text: str) -> str:
        """The usual spelling of a name that a sheet could hold, or else `text`."""

    def complete(self, table: Table, terms: CompletionTerms, reply: Reply | None) -> Table:
        """Raises one error with all that is in doubt and that the `reply` does not settle."""

    def other_reading(self, name: str, rest: str) -> tuple[str, str] | None:
        """Another place to cut a typed line, whose first words were taken for a known name."""

    def completions(self, role: str, typed: str, cells: Mapping[str, str]) -> dict[str, str]:
        """What `typed` may be the start of, likeliest first, each with a few words about it."""

    def deck(self) -> Table:
        """Every row that could be dealt."""


class Sources(NamedTuple):
    """The files that a completer looks things up in, and the dealer's reply to its questions."""

    players: Path | None = None
    checklist: Path | None = None
    reply: Reply | None = None

    @property
    def names_a_file(self) -> bool:
        return bool(self.players or self.checklist)

    def completer(self, rules: CompiledRules) -> RowCompleter | None:
        if not rules.ruleset.has_sheet_contents:
            return None
        from rulec.cards.catalogue import Catalogue

        return Catalogue.load(self.players, self.checklist, terms=terms_of(rules))


@functools.lru_cache(maxsize=2)
def speller_of(rules: CompiledRules) -> RowCompleter | None:
    """A completer that reads no file."""
    if not rules.ruleset.has_sheet_contents:
        return None
    from rulec.cards.catalogue import Catalogue

    return Catalogue(remembers=False, terms=terms_of(rules))


def names_in(ruleset: ir.Ruleset) -> set[str]:
    """The names that the rules look up as text. No clean-up may respell them."""
    tables = [table for table in ruleset.tables if table.keys[0].type == ir.TEXT]
    tables = [
        table for table in tables if not {ir.GLOSSARY, ir.DIAGRAM, ir.FILL_IN} & {*table.marks}
    ]
    keys = [row.cells[0] for table in tables for row in table.rows]
    conditions = [case.condition for each in ruleset.definitions for case in each.modifiers]
    values = (each.value for each in ir.find((*keys, *conditions), ir.Literal))
    return {each for each in values if isinstance(each, str)}


@functools.lru_cache(maxsize=2)
def terms_of(rules: CompiledRules) -> CompletionTerms:
    """The rules' teams are the `team` column's kind, or the largest that texts are read as."""
    ruleset = rules.ruleset
    kinds = [
        x.type.core for x in _columns(ruleset) if x.role == "team" and x.type.core.form == "kind"
    ]
    tables = (ruleset.table[each.name] for each in kinds or kinds_read_as(ruleset))
    spellings = max((dict(each.spellings()) for each in tables), key=len, default={})
    is_new = ruleset.sheet is not None and ruleset.sheet.origin.language > 2
    is_by_team = is_new and all(each.role != "position" for each in _columns(ruleset))
    return CompletionTerms(names_in(ruleset), spellings, is_by_team=is_by_team)


def kinds_read_as(ruleset: ir.Ruleset) -> list[ir.Type]:
    calls = (each for each in ir.find(ruleset.logic, ir.Apply) if each.operation is ir.Op.READ_AS)
    return list(dict.fromkeys(each.type.present for each in calls))


def fields_by_role(ruleset: ir.Ruleset, record: ir.Record) -> dict[str, ir.Variable]:
    return {
        column.role: field
        for column in _columns(ruleset)
        for field in record.fields
        if column.role and (record.name, field.name) in column.fills
    }


def with_embedded(table: Table, ruleset: ir.Ruleset, completer: RowCompleter) -> Table:
    roles = {each.role for each in _columns(ruleset)} - set(table.columns)
    return evolve(table, columns=(*table.columns, *(x for x in completer.embedded if x in roles)))


def read_slot(
    run: Run, input: ir.Input, slot: ir.Variable, text: str, completer: RowCompleter | None
) -> Json:
    record = record_of(run.ruleset, input)
    for role, field in fields_by_role(run.ruleset, record).items() if record else ():
        if completer and field == slot:
            text = completer.cleaned(role, text)
    return read_value(run, slot.type, text)


def completed(
    run: Run,
    input: ir.Input,
    record: ir.Record,
    fields: JsonObject,
    completer: RowCompleter | None,
    reply: Reply | None = None,
) -> Fact:
    """The fact of a typed record. Only what the input is `typed as` is needed of it."""
    parameter, roles = input.event.parameters[0].name, fields_by_role(run.ruleset, record)
    cells = {role: cell(fields[each.name]) for role, each in roles.items() if each.name in fields}
    if completer is None or not cells:
        return Fact(input.name, {parameter: fields})

    def is_needed(_: Row, role: str) -> bool:
        return not input.typed_as or (role in roles and roles[role].name in input.typed_as)

    table = Table(f"the {record.name}", tuple(cells), (Row(0, cells),))
    table = with_embedded(table, run.ruleset, completer)
    read_by_query = {
        x.name for x in ir.find(ir.with_definitions(run.ruleset, input.query), ir.Field)
    }
    queried = [role for role, field in roles.items() if field.name in read_by_query]
    terms = terms_of(run.tracer.rules)._replace(is_needed=is_needed, queried=queried)
    table = completer.complete(table, terms, reply)
    (row,) = table.rows
    read = {
        f.name: run.codec.read(f.type, row.cells.get(role, ""), role) for role, f in roles.items()
    }
    remarks = (each.message for each in table.notices if each.code != "summary")
    note = " ".join(filter(None, (row.cells[completer.note_column], *remarks)))
    arguments = {parameter: without_blanks(record, fields | read)}
    return Fact(input.name, arguments, note=note, looked_up=row.filled)


def fields_after(
    ruleset: ir.Ruleset,
    record: ir.Record,
    fact: Fact,
    changes: Mapping[str, Json],
    completer: RowCompleter | None,
) -> JsonObject:
    """The record of `fact` with `changes`. What was looked up for one subject is not another's."""
    given = next(iter(fact.arguments.values()), None)
    fields = given if isinstance(given, dict) else {}
    if completer is None:
        return {**fields, **changes}
    roles = fields_by_role(ruleset, record)

    def names(among: Collection[str]) -> set[str]:
        return {roles[each].name for each in among if each in roles}

    if any(
        changes.get(each, fields.get(each)) != fields.get(each)
        for each in names(completer.identifying)
    ):
        old, new = (
            {role: cell(each.get(field.name)) for role, field in roles.items()}
            for each in (fields, {**fields, **changes})
        )
        stale = names(completer.derived) & names(fact.looked_up) | names(
            completer.outdated(old, new)
        )
        fields = {name: value for name, value in fields.items() if name not in stale}
    if any(map(changes.get, names(completer.substantive))):
        # A field that no column fills is what the sheet's rule made of the old row.
        filled = {each for column in _columns(ruleset) for each in column.fills}
        fields = {name: value for name, value in fields.items() if (record.name, name) in filled}
    return {**fields, **changes}


def _columns(ruleset: ir.Ruleset) -> Sequence[ir.SheetColumn]:
    return ruleset.sheet.columns if ruleset.sheet else ()
