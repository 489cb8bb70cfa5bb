"""A dealer's typed words as tokens, each with what a shallow parse tells of its place.

The grammar and the synonyms here are English, and no game's.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

import rapidfuzz

from rulec.diagnostics import problem
from rulec.english import NUMBER_WORDS
from rulec.workflow.building.cues import (
    IDLE,
    NOT,
    OR,
    PARTICLES,
    UNLESS,
    stem,
    stems,
)
from rulec.workflow.building.matching.idioms import plainly

MOST_WORDS = 40

_LIGHT_WORDS = """
    always automatically
    get gets got give gives given go goes take takes allowed counts come comes keep keeps can
    may receive receives happen happens become becomes stay stays used use broken decided settled
"""
_LIGHT = frozenset(_LIGHT_WORDS.split())
_AWARDING = stems(
    "score worth gain get give earn add lose cost start receive award take plus minus"
)
"""After one of these verbs, a bare number is what the rule gives or takes."""
_AUXILIARIES = frozenset(("is", "are", "do", "does", "can", "may", "must", "should", "will"))
_BEFORE_A_NAME = frozenset(("a", "an", "to", "be", "can", "may", "with", "for"))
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
    "missed": "miss fail failed unsuccessful",
    "good": "made successful",
    "second": "two",
    "choose": "choice option may can try",
    "may": "can allowed",
    "note": "track write mark",
    "score": "worth",
    "must": "always forced mandatory compulsory",
}
_OTHER_CUES = """
    instead majority share several cap limit floor lot coin random flip alphabetical even regardless
    again same time count tally fact
    must whether before after already earlier nothing exactly many announce
"""
_SYNONYMS = "end finish close", "start begin", "win winner won", "die dice roll", "score point"
_COMMON, _VERB_WEIGHT = 0.5, 0.55
_SYNONYM_STRENGTH, _RESPELT_STRENGTH, LIGHT_WEIGHT, _SHORTEST_RESPELT = 0.75, 0.85, 0.3, 5


class Token(NamedTuple):
    """`stems` has how surely it stands for each. One that is not `known` is in no cue.

    `clause` is the word that opens the clause that it stands in, if any, and `lead` has the idle
    words before it. The number that `is_amount` is what the sentence gives or takes. The word that
    `is_head` is what the sentence is about. One that `may_name` something stands where a noun can.
    """

    word: str
    stems: Mapping[str, float]
    weight: float
    number: int | None = None
    is_ordinal: bool = False
    is_known: bool = True
    clause: Literal["", "if", "when"] = ""
    lead: tuple[str, ...] = ()
    is_amount: bool = False
    is_head: bool = False
    may_name: bool = False

    @property
    def is_operator(self) -> bool:
        return self.word.startswith("<")

    @property
    def is_cardinal(self) -> bool:
        return self.number is not None and not self.is_ordinal


def tokens_of(typed: str, frequencies: Mapping[str, int]) -> list[Token]:
    """`frequencies` counts the cues that hold each stem. A common word weighs less."""
    text = " ".join(typed.casefold().replace("’", "'").replace("<", " ").split())
    if len(text.split()) > MOST_WORDS or len(text) > 20 * MOST_WORDS:
        raise problem(f"Say it in {MOST_WORDS} words or fewer.", hint="Take one rule at a time.")
    tokens = [*_tokens(plainly(text), frequencies)]
    amount, head, names = _amount(tokens), _head(tokens), set(_names(tokens))
    return [
        x._replace(is_amount=n == amount, is_head=n == head, may_name=n in names)
        for n, x in enumerate(tokens)
    ]


def rarity(stem: str, frequencies: Mapping[str, int]) -> float:
    return max(LIGHT_WEIGHT, 1 / (1 + frequencies.get(stem, 0) / 20))


def _tokens(text: str, frequencies: Mapping[str, int]) -> Iterator[Token]:
    pattern = r"<\w+>|(?<!\w)-?\d{1,3}(?:,\d{3})+|(?<!\w)-\d+|\w+-of-\w+|[^\W_]+|[,:;]"
    words, lead = re.findall(pattern, text), list[str]()
    clause: Literal["", "if", "when"] = ""
    for place, word in enumerate(words):
        if word in ("if", "when", "whenever", UNLESS):
            # With nothing to close it, a condition that comes first cannot be told from the rest.
            is_closed = place > 0 or not {",", "then"}.isdisjoint(words)
            clause = "" if not is_closed else "when" if word.startswith("when") else "if"
        elif word in (",", ":", ";", "then"):
            clause = ""
        if word in IDLE or word in ",:;":
            lead.append(word)
        else:
            token = _token(word, frequencies)._replace(clause=clause, lead=(*lead,))
            if (after := "".join(words[place + 1 : place + 2])) in (*PARTICLES, "be"):
                token = _followed(token, after, frequencies)
            yield token._replace(weight=LIGHT_WEIGHT) if lead[-1:] == ["any"] else token
            lead = []


def _followed(token: Token, after: str, known: Collection[str]) -> Token:
    """`down by` is not `down`, and what `can be` done is nobody's choice."""
    if after == "be":
        return token._replace(stems={stem("chance"): 1.0}) if token.word in _AUXILIARIES else token
    if (whole := f"{stem(token.word)} {after}") not in known:
        return token
    own = {x: _SYNONYM_STRENGTH * y for x, y in token.stems.items()}
    return token._replace(stems=own | {whole: 1.0}, weight=1.0, is_known=True)


def _amount(tokens: Sequence[Token]) -> int | None:
    is_due = False
    for place, each in enumerate(tokens):
        is_bare = not (place and tokens[place - 1].is_operator) and not each.clause
        if is_due and is_bare and each.is_cardinal and {"on", "in", "of"}.isdisjoint(each.lead):
            return place
        is_due |= not each.clause and not _AWARDING.isdisjoint(stems(each.word))
    return None


def _head(tokens: Sequence[Token]) -> int | None:
    """That is the verb that is denied, as in `kickers are not wild`, or else the first word."""
    known = [n for n, x in enumerate(tokens) if x.is_known and x.stems and not x.is_operator]
    for place, each in enumerate(tokens[1:], 1):
        before = (tokens[place - 1].word, *each.lead)[-1]
        if each.word == NOT and before in _AUXILIARIES and not each.clause:
            known = [n for n in known if n > place and tokens[n].word not in _LIGHT] or known
    return next(iter(known), None)


def _names(tokens: Sequence[Token]) -> Iterator[int]:
    """A word that the rules do not know is a name in the subject, a condition or an object.

    So are any two that open the sentence before a common noun, as in `short print cards`.
    """
    if len(opening := tokens[:3]) == 3 and opening[2].weight < _COMMON:
        is_plain = all(x.word.isalpha() and x.number is None for x in opening)
        if is_plain and not (opening[1].lead or opening[2].lead or opening[2].word in _LIGHT):
            yield from (0, 1)
    has_had_verb = is_in_name = False
    for place, each in enumerate(tokens):
        before = ((tokens[place - 1].word if place else ""), *each.lead)[-1]
        has_had_verb |= not _AUXILIARIES.isdisjoint(each.lead)
        is_placed = not has_had_verb or bool(each.clause) or before in _BEFORE_A_NAME
        is_in_name = is_placed or (is_in_name and not each.lead)
        if is_in_name and not each.is_known and not each.word.endswith("ly"):
            yield place
        has_had_verb |= each.word in _LIGHT or (place > 0 and stem(each.word) in _AWARDING)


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
    weight = min(weight, _VERB_WEIGHT) if word == "worth" else weight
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
