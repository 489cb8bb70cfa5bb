"""A dealer says a rule in a few words, in Chromium, and adopts it. Each then plays as it says."""

import re

import pytest

from rulec.compiler import load
from tests.workflow.stories import assert_plays


def adopt(dealer, name):
    dealer.picture(f"builder-{name}")
    dealer.press("Add this rule")
    dealer.review()
    dealer.adopt(name)
    book = dealer.printed("The new rulebook").replace("’", "'")
    assert not re.search(r"[{}\[\]`]", book)
    return book


@pytest.mark.long
def test_the_top_two_then_junk_to_the_lowest_score(dealer):
    dealer.open("league")
    dealer.say("the top two qualify", "highest score\\.")
    book = adopt(dealer, "top-two")
    assert "not in the playoffs with the highest score" in book
    assert "the one with the fewest" not in book and "tie for the fewest points" not in book
    assert_plays(
        load("league"),
        "finish the division for [Bills, Bills, Bills, Jets, Jets, Patriots]",
        "expect the teams that are qualified to be [Bills, Jets]",
    )

    dealer.open("league")
    dealer.say("junk goes to the lowest score", "lowest score\\.")
    book = adopt(dealer, "junk")
    assert "The Junk Pile goes to the teams with the lowest score." in book
    assert_plays(
        load("league"),
        "for each team",
        "    set the score of the team to 5",
        "set the score of the Lions to 4",
        "set the card count of the Lions to 9",
        "expect the emptiest teams to be [Lions]",
    )


@pytest.mark.long
def test_a_head_start_which_is_opened_again_after_adoption(dealer):
    dealer.open("league")
    words = "division winners get a head start of 1 point in the divisional round"
    dealer.say(words, "Divisional round.*wins its division")
    assert "wins its division" in adopt(dealer, "head-start")
    story = "finish the division for [Bills, Bills, Jets, Jets, Jets, Dolphins]", "start divisional"
    assert_plays(load("league"), *story, "expect the round score of [Jets, Bills] to be [1, 0]")

    dealer.open("league")
    dealer.press("Change the rule")
    dealer.fill(("do 0 to typed", "3"))
    dealer.picture("reopened")
    dealer.press("Change the rule", dealer.tab.locator("dialog"))
    dealer.review()
    dealer.adopt("head-start-3")
    assert_plays(load("league"), *story, "expect the round score of [Jets, Bills] to be [3, 0]")


@pytest.mark.long
def test_a_streak_then_the_majority_owner(dealer):
    dealer.open("league")
    dealer.say("the longest streak gets 3 points when a division finishes", "highest best streak")
    assert "goes up by 3 points" in adopt(dealer, "streak")
    assert_plays(
        load("league"),
        "finish the division for [Jets, Bills, Bills, Bills, Jets, Dolphins, Jets, Dolphins, Jets]",
        "expect the score of [Bills, Jets] to be [6, 4]",
    )

    dealer.open("league")
    dealer.say("a card with several teams goes to the majority owner", "teams on the card")
    assert "have the same buyer" in adopt(dealer, "majority")
    assert_plays(
        load("league"),
        'then a team is sold: Jets, "Pat"',
        'then a team is sold: Lions, "Pat"',
        'expect the owner of a card with (teams: ["Bills", "Jets", "Lions"]) to be the Jets',
        'expect the owner of a card with (teams: ["Bills", "Rams", "Lions"]) to be the Bills',
    )


@pytest.mark.long
def test_a_cell_and_a_missed_kick_then_a_fake_punt(dealer, cli):
    dealer.open("footee", "slant")
    dealer.type_over(dealer.clause("P-1").locator('[data-row="Slant"] [data-column="bonus"]'), "+5")
    dealer.say("a missed kick is a touchback", "takes over at 20\\.")
    assert "the offense's 20" in dealer.trial()
    assert "When a field goal is missed, the other team takes over at 20." in adopt(dealer, "miss")
    assert "Slant" in dealer.printed("What changed")
    kick = "drive from 60", "go to the field goal", "then the field goal is kicked: 100"
    assert_plays(load("footee"), *kick, "expect the offense to be away", "expect the spot to be 20")

    dealer.open("footee")
    stopped = ("outcome 0 to", "4"), ("outcome 0 0", "the other team takes over at …")
    spot = "outcome 0 0 line", "the spot of the ball as the other team counts it"
    made = ("outcome 1 0", "it is first down"), ("outcome 1 then", "play goes on before a down")
    clock = (
        ("anyway 0", "the clock runs for … seconds"),
        ("anyway 0 cost", "the punt seconds (12)"),
    )
    dealer.say("fake punt", "choose the fake punt", *stopped, spot, *made, *clock)
    dealer.trial()
    assert "the offense may choose the fake punt" in adopt(dealer, "fake-punt")
    fake = (
        "drive from 30",
        "set the down to 4",
        "go to the punt",
        "then the fake punt is offered: yes",
    )
    first_down = "expect the down to be 1", "expect the game is in the huddle"
    assert_plays(load("footee"), *fake, "then the fake punt is rolled: 5", *first_down)
    assert_plays(
        load("footee"), *fake, "then the fake punt is rolled: 4", "expect the spot to be 70"
    )
    games = (cli("play", "footee", "--seed", n, "--report", "fake punts") for n in range(4))
    assert any(re.search(r"(home|away)\W+[1-6]", each.stdout) for each in games)


@pytest.mark.long
def test_a_card_is_made_up_and_tried_and_a_fourth_pack_asks_for_its_spin(dealer):
    tab = dealer.tab
    dealer.open("league")
    dealer.say("rookies score 2", "rookie card with fewer")
    assert dealer.trial().endswith("scores 2 points.")
    tab.get_by_label("Its autographs").fill("3")
    tab.locator("#trial .outcomes", has_text="21 points").wait_for()
    dealer.picture("builder")
    menu = tab.locator('[name="blank:if 1"] optgroup').first
    assert "college" not in menu.inner_text()
    tab.get_by_label("Words that bring things").fill("college")
    menu.locator("option:first-child", has_text="shows a college").wait_for(state="attached")
    dealer.press("Add this rule")

    tab.locator('[data-part="illustration"]').first.click()
    assert tab.locator("dialog figcaption").first.inner_text()
    tab.keyboard.press("Escape")

    packs = '[data-row="championship"] [data-column="packs"]'
    dealer.type_over(dealer.clause("III-A").locator(packs), "4")
    dealer.fill(("then", "1"))
    dealer.press("Add this rule")
    assert "A pack after the third comes from Spin 1." in dealer.clause("III-A").inner_text()
