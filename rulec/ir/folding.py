"""Partial evaluation of checked expressions: what is known of one before any game is played."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar, cast

import attrs

from rulec.ir.data import Variable
from rulec.ir.effects import Footprints
from rulec.ir.nodes import (
    EACH,
    NO,
    YES,
    Apply,
    Ask,
    Conditional,
    Expr,
    Literal,
    Local,
    Lookup,
    Origin,
    Query,
    Scalar,
    Use,
    apply,
)
from rulec.ir.ops import Op
from rulec.ir.ruleset import Ruleset
from rulec.ir.traverse import find, map_children
from rulec.ir.types import NUMBER, Type
from rulec.runtime import plain

T = TypeVar("T")

_ONE = "the one"
_ON_NUMBERS: dict[Op, Callable[[Any, Any], Scalar]] = {
    Op.PLUS: operator.add,
    Op.MINUS: operator.sub,
    Op.TIMES: operator.mul,
    Op.MAX: max,
    Op.MIN: min,
    Op.GE: operator.ge,
    Op.LE: operator.le,
    Op.GT: operator.gt,
    Op.LT: operator.lt,
}


def shape(node: object) -> object:
    """A key that is equal for two nodes that differ only in where they were written."""
    if isinstance(node, tuple):
        return tuple(map(shape, node))
    if isinstance(node, Origin):
        return None
    if attrs.has(sort := type(node)) and sort is not Type:
        return sort, *(shape(getattr(node, each.name)) for each in attrs.fields(sort) if each.eq)
    return node


def substituted(node: Any, values: Mapping[Expr, Expr]) -> Any:
    """Replaces whole subexpressions. A query's own variable hides a local of that name."""
    if isinstance(node, Local):
        named = (y for x, y in values.items() if isinstance(x, Local) and x.name == node.name)
        return next(named, node)
    if isinstance(node, Expr) and node in values:
        return values[node]
    if isinstance(node, Query):
        outer = {
            x: y
            for x, y in values.items()
            if not (isinstance(x, Local) and x.name == node.variable)
        }
        source, body = substituted(node.source, values), substituted(node.body, outer)
        return attrs.evolve(node, source=source, body=body)
    return map_children(node, lambda each: substituted(each, values))


def with_arguments(node: T, parameters: Iterable[Variable], arguments: Iterable[Expr]) -> T:
    pairs = zip(parameters, arguments, strict=True)
    return cast(T, substituted(node, {Local(x.type, x.name): y for x, y in pairs}))


def as_written(node: Any) -> Any:
    """Drops what only deals with missing values and secrets. The result is for reading alone."""
    match node := map_children(node, as_written):
        case Apply(operation=Op.NEED | Op.FACE_UP):
            return node.operands[0]
        case Query(operation="maybe"):
            return substituted(node.body, {Local(node.source.type, node.variable): node.source})
    return node


def majority(items: Expr, shared: Expr) -> Query:
    """Keeps the items whose `shared` value exists, and is that of more than half of them all."""
    one = Local(items.type.item, _ONE)
    own = substituted(shared, {Local(one.type, EACH): one})
    alike = Query(items.type, "filter", EACH, items, apply(Op.IS, shared, own))
    twice = apply(Op.TIMES, apply(Op.COUNT, alike), Literal(NUMBER, 2))
    test = apply(Op.GT, twice, apply(Op.COUNT, items))
    if shared.type.form == "optional":
        test = apply(Op.AND, apply(Op.NOT, apply(Op.IS, own, Literal(own.type, None))), test)
    return Query(items.type, "filter", _ONE, items, test)


def shared_by_majority(query: Query) -> Expr | None:
    """Gives back the `shared` value of a query that `majority` made."""
    if query.variable != _ONE:
        return None
    alike = next(x for x in find(query.body, Query) if x.operation == "filter")
    return alike.body.operands[0] if isinstance(alike.body, Apply) else None


