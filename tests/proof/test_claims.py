"""What is proved, refuted and left unknown, and how that is told."""

import json
import sys
from pathlib import Path

import pytest

from rulec import compiler, ir
from rulec.proof.definitions import DefinitionProver, open_gaps
from rulec.proof.one_version import opened_claims
from rulec.proof.proving import compared, judge_one
from rulec.proof.solving.cases import Bench
from rulec.proof.solving.rehearsal import program_of
from rulec.proof.symbolic import solver
from tests.checking.toys import QUIZ, QUIZ_GENERATOR
from tests.mutation.proofs import verdicts
from tests.reference.writing import SMALL_GAME, clause, compiled, small_game

NUMBERS = "the worth of (a number called x, a number called y) is "
CHIP = "the worth of a chip is "


def claims_of(rules, ids=None):
    """The claims about the definitions, each taken alone."""
    if ids is None:
        return [x.claim for x in opened_claims(rules) if x.site.id in rules.ruleset.definition]
    program = program_of(rules)
    provers = (
        DefinitionProver(program, program.ruleset.definition[x], Bench([rules])) for x in ids
    )
    return [x.claim for each in provers for x in each.claims(ir.Footprints(program.ruleset))]


def claims_between(one, other):
    return [x.claim for x in compared(one, other) if x.site.id in other.ruleset.definition]


def only(kind, rules):
    (claim,) = [each for each in claims_of(small_game(rules)) if each.kind == kind]
    return claim


def between(one, other):
    return claims_between(small_game(one), small_game(other))[-1]


def test_the_leagues_third_autograph_is_a_gap_until_it_is_proved_closed(league):
    first = compiler.load("league@1.0")
    before, after = (claims_of(each, ["value of a card"])[0] for each in (first, league))
    assert (before.kind, before.clause, before.definition) == ("gap", "II-I", "the value of a card")
    assert (before.verdict, before.example) == ("counterexample", "a card with (autographs: 3)")
    assert (
        after.verdict == "proved" and "the autographs of a card is at least 0" in after.assumptions
    )
    assert "value of a card" not in [each.id for each, _, _ in open_gaps(league)]


@pytest.mark.long
def test_the_reach_of_an_amendment_is_told_in_the_games_words():
    claims = claims_between(compiler.load("league@1.1"), compiler.load("league@1.2"))
    (claim,) = [each for each in claims if each.verdict != "proved"]
    assert (claim.region, claim.is_region_exact) == (
        "only for a card with three or more autographs",
        True,
    )
    assert claim.outcome.endswith(
        "worth? Under version 1.2, a card with three autographs scores 21 points."
    )


@pytest.mark.parametrize(
    ("one", "other", "example"),
    [
        (NUMBERS + "x", NUMBERS + "0 if x is 48172639475 otherwise x", "x 48172639475 and y 0"),
        (
            NUMBERS + "x",
            NUMBERS + "y if x times 7 plus y is 911 and y is 1 otherwise x",
            "x 130 and y 1",
        ),
        (
            NUMBERS + "x divided by 2 rounded down",
            NUMBERS + "x divided by 2 rounded toward zero",
            "x -1 and y 0",
        ),
        (CHIP + "0", CHIP + "1 if the number of the pile is 450 otherwise 0", "… 450 in all]"),
        (
            CHIP + "0",
            CHIP + "1 if the number of the pile whose pips is 3 is 9 otherwise 0",
            "… 9 in all]",
        ),
        (
            CHIP + "0",
            CHIP + "1 if the score of the chip's suit is -77 and hearts is trump otherwise 0",
            "is -77",
        ),
        (
            "the worth of a text is 1",
            'the worth of a text is 2 if the plain spelling of the text is "zq9" otherwise 1',
            '"zq9"',
        ),
        (
            "the worth of a date is 1",
            "the worth of a date is 2 if the date plus 1 is 2031-03-01 otherwise 1",
            "2031-02-28",
        ),
        ('the worth of a suit is "{suit}!"', 'the worth of a suit is "clubs!"', "hearts"),
        (
            "the worth of a list of numbers called all is no",
            "the worth of a list of numbers called all is every n in [1, 2, 3, 4, 5, 6] is in all",
            "[",
        ),
    ],
)
def test_a_needle_is_found(one, other, example):
    claim = between(one, other)
    assert claim.verdict == "counterexample" and example in claim.example


