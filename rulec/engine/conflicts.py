"""Set-up rows that contradict each other: each sets one piece of state to another value."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from rulec.diagnostics import Diagnostic
from rulec.engine.display import cell
from rulec.engine.facts import Fact
from rulec.engine.run import Run
from rulec.engine.tracer import Place
from rulec.english import listed
from rulec.ir import Footprints
from rulec.runtime import Value


class Conflict(NamedTuple):
    """The `rows` that set one piece of state, which `matter` names. The game goes by the last."""

    rows: Sequence[Fact]
    matter: str

    @property
    def question(self) -> str:
        count = "Two" if len(self.rows) == 2 else len(self.rows)
        return f"{count} rows of the set-up disagree about the {self.matter}."

    def diagnostic(self, run: Run) -> Diagnostic:
        rows = listed((f"{x.where} ({_cells(x)})" for x in self.rows), "and")
        help = run.help(run.ruleset.input[self.rows[-1].input])
        return Diagnostic(self.question, place=rows, hint=f"Mend or remove one. {help}".strip())


def conflicts_of(run: Run) -> list[Conflict]:
    """Finds one conflict for each set of rows, however many things they disagree about."""
    written: dict[Place, list[tuple[Fact, Value]]] = {}
    for step in run.steps:
        if step.fact and run.is_setup(step.fact):
            last = {(x.state, x.key): x for x in step.effects if x.state in run.ruleset.state}
            for place, effect in last.items():
                if effect.operation == "set":
                    written.setdefault(place, []).append((step.fact, effect.value))
    found: dict[tuple[int, ...], Conflict] = {}
    for (state, _), writes in written.items():
        differing = (fact for fact, value in writes if value != writes[0][1])
        if not all(_reads(run, fact.input, state) for fact in differing):
            rows = [fact for fact, _ in writes]
            found.setdefault(
                tuple(x.id for x in rows), Conflict(rows, run.ruleset.state[state].name)
            )
    return list(found.values())


def _reads(run: Run, input: str, state: str) -> bool:
    """Rules that look at the old value mean to replace it."""
    return state in Footprints(run.ruleset).of(run.ruleset.input[input].event.handlers).reads


def _cells(fact: Fact) -> str:
    return ", ".join(map(cell, fact.arguments.values()))