def with_usual_values(ruleset: Ruleset, node: Any) -> Any:
    """Takes each named value as it is written, where its exceptions depend on the game."""
    footprints = Footprints(ruleset)

    def usual(part: object) -> object:
        if isinstance(part, Use) and not part.arguments and footprints.of(part).reads:
            named = ruleset.definition[part.definition]
            named = next((x for x in ruleset.definitions if x.overridden == named.id), named)
            if len(named.cases) == 1 and not named.stages and not named.asks:
                return usual(named.cases[0].result)
        return map_children(part, usual)

    return usual(node)


def constant(ruleset: Ruleset, value: Expr) -> Literal | None:
    """The literal that an expression comes to in every game, if that is plain to see."""
    found = folded(ruleset, as_written(value))
    return found if isinstance(found, Literal) else None


def constant_number(ruleset: Ruleset, value: Expr) -> int | None:
    found = constant(ruleset, value) if value.type.present == NUMBER else None
    return found.value if found and type(found.value) is int else None


def folded(ruleset: Ruleset, node: Any) -> Any:
    """Works out every part that needs no game. `node` must be `as_written`."""
    match node := map_children(node, lambda each: folded(ruleset, each)):
        case Use() if all(isinstance(each, Literal) for each in node.arguments):
            return _used(ruleset, node) or node
        case Lookup() if all(isinstance(each, Literal) for each in node.keys):
            return _looked_up(ruleset, node)
        case Conditional(condition=Literal(value=holds)):
            return node.then if holds else node.otherwise
        case Apply():
            return _applied(node)
    return node


def _used(ruleset: Ruleset, use: Use) -> Literal | None:
    definition = ruleset.definition[use.definition]
    if definition.stages or definition.modifiers:
        return None
    for case in with_arguments(definition.cases, definition.parameters, use.arguments):
        holds = constant(ruleset, case.condition) if case.condition else YES
        if holds is None or (holds.value and isinstance(case.result, Ask)):
            return None
        if holds.value and not isinstance(case.result, Ask):
            return constant(ruleset, case.result)
    return None


def _looked_up(ruleset: Ruleset, lookup: Lookup) -> Expr:
    def spelt(keys: Iterable[Expr]) -> list[object]:
        values = (each.value for each in keys if isinstance(each, Literal))
        return [plain(each) if isinstance(each, str) else each for each in values]

    table, wanted = ruleset.table[lookup.table], spelt(lookup.keys)
    for row, cell in zip(table.rows, table.cells(lookup.column), strict=True):
        if spelt(row.cells[: len(table.keys)]) == wanted:
            return cell
    return Literal(lookup.type, None)


def _applied(node: Apply) -> Expr:
    match node.operation, node.operands:
        case Op.NOT, [Literal(value=holds)]:
            return NO if holds else YES
        case Op.NOT, [Apply(operation=Op.NOT, operands=[inner])]:
            return inner
        case Op.AND, [Literal(value=holds), other] | [other, Literal(value=holds)]:
            return other if holds else NO
        case Op.OR, [Literal(value=holds), other] | [other, Literal(value=holds)]:
            return YES if holds else other
        case Op.OR_ELSE, [Literal(value=known) as first, other]:
            return other if known is None else first
        case Op.IS, [Literal(value=one), Literal(value=two)]:
            return YES if one == two else NO
        case Op.IS, [
            Conditional(then=Literal() as a, otherwise=Literal() as b) as test,
            Literal() as c,
        ]:
            if a.value != b.value and c.value in (a.value, b.value):
                return test.condition if c.value == a.value else apply(Op.NOT, test.condition)
        case Op.IN, [Literal(value=wanted), Apply(operation=Op.LIST, operands=items)]:
            if len(values := [x.value for x in items if isinstance(x, Literal)]) == len(items):
                return YES if wanted in values else NO
        case operation, [Literal(value=int(left)), Literal(value=int(right))]:
            if operation in _ON_NUMBERS:
                return Literal(node.type, _ON_NUMBERS[operation](left, right))
    return node
