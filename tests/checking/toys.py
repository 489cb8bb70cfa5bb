"""Two small games, and a way to break them."""

import tempfile
from pathlib import Path

from rulec import compiler

RACE = """\
ruleset race "Race" version 1.0

clause 1 "Turns"
    kind runner
        | runner | rival: runner |
        | Hare   | Tortoise      |
        | Tortoise | Hare        |
    kind pace: walk, run

    phase the choice
    phase the throw
    the game starts in the choice

    state the mover: runner, starting at Hare
    state the place of each runner: number
    state the rolls: list of numbers

    input the mover decides
        during the choice
        takes a pace
        chosen by the mover

    when the mover decides
        if the pace is walk
            advance 1
        otherwise
            go to the throw

    strategy for the mover decides
        choose run
    strategy "slow" for the mover decides
        choose walk

clause 2 "Running"
    input the die is rolled
        during the throw
        takes a number called pips from 1 through 6
        left to chance

    the stride of a number called pips is the pips

    when the die is rolled
        add the pips to the rolls
        go to the choice
        advance the stride of the pips

    example "A roll moves the runner"
        then the mover decides: run
        then the die is rolled: 4
        expect the place of Hare to be 4

clause 3 "Winning"
    goal is 12

    to advance a number called steps
        add the steps to the place of the mover
        announce "{mover} is at {the mover's place}."
        if the mover's place is at least goal
            end the game
        otherwise
            set the mover to the mover's rival

    always "one runner wins" at the end:
        (the number of the runners whose place is at least goal) is 1
    sometimes "the Tortoise wins" at the end: Tortoise's place is at least goal

clause 4 "Reports", machinery
    report places "Places"
        for each runner
        runner: the runner
        place: the runner's place

    statistic "wins" for each runner: the runner's place is at least goal
    statistic "first roll": the first of the rolls
    statistic "rolls": the rolls
    statistic "sixes": the pips is 6 for each pips in the rolls
"""

QUIZ = """\
ruleset quiz "Quiz" version 1.0

clause 1 "Answers"
    record answer
        word: text
        seconds: number

    phase the round
    the game starts in the round

    state the answers given: number
    state the total: number

    input an answer is heard
        during the round
        takes an answer

    the worth of an answer is
        5 if the answer's word is "aardvark"
        1 if the answer's seconds is at most 10
        otherwise ask the dealer for a number "What are {the answer's seconds} seconds worth?"

    when an answer is heard
        refuse "Time does not run backward." if the answer's seconds is less than 0
        add the worth of the answer to the total
        add 1 to the answers given
        end the game if the answers given is 5

clause 2 "Reports", machinery
    report result "Result"
        total: the total
"""

QUIZ_GENERATOR = """
    generator for an answer is heard
        choose an answer with (word: "cat", seconds: a random number in 1 through 12)
"""


def write(parent, text, change=None, add=""):
    """A ruleset's folder, with each text of `change` replaced and lines added at its end."""
    for old, new in (change or {}).items():
        assert text.count(old) == 1, old
        text = text.replace(old, new)
    folder = Path(tempfile.mkdtemp(dir=parent))
    (folder / "game.rules").write_text(f"{text}\n{add}\n", encoding="utf-8")
    return folder


def load(parent, text, change=None, add=""):
    return compiler.load(write(parent, text, change, add))
