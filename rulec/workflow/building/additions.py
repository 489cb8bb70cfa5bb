"""Sentences that add a new thing to the game: a fact to note, or a choice with a die."""

from __future__ import annotations

import functools
import re
from typing import NamedTuple

from rulec import ir
from rulec.english import capitalised, joined
from rulec.syntax import escape_braces, quote, title
from rulec.workflow.building.actions import actions, going_on
from rulec.workflow.building.conditions import conditions
from rulec.workflow.building.cues import Cue
from rulec.workflow.building.lexicon import Focus, Lexicon, TermScope
from rulec.workflow.building.novelties import checked_name, fact_owners, new_fact
from rulec.workflow.building.parts import Ration, Workbench, ration
from rulec.workflow.building.patch import block
from rulec.workflow.building.sentence import Impossible, Option, Unfilled, plain_options
from rulec.workflow.drafting.vocabulary import Term

_MOST_FACES, _MOST_OUTCOMES = 100, 8
_ROLL = Term.of_local("roll", ir.NUMBER)
_HABITS = plain_options({"one time in three": "", "always": "", "never": ""})


class _Outcome(NamedTuple):
    highest: int
    lines: list[str]
    prose: str


def fact_sentence(bench: Workbench) -> None:
    """Such as: the dealer notes whether a card is a relic."""
    sentence, patch, lexicon = bench
    owners: list[Option[ir.Type | None]] = [
        Option(x, x.name, x.described, Cue.of(x.name)) for x in fact_owners(lexicon)
    ]
    sentence.say("Of")
    owner = sentence.pick("of", [*owners, Option(None, "game", "the game", Cue.of("game"))])
    sentence.say(", the dealer notes")
    type = sentence.pick("sort", _sorts(lexicon))
    typed = sentence.typed("name", "its name", "name")
    is_entered = owner is not None and owner.form == "record"
    spelt = (
        sentence.typed("also", "other ways to write it", "text", is_needed=False)
        if is_entered
        else ""
    )
    if not typed:
        raise Unfilled
    spellings = [each.strip() for each in spelt.split(",") if each.strip()]
    fact = new_fact(checked_name(lexicon, typed), owner, type, spellings)
    ruleset = lexicon.ruleset
    types = {x.name: x.origin for x in ruleset.records} | {x.name: x.origin for x in ruleset.tables}
    patch.clause = (types[owner.name] if owner else ruleset.inputs[0].event.origin).clause
    fact.declare(patch)
    subject = owner.described if owner else "the game"
    what = (
        f"whether {subject} is {fact.name}" if type == ir.TRUTH else f"the {fact.name} of {subject}"
    )
    patch.prose = f"The dealer notes {what}{'' if is_entered else ' in the set-up'}."


def choice_sentence(bench: Workbench) -> None:
    """Such as: before a punt the offense may fake it, and rolls a die for what comes of that."""
    sentence, patch, lexicon = bench
    sentence.say("Before")
    later = sentence.require("before", "which moment", _entries(lexicon)).thing
    scope = lexicon.scope((), Focus(later.event.origin.clause))
    patch.clause = later.event.origin.clause
    sentence.say(",")
    chooser = sentence.pick("who", _choosers(scope))
    typed = sentence.typed("name", "its name", "name", is_compound=True)
    if sentence.is_sketch and not typed:
        raise Impossible("A new choice is offered only where a word can name it.")
    patch.topic = name = checked_name(lexicon, typed) if typed else ""
    uses = ration(bench, name, chooser, "at most", "name") if chooser else Ration([], [], "")
    allowed = conditions(bench, scope)
    sentence.say(". The die has", starts_a_line=True)
    faces = sentence.number("faces", default="6") or 0
    sentence.say("faces.")
    if not 1 <= faces <= _MOST_FACES:
        raise Impossible(f"A die has from 2 to {_MOST_FACES} faces. With 1, none is rolled.")
    rolling = lexicon.scope((_ROLL,), scope.focus) if faces > 1 else scope
    outcomes = _outcomes(bench, rolling, later, faces)
    sentence.say("In every case,", starts_a_line=True)
    anyway = actions(bench, scope, "anyway", is_needed=False)
    habit = _habit(bench, scope) if chooser else []
    if not sentence.is_whole:
        raise Unfilled
    if not chooser and faces == 1:
        raise Impossible("With no choice and no die, use the sentence that starts with “When”.")
    rolled = [
        *uses.spend,
        *_log(bench, name, chooser, faces),
        *_table(name, outcomes, faces),
        *anyway.lines,
    ]
    _declare(bench, name, later, chooser, [*uses.is_left, *allowed.tests], faces, rolled, habit)
    who = (
        f"{chooser.noun.text} may choose the {name}"
        if chooser
        else f"a die is rolled for the {name}"
    )
    opening = escape_braces(f"Before {lexicon.book.happening(later.event)}, {who}")
    die = f" It then rolls one die with {faces} faces." if chooser and faces > 1 else ""
    last = f" In every case, {anyway.prose}." if anyway.lines else ""
    patch.prose = (
        f"{opening}{uses.prose}{allowed.prose}.{die} {' '.join(x.prose for x in outcomes)}{last}"
    )


