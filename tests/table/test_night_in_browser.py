"""What can go wrong on a night, in Chromium: crashes, queues, other tabs and other games."""

import io

import pypdf
import pytest

import rulec
from tests import facades
from tests.table import crashing
from tests.table.dealing import ROOT, Server, changing, type_line
from tests.table.in_browser import IS_IN_VIEW, type_ahead

WATCHING = """() => {
    window.seen = new Set();
    const shown = () => document.querySelectorAll(".said:not([hidden])");
    setInterval(() => shown().forEach((each) => seen.add(each.innerText)), 50);
}"""
SAMPLES = ROOT / "rulesets/league/samples"


def teams_in(path):
    return [row["team"] for row in rulec.Game.open(path).report("cards")]


def waiting(tab):
    return [each.removesuffix("✕") for each in tab.locator("#queue li").all_text_contents()]


def drained(tab):
    tab.locator("#queue li").first.wait_for(state="detached")


@pytest.fixture
def begun(league, tmp_path):
    """A game with no seed, as `play --save` makes it, with the AFC East open."""
    with facades.new_game(league) as game:
        game.enter("a division is opened", {"division": "AFC East"})
        game.save(tmp_path / "night.game")
    return tmp_path / "night.game"


@pytest.mark.long
def test_a_card_counts_once_wherever_the_server_dies(tab, begun):
    port = 0
    for point in crashing.POINTS:
        module = f"tests.table.crashing {point}"
        with Server(begun.parent, begun, port=port, module=module) as server:
            if not port:
                tab.goto(server.url)
            port = server.port
            type_ahead(tab, ["1q"])
            assert server.process.wait(30) == 9
        type_ahead(tab, ["2w", "3te"])
        assert waiting(tab) == ["1q", "2w", "3te"]
        with Server(begun.parent, begun, port=port):
            if point == "unanswered":
                tab.reload()
            drained(tab)
            assert tab.inner_text("#message") == ""
    assert teams_in(begun) == ["Bills", "Dolphins", "Patriots"] * len(crashing.POINTS)


def test_lines_wait_behind_a_refusal_through_a_reload_and_in_another_tab(tab, begun):
    with Server(begun.parent, begun) as server:
        tab.goto(server.url)
        type_ahead(tab, ["1r", "3d", "4w", "2te*"])
        tab.wait_for_function("() => document.getElementById('line').value === '3d'")
        tab.reload()
        other = tab.context.new_page()
        other.goto(server.url)
        tab.get_by_text("Which position").first.wait_for()
        assert waiting(tab) == waiting(other) == ["3d", "4w", "2te*"]
        tab.keyboard.type("e\n")
        for each in (tab, other):
            drained(each)
        other.wait_for_function("() => document.getElementById('line').value === ''")
        assert teams_in(begun) == ["Bills", "Patriots", "Jets", "Dolphins"]

        type_ahead(tab, ["nonsense", "1k", "2p"])
        tab.wait_for_function("() => document.getElementById('line').value === 'nonsense'")
        tab.get_by_label("Dismiss 2p").click()
        tab.keyboard.press("Escape")
        tab.wait_for_function("() => document.getElementById('line').value === '1k'")
        type_line(tab, "")
        assert teams_in(begun)[4:] == ["Bills"]


def test_no_page_turns_into_another_game(tab, tmp_path):
    with Server(tmp_path, "league") as server:
        tab.goto(server.url)
        for line in ("ae", "1q*"):
            type_line(tab, line)
        overlay = tab.context.new_page()
        overlay.goto(f"{server.url}overlay")
    type_ahead(tab, ["2w"])
    assert f"rulec table games/{server.game.name}" in tab.inner_text(".disconnected .offline")
    with Server(tmp_path, "league", port=server.port) as second:
        fresh = tab.context.new_page()
        fresh.goto(second.url)
        assert server.game.stem in fresh.inner_text(".panel.offer")
        tab.get_by_text("This page stays with its own game").wait_for()
        assert teams_in(second.game) == []
        overlay.get_by_text("Open a division.").wait_for()
        tab.get_by_role("button", name="Go on with this game").click()
        drained(tab)
        overlay.get_by_text("WR", exact=True).wait_for()
    assert list(server.game.parent.glob("[!.]*")) == [server.game]
    assert teams_in(server.game) == ["Bills", "Dolphins"]
    with Server(tmp_path) as home:
        tab.goto(home.url)
        tab.get_by_role("button", name="Go on with it").click()
        tab.locator("#echo").get_by_text("Dolphins").wait_for()
        tab.get_by_role("link", name="Your games").click()
        tab.get_by_role("button", name="Start footee").click()
        tab.get_by_role("button", name="Oxen").wait_for()


