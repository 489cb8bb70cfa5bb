import json

import pytest

import rulec


def scores(name="g.game"):
    return [row["points"] for row in rulec.Game.open(name).report("scores")]


def test_an_answer_lets_the_game_go_on(derby, cli):
    derby("Trout,Ann,1", "Trout,Bob,1")
    asked = cli("rule", "g.game")
    assert (asked.exit_code, "What is a Trout worth?" in asked.stdout) == (3, True)
    again = cli("rule", "g.game", "-1", "--because", "Out of season.", "--by", "Sam", "--json")
    assert again.exit_code == 3
    assert json.loads(again.stdout)["waiting"]["options"] == ["Ann", "Bob", "Cy"]
    assert cli("rule", "g.game", "annie", "--because", "She was first.").exit_code == 0
    listed = cli("rule", "g.game").stdout
    assert "Ruling 1 by Sam" in listed
    assert "Ruled: Ann. Reason: She was first." in listed


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["Cy", "--because", "x"], "The answer can be Ann or Bob."),
        (["Zed", "--because", "x"], "The answer can be Ann or Bob."),
        (["", "--because", "x"], "The answer can be Ann or Bob."),
        (["Ann"], "needs its reason"),
        (["Ann", "--because", " "], "needs its reason"),
        (["--because", "x"], "Ann and Bob tie"),
        (["Ann", "--becuase", "x"], "--because"),
        (["--withdraw", "4"], "no ruling 4"),
        (["Cy", "--for", "row 2", "--because", "x"], "needs `--override`"),
        (["Cy", "--override", "ownr", "--because", "x"], "Did you mean `owner`?"),
        (["Cy", "--override", "team", "--for", "4", "--because", "x"], "can overrule `owner`,"),
        (["Cy", "--override", "owner", "--because", "x"], '"entry 5" or "entry 4"'),
        (["Cy", "--override", "owner", "--for", "Pike", "--because", "x"], "2 times"),
        (["Cy", "--override", "owner", "--for", "Eel", "--because", "x"], "has not used"),
        (["Cy", "--override", "owner", "--for", "row 99", "--because", "x"], "row 99"),
        (["Ann", "--override", "owner", "--for", "row 2", "--because", "x"], "is Ann already"),
        (["many", "--override", "worth", "--for", "row 2", "--because", "x"], "a whole number"),
    ],
)
def test_a_wrong_ruling_is_refused_and_nothing_is_written(derby, cli, words, said):
    before = (path := derby("Pike,Ann,1", "Pike,Bob,1")).read_bytes()
    refused = cli("rule", "g.game", *words)
    assert refused.exit_code == 2
    assert said in refused.stderr
    assert path.read_bytes() == before


def test_an_override_is_for_one_subject_and_can_be_withdrawn(derby, cli):
    derby("Pike,Ann,1", "Pike,Ann,1", "Perch,Bob,1")
    words = ("rule", "g.game", "Bob", "--override", "the owner", "--for", "row 3")
    assert "Bob (Bolt): points 3 → 9 (+6)" in cli(*words, "--preview").stdout
    assert scores() == [12, 3, 0]
    assert "basket: loses Pike" in cli(*words, "--because", "His line.").stderr
    assert scores() == [6, 9, 0]
    assert cli("rule", "g.game", "--withdraw", 1).exit_code == 0
    assert scores() == [12, 3, 0]


def test_an_override_holds_for_a_named_subject_or_for_one_entry(derby, cli):
    for name, subject in (
        ("all.game", "Pike"),
        ("one.game", "row 3"),
        ("both.game", "Pike in row 3"),
    ):
        derby("Pike,Ann,1", "Pike,Bob,1", "Perch,Bob,1", name=name)
        cli("rule", name, "9", "--override", "rate", "--for", subject, "--because", "x")
    assert scores("all.game") == [10, 13, 0]
    assert scores("one.game") == scores("both.game") == [6, 13, 0]


def test_all_that_is_listed_for_an_entry_can_be_overruled_in_those_words(derby, cli):
    derby("Pike,Ann,1", "Pike,Bob,2", "Pike,Bob,3")
    uses = json.loads(cli("rule", "g.game", "--for", "row 3", "--json").stdout)
    assert {each["definition"] for each in uses} == {
        "owner of a fish",
        "worth of a fish",
        "a fish is legal",
        "rate of text",
        "landing bonus",
    }
    for use in uses:
        answer = {"number": 77, "angler": "Cy", "yes or no": "no"}[use["type"]]
        words = ("--override", use["definition"], "--for", use["subject"], "--preview")
        assert "Bob (Bolt): points 12 →" in cli("rule", "g.game", answer, *words).stdout


def test_why_prints_text_or_json(derby, cli):
    derby("Trout,Ann,1")
    cli("rule", "g.game", "4", "--because", "Like a small pike.")
    assert "Reason: Like a small pike." in cli("why", "g.game", "Annie", "points").stdout
    told = json.loads(cli("why", "g.game", "row", "2", "--json").stdout)
    assert (told["entries"], told["rulings"][0]["answer"]) == ([4], 4)
    assert cli("why", "g.game", "Nobody").exit_code == 2