def _outcomes(bench: Workbench, scope: TermScope, later: ir.Input, faces: int) -> list[_Outcome]:
    sentence, found = bench.sentence, list[_Outcome]()
    while (lowest := found[-1].highest + 1 if found else 1) <= faces:
        key, highest = f"outcome {len(found)}", faces
        sentence.say(f"On {lowest}" if faces > 1 else "Then", starts_a_line=True)
        if lowest < faces and len(found) < _MOST_OUTCOMES - 1:
            sentence.say("to")
            highest = (
                sentence.number(
                    f"{key} to", default=str(faces) if found else "", is_structural=True
                )
                or 0
            )
            if not highest:
                raise Unfilled
            if not lowest <= highest <= faces:
                raise Impossible(f"Write a number from {lowest} to {faces}.")
        sentence.say(",")
        done = actions(bench, scope, key, is_needed=False)
        lines, said = done.lines, [done.prose] * bool(done.lines)
        if not done.moves_on:
            sentence.say(", and" if done.lines else "")
            sequel = sentence.require(
                f"{key} then", "what comes next", _sequels(bench.lexicon, later.name)
            )
            # The phase comes first, so that an action that moves the game on has the last word.
            lines = [f"go to the {sequel.thing}"] * bool(sequel.thing) + lines
            said.append(escape_braces(sequel.label))
        sentence.say(".")
        span = f"{lowest} to {highest}" if highest > lowest else str(lowest)
        opening = f"On {span}," if faces > 1 else "Then"
        found.append(_Outcome(highest, lines, f"{opening} {joined(said)}."))
    return found


def _habit(bench: Workbench, scope: TermScope) -> list[str]:
    """Gives the tests under which the computer takes the choice."""
    bench.sentence.say("The computer chooses it", starts_a_line=True)
    habit = bench.sentence.pick("habit", _HABITS)
    tests = conditions(bench, scope, "wise").tests if habit != "never" else ["no"]
    return [*tests, *["a 1 in 3 chance"] * (habit == _HABITS[0].thing)] or ["yes"]


def _table(name: str, outcomes: list[_Outcome], faces: int) -> list[str]:
    def told(each: _Outcome) -> list[str]:
        words = capitalised(each.prose.partition(", " if faces > 1 else " ")[2])
        words = re.sub(r'["“”\\]', "", words)  # Its holes stay, so it cannot be quoted as a whole.
        roll = "{the roll} is rolled. " if faces > 1 else ""
        return [
            f'announce "{capitalised(name)}: {roll}{words}"',
            *each.lines,
        ]

    if len(outcomes) == 1:
        return told(outcomes[0])
    tests = [f"if the roll is at most {each.highest}" for each in outcomes[:-1]]
    headings = [tests[0], *(f"otherwise {each}" for each in tests[1:]), "otherwise"]
    return [
        x
        for heading, each in zip(headings, outcomes, strict=True)
        for x in block(heading, told(each))
    ]


def _log(bench: Workbench, name: str, chooser: Term | None, faces: int) -> list[str]:
    """Lists each use in a report. That is machinery, so it goes with the other reports."""
    free = bench.lexicon.vocabulary.free_name
    record, log, report = free(f"{name} entry"), free(f"{name} log"), free(ir.plural(name))
    fields = {str(chooser.type): (str(chooser.type), chooser.text)} if chooser else {}
    fields |= {"roll": ("number", "the roll")} if faces > 1 else {}
    columns = [f"{each}: the {record}'s {each}" for each in fields]
    bench.patch.add(
        "\n".join(block(f"record {record}", [f"{x}: {type}" for x, (type, _) in fields.items()])),
        f"state the {log}: list of {ir.plural(record)}",
        "\n".join(
            block(
                f"report {report} {title(capitalised(ir.plural(name)))}",
                [f"for each {record} in the {log}", *columns],
            )
        ),
        f"show {report} as table, in the summary, after the game, in the record",
        clause=bench.lexicon.machinery,
    )
    given = ", ".join(f"{each}: {text}" for each, (_, text) in fields.items())
    return [f"add {ir.indefinite(record)} with ({given}) to the {log}"]


