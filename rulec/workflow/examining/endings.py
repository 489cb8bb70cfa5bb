"""Compares how one game ended under two versions."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal, NamedTuple

from rulec import ir, runtime
from rulec.comparison.divergence import shared_reports
from rulec.engine.examples.script import without_identity
from rulec.proof.symbolic.content import changed_definitions
from rulec.runtime import Value

Difference = Literal["outcome", "figures", ""]
"""Who wins or gets what differs; or only some figures on the way do; or nothing does."""


class Ending(NamedTuple):
    length: int
    questions: int
    machine: runtime.Machine


class EndingComparer:
    """`outcomes` has the columns of the reports that say who wins and gets what."""

    def __init__(self, old: ir.Ruleset, new: ir.Ruleset) -> None:
        self._columns = shared_reports(old, new)
        marked = [each.name for each in new.reports if ir.FOR_COMPENSATION in each.marks]
        owed = [each.report for each in new.widgets if ir.AFTER_THE_GAME in each.places]
        names = [*marked, *owed, ir.OUTCOME] if marked else [*new.report]
        self.outcomes = {name: self._columns[name] for name in names if name in self._columns}
        self._has_same_inputs = old.input.keys() == new.input.keys()
        footprints, changed = ir.Footprints(new), changed_definitions(old, new)
        used = {
            name: footprints.of(new.report[name]) for name in {**self.outcomes, **self._columns}
        }
        self._reads = {name: each.reads for name, each in used.items()}
        self._rewritten = {
            name
            for name, each in used.items()
            if each.definitions & changed or ir.shape(old.tables) != ir.shape(new.tables)
        }
        self._plain = {
            each.id
            for each in new.states
            if not any(x.core.form == "record" for x in (each.type, *new.key_types(each)))
        }

    def difference(self, old: Ending, new: Ending) -> Difference:
        if old.questions != new.questions or (self._has_same_inputs and old.length != new.length):
            return "outcome"
        was, now = old.machine.state(), new.machine.state()
        states = {id for id in was.keys() & now.keys() if was[id] != now[id]}
        found: Difference = "figures" if states & self._plain else ""
        # Reports are slow, so only those that may differ are read.
        for name in (x for x, y in self._reads.items() if y & states or x in self._rewritten):
            one, other = (_cells(each.machine, name, self._columns[name]) for each in (old, new))
            if one != other:
                pairs = zip(one, other, strict=False)
                is_of_figures = all(x == y or type(x) is int for x, y in pairs)
                if name in self.outcomes or len(one) != len(other) or not is_of_figures:
                    return "outcome"
                found = "figures"
        return "outcome" if found and not self.outcomes else found


def _cells(machine: runtime.Machine, report: str, columns: Sequence[str]) -> list[Value]:
    terms = machine.REPORTS[report]
    places = [terms.columns.index(each) for each in columns]
    machine.work_done = 0
    return [without_identity(row[place]) for row in terms.rows(machine) for place in places]