@pytest.mark.parametrize(
    ("one", "other", "bound"),
    [
        (NUMBERS + "(x plus y) times 2", NUMBERS + "y plus x plus x plus y", None),
        (NUMBERS + "x but at least y", NUMBERS + "y if y is more than x otherwise x", None),
        (
            CHIP + "the rank of the chip's suit",
            CHIP + "2 if the chip's suit is hearts otherwise 1",
            None,
        ),
        (CHIP + "the pile is empty", CHIP + "the number of the pile is 0", None),
        (CHIP + "the chip is in the pile", CHIP + "some x in the pile is the chip", None),
        (
            CHIP + "the number of the pile whose pips is 3",
            CHIP + "the number of the pile whose pips is in [3]",
            4,
        ),
    ],
)
def test_a_rewording_is_proved_the_same(one, other, bound):
    claim = between(one, other)
    assert (claim.verdict, claim.list_bound, claim.is_rewritten) == ("proved", bound, True)
    assert any("no list" in each for each in claim.assumptions) == bool(bound)


@pytest.mark.parametrize(
    ("other", "why"),
    [
        (
            "1 if the number of the pile whose pips is 3 is 300 otherwise 0",
            "a longer one could matter",
        ),
        ("1 if the number of the pile is 90000 otherwise 0", "did not hold on the real machine"),
        ("1 if a 1 in 2 chance otherwise 0", "it uses chance"),
        ("no", "the type of its value has changed"),
    ],
)
def test_what_is_out_of_reach_is_unknown_and_never_proved(other, why):
    claim = between(CHIP + "0", CHIP + other)
    assert claim.verdict == "unknown" and why in claim.why_unknown


@pytest.mark.parametrize(("size", "verdict"), [("3", "proved"), ("the pot", "counterexample")])
def test_a_range_is_relied_on_only_if_no_rule_can_break_it(size, verdict):
    rules = f"""record bet\n    size: number, at least 0\nthe fee of a bet is {{}}
when a chip is drawn\n    add the fee of a bet with (size: {size}) to the pot"""
    fees = "the bet's size", "the bet's size but at least 0"
    assert between(*map(rules.format, fees)).verdict == verdict


def test_a_spent_budget_and_a_missing_solver_are_unknown(monkeypatch):
    cubes = (
        "1 if x times x times x plus y times y times y is 33 times x times y plus 77 otherwise 0"
    )
    monkeypatch.setattr(solver, "_EFFORT", 2_000)
    assert "budget" in between(NUMBERS + "0", NUMBERS + cubes).why_unknown
    monkeypatch.setitem(sys.modules, "z3", None)
    assert "does not load" in between(NUMBERS + "x", NUMBERS + "y").why_unknown


def test_exceptions_clash_unless_one_outranks_or_they_agree():
    rules = f"{CHIP}1\nexcept that {CHIP}2 if the chip's pips is at least 9\n"
    other = f"except that {CHIP}{{}} if the chip's pips is at most 9 and the pot is 3"
    found = only("clash", rules + other.format(5))
    assert found.example == "a chip with (suit: clubs, pips: 9), while the pot is 3"
    assert found.outcome == "Clause 2 says 2; 2 says 5."
    assert only("clash", rules + other.format("the pot minus 1")).verdict == "proved"
    ranked = compiled(
        SMALL_GAME, clause(rules), clause(other.format(5) + ", despite clause 2", "3")
    )
    assert [each.verdict for each in claims_of(ranked) if each.kind == "clash"] == ["proved"]


