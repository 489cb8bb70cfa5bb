"""A ruleset's claims about itself: examples, `always` and `sometimes`."""

from __future__ import annotations

from rulec import ir
from rulec.analysis.expressions.inference import check, infer
from rulec.analysis.statements import EXAMPLE, block
from rulec.analysis.symbols import Scope, read_marks
from rulec.syntax import Node
from rulec.versions import members_of


def check_example(scope: Scope, node: Node) -> ir.Example:
    is_worked = bool(read_marks(node, "for the book"))
    return ir.Example(
        scope.origin(node), node[0].text, block(scope, members_of(node), EXAMPLE), is_worked
    )


def is_illustration(example: ir.Example) -> bool:
    return any(ir.find(example.body, ir.Tell))


def check_property(scope: Scope, node: Node) -> ir.Property:
    remembered = []
    inner = scope
    for line in node.all("remember"):
        value = infer(scope, line[0])
        remembered.append(ir.Let(scope.origin(line), line[1].text, value))
        inner = inner.binding(ir.Variable(line[1].text, value.type, span=line[1].span))
    return ir.Property(
        scope.origin(node),
        "always" if node.kind == "always" else "sometimes",
        node[0].text,
        (ir.GAME_OVER,) if node.find("at_end") else scope.symbols.phases_of(node),
        tuple(remembered),
        check(inner, node[-1], ir.TRUTH),
    )
