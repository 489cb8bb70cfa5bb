"""What is typed for an input: its parameters, or the fields of the one new record that it takes."""

from __future__ import annotations

from rulec import ir
from rulec.engine.facts import Fact
from rulec.engine.run import Run
from rulec.serialise import Json, JsonObject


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
    return [ir.Variable(each.name, each.type, each.range) for each in input.event.parameters]


def read_value(run: Run, type: ir.Type, text: str) -> Json:
    """A record that is already in the game is typed as its entry's number."""
    if type.present.form == "record":
        return {ir.IDENTITY: run.codec.read(ir.NUMBER, text.strip().removeprefix("entry"))}
    return run.codec.read(type, text)


def values_of(ruleset: ir.Ruleset, fact: Fact) -> JsonObject:
    """What was entered, by slot and in the order of typing."""
    if (input := ruleset.input.get(fact.input)) is None:
        return dict(fact.arguments)
    given = fact.arguments
    if record_of(ruleset, input):
        record = given.get(input.event.parameters[0].name)
        given = record if isinstance(record, dict) else {}
    return {slot.name: given[slot.name] for slot in slots_of(ruleset, input) if slot.name in given}
