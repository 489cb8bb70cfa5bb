import json
import shutil
from pathlib import Path

import pytest

from rulec import compiler
from rulec.versions import assembly, read_folder
from rulec.workflow.history import revisions_of
from tests.breaks import BUNDLED


@pytest.fixture
def quick_tests(monkeypatch):
    """The league's made-up games have tests of their own."""
    monkeypatch.setattr("rulec.checking.suite._USUAL_GAMES", 1)


def follow_the_loop(cli, sheet):
    def waiting(*words):
        return json.loads(cli(*words, "--json").stdout)["waiting"]

    assert waiting("play", "league", sheet, "--save", "g.game")["clause"] == "II-H"
    cli("rule", "g.game", "Titans", "--because", "A coin was tossed.")
    path = cli("amend", "league", "--from", "g.game").stdout
    assert Path(path.removesuffix("\n")).is_file()
    saved = Path("g.game").read_bytes()
    assert cli("adopt", "league").exit_code == 0
    assert (waiting("play", "league@1.5", sheet) or {}).get("kind") != "ruling"
    assert waiting("play", "league@1.4", sheet)["options"] == ["Jaguars", "Titans"]
    assert Path("g.game").read_bytes() == saved


@pytest.mark.long
def test_a_ruling_becomes_the_next_version(cli, quick_tests):
    assert cli("init").exit_code == 0
    assert read_folder(Path("rulesets/league")).is_locked
    follow_the_loop(cli, "rulesets/league/samples/tied.csv")
    assert cli("build", "--check").exit_code == 0
    shutil.rmtree("rulesets")
    assert cli("show", "g.game").exit_code == 0


@pytest.mark.deep
def test_the_same_with_the_1989_set(cli, quick_tests, shared):
    cli("init")
    follow_the_loop(cli, shared / "games" / "1989-score-only.needs-ruling.csv")


def test_init_keeps_what_is_there(cli):
    Path("home/rulesets/league").mkdir(parents=True)
    done = json.loads(cli("init", "home", "--json").stdout)
    assert done == {
        "copied": [f"home/rulesets/{each}" for each in BUNDLED if each != "league"],
        "kept": ["home/rulesets/league"],
    }
    assert list(Path("home/rulesets/league").iterdir()) == []
    assert cli("init", "home/rulesets/footee/adopted.lock").exit_code == 2


def test_log_lists_each_version_with_its_clauses(cli):
    versions = json.loads(cli("log", "league@1.3", "--json").stdout)["versions"]
    assert [each["version"] for each in versions] == ["1.0", "1.1", "1.2", "1.3"]
    assert [each["clause"] for each in versions[2]["clauses"]] == ["II-I"]
    assert "II-H Qualifying: text, logic and examples changed" in cli("log", "league").stdout


def test_diff_shows_only_the_rows_that_differ(cli):
    lines = cli("diff", "league@1.2", "league@1.3").stdout.split("\n")
    rows = [" ".join(line.split()) for line in lines if "|" in line and line[2] in "+-"]
    assert len(rows) == 10
    assert {"+ | Tennessee Oilers | Titans |", "- | Tennessee Oilers |"} <= set(rows)
    assert "say the same" in cli("diff", "league@1.2", "league@1.2").stdout


def test_diff_speaks_of_prose_and_logic_in_both_directions(derby, cli):
    Path(cli("amend", "derby").stdout.strip()).write_text(
        'draft amendment "X"\n    repeal clause 4\n    add clause 8 "Lunch"\n        > At noon.\n'
        "    amend clause 2\n        replace: landing bonus is 3\n"
    )
    changes = json.loads(cli("diff", "derby", "derby@draft", "--json").stdout)["clauses"]
    assert [(e["clause"], e["change"]) for e in changes] == [
        ("2", "changed"),
        ("4", "repealed"),
        ("8", "added"),
    ]
    assert changes[0]["text"]["added"] == [
        "A fish scores for whoever landed it, and 3 more for the landing."
    ]
    back = cli("diff", "derby@draft", "derby").stdout
    assert "  - landing bonus is 3\n  + landing bonus is 1\n" in back
    assert "8 Lunch: repealed" in back


def test_a_pending_ruling_is_found_behind_a_new_question(derby, cli):
    derby("Perch,Ann,1", "Trout,Bob,1")
    cli("rule", "g.game", "4", "--because", "Trout are fine fish.")
    Path(cli("amend", "derby").stdout.strip()).write_text(
        'draft amendment "X"\n    amend clause 3\n        repeal rows of prices\n'
        "            | species name |\n            | Perch |\n"
    )
    pending = json.loads(cli("log", "derby@draft", "--json").stdout)["pending_rulings"]
    assert [(each["game"], each["answer"]) for each in pending] == [("g.game", 4)]


def test_a_ruling_is_listed_until_it_is_in_the_rules(derby, cli):
    derby("Trout,Bob,1")
    cli("rule", "g.game", "4", "--because", "Trout are fine fish.")
    assert "Rulings not yet in the rules:\n  g.game: Ruling 1" in cli("log", "derby").stdout
    cli("amend", "derby", "--from", "g.game")
    assert cli("adopt", "derby").exit_code == 0
    assert "not yet" not in cli("log", "derby").stdout
    assert "already settles" in cli("amend", "derby", "--from", "g.game").stderr


def test_log_applies_each_amendment_once(cli, monkeypatch):
    rules, applied, told, amend = compiler.load("league"), [], [], assembly.amend
    monkeypatch.setattr(assembly, "amend", lambda *given: applied.append(given[2]) or amend(*given))
    revisions = revisions_of(rules, lambda *stage: told.append(stage))
    assert applied == ["1.1", "1.2", "1.3", "1.4"] and told[-1] == ("Amendments", 4, 4)
    alone = [compiler.load(f"league@{each}").ruleset.fingerprint for each in applied[:4]]
    assert [each.fingerprint for each in revisions] == alone
