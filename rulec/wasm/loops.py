"""Loops over lists. A chain of filters and maps runs as one, and a short one is unrolled."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from typing import NamedTuple

from rulec import ir, runtime
from rulec.ir import Op
from rulec.wasm import layout
from rulec.wasm import wat as w
from rulec.wasm.scope import WasmScope
from rulec.wasm.unit import WasmUnit
from rulec.wasm.wat import call, const, op

Turn = Callable[[str], str]
"""The code for one item, which is held."""

_SMALL = 2**20
_MOST_UNROLLED_TURNS, _MOST_UNROLLED_NODES = 9, 3000


class Loop(NamedTuple):
    """After `setup`, `run` takes at `most` so many turns.

    It has `list` if it goes over one, and `first` if it counts up from that number.
    """

    setup: str
    most: str
    run: Callable[[Turn], str]
    list: str | None = None
    first: str | None = None


def loop(scope: WasmScope, source: ir.Expr, then: object = None, may_exit: bool = False) -> Loop:
    """`then` is what each turn goes on to evaluate. A loop that `may_exit` skips the rest.

    Turns are fused only where no draw, question or fault could come out otherwise.
    """
    of = scope.unit.footprints.of
    if expanded := scope.expanded(source):
        setup, inner, value = expanded
        turns = loop(inner, value, then, may_exit)
        return turns._replace(setup=setup + turns.setup)
    match source:
        case ir.Apply(operation=Op.METERED, operands=(items, steps)):
            turns = loop(scope, items, then, may_exit)
            return turns._replace(setup=turns.setup + meter(turns.most, scope.value(steps)))
        case ir.Apply(operation=Op.THROUGH):
            return counting(scope, source, then)
        case ir.Query(operation="filter" | "map") if not scope.is_memoised(source):
            if not may_exit and not (_is_ordered(of(source.body)) and _is_ordered(of(then))):
                return staged(scope, source, then)
            if (numbers := _assumptions(scope.unit, source)) is not None:
                turns = staged(scope, source, then, may_exit)
                return turns._replace(setup=_rehearsed(scope, source, numbers) + turns.setup)
    return _over_value(scope, source, then)


def settled(scope: WasmScope, source: ir.Expr, then: object) -> Loop:
    """A loop whose turns may change the state that its list is made from."""
    if isinstance(source, ir.Apply) and source.operation is Op.THROUGH:
        return counting(scope, source, then)
    return _over_value(scope, source, then)


def _over_value(scope: WasmScope, source: ir.Expr, then: object) -> Loop:
    turns = over(scope.function, items := scope.value(source))
    if (list := w.known(items)) is None:
        return turns
    return _unrolled(scope, turns, scope.unit.image.items(list), then)


def _unrolled(scope: WasmScope, turns: Loop, words: Sequence[int], then: object) -> Loop:
    """Each turn of a short loop gets its own code, in which its item is a constant."""
    function = scope.function

    def run(turn: Turn) -> str:
        if function.copies * len(words) * scope.size(then) > _MOST_UNROLLED_NODES:
            return turns.run(turn)
        return function.unrolled(words, turn)

    return turns._replace(run=run) if then and len(words) <= _MOST_UNROLLED_TURNS else turns


def _assumptions(unit: WasmUnit, query: ir.Query) -> list[ir.Local] | None:
    """The numbers that must be small for every turn to be total, or None if that is not enough.

    The plain machine works out a whole list before it takes the first item, and faults if any item
    does. So the turns after the answer can be skipped only if none of them could.
    """
    footprint = unit.footprints.of(query.body)
    if _is_ordered(footprint):
        return None
    if not footprint.may_fault:
        return []
    numbers = [each for each in ir.free_variables(query) if each.type == ir.NUMBER]
    premises = ir.Premises({each.name: _SMALL for each in numbers})
    return numbers if unit.footprints.bounds.is_total(query, premises) else None


def _rehearsed(scope: WasmScope, query: ir.Query, numbers: Sequence[ir.Local]) -> str:
    """Runs the whole query for its faults, unless its numbers are small enough to have none."""
    if not numbers:
        return ""
    shifted = (op("i64.add", scope.value(each), const(_SMALL)) for each in numbers)
    bits = functools.reduce(functools.partial(op, "i64.or"), shifted)
    free = ir.free_variables(query)

    def whole(function: w.Function) -> str:
        inner = scope.inside(function, [each.name for each in free])
        return inner.released(query, lambda: op("drop", inner.value(query)))

    name = scope.unit.function(("rehearsal", query), len(free), "", whole)
    return w.when(op("i64.ge_u", bits, const(2 * _SMALL)), call(name, *map(scope.value, free)))


def over(function: w.Function, items: str) -> Loop:
    setup, items = function.hold(items)
    return Loop(setup, w.length(items), lambda turn: function.each(items, turn), items)


def meter(count: str, steps: str) -> str:
    """It may count more than the plain machine does, which then has the last word."""
    is_over = op("i64.gt_u", w.WORK, const(runtime.machine.MOST_WORK))
    return w.WORK.add(op("i64.mul", count, steps)) + w.when(is_over, w.GIVE_UP)


def _is_ordered(footprint: ir.Footprint) -> bool:
    return footprint.is_random or footprint.needs_dealer


def counting(scope: WasmScope, node: ir.Apply, then: object = None) -> Loop:
    function = scope.function
    setup, (low, high) = function.hold_all([*map(scope.value, node.operands)])
    count, number = function.local(), function.local()
    setup += count.set(op("i64.add", op("i64.sub", high, low), w.ONE))
    setup += count.set(op("select", count, w.ZERO, op("i64.gt_s", count, w.ZERO)))
    if scope.unit.footprints.bounds.may_fault(node):
        setup += w.when(op("i64.gt_s", count, const(layout.LONGEST)), w.GIVE_UP)

    def run(turn: Turn) -> str:
        is_within = op("i64.le_s", number, high)
        return number.set(low) + function.repeat(is_within, turn(number), number.add(w.ONE))

    turns, first, last = Loop(setup, count, run, first=low), w.known(low), w.known(high)
    if first is None or last is None:
        return turns
    return _unrolled(scope, turns, range(first, last + 1), then)


def staged(scope: WasmScope, node: ir.Query, then: object = None, may_exit: bool = False) -> Loop:
    source = loop(scope, node.source, (node.body, then), may_exit)

    def run(turn: Turn) -> str:
        def stage(item: str) -> str:
            inner = scope.binding(node.variable, item)
            if node.operation == "filter":
                return inner.when(node.body, lambda: turn(item))
            return scope.function.using(inner.value(node.body), turn)

        return source.run(stage)

    return Loop(source.setup, source.most, run)
