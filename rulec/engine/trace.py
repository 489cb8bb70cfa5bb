"""The record of what each step of a game did, and why."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from attrs import Factory, define

from rulec import ir
from rulec.engine.facts import Fact, Ruling
from rulec.runtime import Value, Values


class Adjusted(NamedTuple):
    """The running total after one adjustment. The first of a list is the starting value."""

    origin: ir.Origin
    label: str | None
    total: int


@define(eq=False)
class Evaluation:
    """One use of a definition, or if it `is_cell` of the table's column `name`.

    `origin` is the case that gave `rules_value`; a ruling may have changed that to `value`.
    `because` has all that was evaluated on the way, and `source` the one that supplied the value.
    """

    name: str
    subject: Values
    value: Value = None
    origin: ir.Origin | None = None
    because: list[Evaluation] = Factory(list)
    source: Evaluation | None = None
    adjustments: tuple[Adjusted, ...] = ()
    ruling: Ruling | None = None
    rules_value: Value = None
    is_cell: bool = False
    tried: ir.Origin | None = None

    def walk(self) -> Iterator[Evaluation]:
        yield self
        for evaluation in self.because:
            yield from evaluation.walk()


class Effect(NamedTuple):
    """A change of state, or of `ir.PHASE`. `key` is empty or holds the one key.

    `because` has the evaluations that it depended on, and `sources` those among them that
    supplied its value and its key. `growth` is how much longer it made a secret list.
    """

    origin: ir.Origin
    operation: str
    state: str
    key: Values
    value: Value
    because: tuple[Evaluation, ...]
    sources: tuple[Evaluation, ...] = ()
    growth: int = 0

    @property
    def change(self) -> tuple[str, str, Values, Value]:
        """What it does, whichever rule did it. A game file's digest is of these."""
        return self.operation, self.state, self.key, self.value


class Announcement(NamedTuple):
    clause: str
    text: str
    because: tuple[Evaluation, ...]
    effects_before: int
    listener: str | None = None
    """The one side that it is for."""


@define
class Step:
    """One input that was played. `fact` is None for one that the rules took by themselves.

    `after` is the id of the latest fact played, this one included.
    """

    input: str
    arguments: Values = ()
    fact: Fact | None = None
    after: int = 0
    effects: list[Effect] = Factory(list)
    evaluations: list[Evaluation] = Factory(list)
    announcements: list[Announcement] = Factory(list)
    secret_of: str | None = None
    """The side that made it, if it is a choice in secret."""

    def all_evaluations(self) -> Iterator[Evaluation]:
        return (each for evaluation in self.evaluations for each in evaluation.walk())
