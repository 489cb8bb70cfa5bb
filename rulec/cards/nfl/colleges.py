"""Colleges: those that look like professional teams, and one school under its several names."""

from __future__ import annotations

from collections.abc import Container, Sequence
from functools import cache, lru_cache

from rulec.cards.names import fold, words
from rulec.cards.nfl.data import rows_of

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
# Colleges whose whole name is the start of a professional team's town.
STATES_IN_A_TOWN = frozenset({"kansas", "indiana"})

NON_NFL = "non-NFL "
"""Put before a nickname that would otherwise be read as a professional team's."""

_CANADIAN = frozenset(fold(row[0]) for row in rows_of("canadian-nicknames"))
_AFTER_A_PLACE = frozenset({"state", "st", "tech", "university", "college"})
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
            is_longer = set(printed[length : length + 1]) & (SCHOOL_WORDS | _OTHER_SCHOOLS)
            return "" if is_longer else key
    return ""


def schools_called(team: str) -> frozenset[str]:
    """The schools whose full name ends so: `Tigers`, `Golden Bears`, `Southern Eagles`."""
    return _by_ending().get(fold(team.removeprefix(NON_NFL)), frozenset())


def is_named(place: str, rest: Sequence[str]) -> bool:
    """Whether these words make a college of a place, as `State` and `State Sun Devils` do."""
    first, *nickname = rest
    if schools_called(" ".join([place, *rest])) or school_key(place) in schools_called(
        " ".join(rest)
    ):
        return True
    is_school = fold(first) in _AFTER_A_PLACE
    return is_nickname(" ".join(nickname if is_school else rest)) or (is_school and not nickname)


def is_nickname(team: str) -> bool:
    """Whether this is all that a college's or a Canadian team is called, without its place."""
    return fold(team) in _nicknames()


@lru_cache(maxsize=4096)
def is_known(team: str) -> bool:
    """Whether it looks like the name of a team outside the NFL."""
    each = words(team)
    schools = {school for called in _by_ending().values() for school in called}
    return (
        team.startswith(NON_NFL)
        or not {"university", "college", "state"}.isdisjoint(each)
        or any("".join(each[start:]) in _nicknames() for start in range(len(each)))
        or bool(school_on_card(team, schools))
    )


@cache
def _named() -> list[list[str]]:
    return [row for row in (*_LOOKALIKES, *rows_of("college-nicknames")) if row[1]]


@cache
def _nicknames() -> frozenset[str]:
    return _CANADIAN | {fold(nickname) for _, nickname in _named()}


@cache
def _by_ending() -> dict[str, frozenset[str]]:
    found: dict[str, frozenset[str]] = {}
    for school, nickname in _named():
        each = words(f"{school} {nickname}")
        for ending in ("".join(each[start:]) for start in range(len(each))):
            found[ending] = found.get(ending, frozenset()) | {school_key(school)}
    return found


def _school_words(name: str) -> list[str]:
    kept = [word for word in words(name) if word not in _FILLER]
    return ["state" if word == "st" and index else word for index, word in enumerate(kept)]


def _key(school_words: list[str]) -> str:
    key = "".join(school_words)
    return _SAME_SCHOOL.get(key, key)
