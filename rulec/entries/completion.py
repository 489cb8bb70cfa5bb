"""Gives a typed trading card the same clean-up and look-ups as a row of a sheet."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING

from attrs import evolve

from rulec import ir
from rulec.diagnostics import problem
from rulec.engine.codec import BadValue, Json, is_blank
from rulec.engine.facts import Fact
from rulec.engine.run import Run
from rulec.entries.sheets import names_in
from rulec.tabular import Row, Table

if TYPE_CHECKING:
    from rulec.cards import Catalogue

_OF_THE_PLAYER = ("position", "drafted by", "traded to")


def card_columns(ruleset: ir.Ruleset, record: ir.Record) -> dict[str, ir.Variable]:
    """The record's fields by the sheet column of the same name, singular or plural."""
    if ruleset.sheet is None or not ruleset.sheet.contents:
        return {}
    pairs = zip(ruleset.sheet.columns, ruleset.record["row"].fields, strict=True)
    return {
        column.headers[0]: field
        for column, cell in pairs
        for field in record.fields
        if field.name in (cell.name, ir.plural(cell.name))
    }


def clean_card(run: Run, fact: Fact, catalogue: Catalogue | None = None) -> Fact:
    """`fact` brings one new record. Its note says what was looked up or corrected."""
    parameter = run.ruleset.input[fact.input].event.parameters[0]
    columns = card_columns(run.ruleset, run.ruleset.record[parameter.type.name])
    fields: dict[str, Json] = dict(fact.arguments[parameter.name])
    cells = {
        header: _cell(fields[field.name])
        for header, field in columns.items()
        if field.name in fields
    }
    if not cells:
        return fact
    typed = run.ruleset.input[fact.input].typed_as
    if typed and "position" in columns and columns["position"].name not in typed:
        # As on a sheet's playoff row, namesakes at different positions then hold nothing up.
        cells["stage"] = "playoffs"
    from rulec.cards import Catalogue

    table = Table("the card", tuple(cells), (Row(1, cells),), ())
    table = (catalogue or Catalogue.load()).complete(table, names_in(run.ruleset))
    completed = table.rows[0].cells
    for header, field in columns.items():
        try:
            fields[field.name] = run.tracer.codec.read(
                field.type, completed.get(header, ""), header
            )
        except BadValue as error:
            raise problem(str(error)) from None
        if is_blank(field.type, fields[field.name]):
            del fields[field.name]
    # The summary of a sheet's look-ups would only repeat this one row's.
    remarks = (each.message for each in table.notices if not each.message.startswith("Looked up"))
    notes = [completed.get("looked up", ""), *remarks]
    return evolve(fact, arguments={parameter.name: fields}, note=" ".join(filter(None, notes)))


def fields_after(
    ruleset: ir.Ruleset, record: ir.Record, fact: Fact, changes: Mapping[str, Json]
) -> dict[str, Json]:
    """The card of `fact` with `changes`. What was looked up for one player is not another's."""
    given = next(iter(fact.arguments.values()), None)
    fields: dict[str, Json] = given if isinstance(given, dict) else {}
    columns = card_columns(ruleset, record)
    naming = [columns[header].name for header in ("player", "team") if header in columns]
    if any(name in changes and changes[name] != fields.get(name) for name in naming):
        # A note reads `position and drafted by from players.csv; traded to from …`.
        found = " ".join(re.findall(r"(?:^|; )([^;]+?) from ", fact.note))
        stale = {columns[each].name for each in _OF_THE_PLAYER if each in columns and each in found}
        fields = {name: value for name, value in fields.items() if name not in stale}
    if any(changes.get(columns[each].name) for each in ("player", "position") if each in columns):
        # The other fields are what the sheet's rule made of the old row, such as that it is blank.
        fields = {f.name: fields[f.name] for f in columns.values() if f.name in fields}
    return {**fields, **changes}


def _cell(value: Json) -> str:
    return " / ".join(map(str, value)) if isinstance(value, list) else str(value)
