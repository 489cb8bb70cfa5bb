"""Cards that a look-up could misread: each is read rightly or asked about."""

import json

import pytest

from rulec.cards.catalogue import Catalogue
from rulec.diagnostics import RulecError
from tests.cards.conftest import confirming
from tests.cards.test_command import run

HEADER = "Set,Number,Player,Team\n"
COLUMNS = "display_name,position,college,rookie_season,last_season,team,draft_year,draft_team\n"
CAREERS = """\
Ned Oak,RB,Oklahoma State,1989,1998,DET,1989,DET
Sam Elm,QB,Ohio,2010,2020,DAL,2010,DAL
Tom Ash,K,Georgia,1976,1976,BUF,,
Vic Fir,P,Rice,1974,1980,CHI,,
Walt Yew,RB,Memphis,2020,2025,NE,2020,WAS
Walt Yew,DB,Ohio,1986,1992,NO,,
Abe Box,CB,Ohio State,2021,2024,LAC,2021,BAL
Ben Bay,WR,Duke,2021,2024,NYJ,2021,MIA
Cal Gum,QB,Duke,1991,2010,MIN,1991,ATL
Logan Thomas,TE,Virginia Tech,2014,2023,WAS,2014,ARI
Doug Flutie,QB,Boston College,1986,2005,NE,1985,LA
Mike Vrabel,LB,Ohio State,1997,2010,KC,1997,PIT
Lou Ivy,WR,Rice,1975,1982,WAS,1975,CLE
Willie Davis,WR,Central Arkansas,1991,1998,TEN,,
"""
TRADES = """\
trade_id,season,trade_date,gave,received,pick_season,pick_round,pick_number,conditional,pfr_id,pfr_name
1,2021,2021-05-01,BAL,KC,2021,5,160,0,BoxxAb00,Abe Box
2,2021,2021-08-26,BAL,NE,NA,NA,NA,NA,BoxxAb00,Abe Box
3,2022,2022-03-01,MIA,NYJ,,,,,BayxBe00,Ben Bay
"""


@pytest.fixture
def look_up(complete, write):
    """Gives the first card of a checklist with its guesses taken, and what was asked of it."""

    def look_up(rows, name="2024-list.csv", sheet=None):
        first = rows.split(",")[:2]
        table = complete(
            sheet or f"set,number\n{','.join(first)}",
            players=write("careers.csv", COLUMNS + CAREERS),
            checklist=write(name, HEADER + rows),
            reply=(reply := confirming()),
        )
        return table.rows[0].cells, " ".join(reply.asked)

    return look_up


@pytest.mark.parametrize(
    ("rows", "team", "drafted_by"),
    [
        (
            "B,1,Ned Oak,Cowboys\nB,2,A B,Sooners\nB,3,C D,Ducks",
            "Oklahoma State Cowboys",
            "Detroit Lions",
        ),
        (
            "B,1,Ned Oak,Cowboys\nB,2,A B,Sooners\nB,3,C D,Bears",
            "Oklahoma State Cowboys",
            "Detroit Lions",
        ),
        ("B,1,Sam Elm,Cowboys\nB,2,A B,Sooners\nB,3,C D,Bears", "Cowboys", ""),
        ("B,1,Ned Oak,Cowboys\nB,2,A B,Jets\nB,3,C D,Bears", "Cowboys", ""),
        ("B,1,Sam Elm,Lions\nB,2,A B,Eskimos\nB,3,C D,Argonauts", "non-NFL Lions", ""),
    ],
)
def test_a_nickname_is_read_in_the_light_of_its_list(look_up, rows, team, drafted_by):
    cells, _ = look_up(rows, sheet="stage,set,number\nplayoffs,B,1")
    assert (cells["team"], cells["drafted by"]) == (team, drafted_by)


def test_a_sheet_copied_from_a_college_list_means_the_college(look_up):
    rows = "B,1,Ned Oak,Cowboys\nB,2,A B,Sooners\nB,3,C D,Ducks"
    cells, _ = look_up(rows, sheet="player,team\nNed Oak,Cowboys")
    assert cells["drafted by"] == "Detroit Lions"


@pytest.mark.parametrize(
    "cell",
    ["Sam Elm Dallas Cowboys", "Sam Elm- Dallas Cowboys #/ 75", "Sam Elm RC - Dallas Cowboys"],
)
def test_a_team_in_the_players_cell(look_up, cell):
    cells, _ = look_up(f"Base,1,{cell},")
    assert (cells["player"], cells["team"], cells["position"]) == (
        "Sam Elm",
        "Dallas Cowboys",
        "QB",
    )


