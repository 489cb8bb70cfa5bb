"""`rulec.State`, and the same tree as a game of OpenSpiel."""

import copy
import pickle
import random
import re

import pytest

import rulec
from tests.agents.games import KUHN, LOADED, NIM, PARTNERS, PAWNS, PENNIES, after, hearts, small
from tests.conftest import ROOT
from tests.reference.writing import compiled


def walk(state):
    yield state
    for move in state.moves():
        yield from walk(state.after(move))


def expected(state, side):
    """Under random play."""
    if state.to_move is None:
        return state.payoffs[side]
    odds = state.chances() or [(each, 1 / len(state.moves())) for each in state.moves()]
    return sum(share * expected(state.after(move), side) for move, share in odds)


def test_kuhn_poker_has_its_known_tree():
    start = rulec.State(small(KUHN))
    states = [*walk(start)]
    assert sum(each.to_move is None for each in states) == 30
    assert len({x.view(x.to_move) for x in states if x.to_move in ("Ann", "Bob")}) == 12
    assert expected(start, "Ann") == pytest.approx(0.125)


def test_a_view_has_ones_own_card_and_never_the_others():
    start = rulec.State(small(KUHN))
    for ending in ((), ("bet",), ("bet", "pass")):
        one, other = (after(start, 2, bobs, *ending) for bobs in (1, 3))
        assert one.view("Ann") == other.view("ann")
        assert one.view("Bob") != other.view("Bob")


def test_a_choice_in_secret_is_turned_up_only_when_both_have_chosen():
    heads, tails = (after(rulec.State(small(PENNIES)), each) for each in ("heads", "tails"))
    assert heads.view("Bob") == tails.view("Bob") == "As Bob sees it\na coin is hidden: face down"
    assert heads.view("Ann") != tails.view("Ann")
    assert "a coin is hidden: tails" in after(tails, "heads").view("Bob")


def test_partners_share_a_secret():
    one, other = (after(rulec.State(small(PARTNERS)), each) for each in (1, 2))
    differs = {side: one.view(side) != other.view(side) for side in ("North", "East", "South")}
    assert differs == {"North": True, "East": False, "South": True}


def test_chance_has_its_weights_and_a_refused_move_is_no_move():
    start = rulec.State(small(LOADED))
    assert start.moves() == [f"a number is called: {each}" for each in (1, 2, 3)]
    assert after(start, 3).chances() == [
        (f"the die is thrown: {n}", n * n / 30) for n in range(1, 5)
    ]
    assert after(start, 3, 3).payoffs == {"Ann": 1, "Bob": 0}


def test_a_side_chooses_among_all_its_inputs():
    state = rulec.State(small(NIM))
    assert state.moves() == ["more are taken: 2", "more are taken: 3", "one is taken"]
    assert after(state, 3, 3, 3, 2, 2).moves() == ["one is taken"]


def test_a_hand_is_dealt_one_card_at_a_time_and_every_state_copies_and_pickles():
    state, chance = rulec.State(hearts()), random.Random(1)
    for count in range(104):
        assert count >= 52 or len(state.chances()) == 52 - count
        before = state.moves(), state.view("East")
        for twin in (copy.deepcopy(state), pickle.loads(pickle.dumps(state))) * (count % 9 == 0):
            assert (twin.moves(), twin.view("East")) == before
        earlier, state = state, state.after(chance.choice(state.moves()))
        assert (earlier.moves(), earlier.view("East")) == before
    assert (state.to_move, state.moves()) == (None, [])
    assert sum(state.payoffs.values()) in (-26, -78)


def test_yahtzee_holds_each_set_of_dice_once(example):
    state = after(rulec.State(rulec.Rules(example("yahtzee"))), 2, 2, 2, 5, 5)
    holds = [each for each in state.moves() if "holds" in each]
    assert len(holds) == 11 and "the roller holds: 2 / 2 / 5" in holds


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        (lambda state: state.after("one is takn"), "Did you mean `one is taken`"),
        (lambda state: state.after(3), "3 is not one of the moves here"),
        (lambda state: state.view("Cy"), "Name Ann or Bob"),
        (lambda state: state.payoffs, "not over"),
        (lambda state: after(state, 3, 3, 3, 3, 2).after("one is taken"), "game is over"),
    ],
)
def test_a_mistake_is_told(mistake, words):
    with pytest.raises(rulec.RulecError, match=words):
        mistake(rulec.State(small(NIM)))


