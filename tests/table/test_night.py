"""The line, corrections and the board, in the cases that once misled a dealer."""

import re

import pytest

from rulec.cards.catalogue import Catalogue
from rulec.games.game import RecordedGame
from rulec.table.game_files import TableGame
from rulec.versions.assembly import as_amendment
from tests import facades
from tests.cards.conftest import PLAYERS
from tests.table.conftest import Page
from tests.table.dealing import lines_for

STACKED = "a card is stacked"


def last_card(page):
    return page.live.facts[-1].arguments["card"]


def form_for(page, number, **changes):
    """The correction form as the page would send it."""
    shown = re.findall(
        r'name="(value:[^"]+)" value="([^"]*)"', page.part("entry", entry=str(number))
    )
    typed = {f"value:{name}": text for name, text in changes.items()}
    return {"verb": "correct", "entry": str(number), "input": STACKED, **dict(shown), **typed}


@pytest.fixture
def in_playoffs(page, league):
    lines = lines_for(facades.play(league))
    for line in lines:
        if page.live.offered()[0].name == "a card is pulled":
            return page
        page.live.enter(page.live.offered()[0].name, line)
    raise AssertionError


def test_a_request_counts_once_after_a_restart(page):
    page.type("ae")
    request = {"revision": page.live.revision, "request": "a", "input": STACKED, "line": "1q"}
    page.do("enter", **request)
    page.do("undo", request="b")
    page.live.game.close()
    with RecordedGame.open(page.live.path, write=True) as game:
        again = Page(TableGame(game, None))
        again.do("enter", **request)
        again.do("undo", request="b")
        assert len(game.ledger.facts) == 1


@pytest.mark.parametrize(
    "lines", [("2w chase", "= ja'marr chase"), ("2w ja'marr chase", "= chase")]
)
def test_a_repeat_with_a_fuller_name_is_a_twin(page, lines):
    page.type("an", *lines)
    assert [row["player"] for row in page.live.run.report("envelopes")] == ["Ja'Marr Chase"]
    assert "leave the = out" in page.refused("enter", input=STACKED, line="= tee higgins")


def test_the_line_asks_about_the_unlikely(page):
    page.type("ae", "1q t.j. watt", "=")
    assert last_card(page)["players"] == ["T.J. Watt"]
    assert "12 autographs?" in page.refused("enter", input=STACKED, line="1q 12")
    for line in ("0", "-3", "999"):
        assert "no envelope" in page.refused("enter", input="an envelope is picked", line=line)
    page.type("1q 12 sure")
    assert last_card(page)["autographs"] == 12
    page.type("Pittsburgh, q, Dan Marino, drafting=Dolphins")
    assert page.live.run.report("cards")[-1]["team"] == "Dolphins"


def test_a_query_about_something_else_lets_no_unlikely_count_through(page_of, league):
    changes = """amend clause I-F
    replace: input a card is stacked
        during the regular season
        takes a card
        typed as teams, positions, autographs, players
        queried as "Is it junk?" if the card is playerless"""
    page = page_of(league.plus(as_amendment(changes)))
    assert "more than this card" in page.refused("enter", input=STACKED, line="bills qb 25")


def test_a_spin_is_typed_when_it_is_called_for_and_divisions_keep_their_numbers(page):
    page.type("1", "1q*", "2q", "2w", "3q", "2q", "4q", "3w", "3w", ".")
    page.type("2", "1q", "2q", "3q", "4q", "17")
    assert [(x["division"], x["pocket"]) for x in page.live.run.report("prizes")] == [
        ("AFC North", None),
        ("AFC East", "17"),
    ]
    page.type("1q Jim Kelly", "=")
    offered = [each.name for each in page.live.offered() if each.can_wait]
    assert offered == ["an envelope is picked", "a prize card is missing"]
    assert "data-on-request" in page.get("/").partition("a prize card is missing")[2][:200]


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("Wyoming, q, Josh Allen, drafting=Bills", "Josh Allen"),
        ("buf qb josh allen", "Josh Allen"),
        ("buf q josh allen", "Josh Allen"),
        ("pit t j watt", "T J Watt"),
        ("buf ed oliver", "Ed Oliver"),
    ],
)
def test_a_position_typed_in_the_playoffs_is_no_part_of_the_name(in_playoffs, line, name):
    reading = in_playoffs.live.read(in_playoffs.live.offered()[0], line)
    assert reading.fact.arguments["card"]["players"] == [name]


def test_a_corrected_card_is_looked_up_again(page_of, league, tmp_path):
    (tmp_path / "players.csv").write_text(PLAYERS, "utf-8")
    page = page_of(league, catalogue=Catalogue(tmp_path / "players.csv"))
    page.type("ae", "Ole Miss, q, Bo Reed", "!", "Ole Miss, q, Someone Else, drafting=Jets")
    page.do("edit", **form_for(page, 2, players="eli manning"))
    page.do(
        "edit", **form_for(page, 3, teams="buf", positions="q", autographs="*", players="al stone")
    )
    page.do("edit", **form_for(page, 4, players="Bo Reed"))
    cards = [(x["player"], x["team"], x["junk"]) for x in page.live.run.report("cards")]
    assert cards == [
        ("Eli Manning", "Giants", False),
        ("Al Stone", "Bills", False),
        ("Bo Reed", "Texans", False),
    ]
    assert page.live.facts[2].arguments["card"]["autographs"] == 1


