"""The whole phrases that can stand where a value is wanted, each with its type."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from rulec import ir
from rulec.analysis.expressions.attributes import OF_LISTS
from rulec.analysis.expressions.coercion import fits
from rulec.analysis.index import Symbol, Wanted
from rulec.analysis.symbols import Attribute, Symbols
from rulec.diagnostics import RulesError
from rulec.syntax import name_or_quote

_BUILT_IN = {"number": ir.NUMBER, "sum": ir.NUMBER, "highest": ir.NUMBER, "lowest": ir.NUMBER}


class Phrase(NamedTuple):
    """One that `is_second` says what another does, and is offered only to whoever starts it."""

    text: str
    sort: str
    type: ir.Type | None
    is_second: bool = False
    symbol: Symbol | None = None


def phrases(symbols: Symbols, wanted: Wanted, known: Mapping[Symbol, ir.Type]) -> Iterator[Phrase]:
    """Nearest first: what is at hand, what belongs to that, and then all the rest.

    A definition whose type is `known` need not be checked.
    """
    attributes = [
        (each, known.get(each.symbol) or _type_of(each))
        for group in symbols.attributes.values()
        for each in group
    ]
    if wanted.owner:
        for each, type in attributes:
            if _belongs(each, wanted.owner.core) and (type == ir.TRUTH or not wanted.hints):
                yield Phrase(
                    each.name,
                    each.symbol.sort,
                    wanted.owner if wanted.hints else type,
                    symbol=each.symbol,
                )
        if not wanted.hints:
            return
    for kind in dict.fromkeys(each.core for each in wanted.hints if each.core.form == "kind"):
        yield from (Phrase(name_or_quote(x), "value", kind) for x in symbols.values_of(kind))
    for name, local in wanted.locals.items():
        yield Phrase(f"the {name}", "local", local.type)
    for name, local in wanted.locals.items():
        for each, type in attributes:
            if _belongs(each, local.type.present):
                yield from _of(each, type, f"the {name}")
    for each, type in attributes:
        if not each.parameters:
            is_bare = each.node.kind == "head" and each.node.words == each.name
            yield Phrase(
                each.name if is_bare else f"the {each.name}",
                each.symbol.sort,
                type,
                symbol=each.symbol,
            )
    kinds = [type for type, _ in symbols.types.values() if type.form == "kind"]
    yield from (Phrase(f"the {ir.plural(x.name)}", "type", ir.list_of(x)) for x in kinds)
    for each, type in attributes:
        if each.parameters and type != ir.TRUTH:
            opening = "(" if len(each.parameters) > 1 else ""
            yield Phrase(f"the {each.name} of {opening}", each.symbol.sort, type)
    yield from (Phrase(f"the {x} of ", "keyword", _BUILT_IN.get(x)) for x in OF_LISTS)
    yield from (Phrase(each, "keyword", ir.TRUTH) for each in ("yes", "no"))
    yield Phrase("nothing", "keyword", ir.NOTHING)
    for kind in kinds:
        yield from (Phrase(name_or_quote(x), "value", kind, True) for x in symbols.values_of(kind))


def suits(phrase: Phrase, wanted: Wanted) -> bool:
    type = phrase.type
    if type is None or not wanted.hints:
        return True
    return any(fits(type, each) or fits(type.present, each.present) for each in wanted.hints)


def _belongs(attribute: Attribute, owner: ir.Type) -> bool:
    return len(attribute.parameters) == 1 and fits(owner, attribute.parameters[0])


def _of(attribute: Attribute, type: ir.Type | None, owner: str) -> Iterator[Phrase]:
    name, sort = attribute.name, attribute.symbol.sort
    if type == ir.TRUTH:
        yield Phrase(f"{owner} is {name}", sort, type, symbol=attribute.symbol)
    else:
        is_part = sort in ("field", "column")
        yield Phrase(f"{owner}'s {name}", sort, type, not is_part, attribute.symbol)
        yield Phrase(f"the {name} of {owner}", sort, type, is_part, attribute.symbol)


def _type_of(attribute: Attribute) -> ir.Type | None:
    try:
        return attribute.build([ir.Local(each, ir.EACH) for each in attribute.parameters]).type
    except RulesError:
        return None
