"""Runs an example on past all that it wrongly expects, and notes what happens instead."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from rulec import ir, runtime
from rulec.compiler import CompiledRules
from rulec.diagnostics import RulecError
from rulec.engine.examples.script import Script, Unmet, without_identity
from rulec.runtime import Value, Values


class Surprise(NamedTuple):
    """A statement that did not do as it says. `line` is the example's own line that led to it.

    After a `stop`, nothing more was run.
    """

    sort: Literal["value", "answered", "other", "stop"]
    origin: ir.Origin
    line: ir.Origin
    cause: str = ""
    actual: Value = None


def surprises_in(
    rules: CompiledRules, example: ir.Example, until: ir.Origin | None = None
) -> tuple[list[Surprise], runtime.Machine]:
    """Runs an example past its failures, and gives them with the machine as it is left.

    A `value` is the same each time round a loop.
    """
    script = _Lenient(rules, until)
    try:
        script.perform(example)
    except (
        runtime.NeedsRuling,
        runtime.Fault,
        runtime.Refusal,
        RulecError,
        RecursionError,
    ) as stop:
        line = script.line or example.origin
        cause = stop.message if isinstance(stop, RulecError) else str(stop)
        asks = "The dealer is asked: " if isinstance(stop, runtime.NeedsRuling) else ""
        script.found.append(Surprise("stop", line, line, asks + cause))
    found = [
        x._replace(sort="other") if x.sort == "value" and len(script.actuals[x.origin]) > 1 else x
        for x in script.found
    ]
    return list({each.origin: each for each in found}.values()), script.machine


class _Lenient(Script):
    def __init__(self, rules: CompiledRules, until: ir.Origin | None) -> None:
        super().__init__(rules)
        self._until = until
        self.found: list[Surprise] = []
        self.actuals: dict[ir.Origin, set[Value]] = {}

    def begin(self, site: int, uses: Sequence[int]) -> None:
        if self.origins[site] == self._until:
            raise runtime.Refusal("", "The example is not followed further.")
        super().begin(site, uses)

    def expect(self, site: int, sides: Callable[[], tuple[Value, Value]]) -> None:
        self._try(site, lambda: Script.expect(self, site, sides), "value", lambda: sides()[0])
        self.actuals.setdefault(self.origins[site], set()).add(without_identity(sides()[0]))

    def expect_question(self, site: int, clause: str, about: Callable[[], Value] | None) -> None:
        if not self._try(
            site, lambda: Script.expect_question(self, site, clause, about), "answered", about
        ):
            self.check_nothing_is_open()

    def expect_output(
        self,
        site: int,
        sort: str,
        source: str,
        places: Sequence[int],
        is_there: bool,
        values: Callable[[], Values],
    ) -> None:
        given = site, sort, source, places, is_there, values
        self._try(site, lambda: Script.expect_output(self, *given), "other")

    def expect_refusal(self, site: int, input: str, arguments: Callable[[], Values]) -> None:
        self._try(site, lambda: Script.expect_refusal(self, site, input, arguments), "other")

    def answer(self, site: int, value: Value) -> None:
        self._try(site, lambda: Script.answer(self, site, value), "other")

    def _try(
        self,
        site: int,
        judge: Callable[[], None],
        sort: Literal["value", "answered", "other"],
        actual: Callable[[], Value] | None = None,
    ) -> bool:
        origin = self.origins[site]
        try:
            judge()
        except (Unmet, RulecError) as error:
            cause = error.message if isinstance(error, RulecError) else str(error)
            self.found.append(
                Surprise(sort, origin, self.line or origin, cause, actual and actual())
            )
            return False
        return True
