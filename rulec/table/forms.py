"""An input as a form: a field for each value that it takes."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from rulec import ir
from rulec.diagnostics import problem
from rulec.engine.codec import IDENTITY, BadValue, Json, is_blank
from rulec.engine.facts import Fact
from rulec.entries.completion import clean_card
from rulec.entries.prefixes import all_values
from rulec.entries.slots import read_value, record_of, slots_of
from rulec.live.board import cell_text
from rulec.live.live_game import LiveGame
from rulec.runtime import show

Form = Mapping[str, str]

_PREFIX = "value:"


class Field(NamedTuple):
    name: str
    label: str
    value: str
    is_date: bool
    suggestions: Sequence[str]


def fields_of(ruleset: ir.Ruleset, input: ir.Input, fact: Fact | None = None) -> list[Field]:
    given = values_of(ruleset, fact) if fact else {}
    return [
        Field(
            _PREFIX + slot.name,
            slot.name,
            _typed(given.get(slot.name)),
            slot.type.present == ir.DATE,
            [show(each) for each in all_values(ruleset, slot.type.core) or ()],
        )
        for slot in slots_of(ruleset, input)
    ]


def values_of(ruleset: ir.Ruleset, fact: Fact) -> dict[str, Json]:
    """What was entered, by the names and in the order of the input's form."""
    if (input := ruleset.input.get(fact.input)) is None:
        return dict(fact.arguments)
    given = fact.arguments
    if record_of(ruleset, input):
        record = given.get(input.event.parameters[0].name)
        given = record if isinstance(record, dict) else {}
    return {slot.name: given[slot.name] for slot in slots_of(ruleset, input) if slot.name in given}


def fact_from(live: LiveGame, input: ir.Input, form: Form) -> Fact:
    given: dict[str, Json] = {}
    is_record = record_of(live.ruleset, input) is not None
    for slot in slots_of(live.ruleset, input):
        if text := form.get(_PREFIX + slot.name, "").strip():
            try:
                value = read_value(live.run, slot.type, text)
            except BadValue as error:
                raise problem(str(error), place=slot.name) from None
            if not (is_record and is_blank(slot.type, value)):
                given[slot.name] = value
    if is_record:
        fact = Fact(input.name, {input.event.parameters[0].name: given})
        return clean_card(live.run, fact, live.catalogue)
    return Fact(input.name, given)


def input_in(live: LiveGame, form: Form) -> ir.Input:
    input = live.ruleset.input.get(form.get("input", ""))
    if input is None or input.manner == "automatic":
        raise problem(f"There is no input `{form.get('input', '')}`.")
    return input


def number_in(form: Form, name: str) -> int:
    text = form.get(name, "")
    if not (text.isascii() and text.isdecimal() and len(text) < 10):
        raise problem(f"The {name} must be a whole number.")
    return int(text)


def _typed(value: Json) -> str:
    if isinstance(value, dict) and IDENTITY in value:
        return f"entry {value[IDENTITY]}"
    return cell_text(value)
