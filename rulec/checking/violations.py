"""A check that a game has failed."""

from __future__ import annotations

from collections.abc import Callable
from typing import Literal, TypeVar

from rulec import ir
from rulec.engine.run import RulesFault, Run

T = TypeVar("T")

Check = Literal[
    "example",
    "always",
    "sometimes",
    "dead end",
    "runtime error",
    "clash",
    "finish",
    "replay",
    "undo",
    "leak",
]


class Violation(Exception):
    """It `shrinks` if replaying the entries reproduces it, without the advice that made them."""

    def __init__(self, check: Check, message: str, place: str = "", shrinks: bool = True) -> None:
        super().__init__(check, message, place, shrinks)
        self.check, self.message, self.place, self.shrinks = check, message, place, shrinks

    @property
    def identity(self) -> tuple[str, str]:
        """What two games that go wrong in the same way have in common."""
        return self.check, self.place


def runtime_error(fault: RulesFault, within: ir.Origin | None = None) -> Violation:
    """It is placed `within` a rule if it did not happen in anything that the rule uses."""
    cause = fault.diagnostics[0]
    place = cause.place or (within.place if within else "")
    return Violation("runtime error", f"The rules break down. {cause.message}", place)


def consult(run: Run, origin: ir.Origin, look: Callable[..., T], *arguments: object) -> T:
    """Evaluates the property, report or statistic at `origin` on the run's machine."""
    try:
        return run.consult(lambda: look(run.machine, *arguments))
    except RulesFault as fault:
        raise runtime_error(fault, origin) from None
