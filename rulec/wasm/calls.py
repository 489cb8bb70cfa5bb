"""Uses of definitions and calls of procedures. The runtime inlines nothing, so this does."""

from __future__ import annotations

import functools

from attrs import evolve

from rulec import ir
from rulec.lowering import Function
from rulec.wasm import tables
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
    if _is_inlined(unit, callee) or _is_specialised(scope, node):
        setup, inner = _entered(scope, callee, node.arguments)
        return setup + body(inner)

    def whole(function: w.Function) -> str:
        inner = scope.inside(function, [each.name for each in callee.parameters])
        is_released = not unit.is_boxed(callee.type)
        return inner.released(node, lambda: body(inner)) if is_released else body(inner)

    scope.function.allocations += unit.is_boxed(callee.type)
    name = unit.function(("use", callee.id, is_read), len(callee.parameters), result, whole)
    return call(name, *map(scope.value, node.arguments))


def expanded(scope: WasmScope, node: ir.Use) -> tuple[str, WasmScope, ir.Expr] | None:
    """Inlines a small definition of one expression, as its arguments' code and that expression."""
    unit = scope.unit
    match callee := unit.program.functions[node.definition]:
        case Function(body=(ir.Return(value=value),)) if not isinstance(value, ir.Ask):
            is_in_line = _is_inlined(unit, callee) or _is_specialised(scope, node)
            if is_in_line and not _is_memoised(unit, callee):
                return *_entered(scope, callee, node.arguments), value
    return None


def run(scope: WasmScope, node: ir.Call) -> str:
    unit, callee = scope.unit, scope.unit.program.procedure(node)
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


def _is_memoised(unit: WasmUnit, callee: Function) -> bool:
    """Only a list is worth the test of whether a number is small."""
    is_pure = unit.footprints.of_callee(unit.ruleset.definition[callee.id]).is_pure
    numbers = tables.SMALL_NUMBERS * (callee.type.form == "list")
    return (
        is_pure
        and tables.are_few(unit, ir.locals_of(callee.parameters), numbers)
        and _size(unit, callee) > _LARGEST_UNMEMOISED
    )


def _is_inlined(unit: WasmUnit, callee: Function | ir.Procedure) -> bool:
    return _size(unit, callee) <= _LARGEST_INLINED


def _is_specialised(scope: WasmScope, node: ir.Use) -> bool:
    """Whether it is worth a copy of its own in an unrolled loop, for the constants that it gets."""
    names = (each.name for each in ir.free_variables(node))
    return scope.function.copies > 1 and any(w.known(scope.names[x]) is not None for x in names)


def _size(unit: WasmUnit, callee: Function | ir.Procedure, is_all_inlined: bool = False) -> int:
    key = "size", id(callee), is_all_inlined
    return unit.once(key, functools.partial(size, unit, callee.body, is_all_inlined))


def size(unit: WasmUnit, logic: object, is_all_inlined: bool) -> int:
    total = 0
    for node in ir.walk(logic):
        total += 1
        if isinstance(node, ir.Use):
            used = unit.program.functions[node.definition]
            is_in_line = (is_all_inlined or _is_inlined(unit, used)) and not _is_memoised(
                unit, used
            )
            total += _size(unit, used, is_all_inlined) if is_in_line else 2
        elif isinstance(node, ir.Call):
            called = unit.program.procedure(node)
            is_in_line = node.sort == "handler" or _is_inlined(unit, called)
            total += _size(unit, called, is_all_inlined) if is_in_line else 2
    return total
