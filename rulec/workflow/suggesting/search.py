"""Finds, merges and ranks the rules that fit some rulings, and writes the one that is picked."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from attrs import evolve, frozen

from rulec.compiler import CompiledRules
from rulec.diagnostics import RulecError, problem
from rulec.engine import unparse
from rulec.engine.display import words
from rulec.engine.moments import Moment, Probe, State
from rulec.english import counted
from rulec.serialise import JsonObject
from rulec.storage.game_file import GameFile
from rulec.workflow.drafting import ruling_outcomes
from rulec.workflow.drafting.context import situations_of
from rulec.workflow.drafting.draft import Case, reason_for
from rulec.workflow.drafting.edits import under
from rulec.workflow.drafting.notes import Precedent
from rulec.workflow.drafting.working_draft import WorkingDraft
from rulec.workflow.review.cases import is_tie, tried, value_case
from rulec.workflow.suggesting.formulas import as_ruled, by_formula
from rulec.workflow.suggesting.gap import Answer, Candidate, Gap, Unsettled
from rulec.workflow.suggesting.lots import lot_for
from rulec.workflow.suggesting.rankings import by_ranking, choice_of

_MOST_SHOWN = 12
# With fewer made-up cases, two rules that answer alike may well differ.
_FEWEST_TO_MERGE = 10


@frozen
class Suggestion:
    """`settled` counts those of the `made_up` cases that it answers.

    `contrast` tells of a case in which it parts from the first suggestion for its gap.
    """

    sentence: str
    matter: str
    clause: str
    is_override: bool
    settled: int
    made_up: int
    contrast: str
    precedents: tuple[Precedent, ...]
    reason: str
    changes: str
    given: State

    @property
    def reach(self) -> str:
        if not self.made_up:
            return "No made-up game had such a case."
        verb = "Applies to" if self.is_override else "Settles"
        share = f"{100 * self.settled // self.made_up}%"
        return f"{verb} {share} of {counted(self.made_up, 'such case')} in made-up games."

    def to_json(self, number: int) -> JsonObject:
        return {
            "number": number,
            "rulings": [each.number for each in self.precedents],
            "games": [each.game for each in self.precedents],
            "sentence": self.sentence,
            "clause": self.clause,
            "share": self.settled / self.made_up if self.made_up else None,
            "cases": self.made_up,
            "contrast": self.contrast or None,
        }


class Suggestions(NamedTuple):
    """The rules that are suggested for one definition.

    `left_out` counts the more complicated rules that fit as well.
    """

    matter: str
    found: list[Suggestion]
    left_out: int


def suggestions_for(rules: CompiledRules, cases: Sequence[Case]) -> Iterator[Suggestions]:
    if all(situation.is_private for _, situation in cases):
        message = "This ruling is about something private, and the rules are public."
        raise problem(message, hint="Put it on record as a one-off, which tells nothing of it.")
    for id in dict.fromkeys(each.definition.id for _, each in cases if not each.is_private):
        own = [each for each in cases if each[1].definition.id == id]
        gap = Gap(rules, [situation for _, situation in own])
        ranked = _ranked(gap, list(_candidates(gap)))
        shown = [
            *[x for x in ranked if not x.is_chance][: _MOST_SHOWN - 1],
            *(x for x in ranked if x.is_chance),
        ]
        found = [_suggestion(gap, own, each, shown[0]) for each in shown]
        yield Suggestions(unparse.matter(gap.definition), found, len(ranked) - len(shown))


def pick(draft: WorkingDraft, suggestion: Suggestion) -> None:
    """Adds its logic, its prose and the ruling as an example."""
    name, before = suggestion.sentence.removesuffix("."), draft.compiled()

    def text_with(changes: str) -> str:
        return draft.text_for(draft.amended(changes), name, suggestion.reason)

    after = draft.check(text_with(suggestion.changes))
    moment = _first_moment(draft, suggestion)
    case = value_case(Probe(before), Probe(after), moment, suggestion.clause)
    examples = [each.changes for each in tried(after, [case] if case else []) if each.wordings]
    draft.save(text_with("\n".join([suggestion.changes, *examples])), name, suggestion.precedents)


def _first_moment(draft: WorkingDraft, suggestion: Suggestion) -> Moment:
    """A moment holds a machine's values, which cannot come back from another process."""
    if lapsed := ruling_outcomes.lapsed(suggestion.precedents):
        raise RulecError(evolve(lapsed[0], message="That ruling has been withdrawn.", hint=""))
    first = suggestion.precedents[0]
    game = GameFile.at(Path(first.game))
    situations = situations_of(game.ledger, CompiledRules.of(draft.folder))
    moment = next(each.moment for each in situations if each.ruling.id == first.number)
    return moment._replace(state={**moment.state, **suggestion.given})


