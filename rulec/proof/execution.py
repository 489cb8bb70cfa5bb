"""The state of a symbolic execution: its path condition, and what it has met so far."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import Literal, NamedTuple, TypeVar, cast

from attrs import Factory, define

from rulec import ir
from rulec.proof.space import Space
from rulec.proof.terms import Term
from rulec.proof.values import List, Symbolic

T = TypeVar("T")
U = TypeVar("U")
Names = Mapping[str, Symbolic]


class Site(NamedTuple):
    """A case that asks, two exceptions that disagree, or a case, exception or adjustment."""

    sort: Literal["gap", "clash", "case"]
    origins: tuple[ir.Origin, ...]


class Reach(NamedTuple):
    """When something happens. Where a list `is_cut` before it, that is not known."""

    happens: Term
    is_cut: Term


class SymbolicQuestion(NamedTuple):
    is_asked: Term
    matter: str
    subject: tuple[Term, ...]
    text: Term
    options: List | None
    type: ir.Type


@define
class SymbolicOutcome:
    """An overflow is a fault too. `sites` has only the definition's own."""

    value: Symbolic = None
    faults: Term = False
    overflows: Term = False
    is_cut: Term = False
    questions: list[SymbolicQuestion] = Factory(list)
    sites: dict[Site, Reach] = Factory(dict)


class Execution(ABC):
    """`path` is the condition under which the code being translated runs."""

    def __init__(self, space: Space, ruleset: ir.Ruleset) -> None:
        self.space, self.ruleset = space, ruleset
        self.path: Term = True
        self._outcome = SymbolicOutcome()

    @abstractmethod
    def value(self, node: ir.Expr, names: Names) -> Symbolic: ...

    @abstractmethod
    def equal(self, type: ir.Type, one: Symbolic, other: Symbolic) -> Term: ...

    def test(self, node: ir.Expr, names: Names) -> Term:
        return cast(Term, self.value(node, names))

    def fault(self, condition: Term, is_overflow: bool = False) -> None:
        space, outcome = self.space, self._outcome
        outcome.faults = space.any(outcome.faults, here := space.all(self.path, condition))
        if is_overflow:
            outcome.overflows = space.any(outcome.overflows, here)

    def slots(self, items: Symbolic) -> Sequence[tuple[Term, Symbolic]]:
        """Gives the slots that a loop over the list goes through."""
        assert isinstance(items, List)
        space, (slots, is_cut) = self.space, items.slots()
        self._outcome.is_cut = space.any(self._outcome.is_cut, space.all(self.path, is_cut))
        if is_cut is False:
            # An unknown list may have to hold each of these.
            space.need_lists_of(sum(there is True for there, _ in slots))
        return slots

    def under(self, condition: Term, work: Callable[[], T], otherwise: U) -> T | U:
        """`otherwise` is for code that never runs."""
        outer, self.path = self.path, self.space.all(self.path, condition)
        result = otherwise if self.path is False else work()
        self.path = outer
        return result
