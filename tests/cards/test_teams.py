import pytest

from rulec.cards.names import Doubt
from rulec.cards.nfl.franchises import CLUBS
from rulec.cards.nfl.teams import TeamReader
from rulec.diagnostics import RulecError


@pytest.mark.parametrize(
    ("printed", "team", "noticed"),
    [
        ("Bills", "Bills", False),
        ("buffalo bills RC #/ 99†", "Buffalo Bills", False),
        ("Bills 12/99/49ers", "Bills / 49ers", False),
        ("Bills /\uff19\uff19", "Bills", False),
        ("Green Bay Packers P", "Green Bay Packers", False),
        ("GNB", "Green Bay Packers", False),
        ("no", "New Orleans Saints", False),
        ("L.A. Chargers", "Los Angeles Chargers", False),
        ("Saint Louis Cardinals", "St. Louis Cardinals", False),
        ("Niners", "San Francisco 49ers", False),
        ("Redskins", "Washington Redskins", False),
        ("Washington Football", "Washington Football Team", False),
        ("No NFL Team", "", False),
        ("N/A", "", False),
        ("Indiapolis Colts", "Indianapolis Colts", True),
        ("Huston Oilers", "Houston Oilers", True),
        ("NY Gaints", "New York Giants", True),
        ("Steelrs", "Steelers", True),
        ("Boston Yanx", "Boston Yanks", True),
        ("Green Bay", "Green Bay Packers", True),
        ("The Buffalo Bills (AFC)", "Buffalo Bills", True),
        ("BAL", "Baltimore Ravens", True),
        ("Podunk Eagles", "Podunk Eagles", True),
    ],
)
def test_teams_are_cleaned(complete, printed, team, noticed):
    table = complete(f"player,team\nAl Stone,{printed}")
    assert (table.rows[0].cells["team"], bool(table.notices)) == (team, noticed)


@pytest.mark.parametrize(
    "name",
    [
        *("Buffalo Bulls", "Pittsburgh Panthers", "Houston Cougars", "Louisville Cardinals"),
        *("Miami Hurricanes", "Miami RedHawks", "Wyoming Cowboys", "Stanford Cardinal"),
        *("Jacksonville Dolphins", "Charlotte 49ers", "Texas Tech Red Raiders", "Texas", "Brown"),
        *("Boston College Eagles", "Arizona State", "LSU", "Clemson Tigers", "William and Mary"),
        *("Tennessee State Tigers", "University of Miami", "Michigan St.", "Buffalo University"),
    ],
)
def test_colleges_pass_silently(name):
    (team,) = TeamReader().read(name)
    assert (team.name, team.clubs, team.remark) == (name, (), "")


def test_every_doubt_is_in_one_error(complete):
    doubtful = ["LA", "NY", "STL", "Oilers", "Buffalo", "Buffalo Blls", "New York Bills", "XYZ"]
    doubtful += ["#N/A", "Wrong photo.", "Bills & Jets", "Green Bay Pack", "Seatle", "LA"]
    with pytest.raises(RulecError) as caught:
        complete("player,team\n" + "".join(f"Al,{team}\n" for team in doubtful))
    places = [diagnostic.place.partition(", ")[2] for diagnostic in caught.value.diagnostics]
    assert places == ["rows 2, 15", *(f"row {number}" for number in range(3, 15))]


def test_no_single_slip_makes_a_college_or_another_team():
    reader, colleges = TeamReader(), set()
    for name in {club.name for club in CLUBS}:
        for at in range(len(name) - 1):
            head, a, b, tail = name[:at], name[at], name[at + 1], name[at + 2 :]
            for middle in (b, b + a, "u" + b, a + a + b):
                try:
                    (team,) = reader.read((head + middle + tail).strip())
                except Doubt:
                    continue
                if team.name != name:
                    colleges.add(team.name)
    assert colleges == {"Buffalo Bulls"}


def test_names_in_the_rules_pass_unchanged(complete):
    known = ["Chicago Beers", "Oilers", "London Monarchs", "LA Rams"]
    table = complete("team\nchicago beers\nOilers\nLondon Monarcs\nLA Rams\nChicago Bears", known)
    assert [row.cells["team"] for row in table.rows] == [*known, "Chicago Bears"]
    assert [notice.place for notice in table.notices] == ["the pasted text, row 4"]
