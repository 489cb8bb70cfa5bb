"""Sentences about what happens at a moment: something more, something else, or nothing."""

from __future__ import annotations

import functools
import re

from attrs import evolve

from rulec import ir
from rulec.english import capitalised
from rulec.syntax import Node, ast, escape_braces
from rulec.telling import rules
from rulec.telling.expressions import Teller
from rulec.workflow.building import cues
from rulec.workflow.building.actions import actions
from rulec.workflow.building.conditions import Conditions, conditions
from rulec.workflow.building.cues import Cue
from rulec.workflow.building.lexicon import Focus, Lexicon, Phrasing, TermScope
from rulec.workflow.building.novelties import (
    Tally,
    checked_name,
    counting,
    declare,
    fact_owners,
    stem_for,
    subject_of,
    tally_of,
)
from rulec.workflow.building.occasions import Action, Occasion, Timing, line_of
from rulec.workflow.building.parts import Workbench, figure, fresh_start, times
from rulec.workflow.building.patch import as_a_conjunct, block, guarded
from rulec.workflow.building.picking import WAYS, ranked_by
from rulec.workflow.building.sentence import GAP, Impossible, Option, plain_options
from rulec.workflow.drafting.vocabulary import Term

_TIMINGS: list[Option[Timing]] = [
    Option("usual", "when", "when"),
    Option("first", "before", "just before", Cue.of("before")),
    Option("last", "after", "just after"),
]
_GATES = [
    Option("only", "only", "only", Cue.of("only"), 0.35),
    Option("limit", "limit", "at most", Cue.of("time", cues.AT_MOST, "limit", "only time")),
    Option("never", "never", "never happens", Cue.of(cues.NOT)),
    Option("also", "also", "also", Cue.any_of("also even")),
    Option("regardless", "regardless", "whether or not", Cue.any_of("regardless even")),
]
_RUNS = plain_options({"in all": "", "in a row": "streak"})


def when_sentence(bench: Workbench) -> None:
    """Such as: when a prize is won, the team's score goes up by 2."""
    occasion, timing, opening = _occasion(bench)
    scope = bench.lexicon.scope_at(occasion)
    often = _how_often(bench, occasion)
    provided = conditions(bench, scope)
    bench.sentence.say(",", starts_a_line=True)
    done = actions(bench, scope, shunned=_calls(occasion.actions))
    # What the moment itself would overwrite must come after it.
    is_late = (
        done.may_move_on or done.states & bench.lexicon.footprints.of(tuple(occasion.body)).writes
    )
    timing = "last" if is_late and timing == "usual" else timing
    occasion.insert(bench.patch, guarded(done.lines, often.tests + provided.tests), timing)
    bench.patch.prose = f"{opening}{often.prose}, {done.prose}{provided.prose}."


def each_sentence(bench: Workbench) -> None:
    """Such as: each team with the longest streak gains 3 points when a division finishes."""
    sentence, patch, lexicon = bench
    sentence.say("For each")
    kind = sentence.pick("each", _kinds(lexicon))
    one = _one(lexicon, kind)
    alone = lexicon.scope((one,), Focus())
    way = sentence.choose("way", f"with the highest or lowest {GAP}", WAYS, is_needed=False)
    measure = ranked_by(bench, alone, kind, way.thing) if way else Phrasing("", "")
    narrowed = conditions(bench, alone, "who", is_subject=True)
    if sentence.is_sketch and not (
        way or any(x.name == "who 0" and one.text in x.value for x in sentence.blanks)
    ):
        raise Impossible("What is done for everyone alike decides nothing.")
    sentence.say(",", starts_a_line=True)
    done = actions(bench, alone)
    if sentence.is_whole and not any(one.text in each for each in done.lines):
        raise Impossible(f"That does nothing to {one.noun.text}.")
    occasion, timing, when = _occasion(bench)
    is_asked = any(x.value.startswith(f"ever: {occasion.words}") for x in sentence.blanks)
    is_taken = any(each.text == one.text for each in occasion.locals)
    if sentence.is_sketch and (is_asked or (is_taken and not way)):
        raise Impossible(f"That moment is about one {kind} already.")
    variable = f"other {kind}" if is_taken else str(kind)
    scope = lexicon.scope_at(occasion)
    provided = conditions(bench, scope)
    items = _among(bench, scope, kind, is_needed=bool(way))
    source = items.logic + "".join(f" whose {measure.logic} {x}" for x in measure.guards)
    source += f" with the {way.thing} {measure.logic}" if way else ""
    loop = f"for each {variable}" + (f" in {source}" if way or items.prose or is_taken else "")
    tests, lines = ([_renamed(x, kind, variable) for x in y] for y in (narrowed.tests, done.lines))
    loop += f" where {' and '.join(tests)}" if tests else ""
    occasion.insert(patch, guarded(block(loop, lines), provided.tests), timing)
    ranked = f" {way.label} {escape_braces(measure.prose)}" if way else ""
    whom = f"for each {kind}{items.prose}{ranked}"
    which = narrowed.prose.replace(f" if {one.noun.text} ", " that ", 1).replace(
        " if ", " where ", 1
    )
    given = f",{provided.prose}, then" if provided.prose else ","
    patch.prose = f"{when}{given} {whom}{which}, {done.prose}."


