"""Scripts written against the released commands keep working."""

import csv
import json
import re
import subprocess
import sys
from pathlib import Path

import click
import pytest

import rulec
from rulec.cli import rulec as group
from tests.released import support

COMMANDS = support.recorded("commands")


def points(game):
    return [row["points"] for row in game["reports"]["scores"]]


def rows(text):
    return list(csv.DictReader(text.splitlines()))


def start(ruleset, path):
    with rulec.Game(rulec.load(ruleset)) as game:
        game.save(path)


def entered(path, input):
    return [arguments for _, name, arguments in support.entries_of(path) if name == input]


@pytest.fixture
def tied(small_games, run):
    run("play derby tie.csv --setup sponsors.csv --save tie.game", 3)


@pytest.fixture
def ruled(tied, run):
    run("rule tie.game Bob --because 'A coin toss.'")


@pytest.mark.parametrize("name", COMMANDS)
def test_a_command_takes_what_it_took(name, run):
    then, command = COMMANDS[name], group.get_command(click.Context(group), name)
    options = [each for each in command.params if isinstance(each, click.Option)]
    sorts = {
        spelling: "flag" if each.is_flag else "values" if each.multiple else "value"
        for each in options
        for spelling in (*each.opts, *each.secondary_opts)
    }
    for spelling, sort in then["options"].items():
        assert sorts.get(spelling) in ({"value", "values"} if sort == "value" else {sort}), spelling
    arguments = [each for each in command.params if isinstance(each, click.Argument)]
    count = len(then["arguments"])
    for old, new in zip(then["arguments"], arguments[:count], strict=True):
        assert old["required"] or not new.required, old["name"]
        assert new.nargs == -1 or not old["many"], old["name"]
    assert not any(each.required for each in (*options, *arguments[count:]))
    assert run(f"{name} -h") == run(f"{name} --help")


def test_the_module_runs_this_checkout(home):
    def python(*arguments):
        command = [sys.executable, *arguments]
        return subprocess.check_output(command, env=support.environment(), text=True).strip()

    assert re.search(r"\d+\.\d+\.\d+", python("-m", "rulec", "--version"))
    assert Path(python("-c", "import rulec; print(rulec.__file__)")).samefile(rulec.__file__)


@pytest.mark.parametrize(
    "line",
    [
        "no-such-command",
        "play",
        "play no-such-game",
        "play pig --no-such-option",
        "play derby missing.csv",
        "play pig --seed 1 --save night.csv",
        "play pig --seed 1 --report missing",
        "show night.csv",
    ],
)
def test_bad_input_exits_with_2(small_games, run, line):
    run(line, 2)


def test_init(ask):
    assert {"footee", "league"} <= {Path(each).name for each in ask("init mine")["copied"]}
    assert Path("mine/rulesets/league/adopted.lock").is_file()
    assert Path("mine/generated/league.py").is_file()


def test_check_and_build(small_games, run, ask):
    assert [each["clause"] for each in ask("check derby")["gaps"]] == ["3", "3", "6"]
    assert json.loads(run("check pig --ir"))
    run("check")
    assert len(ask("build --check", 1)["stale"]) == 2
    assert all(Path(each).is_file() for each in ask("build")["written"])
    run("build --check")
    with Path("rulesets/pig/pig.rules").open("a") as file:
        file.write("\n    the prize is the missing thing\n")
    assert ask("check pig", 1)["ok"] is False


def test_play_show_and_resume(small_games, run, ask):
    start("derby", "a.game")
    game = ask("resume a.game --enter 'a fish is landed: Pike, Cy, 2'", 3)
    assert game["waiting"]["kind"] == "entry"
    enter = "--enter 'a fish is landed: species=Perch, angler=Cy, pounds=1'"
    assert rows(run(f"resume a.game {enter} --report scores", 3))[2]["points"] == "9"
    game = ask("resume a.game tie.csv --setup sponsors.csv")
    assert (game["finished"], game["waiting"], points(game)) == (True, None, [3, 3, 9])
    assert game["reports"]["scores"][0]["sponsor"] == "Acme"
    assert ask("show a.game") == game
    assert [row["points"] for row in rows(run("show a.game --report scores"))] == ["3", "3", "9"]
    assert points(ask("play derby a.game")) == [3, 3, 9]
    assert points(ask(f"play derby tie.csv {enter}", 3)) == [3, 3, 3]


