"""Puts causes into a few lines for a chat, and keeps count of all that they cite."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from typing import Any

from attrs import Factory, define

from rulec import ir
from rulec.diagnostics import listed
from rulec.engine.codec import json_words
from rulec.engine.facts import Fact, Ruling
from rulec.engine.rulings import in_words, ruling_json, ruling_text
from rulec.engine.trace import Announcement, Effect, Evaluation, Step
from rulec.explain.adjustments import adjustment_sum
from rulec.explain.provenance import Cause, Provenance, entry_of, mentions, number_of
from rulec.runtime import show

_MOST_GROUPS = 8
_MOST_NUMBERS = 12
_LONGEST_CHAIN = 3
_LONGEST_LIST = 6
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

    def to_json(self) -> dict[str, Any]:
        return {
            "lines": self.lines,
            "clauses": self.clauses,
            "amendments": self.amendments,
            "entries": sorted(self.entries),
            "rulings": [ruling_json(each) for each in self.rulings],
        }


class Renderer:
    def __init__(self, provenance: Provenance) -> None:
        self._trail = provenance
        self._ruleset = provenance.ruleset
        self._told = Explanation()
        self._facts = {each.fact.id: each for each in provenance.run.steps if each.fact}

    def done(self) -> Explanation:
        self._told.lines += map(ruling_text, self._told.rulings)
        return self._told

    def say(self, text: str, depth: int = 0) -> None:
        self._told.lines.append("  " * depth + " ".join(text.split()))

    def cite(self, *origins: ir.Origin) -> str:
        for origin in origins:
            _keep(self._told.clauses, origin.clause)
            if origin.amendment:
                _keep(self._told.amendments, origin.amendment)
        amended = {each.clause for each in origins if each.amendment}
        cited = (each.citation for each in origins if each.amendment or each.clause not in amended)
        return "; ".join(dict.fromkeys(cited))

    def note_ruling(self, ruling: Ruling) -> None:
        _keep(self._told.rulings, ruling)

    def heading(self, fact: Fact) -> str:
        """Such as `Entry 12 (game.csv, row 13): a card is stacked: (Jim Kelly, Bills, QB)`."""
        _keep(self._told.entries, fact.id)
        place = f" ({fact.place})" if fact.place else ""
        return f"Entry {fact.id}{place}: {fact.words}"

    def causes(self, causes: Sequence[Cause], depth: int) -> None:
        """Effects that say the same share a line."""
        groups: dict[object, list[Cause]] = {}
        for cause in causes:
            effect, grounds = cause.effect, self._grounds(cause.effect)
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

    def step(self, entry: Step, depth: int, states: Collection[str] = ()) -> None:
        """What one step worked out, did to `states`, and announced."""
        effects = [each for each in entry.effects if each.state in states][:_MOST_GROUPS]
        grounds = [evaluation for effect in effects for evaluation in self._grounds(effect)]
        notable = (each for each in entry.all_evaluations() if each.ruling or each.adjustments[1:])
        for words in dict.fromkeys(
            self.evaluation(each) for each in notable if each not in grounds
        ):
            self.say(words, depth)
        for effect in effects:
            self.say(f"{self.effect(effect)} ({self.cite(effect.origin)})", depth)
            self._because(effect, depth + 1)
        self._announce(entry.announcements, depth)

    def steps_in_brief(self, entries: Sequence[Step], states: Collection[str]) -> None:
        effects = [each for entry in entries for each in entry.effects if each.state in states]
        told = [f"{self.effect(each)} ({self._cited(each)})" for each in effects]
        if told:
            self.say("; ".join(told[:_MOST_GROUPS]), 1)
        for evaluation in (each for entry in entries for each in entry.all_evaluations()):
            if evaluation.ruling:
                self.note_ruling(evaluation.ruling)

    def clause(self, clause: ir.Clause) -> None:
        """A clause's text, and the entries at which it acted."""
        from rulec.engine.examples import prose_of

        prose = prose_of(self._trail.run.tracer.rules)
        _keep(self._told.clauses, clause.id)
        amended = f", as amended in {listed(clause.amended_by, 'and')}" if clause.amended_by else ""
        self.say(f"{clause.id} {clause.title}{amended}")
        for paragraph in clause.paragraphs:
            is_ours = paragraph.standing in ("reading", "house rule")
            self.say(f"{paragraph.standing.capitalize()}: " * is_ours + prose[paragraph], 1)
        numbers = {
            number_of(entry)
            for entry in self._trail.run.steps
            for origin in [e.origin for e in entry.effects]
            + [r.origin for r in entry.all_evaluations()]
            if origin and origin.clause == clause.id
        }
        self._told.entries += numbers - {0, *self._told.entries}
        at = listed(map(str, sorted(numbers)), "and", _MOST_NUMBERS)
        self.say(f"It was applied at entries {at}." if at else "It was not applied in this game.")

    def effect(self, effect: Effect, with_state: bool = True) -> str:
        state, value = self._ruleset.state[effect.state], effect.value
        whose = _brief(effect.key[0]) if effect.key else ""
        name = f"the {state.name} of {whose}" if whose else f"the {state.name}"
        if effect.operation in ("add", "subtract"):
            amount = f"{value if effect.operation == 'add' else -value:+}".replace("-", "−")
            return f"{amount} to {name}" if with_state else amount
        if effect.operation == "reset":
            return f"{name} is reset"
        if effect.operation != "set":
            return f"{_brief(value)} {'leaves' if effect.operation == 'remove' else 'joins'} {name}"
        if state.is_flag:
            thing, _, flag = state.name.rpartition(" is ")
            return f"{whose or f'the {thing}'}: {'' if value else 'not '}{flag}"
        return f"{name} is {_brief(value)}"

    def evaluation(self, evaluation: Evaluation) -> str:
        definition = self._ruleset.definition.get(evaluation.name)
        if definition is None:
            words = (
                f"the {evaluation.name} of {show(evaluation.subject)} is {show(evaluation.value)}"
            )
        elif evaluation.adjustments:
            self.cite(*(step.origin for step in evaluation.adjustments))
            return f"the {definition.name}: {adjustment_sum(evaluation)}"
        else:
            words = in_words(
                definition, evaluation.subject, evaluation.value, capital=False, say=_brief
            )
        cited = [self.cite(evaluation.origin)] if evaluation.origin else []
        if evaluation.ruling:
            self.note_ruling(evaluation.ruling)
            cited.append(f"by ruling {evaluation.ruling.id}")
        return f"{words} ({', '.join(cited)})" if cited else words

    def _group(self, group: Sequence[Cause], depth: int, with_state: bool) -> None:
        effect, count = group[0].effect, len(group)
        name, grounds = self._ruleset.state[effect.state].name, self._grounds(effect)
        words, cited = self.effect(effect, with_state), self._cited(effect)
        if effect.operation in ("add", "subtract"):
            words += f" × {count}" * (count > 1) + "".join(
                f", {self._name(e)}" for e in grounds[:1]
            )
        elif effect.operation in _OF_LISTS and (count > 1 or not entry_of(effect.value)):
            words = (
                f"{count} {'taken from' if effect.operation == 'remove' else 'added to'} the {name}"
            )
            cited = self.cite(*(each.effect.origin for each in group))
        elif count > 1:
            words = f"the {name} is {_brief(effect.value)} × {count}"
        else:
            self.say(f"{words} ({self.cite(effect.origin)}): {self.entries(group)}", depth)
            self._because(effect, depth + 1)
            if type(effect.value) is bool:
                self._call_for(group[0], grounds, depth + 1)
            return
        self.say(f"{words} ({cited}): {self.entries(group)}", depth)

    def _call_for(self, cause: Cause, grounds: Sequence[Evaluation], depth: int) -> None:
        """What was announced of the matter that put one of several out."""
        if grounds and grounds[0].value != next(iter(cause.effect.key), None):
            matter = show(grounds[-1].subject)
            self._announce(
                [each for each in cause.entry.announcements if matter in each.text][:1], depth
            )

    def _announce(self, announcements: Sequence[Announcement], depth: int) -> None:
        for announcement in announcements[:_MOST_GROUPS]:
            _keep(self._told.clauses, announcement.clause)
            self.say(f"“{announcement.text.strip()}” ({announcement.clause})", depth)

    def _name(self, evaluation: Evaluation) -> str:
        return self._ruleset.definition[evaluation.name].name

    def _cited(self, effect: Effect) -> str:
        grounds = self._grounds(effect)
        cited = self.cite(effect.origin, *(each.origin for each in grounds if each.origin))
        return cited + "".join(f", by ruling {each.ruling.id}" for each in grounds if each.ruling)

    def _because(self, effect: Effect, depth: int) -> None:
        for place, evaluation in enumerate(self._grounds(effect)):
            self.say(f"{'and' if place else 'since'} {self.evaluation(evaluation)}", depth)

    def _grounds(self, effect: Effect) -> list[Evaluation]:
        """The definitions that gave an effect its value or subject, else the last looked at."""
        definitions = [each for each in effect.because if each.name in self._ruleset.definition]
        for wanted in (effect.value, *effect.key):
            for evaluation in reversed(definitions):
                if (
                    type(wanted) is type(evaluation.value) is not bool
                    and wanted == evaluation.value
                ):
                    return list(_chain(evaluation))[:_LONGEST_CHAIN]
        if effect.operation != "set" or type(effect.value) is not bool:
            return []
        weighed = [each for each in definitions if each.subject and type(each.value) is not bool]
        return [each for each in weighed[-2:] if each.subject == weighed[-1].subject]

    def _note_rulings(self, cause: Cause) -> None:
        """Also those made when the record that this step moves came into the game."""
        evaluations = [each for evaluation in cause.effect.because for each in evaluation.walk()]
        number = number_of(cause.entry)
        if (arrival := self._facts.get(number)) and any(map(entry_of, arrival.arguments)):
            evaluations += arrival.all_evaluations()
        for evaluation in evaluations:
            if evaluation.ruling:
                self.note_ruling(evaluation.ruling)

    def entries(self, causes: Sequence[Cause]) -> str:
        numbers = list(dict.fromkeys(number_of(each.entry) for each in causes))
        for number in numbers:
            _keep(self._told.entries, number)
        if len(numbers) > 1:
            return f"entries {listed(map(str, numbers), 'and', _MOST_NUMBERS)}"
        entry, own = causes[0].entry, self._facts.get(numbers[0])
        fact = own.fact if own and any(map(entry_of, own.arguments)) else None
        if fact and any(each is entry for each in self._trail.steps_of(fact.id)):
            return f"entry {fact.id} ({json_words(fact.arguments)})"
        if entry.fact:
            return f"entry {numbers[0]}, {entry.fact.words}"
        return f"when {entry.input}" + (f", after entry {entry.after}" if entry.after else "")


def _chain(evaluation: Evaluation) -> Iterator[Evaluation]:
    """A definition, then the one that it took its value from, and so on."""
    yield evaluation
    value = evaluation.value
    if evaluation.adjustments or (evaluation.ruling and evaluation.ruling.is_override):
        return
    for inner in reversed(evaluation.because):
        is_source = mentions(inner.value, value) and (inner.value == value or type(value) is str)
        # A named number adds nothing to the line above it, unless it has a story of its own.
        is_news = (
            inner.subject
            or inner.because
            or inner.ruling
            or (inner.origin and inner.origin.amendment)
        )
        if is_source and is_news:
            yield from _chain(inner)
            return


def _brief(value: Any) -> str:
    if entry_of(value):
        return f"entry {entry_of(value)}"
    if type(value) is tuple:
        return listed(map(_brief, value), "and", _LONGEST_LIST) or "none"
    return show(value)


def _keep(items: list[Any], item: Any) -> None:
    if item and item not in items:
        items.append(item)
