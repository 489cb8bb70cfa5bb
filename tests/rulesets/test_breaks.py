"""The four plain breaks, through the commands that a shop uses."""

import csv
import datetime
import io
import json
import shutil
from pathlib import Path

import pytest

from rulec.versions import bundled_rulesets
from tests.breaks import SPORTS


@pytest.fixture
def play(cli):
    def run(ruleset, cards, owners="team,owner\n", *more, status=0):
        Path("cards.csv").write_text(cards, "utf-8")
        Path("owners.csv").write_text(owners, "utf-8")
        setup = ["--setup", "owners.csv"] if owners.count("\n") > 1 else []
        result = cli("play", ruleset, "cards.csv", *setup, "--json", *more)
        assert result.exit_code == status, result.output
        return json.loads(result.stdout) if status != 2 else result.stderr

    return run


def copy(ruleset):
    shutil.copytree(bundled_rulesets() / ruleset, Path("rulesets", ruleset))


def teams_of(game):
    return [each["team"] for each in game["reports"]["cards"]]


def sheet(*teams):
    return "player,team\n" + "".join(f"Al Star,{each}\n" for each in teams)


@pytest.mark.parametrize(
    ("sport", "count", "names"),
    [
        ("football", 32, {"BUF": "Bills", "Houston Oilers": "Titans", "Steelrs": "Steelers"}),
        (
            "baseball",
            30,
            {
                "New York Giants": "Giants",
                "Atlanta Btavrs": "Braves",
                "Montréal Expos": "Nationals",
                "CWS": "White Sox",
                "St Louis Cardinals RC": "Cardinals",
            },
        ),
        (
            "basketball",
            30,
            {
                "Seattle Supersonics": "Thunder",
                "Spurs - Buy on eBay": "Spurs",
                "Philadelphia 76ers #/10": "76ers",
            },
        ),
        ("hockey", 32, {"Arizona Coyotes": "Mammoth", "Winnipeg Jets": "Jets", "nyr": "Rangers"}),
    ],
)
def test_each_sport_reads_its_own_teams(play, sport, count, names):
    game = play(f"{sport}-break", sheet(*names))
    assert game["finished"] and teams_of(game) == [*names.values()]
    assert len(game["reports"]["spots"]) == count


@pytest.mark.parametrize(
    ("team", "message"),
    [
        ("Los Angeles Lakers", "is a basketball team"),
        ("Buffalo Bills", "is a football team"),
        ("Chicago", "could be the Cubs or the White Sox"),
        ("Houston", "could be the Astros or a college"),
        ("XYZ", "is not a team"),
    ],
)
def test_a_doubtful_team_is_refused(play, team, message):
    assert message in play("baseball-break", sheet(team), status=2)


@pytest.mark.parametrize("team", ["Auburn Tigers", "Washington Senators", "Yomiuri Giants"])
def test_a_team_that_the_rules_do_not_place_is_left_to_the_dealer(play, team):
    assert team in play("baseball-break", sheet(team), status=3)["waiting"]["question"]


@pytest.mark.parametrize("row", ["Total,,3", ",TOTALS:,3", "Total cards: 3,,"])
def test_a_row_of_totals_is_no_card(play, row):
    said = play("baseball-break", f"player,team,qty\nAl Star,Mets,3\n{row}\n", status=2)
    assert "is a sum of other rows" in said and "row 3" in said


def test_a_rookie_card_keeps_its_mark(play):
    (card,) = play("baseball-break", "player,team\nAl Star RC,Mets\n")["reports"]["cards"]
    assert (card["player"], card["card"]) == ("Al Star", "Al Star RC (Mets)")


def test_a_team_card_goes_to_its_team(play):
    game = play("football-break", "player,team\nChicago Bears Team Photo,Chicago Bears\n")
    assert game["reports"]["cards"][0] | {"card": ""} == {
        "player": "Chicago Bears Team Photo",
        "team": "Bears",
        "card": "",
        "ships": True,
    }


OWNERS = "team,owner\nMets,Pat Lee\nBraves,Pat Lee\nCubs,Ida Roe\n"


