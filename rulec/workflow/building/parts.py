"""The parts that sentences share: a value, and the conditions under which a rule applies."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from attrs import evolve

from rulec import ir
from rulec.engine import unparse
from rulec.english import is_plural, joined, singular
from rulec.syntax import escape_braces, quote
from rulec.telling.phrasebook import Describable, Noun, filled, with_unit
from rulec.workflow.building import cues
from rulec.workflow.building.cues import Cue
from rulec.workflow.building.lexicon import Lexicon, Phrasing, TermScope, hints_of
from rulec.workflow.building.novelties import (
    checked_name,
    counts_by_claim,
    declare,
    fact_owners,
    new_fact,
    tallies_of,
)
from rulec.workflow.building.patch import Patch
from rulec.workflow.building.sentence import (
    GAP,
    Impossible,
    Option,
    Role,
    Sentence,
    Unfilled,
    plain_options,
)
from rulec.workflow.drafting.vocabulary import Term

_MOST_CONDITIONS = 5
_TYPED = Option(None, GAP, "this:", words="")
_UNLESS = f"{cues.UNLESS} {cues.NOT}"
_FIRST_JOINTS = plain_options({"if": "", "unless": _UNLESS})
_JOINTS = plain_options({"and if": "", "or if": cues.OR, "unless": _UNLESS})
_ORDERINGS = {
    "is at least": cues.AT_LEAST,
    "is at most": cues.AT_MOST,
    "is more than": cues.MORE_THAN,
    "is less than": cues.LESS_THAN,
}
_BARE_RELATIONS = {"is known": "exists", "is not known": "is nothing", "is empty": "is empty"}
_NOTHING = Phrasing("", "")


class Workbench(NamedTuple):
    """A sentence that is being filled in, and the patch that it makes."""

    sentence: Sentence
    patch: Patch
    lexicon: Lexicon


class Conditions(NamedTuple):
    """`tests` must all hold. `prose` opens with its `if`, after a space."""

    tests: list[str]
    prose: str


class _Novelty(NamedTuple):
    owner: Term
    type: ir.Type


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


def conditions(
    bench: Workbench,
    scope: TermScope,
    name: str = "if",
    is_needed: bool = False,
    is_subject: bool = False,
    prompt: str = f"if {GAP}",
) -> Conditions:
    """`or` joins a test to the one before it, and so binds tighter than `and` and `unless`."""
    sentence, groups = bench.sentence, list[tuple[bool, list[Phrasing]]]()
    for place in range(_MOST_CONDITIONS):
        key, start = f"{name} {place}", len(sentence.blanks)
        is_due = is_needed and not place
        chosen = sentence.choose(
            key,
            f"and, or, unless {GAP}" if place else prompt,
            _testable(scope),
            role="condition",
            is_needed=is_due,
            is_subject=is_subject and not place,
        )
        if chosen is None:
            break
        joints = _JOINTS if place else _FIRST_JOINTS
        joint = sentence.pick(
            f"{key} joint", joints, role="condition", about=key, starts_a_line=True
        )
        sentence.move(start)
        test = _test(bench, scope, key, _term(bench, key, chosen.thing))
        if joint == "or if":
            groups[-1][1].append(test)
        else:
            groups.append((joint == "unless", [test]))
    if not sentence.is_whole:
        return Conditions([], "")
    tests = [_either(is_denied, [x.logic for x in each]) for is_denied, each in groups]
    said = [
        [" or ".join(x.prose for x in each) for is_denied, each in groups if is_denied == way]
        for way in (False, True)
    ]
    prose = f" if {joined(said[0])}" if said[0] else ""
    prose += f"{',' if said[0] else ''} unless {' or '.join(said[1])}" if said[1] else ""
    return Conditions(tests, prose)


class Ration(NamedTuple):
    """`is_left` tests that a use is left, and `spend` counts one. Both are empty with no limit."""

    is_left: list[str]
    spend: list[str]
    prose: str


def ration(bench: Workbench, name: str, user: Term, words: str, about: str) -> Ration:
    """Asks how often a side may use something, if there is to be a limit."""
    sentence, patch, lexicon = bench
    if not (most := times(bench, "ration", f"{name} limit", words, about)).logic:
        return Ration([], [], "")
    start = len(sentence.blanks)
    reset = sentence.choose("reset", "in a game", lexicon.occasions, is_needed=False)
    if reset:
        sentence.say(", starting afresh when", starts_a_line=True)
        sentence.move(start)
    used = lexicon.vocabulary.free_name(f"{name} count")
    patch.add(f"state the {used} of each {user.type}: number")
    if reset and not sentence.is_sketch:
        reset.thing.insert(patch, [f"reset the {used}"], "last")
    span = f", starting afresh when {escape_braces(reset.label)}" if reset else " in a game"
    total = f"the {used} of {user.text}"
    prose = f" {words} {most.prose}{span}"
    return Ration([f"{total} is less than {most.logic}"], [f"add 1 to {total}"], prose)


def measures(scope: TermScope, owner: Term, fits: Callable[[ir.Type], bool]) -> list[Option[Term]]:
    """Lists what is known of one item, by which a list of them can be ranked."""
    lexicon = scope.lexicon
    own = [
        Option(x, x.name, _bare(lexicon, x), lexicon.cue(x.attribute), scope.cost_of(x.attribute))
        for x in lexicon.vocabulary.of(owner, scope.focus.apart_from)
        if x.attribute and lexicon.is_offered(x.attribute)
    ]
    # Streaks are ranked by the best so far, and not by the one that is running.
    new = [
        evolve(x, cost=x.cost + 0.1 * x.value.startswith("streak")) for x in _tallied(scope, owner)
    ]
    named = [evolve(x, label=f"{x.thing.name} ({x.label})", words=x.thing.name) for x in new]
    return [each for each in (*own, *named) if fits(each.thing.type)]


def _bare(lexicon: Lexicon, term: Term) -> str:
    assert term.attribute
    words = lexicon.book.noun(term.attribute.about, [Noun("it")]).text
    return words.removeprefix("its ").removeprefix("the ").replace(" of it", "")


def _tallied(scope: TermScope, owner: Term | None) -> list[Option[Term]]:
    lexicon, found = scope.lexicon, []
    type = owner.type if owner else None
    for each in (*tallies_of(lexicon, type), *counts_by_claim(lexicon, type)):
        term = lexicon.vocabulary.applied(each.thing, owner)
        value = f"{each.value}, {owner.text}" if owner else each.value
        holes = {str(owner.type): owner.noun} if owner else {}
        label = filled(each.thing.meaning, holes) if each.thing.meaning else term.noun.text
        cost = each.cost + scope.cost_of_counting(each.thing.phases)
        found.append(Option(term, value, label, each.cue, cost, is_remote=True))
    return found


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


@functools.lru_cache(maxsize=256)
def _testable(scope: TermScope) -> list[Option[Term | _Novelty]]:
    lexicon, found = scope.lexicon, list[Option[Term | _Novelty]]()
    for each in (x for x in scope.terms if x.thing.type.core.form != "record"):
        type = each.thing.type.core
        hints = hints_of(lexicon.values(type)) if type.form == "kind" else frozenset()
        hints |= frozenset((*cues.RELATIONS, cues.stem("exactly")) if type == ir.NUMBER else ())
        if not _is_fixed(lexicon, each.thing):
            cost = each.cost + 0.2 * (each.thing.type.form == "list")
            found += (
                evolve(each, cue=each.cue.leading_to(hints), cost=cost),
                *_opposite(lexicon, each),
            )
    phases = scope.focus.phases
    for phase in (each for each in lexicon.ruleset.phases if each in phases and len(phases) > 1):
        words = lexicon.book.phases([phase])
        term = Term(f"the game is in the {phase}", ir.TRUTH, Noun(f"it is {words}"))
        is_said = lexicon.book.phrase(ir.Name("phase", phase)).said or not lexicon.ruleset.phrases
        cue, cost = Cue.of(phase, words), 0.2 if is_said else 1
        found.append(Option(term, term.text, term.noun.text, cue, cost, is_remote=not is_said))
    sides = (x.thing for x in scope.terms if x.thing.sort == "state" and not x.thing.owner)
    sides = (each for each in sides if each.type.name in lexicon.ruleset.side_kinds)
    owners = [each for each in (*scope.locals, *sides) if each.type in fact_owners(lexicon)]
    for owner in owners:
        cost = 0.1 if owner.type.form == "record" else 0.45
        for type, label in (
            (ir.TRUTH, f"{owner.noun.text} is {GAP} (a new fact)"),
            (ir.NUMBER, f"{owner.noun.text} has {GAP} (a new number)"),
        ):
            words = f"{owner.noun.text} is" if type == ir.TRUTH else f"{owner.noun.text}'s"
            # A word that the rules do not know is far likelier to be about what the dealer enters.
            more = 0.05 * (type == ir.NUMBER) + 0.8 * (owner.type.form != "record")
            novelty = _Novelty(owner, type)
            found.append(
                Option(novelty, label, label, cost=cost + more, words=words, is_novel=True)
            )
    counted = (None, *(each for each in owners if each.type.form == "kind"))
    # Where no moment is at hand, what has happened to someone is the likeliest thing to ask.
    less = 0 if scope.focus.clause else 0.3
    tallies = (
        evolve(x, cost=x.cost - less * (x.thing.type == ir.TRUTH))
        for each in counted
        for x in _tallied(scope, each)
    )
    kept = {each.label: each for each in found}

    def offered(tally: Option[Any]) -> Option[Any]:
        """A rule that is opened again may ask for a count that the rules have kept since."""
        if own := kept.get(tally.label):
            return evolve(own, value=tally.value, cue=Cue(), cost=own.cost + 1, is_remote=True)
        return tally

    return [*found, *map(offered, tallies)]


def _opposite(lexicon: Lexicon, option: Option[Term]) -> Iterator[Option[Term]]:
    """A claim's denial is listed if it has words of its own, as `is a run` has."""
    term, book = option.thing, lexicon.book
    if term.attribute and term.type == ir.TRUTH:
        phrase = book.phrase(term.attribute.about)
        if cues.stems(phrase.denial) - cues.stems(f"{phrase.said} not cannot no"):
            noun = Noun(book.claim(term.attribute.about, term.owners, holds=False))
            denied = Term(unparse.denied(term.text), ir.TRUTH, noun)
            cue = Cue.of(phrase.denial)
            yield evolve(option, thing=denied, value=denied.text, label=noun.text, cue=cue)


