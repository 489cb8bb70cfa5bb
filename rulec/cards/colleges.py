"""Colleges: those that look like professional teams, and one school under its several names."""

from __future__ import annotations

from collections.abc import Container

from rulec.cards.data import rows_of
from rulec.cards.names import fold, words

_LOOKALIKES = rows_of("college-lookalikes")
LOOKALIKES = frozenset(fold(" ".join(row)) for row in _LOOKALIKES)
SHARED_NICKNAMES = frozenset(fold(nickname) for _, nickname in _LOOKALIKES if nickname)
# Words that go on with a school's name, or begin a nickname such as Red Raiders.
SCHOOL_WORDS = frozenset(
    {"state", "st", "tech", "am", "at", "college", "university", "u"}
    | {"baptist", "christian", "duluth", "martin", "chattanooga", "western", "lee", "mercy"}
)
NICKNAME_WORDS = frozenset({"golden", "red", "blue", "black", "purple", "nittany", "mountain"})
# Places that name a well-known college as well as a professional team.
COLLEGE_TOWNS = frozenset(
    {"arizona", "buffalo", "cincinnati", "houston", "miami", "minnesota", "pittsburgh"}
    | {"tennessee", "washington", "carolina", "sandiego", "boston"}
)

_FILLER = frozenset({"the", "of", "university", "univ", "college", "col", "u"})
_OTHER_SCHOOLS = frozenset({"southern", "central", "valley", "atlantic", "wesleyan"})
_SAME_SCHOOL = {row[0]: row[1] for row in rows_of("college-aliases")}


def school_key(name: str) -> str:
    """One spelling for a school, as a players table names it: with no nickname."""
    return _key(_school_words(name))


def school_on_card(team: str, schools: Container[str]) -> str:
    """The longest of `schools` that the card's team begins with, so never Texas for Texas Tech."""
    printed = _school_words(team)
    for length in range(len(printed), 0, -1):
        if (key := _key(printed[:length])) in schools:
            goes_on = set(printed[length : length + 1]) & (SCHOOL_WORDS | _OTHER_SCHOOLS)
            return "" if goes_on else key
    return ""


def _school_words(name: str) -> list[str]:
    kept = [word for word in words(name) if word not in _FILLER]
    return ["state" if word == "st" and index else word for index, word in enumerate(kept)]


def _key(school_words: list[str]) -> str:
    key = "".join(school_words)
    return _SAME_SCHOOL.get(key, key)