@pytest.mark.parametrize(
    ("choice", "cards", "teams"),
    [
        ("several-team rule=top-left", sheet("Cubs / Mets / Braves"), ["Cubs"]),
        ("several-team rule=majority", sheet("Cubs / Mets / Braves"), ["Mets"]),
        ("no-team rule=shop", sheet("", "Major League Baseball"), [None, None]),
        (
            "former-team rule=local",
            sheet("Seattle Pilots", "Montreal Expos"),
            ["Mariners", "Nationals"],
        ),
    ],
)
def test_a_house_rule_is_an_amendment(cli, play, choice, cards, teams):
    copy("baseball-break")
    assert cli("amend", "baseball-break", "--set", choice, "--because", "Ours.").exit_code == 0
    assert teams_of(play("baseball-break@draft", cards, OWNERS)) == teams
    assert play("hockey-break", sheet(""), status=3)["waiting"]["options"] == [
        "a card is drawn for"
    ]


@pytest.mark.long
@pytest.mark.parametrize(
    "choice", ["base-card rule=keep", pytest.param("college rule=teamless", marks=pytest.mark.deep)]
)
def test_a_house_rule_is_adopted_and_printed(cli, play, choice):
    copy("baseball-break")
    cli("amend", "baseball-break", "--set", choice, "--because", "Ours.")
    adopted = cli("adopt", "baseball-break")
    assert adopted.exit_code == 0, adopted.output
    cards = "player,team,set\nAl Star,Mets,Base\nBo Star,Cubs,Gold\n"
    labels = [x["name"] for x in play("baseball-break", cards, OWNERS)["reports"]["labels"]]
    book = cli("book", "baseball-break").stdout
    if "keep" in choice:
        assert labels == ["Ida Roe"] and "Only hits ship" in book
    else:
        assert labels == ["Pat Lee", "Ida Roe"] and "league, counts as a card of no team" in book


def test_spots_are_picked_or_random_singly_or_by_division(play):
    owners = (
        "Item Title,Buyer Username,Quantity\nFriday - AL East,pat77,1\nCubs,pat77,1\n"
        "Random Division Break #3,ida1,2\nRANDOM,sam9,3\nMets,unsold,\n"
    )
    game = play("baseball-break", sheet("Yankees"), owners, "--draw", "4 6 2")
    held = [each["owner"] for each in game["reports"]["spots"]]
    assert [held.count(each) for each in ("pat77", "ida1", "sam9", None)] == [6, 10, 3, 11]
    assert {x["buyer"] for x in game["reports"]["board"]} == {"pat77", "ida1", "sam9", ""}


@pytest.mark.parametrize(
    ("owners", "message"),
    [
        ("team,owner,qty\nrandom,Pat Lee,30\nMets,Ida Roe,1\n", "More spots are sold"),
        ("team,owner\nNL East,Pat Lee\nMets,Ida Roe\n", "disagree about the purchaser"),
        ("team,owner\nMets,Pat Lee\nBills,Ida Roe\n", "`Bills` is not allowed"),
        ("team,owner,address\nMets,Al,1 Oak Rd\nCubs,Al,2 Elm St\n", "the delivery address"),
    ],
)
def test_a_sale_that_cannot_stand_is_refused_with_its_row(play, owners, message):
    error = play("baseball-break", sheet("Mets"), owners, status=2)
    assert message in error and "row 3" in error


def test_only_screen_names_are_public(cli, play):
    owners = "team,first name,last name,buyer username\nMets,Pat,Lee,pat77\nCubs,Ida,Roe,\n"
    game = play("baseball-break", sheet("Mets", "Cubs"), owners, "--save", "a.game")
    assert [each["name"] for each in game["reports"]["labels"]] == ["Pat Lee", "Ida Roe"]
    cli("record", "a.game")
    public = cli("show", "a.game", "--as", "nobody", "--json").stdout
    why = cli("why", "a.game", "Mets", "--as", "nobody").output
    for shown in (Path("a.html").read_text("utf-8"), public):
        assert "pat77" in shown and "Buyer 2" in shown
    assert not any(x in Path("a.html").read_text("utf-8") + public + why for x in ("Lee", "Roe"))


def test_exports_give_the_labels_that_they_give_in_the_league(cli, shared):
    orders, compared = shared / "cases" / "orders", 0
    for export in sorted(set(orders.glob("*.csv")) - {orders / "sheet.csv"}):
        league, plain = (
            cli("play", x, orders / "sheet.csv", "--setup", export, "--report", "labels")
            for x in ("league", "football-break")
        )
        assert (league.exit_code == 2) == (plain.exit_code == 2), export.name
        rows = [sorted(csv.reader(io.StringIO(each.stdout))) for each in (league, plain)]
        assert rows[0] == rows[1], export.name
        compared += len(rows[0]) > 1
    assert compared > 2


