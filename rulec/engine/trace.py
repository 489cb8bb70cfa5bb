"""The record of what an entry did, and why."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

from attrs import Factory, define

from rulec import ir
from rulec.engine.facts import Fact, Ruling


class Adjusted(NamedTuple):
    """The running total after one adjustment. The first of a list is the starting value."""

    origin: ir.Origin
    label: str
    total: int


@define
class Evaluation:
    """One use of a definition, or of a table's cell if `name` is no definition's id.

    `origin` is the case that gave the rules' answer, `rules_value`. A ruling may have given `value`.
    """

    name: str
    subject: tuple[Any, ...]
    value: Any = None
    origin: ir.Origin | None = None
    because: list[Evaluation] = Factory(list)
    adjustments: tuple[Adjusted, ...] = ()
    ruling: Ruling | None = None
    rules_value: Any = None

    def walk(self) -> Iterator[Evaluation]:
        yield self
        for evaluation in self.because:
            yield from evaluation.walk()


class Effect(NamedTuple):
    """A change of state, or of `ir.PHASE`. `key` is empty or holds the one key."""

    origin: ir.Origin
    operation: str
    state: str
    key: tuple[Any, ...]
    value: Any
    because: tuple[Evaluation, ...]


class Announcement(NamedTuple):
    clause: str
    text: str


@define
class Step:
    """One step of a game. `fact` is None for a step that the rules took by themselves.

    `after` is the id of the latest fact played, this one included.
    """

    input: str
    arguments: tuple[Any, ...] = ()
    fact: Fact | None = None
    after: int = 0
    effects: list[Effect] = Factory(list)
    evaluations: list[Evaluation] = Factory(list)
    announcements: list[Announcement] = Factory(list)

    def all_evaluations(self) -> Iterator[Evaluation]:
        return (each for evaluation in self.evaluations for each in evaluation.walk())
