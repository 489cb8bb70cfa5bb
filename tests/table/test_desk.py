"""The rules desk's requests, on a small game."""

import html
import io
import json
import re
import time
from pathlib import Path

import pypdf
import pytest
from bs4 import BeautifulSoup
from starlette.testclient import TestClient

import rulec
from rulec import compiler
from rulec.table.app import make_app
from rulec.table.desk.routes import _ACTIONS, _PARTS
from rulec.table.venue import Venue
from tests.conftest import ROOT
from tests.workflow.test_drafting import overruled, ruled

DRAFT = Path("rulesets/derby/amendments/draft-1.rules")
ODD = '<script>x</script> {no such name} "q" | # \\'


class Desk:
    def __init__(self):
        self.client = TestClient(
            make_app(Venue(None), test_games=2), base_url="http://127.0.0.1:8642"
        )

    def post(self, path, **fields):
        return self.client.post(
            f"/rules/{path}", json={"ruleset": "derby", "draft": "draft-1", **fields}
        ).json()

    def do(self, action, **fields):
        reply = self.post(f"do/{action}", **fields)
        assert "problem" not in reply, reply["problem"]
        return reply

    def refused(self, action, **fields):
        before = DRAFT.exists() and DRAFT.read_text("utf-8")
        problem = self.post(f"do/{action}", **fields)["problem"]
        assert (DRAFT.exists() and DRAFT.read_text("utf-8")) == before
        return html.unescape(problem)

    def view(self, screen, **fields):
        """Once its work is done."""
        for _ in range(1200):
            page = self.client.get(
                f"/rules/view/{screen}", params={"ruleset": "derby", **fields}
            ).json()["html"]
            if "data-pending" not in page:
                return page
            time.sleep(0.05)
        raise AssertionError(page)

    def findings(self):
        """Gives the key, the first button's verb and the proposed words of each one shown."""
        forms = BeautifulSoup(self.view("review"), "html.parser").select("form.stops")
        return [
            (
                x["data-finding"],
                x.button and x.button.get("data-verb"),
                x.textarea and x.textarea.text,
            )
            for x in forms
        ]

    def answer_all(self):
        """Takes every mend that is proposed, confirms every case, and gives the seal."""
        while found := [each for each in self.findings() if each[1]]:
            key, verb, words = found[0]
            self.do("resolve", finding=key, verb=verb, typed=words or "")
        for name in re.findall(r'data-case="([^"]*)"', self.view("review")):
            self.do("confirm", case=html.unescape(name))
        page = self.view("review")
        assert "data-seal" in page, text_of(page)
        return re.search(r'data-seal="(\w+)"', page)[1]


def text_of(page):
    return " ".join(BeautifulSoup(page, "html.parser").get_text().split())


@pytest.fixture
def desk(derby):
    return Desk()


def body():
    return [x.strip() for x in DRAFT.read_text("utf-8").split("\n")[3:] if x.strip()]


def test_edits_add_up_to_one_small_amendment_that_survives_a_restart(desk):
    desk.do("value", name="landing bonus", typed="5")
    desk.do("value", name="landing bonus", typed="2")
    desk.do("add-row", table="prices", **{"cell:species name": "Carp", "cell:price": "1"})
    desk.do("cell", table="prices", row="Carp", column="price", typed="3")
    assert body() == [
        *("amend clause 2", "replace: landing bonus is 2", "amend clause 3", "add rows to prices"),
        *("| species name | price |", "| Carp         | 3     |"),
    ]
    desk = Desk()
    assert "Carp" in desk.view("rulebook") and "Carp" not in desk.view("rulebook", version="1.0")
    desk.do("describe", title="Carp", reason="One.\n\nTwo.")
    desk.do("remove-row", table="prices", row="Carp")
    assert body() == ["> One.", ">", "> Two.", "amend clause 2", "replace: landing bonus is 2"]
    desk.do("discard")
    assert not DRAFT.exists()
    desk.do("undo")
    desk.do("undo")
    assert "| Carp         | 3     |" in body() and 'amendment "Carp"' in DRAFT.read_text("utf-8")


