"""Puts small rules where they are used. In Python a call costs more than most rules do."""

from __future__ import annotations

import itertools
import operator
from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

from attrs import evolve

from rulec import ir
from rulec.ir import Op
from rulec.optimise.rewriting import is_safe, size, with_logic

T = TypeVar("T")

# In nodes. These bound the growth of the code, and how deeply Python must nest it.
_LARGEST_EXPRESSION = 90
_LARGEST_PROCEDURE = 400
_DEEPEST_PROCEDURE = 10

_ARITHMETIC = {Op.PLUS: operator.add, Op.MINUS: operator.sub, Op.TIMES: operator.mul}


def inlined(ruleset: ir.Ruleset) -> ir.Ruleset:
    """A pure definition of a few-valued subject stays, since its results are kept."""
    return with_logic(ruleset, _Inliner(ruleset).rewrite)


class _Inliner:
    def __init__(self, ruleset: ir.Ruleset) -> None:
        self._ruleset = ruleset
        self._footprints = ir.Footprints(ruleset)
        self._callees: dict[int, Any] = {}
        self._fresh = itertools.count(1)

    def rewrite(self, node: T) -> T:
        rewritten: T
        if isinstance(node, ir.Definition | ir.Procedure):
            if id(node) not in self._callees:
                self._callees[id(node)] = ir.map_children(node, self.rewrite)
            rewritten = self._callees[id(node)]
        else:
            rewritten = self._simplified(ir.map_children(node, self.rewrite))
        return rewritten

    def _simplified(self, node: Any) -> Any:
        match node:
            case ir.Use():
                return self._use(node)
            case ir.Call(sort="procedure"):
                return self._call(node)
            case ir.Event(handlers=(first, _, *_)) if not any(h.phases for h in node.handlers):
                body = tuple(ir.Block(each.origin, each.body) for each in node.handlers)
                return evolve(node, handlers=(evolve(first, body=body),))
            case ir.Apply(
                operation=Op.PLUS | Op.MINUS | Op.TIMES,
                operands=(ir.Literal(value=int(left)), ir.Literal(value=int(right))),
            ) if max(abs(left), abs(right)) < 10**9:
                return ir.Literal(ir.NUMBER, _ARITHMETIC[node.operation](left, right))
            case ir.Apply(operation=Op.IS, operands=(ir.Literal() as one, ir.Literal() as other)):
                return ir.Literal(ir.TRUTH, one.value == other.value)
            case ir.Apply(operation=Op.AND, operands=(ir.Literal(value=holds) as first, second)):
                return second if holds else first
            case ir.Conditional(condition=ir.Literal(value=holds)):
                taken = node.then if holds else node.otherwise
                return taken if taken.type == node.type else node
        return node

    def _use(self, use: ir.Use) -> ir.Expr:
        original = self._ruleset.definition[use.definition]
        definition = self.rewrite(original)
        results = [case.result for case in (*definition.exceptions, *definition.cases)]
        logic = definition.exceptions, definition.cases
        is_kept = self._footprints.of_callee(original).is_pure and not any(
            each.type.form == "record" for each in use.arguments
        )
        if (
            definition.stages
            or any(isinstance(result, ir.Ask) for result in results)
            or not is_safe(use.arguments)
            or size(logic) > _LARGEST_EXPRESSION
            or (is_kept and (len(results) > 1 or not is_safe(results)))
        ):
            return use
        names = (parameter.name for parameter in definition.parameters)
        bound = dict(zip(names, use.arguments, strict=True))
        exceptions, cases = self._substituted(logic, bound)
        if len(exceptions) > 1:
            # They may outrank or contradict each other, which is left to the definition itself.
            exceptions = tuple(evolve(each, result=use) for each in exceptions)
        value: ir.Expr = cases[-1].result
        for case in reversed(exceptions + cases[:-1]):
            value = ir.Conditional(use.type, case.condition, case.result, value)
        return value if value.type == use.type else use

    def _substituted(self, node: Any, bound: Mapping[str, ir.Expr]) -> Any:
        """A query's variable is renamed, so that it cannot capture an argument's."""
        if isinstance(node, ir.Local):
            return bound.get(node.name, node)
        if isinstance(node, ir.Query):
            variable = f"{node.variable} ({next(self._fresh)})"
            inner = {**bound, node.variable: ir.Local(node.source.type.item, variable)}
            source = self._substituted(node.source, bound)
            body = self._substituted(node.body, inner)
            return evolve(node, variable=variable, source=source, body=body)
        node = ir.map_children(node, lambda child: self._substituted(child, bound))
        return node if isinstance(node, ir.Use) else self._simplified(node)

    def _call(self, call: ir.Call) -> ir.Statement:
        original = self._ruleset.procedure[call.name]
        procedure = self.rewrite(original)
        if not _is_small(procedure.body):
            # What it calls may have made it large, and those calls may be the rare ones.
            procedure = ir.map_children(original, self._keeping_calls)
            if not _is_small(procedure.body):
                return call
        # Every argument is worked out before any parameter can hide a name that it uses.
        names = [parameter.name for parameter in procedure.parameters]
        held = names if len(names) < 2 else [f"{name} ({next(self._fresh)})" for name in names]
        lets = [ir.Let(call.origin, *pair) for pair in zip(held, call.arguments, strict=True)]
        if held is not names:
            values = [ir.Local(let.value.type, let.name) for let in lets]
            lets += [ir.Let(call.origin, *pair) for pair in zip(names, values, strict=True)]
        return ir.Block(call.origin, (*lets, *procedure.body))

    def _keeping_calls(self, node: object) -> object:
        node = ir.map_children(node, self._keeping_calls)
        return node if isinstance(node, ir.Call) else self._simplified(node)


def _is_small(body: Sequence[ir.Statement]) -> bool:
    has_loop = any(ir.find(body, ir.ForEach))
    return not has_loop and size(body) <= _LARGEST_PROCEDURE and _depth(body) <= _DEEPEST_PROCEDURE


def _depth(statements: Sequence[ir.Statement]) -> int:
    depths = [1 + _depth(x.then + x.otherwise) for x in statements if isinstance(x, ir.If)]
    return max([0, *depths, *(_depth(x.body) for x in statements if isinstance(x, ir.Block))])