def test_an_entry_that_is_not_played_can_be_opened_and_removed(page):
    page.type("ae", "1q", "2q", "2q", "3q", "3q", "3q", ".", "an", "1q")
    page.do("edit", verb="remove", entry="9")
    page.do(
        "edit",
        **form_for(page, 2)
        | {
            "verb": "insert",
            "input": "a division is opened",
            "value:division": "AFC North",
            "entry": "10",
        },
    )
    page.do("edit", verb="insert", entry="2", input="the division is closed")
    number = str(page.live.run.unplayed[-1].id)
    assert "is not played" in page.part("entry", entry=number)
    assert "Do not ship yet" in page.get("/after") or "not been played" in page.get("/after")
    page.do("edit", verb="remove", entry=number)


def test_an_override_is_previewed_and_offers_results_first(page):
    page.type("ae", "1q Jim Kelly")
    uses = re.findall(r'<option value="(The [^"]+)">', page.part("entry", entry="2"))
    assert {each.split()[1] for each in uses[:2]} == {"value", "owner"}
    assert not any("likeness" in each for each in uses)
    ruling = {"verb": "override", "entry": "2", "answer": "5", "because": "A misprint"}
    ruling["use"] = next(each for each in uses if "value" in each)
    assert "points 1 → 5" in page.part("preview", **ruling) and not page.live.game.ledger.rulings
    page.do("edit", **ruling)
    assert len(page.live.game.ledger.rulings) == 1


def test_a_qualifier_names_its_clause_and_its_ruling(page):
    page.type("ae", "1q", "1q", "2w", ".")
    page.do("rule", line="jets", because="A coin toss")
    row = re.search(r'data-row="(\d+)" data-column="qualified"[^>]*>Jets', page.get("/"))[1]
    why = page.part("why", report="standings", row=row, column="qualified")
    assert "II-H" in why and "A coin toss" in why


def test_the_board_names_the_prize_card(page):
    page.do("paste", text="position,prize card\nQB,A Marino rookie")
    page.type("ae", "1q", "2q", "3q", "4q")
    assert "A Marino rookie" in page.get("/") and ">preselected<" not in page.get("/")


def test_refusals_are_in_the_pages_own_words(page):
    page.type("ae", "Boston Yanks, q")
    refusals = [
        page.refused("rule", line="ne", because=""),
        page.refused("edit", verb="remove", entry="99"),
        page.refused("version", version="1.0"),
        page.refused("paste", text="team,owner\nBoston,Al"),
        page.refused("enter", input="nothing", line="1q"),
        page.part("why", words="zzz"),
    ]
    assert not re.search("`|--|rulec ", " ".join(refusals))


def test_a_products_questions_are_settled_in_the_set_up(page_of, league, tmp_path, monkeypatch):
    monkeypatch.setenv("RULEC_CONFIG", str(tmp_path / "config"))
    (tmp_path / "acme.csv").write_text("set,number,player,team\nBase,1,Zed Pine,Buffalo Bills\n")
    page = page_of(league, catalogue=Catalogue(checklist=tmp_path / "acme.csv"))
    assert "Cards with no position: 1" in page.get("/setup")
    question = "position:Zed Pine (Buffalo Bills)"
    assert "not a position" in page.refused("settle", **{question: "ZZ"})
    page.do("settle", **{question: "te"})
    assert "Settled: 1" in page.get("/setup")
    page.type("ae", "buf zed pine")
    assert last_card(page)["positions"] == ["TE"]


def test_the_record_holds_results_and_reasons_and_no_secret(page, league):
    page.do("paste", text="team,owner,address,zip\nBills,Pat Lee,1 Secret Lane,07030")
    page.do("paste", text="envelope,contents\n4,Hidden Treasure")
    opening, *lines = lines_for(sample := facades.play(league))
    page.type(opening, "Boston Yanks, k, Face Down")
    page.do("rule", line="dal", because="<b>Agreed</b> on camera")
    early = page.get("/record.html")
    assert "not final" in early and "Face Down" not in early and "Agreed" not in early
    page.do("undo")
    page.do("undo")
    page.type("Boston Yanks, k, Face Down")
    page.do("rule", line="dal", because="<b>Agreed</b> on camera")
    for line in lines:
        page.live.enter(page.live.offered()[0].name, line)
    record = page.get("/record.html")
    assert page.live.game.finished and "not final" not in record
    assert "&lt;b&gt;Agreed" in record and "Face Down" in record
    assert page.live.path.read_text().rpartition('"hash":"')[2][:32] in record
    assert record.count("<li>") > len(sample.report("cards"))
    assert not re.search(
        "Secret Lane|07030|Pat Lee|Hidden Treasure|<script[^>]*src|<link|https?:", record
    )
