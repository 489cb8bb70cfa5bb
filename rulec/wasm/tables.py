"""Look-ups: in the rules' tables, and in the results that logic has given before."""

from __future__ import annotations

import functools
import itertools
import math
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import cast

from rulec import ir, runtime
from rulec.lowering import deciding_reads
from rulec.wasm import layout, shapes
from rulec.wasm import wat as w
from rulec.wasm.scope import WasmScope
from rulec.wasm.unit import WasmUnit
from rulec.wasm.wat import call, const, op

_MOST_CELLS = 8_192
SMALL_NUMBERS = 512
"""A power of two."""

Cells = Mapping[tuple[int, ...], int]
Subject = Sequence[ir.Local | ir.Read]


def lookup(scope: WasmScope, node: ir.Lookup) -> str:
    unit, table = scope.unit, scope.unit.ruleset.table[node.table]

    def key_of(cell: ir.Expr, type: ir.Type) -> int:
        value = ir.plain_value(cell)
        return unit.word(type, runtime.plain(str(value)) if type == ir.TEXT else value)

    def cells() -> Cells:
        types, column = [each.type for each in table.keys], table.cells(node.column)
        return {
            tuple(map(key_of, row.cells, types)): unit.word(node.type, ir.plain_value(cell))
            for row, cell in zip(table.rows, column, strict=True)
        }

    keys = [
        shapes.plain(scope.function, scope.value(x)) if x.type == ir.TEXT else scope.value(x)
        for x in node.keys
    ]
    return _found(scope, (node.table, node.column), cells, keys, table.is_total)


def spelled(scope: WasmScope, table: ir.Table, text: str) -> str:
    """The key that a text spells, or nothing."""
    unit = scope.unit

    def cells() -> Cells:
        return {
            (unit.image.text(runtime.plain(spelling)),): unit.word(table.keys[0].type, key)
            for spelling, key in reversed([*table.spellings()])
        }

    return _found(scope, table.name, cells, [shapes.plain(scope.function, text)], is_total=False)


def _found(
    scope: WasmScope, name: Hashable, make: Callable[[], Cells], keys: Sequence[str], is_total: bool
) -> str:
    """Finds a row by an index if the keys lie close together, and else by a search."""
    unit, function = scope.unit, scope.function
    cells = unit.once(("cells", name), make)
    setup, keys = function.hold_all(keys)
    if (row := tuple(map(w.known, keys))) in cells:
        return const(cells[cast(tuple[int, ...], row)])
    spans = [range(min(each), max(each) + 1) for each in zip(*cells, strict=True)]
    if not cells or not (is_total or math.prod(map(len, spans)) <= _MOST_CELLS):
        done = function.label()
        rows = unit.image.list([unit.image.array([*key, cell]) for key, cell in cells.items()])

        def turn(row: str) -> str:
            tests = "".join(op("i64.eq", w.field(row, n), key) for n, key in enumerate(keys))
            found = op(f"br {done}", w.field(row, len(keys)))
            return w.when(tests + "(i32.and)" * (len(keys) - 1), found)

        return setup + op(f"block {done} (result i64)", function.each(const(rows), turn), w.NOTHING)
    words = (cells.get(each, layout.NOTHING) for each in itertools.product(*spans))
    array, place, tests = unit.once(("column", name), lambda: unit.image.array(words)), w.ZERO, ""
    for key, span in zip(keys, spans, strict=True):
        own = op("i64.sub", key, const(span.start))
        place = op("i64.add", op("i64.mul", place, const(len(span))), own)
        tests += op("i64.lt_u", own, const(len(span))) + ("(i32.and)" if tests else "")
    return setup + (
        w.cell(array, place) if is_total else w.either(tests, w.cell(array, place), w.NOTHING)
    )


def subject_of(unit: WasmUnit, node: ir.Expr) -> Subject | None:
    """All that a value depends on, if a result can be kept for each combination of it."""
    if (reads := deciding_reads(unit.footprints, unit.ruleset, node)) is None:
        return None
    subject: Subject = [*ir.free_variables(node), *reads]
    is_filter = isinstance(node, ir.Query) and node.operation == "filter"
    return subject if are_few(unit, subject, SMALL_NUMBERS * is_filter) else None


def are_few(unit: WasmUnit, subject: Subject, numbers: int = 0) -> bool:
    """A number is taken to have so many values, from 0."""
    return 0 < _combinations(unit, subject, numbers) <= _MOST_CELLS


def _combinations(unit: WasmUnit, subject: Subject, numbers: int) -> int:
    return math.prod(numbers if x.type == ir.NUMBER else count_of(unit, x.type) for x in subject)


def count_of(unit: WasmUnit, type: ir.Type) -> int:
    """How many words stand for its values, which are numbered from 0. If they are not, 0."""
    if type.present.form != "record":
        return len(unit.ruleset.values_of(type))
    if (packing := unit.image.packings.get(type.present.name)) is None:
        return 0
    return (1 << sum(each.width for each in packing)) + (type.form == "optional")


def memoised(
    scope: WasmScope,
    logic: Hashable,
    subject: Subject,
    type: ir.Type,
    compute: Callable[[WasmScope], str],
) -> str:
    """What `compute` gives, which is worked out once for each subject, when it is first needed.

    That goes only for numbers from 0 to below `SMALL_NUMBERS`.
    """
    unit, function, place, bits = scope.unit, scope.function, w.ZERO, []
    for each in subject:
        count, own = count_of(unit, each.type) or SMALL_NUMBERS, scope.value(each)
        if each.type.form == "optional":
            own = op("select", const(count - 1), own, w.is_nothing(own))
        bits += [own] * (each.type == ir.NUMBER)
        place = op("i64.add", op("i64.mul", place, const(count)), own)

    passed = [each for each in subject if isinstance(each, ir.Local)]

    def body(inner: w.Function) -> str:
        return compute(scope.inside(inner, [each.name for each in passed]))

    # Stored like this, no result is the 0 that memory starts with.
    array = unit.memory(("memo", logic), 8 * _combinations(unit, subject, SMALL_NUMBERS))
    anew = call(unit.function(("memo", logic), len(passed), "i64", body), *map(scope.value, passed))
    stored, first = (
        function.local(),
        op("i64.xor", shapes.kept(unit, type, anew), const(layout.UNSET)),
    )
    store = op(f"i64.store offset={array}", w.offset(place), stored)
    code = stored.set(w.cell(array, place)) + w.when(
        op("i64.eqz", stored), stored.set(first), store
    )
    code += op("i64.xor", stored, const(layout.UNSET))
    if not bits:
        return code
    function.allocations += unit.is_boxed(type)
    all_bits = functools.reduce(functools.partial(op, "i64.or"), bits)
    return w.either(op("i64.lt_u", all_bits, const(SMALL_NUMBERS)), code, anew)
