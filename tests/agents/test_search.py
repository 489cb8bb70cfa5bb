"""The computer player: how well it plays, and that it knows only what its side has seen."""

import json
import random

import pytest

import rulec
from rulec.agents import beliefs
from rulec.agents.players import seated
from rulec.engine.autoplay import Lineup
from rulec.engine.facts import Fact
from rulec.engine.run import fold
from tests import facades
from tests.agents.games import KUHN, LOADED, NIM, PARTNERS, PENNIES, hearts, shares, small


def move_of(rules, facts, seed, strategy="search:60"):
    """What the search does next, with nothing remembered from another game."""
    beliefs._believer.cache_clear()
    run = fold(rules, [Fact(*each, id=number) for number, each in enumerate(facts, 1)])
    assert not run.is_held_up
    player = seated(rules, type(run.machine), Lineup({"": strategy}))
    player.start(seed)
    return player.next_fact(run).words


def test_it_beats_random_play_at_connect_four(example):
    rules = rulec.Rules(example("connect-four"))
    assert shares(rules, 20, Red="random", Yellow="search")["Yellow"] >= 0.95


def test_it_plays_nim_perfectly_across_two_inputs():
    assert shares(small(NIM), 5, Ann="search:5000", Bob="search:5000") == {"Ann": 1, "Bob": 0}


def test_it_heeds_the_weights_of_chance_and_makes_no_move_that_is_refused():
    assert {move_of(small(LOADED)._compiled, [], x, "search") for x in range(5)} == {
        "a number is called: 3"
    }


def test_it_uses_a_secret_that_it_shares_and_no_other():
    won = shares(small(PARTNERS), 100, East="search:100", South="search:100")
    assert won["South"] == 1 and won["East"] < 0.35


def test_it_takes_fewer_hearts_than_random_players():
    taken = shares(hearts(), 6, North="search:150")
    assert taken["North"] > max(taken[each] for each in ("East", "South", "West"))


@pytest.mark.parametrize(
    ("rules", "histories"),
    [
        (
            KUHN,
            [
                [
                    ("a card is dealt", {"card": x}),
                    ("a card is dealt", {"card": 2}),
                    ("a player acts", {"move": "bet"}),
                ]
                for x in (1, 3)
            ],
        ),
        (PENNIES, [[("a coin is hidden", {"face": x})] for x in ("heads", "tails")]),
        (PARTNERS, [[("a card is dealt", {"pips": x})] for x in (1, 5)]),
    ],
    ids=["a card", "a choice", "another team's card"],
)
def test_changing_a_secret_that_it_cannot_see_never_changes_its_move(rules, histories):
    one, other = ([move_of(small(rules)._compiled, x, n) for n in range(12)] for x in histories)
    assert one == other
    assert len(set(one)) > 1, "the seed decides, so the secret could have too"


def test_nor_does_swapping_two_unplayed_cards_between_other_hands():
    rules, compared = hearts()._compiled, 0
    for seed in range(4):
        facts = facades.inside(facades.play(rules, seed=seed)).ledger.facts[:24]
        played = [each.arguments["card"] for each in facts[4:]]
        run = fold(rules, facts)
        mover = ["North", "East", "South", "West"].index(run.machine.mover)
        hands = [[*each.arguments["batch"]] for each in facts[:4]]
        a, b = (hands[(mover + each) % 4] for each in (1, 2))
        left = [(x, y) for x in a for y in b if x not in played and y not in played]
        x, y = next((x, y) for x, y in left if x["suit"] == y["suit"])
        a[a.index(x)], b[b.index(y)] = y, x
        real = [(each.input, each.arguments) for each in facts]
        swapped = [("a hand is dealt", {"batch": each}) for each in hands] + real[4:]
        assert move_of(rules, real, seed) == move_of(rules, swapped, seed)
        compared += 1
    assert compared == 4


def test_its_worlds_agree_with_all_that_its_side_has_seen():
    state, chance = rulec.State(hearts()), random.Random(2)
    for _ in range(52 + 30):
        state = state.after(chance.choice(state.moves()))
    position = state._node.position
    real, worlds = position.machine, beliefs.worlds_of(position, "East", 16, "a seed")
    for world in worlds:
        assert world.hand_of["East"] == real.hand_of["East"]
        assert [*map(len, world.hand_of.values())] == [*map(len, real.hand_of.values())]
        assert sorted(sum(world.hand_of.values(), ())) == sorted(sum(real.hand_of.values(), ()))
    assert len({frozenset(each.hand_of["West"]) for each in worlds}) > 3


