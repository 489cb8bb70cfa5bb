"""Queries and the operations on lists, unrolled over a list's slots: exact, up to a bound."""

from __future__ import annotations

import functools
from collections.abc import Hashable, Sequence
from typing import cast

from rulec import ir
from rulec.ir import Op
from rulec.proof.symbolic.execution import Execution, Names
from rulec.proof.symbolic.space import Space
from rulec.proof.symbolic.terms import OpenTerm, Term
from rulec.proof.symbolic.values import List, Maybe, Symbolic

Items = Sequence[tuple[Term, Symbolic]]
_MOST_EXACT_RIVALS = 6


def query(execution: Execution, node: ir.Query, names: Names, source: List) -> Symbolic:
    space = execution.space

    def body(there: Term, item: Symbolic) -> Symbolic:
        work = functools.partial(execution.value, node.body, {**names, node.variable: item})
        return space.certain(execution.under(there, work, None), node.body.type)

    items = execution.slots(source)
    if source.slots().is_cut is not False and node.operation != "map":
        # Each may need an item of its own.
        space.loops.add(node)
        space.need_lists_of(len(space.loops))
    if node.operation in ("some", "every"):
        is_settled: Term = False
        for there, item in items:
            holds = cast(Term, body(space.unless(there, is_settled), item))
            settles = holds if node.operation == "some" else space.negation(holds)
            is_settled = space.any(is_settled, space.all(there, settles))
        return is_settled if node.operation == "some" else space.negation(is_settled)
    values = [body(*each) for each in items]
    if node.operation == "map":
        return space.finite([(there, x) for (there, _), x in zip(items, values, strict=True)])
    keys = cast(list[Term], values)
    if node.operation == "filter":
        return _kept(execution, items, keys)
    if node.operation == "pick":
        return pick(execution, _kept(execution, items, [space.compare("<", 0, x) for x in keys]))
    if node.body.type == ir.TEXT:
        keys = [*map(space.texts.plain, keys)]
    if node.operation == "sort":
        return _sorted(execution, items, keys, node.body.type)
    if _is_hard(space, items):
        return _some_of(execution, items, (node.operation, *map(space.identity, keys)))
    ranked = [(there, key) for (there, _), key in zip(items, keys, strict=True)]
    best = cast(Term, _best(execution, ranked, node.body.type, node.operation == "most").value)
    return _kept(execution, items, [space.equal(key, best) for key in keys])


def _is_hard(space: Space, items: Items) -> bool:
    return len(items) > _MOST_EXACT_RIVALS and not space.is_deep()


def _some_of(execution: Execution, items: Items, reason: Hashable) -> List:
    """Keeps any of the items, and at least one if there is one. `reason` must fix which."""
    space = execution.space
    key = space.interned(reason, space.identity(whole := space.finite(items)))
    kept = _kept(execution, items, [space.unknown((key, n), "Bool") for n in range(len(items))])
    space.assume(space.equal(is_empty(space, kept), is_empty(space, whole)))
    return kept


def _kept(execution: Execution, items: Items, tests: Sequence[Term]) -> List:
    pairs = zip(items, tests, strict=True)
    return execution.space.finite([(execution.space.all(x, test), y) for (x, y), test in pairs])


def precedes(execution: Execution, type: ir.Type, one: Term, other: Term) -> Term:
    space = execution.space
    if type == ir.TEXT:
        return space.texts.precedes(one, other)
    space.weigh(one, other)
    return space.compare("<", one, other)


def _best(execution: Execution, items: Items, type: ir.Type, is_highest: bool) -> Maybe:
    space, is_empty, best = execution.space, cast(Term, True), cast(Term, 0)
    for there, key in cast(Sequence[tuple[Term, Term]], items):
        pair = (best, key) if is_highest else (key, best)
        beats = is_empty is True or space.any(is_empty, precedes(execution, type, *pair))
        best = key if is_empty is True else space.choice(space.all(there, beats), key, best)
        is_empty = space.unless(is_empty, there)
    return Maybe(is_empty, best)


