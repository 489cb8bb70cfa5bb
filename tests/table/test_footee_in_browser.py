"""A newcomer at the Footee table, with a mouse and a small screen."""

import pytest

from tests.table.dealing import ROOT, Server, changing, revision
from tests.table.in_browser import IS_IN_VIEW


@pytest.fixture
def server(tab, tmp_path):
    with Server(tmp_path, ROOT / "rulesets" / "footee", "--seed", 3) as server:
        tab.goto(server.url)
        card(tab, "Cyclones").click()
        with changing(tab):
            card(tab, "Oxen").click()
        yield server


def card(tab, name):
    return tab.locator("#hints [data-line]", has_text=name).first


def call(tab, name):
    card(tab, name).click()
    with changing(tab):
        tab.get_by_role("button", name="1 no").click()


def test_the_field_the_event_and_the_result_stay_in_view(tab, server):
    call(tab, "Slant")
    for width, height in ((1366, 650), (390, 760)):
        tab.set_viewport_size({"width": width, "height": height})
        card(tab, "Checkdown").scroll_into_view_if_needed()
        for part in ("[data-shows=field]", "[data-shows=event]", "#story .fresh"):
            assert tab.locator(part).first.evaluate(IS_IN_VIEW), (part, width)


def test_a_half_made_call_is_taken_back_and_the_last_play_stands(tab, server):
    call(tab, "Slant")
    before = revision(tab)
    for way_back in ("[data-back]", "#undo"):
        card(tab, "Curl").click()
        tab.get_by_text("Use this drive's one Tempo").wait_for()
        tab.locator(way_back).click()
        tab.get_by_text("Which Play Card do you call?").wait_for()
    assert revision(tab) == before

    tab.locator("button.cite[data-card='QB Sneak']").click()
    tab.locator("dialog").get_by_text("A Sneak starts at 0 yards").wait_for()


def test_a_click_while_the_server_is_down_waits(tab, server, tmp_path):
    card(tab, "Slant").wait_for()
    server.kill()
    card(tab, "Slant").click()
    with Server(tmp_path, server.game, port=server.port):
        tab.get_by_role("button", name="1 no").click()
        tab.locator("#story").get_by_text("Slant against").wait_for()


def test_the_last_play_stays_in_view_on_a_phone(tab, server):
    tab.set_viewport_size({"width": 390, "height": 760})
    for _ in range(25):
        before = revision(tab)
        while revision(tab) == before:
            tab.locator("#hints .choices [data-line]").first.dispatch_event("click")
            tab.wait_for_timeout(120)
        tab.locator("#hints .choices [data-line]").first.wait_for()
        assert all(each.evaluate(IS_IN_VIEW) for each in tab.locator("#story .fresh").all())


def test_a_cards_whole_text_is_shown(tab, server):
    card(tab, "Slant").wait_for()
    assert tab.locator(".hand small").evaluate_all(
        "all => all.every((x) => x.scrollHeight <= x.clientHeight + 1)"
    )
