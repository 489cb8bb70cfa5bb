"""Amendments to one member of a rule, and to the headings."""

# ruff: noqa: E501

import textwrap

import pytest

from rulec.engine.run import fold
from rulec.versions import assemble
from rulec.versions.diff import clause_changes
from tests.reference.writing import SMALL_GAME, clause, compiled, failures

RULES = """
the value of a chip is
    9 if the chip's pips is 9
    otherwise 1
the toll is 2
the prize starts at 10
    adjusted for luck, limits
adjust the prize for limits: keep it at most 12
when a chip is drawn
    add the value of the chip to the pot
    if the pot is more than 50
        announce "Rich."
    otherwise
        announce "Poor."
input a bet is made
    at any time
    takes a number called stake
    takes a text called remark, optional
when a bet is made
    add the stake to the pot
report pots "Pots"
    pot: the pot
    size: the number of the pile
sheet
    column "suit": suit
    column "note": text
    for each row
        then a chip is drawn: a chip with (suit: the row's suit)
example "Old"
    then a bet is made: 2, "hi"
    expect the pot to be 2
"""


def amended(changes, example="expect the pot to be 0"):
    body = f'{textwrap.dedent(changes).strip()}\nexample "New"\n{textwrap.indent(example, "    ")}'
    draft = f'language 2\ndraft amendment "A"\n{textwrap.indent(body, "    ")}\n'
    return compiled(SMALL_GAME, 'part B "Bets"\n' + clause(RULES), drafts=[draft])


NINE = "the value of a chip with (suit: clubs, pips: 9)"
DRAW = "then a chip is drawn: (suit: clubs)\n"
EDITS = {
    "add to the value of a chip: 5 if the chip's suit is clubs": f"expect {NINE} to be 5",
    "add to the value, last: 5 if the chip's suit is clubs": f"expect {NINE} to be 9",
    "replace in the value of a chip: 8 if the chip's pips is 9": f"expect {NINE} to be 8",
    'replace in the value, at "9 if": 7 if the chip\'s pips is at least 8': f"expect {NINE} to be 7",
    'repeal from the value of a chip: "if the chip\'s pips is 9"': f"expect {NINE} to be 1",
    "add to the toll: 0 if the pot is 0": "expect the toll to be 0\nadd 1 to the pot\nexpect the toll to be 2",
    "add to the prize: stage tips, after limits\namend clause 2\n    adjust the prize for tips: add 5": "expect the prize to be 15",
    "add to the prize: stage tips, before limits\namend clause 2\n    adjust the prize for tips: add 5": "expect the prize to be 12",
    "add to input a chip is drawn: stage doubling, after main\namend clause 2\n    when a chip is drawn at stage doubling\n        add the pot to the pot": f"{DRAW}expect the pot to be 2",
    'add to input a bet is made: takes a number called odds, 3 by default\nreplace in "when a bet is made": add the stake times the odds to the pot\nreplace in example "Old": expect the pot to be 6': 'then a bet is made: 2, "", 4\nexpect the pot to be 8',
    'repeal from input a bet is made: "remark"\nreplace in example "Old": then a bet is made: 2': "then a bet is made: 3\nexpect the pot to be 3",
    "replace in input a bet is made: takes a number called stake, at most 5": "expect a refusal if a bet is made: 6",
    'add to "when a bet is made":\n    if the stake is 7\n        add 1 to the pot\n    otherwise\n        add 0 to the pot\n    announce "Bet."': "then a bet is made: 7\nexpect the pot to be 8",
    'repeal from "when a chip":\n    "add the value"\nreplace in "when a chip", at "announce Poor": announce "Broke."': f'{DRAW}expect the announcement "Broke"',
    "add to report pots: toll: the toll": "expect a row of pots with (toll: 2, pot: 0)",
    "replace in report pots\n    pot: the pot plus 1\n    size: 7": "expect a row of pots with (pot: 1, size: 7)",
    'add to "when a chip is drawn", after "announce \\"Poor.\\"": add 4 to the pot': f"{DRAW}expect the pot to be 5",
    "amend clause 1\n    add: weight: number": 'expect a row with (suit: clubs, weight: 3) to enter a chip is drawn: (suit: clubs, weight: 3)',
    'add to the sheet: column "spots" called pips: number': 'expect a row with (suit: clubs, pips: 3) to enter a chip is drawn: (suit: clubs, pips: 3)',
    'add to the sheet: refuse "No notes." if the row\'s note is not ""': 'expect a refusal of a row with (suit: clubs, note: "x")',
}  # fmt: skip


@pytest.mark.parametrize("changes", EDITS, ids=lambda text: text[:40])
def test_an_edit_plays_as_its_rule_written_out_does(changes):
    rules = amended(changes, EDITS[changes])
    assert failures(rules) == []
    clauses = [
        f'clause {each.id} "C"\n' + textwrap.indent("\n".join(x.source for x in each.logic), "    ")
        for each in rules.ruleset.clauses
    ]
    if "stage doubling" not in changes and "weight" not in changes:
        restated = compiled('language 2\nruleset chips "C" version 1.0\n' + "\n".join(clauses))
        assert failures(restated) == []


def test_removed_members_are_gone():
    changes = """
        repeal from record chip: "pips"
        repeal from the value: "9"
        repeal from report pots: "size"
        repeal from the sheet: "note"
        repeal from the prize: "stage luck"
    """
    ruleset = amended(changes).ruleset
    assert [each.name for each in ruleset.record["chip"].fields] == ["suit"]
    assert [each.name for each in ruleset.report["pots"].columns] == ["pot"]
    assert [each.name for each in ruleset.sheet.columns] == ["suit"]
    assert ruleset.definition["prize"].stages == ("limits",)


def test_only_the_new_member_is_cited_and_shown_as_changed():
    rules = amended("add to the value of a chip: 5 if the chip's suit is clubs")
    cases = rules.ruleset.definition["value of a chip"].cases
    assert [each.origin.citation for each in cases] == ["2, as drafted", "2", "2"]
    before = assemble(compiled(*(each.text for each in rules.texts.base)).texts)
    (change,) = clause_changes(before, assemble(rules.texts))
    assert [line for line in change.logic[0].lines() if line[0] != " "] == [
        "+     5 if the chip's suit is clubs"
    ]


def test_headings_are_renamed_and_a_part_is_repealed():
    rules = amended(
        'rename the chips to "Chips Ahoy"\nrename part B "Wagers"\nrename clause 1 "Play"'
    )
    ruleset = rules.ruleset
    titles = ruleset.name, ruleset.title, ruleset.parts[0].title, ruleset.clause["1"].title
    assert titles == ("chips", "Chips Ahoy", "Wagers", "Play")
    rules = amended("repeal part B")
    assert (list(rules.ruleset.clause), rules.ruleset.parts) == (["1"], ())
    assert fold(rules, []).accepts("a chip is drawn")


def test_the_fingerprint_follows_what_is_said_and_not_how_it_is_laid_out():
    def fingerprint(text):
        return compiled(text).ruleset.fingerprint

    spaced = SMALL_GAME.replace("| 1            |", "|1|").replace(
        "until someone", "until\n    >  someone"
    )
    spaced = spaced.replace(
        "    state the pot: number", "    # A note.\n\n    STATE the pot:number"
    )
    changes = [
        ("| 2 ", "| 3 "),
        ("someone", "anyone"),
        ('"Chips"', '"Chops"'),
        ("pips: number", "pips: text"),
    ]
    assert fingerprint(spaced) == fingerprint(SMALL_GAME)
    assert len({fingerprint(SMALL_GAME.replace(*each)) for each in [*changes, ("", "")]}) == 5
