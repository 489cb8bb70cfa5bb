"""Examples are told in words."""

import textwrap

import pytest

from rulec.book import compose
from rulec.book.document import Example, words_of

WORLD = """\
    add clause R-9 "Words"
        kind snail: Ada, Bo, "Top 3"
        record egg
            owners: list of snails
            spots: number
            cracked: yes or no
        state the laps of each snail: number
        state the winners: list of snails
        state the leader: snail or nothing
        state each snail may be asleep
        input an egg is laid
            at any time
            takes an egg
        to cheer for a number called rounds
            add the rounds to the spot
        example "It"
"""


@pytest.mark.parametrize(
    ("statements", "told"),
    [
        ("feed [Salt, Salt, Lettuce]", "Feed Salt (twice) and Lettuce."),
        ("cheer for 3", "Cheer for 3 rounds."),
        ("then a snack is eaten: Salt, -1", "A snack is eaten: Salt, slope −1."),
        (
            "then an egg is laid: (owners: [Ada], spots: 1, cracked: yes)",
            "An egg is laid (owner: Ada, 1 spot, cracked).",
        ),
        (
            "set the spot to 4\nmark Ada as asleep\ngo to the crawl",
            "Suppose the spot is 4 and Ada is asleep. Go on to the crawl.",
        ),
        ('expect the winners to be [Bo, "Top 3"]', "The winners are Bo and Top 3."),
        ("expect the winners to be []", "There are no winners."),
        ("expect the leader to be nothing", "There is no leader."),
        ("expect the laps of [Ada, Bo] to be [1, 2]", "The laps are 1 for Ada and 2 for Bo."),
        ("expect [the spot, Bo's laps] to be [1, 2]", "The spot is 1 and Bo's laps are 2."),
        ("expect Ada is not asleep", "Ada is not asleep."),
        ("expect a refusal if the flag drops", "It is not allowed that the flag drops."),
        (
            "expect a question under R-2\nthe dealer rules 4",
            "The dealer must rule, under R-2. The dealer's ruling is 4.",
        ),
        (
            "let egg be an egg with (spots: 2)\nlet prize be 5",
            "Take an egg (2 spots). Call 5 the prize.",
        ),
        (
            "for each snail in [Ada, Bo]\n    add 1 to the snail's laps",
            "For each snail among Ada and Bo, add 1 to the snail's laps.",
        ),
        (
            "if the spot is 0\n    cheer for 1\notherwise\n    cheer for 2 if Bo is asleep",
            "If the spot is 0, cheer for 1 round. Otherwise, if Bo is asleep, cheer for 2 rounds.",
        ),
    ],
)
def test_a_statement_becomes_a_sentence(statements, told, draft, book):
    draft(WORLD + textwrap.indent(f"{statements}\nexpect the spot to be 0", " " * 12))
    assert f"Test: It. {told} The spot is 0." in book("race@draft", "--logic").splitlines()


@pytest.mark.parametrize("name", ["league", "footee"])
def test_every_example_is_told_without_code_and_only_the_marked_are_printed(name, request):
    rules = request.getfixturevalue(name)
    told, printed = [], set()
    for section in compose.rulebook(rules, detail="machinery").walk():
        examples = [block for block in section.blocks if isinstance(block, Example)]
        printed |= {words_of(each.title) for each in examples if not each.is_extra}
        told += [words_of(example.text) for example in examples]
    assert len(told) == len(rules.ruleset.examples)
    assert printed == {each.name for each in rules.ruleset.examples if each.is_worked}
    assert [each for each in told if set(each) & set('[]"') or "expect " in each.lower()] == []


def test_the_league_puts_the_before_a_team(book):
    assert "Deal QB to the Bills, Jets and Dolphins." in book("league", "--logic")
