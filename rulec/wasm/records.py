"""Making records and reading their fields. One whose fields have few values is packed in a word."""

from __future__ import annotations

import functools
from collections.abc import Sequence

from rulec import ir
from rulec.lowering import OptimisedProgram
from rulec.wasm import wat as w
from rulec.wasm.layout import Bits, Image
from rulec.wasm.wat import const, op

_MOST_BITS = 60


def packings_of(program: OptimisedProgram) -> dict[str, list[Bits]]:
    packings = {each.name: _packing(program, each) for each in program.ruleset.records}
    return {name: each for name, each in packings.items() if each}


def _packing(program: OptimisedProgram, record: ir.Record) -> list[Bits] | None:
    packing, shift = [], 0
    for each in record.fields:
        words = None
        if each.type == ir.NUMBER:
            words = program.extents.fields[record.name, each.name].listed(2**_MOST_BITS)
        elif each.type.form in ("kind", "truth"):
            words = range(len(program.ruleset.values_of(each.type)))
        if words is None:
            return None
        packing.append(Bits(shift, width := (len(words) - 1).bit_length(), words.start))
        shift += width
    return packing if shift <= _MOST_BITS and not record.has_identity else None


def made(image: Image, function: w.Function, type: ir.Type, fields: Sequence[str]) -> str:
    if (packing := image.packings.get(type.name)) is None:
        return function.allocated(fields)
    parts = (
        op("i64.shl", op("i64.sub", each, const(bits.low)), const(bits.shift))
        for each, bits in zip(fields, packing, strict=True)
    )
    return functools.reduce(functools.partial(op, "i64.or"), parts)


def field(image: Image, type: ir.Type, record: str, place: int) -> str:
    if (packing := image.packings.get(type.present.name)) is None:
        return w.field(record, place)
    shift, width, low = bits = packing[place]
    if (word := w.known(record)) is not None:
        return const(bits.of(word))
    own = op("i64.and", op("i64.shr_u", record, const(shift)), const((1 << width) - 1))
    return op("i64.add", own, const(low))
