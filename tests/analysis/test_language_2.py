"""What the forms of language 2 mean, and what it lets pass."""

# ruff: noqa: E501

import textwrap

import pytest

from rulec import RulecError
from rulec.engine.facts import Fact
from rulec.engine.rulings import answering
from rulec.engine.run import fold
from tests import facades
from tests.reference.writing import SMALL_GAME, clause, compiled, failures


def game(rules, *more):
    return compiled(SMALL_GAME, *(f"language 2\n{x}" for x in (clause(rules), *more)))


def with_example(rules, example, *more):
    lines = textwrap.indent(example, "    ")
    return game(f'{textwrap.dedent(rules)}\nexample "It"\n{lines}', *more)


@pytest.mark.parametrize(
    "rule",
    [
        "x is the lead's rank plus 1 if the lead exists otherwise 0",
        "x is the lead exists and the lead's rank is at least 2",
        "x is the lead is nothing or the lead's rank is at least 2",
        "x is (the lead's rank or else 0) plus 1",
        "x is the lead's rank for certain plus 1",
        "x is the rank of (the lead for certain) plus 1",
        "x is\n    0 if the pile is empty\n    otherwise the pips of the first of the pile plus 1",
        "x is the rank of (the first of the suits with the highest score) plus 1",
        "x is the lead's rank plus 1 if the lead is in [clubs] otherwise 0",
        "the table is led if the lead exists\nx is the lead's rank plus 1 if the table is led otherwise 0",
        "x is the sum of the rank of ([the lead] whose rank exists)",
        'to go\n    refuse "No." if the lead is nothing\n    add 1 to the score of the lead',
        "to go\n    set the lead to clubs\n    add 1 to the score of the lead",
        "input a raise is made\n    at any time\n    only if the lead exists\n"
        "    takes a number if the pot is 0\nwhen a raise is made\n"
        "    add the number to the score of the lead if the pot is 0",
    ],
)
def test_a_value_that_is_known_to_be_there_draws_no_objection(rule):
    assert game(f"state the lead: suit or nothing\n{rule}").warnings == ()


def test_a_later_amendment_in_language_1_cannot_be_refused_for_what_it_does_to_language_2():
    base = SMALL_GAME, "language 2\n" + clause("the ante is 1\nthe stake is the ante plus 1")
    change = 'amendment 1.1 "A"\n    amend clause 2\n        replace: the ante is the first of the pips of the pile'
    assert len(compiled(*base, amendments=[change]).warnings) == 1
    with pytest.raises(RulecError, match="`the ante` may be nothing"):
        compiled(*base, amendments=[f"language 2\n{change}"])


def test_a_word_that_language_2_takes_is_still_a_name_in_language_1():
    change = 'draft amendment "A"\n    amend clause 1\n        add: column count is 3'
    assert "column count" in compiled(SMALL_GAME, drafts=[change]).ruleset.definition


WORTH = """
the worth of a chip is
    the chip's pips if the chip's pips is more than 0
    otherwise ask the dealer for a number "What is a blank worth?"
except that the worth of a chip is the worth of the chip times 2 if the chip's suit is hearts
when a chip is drawn
    add the worth of the chip to the pot
"""


def test_an_exception_overrides_the_value_with_the_exceptions_that_it_outranks():
    tip = "except that the worth of a chip is the worth of the chip plus 1 if the pot is 0, despite clause 2"
    chips = "[a chip with (suit: clubs, pips: 3), a chip with (suit: hearts, pips: 3)]"
    example = f"expect the worth of {chips} to be [4, 7]\nadd 1 to the pot\nexpect the worth of {chips} to be [3, 6]"
    assert failures(with_example(WORTH, example, clause(tip, "3"))) == []


def test_a_ruling_on_a_gap_outlasts_an_exception_that_uses_its_value():
    facts = [Fact("a chip is drawn", {"chip": {"suit": "hearts"}}, 1)]
    plain = game("\n".join(x for x in WORTH.split("\n") if "except" not in x))
    ruling = answering(fold(plain, facts), 5)
    assert fold(game(WORTH), facts, [ruling]).machine.state()["pot"] == 10
    assert len(game(WORTH).ruleset.gaps) == 1


def test_a_range_refuses_an_entry_and_stops_a_rule():
    played = facades.new_game(
        game("""
        state the lives: number from 0 through 3, starting at 3
        input a hit is taken
            at any time
            takes a number called damage, at least 1
        when a hit is taken
            subtract the damage from the lives
        """)
    )
    played.enter("a hit is taken", {"damage": 3})
    with pytest.raises(RulecError, match="The damage must be at least 1, and this is 0"):
        played.enter("a hit is taken", {"damage": 0})
    with pytest.raises(
        RulecError, match="`lives` must be from 0 through 3, and this would make it -1"
    ):
        played.enter("a hit is taken", {"damage": 1})


BET = """
input a bet is made
    {when}
    takes a number called stake from 0 through 2, 1 by default
    chosen by clubs
when a bet is made
    add the stake to the pot
"""
DRAW = "then a chip is drawn: (suit: clubs)\n"


def test_a_choice_comes_once_before_each_entry_of_its_input():
    example = (
        f"then a bet is made: 2\nexpect a refusal if a bet is made: 2\n{DRAW}{DRAW}"
        "expect the pot to be 3\nthen a bet is made\nexpect the pot to be 4"
    )
    assert failures(with_example(BET.format(when="before a chip is drawn"), example)) == []


def test_an_older_example_passes_a_new_phase_with_a_default():
    rules = BET.format(when="during the betting") + (
        "    go to the play\nphase the betting\nwhen a chip is drawn\n    go to the betting"
    )
    example = f"{DRAW}{DRAW}expect the game is in the play\nexpect the pot to be 2"
    assert failures(with_example(rules, example)) == []


SHOWN = (
    BET.format(when="during the play")
    + """
    announce "The pot is {the pot}."
strategy for a bet is made
    choose 2
strategy "wild" for a bet is made
    choose a random number in 1 through 2
report pots "Pots"
    pot: the pot
sheet
    column "stake": number
    for each row
        refuse "Too much." if the row's stake is more than 2
        then a bet is made: the row's stake
"""
)


@pytest.mark.parametrize(
    ("line", "failure"),
    [
        ('expect the announcement "is 3"', None),
        ('expect the announcement "is 1"', "The table is told: The pot is 3."),
        ('expect no announcement "is 1"', None),
        ('expect no announcement "pot"', "The table is told: The pot is 3."),
        ("expect a row of pots with (pot: 3)", None),
        ("expect a row of pots with (pot: 4)", "The report has (3)."),
        ("expect no row of pots with (pot: 3)", "The report has (3)."),
        ("expect a row with (stake: 2) to enter a bet is made: 2", None),
        ("expect a row with (stake: 2) to enter a bet is made: 1", "The row enters (2)."),
        ("expect a row with (stake: 2) to enter the player stops", "The row enters none."),
        ("expect a row with (stake: 3) to enter a bet is made", "Too much."),
        ("expect a refusal of a row with (stake: 3)", None),
        ("expect a refusal of a row with (stake: 2)", "The row is taken."),
        ("expect the strategy for a bet is made to choose 2", None),
        ('expect the strategy "wild" for a bet is made to choose 2', "It chooses (1)."),
    ],
)
def test_what_an_example_can_expect(line, failure):
    rules = with_example(
        SHOWN.replace("pot\n\n", "pot\n"), f"then a bet is made: 1\nthen a bet is made: 2\n{line}"
    )
    assert [failure in each for each in failures(rules)] == ([True] if failure else [])
