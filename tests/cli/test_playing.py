import csv
import io
import json
from pathlib import Path

import pytest

SAMPLE = Path(__file__).parents[2] / "rulesets" / "league" / "samples" / "game.csv"
HEADER = "stage,pack,player,team,position,autographs\n"


def rows_of(result):
    return list(csv.DictReader(io.StringIO(result.stdout)))


def test_the_sample_reads_as_a_summary(cli):
    result = cli("play", "league")
    assert result.exit_code == 0
    for heading in ("Standings", "Prize cards", "Wildcard", "Throne", "Champion:", "2026-11-27"):
        assert heading in result.stdout


def test_a_name_is_never_markup_or_a_terminal_code(cli):
    twin = "regular,1,[bold]Al\x1b[2J[/x],Bills,QB,0\n"
    Path("s.csv").write_text(HEADER + twin * 2)
    cli("play", "league", "s.csv", "--save", "g")
    result = cli("resume", "g", "--enter", "a division is opened: AFC East")
    assert "[bold]Al" in result.stdout
    assert "\x1b" not in result.stdout


def test_a_seed_is_printed_and_repeats(cli):
    first = cli("play", "footee", "--report", "plays")
    seed = first.stderr.split()[1]
    assert cli("play", "footee", "--seed", seed, "--report", "plays").stdout == first.stdout
    assert (
        cli("play", "footee", "--seed", int(seed) + 1, "--report", "plays").stdout != first.stdout
    )


def test_teams_and_calls_can_be_chosen(cli):
    options = "--seed", 1, "--choose", "home_team=Oxen", "--choose", "away:play card=Slant,Curl"
    reports = json.loads(cli("play", "footee", *options, "--json").stdout)["reports"]
    calls = [row["play"] for row in reports["plays"] if row["offense"] == "away" and row["play"]]
    assert reports["result"][0]["home_team"] == "Oxen"
    assert calls[:4] == ["Slant", "Curl", "Slant", "Curl"]


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        (["--choose", "home team=Oxn"], "Did you mean `Oxen`"),
        (["--choose", "visitor:play card=Slant"], "no side `visitor`"),
        (["--choose", "Slant"], "WHAT=VALUE"),
        (["--strategy", "home=bold"], "no strategy `bold`"),
        (["--generator", "rainy"], "no generator `rainy`"),
        (["--report", "play"], "Did you mean `plays`"),
        (["-i", "--human", "me"], "no side `me`"),
        (["nowhere.csv"], "no sheet"),
    ],
)
def test_a_bad_option_is_explained(cli, options, complaint):
    result = cli("play", "footee", *options)
    assert result.exit_code == 2
    assert complaint in result.stderr


def test_a_result_is_explained_step_by_step(cli):
    options = "--choose", "play card=Slant", "--choose", "cover card=Man Coverage"
    output = cli("play", "footee", "--seed", 2, "--explain", *options).stdout
    assert "WR 4 → 9 (D-3), Slant +3 (P-1), Man Coverage −4 (C-1)" in output


@pytest.mark.parametrize("whole", [True, False], ids=["the whole sheet", "the rest"])
def test_resume_takes_the_rest_of_a_sheet_or_all_of_it(cli, whole):
    header, *rows = SAMPLE.read_text("utf-8").splitlines(keepends=True)
    Path("start.csv").write_text(header + "".join(rows[:50]), "utf-8")
    Path("rest.csv").write_text(header + "".join(rows[0 if whole else 50 :]), "utf-8")
    assert cli("play", "league", "start.csv", "--save", "g").exit_code == 3
    assert cli("resume", "g", "rest.csv").exit_code == 0
    assert cli("show", "g", "--json").stdout == cli("play", "league", SAMPLE, "--json").stdout


def test_resume_refuses_a_sheet_that_contradicts_the_game(cli):
    header, *rows = SAMPLE.read_text("utf-8").splitlines(keepends=True)
    Path("start.csv").write_text(header + "".join(rows[:50]), "utf-8")
    Path("other.csv").write_text(header + "".join(rows[:20] + rows[21:]), "utf-8")
    cli("play", "league", "start.csv", "--save", "g")
    saved = Path("g").read_bytes()
    result = cli("resume", "g", "other.csv")
    assert result.exit_code == 2
    assert "row 22" in result.stderr
    assert Path("g").read_bytes() == saved