def _is_fixed(lexicon: Lexicon, term: Term) -> bool:
    """Whether it is the same in every game, so that a test of it would decide nothing."""
    root = term
    while root.owner:
        root = root.owner
    if root.sort != "definition" or not root.attribute:
        return False
    return not lexicon.footprints.of_callee(
        lexicon.ruleset.definition[root.attribute.about.id]
    ).reads


def _term(bench: Workbench, key: str, thing: Term | _Novelty) -> Term:
    if isinstance(thing, _Novelty):
        if not (name := bench.sentence.typed(f"{key} name", "its name", "name", role="condition")):
            raise Unfilled
        known = (
            x for x in bench.lexicon.vocabulary.of(thing.owner) if x.type.present == thing.type
        )
        if found := next((each for each in known if each.name == name), None):
            return found
        if bench.sentence.is_sketch and any(x.box == "name" for x in bench.sentence.blanks[:-1]):
            raise Impossible("Words that the rules do not know make one new name at most.")
        fact = new_fact(checked_name(bench.lexicon, name), thing.owner.type, thing.type)
        thing = bench.lexicon.vocabulary.applied(fact, thing.owner)
    declare(bench.patch, thing)
    return thing


def _test(bench: Workbench, scope: TermScope, key: str, term: Term) -> Phrasing:
    sentence, book, type = bench.sentence, bench.lexicon.book, term.type.present
    if type == ir.TRUTH:
        bench.patch.topic = bench.patch.topic or (term.name if term.attribute else "")
        return Phrasing(term.text, escape_braces(term.noun.text))
    about = term.attribute.about if term.attribute else Describable("", "", (), type)
    relation = sentence.pick(f"{key} how", _relations(term, about, book.unit(about)), about=key)
    if relation in _BARE_RELATIONS:
        logic = f"{term.text} {_BARE_RELATIONS[relation]}"
        return Phrasing(logic, escape_braces(term.noun.doing(relation)))
    wanted = type.item if type.form == "list" else type
    wish = f"{term.name if term.attribute else '{}'} limit"
    is_guessed = term.sort != "local" and any(term.type.present == x.type for x in scope.locals[:1])
    other = value(
        bench, scope, f"{key} what", wanted, wish, book.unit(about), "condition", key, is_guessed
    )
    if other.logic == term.text:
        raise Impossible("That compares a thing with itself.")
    is_named = type.core.form == "kind" and other.logic.isalpha()
    bench.patch.topic = bench.patch.topic or (other.logic if is_named else "")
    is_unsafe = term.type.form == "optional" and relation not in ("is", "is not")
    tests = [f"{term.text} exists"] * is_unsafe + [*other.guards] * (relation in _ORDERINGS)
    tests += [
        f"{term.text} {relation} {other.logic}",
        *_in_play(scope, term, relation, other.logic),
    ]
    noun = term.noun._replace(text=escape_braces(term.noun.text))
    if term.attribute and type.form != "list" and relation != "is not":
        amount = Noun(f"{relation.removeprefix('is').strip()} \0".strip())
        prose = escape_braces(book.has_value(about, term.owners, amount)).replace("\0", other.prose)
    else:
        prose = f"{noun.doing(relation)} {other.prose}"
    return Phrasing(" and ".join(tests), prose)


