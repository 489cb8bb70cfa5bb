"""Objects to an expression that the grammar reads one way, and a person may read another."""

from __future__ import annotations

from rulec import ir
from rulec.analysis.symbols import Scope
from rulec.syntax import Node

_SUMS = ("plus", "minus", "times", "divided", "through")


def check_connectives(scope: Scope, node: Node) -> None:
    """`A or B and C`."""
    left, right = node[0], node[-1]
    if node.kind == "or" and right.kind == "and":
        _object(scope, node, right, left.span.to(right[0].span).text)
    elif node.kind == "or" and left.kind == "and":
        _object(scope, node, left, left[1].span.to(right.span).text)


def check_fallback(scope: Scope, node: Node) -> None:
    """`A or else B plus C`."""
    if (fallback := node[1]).kind in _SUMS:
        _object(scope, node, fallback, node[0].span.to(fallback[0].span).text)


def check_reach(scope: Scope, node: Node, value: ir.Expr) -> None:
    """`the double of A plus B`, where `double` would take `A plus B` just as well."""
    last = node[0]
    while last.kind in _SUMS:
        last = last[1]
    if node.kind not in _SUMS or last.kind != "of" or len(last.children) != 2:
        return
    owner = last[1]
    parts = (x for x in ir.walk(value) if isinstance(x, ir.Expr) and x.span == owner.span)
    if owner.kind != "brackets" and next(parts, ir.YES).type.present in (ir.NUMBER, ir.DATE):
        _object(scope, node, last, owner.span.to(node.span).text)


def _object(scope: Scope, node: Node, meant: Node, other: str) -> None:
    hint = (
        f"Put brackets around `{meant.words}`, which is how it is read now,"
        f" or around `{' '.join(other.split())}`."
    )
    scope.symbols.object(node.span, "This can be read in two ways.", hint)
