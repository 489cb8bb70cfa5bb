"""How many autographs a card bears, by its cell or by the name of its set."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

from rulec.cards.names import Doubt, quoted, words

_COUNTS = {"single": 1, "one": 1, "dual": 2, "double": 2, "two": 2, "triple": 3, "three": 3}
_COUNTS |= {"quad": 4, "four": 4}
_YES = frozenset({"yes", "y", "x", "true", "au", "✓", "✔", "✅", "☑"})
_NO = frozenset({"", "no", "n", "false", "none", "zero", "unsigned", "n/a", "na", "-", "–", "—"})
_SIGNED = frozenset(
    {"auto", "autos", "autograph", "autographs", "autographed", "signature", "signatures"}
    | {"signed", "signs", "signings", "sigs", "ink", "inked", "endorsements", "scripts"}
    | {"inscriptions", "penmanship", "rpa"}
)


def count_in_cell(cell: str) -> str:
    """The count as digits."""
    text = cell.casefold().removesuffix("\ufe0f")
    if text in _NO or text in _YES:
        return "1" if text in _YES else "0"
    if all(character.isalnum() or character == " " for character in text):
        rest = " ".join(word for word in text.split() if word not in _SIGNED)
        digits = rest.strip("x ") if rest else "1"
        if rest in _COUNTS:
            return str(_COUNTS[rest])
        if digits.isascii() and digits.isdigit() and len(digits) < 3:
            return str(int(digits))
    raise Doubt(f"{quoted(cell)} is not a number of autographs.", "Write 0, 1, 2, yes or no.")


def says_signed(name: str) -> bool:
    each = words(name)
    denied = any(first in ("no", "non") and second in _SIGNED for first, second in pairwise(each))
    return not _SIGNED.isdisjoint(each) and not denied and "facsimile" not in each


def count_in_signed_set(set_name: str, players: Sequence[str]) -> int:
    """One for each player. `Dual Autographs` has two even so; `Dual Patch Autographs` need not."""
    stated = (_COUNTS.get(a, 1) for a, b in pairwise(words(set_name)) if b in _SIGNED)
    return max(1, len(set(players)), *stated)