def _candidates(gap: Gap) -> Iterator[Candidate]:
    definition = gap.definition
    if not (gap.is_asked and choice_of(definition)):
        yield from list(by_formula(gap)) or as_ruled(gap)
        return
    subject = "A tie" if is_tie(gap.rules.ruleset, definition) else "The choice"
    yield from by_ranking(gap, subject)
    lot, first = lot_for(gap.vocabulary, definition), gap.situations[0]
    options = first.question.options if first.question else None
    drawn = first.answer if lot.is_awaited else list(options or ()).index(first.answer) + 1
    answers = (None,) * len(gap.samples)
    yield Candidate(
        f"{subject} is settled {lot.manner}.",
        9,
        answers,
        lot.changes,
        True,
        {(lot.state, ()): drawn},
    )


def _ranked(gap: Gap, candidates: Sequence[Candidate]) -> list[Candidate]:
    """An override is an exception, so there the rule that changes least comes first."""
    sign = -1 if gap.is_asked else 1
    ranked = sorted(candidates, key=lambda each: (sign * _settled(gap, each), each.complexity))
    if gap.is_asked:
        ranked.sort(key=lambda each: each.complexity)
    if gap.made_up < _FEWEST_TO_MERGE:
        return ranked
    distinct: dict[object, Candidate] = {}
    for each in ranked:
        is_tried = _settled(gap, each) > 0
        distinct.setdefault((each.answers, each.is_chance) if is_tried else each.sentence, each)
    return list(distinct.values())


def _settled(gap: Gap, candidate: Candidate) -> int:
    return sum(each is not Unsettled for each in candidate.answers[len(gap.situations) :])


def _suggestion(
    gap: Gap, cases: Sequence[Case], candidate: Candidate, best: Candidate
) -> Suggestion:
    definition, first = gap.definition, gap.situations[0]
    matter, sentence = unparse.matter(definition), candidate.sentence
    prose = sentence
    if gap.is_asked:
        own = "it" if sentence.lower().startswith(matter.lower()) else matter
        prose = f"Where {own} would be left to the dealer, {sentence[0].lower()}{sentence[1:]}"
    clause = first.ruling.clause
    return Suggestion(
        sentence,
        matter,
        clause,
        not gap.is_asked,
        _settled(gap, candidate),
        gap.made_up,
        _contrast(gap, candidate, best),
        tuple(ruling_outcomes.precedent(game, each.ruling) for game, each in cases),
        "\n\n".join(reason_for(gap.rules, *each) for each in cases),
        f"{under(clause, unparse.prose(prose))}\n{candidate.changes}",
        candidate.given or {},
    )


def _contrast(gap: Gap, candidate: Candidate, best: Candidate) -> str:
    if candidate is best or candidate.is_chance or best.is_chance:
        return ""

    def said(answer: Answer) -> str:
        return "nothing new" if isinstance(answer, type) else words(answer)

    rows = zip(gap.samples, best.answers, candidate.answers, strict=True)
    partings = sorted((x for x in rows if x[1] != x[2]), key=lambda x: Unsettled in x[1:])
    opening = "The rulings cannot tell this from the first."
    if not partings:
        return f"{opening} Nor could the made-up games."
    sample, one, other = partings[0]
    results = f"the first gives {said(one)} and this one gives {said(other)}"
    return f"{opening} For {sample.told}, {results}."
