"""A rule's words stay words: no name clashes in Python, and no text becomes code."""

import ast
import functools

import pytest

from rulec import runtime
from rulec.codegen import Build
from rulec.compiler import emitted
from rulec.engine.prose import prose_of
from rulec.syntax import escape_braces, quote
from tests import facades
from tests.reference.lockstep import Lockstep
from tests.reference.writing import SMALL_GAME, clause, compiled, failures, small_game

NAMES = [
    *("pass", "return", "break", "round", "49ers", "Off-Man", "Off Man", "self", "key", "value"),
    *("total", "desk", "random", "rt", "super", "len", "tuple", "None", "copy", "accepts", "count"),
    *("entry id", "Größe", "Grösse-2", "点", "分", "x" * 80, "x" * 81, "functools", "claims"),
]
HOSTILE = [
    '"); boom(); ("',
    "\\",
    '\\"+boom()+"',
    "{boom()} {{boom()}} %s",
    "''' \"\"\" # boom()",
    "\\N{BULLET} \\x00 \\u2028",
    "a\x0c\x1b\x00\u202e boom()",
    " if boom() else , for and or " * 9,
    "coding: rot13",
]


@functools.cache
def awkward_game():
    """Each name is a definition, a field, a parameter, a variable, a state and a procedure."""
    lines = ["record bundle", *(f"    {name}: number" for name in NAMES), "kind odd"]
    lines += ["    | odd |", *(f"    | {name} |" for name in NAMES)]
    lines += ["state the phase: number", "state the state: list of numbers"]
    for place, name in enumerate(NAMES):
        lines += [
            f"the {name} is {place} plus 0",
            f"state the {name} of each suit: number",
            f"the {name} of a number called {name} starts at the {name}",
            "    adjusted for luck",
            f"adjust the {name} for luck: add the {name} plus the phase",
            f"to {name.replace(' ', '_')} a number called {name}",
            f"    let {name} be a bundle with ({name}: the {name} of the {name})",
            f"    set the {name} of clubs to the {name} of the {name}",
            f"    add the {name} of clubs to the state",
        ]
    lines += ["when a chip is drawn"]
    lines += [f"    {name.replace(' ', '_')} the {name}" for name in NAMES]
    return small_game("\n".join(lines))


def test_awkward_names_stay_apart():
    lockstep = Lockstep(awkward_game())
    lockstep.enter("a chip is drawn", [lockstep.sides[1].game.RECORDS["chip"]("clubs", 1, 1)])
    assert lockstep.interpreted.game.state["state"] == tuple(range(0, 2 * len(NAMES), 2))


@pytest.mark.parametrize("name", ["rt", "None", "Final", "Exception", "49ers", "点", "INPUTS"])
def test_awkward_names_of_rulesets_and_types(name):
    text = SMALL_GAME.replace("chips ", f"{name} ", 1).replace("suit", name)
    game = facades.new_game(compiled(text))
    assert game.enter("a chip is drawn", {"chip": {name: "cups"}}) == 1
    assert (
        facades.inside(game)
        .rules.loaded(Build.PLAIN)
        .machine(runtime.Desk())
        .accepts("a chip is drawn")
    )


@pytest.mark.parametrize("name", ["x", "点", "x" * 80])
def test_a_name_hidden_in_a_block_is_back_after_it(name):
    rules = f"""
        example "Hiding"
            let {name} be 1
            if yes
                let {name} be 2
                let {name} be 3
                expect the {name} to be 3
            for each suit
                let {name} be "text"
            for each suit
                let {name} be [the suit]
            expect the {name} to be 1
    """
    assert failures(small_game(rules)) == []


def hostile_game(text):
    said, cell = quote(text), "x " + text.replace("|", "\\|") + " x"
    rules = f"""
        > {escape_braces(text)}
        kind odd: {quote("odd " + text.replace("{", "").replace("}", ""))}
        table notes
            | note: text | gloss: text |
            | {cell} | {cell} |
        the motto is {said}  # {text}
        the toll starts at 1 as {said}
            adjusted for luck
        adjust the toll for luck as {said}: add 1 if the motto is {said}
        the gift is ask the dealer for a number {said}
        input a bell rings
            during the play
            typed with {said}
        when a bell rings
            announce {said}
            announce {said[:-1]}{{the toll}}"
            announce "{{the gloss of the first of the notes}}"
            add the gift to the pot
            refuse {said} if the pot is less than 0
        strategy {said} for the player stops
            let x be {said}
        report mottos {said}
            motto: {said}
        statistic {said}: 1
        sheet
            column {said}: text
            for each row
                give notice {said}
        example {said}
            expect the motto to be {said}
        always {said}: yes
    """
    base = SMALL_GAME.replace('"Chips"', said).replace('"The game"', said)
    return compiled(base, f"part I {said}\n" + clause(rules))


@pytest.mark.parametrize("text", HOSTILE)
def test_hostile_text_stays_text(text):
    text = " ".join(text.splitlines()).strip()
    rules = hostile_game(text)
    for build in Build:
        tree = ast.parse(emitted(rules.ruleset, build, wrapped=True).source)
        assert ast.dump(tree) == ast.dump(ast.parse(emitted(rules.ruleset, build).source))
        calls = (node.func for node in ast.walk(tree) if isinstance(node, ast.Call))
        assert "boom" not in {each.id for each in calls if isinstance(each, ast.Name)}
    assert failures(rules) == []
    assert text in prose_of(rules).values()
    lockstep = Lockstep(rules)
    lockstep.enter("a bell rings", ())
    assert lockstep.questions[0][4] == text
    game = facades.new_game(rules)
    game.enter("a bell rings")
    game.rule(1, because="To go on.")
    said = [each.text for each in facades.inside(game).run.steps[0].announcements]
    assert said == [text, f"{text}2", f"x {text} x"]
    assert game.report("mottos") == [{"motto": text}]
