"""Objects to an expression that the grammar reads one way, and a person may read another."""

from __future__ import annotations

from typing import TypeGuard

from rulec import ir
from rulec.analysis.symbols import Scope
from rulec.syntax import Node, ast

_SUMS = ("plus", "minus", "times", "divided", "through")


def check_connectives(scope: Scope, node: ast.Connective) -> None:
    """Objects to `A or B and C`."""
    match node.kind, node.left, node.right:
        case "or", left, ast.Connective(kind="and") as right:
            _object(scope, node, right, left.span.to(right.left.span).text)
        case "or", ast.Connective(kind="and") as left, right:
            _object(scope, node, left, left.right.span.to(right.span).text)


def check_fallback(scope: Scope, node: ast.OrElse) -> None:
    """Objects to `A or else B plus C`."""
    if _is_a_sum(fallback := node.right):
        _object(scope, node, fallback, node.left.span.to(fallback.left.span).text)


def check_reach(scope: Scope, node: ast.Arithmetic, value: ir.Expr) -> None:
    """Objects to `the double of A plus B`, where `double` would take `A plus B` just as well."""
    last = node.left
    while _is_a_sum(last):
        last = last.right
    match last:
        case ast.Attribute(kind="of", owners=[owner]) if _is_a_sum(node):
            parts = (x for x in ir.walk(value) if isinstance(x, ir.Expr) and x.span == owner.span)
            is_open = not isinstance(owner, ast.Brackets)
            if is_open and next(parts, ir.YES).type.present in (ir.NUMBER, ir.DATE):
                _object(scope, node, last, owner.span.to(node.span).text)


def _is_a_sum(node: ast.Expr) -> TypeGuard[ast.Arithmetic]:
    return node.kind in _SUMS


def _object(scope: Scope, node: Node, meant: Node, other: str) -> None:
    hint = (
        f"Put brackets around `{meant.words}`, which is how it is read now,"
        f" or around `{' '.join(other.split())}`."
    )
    scope.symbols.object(node.span, "This can be read in two ways.", hint)
