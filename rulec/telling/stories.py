"""Tells one case: what is so beforehand, what happens, and what comes of it."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from rulec import ir
from rulec.engine.moments import Moment, Outcome
from rulec.engine.tracer import Place
from rulec.english import joined, listed
from rulec.runtime import Value
from rulec.telling.changes import sentence
from rulec.telling.expressions import Teller
from rulec.telling.phrasebook import Describable, Noun, Phrasebook, filled
from rulec.telling.rules import LEFT_OPEN, said_with

_MOST_FACTS = 7
_SAME, _NEW = ", as before", ", which was not so before"


class Result(NamedTuple):
    """`claim` says how it is now, and `contrast` says so beside how it `was`."""

    what: str
    was: str
    now: str
    claim: str
    contrast: str


class Story(NamedTuple):
    """`settings` are adverbials, and `given` and `happening` clauses."""

    settings: Sequence[str]
    given: Sequence[str]
    happening: str
    results: Sequence[Result]
    moment: Moment | None = None

    def __str__(self) -> str:
        given = [*self.given]
        if len(given) > _MOST_FACTS:
            # The facts about those whom the result names are the ones that explain it.
            said = " ".join(each.contrast for each in self.results)
            near = [x for x in given if any(y[0].isupper() and y in said for y in x.split()[1:3])]
            told = (near or given)[: _MOST_FACTS - 1]
            given = [*told, f"so on for {len(given) - len(told)} more such facts"]
        supposed = [sentence(f"suppose that {joined(given)}")] if given else []
        results = [each.contrast for each in self.results]
        first = [self.happening, f"then {results[0]}"] if self.happening else results[:1]
        opening = ", ".join([*self.settings, first[0]])
        return " ".join([*supposed, *map(sentence, [opening, *first[1:], *results[1:]])])

    @property
    def circumstances(self) -> str:
        """Tells all but what comes of it, as in `when a card is played, while the score is 3`."""
        given = f"while {listed(self.given, 'and', _MOST_FACTS)}" if self.given else ""
        opening = " ".join([f"when {self.happening}" if self.happening else "", *self.settings])
        return ", ".join(filter(None, (opening.strip(), given)))

    @property
    def title(self) -> str:
        """A claim that holds under the new rules, whatever they once were."""
        claim = " ".join([self.results[0].claim, *self.settings])
        conditions = [*filter(None, [self.happening]), *self.given]
        return f"{claim} when {joined(conditions)}" if conditions else claim


def story(book: Phrasebook, moment: Moment, results: Sequence[Result]) -> Story:
    ruleset, settings, given = book.ruleset, list[str](), list[str]()
    for (id, key), value in moment.state.items():
        if id == ir.PHASE:
            settings += [book.phases([str(value)])] if moment.rule not in ruleset.input else []
        elif not book.is_hidden(attribute := book.of_state(ruleset.state[id])):
            template = "" if key or value is False else book.phrase(attribute).qualifier
            if template and not isinstance(value, dict):
                settings.append(filled(template, {ir.VALUE: book.value_of(attribute, value)}))
            else:
                given += _facts(book, (id, key), value)
    event = next((x for x in ruleset.all_events if x.name == moment.rule), None)
    if event is None:
        return Story(settings, given, "", results, moment)
    pairs = zip(event.parameters, moment.subject, strict=True)
    happening = book.happening(event, [book.value(x.type, y) for x, y in pairs])
    return Story([x for x in settings if x not in happening], given, happening, results, moment)


def of_definition(book: Phrasebook, moment: Moment, value: Value, was: Outcome | None) -> Result:
    """With no outcome that it `was`, the definition is new."""
    definition = book.ruleset.definition[moment.rule]
    owners = [
        book.value(x.type, y) for x, y in zip(definition.parameters, moment.subject, strict=True)
    ]
    attribute = book.of_definition(definition)
    if was and (was.question or was.fault):
        result = result_of(book, attribute, owners, value, value)
        earlier = LEFT_OPEN if was.question else "not possible"
        return result._replace(
            was=earlier, contrast=f"{result.claim}. Until now, that was {earlier}"
        )
    result = result_of(book, attribute, owners, was.value if was else value, value)
    return result if was else result._replace(was="", contrast=result.claim)


def of_state(book: Phrasebook, place: Place, was: Value, now: Value) -> Result:
    if place[0] == ir.PHASE:
        old, new = (
            "the game ends" if x == ir.GAME_OVER else f"play moves on to the {x}"
            for x in (was, now)
        )
        return Result("what comes next", old, new, new, new + (_SAME if old == new else _NEW))
    return result_of(book, *attribute_at(book, place), was, now)


def result_of(
    book: Phrasebook, attribute: Describable, owners: Sequence[Noun], was: Value, now: Value
) -> Result:
    old, new = (book.value_of(attribute, each) for each in (was, now))
    if attribute.type == ir.TRUTH:
        claim, what = (
            book.claim(attribute, owners, bool(now)),
            f"whether {book.claim(attribute, owners)}",
        )
        return Result(what, old.text, new.text, claim, claim + (_SAME if was == now else _NEW))
    figure = book.figure(attribute, was) if type(was) is int else old.text
    instead = _SAME if was == now else f", not {figure}"
    claim, contrast = (said_with(Teller(book), attribute, owners, new, x) for x in ("", instead))
    return Result(book.noun(attribute, owners).text, old.text, new.text, claim, contrast)


def attribute_at(book: Phrasebook, place: Place) -> tuple[Describable, list[Noun]]:
    state = book.ruleset.state[place[0]]
    return book.of_state(state), [book.value(*x) for x in book.ruleset.keys_of(state, place[1])]


def in_plain_words(message: str) -> str:
    """A machine's messages quote rule text, and speak of `nothing`."""
    message = re.sub(
        r"`([^`]*)` is nothing here, but the rule needs a value",
        r"they need \1, and there is none",
        message,
    )
    return re.sub(r'"([^"]*)"', r"“\1”", message.replace("`", ""))


def _facts(book: Phrasebook, place: Place, value: Value | Mapping[Value, Value]) -> list[str]:
    if isinstance(value, Mapping):
        return [x for key, each in value.items() for x in _facts(book, (place[0], (key,)), each)]
    attribute, owners = attribute_at(book, place)
    return [result_of(book, attribute, owners, value, value).claim]
