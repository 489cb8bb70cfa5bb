"""The manual's games can be played, tested, amended and printed."""

import json
import re
import shutil

import pytest

from rulec import ir
from rulec.checking.suite import check_rules
from rulec.engine.facts import Fact
from rulec.engine.run import fold
from tests.conftest import ROOT
from tests.reference import webassembly
from tests.reference.test_agreement import autoplay

GAMES = ROOT / "docs" / "games"
NAMES = "pig", "yahtzee", "go-fish", "connect-four"


def test_the_folder_of_pig_is_the_one_that_the_manual_writes():
    page = (ROOT / "docs" / "new-game.md").read_text("utf-8")
    assert (GAMES / "pig" / "pig.rules").read_text("utf-8") in page


@pytest.mark.parametrize("name", NAMES)
def test_each_passes_its_tests_and_agrees_with_the_interpreter(example, name):
    assert check_rules(example(name), 4, 1).failures == []
    assert example(name).warnings == ()
    for strategy in ("", "random"):
        assert autoplay(example(name), 5, strategy=strategy).phase == ir.GAME_OVER
        assert webassembly.compare(example(name), 5, strategy=strategy) == "over"


@pytest.mark.parametrize(
    ("name", "setting", "printed"),
    [
        ("yahtzee", "bonus=50", "you get 50 more"),
        ("go-fish", "hand size=5", "Ann: king of clubs, two of spades, nine of hearts"),
        ("connect-four", "width=8", "3, Red at 4"),
    ],
)
@pytest.mark.long
def test_each_is_amended_and_printed_with_its_picture(cli, monkeypatch, name, setting, printed):
    monkeypatch.setattr("rulec.checking.suite._USUAL_GAMES", 2)
    shutil.copytree(GAMES / name, f"rulesets/{name}")
    for words in (
        ("adopt", name),
        ("amend", name, "--set", setting, "--because", "A change."),
        ("adopt", name),
    ):
        result = cli(*words)
        assert result.exit_code == 0, result.output
    assert printed in re.sub(r"\s+", " ", cli("book", f"{name}@1.1").stdout)


@pytest.mark.parametrize(
    ("keepers", "reason"),
    [
        ([6, 6, 6], "`6` can be taken only 2 times."),
        ([5], "`5` is not allowed here. It can be 6, 1, 2 or 3."),
        ([6, 6, 1, 2, 3], "The keepers must be at most 4 in number, not 5."),
    ],
)
def test_a_subset_that_is_not_one_is_refused(example, keepers, reason):
    run = fold(example("yahtzee"), [Fact("the dice are rolled", {"faces": [6, 6, 1, 2, 3]}, id=1)])
    assert run.offer(Fact("the roller holds", {"keepers": keepers}, id=2)).reason == reason


def test_own_dice_are_typed_on_one_line_and_held_by_their_faces(cli):
    lines = "6 6 1 2 9\n66123\nhold\n6 6\n6 6 6\n2\nyah\nquit\n"
    words = "-i", "--own-dice", "--human", "both", "--json"
    result = cli("play", GAMES / "yahtzee", *words, input=lines)
    assert "It can be 1, 2, 3, 4, 5 or 6" in result.stderr
    reports = json.loads(result.stdout)["reports"]
    assert reports["totals"][0] == {"player": "Ann", "upper": 0, "bonus": 0, "total": 50}
    assert reports["turn"] == [{"player": "Bob", "rolls_left": 3}]
