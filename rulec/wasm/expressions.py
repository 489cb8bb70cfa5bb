"""IR expressions as values and as jumps."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import assert_never

from attrs import frozen

from rulec import ir
from rulec.ir import Op
from rulec.wasm import calls, layout, lists, randomness, records, shapes, statements, tables, texts
from rulec.wasm import wat as w
from rulec.wasm.scope import WasmScope
from rulec.wasm.storage import Storage
from rulec.wasm.wat import call, const, i32, op

_COMPARISONS = {Op.GE: "i64.ge_s", Op.LE: "i64.le_s", Op.GT: "i64.gt_s", Op.LT: "i64.lt_s"}
_SUMS = {
    Op.PLUS: "i64.add",
    Op.UNCHECKED_PLUS: "i64.add",
    Op.MINUS: "i64.sub",
    Op.UNCHECKED_MINUS: "i64.sub",
}
_JUMPING = Op.AND, Op.OR, Op.IN
_LIST_WORK = Op.THROUGH, Op.JOIN, Op.WITHOUT, Op.DISTINCT, Op.LIST, Op.PLACE, Op.TEXT_OF
_QUICK = (
    *(*_COMPARISONS, Op.PLUS, Op.MINUS, Op.TIMES, Op.MAX, Op.MIN),
    *(Op.AND, Op.OR, Op.NOT, Op.COUNT, Op.EMPTY, Op.ITEM, Op.PHASE),
)
_LARGEST_WITH_NO_JUMP = 32
_SMALL = 2**29
"""No product of two numbers within this is over the limit."""


@frozen
class CodeWriter(WasmScope):
    """Hands each form of the IR to the module that writes it."""

    def block(self, body: Sequence[ir.Statement]) -> str:
        return statements.block(self, body)

    def unread(self, node: ir.Expr) -> str:
        return self.released(node, lambda: texts.unread(self, node))

    def size(self, logic: object) -> int:
        return calls.size(self.unit, logic, is_all_inlined=True)

    def expanded(self, node: ir.Expr) -> tuple[str, WasmScope, ir.Expr] | None:
        return calls.expanded(self, node) if isinstance(node, ir.Use) else None

    def value(self, node: ir.Expr) -> str:
        if (word := self._constant(node)) is not None:
            return const(word)
        if self.is_memoised(node):
            subject = tables.subject_of(self.unit, node) or ()
            return tables.memoised(self, node, subject, node.type, lambda x: x.computed(node))
        if self.unit.is_boxed(node.type):
            return self.computed(node)
        return self.released(node, lambda: self.computed(node))

    def is_memoised(self, node: ir.Expr) -> bool:
        is_loop = isinstance(node, ir.Query) and node.operation != "maybe"
        is_work = is_loop or (isinstance(node, ir.Apply) and node.operation in _LIST_WORK)
        return is_work and tables.subject_of(self.unit, node) is not None

    def _constant(self, node: ir.Expr) -> int | None:
        unit = self.unit
        match node:
            case ir.Literal():
                return unit.word(node.type, node.value)
            case ir.Keys():
                values = unit.ruleset.table[node.table].values
                return unit.once(node, lambda: unit.word(node.type, values))
            case ir.Apply(operation=Op.LIST, operands=parts) | ir.Make(values=parts):
                words = [x for each in parts if (x := self._constant(each)) is not None]
                if len(words) < len(parts):
                    return None
                if isinstance(node, ir.Apply):
                    return unit.image.list(words)
                return unit.image.record(node.type, [*words, 0][: len(unit.fields(node.type))])
        return None

    def computed(self, node: ir.Expr) -> str:
        function = self.function
        match node:
            case ir.Local():
                return self.names[node.name]
            case ir.Read():
                return Storage.of(self.unit, node.state).read(self, node.key)
            case ir.Use():
                if expanded := self.expanded(node):
                    return expanded[0] + expanded[1].value(expanded[2])
                return calls.use(self, node)
            case ir.Lookup():
                return tables.lookup(self, node)
            case ir.Field():
                names = [x.name for x in self.unit.ruleset.record[node.record.type.name].fields]
                record, place = self.value(node.record), names.index(node.name)
                return records.field(self.unit.image, node.record.type, record, place)
            case ir.Make():
                words = [*map(self.value, node.values), w.ZERO][: len(self.unit.fields(node.type))]
                return records.made(self.unit.image, function, node.type, words)
            case ir.Conditional():
                then, otherwise = self.value(node.then), self.value(node.otherwise)
                if self._is_cheap(node):
                    return op("select", then, otherwise, w.narrow(self.value(node.condition)))
                return self.branch(node.condition, then, otherwise, "(result i64)")
            case ir.Query(operation="maybe"):
                setup, source = function.hold(self.value(node.source))
                body = self.binding(node.variable, source).value(node.body)
                nothing = w.ZERO if node.type == ir.TRUTH else w.NOTHING
                return setup + w.either(w.is_nothing(source), nothing, body)
            case ir.Query(operation="some" | "every"):
                return self._branch(lambda x: self._search(node, x, False), w.ONE, w.ZERO)
            case ir.Query():
                return lists.query(self, node)
            case ir.Apply(operation=Op.AND | Op.OR) if self._is_cheap(node):
                return op(f"i64.{node.operation}", *map(self.value, node.operands))
            case ir.Apply() if node.operation in _JUMPING:
                return self.branch(node, w.ONE, w.ZERO, "(result i64)")
            case ir.Apply() if test := self._test(node):
                return w.wide(test)
            case ir.Apply():
                return lists.operation(self, node) or texts.operation(self, node) or self._sum(node)
            case ir.Literal() | ir.Keys():
                raise AssertionError(f"{node} is a constant")
            case _:
                assert_never(node)

    def _is_cheap(self, node: ir.Expr) -> bool:
        """Whether to evaluate all its parts costs less than a jump that is badly foreseen."""
        unit = self.unit
        if self.size(node) > _LARGEST_WITH_NO_JUMP:
            return False
        if not (footprint := unit.footprints.of(node)).is_total:
            return False
        logic = node, *(unit.program.functions[each].body for each in footprint.definitions)
        return all(map(self._takes_a_moment, ir.find(logic, ir.Expr)))  # type: ignore[arg-type]

    def _takes_a_moment(self, node: ir.Expr) -> bool:
        match node:
            case ir.Apply(operation=Op.IS):
                return not any(self.unit.is_boxed(each.type) for each in node.operands)
            case ir.Apply():
                return node.operation in _QUICK
            case ir.Read():
                return Storage.of(self.unit, node.state).has_no_map
            case ir.Make():
                return not self.unit.is_boxed(node.type)
            case ir.Lookup():
                return self.unit.ruleset.table[node.table].is_total
        return not isinstance(node, ir.Query)

    def branch(self, condition: ir.Expr, then: str, otherwise: str, result: str = "") -> str:
        return self._branch(lambda x: self.jump(condition, x, False), then, otherwise, result)

    def _branch(
        self, unless: Callable[[str], str], then: str, otherwise: str, result: str = "(result i64)"
    ) -> str:
        other, done = self.function.label(), self.function.label()
        if not otherwise:
            return op(f"block {other}", unless(other), then)
        first = op(f"block {other}", unless(other), then, f"(br {done})")
        return op(f"block {done} {result}", first, otherwise)

    def jump(self, node: ir.Expr, label: str, sense: bool) -> str:
        function, before = self.function, self.function.allocations
        taken, passed = function.label(), function.label()
        code, release, mark = self._jump(node, taken, sense), "", ""
        if function.allocations != before and not self.unit.footprints.of(node).asks:
            function.allocations, top = before, function.local("i32")
            mark, release = top.set(w.HEAP), w.HEAP.set(top)
        inner = op(f"block {taken}", code, release, f"(br {passed})")
        return mark + op(f"block {passed}", inner, release, f"(br {label})")

    def _jump(self, node: ir.Expr, label: str, sense: bool) -> str:
        if expanded := self.expanded(node):
            return expanded[0] + expanded[1].jump(expanded[2], label, sense)
        match node:
            case ir.Apply(operation=Op.NOT):
                return self.jump(node.operands[0], label, not sense)
            case ir.Apply(operation=Op.AND | Op.OR, operands=(first, second)) if not self._is_cheap(
                node
            ):
                decisive = node.operation is Op.OR
                return self._unless(
                    decisive == sense,
                    label,
                    lambda x: self.jump(first, x, decisive) + self.jump(second, x, decisive),
                )
            case ir.Apply(operation=Op.IN):
                return self._unless(sense, label, lambda x: lists.seek(self, node, x))
            case ir.Query(operation="some" | "every") if not self.is_memoised(node):
                return self._search(node, label, sense)
        test = (isinstance(node, ir.Apply) and self._test(node)) or w.narrow(self.value(node))
        return op(f"br_if {label}", test if sense else op("i32.eqz", test))

    def _search(self, node: ir.Query, label: str, sense: bool) -> str:
        is_direct = sense == (node.operation == "some")
        return self._unless(is_direct, label, lambda x: lists.search(self, node, x))

    def _unless(self, is_direct: bool, label: str, jumps: Callable[[str], str]) -> str:
        """Reaches `label` where `jumps` does if it `is_direct`, and else where that does not."""
        if is_direct:
            return jumps(label)
        skip = self.function.label()
        return op(f"block {skip}", jumps(skip), f"(br {label})")

    def _test(self, node: ir.Apply) -> str | None:
        """An i32, for a test that needs no jump."""
        function, operands = self.function, node.operands
        match node.operation:
            case Op.GE | Op.LE | Op.GT | Op.LT:
                return op(_COMPARISONS[node.operation], *map(self.value, operands))
            case Op.NOT:
                return op("i64.eqz", self.value(operands[0]))
            case Op.IS:
                type = ir.common(operands[0].type, operands[1].type)
                return shapes.equal(self.unit, type, *map(self.value, operands))
            case Op.EMPTY:
                return lists.is_empty(self, operands[0])
            case Op.HAS_ROW:
                assert isinstance(operands[1], ir.Keys)
                setup, text = function.hold(self.value(operands[0]))
                key = tables.spelled(self, self.unit.ruleset.table[operands[1].table], text)
                return setup + op("i64.ne", w.either(w.is_nothing(text), text, key), w.NOTHING)
            case Op.WITHIN:
                setup, number = function.hold(self.value(operands[0]))
                low, high = (_end(each) for each in operands[1:3])
                is_out = op("i32.or", op("i64.lt_s", number, low), op("i64.gt_s", number, high))
                is_there = op("i64.ne", number, w.NOTHING)
                return setup + w.when(op("i32.and", is_out, is_there), w.GIVE_UP) + i32(1)
            case Op.ODDS:
                part, whole = (op("f64.convert_i64_s", self.value(each)) for each in operands)
                return op(
                    "f64.lt", op("f64.mul", randomness.random(function, self.stream), whole), part
                )
        return None

    def checked(self, number: str) -> str:
        setup, held = self.function.hold(number)
        shifted = op("i64.add", held, const(layout.LARGEST))
        return setup + w.when(op("i64.gt_u", shifted, const(2 * layout.LARGEST)), w.GIVE_UP) + held

    def _sum(self, node: ir.Apply) -> str:
        """Any operation on numbers, dates and values that may be nothing."""
        sort, may_fault = node.operation, self.unit.footprints.bounds.may_fault(node)
        if sort is Op.PHASE:
            return w.PHASE
        first = self.value(node.operands[0])
        if sort is Op.CHECKED:
            return first  # Every number here is checked as it is made.
        setup, a = self.function.hold(first)
        if sort is Op.NEED:
            return setup + w.when(w.is_nothing(a), w.GIVE_UP) + a
        if sort is Op.OR_ELSE:
            return setup + w.either(w.is_nothing(a), self.value(node.operands[1]), a)
        more, b = self.function.hold(self.value(node.operands[1]))
        if sort in _SUMS:
            is_safe = sort in (Op.PLUS, Op.MINUS) and not may_fault
            total = op(_SUMS[sort], a, b)
            return setup + more + (total if is_safe else self.checked(total))
        return setup + more + _arithmetic(sort, a, b, may_fault)


def _end(limit: ir.Expr) -> str:
    assert isinstance(limit, ir.Literal) and isinstance(limit.value, int)
    return const(ir.Range(-layout.LARGEST, layout.LARGEST).clamped(limit.value))


def _arithmetic(sort: Op, a: str, b: str, may_fault: bool) -> str:
    """A division by 0 traps by itself."""
    quotient, rest = op("i64.div_s", a, b), op("i64.rem_s", a, b)

    def is_inexact(signs: str) -> str:
        return op("i32.and", op("i64.ne", rest, w.ZERO), op(signs, op("i64.xor", a, b), w.ZERO))

    match sort:
        case Op.TIMES if may_fault:
            both = op("i64.or", *(op("i64.add", each, const(_SMALL)) for each in (a, b)))
            are_small = op("i64.lt_u", both, const(2 * _SMALL))
            return w.either(are_small, op("i64.mul", a, b), call("times", a, b))
        case Op.TIMES:
            return op("i64.mul", a, b)
        case Op.MAX | Op.MIN:
            return op("select", a, b, op("i64.gt_s" if sort is Op.MAX else "i64.lt_s", a, b))
        case Op.FLOOR_DIVIDE:
            return op("i64.sub", quotient, w.wide(is_inexact("i64.lt_s")))
        case Op.CEILING_DIVIDE:
            return op("i64.add", quotient, w.wide(is_inexact("i64.ge_s")))
        case Op.TRUNCATING_DIVIDE:
            return quotient
        case Op.REMAINDER:
            return op("i64.add", rest, op("select", b, w.ZERO, is_inexact("i64.lt_s")))
    assert sort in (Op.DAYS_AFTER, Op.DAYS_BEFORE), sort
    return call("days_after", a, b if sort is Op.DAYS_AFTER else op("i64.sub", w.ZERO, b))
