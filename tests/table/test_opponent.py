"""The search as the table's opponent, and the desk's chart of the odds."""

import re

import pytest
from playwright.sync_api import expect

from rulec.engine.facts import Fact
from rulec.engine.run import fold
from rulec.engine.views import seen_by
from tests.agents.games import NIM, PARTNERS, small


def test_the_app_searches_where_the_rules_have_no_strategy(page_of):
    page = page_of(small(NIM.replace("is 14", "is 12"))._compiled)
    while not page.live.run.is_over:
        page.do("enter", input="one is taken", line="")
    assert len(page.live.facts) == 6, "it takes three each time"
    assert "The winner is Bob." in page.get("/")


def test_a_seat_has_a_choice_of_strengths(page_of, example):
    page = page_of(example("connect-four"))
    offered = dict(re.findall(r'<option value="([^"]*)" *\w*>(the app[^<]*)', page.get("/setup")))
    assert offered[""] == "the app" and offered["search:10000"] == "the app, thinking hard"
    assert "the app rolls" not in page.get("/setup"), "this game has no dice"
    page.do("seat", **{"side:Yellow": "search:20"})
    page.type("4")
    assert len(page.live.facts) == 2


def test_a_partner_sees_a_shared_secret_in_a_report():
    run = fold(small(PARTNERS)._compiled, [Fact("a card is dealt", {"pips": 4}, 1)])
    cards = {side: seen_by(run, side).report("cards")[0]["card"] for side in ("East", "South")}
    assert cards == {"East": "face down", "South": 4}


@pytest.mark.long
def test_a_click_on_a_number_leads_to_how_the_odds_move(dealer):
    tab = dealer.tab
    dealer.open("footee", "quarters")
    dealer.clause("G-1").get_by_title("quarter minutes").click()
    dealer.picture("number")
    tab.get_by_role("link", name="How do the odds move with it?").click()
    expect(tab.get_by_label("Values to try")).to_have_value("5, 6, 7, 8, 9, 10, 11")
    tab.get_by_label("Values to try").fill("4..12 by 8")
    tab.get_by_role("button", name="Try these").click()
    tab.wait_for_url(re.compile("values="))
    expect(tab.locator(".charts h2").first).to_have_text("scrimmage plays a game", timeout=120_000)
    dealer.picture("odds")
    assert not [*(dealer.folder / "rulesets/footee/amendments").glob("draft-[0-9]*")]