def test_set_up_tables_are_told_apart_by_their_headers(cli):
    Path("owners.csv").write_text("Zip;Owner;Team\n02134;=Pat;BUF\n02134;=Pat;Miami Dolphins\n")
    options = "--setup", "owners.csv", "--enter", "the game is dated: 2026-12-24"
    parcel = json.loads(cli("play", "league", SAMPLE, *options, "--json").stdout)["reports"][
        "parcels"
    ]
    (pat,) = [row for row in parcel if row["owner"] == "=Pat"]
    assert (pat["teams"], pat["zip"], pat["ship_by"]) == (
        ["Bills", "Dolphins"],
        "02134",
        "2026-12-26",
    )


@pytest.mark.parametrize(
    ("text", "complaint"),
    [("team,owner\nBills,Pat\nBils,Sam\n", "row 3"), ("team,pocket\nBills,1\n", "team, owner")],
)
def test_a_bad_set_up_names_the_cause(cli, text, complaint):
    Path("setup.csv").write_text(text)
    result = cli("play", "league", "--setup", "setup.csv")
    assert result.exit_code == 2
    assert complaint in result.stderr


def test_a_typed_card_is_cleaned_like_a_row(cli):
    cli("play", "league", "-i", "--save", "g", input="")
    entry = 'a card is stacked: Indiapolis Colts, QB, player="Peyton Manning", drafting team=Jets'
    cli("resume", "g", "--enter", entry.replace('"', ""))
    (card,) = rows_of(cli("show", "g", "--report", "cards"))
    assert (card["player"], card["team"]) == ("Peyton Manning", "Colts")


def test_the_slash_of_a_tag_does_not_split_a_name(cli):
    Path("s.csv").write_text(HEADER + "regular,1,<b>Al</b>,Bills,QB,0\nregular,1,Al/Bo,Jets,QB,0\n")
    cards = rows_of(cli("play", "league", "s.csv", "--report", "cards"))
    assert [card["player"] for card in cards] == ["<b>Al</b>", "Al"]


def test_escape_codes_in_a_report_are_shown_and_not_run(cli, derby):
    Path("s.csv").write_text("species,angler,pounds\nPerch,Ann,1\n")
    Path("o.csv").write_text("angler,sponsor\nAnn,Ac\x1b[2Jme\n")
    result = cli("play", "derby", "s.csv", "--setup", "o.csv", "--report", "scores")
    assert "[2Jme" in result.stdout
    assert "\x1b" not in result.stdout


def test_a_sheet_too_long_for_a_game_is_refused_before_any_row_is_played(cli, derby):
    Path("s.csv").write_text("species,angler,pounds\n" + "Perch,Nobody,1\n" * 50_001)
    result = cli("play", "derby", "s.csv")
    assert "50,001 rows" in result.stderr
    assert "Nobody" not in result.stderr


def test_undo_on_a_file_cut_inside_its_first_record_leaves_it_alone(cli, derby):
    path = derby("Perch,Ann,1")
    path.write_bytes(cut := path.read_bytes()[:150])
    assert "cut short inside its first record" in cli("undo", path).stderr
    assert path.read_bytes() == cut


def test_a_report_is_worked_out_only_after_play(cli):
    Path("darts").mkdir()
    Path("darts/darts.rules").write_text("""ruleset darts "Darts" version 1.0
clause 1 "Throwing"
    phase the play
    the game starts in the play
    state the throws: number
    input a dart lands
        during the play
        takes a number called ring from 1 through 3
        left to chance
    when a dart lands
        add 1 to the throws
        end the game if the throws is 2
    report share "Share"
        part: 100 divided by the throws rounded down
""")
    assert cli("play", "darts", "--seed", 1, "--report", "share").stdout == "part\n50\n"
    assert "50" in cli("simulate", "darts", "--games", 1, "-j1", "--report", "share").stdout
    assert "Did you mean" in cli("play", "darts", "--seed", 1, "--report", "shard").stderr
