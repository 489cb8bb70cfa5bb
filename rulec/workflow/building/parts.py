"""The parts that sentences share: a figure, any other value, and a limit on uses."""

from __future__ import annotations

import functools
from typing import Any, NamedTuple

from attrs import evolve

from rulec import ir
from rulec.english import is_plural, singular
from rulec.syntax import escape_braces, quote
from rulec.telling.phrasebook import with_unit
from rulec.workflow.building.lexicon import Lexicon, Phrasing, TermScope
from rulec.workflow.building.occasions import Occasion
from rulec.workflow.building.patch import Patch
from rulec.workflow.building.sentence import (
    GAP,
    Option,
    Role,
    Sentence,
)
from rulec.workflow.drafting.vocabulary import Term

_TYPED = Option(None, GAP, "this:", words="")
_NOTHING = Phrasing("", "")


class Workbench(NamedTuple):
    """A sentence that is being filled in, and the patch that it makes."""

    sentence: Sentence
    patch: Patch
    lexicon: Lexicon


def figure(bench: Workbench, name: str, wish: str, unit: str = "", **terms: Any) -> Phrasing:
    """Asks for a number, and gives it a name, so that the dealer can click it in the book."""
    number = bench.sentence.number(name, unit=unit, **terms)
    if number is not None or terms.get("is_needed", True):
        bench.sentence.say(with_unit(str(number), unit).partition(" ")[2])
    if number is None:
        return _NOTHING
    named = bench.patch.figure(name, number, wish)
    counted = f"{singular(unit)}(s)" if is_plural(unit) else unit
    return Phrasing(named, f"{{{named}}} {counted}".strip())


def times(bench: Workbench, name: str, wish: str, opening: str, about: str) -> Phrasing:
    """Asks how many times, which may be left empty. `opening` comes before a number."""
    start, prompt = len(bench.sentence.blanks), f"{opening} how many times?".strip()
    terms = {"prompt": prompt, "role": "count", "about": about, "is_needed": False}
    if (found := figure(bench, name, wish, "times", **terms)).logic and opening:
        bench.sentence.say(opening)
        bench.sentence.move(start)
    return found


def value(
    bench: Workbench,
    scope: TermScope,
    name: str,
    type: ir.Type,
    wish: str,
    unit: str = "",
    role: Role = "effect",
    about: str = "",
    is_guessed: bool = False,
) -> Phrasing:
    """Asks for a value of a type. If it `is_guessed`, a local that fits is the default."""
    sentence, type = bench.sentence, type.present
    options = _values(scope, type, role == "condition")
    locals = (x.text for x in scope.locals if x.type == type and is_guessed and type != ir.NUMBER)
    default = GAP if type in (ir.NUMBER, ir.TEXT) else next(locals, "")
    chosen = sentence.choose(name, type.described, options, role=role, default=default)
    if chosen is _TYPED and type == ir.NUMBER:
        return figure(bench, f"{name} typed", wish, unit, role=role, about=about)
    if chosen is _TYPED:
        text = sentence.typed(f"{name} typed", "words", "text", role=role)
        return Phrasing(quote(text), f"“{escape_braces(text)}”")
    if chosen is None:
        return _NOTHING
    term = chosen.thing if isinstance(chosen.thing, Term) else None
    guards = (f"{term.text} exists",) if term and term.type.form == "optional" else ()
    named = bench.lexicon.ruleset.definition.get(chosen.value)
    if named and named.literal and type == ir.NUMBER:
        return Phrasing(chosen.value, f"{{{chosen.value}}} {unit}".strip())
    return Phrasing(chosen.value, escape_braces(chosen.label), guards)


class Ration(NamedTuple):
    """`is_left` tests that a use is left, and `spend` counts one. Both are empty with no limit."""

    is_left: list[str]
    spend: list[str]
    prose: str


def fresh_start(bench: Workbench, prompt: str) -> Option[Occasion] | None:
    """Asks for the moment at which a count goes back to 0, if there is to be one."""
    sentence, start = bench.sentence, len(bench.sentence.blanks)
    if chosen := sentence.choose("reset", prompt, bench.lexicon.occasions, is_needed=False):
        sentence.say(", starting afresh when", starts_a_line=True)
        sentence.move(start)
    return chosen


def ration(bench: Workbench, name: str, user: Term, words: str, about: str) -> Ration:
    """Asks how often a side may use something, if there is to be a limit."""
    sentence, patch, lexicon = bench
    if not (most := times(bench, "ration", f"{name} limit", words, about)).logic:
        return Ration([], [], "")
    reset = fresh_start(bench, "in a game")
    used = lexicon.vocabulary.free_name(f"{name} count")
    patch.add(f"state the {used} of each {user.type}: number")
    if reset and not sentence.is_sketch:
        reset.thing.insert(patch, [f"reset the {used}"], "last")
    span = f", starting afresh when {escape_braces(reset.label)}" if reset else " in a game"
    total = f"the {used} of {user.text}"
    prose = f" {words} {most.prose}{span}"
    return Ration([f"{total} is less than {most.logic}"], [f"add 1 to {total}"], prose)


@functools.lru_cache(maxsize=512)
def _values(scope: TermScope, type: ir.Type, is_compared: bool) -> list[Option[object]]:
    """A dealer mostly means a figure or a name, and seldom something that the game works out."""
    named = {x.id: x.literal.value for x in scope.lexicon.ruleset.definitions if x.literal}

    def weighed(term: Option[Term]) -> Option[Term]:
        cost = term.cost + 0.3 * (type == ir.NUMBER) + 0.45 * is_compared
        if term.value in named:
            return evolve(term, label=f"{term.label} ({named[term.value]})", cost=cost)
        return evolve(term, cost=cost + 0.3 * (type == ir.NUMBER))

    terms = map(weighed, scope.of_type(type))
    fixed = scope.lexicon.values(type) if type.form == "kind" else []
    return [*([_TYPED] if type in (ir.NUMBER, ir.TEXT) else []), *fixed, *terms]
