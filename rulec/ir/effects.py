"""What a piece of logic reads and does, counting all that it calls."""

from __future__ import annotations

import functools
from collections.abc import Iterator
from typing import Any

import attrs
from attrs import Factory, define

from rulec.ir import nodes
from rulec.ir.rules import Ask, Definition, Event, Procedure, Ruleset
from rulec.ir.types import Type

PHASE = "the phase"
"""Stands for the current phase among the state that is read or written."""

Callee = Definition | Procedure | Event


def walk(root: object) -> Iterator[Any]:
    """Every node under `root`, which may be a node or a tuple of them, parents first."""
    pending: list[Any] = [root]
    while pending:
        node = pending.pop()
        if type(node) is tuple:
            pending += reversed(node)
        elif (names := _fields(node.__class__)) is not None:
            yield node
            pending += [getattr(node, name) for name in names]


def children(node: object) -> list[Any]:
    cls: type = node.__class__
    return [getattr(node, name) for name in _fields(cls) or ()]


@functools.cache
def _fields(cls: type) -> tuple[str, ...] | None:
    if not attrs.has(cls) or cls in (Type, nodes.Origin):
        return None
    plain = ("str", "bool", "Type", "Origin", "Scalar")
    return tuple(field.name for field in reversed(attrs.fields(cls)) if field.type not in plain)


@define
class Footprint:
    reads: set[str] = Factory(set)
    writes: set[str] = Factory(set)
    goes_to: set[str] = Factory(set)
    definitions: set[str] = Factory(set)
    procedures: set[str] = Factory(set)
    asks: bool = False
    may_clash: bool = False
    is_random: bool = False
    is_script: bool = False
    uses_calendar: bool = False

    @property
    def needs_dealer(self) -> bool:
        """Exceptions that disagree ask the dealer too."""
        return self.asks or self.may_clash

    def absorb(self, other: Footprint) -> None:
        self.reads |= other.reads
        self.writes |= other.writes
        self.goes_to |= other.goes_to
        self.definitions |= other.definitions
        self.procedures |= other.procedures
        self.asks |= other.asks
        self.may_clash |= other.may_clash
        self.is_random |= other.is_random
        self.is_script |= other.is_script
        self.uses_calendar |= other.uses_calendar


class CycleError(Exception):
    def __init__(self, cycle: list[Callee]) -> None:
        self.cycle = cycle


class Footprints:
    def __init__(self, ruleset: Ruleset) -> None:
        self._ruleset = ruleset
        self._known: dict[int, Footprint] = {}
        self._open: list[Callee] = []

    def of(self, root: object) -> Footprint:
        """Raises `CycleError` if `root` leads to something that calls itself."""
        found = Footprint()
        for node in walk(root):
            match node:
                case nodes.Literal() | nodes.Local():
                    pass
                case nodes.Apply(operation=operation):
                    found.is_random |= operation in ("odds", "pick")
                    found.uses_calendar |= operation == "holiday"
                    if operation == "phase":
                        found.reads.add(PHASE)
                case nodes.Read(state=state):
                    found.reads.add(state)
                case nodes.Use(definition=name):
                    found.definitions.add(name)
                    found.absorb(self.of_callee(self._ruleset.definition[name]))
                case nodes.Change(state=state):
                    found.writes.add(state)
                case nodes.GoTo(phase=phase):
                    found.writes.add(PHASE)
                    found.goes_to.add(phase)
                case nodes.Call(sort="procedure", name=name):
                    found.procedures.add(name)
                    found.absorb(self.of_callee(self._ruleset.procedure[name]))
                case nodes.Call(sort="event", name=name):
                    found.absorb(self.of_callee(self._ruleset.event[name]))
                case nodes.Call() | nodes.Expect() | nodes.ExpectQuestion() | nodes.Answer():
                    found.is_script = True
                case nodes.Query(operation="pick"):
                    found.is_random = True
                case Ask():
                    found.asks = True
                case Definition(exceptions=exceptions):
                    found.may_clash |= len(exceptions) > 1
        return found

    def of_callee(self, callee: Callee) -> Footprint:
        if id(callee) not in self._known:
            if any(callee is other for other in self._open):
                raise CycleError(self._open[self._open.index(callee) :])
            self._open.append(callee)
            try:
                self._known[id(callee)] = self.of(callee)
            finally:
                self._open.pop()
        return self._known[id(callee)]

    def transitions(self) -> list[tuple[str, str, str]]:
        """Each (phase, input, next phase) that the rules spell out."""
        found = set()
        for input in self._ruleset.inputs:
            for handler in input.event.handlers:
                targets = self.of(handler.body).goes_to
                for phase in input.phases or self._ruleset.phases:
                    if not handler.phases or phase in handler.phases:
                        found |= {(phase, input.name, target) for target in targets}
        return sorted(found)
