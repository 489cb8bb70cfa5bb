"""What is done to a value according to its type: comparing, hashing, writing and keeping it."""

from __future__ import annotations

import functools

from rulec import ir
from rulec.wasm import layout, records
from rulec.wasm import wat as w
from rulec.wasm.unit import WasmUnit
from rulec.wasm.wat import Function, call, const, i32, op


def _bare(type: ir.Type) -> ir.Type:
    """A function for a list or a record also takes nothing, at any depth."""
    type = type.present
    return ir.list_of(_bare(type.item)) if type.form == "list" else type


def equal(unit: WasmUnit, type: ir.Type, one: str, other: str) -> str:
    """An i32."""
    return (
        call(_equality(unit, type), one, other) if unit.is_boxed(type) else op("i64.eq", one, other)
    )


def _equality(unit: WasmUnit, type: ir.Type) -> str:
    type = _bare(type)

    def body(function: Function) -> str:
        one, other = function.parameters

        def differ(test: str) -> str:
            return w.when(test, op("return", i32(0)))

        def unless_equal(type: ir.Type, a: str, b: str) -> str:
            return differ(op("i32.eqz", equal(unit, type, a, b)))

        if type.form == "record":
            fields = reversed(list(enumerate(unit.fields(type))))
            parts = "".join(unless_equal(x, w.field(one, n), w.field(other, n)) for n, x in fields)
        else:
            parts = differ(op("i64.ne", w.length(one), w.length(other))) + function.each(
                one, lambda x: unless_equal(type.item, x, w.field(other, 0)) + other.add(const(8))
            )
        return (
            w.when(op("i64.eq", one, other), op("return", i32(1)))
            + differ(op("i32.or", w.is_nothing(one), w.is_nothing(other)))
            + parts
            + i32(1)
        )

    return unit.function(("equal", type), 2, "i32", body)


def digest(unit: WasmUnit, function: Function, type: ir.Type, value: str) -> str:
    """A hash that is the same in every module."""
    if type.core.form not in ("text", "kind", "record") and not unit.is_boxed(type):
        return value
    setup, value = function.hold(value)
    if type.form == "optional":
        return setup + w.either(
            w.is_nothing(value), value, digest(unit, function, type.item, value)
        )
    if type.form == "list":
        total = function.local()

        def turn(item: str) -> str:
            return total.set(w.mixed(total, digest(unit, function, type.item, item)))

        return setup + total.set(w.length(value)) + function.each(value, turn) + total
    if type.form != "record":
        header = op("i32.shl", w.narrow(name(unit, type, value)), i32(5))
        return setup + op(f"i64.load offset={layout.TEXTS + 8}", header)

    def body(inner: Function) -> str:
        digests = (
            digest(unit, inner, each, records.field(unit.image, type, inner.parameters[0], place))
            for place, each in enumerate(unit.fields(type))
        )
        return functools.reduce(w.mixed, digests, w.ONE)

    return setup + call(unit.function(("digest", type), 1, "i64", body), value)


def as_key(unit: WasmUnit, function: Function, type: ir.Type, key: str) -> str:
    """The key, hash and equality that a map's functions take. `key` must be held."""
    if not unit.is_boxed(type):
        return key + key + i32(0)
    if (equality := _equality(unit, type)) not in unit.equalities:
        unit.equalities.append(equality)
    hash = digest(unit, function, type, key)
    if (record := unit.ruleset.record.get(type.name)) and record.has_identity:
        entry = w.field(key, len(record.fields))
        hash = w.either(op("i64.eqz", entry), hash, entry)
    return key + hash + i32(unit.equalities.index(equality))


def name(unit: WasmUnit, type: ir.Type, value: str) -> str:
    """The text of a kind's value, or a text itself."""
    if type.form != "kind":
        return value
    names = unit.ruleset.table[type.name].values
    return w.cell(unit.once(("names", type), lambda: _texts(unit, names)), value)


