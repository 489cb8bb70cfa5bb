"""A shop's first break, from the home page to the labels and a record that checks itself."""

import csv
import io
import os
import re
from pathlib import Path

from playwright.sync_api import expect

from tests.breaks import write_orders
from tests.table.dealing import Server, changing, type_line


def picture(page, name):
    if folder := os.environ.get("RULEC_PICTURES"):
        page.screenshot(path=Path(folder, f"break-{name}.png"), full_page=True)


def download(tab, link, path):
    with tab.expect_download() as started:
        link.click()
    started.value.save_as(path)
    return path


def test_a_thirty_spot_break_from_the_home_page_to_its_labels(tab, tmp_path):
    buyers = write_orders(tmp_path / "orders.csv")
    with Server(tmp_path) as server:
        tab.goto(server.url)
        picture(tab, "home")
        tab.get_by_role("button", name="Start baseball-break").click()
        tab.wait_for_url("**/play")
        overlay = tab.context.new_page()
        overlay.set_viewport_size({"width": 1920, "height": 1080})
        overlay.clock.install()
        overlay.goto(f"{server.url}overlay")
        commitment = overlay.locator("#view .seal code").inner_text()
        assert re.fullmatch("[0-9a-f]{64}", commitment)

        tab.bring_to_front()
        picture(tab, "empty")
        tab.get_by_role("link", name="Set-up").first.click()
        tab.locator("#loading [type=file]").set_input_files(tmp_path / "orders.csv")
        with changing(tab):
            tab.get_by_role("button", name="Load").click()
        with changing(tab):
            tab.get_by_role("button", name="It starts now").click()
        picture(tab, "setup")
        tab.get_by_role("link", name="Go and play").click()
        tab.get_by_role("button", name="Draw", exact=True).click()
        expect(tab.locator("#message")).to_contain_text("A draw needs words from outside")
        tab.get_by_label("Words from outside").fill("4 6 2 <go bears>")
        picture(tab, "before-the-draw")
        with changing(tab):
            tab.keyboard.press("Enter")
        picture(tab, "drawn")

        lines, stage = overlay.locator("body > .stage li"), overlay.locator("body > .stage")
        expect(lines.first).to_be_visible()
        expect(lines.first).to_contain_text("fan0 draws the")
        expect(stage).to_contain_text("4 6 2 <go bears>")
        assert lines.count() == 30
        expect(lines.last).to_be_hidden()
        expect(overlay.locator("#view .scoreboard")).to_be_hidden()
        overlay.clock.run_for(12_000)
        picture(overlay, "deal")
        overlay.clock.run_for(15_000)
        expect(overlay.locator("#view .scoreboard")).to_be_visible()

        for line in ("nyy* aaron judge", "bos x5", "brooklyn dod jackie robinson /25"):
            type_line(tab, line)
        type_line(tab, "nym/atl alonso/olson")
        picture(tab, "opening")
        expect(overlay.locator("#view")).to_contain_text("waits for a draw among 2")
        picture(overlay, "overlay")
        type_line(tab, "draw 5 1")
        expect(overlay.locator("body > .stage .wheel text")).to_have_text(["Mets", "Braves"])
        overlay.clock.run_for(5_000)
        picture(overlay, "wheel")
        type_line(tab, ".")
        assert not any(name in overlay.content() for name in buyers)

        tab.locator("#over").get_by_role("link", name="After the game").click()
        picture(tab, "after")
        expect(tab.locator(".slip", has_text="Aaron Judge")).to_contain_text("in the video")
        link = tab.locator("[data-shows=labels]").get_by_role("link", name="CSV")
        labels = csv.DictReader(io.StringIO(download(tab, link, tmp_path / "l.csv").read_text()))
        assert {x["name"]: (x["street"], x["zip"]) for x in labels} == buyers
        link = tab.get_by_role("link", name="Save the record")
        record = download(tab, link, tmp_path / "record.html")

    tab.context.set_offline(True)
    tab.set_viewport_size({"width": 390, "height": 800})
    tab.goto(record.as_uri())
    expect(tab.locator("#verdict")).to_contain_text("All 2 of its draws follow from the secret")
    expect(tab.locator("[data-is=commitment]")).to_have_text(commitment)
    assert tab.evaluate("document.documentElement.scrollWidth") == 390
    picture(tab, "record")
    page = record.read_text("utf-8")
    assert not any(name in page or street in page for name, (street, _) in buyers.items())

    record.write_text(page.replace("4 6 2", "4 6 3"), "utf-8")
    tab.reload()
    expect(tab.locator("#verdict")).to_contain_text("“The teams are dealt” does not follow")
    expect(tab.locator("#verdict")).to_contain_text("The page was changed")
