"""Turns a sheet's rows into facts, by the ruleset's own `sheet` rule."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from attrs import evolve

from rulec import ir, runtime
from rulec.compiler import Rules
from rulec.diagnostics import Diagnostic, RulecError, problem
from rulec.engine.codec import BadValue
from rulec.engine.facts import Fact, row_place
from rulec.engine.run import Run
from rulec.engine.tracer import Tracer
from rulec.tabular import Row, Table, read_table, row_list

_ROW = ir.Type("record", "row")


class Reading(NamedTuple):
    facts: list[Fact]
    notices: list[Diagnostic]


def read_sheet(
    rules: Rules, path: Path, players: Path | None = None, checklist: Path | None = None
) -> Reading:
    sheet = sheet_of(rules)
    headers: dict[str, Sequence[str]] = {
        each.headers[0]: each.headers[1:] for each in sheet.columns
    }
    required = [each.headers[0] for each in sheet.columns if each.is_required]
    if not sheet.contents:
        if players or checklist:
            raise problem(f"The sheets of {rules.name} do not hold trading cards.")
        return facts_of(rules, read_table(path, headers, required))
    from rulec import cards

    for name, others in cards.COLUMNS.items():
        headers[name] = [*headers.get(name, ()), *others]
    # A checklist may supply a card's columns, so they are looked for only afterwards.
    table = read_table(path, headers, [name for name in required if name not in cards.COLUMNS])
    catalogue = cards.Catalogue.load(players, checklist)
    return facts_of(rules, catalogue.complete(table, known=names_in(rules._ir)))


def sheet_of(rules: Rules) -> ir.Sheet:
    if rules._ir.sheet is None:
        hint = "Play it with `--interactive` or `--seed`, or declare a `sheet` in its rules."
        raise problem(f"{rules.name} has no sheet.", hint=hint)
    return rules._ir.sheet


def names_in(ruleset: ir.Ruleset) -> set[str]:
    """The names that the rules look up as text. No clean-up may respell them."""
    tables = [table for table in ruleset.tables if table.keys[0].type == ir.TEXT]
    cases = [case for each in ruleset.definitions for case in each.exceptions + each.settlements]
    keys = [row.cells[0] for table in tables for row in table.rows]
    nodes = ir.walk((*keys, *(case.condition for case in cases)))
    return {
        each.value for each in nodes if isinstance(each, ir.Literal) and isinstance(each.value, str)
    }


def facts_of(rules: Rules, table: Table) -> Reading:
    """Raises one error with every row that is at fault, grouped by cause."""
    sheet = sheet_of(rules)
    for column in sheet.columns:
        if column.is_required and column.headers[0] not in table.columns:
            hint = "Add it to the row of headers."
            raise problem(f"There is no `{column.headers[0]}` column.", place=table.path, hint=hint)
    sheet_tracer = _SheetTracer(rules)
    run = Run(sheet_tracer)
    records = [sheet_tracer.record_of(sheet, row, table) for row in table.rows]
    facts = []
    for row, record, before, after in zip(
        table.rows, records, [None, *records], [*records[1:], None], strict=False
    ):
        sheet_tracer.row_number, sheet_tracer.entered = row.number, []
        if record is None:
            continue
        try:
            run.consult(lambda: type(run.machine).SHEET(run.machine, record, before, after))  # noqa: B023
        except runtime.Refusal as refusal:
            sheet_tracer.faults[refusal.reason].append(row.number)
        place, note = row_place(table.path, row.number), row.cells.get("looked up", "")
        for input, arguments in sheet_tracer.entered:
            facts.append(
                evolve(run.fact_of(input, arguments), place=place, note=note if arguments else "")
            )
    if sheet_tracer.faults:
        raise RulecError(*_grouped(sheet_tracer.faults, table))
    notices = [evolve(each, severity="notice") for each in _grouped(sheet_tracer.notices, table)]
    return Reading(facts, [*table.notices, *notices])


def _grouped(rows: Mapping[str, list[int]], table: Table) -> list[Diagnostic]:
    return [
        Diagnostic(text, place=f"{table.path}, {row_list(each)}") for text, each in rows.items()
    ]


class _SheetTracer(Tracer):
    """Takes down the entries that the `sheet` rule makes, instead of playing them."""

    def __init__(self, rules: Rules) -> None:
        super().__init__(rules)
        self.row_number = 0
        self.entered: list[tuple[str, tuple[Any, ...]]] = []
        self.faults: dict[str, list[int]] = defaultdict(list)
        self.notices: dict[str, list[int]] = defaultdict(list)

    def enter(self, site: int, input: str, arguments: Callable[[], tuple[Any, ...]]) -> None:
        self.entered.append((input, arguments()))

    def notice(self, text: str) -> None:
        self.notices[text].append(self.row_number)

    def record_of(self, sheet: ir.Sheet, row: Row, table: Table) -> Any:
        cells = []
        for column, field in zip(sheet.columns, self.ruleset.record[_ROW.name].fields, strict=True):
            header = column.headers[0]
            try:
                if header in table.columns:
                    json = self.codec.read(field.type, row.cells.get(header, ""), header)
                    self.codec.decode(field.type, json)
                    cells.append((field.name, json))
            except BadValue as error:
                self.faults[f"In the `{header}` column: {error}"].append(row.number)
                return None
        return self.codec.decode(_ROW, dict(cells))