def plain(function: Function, text: str) -> str:
    setup, text = function.hold(text)
    header, known = op("i32.shl", w.narrow(text), i32(5)), function.local()
    setup += known.set(op(f"i64.load32_u offset={layout.TEXTS + 16}", header))
    return setup + w.either(op("i64.eqz", known), call("plain", text), op("i64.sub", known, w.ONE))


def _texts(unit: WasmUnit, texts: tuple[object, ...]) -> int:
    return unit.image.array([unit.image.text(str(each)) for each in texts])


def write(unit: WasmUnit, type: ir.Type, value: str, conjunction: str = "and") -> str:
    """Puts on the pad what `runtime.show` gives."""
    match type.form:
        case "text" | "kind":
            return call("write", name(unit, type, value))
        case "number" | "date":
            return call(f"write_{type.form}", value)
        case "truth":
            return call("write", op("select", unit.text("yes"), unit.text("no"), w.narrow(value)))
        case "nothing":
            return op("drop", value) + _words(unit, "nothing")

    def body(function: Function) -> str:
        (whole,) = function.parameters
        if type.form == "optional":
            nothing = w.when(w.is_nothing(whole), _words(unit, "nothing"), "(return)")
            return nothing + write(unit, type.item, whole, conjunction)
        if type.form == "record":
            return _write_record(unit, function, type, whole)
        left = function.local()

        def turn(item: str) -> str:
            last, other = (unit.text(each) for each in (f" {conjunction} ", ", "))
            between = call("write", op("select", last, other, op("i64.eq", left, w.ONE)))
            return (
                write(unit, type.item, item) + left.add(const(-1)) + w.when(w.narrow(left), between)
            )

        none = w.when(op("i64.eqz", left), _words(unit, "none"))
        return left.set(w.length(whole)) + none + function.each(whole, turn)

    return call(unit.function(("write", type, conjunction), 1, "", body), value)


def _write_record(unit: WasmUnit, function: Function, type: ir.Type, record: str) -> str:
    """Fields that are empty, no or 0 are left out."""
    lines, has_begun = [_words(unit, "(")], function.local("i32")
    blanks = {"number": w.ZERO, "truth": w.ZERO, "text": unit.text("")}
    for place, each in enumerate(unit.ruleset.record[type.name].fields):
        value, form = records.field(unit.image, type, record, place), each.type.present.form
        is_there = op("i64.ne", value, blanks.get(form, w.NOTHING))
        is_there = w.narrow(w.length(value)) if form == "list" else is_there
        comma = w.when(has_begun, _words(unit, ", ")) + has_begun.set(i32(1))
        shown = w.when(is_there, comma, write(unit, each.type.present, value))
        lines.append(w.when(op("i64.ne", value, w.NOTHING), shown))
    return "".join(lines) + _words(unit, ")")


def _words(unit: WasmUnit, text: str) -> str:
    return call("write", unit.text(text))


def kept(unit: WasmUnit, type: ir.Type, value: str) -> str:
    """A copy that outlives the game."""
    if not unit.is_boxed(type := _bare(type)):
        return value

    def body(function: Function) -> str:
        (whole,), first, at = function.parameters, function.local("i32"), function.local("i32")

        def put(type: ir.Type, part: str) -> str:
            return op("i64.store", at, kept(unit, type, part)) + at.add(i32(8), "i32")

        if type.form == "record":
            size, result = i32(8 * len(fields := unit.fields(type))), w.wide(first)
            parts = "".join(put(each, w.field(whole, n)) for n, each in enumerate(fields))
        else:
            result = call("list", first, size := call("bytes", whole))
            parts = function.each(whole, functools.partial(put, type.item))
        copy = first.set(call("keep", size)) + at.set(first) + parts + result
        return w.either(w.is_nothing(whole), whole, copy)

    return call(unit.function(("keep", type), 1, "i64", body), value)
