"""Values, names and people's words as a rule file spells them. Text always stays text."""

from __future__ import annotations

import re

from rulec import ir
from rulec.diagnostics import Source, printable
from rulec.engine.tracer import Place
from rulec.english import is_plural
from rulec.runtime import Value, Values, show
from rulec.syntax import (
    Node,
    ast,
    escape_braces,
    filled,
    name_or_quote,
    node_at,
    parse_expression,
    quote,
    title,
)
from rulec.versions import DRAFT

_MOST_ITEMS = 6


def literal(ruleset: ir.Ruleset, type: ir.Type, value: Value, is_expected: bool = True) -> str:
    """Where its type `is_expected`, a record needs no name before its brackets."""
    type = type.present
    match value:
        case tuple() if type.form == "list":
            return f"[{', '.join(literal(ruleset, type.item, each) for each in value)}]"
        case tuple():
            first = zip(ruleset.record[type.name].fields[:1], value, strict=False)
            given = _given(ruleset, type, value) or first
            fields = ", ".join(f"{f.name}: {literal(ruleset, f.type, each)}" for f, each in given)
            return f"({fields})" if is_expected else f"{type.described} with ({fields})"
        case str() if type.form == "kind" and value.casefold() != type.name.casefold():
            return name_or_quote(value)
        case str():
            return quote(value)
    return show(value)


def in_brief(ruleset: ir.Ruleset, type: ir.Type, value: Value) -> str:
    """Spells a value for people: a long list is counted, and a blank record has no brackets."""
    type = type.present
    if isinstance(value, tuple) and type.form == "list":
        items = [in_brief(ruleset, type.item, each) for each in value[:_MOST_ITEMS]]
        if len(value) > _MOST_ITEMS:
            items.append(f"… {len(value):,} in all")
        return f"[{', '.join(items)}]"
    if not isinstance(value, tuple):
        return literal(ruleset, type, value)
    fields = [f"{x.name}: {in_brief(ruleset, x.type, y)}" for x, y in _given(ruleset, type, value)]
    return f"{type.described} with ({', '.join(fields)})" if fields else type.described


def state_in_words(ruleset: ir.Ruleset, place: Place, value: Value) -> str:
    """Says what `state_is` does, for people to read."""
    if place[0] == ir.PHASE or not (
        (state := ruleset.state[place[0]]).key or isinstance(value, tuple)
    ):
        return state_is(ruleset, place, value)
    whose = [in_brief(ruleset, *each) for each in ruleset.keys_of(state, place[1])]
    if state.predicate:
        return f"{whose[0]} is {_said(state.predicate, bool(value))}"
    return f"{_of(state.name, whose)} is {in_brief(ruleset, state.type, value)}"


def head(definition: ir.Definition, value: str) -> str:
    """`the owner of a card is Jets`, or `a team is not revivable`."""
    if claim := definition.predicate:
        whose = (
            f"the {claim.subject}"
            if claim.subject
            else ir.indefinite(str(definition.parameters[0].type))
        )
        return f"{whose} is {_said(claim, value != 'no')}"
    named = [
        ir.indefinite(str(each.type))
        + ("" if each.name == str(each.type) else f" called {each.name}")
        for each in definition.parameters
    ]
    return f"{_of(definition.name, named)} is {value}"


def matter(definition: ir.Definition) -> str:
    """`the front-runners of a matchup`, or `whether a card is junk`."""
    if definition.predicate:
        return f"whether {head(definition, 'yes')}"
    whose = " and ".join(_any(each.name) for each in definition.parameters)
    return _of(definition.name, [whose] if whose else [])


def in_words(definition: ir.Definition, value: str) -> str:
    """Says what `head` does, for a player to read."""
    verb = "are" if definition.type.form == "list" else "is"
    return (
        head(definition, value) if definition.predicate else f"{matter(definition)} {verb} {value}"
    )


def own_use(definition: ir.Definition) -> str:
    """Spells how an exception names the value that it overrides."""
    return _of(definition.name, [f"the {each.name}" for each in definition.parameters])


def use(ruleset: ir.Ruleset, definition: ir.Definition, subject: Values) -> str:
    """The definition's value for one subject, or its claim about it."""
    values = [
        literal(ruleset, each.type, value, is_expected=False)
        for each, value in zip(definition.parameters, subject, strict=True)
    ]
    if definition.predicate:
        return f"({values[0]} is {definition.name})" if values else f"(the {definition.name})"
    return _of(definition.name, values)


def state_is(ruleset: ir.Ruleset, place: Place, value: Value, key: str | None = None) -> str:
    """A condition. `key` stands for the place's own, where a rule has a name for it."""
    if place[0] == ir.PHASE:
        return "the game is over" if value == ir.GAME_OVER else f"the game is in the {value}"
    state = ruleset.state[place[0]]
    if state.predicate and state.key is None:
        return f"the {state.predicate.subject} is {_said(state.predicate, bool(value))}"
    return f"{_state(ruleset, place, key)} is {literal(ruleset, state.type, value)}"


