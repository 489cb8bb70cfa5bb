import itertools
import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import HealthCheck, given, settings

from rulec.checking import fuzzer, reachability
from rulec.checking.one_game import try_plan
from rulec.checking.plans import series_of_plans
from rulec.checking.suite import check_rules
from rulec.checking.transcript import facts_in
from rulec.engine.autoplay import generators_of
from rulec.engine.run import fold
from rulec.games.game import RecordedGame
from rulec.storage.actions import Undo
from rulec.storage.ledger import Ledger
from tests import facades
from tests.checking.toys import QUIZ, QUIZ_GENERATOR, RACE, load


@pytest.fixture
def run(tmp_path):
    def run(text, change=None, add="", games=30, seed=1, **options):
        return check_rules(load(tmp_path, text, change, add), games, seed, **options)

    return run


def only_failure(report):
    (failure,) = report.failed
    assert not report.passed
    return failure


def entries(failure):
    return [(fact.input, *fact.arguments.values()) for fact in facts_in(failure.steps)]


def test_a_sound_ruleset_passes_and_says_what_it_exercised(run):
    result = run(RACE).to_json()
    assert result["passed"]
    assert result["games"] == {"count": 30, "finished": 30, "replayed": 6, "simulated": 0}
    always, sometimes = result["properties"]
    assert always["games"] == 30
    assert 0 < sometimes["games"] < 30
    assert result["coverage"]["never_fired"] == []


def test_a_seed_gives_one_result_on_any_executor(tmp_path):
    rules = load(tmp_path, QUIZ)
    with ThreadPoolExecutor(3) as executor:
        shared_out = check_rules(rules, 20, 5, executor=executor).to_json()
    assert shared_out == check_rules(rules, 20, 5).to_json()
    assert shared_out["gaps"] != check_rules(rules, 20, 6).to_json()["gaps"]


def test_a_failing_example(run):
    failure = only_failure(run(RACE, {"to be 4": "to be 5"}, games=0))
    assert failure.check == "example"
    assert "It is 4, not 5." in failure.message


def test_a_broken_always_is_shrunk_and_told(run):
    failure = only_failure(run(RACE, add='    always "no leaps": Hare\'s place is less than 6'))
    assert entries(failure) == [("the mover decides", "run"), ("the die is rolled", 6)]
    assert str(failure.diagnostic).splitlines()[0] == 'error: It is not always so that "no leaps".'
    assert failure.story[-1].strip() == "Hare is at 6."


def test_a_property_may_remember_the_state_before(run):
    claim = """    always "short steps" during the choice, the throw
        remember Hare's place as the start
        Hare's place minus the start is at most {}"""
    assert run(RACE, add=claim.format(6)).passed
    assert entries(only_failure(run(RACE, add=claim.format(4))))[-1] == ("the die is rolled", 5)


def test_a_flaw_at_the_end_is_shrunk_to_a_whole_game(run):
    failure = only_failure(run(RACE, add='    always "Hare wins" at the end: the mover is Hare'))
    assert len(entries(failure)) <= 10
    assert failure.story[-1].strip().startswith("Tortoise is at 1")


def test_a_runtime_error_names_its_rule(run):
    change = {
        "pips is the pips": "pips is 4 divided by (5 minus the pips) rounded down but at least 1"
    }
    failure = only_failure(run(RACE, change))
    assert "divided by 0" in failure.message
    assert failure.place.endswith("(clause 2)")
    assert entries(failure) == [("the mover decides", "run"), ("the die is rolled", 5)]


@pytest.mark.parametrize(
    "rule",
    [
        'statistic "odd": item 99 of the rolls',
        'always "odd" at the end: item 99 of the rolls is 1',
        'report odd "Odd"\n        roll: item 99 of the rolls',
    ],
)
def test_a_breakdown_outside_play_is_placed_too(run, rule):
    failure = only_failure(run(RACE, add=f"    {rule}", games=3, fail_fast=True))
    assert "There is no item 99" in failure.message
    assert failure.place.endswith("(clause 4)")


def test_a_dead_end(run):
    failure = only_failure(
        run(RACE, {"left to chance": "left to chance\n        only if the mover is Hare"})
    )
    assert "stuck in `throw`" in failure.message
    assert len(entries(failure)) <= 3
    assert entries(failure)[-1] == ("the mover decides", "run")


def test_advice_that_the_rules_refuse(run):
    generator = QUIZ_GENERATOR.replace("1 through 12", "-1 through 1")
    failure = only_failure(run(QUIZ, add=generator))
    assert "refuse their own advice" in failure.message


def test_a_game_that_never_ends(run, monkeypatch):
    monkeypatch.setattr(fuzzer, "LONGEST_GAME", 200)
    monkeypatch.setattr(fuzzer, "_LONGEST_ODD_GAME", 100)
    assert "has not ended" in only_failure(run(RACE, {"goal is 12": "goal is 99999"})).message
    unending = run(QUIZ, {"answers given is 5": "answers given is -1"}, games=3)
    assert "None of 3 games came to an end" in only_failure(unending).message


def test_a_strategy_that_never_wins_is_no_flaw(run, monkeypatch):
    monkeypatch.setattr(fuzzer, "_LONGEST_ODD_GAME", 100)
    report = run(RACE, {"advance 1": "advance 0"}, games=60)
    assert report.passed
    assert report.finished < report.games


