import json
import re
import shlex
from pathlib import Path

import pytest

from tests.checking.toys import QUIZ, RACE, write

LEAPS = '    always "no leaps": Hare\'s place is less than 6'


def test_a_sound_ruleset(cli, tmp_path):
    result = cli("test", write(tmp_path, RACE), "--games", 10, "--seed", 4, "-j1")
    assert result.exit_code == 0
    assert "Seed 4" in result.stderr
    assert "Games: 10 played, 10 to the end, 2 replayed and undone." in result.stdout
    assert result.stdout.endswith("race@1.0 passes.\n")
    assert not Path("failures").exists()


def test_a_failure_is_saved_for_play_to_run(cli, tmp_path):
    result = cli("test", write(tmp_path, RACE, add=LEAPS), "--games", 10, "--seed", 1, "-j1")
    assert result.exit_code == 1
    command = result.stdout.partition("Run it again with: rulec ")[2].splitlines()[0]
    again = cli(*shlex.split(command), "--report", "places")
    assert (again.exit_code, again.stdout) == (3, "runner,place\nHare,6\nTortoise,0\n")


def test_a_failure_is_still_told_where_it_cannot_be_saved(cli, tmp_path):
    Path("failures").write_text("mine")
    result = cli("test", write(tmp_path, RACE, add=LEAPS), "--games", 10, "--seed", 1, "-j1")
    assert result.exit_code == 1
    assert "cannot be saved" in result.stderr and "no leaps" in result.stdout
    assert Path("failures").read_text() == "mine"


def test_with_no_ruleset_all_are_tested_alike_for_any_jobs(cli, tmp_path):
    (tmp_path / "rulesets").mkdir()
    write(tmp_path, QUIZ).rename("rulesets/quiz")
    write(tmp_path, RACE).rename("rulesets/race")
    one, two = (cli("test", "--games", 12, "--seed", 2, "--json", "-j", n) for n in (1, 2))
    assert one.stdout == two.stdout
    assert [each["ruleset"] for each in json.loads(one.stdout)] == ["quiz", "race"]


def test_compare_shows_both_outcomes_and_saves_the_game(cli, tmp_path):
    a, b = write(tmp_path, RACE), write(tmp_path, RACE, {"advance 1": "advance 2"})
    result = cli("compare", a, b, "--seed", 1, "--games", 20, "--save", "walk.game", "-j1")
    assert result.exit_code == 0
    assert 'The versions differ under clause 1 "Turns".' in result.stdout
    assert "Hare is at 1." in result.stdout and "Hare is at 2." in result.stdout
    assert "Hare,2" in cli("play", b, "walk.game", "--report", "places").stdout
    assert cli("compare", a, b, "--save", "walk.game").exit_code == 2


def test_compare_never_claims_more_than_it_saw(cli, tmp_path):
    folder = write(tmp_path, RACE)
    result = cli("compare", folder, folder, "--seed", 1, "--games", 20, "-j1")
    assert "no difference in 320 games" in result.stdout
    assert "equivalent" not in result.stdout


def test_compare_as_json_is_alike_for_any_jobs(cli, tmp_path):
    a, b = write(tmp_path, RACE), write(tmp_path, RACE, {"goal is 12": "goal is 13"})
    one, two = (cli("compare", a, b, "--seed", 1, "--games", 90, "--json", "-j", n) for n in (1, 2))
    assert one.stdout == two.stdout
    assert json.loads(one.stdout)["difference"]["clauses"] == ["3"]


@pytest.mark.deep
def test_compare_deals_from_a_real_product(cli, shared):
    checklist = shared / "data/checklists/1989-score.csv"
    files = "--checklist", checklist, "--players", shared / "data/players.csv"
    result = cli("compare", "league@1.0", "league@1.1", "--seed", 1, "--games", 1, "-j1", *files)
    assert "The versions differ under clause II-H" in result.stdout
    players = re.findall(r"a card is stacked: ([^,]+),", result.stdout)
    assert players and all(each in checklist.read_text("utf-8") for each in players)


def test_examples_that_one_fault_stops_are_one_failure_at_the_drafts_line(cli, derby):
    Path("rulesets/derby/amendments").mkdir()
    Path("rulesets/derby/amendments/draft-a.rules").write_text(
        'draft amendment "A"\n    amend clause 3\n'
        "        except that the worth of a fish is 9 if the winner's score is more than 1\n"
    )
    result = json.loads(cli("test", "derby@draft", "--games", 2, "-j1", "--json").stdout)
    assert result["examples"]["failed"] == 2
    assert [each["place"].partition(" ")[0] for each in result["failures"]] == [
        "rulesets/derby/amendments/draft-a.rules:3"
    ]
