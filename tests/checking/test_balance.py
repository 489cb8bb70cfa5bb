"""`--set`, sweeps and tournaments, here and on a cluster."""

import csv
import json
import threading
from pathlib import Path

import pytest

import rulec
from rulec import compiler
from rulec.cluster import cluster
from rulec.engine.autoplay import Lineup
from rulec.simulation.seeded_games import Series
from rulec.simulation.simulate import statistics_of
from rulec.workflow.sweeping import values_in
from tests.agents.games import NIM, small
from tests.conftest import ROOT

PIG, FOUR = ROOT / "docs/games/pig", ROOT / "docs/games/connect-four"


def printed(cli, *arguments):
    result = cli(*arguments, "--seed", 1, "--json")
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def test_each_row_of_a_sweep_is_what_simulate_gives_with_that_value(cli):
    common = PIG, "--games", 300, "--jobs", 1
    rows = printed(cli, "sweep", *common, "--set", "Safe Pot=19..20", "--set", "goal=30,100")[
        "rows"
    ]
    assert [each["values"] for each in rows] == [
        {"Safe Pot": pot, "goal": goal} for pot in (19, 20) for goal in (30, 100)
    ]
    low = printed(cli, "simulate", *common, "--set", "safe pot=19", "--set", "the goal = 30")
    assert rows[0]["statistics"] == low["statistics"]
    assert rows[3]["statistics"] == printed(cli, "simulate", *common)["statistics"]
    assert rows[0]["statistics"] != rows[3]["statistics"]
    assert not (PIG / "amendments").exists() and not [*Path().iterdir()]


def test_a_game_with_another_value_is_saved_with_it(cli):
    assert cli("play", PIG, "--seed", 1, "--set", "goal=10", "--save", "a.game").exit_code == 0
    assert max(each["points"] for each in rulec.Game.open("a.game").report("scores")) < 30


def test_a_sweep_writes_a_table_and_a_chart_and_spares_other_files(cli):
    command = "sweep", PIG, "--set", "goal=10..50 by 20", "--games", 200, "--seed", 1, "-j", 1
    for _ in range(2):
        result = cli(*command, "--csv", "a.csv", "--html", "a.html")
        assert "wins: Red" in result.stdout
    rows = [*csv.DictReader(Path("a.csv").read_text().splitlines())]
    assert [(x["goal"], x["group"]) for x in rows[::2]] == [(x, "Red") for x in ("10", "30", "50")]
    assert all(float(x["95% low"]) < float(x["estimate"]) < float(x["95% high"]) for x in rows)
    assert Path("a.html").read_text("utf-8").count("<polyline") == 2
    Path("mine.csv").write_text("a,b\n")
    assert "left as it is" in cli(*command, "--csv", "mine.csv").stderr


@pytest.mark.parametrize(
    ("typed", "values"),
    [("1..3", "1 2 3"), (" 3 .. 1 ", "3 2 1"), ("-1…1; 9,", "-1 0 1 9"), ("0..9 by 4, 4", "0 4 8")],
)
def test_values_as_they_are_typed(typed, values):
    assert values_in(typed) == values.split()


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        (["gaol=1..3"], "Did you mean `goal`"),
        (["goal"], "should be NAME=VALUE"),
        (["goal="], "no values to try"),
        (["goal=1..1000000000"], "over 400 values"),
        (["goal=1..30", "bust=1..30"], "over 400 combinations"),
        (["goal=1,000"], "one number or several"),
        (["goal=ten"], "whole number"),
        (["goal=1", "The Goal=2"], "set twice"),
        (["goal=1", "bust=yes"], "whole number"),
    ],
)
def test_a_wrong_sweep_is_refused(cli, settings, words):
    result = cli("sweep", PIG, *(x for each in settings for x in ("--set", each)), "-j", 1)
    assert result.exit_code == 2 and words in result.stderr


def test_a_tournament_gives_each_strategy_both_seats(cli):
    result = printed(
        cli, "tournament", FOUR, "--games", 300, "-j", 1, "--csv", "t.csv", "--html", "t.html"
    )
    share = {(x["strategy"], x["against"]): x["payoff"]["share"] for x in result["matches"]}
    assert [*share] == [(x, y) for x in ("usual", "random") for y in ("usual", "random")]
    seats = [
        printed(cli, "simulate", FOUR, "--games", 300, "--strategy", f"{other}=random")
        for other in ("Yellow", "Red")
    ]
    wins = [x["statistics"][0]["rows"][place]["share"] for place, x in enumerate(seats)]
    assert share["usual", "random"] == pytest.approx(sum(wins) / 2, abs=1e-5)
    assert len(Path("t.csv").read_text().splitlines()) == 5
    assert "Against random" in Path("t.html").read_text("utf-8")


def test_a_function_enters_a_tournament():
    entrants = {"timid": lambda state: state.moves()[-1], "thinker": "search:300"}
    matches = rulec.tournament(small(NIM), entrants, 6, seed=1)["matches"]
    assert [each["payoff"]["share"] for each in matches] == [0.5, 0, 1, 0.5]


def test_a_tournament_needs_sides_and_an_outcome(cli):
    assert "needs two sides" in cli("tournament", "league").stderr
    assert "do not say who wins" in cli("tournament", PIG).stderr


@pytest.mark.long
def test_a_cluster_gives_the_same_figures_though_a_worker_is_killed(cli):
    distributed = pytest.importorskip("distributed", reason="the extra `cluster` is not installed")
    import psutil

    series = Series(compiler.load(FOUR), 1, Lineup({"": "search:100"}))
    alone = statistics_of(series, 100, None)
    options = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": None}
    with distributed.LocalCluster(host="127.0.0.1", **options) as local:
        victim, killed = psutil.Process(local.workers[0].pid), threading.Event()

        def progress(_, done, total):
            if done < total / 2 and not killed.is_set():
                killed.set()
                victim.kill()

        with cluster(local.scheduler_address) as executor:
            assert statistics_of(series, 100, executor, progress) == alone
        assert killed.is_set()
        for command in (("sweep", PIG, "--set", "goal=20,30"), ("tournament", FOUR)):
            there = printed(cli, *command, "--scheduler", local.scheduler_address)
            assert there == printed(cli, *command, "-j", 1)
        address = local.scheduler_address
    assert "No Dask scheduler answers" in cli("simulate", PIG, "--scheduler", address).stderr
