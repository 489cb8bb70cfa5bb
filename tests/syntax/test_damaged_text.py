"""Whatever is done to a rule file, it compiles or is refused with a message."""

import contextlib
import re

import pytest
from hypothesis import given, note, strategies

from rulec import RulecError
from rulec.codegen import Build
from rulec.diagnostics import Source
from rulec.engine.examples.running import run_examples
from rulec.engine.prose import prose_of
from rulec.syntax import keywords, read_tree
from tests.analysis.test_mistakes import SCORING
from tests.reference.generating import Writer
from tests.reference.lockstep import Lockstep, Stopped
from tests.reference.writing import SMALL_GAME, compiled, searching
from tests.syntax.test_as_typed import AMENDMENT, RULES

ODDITIES = [*'"{}|>#\\\t\n\0\x0c\x85\u2028²٣İ', "[]", "{}", '""', "0", "-1", "9" * 30, "2026-13-01"]
SHEET = """\
    sheet
        column "suit" or "kind" called sort: suit, required
        for each row
            then a chip is drawn: (suit: the row's sort) if the next row exists
    report scores "Scores", private
        for each suit
        suit: the suit
    show scores as slips, after the game
        group: suit
    always "the pot keeps" during the play
        remember the pot as the old pot
        the pot is the old pot
"""


def damaged(text, random):
    """One slip: a word or a line is lost, doubled, swapped for another or moved."""
    pattern = random.choice([r".*\n", r"[\w'-]+|.|\n", r"[\w'-]+|.|\n", r"\([^()\n]*\)|.|\n"])
    pieces = re.findall(pattern, text)
    longer = [place for place, piece in enumerate(pieces) if len(piece) > 1] or [0]
    place = random.choice(random.choice([longer, range(len(pieces))]))
    stranger = random.choice([pieces[random.choice(longer)]] * 2 + [random.choice(ODDITIES)])
    keyword = random.choice(sorted(keywords()))
    pieces[place] = random.choice(
        ["", stranger, stranger, keyword, f"{pieces[place]} {keyword}", "(nothing)", "([])"]
    )
    return "".join(pieces)


def try_out(*base, amendments=()):
    with contextlib.suppress(RulecError, Stopped):
        try:
            rules = compiled(*base, amendments=amendments)
        except RulecError as error:
            assert error.diagnostics
            assert all(each.hint and str(each).startswith("error") for each in error.diagnostics)
            return
        rules.loaded(Build.PLAIN)
        prose_of(rules)
        run_examples(rules)
        Lockstep(rules).compare_reports()


@searching(120)
@given(strategies.randoms(use_true_random=True))
def test_a_slip_in_written_rules(random):
    texts = random.choice([[RULES, AMENDMENT], [SMALL_GAME + SCORING + SHEET]])
    place = random.randrange(len(texts))
    texts = [*texts[:place], damaged(texts[place], random), *texts[place + 1 :]]
    note(texts[place])
    try_out(texts[0], amendments=texts[1:])


@searching(4)
@given(strategies.randoms(use_true_random=True))
def test_a_slip_in_random_rules(random):
    text = damaged(Writer(random).ruleset(), random)
    note(text)
    try_out(text)


@searching(50)
@given(strategies.text() | strategies.text(' \n\t"“\\{}|>#(),:a1-'))
def test_any_text(text):
    try_out(text)
    try_out(f"{SMALL_GAME}    {text}")


@pytest.mark.parametrize("operator", ["plus", "times", "or else", "and"])
def test_a_chain_longer_than_pythons_stack_is_told_as_a_chain(operator):
    chain = f" {operator} ".join(["2"] * 1_200)
    (mistake,) = read_tree(Source("", f'clause 1 ""\n    the fee is {chain}')).mistakes
    assert f"more than 64 deep, since each `{operator}` in a row is one level" in mistake.message
