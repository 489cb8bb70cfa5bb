"""A week at the shop: three games, one label a buyer, a crash, a debt and the public site."""

import csv
import io
import os
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.shop.keeping import IDA, PAT, play, texts_of_site
from tests.table.dealing import Server, changing


def picture(page, name):
    if folder := os.environ.get("RULEC_PICTURES"):
        page.screenshot(path=Path(folder, f"shop-{name}.png"), full_page=True)


@pytest.mark.long
def test_a_week_of_games(tab, cli, tmp_path):
    moved = 'Ida Roe,"9 Far Rd, Reno, NV 89501",'
    play(cli, "monday", {"Yankees": PAT, "Mets": IDA}, ["Aaron Judge,Yankees,1", ",Mets,,4"])
    game = play(cli, "tuesday", {"Cubs": PAT, "Reds": moved}, ["Al Stone,Rice Owls,1"], status=3)
    cli("rule", game, "Reds", "--because", "Pat Lee says that he signed there.")
    Path("owners.csv").write_text(f"team,owner,address,username\nBills,{PAT}\nJets,{IDA}\n")
    league = "league", "--seed", 1, "--setup", "owners.csv", "--save", "games/wednesday.game"
    assert cli("play", *league).exit_code == 0

    with Server(tmp_path) as server:
        tab.goto(server.url)
        picture(tab, "home")
        tab.get_by_role("link", name="Parcels to ship").click()
        expect(tab.locator(".likeness")).to_contain_text("They have the same name")
        picture(tab, "question")
        with changing(tab):
            tab.get_by_role("button", name="9 Far Rd").click()
        with tab.expect_download() as started, changing(tab):
            tab.get_by_role("link", name="Labels").click()
        labels = csv.DictReader(io.StringIO(started.value.path().read_text()))
        assert [(x["name"], x["zip"]) for x in labels] == [
            ("Ida Roe", "89501"),
            ("Pat Lee", "02134"),
        ]
        with tab.expect_response("**/do/seen"):
            tab.get_by_role("link", name="Slips", exact=True).click()
        slip = tab.locator(".parcel", has_text="Pat Lee")
        expect(slip.locator("h4")).to_have_text(
            ["monday · Yankees", "tuesday · Cubs", "wednesday · Bills"]
        )
        picture(tab, "slips")
        tab.get_by_role("link", name="Back to the parcels").click()
        tab.get_by_role("button", name="Ship to Pat Lee").click()
        tab.get_by_label("Tracking number").fill("9400 1000 0000 0000 0000 01")
        picture(tab, "shipping")
        with changing(tab):
            tab.keyboard.press("Enter")

    with Server(tmp_path, port=server.port) as server:
        tab.reload()
        expect(tab.locator("#shipped")).to_contain_text("9400 1000")
        expect(tab.locator("#parcels tbody tr")).to_have_count(1)
        Path("export.csv").write_text("Recipient,Tracking Number\nIda Roe,1Z999\n")
        tab.locator("#export input").set_input_files(tmp_path / "export.csv")
        with changing(tab):
            tab.get_by_role("button", name="Mark these as shipped").click()
        expect(tab.locator("#parcels")).to_contain_text("0 parcels")

        tab.goto(f"{server.url}rules/rulings?ruleset=baseball-break")
        tab.locator("[data-part=mistake]").click()
        tab.get_by_label("What should the answer have been?").select_option("Cubs")
        form = tab.locator("dialog form[data-owner='Pat Lee']")
        expect(form.get_by_label("Cards")).to_have_value("card: Al Stone (Rice Owls)")
        form.get_by_label("Or an amount").fill("31.41")
        picture(tab, "mistake")
        form.get_by_role("button", name="Record as owed").click()
        expect(tab.locator("dialog")).to_contain_text("is owed is on record", timeout=30_000)

        tab.goto(f"{server.url}shop/slips")
        play(cli, "thursday", {"Twins": PAT}, ["Joe Mauer,Twins"])
        expect(tab.locator(".slip h4")).to_have_text(["thursday · Twins", "Owed to you"])
        expect(tab.locator(".slip")).to_contain_text("$31.41")
        with changing(tab):
            tab.evaluate("dispatchEvent(new Event('beforeprint'))")
        picture(tab, "next-slip")
        tab.get_by_role("link", name="Owed", exact=True).click()
        picture(tab, "owed")
        with changing(tab):
            tab.locator("tr", has_text="$31.41").get_by_role("button", name="Made good").click()
        expect(tab.locator("#owed tbody tr")).to_have_count(1)

        tab.get_by_role("link", name="Buyers", exact=True).click()
        tab.wait_for_url("**/shop/buyers")
        tab.get_by_label("Find a buyer").fill("reno")
        tab.keyboard.press("Enter")
        tab.get_by_label("Screen name").fill("waxqueen")
        picture(tab, "buyer")
        with changing(tab):
            tab.get_by_role("button", name="Save").click()
        tab.get_by_role("link", name="Site and backup").click()
        tab.get_by_role("button", name="Write the site").click()
        expect(tab.locator("#message")).to_contain_text("The site of 4 games", timeout=300_000)
        picture(tab, "copies")

    texts = texts_of_site(site := tmp_path / "public-site")
    for private in (
        "Pat Lee",
        "Ida Roe",
        "Far Rd",
        "Elm St",
        "02134",
        "31.41",
        "1Z999",
        "monday.game",
    ):
        assert [name for name, text in texts.items() if private in text] == []
    tab.context.set_offline(True)
    tab.set_viewport_size({"width": 390, "height": 800})
    tab.goto((site / "index.html").as_uri())
    for link, shown in (
        ("Games", "Baseball"),
        ("Season", "waxqueen"),
        ("Rules", "is in force"),
        ("Rulings", "he signed there"),
        ("Hits", "patty"),
        ("patty", "Aaron Judge"),
    ):
        tab.get_by_role("link", name=link).first.click()
        expect(tab.locator("main")).to_contain_text(shown, ignore_case=True)
        assert tab.evaluate("document.documentElement.scrollWidth") == 390
        picture(tab, f"site-{link}")
