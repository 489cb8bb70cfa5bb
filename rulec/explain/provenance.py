"""Follows a played game's trace from a value back to the entries and effects behind it."""

from __future__ import annotations

import functools
import inspect
from collections import defaultdict
from collections.abc import Generator, Iterator, Sequence
from typing import Any, NamedTuple, cast

from rulec import ir
from rulec.engine.run import Run
from rulec.engine.trace import Effect, Step

_LONGEST_EPISODE = 24


class Cause(NamedTuple):
    """An effect. `step` is its entry's place in the run, and `order` its own among all effects."""

    order: int
    step: int
    entry: Step
    effect: Effect


class Row(NamedTuple):
    """A report's row. `items` is what its `for each` lines stood at, and `birth` made that item."""

    report: ir.Report
    place: int
    cells: tuple[Any, ...]
    items: tuple[Any, ...]
    birth: Cause | None


def entry_of(value: Any) -> int | None:
    """The number of the entry that brought this record into the game."""
    return getattr(value, "entry_id", None)


def mentions(whole: Any, part: Any) -> bool:
    """Whether `whole` is `part`, or is a list or a record that the rules made and that holds it."""
    if type(whole) is type(part) and whole == part:
        return True
    is_open = isinstance(whole, tuple) and not entry_of(whole)
    return is_open and any(mentions(each, part) for each in whole)


def number_of(entry: Step) -> int:
    """The entry that a step belongs to: its own, that of the one record it moves, or the latest."""
    if entry.fact:
        return entry.fact.id
    moved = {entry_of(each) for effect in entry.effects for each in (*effect.key, effect.value)}
    ids = [each for each in moved if each]
    return ids[0] if len(ids) == 1 else entry.after


class Provenance:
    def __init__(self, run: Run) -> None:
        self.run = run
        self.ruleset = run.ruleset
        self._footprints = ir.Footprints(run.ruleset)
        self._rows: dict[str, list[Row]] = {}
        self._causes: dict[str, list[Cause]] = defaultdict(list)
        effects = ((s, entry, e) for s, entry in enumerate(run.steps) for e in entry.effects)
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

    def rows(self, report: ir.Report) -> list[Row]:
        if report.name not in self._rows:
            self._rows[report.name] = self.run.consult(lambda: list(self._read_rows(report)))
        return self._rows[report.name]

    def episode(self, row: Row) -> list[Step]:
        """The choices and rolls that led up to a row's item, or else just the step that made it."""
        if row.birth is None:
            return []
        last = row.birth.step
        earlier = [each.step for each in self._causes[row.birth.effect.state] if each.step < last]
        steps = self.run.steps[max(earlier, default=-1) + 1 : last + 1]
        manners = {self.ruleset.input[each.input].manner for each in steps}
        is_one_play = manners & {"chosen", "chance"} and len(steps) <= _LONGEST_EPISODE
        return steps if is_one_play else steps[-1:]

    def behind_cell(self, row: Row, column: int) -> list[Cause]:
        cell = _formula(row.report, column)
        record = row.items[-1] if row.items else None
        is_made = isinstance(record, tuple) and not entry_of(record)
        if record and is_made and isinstance(cell, ir.Field) and isinstance(cell.record, ir.Local):
            # The field was fixed when its record was made, from the state as it then stood.
            fields = [each for each in record if isinstance(each, str) or entry_of(each)]
            formulas = self._formulas.get((cell.record.type.name, cell.name), [])
            return self.behind(tuple(formulas), fields, row.birth)
        return self.behind(cell, row.items)

    def passed_over(self, row: Row, column: int) -> list[Cause]:
        """The effects that gave a flag to others, where the row's subject was weighed too."""
        cell = _formula(row.report, column)
        if not isinstance(cell, ir.Read) or cell.type != ir.TRUTH or not row.items:
            return []
        return [
            cause
            for cause in self.history(cell.state, ())
            if any(mentions(e.value, row.items[-1]) for r in cause.effect.because for e in r.walk())
        ]

    def homes(self, row: Row, column: int) -> list[ir.Origin]:
        """Where the state and tables that a column shows are declared."""
        cell = _formula(row.report, column)
        states = sorted(self._footprints.of(cell).reads - {ir.PHASE})
        tables = [each.table for each in ir.walk(cell) if isinstance(each, ir.Lookup)]
        return [
            *(self.ruleset.state[each].origin for each in states),
            *(self.ruleset.table[each].origin for each in tables),
        ] or [row.report.origin]

    def behind(
        self, logic: object, items: Sequence[Any], until: Cause | None = None
    ) -> list[Cause]:
        """The effects on the state that `logic` reads, as far as they concern `items`."""
        reads = [each for each in ir.walk(logic) if isinstance(each, ir.Read)]
        found: list[Cause] = []
        for state in self._footprints.of(logic).reads - {ir.PHASE}:
            keys = [
                e.key.value for e in reads if e.state == state and isinstance(e.key, ir.Literal)
            ]
            found += self.history(state, keys or items, until)
        return sorted(found, key=lambda cause: cause.order)

    def history(self, state: str, items: Sequence[Any], until: Cause | None = None) -> list[Cause]:
        """The effects that a state's value still rests on, as far as they concern `items`."""
        standing: dict[tuple[Any, ...], list[Cause]] = defaultdict(list)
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

    def _read_rows(self, report: ir.Report) -> Iterator[Row]:
        machine = self.run.machine
        rows = cast("Generator[tuple[Any, ...]]", machine.REPORTS[report.name].rows(machine))
        sources = tuple(
            each.source for each in ir.walk(report.body) if isinstance(each, ir.ForEach)
        )
        births: dict[Any, list[Cause]] = defaultdict(list)
        for state in sorted(self._footprints.of(sources).reads):
            for cause in self._causes[state]:
                if cause.effect.operation in ("append", "extend"):
                    added = cause.effect.value
                    for item in added if cause.effect.operation == "extend" else [added]:
                        births[item].append(cause)
        for place, cells in enumerate(rows):
            # A report is a generator whose only variables are those of its loops.
            items = tuple(v for v in inspect.getgeneratorlocals(rows).values() if v is not machine)
            made = births.get(items[-1]) if items else None
            yield Row(report, place, cells, items, made.pop(0) if made else None)

    @functools.cached_property
    def _formulas(self) -> dict[tuple[str, str], list[ir.Expr]]:
        """What the rules fill each field of each record with."""
        ruleset = self.ruleset
        found: dict[tuple[str, str], list[ir.Expr]] = defaultdict(list)
        for node in ir.walk(
            (ruleset.definitions, ruleset.procedures, ruleset.events, ruleset.inputs)
        ):
            if isinstance(node, ir.Make):
                for field, value in zip(
                    ruleset.record[node.type.name].fields, node.values, strict=True
                ):
                    found[node.type.name, field.name].append(value)
        return found


def _formula(report: ir.Report, column: int) -> ir.Expr:
    return next(each for each in ir.walk(report.body) if isinstance(each, ir.Give)).values[column]


def _moves(entry: Step, number: int) -> bool:
    return any(number in map(entry_of, (*each.key, each.value)) for each in entry.effects)
