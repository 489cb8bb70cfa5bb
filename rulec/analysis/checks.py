"""A ruleset's claims about itself: examples, `always` and `sometimes`."""

from __future__ import annotations

from rulec import ir
from rulec.analysis.expressions.inference import check, infer
from rulec.analysis.statements import EXAMPLE, block
from rulec.analysis.symbols import Scope, read_marks
from rulec.syntax import ast


def check_example(scope: Scope, node: ast.Example) -> ir.Example:
    is_worked = bool(read_marks(node, "for the book"))
    return ir.Example(scope.origin(node), node.title, block(scope, node.body, EXAMPLE), is_worked)


def is_illustration(example: ir.Example) -> bool:
    return any(ir.find(example.body, ir.Tell))


def check_property(scope: Scope, node: ast.Property) -> ir.Property:
    remembered = []
    inner = scope
    for line in node.remembered:
        value = infer(scope, line.value)
        remembered.append(ir.Let(scope.origin(line), line.name, value))
        inner = inner.binding(ir.Variable(line.name, value.type, span=line.named.span))
    return ir.Property(
        scope.origin(node),
        "always" if node.kind == "always" else "sometimes",
        node.title,
        (ir.GAME_OVER,) if node.find("at_end") else scope.symbols.phases_of(node),
        tuple(remembered),
        check(inner, node.claim, ir.TRUTH),
    )
