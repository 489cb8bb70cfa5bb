"""Judges a ruleset's `always` and `sometimes` after each entry of a game."""

from __future__ import annotations

from collections.abc import Iterable

from rulec import ir
from rulec.checking.violations import Violation, consult
from rulec.engine.run import Run
from rulec.engine.trace import Step
from rulec.runtime import Values


class PropertyMonitor:
    """`met` names each `always` that was judged and each `sometimes` that came true."""

    def __init__(self, run: Run, properties: Iterable[ir.Property]) -> None:
        self.met: set[str] = set()
        self._run = run
        self._open = list(properties)
        self._remembered: dict[str, Values] = {}

    def watch(self, step: Step | None) -> None:
        """Serves as a run's watcher. Raises `Violation`."""
        run, machine = self._run, self._run.machine
        due = [each for each in self._open if not each.phases or machine.phase in each.phases]
        if step is None:
            self._remembered = {
                each.name: consult(run, each.origin, machine.PROPERTIES[each.name].remember)
                for each in due
                if each.remembered
            }
            return
        for claim in due:
            if not claim.remembered or claim.name in self._remembered:
                self._judge(claim, self._remembered.get(claim.name, ()))

    def _judge(self, claim: ir.Property, earlier: Values) -> None:
        terms = self._run.machine.PROPERTIES[claim.name]
        if consult(self._run, claim.origin, terms.holds, *earlier):
            self.met.add(claim.name)
            if claim.sort == "sometimes":
                self._open = [each for each in self._open if each is not claim]
        elif claim.sort == "always":
            message = f'It is not always so that "{claim.name}".'
            raise Violation("always", message, claim.origin.place)