def test_a_spreadsheets_clipboard_and_the_other_forms(tab, begun):
    rows = (
        "Team\tBuyer\tAddress\tZip",
        'Bills\tPat\t"1 Main St\nBoston, MA"\t2134',
        "Bills\tSam\t\t",
    )
    cells = "".join(f"{row}\r\n" for row in rows)
    tab.context.grant_permissions(["clipboard-read", "clipboard-write"])
    with Server(begun.parent, begun) as server:
        tab.goto(f"{server.url}setup")
        tab.get_by_label("box").fill("A hobby box")
        tab.evaluate("text => navigator.clipboard.writeText(text)", cells)
        tab.get_by_label("A table with its headers").press("Control+V")
        with changing(tab):
            tab.get_by_role("button", name="Add the pasted table").click()
        assert tab.get_by_label("box").input_value() == "A hobby box"
        assert tab.get_by_label("A table with its headers").input_value() == ""
        with changing(tab):
            tab.locator(".conflict").get_by_role("button", name="Remove it").last.click()
        assert tab.locator(".conflict").count() == 0
    (label,) = rulec.Game.open(begun).report("labels")
    assert list(label.values()) == ["Pat", "1 Main St", "", "Boston", "MA", "02134", "US"]


@pytest.mark.long
def test_the_overlay_tells_every_result_fits_and_takes_custom_css(tab, league, tmp_path):
    with facades.new_game(league) as game:
        game.enter("a division is opened", {"division": "AFC East"})
        for position in ("QB", "WR", "TE", "RB"):
            for team in ("Bills", *["Jets"] * 3, "Dolphins", "Patriots", "Jets"):
                card = {
                    "teams": [team],
                    "positions": [position],
                    "players": [f"A long {team} {position}"],
                }
                game.enter("a card is stacked", {"card": card})
        game.save(tmp_path / "busy.game")
    with Server(tmp_path, "busy.game") as server:
        overlay = tab.context.new_page()
        overlay.set_viewport_size({"width": 1920, "height": 1080})
        overlay.goto(f"{server.url}overlay")
        overlay.add_style_tag(content=".rail { opacity: 0.5 }")
        assert overlay.locator(".rail").evaluate("x => getComputedStyle(x).opacity") == "0.5"
        boxes = [each.bounding_box() for each in overlay.locator(".panel").all()]
        assert all(0 <= each["y"] <= 1080 - each["height"] for each in boxes)
        overlay.evaluate(WATCHING)
        tab.goto(server.url)
        tab.set_viewport_size({"width": 1366, "height": 768})
        owed = tab.locator("[data-shows=owed] p, .pile").all()
        assert [each.evaluate(IS_IN_VIEW) for each in owed] == [True] * 12
        type_ahead(tab, ["3k", "4k", "1k", "2k", ".", "an"])
        drained(tab)
        steps = facades.inside(rulec.Game.open(server.game)).run.steps
        said = [each.text for step in steps if step.after > 29 for each in step.announcements]
        assert len(said) > 2
        overlay.wait_for_function("said => said.every((each) => seen.has(each))", arg=said)


