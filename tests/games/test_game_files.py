import random
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import rulec
from rulec import compiler
from rulec.engine.facts import Fact
from rulec.games import corrections
from rulec.games.game import RecordedGame
from rulec.storage.journal import Journal
from tests import facades

LANDED = "a fish is landed"


def fish(species="Pike", angler="Ann", pounds=1):
    return Fact(LANDED, {"fish": {"species": species, "angler": angler, "pounds": pounds}})


def card(player, team, position="QB"):
    return {"card": {"players": [player], "teams": [team], "positions": [position]}}


def points(game):
    return [row["points"] for row in game.report("scores")]


def rewritten(path, change):
    """The same file with other records, and a chain of hashes that is in order."""
    records = Journal.open(path).records
    change(records)
    Journal.create(forged := path.with_name("forged.game"), records).close()
    return forged


def test_a_game_opens_without_its_rulesets_folder_and_names_no_path(derby, tmp_path):
    path = derby("Pike,Ann,1", under=str(tmp_path / "rulesets" / "derby"))
    Path("rulesets").rename("gone")
    assert points(rulec.Game.open(path)) == [6, 0, 0]
    assert tmp_path.name not in path.read_text("utf-8")


def test_a_second_writer_is_refused_and_a_reader_is_not(derby, cli):
    with rulec.Game.open(path := derby("Pike,Ann,1"), write=True):
        assert "Another rulec" in cli("undo", path).stderr
        assert cli("undo", path, "--preview").exit_code == 0
    assert cli("undo", path).exit_code == 3


def test_a_change_that_cannot_be_saved_leaves_the_game_as_it_was(derby):
    game = rulec.Game.open(derby("Pike,Ann,1"))
    with pytest.raises(rulec.RulecError, match="not open for writing"):
        corrections.apply(facades.inside(game), corrections.removing(facades.inside(game), 4))
    assert points(game) == [6, 0, 0]


def test_another_result_on_replay_is_warned_of(derby):
    def cheapen(records):
        files = records[0]["base"]
        files.update(
            {name: text.replace("bonus is 1", "bonus is 0") for name, text in files.items()}
        )

    path = derby("Pike,Ann,1")
    assert rulec.Game.open(path).notices == []
    assert "replays to another result" in rulec.Game.open(rewritten(path, cheapen)).notices[0]


@pytest.mark.parametrize(
    "line",
    [
        {"remove": 99},
        {"enter": 3},
        {"enter": {"input": LANDED, "id": "9"}},
        {"enter": {"input": LANDED, "id": 4}},
        {"enter": {"input": LANDED, "id": 9, "arguments": {"fish": [1]}}, "before": 4},
        {"enter": {"input": "a shark is landed", "id": 9}},
        {"correct": {"input": LANDED, "id": 4, "arguments": {"fish": {"#": "x", "angler": {}}}}},
        {"rule": {"id": 1}},
        {
            "rule": {
                "definition": "x",
                "subject": [{}],
                "seen": [],
                "answer": [{}],
                "clause": "",
                "question": "",
                "id": 1,
            }
        },
        {"withdraw": "x"},
    ],
)
def test_a_senseless_line_gives_a_message_and_never_a_traceback(derby, cli, line):
    path = rewritten(derby("Pike,Ann,1"), lambda records: records.append(line))
    for words in (
        ["show"],
        ["entries"],
        ["why", "row 2"],
        ["why", "Ann"],
        ["undo", "--preview"],
        ["rule"],
    ):
        assert cli(words[0], path, *words[1:]).exit_code in (0, 2, 3)
    assert cli("show", path).stderr


def test_a_ruling_follows_its_subject_and_holds_only_while_its_grounds_do(derby):
    with rulec.Game.open(derby("Pike,Ann,60", "Perch,Bob,1"), write=True) as game:
        game.rule(40, because="A record.")
        corrections.apply(
            facades.inside(game), corrections.inserting(facades.inside(game), 4, fish(angler="Cy"))
        )
        corrections.apply(
            facades.inside(game),
            corrections.correcting(facades.inside(game), 4, fish("Perch", "Bob", 60)),
        )
        assert (points(game), game.finished) == ([0, 44, 6], True)
        changed = corrections.apply(
            facades.inside(game), corrections.correcting(facades.inside(game), 4, fish(pounds=70))
        )
        assert "70 pounds" in changed.waiting_after.question
        changed = corrections.apply(
            facades.inside(game), corrections.correcting(facades.inside(game), 4, fish(pounds=25))
        )
        assert "Ruling 1 is not used" in game.notices[0]
        corrections.apply(
            facades.inside(game), corrections.correcting(facades.inside(game), 4, fish(pounds=60))
        )
        assert (points(game), game.notices) == ([41, 3, 6], [])


