"""From rulings to general rules, one-offs and what a review tells."""

import json
import shutil
from pathlib import Path

import pytest

import rulec
from tests.conftest import ROOT
from tests.workflow.test_drafting import overruled, ruled

# Ann and Cy have 6 each, from two fish and one.
TIE = "Perch,Ann,1", "Perch,Ann,1", "Pike,Cy,1"


def suggested(cli, *games, ruleset="derby"):
    done = cli(
        "amend", ruleset, *(x for each in games for x in ("--from", each)), "--suggest", "--json"
    )
    assert done.exit_code == 0, done.stderr
    return {each["sentence"]: each for each in json.loads(done.stdout)["suggestions"]}


def adopt_the(cli, words, *games):
    (number,) = [
        x["number"] for sentence, x in suggested(cli, *games).items() if words in sentence
    ][:1]
    sources = (x for each in games for x in ("--from", each))
    assert cli("amend", "derby", *sources, "--pick", number).exit_code == 0
    adopted = cli("adopt", "derby")
    assert adopted.exit_code == 0, adopted.stderr


def test_a_tie_break_is_found_in_the_games_own_words_and_holds_for_others(cli, derby):
    ruled(game := derby(*TIE), "Ann")
    found = suggested(cli, game)
    assert not Path("rulesets/derby/amendments").exists()
    first = next(iter(found.values()))
    assert (first["sentence"], first["rulings"]) == (
        "A tie goes to the angler with the most in its basket.",
        [1],
    )
    assert (
        "cannot tell this from the first"
        in found["A tie goes to the angler that comes first in alphabetical order."]["contrast"]
    )
    assert not any("last" in each.partition(",")[0] for each in found)
    adopt_the(cli, "most in its basket.", game)
    other = rulec.Game.open(derby("Pike,Ann,1", "Perch,Bob,1", "Perch,Bob,1", name="h.game"))
    assert [each["won"] for each in other.report("scores")] == [False, True, False]
    assert "Rulings not yet" not in cli("log", "derby").stdout


def test_a_second_ruling_rules_suggestions_out(cli, derby):
    ruled(one := derby(*TIE), "Ann")
    ruled(two := derby("Pike,Ann,1", "Perch,Cy,1", "Perch,Cy,1", name="h.game"), "Cy")
    found = suggested(cli, one, two)
    assert "A tie goes to the angler with the most in its basket." in found
    assert "A tie goes to the angler that comes first in alphabetical order." not in found


def test_a_lot_for_a_tie_in_mid_entry_is_drawn_beforehand(cli, derby):
    ruled(game := derby(*TIE), "Cy")
    adopt_the(cli, "by lot", game)
    for version, is_asked in (("derby", False), ("derby@1.0", True)):
        simulated = cli("simulate", version, "--games", 50, "--jobs", 1, "--seed", 1, "--json")
        assert any(each["games"] for each in json.loads(simulated.stdout)["gaps"]) == is_asked


@pytest.mark.long
def test_the_league_waits_for_its_lot_and_asks_for_no_ruling(cli):
    shutil.copytree(ROOT / "rulesets" / "league", "rulesets/league")
    sheet = "rulesets/league/samples/tied.csv"
    cli("play", "league", sheet, "--save", "tied.game")
    ruled("tied.game", "Titans")
    assert cli("amend", "league", "--from", "tied.game", "--pick", 3).exit_code == 0
    waiting = json.loads(cli("play", "league@draft", sheet, "--json", "--save", "lot.game").stdout)[
        "waiting"
    ]
    assert waiting["kind"] == "entry" and "lot" in waiting["question"]
    drawn = cli(
        "resume", "lot.game", "--enter", "a lot is drawn for the bottom qualifier: Titans", "--json"
    )
    assert json.loads(drawn.stdout)["reports"]["result"] == rulec.Game.open("tied.game").report(
        "result"
    )
    assert cli("test", "league@draft", "--games", 7, "--jobs", 1, "--seed", 1).exit_code == 0


@pytest.mark.parametrize(
    "rows, answers, sentence",
    [
        (
            ["Pike,Ann,60", "Pike,Bob,70"],
            [120, 140],
            "The worth of a fish is 2 times the fish's pounds.",
        ),
        (["Pike,Ann,60", "Perch,Bob,70"], [40, 40], "The worth of a fish is 40."),
        (["Trout,Ann,1"], [4], "The rate of a species is 4 if the species is Trout."),
    ],
)
def test_a_number_is_a_constant_a_multiple_or_a_row(cli, derby, rows, answers, sentence):
    ruled(game := derby(*rows, "Pike,Ann,1"), *answers)
    assert next(iter(suggested(cli, game))) == sentence
    adopt_the(cli, sentence, game)
    again = rulec.Game.open(derby(*rows, "Pike,Ann,1", name="h.game"))
    assert again.report("scores") == rulec.Game.open(game).report("scores")


def test_an_override_of_one_entry_goes_on_record_and_makes_no_version(cli, derby):
    assert cli("adopt", "derby").exit_code == 0
    overruled(game := derby("Perch,Ann,2", "Pike,Bob,9"), "owner", "row 2", "Cy")
    assert (
        cli("amend", "derby", "--from", game).stdout == f"{Path('rulesets/derby/rulings.json')}\n"
    )
    assert cli("adopt", "derby").exit_code == 0 and rulec.load("derby").version == "1.0"
    book = cli("book", "derby").stdout
    assert "Record of rulings" in book and "The dealer ruled: Cy. Fair is fair." in book
    assert "Rulings not yet" not in cli("log", "derby").stdout


def test_a_withdrawn_ruling_is_neither_drafted_again_nor_adopted(cli, derby):
    ruled(game := derby("Trout,Ann,1", "Pike,Cy,1"), 5, "Cy")
    first = cli("amend", "derby", "--from", game).stdout
    assert cli("undo", game).exit_code in (0, 3)
    refused = cli("adopt", "derby")
    assert refused.exit_code == 1 and "has since been withdrawn" in refused.stderr
    second = cli("amend", "derby", "--from", game).stdout.strip()
    assert [str(each) for each in Path("rulesets/derby/amendments").glob("*.rules")] == [second]
    assert first.strip() != second and "best angler" not in Path(second).read_text("utf-8")
    assert cli("adopt", "derby").exit_code == 0


def test_a_draft_of_ones_own_hides_the_bundled_one(cli):
    shutil.copytree(ROOT / "rulesets" / "footee", "rulesets/footee")
    Path("rulesets/footee/amendments/draft-mine.rules").write_text(
        'draft amendment "Mine"\n    rename clause G-2 "Toss"\n'
    )
    assert [
        x["clause"]
        for x in json.loads(cli("diff", "footee", "footee@draft", "--json").stdout)["clauses"]
    ] == ["G-2"]
