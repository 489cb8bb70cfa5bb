"""What `the NAME of VALUE` means: a declared attribute, or one that is built in."""

from __future__ import annotations

from collections.abc import Sequence

from rulec import ir
from rulec.analysis.expressions.coercion import all_present, coerce, fits, present, unify
from rulec.analysis.index import Wanted
from rulec.analysis.symbols import Symbols
from rulec.diagnostics import RulesError, did_you_mean, mistake
from rulec.english import listed
from rulec.ir import Op
from rulec.syntax import Node, fold

OF_LISTS = ("number", "first", "last", "sum", "highest", "lowest", "distinct values", "choice")
_OF_VALUES = {
    ("plain spelling", ("text",)): Op.PLAIN,
    ("weekday", ("date",)): Op.WEEKDAY,
    ("name", ("kind",)): Op.NAME,
    ("remainder", ("number", "number")): Op.REMAINDER,
    ("address part", ("text", "text")): Op.ADDRESS_PART,
    ("public holiday", ("date", "text")): Op.HOLIDAY,
}
BUILT_IN = (*OF_LISTS, "empty", "place", *(name for name, _ in _OF_VALUES))
_OWNERS = {name: " and ".join(map(ir.indefinite, forms)) for name, forms in _OF_VALUES}
_OWNERS |= dict.fromkeys(("highest", "lowest"), "a list of numbers or dates")
_OWNERS |= {"name": "a value of a kind", "place": "a value and a list of such values"}


def attribute_of(symbols: Symbols, name: Node, value: ir.Expr, node: Node) -> ir.Expr:
    found = find_attribute(symbols, name, value, node)
    if found is None:
        symbols.index.unresolved.setdefault(name.span, Wanted(owner=value.type))
        raise _no_attribute(symbols, name, [value.type])
    return found


def find_attribute(symbols: Symbols, name: Node, value: ir.Expr, node: Node) -> ir.Expr | None:
    """An attribute of nothing is nothing, and an attribute of a list is that of each item."""
    if direct := _direct(symbols, name, [value], [node]):
        return direct
    if value.type.form not in ("optional", "list"):
        return None
    body = find_attribute(symbols, name, ir.Local(value.type.item, ir.EACH), node)
    if body is None:
        return None
    if value.type.form == "list":
        return ir.Query(ir.list_of(body.type), "map", ir.EACH, value, body)
    type = body.type if body.type == ir.TRUTH else ir.optional(body.type)
    return ir.Query(type, "maybe", ir.EACH, value, body)


def attribute_of_several(
    symbols: Symbols, name: Node, values: Sequence[ir.Expr], nodes: Sequence[Node]
) -> ir.Expr:
    certain = [present(value, node) for value, node in zip(values, nodes, strict=True)]
    if found := _direct(symbols, name, certain, nodes):
        return found
    raise _no_attribute(symbols, name, [value.type for value in certain])


def parameter_hints(symbols: Symbols, name: str, place: int, count: int) -> tuple[ir.Type, ...]:
    attributes = symbols.attributes.get(fold(name), ())
    return tuple(each.parameters[place] for each in attributes if len(each.parameters) == count)


def _direct(
    symbols: Symbols, written: Node, values: Sequence[ir.Expr], nodes: Sequence[Node]
) -> ir.Expr | None:
    name = fold(written.text)
    for attribute in symbols.attributes.get(name, ()):
        if len(attribute.parameters) == len(values) and all(
            map(fits, (value.type for value in values), attribute.parameters)
        ):
            return symbols.use(attribute, written, values)
    forms = tuple(value.type.form for value in values)
    if built_in := _OF_VALUES.get((name, forms)):
        return ir.apply(built_in, *values)
    if name == "place" and forms[1:] == ("list",) and unify(values[0].type, values[1].type.item):
        return ir.Apply(ir.optional(ir.NUMBER), Op.PLACE, tuple(values))
    return _of_list(name, values[0], nodes[0]) if forms == ("list",) else None


def _of_list(name: str, items: ir.Expr, node: Node) -> ir.Expr | None:
    item = items.type.item
    match name:
        case "number":
            return ir.apply(Op.COUNT, items)
        case "empty":
            return ir.apply(Op.EMPTY, items)
        case "first" | "last":
            return ir.Apply(ir.optional(item), Op[name.upper()], (items,))
        case "distinct values":
            return ir.Apply(items.type, Op.DISTINCT, (items,))
        case "choice":
            return ir.apply(Op.CHOICE, items)
        case "sum":
            return ir.apply(Op.SUM, coerce(items, ir.list_of(ir.NUMBER), node))
        case "highest" | "lowest" if item.present in (ir.NUMBER, ir.DATE):
            return ir.Apply(ir.optional(item), Op[name.upper()], (all_present(items, node),))
    return None


def _no_attribute(symbols: Symbols, name: Node, types: Sequence[ir.Type]) -> RulesError:
    given = " and ".join(type.present.described for type in types)
    if fold(name.text) in symbols.broken:
        return RulesError()
    known = [
        each.name
        for attributes in symbols.attributes.values()
        for each in attributes
        if [type.core for type in each.parameters] == [type.core for type in types]
    ]
    if others := symbols.attributes.get(fold(name.text)):
        owners = [" and ".join(type.described for type in each.parameters) for each in others]
        if not any(owners):
            hint = f"Write `the {name.text}` on its own."
        else:
            hint = f"`{name.text}` belongs to {listed(filter(None, owners))}."
        hint = f"{hint} {did_you_mean(name.text, known)}".rstrip()
        return mistake(name.span, f"There is no `{name.text}` of {given}.", hint)
    if fold(name.text) in BUILT_IN:
        hint = f"`{name.text}` belongs to {_OWNERS.get(fold(name.text), 'a list')}."
        return mistake(name.span, f"There is no `{name.text}` of {given}.", hint)
    has = f"There is {listed((f'`{each}`' for each in known), 'and')}." if known else ""
    hint = did_you_mean(name.text, [*known, *BUILT_IN], has or "Define it in a clause.")
    return mistake(name.span, f"There is no `{name.text}` of {given}.", hint)
