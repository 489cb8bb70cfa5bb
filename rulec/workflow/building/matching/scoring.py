"""Scores a reading: some answers to a form, held against the words that a dealer typed.

An answer earns credit for each word that points to it, and a word counts once. What the answer says
beyond those words costs, and so does each blank that is guessed or left. The unit of every weight
is one rare word that is fully accounted for.
"""

from __future__ import annotations

import functools
import heapq
import itertools
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from rulec.english import singular
from rulec.workflow.building import cues
from rulec.workflow.building.cues import Cue, stems
from rulec.workflow.building.matching.tokens import Token, rarity
from rulec.workflow.building.sentence import GAP, Blank, Option

HINT = 0.3  # The credit of a word that only hints at an answer
_TAKEN = 0.6  # A word with more credit is taken, and one with less weight is shared
_WORTHWHILE = 0.45  # The least that a part which could be left out must earn
_OUT_OF_PLACE = 0.5  # The credit of a word in the wrong clause
_ENOUGH = 0.7  # How much of its name a condition or a further part needs
_PROMISE = 0.9  # What a word is expected to earn in the blank that an answer leads to
_TO_COME = 0.5  # The share of the other words that later blanks are expected to take

_ANSWER = 0.05
_OPTIONAL = 0.3  # Filling a blank that could be left
_LEFT_EMPTY = {"effect": 0.3, "moment": 0.3, "condition": 0.8, "count": 0.3}
_CUT_SHORT = 0.2  # More for a blank at which the sentence stops
_GUESSED = 0.45
_UNSAID, _MOST_UNSAID = 0.28, 0.7  # For each word of a name that was not typed
_UNUSED = 0.5  # For each typed word that has no place
_IDLE = 1.0  # For an optional answer that ends up with no word
_SCATTERED = 0.2  # For each break in the words of one part

_WHOLE_NAME = 0.12  # For each further word of a name that was typed in full
_FIRST_WORD = 0.35  # What a sentence is about is said first
_ECHO = 0.3  # The share of `echo` that an answer with words of its own gets

_MOST_SCORED = 20
_SCORING = "worth", "score", "scores"

_BEHIND = {1: 1.0, -1: 0.8, 2: 0.7, 3: 0.6, -2: 0.5}
"""How surely `not` or `unless` speaks of the word that stands so many places after it."""


class Promise(NamedTuple):
    """The credit that typed words are expected to bring to the blanks that are about `blank`."""

    blank: str = ""
    credit: float = 0.0


class Interpretation(NamedTuple):
    """For each token there is the credit that it has earned, and the blank that is its taker.

    `optional` has the blanks that it fills, and need not have.
    """

    form: str
    answers: Mapping[str, str]
    credits: tuple[float, ...]
    takers: tuple[str, ...]
    score: float
    optional: tuple[str, ...] = ()
    promise: Promise = Promise()

    def answering(self, blank: Blank, value: str, cost: float) -> Interpretation:
        return self._replace(answers={**self.answers, blank.name: value}, score=self.score - cost)

    def is_taken_by(self, place: int, name: str) -> bool:
        """Whether a token went to the blank of this name, or to one that hangs on it."""
        taker = self.takers[place] if 0 <= place < len(self.takers) else ""
        return bool(name) and (taker == name or taker.startswith(f"{name} "))


