"""What logic amounts to, wherever it is written. It tells what has changed, with no solver."""

from __future__ import annotations

from collections.abc import Hashable, Iterator

from attrs import evolve

from rulec import ir
from rulec.ir import Op
from rulec.lowering import Program
from rulec.proof.symbolic.ranges import unchecked_fields
from rulec.proof.symbolic.when_rules import WhenRule, when_rules

_SEEING_EVERY_FIELD = Op.IS, Op.IN, Op.PLACE, Op.WITHOUT, Op.DISTINCT, Op.TEXT_OF, Op.CHOICE


def content_of(ruleset: ir.Ruleset, definition: ir.Definition) -> object:
    """All that a claim about it rests on."""
    logic = ir.with_definitions(ruleset, definition)
    kinds = [(each.name, each.values) for each in ruleset.tables if each.is_kind]
    unchecked = sorted(unchecked_fields(ruleset, definition))
    return (
        kinds,
        unchecked,
        ruleset.phases,
        ir.shape((_parts(ruleset, logic), ruleset.records, ruleset.states)),
    )


def logic_of(ruleset: ir.Ruleset, logic: object, footprints: ir.Footprints) -> Hashable:
    """Gives a key that is equal for logic that does the same in the same state."""
    whole = closure_of(ruleset, logic, footprints)
    records = {fields_of(ruleset, each) for each in whole_values(ruleset, whole)}
    return ir.shape(_parts(ruleset, whole)), frozenset(records)


def whole_values(ruleset: ir.Ruleset, logic: object) -> Iterator[ir.Type]:
    """Yields the types of the values of which logic sees every field, as by comparing them."""
    for node in ir.walk(logic):
        if isinstance(node, ir.Apply) and node.operation in _SEEING_EVERY_FIELD:
            if ir.NO_VALUE not in node.operands:
                yield from (each.type for each in node.operands)
        elif isinstance(node, ir.Read | ir.Change) and node.key:
            record = ruleset.record.get(node.key.type.name)
            if record and not record.has_identity:
                yield node.key.type
        if isinstance(node, ir.Change) and node.operation == "remove" and node.value:
            yield node.value.type


def fields_of(ruleset: ir.Ruleset, type: ir.Type) -> Hashable:
    """Gives the fields of the record that a type holds, and theirs in turn."""
    record = ruleset.record.get(type.core.name) if type.core.form == "record" else None
    fields = record.fields if record else ()
    return tuple((each.name, each.type, fields_of(ruleset, each.type)) for each in fields)


def closure_of(ruleset: ir.Ruleset, logic: object, footprints: ir.Footprints) -> tuple[object, ...]:
    """Gives some logic with all that it calls, and the starting values that it resets to."""
    whole = ir.with_callees(ruleset, logic, footprints.of(logic))
    resets = (x.state for x in ir.find(whole, ir.Change) if x.operation == "reset")
    starts = tuple(ruleset.state[each].start for each in resets)
    return *whole, *ir.with_callees(ruleset, starts, footprints.of(starts))


def actions_in(ruleset: ir.Ruleset, logic: object, footprints: ir.Footprints) -> set[ir.Origin]:
    """Gives the origins of all that some logic can change or say, counting what it calls."""
    nodes = ir.walk(closure_of(ruleset, logic, footprints))
    return {each.origin for each in nodes if isinstance(each, ir.Change | ir.GoTo | ir.Say)}


def changed_definitions(one: ir.Ruleset, other: ir.Ruleset) -> set[str]:
    """The ids of those in `other` that are new or rewritten, or use one that is."""
    new = {each.id for each in other.definitions if is_rewritten(one, other, each.id)}
    used = ir.Footprints(other).of_callee
    return {x.matter for x in other.definitions if x.id in new or new & used(x).definitions}


def changed_ids(one: Program, other: Program) -> set[str]:
    """Gives the ids of the definitions and `when` rules that `other` has anew, or has otherwise.

    A rule that only sets off another that has changed is left out.
    """
    definitions = changed_definitions(one.ruleset, other.ruleset)
    shapes = [
        {id: rule_shape(each.ruleset, x) for id, x in when_rules(each).items()}
        for each in (one, other)
    ]
    return definitions | {id for id, shape in shapes[1].items() if shapes[0].get(id) != shape}


def rule_shape(ruleset: ir.Ruleset, rule: WhenRule) -> object:
    """Gives a key for a rule's own logic, with that of the procedures that it runs."""
    logic: list[object] = [rule.handler.body]
    for each in logic:
        called = (
            ruleset.procedure[x.name] for x in ir.find(each, ir.Call) if x.sort == "procedure"
        )
        logic += (x for x in called if x not in logic)
    return _own_shape(ruleset, tuple(logic))


def other_changes(one: ir.Ruleset, other: ir.Ruleset) -> list[str]:
    """Gives the clauses that differ in what no claim is about, such as inputs and reports."""

    def rules(ruleset: ir.Ruleset) -> dict[object, str]:
        bare = [evolve(x, event=evolve(x.event, handlers=())) for x in ruleset.inputs]
        found = [
            *((each, each.event.origin) for each in bare),
            *((each, each.origin) for each in ruleset.states),
            *((each, each.origin) for each in ruleset.strategies),
            *((each, each.origin) for each in ruleset.reports),
            *((each, each.origin) for each in filter(None, [ruleset.sheet])),
        ]
        return {_own_shape(ruleset, logic): origin.clause for logic, origin in found}

    before, after = rules(one), rules(other)
    return sorted(
        {
            clause
            for key, clause in (before | after).items()
            if key not in before or key not in after
        }
    )


def is_rewritten(one: ir.Ruleset, other: ir.Ruleset, id: str) -> bool:
    shapes = (_own_shape(each, each.definition.get(id)) for each in (one, other))
    return next(shapes) != next(shapes)


def _own_shape(ruleset: ir.Ruleset, logic: object) -> object:
    return ir.shape(_parts(ruleset, logic))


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
