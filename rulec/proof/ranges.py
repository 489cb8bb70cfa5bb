"""Which declared ranges a proof may rely on.

An entry outside a field's range is refused, but nothing checks a record that a rule makes.
"""

from __future__ import annotations

from collections.abc import Iterator

from rulec import ir

Field = tuple[str, str]
"""The names of a record and of one of its fields."""


def unchecked_fields(ruleset: ir.Ruleset, definition: str) -> set[Field]:
    """Finds the fields that may be outside their range in a record that this definition sees."""
    if not any(field.range for each in ruleset.records for field in each.fields):
        return set()
    footprints = ir.Footprints(ruleset)
    # What the sheet makes is checked as it is entered. What a rule makes may go anywhere.
    makers: list[object] = [ruleset.all_events, ruleset.states]
    makers += (
        x for x in (ruleset.sheet, *ruleset.reports) if definition in footprints.of(x).definitions
    )
    used = footprints.of(tuple(makers))
    makers += (ruleset.definition[each] for each in used.definitions)
    makers += (ruleset.procedure[each] for each in used.procedures)
    return {x for each in ir.find(tuple(makers), ir.Make) for x in _unchecked(ruleset, each)}


def _unchecked(ruleset: ir.Ruleset, made: ir.Make) -> Iterator[Field]:
    record = ruleset.record[made.type.name]
    for field, value in zip(record.fields, made.values, strict=True):
        if field.range and not _stays_within(ruleset, value, field.range):
            yield record.name, field.name


def _stays_within(ruleset: ir.Ruleset, value: ir.Expr, limits: ir.Range) -> bool:
    match value:
        case ir.Literal():
            return not isinstance(value.value, int) or value.value in limits
        case ir.Conditional():
            return all(_stays_within(ruleset, x, limits) for x in (value.then, value.otherwise))
        case ir.Field():
            fields = ruleset.record[value.record.type.name].fields
            return any((each.name, each.range) == (value.name, limits) for each in fields)
    return isinstance(value, ir.Read) and ruleset.state[value.state].range == limits
