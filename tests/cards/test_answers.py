"""A sheet's doubts are asked in one message, and the answers are kept for that product alone."""

import json
from pathlib import Path

import pytest

from rulec.cards import settings
from rulec.cards.catalogue import Catalogue

LIST = "Set,Number,Player,Team,Position\nBase,1,Al Stone,Bills,QB\nEye Paint,1,{},Jets,QB\n"
SHEET = "stage,pack,set,number\nregular,1,Eye Paint,1\n"


@pytest.fixture
def play(cli):
    def play(checklist, *options, sheet=SHEET):
        Path("sheet.csv").write_text(sheet)
        files = ["--checklist", checklist] if checklist else []
        result = cli("play", "league", "sheet.csv", *files, *options, "--report", "hits")
        return result.stderr if result.exit_code == 2 else result.stdout.count("\n") - 1

    return play


def saved(name, text):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(text)
    return name


def test_an_answer_holds_for_the_product_whatever_its_file_is_called(play):
    one = saved("one/list.csv", LIST.format("Bo Reed"))
    assert "row 2: Eye Paint: Its name does not say" in play(one)
    assert play(one, "--settle", "eye paint=1") == 1
    assert play(saved("copy.csv", LIST.format("Bo Reed").replace(",", ";").upper())) == 1
    assert "Eye Paint" in play(other := saved("two/list.csv", LIST.format("Cy Fox")))
    assert (play(other, "--confirm"), play(other), play(one)) == (0, 0, 1)


def test_a_list_with_one_row_mended_is_the_same_product(play):
    rows = "".join(f"Base,{n},Al Stone,Bills,QB\n" for n in range(2, 400))
    assert play(saved("a.csv", LIST.format("Bo Reed") + rows), "--settle", "Eye Paint=1") == 1
    assert play(saved("b.csv", LIST.format("Bo Read") + rows)) == 1


def test_all_doubts_come_at_once_and_a_wrong_answer_keeps_nothing(play, players):
    sheet = "stage,pack,set,player,team\n" + "".join(
        f"regular,1,{row}\n"
        for row in (
            "2020 Acme - Gold,Al Stone,Bills",
            "Base,Gus Unknown,Jets",
            "Base,Al Stone*,Bills",
        )
    )
    said = play("", "--players", players, sheet=sheet)
    assert all(x in said for x in ("row 2: Gold", "row 3: Gus Unknown", "A `*`"))
    sheet = sheet.replace("*", "")
    assert "not a position" in play(
        "", "--players", players, "--settle", "Gus Unknown=Z", sheet=sheet
    )
    assert "Gold" in play("", "--players", players, "--settle", "Gus Unknown=K", sheet=sheet)
    assert Catalogue().answers.given == []
    assert (
        play(
            "", "--players", players, "--settle", "Gus Unknown=K", "--settle", "Gold=1", sheet=sheet
        )
        == 1
    )
    assert play("", "--players", players, sheet=sheet) == 1
    assert "Gold" in play("", "--players", players, sheet=sheet.replace("2020", "2021"))


def test_one_command_settles_a_product(cli, play):
    path = saved("a.csv", LIST.format("Bo Reed") + "Gems,1,Bo Reed,Jets,QB\n")
    cli("cards", "--checklist", path, "--settle", "Eye Paint=1", "--confirm")
    questions = json.loads(cli("cards", "--checklist", path, "--json").stdout)["questions"]
    assert {x["subject"]: x["answer"] for x in questions} == {"Eye Paint": "1", "Gems": "0"}


def test_answers_kept_under_a_files_name_go_to_the_product_that_they_are_about(play):
    (folder := settings.settings_file().with_name("answers")).mkdir(parents=True)
    (folder / "list.csv").write_text(
        "about,set,number,player,team,answer\nautographs,Eye Paint,,,,1\n"
    )
    Catalogue(checklist=Path(saved("other/list.csv", LIST.format("Al Fox").replace("Eye", "Face"))))
    assert play(saved("one/list.csv", LIST.format("Bo Reed"))) == 1
    assert "Eye Paint" in play(saved("two/list.csv", LIST.format("Cy Fox")))


def test_a_rulesets_own_teams_are_not_footballs(cli):
    saved(
        "hoops/hoops.rules",
        """language 2
ruleset hoops "Hoops" version 1.0
clause 1 "Cards"
    kind club
        | club   | also called        |
        | Hawks  | ATL                |
        | Lakers | Los Angeles Lakers |
        | Pacers | Indianapolis       |
    phase the play
    the game starts in the play
    state the pulls: list of clubs
    input a card is pulled
        during the play
        takes a club
    when a card is pulled
        add the club to the pulls
        end the game if the number of the pulls is 3
    report cards "Cards"
        for each club in the pulls
        club: the club
    sheet of "trading cards"
        column "player": text
        column "team": club
        for each row
            then a card is pulled: the row's team for certain
""",
    )
    saved("s.csv", "player,team\nAl Stone,ATL\nBo Reed,Los Angeles Lakers\nCy Fox,Indianapolis\n")
    result = cli("play", "hoops", "s.csv", "--report", "cards")
    assert result.stdout.split() == ["club", "Hawks", "Lakers", "Pacers"], result.stderr


@pytest.mark.parametrize("team", ["Los Angeles Lakers", "New York Mets", "Buffalo Sabres", "Nets"])
def test_another_sports_team_is_no_slip_for_a_football_team(play, team):
    sheet = f"stage,pack,player,team,position\nregular,1,Al Stone,{team},G\n"
    assert "These rules are for football cards" in play("", sheet=sheet)
