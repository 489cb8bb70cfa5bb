"""What the language reference says of expressions, worked out by hand."""

import pytest

from tests.reference.writing import failures, small_game

RULES = """
table words
    | word: text | worth: number |
    | Crème Egg  | 3             |
state the lead: suit or nothing
state the tally of each text: number, starting at 5
the nobody is the first of the pile
the label of a suit is "apple" if the suit is clubs otherwise "Zebra"

the toll starts at 7
    adjusted for weather, limits
adjust the toll for limits: keep it at most 5
adjust the toll for limits: keep it at least 6
adjust the toll for limits: add 100 if no
the fee starts at 7
    adjusted for weather, limits
adjust the fee for limits: add 10
adjust the fee for weather: halve it
adjust the fee for weather: subtract 16

a suit is outranked if no
except that a suit is outranked if the suit is clubs
the rivals of a suit is [the suit]
except that the rivals of a suit called own are (the suits where the suit is not the own) if yes
"""
VALUES = {
    "2 plus 3 times 4 minus 1": "13",
    "-7 divided by 2 rounded down": "-4",
    "-7 divided by 2 rounded up": "-3",
    "-7 divided by 2 rounded toward zero": "-3",
    "the remainder of (-7, 3)": "2",
    "9 plus 9 but at most 10 but at least 2": "10",
    "2026-12-31 plus 1": "2027-01-01",
    "the weekday of 2026-12-25": '"Friday"',
    'the public holiday of (2026-12-25, "US")': '"Christmas Day"',
    "3 through 2": "[]",
    "[1, 2, 1] without 1": "[2]",
    "the distinct values of [2, 1, 2]": "[2, 1]",
    "the place of (hearts, the suits)": "2",
    "item 2 of [5, 6]": "6",
    "the highest of (3 through 2)": "nothing",
    "the sum of (3 through 2)": "0",
    "the number of the suits whose rank is 2": "1",
    "the rank of the suits": "[1, 2]",
    "the suits sorted by label": "[clubs, hearts]",
    "the suits with the highest label": "[hearts]",
    "[clubs, hearts, clubs] with the lowest rank": "[clubs, clubs]",
    "the suit's rank times 2 for each suit where the suit is not clubs": "[4]",
    "the rank of the suit of the nobody": "nothing",
    "the lead is trump": "no",
    "the lead is not trump": "yes",
    "the lead or else hearts": "hearts",
    "every chip in the pile is the nobody": "yes",
    "some chip in the pile is the nobody": "no",
    'the worth of "creme-egg"': "3",
    'the worth of "bun"': "nothing",
    '"CREME EGG" is in the words': "yes",
    '"CREME EGG" is "Crème Egg"': "no",
    '"Cups!" read as a suit': "hearts",
    'the tally of "new"': "5",
    '"{1} point(s), {2} point(s)"': '"1 point, 2 points"',
    '"{[1, 2, 3]}; {the choice of [1, 2]}; {the pile}; {the lead}"': (
        '"1, 2 and 3; 1 or 2; none; nothing"'
    ),
    "the toll": "5",
    "the fee": "6",
    "the suits that are outranked": "[clubs]",
    "the rivals of clubs": "[hearts]",
}


def test_values():
    examples = (
        f'example "{place}"\n    expect ({actual}) to be {expected}\n'
        for place, (actual, expected) in enumerate(VALUES.items())
    )
    assert failures(small_game(RULES + "".join(examples))) == []


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        ("add the pips of the nobody to the pot", "`the pips of the nobody` is nothing here"),
        ("set the pot to item 3 of [1, 2]", "no item 3 in a list of 2"),
        ("set the pot to 1 divided by the pot rounded up", "divided by 0"),
        ("remove a chip with (suit: clubs) from the pile", "cannot be removed"),
    ],
)
def test_faults(statement, cause):
    example = f'example "It"\n    {statement}\n    expect yes'
    (failure,) = failures(small_game(RULES + example))
    assert cause in failure


def test_stages_run_in_order_and_in_the_phase_that_the_event_began_in():
    rules = """
        phase the break
        state the steps: list of numbers
        input a bell rings
            during the play, the break
            in stages early, late
        when a bell rings during the play after stage late
            add 4 to the steps
        when a bell rings before stage late
            add 3 to the steps
        when a bell rings during the break at stage late
            end the game
        when a bell rings at stage early
            go to the break
            add [1, 2] to the steps
        example "One ring"
            then a bell rings
            expect the steps to be [1, 2, 3, 4]
            expect the game is in the break
    """
    assert failures(small_game(rules)) == []
