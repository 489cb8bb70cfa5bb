import pytest

from rulec.cards import settings
from rulec.cards.catalogue import Catalogue
from rulec.cards.columns import COLUMNS
from rulec.tabular.completing import CompletionTerms, Reply
from tests.tabular.pasting import read_pasted

# Made-up players, in nflverse's columns, but for two whose trades are in the bundled table.
PLAYERS = """\
display_name,first_name,last_name,position_group,position,college_name,rookie_season,last_season,\
latest_team,draft_year,draft_pick,draft_team
Al Stone,Albert,Stone,QB,QB,Wyoming; Reedley,2018,2025,BUF,2018,7,BUF
Al Stone,Alvin,Stone,OL,C,Texas,2014,2016,TB,2014,90,DAL
Al Stone,Alan,Stone,RB,RB,Texas Tech,1976,1981,BAL,1976,40,BAL
Al Hart-Stone,Alfred,Hart-Stone,DL,DE,Kentucky,2019,2025,JAX,2019,9,JAX
Bo Reed,Bo,Reed,DB,CB,Mississippi,1990,1995,HOU,1990,12,HOU
Bo Reed,Bo,Reed,DB,S,Duke,2010,2015,MIA,,,
Cy D'Or,Cyrus,D'Or,WR,WR,SMU,1983,1990,IND,1983,2,LA
Di Lane,Di,Lane,RB,RB,Rice,1983,1987,LA,1983,17,LA
Ed Moss,Ed,Moss,TE,TE,Yale,1977,1980,LA,1977,19,LA
Fay Wood,Fay,Wood,QB,QB,Auburn,1987,1990,LV,1987,183,LV
Eli Manning,Elisha,Manning,QB,QB,Mississippi,2004,2019,NYG,2004,1,LAC
Kelly Stouffer,Kelly,Stouffer,QB,QB,Colorado State,1988,1992,SEA,1987,6,LA
"""
CHECKLIST = """\
Set,Number,Player,Team
2023 Acme – Base Set,1,Al Stone,Buffalo Bills RC
2023 Acme – Base Set,2,Al Stone,Wyoming Cowboys *
2023 Acme – Base Set,3,Buffalo Bills Team Photo,
2023 Acme – Base Set,4,Cy D’Or,Indiapolis Colts #/ 99
2023 Acme – Base Set,5,Fay Wood ERR,Wrong photo.
2023 Acme – Base Set,6,Gus Unknown,Chicago Bears
2023 Acme – Dual Auto Set,1,Di Lane / Ed Moss,Arizona Cardinals/Chicago Bears
2023 Acme – Dual Jerseys Set,1,Di Lane,Arizona Cardinals
2023 Acme – Coaches Set,1,Ed Moss,Chicago Bears
"""


@pytest.fixture(autouse=True)
def no_settings(tmp_path, monkeypatch):
    monkeypatch.setenv("RULEC_CONFIG", str(tmp_path / "config"))
    for kind in settings.KINDS:
        monkeypatch.delenv(f"RULEC_{kind.upper()}", raising=False)


@pytest.fixture
def write(tmp_path):
    def write(name, text):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return write


@pytest.fixture
def players(write):
    return write("players.csv", PLAYERS)


@pytest.fixture
def checklist(write):
    return write("acme.csv", CHECKLIST)


def is_needed(row, role):
    """As the league's sheet has it."""
    return row.cells.get("stage") != "playoffs"


def confirming():
    return Reply(takes_guesses=True)


@pytest.fixture
def complete():
    def complete(text, known=(), reply=None, **files):
        table = read_pasted(text, {"stage": (), **COLUMNS})
        return Catalogue.load(**files).complete(
            table, CompletionTerms(known, is_needed=is_needed), reply
        )

    return complete