def test_an_entry_has_its_time_and_its_place_in_the_video(cli):
    start = datetime.datetime.now() - datetime.timedelta(hours=1, minutes=2)
    entry = "--enter", "a card is pulled: teams=Mets"
    cli("play", "baseball-break", "-i", "--save", "a.game", *entry, input="")
    assert json.loads(cli("entries", "a.game", "--json").stdout)[0]["video"] is None
    cli("resume", "a.game", "--stream-start", f"{start:%Y-%m-%d %H:%M:%S}")
    cli("correct", "a.game", 1, "teams=Cubs")
    (listed,) = json.loads(cli("entries", "a.game", "--json").stdout)
    typed = datetime.datetime.fromisoformat(listed["time"]).replace(tzinfo=None)
    assert listed["video"] == str(typed - start.replace(microsecond=0))
    assert listed["video"].startswith("1:0")
    cli("record", "a.game")
    assert f"at {listed['video']} in the video" in Path("a.html").read_text("utf-8")


@pytest.mark.parametrize("sport", SPORTS)
def test_the_rules_fit_two_pages_and_a_listing(cli, sport):
    printed = cli("book", f"{sport}-break", "--out", "rules.pdf", "--json")
    assert json.loads(printed.stdout)["pages"] <= 2
    listing = cli("book", f"{sport}-break", "--card").stdout
    assert len(listing) < 2_100 and "House rules" in listing and "several teams" in listing


@pytest.mark.parametrize(
    "sport",
    [pytest.param(x, marks=pytest.mark.deep) for x in SPORTS[1:]]
    + [pytest.param(SPORTS[0], marks=pytest.mark.long)],
)
def test_no_game_breaks_the_rules_down(cli, sport):
    proved = cli("prove", f"{sport}-break")
    assert proved.exit_code == 0, proved.output


@pytest.mark.parametrize(
    ("name", "cards", "listed"),
    [
        ("2023-24-hoops-basketball", 1287, 0),
        ("2023-24-upper-deck-hockey", 919, 8),
        ("2024-topps-series-1-baseball", 632, 12),
    ],
)
def test_a_real_checklist_is_read_by_its_sports_teams(cli, play, shared, name, cards, listed):
    path = shared / "data" / "other-sports" / f"{name}.csv"
    summary = json.loads(cli("cards", "--checklist", path, "--json").stdout)["checklist"]
    assert (summary["cards"], summary["listed"]) == (cards, listed)
    with path.open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert summary["rows"] == len(rows) + 1
    base = rows[:150]
    pulled = "set,number\n" + "".join(f"{x['Set']},{x['Number']}\n" for x in base)
    ruleset = f"{name.rpartition('-')[2]}-break"
    game = play(ruleset, pulled, "", "--checklist", path, "--draw", "4 6 2")
    pairs = zip(base, teams_of(game), strict=True)
    assert {x["Team"] for x, team in pairs if team not in x["Team"]} <= {
        "Arizona Coyotes",
        "Major League Baseball",
    }


@pytest.mark.parametrize("heading", ["product_quantity", "Qty Ordered", "Units"])
def test_a_quantity_is_read_under_any_usual_heading(play, heading):
    owners = f"item,buyer,{heading},quantity in stock\nRandom team,Pat Lee,3,9\n"
    game = play("baseball-break", sheet("Mets"), owners, "--draw", "4 2")
    assert sum(each["owner"] == "Pat Lee" for each in game["reports"]["spots"]) == 3


def test_slips_and_book_follow_an_exception_for_base_cards(cli, play):
    copy("baseball-break")
    Path("rulesets/baseball-break/amendments").mkdir()
    Path("rulesets/baseball-break/amendments/own.rules").write_text(
        'language 3\n\namendment draft "No base cards"\n    amend clause CARD-6\n'
        "        add: except that a card is not shipped if the card is ordinary\n"
    )
    game = play("baseball-break@draft", "player,team\n,Mets\n", "team,owner\nMets,Pat Lee\n")
    assert game["reports"]["slips"] == game["reports"]["labels"] == []
    assert "Every card ships" not in cli("book", "baseball-break@draft").stdout
