"""Offsets in the compiler's text to an editor's positions, and back."""

from __future__ import annotations

import bisect
import itertools
import re

from lsprotocol import types
from pygls.workspace import PositionCodec

from rulec.diagnostics import Span
from rulec.versions.folders import normalised

_BYTE_ORDER_MARK = "\ufeff"


class Positions:
    """The compiler's `text` has plain line ends, composed accents and no byte order mark.

    The editor's may differ in all three, and its positions count what it sent.
    """

    def __init__(self, written: str, codec: PositionCodec) -> None:
        self._written = re.split(r"\r\n|\r|\n", written.removeprefix(_BYTE_ORDER_MARK))
        self._units = codec.client_num_units
        self._mark = self._units(_BYTE_ORDER_MARK) if written.startswith(_BYTE_ORDER_MARK) else 0
        lines = [normalised(each) for each in self._written]
        self._starts = [0, *itertools.accumulate(len(each) + 1 for each in lines)][:-1]
        self.text = "\n".join(lines)

    def offset(self, position: types.Position) -> int:
        if position.line >= len(self._written):
            return len(self.text)
        line = self._written[position.line]
        column = position.character - self._margin(position.line)
        ends = range(1, len(line) + 1)
        count = bisect.bisect_right(ends, column, key=lambda end: self._units(line[:end]))
        return self._starts[position.line] + len(normalised(line[:count]))

    def position(self, offset: int) -> types.Position:
        number = bisect.bisect_right(self._starts, offset) - 1
        line, column = self._written[number], offset - self._starts[number]
        if not line.isascii():
            ends = range(1, len(line) + 1)
            count = bisect.bisect_right(ends, column, key=lambda end: len(normalised(line[:end])))
            column = self._units(line[:count])
        return types.Position(number, self._margin(number) + column)

    def range(self, span: Span) -> types.Range:
        return types.Range(self.position(span.start), self.position(span.end))

    def whole(self) -> types.Range:
        return types.Range(self.position(0), self.position(len(self.text)))

    def _margin(self, line: int) -> int:
        return 0 if line else self._mark
