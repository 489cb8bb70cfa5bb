"""Entries as people type them: values in order, with commas between, or as `name=value`."""

from __future__ import annotations

import csv
from collections.abc import Sequence
from typing import TYPE_CHECKING

from rulec import ir
from rulec.diagnostics import did_you_mean, listed, problem
from rulec.engine.codec import IDENTITY, BadValue, Json, is_blank
from rulec.engine.facts import Fact
from rulec.engine.run import Run
from rulec.entries.completion import clean_card, fields_after

if TYPE_CHECKING:
    from rulec.cards import Catalogue


def read_entry(run: Run, text: str, catalogue: Catalogue | None = None) -> Fact:
    """Reads `a division is opened: AFC East`."""
    name, _, values = text.partition(":")
    inputs = {
        each.name.casefold(): each for each in run.ruleset.inputs if each.manner != "automatic"
    }
    if (input := inputs.get(" ".join(name.casefold().split()))) is None:
        now = listed((f"`{each.name}`" for each in run.accepted()), "and")
        raise problem(
            f"There is no input `{name}`.",
            hint=did_you_mean(name, inputs, f"The game now takes {now}."),
        )
    return read_values(run, input, values, catalogue=catalogue)


def read_values(
    run: Run,
    input: ir.Input,
    text: str,
    over: Fact | None = None,
    catalogue: Catalogue | None = None,
) -> Fact:
    """An input that takes one new record is typed as that record's fields.

    If every value is given by name, those not given are kept from the fact `over`.
    """
    try:
        words = next(csv.reader([text.strip()], skipinitialspace=True), [])
        given = _by_name(run, input, words)
    except (BadValue, csv.Error) as error:
        raise problem(str(error)) from None
    record = record_of(run.ruleset, input)
    if over and all("=" in word for word in words):
        given = (
            fields_after(run.ruleset, record, over, given)
            if record
            else {**over.arguments, **given}
        )
    given = {name: value for name, value in given.items() if value is not None}
    if record is None:
        return Fact(input.name, given)
    blanks = {each.name for each in record.fields if is_blank(each.type, given.get(each.name))}
    fields = {name: value for name, value in given.items() if name not in blanks}
    return clean_card(run, Fact(input.name, {input.event.parameters[0].name: fields}), catalogue)


def _by_name(run: Run, input: ir.Input, words: Sequence[str]) -> dict[str, Json]:
    """`name=` with nothing after it gives None."""
    slots = slots_of(run.ruleset, input)
    given: dict[str, Json] = {}
    for place, word in enumerate(words):
        name, equals, value = word.partition("=")
        slot = _named(slots, name) if equals else slots[place] if place < len(slots) else None
        if slot is None:
            names = listed((each.name for each in slots), "and") or "nothing"
            raise BadValue(f"`{word}` is one value too many: `{input.name}` takes {names}.")
        if given.get(slot.name) is not None:
            raise BadValue(f"`{word}` is a second value for `{slot.name}`.")
        text = (value if equals else word).strip()
        given[slot.name] = read_value(run, slot.type, text) if text else None
    return given


def read_value(run: Run, type: ir.Type, text: str) -> Json:
    """A record that is already in the game is typed as its entry's number."""
    if type.present.form == "record":
        return {IDENTITY: run.tracer.codec.read(ir.NUMBER, text.strip().removeprefix("entry"))}
    return run.tracer.codec.read(type, text)


def record_of(ruleset: ir.Ruleset, input: ir.Input) -> ir.Record | None:
    match input.event.parameters:
        case (ir.Parameter(type=type, options=None),):
            return ruleset.record.get(type.name)
    return None


def slots_of(ruleset: ir.Ruleset, input: ir.Input) -> list[ir.Variable]:
    """What is typed for an input, in order."""
    if record := record_of(ruleset, input):
        order = {name: place for place, name in enumerate(input.typed_as)}
        return sorted(record.fields, key=lambda field: order.get(field.name, len(order)))
    return [ir.Variable(each.name, each.type) for each in input.event.parameters]


def _named(slots: Sequence[ir.Variable], name: str) -> ir.Variable:
    wanted = name.strip().casefold().replace("_", " ")
    for slot in slots:
        if slot.name.casefold() in (wanted, ir.plural(wanted or "?")):
            return slot
    names = [slot.name for slot in slots]
    hint = did_you_mean(wanted, names, f"It can be {listed(names)}.")
    raise BadValue(f"There is no `{name.strip()}`. {hint}")
