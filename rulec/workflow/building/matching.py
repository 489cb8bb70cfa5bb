"""Finds the sentences that a dealer's words fill best, by a beam search over each form's blanks.

Each answer earns credit for the typed words that point to it, and a word counts once. What an
answer says beyond those words costs a little, and so does each blank that is left or guessed.
"""

from __future__ import annotations

import contextlib
import functools
import heapq
import itertools
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from rulec.diagnostics import RulecError
from rulec.english import singular
from rulec.workflow.building import cues
from rulec.workflow.building.cues import Cue, Token, tokens_of
from rulec.workflow.building.forms import FORMS, Built, built
from rulec.workflow.building.lexicon import Lexicon
from rulec.workflow.building.parts import Build
from rulec.workflow.building.plan import Plan
from rulec.workflow.building.sentence import GAP, Blank, Impossible, Option, Sentence, Unfilled

_BEAM, _BRANCHES, _GUESSES, _MOST_SHOWN, _MOST_TRIED = 24, 8, 3, 5, 7
_HINT, _OUT_OF_PLACE, _PROMISE, _COMMON = 0.3, 0.5, 0.9, 0.6
_UNSAID, _MOST_UNSAID, _WHOLE_NAME, _FIRST_WORD, _ECHO = 0.28, 0.7, 0.12, 0.35, 0.3
_SCATTERED, _UNUSED, _TO_COME = 0.2, 0.5, 0.5
_STEP, _OPTIONAL, _LEFT_EMPTY, _CUT_SHORT, _GUESSED = 0.05, 0.25, 0.3, 0.05, 0.45
_MARGIN, _FITTING, _MOST_ALIKE, _LONGEST = 0.8, 0.45, 2, 220
_BEHIND = {1: 1.0, -1: 0.8, 2: 0.7, 3: 0.6, -2: 0.5}
"""How surely `not` or `unless` speaks of the word that stands so many places after it."""


class Match(NamedTuple):
    """`unused` are the typed words that the sentence has no place for."""

    built: Built
    unused: list[str]
    score: float


class Matches(NamedTuple):
    """If nothing `fits`, those that are `found` are only the nearest."""

    found: list[Match]
    fits: bool


class _Reading(NamedTuple):
    """Some answers, with the credit that each token has earned, and the blank that earned it."""

    form: str
    answers: Mapping[str, str]
    credits: tuple[float, ...]
    takers: tuple[str, ...]
    score: float
    optional: tuple[str, ...] = ()
    """The blanks that it fills, and need not have."""
    promise: tuple[str, float] = ("", 0.0)
    """A blank whose answer leads on to typed words, and the credit that those would bring."""


def matches(lexicon: Lexicon, typed: str) -> Matches:
    tokens = tokens_of(typed, lexicon.frequencies)
    if not tokens:
        return Matches([], False)
    search = _Search(lexicon, tokens)
    readings = sorted((x for form in FORMS for x in search.readings(form)), key=lambda x: -x.score)
    readings = [x for x in readings if search.rests_on_the_rules(x)]
    found, kinds, best = dict[str, Match](), Counter[object](), None
    for reading in readings:
        kind = reading.form, *[x for x in reading.answers.values() if x][:1]
        if len(found) == _MOST_SHOWN or kinds.total() == _MOST_TRIED:
            break
        if kinds[kind] < _MOST_ALIKE and (best is None or reading.score >= best.score - _MARGIN):
            kinds[kind] += 1
            if not (whole := built(lexicon, reading.form, reading.answers)).obstacle:
                if best and len(whole.text) > _LONGEST:
                    continue
                found.setdefault(whole.text, Match(whole, search.unused(reading), reading.score))
                best = best or reading
    total = sum(each.weight for each in tokens)
    return Matches([*found.values()], best is not None and search.earned(best) >= _FITTING * total)


