"""The interpreter and both machines play the bundled games alike, entry by entry."""

import ast
from pathlib import Path

import pytest

from rulec import compiler, ir
from rulec.codegen import Build
from rulec.engine.autoplay import Autoplayer, generators_of
from rulec.engine.holidays import HolidayDesk
from rulec.versions import bundled_rulesets, read_folder
from tests import facades, reference
from tests.reference import webassembly
from tests.reference.lockstep import Lockstep
from tests.reference.writing import DEPTH

RULESETS = bundled_rulesets()
LEAGUE_VERSIONS = read_folder(RULESETS / "league").versions
SHARED_GAMES = "1989-score 2016-classics 2021-contenders-draft-picks 2023-donruss 2024-select"


def replay(game):
    lockstep = Lockstep(facades.inside(game).rules)
    for entry in facades.inside(game).run.steps:
        lockstep.enter(entry.input, entry.arguments)
    lockstep.compare_reports()
    return lockstep.phase


def autoplay(rules, seed, generator="", strategy=""):
    lockstep = Lockstep(rules)
    lockstep.autoplay(seed, generator, strategy)
    lockstep.compare_reports()
    assert lockstep.phase == ir.GAME_OVER
    return lockstep


def test_the_sample(league):
    assert replay(facades.play(league)) == ir.GAME_OVER


@pytest.mark.parametrize("name", SHARED_GAMES.split())
def test_games_of_real_cards(league, shared, name):
    assert replay(facades.play(league, shared / "games" / f"{name}.csv")) == ir.GAME_OVER


@pytest.mark.long
def test_every_league_version_and_generator(league):
    """Taken in turn; RULEC_DEPTH=6 plays every generator under every version."""
    generators, questions = generators_of(league.ruleset), []
    for seed in range(max(len(generators), len(LEAGUE_VERSIONS)) * DEPTH):
        rules = compiler.load(
            f"{RULESETS / 'league'}@{LEAGUE_VERSIONS[seed % len(LEAGUE_VERSIONS)]}"
        )
        questions += autoplay(rules, seed, generators[-seed % len(generators)]).questions
    assert len({clause for _, _, clause, *_ in questions}) > 1


def test_every_footee_strategy(footee):
    names = {
        "random",
        *(each.name for each in footee.ruleset.strategies if each.sort != "generator"),
    }
    for seed, strategy in enumerate(sorted(names) * DEPTH):
        autoplay(footee, seed, strategy=strategy)


def test_webassembly_plays_the_interpreters_games(league, footee):
    first = compiler.load(f"{RULESETS / 'league'}@1.0")
    for seed, generator in enumerate(generators_of(league.ruleset) * DEPTH):
        assert webassembly.compare(first if seed % 2 else league, seed, 17, generator) == "over"
    for seed, strategy in enumerate(["", "random"] * DEPTH):
        assert webassembly.compare(footee, -seed * 2**70, 1 + seed, strategy=strategy) == "over"


def test_the_interpreter_plays_the_game_that_a_simulation_does(league):
    machine = league.loaded(Build.PLAIN).machine
    player, desk = Autoplayer(league.ruleset, machine), HolidayDesk()
    desk.ask = player.answer
    player.start(7, game=3)
    player.play_out(game := machine(desk))
    assert reference.play(league.ruleset, 7, game=3).state == game.state()


@pytest.mark.parametrize("name", ["operations", "expressions", "interpreter", "autoplay"])
def test_the_interpreter_takes_only_the_ir_from_rulec(name):
    tree = ast.parse(Path(__file__).with_name(f"{name}.py").read_text(encoding="utf-8"))
    imports = [ast.unparse(n) for n in ast.walk(tree) if isinstance(n, ast.Import | ast.ImportFrom)]
    assert {line for line in imports if "rulec" in line} <= {"from rulec import ir"}
