"""What a name on its own, or a literal, means."""

from __future__ import annotations

import datetime
import itertools
import math
import re
from collections.abc import Sequence

from rulec import ir
from rulec.analysis.index import Symbol, Wanted
from rulec.analysis.symbols import Scope, Symbols
from rulec.diagnostics import Diagnostic, Hint, Label, RulesError, closest, did_you_mean, mistake
from rulec.english import NUMBER_WORDS, listed
from rulec.runtime import LARGEST_NUMBER
from rulec.syntax import Node, as_typed, ast, fold

Hints = Sequence[ir.Type]
"""The types that the surroundings would welcome. They settle which kind a value belongs to."""

_MOST_RECORDS = 2_000
_OPERATORS = ("plus", "minus", "times", "and", "or", "not", "is", "if", "otherwise", "exists")


class AmbiguousError(RulesError):
    """A value belongs to several kinds. The caller may know which, and try again with a hint."""


def resolve(scope: Scope, node: ast.Reference, hints: Hints) -> ir.Expr:
    value = _meaning(scope, node, hints)
    scope.symbols.index.note_value(node.named.span, value)
    return value


def _meaning(scope: Scope, node: ast.Reference, hints: Hints) -> ir.Expr:
    symbols, name = scope.symbols, node.named
    key = fold(name.text)
    hinted = hinted_value(symbols, name.text, hints)
    local = scope.locals.get(key)
    has_article = node.has_article
    if hinted and not has_article and not (local and local.type.present == hinted.type):
        return hinted
    if local:
        symbols.index.note(name.span, Symbol("local", key, local.span), local.type)
        return ir.Local(local.type, local.name)
    for attribute in symbols.attributes.get(key, ()):
        if not attribute.parameters:
            return symbols.use(attribute, name, ())
    if hinted:
        return hinted
    if (kind := symbols.plural_type(key)) and kind.form == "kind":
        symbols.note_type(name, kind)
        return ir.Keys(ir.list_of(kind), kind.name)
    meanings = symbols.values.get(key) or _qualified(symbols, key)
    if kind and not meanings and (every := all_of(symbols, kind, name)):
        return every
    # Where no kind would do, that is the mistake to report, whichever kind is meant.
    is_hopeless = hints and all(hint.core.form in ("record", "truth") for hint in hints)
    if len(meanings) == 1 or (meanings and is_hopeless):
        return ir.Literal(*min(meanings.items(), key=lambda meaning: meaning[0].name))
    if meanings:
        kinds = listed(kind.described for kind in meanings)
        hint = f"Say which, as in `the {next(iter(meanings))} {name.text}`."
        raise AmbiguousError(
            Diagnostic(f"`{name.text}` could be {kinds}.", (Label(name.span),), hint)
        )
    symbols.index.unresolved.setdefault(name.span, Wanted(scope.locals, hints))
    raise _unknown(scope, name, hints)


def all_of(symbols: Symbols, type: ir.Type, name: Node) -> ir.Expr | None:
    """Every record that fields with few values can make, the first field changing slowest."""
    if (record := symbols.records.get(type.name)) is None or type.form != "record":
        return None
    domains = [_domain(symbols, each) for each in record.fields]
    if not all(domains):
        return None
    if math.prod(map(len, domains)) > _MOST_RECORDS:
        message = f"There are over {_MOST_RECORDS:,} {ir.plural(type.name)}, which is the limit."
        raise mistake(name.span, message, "Loop over one field at a time.")
    symbols.note_type(name, type)
    types = [each.type for each in record.fields]
    made = (ir.Make(type, tuple(map(ir.Literal, types, x))) for x in itertools.product(*domains))
    return ir.Apply(ir.list_of(type), ir.Op.LIST, tuple(made))


def _domain(symbols: Symbols, field: ir.Variable) -> Sequence[bool | int | str]:
    if field.type == ir.TRUTH:
        return False, True
    if field.type.form == "kind":
        return symbols.values_of(field.type)
    limits = field.range if field.type == ir.NUMBER else None
    if limits and limits.low is not None and limits.high is not None:
        return range(limits.low, limits.high + 1)
    return ()


def hinted_value(symbols: Symbols, text: str, hints: Hints) -> ir.Literal | None:
    meanings = symbols.values.get(fold(as_typed(text)), {})
    kind = next((hint.core for hint in hints if hint.core in meanings), None)
    return ir.Literal(kind, meanings[kind]) if kind else None


def number(text: str, node: Node) -> ir.Literal:
    if len(text) > 20 or abs(int(text)) > LARGEST_NUMBER:
        raise mistake(node.span, "This number is too large.", f"The limit is {LARGEST_NUMBER:,}.")
    return ir.Literal(ir.NUMBER, int(text))


