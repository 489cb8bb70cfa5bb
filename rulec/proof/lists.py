"""Queries and the operations on lists, unrolled over a list's slots."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import cast

from rulec import ir
from rulec.ir import Op
from rulec.proof.execution import Execution, Names
from rulec.proof.terms import OpenTerm, Term
from rulec.proof.values import List, Maybe, Symbolic, split

Items = Sequence[tuple[Term, Symbolic]]


def query(execution: Execution, node: ir.Query, names: Names) -> Symbolic:
    space, source = execution.space, execution.value(node.source, names)

    def body(there: Term, item: Symbolic) -> Symbolic:
        work = functools.partial(execution.value, node.body, {**names, node.variable: item})
        return space.certain(execution.under(there, work, None), node.body.type)

    if node.operation == "maybe":
        is_nothing, item = split(source)
        value = body(space.negation(is_nothing), item)
        return space.merge(is_nothing, False if node.type == ir.TRUTH else None, value)
    items = execution.slots(source)
    if cast(List, source).slots().is_cut is not False and node.operation != "map":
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
    ranked = [(there, key) for (there, _), key in zip(items, keys, strict=True)]
    best = cast(Term, _best(execution, ranked, node.body.type, node.operation == "most").value)
    return _kept(execution, items, [space.equal(key, best) for key in keys])


def _kept(execution: Execution, items: Items, tests: Sequence[Term]) -> List:
    pairs = zip(items, tests, strict=True)
    return execution.space.finite([(execution.space.all(x, test), y) for (x, y), test in pairs])


def _precedes(execution: Execution, type: ir.Type, one: Term, other: Term) -> Term:
    space = execution.space
    if type == ir.TEXT:
        return space.texts.precedes(one, other)
    space.weigh(one, other)
    return space.compare("<", one, other)


def _best(execution: Execution, items: Items, type: ir.Type, is_highest: bool) -> Maybe:
    space, is_empty, best = execution.space, cast(Term, True), cast(Term, 0)
    for there, key in cast(Sequence[tuple[Term, Term]], items):
        pair = (best, key) if is_highest else (key, best)
        beats = is_empty is True or space.any(is_empty, _precedes(execution, type, *pair))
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
            return space.negation(_precedes(execution, type, keys[m], keys[n]))
        return _precedes(execution, type, keys[n], keys[m])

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


def pick(execution: Execution, items: List) -> Symbolic:
    space = execution.space
    execution.fault(space.equal(items.length(), 0))
    place = space.unknown(object(), "Int")
    is_within = space.all(space.compare("<=", 0, place), space.compare("<", place, items.length()))
    return items.at(space.choice(is_within, place, 0))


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
        case Op.EMPTY if items.is_finite:
            return space.negation(space.any(*(there for there, _ in items.slots().items)))
        case Op.EMPTY:
            return space.equal(items.length(), 0)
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
            is_later = space.all(is_cut, space.unknown((items, "holds"), "Bool", key))
            return space.any(*matches(operands[0], known, wanted), is_later)
        case Op.JOIN:
            return space.joined(cast(List, operands[0]), items)
        case Op.PICK:
            return pick(execution, items)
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
        case Op.DISTINCT:
            repeats = (matches(each, slots[:n], type) for n, (_, each) in enumerate(slots))
            return _kept(execution, slots, [space.negation(space.any(*each)) for each in repeats])
    assert node.operation is Op.WITHOUT, node.operation
    own = execution.slots(operands[0])
    found = (matches(each, slots, node.type.item) for _, each in own)
    return _kept(execution, own, [space.negation(space.any(*each)) for each in found])
