"""What the passes share: ways to rebuild, measure and judge a piece of logic."""

from __future__ import annotations

import functools
import operator
from collections.abc import Callable, Sequence
from typing import Any

import attrs
from attrs import evolve

from rulec import ir

YES = ir.Literal(ir.TRUTH, True)

Rewrite = Callable[[Any], Any]

_PLAYED = "definitions", "procedures", "events", "inputs", "strategies", "statistics", "reports"
_SAFE_OPERATIONS = "plus", "minus", "is", "not"


def with_logic(ruleset: ir.Ruleset, change: Rewrite) -> ir.Ruleset:
    """Changes each part of the rules that a simulation runs."""
    return evolve(ruleset, **{part: change(getattr(ruleset, part)) for part in _PLAYED})


def with_children(node: Any, change: Rewrite) -> Any:
    if type(node) is tuple:
        return tuple(map(change, node))
    cls: type = node.__class__
    if not (names := _fields(cls)):
        return node
    before = [getattr(node, name) for name in names]
    after = [change(each) if _has_parts(each) else each for each in before]
    return node if all(map(operator.is_, before, after)) else cls(*after)


def bottom_up(change: Rewrite) -> Rewrite:
    def rewrite(node: Any) -> Any:
        return change(with_children(node, rewrite))

    return rewrite


def block(origin: ir.Origin, *statements: ir.Statement) -> ir.Statement:
    """One statement, whose names end with it. Python drops the test."""
    return ir.If(origin, YES, statements)


def silenced(ruleset: ir.Ruleset) -> ir.Ruleset:
    """Nobody listens to a simulation, and rules without their announcements are small."""

    def silence(node: Any) -> Any:
        if type(node) is not tuple:
            return node
        return tuple(x for x in node if not (isinstance(x, ir.Say) and x.verb == "announce"))

    return with_logic(ruleset, bottom_up(silence))


def is_safe(values: Sequence[object]) -> bool:
    """Whether they are cheap and cannot fail, and so may be worked out twice or never."""
    nodes = list(ir.walk(tuple(values)))
    return len(nodes) <= 8 and all(
        each.operation in _SAFE_OPERATIONS
        if isinstance(each, ir.Apply)
        else isinstance(each, ir.Literal | ir.Local | ir.Read | ir.Field | ir.Lookup)
        for each in nodes
    )


def may_be_reordered(footprint: ir.Footprint) -> bool:
    """Only the dealer and the dice could tell. A fault ends the game wherever it falls."""
    return not (footprint.needs_dealer or footprint.is_random)


def size(logic: object) -> int:
    return sum(1 for _ in ir.walk(logic))


def _has_parts(value: object) -> bool:
    cls: type = value.__class__
    return cls is tuple or bool(_fields(cls))


@functools.cache
def _fields(cls: type) -> tuple[str, ...]:
    is_node = attrs.has(cls) and cls not in (ir.Type, ir.Origin)
    return tuple(field.name for field in attrs.fields(cls)) if is_node else ()
