"""What the tracing builds add: calls of `runtime.TracingDesk`, and the flow of values."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Self, assert_never

from attrs import Factory, evolve, frozen

from rulec import ir
from rulec.codegen.expressions import Code, Expressions
from rulec.codegen.names import string, tuple_of
from rulec.codegen.statements import Body, Lines, held
from rulec.codegen.unit import Build
from rulec.ir import Op
from rulec.runtime import desks

_PASSES_ON = {
    **dict.fromkeys((Op.NEED, Op.CHECKED, Op.METERED, Op.NAME), (0,)),
    **dict.fromkeys((Op.FIRST, Op.LAST, Op.DISTINCT, Op.WITHOUT), (0,)),
    Op.ITEM: (1,),
    Op.OR_ELSE: (0, 1),
}
"""The operands whose value, or a part of it, is the result."""


@frozen
class TracedExpressions(Expressions):
    """`slots` has the variables whose source is traced.

    `flows` has the slot that a node's value goes to, by the node's `id`.
    """

    slots: Mapping[str, int] = Factory(dict)
    flows: Mapping[int, int] = Factory(dict)
    in_loop: bool = False

    def binding(self, name: str, code: Code) -> Self:
        slots = {other: slot for other, slot in self.slots.items() if other != name}
        return evolve(super().binding(name, code), slots=slots)

    def with_slot(self, name: str, slot: int) -> Self:
        return evolve(self, slots={**self.slots, name: slot})

    def flowing(self, value: ir.Expr, target: int) -> str:
        """Code for `value` that also tells the desk where it came from."""
        return evolve(self, flows={id(each): target for each in _sources(value)})(value)

    def uses(self, logic: object) -> str:
        names = (each.name for each in ir.find(logic, ir.Local) if each.name in self.slots)
        return tuple_of(dict.fromkeys(str(self.slots[name]) for name in names))

    def code(self, node: ir.Expr) -> Code:
        code = super().code(node)
        if id(node) not in self.flows:
            return code
        source = self.slots.get(node.name, desks.NOWHERE) if isinstance(node, ir.Local) else None
        if source is None:
            is_evaluated = isinstance(node, ir.Use | ir.Lookup)
            source = desks.LATEST_EVALUATION if is_evaluated else desks.NOWHERE
        return Code(f"self.desk.flow({self.flows[id(node)]}, {source}, {code.text})")

    def read(self, id: str, key: ir.Expr | None) -> Code:
        if self.unit.build is not Build.PROBING:
            return super().read(id, key)
        keyed = f"({self(key)},), {self(self.unit.ruleset.state[id].start)}" if key else "()"
        return Code(f"self.desk.read({string(id)}, {keyed})")

    def items(self, source: ir.Expr) -> str:
        return f"self.desk.each({self(source)})"

    def _use(self, definition: str, arguments: Sequence[ir.Expr]) -> str:
        if self.unit.is_random(definition):
            return super()._use(definition, arguments)
        parts = string(definition), self._callee(definition), *map(self, arguments)
        return f"self.desk.evaluate({', '.join(parts)})"

    def _row_key(self, node: ir.Lookup) -> str:
        key = super()._row_key(node)
        cell = f"{string(node.table)}, {string(node.column)}"
        return key if self.in_loop else f"self.desk.row({cell}, {key})"

    def turn(self, node: ir.Query) -> tuple[str, Code]:
        in_loop = self.in_loop or node.operation != "maybe"
        return super(TracedExpressions, evolve(self, in_loop=in_loop)).turn(node)


class TracedFunction(Body):
    """The body of a definition."""

    _is_amended = False

    def _statement(self, spell: Expressions, node: ir.Statement) -> Lines:
        if isinstance(node, ir.Note):
            label = spell(node.label) if node.label else "None"
            site = self._unit.site(node.origin)
            yield f"self.desk.adjusted({site}, {label}, {spell(node.total)})"
        else:
            yield from self._trying(node.origin)
            yield from super()._statement(spell, node)

    def _trying(self, origin: ir.Origin) -> Lines:
        """Marks a case only where amendments have a part. A fault is otherwise the definition's."""
        assert self._function
        if origin.amendment != self._function.origin.amendment or self._is_amended:
            self._is_amended = True
            yield f"self.desk.trying({self._unit.site(origin)})"

    def _deciding(self, origin: ir.Origin) -> Lines:
        yield f"self.desk.case({self._unit.site(origin)})"

    def _result(self, spell: Expressions, value: ir.Expr) -> str:
        return _traced(spell).flowing(value, desks.RESULT)


