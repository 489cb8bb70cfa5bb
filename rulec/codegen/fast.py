"""Expressions for the fast build: small definitions are inlined, and loops stop at their answer."""

from __future__ import annotations

import re
from typing import NamedTuple

from attrs import evolve, frozen

from rulec import ir
from rulec.codegen.expressions import SUM, Code, Expressions
from rulec.codegen.names import tuple_of
from rulec.ir import Op
from rulec.lowering import Function

_MOST_INLINED_STEPS = 200


class _Turns(NamedTuple):
    variable: str
    source: str
    body: Code


@frozen
class FastExpressions(Expressions):
    def code(self, node: ir.Expr) -> Code:
        if inlined := self._inlined(node):
            return inlined[0].code(inlined[1])
        match node:
            case ir.Apply(operation=Op.NOT, operands=(ir.Apply(operation=Op.EMPTY) as test,)):
                if turns := self.skippable(test.operands[0], "filter"):
                    return self._search(turns, "True", "False")
            case ir.Apply(operation=Op.EMPTY, operands=(items,)):
                if turns := self.skippable(items, "filter"):
                    return self._search(turns, "False", "True")
            case ir.Apply(operation=Op.FIRST, operands=(items,)):
                if turns := self.skippable(items, "filter"):
                    return self._search(turns, turns.variable, "None")
            case ir.Apply(operation=Op.OR_ELSE, operands=(value, ir.Literal() as fallback)):
                return self._place(value, self(fallback)) or super().code(node)
        return self._place(node, "None") or super().code(node)

    def key(self, key: ir.Expr) -> str:
        """A plain tuple equals the record, and is much quicker to make."""
        if isinstance(key, ir.Make) and not self.unit.ruleset.record[key.type.name].has_identity:
            return tuple_of(map(self, key.values))
        return self(key)

    def skippable(self, node: ir.Expr, operation: str) -> _Turns | None:
        """The turns of a query, if none of them could fault, ask or draw."""
        if inlined := self._inlined(node):
            return inlined[0].skippable(inlined[1], operation)
        if not isinstance(node, ir.Query) or node.operation != operation:
            return None
        if not self.unit.footprints.of(node.body).is_total:
            return None
        variable, body = self.turn(node)
        return _Turns(variable, self(node.source), body)

    def _place(self, node: ir.Expr, fallback: str) -> Code | None:
        match node:
            case ir.Apply(operation=Op.PLACE, operands=(ir.Literal() as wanted, items)):
                if turns := self.skippable(items, "map"):
                    test = Code(f"{turns.body.within(SUM)} == {self(wanted)}")
                    return self._search(turns._replace(body=test), "_place", fallback)
        return None

    def _search(self, turns: _Turns, found: str, fallback: str) -> Code:
        """Calls a function with a `for` in it, which starts much sooner than a generator does."""
        words = {*re.findall(r"\w+", turns.body.text)} - {turns.variable}
        free = sorted(words & {"self", *self.in_sight})
        name, is_counted = self.unit.globals.fresh("_search"), found == "_place"
        self.unit.hoisted += [
            f"def {name}({', '.join(['_items', *free])}):",
            *["    _place = 0"] * is_counted,
            f"    for {turns.variable} in _items:",
            *["        _place += 1"] * is_counted,
            f"        if {turns.body.text}:",
            f"            return {found}",
            f"    return {fallback}",
        ]
        return Code(f"{name}({', '.join([turns.source, *free])})")

    def _inlined(self, node: ir.Expr) -> tuple[FastExpressions, ir.Expr] | None:
        """A small definition of one expression, if its arguments cost nothing to write twice."""
        if not isinstance(node, ir.Use) or ("definition", node.definition) in self.unit.globals:
            return None
        match function := self.unit.program.functions[node.definition]:
            case Function(body=(ir.Return(value=value),)) if not isinstance(value, ir.Ask):
                is_simple = all(isinstance(each, ir.Local) for each in node.arguments)
                if is_simple and self.unit.workloads.of(value).steps <= _MOST_INLINED_STEPS:
                    names = (each.name for each in function.parameters)
                    bound = zip(names, map(self.code, node.arguments), strict=True)
                    return evolve(self, locals=dict(bound)), value
        return None
