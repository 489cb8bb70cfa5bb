"""Programs written against the released Python API keep working."""

import datetime
import inspect
import pickle
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings

import rulec
from tests.released import support

# Each lambda has the released parameters. Later ones may be added if they have defaults.
SIGNATURES = {
    "load": lambda ruleset: 0,
    "play": lambda rules, sheet=None, *, seed=None, players=None, checklist=None: 0,
    "python_source": lambda rules: 0,
    "assert_sound": lambda rules, *, games=None, seed=0: 0,
    "whole_games": lambda rules, *, generator=None: 0,
    "simulate": lambda rules, games, *, seed=None, strategies=None, generator="", executor=None: 0,
    "Game": lambda rules: 0,
    "Game.open": lambda path, *, write=False: 0,
    "Game.enter": lambda self, input, arguments=None: 0,
    "Game.rule": lambda self, answer, *, because, by="": 0,
    "Game.undo": lambda self: 0,
    "Game.save": lambda self, path: 0,
    "Game.close": lambda self: 0,
    "Game.report": lambda self, name: 0,
    "Game.to_json": lambda self: 0,
}


@pytest.fixture(scope="module")
def rules():
    return rulec.load("league@1.4")


@pytest.fixture(scope="module")
def pig():
    return rulec.load(support.FIXTURES / "rulesets" / "pig")


def test_the_names_are_exported():
    assert {name.split(".")[0] for name in SIGNATURES} | {"Rules", "RulecError"} <= {*rulec.__all__}


@pytest.mark.parametrize("name", SIGNATURES)
def test_a_signature_takes_what_it_took(name):
    function = rulec
    for part in name.split("."):
        function = getattr(function, part)
    now = dict(inspect.signature(function).parameters)
    order = list(now)
    for place, then in enumerate(inspect.signature(SIGNATURES[name]).parameters.values()):
        parameter = now.pop(then.name)
        if then.kind is then.POSITIONAL_OR_KEYWORD:
            assert (parameter.kind, order.index(then.name)) == (then.kind, place)
        if then.default is not then.empty:
            assert parameter.default == then.default
    assert all(each.default is not each.empty for each in now.values())


def test_rules_have_their_names_and_can_be_pickled(rules, pig):
    assert isinstance(rules, rulec.Rules)
    assert (rules.name, rules.title, rules.version) == ("league", "The Break League", "1.4")
    twin = pickle.loads(pickle.dumps(pig))
    assert rulec.play(twin, seed=1).to_json() == rulec.play(pig, seed=1).to_json()
    assert rulec.load(f"{support.FIXTURES / 'rulesets' / 'pig'}@draft").version == "draft"


def test_a_game_is_entered_ruled_saved_and_undone(rules, home):
    with rulec.Game(rules) as game:
        assert (game.rules, game.finished, game.notices) == (rules, False, [])
        assert game.waiting["kind"] == "entry"
        assert "a division is opened" in game.waiting["options"]
        game.save("new.game")
        assert game.enter("the game is dated", {"date": datetime.date(2026, 11, 25)}) == 1
        assert game.enter("a division is opened", {"division": "AFC East"}) == 2
        card = {"players": ["Sample Twin"], "teams": ["Bills"], "positions": ["QB"]}
        game.enter("a card is stacked", {"card": card})
        twin = game.enter("a card is stacked", {"card": card})
        game.enter("an envelope is picked", {"card": {"#": twin}, "envelope": 2})
        game.enter("the division is closed")
        assert game.waiting["kind"] == "ruling"
        assert game.waiting["options"] == ["Dolphins", "Patriots", "Jets"]
        support.assert_keys("Game.to_json()", game.to_json())
        game.rule("Jets", because="A coin toss.", by="the dealer")
        qualified = [row["team"] for row in game.report("standings") if row["qualified"]]
        assert qualified == ["Bills", "Jets"]
    with rulec.Game.open(Path("new.game"), write=True) as again:
        assert again.to_json() == game.to_json()
        again.undo()
    assert rulec.Game.open("new.game").waiting["kind"] == "ruling"


def test_bad_input_raises_and_changes_nothing(pig, home):
    with rulec.Game(pig) as game:
        game.save("pig.game")
        before = game.to_json(), Path("pig.game").read_bytes()
        for mistake in (
            lambda: game.enter("the die is rolled", {"pips": 3}),
            lambda: game.enter("the roller decides", {"move": "dance"}),
            lambda: game.rule("Red", because="Nothing was asked."),
            lambda: game.report("no such report"),
            game.undo,
            lambda: rulec.Game(pig).save("pig.game"),
            lambda: rulec.Game.open("pig.game", write=True),
            lambda: rulec.Game.open("night.csv"),
            lambda: rulec.load("league@0.9"),
        ):
            with pytest.raises(rulec.RulecError):
                mistake()
        assert (game.to_json(), Path("pig.game").read_bytes()) == before


def test_play_takes_the_sample_a_sheet_or_a_game_file(rules, pig, home):
    assert rulec.play(rules).finished
    Path("short.csv").write_text("stage,pack,set,number\nregular,1,Base,2\n")
    game = rulec.play(rules, "short.csv", players="players.csv", checklist="checklist.csv")
    (card,) = game.report("cards")
    assert (card["player"], card["team"]) == ("Sample Veteran", "Lions")
    assert game.notices
    assert all(isinstance(each, str) for each in game.notices)
    with rulec.play(pig, seed=4) as seeded:
        seeded.save("pig.game")
    assert seeded.to_json()["seed"] == 4
    assert rulec.play(pig, "pig.game").report("scores") == seeded.report("scores")


def test_python_source_is_what_build_writes(small_games, run):
    run("build")
    assert rulec.python_source(rulec.load("pig")) == Path("generated/pig.py").read_text("utf-8")


def test_simulate_gives_what_the_command_prints(small_games, pig, ask):
    with ThreadPoolExecutor(2) as executor:
        result = rulec.simulate(
            pig, 4, seed=1, strategies={"Red": "timid"}, generator="sixes", executor=executor
        )
    assert result == ask(
        "simulate pig --games 4 --seed 1 -j 1 --strategy Red=timid --generator sixes"
    )


def test_assert_sound_passes_and_fails(small_games, pig):
    assert rulec.assert_sound(pig, games=2, seed=1) is None
    path = Path("rulesets/pig/pig.rules")
    path.write_text(path.read_text().replace("bust is 1", "bust is 2"))
    with pytest.raises(AssertionError):
        rulec.assert_sound(rulec.load("pig"), games=0)


def test_whole_games_are_finished(pig):
    @settings(max_examples=3, deadline=None, database=None, suppress_health_check=list(HealthCheck))
    @given(rulec.whole_games(pig, generator="sixes"))
    def check(game):
        assert isinstance(game, rulec.Game)
        assert game.finished
        assert max(row["points"] for row in game.report("scores")) >= 30

    check()