def test_going_back_to_the_adopted_rule_leaves_no_draft(desk):
    desk.do("value", name="landing bonus", typed="5")
    desk.do("value", name="landing bonus", typed="1")
    assert not DRAFT.exists()


def test_a_wrong_edit_is_refused_with_its_cause(desk):
    assert "not a whole number" in desk.refused("value", name="landing bonus", typed="1.5")
    assert "is not a whole number" in desk.refused(
        "cell", table="prices", row="Pike", column="price", typed="x"
    )
    assert "Two rows answer" in desk.refused(
        "add-row", table="prices", **{"cell:species name": "pike"}
    )
    assert "has changed since" in desk.refused(
        "reword", clause="3", old="Other words.", typed="New."
    )
    assert "no ruleset" in desk.refused("undo", ruleset="../derby")


def test_what_is_typed_stays_text(desk):
    desk.do(
        "add-clause", clause="4", title=ODD, typed=f"{ODD}\n\nrepeal clause 2 {{landing bonus}}"
    )
    desk.do("cell", table="prices", row="Pike", column="species name", typed=ODD)
    page = desk.view("rulebook")
    assert "<script>x" not in page and html.unescape(page).count(ODD) >= 3
    assert "repeal clause 2 <span" in page and "Landing a fish" in page


def test_a_removed_clause_says_what_depended_on_it_and_cannot_be_adopted(desk):
    assert "depend" in desk.do("remove-clause", clause="3")["html"]
    page = desk.view("review")
    assert "What stops it" in page and "data-seal" not in page


def test_a_built_rule_is_tried_adopted_and_removed_again(desk, derby):
    assert "No sentence fits" in desk.post("part/sentences", words=ODD)["html"]
    assert "still empty" in desk.refused("build", form="tie")
    answers = {
        "of": "worth of a fish",
        "is typed": "9",
        "if 0": "the fish's angler",
        "if 0 what": "Cy",
    }
    fields = {"form": "value", **{f"blank:{name}": each for name, each in answers.items()}}
    assert re.search(r"With it.* is 9\.", text_of(desk.post("part/trial", **fields)["html"]))
    typed = {"try:fish angler": "Ann", "try:fish species": "Pike"}
    assert re.search(
        r"changes nothing here.* is 5\.",
        text_of(desk.post("part/trial", **fields, **typed)["html"]),
    )
    assert "pounds" in desk.post("part/trial", **fields, **{"try:fish pounds": "x"})["problem"]
    desk.do("build", **fields)
    desk.do("adopt", seal=desk.answer_all())
    assert rulec.Game.open(derby("Perch,Cy,1")).report("scores")[2]["points"] == 10
    desk.do("unbuild", opens=re.search(r'data-opens="(\w+)"', desk.view("rulebook"))[1])
    desk.do("adopt", seal=desk.answer_all())
    assert rulec.Game.open(derby("Perch,Cy,1", name="h.game")).report("scores")[2]["points"] == 3


def test_a_check_that_a_draft_outgrows_can_be_repealed(desk):
    desk.do("cell", table="prices", row="Pike", column="price", typed="-9")
    assert "repeal" in [verb for _, verb, _ in desk.findings()]
    key = next(key for key, verb, _ in desk.findings() if verb == "repeal")
    desk.do("resolve", finding=key, verb="repeal")
    assert 'repeal "no score is below nothing"' in body()


