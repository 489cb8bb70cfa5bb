"""From the owners' table to the label: every opened card goes to one whole address."""

import csv
import datetime
import io
import random
import re
from collections import Counter
from contextlib import suppress

import holidays
import pytest
from attrs import evolve

from rulec.diagnostics import RulecError
from rulec.engine.holidays import HolidayDesk
from rulec.engine.status import loose_ends
from rulec.entries.completion import Sources
from rulec.explain.overridable import overruling
from rulec.games import corrections, starting
from rulec.games.game import RecordedGame
from rulec.storage.actions import MakeRuling, Undo

OWNERS = "team,owner,address,zip\n"


@pytest.fixture
def ship(cli, tmp_path):
    def ship(table, report="labels"):
        (tmp_path / "sheet.csv").write_text("stage,pack,team,position\nregular,1,Giants,QB\n")
        (tmp_path / "setup.csv").write_text(table)
        given = tmp_path / "sheet.csv", "--setup", tmp_path / "setup.csv", "--report", report
        return cli("play", "league", *given)

    return ship


@pytest.mark.parametrize(
    ("table", "label", "said"),
    [
        (
            "team,owner,address,city,state,zip\nNYG,Al,1 Elm St,Hoboken,NJ,7030",
            "Al|1 Elm St||Hoboken|NJ|07030|US",
            "`7030` is read as 07030",
        ),
        (
            OWNERS + 'NY Giants,Al,"2 Elm St\nApt 4, Newark, NJ, USA",07102',
            "Al|2 Elm St|Apt 4|Newark|NJ|07102|US",
            "read as Giants",
        ),
        (
            "Buyer,Team,Street Address,Postal Code,date\n"
            "@al,Giants,1 Elm St,070301234,1/2/2026\n,Jets,,,",
            "al|1 Elm St||||07030-1234|",
            "(?s)not read: `date`.*no `owner`.*`@al` is written as `al`",
        ),
        (
            "Order,Buyer Name,Ship To Name,Ship To Address 1,Ship To Address 2,"
            "Ship To City,Ship To State,Ship To Zip,Item Title\n"
            "1,al99,Al Roe,1 Elm St,Apt 2,Boston,Massachusetts,02134,Break 12 New York Giants",
            "Al Roe|1 Elm St|Apt 2|Boston|MA|02134|US",
            "`Order` and `Buyer Name`",
        ),
        (
            "team,owner,address,city,zip,country\nGiants,Al,1 Bay Rd,Sydney,2000,AU",
            "Al|1 Bay Rd||Sydney||2000|AU",
            "",
        ),
    ],
)
def test_an_address_reaches_its_label_whole(ship, table, label, said):
    result = ship(table)
    header, row = csv.reader(io.StringIO(result.stdout))
    assert header == ["name", "street", "street2", "city", "state", "zip", "country"]
    assert "|".join(row) == label
    assert re.search(said, result.stderr)


@pytest.mark.parametrize(
    "table",
    [
        OWNERS + "Giants,Al,1 Elm St,07030\nGiants,Bo,2 Oak St,14127",
        OWNERS + "Giants,Mike,1 Elm St,07030\nJets,Mike,2 Oak St,14127",
        OWNERS + "Giants,Pat Lee,,\nJets,pat lee,,",
        OWNERS + "Giants,Al,1 Elm St,\nJets,Al,,14127",
        "date\n11/25/2026\n2026-11-26",
    ],
)
def test_a_conflict_names_both_rows(ship, table):
    result = ship(table)
    assert result.exit_code == 2 and re.search("row 2 .* and .*row 3", result.stderr)


def test_rows_that_agree_are_no_conflict(ship):
    result = ship(
        OWNERS + "Giants,Al,1 Elm St.,07030\nJets,Al,1 elm st,07030\nBills,Al,,", "parcels"
    )
    assert 'Al,Bills / Jets / Giants,1 elm st,"=""07030""",1' in result.stdout


