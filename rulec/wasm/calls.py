"""Uses of definitions and calls of procedures. The runtime inlines nothing, so this does."""

from __future__ import annotations

import functools

from attrs import evolve

from rulec import ir
from rulec.lowering import Function
from rulec.wasm import shapes, tables
from rulec.wasm import wat as w
from rulec.wasm.scope import WasmScope
from rulec.wasm.unit import WasmUnit
from rulec.wasm.wat import call, op

# In nodes, with all that is inlined into it.
_LARGEST_INLINED = 70
_LARGEST_UNMEMOISED = 25


def use(scope: WasmScope, node: ir.Use, is_read: bool = True) -> str:
    """A text that is not read leaves no value."""
    unit, callee = scope.unit, scope.unit.program.functions[node.definition]
    result = "i64" if is_read else ""

    def body(inner: WasmScope) -> str:
        done = inner.function.label()
        inner = evolve(inner, callee=callee, exit=done, is_read=is_read)
        return op(
            f"block {done}", "(result i64)" if is_read else "", inner.block(callee.body), w.GIVE_UP
        )

    if _is_memoised(unit, callee) and is_read:
        setup, inner = _entered(scope, callee, node.arguments)
        return setup + tables.memoised(
            inner, callee.id, ir.locals_of(callee.parameters), callee.type, body
        )
    if _is_inlined(unit, callee):
        setup, inner = _entered(scope, callee, node.arguments)
        return setup + body(inner)

    def whole(function: w.Function) -> str:
        inner = scope.inside(function, [each.name for each in callee.parameters])
        is_released = not shapes.is_boxed(callee.type)
        return inner.released(node, lambda: body(inner)) if is_released else body(inner)

    scope.function.allocations += shapes.is_boxed(callee.type)
    name = unit.function(("use", callee.id, is_read), len(callee.parameters), result, whole)
    return call(name, *map(scope.value, node.arguments))


def expanded(scope: WasmScope, node: ir.Use) -> tuple[str, WasmScope, ir.Expr] | None:
    """Inlines a small definition of one expression, as its arguments' code and that expression."""
    unit = scope.unit
    match callee := unit.program.functions[node.definition]:
        case Function(body=(ir.Return(value=value),)) if not isinstance(value, ir.Ask):
            if _is_inlined(unit, callee) and not _is_memoised(unit, callee):
                return *_entered(scope, callee, node.arguments), value
    return None


def run(scope: WasmScope, node: ir.Call) -> str:
    unit, callee = scope.unit, _procedure(scope.unit, node)
    if node.sort == "handler" or _is_inlined(unit, callee):
        setup, inner = _entered(scope, callee, node.arguments)
        return setup + inner.block(callee.body)

    def whole(function: w.Function) -> str:
        return scope.inside(function, [x.name for x in callee.parameters]).block(callee.body)

    name = unit.function((node.sort, node.name), len(callee.parameters), "", whole)
    return call(name, *map(scope.value, node.arguments))


def _entered(
    scope: WasmScope, callee: Function | ir.Procedure, arguments: tuple[ir.Expr, ...]
) -> tuple[str, WasmScope]:
    setup, held = scope.function.hold_all([*map(scope.value, arguments)])
    names = dict(zip((each.name for each in callee.parameters), held, strict=True))
    return setup, evolve(scope, names=names)


def _procedure(unit: WasmUnit, node: ir.Call) -> ir.Procedure:
    dispatches = unit.program.dispatches
    if node.sort == "handler":
        handlers = (each for dispatch in dispatches.values() for each in dispatch.handlers)
        return unit.once("handlers", lambda: {each.id: each for each in handlers})[node.name]
    return dispatches[node.name].main if node.sort == "event" else unit.ruleset.procedure[node.name]


def _is_memoised(unit: WasmUnit, callee: Function) -> bool:
    is_pure = unit.footprints.of_callee(unit.ruleset.definition[callee.id]).is_pure
    return (
        is_pure
        and tables.are_few(unit, ir.locals_of(callee.parameters))
        and _size(unit, callee) > _LARGEST_UNMEMOISED
    )


def _is_inlined(unit: WasmUnit, callee: Function | ir.Procedure) -> bool:
    return _size(unit, callee) <= _LARGEST_INLINED


def _size(unit: WasmUnit, callee: Function | ir.Procedure) -> int:
    return unit.once(("size", id(callee)), functools.partial(_measured, unit, callee))


def _measured(unit: WasmUnit, callee: Function | ir.Procedure) -> int:
    total = 0
    for node in ir.walk(callee.body):
        total += 1
        if isinstance(node, ir.Use):
            used = unit.program.functions[node.definition]
            is_in_line = _is_inlined(unit, used) and not _is_memoised(unit, used)
            total += _size(unit, used) if is_in_line else 2
        elif isinstance(node, ir.Call):
            called = _procedure(unit, node)
            total += (
                _size(unit, called) if node.sort == "handler" or _is_inlined(unit, called) else 2
            )
    return total
