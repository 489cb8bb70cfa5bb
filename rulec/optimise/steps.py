"""Joins an input's usual advice to its handlers, so that an entry is one call with no arguments."""

from __future__ import annotations

from attrs import evolve

from rulec import ir
from rulec.ir import ids
from rulec.lowering.events import advice_for


def with_steps(ruleset: ir.Ruleset) -> ir.Ruleset:
    procedures, steps = [], []
    footprints = ir.Footprints(ruleset)
    for input in ruleset.inputs:
        usual = next((each for each in advice_for(ruleset, input) if not each.name), None)
        # Advice has a limit on work of its own, which a step would share with the entry.
        is_metered = "meter" in footprints.of(usual).effects
        if usual and not is_metered and len(input.phases) == 1 and not input.guard:
            procedures.append(entry := _entry(input))
            steps.append(_step(usual, entry))
    return evolve(
        ruleset,
        procedures=(*ruleset.procedures, *procedures),
        strategies=(*ruleset.strategies, *steps),
    )


def _entry(input: ir.Input) -> ir.Procedure:
    """The input has one phase, so it is known which of its handlers run."""
    event = input.event
    handlers = [
        each for each in event.handlers if not each.phases or input.phases[0] in each.phases
    ]
    return ir.Procedure(
        event.origin,
        ids.synthetic(f"entry {event.name}"),
        tuple(ir.Variable(each.name, each.type) for each in event.parameters),
        tuple(ir.Block(each.origin, each.body) for each in handlers),
    )


def _step(advice: ir.Strategy, entry: ir.Procedure) -> ir.Strategy:
    def make(node: object) -> object:
        if not isinstance(node, ir.Give):
            return node
        call = ir.Call(node.origin, "procedure", entry.id, node.values)
        return ir.Block(node.origin, (call, evolve(node, values=())))

    return evolve(advice, sort="step", body=ir.bottom_up(make)(advice.body))
