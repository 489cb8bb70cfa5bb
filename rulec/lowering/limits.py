"""Makes the limits on numbers and on work explicit.

Work is counted, never timed. Only a loop that nothing else bounds is metered, together with each
pass over a list that can happen inside it.
"""

from __future__ import annotations

from typing import TypeGuard

from attrs import evolve

from rulec import ir
from rulec.ir import Op

_CHECKED_ALREADY = Op.PLUS, Op.MINUS, Op.TIMES, Op.SUM


def with_limits(ruleset: ir.Ruleset) -> ir.Ruleset:
    limited: ir.Ruleset = ir.map_children(ruleset, _Limiter(ruleset).rewrite)
    return limited


class _Limiter:
    def __init__(self, ruleset: ir.Ruleset) -> None:
        self._workloads = ir.Workloads(ruleset)
        footprints = ir.Footprints(ruleset)
        self._bounds = footprints.bounds
        loops = filter(_is_loop, ir.walk(ruleset))
        long_loops = filter(self._workloads.may_run_long, loops)
        self._called = footprints.of(tuple(each.body for each in long_loops))

    def rewrite(self, node: object, in_loop: bool = False) -> object:
        """`in_loop` says that `node` may run inside a loop that runs long."""
        if isinstance(node, ir.Table | ir.Literal | ir.Local):
            return node
        in_loop = in_loop or self._is_called_in_loop(node)
        if _is_loop(node):
            is_metered = in_loop or self._workloads.may_run_long(node)
            loop = ir.map_children(
                node, lambda each: self.rewrite(each, is_metered if each is node.body else in_loop)
            )
            if is_metered and self._is_unbounded(node.source):
                return evolve(
                    loop, source=_metered(loop.source, self._workloads.of(node.body).steps)
                )
            return loop
        new = ir.map_children(node, lambda each: self.rewrite(each, in_loop))
        match node:
            case ir.Apply(operation=Op.THROUGH) if in_loop and self._is_unbounded(node):
                return _metered(new)
            case ir.Apply() if in_loop and node.operation.signature.is_linear:
                pairs = zip(node.operands, new.operands, strict=True)
                operands = (_metered(now) if self._is_unbounded(was) else now for was, now in pairs)
                return evolve(new, operands=tuple(operands))
            case ir.Change(operation="append" | "extend" | "remove") if in_loop:
                return evolve(new, is_metered=True)
            case ir.Change(operation="add" | "subtract", value=amount) if amount:
                is_checked = isinstance(amount, ir.Apply) and amount.operation in _CHECKED_ALREADY
                if not is_checked and self._bounds.may_fault(ir.apply(Op.CHECKED, amount)):
                    return evolve(new, value=ir.apply(Op.CHECKED, new.value))
        return new

    def _is_called_in_loop(self, node: object) -> bool:
        match node:
            case ir.Definition():
                return node.id in self._called.definitions
            case ir.Procedure():
                return node.id in self._called.procedures
        return isinstance(node, ir.Event) and node.name in self._called.events

    def _is_unbounded(self, value: ir.Expr) -> bool:
        return value.type.present.form == "list" and self._workloads.length(value) is None


def _is_loop(node: object) -> TypeGuard[ir.Query | ir.ForEach]:
    return isinstance(node, ir.ForEach) or (
        isinstance(node, ir.Query) and node.operation != "maybe"
    )


def _metered(items: ir.Expr, steps_each: int = 1) -> ir.Expr:
    return ir.Apply(items.type, Op.METERED, (items, ir.Literal(ir.NUMBER, max(1, steps_each))))
