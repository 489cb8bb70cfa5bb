import datetime
import json
import random
import shutil
from collections import Counter
from pathlib import Path

import pytest

from rulec.shop.items import unmatched
from tests.conftest import ROOT
from tests.shop.keeping import IDA, PAT, Pages, buyers, cards, play, rows, ship

JUDGE, SOTO = ("Pat Lee", "Aaron Judge (Yankees)"), ("Ida Roe", "Juan Soto (Mets)")


@pytest.fixture
def first(cli):
    sheet = ["Aaron Judge,Yankees,1", "Juan Soto,Mets", "Mookie Betts,Dodgers"]
    return play(cli, "a", {"Yankees": PAT, "Mets": IDA}, sheet)


def test_a_buyer_of_several_games_has_one_label_and_the_earliest_date(cli, first):
    respelled = 'PAT  LEE,"1 main st., Boston, Massachusetts 02134-0001",'
    play(cli, "b", {"Cubs": respelled}, [",Cubs,,3"], date="2027-01-05")
    assert [x["zip"] for x in rows(cli, "labels")] == ["07102", "02134-0001"]
    own = [x for x in rows(cli, "packing") if x["owner"] == "PAT LEE"]
    assert [x["game"] for x in own] == ["a", "b", "b", "b"]
    assert {x["ship_by"] for x in own} == {"2026-12-31"}
    slip = Pages().page("slips")
    assert "3 × Base card (Cubs)" in slip and slip.count("<h3>") == 2


def test_every_card_of_the_league_and_a_break_is_listed_once(cli, first):
    assert cli("play", "league", "--save", "games/league.game").exit_code == 0
    shutil.copy(ROOT / "tests/released/fixtures/league.game", "games/old.game")
    wanted = Counter()
    for game in Path("games").glob("*.game"):
        packing = json.loads(cli("show", game, "--report", "packing", "--json").stdout)
        wanted.update((x["owner"], x["card"]) for x in packing)
    assert Counter((x["owner"], x["card"]) for x in rows(cli, "packing")) == wanted
    alone = cli("show", "games/league.game", "--report", "labels").stdout.splitlines()
    joined = cli("parcels", "games/league.game", "--report", "labels").stdout.splitlines()
    assert sorted(joined) == sorted(alone)


def test_a_copy_counts_once_and_a_twin_twice(cli, first):
    shutil.copy(first, "games/copy.game")
    assert cards(cli) == [SOTO, JUDGE]
    play(
        cli,
        "b",
        {"Yankees": PAT, "Mets": IDA},
        ["Aaron Judge,Yankees,1", "Juan Soto,Mets", "Mookie Betts,Dodgers"],
    )
    assert cards(cli) == [SOTO, SOTO, JUDGE, JUDGE]


def test_a_released_game_stays_shipped_when_it_is_renamed(cli):
    Path("games").mkdir()
    shutil.copy(ROOT / "tests/released/fixtures/league.game", "games/old.game")
    assert "2 parcels" in ship(cli, "Buyer 1,T1", "Buyer 2,T2").stderr
    Path("games/old.game").rename("games/new.game")
    assert rows(cli, "labels") == []


def test_shipping_changes_no_game_and_later_cards_make_a_new_parcel(cli, first):
    before = first.read_bytes()
    assert "1 parcel is marked as shipped" in ship(cli, "pat lee,9400100000000000000001").stderr
    assert cards(cli) == [SOTO] and first.read_bytes() == before
    play(cli, "b", {"Cubs": PAT}, ["Ian Happ,Cubs"])
    assert "on record already" in ship(cli, "Pat Lee,9400100000000000000001").stderr
    assert cards(cli) == [SOTO, ("Pat Lee", "Ian Happ (Cubs)")]
    assert "9400100000000000000001" in Pages().page("parcels")


def entry_of(cli, game, words):
    return next(x.split()[0] for x in cli("entries", game).stdout.splitlines() if words in x)


def test_a_correction_after_shipping_is_owed_and_a_respelling_is_not(cli, first):
    ship(cli, "Pat Lee,T1", "Ida Roe,T2")
    assert cli("correct", first, entry_of(cli, first, "Soto"), "players=J. Soto").exit_code == 0
    assert cards(cli) == []
    assert cli("correct", first, entry_of(cli, first, "Judge"), "teams=Mets").exit_code == 0
    assert cli("correct", first, entry_of(cli, first, "Betts"), "teams=Yankees").exit_code == 0
    owed = {x["name"]: [(y["cards"], y["why"]) for y in x["owed"]] for x in buyers(cli)}
    assert owed == {
        "Ida Roe": [
            ("Aaron Judge (Mets)", "a was corrected after this had been shipped to someone else.")
        ],
        "Pat Lee": [
            ("Mookie Betts (Yankees)", "This was added to a after its parcel had been shipped.")
        ],
    }
    pages = Pages()
    assert "Owed to you" in pages.page("slips") and "It went to" in pages.page("owed")
    pages.do("made-good", lot="0", **pages.parcel("Ida Roe"))
    pages.do("ship", **pages.parcel("Pat Lee"))
    assert "Nobody is owed anything" in pages.page("owed") and cards(cli) == []


