"""A game between players: the coach, the dice and hidden calls."""

import pytest
from attrs import evolve

from rulec.cards.catalogue import Catalogue
from rulec.games import corrections
from rulec.games.game import RecordedGame
from rulec.live.board import panel_of
from rulec.storage.actions import Seats
from rulec.table.game_files import TableGame

PEOPLE = {"side:home": "a person", "side:away": "a person"}


def due(page):
    return page.live.offered()[0].name


def play_until(page, input):
    while due(page) != input:
        live = page.live
        line = ""
        while (reading := live.read(live.offered()[0], line)).fact is None:
            line = reading.choices[0].line
        page.type(line)


@pytest.fixture
def page(page_of, footee):
    return page_of(footee)


def test_the_coachs_call_stays_face_down_until_it_is_answered(page):
    page.type("sky ox")
    play_until(page, "the defense calls")
    call = page.live.facts[-1]
    assert call.input == "the offense calls"
    for path in ("/", "/entries"):
        assert page.get(path).count('face-down">face down') == 1
    assert "face down" in page.part("entry", entry=str(call.id))
    assert "face down" in page.part("why", words=f"entry {call.id}")
    page.type("blitz")
    assert f"{call.arguments['play card']} against Blitz" in page.get("/")
    assert call.arguments["play card"] in page.part("entry", entry=str(call.id))


def test_a_second_player_does_not_see_the_call(page):
    page.do("seat", **PEOPLE)
    page.type("ox anvils")
    assert len({page.part("hints", input=due(page), line=x) for x in ("jet", "sla")}) == 1
    assert "jte" not in page.part("hints", input=due(page), line="jte")
    assert "jte" not in page.refused("enter", input=due(page), line="jte")
    play = page.live.read(page.live.offered()[0], "jet")
    page.type("jet" if play.fact else "jet no")
    assert page.live.facts[-1].arguments["play card"] == "Jet Sweep"
    for path in ("/", "/entries", "/overlay", "/after"):
        assert "Jet Sweep" not in page.get(path)


def test_undo_takes_back_the_replies_and_rolls_nothing_anew(page):
    page.type("sky ox")
    play_until(page, "the defense calls")
    before = len(page.live.facts)
    page.type("blitz")
    replies = [fact.arguments for fact in page.live.facts[before:]]
    assert len(replies) > 1
    page.do("undo")
    assert len(page.live.facts) == before
    page.type("blitz")
    assert [fact.arguments for fact in page.live.facts[before:]] == replies


def test_real_dice_are_typed_or_left_to_the_app(page):
    page.do("seat", dice="own", **PEOPLE)
    page.type("sky ox", "")
    assert due(page) == "the kick is returned"
    assert page.post("enter", input=due(page), line="3")["unfinished"]
    page.type("3 6")
    assert page.live.facts[-1].arguments == {"first die": 3, "second die": 6}


def test_the_seats_outlast_a_restart(page):
    page.do("seat", dice="own", **{"side:home": "", "side:away": "a person"})
    assert "no strategy" in page.refused("seat", **{"side:home": "cheat"})
    assert TableGame(RecordedGame.open(page.live.path), Catalogue()).seats == Seats(
        {"home": ""}, True
    )


def test_a_card_shows_what_it_does_and_leads_to_its_clause(page):
    page.type("ox anvils")
    play_until(page, "the defense calls")
    hand = page.part("hints", input=due(page), line="")
    assert "the Cover Die has 1 more Success face" in hand and 'data-card="Blitz"' in hand
    assert "Beating the blitz" in page.part("card", kind="cover card", card="Blitz")
    assert "A success face of the RB gains 6 more yards." in page.get("/")


def test_two_teams_of_one_name_are_told_apart(page):
    page.type("oxen oxen")
    assert "home Oxen" in page.get("/") and "away Oxen" in page.get("/")


@pytest.fixture
def own_dice(page):
    page.do("seat", **PEOPLE, dice="own")
    page.type("ox anvils", "home", "1 1", "mud")
    return page


@pytest.mark.parametrize(
    ("roll", "cause"),
    [
        ("2 3 6", "Incomplete. The WR die shows 2, a failure."),
        ("4 3 1 6", "The Cover Die shows 1, and succeeds on 1 or less."),
        ("4 3 1 1", "Intercepted! The Cover Die shows 1, and the confirming die 1."),
        ("4 1 6", "The QB die shows 1."),
    ],
)
def test_a_play_that_gains_nothing_names_its_die(own_dice, roll, cause):
    own_dice.type("slant", "spy", roll)
    assert cause in own_dice.get("/")
    (lit,) = (x["label"] for x in panel_of(own_dice.live.run, "throw").parts if x["lit"])
    assert f"The {lit} die".lower() in cause.lower()


def test_later_calls_lapse_when_a_roll_becomes_a_turnover(own_dice):
    game = own_dice.live.game
    own_dice.type("rb run", "spy", "4 6")
    roll = game.ledger.facts[-1]
    own_dice.type("slant", "blitz", "4 3 6")
    before = list(game.ledger.facts)

    fumble = evolve(roll, arguments={"RB die": 1, "Cover Die": 6, "confirming die": 6})
    actions = corrections.correcting(game, roll.id, fumble)
    assert f"drop entry {roll.id + 1} and all after it" in corrections.described(game, actions)
    corrections.apply(game, actions)
    assert game.ledger.facts[-1].id == roll.id

    own_dice.do("undo")
    assert game.ledger.facts == before


def test_a_correction_that_keeps_the_ball_drops_nothing(own_dice):
    game = own_dice.live.game
    own_dice.type("rb run", "spy", "4 6")
    roll = game.ledger.facts[-1]
    own_dice.type("slant", "blitz", "4 3 6")
    longer = evolve(roll, arguments={"RB die": 5, "Cover Die": 6})
    assert len(corrections.correcting(game, roll.id, longer)) == 1
