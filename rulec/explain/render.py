"""Renders causes as short lines, and collects the clauses, entries and rulings that they cite."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from typing import TypeVar

from attrs import Factory, define

from rulec import ir
from rulec.engine.display import brief, compact, entry_of, owned, statement
from rulec.engine.facts import Fact, Ruling
from rulec.engine.prose import prose_of
from rulec.engine.rulings import ruling_json, ruling_text
from rulec.engine.trace import Announcement, Effect, Evaluation, Step
from rulec.english import listed, signed
from rulec.explain.adjustments import adjustment_sum
from rulec.explain.provenance import Cause, Provenance, number_of
from rulec.serialise import JsonObject

T = TypeVar("T")

_MOST_GROUPS = 8
_MOST_NUMBERS = 12
_LONGEST_CHAIN = 3
_OF_LISTS = ("append", "extend", "remove")


@define
class Explanation:
    """`lines` is cut short to fit a chat. `clauses`, `entries` and `rulings` are not."""

    lines: list[str] = Factory(list)
    clauses: list[str] = Factory(list)
    amendments: list[str] = Factory(list)
    entries: list[int] = Factory(list)
    rulings: list[Ruling] = Factory(list)

    def __str__(self) -> str:
        return "\n".join(self.lines)

    def to_json(self) -> JsonObject:
        return {
            "lines": self.lines,
            "clauses": self.clauses,
            "amendments": self.amendments,
            "entries": sorted(self.entries),
            "rulings": [ruling_json(each) for each in self.rulings],
        }


class Renderer:
    def __init__(self, provenance: Provenance) -> None:
        self._provenance = provenance
        self._ruleset = provenance.ruleset
        self._explanation = Explanation()
        self._facts = {each.fact.id: each for each in provenance.run.steps if each.fact}

    def done(self) -> Explanation:
        self._explanation.lines += map(ruling_text, self._explanation.rulings)
        return self._explanation

    def say(self, text: str, depth: int = 0) -> None:
        self._explanation.lines.append("  " * depth + " ".join(text.split()))

    def cite(self, *origins: ir.Origin) -> str:
        for origin in origins:
            _keep(self._explanation.clauses, origin.clause)
            if origin.amendment:
                _keep(self._explanation.amendments, origin.amendment)
        amended = {each.clause for each in origins if each.amendment}
        cited = (each.citation for each in origins if each.amendment or each.clause not in amended)
        # A bare figure would be taken for part of what it follows.
        return "; ".join(f"clause {x}" if x[0].isdigit() else x for x in dict.fromkeys(cited))

    def note_ruling(self, ruling: Ruling) -> None:
        _keep(self._explanation.rulings, self._provenance.run.shown_ruling(ruling))

    def heading(self, fact: Fact) -> str:
        """Such as `Entry 12 (game.csv, row 13): a card is stacked: (Jim Kelly, Bills, QB)`."""
        _keep(self._explanation.entries, fact.id)
        place = f" ({fact.place})" if fact.place else ""
        return f"Entry {fact.id}{place}: {fact.words}"

    def causes(self, causes: Sequence[Cause], depth: int) -> None:
        """Effects that say the same share a line."""
        groups: dict[object, list[Cause]] = {}
        for cause in causes:
            effect, grounds = cause.effect, _grounds(cause.effect)
            self._note_rulings(cause)
            self._cited(effect)
            key = None if effect.key and entry_of(effect.key[0]) else effect.key
            is_listed = effect.operation in _OF_LISTS
            sort = effect.operation if is_listed else (effect.origin, effect.value)
            cited = tuple(each.ruling.id if each.ruling else each.origin for each in grounds)
            groups.setdefault((effect.state, key, sort, () if is_listed else cited), []).append(
                cause
            )
        is_mixed = len({(each.effect.state, each.effect.key) for each in causes}) > 1
        for group in list(groups.values())[:_MOST_GROUPS]:
            self._group(group, depth, is_mixed)
        if rest := [cause for group in list(groups.values())[_MOST_GROUPS:] for cause in group]:
            self.say(f"and {len(rest)} more: {self.entries(rest)}", depth)

    def step(self, step: Step, depth: int, states: Collection[str] = ()) -> None:
        """What one step worked out, did to `states`, and announced."""
        effects = [each for each in step.effects if each.state in states][:_MOST_GROUPS]
        grounds = [evaluation for effect in effects for evaluation in _grounds(effect)]
        notable = (each for each in step.all_evaluations() if each.ruling or each.adjustments[1:])
        for words in dict.fromkeys(
            self.evaluation(each) for each in notable if each not in grounds
        ):
            self.say(words, depth)
        for effect in effects:
            self.say(f"{self.effect(effect)} ({self.cite(effect.origin)})", depth)
            self._because(effect, depth + 1)
        self._announce(step.announcements, depth)

    def steps_in_brief(self, entries: Sequence[Step], states: Collection[str]) -> None:
        effects = [each for step in entries for each in step.effects if each.state in states]
        told = [f"{self.effect(each)} ({self._cited(each)})" for each in effects]
        if told:
            self.say("; ".join(told[:_MOST_GROUPS]), 1)
        for evaluation in (each for step in entries for each in step.all_evaluations()):
            if evaluation.ruling:
                self.note_ruling(evaluation.ruling)

    def clause(self, clause: ir.Clause) -> None:
        """A clause's text, and the entries at which it acted."""
        prose = prose_of(self._provenance.run.tracer.rules)
        _keep(self._explanation.clauses, clause.id)
        amended = f", as amended in {listed(clause.amended_by, 'and')}" if clause.amended_by else ""
        self.say(f"{clause.id} {clause.title}{amended}")
        for paragraph in clause.paragraphs:
            self.say(paragraph.labelled(prose[paragraph]), 1)
        numbers = {
            number_of(step)
            for step in self._provenance.run.steps
            for origin in [e.origin for e in step.effects]
            + [r.origin for r in step.all_evaluations()]
            if origin and origin.clause == clause.id
        }
        self._explanation.entries += numbers - {0, *self._explanation.entries}
        at = listed(map(str, sorted(numbers)), "and", _MOST_NUMBERS)
        self.say(f"It was applied at entries {at}." if at else "It was not applied in this game.")

    def effect(self, effect: Effect, with_state: bool = True) -> str:
        state, value = self._ruleset.state[effect.state], effect.value
        name = owned(state.name, effect.key, brief)
        if effect.operation in ("add", "subtract") and isinstance(value, int):
            amount = signed(value if effect.operation == "add" else -value)
            return f"{amount} to {name}" if with_state else amount
        if effect.operation == "reset":
            return f"{name} is reset"
        if effect.operation != "set":
            return f"{brief(value)} {'leaves' if effect.operation == 'remove' else 'joins'} {name}"
        if claim := state.predicate:
            whose = brief(effect.key[0]) if effect.key else ""
            return f"{whose or f'the {claim.subject}'}: {'' if value else 'not '}{claim.word}"
        return f"{name} is {brief(value)}"

    def evaluation(self, evaluation: Evaluation) -> str:
        definition = self._ruleset.definition.get(evaluation.name)
        if definition and evaluation.adjustments:
            self.cite(*(step.origin for step in evaluation.adjustments))
            return f"the {definition.name}: {adjustment_sum(evaluation)}"
        words = statement(
            definition or evaluation.name, evaluation.subject, evaluation.value, brief
        )
        cited = [self.cite(evaluation.origin)] if evaluation.origin else []
        if evaluation.ruling:
            self.note_ruling(evaluation.ruling)
            cited.append(f"by ruling {evaluation.ruling.id}")
        return f"{words} ({', '.join(cited)})" if cited else words

    def _group(self, group: Sequence[Cause], depth: int, with_state: bool) -> None:
        effect, count = group[0].effect, len(group)
        name, grounds = self._ruleset.state[effect.state].name, _grounds(effect)
        words, cited = self.effect(effect, with_state), self._cited(effect)
        if effect.operation in ("add", "subtract"):
            words += f" × {count}" if count > 1 else ""
            words += f", {self._name(grounds[0])}" if grounds else ""
        elif effect.operation in _OF_LISTS and (count > 1 or not entry_of(effect.value)):
            words = (
                f"{count} {'taken from' if effect.operation == 'remove' else 'added to'} the {name}"
            )
            cited = self.cite(*(each.effect.origin for each in group))
        elif count > 1:
            words = f"the {name} is {brief(effect.value)} × {count}"
        else:
            self.say(f"{words} ({self.cite(effect.origin)}): {self.entries(group)}", depth)
            self._because(effect, depth + 1)
            if type(effect.value) is bool:
                self._announce(_announcement_of(group[0], grounds), depth + 1)
            return
        self.say(f"{words} ({cited}): {self.entries(group)}", depth)

    def _announce(self, announcements: Sequence[Announcement], depth: int) -> None:
        for announcement in announcements[:_MOST_GROUPS]:
            _keep(self._explanation.clauses, announcement.clause)
            self.say(f"“{announcement.text.strip()}” ({announcement.clause})", depth)

    def _name(self, evaluation: Evaluation) -> str:
        definition = self._ruleset.definition.get(evaluation.name)
        return definition.name if definition else evaluation.name

    def _cited(self, effect: Effect) -> str:
        grounds = _grounds(effect)
        cited = self.cite(effect.origin, *(each.origin for each in grounds if each.origin))
        return cited + "".join(f", by ruling {each.ruling.id}" for each in grounds if each.ruling)

    def _because(self, effect: Effect, depth: int) -> None:
        for place, evaluation in enumerate(_grounds(effect)):
            self.say(f"{'and' if place else 'since'} {self.evaluation(evaluation)}", depth)

    def _note_rulings(self, cause: Cause) -> None:
        """Notes the rulings, with those made when the record that it moves came into play."""
        evaluations = [each for evaluation in cause.effect.because for each in evaluation.walk()]
        number = number_of(cause.step)
        if (arrival := self._facts.get(number)) and any(map(entry_of, arrival.arguments)):
            evaluations += arrival.all_evaluations()
        for evaluation in evaluations:
            if evaluation.ruling:
                self.note_ruling(evaluation.ruling)

    def entries(self, causes: Sequence[Cause]) -> str:
        numbers = list(dict.fromkeys(number_of(each.step) for each in causes))
        for number in numbers:
            _keep(self._explanation.entries, number)
        if len(numbers) > 1:
            return f"entries {listed(map(str, numbers), 'and', _MOST_NUMBERS)}"
        step, own = causes[0].step, self._facts.get(numbers[0])
        fact = own.fact if own and any(map(entry_of, own.arguments)) else None
        if fact and any(each is step for each in self._provenance.steps_of(fact.id)):
            return f"entry {fact.id} ({compact(fact.arguments)})"
        if step.fact:
            return f"entry {numbers[0]}, {step.fact.words}"
        return f"when {step.input}" + (f", after entry {step.after}" if step.after else "")


