"""Which types fit which, and how a value is made to fit."""

from __future__ import annotations

from collections.abc import Iterable
from typing import cast

from rulec import ir
from rulec.diagnostics import Label, RulesError, mistake
from rulec.ir import Op
from rulec.syntax import Node


def fits(actual: ir.Type, expected: ir.Type) -> bool:
    if actual == expected:
        return True
    if expected.form == "optional":
        return actual == ir.NOTHING or fits(actual.present, expected.item)
    if expected.form == actual.form == "list":
        return actual.item == ir.NOTHING or fits(actual.item, expected.item)
    return False


def unify(left: ir.Type, right: ir.Type) -> ir.Type | None:
    """The narrowest type that both fit."""
    for candidate in (left, right, ir.optional(left), ir.optional(right)):
        if fits(left, candidate) and fits(right, candidate):
            return candidate
    return None


def common_type(typed: Iterable[tuple[ir.Type, Node]], what: str) -> ir.Type:
    common: ir.Type | None = None
    first: list[Label] = []
    for type, node in typed:
        wider = type if common is None else unify(common, type)
        if wider is None:
            assert common
            message = f"`{node.words}` is {type.described}, unlike the other {what}."
            raise mistake(node.span, message, "They must all be of one type.", *first)
        if wider != common:
            first = [Label(node.span, f"this is {type.described}")]
        common = wider
    return common or ir.NOTHING


def located(value: ir.Expr, node: Node) -> ir.Expr:
    """`value` with the span of `node` on it, and on each part that has none of its own."""

    if value.span:
        return value
    span = node.span

    def locate(part: object) -> object:
        if not isinstance(part, ir.Expr):
            return ir.map_children(part, locate)
        if part.span:
            return part
        return ir.with_span(ir.map_children(part, locate), span)

    return cast(ir.Expr, locate(value))


def present(value: ir.Expr, node: Node) -> ir.Expr:
    """Unwraps an optional value. In a game it is a fault if the value is nothing."""
    if value.type.form != "optional":
        return value
    return ir.Apply(value.type.item, Op.NEED, (value, ir.Literal(ir.TEXT, node.words)))


def all_present(items: ir.Expr, node: Node) -> ir.Expr:
    item = items.type.item
    if item.form != "optional":
        return items
    body = present(ir.Local(item, ir.EACH), node)
    return ir.Query(ir.list_of(item.item), "map", ir.EACH, items, body)


def coerce(value: ir.Expr, expected: ir.Type, node: Node) -> ir.Expr:
    if fits(value.type, expected):
        return value
    certain = present(value, node)
    if not fits(certain.type, expected) and certain.type.form == "list":
        certain = all_present(certain, node)
    if fits(certain.type, expected):
        return certain
    raise mismatch(node, value.type, expected.described, _advice(value.type.present, expected))


def as_list(value: ir.Expr, node: Node) -> ir.Expr:
    if value.type.present.form != "list":
        raise mismatch(
            node, value.type, "a list", "For a list of one, put it in [square brackets]."
        )
    return present(value, node)


def mismatch(node: Node, actual: ir.Type, wanted: str, hint: str) -> RulesError:
    message = f"`{node.words}` is {actual.described}, but {wanted} is needed here."
    return mistake(node.span, message, hint)


def default_of(type: ir.Type) -> ir.Expr | None:
    """What an empty cell, an omitted field or a fresh state holds. A kind has no default."""
    defaults: dict[str, ir.Expr] = {
        "number": ir.Literal(ir.NUMBER, 0),
        "text": ir.Literal(ir.TEXT, ""),
        "truth": ir.NO,
        "optional": ir.NO_VALUE,
        "list": ir.Apply(type, Op.LIST, ()),
    }
    return defaults.get(type.form)


def _advice(actual: ir.Type, expected: ir.Type) -> str:
    if expected == ir.TRUTH and actual.form == "kind":
        return "Compare it with something. To allow several values, write `is in [one, other]`."
    if expected == ir.TRUTH:
        return "Compare it with something, using `is`, `is at least` or `is in`."
    if actual.form == "list" and expected == ir.NUMBER:
        return "To count a list, write `the number of` before it."
    if actual.form == "list" and fits(actual.item, expected):
        return "To take one from a list, write `the first of` before it."
    if expected.form == "list" and fits(actual, expected.item):
        return "For a list of one, put it in [square brackets]."
    if actual == ir.TEXT and expected == ir.NUMBER:
        return "A number is written without quotes."
    if expected == ir.TEXT:
        return 'To put a value in a text, write it in braces: "{…}".'
    return f"Put {expected.described} here."