def test_clashing_exceptions_are_both_cited(run):
    exceptions = """clause 5 "Luck"
    except that the stride of a number called pips is 9 if the pips is at least 5
clause 6 "Fatigue"
    except that the stride of a number called pips is 0 if the pips is 6"""
    failure = only_failure(run(RACE, add=exceptions))
    assert "5 says 9; 6 says 0" in failure.message
    assert "(clause 5)" in failure.place and "(clause 6)" in failure.place
    assert entries(failure)[-1] == ("the die is rolled", 6)


def test_a_ruleset_with_no_generator_is_played_from_its_types(run):
    result = run(QUIZ).to_json()
    assert result["passed"]
    assert result["games"]["finished"] == 30
    assert result["coverage"]["never_fired"] == []
    assert result["gaps"][0]["questions"] >= result["gaps"][0]["games"] > 0


def test_types_give_values_that_no_generator_declares(run):
    claim = '    always "no aardvark": the answers given is not 1 or the total is not 5'
    change = {"is at most 10": "is at most 1001"}
    failure = only_failure(run(QUIZ, change, QUIZ_GENERATOR + claim, games=200))
    assert entries(failure) == [("an answer is heard", {"word": "aardvark"})]


def test_coverage_names_what_never_fired(run):
    silent = """clause 5 "Never"
    except that the stride of a number called pips is 0 if the pips is 7"""
    coverage = run(RACE, add=silent).to_json()["coverage"]
    assert coverage["clauses_never_fired"] == ["5"]
    assert [each["clause"] for each in coverage["never_fired"]] == ["5"]
    shown = f'{silent}\n    example "Seven"\n        expect the stride of 7 to be 0'
    coverage = run(RACE, add=shown).to_json()["coverage"]
    assert coverage["never_fired"] == []
    assert [each["clause"] for each in coverage["only_in_examples"]] == ["5"]


@pytest.mark.parametrize("seed", range(3))
def test_a_rare_sometimes_never_fails_by_the_seed(run, seed):
    report = run(
        RACE, add='    sometimes "three sixes": the rolls is [6, 6, 6]', games=1, seed=seed
    )
    assert report.passed
    assert report.elsewhere["three sixes"] == "a longer search"


def test_a_sometimes_must_be_reached_by_a_game_or_an_example(run, monkeypatch):
    monkeypatch.setattr("rulec.checking.suite._SEARCH_GAMES", 100)
    monkeypatch.setattr(reachability, "_TRACED_WORK", 500)
    claim = '    sometimes "far ahead": Hare\'s place is 50\n'
    assert only_failure(run(RACE, add=claim)).check == "sometimes"
    example = """    example "A flying start"
        set Hare's place to 49
        then the mover decides: walk
        expect the game is over"""
    assert run(RACE, add=claim + example).elsewhere == {"far ahead": 'the example "A flying start"'}


def test_a_replay_that_loses_rulings_is_caught(run, monkeypatch):
    monkeypatch.setattr(
        RecordedGame, "replayed", lambda game, ledger: fold(game.rules, ledger.facts)
    )
    assert only_failure(run(QUIZ)).check == "replay"


def test_an_undo_that_does_nothing_is_caught(run, monkeypatch):
    add = Ledger.after
    monkeypatch.setattr(
        Ledger, "after", lambda self, actions: add(self, [e for e in actions if e != Undo()])
    )
    assert only_failure(run(RACE, {"goal is 12": "goal is 60"})).check == "undo"


def test_a_saved_failure_replays_with_its_rulings(run, tmp_path):
    report = run(QUIZ, add='    always "modest": the total is at most 5 times the answers given')
    report.save_games(tmp_path / "failures")
    report.save_games(tmp_path / "failures")
    assert len(list((tmp_path / "failures").iterdir())) == 2
    assert entries(only_failure(report)) == [("an answer is heard", {"seconds": 11})]
    game = facades.play(report.rules, report.files[0])
    assert game.waiting["kind"] == "entry"
    assert game.report("result")[0]["total"] > 5
    assert json.dumps(report.to_json())


def test_assert_sound(tmp_path):
    facades.assert_sound(load(tmp_path, RACE), games=10)
    with pytest.raises(AssertionError, match=r"(?s)no leaps.*the die is rolled: 6"):
        broken = load(tmp_path, RACE, add='    always "no leaps": Hare\'s place is less than 6')
        facades.assert_sound(broken, games=10)


@pytest.mark.parametrize("text", [RACE, QUIZ], ids=["race", "quiz"])
def test_whole_games_is_a_hypothesis_strategy(tmp_path, text):
    seen = set()

    @settings(
        max_examples=15,
        deadline=None,
        derandomize=True,
        database=None,
        suppress_health_check=[HealthCheck.too_slow],
    )
    @given(facades.whole_games(load(tmp_path, text)))
    def check(game):
        assert game.finished
        seen.add(json.dumps(game.to_json()))

    check()
    assert len(seen) > 3


@pytest.mark.parametrize("name", ["league", "footee"])
def test_each_generator_of_a_bundled_ruleset_plays_a_sound_game(request, name):
    rules = request.getfixturevalue(name)
    for generator, plan in zip(
        generators_of(rules.ruleset), series_of_plans(rules, 1), strict=False
    ):
        assert plan.lineup.generator == generator
        assert try_plan(rules, plan, replays=generator == "").violation is None


def test_a_seeds_plans_are_the_same_everywhere(tmp_path):
    plans = itertools.islice(series_of_plans(load(tmp_path, RACE), 1), 3)
    assert [(plan.seed, plan.fuzz_percent) for plan in plans] == [
        (116236, 2),
        (943448, 40),
        (321617, 10),
    ]