def test_a_game_that_a_dealer_enters_has_no_tree(league):
    with pytest.raises(rulec.RulecError, match="entered by the dealer"):
        state = rulec.State(rulec.Rules(league))
        while True:
            state = state.after(state.moves()[0])


@pytest.fixture
def spiel():
    return pytest.importorskip("pyspiel", reason="the extra `openspiel` is not installed")


@pytest.mark.parametrize("rules", [KUHN, PENNIES, NIM, LOADED, PARTNERS], ids=range(5))
def test_a_game_passes_openspiels_own_test(spiel, rules):
    spiel.random_sim_test(rulec.open_spiel_game(small(rules)), 5, True, False)


def test_openspiels_solver_finds_the_value_of_kuhn_poker(spiel):
    game = rulec.open_spiel_game(small(KUHN))
    assert spiel.nash_conv(game, spiel.UniformRandomPolicy(game)) == pytest.approx(11 / 12)
    solver = spiel.CFRPlusSolver(game)
    for _ in range(40):
        solver.evaluate_and_update_policy()
    value, _ = spiel.expected_returns(game.new_initial_state(), solver.average_policy(), -1, True)
    assert value == pytest.approx(-1 / 18, abs=0.01)


def test_openspiels_learners_can_step_through_a_game(spiel):
    from open_spiel.python import rl_environment

    environment = rl_environment.Environment(rulec.open_spiel_game(small(KUHN)))
    step, seen = environment.reset(), set()
    while not step.last():
        seen.add(tuple(step.observations["info_state"][step.observations["current_player"]]))
        step = environment.step([0])
    assert len(seen) == 2 and sorted(step.rewards) == [-1, 1]


@pytest.mark.long
def test_leduc_poker_is_openspiels(spiel, shared):
    from open_spiel.python import policy

    line = 'language 3\nclause 9 "Who wins"\n    outcome for each player: the player\'s profit\n'
    leduc = (shared / "cases/games/leduc/leduc.rules").read_text("utf-8")
    game = rulec.open_spiel_game(rulec.Rules(compiled(leduc, line)))
    assert len(policy.TabularPolicy(game).state_lookup) == 936
    assert round(spiel.nash_conv(game, spiel.UniformRandomPolicy(game)), 4) == 4.7472


def test_the_manuals_samples_run(spiel, tmp_path, capsys):
    page = (ROOT / "docs/balance.md").read_text("utf-8")
    (folder := tmp_path / "rulesets/kuhn").mkdir(parents=True)
    (folder / "kuhn.rules").write_text(re.search(r"```rules.*?\n(.*?)```", page, re.S)[1])
    exec("".join(re.findall(r"```python\n(.*?)```", page, re.S)), {})
    *_, last = (printed := capsys.readouterr().out).splitlines()
    assert "honest bold" in printed and float(last) < 0.02


def test_a_choice_offers_no_value_that_leads_nowhere():
    rules = small(PAWNS)
    assert rulec.State(rules).moves() == ["a pawn moves: 3, 4", "a pawn moves: 5, 6"]
    assert rulec.simulate(rules, 50, seed=1)["games"] == 50


@pytest.mark.parametrize(
    "mistake",
    [
        lambda rules: rulec.State("nim"),
        lambda rules: rulec.play(rules, strategies="search"),
        lambda rules: rulec.simulate(rules, 1, strategies={"Ann": 3}),
        lambda rules: rulec.tournament(rules, ["random"], 1),
    ],
)
def test_an_argument_of_the_wrong_sort_is_bad_input(mistake):
    with pytest.raises(rulec.RulecError):
        mistake(small(NIM))
