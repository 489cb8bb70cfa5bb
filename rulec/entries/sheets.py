"""Turns a sheet's rows into facts, by the ruleset's own `sheet` rule."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

from attrs import evolve

from rulec import ir, runtime
from rulec.compiler import CompiledRules
from rulec.diagnostics import Diagnostic, RulecError, notice, problem
from rulec.engine.codec import BadValue
from rulec.engine.facts import MOST_FACTS, Fact, row_place
from rulec.engine.run import RulesFault, Run
from rulec.engine.tracer import Tracer
from rulec.entries.completion import RowCompleter, Sources, terms_of, with_embedded
from rulec.runtime import Value, Values, desks
from rulec.tabular import Row, RowFindings, Table, read_table


def read_sheet(
    rules: CompiledRules, path: Path, sources: Sources
) -> tuple[list[Fact], list[Diagnostic]]:
    """Reads a sheet into its facts and its notices."""
    columns, reader = sheet_of(rules).columns, SheetReader(rules)
    completer = completer_of(rules, sources) if sources.names_a_file else sources.completer(rules)
    known = completer.headers if completer else {}
    own = {header.casefold() for each in columns for header in each.headers}
    headers = {role: [x for x in others if x not in own] for role, others in known.items()}
    headers |= {key_of(x): [*x.headers, *headers.get(key_of(x), ())] for x in columns}
    # The completer may supply a column that has a role, so those are looked for only afterwards.
    table = read_table(path, headers, [key_of(x) for x in columns if x.is_required and not x.role])
    if len(table.rows) > MOST_FACTS:
        message = (
            f"This sheet has {len(table.rows):,} rows, and a game at most {MOST_FACTS:,} entries."
        )
        raise problem(message, place=table.path, hint="Give the rows of one game.")
    if completer is None:
        return reader.facts_of(table)
    table = with_embedded(table, rules.ruleset, completer)
    terms = terms_of(rules)._replace(is_needed=lambda row, _: reader.refuses(row))
    table = completer.complete(table, terms, sources.reply)
    if sources.reply:
        sources.reply.remember()
    return reader.facts_of(table, completer.note_column)


def sheet_of(rules: CompiledRules) -> ir.Sheet:
    if rules.ruleset.sheet is None:
        hint = "Play it with `--interactive` or `--seed`, or declare a `sheet` in its rules."
        raise problem(f"{rules.name} has no sheet.", hint=hint)
    return rules.ruleset.sheet


def completer_of(rules: CompiledRules, sources: Sources) -> RowCompleter:
    if (completer := sources.completer(rules)) is None:
        raise problem(
            f"Nothing is looked up for the sheets of {rules.name}.",
            hint="Leave `--players` and `--checklist` out.",
        )
    return completer


def key_of(column: ir.SheetColumn) -> str:
    """Gives a column's name among a table's columns."""
    return column.role or column.headers[0]


class SheetReader(Tracer, desks.SheetDesk):
    """Takes down the entries that the `sheet` rule makes, instead of playing them."""

    def __init__(self, rules: CompiledRules) -> None:
        super().__init__(rules)
        self._sheet, self._run = sheet_of(rules), Run(self)
        self._entered: list[Fact] = []
        self._notices: list[str] = []

    def enter(self, site: int, input: str, arguments: Callable[[], Values]) -> None:
        self._entered.append(self._run.fact_of(input, arguments()))

    def notice(self, text: str) -> None:
        self._notices.append(text)

    def refuses(self, row: Row) -> bool:
        """Whether the rule turns down this row on its own."""
        try:
            self._convert(self._record(row), None, None)
        except (BadValue, runtime.Refusal, RulesFault):
            return True
        return False

    def facts_of(self, table: Table, note_column: str = "") -> tuple[list[Fact], list[Diagnostic]]:
        """Raises one error with every row that is at fault, grouped by cause."""
        for column in self._sheet.columns:
            if column.is_required and key_of(column) not in table.columns:
                message, hint = (
                    f"There is no `{column.headers[0]}` column.",
                    "Add it to the row of headers.",
                )
                raise problem(message, place=table.path, hint=hint)
        findings = RowFindings(table.path)
        records: list[Value] = []
        for row in table.rows:
            try:
                records.append(self._record(row))
            except BadValue as error:
                records.append(None)
                findings.add(Diagnostic(str(error)), row.number)
        facts: list[Fact] = []
        neighbours = zip(records, [None, *records], [*records[1:], None], strict=False)
        for row, (record, before, after) in zip(table.rows, neighbours, strict=True):
            if record is None:
                continue
            try:
                self._convert(record, before, after)
            except runtime.Refusal as refusal:
                findings.add(Diagnostic(refusal.reason), row.number)
            for text in self._notices:
                findings.add(notice(text), row.number)
            place, note = row_place(table.path, row.number), row.cells.get(note_column, "")
            for fact in self._entered:
                noted = evolve(fact, note=note, looked_up=row.filled) if fact.arguments else fact
                facts.append(evolve(noted, place=place))
        if faults := findings.of("error"):
            # A look-up that came to nothing may be the cause.
            causes = (each for each in table.notices if each.code != "summary")
            raise RulecError(*faults, *causes)
        return facts, [*table.notices, *findings.of("notice")]

    def _convert(self, row: Value, before: Value, after: Value) -> None:
        self._entered, self._notices = [], []
        self._run.consult(lambda: self.machine_class.SHEET(self.machine, row, before, after))

    def _record(self, row: Row) -> Value:
        cells = {}
        for column in (each for each in self._sheet.columns if key_of(each) in row.cells):
            header = column.headers[0]
            try:
                cells[column.name] = self.codec.read(column.type, row.cells[key_of(column)], header)
                self.codec.decode(column.type, cells[column.name])
            except BadValue as error:
                raise BadValue(f"In the `{header}` column: {error}") from None
        return self.codec.decode(ir.ROW, cells)
