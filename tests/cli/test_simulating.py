import csv
import json
from pathlib import Path

import pytest

from tests.checking.toys import RACE, write


@pytest.fixture
def simulate(cli, tmp_path):
    folder = write(tmp_path, RACE)
    return lambda *words, jobs=1: cli("simulate", folder, "--seed", 1, "--jobs", jobs, *words)


def test_the_statistics_and_their_page(simulate):
    result = simulate("--games", 100, "--html", "race.html")
    assert result.exit_code == 0
    assert result.stdout.startswith("race@1.0: 100 games, seed 1\n")
    assert all(word in result.stdout for word in ("Tortoise", "sixes", "first roll", "median"))
    assert "100 simulated games" in Path("race.html").read_text("utf-8")


@pytest.mark.parametrize("words", [(), ("--json",), ("--report", "places")])
def test_jobs_change_nothing(simulate, words):
    assert len({simulate("--games", 130, *words, jobs=each).stdout for each in (1, 3)}) == 1


def test_a_report_begins_with_the_games_number(simulate):
    rows = list(csv.DictReader(simulate("--games", 90, "--report", "places").stdout.splitlines()))
    assert list(rows[0]) == ["game", "runner", "place"]
    assert [int(row["game"]) for row in rows[::2]] == list(range(1, 91))
    as_json = json.loads(simulate("--games", 90, "--report", "places", "--json").stdout)
    assert [{name: str(each) for name, each in row.items()} for row in as_json] == rows


def test_a_choice_can_be_fixed(simulate):
    result = simulate("--games", 1, "--choose", "pace=walk", "--report", "places")
    assert result.stdout == "game,runner,place\n1,Hare,12\n1,Tortoise,11\n"


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (("--games", 0), "--games"),
        (("--report", "plces"), "Did you mean `places`?"),
        (("--strategy", "Hare=fast"), "no strategy `fast`"),
        (("--generator", "wild"), "no generator `wild`"),
        (("--checklist", "cards.csv"), "has no sheet"),
        (("--html", "nowhere/race.html"), "--html"),
        (("--html", "race.html", "--report", "places"), "does not go with --report"),
    ],
)
def test_bad_input_is_refused_before_any_result(simulate, words, message):
    result = simulate(*words)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


def test_a_real_product_is_dealt(cli, shared):
    data = shared / "data"
    files = "--checklist", data / "checklists/1989-score.csv", "--players", data / "players.csv"
    result = cli(
        "simulate", "league", "--games", 2, "--seed", 1, "-j1", "--report", "cards", *files
    )
    players = {row["player"] for row in csv.DictReader(result.stdout.splitlines())}
    printed = files[1].read_text("utf-8")
    assert sum(each in printed for each in players) > 0.9 * len(players) > 100
