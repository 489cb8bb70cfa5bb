import csv
import io
import json
import mimetypes
import re

import pytest

from rulec import compiler
from rulec.table.app import _ACTIONS, _PARTS
from tests import facades
from tests.table.dealing import lines_for

OWNERS = "team,owner,address,zip\nBills,=Zoë <b>,1 Secret Lane,07030\nJets,=Zoë <b>,,\n"
SCREENS = ("/", "/entries", "/rulings", "/setup", "/after", "/overlay")


def points(page, team):
    return next(r["points"] for r in page.live.run.report("standings") if r["team"] == team)


def test_a_repeated_request_enters_one_card(page):
    page.type("ae")
    request = {"revision": page.live.revision, "input": "a card is stacked", "line": "1q"}
    page.do("enter", **request)
    page.do("enter", **request)
    assert points(page, "Bills") == 1
    page.do("undo")
    assert "moved on" in page.refused("enter", **request)
    assert points(page, "Bills") == 0


def test_a_refusal_of_the_rules_is_shown_with_its_clause(page):
    assert "needs its position. (I-F)" in page.refused(
        "enter", input="a card is stacked", line="buf"
    )
    assert "does nothing now" in page.refused("enter", input="a card is stacked", line=".")


def test_the_board_has_the_words_to_say_and_explains_its_figures(page):
    page.type("an", "1q", "2k", "4q*")
    assert "Browns need a QB or a kicker" in page.get("/")
    why = page.part("why", report="ovals", row="3", column="points")
    assert "points 7" in why and "II-I" in why


def test_a_correction_is_previewed_before_it_is_made(page):
    page.type("ae", "1q Jim Kelly", "2w")
    form = {"verb": "correct", "entry": "2", "input": "a card is stacked"}
    form |= {"value:teams": "NYJ", "value:positions": "QB", "value:autographs": "1"}
    assert "points 0 → 7" in page.part("preview", **form)
    assert (points(page, "Bills"), points(page, "Jets")) == (1, 0)
    page.do("edit", **form)
    assert (points(page, "Bills"), points(page, "Jets")) == (0, 7)
    page.do("edit", **form | {"verb": "insert"})
    page.do("edit", verb="remove", entry="3")
    assert [row["team"] for row in page.live.run.report("cards")] == ["Jets", "Jets"]


def test_a_question_takes_an_answer_and_a_reason(page):
    page.type("ae", "Boston Yanks, q")
    assert "do not place the Boston Yanks" in page.get("/")
    assert "needs its reason" in page.refused("rule", line="ne", because=" ")
    assert "Which answer" in page.refused("rule", line="pa", because="Boston")
    page.do("rule", line="ne", because="<i>Boston</i>")
    assert points(page, "Patriots") == 1
    assert "&lt;i&gt;Boston" in page.get("/rulings")
    page.do("edit", verb="withdraw", ruling="1")
    assert page.live.game.waiting.kind == "ruling"


def test_any_card_can_be_overruled(page):
    page.type("ae", "1q")
    use = "The value of entry 2 (Bills, QB) is 1"
    assert use in page.part("entry", entry="2")
    assert "1 → 5" in page.do("override", entry="2", use=use, answer="5", because="A misprint")
    assert points(page, "Bills") == 5


TALLY = """\
language 1
ruleset tally "Tally" version 1.0

clause A "Throws"
    > A throw of up to six scores its pips. Three throws end the game.
    phase the play
    the game starts in the play
    state the total: number
    state the turns: number
    input a throw is seen
        during the play
        takes a number called pips from 1 through 9
    the worth of a number is
        the number if the number is at most 6
        otherwise ask the dealer for a number "What is {the number} worth?"
    when a throw is seen
        add the worth of the pips to the total
        add 1 to the turns
        end the game if the turns is 3
    report sums "Sums"
        total: the total
    report diary "Diary", private
        secret: "for the dealer alone"
"""


def test_a_game_with_no_board_gets_its_reports_as_tables(page_of, tmp_path):
    (tmp_path / "tally.rules").write_text(TALLY)
    page = page_of(compiler.load(tmp_path))
    page.type("5", "6")
    assert ">11<" in page.get("/") and ">11<" in page.get("/overlay")
    assert "for the dealer alone" in page.get("/")
    assert "for the dealer alone" not in page.get("/overlay")


def test_the_overlay_shows_no_address_envelope_or_face_down_card(page):
    page.do("paste", text=OWNERS)
    page.do("paste", text="envelope\tcontents\n4\tHidden Treasure")
    page.type("ae", "1q Jim Kelly", "=")
    page.do("enter", input="an envelope is picked", line="4")
    page.type("det r Barry Sanders", "Wyoming, q, Nobody Drafted")
    overlay = page.get("/overlay")
    assert "Jim Kelly" in overlay and "making a ruling" in overlay
    for secret in ("Secret Lane", "07030", "Hidden Treasure", "Sanders", "Nobody Drafted"):
        assert secret not in overlay
    assert "Standings" not in page.get("/overlay?show=ovals")


def test_a_whole_game_ships_every_card_and_keeps_text_as_text(page, league):
    sample = facades.play(league)
    page.do("paste", text=OWNERS)
    for line in lines_for(sample):
        page.live.enter(page.live.offered()[0].name, line)
    assert "Set the date" in page.get("/after")
    page.do("add", input="the game is dated", **{"value:date": "2026-11-25"})
    for path in SCREENS:
        assert "Zoë <b>" not in page.get(path)
    after = page.get("/after")
    assert "Thanksgiving" in after and "<dd>1 Secret Lane</dd>" in after
    game = page.live.game
    extras = len(game.run.report("prizes")) + len(game.run.report("envelopes")) + 1
    assert after.count("<li>") == len(sample.report("cards")) + extras
    parcels = csv.DictReader(io.StringIO(page.get("/reports/parcels.csv").lstrip("\ufeff")))
    (parcel,) = (row for row in parcels if row["address"])
    assert (parcel["owner"], parcel["teams"]) == ("'=Zoë <b>", "Bills / Jets")
    assert (parcel["zip"], parcel["ship_by"]) == ('="07030"', "2026-11-27")


@pytest.mark.parametrize("body", [b"", b"[]", b'{"line": 3}', b"\xff", b"[" * 100_000])
def test_a_malformed_request_gets_a_message(page, body):
    headers = {"content-type": "application/json"}
    assert page.client.post("/do/enter", content=body, headers=headers).status_code == 422


@pytest.mark.parametrize("junk", ["", "x", "-1", "99999", "²", "\ud800", "a card is stacked"])
def test_no_field_can_break_a_request(page, junk):
    page.type("ae", "1q")
    names = "input line entry row report column verb ruling use answer text version file:x words"
    fields = dict.fromkeys(names.split(), junk)
    paths = [f"/do/{name}" for name in _ACTIONS]
    for path in paths + [f"/part/{name}" for name in _PARTS]:
        body = json.dumps({**fields, "revision": page.live.revision})
        response = page.client.post(
            path, content=body, headers={"content-type": "application/json"}
        )
        assert response.status_code in (200, 422)


def test_the_script_is_served_as_a_script_whatever_the_system_says(page, monkeypatch):
    monkeypatch.setattr(mimetypes, "guess_type", lambda *_, **__: ("text/plain", None))
    script = re.search(r'<script[^>]* src="([^"]+)"', page.get("/"))[1]
    assert page.client.get(script).headers["content-type"].startswith("text/javascript")
