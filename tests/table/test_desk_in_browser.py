"""A dealer amends both games at the rules desk, in Chromium, and types no rule text."""

import pytest

import rulec


@pytest.mark.deep
def test_a_tie_break_from_a_ruling_then_the_oilers_then_a_prize_of_12(dealer, cli):
    tab = dealer.tab
    cli("play", "league", "rulesets/league/samples/tied.csv", "--save", "week1.game")
    cli("rule", "week1.game", "Titans", "--because", "The later name in the alphabet.")
    dealer.open("league")
    tab.get_by_role("link", name="Open rulings").click()
    tab.get_by_role("link", name="A precedent").wait_for()
    dealer.picture("rulings")
    tab.get_by_role("link", name="A precedent").click()
    wanted = tab.locator(".suggestion", has_text="last in alphabetical order")
    wanted.wait_for()
    dealer.picture("suggestions")
    wanted.get_by_role("button").click()
    assert "week1.game" in dealer.wait()
    dealer.adopt("tie-break")
    assert cli("play", "league", "rulesets/league/samples/tied.csv").exit_code == 0

    dealer.open("league", "oilers")
    dealer.clause("I-K").locator('[data-row="Houston Oilers"] [data-column="successor"]').click()
    tab.locator(".editing select").select_option("Titans")
    tab.get_by_text("Saved in your draft").wait_for()
    dealer.picture("rulebook")

    dealer.open("league", "prize card is worth")
    dealer.type_over(dealer.clause("II-I").get_by_title("prize points"), "12")
    dealer.review()
    dealer.adopt("prize")
    told = tab.get_by_label("To paste").input_value()
    assert "A Houston Oilers card goes to the Titans, not the Texans." in told
    book = dealer.printed("The new rulebook")
    assert "Version 1.6" in book and "last in alphabetical order" in book
    assert (
        "is left to the dealer, unless another rule settles it" in book
        and "still left to the dealer" not in book
    )
    assert "Houston Oilers Titans" in book and "Houston Oilers Texans" not in book
    assert "worth 12" in book and "its 12 points" in book and "its 10 points" not in book


@pytest.mark.deep
@pytest.mark.parametrize("dealer", [()], indirect=True)
def test_a_number_typed_in_a_sentence_is_adopted_at_the_default_number_of_games(dealer):
    dealer.open("league", "autograph")
    paragraph = dealer.clause("II-I").locator("p.editable:has([title='single points'])").first
    words = paragraph.get_attribute("data-shown")
    paragraph.press("Enter")
    dealer.tab.locator(".editing textarea").fill(words.replace(" 7", " 10", 1))
    dealer.tab.keyboard.press("Enter")
    dealer.tab.get_by_text("Saved in your draft").wait_for()
    dealer.review()
    assert "A card with one autograph scores 10 points, not 7." in dealer.wait()
    dealer.adopt("ten")
    game = rulec.Game(rulec.load("league"))
    game.enter("a division is opened", {"division": "AFC East"})
    card = {"teams": ["Bills"], "positions": ["QB"], "autographs": 1}
    game.enter("a card is stacked", {"card": card})
    assert [x["points"] for x in game.report("standings") if x["team"] == "Bills"] == [10]