@pytest.mark.parametrize(
    ("logic", "example"),
    [
        ("60 divided by (x minus 8642) rounded up", "x 8642 and y 0"),
        ("item x of [1, 2] if x is at least 1 and x is at most 3 otherwise 0", "x 3 and y 0"),
        ("x times 200000000000000000", "x 6 and y 0"),
        ("x divided by y rounded up if y is not 0 otherwise x times y plus 1", None),
    ],
)
def test_a_fault_is_found_or_ruled_out(logic, example):
    claim = only("fault", NUMBERS + logic)
    assert claim.example.replace("-6", "6") == example if example else claim.verdict == "proved"


def test_a_case_that_an_earlier_one_hides_never_applies():
    cases = "\n    1 if x is more than 3\n    2 if x is more than 5\n    otherwise 3"
    dead = [x for x in claims_of(small_game(NUMBERS + cases)) if x.kind == "dead"]
    assert [each.rules for each in dead if each.verdict == "proved"] == [("2 if x is more than 5",)]
    assert [each.verdict for each in dead].count("counterexample") == 2


def test_a_gap_is_open_if_any_answer_to_another_question_leads_there():
    rules = (
        'the fee of a chip is ask the dealer to choose from [1, 2] "Which?"\n'
        f"{CHIP}\n    0 if the chip's fee is less than {{}}\n"
        '    otherwise ask the dealer for a number "What?"'
    )
    gaps = [[x.id for x, _, _ in open_gaps(small_game(rules.format(n)))] for n in (2, 3)]
    assert gaps == [["fee of a chip", "worth of a chip"], ["fee of a chip"]]


def test_a_counterexample_says_whether_a_game_reaches_it():
    more = "    the pace of a number is 60 divided by the number rounded down\n"
    rules = compiled(QUIZ + more + QUIZ_GENERATOR)
    found = {x.kind: x for x in (each.claim for each in judge_one(rules)) if x.games_searched}
    assert found["gap"].reached and found["gap"].game.endswith("of seed 0")
    assert found["fault"].verdict == "counterexample" and not found["fault"].reached


def test_no_mutant_that_the_tests_catch_is_proved_the_same(example):
    found = list(verdicts(example("yahtzee"), 2, every=2))
    assert {"definition", "when"} <= {mutant.rule.node.kind for mutant, _, _ in found}
    assert not any(is_caught for _, _, is_caught in found)
    assert sum(is_same for _, is_same, _ in found) < len(found) / 5


CLASHING = """\
draft amendment "Quick" under 1
    > Why.
    amend clause 1
        except that the worth of an answer is 2 if the answer's seconds is at most 3
        except that the worth of an answer is 4 if the answer's seconds is 3 and the total is 7777
        example "Quick"
            expect the worth of an answer with (seconds: 1) to be 2
"""


def test_the_commands_tell_of_a_clash_that_no_game_meets(cli, monkeypatch):
    monkeypatch.setattr("rulec.checking.suite._USUAL_GAMES", 2)
    Path("rulesets/quiz/amendments").mkdir(parents=True)
    Path("rulesets/quiz/quiz.rules").write_text(QUIZ + QUIZ_GENERATOR)
    assert cli("prove", "quiz").exit_code == cli("adopt", "quiz").exit_code == 0
    Path("rulesets/quiz/amendments/draft-quick.rules").write_text(CLASHING)
    result = cli("prove", "quiz@draft", "--json")
    (clash,) = [each for each in json.loads(result.stdout)["claims"] if each["kind"] == "clash"]
    assert "total is 7777" in clash["example"] and result.exit_code == clash["reached"]
    told = cli("prove", "quiz", "quiz@draft")
    assert told.exit_code == 0 and "only for an answer with three or fewer seconds" in told.stdout
    compared = cli("compare", "quiz", "quiz@draft", "--games", 5, "--jobs", 1).stdout
    assert "Not proved the same: the worth of an answer and clause 1's rule" in compared
    review = json.loads(cli("adopt", "quiz", "--preview", "--json").stdout)
    (note,) = [each for each in review["findings"] if " disagree about" in each["text"]]
    assert not note["stops"] and "about the worth of an answer" in note["text"]
    assert "no definition in common" in cli("prove", "quiz", "footee").stderr
