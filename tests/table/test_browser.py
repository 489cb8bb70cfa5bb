"""Whole games through the page, by keyboard, in Chromium."""

import pytest

import rulec
from tests import facades
from tests.table.dealing import (
    ROOT,
    Server,
    changing,
    lines_for,
    type_line,
)
from tests.table.in_browser import type_ahead


@pytest.mark.long
def test_a_league_game_with_a_correction_a_ruling_and_a_crash(tab, league, tmp_path):
    sample = facades.play(league)
    opening, first, second, third, *rest = lines_for(sample)
    with Server(tmp_path, ROOT / "rulesets" / "league") as server:
        tab.goto(f"{server.url}setup")
        tab.set_input_files("[type=file]", ROOT / "rulesets/league/samples/setup/owners.csv")
        with changing(tab):
            tab.get_by_role("button", name="Load").click()
        tab.goto(server.url)

        # The first card is typed with an autograph that it does not have.
        for line in (opening, f"{first}*", "1k", "-"):
            type_line(tab, line)
        tab.keyboard.press("/")
        tab.locator("[data-filters]:focus").wait_for()
        tab.wait_for_load_state()
        tab.keyboard.type("autograph\n")
        tab.get_by_label("autographs").fill("0")
        tab.keyboard.press("Enter")
        tab.get_by_text("points 7 → 1").wait_for()
        with changing(tab):
            tab.keyboard.press("Enter")
        tab.goto(server.url)

        # The second is typed with a team that the rules do not place.
        team = tab.locator(".pile .label").nth(int(second[0]) - 1).inner_text()[1:].strip()
        type_line(tab, f"Boston Yanks, {second[1:]}")
        assert "Boston Yanks" in tab.inner_text("#question")
        tab.keyboard.press("Tab")
        type_line(tab, f"{team}\nAgreed on camera")
        assert tab.locator("#question").count() == 0

    # The third is typed while the server is dead.
    tab.wait_for_selector("body.disconnected")
    type_ahead(tab, [third])
    with Server(tmp_path, server.game, port=server.port):
        type_ahead(tab, rest)
        tab.wait_for_selector("#over", timeout=120_000)
        tab.goto(f"{server.url}overlay")
        assert sample.report("result")[0]["holder"] in tab.inner_text("[data-shows=result]")
        assert tab.evaluate("getComputedStyle(document.body).backgroundColor") == "rgba(0, 0, 0, 0)"

    game = rulec.Game.open(server.game)
    for report in ("standings", "matchups", "result"):
        assert game.report(report) == sample.report(report)
    assert len(game.report("cards")) == len(sample.report("cards"))
    assert [each.because for each in facades.inside(game).ledger.rulings] == ["Agreed on camera"]


@pytest.mark.long
def test_a_footee_game_against_the_coach(tab, tmp_path):
    with Server(tmp_path, ROOT / "rulesets" / "footee", "--seed", 3) as server:
        overlay = tab.context.new_page()
        overlay.goto(f"{server.url}overlay")
        tab.goto(server.url)
        # The Oxen have no Tempo to be asked about.
        tab.get_by_role("button", name="Oxen").click()
        with changing(tab):
            tab.keyboard.type("jack\n")
        overlay.get_by_text("Oxen (home)").wait_for()
        overlay.close()
        lines = {"the offense calls": "rb run", "the defense calls": "tampa"}
        while due := tab.evaluate("document.querySelector('[aria-pressed=true]')?.dataset.input"):
            with changing(tab):
                type_ahead(tab, [lines.get(due, "1")])
        final = tab.inner_text("[data-shows=final]")

    game = rulec.Game.open(server.game)
    (result,) = game.report("result")
    assert f"Oxen {result['home']}, Jackals {result['away']}" in final
    calls = {row["play"] for row in game.report("plays") if row["offense"] == "home"}
    assert calls == {"RB Run", None}
