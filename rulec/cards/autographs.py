"""How many autographs a card bears, by its cell or by the name of its set."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from rapidfuzz.distance import OSA

from rulec.cards.names import LONGEST_CELL, Doubt, quoted, words

_COUNTS = {"single": 1, "one": 1, "dual": 2, "double": 2, "two": 2, "triple": 3, "three": 3}
_COUNTS |= {"quad": 4, "four": 4}
_YES = frozenset({"yes", "y", "x", "true", "au", "✓", "✔", "✅", "☑"})
_NO = frozenset({"", "no", "n", "false", "none", "zero", "unsigned", "n/a", "na", "-", "–", "—"})
_SIGNED = re.compile(
    r"autos?|\w*autograph\w*|\w*signatures?|sign(s|ed|ers?|ings?)|sigs|ink(ed|s|peccable|redible)?"
    r"|endorsements?|scripts|inscriptions|penmanship|calligraphy|rpa"
    r"|(?!photo|litho|holo|para|tele|bio)\w*graphs"
)
# Makers name signed sets by puns, and print the same words on sets that are not signed.
_HINT_OF_INK = re.compile(
    r"\b(ink\w+|sign(?!al)\w*|\w*scri[bp]\w*|\w*graphi[cx]\w*|graph\w*|pen(s|ned)?|quill\w*|marks"
    r"|(?<!season )tickets?|rps|strokes?|hancocks?|monikers?|notations?|sharpies?|endorsed"
    r"|letterm[ae]n|cuts|on card|seal of approval|contracts?|buybacks?|signif\w+)\b"
)
_SWATCHES = re.compile(
    r"\b(materials?|swatch\w*|jerseys?|jsy|patch\w*|relics?|mem\w*|threads|fabrics?|gear|tools)\b"
)
_SEVERAL = re.compile(
    r"\b((dual|double|triple|quad|duo|trio|combo|tandem|pair|connection|teammate|foursome)s?)\b"
)
_BESIDE_A_NAME = re.compile(
    r"(?:[,–—-] ?)?[(\[]?\b(?:(?P<denied>no|non|not|never|un|facsimile)[ -]?)?"
    r"(?:(?P<count>dual|double|triple|quad|[2-4])x? )?"
    r"(?P<swatch>(?:(?:rookie|patch|jersey|jsy|relic|on[ -]card|sticker) )*)"
    r"(?:auto['’]?e?d|autos?|autograph(?:s|ed)?|signed|signatures?|sigs?|rpa|(?-i:AU|au$))\b"
    r"(?: (?:patch|jersey|jsy|relic|card)\b)*(?: ?x(?P<times>[2-4])\b)?[)\]]?",
    re.IGNORECASE,
)
_OFTEN_MISSPELT = "autograph", "autographed", "signature", "signed"
_FIRST_SIGNED_IN_PACKS = 1990
_MOST_UNNAMED_SIGNERS = 9


class Count(NamedTuple):
    """The likeliest count, and why it may be wrong."""

    autographs: int
    doubt: str = ""


def count_in_cell(cell: str) -> str:
    """The count as digits."""
    text = cell.casefold().removesuffix("\ufe0f")
    if text in _NO or text in _YES:
        return "1" if text in _YES else "0"
    if all(character.isalnum() or character == " " for character in text):
        rest = " ".join(word for word in text.split() if not _SIGNED.fullmatch(word))
        digits = rest.strip("x ") if rest else "1"
        if rest in _COUNTS:
            return str(_COUNTS[rest])
        if digits.isascii() and digits.isdigit() and len(digits) < 3:
            return str(int(digits))
    raise Doubt(f"{quoted(cell)} is not a number of autographs.", "Write 0, 1, 2, yes or no.")


def check_is_likely(count: int, players: int) -> None:
    """A larger count is a print run or a card's number, in the wrong column."""
    if count > max(players, _MOST_UNNAMED_SIGNERS):
        hint = "If it is a print run, move it. If that many signed, name them all."
        raise Doubt(f"{count} autographs are more than this card has players.", hint)


@lru_cache(maxsize=4096)
def says_signed(name: str) -> bool:
    text = " ".join(words(name))
    return not _is_denied(name) and ("pen pals" in text or any(map(_SIGNED.fullmatch, words(name))))


def split(cell: str) -> tuple[str, list[int]]:
    """A name without `AUTO` and the like, and what each such mark counts: 0 if it does not say."""
    if len(cell) > LONGEST_CELL or not (marks := [*_BESIDE_A_NAME.finditer(cell)]):
        return cell, []
    stated = (x["times"] or ("" if x["swatch"] else x["count"]) for x in marks if not x["denied"])
    counts = [int(count_in_cell(each)) if each else 0 for each in stated]
    name = " ".join(_BESIDE_A_NAME.sub(" ", cell).split()).strip(" ,-–—")
    return (name, counts) if name else (cell, [])


def misspelt_mark(name: str) -> str:
    """The last word of a name, if it is nearly a word for an autograph."""
    *others, last = words(name) or ("",)
    is_near = (
        last == "au"
        or sorted(last) == sorted("auto")
        or any(
            OSA.distance(last, each, score_cutoff=2) <= len(each) // 5 for each in _OFTEN_MISSPELT
        )
    )
    return last if others and is_near else ""


def count_beside(marks: Sequence[int], players: int) -> int:
    """Counts the autographs that the marks from `split` stand for."""
    if any(marks):
        return max(marks)
    if len(marks) < players:
        hint = "Give the number of autographs."
        raise Doubt("This card is signed, and does not say by how many of its players.", hint)
    return max(players, 1)


def says_several(name: str) -> bool:
    return _SEVERAL.search(" ".join(words(name))) is not None


@lru_cache(maxsize=4096)
def count_in_set(name: str, players: int, is_signed: bool, year: int | None = None) -> Count:
    """Counts one autograph for each player of a signed set.

    Beside a word for a swatch, `Double` counts the swatches. No word in a name proves that a set is
    unsigned, but a base set and an old one are taken so.
    """
    text = " ".join(words(name))
    if not is_signed:
        if _is_denied(name) or (year and year < _FIRST_SIGNED_IN_PACKS):
            return Count(0)
        if hint := _HINT_OF_INK.search(text):
            return Count(0, f"Sets with {quoted(hint[0])} in their name can be signed.")
        is_base = not text or "base" in words(name)
        return Count(0, "" if is_base else "Its name does not say whether it is signed.")
    if players > 1 or _SWATCHES.search(text) or not (several := _SEVERAL.search(text)):
        return Count(max(1, players))
    stated = (_COUNTS.get(a, 1) for a, b in pairwise(words(name)) if _SIGNED.fullmatch(b))
    return Count(max(stated, default=1), f"It says {quoted(several[0])}, and names one player.")


def _is_denied(name: str) -> bool:
    each = words(name)
    denied = (a in ("no", "non", "not") and _SIGNED.fullmatch(b) for a, b in pairwise(each))
    return any(denied) or "facsimile" in each or "unsigned" in each
