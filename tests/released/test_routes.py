"""Programs written against the table's released routes keep working."""

import base64
import csv
import html
import json
import re
import shutil
from pathlib import Path

import pytest

import rulec
from tests.released import support

SCREENS = ("play", "entries", "rulings", "setup", "after")
STATIC = {
    "css": ("board.css", "overlay.css", "table.css"),
    "javascript": ("live.js", "overlay.js", "page.js", "play.js"),
    "svg": ("icon.svg",),
}


def report(table, name):
    status, headers, body = table.request(f"/reports/{name}.csv")
    assert (status, headers.get_content_type()) == (200, "text/csv")
    assert f"{name}.csv" in headers["Content-Disposition"]
    assert body.startswith(b"\xef\xbb\xbf")
    return list(csv.DictReader(body.decode("utf-8-sig").splitlines()))


def column(table, name):
    return [row[name] for row in report(table, "scores")]


def enter(table, input, line):
    return table.do("enter", {"input": input, "line": line})


@pytest.fixture(scope="module")
def night(tmp_path_factory):
    """A league table that has taken three cards, with the stored game lying beside it."""
    folder = tmp_path_factory.mktemp("night")
    for name in ("players.csv", "checklist.csv", "league.game"):
        shutil.copy(support.FIXTURES / name, folder)
    files = "--players", "players.csv", "--checklist", "checklist.csv", "--save", "night.game"
    with support.table("league", *files, "--seed", "1", "--host", "127.0.0.1", cwd=folder) as table:
        table.do("version", {"version": "1.3"})
        table.do("reuse")
        enter(table, "a division is opened", "ae")
        for line in ("1q*", "jets k", "Wyoming, Sample Rookie"):
            enter(table, "a card is stacked", line)
        table.path = folder / "night.game"
        yield table


def test_the_options_the_set_up_and_the_keys_took_effect(night):
    heading = json.loads(night.path.read_bytes().splitlines()[1])["record"]["game"]
    assert (heading["version"], heading["seed"]) == ("1.3", 1)
    assert "Buyer 2" in night.text("/setup")
    points = {row["team"]: row["points"] for row in report(night, "standings")}
    assert (points["Bills"], points["Jets"]) == ("8", "1")


@pytest.mark.parametrize("path", ["/", "/overlay", *(f"/{each}" for each in SCREENS)])
def test_a_page(night, path):
    status, headers, body = night.request(path)
    assert (status, headers.get_content_type()) == (200, "text/html")
    assert f'data-revision="{night.revision()}"' in body.decode()


@pytest.mark.parametrize("path", ["/overlay/view", *(f"/view/{each}" for each in SCREENS)])
def test_a_view_is_sent_only_when_it_has_changed(night, path):
    view = json.loads(night.text(f"{path}?since=earlier"))
    assert view["html"].strip()
    assert night.request(f"{path}?since={view['revision']}")[0] == 204


def test_the_overlay_shows_the_reports_asked_for_and_no_address(night):
    whole, part = night.text("/overlay"), night.text("/overlay?show=ovals,calls")
    assert "Bills" in part
    assert "Ravens" in whole
    assert "Ravens" not in part
    assert "Sample Street" not in whole


@pytest.mark.parametrize("type", STATIC)
def test_static_files(night, type):
    for name in STATIC[type]:
        status, headers, body = night.request(f"/static/{name}")
        assert status == 200, name
        assert type in headers.get_content_type()
        assert body


def test_the_parts_leave_the_game_alone(night):
    before = night.path.read_bytes()
    number = str(support.entries_of(night.path)[-1][0])
    assert "Patriots" in night.part("hints", {"input": "a card is stacked", "line": "patr w"})
    assert "Sample Rookie" in night.part("why", {"words": "Bills points"})
    assert "Ravens" in night.part("why", {"report": "standings", "row": "0", "column": "points"})
    assert "Sample Rookie" in night.part("entry", {"entry": number})
    assert "value:teams" in night.part("insertion", {"entry": number, "input": "a card is stacked"})
    assert "Bills" in night.part("preview", {"verb": "remove", "entry": number})
    assert night.path.read_bytes() == before


def test_refusals(night):
    before = night.path.read_bytes()
    for path, form in (("/missing", None), ("/view/missing", None), ("/do/x", {}), ("/part/x", {})):
        assert night.request(path, form)[0] == 404, path
    wrong = {"revision": night.revision(), "input": "a division is opened", "line": "nowhere"}
    for path, form in (("/do/enter", wrong), ("/do/undo", {"revision": "earlier"})):
        status, _, body = night.request(path, form)
        assert status == 422
        support.assert_keys("a refused request", json.loads(body))
    undo = {"revision": night.revision()}
    assert night.request("/do/undo", undo, {"Content-Type": "text/plain"})[0] == 403
    assert night.path.read_bytes() == before


def test_a_game_from_its_set_up_to_its_last_ruling(dealer, small_games):
    sponsored, landed = "an angler is sponsored", "a fish is landed"
    with support.table("derby") as table:
        table.do("add", {"input": sponsored, "value:angler": "Cy", "value:sponsor": "Crane"})
        assert column(table, "sponsor") == ["", "", "Crane"]
        table.do("clear", {"input": sponsored})
        table.do("paste", {"text": "angler\tsponsor\nBob\tBolt\n"})
        upload = base64.b64encode(Path("sponsors.csv").read_bytes()).decode()
        table.do("load", {"file:sponsors.csv": upload})
        assert column(table, "sponsor") == ["Acme", "Bolt", ""]

        table.do("seat", {"dice": "own"})
        form = {"revision": table.revision(), "input": landed, "line": "Perch, Ann, 1"}
        assert table.text("/do/enter", form) == table.text("/do/enter", form)
        assert column(table, "points") == ["3", "0", "0"], "a repeated request counts once"
        (path,) = Path("games").glob("*.game")
        first = {"entry": str(support.entries_of(path)[-1][0])}

        pike = {"input": landed, "value:species": "Pike", "value:angler": "Cy", "value:pounds": "2"}
        for verb, after in (("insert", "3 0 6"), ("correct", "0 0 6"), ("remove", "0 0 0")):
            table.do("edit", {"verb": verb, **first, **pike})
            assert column(table, "points") == after.split()
            table.do("undo", {"screen": "entries"})

        uses = re.findall(r'<option value="([^"]*owner[^"]*)"', table.part("entry", first))
        ruling = {"use": html.unescape(uses[0]), "answer": "Cy", "because": "It was his line."}
        table.do("override", {**first, **ruling})
        assert column(table, "points") == ["0", "0", "3"]
        table.do("edit", {"verb": "withdraw", "ruling": "1"})
        assert column(table, "points") == ["3", "0", "0"]

        enter(table, landed, "Perch, Bob, 1")
        enter(table, "the whistle blows", "")
        table.do("rule", {"line": "Bob", "because": "A coin toss."})
        assert [row["won"] for row in rulec.Game.open(path).report("scores")] == [
            False,
            True,
            False,
        ]
