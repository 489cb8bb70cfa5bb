"""The rules desk's requests, on a small game."""

import html
import json
import re
import time
from pathlib import Path

import pytest
from starlette.testclient import TestClient

import rulec
from rulec.table.app import make_app
from rulec.table.desk.routes import _ACTIONS, _PARTS
from rulec.table.venue import Venue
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

    def answer_all(self):
        page = self.view("review")
        for name in re.findall(r'data-case="([^"]*)"', page):
            self.do("confirm", case=html.unescape(name))
        if keys := re.findall(r'data-passages="(\w+)"', self.view("review")):
            self.do("resolve", passages=" ".join(keys))
        return re.search(r'data-seal="(\w+)"', page := self.view("review"))[1]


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
    assert "is not a number" in desk.refused(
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
    assert "stands in the way" in page and "data-seal" not in page


@pytest.mark.parametrize(
    "form, answers, rows, points",
    [
        (
            "bonus",
            {
                "when": "a fish is landed",
                "if 0": "the fish's pounds",
                "if 0 how": "is more than",
                "if 0 what": "…",
                "if 0 what typed": "5",
                "add": "…",
                "add typed": "4",
                "to": "the score of the owner of the fish",
            },
            ["Pike,Ann,6", "Pike,Bob,5"],
            [10, 6, 0],
        ),
        (
            "exception",
            {
                "of": "a fish is legal",
                "is": "no",
                "if 0": "the fish's species",
                "if 0 how": "is",
                "if 0 what": "…",
                "if 0 what typed": "Pike",
            },
            ["Pike,Ann,6", "Perch,Bob,5"],
            [0, 3, 0],
        ),
        (
            "tie-break",
            {"of": "best angler", "to": "the angler that comes last in the list"},
            ["Pike,Ann,1", "Pike,Cy,1"],
            [6, 0, 6],
        ),
    ],
)
def test_a_built_rule_is_adopted_and_plays_as_it_says(desk, derby, form, answers, rows, points):
    assert "still empty" in desk.refused("build", clause="2", form=form)
    desk.do("build", clause="2", form=form, **answers)
    desk.do("adopt", seal=desk.answer_all())
    game = rulec.Game.open(derby(*rows))
    assert game.finished and [each["points"] for each in game.report("scores")] == points


def test_only_what_was_shown_is_adopted(desk):
    desk.do("value", name="landing bonus", typed="2")
    assert "The score of Bob: <del>3</del> → <ins>4</ins>" in desk.view("review")
    seal = desk.answer_all()
    desk.do("value", name="landing bonus", typed="3")
    assert "changed since this page" in desk.refused("adopt", seal=seal)
    assert desk.do("adopt", seal=desk.answer_all())["next"].endswith("version=1.1")
    assert "3 more for the landing" in desk.view("adopted", version="1.1")
    assert "Nothing to adopt" in desk.view("review")
    name = re.search(r"draft=([\w-]+)", desk.do("take-back", amendment="1.1")["next"])[1]
    desk.do("adopt", draft=name, seal=re.search(r'data-seal="(\w+)"', desk.view("review"))[1])
    assert (
        rulec.load("derby").version == "1.2"
        and "is 1" in Path(*Path("rulesets").rglob("1.2-*")).read_text()
    )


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
    names = (
        "name typed table row column old title form case passages ruling amendment draft version"
    )
    for junk, clause in (("", ""), ("../\x00\ud800", "3")):
        fields = dict.fromkeys(names.split(), junk) | {"ruleset": "derby", "clause": clause}
        for path in [*(f"do/{x}" for x in _ACTIONS), *(f"part/{x}" for x in _PARTS), "completions"]:
            content = json.dumps(fields)
            reply = desk.client.post(
                f"/rules/{path}", content=content, headers={"content-type": "application/json"}
            )
            assert reply.status_code in (200, 422), path
