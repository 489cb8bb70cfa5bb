"""What nobody reads in a simulation, or what is worked out early, still plays the same."""

import pytest

from rulec.runtime import LARGEST_NUMBER
from tests.reference.lockstep import Lockstep, Stopped
from tests.reference.writing import small_game

BELL = "input a bell rings\n    at any time\nwhen a bell rings\n    "
FEE = 'the fee is ask the dealer for a number "What is the fee?"\n'


@pytest.mark.parametrize(
    "rules",
    [
        FEE + BELL + 'announce "The fee is {the fee}."',
        FEE
        + 'the news is "{the fee}" if the pot is 0 otherwise "none"\n'
        + BELL
        + 'announce "{the news}"',
        FEE
        + "the prize starts at 1\n    adjusted for fees\n"
        + 'adjust the prize for fees as "fee {the fee}": add 2\n'
        + BELL
        + "set the pot to the prize",
    ],
    ids=["announcement", "inside a definition", "label"],
)
def test_a_gap_in_a_text_is_met_by_every_build(rules):
    lockstep = Lockstep(small_game(rules))
    lockstep.enter("a bell rings", ())
    assert [each[0] for each in lockstep.questions] == ["fee"]


@pytest.mark.parametrize(
    "statement",
    [
        'announce "{1 divided by the pot rounded up}"',
        f"set the pot to (the pot plus {LARGEST_NUMBER}) plus 1",
        f"add 2 to the pot\n    add {LARGEST_NUMBER} to the pot\n    add the pot to the pot",
    ],
)
def test_a_fault_stops_every_build(statement):
    with pytest.raises(Stopped, match="fault"):
        Lockstep(small_game(BELL + statement)).enter("a bell rings", ())


def test_a_list_of_a_tables_keys_is_an_ordinary_list_once_it_is_chosen():
    rules = small_game(
        "table tolls\n    | gate: text | toll: number |\n    | North Gate | 2 |\n"
        'state the gate name: text, starting at "north gate"\n'
        f"{BELL}add 1 to the pot if the gate name is in the tolls\n"
        "    add 10 to the pot if the gate name is in (the tolls if 1 is 1 otherwise [])"
    )
    lockstep = Lockstep(rules)
    lockstep.enter("a bell rings", ())
    assert lockstep.interpreted.game.state["pot"] == 1
