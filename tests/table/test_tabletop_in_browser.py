"""The manual's games, played by clicking."""

import os

from rulec.live.board import COLOURS
from tests.table.dealing import ROOT, Server, changing

GAMES = ROOT / "docs" / "games"
PAINTED_AS = """(disc, name) => {
    disc.className = `disc ${name}`;
    return getComputedStyle(disc).backgroundColor;
}"""


def picture(tab, name):
    if folder := os.environ.get("RULEC_PICTURES"):
        tab.wait_for_timeout(400)
        tab.screenshot(path=f"{folder}/{name}.png")


def begin(tab, url):
    """The app deals or rolls by itself."""
    tab.goto(url)
    tab.wait_for_selector("#echo .told")


def test_a_click_on_any_square_drops_a_disc_in_its_column(tab, tmp_path):
    with Server(tmp_path, GAMES / "connect-four", "--seed", 3) as server:
        tab.goto(server.url)
        with changing(tab):
            tab.click('.square[aria-label="4, 1: empty"]')
        assert tab.locator('.square[aria-label="4, 6: Red"] .disc.red').count() == 1
        assert tab.locator(".disc.yellow").count() == 1
        # The page's policy forbids inline styles, so its stylesheet repeats the book's colours.
        disc = tab.locator(".disc").first
        for name, colour in COLOURS.items():
            painted = disc.evaluate(PAINTED_AS, name)
            assert painted == "rgb({}, {}, {})".format(*bytes.fromhex(colour[1:])), name


def test_dice_are_held_and_a_box_is_filled_by_clicks(tab, tmp_path):
    with Server(tmp_path, GAMES / "yahtzee", "--seed", 3) as server:
        begin(tab, server.url)
        dice = tab.locator("#board .die")
        first = dice.all_inner_texts()
        for place in (1, 3):
            tab.click(f'#board [data-item="{place}"]')
            tab.wait_for_selector(f'#board [data-item="{place}"][aria-pressed="true"]')
        picture(tab, "holding")
        with changing(tab):
            tab.keyboard.press("Enter")
        second = dice.all_inner_texts()
        assert len(second) == 5 and second[:2] == [first[1], first[3]]
        with changing(tab):
            tab.click('#board tr[data-line="chance"]')
        assert f"Ann scores {sum(map(int, second))} in chance" in tab.inner_text("#story")
        picture(tab, "scored")


def test_two_people_see_only_their_own_hands(tab, tmp_path):
    with Server(tmp_path, GAMES / "go-fish", "--seed", 3) as server:
        tab.goto(f"{server.url}setup")
        tab.select_option('[name="side:Bob"]', index=0)
        with changing(tab):
            tab.click('[data-do="seat"] button')
        begin(tab, server.url)
        assert tab.locator(".tile").count() == 0 and "Waiting for Ann" in tab.inner_text("#views")
        picture(tab, "onlooker")
        tab.click("text=I am Bob")
        tab.wait_for_selector(".tile")
        bobs = tab.locator(".tile").all_inner_texts()
        tab.click("text=Hide it")
        tab.click("text=I am Ann")
        tab.wait_for_selector(".tile[data-move]")
        assert len(bobs) == 7 and not any(card in tab.content() for card in bobs)
        picture(tab, "hand")
        rank = tab.inner_text(".tile >> nth=0").split()[0]
        with changing(tab):
            tab.click(".tile >> nth=0")
        assert f"Ann asks for {rank}" in tab.inner_text("#story")
        picture(tab, "asked")


def test_a_double_click_is_one_move(tab, tmp_path):
    with Server(tmp_path, GAMES / "connect-four", "--seed", 3) as server:
        tab.goto(server.url)
        box = tab.locator('.square[aria-label="4, 1: empty"]').bounding_box()
        tab.mouse.move(box["x"] + 5, box["y"] + 5)
        with changing(tab):
            tab.mouse.down()
            tab.mouse.up()
        tab.mouse.down(click_count=2)
        tab.mouse.up(click_count=2)
        with changing(tab):
            tab.click('.square[aria-label="1, 1: empty"]')
        assert tab.locator(".disc.red").count() == 2
        assert tab.locator('.square[aria-label^="4,"] .disc.red').count() == 1
