import base64

import rulec
from tests import facades

OWNERS = "Team\tOwner\tZIP\nBUF\tAnn\t07030\n"


def entered(page):
    return [(fact.input, fact.arguments) for fact in page.live.facts]


def upload(name, text):
    return {f"file:{name}": base64.b64encode(text.encode()).decode()}


def test_a_table_is_pasted_or_loaded_and_cleared(page):
    sale = ("a team is sold", {"team": "Bills", "owner": "Ann", "ZIP code": "07030"})
    page.do("paste", text=OWNERS)
    assert entered(page) == [sale]
    page.do("clear", input="a team is sold")
    assert entered(page) == []
    page.do("load", **upload("owners.tsv", OWNERS), **upload("../boxes.csv", "box\nHobby\n"))
    assert entered(page) == [sale, ("a box is listed", {"box": "Hobby"})]


def test_a_bad_table_names_its_row_and_adds_nothing(page):
    problem = page.refused("load", **upload("owners.csv", "team,owner\nBills,Ann\nBulls,Bo\n"))
    assert "owners.csv, row 3" in problem and "Did you mean “Bills”" in problem
    assert "empty.csv" in page.refused("load", **upload("empty.csv", ""))


def test_undo_stops_at_the_setup(page):
    page.do("paste", text=OWNERS)
    page.type("ae")
    assert "AFC East" in page.do("undo")
    assert "set-up" in page.refused("undo")


def test_the_last_games_setup_is_reused_without_its_date(page_of, league):
    last = page_of(league)
    assert "No earlier game" in last.refused("reuse")
    last.do("paste", text=OWNERS)
    last.do("paste", text="date\n2026-10-01")
    last.type("ae")
    page = page_of(league)
    page.do("reuse")
    page.do("reuse")
    assert entered(page) == entered(last)[:1]


def test_the_version_can_change_until_play_begins(page):
    page.do("paste", text=OWNERS)
    assert "no version 9.9" in page.refused("version", version="9.9")
    page.do("version", version="1.0")
    page.type("ae")
    assert "keeps the version" in page.refused("version", version="1.4")
    saved = rulec.Game.open(page.live.path)
    assert (saved.rules.version, len(facades.inside(saved).ledger.facts)) == ("1.0", 2)
    assert [x for x in page.live.path.parent.iterdir() if x.suffix != ".lock"] == [page.live.path]


def test_a_table_has_its_own_title_and_headers(page):
    assert "Owners <small>" in page.get("/setup")
    page.do("paste", text="Team\tBuyer\tPostal code\nBills\tPat Lee\t14201")
    assert page.live.facts[0].arguments == {
        "team": "Bills",
        "owner": "Pat Lee",
        "ZIP code": "14201",
    }
