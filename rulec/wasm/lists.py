"""Queries and the operations on lists."""

from __future__ import annotations

from collections.abc import Callable

from attrs import evolve

from rulec import ir
from rulec.ir import Op
from rulec.wasm import randomness, shapes, tables
from rulec.wasm import wat as w
from rulec.wasm.loops import Loop, counting, loop, meter, over, staged
from rulec.wasm.scope import WasmScope
from rulec.wasm.wat import call, const, i32, op

_FEW = 16
"""With more items than this, a hash map is quicker than a search."""

_MOST_MARKS = 4096


class _Collector:
    """A new list, with room for `most` items. What is left over is given back."""

    def __init__(self, function: w.Function, most: str) -> None:
        function.allocations += 1
        self._first, self._at, self._end = (function.local("i32") for _ in range(3))
        self.restart = self._at.set(self._first)
        self._begin = (
            self._first.set(w.HEAP)
            + self._end.set(op("i32.add", self._first, w.offset(most)))
            + op("drop", op("i32.load", self._end))
            + w.HEAP.set(self._end)
            + self.restart
        )
        size = w.wide(op("i32.sub", self._at, self._first))
        self.so_far = op("i64.or", op("i64.shl", size, const(29)), w.wide(self._first))

    def add(self, item: str) -> str:
        return op("i64.store", self._at, item) + self._at.add(i32(8), "i32")

    def add_if(self, item: str, truth: str) -> str:
        """With no branch, which the processor could not foresee."""
        return op("i64.store", self._at, item) + self._at.add(w.offset(truth), "i32")

    def around(self, code: str) -> str:
        shrunk = op("select", self._at, w.HEAP, op("i32.eq", w.HEAP, self._end))
        return self._begin + code + w.HEAP.set(shrunk) + self.so_far


def collected(function: w.Function, turns: Loop) -> str:
    found = _Collector(function, turns.most)
    return turns.setup + found.around(turns.run(found.add))


def query(scope: WasmScope, node: ir.Query) -> str:
    function = scope.function
    match node.operation:
        case "filter":
            turns = loop(scope, node.source, node.body)
            found = _Collector(function, turns.most)
            code = turns.run(
                lambda x: found.add_if(x, scope.binding(node.variable, x).value(node.body))
            )
            return turns.setup + found.around(code)
        case "map":
            return collected(function, staged(scope, node))
        case "pick":
            return _weighted(scope, node)
    turns, are_texts = loop(scope, node.source, node.body), node.body.type == ir.TEXT

    def rank(item: str) -> str:
        value = scope.binding(node.variable, item).value(node.body)
        return shapes.plain(function, value) if are_texts else value

    if node.operation == "sort":
        pairs = _Collector(function, op("i64.shl", turns.most, w.ONE))
        code = pairs.around(turns.run(lambda item: pairs.add(rank(item)) + pairs.add(item)))
        return turns.setup + call("sorted", code, i32(are_texts))
    found, best, own = _Collector(function, turns.most), function.local(), function.local()
    lower, higher = (best, own) if node.operation == "most" else (own, best)
    beats = call("text_precedes", lower, higher) if are_texts else op("i64.lt_s", lower, higher)

    def turn(item: str) -> str:
        is_better = w.either(w.is_nothing(best), i32(1), beats, "i32")
        return (
            own.set(rank(item))
            + w.when(is_better, best.set(own), found.restart)
            + w.when(op("i64.eq", own, best), found.add(item))
        )

    return turns.setup + best.set(w.NOTHING) + found.around(turns.run(turn))


def _weighted(scope: WasmScope, node: ir.Query) -> str:
    weights = evolve(node, type=ir.list_of(ir.NUMBER), operation="map")
    setup, items = scope.function.hold(scope.value(node.source))

    def totals(inner: WasmScope, source: ir.Expr) -> str:
        mapped = staged(inner, evolve(weights, source=source))
        return call("accumulated", collected(inner.function, mapped))

    if (subject := tables.subject_of(scope.unit, weights)) is not None:
        code = tables.memoised(
            scope, ("totals", weights), subject, weights.type, lambda x: totals(x, node.source)
        )
    else:
        code = totals(*scope.holding(node.source.type, items))
    return setup + call(
        "pick_weighted", items, code, randomness.random(scope.function, scope.stream)
    )


def search(scope: WasmScope, node: ir.Query, found: str) -> str:
    """Jumps to `found` at an item that settles a `some` or an `every`."""
    turns = loop(scope, node.source, node.body, may_exit=True)
    return turns.setup + turns.run(
        lambda x: scope.binding(node.variable, x).jump(node.body, found, node.operation == "some")
    )


