"""What a click on the board enters: the values of a choice, from the columns of the same names."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rulec import ir
from rulec.live.board import Panel, Row
from rulec.live.live_game import LiveGame


class Click(NamedTuple):
    """It types `line`, or else picks or drops the `item` at that place of a list."""

    input: str
    line: str = ""
    item: int | None = None


def clicks_on(live: LiveGame, panel: Panel) -> dict[int, Click]:
    """Gives what a click on each row enters, by the row's place.

    Only what the viewer may enter now is there.
    """
    found: dict[int, Click] = {}
    for input in live.offered():
        if input.chooser and not (live.waits_for(input) or live.is_shielded(input)):
            clicks = _picks if any(x.several for x in input.event.parameters[:1]) else _lines
            found = dict(clicks(live, input, panel.rows)) | found
    return found


def _lines(live: LiveGame, input: ir.Input, rows: Sequence[Row]) -> Iterator[tuple[int, Click]]:
    names = (each.name for each in input.event.parameters)
    columns = list(itertools.takewhile(rows[0].__contains__, names))
    read = functools.cache(functools.partial(live.read, input))
    for place, row in enumerate(rows if columns else ()):
        if all(str(row[each]) for each in columns):
            reading = read(line := ", ".join(str(row[each]) for each in columns))
            # A number may be read as a place in the list, and an only option needs no words.
            is_meant = [x for _, x in reading.parts[: len(columns)]] == line.split(", ")
            if is_meant and (reading.fact or reading.pending):
                yield place, Click(input.name, line)


def _picks(live: LiveGame, input: ir.Input, rows: Sequence[Row]) -> Iterator[tuple[int, Click]]:
    """The rows are the list's items if one column has just those, in order."""
    picking = live.read(input, "").picking
    labels = [each.label for each in picking.items] if picking else None
    if any([str(row[column]) for row in rows] == labels for column in rows[0]):
        yield from ((place, Click(input.name, item=place)) for place in range(len(rows)))
