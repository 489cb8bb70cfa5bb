import random

import pytest

from rulec.cards.catalogue import Catalogue
from rulec.cards.columns import COLUMNS
from rulec.diagnostics import RulecError
from rulec.tabular import Row, Table
from tests.cards.conftest import confirming

NAMESAKES = """player,position,drafted by,team,rookie season,last season
Al Stone,QB,Bills,Bills,1980,1985
Al Stone,K,Jets,Bears,2012,2020
"""


def first(table, *columns):
    return tuple(table.rows[0].cells[column] for column in columns)


@pytest.mark.parametrize(
    ("count", "cells"),
    [
        ("0", ["", "0", "No", "FALSE", "-"]),
        ("1", ["1", "yes", "X", "Auto", "TRUE", "✓", "1 auto"]),
        ("2", ["2", "dual", "Dual Auto", "x2"]),
        ("3", ["triple"]),
    ],
)
def test_autographs_become_digits(complete, count, cells):
    table = complete("team,auto\n" + "".join(f"Bills,{cell}\n" for cell in cells))
    assert [row.cells["autographs"] for row in table.rows] == [count] * len(cells)


@pytest.mark.parametrize("cell", ["maybe", "-1", "1.5", "1/1", "?", "²"])
def test_other_autographs_are_refused(complete, cell):
    with pytest.raises(RulecError, match="not a number of autographs"):
        complete(f"team,auto\nBills,{cell}")


@pytest.mark.parametrize(
    ("row", "cleaned"),
    [
        ("Al Stone RC/Bo Reed†,qb/Wide Receiver,", ("Al Stone / Bo Reed", "QB / WR", "0")),
        ("Al Stone (LB),,Rookie Signatures", ("Al Stone", "LB", "1")),
        ("Al Stone & Bo Reed,WR-KR,Tandem Ink", ("Al Stone / Bo Reed", "WR / KR", "2")),
        ("Al Stone,head coach,Dual Jerseys", ("Al Stone", "Coach", "0")),
        ("Al Stone,QB,Dual Patch Autographs", ("Al Stone", "QB", "1")),
        ("Al Stone,QB,Ticket No Auto", ("Al Stone", "QB", "0")),
        ("Al Stone AUTO,QB,", ("Al Stone", "QB", "1")),
        ("Al Stone (Autograph),QB,", ("Al Stone", "QB", "1")),
        ("Al Stone RC - Patch Auto /99,QB,Base", ("Al Stone", "QB", "1")),
        ("Signed Al Stone,QB,", ("Al Stone", "QB", "1")),
        ("Al Stone / Bo Reed Dual Auto,QB,", ("Al Stone / Bo Reed", "QB", "2")),
        ("Al Stone AU / Bo Reed AU,QB,", ("Al Stone / Bo Reed", "QB", "2")),
        ("Al Stone (no auto),QB,", ("Al Stone", "QB", "0")),
        ("Al Auer,QB,", ("Al Auer", "QB", "0")),
        ("Checklist (1-77),,", ("", "", "0")),
        ("Chicago Bears,,", ("", "", "0")),
    ],
)
def test_cells_are_cleaned(complete, row, cleaned):
    table = complete(f"team,player,position,set\nBears,{row}", reply=confirming())
    assert first(table, "player", "position", "autographs") == cleaned


def test_a_count_of_autographs_outranks_the_set_and_a_star(complete):
    table = complete("player,team,set,auto\nAl Stone,Bills,Rookie Autos,0\nAl Stone*,Bills,Gold,1")
    assert [row.cells["autographs"] for row in table.rows] == ["0", "1"]


@pytest.mark.parametrize(
    ("row", "words"),
    [
        ("Al Stone,Bills,Rookie Autos,", "is empty, though"),
        ("Al Stone*,Bills,,", "may mean an autograph"),
        ("Al Stone,Bills*,,", "may mean an autograph"),
        ("Al Stone AUTO,Bills,,0", "says that this card is signed"),
        ("Al Stone / Bo Reed AUTO,Bills,,", "how many of its players"),
        ("Al Stone,Bills,,25", "more than this card has players"),
    ],
)
def test_a_row_that_is_unclear_about_its_autographs_is_refused(complete, row, words):
    with pytest.raises(RulecError, match=words):
        complete(f"player,team,set,auto\n{row}\nBo Reed,Jets,,1")


def test_a_note_that_speaks_of_an_autograph_is_asked_about(complete):
    with pytest.raises(RulecError, match="The note `on-card auto /25` may mean an autograph"):
        complete("player,team,Notes\nAl Stone,Bills,on-card auto /25\nBo Reed,Jets,creased")
    table = complete("player,team,auto,Notes\nAl Stone,Bills,1,auto\nBo Reed,Jets,,not signed")
    assert [row.cells["autographs"] for row in table.rows] == ["1", "0"]


@pytest.mark.parametrize("name", ["junk", "Checklist", "team card"])
def test_a_card_is_not_both_junk_and_a_quarterback(complete, name):
    with pytest.raises(RulecError, match="is no player, but this card has a position"):
        complete(f"player,team,position\n{name},Bills,QB")


def test_no_player_column_is_invented(complete, players, checklist):
    table = complete("team,position\nBills,QB", players=players, checklist=checklist)
    assert table.columns == ("team", "position", "looked up")