def seek(scope: WasmScope, node: ir.Apply, found: str) -> str:
    """Jumps to `found` if the list of an `in` holds the value."""
    wanted, items = node.operands
    type, function = ir.common(wanted.type, items.type.item), scope.function
    setup, value = function.hold(scope.value(wanted))

    def turn(item: str) -> str:
        return op(f"br_if {found}", shapes.equal(scope.unit, type, value, item))

    if isinstance(items, ir.Apply) and items.operation is Op.LIST and len(items.operands) <= 8:
        first, held = function.hold_all([*map(scope.value, items.operands)])
        return setup + first + "".join(map(turn, held))
    turns = loop(scope, items, may_exit=True)
    if turns.first:
        is_within = op("i64.lt_u", op("i64.sub", value, turns.first), turns.most)
        return setup + turns.setup + op(f"br_if {found}", is_within)
    return setup + turns.setup + turns.run(turn)


def _drawn(scope: WasmScope, type: ir.Type, count: str, items: str) -> str:
    function = scope.function
    left, rest, index = (function.local() for _ in range(3))
    found, at = _Collector(function, w.length(rest)), function.local("i32")
    draws = function.repeat(
        op("i64.gt_s", left, w.ZERO),
        index.set(_place_picked(scope, type, rest)),
        at.set(op("i32.add", w.narrow(rest), w.offset(index))),
        found.add(op("i64.load", at)),
        rest.add(const(-1 << 32)),
        call(
            "spill", at, op("i32.add", at, i32(8)), w.offset(op("i64.sub", w.length(rest), index))
        ),
        left.add(const(-1)),
    )
    is_short = w.when(op("i64.gt_s", left, w.length(rest)), w.GIVE_UP)
    return left.set(count) + rest.set(call("copied", items)) + is_short + found.around(draws)


def is_empty(scope: WasmScope, items: ir.Expr) -> str:
    """An i32."""
    turns, done = loop(scope, items, may_exit=True), scope.function.label()
    if turns.list:
        return turns.setup + op("i64.eqz", turns.most)
    search = turns.run(lambda _: op(f"br {done}", i32(0)))
    return turns.setup + op(f"block {done} (result i32)", search, i32(1))


def place(scope: WasmScope, type: ir.Type, wanted: str, turns: Loop) -> str:
    """`wanted` must be held."""
    count, done = scope.function.local(), scope.function.label()

    def turn(item: str) -> str:
        is_found = shapes.equal(scope.unit, type, wanted, item)
        return count.add(w.ONE) + w.when(is_found, op(f"br {done}", count))

    code = turns.setup, count.set(w.ZERO), turns.run(turn), w.NOTHING
    return op(f"block {done} (result i64)", *code)


def appended(function: w.Function, items: str, item: str) -> str:
    """Inlines the usual case of `$append`, where the list has room. `item` must be held."""
    (setup, items), end, room = function.hold(items), function.local("i32"), function.local()
    setup += end.set(op("i32.add", w.narrow(items), w.narrow(op("i64.shr_u", items, const(29)))))
    setup += room.set(op("i64.sub", op("i64.load", end), w.ONE))
    has_room = op("i32.eq", w.narrow(w.length(room)), w.EPOCH)
    grown = op("i64.store offset=8", end, room) + op("i64.store", end, item)
    grown += op("i64.add", items, const(1 << 32))
    return setup + w.either(has_room, grown, call("append", items, item))


def pick(scope: WasmScope, type: ir.Type, items: str) -> str:
    def picked(held: str) -> str:
        is_empty = w.when(op("i64.eqz", w.length(held)), w.GIVE_UP)
        return is_empty + w.item(held, _place_picked(scope, type, held))

    return scope.function.using(items, picked)


def _place_picked(scope: WasmScope, type: ir.Type, items: str) -> str:
    if scope.decide:
        return scope.decide(scope, type, items)
    return below(scope.function, w.length(items), scope.stream)


def below(function: w.Function, count: str, stream: str) -> str:
    """A random number from 0."""
    scaled = op("f64.mul", randomness.random(function, stream), op("f64.convert_i64_s", count))
    return op("i64.trunc_sat_f64_s", scaled)


def operation(scope: WasmScope, node: ir.Apply) -> str | None:
    """Writes an operation on lists, and gives None for any other."""
    function, operands = scope.function, node.operands
    match node.operation:
        case Op.LIST:
            count = const(len(operands) << 32)
            return op("i64.or", function.allocated([*map(scope.value, operands)]), count)
        case Op.THROUGH:
            return collected(function, counting(scope, node))
        case Op.JOIN:
            function.allocations += 1
            return call("join", *map(scope.value, operands))
        case Op.DRAW:
            return _drawn(scope, node.type.item, *map(scope.value, operands))
        case Op.PICK:
            return pick(scope, node.type, scope.value(operands[0]))
        case Op.ITEM:
            setup, (number, items) = function.hold_all([*map(scope.value, operands)])
            index = op("i64.sub", number, w.ONE)
            is_outside = op("i64.ge_u", index, w.length(items))
            if node.is_safe:  # It may be evaluated ahead of its guard.
                address = op("i32.add", w.narrow(items), w.offset(index))
                return setup + op("i64.load", op("select", i32(0), address, is_outside))
            return setup + w.when(is_outside, w.GIVE_UP) + w.item(items, index)
        case Op.PLACE:
            type = ir.common(operands[0].type, operands[1].type.item)
            turns = loop(scope, operands[1], may_exit=True)
            return function.using(scope.value(operands[0]), lambda x: place(scope, type, x, turns))
        case Op.METERED:
            setup, items = function.hold(scope.value(operands[0]))
            count = op("select", w.ZERO, w.length(items), w.is_nothing(items))
            return setup + meter(count, scope.value(operands[1])) + items
        case Op.WITHOUT | Op.DISTINCT:
            return _sifted(scope, node)
        case Op.COUNT | Op.FIRST | Op.LAST | Op.SUM | Op.HIGHEST | Op.LOWEST:
            return _folded(scope, node)
    return None


