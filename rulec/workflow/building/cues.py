"""The words that point to a choice, and a dealer's typed words as tokens to match with them.

Words are compared by their stems. The synonyms here are English, and no game's.
"""

from __future__ import annotations

import functools
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Literal, NamedTuple

import rapidfuzz
import snowballstemmer
from attrs import evolve, frozen

from rulec import ir
from rulec.diagnostics import problem
from rulec.english import NUMBER_WORDS

MOST_WORDS = 40
NOT, UNLESS, OR = "<not>", "<unless>", "<or>"
AT_LEAST, AT_MOST, MORE_THAN, LESS_THAN = RELATIONS = "<ge>", "<le>", "<gt>", "<lt>"
TIMES = "<times>"
SPOKEN = {NOT: "not", UNLESS: "unless", OR: "or", AT_LEAST: "at least", AT_MOST: "at most"}
SPOKEN |= {MORE_THAN: "more than", LESS_THAN: "less than", TIMES: "times"}

_STEMMER = snowballstemmer.stemmer("english")
_NUMBER = rf"(?:-?\d[\d,]*|{'|'.join(NUMBER_WORDS)})"
_AMOUNT, _BEFORE_ONE = rf"\b({_NUMBER}(?: [a-z]+)?)", rf" (?={_NUMBER}\b)"
_BOUNDS = {
    AT_MOST: "at most|up to|no more than|capped at|cap of|(?:a )?max(?:imum)?(?: of)?|within",
    AT_LEAST: "at least|no (?:less|fewer) than|(?:a )?min(?:imum)?(?: of)?",
    MORE_THAN: "(?:more|longer|greater|higher) than|over|above|beyond",
    LESS_THAN: "(?:less|fewer|shorter|lower) than|under|below|inside(?: the)?",
}
_DENIALS = r"no longer|never|no|not|non|nobody|cannot|without|\w+n't|ban(?:ned)?|remove|abolish"
_SCORING = "(?:scores?|worth|gains?|gets?|adds?|gives?|earns?)"
_REWRITINGS = {
    rf"{_AMOUNT} or (?:more|higher|longer|over|above|better|greater)\b": rf"{AT_LEAST} \1",
    rf"{_AMOUNT} or (?:less|fewer|lower|shorter|under|below)\b": rf"{AT_MOST} \1",
    rf"\b({_NUMBER})\+": rf"{AT_LEAST} \1",
    r"\+ ?(?=\d)": " plus ",
    r"\b(?:doubl(?:e|ed|es)|twice as (?:much|many)|x2|2x)\b": f"{TIMES} 2",
    r"\b(?:tripl(?:e|ed|es)|x3|3x)\b": f"{TIMES} 3",
    rf"\b{_SCORING} (?:nothing|no points)\b": r"worth 0",
    rf"\b(?:no longer|not|\w+n't|never) {_SCORING} (?:any points|points|anything)\b": "worth 0",
    rf"\b(?:only|just){_BEFORE_ONE}(?!{_NUMBER} times?\b)": "",
    rf"\b(los(?:e|es)|costs?) (?:an? (?:extra|further) )?({_NUMBER}) (?:more|extra)\b": r"minus \2",
    r"\b(?:has|have) to\b": "must",
    r"\btwice (?:running|in a row)\b": "again",
    r"\bonce\b": "1 time",
    r"\btwice\b": "2 times",
    **{rf"\b(?:{words}){_BEFORE_ONE}": f"{bound} " for bound, words in _BOUNDS.items()},
    rf"\b(?:instead of|rather than|not) (?:the )?{_NUMBER}\b": "",
    r"(?<!\d)/(?=\d)": " ",
    rf"\b(?:{_DENIALS})\b": f" {NOT} ",
    r"\b(?:unless|except)\b": UNLESS,
    r"\bor\b": OR,
    r"\bin a row\b": "streak",
    r"\b(?:in place of|instead of)\b": "instead",
    r"'s\b": "",
}
_IDLE_WORDS = """
    a an the of to is are was be been being it its they them their that this these those which who
    whose what where for in on at by with as and then than so should shall will would do does
    has have had there now just all any each every please make let we i you want rule if when
    whenever after during from into up out number amount some someone still own
"""
_LIGHT_WORDS = """
    always
    get gets got give gives given go goes take takes worth allowed counts come comes keep keeps can
    may receive receives happen happens become becomes stay stays
"""
_IDLE, _LIGHT = frozenset(_IDLE_WORDS.split()), frozenset(_LIGHT_WORDS.split())
_ORDINALS = "first", "second", "third", "fourth", "fifth", "sixth"
_MEANINGS = {
    "highest": "most top best higher biggest longest better largest greatest",
    "lowest": "fewest least worst lower smallest shortest worse bottom",
    "plus": "extra more bonus additional add gain get earn give award receive",
    "minus": "less fewer lose subtract penalty cost deduct",
    "half": "halve",
    "streak": "consecutive straight",
    "tie": "tiebreak tiebreaker tied",
    "only": "need require",
    "also": "too",
    "second": "two",
    "choose": "choice option may can try",
    "note": "record track write mark",
    "score": "worth",
    "must": "always forced mandatory compulsory",
}
_OTHER_CUES = """
    instead majority share several cap limit floor lot coin random flip alphabetical even regardless
    again same time count tally fact
    must whether before after already earlier nothing exactly many announce
"""
_SYNONYMS = "end finish close", "start begin", "win winner won", "die dice roll", "score point"
_SYNONYM_STRENGTH, _RESPELT_STRENGTH, LIGHT_WEIGHT, _SHORTEST_RESPELT = 0.75, 0.85, 0.3, 5


