"""The league's rule files against an independent referee, real games and the published text."""

import csv
import io
import json
import re
import shutil
from collections import Counter

import pytest

from rulec import compiler
from tests import facades
from tests.conftest import ROOT
from tests.rulesets.league_sheets import (
    VERSIONS,
    assert_agreement,
    assert_same_reports,
    make_game,
)

FOLDER = ROOT / "rulesets" / "league"
SAMPLE = FOLDER / "samples" / "game.csv"
GAMES = "1989-score 2016-classics 2021-contenders-draft-picks 2023-donruss 2024-select"
CLAUSES = {"I": "ABCDEFGHIJKLM", "II": "ABCDEFGHIJKLMNOPQS", "III": "ABCDEFGH", "IV": "ABCDEF"}


def seeds_for(version):
    return range(VERSIONS.index(version), 30, len(VERSIONS))


@pytest.mark.parametrize("version", VERSIONS)
def test_the_rules_agree_with_the_oracle(version, tmp_path):
    rules = compiler.load(f"{FOLDER}@{version}")
    for seed in seeds_for(version):
        assert_agreement(rules, seed, tmp_path / f"seed-{seed}.csv")


def test_the_made_up_sheets_reach_the_rare_situations():
    games = [make_game(seed, version) for version in VERSIONS for seed in seeds_for(version)]
    seen = sum((oracle.seen for _, oracle in games), Counter())
    assert set(seen) >= {
        *(f"prize with {count} wild" for count in range(5)),
        *(f"question under {clause}" for clause in ("I-J", "I-K", "II-H")),
        *(f"revival in {name}" for name in ("wildcard", "divisional", "championship", "throne")),
        *("twin", "short first pack", "overtime in conference", "throne lost", "shared junk"),
    }
    assert not all(oracle.finished for _, oracle in games)
    assert not all("player" in rows[0] for rows, _ in games)


@pytest.mark.parametrize("name", GAMES.split())
def test_a_real_game_gives_its_expected_reports(name, shared, cli):
    result = cli("play", "league@1.4", shared / "games" / f"{name}.csv", "--json")
    game = json.loads(result.stdout)
    assert result.exit_code == 0
    status = [game[key] for key in ("ruleset", "version", "finished", "waiting")]
    assert status == ["league", "1.4", True, None]
    expected = (shared / "games" / f"{name}.expected.json").read_text("utf-8")
    assert_same_reports(game["reports"], json.loads(expected))


def test_the_vintage_sheet_waits_for_the_dealer(shared, cli):
    result = cli("play", "league", shared / "games" / "1989-score-only.needs-ruling.csv", "--json")
    game = json.loads(result.stdout)
    assert (result.exit_code, game["finished"], game["reports"]["result"]) == (3, False, [])
    asked = [game["waiting"][key] for key in ("kind", "clause", "options")]
    assert asked == ["ruling", "II-H", ["Jaguars", "Titans"]]


def test_the_as_printed_sheet_needs_its_positions_looked_up(shared, cli, monkeypatch):
    monkeypatch.setenv("RULEC_CONFIG", "config")
    sheet = shared / "games" / "2023-donruss.as-printed.csv"
    bare = cli("play", "league", sheet)
    assert bare.exit_code == 2
    assert "position" in bare.stderr
    players = shared / "data" / "players.csv"
    assert "answer 5 questions" in cli("play", "league", sheet, "--players", players).stderr
    result = cli("play", "league", sheet, "--players", players, "--confirm", "--report", "result")
    assert result.exit_code == 0
    expected = json.loads((shared / "games" / "2023-donruss.expected.json").read_text("utf-8"))
    assert list(csv.DictReader(io.StringIO(result.stdout))) == expected["result"]


def test_every_published_clause_is_there_in_order(league):
    published = [f"{part}-{letter}" for part, letters in CLAUSES.items() for letter in letters]
    ids = [clause.id for clause in league.ruleset.clauses]
    assert [each for each in ids if each.split("-")[0] in CLAUSES] == published