def _sorted(execution: Execution, items: Items, keys: Sequence[Term], type: ir.Type) -> List:
    """An item's place is the number of those that come before it."""
    space = execution.space
    if not any(isinstance(each, OpenTerm) for each in keys):
        ranks = [
            (space.texts.text(x) or "", 0) if type == ir.TEXT else ("", cast(int, x)) for x in keys
        ]
        return space.finite([items[n] for n in sorted(range(len(items)), key=ranks.__getitem__)])

    def is_before(n: int, m: int) -> Term:
        if n < m:
            return space.negation(precedes(execution, type, keys[m], keys[n]))
        return precedes(execution, type, keys[n], keys[m])

    places = [
        space.sum(
            *(space.choice(space.all(x, is_before(n, m)), 1, 0) for n, (x, _) in enumerate(items))
        )
        for m in range(len(items))
    ]

    def at(place: Term) -> Symbolic:
        cases = [
            (space.all(x, space.equal(n, place)), y)
            for (x, y), n in zip(items, places, strict=True)
        ]
        return space.one_of(cases)

    length = space.finite(items).length()
    return space.finite([(space.compare("<", n, length), at(n)) for n in range(len(items))])


def equal(execution: Execution, type: ir.Type, one: List, other: List) -> Term:
    space = execution.space
    space.weigh(one.length(), other.length())
    so_far = space.equal(one.length(), other.length())
    if one.is_finite and other.is_finite:
        first, second = one.slots().items, other.slots().items
        if [repr(there) for there, _ in first] == [repr(there) for there, _ in second]:
            pairs = zip(first, second, strict=True)
            return space.all(*(_implied(execution, x, type, a, b) for (x, a), (_, b) in pairs))
    shorter, longer = (other, one) if other.is_finite and not one.is_finite else (one, other)
    items: Items = execution.under(so_far, lambda: execution.slots(shorter), ())
    for (there, item), place in zip(items, space.places(items), strict=False):
        so_far = space.all(so_far, _implied(execution, there, type, item, longer.at(place)))
    return so_far


def _implied(execution: Execution, there: Term, type: ir.Type, a: Symbolic, b: Symbolic) -> Term:
    alike = execution.under(there, lambda: execution.equal(type, a, b), True)
    return execution.space.any(execution.space.negation(there), alike)


def is_empty(space: Space, items: List) -> Term:
    if items.is_finite:
        return space.negation(space.any(*(there for there, _ in items.slots().items)))
    return space.equal(items.length(), 0)


def pick(execution: Execution, items: List) -> Symbolic:
    space = execution.space
    place, space.has_chance = space.unknown(object(), "Int"), True
    execution.fault(is_empty(space, items))
    if items.is_finite:
        slots = items.slots().items
        chosen = [(space.all(x, space.equal(place, n)), y) for n, (x, y) in enumerate(slots)]
        return space.first_of(chosen, space.one_of(slots))
    return items.at(space.choice(space.is_place(place, items.length()), place, 0))


def drawn(space: Space, items: List, type: ir.Type, length: Term, key: Hashable = None) -> List:
    """Makes a list of some length, of which it is only known that each item is one of `items`."""
    key = key or object()

    def item(place: Term) -> Symbolic:
        source = space.unknown(("source", key), "Int", [place])
        is_there = space.is_place(place, space.choice(space.is_place(0, items.length()), length, 0))
        space.assume(space.implies(is_there, space.is_place(source, items.length())))
        return space.certain(items.at(source), type)

    return space.indexed(key, key, length, item)