def test_only_what_was_shown_is_adopted(desk):
    desk.do("value", name="landing bonus", typed="2")
    assert "The landing bonus is 2, not 1." in desk.view("review")
    seal = desk.answer_all()
    desk.do("value", name="landing bonus", typed="3")
    assert "changed since this page" in desk.refused("adopt", seal=seal)
    assert desk.do("adopt", seal=desk.answer_all())["next"].endswith("version=1.1")
    assert "<ins>3</ins> more for the landing" in desk.view("adopted", version="1.1")
    assert "Nothing to adopt" in desk.view("review")
    name = re.search(r"draft=([\w-]+)", desk.do("take-back", amendment="1.1")["next"])[1]
    desk.do("adopt", draft=name, seal=re.search(r'data-seal="(\w+)"', desk.view("review"))[1])
    assert (
        rulec.load("derby").version == "1.2"
        and "is 1" in Path(*Path("rulesets").rglob("1.2-*")).read_text()
    )
    page = desk.view("rulebook")
    assert "Taken back by 1.2" in page and 'data-amendment="1.1"' not in page


def test_a_reason_typed_just_before_adopting_is_adopted_with_it(desk):
    desk.do("value", name="landing bonus", typed="2")
    seal = desk.answer_all()
    desk.do("describe", title="More for a landing", reason="Nobody was landing any.")
    desk.do("adopt", seal=seal)
    (amendment,) = compiler.load("derby").ruleset.amendments
    assert (amendment.title, *amendment.reasons) == (
        "More for a landing",
        "Nobody was landing any.",
    )


def test_the_next_draft_never_shows_the_last_ones_review(desk):
    desk.do("value", name="landing bonus", typed="2")
    desk.do("adopt", seal=desk.answer_all())
    desk.do("cell", table="prices", row="Pike", column="price", typed="8")
    first = desk.client.get("/rules/view/review", params={"ruleset": "derby"}).json()["html"]
    assert "landing bonus" not in first and "The price of Pike is 8, not 5." in desk.view("review")


def test_a_number_typed_over_a_figure_changes_the_rule_and_names_the_draft(desk):
    old = "A fish scores for whoever landed it, and {landing bonus} more for the landing."
    desk.do("reword", clause="2", old=old, typed=old.replace("{landing bonus}", "1,000"))
    assert body() == ["amend clause 2", "replace: landing bonus is 1000"]
    assert 'amendment "The landing bonus is 1000, not 1"' in DRAFT.read_text("utf-8")


def test_an_emptied_number_is_refused(desk):
    assert "price" in desk.refused("cell", table="prices", row="Pike", column="price", typed=" ")


def test_the_opening_can_be_reworded(desk):
    old = "A small game with every sort of gap, for the tests of rulings and amendments."
    assert f'data-old="{old}"' in desk.view("rulebook")
    desk.do("reword", opening="", old=old, typed="Fish all day.")
    assert body() == ["replace the opening", "> Fish all day."]
    desk.do("adopt", seal=desk.answer_all())
    assert "Fish all day." in desk.view("rulebook") and old in desk.view("rulebook", version="1.0")


def test_a_draft_with_a_mistake_still_shows_figures(desk):
    desk.do("remove-clause", clause="3")
    assert "and 1 more for the landing" in text_of(desk.view("rulebook"))


def test_the_pdf_of_a_page_with_a_draft_is_the_drafts(desk):
    desk.do("value", name="landing bonus", typed="77")
    link = BeautifulSoup(desk.view("rulebook"), "html.parser").find("a", string="PDF")["href"]
    pages = pypdf.PdfReader(io.BytesIO(desk.client.get(link).content)).pages
    assert "77 more for the landing" in " ".join(" ".join(x.extract_text() for x in pages).split())


def test_a_finding_is_accepted_by_itself_and_the_amendment_says_so(desk):
    desk.do("value", name="landing bonus", typed="-1")
    assert "data-seal" not in desk.view("review")
    key = next(key for key, verb, _ in desk.findings() if not verb)
    desk.do("resolve", finding=key, verb="")
    desk.do("resolve", finding=key, verb="reopen")
    assert key in [each[0] for each in desk.findings()]
    for each, *_ in (x for x in desk.findings() if not x[1]):
        desk.do("resolve", finding=each, verb="")
    desk.do("adopt", seal=desk.answer_all())
    assert "Adopted despite this finding" in desk.view("rulebook")


