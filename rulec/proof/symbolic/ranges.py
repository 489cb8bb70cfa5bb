"""Which declared ranges a proof may rely on.

An entry outside a field's range is refused, and a change outside a state's range faults. But
nothing checks a record that a rule makes, or a starting value that has to be worked out.
"""

from __future__ import annotations

from collections.abc import Iterator

from rulec import ir

STATE = "state"
Field = tuple[str, str]
"""The names of a record and of one of its fields, or `STATE` and a state's id."""


def unchecked_fields(ruleset: ir.Ruleset, logic: object) -> set[Field]:
    """Finds all that may be outside its range, as some logic sees it."""
    starts = ((x, ir.constant(ruleset, x.start)) for x in ruleset.states if x.range)
    states = {(STATE, x.id) for x, y in starts if not (y and _stays_within(ruleset, y, x.range))}
    if not any(field.range for each in ruleset.records for field in each.fields):
        return states
    footprints = ir.Footprints(ruleset)
    # What the sheet makes is checked as it is entered. What a rule makes may go anywhere.
    makers: list[object] = [ruleset.all_events, ruleset.states, logic]
    if isinstance(logic, ir.Definition):
        users = (ruleset.sheet, *ruleset.reports, *ruleset.strategies, *ruleset.statistics)
        makers += (x for x in users if logic.id in footprints.of(x).definitions)
    made = ir.find(ir.with_callees(ruleset, tuple(makers), footprints.of(tuple(makers))), ir.Make)
    return states | {x for each in made for x in _unchecked(ruleset, each)}


def _unchecked(ruleset: ir.Ruleset, made: ir.Make) -> Iterator[Field]:
    record = ruleset.record[made.type.name]
    for field, value in zip(record.fields, made.values, strict=True):
        if field.range and not _stays_within(ruleset, value, field.range):
            yield record.name, field.name


def _stays_within(ruleset: ir.Ruleset, value: ir.Expr, limits: ir.Range | None) -> bool:
    match value:
        case ir.Literal():
            return not (limits and isinstance(value.value, int)) or value.value in limits
        case ir.Conditional():
            return all(_stays_within(ruleset, x, limits) for x in (value.then, value.otherwise))
        case ir.Field():
            fields = ruleset.record[value.record.type.name].fields
            return any((each.name, each.range) == (value.name, limits) for each in fields)
    return isinstance(value, ir.Read) and ruleset.state[value.state].range == limits
