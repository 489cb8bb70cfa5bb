"""Plain English for messages and books: lists, counts, and singular and plural.

Nothing here is stored. The plurals and articles that rule files and ids rely on are in `ir.ids`.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from difflib import SequenceMatcher

NUMBER_WORDS = (
    *("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"),
    *("eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen"),
    *("nineteen", "twenty"),
)
_SINGULAR_ENDINGS = ("ss", "us", "is", "species", "series")


def listed(words: Iterable[str], conjunction: str = "or", most: int = 12) -> str:
    """Joins words as in `a, b or c`, and cuts the list short after `most` of them."""
    words = list(words)
    if len(words) > most:
        return f"{', '.join(words[:most])} {conjunction} {len(words) - most} more"
    if len(words) < 2:
        return "".join(words)
    return f"{', '.join(words[:-1])} {conjunction} {words[-1]}"


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or f'{noun}s'}"


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def joined(words: Iterable[str]) -> str:
    """`a, b and c`, however many there are."""
    words = list(words)
    return listed(words, "and", len(words))


def is_plural(noun: str) -> bool:
    """A guess, by its ending."""
    return noun.endswith("s") and not noun.endswith(_SINGULAR_ENDINGS)


def singular(noun: str) -> str:
    return noun.removesuffix("s") if is_plural(noun) else noun


def numeral(number: object) -> str:
    """Writes a number with a true minus sign."""
    return str(number).replace("-", "−")


def signed(number: int) -> str:
    return numeral(f"{number:+}")


def is_respelling(old: str, new: str) -> bool:
    """Whether `new` is the same name, spelt better or given more fully."""
    old, new = old.casefold(), new.casefold()
    return old in new or SequenceMatcher(None, old, new).ratio() > 0.8


def number_named(word: str) -> int | None:
    """4 for `four` and for `fours`."""
    word = word.casefold()
    names = (word, word.removesuffix("s"), word.removesuffix("es"))
    return next((NUMBER_WORDS.index(each) for each in names if each in NUMBER_WORDS), None)


def whole_number(typed: str) -> int | None:
    """Reads a whole number as people write one, such as `+5`, `−2` or `1,000`."""
    text = typed.strip().replace("−", "-").replace("–", "-")
    is_one = re.fullmatch(r"[-+]?(?:[0-9]{1,18}|[0-9]{1,3}(?:,[0-9]{3}){1,5})", text)
    return int(text.replace(",", "")) if is_one else None
