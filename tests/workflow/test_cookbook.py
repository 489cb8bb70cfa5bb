"""The manual's seven amendments are small, copy nothing, and do what they say."""

import json
import re
import shutil
from pathlib import Path

import pytest

from rulec import compiler
from rulec.checking.suite import check_rules
from rulec.engine.run import fold
from rulec.games import starting
from rulec.games.game import RecordedGame
from rulec.games.outcome_diff import differences
from tests.conftest import ROOT

_BLOCK = re.compile(
    r'```rules title="rulesets/(\w+)/amendments/draft-([\w-]+)\.rules"\n(.*?)```', re.S
)
RECIPES = {
    name: (ruleset, text)
    for ruleset, name, text in _BLOCK.findall((ROOT / "docs/cookbook.md").read_text("utf-8"))
}
_NOT_LOGIC = re.compile(r"language |draft |>|amend clause|add clause|replace text")


def drafted(name, home=Path("rulesets")):
    ruleset, text = RECIPES[name]
    shutil.copytree(
        ROOT / "rulesets" / ruleset, home / ruleset, ignore=shutil.ignore_patterns("draft-*")
    )
    (home / ruleset / "amendments").mkdir(exist_ok=True)
    (home / ruleset / "amendments" / "draft-new.rules").write_text(text, "utf-8")
    return compiler.load(f"{home / ruleset}@draft")


def logic_of(text):
    """Its lines, but for headings, prose and its own new examples."""
    lines = re.sub(r"(?m)^( +)example .*\n(\1 +.*\n)+", "", text).split("\n")
    return [each.strip() for each in lines if each.strip() and not _NOT_LOGIC.match(each.strip())]


@pytest.mark.parametrize("name", RECIPES)
def test_a_recipe_is_small_and_passes(name, tmp_path):
    rules, logic = drafted(name, tmp_path), logic_of(RECIPES[name][1])
    assert len(RECIPES) == 7
    assert len(logic) <= (30 if name == "onside-kick" else 12)
    assert not [each for each in logic if re.match("replace:|replace (example|clause)", each)]
    assert rules.warnings == ()
    assert check_rules(rules, games=3, seed=1).failures == []


@pytest.mark.parametrize(
    ("player", "run", "points"),
    [
        ("Josh Allen", "25", 5),
        ("", "/10", 5),
        ("", "12/99", 1),
        ("Josh Allen #/25", "", 5),
        ("", "", 1),
    ],
)
def test_a_print_run_is_read_from_a_sheet_as_printed(cli, player, run, points):
    drafted("parallels")
    header = "stage,pack,player,team,position,numbered to"
    Path("s.csv").write_text(f"{header}\nregular,1,{player},Bills,QB,{run}\n")
    cli("play", "league@draft", "s.csv", "--save", "g")
    standings = cli(
        "resume", "g", "--enter", "a division is opened: AFC East", "--report", "standings"
    )
    assert f"AFC East,Bills,{points}," in standings.stdout


def test_a_print_run_is_typed_as_printed(cli):
    drafted("parallels")
    keys = "ae\n1q allen #/25\n2w /5\n3r 12/99\n4t, print run=/10\n1q, print run=0\n"
    result = cli("play", "league@draft", "-i", "--report", "standings", input=keys)
    assert re.findall(r"AFC East,\w+,(\d+)", result.stdout) == ["5", "5", "1", "5"]
    assert "The print run must be at least 1, and this is 0." in result.stderr


def test_an_older_game_replays_with_the_new_choice_at_its_default(footee, tmp_path):
    starting.autoplay(game := RecordedGame(footee), seed=3)
    replayed = fold(drafted("onside-kick", tmp_path), game.ledger.facts)
    assert replayed.is_over
    assert not differences(game.run, replayed)


def test_the_new_choice_is_offered_at_the_prompt(cli):
    drafted("onside-kick")
    start = "play", "footee@draft", "-i", "--seed", 1, "--human", "both"
    assert "Kick deep, or onside? It is deep by default." in cli(*start, input="").stderr
    assert "onside kick" in cli(*start, input="onside\n").stderr.partition("kick style>")[2]
    assert "Kickoff." in cli(*start, input="\n").stderr


NEW_FIELDS = """\
language 2
draft amendment "Rookies and finishes"
    amend clause I-J
        kind sheen: base, holo, gold
        add to record card:
            rookie: yes or no
            sheen: sheen, base by default
    add to report cards:
        rookie: the card is rookie
        sheen: the card's sheen
"""


def test_other_new_fields_are_read_from_a_sheet_and_from_the_keys(cli):
    drafted("parallels")
    Path("rulesets/league/amendments/draft-new.rules").write_text(NEW_FIELDS)
    header = "stage,pack,player,team,position,sheen"
    Path("s.csv").write_text(
        f"{header}\nregular,1,Al Able RC,Jets,QB,\nregular,1,Bo Best,Jets,QB,gold\n"
    )
    keys = "Dolphins, WR, rookie\nbuf te gronk rc, sheen=holo\nbuf te gronk\n"
    result = cli("play", "league@draft", "s.csv", "-i", "--report", "cards", "--json", input=keys)
    assert [(x["player"], x["rookie"], x["sheen"]) for x in json.loads(result.stdout)] == [
        ("Al Able", True, "base"),
        ("Bo Best", False, "gold"),
        (None, True, "base"),
        ("Gronk", True, "holo"),
        ("Gronk", False, "base"),
    ]