def _renamed(logic: str, kind: ir.Type, variable: str) -> str:
    """Gives a local another name, outside any quoted text."""
    pattern = rf'"(?:[^"\\]|\\.)*"|\bthe {re.escape(str(kind))}(?![\w-])'
    return re.sub(pattern, lambda x: x[0] if x[0][0] == '"' else f"the {variable}", logic)


def instead_sentence(bench: Workbench) -> None:
    """Such as: when a field goal is missed, the other team takes over at its 20 instead."""
    sentence, patch, lexicon = bench
    sentence.say("When")
    options = _replaceable(lexicon)
    occasion = _take(bench, sentence.require("when", "which moment", options, role="moment"))
    scope = lexicon.scope_at(occasion)
    provided = conditions(bench, scope)
    sentence.say(", it is no longer so that", starts_a_line=True)
    old = sentence.require("old", "what happens now", _seen(lexicon, occasion))
    sentence.say(". Instead,", starts_a_line=True)
    done = actions(bench, scope, favoured=_calls([old.thing]))
    path = line_of(patch, old.thing)
    own = [as_a_conjunct(path[-1].condition)] if isinstance(path[-1], ast.Guarded) else []
    plain = path[-1].action.words if isinstance(path[-1], ast.Guarded) else path[-1].words
    if provided.tests and done.lines:
        lines = block(f"if {' and '.join(provided.tests)}", done.lines) + block(
            "otherwise", [plain]
        )
    elif provided.tests:
        lines, own = [plain], [*own, f"not ({' and '.join(provided.tests)})"]
    else:
        lines = done.lines
    if not lines and sum(isinstance(x, ast.Statement) for x in path[-2].children) == 1:
        raise Impossible("That is all that happens then. Say that the moment never happens.")
    patch.replace(path, guarded(lines, own))
    is_alike = done.lines and done.lines[0].split()[:2] == plain.split()[:2]
    denial = "" if is_alike else f"it is not so that {escape_braces(old.label)}"
    result = ", and instead ".join(filter(None, (denial, done.prose)))
    result += " instead" * bool(is_alike and provided.tests)
    patch.prose = f"when {escape_braces(occasion.words)}, {result}{provided.prose}."


