"""The most work that a piece of logic can take, as far as the rules alone can tell."""

from __future__ import annotations

from collections.abc import Iterable
from math import inf
from typing import NamedTuple, assert_never

from rulec.ir import nodes
from rulec.ir.bounds import Bounds
from rulec.ir.effects import Callee
from rulec.ir.ops import Op
from rulec.ir.rules import Definition
from rulec.ir.ruleset import Ruleset
from rulec.ir.traverse import children

_LIGHT_TURN = 100
_FEW_PASSES = 200


class Work(NamedTuple):
    """A pass goes over a list that only a game can measure. `steps` counts one item for it."""

    steps: int
    passes: int = 0


_ONE_STEP = Work(1)


class Workloads:
    """Bounds the work of rules in which nothing calls itself."""

    def __init__(self, ruleset: Ruleset) -> None:
        self._ruleset = ruleset
        self._work: dict[int, Work] = {}
        self._bounds = Bounds(ruleset)

    def length(self, items: nodes.Expr) -> int | None:
        """The most items that a list can have, if the rules alone show it."""
        size = self._bounds.length(items)
        return None if size == inf else int(size)

    def may_run_long(self, loop: nodes.Query | nodes.ForEach) -> bool:
        """Whether nothing bounds this loop but watching it run."""
        turn, length = self.of(loop.body), self.length(loop.source)
        if length is None:
            return turn.passes > 0 or turn.steps > _LIGHT_TURN
        return length * turn.passes > _FEW_PASSES

    def of(self, node: object) -> Work:
        if node is None or isinstance(node, tuple):
            return _total(map(self.of, node or ()))
        if isinstance(node, nodes.Expr):
            return self._of_expression(node)
        if isinstance(node, nodes.Statement):
            return self._of_statement(node)
        if isinstance(node, Definition):
            result = _longest(self.of(case.result) for case in node.cases)
            conditions = tuple(case.condition for case in node.cases)
            modifiers = node.exceptions, node.settlements, node.adjustments, node.start_label
            return _total([result, self.of((conditions, modifiers))])
        return self._of_parts(node)

    def _of_expression(self, node: nodes.Expr) -> Work:
        match node:
            case nodes.Literal() | nodes.Local() | nodes.Keys():
                return _ONE_STEP
            case nodes.Query() if node.operation != "maybe":
                return self._of_loop(node)
            case nodes.Conditional():
                return self._of_branches(node)
            case nodes.Use():
                definition = self._ruleset.definition[node.definition]
                return _total([self.of(node.arguments), self._of_callee(definition)])
            case nodes.Apply(operation=Op.THROUGH):
                return _total([self.of(node.operands), self._over(node, Work(1))])
            case nodes.Apply() if node.operation.signature.is_linear:
                lists = [each for each in node.operands if each.type.present.form == "list"]
                return _total([self.of(node.operands), *(self._over(x, Work(1)) for x in lists)])
            case (
                nodes.Apply()
                | nodes.Query()
                | nodes.Read()
                | nodes.Lookup()
                | nodes.Field()
                | nodes.Make()
            ):
                return self._of_parts(node)
            case _:
                assert_never(node)

    def _of_statement(self, node: nodes.Statement) -> Work:
        match node:
            case nodes.ForEach():
                return self._of_loop(node)
            case nodes.If():
                return self._of_branches(node)
            case nodes.Call(sort="procedure" | "event"):
                callee = self._of_callee(self._ruleset.callee(node))
                return _total([self.of(node.arguments), callee])
            case nodes.Change(operation="append" | "extend" | "remove"):
                return _total([self.of((node.key, node.value)), Work(1, passes=1)])
            case (
                nodes.Let()
                | nodes.Change()
                | nodes.Say()
                | nodes.GoTo()
                | nodes.Call()
                | nodes.Give()
                | nodes.Expect()
                | nodes.ExpectQuestion()
                | nodes.ExpectOutput()
                | nodes.Tell()
                | nodes.Answer()
            ):
                return self._of_parts(node)
            case _:
                raise nodes.not_lowered_yet(node)

    def _of_loop(self, loop: nodes.Query | nodes.ForEach) -> Work:
        return _total([self.of(loop.source), self._over(loop.source, self.of(loop.body))])

    def _of_branches(self, node: nodes.Conditional | nodes.If) -> Work:
        branch = _longest(map(self.of, (node.then, node.otherwise)))
        return _total([self.of(node.condition), branch])

    def _of_parts(self, node: object) -> Work:
        return _total([_ONE_STEP, *map(self.of, children(node))])

    def _of_callee(self, callee: Callee) -> Work:
        if id(callee) not in self._work:
            self._work[id(callee)] = self.of(callee)
        return self._work[id(callee)]

    def _over(self, items: nodes.Expr, turn: Work) -> Work:
        length = self.length(items)
        if length is None:
            return Work(turn.steps, turn.passes + 1)
        return Work(turn.steps * length, turn.passes * length)


def _total(parts: Iterable[Work]) -> Work:
    steps = passes = 0
    for part in parts:
        steps, passes = steps + part.steps, passes + part.passes
    return Work(steps, passes)


def _longest(branches: Iterable[Work]) -> Work:
    steps, passes = zip(*branches, strict=True)
    return Work(max(steps), max(passes))
