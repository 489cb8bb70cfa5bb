"""A dealer amends both games at the rules desk, in Chromium, and types no rule text."""

import io
import os
import shutil
import time
from pathlib import Path

import pypdf
import pytest

import rulec
from tests.table.dealing import ROOT, Server, chromium

# Set these to see the desk as a dealer does: with a whole review, and pictures in that folder.
EFFORT = () if os.environ.get("RULEC_WHOLE_REVIEW") else ("--test-games", 1)
PICTURES = os.environ.get("RULEC_PICTURES")


class Dealer:
    def __init__(self, tab, url, folder):
        self.tab, self.url, self.folder = tab, url, folder
        self.started = time.monotonic()

    def open(self, ruleset, search=""):
        self.started = time.monotonic()
        self.tab.goto(f"{self.url}rules?ruleset={ruleset}")
        self.tab.get_by_label("Search the rules").fill(search)

    def clause(self, id):
        return self.tab.locator(f"#clause-{id}")

    def press(self, name, within=None):
        """Waits for the desk's answer."""
        with self.tab.expect_response(lambda reply: reply.request.method == "POST") as reply:
            (within or self.tab).get_by_role("button", name=name).first.click()
        assert reply.value.ok, reply.value.text()
        self.tab.locator("[aria-busy]").wait_for(state="detached")

    def type_over(self, element, text):
        element.click()
        self.tab.locator(".editing > :first-child").fill(text)
        self.tab.keyboard.press("Enter")
        self.tab.locator(".editing").wait_for(state="detached")

    def build(self, id, form, *answers):
        self.press("Build a rule", self.clause(id))
        self.press(form)
        for name, answer in answers:
            blank = self.tab.locator(f'.sentence [name="{name}"]')
            blank.evaluate("box => box.form.id = 'stale'")
            is_menu = blank.evaluate("box => box.matches('select')")
            blank.select_option(label=answer) if is_menu else blank.fill(answer)
            self.tab.locator("#stale").wait_for(state="detached")
        self.picture(f"build-{form}")
        self.press("Add this rule")

    def review(self):
        self.tab.get_by_role("link", name="Review and adopt").first.click()
        self.wait()

    def wait(self):
        self.tab.locator("#verdict:not(:has([data-pending]))").wait_for()
        return self.tab.locator("#view").inner_text()

    def reword(self, old, new):
        passage = self.tab.locator("form.case", has_text=old)
        box = passage.get_by_label("The words")
        box.fill(box.input_value().replace(old, new))
        self.press("Use my words", passage)

    def confirm(self, old, new):
        case = self.tab.locator("section.case", has_text=old).first
        case.get_by_label("Its title").fill(new)
        self.press("Yes, I mean that", case)

    def adopt(self, name):
        """Agrees to all that is left, and gives the words of the new book."""
        self.picture(f"review-{name}")
        while not self.tab.get_by_role("button", name="Adopt it as").count():
            for answer in ("Yes, I mean that", "each is still true", "Still true", "Leave it off"):
                while self.tab.get_by_role("button", name=answer).count():
                    self.press(answer)
            assert "stands in the way" not in (page := self.wait()), page
        self.tab.get_by_role("button", name="Adopt it as").click()
        self.tab.get_by_text("is adopted").wait_for()
        print(f"{name}: {time.monotonic() - self.started:.0f} s")
        self.picture(f"adopted-{name}")

    def printed(self, link):
        with self.tab.expect_download() as download:
            self.tab.get_by_role("link", name=link).click()
        pages = pypdf.PdfReader(io.BytesIO(Path(download.value.path()).read_bytes())).pages
        return " ".join(" ".join(each.extract_text() for each in pages).split())

    def picture(self, name):
        if PICTURES:
            size = self.tab.viewport_size
            if "review" in name:  # A bar sticks to the foot of the window.
                self.tab.set_viewport_size({**size, "height": 1500})
            self.tab.screenshot(path=f"{PICTURES}/{name}.png")
            self.tab.set_viewport_size(size)


