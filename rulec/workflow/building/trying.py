"""Tries a built rule on one case, which the dealer can change, under the rules before and after."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from rulec import ir
from rulec.compiler import CompiledRules
from rulec.diagnostics import problem
from rulec.engine.codec import BadValue
from rulec.engine.examples.running import run_example
from rulec.engine.moments import Aftermath, Moment, Probe, watching
from rulec.engine.tracer import Place
from rulec.english import capitalised, whole_number
from rulec.runtime import Value
from rulec.serialise import Json
from rulec.telling import rules, stories
from rulec.telling.changes import sentence
from rulec.telling.phrasebook import Phrasebook, the
from rulec.versions import Texts
from rulec.workflow.review.effects import first_moments

_MOST_FIELDS = 14


class Field(NamedTuple):
    """Something about the case that can be changed. With no `choices` it is typed."""

    name: str
    label: str
    value: str
    choices: Sequence[str]


class Tryout(NamedTuple):
    """Sentences tell what happens: only `before` the rule, only `after` it, and `anyway`."""

    happening: str
    fields: Sequence[Field]
    before: Sequence[str]
    after: Sequence[str]
    anyway: Sequence[str]


@functools.lru_cache(maxsize=4)
def trier_of(before: Texts, after: Texts) -> Trier | None:
    """There is none if the rule applies in no made-up game."""
    old, new = CompiledRules(before), CompiledRules(after)
    starts = itertools.chain(first_moments(old, new), _where_new_claims_hold(old, new))
    return Trier(Probe(old), Probe(new), start) if (start := next(starts, None)) else None


def _where_new_claims_hold(old: CompiledRules, new: CompiledRules) -> Iterator[Moment]:
    """A rule that only narrows a choice is such a claim. The examples come to it soon enough."""
    claims = (x for x in new.ruleset.definitions if x.predicate)
    ids, probe = {x.id for x in claims} - old.ruleset.definition.keys(), Probe(new)
    for example in new.ruleset.examples if ids else ():
        met: list[Moment] = []
        run_example(new, example, watching(ids, met.append))
        yield from (each for each in met if probe.outcome(each).value)


class Trier:
    def __init__(self, old: Probe, new: Probe, start: Moment) -> None:
        self._old, self._new, self._start = old, new, start
        self._ruleset, self._book, self._codec = (
            new.ruleset,
            Phrasebook(new.ruleset),
            new.tracer.codec,
        )
        self._definition = new.ruleset.definition.get(start.rule)
        events = (each for each in new.ruleset.all_events if each.name == start.rule)
        self._owner: ir.Definition | ir.Event = self._definition or next(events)
        used = ir.with_definitions(new.ruleset, self._owner)
        self._read_fields = {each.name for each in ir.find(used, ir.Field)}

    def tried(self, typed: Mapping[str, str]) -> Tryout:
        """`typed` has what the dealer has put into some of the fields."""
        fields: list[Field] = []
        pairs = zip(ir.locals_of(self._owner.parameters), self._start.subject, strict=True)
        subject = tuple(self._argument(x, y, typed, fields) for x, y in pairs)
        moment, known = self._start._replace(subject=subject), set[Place]()
        # A change may lead the rules to look at more of the state.
        while fresh := [each for each in self._places(moment) if each not in known]:
            known.update(fresh)
            for place, value in self._new.state_in(moment, fresh).items():
                if len(fields) < _MOST_FIELDS and (named := self._named(place)):
                    given = self._field(repr(place), *named, value, typed, fields)
                    moment = moment._replace(state={**moment.state, place: given})
        event = self._owner if isinstance(self._owner, ir.Event) else None
        happening = capitalised(self._book.happening(event)) if event else ""
        was, now = (self._told(each, moment) for each in (self._old, self._new))
        anyway = [each for each in was if each in now]
        before, after = ([x for x in each if x not in anyway] for each in (was, now))
        return Tryout(happening, fields, before, after, anyway)

    def _argument(
        self, local: ir.Local, value: Value, typed: Mapping[str, str], fields: list[Field]
    ) -> Value:
        if local.type.form != "record" or not isinstance(value, tuple):
            return self._field(local.name, the(local.name).text, local.type, value, typed, fields)
        parts = [*value]
        for place, each in enumerate(self._ruleset.record[local.type.name].fields):
            if each.name in self._read_fields:
                about, owner = self._book.of_part(each, [local.type.name]), [the(local.name)]
                label = self._book.claim(about, owner) if about.predicate else f"its {each.name}"
                name = f"{local.name} {each.name}"
                parts[place] = self._field(name, label, each.type, value[place], typed, fields)
        return tuple.__new__(type(value), parts)  # The machine's own class, which names the fields.

    def _field(
        self,
        name: str,
        label: str,
        type: ir.Type,
        value: Value,
        typed: Mapping[str, str],
        fields: list[Field],
    ) -> Value:
        if type.core.form not in ("number", "text", "truth", "kind"):
            return value
        text = typed.get(name, _spelt(value))
        choices = [_spelt(each) for each in self._ruleset.values_of(type)]
        fields.append(Field(name, capitalised(label), text, choices))
        try:
            return self._codec.decode(type, _read(type, text)) if name in typed else value
        except BadValue as error:
            raise problem(f"{capitalised(label)}: {error}") from None

    def _named(self, place: Place) -> tuple[str, ir.Type] | None:
        state = self._ruleset.state.get(place[0])
        if state is None or bool(state.key) != bool(place[1]):
            return None
        about, owners = stories.attribute_at(self._book, place)
        if self._book.is_hidden(about) or (state.key and state.key.form == "record"):
            return None
        label = (
            self._book.claim(about, owners)
            if about.predicate
            else self._book.noun(about, owners).text
        )
        return label, state.type

    def _places(self, moment: Moment) -> list[Place]:
        """The state that makes the case comes first, and then what else the rules look at."""
        if self._definition:
            probes = (x for x in (self._new, self._old) if moment.rule in x.ruleset.definition)
            looked_at = [x for each in probes for x in each.outcome(moment).reads]
        elif found := self._new.aftermath(moment):
            touched = sorted(found.touched, key=repr)
            looked_at = [x for x in touched if not self._is_overwritten(moment, found, x)]
        else:
            looked_at = []
        # A moment that was not shrunk to a case has the whole game's state.
        own = self._start.state if len(self._start.state) <= _MOST_FIELDS else ()
        return [
            each for each in dict.fromkeys((*own, *looked_at)) if each[0] in self._ruleset.state
        ]

    def _is_overwritten(self, moment: Moment, found: Aftermath, place: Place) -> bool:
        """Whether the event sets a place anew, whatever it held, as it does a die."""
        if place not in found.written or not (named := self._named(place)):
            return False
        value = self._new.state_in(moment, [place])[place]
        others = [value + 1] if type(value) is int else self._ruleset.values_of(named[1])
        trials = (moment._replace(state={**moment.state, place: x}) for x in others if x != value)
        return all(
            (x := self._new.aftermath(each)) and x.written == found.written for each in trials
        )

    def _told(self, probe: Probe, moment: Moment) -> list[str]:
        book = self._book
        if self._definition and moment.rule not in probe.ruleset.definition:
            is_claim = self._definition.type == ir.TRUTH
            denial = stories.of_definition(book, moment, False, None).claim if is_claim else ""
            return [sentence(denial or "the rules do not say")]
        if self._definition:
            found = probe.outcome(moment)
            if found.question or found.fault:
                return [
                    sentence(f"this is {rules.LEFT_OPEN}" if found.question else "this cannot be")
                ]
            return [sentence(stories.of_definition(book, moment, found.value, None).claim)]
        if all(each.name != moment.rule for each in probe.ruleset.all_events):
            return ["This does not happen."]
        if (after := probe.aftermath(moment)) is None or after.refusal:
            return [after.refusal if after else "This cannot happen now."]
        told = dict.fromkeys((*after.said, *self._changes(moment, after.written)))
        return [*told] or ["Nothing changes."]

    def _changes(self, moment: Moment, written: Mapping[Place, Value]) -> Iterator[str]:
        start = self._new.state_in(moment, written)
        for place, value in written.items():
            named = self._named(place)
            is_plain = named and named[1].core.form != "record"
            if value != start[place] and (is_plain or place[0] == ir.PHASE):
                yield sentence(stories.of_state(self._book, place, value, value).claim)
            elif (
                value != start[place]
                and named
                and isinstance(value, tuple)
                and named[1].form == "list"
            ):
                yield sentence(f"the number of {named[0].removeprefix('the ')} is {len(value)}")


def _spelt(value: Value) -> str:
    if isinstance(value, tuple):
        return ", ".join(map(_spelt, value))
    return "" if value is None else ("no", "yes")[value] if isinstance(value, bool) else str(value)


def _read(type: ir.Type, text: str) -> Json:
    text = text.strip()
    if type.form == "optional":
        return _read(type.item, text) if text else None
    if type.form == "list":
        return [_read(type.item, each) for each in text.split(",") if each.strip()]
    if type == ir.NUMBER:
        return text if (number := whole_number(text or "0")) is None else number
    return text == "yes" if type == ir.TRUTH else text