def test_printed_slips_name_their_owner_on_every_page(tab, cli, tmp_path):
    teams = [row["team"] for row in facades.play(rulec.compiler.load("league")).report("standings")]
    (tmp_path / "owners.csv").write_text(
        "team,owner\n" + "".join(f"{x},Pat Lee\n" for x in teams[:30])
    )
    cli(
        "play",
        "league",
        SAMPLES / "game.csv",
        "--setup",
        tmp_path / "owners.csv",
        "--save",
        tmp_path / "a.game",
    )
    with Server(tmp_path, "a.game") as server:
        tab.goto(f"{server.url}after")
        count = tab.locator(".slip").count()
        for paper in ("Letter", "A4"):
            pages = [
                x.extract_text() for x in pypdf.PdfReader(io.BytesIO(tab.pdf(format=paper))).pages
            ]
            assert len(pages) == count > 5
            assert all(
                "page " in each and ("Pat Lee" in each or "(unsold)" in each) for each in pages
            )
        assert any("autograph" in each for each in pages)


def test_cards_typed_past_a_question_are_never_its_ruling(tab, begun):
    with Server(begun.parent, begun) as server:
        tab.goto(server.url)
        type_line(tab, "Rice Owls, q, Zed Pine")
        tab.keyboard.type("det q\ndal w\n")
        assert waiting(tab) == ["det q", "dal w"]
        tab.keyboard.type("buf q all")
        tab.keyboard.press("Tab")
        tab.keyboard.type("\nmia q\n-")
        assert waiting(tab) == ["det q", "dal w", "buf q all", "mia q", "undo"]
        tab.keyboard.press("Tab")
        with changing(tab):
            tab.keyboard.type("jets\nHe signed there.\n")
        drained(tab)
    assert teams_in(begun) == ["Jets", "Lions", "Cowboys", "Bills"]


def test_cards_typed_over_an_explanation_are_entered_and_confirm_no_preview(tab, begun):
    with Server(begun.parent, begun) as server:
        tab.goto(server.url)
        type_line(tab, "1q")
        tab.keyboard.type("?")
        tab.get_by_role("button", name="Preview the correction").wait_for()
        tab.keyboard.type("2q\n3q\n")
        drained(tab)
        tab.keyboard.type("?")
        tab.get_by_role("button", name="Remove it").click()
        tab.get_by_role("button", name="Make this change").wait_for()
        tab.keyboard.type("4q\n")
        assert "Nothing has been changed" in tab.inner_text("dialog")
    assert teams_in(begun) == ["Bills", "Dolphins", "Patriots"]


def test_the_next_card_is_not_joined_to_a_line_that_came_back(tab, begun):
    with Server(begun.parent, begun) as server:
        tab.goto(server.url)
        tab.keyboard.type("2r x5\n")
        tab.wait_for_function("() => document.getElementById('line').value === '2r x5'")
        tab.keyboard.type("1q\n")
        assert waiting(tab) == ["2r x5", "1q"]
        tab.wait_for_function("() => document.getElementById('line').value === '2r x5'")
        for _ in " x5":
            tab.keyboard.press("Backspace")
        tab.keyboard.press("Enter")
        drained(tab)
    assert teams_in(begun) == ["Dolphins", "Bills"]


def test_a_late_card_is_inserted_and_the_stream_tells_nothing_again(tab, begun):
    with Server(begun.parent, begun) as server:
        tab.goto(server.url)
        type_ahead(tab, ["1q", "2q", "3q", "4q", "1w", "2w", "1r", ".", "an", "1q"])
        drained(tab)
        overlay = tab.context.new_page()
        overlay.goto(f"{server.url}overlay")
        old = overlay.locator("[data-said]:not(.fresh)").all_text_contents()
        overlay.evaluate(WATCHING)
        type_ahead(tab, ["nyj te", "2q"])
        tab.get_by_role("button", name="Insert it there").wait_for()
        after = tab.context.new_page()
        after.goto(f"{server.url}after")
        assert waiting(after) == ["nyj te", "2q"] and after.is_visible("#queue")
        tab.get_by_role("button", name="Insert it there").click()
        tab.get_by_role("button", name="Make this change").click()
        drained(tab)
        overlay.wait_for_function("() => document.querySelectorAll('.pile .top').length === 2")
        assert old and not set(old) & set(overlay.evaluate("[...seen]"))
    assert teams_in(begun)[-3:] == ["Jets", "Ravens", "Bengals"]
