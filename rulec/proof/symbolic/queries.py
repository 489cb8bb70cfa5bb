"""Sends each use of a list to `lists`, which unrolls it, or to `unbounded`, which cannot."""

from __future__ import annotations

from collections.abc import Sequence
from typing import cast

from rulec import ir
from rulec.ir import Op
from rulec.proof.symbolic import lists, unbounded
from rulec.proof.symbolic.execution import Execution, Names
from rulec.proof.symbolic.terms import Term
from rulec.proof.symbolic.values import List, Symbolic, split


def query(execution: Execution, node: ir.Query, names: Names) -> Symbolic:
    space, source = execution.space, execution.value(node.source, names)
    if node.operation == "maybe":
        is_nothing, item = split(source)
        inner = {**names, node.variable: item}
        value = execution.under(
            space.negation(is_nothing), lambda: execution.value(node.body, inner), None
        )
        value = space.certain(value, node.body.type)
        return space.merge(is_nothing, False if node.type == ir.TRUTH else None, value)
    work = unbounded.query if _is_unbounded(execution, source) else lists.query
    return work(execution, node, names, cast(List, source))


def apply(execution: Execution, node: ir.Apply, operands: Sequence[Symbolic]) -> Symbolic:
    is_unbounded = any(_is_unbounded(execution, each) for each in operands)
    return (unbounded.apply if is_unbounded else lists.apply)(execution, node, operands)


def equal(execution: Execution, type: ir.Type, one: List, other: List) -> Term:
    is_unbounded = _is_unbounded(execution, one) and _is_unbounded(execution, other)
    return (unbounded.equal if is_unbounded else lists.equal)(execution, type, one, other)


def removed(
    execution: Execution, type: ir.Type, items: List, unwanted: Symbolic
) -> tuple[Term, List]:
    work = unbounded.removed if _is_unbounded(execution, items) else lists.removed
    return work(execution, type, items, unwanted)


def if_among(execution: Execution, type: ir.Type, wanted: Symbolic, items: List) -> Symbolic:
    """Gives what is wanted if a list holds it, and else the first item."""
    given, options = ir.Local(type.present, "given"), ir.Local(ir.list_of(type), "options")
    names = {given.name: wanted, options.name: items}
    is_held = execution.test(ir.apply(Op.IN, given, options), names)
    first = execution.value(ir.Apply(ir.optional(type), Op.FIRST, (options,)), names)
    return execution.space.certain(execution.space.merge(is_held, wanted, first), type)


def _is_unbounded(execution: Execution, value: Symbolic) -> bool:
    return execution.space.bound is None and isinstance(value, List) and not value.is_finite
