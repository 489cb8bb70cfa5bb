"""Instruments a version, so that a machine reports chosen values as it works them out.

A watch is a definition that only asks the desk, and the desk answers with the value that it was
shown. So the fast, untraced machine can be watched, and no back end needs to know.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

from attrs import evolve

from rulec import ir, runtime
from rulec.compiler import CompiledRules, RewrittenRules
from rulec.ir import ids
from rulec.runtime import Value

Observer = Callable[..., object]
"""Is called with the watched value, and then with the values of the watch's context."""


class Watches:
    """Nodes are named by identity, so they must be those of `rules.ruleset`."""

    def __init__(self, rules: CompiledRules) -> None:
        self._rules = rules
        self._origin = rules.ruleset.inputs[0].event.origin
        self._definitions: list[ir.Definition] = []
        self._observers: dict[str, Observer] = {}
        self._wrappers: dict[int, list[Callable[[Any], object]]] = defaultdict(list)

    def value(self, node: ir.Expr, observer: Observer, context: Sequence[ir.Expr] = ()) -> None:
        self._wrappers[id(node)].append(lambda new: self._watched(new, observer, context))

    def result(self, case: ir.Case, observer: Observer, context: Sequence[ir.Expr]) -> None:
        """Watches for a case to be the one that decides."""

        def wrapped(new: ir.Case) -> ir.Case:
            if isinstance(new.result, ir.Ask):
                return new
            return evolve(new, result=self._watched(new.result, observer, context))

        self._wrappers[id(case)].append(wrapped)

    def adjustment(
        self, rule: ir.Adjustment, observer: Observer, context: Sequence[ir.Expr]
    ) -> None:
        def wrapped(new: ir.Adjustment) -> ir.Adjustment:
            applied = self._watched(ir.YES, observer, context)
            test = ir.apply(ir.Op.AND, new.condition, applied) if new.condition else applied
            return evolve(new, condition=test)

        self._wrappers[id(rule)].append(wrapped)

    def before(self, statement: ir.Statement, observer: Observer) -> None:
        self._wrappers[id(statement)].append(
            lambda new: ir.If(statement.origin, self._watched(ir.YES, observer, ()), (new,))
        )

    def after(self, change: ir.Change, observer: Observer) -> None:
        """Watches what a change leaves in its state."""
        left = ir.Read(self._rules.ruleset.state[change.state].type, change.state, change.key)

        def wrapped(new: ir.Statement) -> ir.Statement:
            looking = ir.If(
                change.origin, self._watched(ir.YES, lambda _, x: observer(x), [left]), ()
            )
            return ir.If(change.origin, ir.YES, (new, looking))

        self._wrappers[id(change)].append(wrapped)

    def start(self, event: ir.Event, observer: Observer) -> None:
        def wrapped(new: ir.Event) -> ir.Event:
            test = self._watched(ir.YES, observer, ir.locals_of(event.parameters))
            first = ir.Handler(event.origin, "", (), (ir.If(event.origin, test, ()),))
            return evolve(new, handlers=(first, *new.handlers))

        self._wrappers[id(event)].append(wrapped)

    def rules(self) -> CompiledRules:
        """The version with every watch in place. Call it once, when all have been asked for."""

        def rewrite(node: object) -> object:
            new = ir.map_children(node, rewrite)
            for wrapped in self._wrappers.get(id(node), ()):
                new = wrapped(new)
            return new

        ruleset = self._rules.ruleset
        parts: dict[str, Any] = {
            each: rewrite(getattr(ruleset, each))
            for each in ("procedures", "events", "inputs", "definitions")
        }
        parts["definitions"] += tuple(self._definitions)
        return RewrittenRules(self._rules, evolve(ruleset, **parts))

    def answer(
        self, question: runtime.Question, dealer: Callable[[runtime.Question], Value]
    ) -> Value:
        """Serves as a desk's `ask`. The rules' own questions go on to the `dealer`."""
        if (observer := self._observers.get(question.definition)) is None:
            return dealer(question)
        observer(*question.subject)
        return question.subject[0]

    def _watched(self, value: ir.Expr, observer: Observer, context: Sequence[ir.Expr]) -> ir.Expr:
        id, arguments = ids.synthetic(f"watch {len(self._definitions)}"), (value, *context)
        parameters = tuple(ir.Variable(f"value {n}", x.type) for n, x in enumerate(arguments))
        asking = ir.Case(self._origin, None, ir.Ask(value.type, None, ir.Literal(ir.TEXT, ""), ()))
        self._definitions.append(
            ir.Definition(self._origin, id, id, parameters, value.type, None, (asking,))
        )
        self._observers[id] = observer
        return ir.Use(value.type, id, arguments)
