import json

import pytest

import rulec


@pytest.fixture
def game(derby):
    """Entries 1 to 3 are the sponsors, 4 to 6 the fish and 7 the whistle."""
    return derby("Pike,Ann,1", "Perch,Bob,1", "Perch,Cy,0")


def scores():
    return [row["points"] for row in rulec.Game.open("g.game").report("scores")]


def test_entries_are_listed_and_searched(game, cli):
    assert len(cli("entries", game).stdout.splitlines()) == 7
    assert cli("entries", game, "perc", "bob").stdout == (
        "    5  a fish is landed: Perch, Bob, pounds 1  [sheet.csv, row 3]\n"
    )
    assert [e["entry"] for e in json.loads(cli("entries", game, "row", 4, "--json").stdout)] == [6]


@pytest.mark.parametrize(
    ("words", "after", "said"),
    [
        (["correct", 6, "pounds=2"], [6, 3, 3], "Cy (Bolt): points 0 → 3 (+3)"),
        (["correct", "row 2", "angler=Cy", "pounds=25"], [0, 3, 21], "basket: gains Pike"),
        (["correct", "Pike", "Perch,", "Bob,", "1"], [0, 6, 0], "won yes → no"),
        (["insert", 7, "Pike, Bob, 4"], [6, 9, 0], "insert entry 8 before entry 7"),
        (["insert", 4, "a fish is landed: Trout, Bob, 4"], [0, 0, 0], "What is a Trout worth?"),
        (["remove", "row", 2], [0, 3, 0], "Ann (Acme): points 6 → 0 (-6)"),
        (["undo"], [6, 3, 0], "The game is not finished."),
    ],
)
def test_a_change_is_previewed_then_appended_and_can_be_undone(game, cli, words, after, said):
    before = game.read_bytes()
    preview = cli(words[0], game, *words[1:], "--preview")
    assert (preview.exit_code, said in preview.stdout) == (0, True), preview.output
    assert game.read_bytes() == before
    made = cli(words[0], game, *words[1:])
    assert made.stdout == preview.stdout.replace("Preview, not saved", "Saved")
    assert made.exit_code == (0 if rulec.Game.open(game).finished else 3)
    assert game.read_bytes().startswith(before)
    assert scores() == after
    if words != ["undo"]:
        assert cli("undo", game).exit_code == 0
        assert scores() == [6, 3, 0]


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["correct", 99, "pounds=2"], "There is no entry 99"),
        (["correct", 4, "pounds=1"], "already says this"),
        (["correct", 4, "pounds=-1"], "No fish weighs less than nothing"),
        (["correct", 4, "ponds=1"], "Did you mean `pounds`?"),
        (["correct", 4, "angler=Zed"], "is not an angler"),
        (["correct", 4, "angler="], "The angler is missing"),
        (["correct", "Perch", "pounds=3"], "Give its number: 5 or 6"),
        (["insert", 4, "Pike, Bob, -3"], "No fish weighs less than nothing"),
        (["remove", "Eel"], "No entry holds `Eel`"),
    ],
)
def test_a_bad_change_is_refused(game, cli, words, said):
    before = game.read_bytes()
    refused = cli(words[0], game, *words[1:])
    assert (refused.exit_code, said in refused.stderr) == (2, True), refused.output
    assert game.read_bytes() == before


def test_a_number_is_never_used_again(game, cli):
    cli("insert", game, 7, "Pike, Bob, 4")
    cli("undo", game)
    assert "insert entry 9" in cli("insert", game, 7, "Pike, Bob, 5").stdout
    assert "Entry 8 was taken back" in cli("remove", game, 8).stderr
