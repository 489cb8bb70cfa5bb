"""An interval analysis of a whole program: how large each number can get in a made-up game.

It is flow-insensitive: a state, a field or a parameter has one interval for the whole game. It
holds only where no ruling overrides a value, and the game has been played from its start.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from math import inf
from typing import NamedTuple, assert_never

from attrs import frozen

from rulec import ir
from rulec.ir import Op
from rulec.lowering.definitions import TOTAL, Function
from rulec.lowering.intervals import ANY_NUMBER, NO_NUMBER, Extent, arithmetic, hull
from rulec.lowering.program import Program
from rulec.runtime import LONGEST

_LONGEST_LIST = 2**48
_MOST_GROWTHS = 10
"""An interval that has grown in so many rounds is taken to grow without end."""
_MOST_VISITS = 3
"""A callee whose parameters keep growing waits for the next round after so many."""


@frozen
class Extents:
    """`safe` has the `id` of each operation that cannot fault. Each part of a key has an extent."""

    safe: frozenset[int]
    fields: Mapping[tuple[str, str], Extent]
    written_keys: Mapping[str, Sequence[Extent]]
    used_keys: Mapping[str, Sequence[Extent]]
    arguments: Mapping[str, Sequence[Extent]]
    payoffs: Extent


class _Facts(NamedTuple):
    """What is known at one place: each variable's extent, and the tests that hold there."""

    names: Mapping[str, Extent] = {}
    premises: ir.Premises = ir.Premises({})

    def binding(self, name: str, extent: Extent) -> _Facts:
        return _Facts({**self.names, name: extent}, self.premises.binding(name, inf))

    def given(self, test: ir.Expr) -> _Facts:
        return _Facts(self.names, self.premises.given(test))


def extents_of(program: Program, may_hold_anything: bool) -> Extents:
    analysis = _Analysis(program)
    if may_hold_anything:
        analysis.open_the_state()
    return analysis.result()


