"""Tells a sheet's new rows from those that a game already has, so that no card counts twice."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from rulec.diagnostics import problem
from rulec.engine.facts import Fact

_TELLING = 3
"""So many rows in a row are not the same by chance."""


def still_to_come(entered: Sequence[Fact], sheet: Sequence[Fact]) -> Sequence[Fact]:
    """The sheet either holds none of the game so far, or begins with it."""
    inputs = {fact.input for fact in sheet}
    known = [fact for fact in entered if fact.input in inputs]
    old, new = [x.content for x in known], [x.content for x in sheet]
    shorter = min(len(old), len(new))
    same = next((place for place in range(shorter) if old[place] != new[place]), shorter)
    if same == len(old) or _TELLING <= same == len(new):
        return sheet[same:]
    if same >= _TELLING or _mostly_agree(old, new):
        message = f"This sheet begins like the game, but this row is not entry {known[same].id}."
        hint = "Mend the row, or the entry with `rulec correct`, or give only the rows to come."
        raise problem(message, place=sheet[min(same, len(sheet) - 1)].where, hint=hint)
    for start in range(max(0, len(old) - len(new)), len(old) - _TELLING + 1):
        if old[start] == new[0] and old[start:] == new[: len(old) - start]:
            message = f"This sheet begins with the game's last entries, from {known[start].id} on."
            hint = "Give only the rows that are still to come, or the whole game's sheet."
            raise problem(message, place=sheet[0].where, hint=hint)
    return sheet


def _mostly_agree(old: Sequence[str], new: Sequence[str]) -> bool:
    """Whether most of the game's rows, with the two before each, are at the head of the sheet."""

    def stretches(rows: Sequence[str]) -> Counter[tuple[str, ...]]:
        return Counter(zip(*(rows[start:] for start in range(_TELLING)), strict=False))

    own = stretches(old)
    return 2 * (own & stretches(new[: len(old) + _TELLING])).total() > own.total()
