"""Python's Mersenne Twister, so that a seed gives the same games here.

Seeding is a chain of 1,247 dependent steps. So a stream is seeded only when a game draws on it, and
then for `_LANES` games side by side. Each lane is then twisted `_CHUNK` words at a time.

A stream holds the address of its next draw, the epoch that it is seated for, its lane and the
place in it, the first game of its lanes and the last that used one, its salt, draws and lanes.
"""

from __future__ import annotations

import struct
from collections.abc import Callable

from rulec.wasm.layout import TooLarge
from rulec.wasm.unit import WasmUnit
from rulec.wasm.wat import Function, call, either, i32, op

_WORDS, _SHIFT, _LANES, _CHUNK = 624, 397, 16, 48
_ROW = 4 * _LANES
_SIZE = _WORDS * _ROW
_LANE = 4 * (_WORDS + _CHUNK)
"""Its first chunk is repeated at its end, so that no load has to wrap round."""
_SEATED, _BASE, _PLACE, _FIRST, _LATEST, SALT = range(4, 28, 4)
DRAWS = 64
DRAWS_END = DRAWS + 4 * _CHUNK
_VECTORS = range(_LANES // 4)


def stream(unit: WasmUnit, name: str) -> int:
    def make() -> int:
        address = unit.image.reserve(DRAWS_END + _LANES * _LANE)
        unit.each_game.append(op("i32.store", i32(address), i32(address + DRAWS_END)))
        return address

    return unit.once(("stream", name), make)


def salt(unit: WasmUnit, name: str) -> int | None:
    """Where the host puts a stream's salt, if the module has that stream."""
    return stream(unit, name) + SALT if unit.has(("stream", name)) else None


def random(function: Function, stream: str) -> str:
    """An f64 from 0 to below 1."""
    at = function.local("i32")
    is_spent = op("i32.eq", at, op("i32.add", stream, i32(DRAWS_END)))
    return (
        at.set(op("i32.load", stream))
        + at.set(either(is_spent, call("refill", stream), at, "i32"))
        + op("i32.store", stream, op("i32.add", at, i32(8)))
        + op("f64.load", at)
    )


def key(unit: WasmUnit) -> int:
    """Where the host puts `key_rows`."""
    return unit.memory("key", _ROW + _SIZE)


def key_rows(series: int) -> bytes:
    """The size of a key, and its words: two of the salt, the game's number and then `series`."""
    words = [0, 0, 0, *(series >> n & 0xFFFFFFFF for n in range(0, series.bit_length(), 32))]
    if len(words) > _WORDS:
        raise TooLarge("the seed is too long")
    rows = [len(words) * _ROW, *((each + n) & 0xFFFFFFFF for n, each in enumerate(words))]
    return b"".join(struct.pack("<I", each) * _LANES for each in rows)


def functions(unit: WasmUnit) -> str:
    return _SEAT + _refilling() + _seeding(unit)


_SEAT = f"""
(func $seat (param $stream i32) (local $lane i32)
  (local.set $lane (i32.sub (global.get $game) (i32.load offset={_FIRST} (local.get $stream))))
  (if (i32.or (i32.or (i32.eqz (i32.load offset={_FIRST} (local.get $stream)))
                      (i32.ge_u (local.get $lane) {i32(_LANES)}))
              (i32.le_u (global.get $game) (i32.load offset={_LATEST} (local.get $stream))))
    (then (call $seed (local.get $stream))
          (i32.store offset={_FIRST} (local.get $stream) (global.get $game))
          (local.set $lane {i32(0)})))
  (i32.store offset={_SEATED} (local.get $stream) (global.get $epoch))
  (i32.store offset={_LATEST} (local.get $stream) (global.get $game))
  (i32.store offset={_PLACE} (local.get $stream) {i32(0)})
  (i32.store offset={_BASE} (local.get $stream) (i32.add (i32.add (local.get $stream)
    {i32(DRAWS_END)}) (i32.mul (local.get $lane) {i32(_LANE)}))))
"""


def _all(word: int) -> str:
    return op("v128.const i32x4", *[str(word)] * 4)


def _shuffled(lanes: tuple[int, ...], one: str, other: str) -> str:
    places = (str(4 * lane + byte) for lane in lanes for byte in range(4))
    return op("i8x16.shuffle", *places, one, other)


def _refilling() -> str:
    """Renews a chunk of words, and makes a draw of each two. Gives the first draw's address."""
    y, stream, at, far = (f"(local.get ${each})" for each in ("y", "stream", "at", "far"))

    def tempered(shift: str, by: int, mask: int | None = None) -> str:
        shifted = op(f"i32x4.{shift}", y, i32(by))
        return op(
            "local.set $y",
            op("v128.xor", y, op("v128.and", shifted, _all(mask)) if mask else shifted),
        )

    def half(first: int, dropped: int, scale: str) -> str:
        words = op("i32x4.shr_u", _shuffled((first, first + 2) * 2, y, y), i32(dropped))
        return op(
            "f64x2.mul",
            op("f64x2.convert_low_i32x4_s", words),
            f"(v128.const f64x2 {scale} {scale})",
        )

    def four_words(offset: int) -> str:
        own, following = (f"(v128.load offset={offset + each} {at})" for each in (0, 4))
        is_odd = op("i32x4.shr_s", op("i32x4.shl", y, i32(31)), i32(31))
        twist = op(
            "v128.xor", op("i32x4.shr_u", y, i32(1)), op("v128.and", is_odd, _all(0x9908B0DF))
        )
        draws = op("f64x2.add", half(0, 5, "0x1p-27"), half(1, 6, "0x1p-53"))
        steps = (
            op("local.set $y", op("v128.bitselect", own, following, _all(0x80000000))),
            op("local.set $y", op("v128.xor", twist, f"(v128.load offset={offset} {far})")),
            *(op(f"v128.store offset={offset}", each, y) for each in (at, "(local.get $twin)")),
            tempered("shr_u", 11),
            tempered("shl", 7, 0x9D2C5680),
            tempered("shl", 15, 0xEFC60000),
            tempered("shr_u", 18),
            op(f"v128.store offset={DRAWS + offset}", stream, draws),
        )
        return "".join(steps)

    def ahead(words: int) -> str:
        return f"(i32.rem_u (i32.add (local.get $place) {i32(4 * words)}) {i32(4 * _WORDS)})"

    lane = f"(i32.load offset={_BASE} {stream})"
    return f"""
(func $refill (param $stream i32) (result i32)
  (local $place i32) (local $at i32) (local $far i32) (local $twin i32) (local $y v128)
  (if (i32.ne (i32.load offset={_SEATED} {stream}) (global.get $epoch))
    (then (call $seat {stream})))
  (local.set $at (i32.add {lane} (local.tee $place (i32.load offset={_PLACE} {stream}))))
  (local.set $far (i32.add {lane} {ahead(_SHIFT)}))
  (local.set $twin (select {at} (i32.add {at} {i32(4 * _WORDS)}) (local.get $place)))
  (i32.store offset={_PLACE} {stream} {ahead(_CHUNK)})
  {"".join(map(four_words, range(0, 4 * _CHUNK, 16)))}
  (i32.add {stream} {i32(DRAWS)}))
"""


def _seeding(unit: WasmUnit) -> str:
    """`init_by_array` of the reference implementation. Row i has word i of every lane.

    `$i` and `$j` count bytes.
    """
    words = [19650218]
    for n in range(1, _WORDS):
        words.append((1812433253 * (words[-1] ^ words[-1] >> 30) + n) & 0xFFFFFFFF)
    initial, keys = unit.image.array(words), key(unit) + _ROW
    rows, row = unit.memory("rows", _SIZE), "(local.get $i)"

    def splat(value: str) -> str:
        return op("i32x4.splat", value)

    def across(code: Callable[[int], str]) -> str:
        return "".join(map(code, _VECTORS))

    def own(n: int) -> str:
        return f"(v128.load offset={rows + 16 * n} {row})"

    def step(old: Callable[[int], str], factor: int, term: Callable[[int], str]) -> str:
        def one(n: int) -> str:
            last = f"(local.get $v{n})"
            spread = op("v128.xor", last, op("i32x4.shr_u", last, i32(30)))
            mixed = op("v128.xor", old(n), op("i32x4.mul", spread, splat(i32(factor))))
            new = op(f"local.tee $v{n}", op("i32x4.add", mixed, term(n)))
            return op(f"v128.store offset={rows + 16 * n}", row, new)

        return across(one)

    def keyed(old: Callable[[int], str]) -> str:
        added = step(old, 1664525, lambda n: f"(v128.load offset={keys + 16 * n} (local.get $j))")
        following = f"(local.tee $j (i32.add (local.get $j) {i32(_ROW)}))"
        is_within = f"(i32.lt_u (local.get $j) (i32.load {i32(keys - _ROW)}))"
        return added + op("local.set $j", op("select", following, i32(0), is_within))

    def rows_from(first: int, code: str, stride: int = 1) -> str:
        following = f"(local.tee $i (i32.add (local.get $i) {i32(stride * _ROW)}))"
        again = op("br_if $next", op("i32.lt_u", following, i32(_SIZE)))
        return f"(local.set $i {i32(first * _ROW)})" + op("loop $next", code, again)

    def set_key(place: int, value: Callable[[int], str]) -> str:
        at = keys + place * _ROW
        return across(lambda n: op("v128.store", i32(at + 16 * n), value(n)))

    def salted(half: int) -> str:
        word = f"(i32.load offset={SALT + 4 * half} (local.get $stream))"
        return set_key(half, lambda _: splat(op("i32.add", word, i32(half))))

    def games(n: int) -> str:
        lanes = op("v128.const i32x4", *(str(4 * n + each + 2) for each in range(4)))
        return op("i32x4.add", splat("(global.get $game)"), lanes)

    def transposed(n: int) -> str:
        """Four words of four lanes."""
        four = [f"(v128.load offset={rows + 16 * n + _ROW * each} {row})" for each in range(4)]
        pairs = (
            _shuffled(x, *y) for x in ((0, 4, 1, 5), (2, 6, 3, 7)) for y in (four[:2], four[2:])
        )
        code = "".join(op(f"local.set $v{place}", each) for place, each in enumerate(pairs))
        at = f"(i32.add (local.get $stream) (i32.div_u {row} {i32(_LANES)}))"
        for lane in range(4):
            halves = (f"(local.get $v{lane // 2 * 2 + each})" for each in (0, 1))
            words = _shuffled((2, 3, 6, 7) if lane % 2 else (0, 1, 4, 5), *halves)
            code += op(f"v128.store offset={DRAWS_END + (4 * n + lane) * _LANE}", at, words)
        return code

    fresh = f"(v128.load32_splat offset={initial} (i32.div_u (local.get $i) {i32(_ROW // 8)}))"
    minus_i = splat(op("i32.sub", i32(0), f"(i32.div_u (local.get $i) {i32(_ROW)})"))
    stirred, second_row = step(own, 1566083941, lambda _: minus_i), f"(local.set $i {i32(_ROW)})"
    return op(
        "func $seed (param $stream i32) (local $i i32) (local $j i32)",
        across(lambda n: f"(local $v{n} v128)"),
        salted(0) + salted(1) + set_key(2, games),
        across(lambda n: op(f"local.set $v{n}", splat(i32(words[0])))),
        rows_from(1, keyed(lambda _: fresh)) + second_row + keyed(own),
        rows_from(2, stirred) + second_row + stirred,
        across(lambda n: op("v128.store", i32(rows + 16 * n), _all(2**31))),
        rows_from(0, across(transposed), stride=4),
    )
