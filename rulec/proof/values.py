"""Symbolic values. A text or a kind's value is the number of that text, and a date its ordinal."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, cast

from rulec import ir
from rulec.proof.terms import Term, Terms, sort_of


class Maybe(NamedTuple):
    is_nothing: Term
    value: Symbolic


class SymbolicRecord:
    """Fields are worked out when they are read. Unknown records with the same `token` are equal."""

    def __init__(self, field: Callable[[str], Symbolic], token: Term | None = None) -> None:
        self.field, self.token = functools.cache(field), token


class Slots(NamedTuple):
    """The items of a list, each with whether it is there.

    Where the list `is_cut`, there are more after these.
    """

    items: Sequence[tuple[Term, Symbolic]]
    is_cut: Term = False


class List:
    """Its length and the item at a place from 0 are exact. Only a loop needs its slots.

    If it `is_finite`, the slots are cheap and are all of it.
    """

    def __init__(
        self,
        length: Callable[[], Term],
        at: Callable[[Term], Symbolic],
        slots: Callable[[], Slots],
        is_finite: bool = False,
    ) -> None:
        self.length, self.at, self.slots = functools.cache(length), at, functools.cache(slots)
        self.is_finite = is_finite


Symbolic = Term | Maybe | SymbolicRecord | List | None


def split(value: Symbolic) -> tuple[Term, Symbolic]:
    """Whether it is nothing, and what it is otherwise."""
    return value if isinstance(value, Maybe) else (value is None, value)


class Values(Terms):
    """`bound` is how many items of an unknown list a loop takes."""

    def __init__(self, bound: int) -> None:
        super().__init__()
        self.bound = bound

    def certain(self, value: Symbolic, type: ir.Type) -> Symbolic:
        """Narrows a value to `type`.

        Where it is nothing after all, the rules have faulted already.
        """
        if type.form in ("optional", "nothing"):
            return value
        return self.blank(type) if (present := split(value)[1]) is None else present

    def blank(self, type: ir.Type) -> Symbolic:
        match type.form:
            case "list":
                return self.finite(())
            case "record":
                return SymbolicRecord(lambda _: None)
        return False if type.form == "truth" else 0

    def merge(self, test: Term, then: Symbolic, otherwise: Symbolic) -> Symbolic:
        if isinstance(test, bool) or then is otherwise:
            return then if test is True else otherwise
        if any(each is None or isinstance(each, Maybe) for each in (then, otherwise)):
            (lacks, one), (other_lacks, other) = split(then), split(otherwise)
            value = other if one is None else one if other is None else self.merge(test, one, other)
            return Maybe(self.choice(test, lacks, other_lacks), value)
        if isinstance(then, SymbolicRecord) and isinstance(otherwise, SymbolicRecord):
            token = None
            if then.token is not None and otherwise.token is not None:
                token = self.choice(test, then.token, otherwise.token)
            return SymbolicRecord(
                lambda x: self.merge(test, then.field(x), otherwise.field(x)), token
            )
        if isinstance(then, List) and isinstance(otherwise, List):
            return self._either(test, then, otherwise)
        return self.choice(test, cast(Term, then), cast(Term, otherwise))

    def first_of(self, cases: Sequence[tuple[Term, Symbolic]], otherwise: Symbolic) -> Symbolic:
        for test, value in reversed(cases):
            otherwise = self.merge(test, value, otherwise)
        return otherwise

    def one_of(self, cases: Sequence[tuple[Term, Symbolic]]) -> Symbolic:
        """Works as `first_of` does where some case is known to hold, so the last needs no test."""
        return self.first_of(cases[:-1], cases[-1][1]) if cases else None

    def _either(self, test: Term, then: List, otherwise: List) -> List:
        def slots() -> Slots:
            one, other = then.slots(), otherwise.slots()
            items = [(self.all(test, there), item) for there, item in one.items]
            items += ((self.unless(there, test), item) for there, item in other.items)
            return Slots(items, self.choice(test, one.is_cut, other.is_cut))

        return List(
            lambda: self.choice(test, then.length(), otherwise.length()),
            lambda place: self.merge(test, then.at(place), otherwise.at(place)),
            slots,
            then.is_finite and otherwise.is_finite,
        )

    def finite(self, slots: Sequence[tuple[Term, Symbolic]]) -> List:
        items = [each for each in slots if each[0] is not False]

        def length() -> Term:
            return self.counted(self.sum(*(self.choice(there, 1, 0) for there, _ in items)))

        def at(place: Term) -> Symbolic:
            places = self.places(items)
            cases = [
                (self.all(x, self.equal(n, place)), y)
                for (x, y), n in zip(items, places, strict=False)
            ]
            return self.one_of(cases)

        return List(length, at, lambda: Slots(items), is_finite=True)

    def places(self, items: Sequence[tuple[Term, Symbolic]]) -> Iterator[Term]:
        """How many items are there before each slot."""
        counts = (self.choice(there, 1, 0) for there, _ in items)
        return map(self.counted, itertools.accumulate([0, *counts], self.sum))

    def indexed(
        self, length: Term, at: Callable[[Term], Symbolic], most: int | None = None
    ) -> List:
        """A loop takes at `most` so many items, or else as many as the bound."""

        def slots() -> Slots:
            count = self.bound if most is None else most
            items = [(self.compare("<", place, length), at(place)) for place in range(count)]
            return Slots([x for x in items if x[0] is not False], self.compare("<", count, length))

        return List(lambda: length, at, slots)

    def joined(self, one: List, other: List) -> List:
        def at(place: Term) -> Symbolic:
            later = other.at(self.difference(place, one.length()))
            return self.merge(self.compare("<", place, one.length()), one.at(place), later)

        def slots() -> Slots:
            first, second = one.slots(), other.slots()
            return Slots([*first.items, *second.items], self.any(first.is_cut, second.is_cut))

        is_finite = one.is_finite and other.is_finite
        return List(lambda: self.sum(one.length(), other.length()), at, slots, is_finite)

    def signature(self, ruleset: ir.Ruleset, type: ir.Type, value: Symbolic) -> list[Term]:
        """Terms that fix the value, to be the arguments of an unknown function."""
        if type.form == "nothing":
            return []
        if type.form == "optional":
            is_nothing = split(value)[0]
            parts = self.signature(ruleset, type.item, value)
            return [is_nothing, *(self._masked(is_nothing, each) for each in parts)]
        match value := self.certain(value, type):
            case SymbolicRecord() if value.token is not None:
                return [value.token]
            case SymbolicRecord():
                fields = ruleset.record[type.name].slots
                return [
                    y for x in fields for y in self.signature(ruleset, x.type, value.field(x.name))
                ]
            case List() if value.is_finite:
                return [
                    self._masked(self.negation(there), each)
                    for there, item in value.slots().items
                    for each in (there, *self.signature(ruleset, ir.optional(type.item), item))
                ]
            case List():
                return [self.unknown(value, "Int")]
        return [cast(Term, value)]

    def _masked(self, is_blank: Term, term: Term) -> Term:
        return self.choice(is_blank, False if sort_of(term) == "Bool" else 0, term)