def test_the_sample_has_a_prize_a_revival_and_a_challenge(league):
    game = facades.play(league)
    revivals = {row["round"] for row in game.report("matchups") if row["revived"]}
    assert game.finished
    assert game.report("prizes")
    assert revivals > {"throne"}


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("regular,1,Al Day,Bills,XX,0", "`XX`"),
        ("regular,1,Al Day,Bills,,0", "position"),
        ("regular,1,Al Day,Bills,QB,-1", "`-1`"),
        ("regular,1,Al Day,Bills,QB,1.5", "`1.5`"),
        ("final,1,Al Day,Bills,QB,0", "`final`"),
    ],
)
def test_a_bad_sheet_names_the_row_and_the_cause(row, cause, cli, tmp_path):
    sheet = tmp_path / "bad.csv"
    sheet.write_text(f"stage,pack,player,team,position,autographs\nregular,1,Bo,Jets,QB,0\n{row}\n")
    result = cli("play", "league", sheet)
    assert (result.exit_code, result.stdout) == (2, "")
    assert "row 3" in result.stderr
    assert cause in result.stderr


def test_the_first_row_after_the_end_is_named(cli, tmp_path):
    lines = SAMPLE.read_text("utf-8").splitlines()
    sheet = tmp_path / "long.csv"
    sheet.write_text("\n".join([*lines, *["playoffs,999,Al Day,Bills,QB,0,,"] * 2]), "utf-8")
    result = cli("play", "league", sheet)
    assert result.exit_code == 2
    assert f"row {len(lines) + 1}" in result.stderr
    assert "over" in result.stderr


def edited(tmp_path, pattern, replacement):
    """Version 1.4 with one edit to its base files."""
    copy = shutil.copytree(FOLDER, tmp_path / "league", ignore=shutil.ignore_patterns("*.lock"))
    edits = 0
    for path in copy.glob("*.rules"):
        text, count = re.subn(pattern, replacement, path.read_text("utf-8"), count=1)
        path.write_text(text, "utf-8")
        edits += count
    assert edits == 1
    return compiler.load(copy)


def standings_after(rules, tmp_path, team):
    sheet = tmp_path / "one-card.csv"
    rows = [f"regular,1,{team},QB,1", "playoffs,1,Bills,,0"]
    sheet.write_text("\n".join(["stage,pack,team,position,autographs", *rows]))
    standings = facades.play(rules, sheet).report("standings")
    return {row["team"]: row["points"] for row in standings if row["points"]}


def test_editing_a_number_changes_the_game(league, tmp_path):
    rules = edited(tmp_path, "single points is 7", "single points is 9")
    assert standings_after(league, tmp_path, "Ravens") == {"Ravens": 7}
    assert standings_after(rules, tmp_path, "Ravens") == {"Ravens": 9}


def test_editing_a_table_row_changes_the_game(tmp_path):
    rules = edited(tmp_path, r"(\| Houston Oilers +\|) Texans", r"\1 Browns")
    assert standings_after(rules, tmp_path, "Houston Oilers") == {"Browns": 7}


def test_editing_the_bracket_changes_who_meets(tmp_path):
    pairing = r"(AFC East +\| AFC Divisional) 1(.*\n.*AFC West +\| AFC Divisional) 2"
    rules = edited(tmp_path, pairing, r"\1 2\2 1")
    game = facades.play(rules, seed=1)
    division = {row["team"]: row["division"] for row in game.report("standings")}
    first_game = {
        division[row["team"]]
        for row in game.report("matchups")
        if row["matchup"] == "AFC Divisional 1"
    }
    assert first_game == {"AFC North", "AFC West"}


def test_editing_the_order_of_divisions_changes_who_plays_first(tmp_path):
    rules = edited(
        tmp_path, r"(?s)(kind division\b.*?)AFC North(.*?)AFC East", r"\1AFC East\2AFC North"
    )
    assert standings_after(rules, tmp_path, "Ravens") == {}
    assert standings_after(rules, tmp_path, "Bills") == {"Bills": 7}


def test_a_sheet_with_no_player_column_holds_unnamed_players(league, tmp_path):
    sheet = tmp_path / "unnamed.csv"
    rows = ["regular,1,Ravens,QB", "regular,1,Ravens,QB", "playoffs,1,Bills,"]
    sheet.write_text("\n".join(["stage,pack,team,position", *rows]))
    game = facades.play(league, sheet)
    assert [row["junk"] for row in game.report("cards")][:2] == [False, False]
    assert game.report("envelopes") == []
