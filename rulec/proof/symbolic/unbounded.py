"""Queries and the operations on lists of any length.

Each allows all that a real list would, and some things more. So they serve for proofs, and never
for counterexamples.
"""

from __future__ import annotations

import functools
from collections.abc import Callable, Hashable, Sequence
from typing import cast

from rulec import ir
from rulec.ir import Op
from rulec.proof.symbolic import lists, stretches
from rulec.proof.symbolic.execution import Execution, Names, SymbolicOutcome
from rulec.proof.symbolic.space import Space
from rulec.proof.symbolic.terms import Term, size_of
from rulec.proof.symbolic.values import List, Maybe, Part, Slot, Symbolic, split, word_of

Test = Callable[[Symbolic], Term]


class _Body:
    """A query's body. It can be evaluated at any later time, in the state that the query met."""

    def __init__(self, execution: Execution, node: ir.Query, names: Names) -> None:
        self._execution, self._node, self._names = execution, node, dict(names)
        self._store, self._known = execution.store, dict[Hashable, SymbolicOutcome]()
        outer = {name: value for name, value in names.items() if name != node.variable}
        self.key = node.operation, node.variable, execution.meaning(node.body, outer)

    def __call__(self, item: Symbolic) -> Term:
        return cast(Term, self._outcome(item).value)

    def _outcome(self, item: Symbolic) -> SymbolicOutcome:
        execution, node = self._execution, self._node
        if (identity := execution.space.identity(item)) not in self._known:
            names = {**self._names, node.variable: item}
            value, outcome = execution.apart(lambda: execution.value(node.body, names), self._store)
            outcome.value, self._known[identity] = value, outcome
        return self._known[identity]

    def visit(self, part: Part, is_due: Term = True, goes_through: Term = True) -> None:
        """Meets what the body meets in a part. Unless it `goes_through`, it may stop early."""
        execution, space = self._execution, self._execution.space

        def meet(is_there: Term, outcome: SymbolicOutcome) -> None:
            is_met = space.all(is_due, part.is_there, is_there)
            execution.under(is_met, lambda: execution.absorb(outcome), None)

        if not execution.is_eventful(self._node.body):
            return None
        if isinstance(part, Slot):
            return meet(True, self._outcome(part.item))
        stretch, place = part, stretches.any_place(space, part, ("site", self.key))
        met = self._outcome(stretch.item(place))
        meet(stretches.has(space, stretch, place), met)
        if met.faults is not False:
            # A fault has a witness of its own, so that its absence says something of every item.
            def faults_at(place: Term) -> Term:
                return self._outcome(stretch.item(place)).faults

            place = stretches.any_place(space, stretch, ("fault", self.key))
            met, is_there = self._outcome(stretch.item(place)), stretches.has(space, stretch, place)
            meet(is_there, SymbolicOutcome(faults=met.faults, overflows=met.overflows))
            is_sound = space.unless(goes_through, space.all(is_there, met.faults))

            def state_axiom() -> None:
                stretches.for_all(
                    space, stretch, lambda x: space.negation(space.all(is_sound, faults_at(x)))
                )

            space.once(("faults", stretch.key, self.key), state_axiom)
        return None


def query(execution: Execution, node: ir.Query, names: Names, source: List) -> Symbolic:
    space, body = execution.space, _Body(execution, node, names)
    if node.operation in ("some", "every"):
        settles = body if node.operation == "some" else lambda x: space.negation(body(x))
        is_settled: Term = False
        for part in source.parts():
            whole = part if isinstance(part, Slot) else part._replace(is_there=True)
            is_found = stretches.exists(space, stretches.filtered(space, whole, settles, body.key))
            body.visit(part, space.negation(is_settled), space.negation(is_found))
            is_settled = space.any(is_settled, space.all(part.is_there, is_found))
        return is_settled if node.operation == "some" else space.negation(is_settled)
    for part in source.parts():
        body.visit(part)
    match node.operation:
        case "map":
            parts = [stretches.mapped(space, each, body, body.key) for each in source.parts()]
            return stretches.list_of(space, parts)
        case "filter":
            return _kept(space, source, body, body.key)
        case "pick":
            weighted = _kept(space, source, lambda x: space.compare("<", 0, body(x)), body.key)
            _has_any(space, weighted)
            return lists.pick(execution, weighted)
        case "sort":
            key = space.interned(space.identity(source), body.key)
            return lists.drawn(space, source, node.type.item, source.length(), key)

    def rank(item: Symbolic) -> Term:
        return space.texts.plain(body(item)) if node.body.type == ir.TEXT else body(item)

    return _best(execution, source, rank, node.body.type, node.operation == "most", body.key)[1]


def _kept(space: Space, items: List, test: Test, key: Hashable) -> List:
    return stretches.list_of(
        space, [stretches.filtered(space, x, test, key) for x in items.parts()]
    )


def _has_any(space: Space, items: List) -> Term:
    return space.any(*(stretches.exists(space, each) for each in items.parts()))