class TracedReport(Body):
    def _statement(self, spell: Expressions, node: ir.Statement) -> Lines:
        if isinstance(node, ir.Give):
            # A report's only variables are those of its loops.
            yield f"self.desk.report_row({tuple_of(each.text for each in spell.locals.values())})"
        yield from super()._statement(spell, node)


class TracedProcedure(Body):
    """Statements that change a game."""

    def _let(self, spell: Expressions, node: ir.Let, value: str) -> tuple[str, Expressions]:
        traced, slot = _traced(spell), self._unit.slot((node.origin, node.name))
        value = traced.flowing(node.value, slot)
        mark = f"self.desk.mark({self._unit.site(node.origin)})"
        bound = f"self.desk.bind({slot}, {traced.uses(node.value)}, {mark}, {value})"
        line, inner = super()._let(spell, node, bound)
        return line, _traced(inner).with_slot(node.name, slot)

    def _statement(self, spell: Expressions, node: ir.Statement) -> Lines:
        own = [each for each in ir.children(node) if isinstance(each, ir.Expr)]
        uses = _traced(spell).uses(node.arguments if isinstance(node, ir.Call) else tuple(own))
        yield f"self.desk.begin({self._unit.site(node.origin)}, {uses})"
        if isinstance(node, ir.GoTo):
            yield f"self.desk.going_to({self._phase(node)})"
        yield from super()._statement(spell, node)
        yield "self.desk.end()"

    def _arguments(self, spell: Expressions, call: ir.Call) -> Iterable[str]:
        for place, argument in enumerate(call.arguments):
            yield _traced(spell).flowing(argument, self._unit.slot((call.sort, call.name, place)))

    def _change(self, spell: Expressions, node: ir.Change) -> Lines:
        key, value = node.key, node.value
        if key:
            yield f"key = {_traced(spell).flowing(key, desks.CHANGED_KEY)}"
            spell, key = held(spell, "key", key)
        if value:
            yield f"value = {_traced(spell).flowing(value, desks.CHANGED_VALUE)}"
            spell, value = held(spell, "value", value)
        yield f"self.desk.before({string(node.state)}, {'(key,)' if key else '()'})"
        yield from super()._change(spell, evolve(node, key=key, value=value))
        yield f"self.desk.after({string(node.operation)}, {'value' if value else 'None'})"


def _traced(spell: Expressions) -> TracedExpressions:
    assert isinstance(spell, TracedExpressions)
    return spell


def _sources(value: ir.Expr) -> Iterable[ir.Expr]:
    """The parts of `value` of which the last to be evaluated supplies it."""
    parts: Sequence[ir.Expr] = ()
    match value:
        case ir.Conditional():
            parts = value.then, value.otherwise
        case ir.Apply():
            parts = [value.operands[place] for place in _PASSES_ON.get(value.operation, ())]
        case ir.Query(operation="filter" | "most" | "fewest" | "sort"):
            parts = [value.source]
        case ir.Query(operation="maybe"):
            parts = value.source, value.body
        case ir.Query() | ir.Literal() | ir.Local() | ir.Read() | ir.Use():
            pass
        case ir.Lookup() | ir.Keys() | ir.Field() | ir.Make():
            pass
        case _:
            assert_never(value)
    return [each for part in parts for each in _sources(part)] or [value]
