"""Finds the sentences that a dealer's words fill best, by a beam search over each form's blanks."""

from __future__ import annotations

import contextlib
import heapq
from collections import Counter
from collections.abc import Iterator
from math import inf
from typing import Any, NamedTuple

from rulec.diagnostics import RulecError
from rulec.workflow.building import cues
from rulec.workflow.building.forms import FORMS, Built, built
from rulec.workflow.building.lexicon import Lexicon
from rulec.workflow.building.matching.scoring import HINT, Interpretation, Promise, Scorer, strength
from rulec.workflow.building.matching.tokens import Token, tokens_of
from rulec.workflow.building.parts import Workbench
from rulec.workflow.building.patch import Patch
from rulec.workflow.building.sentence import Blank, Impossible, Option, Sentence, Unfilled

_BEAM, _BRANCHES, _GUESSES = 24, 8, 3
_MOST_SHOWN, _MOST_CHECKED, _MOST_ALIKE, _LONGEST = 5, 7, 2, 220
_MARGIN = 0.8
"""How far behind the best a sentence may score, and still be offered."""
_SLACK, _COMMON = 0.4, 0.45
_FITTING = 0.45
"""The least that the best sentence must score, as a share of the typed words' weight."""


class Offer(NamedTuple):
    """`unused` are the typed words that the sentence has no place for."""

    built: Built
    unused: list[str]


class Offers(NamedTuple):
    """If nothing `fits`, those that are `found` are only the nearest."""

    found: list[Offer]
    fits: bool


def matches(lexicon: Lexicon, typed: str, most: int = _MOST_SHOWN) -> Offers:
    """Each offer is compiled, so asking for fewer is quicker."""
    if not (tokens := tokens_of(typed, lexicon.frequencies)):
        return Offers([], False)
    scorer = Scorer(tokens, lexicon.frequencies, lexicon.units)
    readings: list[Interpretation] = []
    for form in FORMS:
        floor = max((x.score for x in readings), default=-inf) - _MARGIN - _SLACK
        readings += _readings(lexicon, scorer, form, floor)
    found, checked, best = dict[str, Offer](), Counter[object](), None
    for reading in sorted(readings, key=lambda each: -each.score):
        is_enough = len(found) == most or checked.total() == _MOST_CHECKED
        if is_enough or (best and reading.score < best.score - _MARGIN):
            break
        subject = reading.form, next(filter(None, reading.answers.values()), "")
        if checked[subject] < _MOST_ALIKE and _rests_on_the_rules(scorer, reading):
            checked[subject] += 1
            whole = built(lexicon, reading.form, reading.answers)
            if not whole.obstacle and (best is None or len(whole.text) <= _LONGEST):
                found.setdefault(whole.text, Offer(whole, _unused(scorer, reading)))
                best = best or reading
    return Offers([*found.values()], best is not None and best.score >= _FITTING * scorer.total)


def likeliest_first(lexicon: Lexicon, typed: str, blank: Blank) -> list[tuple[Option[Any], bool]]:
    """Orders a blank's options, and tells for each whether the typed words point to it."""
    tokens: list[Token] = []
    with contextlib.suppress(RulecError):
        tokens = tokens_of(typed, lexicon.frequencies)
    gains = [sum(x.weight * strength(x, each.cue) for x in tokens) for each in blank.options]
    pairs = sorted(zip(blank.options, gains, strict=True), key=lambda x: x[0].cost - x[1])
    return [(option, gain > HINT) for option, gain in pairs]


def _readings(
    lexicon: Lexicon, scorer: Scorer, name: str, floor: float
) -> Iterator[Interpretation]:
    """Yields those that have come to their end, or to a blank that they cannot pass.

    It drops any that would score under the `floor` even with all the words that are left.
    """
    form = FORMS[name]
    start = scorer.start(name, form.cue, form.cost)
    beam = [start] if any(start.credits) or not form.needs_cue else []
    while beam:
        following: list[Interpretation] = []
        for reading in beam:
            sentence = Sentence(reading.answers, is_sketch=True)
            try:
                with contextlib.suppress(Unfilled):
                    form.fill(Workbench(sentence, Patch(lexicon.vocabulary), lexicon))
            except (Impossible, RulecError):
                continue
            if sentence.open:
                following += _answers(scorer, reading, sentence.open)
            else:
                yield (whole := scorer.finished(reading))
                floor = max(floor, whole.score - _MARGIN - _SLACK)
        hopeful = (x for x in following if x.score + scorer.total - scorer.earned(x) >= floor)
        beam = heapq.nlargest(_BEAM, hopeful, key=scorer.prospect)


def _answers(scorer: Scorer, reading: Interpretation, blank: Blank) -> Iterator[Interpretation]:
    if blank.about != reading.promise.blank:
        reading = reading._replace(promise=Promise())
    yield from heapq.nlargest(_BRANCHES, scorer.heard(reading, blank), key=scorer.prospect)
    yield scorer.unanswered(reading, blank)
    if blank.is_structural and not blank.default:
        likely = heapq.nsmallest(_GUESSES, blank.options, key=lambda x: x.cost - scorer.echo(x.cue))
        yield from (scorer.guessed(reading, blank, each) for each in likely)


def _rests_on_the_rules(scorer: Scorer, reading: Interpretation) -> bool:
    """Whether it has more to go on than new names, numbers and the like."""
    pairs = zip(scorer.tokens, reading.credits, strict=True)
    return any(x.is_known and x.stems and not x.is_operator and y for x, y in pairs)


def _unused(scorer: Scorer, reading: Interpretation) -> list[str]:
    pairs = zip(scorer.tokens, reading.credits, strict=True)
    left = (x for x, credit in pairs if credit <= HINT and x.weight > _COMMON)
    return [cues.SPOKEN.get(each.word, each.word) for each in left if each.word != cues.OR]
