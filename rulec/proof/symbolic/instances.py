"""Universal axioms, instantiated by hand, so that the solver meets no quantifier.

An axiom about every place of a list, or every key of a state, is stated for each one that some
term has read. Leaving an instance out can lose a proof, and can never make a wrong one.
"""

from __future__ import annotations

import heapq
import itertools
from collections import defaultdict
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

from rulec.proof.symbolic.terms import Term, Terms

T = TypeVar("T")

_LAST_GENERATION = 1
"""An instance may read new places and bring new axioms. Those are of the next generation."""
_MOST_INSTANCES = 6_000


class Instances(Generic[T]):
    def __init__(self, terms: Terms) -> None:
        self._terms = terms
        self._places = defaultdict[Hashable, dict[Hashable, tuple[int, T]]](dict)
        self._axioms = defaultdict[Hashable, list[tuple[int, Callable[[T], Term]]]](list)
        self._pending: list[tuple[int, int, Callable[[T], Term], T]] = []
        self._order = itertools.count()
        self._generation = self._stated = 0

    def note(self, family: Hashable, identity: Hashable, place: T) -> None:
        if identity not in self._places[family]:
            self._places[family][identity] = self._generation, place
            for generation, axiom in self._axioms[family]:
                self._queue(generation, axiom, place)

    def for_all(self, family: Hashable, axiom: Callable[[T], Term]) -> None:
        self._axioms[family].append((self._generation, axiom))
        for generation, place in self._places[family].values():
            self._queue(generation, axiom, place)

    def complete(self) -> None:
        """States the instances that are due, the earliest generation first."""
        try:
            while self._pending and self._stated < _MOST_INSTANCES:
                generation, _, axiom, place = heapq.heappop(self._pending)
                self._generation, self._stated = generation + 1, self._stated + 1
                self._terms.assume(axiom(place))
        finally:
            self._generation = 0

    def _queue(self, generation: int, axiom: Callable[[T], Term], place: T) -> None:
        if (generation := max(generation, self._generation)) <= _LAST_GENERATION:
            heapq.heappush(self._pending, (generation, next(self._order), axiom, place))
