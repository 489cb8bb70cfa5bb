import json
import re
from pathlib import Path

import pytest

GAME = """ruleset coin "Coin" version 1.0
clause 1 "The call"
    kind face: heads, tails
    phase the toss
    the game starts in the toss
    state the points: number
    the worth of a face is
        1 if the face is heads
        otherwise ask the dealer for a number "What is {face} worth?"
    input the coin lands
        during the toss
        takes a face
        left to chance
    when the coin lands
        add the worth of the face to the points
        end the game
"""


@pytest.fixture
def coin(cli):
    path = Path("rulesets/coin/coin.rules")
    path.parent.mkdir(parents=True)
    path.write_text(GAME)
    return path


def test_check_lists_the_gaps(cli):
    result = cli("check", "league@1.0", "--json")
    assert result.exit_code == 0
    assert {gap["clause"] for gap in json.loads(result.stdout)["gaps"]} == {
        "I-J",
        "I-K",
        "II-H",
        "II-I",
    }


def test_check_fails_with_the_place_on_standard_error(cli, coin):
    coin.write_text(GAME.replace("to the points", "to the pionts"))
    result = cli("check")
    assert (result.exit_code, result.stdout) == (1, "")
    assert "rulesets/coin/coin.rules:15" in result.stderr
    assert json.loads(cli("check", "coin", "--json").stdout)["errors"][0]["line"] == 15
    assert cli("play", "coin").exit_code == 2


@pytest.mark.parametrize(
    ("spec", "complaint"),
    [("leage", "Did you mean `league`"), ("league@9.9", "1.0, 1.1, 1.2"), ("", "no ruleset")],
)
def test_an_unknown_ruleset_is_bad_input(cli, spec, complaint):
    result = cli("play", spec)
    assert result.exit_code == 2
    assert complaint in result.stderr


def test_a_ruleset_of_ones_own_comes_before_a_bundled_one(cli, coin):
    coin.parent.rename("rulesets/league")
    assert "coin@1.0" in cli("check", "league").stdout


def test_build_check_sees_a_missing_or_stale_machine(cli, coin):
    assert cli("build", "--check").exit_code == 1
    assert not Path("generated").exists()
    assert cli("build").exit_code == cli("build", "--check").exit_code == 0
    coin.write_text(GAME.replace("1 if", "2 if"))
    result = cli("build", "--check")
    assert result.exit_code == 1
    assert "coin.py" in result.stderr


def test_every_command_has_help(cli):
    listing = cli("--help").stdout.partition("Commands:")[2]
    names = re.findall(r"^  (\w+)", listing, re.M)
    manual = (Path(__file__).parents[2] / "docs" / "commands.md").read_text("utf-8")
    assert len(names) > 20
    for name in names:
        assert f"Usage: rulec {name}" in cli(name, "--help").stdout
        assert f"`{name}" in manual


def test_objections_to_locked_files_are_one_warning_and_play_gives_none(cli, derby):
    unguarded = "".join(f"    bonus-{n} is the score of the winner plus {n}\n" for n in range(5))
    Path("rulesets/derby/more.rules").write_text(f'clause 9 "More"\n{unguarded}')
    assert cli("check", "derby").stderr.count("warning:") == 5
    cli("adopt", "derby")
    assert cli("check", "derby").stderr.count("warning:") == 1
    assert len(json.loads(cli("check", "derby", "--json").stdout)["warnings"]) == 5
    assert "warning" not in cli("play", "derby", "--seed", 1).stderr
