"""What is known of a list of any length, part by part.

Whether a stretch has an item, how many it has and which comes first are unknowns, each with a
witness and a universal axiom. Real lists satisfy those, so a proof holds for every length.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable, Hashable, Sequence
from typing import cast

from rulec.proof.symbolic.space import Space
from rulec.proof.symbolic.terms import Term, size_of
from rulec.proof.symbolic.values import List, Part, Slot, Slots, Stretch, Symbolic


def has(space: Space, stretch: Stretch, place: Term) -> Term:
    is_within = space.is_place(place, stretch.size)
    return space.all(is_within, stretch.keeps(place)) if stretch.keeps else is_within


def any_place(space: Space, stretch: Stretch, purpose: Hashable) -> Term:
    """Gives a place for the solver to choose, of which every axiom about the stretch is stated."""
    place = space.unknown(("any place", purpose, stretch.key), "Int")
    space.instances.note(stretch.family, place.name, place)
    return place


def for_all(space: Space, stretch: Stretch, claim: Callable[[Term], Term]) -> None:
    def axiom(place: Symbolic) -> Term:
        return space.implies(has(space, stretch, cast(Term, place)), claim(cast(Term, place)))

    if space.is_deep():
        space.instances.for_all(stretch.family, axiom)


def filtered(space: Space, part: Part, test: Callable[[Symbolic], Term], key: Hashable) -> Part:
    """`key` must fix what `test` does."""
    if isinstance(part, Slot):
        return Slot(
            part.is_there is not False and space.all(part.is_there, test(part.item)), part.item
        )

    def keeps(place: Term) -> Term:
        return space.all(part.keeps(place) if part.keeps else True, test(part.item(place)))

    def holds(word: Term, item: Symbolic) -> Term:
        assert part.holds
        return space.all(part.holds(word, item), test(item))

    key = space.interned("filtered", part.key, key)
    return part._replace(keeps=keeps, key=key, holds=part.holds and holds)


def mapped(space: Space, part: Part, change: Callable[[Symbolic], Symbolic], key: Hashable) -> Part:
    if isinstance(part, Slot):
        return Slot(part.is_there, change(part.item))
    key = space.interned("mapped", part.key, key)
    return part._replace(item=lambda place: change(part.item(place)), key=key, holds=None)


def count(space: Space, part: Part) -> Term:
    return space.choice(part.is_there, 1 if isinstance(part, Slot) else _count(space, part), 0)


def _count(space: Space, stretch: Stretch) -> Term:
    def unknown() -> Term:
        count = space.unknown(("count", stretch.key), "Int")
        count.size = size_of(stretch.size)
        space.assume(
            space.all(space.compare("<=", 0, count), space.compare("<=", count, stretch.size))
        )
        return count

    return space.once(("count", stretch.key), unknown) if stretch.keeps else stretch.size


def exists(space: Space, part: Part) -> Term:
    """Whether a part has any item."""
    if isinstance(part, Slot) or part.is_there is False:
        return part.is_there
    stretch, is_found = part, space.compare("<", 0, _count(space, part))

    def state_axioms() -> None:
        space.assume(
            space.implies(is_found, has(space, stretch, any_place(space, stretch, "some")))
        )
        for_all(space, stretch, lambda _: is_found)

    if stretch.keeps and space.is_deep():
        space.once(("exists", stretch.key), state_axioms)
    return space.all(stretch.is_there, is_found)


def end(space: Space, part: Part, is_first: bool) -> Symbolic:
    """Gives the first or the last item of a part that has one."""
    if isinstance(part, Slot):
        return part.item
    stretch = part._replace(is_there=True)

    def place() -> Term:
        own = any_place(space, stretch, ("end", is_first))
        space.assume(space.implies(exists(space, stretch), has(space, stretch, own)))
        for_all(
            space, stretch, lambda x: space.compare("<=", *((own, x) if is_first else (x, own)))
        )
        return own

    if stretch.keeps:
        return stretch.item(space.once(("end", is_first, stretch.key), place))
    return stretch.item(0 if is_first else space.sum(stretch.size, -1))


def total(space: Space, part: Part) -> Term:
    """All that is known of a stretch's sum is that some item has its sign."""
    if isinstance(part, Slot):
        return space.choice(part.is_there, cast(Term, part.item), 0)
    stretch = part

    def unknown() -> Term:
        total, place = space.unknown(("sum", stretch.key), "Int"), any_place(space, stretch, "sum")
        total.size = size_of(stretch.size) * size_of(own := cast(Term, stretch.item(place)))
        for sign in (1, -1) if space.is_deep() else ():
            whole, item = (space.product(sign, each) for each in (total, own))
            is_backed = space.all(has(space, stretch, place), space.compare("<", 0, item))
            space.assume(space.implies(space.compare("<", 0, whole), is_backed))
        return total

    return space.choice(part.is_there, space.once(("sum", stretch.key), unknown), 0)


def list_of(space: Space, parts: Sequence[Part]) -> List:
    parts = [each for each in parts if each.is_there is not False]
    if all(isinstance(each, Slot) for each in parts):
        return space.finite(cast(list[Slot], parts))

    def at(place: Term) -> Symbolic:
        counts: list[Term] = [0, *(count(space, each) for each in parts)]
        ends = [*itertools.accumulate(counts, space.sum)]
        cases = [
            (space.compare("<", place, high), _item(space, each, space.difference(place, low)))
            for each, (low, high) in zip(parts, itertools.pairwise(ends), strict=True)
        ]
        return space.one_of(cases)

    def slots() -> Slots:
        raise AssertionError("a list of any length has no slots")

    def recipe() -> Hashable:
        keys = (x.key if isinstance(x, Stretch) else space.identity(x.item) for x in parts)
        return "parts", *(
            (space.identity(x.is_there), type(x), y) for x, y in zip(parts, keys, strict=True)
        )

    return List(
        lambda: space.sum(*(count(space, x) for x in parts)), at, slots, lambda: parts, recipe
    )


def _item(space: Space, part: Part, place: Term) -> Symbolic:
    if isinstance(part, Slot):
        return part.item
    if part.keeps is None:
        return part.item(place)
    source = space.unknown(("kept", part.key), "Int", [place])
    space.assume(
        space.implies(space.is_place(place, _count(space, part)), has(space, part, source))
    )
    return part.item(source)
