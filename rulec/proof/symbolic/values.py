"""Symbolic values. A text or a kind's value is the number of that text, and a date its ordinal."""

from __future__ import annotations

import functools
import itertools
import math
from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import NamedTuple, TypeVar, cast

from rulec import ir
from rulec.proof.symbolic.instances import Instances
from rulec.proof.symbolic.terms import OpenTerm, Term, Terms, sort_of, spelled

T = TypeVar("T")
Recipe = Callable[[], Hashable]
"""Says how a value was made. Two values with one recipe are equal."""


class Maybe(NamedTuple):
    is_nothing: Term
    value: Symbolic


class SymbolicRecord:
    """Fields are worked out when they are read. Unknown records with the same `token` are equal."""

    def __init__(
        self,
        field: Callable[[str], Symbolic],
        token: Term | None = None,
        recipe: Recipe | None = None,
    ) -> None:
        self.field, self.token, self.recipe = functools.cache(field), token, recipe


class Slot(NamedTuple):
    is_there: Term
    item: Symbolic


class Slots(NamedTuple):
    """The first items of a list. Where it `is_cut`, there are more after these."""

    items: Sequence[tuple[Term, Symbolic]]
    is_cut: Term = False


class Stretch(NamedTuple):
    """Any number of items: one for each place below `size` that it `keeps`, or for every one.

    Stretches of one `family` number their places alike. Two with one `key` have the same items.
    `holds` tests a word, which is a plain item or an entered record's token, with no quantifier.
    """

    is_there: Term
    family: Hashable
    size: Term
    item: Callable[[Term], Symbolic]
    key: Hashable
    keeps: Callable[[Term], Term] | None = None
    holds: Callable[[Term, Symbolic], Term] | None = None


Part = Slot | Stretch


class List:
    """Its length and the item at a place from 0 are exact.

    A loop takes its `slots` where lists are bounded, and its `parts` where they are not.
    If it `is_finite`, both are cheap and are all of it.
    """

    def __init__(
        self,
        length: Callable[[], Term],
        at: Callable[[Term], Symbolic],
        slots: Callable[[], Slots],
        parts: Callable[[], Sequence[Part]],
        recipe: Recipe | None,
        is_finite: bool = False,
    ) -> None:
        self.length, self.at, self.slots = functools.cache(length), at, functools.cache(slots)
        self.parts, self.recipe, self.is_finite = functools.cache(parts), recipe, is_finite


Symbolic = Term | Maybe | SymbolicRecord | List | None


def split(value: Symbolic) -> tuple[Term, Symbolic]:
    """Whether it is nothing, and what it is otherwise."""
    return value if isinstance(value, Maybe) else (value is None, value)


def word_of(value: Symbolic) -> Term | None:
    """Gives the one term that decides whether a value equals another, if there is one."""
    if isinstance(value, SymbolicRecord):
        return value.token
    return None if isinstance(value, Maybe | List) else value


