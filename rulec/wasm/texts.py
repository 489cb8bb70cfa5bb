"""The operations that make texts, and how a text that nobody reads is left unmade."""

from __future__ import annotations

import functools
from collections.abc import Sequence

from rulec import ir, runtime
from rulec.ir import Op
from rulec.wasm import calls, layout, shapes, tables
from rulec.wasm import wat as w
from rulec.wasm.scope import WasmScope
from rulec.wasm.unit import WasmUnit
from rulec.wasm.wat import call, const, i32, op

_CACHE_BITS = 13
_MOST_CACHED_HOLES = 6


def operation(scope: WasmScope, node: ir.Apply) -> str | None:
    """Writes an operation on texts, and gives None for any other."""
    unit, function, operands = scope.unit, scope.function, node.operands
    match node.operation:
        case Op.TEXT_OF | Op.CHOICE:
            return _made(scope, node)
        case Op.NAME:
            setup, value = function.hold(scope.value(operands[0]))
            name = shapes.name(unit, operands[0].type.present, value)
            may_be_nothing = operands[0].type.form == "optional"
            return setup + (w.either(w.is_nothing(value), value, name) if may_be_nothing else name)
        case Op.ENDING:
            setup, count = function.hold(scope.value(operands[0]))
            is_one = op("i32.or", op("i64.eq", count, w.ONE), op("i64.eq", count, const(-1)))
            return setup + op("select", unit.text(""), unit.text("s"), is_one)
        case Op.PLAIN:
            return shapes.plain(function, scope.value(operands[0]))
        case Op.READ_AS:
            kind = unit.ruleset.table[node.type.item.name]
            return tables.spelled(scope, kind, scope.value(operands[0]))
        case Op.WEEKDAY:
            names = unit.image.array(unit.image.text(each) for each in runtime.WEEKDAYS)
            day = op("i64.sub", scope.value(operands[0]), w.ONE)
            return w.cell(names, op("i64.rem_u", day, const(7)))
        case Op.HOLIDAY | Op.ADDRESS_PART:
            service = layout.HOLIDAY if node.operation is Op.HOLIDAY else layout.ADDRESS_PART
            return call("from_host", i32(service), *map(scope.value, operands))
    return None


def _made(scope: WasmScope, node: ir.Apply) -> str:
    """All parts are evaluated first, since each may need the pad itself."""
    unit, types = scope.unit, [each.type for each in node.operands]
    setup, parts = scope.function.hold_all([*map(scope.value, node.operands)])
    conjunction = "or" if node.operation is Op.CHOICE else "and"
    code = "".join(shapes.write(unit, *x, conjunction) for x in zip(types, parts, strict=True))
    code += call("intern")
    if types == [ir.list_of(ir.TEXT)]:
        code = w.either(op("i64.eq", w.length(parts[0]), w.ONE), w.field(parts[0], 0), code)
    holes = [x for x, y in zip(parts, node.operands, strict=True) if not isinstance(y, ir.Literal)]
    if len(holes) <= _MOST_CACHED_HOLES and not any(map(scope.unit.is_boxed, types)):
        code = _cached(scope, node, holes, code)
    return setup + code


def _cached(scope: WasmScope, node: ir.Apply, holes: Sequence[str], made: str) -> str:
    """A direct-mapped cache of texts, by their place in the rules and the values in their holes."""
    unit, at, text = scope.unit, scope.function.local("i32"), scope.function.local()
    key = [const(unit.once(("site", node), unit.fresh_number)), *holes]
    line = op("i64.shr_u", functools.reduce(w.mixed, key, w.ONE), const(64 - _CACHE_BITS))
    cache = unit.memory("texts", 64 << _CACHE_BITS)
    places = [f"offset={cache + 8 * n} {at}" for n in range(len(key) + 1)]
    differences = (op("i64.xor", op("i64.load", x), y) for x, y in zip(places, key, strict=False))
    is_hit = op("i64.eqz", functools.reduce(functools.partial(op, "i64.or"), differences))
    stores = "".join(op("i64.store", x, y) for x, y in zip(places, (*key, text), strict=True))
    found = w.either(is_hit, op("i64.load", places[-1]), text.set(made) + stores + text)
    return at.set(op("i32.shl", w.narrow(line), i32(6))) + found


def unread(scope: WasmScope, node: ir.Expr) -> str:
    """Evaluates only what could ask, draw or fault."""
    if scope.unit.footprints.of(node).is_total:
        return ""
    if _longest(scope.unit, node) > layout.LONGEST:
        return op("drop", scope.value(node))
    match node:
        case ir.Apply(operation=Op.TEXT_OF):
            # Only making the text of a list shows that it is short enough.
            parts = ((x, ir.Apply(ir.TEXT, Op.TEXT_OF, (x,))) for x in node.operands)
            return "".join(
                op("drop", scope.value(text)) if scope.unit.is_boxed(x.type) else unread(scope, x)
                for x, text in parts
            )
        case ir.Conditional():
            then, otherwise = unread(scope, node.then), unread(scope, node.otherwise)
            return scope.branch(node.condition, then, otherwise)
        case ir.Query(operation="maybe"):
            setup, source = scope.function.hold(scope.value(node.source))
            body = unread(scope.binding(node.variable, source), node.body)
            return setup + w.when(op("i64.ne", source, w.NOTHING), body)
        case ir.Use() if node.type.present == ir.TEXT:
            return calls.use(scope, node, is_read=False)
    return op("drop", scope.value(node))


def _longest(unit: WasmUnit, node: ir.Expr | ir.Ask) -> int:
    """A bound on a text that is left unmade. One that is made is never over `LONGEST_TEXT`."""
    match node:
        case ir.Literal():
            return len(runtime.show(node.value))
        case ir.Apply(operation=Op.TEXT_OF):
            return sum(_longest(unit, each) for each in node.operands)
        case ir.Conditional():
            return max(_longest(unit, node.then), _longest(unit, node.otherwise))
        case ir.Query(operation="maybe"):
            return _longest(unit, node.body)
        case ir.Use(definition=id) if node.type.present == ir.TEXT:
            results = ir.find(unit.program.functions[id].body, ir.Return)
            return unit.once(("longest", id), lambda: max(_longest(unit, x.value) for x in results))
    return layout.LONGEST_TEXT