def removed(
    execution: Execution, type: ir.Type, items: List, unwanted: Symbolic
) -> tuple[Term, List]:
    """Gives whether a list holds something, and the list without the first such item."""
    space, slots, kept = execution.space, execution.slots(items), list[Term]()
    is_found: Term = False
    for there, item in slots:
        is_it = space.all(
            there,
            execution.under(there, functools.partial(execution.equal, type, item, unwanted), False),
        )
        kept.append(space.implies(is_it, is_found))
        is_found = space.any(is_found, is_it)
    return is_found, _kept(execution, slots, kept)


def apply(execution: Execution, node: ir.Apply, operands: Sequence[Symbolic]) -> Symbolic:
    space, items, type = execution.space, cast(List, operands[-1]), node.operands[-1].type.item

    def matches(wanted: Symbolic, among: Items, of: ir.Type) -> list[Term]:
        common = ir.common(of, type)
        tests = (
            execution.under(x, functools.partial(execution.equal, common, wanted, y), False)
            for x, y in among
        )
        return [space.all(there, test) for (there, _), test in zip(among, tests, strict=True)]

    match node.operation:
        case Op.COUNT:
            return items.length()
        case Op.EMPTY:
            return is_empty(space, items)
        case Op.FIRST | Op.LAST if items.is_finite:
            return space.first_of(
                items.slots().items[:: 1 if node.operation is Op.FIRST else -1], None
            )
        case Op.FIRST | Op.LAST:
            place = 0 if node.operation is Op.FIRST else space.sum(items.length(), -1)
            return space.merge(space.equal(items.length(), 0), None, items.at(place))
        case Op.ITEM:
            place = cast(Term, operands[0])
            space.weigh(place, items.length())
            execution.fault(
                space.any(space.compare("<", place, 1), space.compare("<", items.length(), place))
            )
            return items.at(space.sum(place, -1))
        case Op.IN if not items.is_finite and type.present.form not in ("list", "record"):
            # The items past the bound may hold anything, so a proof holds for any length.
            (known, is_cut), wanted = items.slots(), node.operands[0].type
            key = space.signature(
                execution.ruleset, ir.optional(ir.common(wanted, type)), operands[0]
            )
            space.is_guessed = space.any(space.is_guessed, is_cut)
            is_later = space.all(
                is_cut, space.unknown(("holds", space.identity(items)), "Bool", key)
            )
            return space.any(*matches(operands[0], known, wanted), is_later)
        case Op.JOIN:
            return space.joined(cast(List, operands[0]), items)
        case Op.PICK:
            return pick(execution, items)
        case Op.DRAW:
            count, space.has_chance = cast(Term, operands[0]), True
            execution.fault(space.compare("<", items.length(), count))
            return drawn(space, items, type, space.choice(space.compare("<", count, 0), 0, count))
    slots = execution.slots(items)
    match node.operation:
        case Op.SUM:
            terms = [space.choice(there, cast(Term, each), 0) for there, each in slots]
            reach = max((each.reach for each in terms if isinstance(each, OpenTerm)), default=0)
            return space.counted(space.sum(*terms), reach)
        case Op.HIGHEST | Op.LOWEST:
            return _best(execution, slots, type, node.operation is Op.HIGHEST)
        case Op.IN:
            return space.any(*matches(operands[0], slots, node.operands[0].type))
        case Op.PLACE:
            places = (space.sum(each, 1) for each in space.places(slots))
            return space.first_of(
                [*zip(matches(operands[0], slots, node.operands[0].type), places, strict=False)],
                None,
            )
        case Op.DISTINCT if _is_hard(space, slots):
            return _some_of(execution, slots, Op.DISTINCT)
        case Op.DISTINCT:
            repeats = (matches(each, slots[:n], type) for n, (_, each) in enumerate(slots))
            return _kept(execution, slots, [space.negation(space.any(*each)) for each in repeats])
    assert node.operation is Op.WITHOUT, node.operation
    own = execution.slots(operands[0])
    found = (matches(each, slots, node.type.item) for _, each in own)
    return _kept(execution, own, [space.negation(space.any(*each)) for each in found])