@pytest.mark.parametrize("date", ["12/23/2026", "12/23/26", "Dec 23, 2026", "2026-12-23 00:00:00"])
def test_the_post_office_works_on_christmas_eve(ship, date):
    assert "2026-12-24,cards ship the day after" in ship(f'date\n"{date}"', "shipping").stdout


@pytest.mark.parametrize("year", range(2021, 2031))
def test_the_eleven_holidays_are_among_the_librarys(year):
    days = (datetime.date(year, 1, 1) + datetime.timedelta(each) for each in range(365))
    closed = {day for day in days if HolidayDesk().holiday(day, "US")}
    known = holidays.country_holidays(
        "US", years=year, observed=False, categories=("government", "public")
    )
    assert len(closed) == 11 and closed <= set(known)


def sample(league):
    game = RecordedGame(league)
    starting.start(game, None, None, Sources())
    return game


def meddle(game, chance):
    """One correction, removal, insertion or override, near the end more often than not."""
    cards = [
        each
        for each in game.ledger.facts
        if "card" in each.arguments and not each.input.startswith("an envelope")
    ]
    fact, other = (
        chance.choice(cards[-chance.choice([90, 90, len(cards)]) :]),
        chance.choice(cards[-90:]),
    )
    changed = evolve(
        fact,
        arguments={
            "card": {
                **other.arguments["card"],
                "positions": ["QB"],
                "autographs": chance.randrange(2),
            }
        },
    )
    match chance.randrange(4):
        case 0:
            return corrections.correcting(game, fact.id, changed)
        case 1:
            return corrections.removing(game, fact.id)
        case 2:
            return corrections.inserting(game, fact.id, changed)
    ruling = overruling(game, "owner", f"entry {fact.id}", chance.choice(["Jets", "Bears", "Rams"]))
    return [MakeRuling(game.signed(ruling, "For the test", ""))]


def test_every_opened_card_ships_or_the_slips_are_marked(league):
    chance, start, seen = random.Random(3), sample(league), Counter()
    for _ in range(5):
        game = RecordedGame(league, None, start.ledger)
        for _ in range(4):
            with suppress(RulecError):
                game.apply(meddle(game, chance))
            opened = sum(
                each.input in ("a card is stacked", "a card is pulled")
                for each in game.ledger.facts
            )
            rows = [
                each for each in game.run.report("packing") if each["sort"] in ("pulled", "junk")
            ]
            if not loose_ends(game.run):
                assert sum(bool(each["owner"]) for each in rows) == opened
                assert sum(x["cards"] for x in game.run.report("parcels")) == len(
                    game.run.report("packing")
                )
            seen[game.run.is_over, bool(game.run.late), bool(loose_ends(game.run))] += 1
    assert seen[True, True, False] and seen[True, False, False] and seen[False, False, True]


@pytest.mark.parametrize("name", ["league", "footee"])
def test_an_undo_leaves_the_game_as_a_replay_would(request, name):
    rules, chance = request.getfixturevalue(name), random.Random(1)
    made_up = RecordedGame(rules)
    starting.autoplay(made_up, 5)
    game, facts, quick = RecordedGame(rules), made_up.ledger.facts, 0
    for start in range(0, len(facts), 45):
        game.extend(facts[len(game.ledger.facts) : start + 45])
        run = game.run
        game.apply([Undo()] * min(chance.randint(1, 12), len(game.ledger.facts)))
        quick += game.run is run
        replayed = game.replayed(game.ledger)
        assert [x.input for x in game.run.steps] == [x.input for x in replayed.steps]
        assert game.run.machine.state() == replayed.machine.state()
        assert (game.run.digest(), game.run.machine.phase) == (
            replayed.digest(),
            replayed.machine.phase,
        )
        game = RecordedGame(rules)
        game.extend(facts[: start + 45])
    assert quick > 3
