"""Compensation is measured from the game as it was played, and only where play has settled it."""

import json
from pathlib import Path

import pytest

from rulec import compiler
from rulec.diagnostics import Source
from rulec.games.outcome_diff import CellChange, Party, by_holder
from rulec.workflow.review.effects import replays
from tests.conftest import ROOT

SAMPLES = ROOT / "rulesets/league/samples"


@pytest.fixture
def game(cli):
    cli("play", "league", SAMPLES / "game.csv", "--setup", SAMPLES / "setup", "--save", "a.game")
    return Path("a.game")


def drafted(rules, clause, change):
    text = (
        f'language 2\ndraft amendment "A"\n    amend clause {clause}\n        replace: {change}\n'
    )
    return rules.plus(Source("draft-a.rules", text))


def test_going_back_to_the_rules_that_a_game_was_played_under_owes_nobody(league, game):
    scoreless = drafted(league, "II-I", "plain points is 0")
    ((_, stopped),) = replays(league, scoreless, [game], [])
    ((_, back),) = replays(scoreless, league, [game], [])
    assert stopped and not back


def test_a_draft_is_not_blamed_for_what_an_earlier_version_changed(league, game):
    later = drafted(league, "II-I", "prize points is 11")
    ((_, found),) = replays(later, compiler.CompiledRules(later.texts), [game], [])
    assert not found


@pytest.mark.long
def test_what_a_replay_leaves_unsettled_is_not_known(cli, game):
    cli("init")
    cli("amend", "league", "--set", "prize points=11", "--because", "Prizes count for more.")
    Path("rulesets/league/amendments/draft-longer.rules").write_text(
        'language 2\ndraft amendment "Longer"\n    amend clause III-A\n'
        "        replace rows of round\n"
        "            | round | packs |\n            | championship | 9 |\n"
    )
    found = json.loads(cli("replay", game, "--under", "league@draft", "--json").stdout)
    assert found["not_known"] == ["place", "envelopes", "cards"]
    changes = [x["changes"] for x in (*found["owners"], *found["games"][0]["differences"])]
    assert changes and all(
        list(each) == ["points"] and each["points"]["change"] > 0 for each in changes
    )
    assert "Not known" in cli("replay", game, "--under", "league@draft").stdout


def test_an_owners_total_has_what_is_neither_a_number_nor_a_list():
    moved = [
        Party("Jets", "Kim", (CellChange("place", "champion", None),)),
        Party("Rams", "Lou", (CellChange("place", None, "champion"),)),
    ]
    assert [*map(str, by_holder(moved))] == [
        "Kim: place: loses champion (Jets)",
        "Lou: place: gains champion (Rams)",
    ]


def test_a_copy_of_a_game_counts_once(cli, game):
    Path("copy.game").write_bytes(Path(game).read_bytes())
    done = cli("replay", game, "copy.game", game, "--under", "league@1.0", "--json")
    assert len(json.loads(done.stdout)["games"]) == 1 and "counts once" in done.stderr