def _declare(
    bench: Workbench,
    name: str,
    later: ir.Input,
    chooser: Term | None,
    allowed: list[str],
    faces: int,
    rolled: list[str],
    habit: list[str],
) -> None:
    patch, before = bench.patch, f"before {later.name}"
    offer, roll, is_due = (
        f"the {name} is offered",
        f"the {name} is rolled",
        f"the {name} is under-way",
    )
    guard = [f"only if {' and '.join(allowed)}"] * bool(allowed)
    if chooser:
        question = quote(f"Do you choose the {name}?")
        takes = f"takes a yes or no called {name}, no by default, asked as {question}"
        patch.add(
            "\n".join(block(f"input {offer}", [before, *guard, takes, f"chosen by {chooser.text}"]))
        )
        patch.add("\n".join(block(f"strategy for {offer}", [f"choose {' and '.join(habit)}"])))
    if faces == 1:
        patch.handle(f"when {offer}", block(f"if the {name}", rolled))
        return
    if chooser:
        patch.add(
            f"state the {name} may be under-way", f'say {is_due} as "the {name} is under way"'
        )
        patch.handle(f"when {offer}", [f"mark the {name} as under-way if the {name}"])
        guard, rolled = [f"only if {is_due}"], [f"mark the {name} as not under-way", *rolled]
    takes = f"takes a number called roll from 1 through {faces}"
    patch.add("\n".join(block(f"input {roll}", [before, *guard, takes, "left to chance"])))
    patch.handle(f"when {roll}", rolled)


@functools.lru_cache(maxsize=2)
def _sorts(lexicon: Lexicon) -> list[Option[ir.Type]]:
    ruleset = lexicon.ruleset
    kinds = (
        x.keys[0].type for x in ruleset.tables if x.is_kind and not ruleset.is_machinery(x.origin)
    )
    return [
        Option(ir.TRUTH, "yes or no", "whether it is", Cue.of("whether")),
        Option(ir.NUMBER, "number", "a number, its", Cue.of("many")),
        Option(ir.TEXT, "text", "some words, its"),
        *(Option(x, x.name, f"{x.described}, its", cost=0.1) for x in kinds),
    ]


@functools.lru_cache(maxsize=2)
def _entries(lexicon: Lexicon) -> list[Option[ir.Input]]:
    """A new choice is likeliest where a side has one already, and least so as the game opens."""

    def cost(input: ir.Input) -> float:
        return 0.25 * (not input.chooser) + 0.6 * (lexicon.ruleset.opening in input.phases)

    inputs = {x.name: x for x in lexicon.ruleset.inputs if x.phases and not x.can_wait}
    return [
        Option(
            inputs[x.thing.owner.name],
            x.value,
            x.label,
            x.cue,
            cost(inputs[x.thing.owner.name]),
            x.clause,
        )
        for x in lexicon.occasions
        if isinstance(x.thing.owner, ir.Event) and x.thing.owner.name in inputs and not x.thing.gate
    ]


def _choosers(scope: TermScope) -> list[Option[Term | None]]:
    kinds = scope.lexicon.ruleset.side_kinds
    sides = (x for x in scope.terms if x.thing.type.name in kinds and not x.thing.owner)
    return [
        *(Option(x.thing, x.value, f"{x.label} may choose the", x.cue) for x in sides),
        Option(
            None, "nobody", "a die is always rolled for the", Cue.any_of("chance random die"), 0.2
        ),
    ]


@functools.lru_cache(maxsize=32)
def _sequels(lexicon: Lexicon, input: str) -> list[Option[str]]:
    """The phases that lead to an entry are the likeliest ones to go back to."""
    ruleset, book, later = lexicon.ruleset, lexicon.book, lexicon.ruleset.input[input]
    leading = (
        x for x in ruleset.inputs if lexicon.footprints.of(x.event).goes_to & set(later.phases)
    )
    earlier = {x for each in leading for x in each.phases}
    others = (each for each in ruleset.phases if each not in later.phases)
    return [
        Option("", "as usual", f"{book.happening(later.event)} as usual"),
        *(Option(x, x, going_on(lexicon, x), cost=0.3 * (x not in earlier)) for x in others),
    ]
