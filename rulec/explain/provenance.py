"""Index from a value of a played game to the effects and steps that changed it."""

from __future__ import annotations

import functools
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rulec import ir
from rulec.engine.display import entry_of
from rulec.engine.run import Run
from rulec.engine.trace import Effect, Step
from rulec.runtime import Value, Values

_LONGEST_PLAY = 24


class Cause(NamedTuple):
    """An effect with its step. `order` is its place among all effects, and `place` the step's."""

    order: int
    place: int
    step: Step
    effect: Effect


class ReportRow(NamedTuple):
    """A report's row. `items` has its loop variables, and `addition` put the last in its list."""

    report: ir.Report
    place: int
    cells: Values
    items: Values
    addition: Cause | None

    @property
    def entry(self) -> int | None:
        """The one that brought its item into the game."""
        return entry_of(self.items[-1]) if self.items else None


def mentions(whole: Value, part: Value) -> bool:
    """Whether `whole` is `part`, or is a list or a record that the rules made and that holds it."""
    if type(whole) is type(part) and whole == part:
        return True
    parts = whole if isinstance(whole, tuple) and not entry_of(whole) else ()
    return any(mentions(each, part) for each in parts)


def number_of(step: Step) -> int:
    """The entry that a step belongs to: its own, that of the one record it moves, or the latest."""
    if step.fact:
        return step.fact.id
    moved = {entry_of(each) for effect in step.effects for each in (*effect.key, effect.value)}
    ids = [each for each in moved if each]
    return ids[0] if len(ids) == 1 else step.after