def _folded(scope: WasmScope, node: ir.Apply) -> str:
    function, sort, source = scope.function, node.operation, node.operands[0]
    may_exit = sort is Op.FIRST
    turns, result, done = loop(scope, source, None, may_exit), function.local(), function.label()
    if turns.list and sort is Op.COUNT:
        return turns.setup + turns.most
    if turns.list and sort in (Op.FIRST, Op.LAST):
        index = w.ZERO if sort is Op.FIRST else op("i64.sub", turns.most, w.ONE)
        return turns.setup + w.either(
            op("i64.eqz", turns.most), w.NOTHING, w.item(turns.list, index)
        )

    def turn(item: str) -> str:
        match sort:
            case Op.COUNT:
                return result.add(w.ONE)
            case Op.SUM:
                total = op("i64.add", result, item)
                return result.set(total if node.is_safe else scope.checked(total))
            case Op.FIRST | Op.LAST:
                return result.set(item) + (f"(br {done})" if may_exit else "")
        beats = op("i64.gt_s" if sort is Op.HIGHEST else "i64.lt_s", item, result)
        return result.set(op("select", item, result, op("i32.or", beats, w.is_nothing(result))))

    start = result.set(w.ZERO if sort in (Op.COUNT, Op.SUM) else w.NOTHING)
    return turns.setup + start + op(f"block {done}", turns.run(turn)) + result


def _sifted(scope: WasmScope, node: ir.Apply) -> str:
    """`without` drops what the other list holds, and `distinct` what it has kept already."""
    unit, is_distinct = scope.unit, node.operation is Op.DISTINCT
    type = ir.common(node.operands[0].type, node.operands[-1].type).item

    def body(function: w.Function) -> str:
        items, others = function.parameters[0], function.parameters[-1]
        inner, map = scope.inside(function, ()), function.local("i32")

        def sift(is_dropped: Callable[[str, str], str]) -> str:
            found = _Collector(function, w.length(items))
            return found.around(
                function.each(
                    items,
                    lambda x: w.when(op("i32.eqz", is_dropped(x, found.so_far)), found.add(x)),
                )
            )

        def by_search(item: str, so_far: str) -> str:
            turns = over(function, so_far if is_distinct else others)
            return op("i64.ne", place(inner, type, item, turns), w.NOTHING)

        def noted(item: str) -> str:
            key = shapes.as_key(unit, function, type, item)
            return op("drop", call("slot", map, key, w.ONE))

        def by_map(item: str, so_far: str) -> str:
            key = shapes.as_key(unit, function, type, item)
            return w.narrow(call("get", map, key, w.ZERO)) + (noted(item) if is_distinct else "")

        if type == type.present and 0 < tables.count_of(unit, type) <= _MOST_MARKS:
            return _sifted_by_marks(function, unit.memory("marks", _MOST_MARKS), is_distinct)
        filled = map.set(w.narrow(function.allocated([w.ZERO, w.ZERO])))
        filled += "" if is_distinct else function.each(others, noted)
        is_short = op("i64.le_u", w.length(others), const(2 * _FEW if is_distinct else _FEW))
        return w.either(is_short, sift(by_search), filled + sift(by_map))

    scope.function.allocations += 1
    name = unit.function((node.operation, type), len(node.operands), "i64", body)
    return call(name, *(scope.value(each) for each in node.operands))


def _sifted_by_marks(function: w.Function, marks: int, is_distinct: bool) -> str:
    """For items that are numbered from 0. Each has a byte at `marks`, which is left at 0."""
    items, others = function.parameters[0], function.parameters[-1]
    found = _Collector(function, w.length(items))

    def mark(item: str, value: int = 1) -> str:
        return op(f"i32.store8 offset={marks}", w.narrow(item), i32(value))

    def turn(item: str) -> str:
        is_new = op("i64.xor", op(f"i64.load8_u offset={marks}", w.narrow(item)), w.ONE)
        return found.add_if(item, is_new) + (mark(item) if is_distinct else "")

    marked = "" if is_distinct else function.each(others, mark)
    cleared = function.each(others, lambda each: mark(each, 0))
    return found.around(marked + function.each(items, turn) + cleared)