class _Analysis:
    def __init__(self, program: Program) -> None:
        self._program, self._ruleset = program, program.ruleset
        self._bounds = ir.Bounds(program.ruleset)
        self._known: dict[Hashable, Extent] = {}
        self._grown: set[Hashable] = set()
        """In this round."""
        self._growths: Counter[Hashable] = Counter()
        self._visits: Counter[int] = Counter()
        self._is_safe: dict[int, bool] = {}
        self._written: dict[str, list[Extent]] = {}
        self._used: dict[str, list[Extent]] = {}

    def open_the_state(self) -> None:
        for state in self._ruleset.states:
            self._grow(state.id, ANY_NUMBER)
            self._open_up(state.type)
            if key := state.key:
                self._open_up(key)
                parts = len(self._ruleset.record[key.name].fields) if key.form == "record" else 1
                self._written[state.id] = self._used[state.id] = [ANY_NUMBER] * parts

    def result(self) -> Extents:
        self._round()
        while self._grown:
            self._growths.update(self._grown)
            self._grown, self._visits = set(), Counter()
            self._round()
        records = self._ruleset.records
        fields = {(x.name, y.name): self._of(x.name, y.name) for x in records for y in x.fields}
        safe = frozenset(node for node, is_safe in self._is_safe.items() if is_safe)
        arguments = {
            x.name: [self._of(id(y), place) for place in range(len(y.parameters))]
            for x in self._ruleset.inputs
            for y in [self._program.dispatches[x.name].main]
        }
        payoffs = self._of(ir.OUTCOME, "payoff")
        return Extents(safe, fields, self._written, self._used, arguments, payoffs)

    def _round(self) -> None:
        ruleset, nothing = self._ruleset, _Facts()
        for state in ruleset.states:
            self._grow(state.id, self._value(state.start, nothing))
        for input in ruleset.inputs:
            self._input(input)
        for report in (*ruleset.reports, *ruleset.statistics):
            self._block(report.body, nothing)  # type: ignore[attr-defined]
        if outcome := ruleset.outcome:
            self._grow((ir.OUTCOME, "payoff"), self._value(outcome.payoff[1], nothing))
        for claim in ruleset.properties:
            names = {each.name: self._value(each.value, nothing) for each in claim.remembered}
            self._value(claim.condition, _Facts(names))

    def _input(self, input: ir.Input) -> None:
        """Its arguments come from its options, its defaults or its advice, or else from outside."""
        program, facts, parameters = self._program, _Facts(), input.event.parameters
        self._parts((input.guard, input.chooser), facts)
        advice = *program.advice[input.name], *filter(None, [program.defaults.get(input.name)])
        for strategy in advice:
            self._block(strategy.body, facts, input.name)
        for place, each in enumerate(parameters):
            self._parts((each.condition, each.several, each.weights), facts)
            if each.options is None:
                self._open_up(each.type)
            extent = self._value(each.options, facts) if each.options else ANY_NUMBER
            extent |= self._value(each.default, facts) if each.default else NO_NUMBER
            facts = facts.binding(each.name, extent | self._of(input.name, place))
        self._call(program.dispatches[input.name].main, [facts.names[x.name] for x in parameters])

    def _open_up(self, type: ir.Type) -> None:
        record = self._ruleset.record.get(type.core.name) if type.core.form == "record" else None
        for field in record.fields if record else ():
            if self._grow((type.core.name, field.name), ANY_NUMBER):
                self._open_up(field.type)

    def _of(self, *key: Hashable) -> Extent:
        return self._known.get(key if len(key) > 1 else key[0], NO_NUMBER)

    def _grow(self, key: Hashable, more: Extent) -> bool:
        old = self._of(key)
        if (new := old | more) == old:
            return False
        if self._growths[key] >= _MOST_GROWTHS:
            low, high = new.low < old.low, new.high > old.high
            new = Extent(-inf if low else new.low, inf if high else new.high)
        self._known[key] = new
        self._grown.add(key)
        return True

    def _call(self, callee: Function | ir.Procedure, arguments: Sequence[Extent]) -> Extent:
        own = id(callee)
        have_grown = [self._grow((own, place), each) for place, each in enumerate(arguments)]
        if not self._visits[own] or (any(have_grown) and self._visits[own] < _MOST_VISITS):
            self._visits[own] += 1
            names = {x.name: self._of(own, place) for place, x in enumerate(callee.parameters)}
            self._grow(own, self._block(callee.body, _Facts(names)))
        return self._of(own)

    def _block(self, body: Sequence[ir.Statement], facts: _Facts, advised: str = "") -> Extent:
        """Gives the extent of what it returns."""
        result = NO_NUMBER
        for node in body:
            match node:
                case ir.Let():
                    value = self._value(node.value, facts)
                    facts = facts.binding(
                        node.name, ANY_NUMBER if node.name == TOTAL.name else value
                    )
                case ir.If():
                    self._value(node.condition, facts)
                    # A test lasts only until state changes.
                    lasts = all(isinstance(each, ir.Return) for each in node.then)
                    inner = facts.given(node.condition) if lasts else facts
                    result |= self._block(node.then, inner, advised)
                    result |= self._block(node.otherwise, facts, advised)
                case ir.Block():
                    result |= self._block(node.body, facts, advised)
                case ir.ForEach():
                    inner = facts.binding(node.variable, self._value(node.source, facts))
                    result |= self._block(node.body, inner, advised)
                case ir.Return(value=ir.Ask() as ask):
                    self._parts(ask, facts)
                    result = ANY_NUMBER
                case ir.Return():
                    assert not isinstance(node.value, ir.Ask)
                    result |= self._value(node.value, facts)
                case ir.Arbitrate():
                    self._parts(tuple(each.condition for each in node.claims), facts)
                    result |= hull(self._value(each.value, facts) for each in node.claims)
                case ir.Change():
                    self._change(node, facts)
                case ir.Call():
                    arguments = [self._value(each, facts) for each in node.arguments]
                    self._call(self._program.procedure(node), arguments)
                case ir.Give() if advised:
                    for place, each in enumerate(node.values):
                        self._grow((advised, place), self._value(each, facts))
                case ir.Give() | ir.Say() | ir.GoTo() | ir.Assign() | ir.Note() | ir.Evaluate():
                    self._parts(node, facts)
                case (
                    ir.Expect() | ir.ExpectQuestion() | ir.ExpectOutput() | ir.Tell() | ir.Answer()
                ):
                    raise AssertionError(f"no game runs {node}")
                case _:
                    assert_never(node)
        return result

    def _change(self, node: ir.Change, facts: _Facts) -> None:
        self._key(node.state, node.key, facts, is_written=True)
        value = self._value(node.value, facts) if node.value else NO_NUMBER
        if node.operation in ("add", "subtract") and not value.is_empty:
            gain = value if node.operation == "add" else Extent(-value.high, -value.low)
            old = self._of(node.state)
            value = Extent(-inf if gain.low < 0 else old.low, inf if gain.high > 0 else old.high)
        if limits := self._ruleset.state[node.state].range:
            low = value.low if limits.low is None else max(value.low, limits.low)
            value = Extent(low, value.high if limits.high is None else min(value.high, limits.high))
        if node.operation != "remove" and not value.is_empty:
            self._grow(node.state, value)

    def _key(
        self, state: str, key: ir.Expr | None, facts: _Facts, is_written: bool = False
    ) -> None:
        if key is None:
            return
        parts = self._made(key, facts) if isinstance(key, ir.Make) else [self._value(key, facts)]
        if key.type.form == "record" and not isinstance(key, ir.Make):
            fields = self._ruleset.record[key.type.name].fields
            parts = [self._of(key.type.name, each.name) for each in fields]
        for keys in (self._used, self._written) if is_written else (self._used,):
            keys[state] = [x | y for x, y in zip(keys.get(state, parts), parts, strict=True)]

    def _made(self, node: ir.Make, facts: _Facts) -> list[Extent]:
        parts = [self._value(each, facts) for each in node.values]
        for field, part in zip(self._ruleset.record[node.type.name].fields, parts, strict=True):
            self._grow((node.type.name, field.name), part)
        return parts

    def _parts(self, node: object, facts: _Facts) -> None:
        if isinstance(node, ir.Expr):
            self._value(node, facts)
        else:
            for each in ir.children(node):
                self._parts(each, facts)

    def _value(self, node: ir.Expr, facts: _Facts) -> Extent:
        found = self._computed(node, facts)
        return found if node.type.core.form == "number" else NO_NUMBER

    def _computed(self, node: ir.Expr, facts: _Facts) -> Extent:
        match node:
            case ir.Literal(value=value):
                return Extent(value, value) if type(value) is int else NO_NUMBER
            case ir.Local():
                return facts.names.get(node.name, ANY_NUMBER)
            case ir.Apply(operation=Op.AND, operands=(left, right)):
                self._value(left, facts)
                return self._value(right, facts.given(left))
            case ir.Apply():
                operands = [self._value(each, facts) for each in node.operands]
                result, is_safe = self._applied(node, operands, facts)
                if node.operation.signature.may_fault:
                    self._is_safe[id(node)] = is_safe and self._is_safe.get(id(node), True)
                return result
            case ir.Use():
                arguments = [self._value(each, facts) for each in node.arguments]
                return self._call(self._program.functions[node.definition], arguments)
            case ir.Read():
                self._key(node.state, node.key, facts)
                return self._of(node.state)
            case ir.Field():
                self._value(node.record, facts)
                return self._of(node.record.type.name, node.name)
            case ir.Query():
                source = self._value(node.source, facts)
                body = self._value(node.body, facts.binding(node.variable, source))
                return body if node.operation in ("map", "maybe") else source
            case ir.Conditional():
                self._value(node.condition, facts)
                then = self._value(node.then, facts.given(node.condition))
                return then | self._value(node.otherwise, facts)
            case ir.Make():
                self._made(node, facts)
                return NO_NUMBER
            case ir.Lookup():
                self._parts(node.keys, facts)
                return self._cells(node.table, node.column)
            case ir.Keys():
                return self._cells(node.table, None)
            case _:
                assert_never(node)

    def _cells(self, name: str, column: str | None) -> Extent:
        if (key := ("cells", name, column)) not in self._known:
            table = self._ruleset.table[name]
            cells = table.cells(column) if column else [each.cells[0] for each in table.rows]
            self._known[key] = hull(self._value(each, _Facts()) for each in cells)
        return self._known[key]

    def _applied(
        self, node: ir.Apply, operands: Sequence[Extent], facts: _Facts
    ) -> tuple[Extent, bool]:
        """The result, and whether it is shown that the operation cannot fault."""
        match node.operation:
            case Op.COUNT:
                return Extent(0, self._length(node.operands[0])), True
            case Op.PLACE:
                return Extent(1, self._length(node.operands[1])), True
            case Op.SUM:
                count = Extent(0, self._length(node.operands[0]))
                return arithmetic(Op.TIMES, operands[0] | Extent(0, 0), count)
            case Op.ITEM:
                return operands[1], not self._bounds.may_fault(node, facts.premises)
            case Op.DRAW:
                return operands[1], False
            case Op.METERED | Op.WITHOUT | Op.NEED:
                return operands[0], False
            case Op.CHECKED:
                return operands[0], operands[0].is_allowed
            case Op.THROUGH:
                low, high = operands[0].low, operands[1].high
                return Extent(low, high) if low <= high else NO_NUMBER, high - low < LONGEST
        if node.type == ir.NUMBER and [each.type for each in node.operands] == [ir.NUMBER] * 2:
            return arithmetic(node.operation, *operands)
        is_passed_on = node.operation.signature.result.core.form == "variable"
        return hull(operands) if is_passed_on else ANY_NUMBER, False

    def _length(self, items: ir.Expr) -> float:
        return min(self._bounds.length(items), _LONGEST_LIST)
