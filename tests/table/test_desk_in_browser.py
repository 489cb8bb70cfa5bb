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

    def adopt(self, name):
        """Takes each mend that is proposed, and confirms a case."""
        self.picture(f"review-{name}")
        mend = self.tab.locator("form.stops button[data-verb]")
        while mend.count():
            self.press(mend.first.inner_text(), self.tab.locator("form.stops"))
            self.wait()
        if self.tab.get_by_role("button", name="Yes, I mean that").count():
            self.press("Yes, I mean that")
        assert "What stops it" not in (page := self.wait()), page
        self.tab.get_by_label("Why the rules change").fill("The players asked for it.")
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
def dealer(tmp_path, monkeypatch, request):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(ROOT / "rulesets", "rulesets")
    with chromium() as browser, Server(tmp_path, *getattr(request, "param", EFFORT)) as server:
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
    dealer.adopt("tie-break")
    assert cli("play", "league", "rulesets/league/samples/tied.csv").exit_code == 0

    dealer.open("league", "oilers")
    dealer.clause("I-K").locator('[data-row="Houston Oilers"] [data-column="successor"]').click()
    tab.locator(".editing select").select_option("Titans")
    tab.get_by_text("Saved in your draft").wait_for()
    dealer.picture("rulebook")
    dealer.review()
    dealer.adopt("oilers")
    assert (
        "A Houston Oilers card goes to the Titans, not the Texans."
        in tab.get_by_label("To paste").input_value()
    )

    dealer.open("league", "prize card is worth")
    dealer.type_over(dealer.clause("II-I").get_by_title("prize points"), "12")
    dealer.review()
    dealer.adopt("prize")
    book = dealer.printed("The new rulebook")
    assert "Version 1.7" in book and "last in alphabetical order" in book
    assert (
        "is left to the dealer, unless another rule settles it" in book
        and "still left to the dealer" not in book
    )
    assert "Houston Oilers Titans" in book and "Houston Oilers Texans" not in book
    assert "worth 12" in book and "its 12 points" in book and "its 10 points" not in book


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


def test_throne_ties_then_parallels_then_a_footee_card(dealer):
    dealer.open("league", "settle a tie")
    tie = ("of", "the front-runners of a matchup"), ("to", "the champion")
    throne = ("if 0", "the round"), ("if 0 how", "is"), ("if 0 what", "throne")
    dealer.build("IV-D", "A tie-break", *tie, *throne)
    dealer.review()
    dealer.press("Put it on the card")
    dealer.adopt("throne")
    assert "goes to the champion" in dealer.printed("The table card")

    dealer.open("league", "scoring")
    dealer.build("II-I", "A new fact", ("name", "print run"), ("sort", "a number"))
    worth = ("of", "the value of a card"), ("is", "a number that I type"), ("is typed", "5")
    run = ("if 0", "the card's print run"), ("if 0 how", "is at most")
    limit = ("if 0 what", "a number that I type"), ("if 0 what typed", "25")
    unsigned = ("if 1", "the card is signed"), ("if 1 how", "is not so")
    dealer.build("II-I", "An exception", *worth, *run, *limit, *unsigned)
    dealer.review()
    dealer.adopt("parallels")
    book = dealer.printed("The new rulebook")
    assert "print run of 25 or less scores 5 points" in book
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
    dealer.adopt("footee")
    assert "Slant" in dealer.printed("What changed")
    assert rulec.load("footee").version == "2.4"
