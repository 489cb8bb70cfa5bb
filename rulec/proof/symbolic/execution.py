"""The state of a symbolic execution: its path condition, and what it has met so far."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import Literal, NamedTuple, TypeVar, cast

from attrs import Factory, define

from rulec import ir
from rulec.proof.symbolic.space import Space
from rulec.proof.symbolic.store import Store
from rulec.proof.symbolic.terms import Term
from rulec.proof.symbolic.values import List, Symbolic

T = TypeVar("T")
U = TypeVar("U")
Names = Mapping[str, Symbolic]
SiteSort = Literal["gap", "clash", "fault", "case", "same", "always"]


class Site(NamedTuple):
    """Something that may happen in the definition, rule or check that has this `id`.

    `origins` are those of a case that asks, of two exceptions that disagree, or of a case that
    applies. At a `same` site, two versions of a rule part.
    """

    sort: SiteSort
    id: str
    origins: tuple[ir.Origin, ...] = ()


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
    """An overflow is a fault too. `sites` has only those that are watched.

    Each of `said` is whether something is announced or refused, and terms that fix what.
    """

    value: Symbolic = None
    faults: Term = False
    overflows: Term = False
    is_cut: Term = False
    questions: dict[Hashable, SymbolicQuestion] = Factory(dict)
    sites: dict[Site, Reach] = Factory(dict)
    refuses: Term = False
    said: list[tuple[Term, tuple[Term, ...]]] = Factory(list)

    def reach(self, site: Site) -> Reach:
        return self.sites.get(site, Reach(False, self.is_cut))


class Execution(ABC):
    """`path` is the condition under which the code being translated runs.

    Unless it `can_overflow`, numbers have no limit.
    """

    def __init__(self, space: Space, ruleset: ir.Ruleset, can_overflow: bool) -> None:
        self.space, self.ruleset, self.can_overflow = space, ruleset, can_overflow
        self.path: Term = True
        self.store = Store()
        self._outcome = SymbolicOutcome()

    @abstractmethod
    def value(self, node: ir.Expr, names: Names) -> Symbolic: ...

    @abstractmethod
    def equal(self, type: ir.Type, one: Symbolic, other: Symbolic) -> Term: ...

    @abstractmethod
    def meaning(self, node: object, names: Names) -> Hashable:
        """Gives a key that is equal wherever logic does the same, in any state or version."""

    @abstractmethod
    def is_eventful(self, node: ir.Expr) -> bool:
        """Whether it may fault, ask the dealer or come to a site that is watched."""

    def test(self, node: ir.Expr, names: Names) -> Term:
        return cast(Term, self.value(node, names))

    def fault(self, condition: Term, is_overflow: bool = False) -> None:
        if is_overflow and not self.can_overflow:
            return
        space, outcome = self.space, self._outcome
        outcome.faults = space.any(outcome.faults, here := space.all(self.path, condition))
        if is_overflow:
            outcome.overflows = space.any(outcome.overflows, here)

    def reached(self, site: Site, condition: Term = True, is_cut: Term = False) -> None:
        space, outcome = self.space, self._outcome
        before = outcome.sites.get(site, Reach(False, False))
        happens = space.unless(space.all(self.path, condition), outcome.faults)
        is_cut = space.any(before.is_cut, outcome.is_cut, space.all(self.path, is_cut))
        outcome.sites[site] = Reach(space.any(before.happens, happens), is_cut)

    def apart(self, work: Callable[[], T], store: Store | None = None) -> tuple[T, SymbolicOutcome]:
        """Runs work on a path of its own, and keeps what it meets and changes out of this one."""
        outer = self.path, self._outcome, self.store
        self.path, self._outcome, self.store = True, SymbolicOutcome(), store or self.store
        try:
            return work(), self._outcome
        finally:
            self.path, self._outcome, self.store = outer

    def absorb(self, inner: SymbolicOutcome) -> None:
        """Meets here what was met apart."""
        space, outcome = self.space, self._outcome
        for site, reach in inner.sites.items():
            self.reached(site, *reach)
        self.fault(inner.overflows, is_overflow=True)
        self.fault(inner.faults)
        outcome.is_cut = space.any(outcome.is_cut, space.all(self.path, inner.is_cut))
        for each in inner.questions.values():
            self.ask(each)

    def ask(self, question: SymbolicQuestion) -> None:
        """A question that comes up on several paths is kept once."""
        space, questions = self.space, self._outcome.questions
        parts = *question.subject, question.text, question.options
        key, is_asked = (
            (question.matter, *map(space.identity, parts)),
            space.all(self.path, question.is_asked),
        )
        earlier = questions[key].is_asked if key in questions else False
        questions[key] = question._replace(is_asked=space.any(earlier, is_asked))

    def are_equal(self, type: ir.Type, one: Symbolic, other: Symbolic) -> Term:
        """Works as `equal` does, at any time."""
        return self.apart(lambda: self.equal(type, one, other))[0]

    def read(self, id: str, key: Symbolic = None) -> Symbolic:
        """Reads a state, or `ir.PHASE`."""
        space, store, state = self.space, self.store, self.ruleset.state.get(id)

        def first() -> Symbolic:
            if not store.is_start:
                return space.state(self.ruleset, id, key) if state else space.phase()
            if state is None:
                return space.texts.of(self.ruleset.opening)
            return self.apart(lambda: self.value(state.start, {}), Store(is_start=True))[0]

        def is_at(other: Symbolic) -> Term:
            return self.are_equal(state.key, key, other) if state and state.key else True

        return store.read(space, id, key, first, is_at)

    def is_in_phase(self, phases: Iterable[str]) -> Term:
        space, phase = self.space, cast(Term, self.read(ir.PHASE))
        return space.any(*(space.equal(phase, space.texts.of(each)) for each in phases))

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