def _relations(term: Term, about: Describable, unit: str) -> list[Option[str]]:
    type = term.type.present
    if type.form == "list":
        return plain_options({"includes": "", "is empty": "empty none"})
    relations = {"is": "exactly", "is not": ""} | (_ORDERINGS if type == ir.NUMBER else {})
    relations |= {"is known": "", "is not known": ""} if term.type.form == "optional" else {}
    # Whoever asks for two of something, or a lead of 28 points, means that or more.
    is_count = type == ir.NUMBER and bool(unit or (term.sort == "state" and not about.id))
    return sorted(
        plain_options(relations), key=lambda x: not (is_count and x.thing == "is at least")
    )


def _in_play(scope: TermScope, term: Term, relation: str, other: str) -> Sequence[str]:
    """A state's first value means nothing in a phase that never looks at it."""
    lexicon, attribute = scope.lexicon, term.attribute
    if not (attribute and attribute.sort == "state" and term.type.form == "kind"):
        return ()
    state = lexicon.ruleset.state.get(attribute.about.id)
    if state is None or (relation == "is") != (
        other == unparse.literal(lexicon.ruleset, state.type, state.usual)
    ):
        return ()
    live, phases = lexicon.phases_using(state.id), scope.focus.phases
    idle = phases - live if phases & live else ()
    return [f"the game is not in the {x}" for x in lexicon.ruleset.phases if x in idle]


def _either(is_denied: bool, tests: Sequence[str]) -> str:
    if len(tests) == 1:
        return unparse.denied(tests[0]) if is_denied else tests[0]
    either = " or ".join(f"({x})" if " and " in x else x for x in tests)
    return f"{'not ' if is_denied else ''}({either})"
