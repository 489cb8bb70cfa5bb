"""The conditions under which a built rule applies."""

from __future__ import annotations

import functools
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from attrs import evolve

from rulec import ir
from rulec.engine import unparse
from rulec.english import joined
from rulec.syntax import escape_braces
from rulec.telling.phrasebook import Describable, Noun
from rulec.workflow.building import cues
from rulec.workflow.building.cues import Cue
from rulec.workflow.building.lexicon import Lexicon, Phrasing, TermScope, hints_of
from rulec.workflow.building.novelties import (
    checked_name,
    declare,
    fact_owners,
    new_fact,
    tallied,
)
from rulec.workflow.building.parts import Workbench, value
from rulec.workflow.building.sentence import (
    GAP,
    Impossible,
    Option,
    Unfilled,
    plain_options,
)
from rulec.workflow.drafting.vocabulary import Term

_MOST_CONDITIONS = 5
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


class Conditions(NamedTuple):
    """`tests` must all hold. `prose` opens with its `if`, after a space."""

    tests: list[str]
    prose: str


class _Novelty(NamedTuple):
    owner: Term
    type: ir.Type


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
    sentence.close_up(name)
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


@functools.lru_cache(maxsize=256)
def _testable(scope: TermScope) -> list[Option[Term | _Novelty]]:
    lexicon = scope.lexicon
    sides = (x.thing for x in scope.terms if x.thing.sort == "state" and not x.thing.owner)
    sides = (each for each in sides if each.type.name in lexicon.ruleset.side_kinds)
    owners = [each for each in (*scope.locals, *sides) if each.type in fact_owners(lexicon)]
    known = {each.label: each for each in (*_known(scope), *_phases(scope))}
    return [*known.values(), *_new_facts(owners), *_counts(scope, owners, known)]


def _known(scope: TermScope) -> Iterator[Option[Term]]:
    lexicon = scope.lexicon
    for each in (x for x in scope.terms if x.thing.type.core.form != "record"):
        type = each.thing.type.core
        hints = hints_of(lexicon.values(type)) if type.form == "kind" else frozenset()
        hints |= frozenset((*cues.RELATIONS, cues.stem("exactly")) if type == ir.NUMBER else ())
        if not _is_fixed(lexicon, each.thing):
            cost = each.cost + 0.2 * (each.thing.type.form == "list")
            yield evolve(each, cue=each.cue.leading_to(hints), cost=cost)
            yield from _opposite(lexicon, each)


def _phases(scope: TermScope) -> Iterator[Option[Term]]:
    """Where a ruleset gives phrases, a phase that has none is only a step of its workings."""
    ruleset, book, own = scope.lexicon.ruleset, scope.lexicon.book, scope.focus.phases
    for phase in (each for each in ruleset.phases if each in own and len(own) > 1):
        words = book.phases([phase])
        term = Term(f"the game is in the {phase}", ir.TRUTH, Noun(f"it is {words}"))
        is_said = book.phrase(ir.Name("phase", phase)).said or not ruleset.phrases
        cue, cost = Cue.of(phase, words), 0.2 if is_said else 1
        yield Option(term, term.text, term.noun.text, cue, cost, is_remote=not is_said)


def _new_facts(owners: Sequence[Term]) -> Iterator[Option[_Novelty]]:
    for owner in owners:
        # A word that the rules do not know is far likelier to be about what the dealer enters.
        cost, who = 0.1 if owner.type.form == "record" else 1.25, owner.noun.text
        for type, label, words, more in (
            (ir.TRUTH, f"{who} is {GAP} (a new fact)", f"{who} is", 0),
            (ir.NUMBER, f"{who} has {GAP} (a new number)", f"{who}'s", 0.05),
        ):
            novelty = _Novelty(owner, type)
            yield Option(novelty, label, label, cost=cost + more, words=words, is_novel=True)


def _counts(
    scope: TermScope, owners: Sequence[Term], known: Mapping[str, Option[Term]]
) -> Iterator[Option[Term]]:
    # Where no moment is at hand, what has happened to someone is the likeliest thing to ask.
    less = 0 if scope.focus.clause else 0.3
    for owner in (None, *(each for each in owners if each.type.form == "kind")):
        for each in tallied(scope, owner):
            # A rule that is opened again may ask for a count that the rules have kept since.
            if own := known.get(each.label):
                yield evolve(own, value=each.value, cue=Cue(), cost=own.cost + 1, is_remote=True)
            else:
                yield evolve(each, cost=each.cost - less * (each.thing.type == ir.TRUTH))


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