def gate_sentence(bench: Workbench) -> None:
    """Such as: a team is revived only if the card has two autographs."""
    sentence, patch, lexicon = bench
    options = [x for x in lexicon.occasions if x.thing.gate and x.thing.body is x.thing.gate.then]
    occasion = _take(bench, sentence.require("when", "which moment", options))
    assert occasion.gate
    path = patch.path_to(occasion.gate.origin)
    line = path[-1]
    assert isinstance(line, ast.If | ast.Guarded)
    old = [as_a_conjunct(each) for each in _conjuncts(line.condition)]
    way = sentence.pick("way", _GATES, about="when")
    opening, scope = escape_braces(occasion.words), lexicon.scope_at(occasion)
    if way == "never":
        new, patch.prose = ["no"], f"it never happens that {opening}."
    elif way == "limit":
        most = figure(bench, "most", "{} limit", "times", about="way")
        subject = _whose(bench, occasion)
        tally = lexicon.vocabulary.applied(tally_of(lexicon, occasion, "count", subject), subject)
        declare(patch, tally)
        new = [*old, f"{tally.text} is less than {most.logic}"]
        whose = f"for each {subject.type}" if subject else "in a game"
        patch.prose = f"{opening} at most {most.prose} {whose}."
    elif way == "only":
        provided = conditions(bench, scope, is_needed=True)
        new, patch.prose = (
            [*old, *provided.tests],
            f"{opening}{provided.prose.replace(' if', ' only if', 1)}.",
        )
    else:
        provided = conditions(bench, scope, is_needed=True) if way == "also" else Conditions([], "")
        sentence.say(", even where it is not so that" if way == "also" else "")
        waived = sentence.require("waived", "which need", _needs(lexicon, occasion.gate, len(old)))
        place, label = waived.thing, escape_braces(waived.label)
        either = [f"({old[place]} or ({' and '.join(provided.tests)}))"] if way == "also" else []
        new = [*old[:place], *either, *old[place + 1 :]] or ["yes"]
        patch.prose = f"{opening}{provided.prose}, whether or not {label}."
    patch.replace([*path, line.condition], [" and ".join(new)])


def count_sentence(bench: Workbench) -> None:
    """Such as: count each side's sacks, and start afresh when a half begins."""
    sentence, patch, lexicon = bench
    sentence.say("Count how often")
    occasion = _take(bench, sentence.require("when", "which moment", lexicon.occasions))
    provided = conditions(bench, lexicon.scope_at(occasion))
    subject = _whose(bench, occasion)
    is_streak = bool(subject) and sentence.pick("run", _RUNS) == "in a row"
    reset = fresh_start(bench, f"starting afresh when {GAP}")
    sentence.say(", under the name")
    usual = lexicon.vocabulary.free_name(
        f"{stem_for(occasion)} {'streak' if is_streak else 'count'}"
    )
    typed = sentence.typed("name", "its name", "name", default=usual)
    name, each = checked_name(lexicon, typed), f" of each {subject.type}" if subject else ""
    patch.add(f"state the {name}{each}: number")
    occasion.insert(patch, guarded(counting(name, subject, is_streak), provided.tests), "first")
    if reset:
        reset.thing.insert(patch, [f"reset the {name}"], "last")
    run, afresh = " in a row" * is_streak, f" It starts afresh when {reset.label}." if reset else ""
    counted = f"the {name}{each} counts the times{run} that {occasion.words}"
    patch.prose = f"{escape_braces(counted)}{provided.prose}.{escape_braces(afresh)}"


def _how_often(bench: Workbench, occasion: Occasion) -> Conditions:
    """Narrows a moment to the time that it comes for the third time, say."""
    sentence, patch, lexicon = bench
    if not (count := times(bench, "times", "{} goal", "", "when")).logic:
        return Conditions([], "")
    run = sentence.pick("run", _RUNS)
    subject = _whose(bench, occasion, is_needed=run == "in a row")
    sort: Tally = "streak" if run == "in a row" else "count"
    tally = lexicon.vocabulary.applied(tally_of(lexicon, occasion, sort, subject), subject)
    declare(patch, tally)
    whose = f" for {escape_braces(subject.noun.text)}" if subject else ""
    return Conditions(
        [f"{tally.text} is {count.logic}"], f", and that makes {count.prose} {run}{whose}"
    )


def _whose(bench: Workbench, occasion: Occasion, is_needed: bool = False) -> Term | None:
    lexicon = bench.lexicon
    subjects = filter(None, (subject_of(lexicon, occasion, x.thing) for x in _kinds(lexicon)))
    whose = [Option(x, x.text, f"for each {x.type}", Cue.of(str(x.type))) for x in subjects]
    anyone = [] if is_needed else [Option(None, "game", "in a game")]
    return bench.sentence.pick("for", [*whose, *anyone])


