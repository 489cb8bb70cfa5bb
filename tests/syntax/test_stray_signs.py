"""A sign that the language lacks is the mistake reported, however its rule is laid out."""

import textwrap

import pytest

from rulec.diagnostics import Source
from rulec.syntax.parser import read_tree


def mistakes(rules):
    text = 'clause 1 "Pot"\n' + textwrap.indent(rules, "    ")
    return [
        (each.labels[0].span.text, each.message) for each in read_tree(Source("", text)).mistakes
    ]


@pytest.mark.parametrize(
    ("rules", "sign", "message"),
    [
        ("prize is 3\n    if the pot > 20", ">", "Rules say `>` in words."),
        ("prize is 3\n    if the pot is 20.", ".", "A rule has no full stop."),
        ("prize is 3\n    if the pot is 2 and \\\n        goal is 3", "\\", "The sign `\\`"),
        ("prize is 3\n    if the pot is 2\n        and goal = 3", "=", "Rules say `=` in words."),
        ("prize is 3\n    \x1b[32mif the pot is 20", "\x1b", "The sign U+001B"),
        ("prize is the pot\n    plus goal * 2", "*", "Rules say `*` in words."),
        ("prize is the pot\n    + goal", "+", "Rules say `+` in words."),
        ("prize is (the pot\n) * 2", "*", "Rules say `*` in words."),
        ("prize is (the pot\n~)", "~", "The sign `~`"),
        ("to pay\n    if goal is 1\n    and pot > 2\n        set pot to 0", ">", "Rules say `>`"),
        ('to pay\n    ask the dealer for a number\n        "How much?', '"', "This text has no"),
    ],
)
def test_a_stray_sign_in_a_continued_line(rules, sign, message):
    ((found, said),) = mistakes(rules)
    assert found == sign
    assert said.startswith(message)


def test_the_rules_after_a_stray_sign_are_still_read():
    found = mistakes('* a note\nprize is "a (big one\nfee is 2 + 2\ngoal is 100')
    assert [sign for sign, _ in found] == ["*", '"', "+"]


def test_a_line_that_is_only_indented_too_far_is_told_so():
    ((found, said),) = mistakes("prize is 3\n        fee is 2\n    goal is 100")
    assert found == "fee"
    assert said.startswith("This line is indented")
