"""A game between players: the coach, the dice and hidden calls."""

import pytest

from rulec.cards.catalogue import Catalogue
from rulec.games.game import RecordedGame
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
    assert len({page.part("hints", input=due(page), line=x) for x in ("jet", "sla", "jte")}) == 1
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
