"""What may be true between any two entries: guesses, and how one is stated to the solver."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from rulec import ir
from rulec.ir import Op
from rulec.proof.symbolic.ranges import STATE
from rulec.proof.symbolic.space import Address
from rulec.proof.symbolic.store import Store
from rulec.proof.symbolic.terms import Term
from rulec.proof.symbolic.translation import Translator
from rulec.proof.symbolic.values import Symbolic

_MOST_READS = 2
"""A claim that rests on more states than these is seldom true throughout a phase."""
_MOST_LIMITS = 4
_ORDERINGS = Op.LT, Op.LE, Op.GT, Op.GE, Op.IS


class Invariant(NamedTuple):
    """`condition` is true, without a fault, in these `phases`.

    If it reads a keyed state at a free variable, that is `for_each` key. One that an author wrote,
    or that is about a list's items, `is_deep`: it is worth the solver's full effort.
    """

    condition: ir.Expr
    phases: frozenset[str]
    for_each: ir.Read | None = None
    is_deep: bool = False


def guesses(ruleset: ir.Ruleset) -> list[Invariant]:
    """Gives each part of every `always`, and the plain claims about each state, for every phase."""
    phases = frozenset([*ruleset.phases, ir.GAME_OVER])
    checks = (x for x in ruleset.properties if x.sort == "always")
    parts = (x for each in checks for x in ir.conjuncts(each.condition) if not ir.free_variables(x))
    found = [Invariant(each, phases, is_deep=True) for each in parts]
    # A phase in which even this holds is one that no game comes to.
    found += (Invariant(each, phases) for each in (ir.NO, *_named_claims(ruleset)))
    for state in ruleset.states:
        key = ir.Local(state.key, str(state.key)) if state.key else None
        read = ir.Read(state.type, state.id, key)
        for_each = read if state.key else None
        found += (Invariant(x, phases, for_each) for x in _plain_claims(ruleset, state, read))
        found += (Invariant(x, phases, for_each, True) for x in _item_claims(ruleset, read))
    return [*{each.condition: each for each in reversed(found)}.values()][::-1]


def as_claimed(ruleset: ir.Ruleset) -> list[Invariant]:
    """Gives what the `always` claims would make invariants, if they were taken on trust."""
    every = (*ruleset.phases, ir.GAME_OVER)
    return [
        Invariant(part, frozenset(each.phases or every), is_deep=True)
        for each in ruleset.properties
        if each.sort == "always" and not each.remembered
        for part in ir.conjuncts(each.condition)
    ]


def _plain_claims(ruleset: ir.Ruleset, state: ir.State, read: ir.Read) -> Iterator[ir.Expr]:
    test: ir.Expr
    match state.type.form:
        case "number":
            for limit in _limits(ruleset, state):
                yield from (ir.apply(x, read, ir.Literal(ir.NUMBER, limit)) for x in (Op.GE, Op.LE))
            return
        case "truth":
            test = read
        case "optional":
            test = ir.apply(Op.IS, read, ir.NO_VALUE)
        case "list":
            test = ir.apply(Op.EMPTY, read)
        case "kind" if not state.key:
            yield ir.apply(Op.IS, read, ir.constant(ruleset, state.start) or read)
            return
        case _:
            return
    yield from (test, ir.negated(test))


def _item_claims(ruleset: ir.Ruleset, read: ir.Read) -> Iterator[ir.Expr]:
    """A list of numbers often holds only what some input can take, such as a die's faces."""
    if read.type != ir.list_of(ir.NUMBER):
        return
    parameters = [x for each in ruleset.inputs for x in each.event.parameters]
    options = (ir.with_definitions(ruleset, each.options) for each in parameters)
    spans = (x for x in ir.find(tuple(options), ir.Apply) if x.operation is Op.THROUGH)
    ends = [[ir.constant_number(ruleset, x) for x in each.operands] for each in spans]
    ends += ([each.range.low, each.range.high] for each in parameters if each.range)
    item = ir.Local(ir.NUMBER, ir.EACH)
    for sign, figures in zip((Op.GE, Op.LE), zip([0, None], *ends, strict=True), strict=True):
        for figure in [x for x in dict.fromkeys(figures) if x is not None][:_MOST_LIMITS]:
            test = ir.apply(sign, item, ir.Literal(ir.NUMBER, figure))
            yield ir.Query(ir.TRUTH, "every", item.name, read, test)


def _limits(ruleset: ir.Ruleset, state: ir.State) -> list[int]:
    """Gives 0, the starting value, and the figures that the rules compare a state with."""
    figures: list[int | None] = [0, ir.constant_number(ruleset, state.start)]
    for test in ir.find(ruleset.logic, ir.Apply):
        own = [isinstance(x, ir.Read) and x.state == state.id for x in test.operands]
        if test.operation in _ORDERINGS and any(own):
            figure = ir.constant_number(ruleset, test.operands[own[0]])
            # A count that stops at a figure may be left one short of it.
            figures += (
                [] if figure is None else [figure, figure - 1][: 1 + (test.operation is Op.IS)]
            )
    return [x for x in dict.fromkeys(figures) if x is not None][: 2 + _MOST_LIMITS]


def _named_claims(ruleset: ir.Ruleset) -> Iterator[ir.Expr]:
    """Gives the rules' own simple claims about the game, such as `the kick is within range`."""
    footprints = ir.Footprints(ruleset)
    played = footprints.of((ruleset.inputs, ruleset.events)).definitions
    for each in ruleset.definitions:
        used = footprints.of_callee(each)
        is_simple = 0 < len(used.reads) <= _MOST_READS and not used.needs_dealer
        if each.id in played and each.type == ir.TRUTH and not each.parameters and is_simple:
            yield from (claim := ir.Use(ir.TRUTH, each.id, ()), ir.negated(claim))


def assumed(translator: Translator, invariant: Invariant) -> Term:
    """Gives a term that implies an invariant's condition, in the state that a step begins in."""
    space, read = translator.space, invariant.for_each
    if read is None:
        return holds(translator, invariant.condition, Store(), {})
    is_assumed = space.unknown(object(), "Bool")

    def axiom(key: Symbolic) -> Term:
        assert read and isinstance(read.key, ir.Local)
        at_key = holds(translator, invariant.condition, Store(), {read.key.name: key})
        return space.implies(is_assumed, at_key)

    space.instances.for_all((STATE, read.state), axiom)
    return is_assumed


def kept(translator: Translator, invariant: Invariant, store: Store) -> Term:
    """Gives a term that can be false unless an invariant's condition holds in a store."""
    names = {}
    if (read := invariant.for_each) and isinstance(key := read.key, ir.Local):
        names[key.name] = translator.space.value(Address(("any key", read.state)), key.type)
    return holds(translator, invariant.condition, store, names)


def holds(
    translator: Translator, condition: ir.Expr, store: Store, names: dict[str, Symbolic]
) -> Term:
    space = translator.space
    is_true, outcome = translator.apart(lambda: translator.test(condition, names), store)
    return space.unless(is_true, space.any(outcome.faults, outcome.is_cut))