def _grounds(effect: Effect) -> list[Evaluation]:
    """The definitions that supplied an effect's value or else its key.

    A yes or no is set outright, so its grounds are the last matter that its conditions weighed.
    """
    for source in effect.sources:
        if not source.is_cell and type(source.value) is not bool:
            return list(_chain(source))[:_LONGEST_CHAIN]
    if effect.operation != "set" or type(effect.value) is not bool:
        return []
    weighed = [each for each in effect.because if each.subject and not each.is_cell]
    weighed = [each for each in weighed if type(each.value) is not bool]
    return [each for each in weighed[-2:] if each.subject == weighed[-1].subject]


def _chain(evaluation: Evaluation) -> Iterator[Evaluation]:
    """An evaluation, then the one that supplied its value, and so on."""
    yield evaluation
    if evaluation.adjustments or (source := evaluation.source) is None:
        return
    if isinstance(evaluation.value, tuple) and source.value != evaluation.value:
        return  # A longer list that this one was only picked from.
    # A named number adds nothing to the line above it, unless it has a story of its own.
    is_amended = source.origin and source.origin.amendment
    if source.subject or source.because or source.ruling or is_amended:
        yield from _chain(source)


def _announcement_of(cause: Cause, grounds: Sequence[Evaluation]) -> list[Announcement]:
    """Where the grounds favour another key: the next announcement, if it shares a condition."""
    if not grounds or (grounds[0].value,) == cause.effect.key:
        return []
    place = next(at for at, each in enumerate(cause.step.effects) if each is cause.effect)
    later = [each for each in cause.step.announcements if each.effects_before > place]
    return [each for each in later[:1] if not set(each.because).isdisjoint(cause.effect.because)]


def _keep(items: list[T], item: T) -> None:
    if item and item not in items:
        items.append(item)
