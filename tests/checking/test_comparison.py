import pytest

import rulec
from rulec import compiler
from rulec.checking.transcript import facts_in
from rulec.comparison import compare
from rulec.simulation.seeded_games import Series
from tests.checking.toys import QUIZ, QUIZ_GENERATOR, RACE, load


def compared(one, other, games=200):
    both = [Series(rules, 1) for rules in (one, other)]
    return compare.compare(both, games, 1, None, lambda *_: None)


@pytest.fixture
def against(tmp_path, monkeypatch):
    monkeypatch.setattr(compare, "_SEARCH_GAMES", 30)
    return lambda text, change=None, add="": compared(
        load(tmp_path, text), load(tmp_path, text, change, add)
    )


def last_entry(found):
    fact = facts_in(found.witness.steps)[-1]
    return fact.input, *fact.arguments.values()


def test_rules_that_are_only_written_differently_show_no_difference(against):
    found = against(RACE, {"goal is 12": "goal is 6 times 2"})
    assert found.changed_clauses == ["3"]
    assert not found.differs
    assert (
        found.searched,
        found.to_json()["shift"]["games"],
        found.to_json()["shift"]["games_changed"],
    ) == (30, 200, 0)


def test_a_difference_is_shrunk_and_traced_to_its_clause(against):
    luck = """clause 5 "Luck"
    except that the stride of a number called pips is 9 if the pips is 5"""
    found = against(RACE, {"goal is 12": "goal is 6 times 2"}, luck)
    assert found.changed_clauses == ["3", "5"]
    assert found.witness.clauses == ["5"]
    assert (len(found.witness.steps), last_entry(found)) == (2, ("the die is rolled", 5))
    assert [lines[0] for lines in found.witness.outcomes] == [
        "The stride of 5 is 5 (clause 2).",
        "The stride of 5 is 9 (clause 5).",
    ]
    assert "Places: runner Hare, place 9" in found.witness.outcomes[1]


def test_the_shift_is_on_the_same_dice(against):
    found = against(
        RACE,
        {"the place of each runner: number": "the place of each runner: number, starting at 3"},
    )
    rows = {each["name"]: each["rows"] for each in found.to_json()["shift"]["statistics"]}
    assert rows["first roll"][0]["interval"] == [0, 0]
    assert rows["wins"][0]["shift"] == -rows["wins"][1]["shift"]
    assert found.witness.steps == []


def test_asking_the_dealer_or_not_is_a_difference(tmp_path):
    settled = "    except that the worth of an answer is 0 if the answer's seconds is 12"
    found = compared(*(load(tmp_path, QUIZ, add=QUIZ_GENERATOR + each) for each in ("", settled)))
    assert last_entry(found) == ("an answer is heard", {"seconds": 12})
    assert found.witness.outcomes[0] == [
        "Asks the dealer under clause 1: What are 12 seconds worth?"
    ]
    asked = found.to_json()["shift"]["statistics"][-1]["rows"][0]
    assert asked["interval"][0] < asked["b"] - asked["a"] < asked["interval"][1] < 0


def test_refusing_or_not_is_a_difference_even_with_no_generator(against):
    found = against(QUIZ, {"is less than 0": "is less than -1"})
    assert last_entry(found) == ("an answer is heard", {"seconds": -1})
    assert found.witness.outcomes[0][0].startswith("Refuses the entry: Time does not run backward.")
    assert found.shift is None and "Nothing in the rules makes up" in found.why_no_shift


def test_an_option_that_only_the_second_version_has(against):
    found = against(RACE, {"1 through 6": "1 through 7"})
    assert (found.witness.sort, last_entry(found)) == ("refusal", ("the die is rolled", 7))


def test_a_breakdown_is_a_difference(against):
    found = against(RACE, {"pips is the pips": "pips is item (the pips) of [1, 2, 3, 4, 5]"})
    assert (found.witness.sort, last_entry(found)) == ("breakdown", ("the die is rolled", 6))


def test_other_wording_is_a_last_resort(against):
    wording = {"{mover} is at": "{mover} stands at"}
    assert against(RACE, wording).witness.sort == "wording"
    assert against(RACE, {**wording, "goal is 12": "goal is 13"}).witness.sort == "ending"


def test_other_advice_shows_in_the_shift_alone(against):
    found = against(RACE, {"choose run": "choose walk if Hare's place is 11\n        choose run"})
    assert found.differs and found.witness is None


def test_unrelated_rulesets_are_refused(tmp_path):
    with pytest.raises(rulec.RulecError, match="no input in common"):
        compared(load(tmp_path, RACE), load(tmp_path, QUIZ))


@pytest.mark.parametrize(
    ("before", "after", "clause"),
    [
        ("league@1.0", "league@1.1", "II-H"),
        ("league@1.1", "league@1.2", "II-I"),
        ("league@1.2", "league@1.3", "I-K"),
        ("league@1.3", "league@1.4", "I-J"),
        ("footee", "footee@draft", "T-"),
    ],
)
def test_each_amendment_is_told_from_the_version_before(before, after, clause, monkeypatch):
    monkeypatch.setattr(compare, "_SHRINKING_WORK", 0)
    found = compared(compiler.load(before), compiler.load(after), games=1)
    assert found.witness.clauses[0].startswith(clause)
    assert found.witness.outcomes[0] != found.witness.outcomes[1]


STRETCHING = """
clause 5 "Stretching"
    phase the stretch
    when the mover decides after stage main
        go to the stretch if the pace is run
    input the mover stretches
        during the stretch
        takes a number called lunges from 0 through 3, 0 by default
        chosen by the mover
    when the mover stretches
        go to the throw
    strategy for the mover stretches
        choose 2
"""
LANGUAGE_2 = "language 2\n" + RACE


@pytest.mark.parametrize("order", [1, -1])
def test_a_new_choice_whose_default_changes_nothing_is_no_difference(tmp_path, monkeypatch, order):
    monkeypatch.setattr(compare, "_SEARCH_GAMES", 30)
    versions = load(tmp_path, LANGUAGE_2), load(tmp_path, LANGUAGE_2, add=STRETCHING)
    found = compared(*versions[::order])
    assert found.searched == 30 and not found.differs


def test_a_new_choice_differs_by_what_comes_of_it(against):
    lunging = "go to the throw\n        add the lunges to the place of the mover"
    found = against(LANGUAGE_2, add=STRETCHING.replace("go to the throw", lunging))
    assert (found.witness.sort, found.witness.clauses) == ("result", ["5"])
    assert last_entry(found)[0] == "the mover stretches"


def test_a_new_choice_with_no_default_holds_an_old_game_up(against):
    found = against(LANGUAGE_2, add=STRETCHING.replace(", 0 by default", ""))
    assert found.witness.sort == "refusal"
    assert "does not take `the die is rolled`" in found.witness.outcomes[1][0]