@functools.cache
def stem(word: str) -> str:
    return str(_STEMMER.stemWord(word))


@functools.cache
def stems(text: str) -> frozenset[str]:
    words = re.findall(r"<\w+>|[^\W_]+", ir.HOLE.sub(" ", text).casefold().replace("'s", ""))
    return frozenset(stem(each) for each in words if each not in _IDLE)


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


class Token(NamedTuple):
    """`stems` has how surely it stands for each. One that is not `known` is in no cue.

    `clause` is the word that opens the clause that it stands in, if any.
    """

    word: str
    stems: Mapping[str, float]
    weight: float
    number: int | None = None
    is_ordinal: bool = False
    is_known: bool = True
    clause: Literal["", "if", "when"] = ""

    @property
    def is_operator(self) -> bool:
        return self.word.startswith("<")


def tokens_of(typed: str, frequencies: Mapping[str, int]) -> list[Token]:
    """`frequencies` counts the cues that hold each stem. A common word weighs less."""
    text = " ".join(typed.casefold().replace("’", "'").replace("<", " ").split())
    if len(text.split()) > MOST_WORDS or len(text) > 20 * MOST_WORDS:
        raise problem(f"Say it in {MOST_WORDS} words or fewer.", hint="Take one rule at a time.")
    for pattern, meaning in _REWRITINGS.items():
        text = re.sub(pattern, meaning, text)
    return list(_tokens(text, frequencies))


def rarity(stem: str, frequencies: Mapping[str, int]) -> float:
    return max(LIGHT_WEIGHT, 1 / (1 + frequencies.get(stem, 0) / 20))


def _tokens(text: str, frequencies: Mapping[str, int]) -> Iterator[Token]:
    words = re.findall(r"<\w+>|(?<!\w)-?\d{1,3}(?:,\d{3})+|(?<!\w)-\d+|[^\W_]+|[,:;]", text)
    clause: Literal["", "if", "when"] = ""
    for place, word in enumerate(words):
        if word in ("if", "when", "whenever", UNLESS):
            # With nothing to close it, a condition that comes first cannot be told from the rest.
            is_closed = place > 0 or not {",", "then"}.isdisjoint(words)
            clause = "" if not is_closed else "when" if word.startswith("when") else "if"
        elif word in (",", ":", ";", "then"):
            clause = ""
        if word not in _IDLE and word not in ",:;":
            token = _token(word, frequencies)._replace(clause=clause)
            is_general = place and words[place - 1] == "any"
            yield token._replace(weight=LIGHT_WEIGHT) if is_general else token


def _token(word: str, frequencies: Mapping[str, int]) -> Token:
    if word.startswith("<"):
        return Token(word, {word: 1.0}, 0.6 if word == OR else 1.0)
    if re.fullmatch(r"-?[0-9][0-9,]{0,14}", word):
        return Token(word, {}, 1.0, int(word.replace(",", "")))
    if figure := re.fullmatch(r"([1-6])(?:st|nd|rd|th)", word):
        word = _ORDINALS[int(figure[1]) - 1]
    meanings = _meanings(word, frequencies)
    if word in _ORDINALS:
        return Token(word, meanings, 1.0, _ORDINALS.index(word) + 1, is_ordinal=True)
    if word in NUMBER_WORDS:
        return Token(word, meanings, 1.0, NUMBER_WORDS.index(word))
    weight = rarity(stem(word), frequencies)
    is_known = len(meanings) > 1 or stem(word) in frequencies or word in _LIGHT
    is_known |= stem(word) in stems(" ".join([*_MEANINGS, _OTHER_CUES]))
    return Token(word, meanings, LIGHT_WEIGHT if word in _LIGHT else weight, is_known=is_known)


def _meanings(word: str, known: Collection[str]) -> dict[str, float]:
    own = stem(word)
    found = {x: _SYNONYM_STRENGTH for each in map(stems, _SYNONYMS) if own in each for x in each}
    found |= {stem(x): _SYNONYM_STRENGTH for x, words in _MEANINGS.items() if own in stems(words)}
    if not found and own not in known and len(word) >= _SHORTEST_RESPELT:
        scorer = rapidfuzz.distance.OSA.distance
        near = rapidfuzz.process.extract(own, [*known], scorer=scorer, score_cutoff=1)
        found = {x: _RESPELT_STRENGTH for x, _, _ in near if x[0] == own[0] and len(x) > 4}
    return found | {own: 1.0}
