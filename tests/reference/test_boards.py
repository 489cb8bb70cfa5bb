"""Random games on boards. Their numbers have bounds, so the optimiser takes every liberty."""

import contextlib
import random
import re

import pytest

from rulec import compiler, ir
from rulec.lowering import optimised
from rulec.wasm.records import packings_of
from tests.conftest import ROOT
from tests.reference import webassembly
from tests.reference.lockstep import Lockstep, Stopped
from tests.reference.writing import DEPTH, compiled

GAME = """\
language 3
ruleset board "Board" version 1.0
clause 1 "Play"
    > Things happen on a board.
    kind tint: red, green, blue
    record spot
        across: number from -1 through 2
        tint: tint
    phase the play
    the game starts in the play
    state the turns: number
    state the mood: tint or nothing
    state the level: number, starting at <digit>
    state the height of each number and number: number, starting at <digit>
    state the owner of each spot: tint or nothing
    state the stack of each number: list of numbers
    state the bag: list of spots, starting at the spots
    state the trail: list of spots
    the ratio of (a number called n, a spot) is <pure>
    the peek of a number called n is
        item n of the stack of <index>
            if n is at least 1 and n is at most the number of the stack of <index>
        otherwise <digit>
    the view of (a number called n, a spot) is
        <plain> if <test>
        <plain> if <test>
        otherwise <plain>
    the span of a number called n is
        each j in (n minus 2) through (n plus 2) where j is in -1 through 600 and j times j is not 4
    input a step is made
        during the play
        takes a number called n from -2 through 3, weighted by n times n
        takes a spot from the spots without (the trail whose across is n)
        takes a list of spots called handful out of the bag,
            exactly 2 but at most the number of the bag
        left to chance
    when a step is made
        set the level to <number>
        set the height of (<number>, <plain>) to <number> but at most 9 but at least -9
        set the owner of <spot> to the spot's tint if <test>
        for each k in 1 through (<number> but at most 4)
            add <plain> but at most 5 but at least -5 to the stack of (k plus <digit>)
        repeat at most 3 times while the level is more than 0
            set the level to the level divided by 2 rounded down
        for each other in the handful
            remove the other from the bag if <test>
            add the other to the bag if the other's across is n
        add <spot> to the trail
        set the trail to the distinct values of the trail if <test>
        remove the spot from the trail if the spot is in the trail and <test>
        set the level to the level but at most 6 but at least -6
        set the mood to (the spot's tint if n is at least 0 otherwise nothing)
        add 1 to the turns
        end the game if the turns is 9
    report board "Board"
        for each spot
        for each n in -1 through 1
        tint: the spot's tint
        figure: <number>
        near: the number of (each other in the spots where <near> and the other is in the trail)
        words: "{the spot} {the owner of the spot}"
"""

FORMS = {
    "digit": ["0", "1", "2", "-1", "3"],
    "pure": [
        *("n", "<digit>", "the spot's across", "(<pure> plus <pure>)", "(<pure> times <pure>)"),
        "(<pure> divided by (the spot's across plus 2) rounded down)",
        "(the remainder of (<pure>, -3))",
        "(<pure> if the spot's tint is red otherwise <pure>)",
    ],
    "plain": [
        *(
            "<pure>",
            "<pure>",
            "(the height of (<pure>, <pure>))",
            "(the ratio of (<pure>, <spot>))",
        ),
        *("(the peek of <pure>)", "(<plain> minus <plain>)", "(the number of the stack of <pure>)"),
        "(<plain> if <test> otherwise <plain>)",
    ],
    "number": [
        *("<plain>", "the level", "(the view of (<plain>, <spot>))"),
        "((the first of (each j in 0 through 3 where the view of (j, <spot>) is n)) or else 7)",
        "(the place of (no, (the height of (j, n) is 1 for each j in 1 through 4)) or else 0)",
        "(the sum of (the view of (n, other) for each other in the trail))",
        "(the number of (each other in the spots where the owner of the other is the spot's tint))",
        "(the number of (each other in the spots where <near> and the other is in the bag))",
        "(the sum of (each j in 0 through 11 where j is not <pure> and the peek of j is 1))",
        "(the sum of the span of (<plain> times 300))",
        "(<number> divided by (<plain> plus 20) rounded up)",
    ],
    "test": [
        *("<plain> is at least <plain>", "<pure> is <pure>", "<spot> is the spot"),
        *("(<test> and <test>)", "(<test> or <test>)", "the owner of <spot> exists"),
        "(each j in -1 through 2 where the peek of j is more than <pure>) is not empty",
    ],
    "near": [
        *("the other's tint is the mood", "the other's across is at most n and the mood exists"),
        "6 divided by (the other's across plus n plus 2) rounded down is at least 1",
    ],
    "spot": ["the spot", "(a spot with (across: n but at most 2 but at least -1, tint: blue))"],
}


def board(seed):
    chance = random.Random(seed)

    def filled(text, depth):
        def form(hole):
            forms = FORMS[hole[1]]
            return filled(chance.choice(forms if depth < 3 else forms[:2]), depth + 1)

        return re.sub("<([a-z]+)>", form, text)

    return compiled(filled(GAME.replace("<index>", chance.choice(["2", "n"])), 0))


def compare(rules, games, strategy="random"):
    for seed in range(games):
        lockstep = Lockstep(rules, is_made_up=True)
        with contextlib.suppress(Stopped):
            lockstep.autoplay(seed, strategy=strategy)
            lockstep.compare_reports()
    return [webassembly.compare(rules, 3, 1 + each, strategy=strategy) for each in range(games)]


@pytest.mark.parametrize("first", range(0, 16 * DEPTH, 8))
def test_random_boards_behave_alike_in_the_interpreter_and_every_back_end(first):
    endings = []
    for seed in range(first, first + 8):
        print(f"The board of seed {seed}")
        endings += compare(board(seed), 2, strategy="")
    assert endings.count("over") >= 8


def test_the_optimiser_does_take_its_liberties_there():
    program = optimised(board(0).ruleset)
    assert "spot" in packings_of(program)
    marked = {x.operation for x in ir.find((*program.functions.values(),), ir.Apply) if x.is_safe}
    assert {ir.Op.ITEM, ir.Op.PLUS} <= marked


def test_hearts():
    assert compare(compiler.load(ROOT / "tests/benchmarks/hearts"), 2) == ["over"] * 2


@pytest.mark.long
@pytest.mark.parametrize("name", ["connect-four", "leduc"])
def test_games_that_others_wrote(shared, name):
    assert compare(compiler.load(shared / "cases/games" / name), 2) == ["over"] * 2