class Provenance:
    def __init__(self, run: Run) -> None:
        self.run = run
        self.ruleset = run.ruleset
        self._footprints = ir.Footprints(run.ruleset)
        self._rows: dict[str, list[ReportRow]] = {}
        self._causes: dict[str, list[Cause]] = defaultdict(list)
        effects = ((s, step, e) for s, step in enumerate(run.steps) for e in step.effects)
        for order, found in enumerate(effects):
            self._causes[found[2].state].append(Cause(order, *found))

    def steps_of(self, number: int) -> list[Step]:
        """An entry, the steps that the rules took for it, and later entries on its record."""
        own = next((each for each in self.run.steps if each.fact and each.fact.id == number), None)
        has_record = own is not None and any(map(entry_of, own.arguments))
        return [
            each
            for each in self.run.steps
            if number in map(entry_of, each.arguments)
            or each is own
            or (number_of(each) == number and (not has_record or _moves(each, number)))
        ]

    def rows(self, report: ir.Report) -> list[ReportRow]:
        if report.name not in self._rows:
            self._rows[report.name] = self.run.consult(lambda: list(self._read_rows(report)))
        return self._rows[report.name]

    def steps_behind(self, row: ReportRow) -> list[Step]:
        """The choices and rolls that led up to a row's item, or else just the step that made it."""
        if row.addition is None:
            return []
        last = row.addition.place
        earlier = [
            each.place for each in self._causes[row.addition.effect.state] if each.place < last
        ]
        steps = self.run.steps[max(earlier, default=-1) + 1 : last + 1]
        manners = {self.ruleset.input[each.input].manner for each in steps}
        is_one_play = manners & {"chosen", "chance"} and len(steps) <= _LONGEST_PLAY
        return steps if is_one_play else steps[-1:]

    def causes_of_cell(self, row: ReportRow, column: int) -> list[Cause]:
        cell = _formula(row.report, column)
        record = row.items[-1] if row.items else None
        is_own_field = isinstance(cell, ir.Field) and isinstance(cell.record, ir.Local)
        if isinstance(record, tuple) and not entry_of(record) and is_own_field:
            assert isinstance(cell, ir.Field)
            # The field was fixed when its record was made, from the state as it then stood.
            fields = [each for each in record if isinstance(each, str) or entry_of(each)]
            formulas = self._formulas.get((cell.record.type.name, cell.name), [])
            return self.causes_of(tuple(formulas), fields, row.addition)
        return self.causes_of(cell, row.items)

    def passed_over(self, row: ReportRow, column: int) -> list[Cause]:
        """The effects that gave a flag to others, where the row's subject was weighed too."""
        cell = _formula(row.report, column)
        if not isinstance(cell, ir.Read) or cell.type != ir.TRUTH or not row.items:
            return []
        return [
            cause
            for cause in self.history(cell.state, ())
            if any(mentions(e.value, row.items[-1]) for r in cause.effect.because for e in r.walk())
        ]

    def declarations(self, row: ReportRow, column: int) -> list[ir.Origin]:
        """Where the state and tables that a column shows are declared."""
        cell = _formula(row.report, column)
        states = sorted(self._footprints.of(cell).reads - {ir.PHASE})
        tables = [each.table for each in ir.find(cell, ir.Lookup)]
        return [
            *(self.ruleset.state[each].origin for each in states),
            *(self.ruleset.table[each].origin for each in tables),
        ] or [row.report.origin]

    def causes_of(
        self, logic: object, items: Sequence[Value], until: Cause | None = None
    ) -> list[Cause]:
        """The effects on the state that `logic` reads, as far as they concern `items`."""
        reads = list(ir.find(logic, ir.Read))
        found: list[Cause] = []
        for state in self._footprints.of(logic).reads - {ir.PHASE}:
            keys = [
                e.key.value for e in reads if e.state == state and isinstance(e.key, ir.Literal)
            ]
            found += self.history(state, keys or items, until)
        return sorted(found, key=lambda cause: cause.order)

    def history(
        self, state: str, items: Sequence[Value], until: Cause | None = None
    ) -> list[Cause]:
        """The effects that a state's value still rests on, as far as they concern `items`."""
        standing: dict[Values, list[Cause]] = defaultdict(list)
        for cause in self._causes[state]:
            if until and cause.order >= until.order:
                break
            effect = cause.effect
            if effect.operation == "reset" and not effect.key:
                standing.clear()
            elif effect.operation in ("set", "reset"):
                standing[effect.key] = [cause]
            else:
                standing[effect.key].append(cause)
        declared = self.ruleset.state[state]
        is_shared = declared.key is None and declared.type.core.form not in ("kind", "record")
        return [
            cause
            for key, causes in standing.items()
            for cause in causes
            if not items
            or is_shared
            or any(mentions((*key, cause.effect.value), item) for item in items)
        ]

    def _read_rows(self, report: ir.Report) -> Iterator[ReportRow]:
        sources = tuple(each.source for each in ir.find(report.body, ir.ForEach))
        additions: dict[Value, list[Cause]] = defaultdict(list)
        for state in sorted(self._footprints.of(sources).reads):
            for cause in self._causes[state]:
                if cause.effect.operation in ("append", "extend"):
                    added = cause.effect.value
                    is_many = cause.effect.operation == "extend"
                    for item in added if is_many and isinstance(added, tuple) else [added]:
                        additions[item].append(cause)
        for place, cells in enumerate(self.run.rows(report.name)):
            items = self.run.tracer.row_items
            made = additions.get(items[-1]) if items else None
            yield ReportRow(report, place, cells, items, made.pop(0) if made else None)

    @functools.cached_property
    def _formulas(self) -> dict[tuple[str, str], list[ir.Expr]]:
        """What the rules fill each field of each record with."""
        ruleset = self.ruleset
        found: dict[tuple[str, str], list[ir.Expr]] = defaultdict(list)
        for node in ir.walk(ruleset.logic):
            if isinstance(node, ir.Make):
                for field, value in zip(
                    ruleset.record[node.type.name].fields, node.values, strict=True
                ):
                    found[node.type.name, field.name].append(value)
        return found


def _formula(report: ir.Report, column: int) -> ir.Expr:
    return next(ir.find(report.body, ir.Give)).values[column]


def _moves(step: Step, number: int) -> bool:
    return any(number in map(entry_of, (*each.key, each.value)) for each in step.effects)