def date(text: str, node: Node) -> ir.Literal:
    try:
        return ir.Literal(ir.DATE, datetime.date.fromisoformat(text).isoformat())
    except ValueError:
        hint = "Write the year, month and day, as in 2026-12-25."
        raise mistake(node.span, f"`{text}` is not a day of the calendar.", hint) from None


def not_a_value(symbols: Symbols, text: str, kind: ir.Type, node: Node) -> RulesError:
    values = symbols.values_of(kind)
    held = [each for each in values if f" {fold(each)} " in f" {fold(text)} "]
    hint = did_you_mean(text, values, f"It can be {listed(values)}.")
    if len(held) == 1 and not closest(text, values):
        hint = Hint.of(f"Did you mean `{held[0]}`?", text, held[0], values)
    return mistake(node.span, f"`{text}` is not {kind.described}.", hint)


def _qualified(symbols: Symbols, key: str) -> dict[ir.Type, str]:
    """`position QB` is the QB among positions."""
    for name, (kind, _) in symbols.types.items():
        if key.startswith(f"{name} ") and kind in symbols.values.get(key[len(name) + 1 :], {}):
            return {kind: symbols.values[key[len(name) + 1 :]][kind]}
    return {}


def _unknown(scope: Scope, name: Node, hints: Hints) -> RulesError:
    symbols = scope.symbols
    if symbols.named_type(name.text) and fold(name.text) in symbols.attributes:
        at_hand = listed((f"`the {each}`" for each in scope.locals), "and")
        hint = f"Name one, or go through them with `for each {name.text} in …`."
        hint += f" This rule has {at_hand}." if at_hand else ""
        return mistake(name.span, f"No {name.text} is at hand here.", hint)
    if owned := symbols.attributes.get(fold(name.text)):
        whose = " and ".join(type.described for type in owned[0].parameters)
        hint = f"It belongs to {whose}. Write `the {name.text} of …` and say which."
        return mistake(name.span, f"Whose `{name.text}` is meant?", hint)
    known = list(scope.locals)
    known += [a.name for each in symbols.attributes.values() for a in each if not a.parameters]
    known += [ir.plural(type.name) for type, _ in symbols.types.values() if type.form == "kind"]
    kinds = [hint.core for hint in hints if hint.core.form == "kind"]
    expected = [value for kind in kinds for value in symbols.values_of(kind)]
    values = expected or [value for each in symbols.values.values() for value in each.values()]
    fallback = f"It can be {listed(expected)}." if expected else "Define it in a clause."
    if symbols.named_type(name.text):
        fallback = f"No {name.text} is at hand here. Name one, or use `let` or `for each`."
    if fold(name.text).endswith(" face up"):
        fallback, known, values = "`face up` needs the line `language 2` atop this file.", [], []
    hint = quoting(symbols, name) or _habit(fold(name.text)) or _mistyped_operator(name.text, known)
    hint = hint or did_you_mean(name.text, known + values, fallback)
    return symbols.unknown(name, f"I do not know what `{name.text}` means.", hint)


def quoting(symbols: Symbols, word: Node) -> str:
    """Advice for a word that is only a part of a value such as `three of a kind`."""
    span, text = word.span, word.span.source.text
    for value in (each for meanings in symbols.values.values() for each in meanings.values()):
        around = text[max(0, span.end - len(value)) : span.start + len(value)]
        if len(value) > len(span.text) and fold(value) in fold(around):
            return f'A value with such words in it goes in quotes: "{value}".'
    return ""


def _habit(name: str) -> str:
    if name in NUMBER_WORDS:
        return f"Write the number in figures: {NUMBER_WORDS.index(name)}."
    if re.fullmatch(r"[0-9]+\.[0-9]+", name):
        return "Numbers are whole. For a part of one, use `divided by` and say how to round."
    if name in ("more", "less", "fewer", "higher", "lower"):
        return "For `is 3 or more`, write `is at least 3`. For `or less`, write `is at most`."
    if name in ("true", "false", "none", "null"):
        return "The rules say `yes`, `no` and `nothing`."
    return ""


def _mistyped_operator(text: str, known: Sequence[str]) -> str:
    """In `plain points pluss bonus` the typo reads as part of one long name."""
    words = text.split()
    folded = set(map(fold, known))
    for place in range(1, len(words)):
        follows_name = fold(" ".join(words[:place])) in folded
        if follows_name and (operator := closest(words[place], _OPERATORS)):
            advice = f"Did you mean `{operator}` for `{words[place]}`?"
            return Hint.of(advice, words[place], operator)
    return ""