@pytest.mark.parametrize(
    ("row", "found"),
    [
        ("Al Stone,Bills", ("QB", "", "")),
        ("AL STONE JR.,Buccaneers", ("C", "", "")),
        ("Al Stone,Jaguars", ("DE", "", "")),
        ("Al Stone,Baltimore Colts", ("RB", "", "")),
        ("Bo Reed,Bears", ("DB", "", "")),
        ("Cyrus D’Or,Bears", ("WR", "", "")),
        ("Al Stone,Wyoming Cowboys", ("QB", "Buffalo Bills", "")),
        ("Al Stone,Texas Longhorns", ("C", "Dallas Cowboys", "")),
        ("Al Stone,Texas Tech Red Raiders", ("RB", "Baltimore Colts", "")),
        ("Bo Reed,Ole Miss Rebels", ("CB", "Houston Oilers", "")),
        ("Cy D'Or,SMU Mustangs", ("WR", "Los Angeles Rams", "")),
        ("Di Lane / Al Stone,Rice Owls", ("RB", "St. Louis Cardinals", "")),
        ("Fay Wood,", ("QB", "Los Angeles Raiders", "")),
        ("Eli Manning,Ole Miss Rebels", ("QB", "San Diego Chargers", "New York Giants")),
        ("Kelly Stouffer,Colorado State Rams", ("QB", "St. Louis Cardinals", "Seattle Seahawks")),
    ],
)
def test_players_are_looked_up(complete, players, row, found):
    table = complete(f"player,team\n{row}", players=players, reply=confirming())
    assert first(table, "position", "drafted by", "traded to") == found
    assert "from players.csv" in table.rows[0].cells["looked up"]


@pytest.mark.parametrize(
    ("row", "why"),
    [
        ("Bo Reed,Duke Blue Devils", "has no draft"),
        ("Ed Moss,Yale Bulldogs", "leaves his drafting team open"),
        ("Fay Wood,Clemson Tigers", "does not have"),
        ("Fay Wood Jr.,Auburn Tigers", "only his father"),
        ("Eli Manning,Mississippi State Bulldogs", "does not have"),
        ("Al Stone,", "several players"),
    ],
)
def test_a_doubtful_draft_is_left_to_the_dealer(complete, players, row, why):
    table = complete(f"player,team,position\n{row},K", players=players)
    assert first(table, "drafted by", "looked up") == ("", "")
    assert why in table.notices[-1].message


def test_a_shared_name_is_asked_only_where_the_position_matters(complete, players):
    sheet = "stage,player,team\nplayoffs,Al Stone,Bears\nplayoffs,Gus Unknown,Bears\n"
    assert complete(sheet, players=players).notices == ()
    with pytest.raises(RulecError, match=r"row 4: Al Stone \(Bears\): He could be \(QB"):
        complete(sheet + "regular,Al Stone,Bears", players=players)


def test_a_year_settles_a_name_unless_the_team_points_elsewhere(complete, players, write):
    sheet = "player,team,year\nAl Stone,Bears,2023\nAl Stone,Cowboys,2023\n"
    table = complete(sheet, players=players)
    assert [row.cells["position"] for row in table.rows] == ["QB", "C"]
    with pytest.raises(RulecError, match="He could be"):
        complete("player,team,year\nAl Stone,Bills,2016", players=write("p.csv", NAMESAKES))
    with pytest.raises(RulecError, match="Chargers"):
        complete("player,team,year\nEd Moss,LA,1979", players=players)


def test_a_code_is_read_by_its_era(complete, players):
    table = complete("player,team,year\nAl Stone,BAL,1979\nDi Lane,STL,\n", players=players)
    assert [row.cells["team"] for row in table.rows] == ["Baltimore Colts", "St. Louis Cardinals"]


def test_what_the_dealer_typed_stands(complete, players):
    header = "player,team,position,drafted by,traded to\n"
    table = complete(header + "Eli Manning,Ole Miss,K,SD,", players=players)
    assert first(table, "position", "drafted by", "traded to") == ("K", "San Diego Chargers", "")
    assert "was traded to the New York Giants" in table.notices[0].message
    with pytest.raises(RulecError, match="not a professional team"):
        complete(header + "Al Stone,Ole Miss,K,Clemson Tigers,")


def test_a_dealers_own_tables(complete, write):
    own = write("mine.csv", "Name;Pos;Drafted by\nJo Park;kicker;Jets\n")
    trades = write("more.csv", "player,drafted by,traded to\nJo Park,NYJ,DEN\n")
    table = complete(
        "player,team\nJo Park,Duke", players=own, trades=trades, reply=(reply := confirming())
    )
    assert "by his name alone" in reply.asked[0]
    assert first(table, "position", "drafted by", "traded to", "looked up") == (
        *("K", "Denver Broncos", ""),
        "position from mine.csv; drafted by from your answers",
    )
    with pytest.raises(RulecError, match="row 2"):
        Catalogue(trades=write("bad.csv", "player,drafted by,traded to\nJo Park,NY,DEN\n"))


def test_a_table_of_draft_picks_serves_too(complete, write):
    picks = write("picks.csv", "season,pick,team,pfr_player_name,college\n1985,9,STL,Jo Park,Duke")
    table = complete("player,team,position\nJo Park,Duke Blue Devils,K", players=picks)
    assert first(table, "drafted by") == ("St. Louis Cardinals",)


def test_any_cells_are_completed_or_refused(players, checklist):
    catalogue, chance, refused = Catalogue(players, checklist), random.Random(1), 0
    bits = ["Al Stone", "Bills", "LA", "Base", "1", "/", " & ", "(LB)", "*", "RC", "Jr.", "Duke"]
    bits += ["-", '"', "#", "1999", "é", "N/A", "Dallas", "(", ",", "auto", "x" * 300]
    for _ in range(3000):
        columns = tuple(chance.sample(list(COLUMNS), chance.randint(1, 4)))
        cells = {c: " ".join(chance.choices(bits, k=chance.randrange(3))).strip() for c in columns}
        try:
            table = catalogue.complete(Table("sheet", columns, (Row(2, cells),)))
            assert tuple(table.rows[0].cells) == table.columns
        except RulecError:
            refused += 1
    assert 0 < refused < 3000
