"""Rewrites checked rules for speed. In Python a call costs more than most rules do."""

from __future__ import annotations

import itertools
import operator
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

import attrs
from attrs import evolve

from rulec import ir

T = TypeVar("T")

# In nodes. These bound the growth of the code, and how deeply Python must nest it.
_LARGEST_EXPRESSION = 90
_LARGEST_PROCEDURE = 400
_DEEPEST_PROCEDURE = 6

_YES = ir.Literal(ir.TRUTH, True)
_ARITHMETIC = {"plus": operator.add, "minus": operator.sub, "times": operator.mul}
_SAFE_OPERATIONS = ("plus", "minus", "is", "not")


def inlined(ruleset: ir.Ruleset, is_pure: Callable[[ir.Definition], bool]) -> ir.Ruleset:
    """The same game. A pure definition with a subject stays a call, whose results are kept."""
    inliner = _Inliner(ruleset, is_pure)
    return evolve(
        ruleset,
        definitions=tuple(inliner.definition(each.id) for each in ruleset.definitions),
        procedures=tuple(inliner.procedure(each.id) for each in ruleset.procedures),
        events=inliner.rewrite(ruleset.events),
        inputs=inliner.rewrite(ruleset.inputs),
        strategies=inliner.rewrite(ruleset.strategies),
        statistics=inliner.rewrite(ruleset.statistics),
    )


class _Inliner:
    def __init__(self, ruleset: ir.Ruleset, is_pure: Callable[[ir.Definition], bool]) -> None:
        self._ruleset = ruleset
        self._is_pure = is_pure
        self._definitions: dict[str, ir.Definition] = {}
        self._procedures: dict[str, ir.Procedure] = {}
        self._fresh = itertools.count(1)

    def definition(self, id: str) -> ir.Definition:
        if id not in self._definitions:
            self._definitions[id] = self.rewrite(self._ruleset.definition[id])
        return self._definitions[id]

    def procedure(self, id: str) -> ir.Procedure:
        if id not in self._procedures:
            self._procedures[id] = self.rewrite(self._ruleset.procedure[id])
        return self._procedures[id]

    def rewrite(self, node: T) -> T:
        rewritten: T = self._simplified(_with_children(node, self.rewrite))
        return rewritten

    def _simplified(self, node: Any) -> Any:
        match node:
            case ir.Use():
                return self._use(node)
            case ir.Call(sort="procedure"):
                return self._call(node)
            case ir.Event(handlers=(first, _, *_)) if not any(h.phases for h in node.handlers):
                body = tuple(ir.If(each.origin, _YES, each.body) for each in node.handlers)
                return evolve(node, handlers=(evolve(first, body=body),))
            case ir.Apply(
                operation="plus" | "minus" | "times",
                operands=(ir.Literal(value=int(left)), ir.Literal(value=int(right))),
            ) if max(abs(left), abs(right)) < 10**9:
                return ir.Literal(ir.NUMBER, _ARITHMETIC[node.operation](left, right))
            case ir.Apply(operation="or else", operands=(ir.Use() as value, fallback)):
                if self._is_pure(self._ruleset.definition[value.definition]) and _is_safe(
                    value.arguments
                ):
                    is_nothing = ir.Apply(ir.TRUTH, "is", (value, ir.Literal(ir.NOTHING, None)))
                    return ir.Conditional(node.type, is_nothing, fallback, value)
            case ir.Apply(operation="first", operands=(ir.Query(operation="most") as query,)):
                return ir.Apply(node.type, "first with most", (query,))
            case ir.Apply(operation="at least" | "at most", operands=(value, limit)):
                if _is_safe(node.operands):
                    sign = "<" if node.operation == "at least" else ">"
                    beyond = ir.Apply(ir.TRUTH, sign, (value, limit))
                    return ir.Conditional(node.type, beyond, limit, value)
        return node

    def _use(self, use: ir.Use) -> ir.Expr:
        original = self._ruleset.definition[use.definition]
        definition = self.definition(use.definition)
        results = [case.result for case in (*definition.exceptions, *definition.cases)]
        logic = definition.exceptions, definition.cases
        if (
            definition.stages
            or any(isinstance(result, ir.Ask) for result in results)
            or not _is_safe(use.arguments)
            or _size(logic) > _LARGEST_EXPRESSION
            or (self._is_pure(original) and (len(results) > 1 or not _is_safe(results)))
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
        return _with_children(node, lambda child: self._substituted(child, bound))

    def _call(self, call: ir.Call) -> ir.Statement:
        procedure = self.procedure(call.name)
        has_loop = any(isinstance(each, ir.ForEach) for each in ir.walk(procedure.body))
        is_large = _size(procedure.body) > _LARGEST_PROCEDURE
        if has_loop or is_large or _depth(procedure.body) > _DEEPEST_PROCEDURE:
            return call
        # Every argument is worked out before any parameter can hide a name that it uses.
        names = [parameter.name for parameter in procedure.parameters]
        held = names if len(names) < 2 else [f"{name} ({next(self._fresh)})" for name in names]
        lets = [ir.Let(call.origin, *pair) for pair in zip(held, call.arguments, strict=True)]
        if held is not names:
            values = [ir.Local(let.value.type, let.name) for let in lets]
            lets += [ir.Let(call.origin, *pair) for pair in zip(names, values, strict=True)]
        return ir.If(call.origin, _YES, (*lets, *procedure.body))


def _with_children(node: Any, change: Callable[[Any], Any]) -> Any:
    if type(node) is tuple:
        return tuple(map(change, node))
    if not attrs.has(node.__class__) or isinstance(node, ir.Type | ir.Origin):
        return node
    fields = attrs.fields(node.__class__)
    return node.__class__(*(change(getattr(node, field.name)) for field in fields))


def _is_safe(values: Sequence[object]) -> bool:
    """Whether they are cheap and cannot fail, and so may be worked out twice or never."""
    nodes = list(ir.walk(tuple(values)))
    return len(nodes) <= 8 and all(
        each.operation in _SAFE_OPERATIONS
        if isinstance(each, ir.Apply)
        else isinstance(each, ir.Literal | ir.Local | ir.Read | ir.Field | ir.Lookup)
        for each in nodes
    )


def _size(logic: object) -> int:
    return sum(1 for _ in ir.walk(logic))


def _depth(statements: Sequence[ir.Statement]) -> int:
    branches = (each for each in statements if isinstance(each, ir.If))
    return max((1 + _depth(each.then + each.otherwise) for each in branches), default=0)