def expectation(ruleset: ir.Ruleset, place: Place, value: Value) -> str:
    if place[0] == ir.PHASE:
        return f"expect {state_is(ruleset, place, value)}"
    if claim := _claim(ruleset, place, value, "is"):
        return f"expect {claim}"
    type = ruleset.state[place[0]].type
    return f"expect {_state(ruleset, place)} to be {literal(ruleset, type, value)}"


def setting(ruleset: ir.Ruleset, place: Place, value: Value) -> str:
    """The statement of an example that brings this state about."""
    if place[0] == ir.PHASE:
        return "end the game" if value == ir.GAME_OVER else f"go to the {value}"
    if claim := _claim(ruleset, place, value, "as"):
        return f"mark {claim}"
    type = ruleset.state[place[0]].type
    return f"set {_state(ruleset, place)} to {literal(ruleset, type, value)}"


def operand(words: str) -> str:
    """A rule's own words for a value, in brackets unless they bind tightly enough."""
    node = parse_expression(Source("", words).span)
    if node.kind == "reference" and not words.lower().startswith("the "):
        return f"the {words}"
    return words if node.kind in ("reference", "of", "owned", "brackets") else f"({words})"


def source_of(exception: ir.Case) -> str:
    """What `despite` calls an exception. One of the draft's own goes by its condition."""
    origin = exception.origin
    if origin.amendment == DRAFT:
        return title(condition_of(exception))
    return f"amendment {origin.amendment}" if origin.amendment else f"clause {origin.clause}"


def unless(case: ir.Case) -> str:
    """The condition that an exception or a settlement does not apply."""
    return f"not ({condition_of(case)})"


def condition_of(case: ir.Case) -> str:
    """Quotes the condition of an exception or a settlement."""
    return node_at(case.origin.span).as_a(ast.Exception).condition.words


def is_a_test(claim: str) -> bool:
    return isinstance(parse_expression(Source("", claim).span), ast.Test)


def denied(claim: str) -> str:
    """Negates a claim: in its relation where it is one test, and else as a whole."""
    match node := parse_expression(Source("", claim).span):
        case ast.Not():
            return node.operand.words
        case ast.Test(relation=Node(text=relation, span=span)) if relation.startswith(
            ("is", "are")
        ):
            verb, *rest = relation.split()
            opposite = rest[1:] if rest[:1] == ["not"] else ["not", *rest]
            return claim[: span.start] + " ".join([verb, *opposite]) + claim[span.end :]
        case ast.Reference() | ast.Attribute() | ast.Brackets():
            return f"not {claim}"
    return f"not ({claim})"


def stages_of(event: ir.Event) -> list[str]:
    """Lists an event's stages as they are written, in order."""
    return [each.text for each in node_at(event.origin.span).as_a(ast.Event).stages] or ["main"]


def paragraphs(text: str) -> list[str]:
    """A blank line parts them."""
    return list(filter(None, map(one_line, re.split(r"\n\s*\n", text))))


def prose(text: str) -> str:
    return "\n>\n".join(f"> {escape_braces(each)}" for each in paragraphs(text))


def comment(text: str) -> list[str]:
    """Makes comment lines, filled for the deepest place where a draft has one."""
    return [each.lstrip() for each in filled(one_line(text), *[" " * 8 + "# "] * 2)]


def one_line(text: str) -> str:
    return " ".join(printable(" ".join(text.split())).split())


def _state(ruleset: ir.Ruleset, place: Place, key: str | None = None) -> str:
    state = ruleset.state[place[0]]
    keys = [literal(ruleset, *each, False) for each in ruleset.keys_of(state, place[1])]
    return _of(state.name, [key] if key and len(keys) == 1 else keys)


def _claim(ruleset: ir.Ruleset, place: Place, value: Value, link: str) -> str | None:
    """`the Bills is wild`, if the state is a predicate and its subject needs no quotes."""
    state = ruleset.state[place[0]]
    if not (claim := state.predicate):
        return None
    whose = literal(ruleset, state.key, place[1][0], False) if state.key else f"the {claim.subject}"
    return None if whose.startswith('"') else f"{whose} {link} {_said(claim, bool(value))}"


def _any(noun: str) -> str:
    return f"some {noun}" if is_plural(noun) else ir.indefinite(noun)


def _of(name: str, whose: list[str]) -> str:
    if len(whose) > 1:
        return f"the {name} of ({', '.join(whose)})"
    return f"the {name} of {whose[0]}" if whose else f"the {name}"


def _given(ruleset: ir.Ruleset, type: ir.Type, record: Values) -> list[tuple[ir.Variable, Value]]:
    """The fields that are not blank."""
    pairs = zip(ruleset.record[type.name].fields, record, strict=False)
    return [
        (x, y) for x, y in pairs if y or (y is not None and x.type.form in ("optional", "kind"))
    ]


def _said(claim: ir.Predicate, holds: bool) -> str:
    return claim.word if holds else f"not {claim.word}"