@pytest.mark.parametrize("cell", ["NFC Champions Dallas Cowboys", "Team Leaders Dallas Cowboys"])
def test_a_teams_own_card_stays_junk(look_up, cell):
    assert look_up(f"Base,1,{cell},")[0]["player"] == ""


@pytest.mark.parametrize(
    ("name", "card", "position", "words"),
    [
        ("2024-a.csv", "Mike Vrabel,Tennessee Titans", "Coach", "has coached"),
        ("1977-a.csv", "Lou Ivy,Cleveland Browns", "WR", "with a later team"),
        ("2024-a.csv", "Cal Gum,Green Bay Packers", "QB", "Only his name"),
        ("2014-a.csv", "Logan Thomas,Arizona Cardinals", "TE", "both QB and TE"),
        ("2020-a.csv", "Walt Yew,Washington Redskins", "RB", ""),
        ("2020-a.csv", "Walt Yew ERR: wrong photo,Washington FB Team", "RB", ""),
    ],
)
def test_a_position_needs_more_than_a_name(look_up, name, card, position, words):
    cells, said = look_up(f"Base,1,{card}", name)
    assert cells["position"] == position and words in said and bool(words) == bool(said)


@pytest.mark.parametrize(
    ("name", "card"),
    [
        ("2024-a.csv", "Tom Ash,Kansas City Chiefs"),
        ("bowman-1948.csv", "Vic Fir,Chicago Bears"),
        ("2024-a.csv", "Tom Ash,Clemson Tigers"),
    ],
)
def test_a_namesakes_position_is_not_even_a_guess(look_up, name, card):
    with pytest.raises(RulecError, match=r"only a namesake .*Coach\?\n"):
        look_up(f"Base,1,{card}", name)


def test_one_name_and_era_need_no_question_unless_an_elder_had_it(complete, write):
    players = write("careers.csv", COLUMNS + CAREERS)
    assert (
        complete("player,team\nCal Gum,Packers", players=players).rows[0].cells["position"] == "QB"
    )
    with pytest.raises(RulecError, match="Only his name"):
        complete("player,team\nWillie Davis,Packers", players=players)
    old = "".join(f"Al Long{chr(97 + n % 26) * (1 + n // 26)},Bears\n" for n in range(30))
    with pytest.raises(RulecError, match=r"Cal Gum \(Packers\): careers.csv has no position"):
        complete(f"player,team\nCal Gum,Packers\n{old}", players=players)


def test_a_coachs_card_is_asked_about_in_the_playoffs_too(complete, write):
    players, header = write("careers.csv", COLUMNS + CAREERS), "stage,player,team\nplayoffs,"
    assert (
        complete(f"{header}Logan Thomas,Cardinals", players=players).rows[0].cells["position"] == ""
    )
    with pytest.raises(RulecError, match="The guess is Coach"):
        complete(f"{header}Mike Vrabel,Titans", players=players)


@pytest.mark.parametrize(
    ("name", "count", "is_doubtful"),
    [
        ("Workshop Materials Triple Autos", "1", False),
        ("Dual Autographs", "2", True),
        ("Combos Signatures", "1", True),
        ("Z-Graphs", "1", False),
        ("Pen Pals", "1", False),
        ("Supreme Signers", "1", False),
        ("College Ticket", "0", True),
        ("Season Ticket", "0", True),
        ("Photographs", "0", True),
        ("Base Gold", "0", False),
        ("Legends Facsimile Signatures", "0", False),
    ],
)
def test_autographs_by_the_sets_name(look_up, name, count, is_doubtful):
    cells, said = look_up(f"{name},1,Sam Elm,Dallas Cowboys")
    assert (cells["autographs"], bool(said)) == (count, is_doubtful)


def test_a_dual_on_two_rows(look_up):
    rows = "Dual Patch Autos,8,Sam Elm,Dallas Cowboys\nDual Patch Autos,8,Ned Oak,Detroit Lions"
    with pytest.raises(RulecError, match="differ in `player`"):
        look_up(rows)
    cells, _ = look_up(rows, sheet="set,number,player\nDual Patch Autos,8,Ned Oak")
    assert (cells["team"], cells["autographs"]) == ("Detroit Lions", "2")


def test_a_label_is_listed_and_the_card_still_plays(look_up, tmp_path):
    cells, _ = look_up("Gold,1,Sam Elm,One Of Ones\nGold,1,Sam Elm,Dallas Cowboys")
    (listed,) = Catalogue(checklist=tmp_path / "2024-list.csv").checklist.listed
    assert cells["team"] == "Dallas Cowboys" and "is a label" in listed.doubt


def test_a_team_that_is_taken_from_another_card_is_a_guess(look_up):
    cells, said = look_up("Base Gold,1,Sam Elm,\nBase,1,Sam Elm,Dallas Cowboys")
    assert cells["team"] == "Dallas Cowboys" and "The guess is Sam Elm, Dallas Cowboys" in said