class Values(Terms):
    """`bound` is how many items of an unknown list a loop takes. With none, it stands for all.

    If it `is_shallow`, little is stated of what such lists hold, of which items win a long
    comparison, or of a long sum. That is far easier on the solver, and enough for most proofs.
    """

    def __init__(self, bound: int | None, is_shallow: bool = False) -> None:
        super().__init__()
        self.bound, self.is_shallow = bound, is_shallow
        self.has_left_out = False
        """Whether a deep look would have stated more."""
        self.instances = Instances[Symbolic](self)
        self._known: dict[Hashable, object] = {}

    def is_deep(self) -> bool:
        self.has_left_out |= self.is_shallow
        return not self.is_shallow

    def blurred(self, figure: Term) -> Term:
        """Gives an unknown in place of a figure that is hard to work out, with only its limits."""
        if not isinstance(figure, OpenTerm) or self.is_deep():
            return figure
        blur = self.unknown(("blurred", figure), "Int")
        blur.size, blur.limits = figure.size, figure.limits
        self.assume(self.within(blur, *(None if math.isinf(x) else int(x) for x in blur.limits)))
        return blur

    def once(self, key: Hashable, work: Callable[[], T]) -> T:
        if key not in self._known:
            self._known[key] = work()
        return cast(T, self._known[key])

    def interned(self, *key: Hashable) -> int:
        """Gives a number that stands for the key, so that keys made of keys stay small."""
        return self.once(("interned", key), self._known.__len__)

    def identity(self, value: Symbolic) -> Hashable:
        """Values with one identity are equal. Equal values may have different ones."""
        match value:
            case None:
                return None
            case Maybe():
                return spelled(value.is_nothing), self.identity(value.value)
            case SymbolicRecord(token=token) if token is not None:
                return "entered", spelled(token)
            case SymbolicRecord(recipe=recipe) | List(recipe=recipe):
                return self.once(value, lambda: self.interned(recipe())) if recipe else value
        return spelled(value)

    def recipe(self, name: Hashable, *values: Symbolic) -> Recipe:
        return lambda: (name, *map(self.identity, values))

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
            recipe = self.recipe("either", test, then, otherwise)
            return SymbolicRecord(
                lambda x: self.merge(test, then.field(x), otherwise.field(x)), token, recipe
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
        is_finite = then.is_finite and otherwise.is_finite

        def slots() -> Slots:
            one, other = then.slots(), otherwise.slots()
            pairs = itertools.zip_longest(one.items, other.items, fillvalue=(False, None))
            items = [
                (
                    self.choice(test, x, y),
                    b if x is False else a if y is False else self.merge(test, a, b),
                )
                for (x, a), (y, b) in pairs
            ]
            return Slots(items, self.choice(test, one.is_cut, other.is_cut))

        def parts() -> list[Part]:
            if is_finite:
                return [Slot(*each) for each in slots().items]
            sides = (test, then), (self.negation(test), otherwise)
            return [
                x._replace(is_there=self.all(holds, x.is_there))
                for holds, side in sides
                for x in side.parts()
            ]

        return List(
            lambda: self.choice(test, then.length(), otherwise.length()),
            lambda place: self.merge(test, then.at(place), otherwise.at(place)),
            slots,
            parts,
            self.recipe("either", test, then, otherwise),
            is_finite,
        )

    def finite(self, slots: Sequence[tuple[Term, Symbolic]]) -> List:
        items = [Slot(*each) for each in slots if each[0] is not False]

        def length() -> Term:
            return self.counted(self.sum(*(self.choice(there, 1, 0) for there, _ in items)))

        def at(place: Term) -> Symbolic:
            places = self.places(items)
            cases = [
                (self.all(x, self.equal(n, place)), y)
                for (x, y), n in zip(items, places, strict=False)
            ]
            return self.one_of(cases)

        recipe = self.recipe("finite", *itertools.chain(*items))
        return List(length, at, lambda: Slots(items), lambda: items, recipe, is_finite=True)

    def places(self, items: Sequence[tuple[Term, Symbolic]]) -> Iterator[Term]:
        """How many items are there before each slot."""
        counts = (self.choice(there, 1, 0) for there, _ in items)
        return map(self.counted, itertools.accumulate([0, *counts], self.sum))

    def indexed(
        self,
        family: Hashable,
        key: Hashable,
        length: Term,
        item: Callable[[Term], Symbolic],
        holds: Callable[[Term, Symbolic], Term] | None = None,
    ) -> List:
        """Makes a list of any length. `family` and `key` are those of its one stretch."""

        def at(place: Term) -> Symbolic:
            self.instances.note(family, spelled(place), place)
            return item(place)

        def slots() -> Slots:
            assert self.bound is not None
            items = [(self.compare("<", place, length), at(place)) for place in range(self.bound)]
            is_cut = self.compare("<", self.bound, length)
            return Slots([x for x in items if x[0] is not False], is_cut)

        whole = Stretch(True, family, length, at, key, holds=holds)
        return List(lambda: length, at, slots, lambda: [whole], lambda: key)

    def joined(self, one: List, other: List) -> List:
        def at(place: Term) -> Symbolic:
            later = other.at(self.difference(place, one.length()))
            return self.merge(self.compare("<", place, one.length()), one.at(place), later)

        def slots() -> Slots:
            first, second = one.slots(), other.slots()
            return Slots([*first.items, *second.items], self.any(first.is_cut, second.is_cut))

        return List(
            lambda: self.sum(one.length(), other.length()),
            at,
            slots,
            lambda: [*one.parts(), *other.parts()],
            self.recipe("joined", one, other),
            one.is_finite and other.is_finite,
        )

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
                return [self.unknown(("list", self.identity(value)), "Int")]
        return [cast(Term, value)]

    def _masked(self, is_blank: Term, term: Term) -> Term:
        return self.choice(is_blank, False if sort_of(term) == "Bool" else 0, term)
