"""Names as card makers print them: marks to strip, lists to split and spellings to compare."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from rulec.diagnostics import printable

SEPARATOR = " / "
LONGEST_CELL = 500

_NOTHING = {"", "na", "none", "noteam", "nonflteam", "nfl", "freeagent", "undrafted", "udfa"}
# The slash of a tag such as `</b>` separates no names.
_SLASH = re.compile(r"(?<!<)/(?!>)")
PRINT_RUN = re.compile(r"\(?(?:#(?:'?d)? ?)?(?:\b\d+)?/ ?(\d+)\b\)?")
_MARKS = re.compile(f"{PRINT_RUN.pattern}|[*†®™]|(?i:(?: -)? buy on ebay\\b)")
# Rookie card, short print, error, all-pro, record breaker and the like.
_TAGS = re.compile(r"(?:,? \(?(?:X?RC|[Rr]c|S?SP|VAR|ERR|COR|UER|AP|RB|GC|HOF|IA|DP|FOIL)\)?)+$")
_NOTE = re.compile(r",? \(?(?:VAR|ERR|COR|UER)\b.*")
_PRODUCT = re.compile(r"^(19|20)\d\d .*? [–—-] ")
_ROOKIE_TAG = re.compile(r"(?:^|[ (])(?:X?RC|rc|Rc)\b")
_SUFFIXES = frozenset({"jr", "sr", "ii", "iii", "iv", "v"})
YEAR = re.compile(r"(?<!\d)(19[2-9]\d|20\d\d)(?!\d)")


class Doubt(Exception):
    """A cell that cannot be read without guessing. The hint says how to settle it."""

    def __init__(self, message: str, hint: str = "") -> None:
        super().__init__(message)
        self.hint = hint


@lru_cache(maxsize=8192)
def words(text: str) -> tuple[str, ...]:
    """The words of `text`, without case, accents or punctuation."""
    if not text.isascii():
        text = "".join(
            c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c)
        )
    return tuple(re.findall(r"[^\W_]+", re.sub(r"['’‘`&]", "", text.casefold())))


def fold(text: str) -> str:
    return "".join(words(text))


def name_key(name: str) -> str:
    """A player's name without `Jr.` or `III`, which cards print or drop at will."""
    return "".join(name_words(name))


def name_words(name: str) -> tuple[str, ...]:
    return words(name)[:-1] if suffix(name) else words(name)


def suffix(name: str) -> str:
    each = words(name)
    return each[-1] if len(each) > 2 and each[-1] in _SUFFIXES else ""


def says_nothing(text: str) -> bool:
    """Whether this is one of the ways of writing an empty cell."""
    return fold(text) in _NOTHING and not text.startswith(("#", "?"))


@lru_cache(maxsize=8192)
def parts(cell: str) -> tuple[str, ...]:
    """The names in a cell, top or left first, without ` RC`, `#/99`, `*` and ` ERR: a note`."""
    if len(cell) > LONGEST_CELL:
        raise Doubt(f"A cell is over the limit of {LONGEST_CELL} characters.")
    if cell.startswith(("#", "?")):
        raise Doubt(f"{quoted(cell)} is not a name.", "Type what the card shows.")
    if says_nothing(cell):
        return ()
    names = (" ".join(name.split()) for name in _SLASH.split(_MARKS.sub(" ", cell)))
    return tuple(filter(None, (_TAGS.sub("", _NOTE.sub("", x)).strip(", ") for x in names)))


def set_title(name: str) -> str:
    """Strips the product's name, before a dash, from a set's."""
    return _PRODUCT.sub("", name[:200])


def product_in(set_name: str) -> str:
    """What `set_title` leaves out."""
    found = _PRODUCT.match(set_name[:200])
    return found[0].rstrip(" –—-") if found else ""


@lru_cache(maxsize=4096)
def set_words(name: str) -> tuple[str, ...]:
    return tuple(each for each in words(set_title(name)) if each not in ("set", "checklist"))


def set_key(name: str) -> str:
    return "".join(set_words(name))


def is_marked_rookie(cell: str) -> bool:
    return _ROOKIE_TAG.search(cell[:LONGEST_CELL]) is not None


def leading_year(text: str) -> int | None:
    match = YEAR.match(text)
    return int(match[1]) if match else None


def nearest(key: str, names: Iterable[str], allowed: int | None = None) -> list[str]:
    """The names fewest slips away from `key`, by default one in a short name and two in a long."""
    from rapidfuzz.distance import OSA
    from rapidfuzz.process import extract

    if allowed is None:
        allowed = 0 if len(key) < 4 else 1 if len(key) < 9 else 2
    found = extract(key, list(names), scorer=OSA.distance, score_cutoff=allowed, limit=None)
    return [name for name, slips, _ in found if slips == found[0][1]]


def quoted(text: str) -> str:
    return f"`{printable(text[:80])}`"