def test_only_the_rows_at_fault_are_listed(write):
    crowd = "".join(
        f"Base,VAR,Al Number{chr(97 + n % 26) * (1 + n // 26)},Jets\n" for n in range(510)
    )
    rows = f"Base,1,Sam Elm,Jets\nBase,2,Rushing Leaders,Sam Elm / Ned Oak\n{crowd}"
    checklist = Catalogue(checklist=write("list.csv", HEADER + rows)).checklist
    assert (len(checklist.cards), len(checklist.listed)) == (1, 511)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (HEADER + "Base,1,Sam Elm,\n", "No card in this file has a team"),
        ("Set,Number,Who,Team\nBase,1,Sam Elm,Jets\n", "(?s)no column for the player.*`Who`"),
    ],
)
def test_a_useless_list_is_refused_for_its_true_cause(write, text, words):
    with pytest.raises(RulecError, match=words):
        Catalogue(checklist=write("list.csv", text))


def test_trades_before_the_first_game(complete, write):
    table = complete(
        "player,team\nAbe Box,Ohio State\nBen Bay,Duke\nDoug Flutie,Boston College Eagles",
        players=write("careers.csv", COLUMNS + CAREERS),
        trades=write("trades.csv", TRADES),
        reply=(reply := confirming()),
    )
    firsts = [row.cells["traded to"] for row in table.rows]
    assert firsts == ["New England Patriots", "", "Chicago Bears"]
    assert ["Ben Bay (Duke): He was traded to the New York Jets on" in x for x in reply.asked] == [
        True
    ]


@pytest.mark.parametrize(
    ("sheet", "trades", "is_asked"),
    [
        ("player,team\nAbe Box,Ohio State", "", True),
        ("player,team,drafted by\nAbe Box,Ohio State,Ravens", "", True),
        ("player,team,drafted by,traded to\nAbe Box,Ohio State,Ravens,", "", False),
        ("player,team\nSam Elm,Ohio", "", False),
        ("player,team\nCal Gum,Duke", TRADES, True),
        ("player,team\nAbe Box,Ohio State", TRADES.replace("Abe Box", "Hal Fig"), False),
    ],
)
def test_a_first_team_is_asked_unless_a_trade_is_ruled_out(
    complete, write, sheet, trades, is_asked
):
    files = {"trades": write("trades.csv", trades)} if trades else {}
    complete(
        sheet, players=write("c.csv", COLUMNS + CAREERS), reply=(reply := confirming()), **files
    )
    assert bool(reply.asked) == is_asked


def test_a_products_doubts_are_listed_and_settled_once(write, complete):
    rows = "Base,1,Tom Ash,Chiefs\nCollege Ticket,2,Zed Pine,Duke Blue Devils\nBase,3,Sam Elm,?\n"
    files = {
        "players": write("careers.csv", COLUMNS + CAREERS),
        "checklist": write("2024-a.csv", HEADER + rows),
    }
    given = [word for kind, path in files.items() for word in (f"--{kind}", path)]

    def still_open():
        questions = json.loads(run(*given, "--json").stdout)["questions"]
        return [(each["about"], each["subject"]) for each in questions if not each["answer"]]

    assert still_open() == [
        ("card", "Base 3"),
        ("owner", "Zed Pine (Duke Blue Devils)"),
        ("position", "Tom Ash (Chiefs)"),
        ("position", "Zed Pine (Duke Blue Devils)"),
        ("autographs", "College Ticket"),
    ]
    for wrong, words in [("Tom Ash=ZZ", "not a position"), ("Tom Asch=K", "Did you mean")]:
        with pytest.raises(RulecError, match=words):
            run(*given, "--settle", "Zed Pine=WR", "--settle", wrong)
    assert len(still_open()) == 5
    answers = ["Tom Ash=Coach", "Zed Pine=WR", "Zed Pine=Jets", "College Ticket=1", "Base 3=DAL"]
    assert "Ready" in run(*given, *(f"--settle={each}" for each in answers)).stdout
    table = complete("set,number\nBase,1\nCollege Ticket,2\nBase,3", **files)
    assert [
        [row.cells[x] for x in ("position", "drafted by", "autographs")] for row in table.rows
    ] == [["Coach", "", "0"], ["WR", "Jets", "1"], ["QB", "", "0"]]
    typed = complete("player,team\nTom Ash,Kansas City Chiefs", **files)
    assert typed.rows[0].cells["looked up"] == "position from your answers"
    run(*given, "--settle", "Tom Ash=")
    assert still_open() == [("position", "Tom Ash (Chiefs)")]