def test_a_seed_gives_the_same_game_in_any_process_and_on_every_machine(cli, example):
    folder = example("connect-four").folder
    command = "simulate", folder, "--games", 6, "--seed", 3, "--strategy", "search:50", "--json"
    assert cli(*command, "--jobs", 1).stdout == cli(*command, "--jobs", 2).stdout
    game = rulec.play(rulec.load(folder), seed=3, strategies={"": "search:50"})
    columns = [each.arguments["column"] for each in facades.inside(game).ledger.facts]
    assert "".join(map(str, columns)) == "424244122425516767336662517"


def test_it_goes_on_after_an_override_that_the_rules_could_never_give(footee):
    game = facades.new_game(footee)

    def play_on(entries):
        player = seated(footee, type(facades.inside(game).run.machine), Lineup({"": "search:20"}))
        for _ in range(entries):
            fact = player.next_fact(facades.inside(game).run)
            game.enter(fact.input, fact.arguments)
        return sum(each.input == "the defense calls" for each in facades.inside(game).run.steps)

    calls = play_on(10)
    facades.override(game, "field length", "entry 9", "300", "A long field.")
    assert play_on(12) > calls > 0


def test_a_function_is_a_strategy():
    def perfect(state):
        taken = sum(int(x[-1]) if x[-1].isdigit() else 1 for x in state.view("Ann").split("\n")[1:])
        return {1: "one is taken"}.get(left := (14 - taken) % 4, f"more are taken: {left}")

    assert shares(small(NIM), 20, Ann=perfect, Bob="search:50")["Ann"] == 1
    assert rulec.play(small(NIM), strategies={"Ann": perfect}).report("outcome") == [
        {"result": "The winner is Ann."}
    ]
    with pytest.raises(rulec.RulecError, match="None is not one of the moves"):
        shares(small(NIM), 1, Ann=lambda state: None)


@pytest.mark.parametrize(
    ("game", "strategy", "words"),
    [
        ("connect-four", "search:0", "from 1 to 200,000 playouts"),
        ("connect-four", "search:lots", "is no strength of search"),
        ("connect-four", "Green=search", "has no side `Green`"),
        ("connect-four", "serch", "Did you mean `search`"),
        ("pig", "search", "do not say who wins"),
    ],
)
def test_a_wrong_strategy_is_refused(cli, example, game, strategy, words):
    result = cli("simulate", example(game).folder, "--games", 1, "--strategy", strategy)
    assert result.exit_code == 2 and words in result.stderr


def test_the_summary_the_record_and_the_book_say_who_won(cli, example, tmp_path):
    folder = example("connect-four").folder
    played = cli("play", folder, "--seed", 1, "--strategy", "Yellow=search", "--save", "a.game")
    assert "The winner is Yellow." in played.stdout
    cli("record", "a.game", "--out", "a.html")
    assert "The winner is Yellow." in (tmp_path / "a.html").read_text("utf-8")
    cli("book", folder, "--out", "a.txt")
    assert "Who wins. A player wins if" in (tmp_path / "a.txt").read_text("utf-8")
    assert json.loads(cli("show", "a.game", "--json").stdout)["finished"]


def test_the_prompt_tells_the_entries_of_rules_that_announce_nothing(cli, tmp_path):
    (tmp_path / "kuhn").mkdir()
    (tmp_path / "kuhn/kuhn.rules").write_text(
        "".join(x.text for x in small(KUHN)._compiled.texts.base)
    )
    told = cli("play", "./kuhn", "-i", "--seed", 1, input="bet\n").stderr.splitlines()
    assert [x[:-1] if x[-1].isdigit() else x for x in told if x.startswith("a card is")] == [
        "a card is dealt: ",
        "a card is dealt",
    ]
    assert any(each.startswith("a player acts: ") for each in told)


def test_a_choice_is_not_fixed_for_a_side_that_searches(cli, example):
    command = "play", example("connect-four").folder, "--seed", 1, "--strategy", "Red=search:9"
    assert "cannot have its `column` fixed" in cli(*command, "--choose", "column=4").stderr
    assert cli(*command, "--choose", "Yellow:column=4").exit_code == 0