def test_a_ruling_is_a_precedent_a_one_off_or_a_mistake(desk, derby, cli):
    ruled(tie := derby("Pike,Ann,1", "Pike,Cy,1", name="a.game"), "Cy")
    overruled(derby("Perch,Ann,2", "Pike,Bob,9", name="b.game"), "owner", "row 2", "Cy")
    first, second = re.findall(r'data-ruling="(\w+)"', desk.view("rulings"))

    def owed(**fields):
        return " ".join(re.sub("<.*?>", "", desk.post("part/mistake", **fields)["html"]).split())

    assert "Acme Ann, won: no should have been yes" in owed(ruling=first, right="Ann")
    assert "Acme Ann, points: 0 should have been 3" in owed(ruling=second)
    desk.do("one-off", ruling=second)
    assert "Record of rulings" in desk.view("rulebook") and not DRAFT.exists()
    sentence = re.search(r'data-sentence="([^"]+)"', desk.view("suggestions", ruling=first))[1]
    desk.do("pick", ruling=first, sentence=html.unescape(sentence))
    seal = desk.answer_all()
    cli("undo", tie)
    assert "since been withdrawn" in desk.refused("adopt", seal=seal)
    assert "has since been withdrawn" in desk.view("review")


def test_the_editor_checks_completes_keeps_and_saves(desk):
    opened = desk.post("part/editor", clause="4")["html"]
    text, seal = (
        html.unescape(re.search(r"(?s)autofocus>\n(.*)</textarea", opened)[1]),
        re.search(r'data-opened="(\w+)"', opened)[1],
    )
    wrong = text.replace("is 20", "is landing bonos")
    assert (
        "Did you mean `landing bonus`?"
        in desk.post("part/checked", clause="4", typed=wrong)["html"]
    )
    assert "landing bonos" in Desk().post("part/editor", clause="4")["html"]
    before, after = text.split("is 20")
    offers = desk.post("completions", before=f"{before}is lan", after=after)
    assert (offers[0]["typed"], offers[0]["text"]) == ("lan", "landing bonus")
    assert "did not expect" in desk.refused(
        "save-logic", clause="4", opened=seal, typed=text + "    is is\n"
    )
    desk.do("save-logic", clause="4", opened=seal, typed=text.replace("is 20", "is 25"))
    assert body()[1].startswith("replace: except that the worth of a fish is 25")
    assert "changed since you opened" in desk.refused(
        "save-logic", clause="4", opened=seal, typed=text
    )


def test_other_sites_are_turned_away_and_junk_breaks_nothing(desk):
    foreign = {"origin": "http://example.test"}
    assert desk.client.post("/rules/do/discard", json={}, headers=foreign).status_code == 403
    assert desk.client.get("/rules", headers={"host": "example.test"}).status_code == 403
    names = "name typed table row column old title form case finding verb opening"
    names += " ruling amendment draft version"
    for junk, clause in (("", ""), ("../\x00\ud800", "3")):
        fields = dict.fromkeys(names.split(), junk) | {"ruleset": "derby", "clause": clause}
        for path in [*(f"do/{x}" for x in _ACTIONS), *(f"part/{x}" for x in _PARTS), "completions"]:
            content = json.dumps(fields)
            reply = desk.client.post(
                f"/rules/{path}", content=content, headers={"content-type": "application/json"}
            )
            assert reply.status_code in (200, 422), path


def test_every_macro_that_a_template_calls_is_in_the_file_that_it_imports():
    folder, calls = ROOT / "rulec/table/templates", 0
    for path in folder.rglob("*.html"):
        text = path.read_text("utf-8")
        for file, alias in re.findall(r'{% import "([^"]+)" as (\w+)', text):
            defined = re.findall(r"{% macro (\w+)", (folder / file).read_text("utf-8"))
            used = re.findall(rf"(?<![\w.]){alias}\.(\w+)\(", text)
            assert set(used) <= set(defined), path.name
            calls += len(used)
    assert calls > 20
