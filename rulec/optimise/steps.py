"""Joins an input's usual advice to its handlers, so that an entry is one call with no arguments."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from attrs import evolve

from rulec import ir
from rulec.codegen.unit import options_of
from rulec.optimise.rewriting import block, bottom_up

STEP = "\nstep"
"""Names a strategy that makes its entry itself. No name in a rule file holds a line break."""


def with_steps(ruleset: ir.Ruleset) -> ir.Ruleset:
    procedures, steps = [], []
    for input in ruleset.inputs:
        if len(input.phases) == 1 and not input.guard and (advice := _usual(ruleset, input)):
            procedures.append(entry := _entry(input))
            steps.append(ir.Strategy(entry.origin, STEP, input.name, False, _making(entry, advice)))
    return evolve(
        ruleset,
        procedures=(*ruleset.procedures, *procedures),
        strategies=(*ruleset.strategies, *steps),
    )


def _usual(ruleset: ir.Ruleset, input: ir.Input) -> Sequence[ir.Statement]:
    for strategy in ruleset.strategies:
        if strategy.input == input.name and not strategy.name:
            return strategy.body
    return _drawing(input.event) if input.manner == "chance" else ()


def _drawing(event: ir.Event) -> Sequence[ir.Statement]:
    lets = []
    for parameter in event.parameters:
        options = options_of(parameter)
        assert options
        value: ir.Expr = ir.Apply(parameter.type.present, "pick", (options,))
        if parameter.condition:
            nothing = ir.Literal(ir.NOTHING, None)
            value = ir.Conditional(parameter.type, parameter.condition, value, nothing)
        lets.append(ir.Let(event.origin, parameter.name, value))
    drawn = tuple(ir.Local(each.type, each.name) for each in event.parameters)
    return (*lets, ir.Give(event.origin, "choice", drawn))


def _entry(input: ir.Input) -> ir.Procedure:
    """The input has one phase, so it is known which of its handlers run."""
    event = input.event
    handlers = [
        each for each in event.handlers if not each.phases or input.phases[0] in each.phases
    ]
    return ir.Procedure(
        event.origin,
        f"entry\n{event.name}",
        tuple(ir.Variable(each.name, each.type) for each in event.parameters),
        tuple(block(each.origin, *each.body) for each in handlers),
    )


def _making(entry: ir.Procedure, advice: Sequence[ir.Statement]) -> tuple[ir.Statement, ...]:
    def make(node: Any) -> Any:
        if not isinstance(node, ir.Give):
            return node
        call = ir.Call(node.origin, "procedure", entry.id, node.values)
        return block(node.origin, call, evolve(node, values=()))

    return tuple(map(bottom_up(make), advice))
