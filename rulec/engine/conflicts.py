"""Set-up rows that contradict each other: each sets one piece of state to another value."""

from __future__ import annotations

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
    """`matter` names the state. Until one row changes, the game goes by the later."""

    earlier: Fact
    later: Fact
    matter: str

    @property
    def question(self) -> str:
        return f"Two rows of the set-up disagree about the {self.matter}."

    def diagnostic(self, run: Run) -> Diagnostic:
        rows = listed((f"{x.where} ({_cells(x)})" for x in (self.earlier, self.later)), "and")
        help = run.help(run.ruleset.input[self.later.input])
        return Diagnostic(self.question, place=rows, hint=f"Mend or remove one. {help}".strip())


def conflicts_of(run: Run) -> list[Conflict]:
    """One for each row that contradicts an earlier one."""
    written: dict[Place, tuple[Fact, Value]] = {}
    found = []
    for step in run.steps:
        if step.fact and run.is_setup(step.fact):
            clashes = []
            last = {(x.state, x.key): x for x in step.effects if x.state in run.ruleset.state}
            for place, effect in last.items():
                fact, value = written.setdefault(place, (step.fact, effect.value))
                if (
                    effect.operation == "set"
                    and value != effect.value
                    and not _reads(run, step.input, place[0])
                ):
                    clashes.append(Conflict(fact, step.fact, run.ruleset.state[place[0]].name))
            found += clashes[:1]
    return found


def _reads(run: Run, input: str, state: str) -> bool:
    """Rules that look at the old value mean to replace it."""
    return state in Footprints(run.ruleset).of(run.ruleset.input[input].event.handlers).reads


def _cells(fact: Fact) -> str:
    return ", ".join(map(cell, fact.arguments.values()))