@pytest.fixture
def dealer(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(ROOT / "rulesets", "rulesets")
    with chromium() as browser, Server(tmp_path, *EFFORT) as server:
        context, faults = browser.new_context(viewport={"width": 1280, "height": 800}), []
        context.on("weberror", lambda error: faults.append(error.error))
        context.set_default_timeout(90_000)
        yield Dealer(context.new_page(), server.url, tmp_path)
        assert faults == []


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
    dealer.confirm("still left to the dealer", "Teams with no card go by the alphabet")
    dealer.reword("and a tie between teams with no card is", "and a four-way tie for the top is")
    dealer.adopt("tie-break")
    assert cli("play", "league", "rulesets/league/samples/tied.csv").exit_code == 0

    dealer.open("league", "oilers")
    dealer.clause("I-K").locator('[data-row="Houston Oilers"] [data-column="successor"]').click()
    tab.locator(".editing select").select_option("Titans")
    tab.get_by_text("Saved in your draft").wait_for()
    dealer.picture("rulebook")
    dealer.review()
    dealer.adopt("oilers")
    assert "Houston Oilers: successor Titans" in tab.get_by_label("To paste").input_value()

    dealer.open("league", "prize card is worth")
    dealer.type_over(dealer.clause("II-I").get_by_title("prize points"), "12")
    dealer.review()
    dealer.adopt("prize")
    book = dealer.printed("The new rulebook")
    assert "Version 1.7" in book and "last in alphabetical order" in book
    assert "teams with no card is left" not in book and "still left to the dealer" not in book
    assert "Houston Oilers Titans" in book and "Houston Oilers Texans" not in book
    assert "worth 12" in book and "its 12 points" in book and "its 10 points" not in book


def test_throne_ties_then_parallels_then_a_footee_card(dealer):
    dealer.open("league", "settle a tie")
    tie = ("of", "the front-runners of a matchup"), ("to", "the champion")
    throne = ("if 0", "the round"), ("if 0 how", "is"), ("if 0 what", "throne")
    dealer.build("IV-D", "A tie-break", *tie, *throne)
    dealer.review()
    case = dealer.tab.locator("section.case", has_text="A tied challenge goes to overtime")
    assert case.get_by_label("Its title").input_value() == "The holder is the Bills"
    dealer.confirm("A tied challenge goes to overtime", "The champion wins a tied challenge")
    box = dealer.tab.locator("form.case", has_text="OT packs settle a tie").get_by_label(
        "The words"
    )
    box.press_sequentially("x")
    dealer.tab.get_by_role("button", name="each is still true").click()
    dealer.tab.get_by_text("Save them with their own button first").wait_for()
    box.press("Backspace")
    dealer.reword("OT packs settle a tie", "OT packs settle a tie between challengers")
    dealer.press("Put it on the card")
    dealer.adopt("throne")
    assert "goes to the champion" in dealer.printed("The table card")

    dealer.open("league", "scoring")
    dealer.build("II-I", "A new fact", ("name", "print run"), ("sort", "a number"))
    worth = ("of", "the value of a card"), ("is", "a number that I type"), ("is typed", "5")
    run = ("if 0", "the card's print run"), ("if 0 how", "is at most")
    limit = ("if 0 what", "a number that I type"), ("if 0 what typed", "25")
    unsigned = ("if 1", "the card is signed"), ("if 1 how", "is not so"), ("wins", "that one holds")
    dealer.build("II-I", "An exception", *worth, *run, *limit, *unsigned)
    dealer.review()
    dealer.reword("A card scores {plain", "Unless it is numbered, a card scores {plain")
    dealer.adopt("parallels")
    book = dealer.printed("The new rulebook")
    assert "is 5 if the card's print run is at most 25" in book.replace("’", "'")
    assert "A tied challenge goes to overtime" not in book and "OT packs settle a tie." not in book
    assert "Open 3 packs. The next spin is OT" not in book
    game = rulec.Game(rulec.load("league"))
    game.enter("a division is opened", {"division": "AFC East"})
    game.enter(
        "a card is stacked", {"card": {"teams": ["Bills"], "positions": ["QB"], "print run": 25}}
    )
    assert [x["points"] for x in game.report("standings") if x["team"] == "Bills"] == [5]

    dealer.open("footee", "slant")
    dealer.type_over(dealer.clause("P-1").locator('[data-row="Slant"] [data-column="bonus"]'), "+5")
    dealer.review()
    dealer.reword("Thrown on timing.", "Thrown on timing, in stride.")
    dealer.adopt("footee")
    assert "in stride" in dealer.printed("What changed")
    assert rulec.load("footee").version == "2.4"
