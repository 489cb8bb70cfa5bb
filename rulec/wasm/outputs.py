"""What a module tells of its games: statistics, properties, digests and rows."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence

from attrs import evolve

from rulec import ir
from rulec.wasm import shapes
from rulec.wasm import wat as w
from rulec.wasm.expressions import CodeWriter
from rulec.wasm.scope import WasmScope
from rulec.wasm.storage import Storage
from rulec.wasm.task import DigestedReport, Figure
from rulec.wasm.unit import WasmUnit
from rulec.wasm.wat import call, const, op

_NO_WORK = w.WORK.set(w.ZERO)


def statistic(unit: WasmUnit, statistic: ir.Statistic) -> str:
    """Lists are pooled, and nothing is skipped."""
    (give,) = ir.find(statistic.body, ir.Give)
    group_type, type = (each.type for each in give.values)

    def body(function: w.Function) -> str:
        def row(values: Sequence[str]) -> str:
            group, value = values
            key = const(unit.figure(Figure("statistic", statistic.name)))
            if group_type != ir.NOTHING:
                text = op("i64.add", shapes.name(unit, group_type, group), w.ONE)
                key = op("i64.or", key, text)

            def pooled(type: ir.Type, value: str) -> str:
                is_list = type.present.form == "list"
                code = call("figure", key, value)
                if is_list:
                    code = function.each(value, functools.partial(pooled, type.present.item))
                return w.when(op("i64.ne", value, w.NOTHING), code)

            item = type.present.item.present if type.present.form == "list" else ir.NUMBER
            return "" if item.form in ("list", "record") else pooled(type, value)

        return _NO_WORK + CodeWriter(unit, function, give=row).block(statistic.body)

    return call(unit.function(("statistic", statistic.name), 0, "", body))


def _rows(scope: WasmScope, output: DigestedReport, row: Callable[[Sequence[str]], str]) -> str:
    if output.columns is None:
        if output.name == ir.PHASE:
            return row([w.NOTHING, w.PHASE])
        return Storage.of(scope.unit, output.name).each_changed(scope, lambda *cells: row(cells))
    report = scope.unit.ruleset.report[output.name]
    places = [*map([each.name for each in report.columns].index, output.columns)]
    inner = evolve(scope, give=lambda cells: row([cells[each] for each in places]))
    return _NO_WORK + inner.block(report.body)


def digest(unit: WasmUnit, outputs: Sequence[DigestedReport]) -> str:
    def body(output: DigestedReport, function: w.Function) -> str:
        total, types = function.local(), output.types(unit.ruleset)

        def row(cells: Sequence[str]) -> str:
            digests = (
                shapes.digest(unit, function, *each) for each in zip(types, cells, strict=True)
            )
            own = w.mixed(functools.reduce(w.mixed, digests, w.ONE), w.ZERO)
            return total.add(own) if output.columns is None else total.set(w.mixed(total, own))

        return _rows(CodeWriter(unit, function), output, row) + total

    parts = (
        call(unit.function(("output", x), 0, "i64", functools.partial(body, x))) for x in outputs
    )
    return op("i64.shr_u", functools.reduce(w.mixed, parts, w.ONE), const(5))


def listing(unit: WasmUnit, number: int, output: DigestedReport) -> str:
    """An exported function that gives a list of the rows."""
    function = w.Function(f"rows{number}", 0)
    rows = function.local()
    code = _rows(
        CodeWriter(unit, function),
        output,
        lambda x: rows.set(call("append", rows, function.allocated(x))),
    )
    return function.text(code + rows, "i64", is_exported=True)


def watching(unit: WasmUnit) -> tuple[str, str]:
    """Code for before each entry and for after it. A false `always` gives the game up."""

    def is_due(claim: ir.Property) -> ir.Expr:
        return ir.phase_test(ir.apply(ir.Op.PHASE), claim.phases) if claim.phases else ir.YES

    def remember(scope: WasmScope, claim: ir.Property) -> str:
        lets = (
            unit.variable(("remembered", claim.name, x.name)).set(scope.value(x.value))
            for x in claim.remembered
        )
        began = unit.variable(("began", claim.name))
        return scope.branch(is_due(claim), began.set(w.ONE) + "".join(lets), began.set(w.ZERO))

    def judge(scope: WasmScope, claim: ir.Property) -> str:
        names = {
            each.name: unit.variable(("remembered", claim.name, each.name))
            for each in claim.remembered
        }
        is_met = unit.variable(("met", claim.name))
        unit.each_game.append(is_met.set(w.ZERO))
        figure = call("figure", const(unit.figure(Figure("property", claim.name))), w.ONE)
        met = w.when(op("i64.eqz", is_met), is_met.set(w.ONE), figure)
        otherwise = w.GIVE_UP if claim.sort == "always" else ""
        code = evolve(scope, names=names).branch(claim.condition, met, otherwise)
        if claim.sort == "sometimes":
            code = w.when(op("i64.eqz", is_met), code)
        if claim.remembered:
            code = w.when(w.narrow(unit.variable(("began", claim.name))), code)
        return scope.branch(is_due(claim), code, "")

    def for_each(
        claims: Sequence[ir.Property], code: Callable[[WasmScope, ir.Property], str]
    ) -> str:
        def body(function: w.Function) -> str:
            return "".join(code(CodeWriter(unit, function), each) for each in claims)

        return call(unit.function(code, 0, "", body))

    claims = unit.ruleset.properties
    return for_each([x for x in claims if x.remembered], remember), for_each(claims, judge)
