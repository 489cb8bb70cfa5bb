"""What users stored opens whole: games, a dealer's rules and the remembered files."""

import json
from pathlib import Path

import pytest

import rulec
from tests.released import support

STORED = support.recorded("stored")


def assert_stands(now, name):
    support.assert_holds(now, STORED[name]["game"])
    support.assert_reports(now["reports"], STORED[name]["reports"])


@pytest.mark.parametrize("name", ["league.game", "footee.game"])
def test_a_game_opens_as_it_was_left(home, name):
    with rulec.Game.open(name) as game:
        assert_stands(game.to_json(), name)
        assert game.notices == []
    assert Path(name).read_bytes() == (support.FIXTURES / name).read_bytes()


def test_the_league_game_keeps_its_corrections_and_rulings(ask):
    entries = {each["entry"]: each for each in ask("entries league.game")}
    assert entries[7]["arguments"]["card"]["autographs"] == 1
    assert 10 not in entries, "it was removed"
    assert 11 in entries, "its removal was undone"
    inserted = entries[list(entries)[list(entries).index(9) - 1]]
    assert inserted["arguments"]["card"]["players"] == ["Sample Latecomer"]
    assert entries[60]["arguments"]["card"]["drafting team"] == "Buffalo Bills"
    assert entries[60]["place"] == "night.csv, row 57"

    (tie,) = ask("why league.game Titans qualified")["rulings"]
    assert (tie["id"], tie["answer"], tie["override"]) == (1, "Titans", False)
    assert (tie["because"], tie["by"], tie["date"]) == ("A coin toss.", "the dealer", "2026-12-25")

    cards = ask("show league.game")["reports"]["cards"]
    receivers = {each["player"]: each["team"] for each in cards}
    assert receivers["Player 4"] == "Lions", "it was overruled"
    assert receivers["Player 2"] == "Bears", "that override was withdrawn"
    assert receivers["Sample Rookie"] == "Bills"


def test_the_league_game_is_only_added_to_and_has_the_same_effects(run):
    before = Path("league.game").read_bytes()
    run("remove league.game 'row 9'")
    assert support.digest_of("league.game") != STORED["league.game"]["digest"]
    run("undo league.game")
    assert support.digest_of("league.game") == STORED["league.game"]["digest"]
    assert Path("league.game").read_bytes().startswith(before)


def test_the_footee_game_goes_on_at_the_table_with_the_same_plays(home):
    name = "footee.game, continued"
    with support.table("footee.game") as table:
        for action, form in STORED[name]["requests"]:
            table.do(action, form)
    assert support.fingerprint(support.entries_of("footee.game")) == STORED[name]["entries"]
    assert support.digest_of("footee.game") == STORED[name]["digest"]
    assert_stands(rulec.Game.open("footee.game").to_json(), name)


@pytest.mark.parametrize("ruleset", ["league", "league@draft"])
def test_the_dealers_own_amendments_still_referee(dealer, run, ruleset):
    now = json.loads(run(f"play {ruleset} night.csv --players players.csv --json"))
    assert_stands(now, f"night.csv under the dealer's {ruleset}")


def test_the_dealers_folders_keep_their_versions(dealer, ask):
    log = ask("log league")
    assert [each["version"] for each in log["versions"]] == [f"1.{n}" for n in range(6)]
    assert len(log["drafts"]) == 1
    assert rulec.load("rulesets/footee").version == "2.1"


def test_init_leaves_the_dealers_folders_alone(dealer, ask):
    files = {path: path.read_bytes() for path in Path("rulesets").rglob("*") if path.is_file()}
    assert {"footee", "league"} <= {Path(each).name for each in ask("init")["kept"]}
    assert {path: path.read_bytes() for path in files} == files


@pytest.mark.parametrize("name", ["league", "footee"])
def test_the_lock_still_guards_adopted_files(dealer, name):
    with Path(f"rulesets/{name}/0-{name}.rules").open("a") as file:
        file.write("# An edit.\n")
    with pytest.raises(rulec.RulecError):
        rulec.load(name)


def test_build_renews_the_generated_modules(dealer, cli):
    assert cli("build", "--check").exit_code != 0
    assert cli("build").exit_code == 0
    assert cli("build", "--check").exit_code == 0


def test_the_remembered_files_are_still_used(home, ask):
    text = (support.FIXTURES / "cards.json").read_text("utf-8")
    Path("config").mkdir()
    Path("config/cards.json").write_text(text.replace("/home/dealer", home.as_posix()), "utf-8")
    cards = ask("cards")
    for kind in ("players", "checklist", "trades"):
        assert Path(cards["files"][kind]).samefile(f"{kind}.csv")
    assert (cards["players"], cards["checklist"]["cards"]) == (3, 3)
