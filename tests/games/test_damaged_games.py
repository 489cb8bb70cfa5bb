"""Game files with senseless records, under a chain of hashes that is in order."""

import copy
import itertools
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import rulec
from rulec.storage.journal import Journal

STORED = Path(__file__).with_name("format-1.game")
WORDS = ["#", "id", "enter", "correct", "remove", "rule", "undo", "before", "fish", "angler"]
WORDS += ["Ann", "a fish is landed", "the whistle blows", "owner of a fish", "x, row 2", "\udcff"]
JSON = st.recursive(
    st.sampled_from([None, True, False, "", 1.5, -1, 10**30, *range(9), *WORDS]),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(WORDS), inner, max_size=2)
    ),
    max_leaves=4,
)
COMMANDS = [
    "show GAME --explain",
    "show GAME --json",
    "entries GAME",
    "why GAME Ann",
    "why GAME row 2",
    "why GAME 5",
    "rule GAME",
    "rule GAME --for 4",
    "undo GAME --preview",
    "correct GAME 4 pounds=3 --preview",
    "insert GAME 5 Pike,Cy,1 --preview",
    "replay GAME --under derby",
    "play derby GAME --json",
    "log derby",
    "resume GAME --seed 1",
]


def places(value):
    """Each container in `value`, with each of its keys."""
    keys = value if isinstance(value, dict) else range(len(value)) if type(value) is list else ()
    for key in keys:
        yield value, key
        if key != "base":
            yield from places(value[key])


def damage(records, draw):
    holder, key = draw(st.sampled_from(list(places(records))))
    match draw(st.sampled_from(["replace", "replace", "delete", "borrow", "repeat"])):
        case "delete":
            del holder[key]
        case "borrow" if holder is not records:
            other, other_key = draw(st.sampled_from(list(places(records[1:]))))
            holder[key] = copy.deepcopy(other[other_key])
        case "replace" if holder is not records:
            holder[key] = draw(JSON)
        case _:
            records.append(copy.deepcopy(draw(st.sampled_from(records))))


@pytest.mark.usefixtures("derby")
def test_damaged_records_give_a_message_and_never_a_traceback(cli):
    sound, numbers, statuses = Journal.open(STORED).records, itertools.count(), set()

    @settings(
        max_examples=40,
        derandomize=True,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )
    @given(st.data())
    def check(data):
        records = copy.deepcopy(sound)
        for _ in range(data.draw(st.integers(1, 2))):
            damage(records, data.draw)
        Journal.create(path := Path(f"{next(numbers)}.game"), records).close()
        try:
            for command in COMMANDS:
                statuses.add(cli(*command.replace("GAME", path.name).split()).exit_code)
        finally:
            path.unlink()

    check()
    assert {0, 2} <= statuses <= {0, 2, 3}


def test_rules_that_no_longer_compile_name_the_rulec_that_played_them(tmp_path):
    records = Journal.open(STORED).records
    records[0] |= {"rulec": "0.0.7", "base": {"derby/derby.rules": "ruleset ("}}
    Journal.create(tmp_path / "g", records).close()
    with pytest.raises(rulec.RulecError, match=r"started with rulec 0\.0\.7"):
        rulec.Game.open(tmp_path / "g")