def test_the_computer_plays(small_games, run, ask):
    run(
        "play pig --seed 1 --generator sixes --strategy timid --choose Blue:move=hold --save a.game"
    )
    assert points(ask("show a.game")) == [30, 0]
    assert len(entered("a.game", "the roller decides")) == 14
    game = ask("play pig --seed 1")
    assert game["seed"] == 1
    assert [int(row["points"]) for row in rows(run("play pig --seed 1 --report scores"))] == points(
        game
    )
    for line in ("play pig --seed 1", "show a.game"):
        assert "holds at" in run(f"{line} --narrate")
        assert "holds at" not in run(f"{line} --no-narrate")
        assert "holds at" in run(f"{line} --explain")
    start("pig", "b.game")
    assert ask("resume b.game --seed 1")["finished"]


def test_playing_in_the_terminal(small_games, run):
    options = "--human both --own-dice"
    run(f"play pig --interactive {options} --save a.game", 3, input="roll\n5\nhold\nquit\n")
    run(f"resume a.game -i {options}", 3, input="roll\n2\nundo\n4\nhold\nboard\nwhy\nhelp\nquit\n")
    assert points(json.loads(run("show a.game --json", 3))) == [5, 4]


def test_play_and_resume_look_cards_up(run):
    files = "--players players.csv --checklist checklist.csv"
    for name, number in (("first.csv", 1), ("second.csv", 2)):
        Path(name).write_text(f"stage,pack,set,number\nregular,{number},Base,{number}\n")
    run(f"play league@1.4 first.csv {files} --save a.game", 3)
    run(f"resume a.game second.csv {files}", 3)
    cards = [each["card"] for each in entered("a.game", "a card is stacked")]
    assert [(*each["players"], *each["positions"]) for each in cards] == [
        ("Sample Rookie", "QB"),
        ("Sample Veteran", "RB"),
    ]


def test_rule_and_why(tied, run, ask):
    assert ask("rule tie.game", 3)["waiting"]["options"] == ["Ann", "Bob"]
    run("rule tie.game Cy --because 'He did not tie.'", 2)
    assert ask("rule tie.game Bob --because 'A coin toss.' --preview")["saved"] is False
    assert ask("rule tie.game Bob --because 'A coin toss.' --by 'the dealer'")["finished"]
    why = ask("why tie.game Bob won")
    assert "6" in why["clauses"]
    assert [(each["answer"], each["by"]) for each in why["rulings"]] == [("Bob", "the dealer")]
    for words in ("Bob", "entry 2", "row 2", "ruling 1"):
        assert run(f"why tie.game {words}").strip()


def test_override_replay_and_withdraw(ruled, ask):
    uses = ask("rule tie.game --for 'row 2'")
    assert ("owner of a fish", "Ann") in [(each["definition"], each["value"]) for each in uses]
    override = "rule tie.game Cy --override owner --for 'row 2' --because 'It was his line.'"
    assert ask(f"{override} --preview")["changed"]
    assert points(ask(override, 3)) == [0, 3, 3]
    (owner,) = ask("replay tie.game --without 2")["owners"]
    assert (owner["name"], owner["changes"]["points"]["change"]) == ("Acme", 3)
    assert ask("rule tie.game --withdraw 2")["finished"]
    assert ask("replay tie.game --without 1", 3)["games"][0]["finished"] is False


def test_corrections(ruled, run, ask):
    def scores():
        return points(rulec.Game.open("tie.game").to_json())

    assert [each["entry"] for each in ask("entries tie.game Ann")] == [1, 2]
    for line, after in (
        ("correct tie.game 'row 2' species=Pike", [6, 3, 0]),
        ("insert tie.game 2 'Pike, Bob, 2'", [6, 9, 0]),
        ("remove tie.game row 2", [0, 9, 0]),
        ("undo tie.game", [6, 9, 0]),
    ):
        before = Path("tie.game").read_bytes()
        assert ask(f"{line} --preview")["saved"] is False
        assert Path("tie.game").read_bytes() == before
        assert ask(line)["saved"] is True
        assert scores() == after
    run("remove tie.game 4", 3)


