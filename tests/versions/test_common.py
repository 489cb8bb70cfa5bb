"""Common parts: where they are found, what pins them, and what may be said of them."""

import json
import shutil
from pathlib import Path

import pytest

from rulec.ide.workspace import Workspace

PART = """language 3

clause DIE-1 "The die"
    > A die has {faces} faces.

    faces is 6

    table colours
        | colour: text | worth: number |
        | red          | 1             |

tests of clause DIE-1
    example "A die has faces"
        expect faces is more than 0
"""
GAME = """language 3

ruleset {name} "A game" version 1.0

clause A-1 "First"
    > Roll once.

    phase the play
    the game starts in the play
    state the score: number

    input the die is rolled
        during the play
        takes a number called pips from 1 through faces
        left to chance

    when the die is rolled
        set the score to the pips
        end the game

    report die "Die"
        faces: faces
        score: the score

{use}

clause A-2 "Last"
    > That is all.
"""
USE = 'use the common part "the die"'


def write(path, text):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text, "utf-8")


@pytest.fixture
def faces(cli):
    write("rulesets/common/the-die.rules", PART)
    for name in ("one", "two"):
        write(f"rulesets/{name}/game.rules", GAME.format(name=name, use=USE))

    def count(*command):
        result = cli(*command, "--json")
        assert result.exit_code == 0, result.output
        return json.loads(result.stdout)["reports"]["die"][0]["faces"]

    return count


def test_the_book_prints_a_part_in_place(cli, faces):
    book = cli("book", "one").stdout
    assert book.index("Roll once") < book.index("A die has 6 faces") < book.index("That is all")
    assert "1 of 1 pass" in cli("test", "one", "--games", 1).stdout


def test_an_amendment_changes_a_part_for_one_ruleset_and_a_version_pins_it(cli, faces):
    cli("amend", "one", "--set", "faces=8", "--because", "More.")
    adopted = cli("adopt", "one")
    assert adopted.exit_code == 0, adopted.output
    assert [faces("play", x) for x in ("one", "one@1.0", "two")] == [8, 6, 6]
    write("rulesets/common/the-die.rules", PART.replace("is 6", "is 4"))
    assert [faces("play", x) for x in ("one", "one@1.0", "two")] == [8, 6, 4]
    write("rulesets/one/common/the-die.rules", PART.replace("is 6", "is 5"))
    assert "edited after it was adopted" in cli("play", "one").stderr


def test_a_saved_game_carries_its_parts(faces):
    faces("play", "one", "--save", "a.game")
    shutil.rmtree("rulesets")
    assert faces("show", "a.game") == 6


def test_under_a_clause_a_part_is_that_clauses_own_logic(cli, faces):
    write("rulesets/one/game.rules", GAME.format(name="one", use=f"    {USE}, reading"))
    clause = cli("clause", "one", "A-1", "--tests").stdout
    assert "faces is 6" in clause and "A die has" not in clause
    assert "Colours (Reading)" in cli("book", "one").stdout


def test_the_leagues_teams_are_still_marked_as_our_reading(cli):
    assert "Teams (Reading)" in cli("book", "league").stdout
    assert "kind team, reading" in cli("clause", "league", "I-J").stdout


def test_an_editor_checks_a_part_within_a_ruleset_that_uses_it(faces):
    workspace, path = Workspace(), Path("rulesets/common/the-die.rules").absolute()
    workspace.edit(path, PART)
    assert workspace.diagnostics(path) == []
    workspace.edit(path, PART.replace("is 6", "is sides"))
    assert "sides" in workspace.diagnostics(path)[0].message


def test_a_dealers_copy_stands_alone(cli):
    cli("init")
    lock = json.loads(Path("rulesets/hockey-break/adopted.lock").read_text())["files"]
    assert "common/selling.rules" in lock
    assert all(Path("rulesets/hockey-break", name).is_file() for name in lock)