def test_only_what_was_printed_is_shipped(cli, first):
    pages = Pages()
    pages.do("slips")
    stale = pages.parcel("Pat Lee")
    play(cli, "b", {"Cubs": PAT, "Reds": IDA}, ["Ian Happ,Cubs", "Joey Votto,Reds"])
    pages.do("seen")
    assert "has changed since" in pages.do("ship", 422, **stale)
    assert "1 later card waits" in pages.do("ship", **pages.parcel("Pat Lee"))
    pages.do("ship", contents="now", **pages.parcel("Ida Roe"))
    assert cards(cli) == [("Pat Lee", "Ian Happ (Cubs)")]


def test_a_shipment_can_be_taken_back_and_old_games_shipped_at_once(cli, first):
    pages = Pages()
    assert "No game that waits" in pages.do("ship-up-to", 422, day="2026-12-29")
    assert "1 game " in pages.do("ship-up-to", day="2026-12-30"), "the date in its set-up"
    assert cards(cli) == []
    pages.do("take-back", deed="0")
    assert cards(cli) == [SOTO, JUDGE]
    assert "taken back already" in pages.do("take-back", 422, deed="0")


def test_a_label_is_recorded_with_the_address_that_it_bore(cli, first):
    cli("buyers", "patty", "--address", "15 New Rd, Salem, OR 97301")
    rows = "Pat Lee,T1,02134", "Ida Roe,T2,99999"
    said = ship(cli, *rows, header="Recipient,Tracking Number,ZIP").stderr
    assert "an earlier address of: Pat Lee" in said and "another ZIP code: Ida Roe" in said
    pages = Pages()
    assert [each.note.label.city for each in pages.venue.shop().shipments] == ["Boston"]
    assert "on record for Pat Lee" in pages.do(
        "ship", 422, tracking="t1", **pages.parcel("Ida Roe")
    )


def test_a_shipped_game_that_is_open_again_is_named_among_the_debts(cli, first):
    ship(cli, "Pat Lee,T1")
    assert "open again" not in Pages().page("owed")
    entry = next(x for x in cli("entries", first).stdout.splitlines() if "Judge" in x).split()[0]
    cli("correct", first, entry, "team=Yankees/Mets")
    assert "open again" in Pages().page("owed") and "open again" in cli("buyers").stderr


def test_an_unfinished_game_ships_nothing_at_the_table(cli):
    game = play(cli, "a", {"Yankees": PAT}, ["Aaron Judge,Yankees", "Al Stone,Rice Owls"], status=3)
    page = Pages().page("parcels")
    assert "0 parcels to ship" in page and "The cards of a are in no parcel yet" in page
    named = cli("parcels", game)
    assert named.exit_code == 3 and "Do not ship yet" in named.stderr


def test_a_named_file_that_is_no_game_is_refused(cli, first):
    for name in ("cards.csv", "missing.game"):
        result = cli("parcels", first, name, "--report", "labels")
        assert (result.exit_code, result.stdout) == (2, "") and name in result.stderr


@pytest.mark.parametrize("seed", range(20))
def test_matching_loses_no_item_and_makes_none(seed):
    chance = random.Random(seed)
    due, sent = (
        [
            f"{chance.choice(['', '*', 1, 2, 3])}:{chance.choice('abcd')}"
            for _ in range(chance.randrange(9))
        ]
        for _ in range(2)
    )
    left, over = unmatched(due, sent)
    assert len(due) - len(left) == len(sent) - len(over)
    assert not Counter(left) - Counter(due) and not Counter(over) - Counter(sent)
    assert not {x[-1] for x in left} & {x[-1] for x in over}


class TestLabelExports:
    def test_a_services_own_columns_are_read(self, cli, first):
        today = f"{datetime.date.today():%m/%d/%y}"
        result = ship(
            cli,
            f"{today} 3:04 PM PST;Ida Roe;7102-1234;T1;Refund requested",
            f"{today} 3:05 PM PST;Pat Lee;2134;T2;Not refunded",
            f"{today} 3:06 PM PST;Al Else;10001;T3;",
            header="Shipments\n\nCreated Date;Recipient;Zipcode;Tracking Number;Refund Status",
        )
        assert "voided" in result.stderr and "No parcel waits for: Al Else" in result.stderr
        assert cards(cli) == [SOTO]

    def test_a_label_from_before_the_game_ships_nothing(self, cli, first):
        result = ship(cli, "Pat Lee,T1,2020-01-05T10:00:00Z", header="Name,Tracking #,Ship Date")
        assert "By its date" in result.stderr and cards(cli) == [SOTO, JUDGE]

    @pytest.mark.parametrize(
        ("row", "cause"),
        [("Pat Lee,9.4001E+21", "has rounded"), ("Ida Roe,T2", "This could be Ida Roe (2 Elm")],
    )
    def test_a_doubtful_row_refuses_the_whole_file(self, cli, first, row, cause):
        play(
            cli,
            "b",
            {"Cubs": 'Ida Roe,"9 Far Rd, Reno, NV 89501",', "Reds": "Al Else,,"},
            [",Cubs"],
        )
        result = ship(cli, "Al Else,T1", row)
        assert result.exit_code == 2 and cause in result.stderr and "row 3" in result.stderr
        assert len(rows(cli, "labels")) == 4
