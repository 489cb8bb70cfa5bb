"""The record of what an entry did, and why."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

from attrs import Factory, define

from rulec import ir
from rulec.games.facts import Fact, Ruling


class Adjusted(NamedTuple):
    """The running total after one adjustment. The first of a list is the starting value."""

    origin: ir.Origin
    label: str
    total: int


@define
class Reason:
    """One use of a definition, or of a table's cell if `name` is no definition's id.

    `origin` is the case that gave the rules' answer, `ruled_out`. A ruling may have given `value`.
    """

    name: str
    subject: tuple[Any, ...]
    value: Any = None
    origin: ir.Origin | None = None
    because: list[Reason] = Factory(list)
    adjustments: tuple[Adjusted, ...] = ()
    ruling: Ruling | None = None
    ruled_out: Any = None

    def walk(self) -> Iterator[Reason]:
        yield self
        for reason in self.because:
            yield from reason.walk()


class Effect(NamedTuple):
    """A change of state, or of `ir.PHASE`. `key` is empty or holds the one key."""

    origin: ir.Origin
    operation: str
    state: str
    key: tuple[Any, ...]
    value: Any
    because: tuple[Reason, ...]


class Announcement(NamedTuple):
    clause: str
    text: str


@define
class Entry:
    """One step of a game. `fact` is None for a step that the rules took by themselves.

    `after` is the id of the latest fact played, this one included.
    """

    input: str
    arguments: tuple[Any, ...] = ()
    fact: Fact | None = None
    after: int = 0
    effects: list[Effect] = Factory(list)
    reasons: list[Reason] = Factory(list)
    announcements: list[Announcement] = Factory(list)

    def all_reasons(self) -> Iterator[Reason]:
        return (each for reason in self.reasons for each in reason.walk())
