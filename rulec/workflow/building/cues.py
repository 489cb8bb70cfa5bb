"""The words that point to a choice. They are compared by their stems."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterable

import snowballstemmer
from attrs import evolve, frozen

from rulec import ir

NOT, UNLESS, OR = "<not>", "<unless>", "<or>"
AT_LEAST, AT_MOST, MORE_THAN, LESS_THAN = RELATIONS = "<ge>", "<le>", "<gt>", "<lt>"
TIMES = "<times>"
SPOKEN = {NOT: "not", UNLESS: "unless", OR: "or", AT_LEAST: "at least", AT_MOST: "at most"}
SPOKEN |= {MORE_THAN: "more than", LESS_THAN: "less than", TIMES: "multiplying"}

_STEMMER = snowballstemmer.stemmer("english")
_IDLE_WORDS = """
    a an the of to is are was be been being it its they them their that this these those which who
    whose what where for in on at by with as and then than so should shall will would do does
    has have had there now just all any each every please make let we i you want rule if when
    whenever after during from into up out number amount some someone still own per among
"""
IDLE = frozenset(_IDLE_WORDS.split())
PARTICLES = "by", "with"
"""A name that ends in one, such as `down by`, has it as part of its last stem."""


@functools.cache
def stem(word: str) -> str:
    return str(_STEMMER.stemWord(word))


@functools.cache
def stems(text: str) -> frozenset[str]:
    words = re.findall(r"<\w+>|[^\W_]+", ir.HOLE.sub(" ", text).casefold().replace("'s", ""))
    found = [stem(each) for each in words if each not in IDLE]
    if found and words[-1] in PARTICLES and text.endswith(words[-1]):
        found[-1] += f" {words[-1]}"
    return frozenset(found)


@frozen(cache_hash=True)
class Cue:
    """`names` are whole ways to say a choice, and `main` all their stems. `near` hint at it."""

    names: tuple[frozenset[str], ...] = ()
    main: frozenset[str] = frozenset()
    near: frozenset[str] = frozenset()
    ahead: frozenset[str] = frozenset()
    """Those that point to what a later blank would then offer."""
    needed: frozenset[str] = frozenset()
    """If there are any, nothing points to it unless one of these does."""

    @classmethod
    def of(cls, *names: str, near: Iterable[str] = ()) -> Cue:
        spelt = tuple(filter(None, map(stems, names)))
        return cls(spelt, frozenset().union(*spelt), frozenset().union(*map(stems, near)))

    @classmethod
    def any_of(cls, words: str) -> Cue:
        return cls.of(*words.split())

    def with_owner(self, owner: Cue) -> Cue:
        """The cue for an attribute of something. It takes one name of each to say it in full."""
        names = tuple(x | y for x in self.names for y in owner.names[:3]) or self.names
        return Cue(names, self.main | owner.main)

    def hinted(self, near: frozenset[str]) -> Cue:
        return evolve(self, near=self.near | near)

    def leading_to(self, ahead: frozenset[str]) -> Cue:
        return evolve(self, ahead=self.ahead | ahead)
