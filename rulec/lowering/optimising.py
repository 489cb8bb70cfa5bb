"""Rewrites for the builds that only make games up. None changes a result, or hides a fault."""

from __future__ import annotations

import functools
import itertools
from collections import Counter
from collections.abc import Iterator
from typing import cast

from attrs import evolve, frozen

from rulec import ir
from rulec.ir import Op, ids
from rulec.lowering.definitions import Function
from rulec.lowering.extents import Extents, extents_of
from rulec.lowering.program import Program, lower

_LAZY = Op.AND, Op.OR, Op.OR_ELSE
_MOST_CASES = 6


@frozen
class OptimisedProgram(Program):
    extents: Extents


def optimised(ruleset: ir.Ruleset, may_hold_anything: bool = False) -> OptimisedProgram:
    """Where the state `may_hold_anything`, as after an override, less can be left out."""
    program = lower(ruleset)
    extents = extents_of(program, may_hold_anything)
    split = functools.partial(_split, program.ruleset, ir.Footprints(program.ruleset))
    marked = _marker(extents.safe, split)
    ruleset = marked(program.ruleset)
    footprints = ir.Footprints(ruleset)
    return OptimisedProgram(
        ruleset,
        {
            name: _as_one_expression(_with_shared_uses(marked(each), footprints))
            for name, each in program.functions.items()
        },
        {x: marked(y) for x, y in program.dispatches.items()},
        {x: marked(y) for x, y in program.advice.items()},
        program.defaults,
        program.audiences,
        extents,
    )


def _marker(safe: frozenset[int], then: ir.Rewrite) -> ir.Rewrite:
    """What cannot fault needs no check, and a loop over it can stop at its first answer."""
    done: dict[int, object] = {}

    def marked(node: object) -> object:
        if isinstance(node, ir.Table | ir.Literal | ir.Local | ir.Example | ir.Clause):
            return node
        if id(node) not in done:
            new = ir.map_children(node, marked)
            done[id(node)] = then(evolve(new, is_safe=True) if id(node) in safe else new)
        return done[id(node)]

    return marked


def deciding_reads(
    footprints: ir.Footprints, ruleset: ir.Ruleset, node: ir.Expr
) -> list[ir.Read] | None:
    """The states that fix a value along with its variables, if each has a few values and no key."""
    found = footprints.of(node)
    states = [ruleset.state.get(each) for each in sorted(found.reads)]
    small = [x for x in states if x and not x.key and ruleset.values_of(x.type)]
    if found.effects or found.needs_dealer or len(small) < len(states):
        return None
    return [ir.Read(each.type, each.id, None) for each in small]


def _split(ruleset: ir.Ruleset, footprints: ir.Footprints, node: object) -> object:
    """Gives a filter's first tests a filter of their own, if its results could then be kept.

    So "each square that is next to this one and is empty" looks only at the neighbours.
    """

    def is_fixed(part: ir.Expr) -> bool:
        return deciding_reads(footprints, ruleset, part) is not None

    if not (isinstance(node, ir.Query) and node.operation == "filter" and is_fixed(node.source)):
        return node
    tests = ir.conjuncts(node.body)
    first = [*itertools.takewhile(is_fixed, tests)]
    if not first or not (rest := tests[len(first) :]):
        return node
    return evolve(node, source=evolve(node, body=ir.all_of(*first)), body=ir.all_of(*rest))


def _with_shared_uses(function: Function, footprints: ir.Footprints) -> Function:
    """Works a definition out once where a function would do so again. No state changes in one."""
    body, done = function.body, list[ir.Statement]()
    while body:
        counts = Counter(ir.find(body, ir.Use))
        for use in _sure_uses(_first_value(body[0])):
            if counts[use] > 1 and _is_worth_sharing(use, footprints):
                held = ir.Local(use.type, ids.synthetic(f"shared {len(done)}"))
                done.append(ir.Let(body[0].origin, held.name, use))
                body = _replaced(body, use, held)
                break
        else:
            done, body = [*done, body[0]], body[1:]
    return evolve(function, body=tuple(done))


def _as_one_expression(function: Function) -> Function:
    """Makes the last cases one conditional value, which can be inlined and needs no jump."""
    *body, last = function.body
    while body and isinstance(last, ir.Return) and isinstance(last.value, ir.Expr):
        match body[-1]:
            case ir.If(condition=test, then=(ir.Return(value=value),)) if isinstance(
                value, ir.Expr
            ):
                last = evolve(last, value=ir.Conditional(function.type, test, value, last.value))
                body.pop()
            case _:
                break
    return evolve(function, body=(*body, last)) if len(function.body) <= _MOST_CASES else function


def _first_value(node: ir.Statement) -> object:
    if isinstance(node, ir.If):
        return node.condition
    return node.value if isinstance(node, ir.Return) else None


def _sure_uses(node: object) -> Iterator[ir.Use]:
    """Those that are evaluated whenever `node` is, innermost first."""
    parts = ir.children(node) if isinstance(node, ir.Expr | tuple) else ()
    if isinstance(node, ir.Conditional | ir.Query):
        parts = (node.condition if isinstance(node, ir.Conditional) else node.source,)
    elif isinstance(node, ir.Apply) and node.operation in _LAZY:
        parts = node.operands[:1]
    for each in parts:
        yield from _sure_uses(each)
    if isinstance(node, ir.Use):
        yield node


def _is_worth_sharing(use: ir.Use, footprints: ir.Footprints) -> bool:
    found = footprints.of(use)
    is_ordered = found.is_random or found.needs_dealer
    return bool(found.reads) and not is_ordered and "meter" not in found.effects


def _replaced(
    body: tuple[ir.Statement, ...], use: ir.Use, held: ir.Local
) -> tuple[ir.Statement, ...]:
    names = {each.name for each in ir.free_variables(use)}

    def visit(node: object) -> object:
        if isinstance(node, ir.Query) and node.variable in names:
            return evolve(node, source=cast(ir.Expr, visit(node.source)))
        return held if isinstance(node, ir.Use) and node == use else ir.map_children(node, visit)

    return cast(tuple[ir.Statement, ...], visit(body))