def test_an_override_lapses_when_the_rules_would_say_something_else(derby):
    with rulec.Game.open(derby("Pike,Ann,1", "Perch,Cy,1"), write=True) as game:
        facades.override(game, "owner", "entry 4", "Cy", "His line.")
        changed = corrections.apply(
            facades.inside(game),
            corrections.correcting(facades.inside(game), 4, fish(angler="Bob")),
        )
    assert [each.id for each in changed.lapsed] == [1]
    assert points(game) == [0, 6, 3]


def test_spins_and_envelopes_stay_with_what_they_were_about(league):
    game = facades.new_game(league)
    for team in ("Bills", "Jets", "Dolphins", "Patriots", "Bears", "Lions", "Packers", "Vikings"):
        game.enter("a card is stacked", card(team, team))
    twin = game.enter("a card is stacked", card("Vikings", "Vikings"))
    for division in ("AFC East", "NFC North"):
        game.enter("a division is opened", {"division": division})
        game.enter("the division is closed")
    game.enter(
        "the wheel is spun for a prize", {"division": "NFC North", "position": "QB", "pocket": "17"}
    )
    game.enter("an envelope is picked", {"card": {"#": twin}, "envelope": 4})
    corrections.apply(
        facades.inside(game),
        corrections.inserting(
            facades.inside(game), 1, Fact("a card is stacked", card("Bills", "Bills"))
        ),
    )
    assert [(row["team"], row["envelope"]) for row in game.report("envelopes")] == [
        ("Bills", None),
        ("Vikings", 4),
    ]
    assert [row["pocket"] for row in game.report("prizes")] == [None, "17"]
    changed = corrections.apply(
        facades.inside(game), corrections.removing(facades.inside(game), twin)
    )
    assert [each.input for each in changed.unplayed] == ["an envelope is picked"]
    game.undo()
    assert game.report("envelopes")[1]["envelope"] == 4


def test_after_any_changes_the_file_gives_the_game_that_is_in_memory(derby):
    chance = random.Random(4)
    with rulec.Game.open(path := derby("Pike,Ann,1", "Eel,Bob,1", "Pike,Cy,1"), write=True) as game:
        made = 0
        for _ in range(70):
            number = chance.choice([each.id for each in facades.inside(game).ledger.facts] or [1])
            new = fish(*map(chance.choice, (["Pike", "Eel"], ["Ann", "Bob"], [-1, 1, 60])))
            verb, *arguments = chance.choice(
                [
                    (corrections.correcting, number, new),
                    (corrections.inserting, number, new),
                    (corrections.removing, number),
                    (corrections.withdrawing, chance.randint(1, 5)),
                    (RecordedGame.undoing,),
                    (
                        lambda _, answer: game.rule(answer, because="x"),
                        chance.choice([3, "Bob"]),
                    ),
                    (lambda game, fact: game.enter(fact) and None, new),
                ]
            )
            try:
                if lines := verb(facades.inside(game), *arguments):
                    corrections.apply(facades.inside(game), lines)
                made += 1
            except rulec.RulecError:
                pass
            again = rulec.Game.open(path)
            assert (again.to_json(), again.notices) == (game.to_json(), game.notices)
    assert made > 25


WRITER = """
import itertools, sys, rulec
with rulec.Game.open(sys.argv[1], write=True) as game:
    for pounds in itertools.cycle(range(1, 9)):
        fish = {"species": "Pike", "angler": "Ann", "pounds": pounds}
        print(game.enter("a fish is landed", {"fish": fish}), flush=True)
"""


def test_a_kill_at_a_random_moment_loses_no_acknowledged_entry(derby):
    with facades.new_game(compiler.load("derby")) as game:
        game.save("g.game")
    chance = random.Random(2)
    for _ in range(3):
        command = [sys.executable, "-c", WRITER, "g.game"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as writer:
            first = writer.stdout.readline()
            time.sleep(chance.random() / 20)
            writer.send_signal(getattr(signal, "SIGKILL", signal.SIGTERM))
            acknowledged = int((first + writer.stdout.read()).split()[-1])
        game = rulec.Game.open("g.game")
        assert facades.inside(game).ledger.last_fact in (acknowledged, acknowledged + 1)
        assert points(game)[0] == 6 * facades.inside(game).ledger.last_fact
        assert all("torn" in each for each in game.notices)