class Scorer:
    def __init__(
        self, tokens: Sequence[Token], frequencies: Mapping[str, int], units: frozenset[str]
    ) -> None:
        self.tokens, self._frequencies, self._units = tokens, frequencies, units
        self.total = sum(each.weight for each in tokens)
        self.echo = functools.cache(self._echo)
        self._strengths = functools.cache(lambda cue: [strength(x, cue) for x in tokens])
        self._heard: dict[int, tuple[object, list[Option[Any]]]] = {}
        """By the identity of a menu. Holding each keeps its id from being used again."""
        self._stems = frozenset(x for each in tokens for x in each.stems)
        places = (
            [n for n, x in enumerate(tokens) if x.word == y] for y in {z.word for z in tokens}
        )
        self._twins = [each for each in places if len(each) > 1]
        self._first = next((n for n, x in enumerate(tokens) if x.is_head), 0)

    def start(self, form: str, cue: Cue, cost: float) -> Interpretation:
        empty = Interpretation(form, {}, (0.0,) * len(self.tokens), ("",) * len(self.tokens), -cost)
        return self._credited(empty, "form", [strength(each, cue) for each in self.tokens])

    def earned(self, reading: Interpretation) -> float:
        return sum(x.weight * y for x, y in zip(self.tokens, reading.credits, strict=True))

    def prospect(self, reading: Interpretation) -> float:
        """Ranks unfinished readings, so that one does not win by taking words early."""
        promised = reading.promise.credit
        return reading.score + promised - _TO_COME * (self.earned(reading) + promised)

    def finished(self, reading: Interpretation) -> Interpretation:
        pairs = [*zip(self.tokens, reading.credits, strict=True)]
        unused = sum(x.weight**3 for x, y in pairs if y <= HINT and x.word != cues.OR)
        idle = sum(not any(x.startswith(name) for x in reading.takers) for name in reading.optional)
        takers = zip(reading.takers, pairs, strict=True)
        parts = (x.split()[:2] for x, (y, credit) in takers if min(credit, y.weight) > _TAKEN)
        runs = [" ".join(part) for part, _ in itertools.groupby(parts) if part != ["form"]]
        flaws = _UNUSED * unused + _IDLE * idle + _SCATTERED * (len(runs) - len(set(runs)))
        return reading._replace(score=reading.score - flaws)

    def heard(self, reading: Interpretation, blank: Blank) -> Iterator[Interpretation]:
        """Yields each answer that gains by the typed words, or that leads on to some."""
        if blank.is_further and not any({"and", ","} & {*x.lead} for x in self.tokens):
            return
        least = self.earned(reading) + (0 if blank.is_needed else _WORTHWHILE)
        chosen = (self._chosen(reading, blank, x) for x in self._hopeful(reading, blank))
        for each in (*chosen, *self._numbers(reading, blank), *self._names(reading, blank)):
            if self.earned(each) > least or each.promise.blank == blank.name:
                yield each

    def unanswered(self, reading: Interpretation, blank: Blank) -> Interpretation:
        """Takes a blank's default, or leaves it empty."""
        if not blank.default:
            cost = _LEFT_EMPTY[blank.role] * blank.is_needed + _CUT_SHORT * blank.is_structural
            return reading.answering(blank, "", cost)
        pairs = zip(self.tokens, reading.credits, strict=True)
        opens_a_box = blank.default == GAP and any(x.number is not None and not y for x, y in pairs)
        cost = next((x.cost for x in blank.options if x.value == blank.default), 0)
        usual = reading.answering(blank, blank.default, cost)
        return usual._replace(promise=Promise(blank.name, _PROMISE)) if opens_a_box else usual

    def guessed(self, reading: Interpretation, blank: Blank, option: Option[Any]) -> Interpretation:
        cost = max(_GUESSED + option.cost - self.echo(option.cue), 0)
        return reading.answering(blank, option.value, cost + _ANSWER)

    def _echo(self, cue: Cue) -> float:
        """Words that another blank has taken still make an answer likelier."""
        return _GUESSED * max((len(x & self._stems) / len(x) for x in cue.names), default=0) ** 2

    def _hopeful(self, reading: Interpretation, blank: Blank) -> list[Option[Any]]:
        """The options that are worth scoring, by what each could gain at best."""
        if id(options := blank.options) not in self._heard:
            self._heard[id(options)] = options, [*filter(self._is_heard, options)]
        pairs = [*zip(self.tokens, reading.credits, strict=True)]
        free = {x for each, credit in pairs if credit < _PROMISE for x in each.stems}

        def hope(option: Option[Any]) -> float:
            found = zip(pairs, self._strengths(option.cue), strict=True)
            gain = sum(x.weight * (now - was) for (x, was), now in found if now > was)
            leads_on = option.is_novel or not free.isdisjoint(option.cue.ahead)
            return gain + _PROMISE * leads_on - option.cost + self.echo(option.cue)

        heard = self._heard[id(options)][1]
        return heard if len(heard) <= _MOST_SCORED else heapq.nlargest(_MOST_SCORED, heard, hope)

    def _is_heard(self, option: Option[Any]) -> bool:
        if option.cue.needed and self._stems.isdisjoint(option.cue.needed):
            return False
        stems = option.cue.main, option.cue.near, option.cue.ahead
        return option.is_novel or not all(map(self._stems.isdisjoint, stems))

    def _chosen(self, reading: Interpretation, blank: Blank, option: Option[Any]) -> Interpretation:
        cue, credits = option.cue, self._credits(reading, blank, option.cue)
        free = self._free(reading)
        cost = option.cost + self._misfit(cue, free) - _ECHO * self.echo(cue)
        coverage = self._coverage(cue, free)
        if (blank.role == "condition" or not blank.is_needed) and coverage < _ENOUGH:
            # One word of a longer name is no reason to add a part to a sentence.
            credits = [min(each, HINT) * (not cue.names) for each in credits]
        elif blank.role == "moment" or not reading.answers:
            credits = [each * min(1, _OUT_OF_PLACE + coverage) for each in credits]
            said = max((self._weight(each & free) for each in cue.names), default=0)
            cost += _GUESSED * (blank.role == "moment" and said < _WORTHWHILE)
        cost += _ANSWER * (option.value != blank.default) + _OPTIONAL * (not blank.is_needed)
        if blank.is_subject or not reading.answers:
            is_named = coverage == 1 and credits[self._first] == HINT  # By a narrower synonym.
            gain = credits[self._first] - reading.credits[self._first]
            cost -= _FIRST_WORD * (gain > _TAKEN or is_named)
        found = self._credited(reading.answering(blank, option.value, cost), blank.name, credits)
        due = (
            each.weight * (_PROMISE - credit)
            for each, credit in zip(self.tokens, found.credits, strict=True)
            if (option.is_novel and each.may_name) or not cue.ahead.isdisjoint(each.stems)
        )
        promise = Promise(blank.name, max(due, default=0))
        return found._replace(
            optional=found.optional + (blank.name,) * (not blank.is_needed),
            promise=promise if promise.credit > HINT else Promise(),
        )

    def _credits(self, reading: Interpretation, blank: Blank, cue: Cue) -> list[float]:
        """A word that is said twice is there for two blanks, so each takes only one."""
        strengths = enumerate(self._strengths(cue))
        credits = [x and x * self._share(reading, blank, place) for place, x in strengths]
        for twins in self._twins:
            best = max(twins, key=lambda place: credits[place] - reading.credits[place])
            for place in twins:
                credits[place] *= place == best
        return credits

    def _share(self, reading: Interpretation, blank: Blank, place: int) -> float:
        """How much of a word can go to this blank, by where it stands."""
        token = self.tokens[place]
        credit = self._placed(token, blank)
        if token.word not in (cues.NOT, cues.UNLESS, cues.OR):
            return credit
        if token.word == cues.OR:
            sides = reading.takers[max(place - 1, 0) : place + 2 : 2]
            return credit * (all(sides) and len(set(sides)) == 2)
        if place == 0 and token.word == cues.NOT and blank.role == "condition":
            return 0
        near = (y for x, y in _BEHIND.items() if reading.is_taken_by(place + x, blank.about))
        return credit * max(near, default=HINT * (not blank.about or token.word != cues.NOT))

    def _free(self, reading: Interpretation) -> set[str]:
        pairs = zip(self.tokens, reading.credits, strict=True)
        return {x for each, y in pairs if min(y, each.weight) < _TAKEN for x in each.stems}

    def _coverage(self, cue: Cue, free: set[str]) -> float:
        """The share of its best-fitting name that was typed."""
        return max((self._weight(x & free) / self._weight(x) for x in cue.names), default=0)

    def _weight(self, words: frozenset[str]) -> float:
        return sum(rarity(each, self._frequencies) for each in words)

    def _misfit(self, cue: Cue, free: set[str]) -> float:
        """Costs the best-fitting name by its words that were not typed, or are taken."""

        def misfit(name: frozenset[str]) -> float:
            unsaid = self._weight(name - free)
            return min(_MOST_UNSAID, _UNSAID * unsaid) or -_WHOLE_NAME * (len(name) - 1)

        is_led_to = bool((cue.ahead & free).difference(cues.RELATIONS))
        unnamed = _UNSAID * (HINT if is_led_to else 1) * bool(cue.names)
        return min((misfit(each) for each in cue.names if each & free), default=unnamed)

    def _numbers(self, reading: Interpretation, blank: Blank) -> Iterator[Interpretation]:
        for place, each in enumerate(self.tokens if blank.box == "number" else ()):
            is_free = reading.credits[place] < (_TAKEN if each.stems else HINT)
            if each.number is not None and is_free:
                credit = self._fit(reading, blank, place) * self._placed(each, blank)
                share, unit = self._in_units(blank, place)
                is_bounded = blank.role == "count" and self.tokens[place - 1].word in cues.RELATIONS
                own = place, unit, place - 1 if is_bounded else None
                credits = [credit * share * (n in own) for n in range(len(self.tokens))]
                answered = reading.answering(blank, str(each.number), 0)
                yield self._credited(answered, blank.name, credits)

    def _in_units(self, blank: Blank, place: int) -> tuple[float, int | None]:
        """How well a number's unit suits a blank, and the place of that unit if it is the same."""
        unit, wanted = self._unit_of(place), stems(blank.unit)
        if unit is None:
            # What something `is worth` is points.
            is_score = self.tokens[place].is_amount and self.tokens[place - 1].word in _SCORING
            return HINT if is_score and wanted - stems("points") else 1, None
        if not wanted.isdisjoint(self.tokens[unit].stems):
            return 1, unit
        return 1 if blank.role == "count" else 0 if wanted else _ENOUGH, None

    def _unit_of(self, place: int) -> int | None:
        """Finds `yards` in `2 more yards`."""
        for later, each in enumerate(self.tokens[place + 1 : place + 3], place + 1):
            if each.lead or not self.tokens[place].is_cardinal:
                break
            if not self._units.isdisjoint(stems(each.word)):
                return later
            if stems("plus minus").isdisjoint(each.stems):
                break
        return None

    def _fit(self, reading: Interpretation, blank: Blank, place: int) -> float:
        """A number belongs with the unit after it, and with the comparison before it."""
        token, is_condition = self.tokens[place], blank.role == "condition"
        if blank.role == "count":
            later = self.tokens[place + 1 : place + 3]
            is_said = any(not stems("time streak").isdisjoint(x.stems) for x in later)
            return float(is_said or reading.is_taken_by(place + 1, blank.about))
        is_beside = any(reading.is_taken_by(place + x, blank.about) for x in (1, -1, -2))
        if place and self.tokens[place - 1].word in (*cues.RELATIONS, cues.TIMES):
            is_compared = reading.takers[place - 1] == blank.relation
            return (1 if is_beside else 0.9) * is_compared
        if token.is_amount and is_condition:
            return 0
        if token.is_ordinal:
            return float(is_condition and reading.is_taken_by(place + 1, blank.about))
        is_bound = "at " in reading.answers.get(blank.relation, "")
        if is_condition:
            return (HINT, 0.6, 0.95)[is_beside + (is_bound or bool(token.clause))]
        if blank.default or is_bound:
            return 0
        if blank.is_structural:
            return float("on" in token.lead)
        if any(each.is_amount for each in self.tokens):
            return 1 if token.is_amount else _OUT_OF_PLACE
        return 1 if is_beside else 0.85

    def _names(self, reading: Interpretation, blank: Blank) -> Iterator[Interpretation]:
        """A new name is a run of words that the rules do not know, and perhaps the next."""
        tokens = self.tokens if blank.box == "name" else ()
        unknown = [*(each.may_name for each in tokens), False]
        for start in (n for n, x in enumerate(unknown) if x and not (n and unknown[n - 1])):
            end = unknown.index(False, start)
            goes_on = blank.is_compound and any(
                x.stems and x.word.isalpha() and not x.lead for x in tokens[end : end + 1]
            )
            for stop in range(end, end + 1 + goes_on):
                name = _name_of(tokens, start, stop)
                answered = reading.answering(blank, name, -_WHOLE_NAME * (stop - start - 1))
                share = _ENOUGH if all(x.is_known for x in tokens[start:stop]) else 1
                credits = [share * (start <= n < stop) for n in range(len(tokens))]
                yield self._credited(answered, blank.name, credits)

    def _placed(self, token: Token, blank: Blank) -> float:
        """What follows `when` or `if` is no effect, and only what follows `when` is the moment."""
        if blank.role == "moment" and any(each.clause == "when" for each in self.tokens):
            return 1 if token.clause == "when" else _OUT_OF_PLACE
        is_effect = blank.role == "effect" and not blank.about
        return _OUT_OF_PLACE if token.clause and is_effect else 1

    def _credited(
        self, reading: Interpretation, name: str, credits: Sequence[float]
    ) -> Interpretation:
        pairs = [*zip(reading.credits, credits, strict=True)]
        takers = (name if y > x else old for old, (x, y) in zip(reading.takers, pairs, strict=True))
        after = reading._replace(credits=tuple(map(max, pairs)), takers=tuple(takers))
        return after._replace(score=reading.score + self.earned(after) - self.earned(reading))


def _name_of(tokens: Sequence[Token], start: int, stop: int) -> str:
    """Gives `hall-of-famer`, and `blocked punt` for `punts can be blocked`."""
    first, *rest = tokens[start:stop]
    joints = ("-of-" if each.lead == ("of",) else " " for each in rest)
    name = first.word + "".join(x + y.word for x, y in zip(joints, rest, strict=True))
    is_passive = first.lead[-1:] == ("be",) and start == 2 and not rest
    return singular(f"{name} {tokens[0].word}" if is_passive else name)


def strength(token: Token, cue: Cue) -> float:
    """How surely a word points to a cue, from 0 to 1."""
    found = (y * (1 if x in cue.main else HINT * (x in cue.near)) for x, y in token.stems.items())
    return max(found, default=0)
