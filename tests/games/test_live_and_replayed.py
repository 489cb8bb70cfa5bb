"""A game in memory is the game that its file gives."""

import datetime

import pytest

import rulec
from tests import facades

CARD = "a card is stacked"


def card(player, team):
    return {"card": {"players": [player], "teams": [team], "positions": ["QB"]}}


def assert_reopens_the_same(game, path):
    again = rulec.Game.open(path)
    assert (again.to_json(), again.notices) == (game.to_json(), game.notices)


@pytest.fixture
def game(league, tmp_path):
    with facades.new_game(league) as game:
        game.save(tmp_path / "g")
        yield game


def test_an_envelope_picked_while_a_question_is_open_is_there_on_reopening(game, tmp_path):
    game.enter(CARD, card("Kelly", "Bills"))
    twin = game.enter(CARD, card("Kelly", "Bills"))
    game.enter("a division is opened", {"division": "AFC East"})
    game.enter("the division is closed")
    assert game.waiting["kind"] == "ruling"
    game.enter("an envelope is picked", {"card": {"#": twin}, "envelope": 4})
    assert game.report("envelopes")[0]["envelope"] == 4
    assert_reopens_the_same(game, tmp_path / "g")


def test_an_envelope_picked_while_a_sheet_is_held_up_gives_no_warning(league, tmp_path):
    rows = [
        "stage,pack,player,team,position",
        *["regular,1,Ray,Ravens,QB"] * 2,
        "playoffs,2,A,Jets,",
    ]
    (tmp_path / "s.csv").write_text("\n".join(rows))
    with facades.play(league, tmp_path / "s.csv") as game:
        game.save(tmp_path / "g")
        game.enter("an envelope is picked", {"card": {"#": 2}, "envelope": 4})
        assert game.report("envelopes")[0]["envelope"] == 4
        assert_reopens_the_same(game, tmp_path / "g")


def test_an_entry_does_not_change_with_the_callers_own_objects(game):
    game.enter(CARD, arguments := card("Kelly", "Bills"))
    arguments["card"]["teams"][0] = "Jets"
    game.enter(CARD, arguments)
    game.undo()
    assert [row["team"] for row in game.report("cards")] == ["Bills"]


def test_a_date_is_saved_and_what_no_file_can_hold_is_refused(game, tmp_path):
    game.enter("the game is dated", {"date": datetime.date(2026, 12, 1)})
    assert game.report("shipping")
    with pytest.raises(rulec.RulecError, match="cannot be entered"):
        game.enter("a box is listed", {"box": object()})
    assert_reopens_the_same(game, tmp_path / "g")


def test_a_new_card_cannot_take_the_number_of_another(game):
    first = game.enter(CARD, card("Kelly", "Bills"))
    with pytest.raises(rulec.RulecError, match="must be a new one"):
        game.enter(CARD, {"card": {**card("Namath", "Jets")["card"], "#": first}})