def _occasion(bench: Workbench) -> tuple[Occasion, Timing, str]:
    """Asks for a moment, and gives the words that lead up to it."""
    sentence, start = bench.sentence, len(bench.sentence.blanks)
    sentence.say("when", starts_a_line=True)
    chosen = sentence.require("when", "which moment", bench.lexicon.occasions, role="moment")
    timing = sentence.require("timing", "", _TIMINGS, default="when", starts_a_line=True)
    sentence.blanks[start] = sentence.blanks.pop()
    words = escape_braces(f"{timing.label} {chosen.label}")
    return _take(bench, chosen), timing.thing, capitalised(words)


def _take(bench: Workbench, chosen: Option[Occasion]) -> Occasion:
    patch, occasion = bench.patch, chosen.thing
    patch.clause = occasion.clause
    patch.topic = patch.topic or next(iter(occasion.synonyms), "")
    return occasion


def _among(bench: Workbench, scope: TermScope, kind: ir.Type, is_needed: bool) -> Phrasing:
    everyone = f"the {ir.plural(str(kind))}"
    lists = [evolve(x, label=f"among {x.label}") for x in scope.of_type(ir.list_of(kind))]
    options: list[Option[object]] = [Option(None, everyone, f"among all {everyone}"), *lists]
    # A moment that keeps to some of them, as a division's does, is likeliest to mean those.
    own = [x for x in lists if not x.thing.owner and scope.is_at_stake(x.thing)]
    usual = own[0].value if len(own) == 1 else ""
    terms = {"is_needed": is_needed, "default": usual}
    chosen = bench.sentence.choose("among", f"among {GAP}", options, **terms)
    bench.sentence.move(2)
    is_some = chosen is not None and chosen.value != everyone
    return (
        Phrasing(chosen.value, f" {escape_braces(chosen.label)}")
        if chosen and is_some
        else Phrasing(everyone, "")
    )


@functools.lru_cache(maxsize=2)
def _kinds(lexicon: Lexicon) -> list[Option[ir.Type]]:
    """The kind of which the rules keep the most comes first."""
    kinds = [each for each in fact_owners(lexicon) if each.form == "kind"]
    kinds.sort(key=lambda kind: -sum(x.key == kind for x in lexicon.ruleset.states))
    return [Option(x, x.name, x.name, Cue.of(x.name), 0.6 * bool(n)) for n, x in enumerate(kinds)]


@functools.lru_cache(maxsize=16)
def _one(lexicon: Lexicon, kind: ir.Type) -> Term:
    return Term.of_local(str(kind), kind)


@functools.lru_cache(maxsize=2)
def _replaceable(lexicon: Lexicon) -> list[Option[Occasion]]:
    return [each for each in lexicon.occasions if _seen(lexicon, each.thing)]


@functools.lru_cache(maxsize=256)
def _seen(lexicon: Lexicon, occasion: Occasion) -> list[Option[Action]]:
    """Lists the actions of a moment that players see."""
    found = []
    for each in occasion.actions:
        if words := rules.action(Teller(lexicon.book), ir.as_written(each)):
            found.append(Option(each, each.origin.words, words, Cue.of(near=[words])))
    return found


def _needs(lexicon: Lexicon, gate: ir.If, count: int) -> list[Option[int]]:
    tests, teller = ir.conjuncts(ir.as_written(gate.condition)), Teller(lexicon.book)
    said = map(teller.clause, tests if len(tests) == count else ())
    return [Option(place, x, x, Cue.of(x)) for place, x in enumerate(said)]


def _conjuncts(test: Node) -> list[Node]:
    if isinstance(test, ast.Connective) and test.kind == "and":
        return [*_conjuncts(test.left), *_conjuncts(test.right)]
    return [test]


def _calls(found: list[Action]) -> list[str]:
    return [each.name for each in found if isinstance(each, ir.Call)]
