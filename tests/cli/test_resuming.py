"""Going on with a game never counts a card twice, nor gives it another player's team."""

import json
import os
import threading
from pathlib import Path

import pytest

HEADER = "stage,pack,player,team,position\n"
ROWS = [f"regular,1,Player {letter},Bills,QB\n" for letter in "ABCDEFGHIJKLMN"]
PLAYERS = (
    "player,position,college,drafted by\nAl Able,QB,Ohio State,Jets\nBo Best,WR,Ohio State,Bears\n"
)


def sheet(rows, name="s.csv"):
    Path(name).write_text(HEADER + "".join(rows))
    return name


def cards(cli):
    return json.loads(cli("show", "g", "--report", "cards", "--json").stdout)


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        ([ROWS[0].replace("Bills", "Jets"), *ROWS[1:]], "is not entry 1"),
        (ROWS[1:], "is not entry 1"),
        (ROWS[7:], "last entries, from 8 on"),
    ],
    ids=["the first row differs", "the first row is missing", "it starts too early"],
)
def test_a_sheet_that_repeats_part_of_the_game_is_refused(cli, rows, words):
    cli("play", "league", sheet(ROWS[:10]), "--save", "g")
    result = cli("resume", "g", sheet(rows))
    assert (result.exit_code, len(cards(cli))) == (2, 10)
    assert words in result.stderr


def test_skipped_rows_are_told(cli):
    cli("play", "league", sheet(ROWS[:2]), "--save", "g")
    assert "as far as s.csv, row 3" in cli("resume", "g", sheet(ROWS)).stderr
    assert len(cards(cli)) == len(ROWS)


def test_a_resume_that_fails_saves_none_of_its_entries(cli):
    cli("play", "league", sheet(ROWS[:1]), "--save", "g")
    good = "--enter", "a card is stacked: Jets, QB"
    assert cli("resume", "g", *good, "--enter", "a card is stacked: Jets, XX").exit_code == 2
    assert len(cards(cli)) == 1
    assert "warning" not in cli("resume", "g", *good, *good).stderr + cli("show", "g").stderr
    assert len(cards(cli)) == 3


def test_a_value_typed_twice_is_refused(cli):
    result = cli("play", "league", "--enter", "a card is stacked: Bills, QB, team=Jets")
    assert "second value for `teams`" in result.stderr


def test_a_corrected_player_does_not_keep_what_was_looked_up_for_the_other(cli, monkeypatch):
    Path("players.csv").write_text(PLAYERS)
    monkeypatch.setenv("RULEC_PLAYERS", "players.csv")
    cli("play", "league", sheet(["regular,1,Al Able,Ohio State Buckeyes,\n"]), "--save", "g")
    assert cards(cli)[0]["team"] == "Jets"
    cli("correct", "g", 1, "player=Bo Best")
    assert cards(cli)[0]["team"] == "Bears"


def test_junk_that_is_given_its_player_is_junk_no_more(cli):
    cli("play", "league", sheet(["regular,1,,Bills,\n"]), "--save", "g")
    cli("correct", "g", 1, "team=Jets")
    assert cards(cli)[0]["junk"]
    cli("correct", "g", 1, "player=Joe Namath, position=QB")
    assert (cards(cli)[0]["junk"], cards(cli)[0]["team"]) == (False, "Jets")


def test_typed_cards_are_looked_up_in_the_players_given(cli):
    Path("players.csv").write_text(PLAYERS)
    card, players = "Ohio State Buckeyes, player=", ("--players", "players.csv")
    cli("play", "league", "-i", "--save", "g", *players, input=f"{card}Al Able\n")
    cli("resume", "g", "--enter", f"a card is stacked: {card}Bo Best", *players)
    assert [row["team"] for row in cards(cli)] == ["Jets", "Bears"]


def test_bytes_that_are_not_text_do_not_end_the_prompt(cli):
    cli("play", "league", "-i", "--save", "g", input=b"Bills, QB, 0, Jos\xe9\nJets, QB\n")
    result = cli("resume", "g", "--enter", "a card is stacked: Lions, QB, 0, Jos\udce9")
    assert "not UTF-8" in result.stderr
    assert [row["team"] for row in cards(cli)] == ["Bills", "Jets"]


def test_a_set_up_folder_is_read_without_its_hidden_files(cli):
    Path("setup").mkdir()
    Path("setup/~$owners.xlsx").write_bytes(b"\0lock")
    assert "holds no table" in cli("play", "league", sheet(ROWS), "--setup", "setup").stderr
    Path("setup/owners.csv").write_text("team,owner\nBills,Pat\n")
    assert "Pat" in cli("play", "league", "s.csv", "--setup", "setup", "--report", "packing").stdout


def test_a_wrong_side_leaves_no_file_in_the_way(cli):
    assert cli("play", "league", "-i", "--human", "x", "--save", "g").exit_code == 2
    assert not Path("g").exists()


def test_a_game_of_other_rules_is_no_sheet(cli, derby):
    assert "a game of derby" in cli("play", "league", derby("Pike,Ann,1")).stderr


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="this system has no named pipes")
def test_a_sheet_can_come_through_a_pipe(cli):
    os.mkfifo("pipe.csv")
    threading.Thread(target=sheet, args=(ROWS, "pipe.csv"), daemon=True).start()
    cli("play", "league", "pipe.csv", "--save", "g")
    assert len(cards(cli)) == len(ROWS)