def likeliest_first(lexicon: Lexicon, typed: str, blank: Blank) -> list[tuple[Option[Any], bool]]:
    """Orders a blank's options, and tells for each whether the typed words point to it."""
    tokens: list[Token] = []
    with contextlib.suppress(RulecError):
        tokens = tokens_of(typed, lexicon.frequencies)
    gains = [sum(x.weight * _strength(x, each.cue) for x in tokens) for each in blank.options]
    pairs = sorted(zip(blank.options, gains, strict=True), key=lambda x: x[0].cost - x[1])
    return [(option, gain > _HINT) for option, gain in pairs]


class _Search:
    def __init__(self, lexicon: Lexicon, tokens: Sequence[Token]) -> None:
        self._lexicon, self._tokens = lexicon, tokens
        self._echo = functools.cache(self._echo_of)
        self._stems = frozenset(x for each in tokens for x in each.stems)

    def readings(self, form: str) -> Iterator[_Reading]:
        """Yields those that have come to their end, or to a blank that they cannot pass."""
        count = len(self._tokens)
        start = _Reading(form, {}, (0.0,) * count, ("",) * count, -FORMS[form].cost)
        credits = [_strength(each, FORMS[form].cue) for each in self._tokens]
        beam = [self._credited(start, "form", credits)]
        beam = beam if any(credits) or not FORMS[form].needs_cue else []
        while beam:
            following: list[_Reading] = []
            for reading in beam:
                with contextlib.suppress(Impossible, RulecError):
                    if (blank := self._open_blank(reading)) is None:
                        yield reading._replace(score=reading.score - self._flaws(reading))
                    else:
                        following += self._answered(reading, blank)
            beam = heapq.nlargest(_BEAM, following, key=self._prospect)

    def earned(self, reading: _Reading) -> float:
        return sum(x.weight * y for x, y in zip(self._tokens, reading.credits, strict=True))

    def rests_on_the_rules(self, reading: _Reading) -> bool:
        """Whether it has more to go on than new names, numbers and the like."""
        pairs = zip(self._tokens, reading.credits, strict=True)
        return any(x.is_known and x.stems and not x.is_operator and y for x, y in pairs)

    def unused(self, reading: _Reading) -> list[str]:
        pairs = zip(self._tokens, reading.credits, strict=True)
        left = (x for x, credit in pairs if not credit and x.weight > cues.LIGHT_WEIGHT)
        return [cues.SPOKEN.get(each.word, each.word) for each in left]

    def _prospect(self, reading: _Reading) -> float:
        """Later blanks will take most of the words that are left, so greed alone must not win."""
        return (
            reading.score
            - _TO_COME * (self.earned(reading) + reading.promise[1])
            + reading.promise[1]
        )

    def _flaws(self, reading: _Reading) -> float:
        """A rare word that is left out changes the sense, and so do scattered words."""
        pairs = [*zip(self._tokens, reading.credits, strict=True)]
        unused = sum(x.weight**3 for x, y in pairs if y <= _HINT)
        takers = zip(reading.takers, pairs, strict=True)
        parts = [
            " ".join(x.split()[:2])
            for x, (token, credit) in takers
            if credit > _COMMON < token.weight
        ]
        runs = [part for part, _ in itertools.groupby(parts) if part != "form"]
        idle = sum(not any(x.startswith(name) for x in reading.takers) for name in reading.optional)
        return _UNUSED * (unused + 2 * idle) + _SCATTERED * (len(runs) - len(set(runs)))

    def _open_blank(self, reading: _Reading) -> Blank | None:
        sentence = Sentence(reading.answers, is_sketch=True)
        with contextlib.suppress(Unfilled):
            FORMS[reading.form].fill(Build(sentence, Plan(self._lexicon.vocabulary), self._lexicon))
        return sentence.open

    def _answered(self, reading: _Reading, blank: Blank) -> Iterator[_Reading]:
        """Yields the best answers that typed words point to, and then the default or guesses."""
        is_kept = blank.about == reading.promise[0]
        reading = reading if is_kept else reading._replace(promise=("", 0.0))
        chosen = [self._chosen(reading, blank, x) for x in blank.options if self._is_heard(x)]
        offers = [*chosen, *self._typed(reading, blank)]
        least = self.earned(reading) + (0 if blank.is_needed else _HINT)
        gaining = [x for x in offers if self.earned(x) > least or x.promise[0] == blank.name]
        yield from heapq.nlargest(_BRANCHES, gaining, key=self._prospect)
        if blank.default:
            pairs = zip(self._tokens, reading.credits, strict=True)
            is_due = blank.default == GAP and any(not x.stems and not y for x, y in pairs)
            usual = _with(reading, blank, blank.default, 0)
            yield usual._replace(promise=(blank.name, _PROMISE)) if is_due else usual
            return
        yield _with(
            reading,
            blank,
            "",
            _LEFT_EMPTY * blank.is_needed * (1.5 if blank.role == "condition" else 1)
            + _CUT_SHORT * blank.is_structural,
        )
        for each in heapq.nsmallest(
            _GUESSES, blank.options, key=lambda x: x.cost - self._echo(x.cue)
        ):
            if blank.is_structural or each.cost < 0:
                cost = _GUESSED + each.cost - self._echo(each.cue)
                yield _with(reading, blank, each.value, max(cost, 0) + _STEP)

    def _rarity(self, stem: str) -> float:
        return cues.rarity(stem, self._lexicon.frequencies)

    def _is_heard(self, option: Option[Any]) -> bool:
        cue = option.cue
        return option.is_novel or not all(
            map(self._stems.isdisjoint, (cue.main, cue.near, cue.ahead))
        )

    def _echo_of(self, cue: Cue) -> float:
        """Words that another blank has taken still make a guess likelier."""
        return _GUESSED * max((len(x & self._stems) / len(x) for x in cue.names), default=0) ** 2

    def _chosen(self, reading: _Reading, blank: Blank, option: Option[Any]) -> _Reading:
        cue, tokens = option.cue, self._tokens
        credits = [self._credit(reading, blank, cue, place) for place in range(len(tokens))]
        # A word that is said twice is there for two blanks.
        gains = [x - y for x, y in zip(credits, reading.credits, strict=True)]
        for place, token in enumerate(tokens):
            twins = [n for n, x in enumerate(tokens) if x.word == token.word]
            credits[place] *= place == max(twins, key=gains.__getitem__)
        free = {
            stem
            for each, credit in zip(tokens, reading.credits, strict=True)
            if credit < _COMMON or each.weight < _COMMON
            for stem in each.stems
        }
        misfits = (
            min(_MOST_UNSAID, _UNSAID * sum(map(self._rarity, x - free)))
            or -_WHOLE_NAME * (len(x) - 1)
            for x in cue.names
            if x & free
        )
        is_led_to = not cue.ahead.isdisjoint(free)
        cost = option.cost + min(
            misfits, default=_UNSAID * (0.3 if is_led_to else 1) * bool(cue.names)
        )
        cost -= _ECHO * self._echo(cue)
        # What a sentence is about is said first.
        first = next((n for n, x in enumerate(tokens) if x.is_known and not x.is_operator), 0)
        is_subject = not reading.answers or blank.name == "who 0"
        cost -= _FIRST_WORD * credits[first] * is_subject * (credits[first] > _COMMON)
        cost += _STEP * (option.value != blank.default) + _OPTIONAL * (not blank.is_needed)
        found = self._credited(_with(reading, blank, option.value, cost), blank.name, credits)
        due = (
            each.weight * (_PROMISE - credit)
            for each, credit in zip(tokens, found.credits, strict=True)
            if (option.is_novel and not each.is_known) or not cue.ahead.isdisjoint(each.stems)
        )
        promise = max(due, default=0)
        found = found._replace(optional=found.optional + (blank.name,) * (not blank.is_needed))
        return found._replace(promise=(blank.name, promise) if promise > _HINT else ("", 0.0))

    def _typed(self, reading: _Reading, blank: Blank) -> Iterator[_Reading]:
        places = range(len(self._tokens))
        for place, each in enumerate(self._tokens if blank.box == "number" else ()):
            if each.number is not None and reading.credits[place] < _COMMON:
                credit = self._fit(reading, blank, place) * self._placed(each, blank)
                answered = _with(reading, blank, str(each.number), 0)
                yield self._credited(answered, blank.name, [credit * (n == place) for n in places])
        is_name = blank.box == "name"
        for start, end in self._new_names(reading.form == "choice") if is_name else ():
            name = singular(" ".join(each.word for each in self._tokens[start:end]))
            answered = _with(reading, blank, name, -_WHOLE_NAME * (end - start - 1))
            yield self._credited(answered, blank.name, [start <= n < end for n in places])

    def _credit(self, reading: _Reading, blank: Blank, cue: Cue, place: int) -> float:
        token = self._tokens[place]
        strength = _strength(token, cue) * self._placed(token, blank)
        if not strength or token.word not in (cues.NOT, cues.UNLESS, cues.OR):
            return strength
        if place == 0 and token.word == cues.NOT and blank.role == "condition":
            return 0
        near = (y for x, y in _BEHIND.items() if self._taker(reading, place + x, blank.about))
        return strength * max(near, default=_HINT * (not blank.about or token.word != cues.NOT))

    def _fit(self, reading: _Reading, blank: Blank, place: int) -> float:
        """A number belongs with the unit after it, and with the comparison before it."""
        tokens = self._tokens
        is_beside = any(self._taker(reading, place + x, blank.about) for x in (1, -1, -2))
        if place and tokens[place - 1].word in (*cues.RELATIONS, cues.TIMES):
            taker = reading.takers[place - 1]
            is_compared = taker == (f"{blank.about} how" if blank.role == "condition" else "way")
            return (1 if is_beside else 0.9) if is_compared else 0
        if tokens[place].is_ordinal:
            return float(blank.role == "condition" and self._taker(reading, place + 1, blank.about))
        if blank.role == "condition":
            is_count = reading.answers.get(f"{blank.about} how") == "is at least"
            is_likely = is_count or bool(tokens[place].clause)
            return 0.95 if is_beside and is_likely else 0.6 if is_beside or is_likely else 0.3
        is_bound = reading.answers.get("way", "").startswith("at ")
        return 0 if blank.default or is_bound else 1 if is_beside else 0.85

    def _placed(self, token: Token, blank: Blank) -> float:
        """What follows `when` or `if` is no effect, and only what follows `when` is the moment."""
        if blank.role == "moment" and any(each.clause == "when" for each in self._tokens):
            return 1 if token.clause == "when" else _OUT_OF_PLACE
        is_effect = blank.role == "effect" and not blank.about
        return _OUT_OF_PLACE if token.clause and is_effect else 1

    def _taker(self, reading: _Reading, place: int, name: str) -> bool:
        """Whether a token went to the blank of this name, or to one that hangs on it."""
        taker = reading.takers[place] if 0 <= place < len(self._tokens) else ""
        return bool(name) and (taker == name or taker.startswith(f"{name} "))

    def _new_names(self, takes_one_more: bool) -> Iterator[tuple[int, int]]:
        """Yields each run of words that the rules do not know, as its start and its end."""
        unknown = [not each.is_known for each in self._tokens] + [False]
        for start in (n for n, x in enumerate(unknown) if x and not (n and unknown[n - 1])):
            yield start, (end := unknown.index(False, start))
            following = self._tokens[end : end + 1]
            if takes_one_more and following and following[0].word.isalpha():
                yield start, end + 1

    def _credited(self, reading: _Reading, name: str, credits: Sequence[float]) -> _Reading:
        pairs = [*zip(reading.credits, credits, strict=True)]
        takers = (name if y > x else old for old, (x, y) in zip(reading.takers, pairs, strict=True))
        after = reading._replace(credits=tuple(map(max, pairs)), takers=tuple(takers))
        return after._replace(score=reading.score + self.earned(after) - self.earned(reading))


def _with(reading: _Reading, blank: Blank, value: str, cost: float) -> _Reading:
    return reading._replace(
        answers={**reading.answers, blank.name: value}, score=reading.score - cost
    )


def _strength(token: Token, cue: Cue) -> float:
    found = (y * (1 if x in cue.main else _HINT * (x in cue.near)) for x, y in token.stems.items())
    return max(found, default=0)
