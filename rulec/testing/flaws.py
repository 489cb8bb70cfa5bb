"""What can be wrong with a game."""

from __future__ import annotations

from typing import Literal

from rulec import ir
from rulec.games.run import RulesFault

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
]


class Flaw(Exception):
    """It `shrinks` if the entries alone show it, whoever made them up."""

    def __init__(self, check: Check, message: str, place: str = "", shrinks: bool = True) -> None:
        super().__init__(check, message, place, shrinks)
        self.check, self.message, self.place, self.shrinks = check, message, place, shrinks

    @property
    def identity(self) -> tuple[str, str]:
        """What two games that go wrong in the same way have in common."""
        return self.check, self.place


def runtime_error(fault: RulesFault) -> Flaw:
    cause = fault.diagnostics[0]
    return Flaw("runtime error", f"The rules break down. {cause.message}", cause.place)


def place_of(origin: ir.Origin) -> str:
    return f"{origin.path}:{origin.line} (clause {origin.citation})"
