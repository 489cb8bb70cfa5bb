"""A released version of a ruleset gives the same game for a seed, for good."""

import json

import pytest

from tests.released import support

SEEDS = support.recorded("seeds")
SIMULATIONS = support.recorded("simulations")


@pytest.mark.parametrize("arguments", SEEDS)
def test_a_seed_gives_the_recorded_game(run, arguments):
    then = SEEDS[arguments]
    now = json.loads(run(f"play {arguments} --json --save seed.game", then["status"]))
    entries = support.entries_of("seed.game")
    assert len(entries) == then["entry count"]
    assert support.fingerprint(entries) == then["entries"]
    support.assert_holds(now, then["game"])
    support.assert_reports(now["reports"], then["reports"])
    assert support.digest_of("seed.game") == then["digest"]


@pytest.mark.parametrize("arguments", SIMULATIONS)
def test_a_simulation_gives_the_recorded_figures(run, arguments):
    now = json.loads(run(f"simulate {arguments} --jobs 1 --json"))
    support.assert_holds(now, SIMULATIONS[arguments])