def test_from_a_ruling_to_a_version(ruled, run, ask):
    assert len(ask("log derby --games tie.game")["pending_rulings"]) == 1
    draft = Path(ask("amend derby --from tie.game --ruling 1")["path"])
    draft = draft.rename(draft.with_name("draft-tie.rules"))
    assert [each["clause"] for each in ask("diff derby derby@draft")["clauses"]] == ["6"]
    (replayed,) = ask("replay tie.game --under derby@draft")["games"]
    assert [each["id"] for each in replayed["lapsed_rulings"]] == [1]
    adopted = ask(f"adopt derby --draft {draft.name} --games tie.game --seed 1")
    assert (adopted["passed"], adopted["version"], draft.exists()) == (True, "1.1", False)
    assert [each["version"] for each in ask("log derby --full")["versions"]] == ["1.0", "1.1"]
    run("play derby tie.csv")
    run("play derby@1.0 tie.csv", 3)
    assert Path(ask("amend derby")["path"]).is_file()


def test_a_draft_that_breaks_an_example(small_games, run, ask):
    Path("rulesets/derby/amendments").mkdir()
    Path("rulesets/derby/amendments/draft-bonus.rules").write_text(
        'draft amendment "A larger bonus"\n    > Landing is hard.\n\n'
        "    amend clause 2\n        replace: landing bonus is 2\n"
    )
    assert ask("test derby@draft --games 0 --seed 1 -j 1", 1)["examples"]["failed"] == 1
    assert ask("adopt derby --preview", 1)["passed"] is False
    assert len(ask("amend derby --examples --draft draft-bonus.rules")["changes"]) == 1
    run("test derby@draft --games 0 -j 1")


def test_test(small_games, run, ask):
    result = ask("test pig --games 3 --deep --seed 1 --jobs 1 --coverage")
    assert (result["passed"], result["games"]["count"]) == (True, 3)
    run("test --games 0 -j 1")
    with Path("rulesets/pig/pig.rules").open("a") as file:
        file.write('\n    always "the pot stays empty": the pot is 0\n')
    assert not ask("test pig --games 3 --seed 1 -j 1 --save-to flaws", 1)["passed"]
    assert list(Path("flaws").glob("*.game"))


def test_compare(small_games, ask):
    result = ask("compare pig pig@draft --games 5 --seed 1 --jobs 1 --save differs.game")
    assert (result["differs"], result["changed_clauses"]) == (True, ["1"])
    assert result["shift"]["games"] == 5
    assert rulec.Game.open("differs.game").rules.name == "pig"
    lineup = "--strategy timid --generator sixes --choose Blue:move=hold"
    result = ask(f"compare pig pig@draft --games 2 --seed 1 -j 1 --deep {lineup}")
    assert [row["a"] for row in result["shift"]["statistics"][0]["rows"]] == [1, 0]


def test_simulate(small_games, run, ask):
    one = ask("simulate pig --games 4 --seed 1 -j 1 --html charts.html")
    assert one == ask("simulate pig --games 4 --seed 1 --jobs 2")
    assert "wins" in Path("charts.html").read_text("utf-8")
    lineup = "--strategy Red=timid --generator sixes --choose Blue:move=hold"
    scores = rows(run(f"simulate pig --games 2 --seed 1 -j 1 {lineup} --report scores"))
    assert [row["points"] for row in scores] == ["30", "0", "30", "0"]


def test_book(small_games, run, ask):
    book = run("book pig")
    assert "A game of nerve" in book
    assert "add the pips to the pot" not in book
    assert "add the pips to the pot" in run("book pig --logic")
    assert "Hold once the pot" not in run("book pig --card")
    assert "Holding and winning" in run("book pig@draft --since 1.0")
    brief = run("book pig@draft --since 1.0 --brief")
    assert "The first time Red holds" in brief
    assert "Holding and winning" not in brief
    assert ask("book pig --out pig.pdf --paper a4")["format"] == "pdf"
    assert Path("pig.pdf").read_bytes().startswith(b"%PDF")
    assert ask("book pig --out pig.md --paper letter")["format"] == "markdown"
    assert ask("book pig --out pig.txt")["written"] == "pig.txt"
    assert ask("book pig --out site")["format"] == "site"
    assert Path("site/index.html").is_file()


def test_cards(ask):
    files = "--players players.csv --checklist checklist.csv --trades trades.csv"
    assert ask(f"cards {files} --remember")["checklist"]["signed"][0]["name"] == "Signatures"
    assert ask("cards")["players"] == 3
    assert not any(ask("cards --forget")["files"].values())
