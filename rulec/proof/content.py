"""What logic amounts to, wherever it is written. It tells what has changed, with no solver."""

from __future__ import annotations

from attrs import evolve

from rulec import ir
from rulec.ir import Op
from rulec.proof.ranges import unchecked_fields


def content_of(ruleset: ir.Ruleset, definition: ir.Definition) -> object:
    """All that a claim about it rests on."""
    logic = ir.with_definitions(ruleset, definition)
    kinds = [(each.name, each.values) for each in ruleset.tables if each.is_kind]
    unchecked = sorted(unchecked_fields(ruleset, definition.id))
    return (
        kinds,
        unchecked,
        ruleset.phases,
        ir.shape((_parts(ruleset, logic), ruleset.records, ruleset.states)),
    )


def changed_definitions(one: ir.Ruleset, other: ir.Ruleset) -> set[str]:
    """The ids of those in `other` that are new or rewritten, or use one that is."""
    new = {each.id for each in other.definitions if is_rewritten(one, other, each.id)}
    used = ir.Footprints(other).of_callee
    return {x.matter for x in other.definitions if x.id in new or new & used(x).definitions}


def other_changes(one: ir.Ruleset, other: ir.Ruleset) -> list[str]:
    """The clauses that differ outside any definition: in rules, state, reports or their tables."""

    def rules(ruleset: ir.Ruleset) -> dict[object, str]:
        handlers = ((x.name, y) for x in ruleset.all_events for y in x.handlers)
        bare = [evolve(x, event=evolve(x.event, handlers=())) for x in ruleset.inputs]
        played = ir.Footprints(ruleset).of(ruleset.all_events).procedures
        procedures = (ruleset.procedure[each] for each in sorted(played))
        found = [
            *((each, each[1].origin) for each in handlers),
            *((each, each.event.origin) for each in bare),
            *((each, each.origin) for each in procedures),
            *((each, each.origin) for each in ruleset.states),
            *((each, each.origin) for each in ruleset.strategies),
            *((each, each.origin) for each in ruleset.reports),
            *((each, each.origin) for each in filter(None, [ruleset.sheet])),
        ]
        return {ir.shape(_parts(ruleset, logic)): origin.clause for logic, origin in found}

    before, after = rules(one), rules(other)
    return sorted(
        {
            clause
            for key, clause in (before | after).items()
            if key not in before or key not in after
        }
    )


def is_rewritten(one: ir.Ruleset, other: ir.Ruleset, id: str) -> bool:
    shapes = (ir.shape(_parts(each, each.definition.get(id))) for each in (one, other))
    return next(shapes) != next(shapes)


def _parts(ruleset: ir.Ruleset, logic: object) -> tuple[object, ...]:
    """Some logic, and what it takes from tables."""
    parts = [logic]
    for node in ir.walk(logic):
        match node:
            case ir.Lookup():
                table = ruleset.table[node.table]
                keys = (row.cells[: len(table.keys)] for row in table.rows)
                parts.append(tuple(zip(keys, table.cells(node.column), strict=True)))
            case ir.Keys():
                parts.append(
                    (ruleset.table[node.table].values, *ruleset.table[node.table].spellings())
                )
            case ir.Apply(operation=Op.READ_AS):
                parts.append(tuple(ruleset.table[node.type.item.name].spellings()))
    return tuple(parts)