def _best(
    execution: Execution, items: List, rank: Test, type: ir.Type, is_highest: bool, key: Hashable
) -> tuple[Term, List]:
    """Gives the highest or the lowest rank, and the items that have it."""
    space = execution.space
    key = space.interned("best", is_highest, space.identity(items), key)
    best = space.unknown(key, "Int")
    firsts = (rank(stretches.end(space, each, True)) for each in items.parts())
    best.size = max(map(size_of, firsts), default=0)

    def beats(item: Symbolic) -> Term:
        pair = (best, rank(item)) if is_highest else (rank(item), best)
        return lists.precedes(execution, type, *pair)

    leaders = _kept(space, items, lambda x: space.equal(rank(x), best), ("equal", key))
    space.assume(space.equal(_has_any(space, items), _has_any(space, leaders)))
    space.assume(space.negation(_has_any(space, _kept(space, items, beats, ("better", key)))))
    return best, leaders


def _holds(execution: Execution, type: ir.Type, items: List, wanted: Symbolic) -> Term:
    space, is_it = execution.space, functools.partial(execution.are_equal, type, wanted)
    (is_nothing, present), key = split(wanted), ("is", type, space.identity(wanted))

    def is_in(part: Part) -> Term:
        if isinstance(part, Slot) or not part.holds or (word := word_of(present)) is None:
            return stretches.exists(space, stretches.filtered(space, part, is_it, key))
        return space.all(part.is_there, space.negation(is_nothing), part.holds(word, present))

    return space.any(*map(is_in, items.parts()))


def _place(execution: Execution, type: ir.Type, items: List, wanted: Symbolic) -> tuple[Term, Term]:
    """Gives whether a list holds something and, from 0, a place where it does."""
    space, is_found = execution.space, _holds(execution, type, items, wanted)
    place = space.unknown(("place", type, space.identity(items), space.identity(wanted)), "Int")
    is_it = execution.are_equal(type, space.certain(items.at(place), type), wanted)
    space.assume(space.implies(is_found, space.all(space.is_place(place, items.length()), is_it)))
    return is_found, place


def removed(
    execution: Execution, type: ir.Type, items: List, unwanted: Symbolic
) -> tuple[Term, List]:
    space, (is_found, gone) = execution.space, _place(execution, type, items, unwanted)

    def at(place: Term) -> Symbolic:
        is_later = space.all(is_found, space.compare("<=", gone, place))
        return space.certain(items.at(space.sum(place, space.choice(is_later, 1, 0))), type)

    key = space.interned("removed", space.identity(gone))
    length = space.sum(items.length(), space.choice(is_found, -1, 0))
    return is_found, space.indexed(key, key, length, at)


def equal(execution: Execution, type: ir.Type, one: List, other: List) -> Term:
    """Lists that differ do so at some place, which the solver is left to choose."""
    space = execution.space
    key = "differ", type, frozenset(map(space.identity, (one, other)))
    place = space.unknown(key, "Int")
    items = (space.certain(each.at(place), type) for each in (one, other))
    is_alike = space.implies(space.is_place(place, one.length()), execution.are_equal(type, *items))
    return space.all(space.equal(one.length(), other.length()), is_alike)


def apply(execution: Execution, node: ir.Apply, operands: Sequence[Symbolic]) -> Symbolic:
    space, items, type = execution.space, cast(List, operands[-1]), node.operands[-1].type.item
    match node.operation:
        case Op.EMPTY:
            return space.negation(_has_any(space, items))
        case Op.FIRST | Op.LAST:
            is_first = node.operation is Op.FIRST
            parts = items.parts()[:: 1 if is_first else -1]
            ends = [(stretches.exists(space, x), stretches.end(space, x, is_first)) for x in parts]
            return space.first_of(ends, None)
        case Op.SUM:
            return space.sum(*(stretches.total(space, each) for each in items.parts()))
        case Op.HIGHEST | Op.LOWEST:
            is_highest = node.operation is Op.HIGHEST
            best = _best(execution, items, lambda x: cast(Term, x), type, is_highest, None)[0]
            return Maybe(space.negation(_has_any(space, items)), best)
        case Op.IN:
            return _holds(execution, ir.common(node.operands[0].type, type), items, operands[0])
        case Op.PLACE:
            common = ir.common(node.operands[0].type, type)
            is_found, place = _place(execution, common, items, operands[0])
            return Maybe(space.negation(is_found), space.sum(place, 1))
        case Op.DISTINCT:
            key = space.interned(Op.DISTINCT, space.identity(items))
            length = space.unknown(key, "Int")
            length.size = size_of(items.length())
            least = space.choice(_has_any(space, items), 1, 0)
            space.assume(space.compare("<=", least, length))
            space.assume(space.compare("<=", length, items.length()))
            return lists.drawn(space, items, type, length, key)
        case Op.WITHOUT:
            common = ir.common(node.type.item, type)

            def is_wanted(item: Symbolic) -> Term:
                return space.negation(_holds(execution, common, items, item))

            reason = Op.WITHOUT, space.identity(items)
            return _kept(space, cast(List, operands[0]), is_wanted, reason)
        case Op.PICK | Op.ITEM:
            # This ties the length to the items.
            _has_any(space, items)
    return lists.apply(execution, node, operands)
