"""What the passes share."""

from __future__ import annotations

from collections.abc import Sequence

from attrs import evolve

from rulec import ir

MOST_CELLS = 16_384
"""In one table that a fast machine fills when it is loaded."""

_PLAYED = "definitions", "procedures", "events", "inputs", "strategies", "statistics", "reports"


def with_logic(ruleset: ir.Ruleset, rewrite: ir.Rewrite) -> ir.Ruleset:
    """Rewrites each part of the rules that a simulation runs."""
    return evolve(ruleset, **{part: rewrite(getattr(ruleset, part)) for part in _PLAYED})


def silenced(ruleset: ir.Ruleset) -> ir.Ruleset:
    """Nobody reads a simulation's texts, so each is kept only as far as it can stop the game."""
    footprints = ir.Footprints(ruleset)

    def discarded(origin: ir.Origin, text: ir.Expr | None) -> tuple[ir.Statement, ...]:
        return tuple(
            ir.If(
                origin,
                part.condition,
                discarded(origin, part.then),
                discarded(origin, part.otherwise),
            )
            if isinstance(part, ir.Conditional)
            else ir.Evaluate(origin, part)
            for part in footprints.observable(text)
        )

    def silence(node: object) -> object:
        match node:
            case ir.Say(verb="announce"):
                parts = (discarded(node.origin, each) for each in (node.text, node.listener))
                return ir.Block(node.origin, sum(parts, ()))
            case ir.Evaluate():
                return ir.Block(node.origin, discarded(node.origin, node.value))
        return node

    return with_logic(ruleset, ir.bottom_up(silence))


def is_safe(values: Sequence[object]) -> bool:
    """Whether they are cheap and cannot fail, and so may be evaluated twice or never."""
    nodes = list(ir.walk(tuple(values)))
    return len(nodes) <= 8 and all(
        each.operation in (ir.Op.IS, ir.Op.NOT)
        if isinstance(each, ir.Apply)
        else isinstance(each, ir.Literal | ir.Local | ir.Read | ir.Field | ir.Lookup)
        for each in nodes
    )


def may_be_reordered(footprint: ir.Footprint) -> bool:
    """Only the dealer and the dice could tell. A fault ends the game wherever it falls."""
    return not (footprint.needs_dealer or footprint.is_random)


def size(logic: object) -> int:
    return sum(1 for _ in ir.walk(logic))
