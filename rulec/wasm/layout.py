"""How values and memory are laid out.

Every value is one 64-bit word. A number is itself, a yes 1, a date its ordinal, and a kind's value
its place. A text is the number under which it is interned. A record is the address of its fields
or, where those have few values, the fields themselves as bits.
A list is its length in the upper half and the address of its items in the lower.
`runtime.wat` names this module's constants in braces.
"""

from __future__ import annotations

import struct
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple, cast

from rulec import ir, runtime
from rulec.runtime import Value, Values

NOTHING = -(2**63)
UNSET = NOTHING + 1
"""No value is this."""
LARGEST, LONGEST, LAST_DAY = runtime.LARGEST_NUMBER, runtime.LONGEST, runtime.LAST_DAY
MIXER = 0x9E3779B97F4A7C15
LONGEST_TEXT = 4_000
"""In bytes. A game with a longer one is left to the plain machine."""
MOST_TEXTS = 2**17

_MB = 2**20
STOP, TALLIES, PAD = 64, 80, 128
PAD_END = PAD + LONGEST_TEXT
TEXTS = 2**16
INDEX = TEXTS + 32 * MOST_TEXTS
INDEX_MASK = 8 * MOST_TEXTS - 4
VARIABLES = INDEX + 8 * MOST_TEXTS
CONSTANTS = 32 * _MB
ANNEX = 56 * _MB
KEPT = 64 * _MB
HEAP = 128 * _MB
PAGES = 384 * _MB // 2**16

PLAIN, HOLIDAY, ADDRESS_PART = range(3)
"""What the host does for a module."""


class TooLarge(Exception):
    """These rules, or this series, do not fit a module."""


class Bits(NamedTuple):
    """A field of a packed record, which is stored as its distance from `low`."""

    shift: int
    width: int
    low: int

    def of(self, record: int) -> int:
        return (record >> self.shift & (1 << self.width) - 1) + self.low


class Image:
    """The memory with which an instance starts: constants, texts and zeroed variables."""

    _ORIGIN, _ROOM = CONSTANTS, 16 * _MB

    def __init__(self, packings: Mapping[str, Sequence[Bits]]) -> None:
        self.packings = packings
        """By record, for those that fit in a word."""
        self.constants = bytearray()
        self.texts: dict[str, int] = {}
        self._arrays: dict[bytes, int] = {}
        self._free = VARIABLES

    def annex(self, intern: Callable[[str], int]) -> Image:
        """An image for more constants, at `ANNEX` in an instance that is already running."""
        return _Annex(self, intern)

    def reserve(self, size: int) -> int:
        """Whole cache lines are aligned."""
        address = -(-self._free // 64) * 64 if size >= 64 else self._free
        self._free = address + size
        if self._free > CONSTANTS:
            raise TooLarge("the state is too large")
        return address

    def text(self, text: str) -> int:
        if len(encoded(text)) > LONGEST_TEXT or len(self.texts) > MOST_TEXTS // 2:
            raise TooLarge("a text in the rules is too long")
        return self.texts.setdefault(text, len(self.texts))

    def array(self, words: Iterable[int]) -> int:
        data = b"".join(struct.pack("<q", each) for each in words)
        if data not in self._arrays:
            self._arrays[data] = self._ORIGIN + len(self.constants)
            self.constants += data
        if len(self.constants) > self._ROOM:
            raise TooLarge("the tables are too large")
        return self._arrays[data]

    def list(self, words: Sequence[int]) -> int:
        return len(words) << 32 | self.array(words) if words else 0

    def items(self, list: int) -> Sequence[int]:
        """The words of a constant list."""
        start = (list & 0xFFFFFFFF) - CONSTANTS
        return struct.unpack_from(f"<{list >> 32}q", self.constants, start) if list else ()

    def record(self, type: ir.Type, words: Sequence[int]) -> int:
        if (packing := self.packings.get(type.name)) is None:
            return self.array(words)
        fields = [*zip(words, packing, strict=True)]
        if not all(0 <= word - bits.low < 1 << bits.width for word, bits in fields):
            raise TooLarge(f"{type.described} has a number that the rules never give it")
        return sum(word - bits.low << bits.shift for word, bits in fields)

    def word(self, ruleset: ir.Ruleset, type: ir.Type, value: Value) -> int:
        """A date may be its text, as in a literal."""
        if value is None:
            return NOTHING
        match (type := type.present).form:
            case "text":
                return self.text(cast(str, value))
            case "kind":
                return ruleset.table[type.name].values.index(value)
            case "date":
                return runtime.date(str(value)).toordinal()
            case "list":
                return self.list([self.word(ruleset, type.item, x) for x in cast(Values, value)])
            case "record":
                fields = zip(slot_types(ruleset, type), cast(Values, value), strict=True)
                return self.record(type, [self.word(ruleset, *each) for each in fields])
        if abs(number := int(cast(int, value))) > LARGEST:
            raise TooLarge("a number in the rules is too large")
        return number


class _Annex(Image):
    _ORIGIN, _ROOM = ANNEX, KEPT - ANNEX - 64

    def __init__(self, image: Image, intern: Callable[[str], int]) -> None:
        super().__init__(image.packings)
        self.texts, self._intern = {**image.texts}, intern

    def text(self, text: str) -> int:
        if text not in self.texts:
            self.texts[text] = self._intern(text)
        return self.texts[text]


def slot_types(ruleset: ir.Ruleset, type: ir.Type) -> tuple[ir.Type, ...]:
    return tuple(each.type for each in ruleset.record[type.name].slots)


def encoded(text: str) -> bytes:
    return text.encode(errors="surrogatepass")
