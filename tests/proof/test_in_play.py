"""Claims about rules as games run them: by induction, or by a game from the start."""

import json
import random
import shutil
from pathlib import Path

import pytest

from rulec import compiler
from rulec.checking.plans import series_of_plans
from rulec.checking.transcript import facts_in, rulings_in
from rulec.engine.run import RulesFault, fold
from rulec.proof import subjects, wording
from rulec.proof.in_play import PlayProver
from rulec.proof.one_version import opened_claims, settled_in_play, unproved_alone
from rulec.proof.proving import judge_one, judge_two
from rulec.proof.solving import induction, sampling
from rulec.proof.solving.rehearsal import program_of
from rulec.proof.solving.roots import roots_of
from rulec.proof.walks import Walk
from tests.reference.generating import Writer, made_up
from tests.reference.writing import DEPTH, clause, compiled

ROOT = Path(__file__).parents[2]
MISTAKES = ROOT.parent / "shared/cases/mistakes"

DICE = """\
ruleset dice "Dice" version 1.0

clause 1 "The game"
    > A die is thrown twelve times.

    phase the play
    the game starts in the play
    state the throws: list of numbers
    state the turns: number
    state the total: number
    input a die is thrown
        during the play
        takes a number called pips from 1 through 6
        left to chance
        in stages counting, scoring, ending
    when a die is thrown at stage counting
        add the pips to the throws
        add 1 to the turns
    when a die is thrown at stage ending
        end the game if the turns is 12
    report result "Result"
        total: the total
"""
SCORING = "when a die is thrown at stage scoring\n    "
NEEDLE = SCORING + "add 60 divided by ((the sum of the throws) minus 72) rounded down to the total"


def dice(rules):
    return compiled(DICE, clause(rules))


def about(rules, kind="fault", clause="2"):
    found = [x for x in judge_one(dice(rules)) if (x.claim.kind, x.claim.clause) == (kind, clause)]
    assert found
    return found


@pytest.mark.parametrize(
    "rules",
    [
        "the prize of a number is item (the number) of [1, 2, 3, 4, 5, 9]\n"
        f"{SCORING}add the prize of the pips to the total",
        f"{SCORING}add 60 divided by the turns rounded down to the total",
        f"{SCORING}remove the pips from the throws",
        f"{SCORING}add (the last of the throws) for certain to the total",
        f"state the lives: number, at least 0, starting at 3\n"
        f"{SCORING}subtract 1 from the lives if the lives is more than 0",
        f"{SCORING}for each n in the throws\n        add 6 divided by n rounded down to the total",
        'always "all": the number of the throws is the turns\n'
        f"{SCORING}add item (the turns) of the throws to the total",
    ],
    ids=[
        "a caller's die",
        "an inferred count",
        "an item",
        "a last",
        "a range",
        "each item",
        "an always",
    ],
)
def test_a_fault_that_no_game_has_is_proved_impossible(rules):
    for each in about(rules):
        assert (each.claim.verdict, each.claim.list_bound) == ("proved", None)


@pytest.mark.parametrize(
    ("rules", "cause", "entries"),
    [
        (f"{SCORING}add item (the pips) of [1, 2, 3, 4, 5] to the total", "no item 6", 1),
        (f"{SCORING}remove 4 from the throws", "4", 1),
        (
            f"{SCORING}let n be 6 divided by (the turns minus 3) rounded down\n"
            "    add n to the total",
            "0",
            3,
        ),
        (
            f"state the lives: number, at least 0, starting at 3\n"
            f"{SCORING}subtract 1 from the lives",
            "at least 0",
            4,
        ),
        (f"{SCORING}set the total to (the total plus 9) times 99999", "", 4),
        (NEEDLE, "0", 12),
    ],
    ids=["an item", "a removal", "a let", "a range", "an overflow", "twelve sixes"],
)
def test_a_fault_comes_with_a_game_from_the_start(rules, cause, entries):
    (found,) = about(rules)
    assert found.claim.is_mistake and cause in found.claim.outcome
    assert len(facts_in(found.steps)) == entries
    with pytest.raises(RulesFault):
        fold(dice(rules), facts_in(found.steps), rulings_in(found.steps))


def test_a_case_that_no_game_has_is_neither_a_fault_nor_proved():
    (found,) = about(NEEDLE.replace("72", "73"))
    claim, told = (
        found.claim,
        " ".join([wording.headline(found.claim), *wording.details(found.claim)]),
    )
    assert claim.verdict != "proved" and not claim.reached and not claim.is_mistake
    assert told.startswith("Not settled") and "No game was found" in told


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [
        (": the number of the throws is the turns", "proved"),
        (" at the end: the turns is 12", "proved"),
        (": the turns is at least 1", "proved"),
        (": the total is the sum of the throws", "proved"),
        (
            "\n    remember the total as the earlier\n    the total is more than the earlier",
            "proved",
        ),
        (": the total is at most 70", "reached"),
        (": the number of (each n in the throws where n is 2) is less than 11", "reached"),
        (": the total is at most 72", "open"),
    ],
)
def test_an_always_is_proved_by_induction_or_broken_by_a_game(claim, verdict):
    (found,) = about(f'{SCORING}add the pips to the total\nalways "so"{claim}', "always")
    told = (
        "proved"
        if found.claim.verdict == "proved"
        else "reached"
        if found.claim.reached
        else "open"
    )
    assert (found.claim.definition, told) == ("so", verdict)


def test_a_prompt_a_report_and_a_draw_have_claims_of_their_own():
    rules = """\
report mean "Mean"
    mean: the total divided by the turns rounded down
input a throw is recalled
    during the play
    takes a number called pips from the throws, asked as "Not {item 2 of the throws}?"
    left to chance
    can wait"""
    broken = {x.claim.id.split()[0] for x in about(rules) if x.claim.is_mistake}
    assert broken == {"report", "prompt", "advice"}


def test_a_rule_that_can_never_run_is_told():
    rules = """\
input a rest is taken
    during the play
    only if the turns is less than 0
when a rest is taken
    add 1 to the total"""
    assert [each.claim.verdict for each in about(rules, "dead")] == ["proved"]


def same(one, other):
    found = [x.claim for x in judge_two(dice(one), dice(other)) if x.claim.clause == "2"]
    return [each for each in found if each.kind == "same"]


@pytest.mark.parametrize(
    ("other", "is_by_induction"),
    [
        ("set the total to the pips plus the total", False),
        ("add 1 to the total\n    add the pips minus 1 to the total", False),
        ("add (the last of the throws) for certain to the total", False),
        ("add the pips to the total if the turns is more than 0", True),
    ],
)
def test_a_rewritten_rule_is_proved_the_same(other, is_by_induction):
    (claim,) = same(f"{SCORING}add the pips to the total", SCORING + other)
    assert claim.definition == "when a die is thrown at stage scoring"
    assert (claim.verdict, claim.is_rewritten, claim.is_by_induction) == (
        "proved",
        True,
        is_by_induction,
    )


@pytest.mark.parametrize(
    ("other", "region", "outcome"),
    [
        ("add the pips but at most 4 to the total", "5 or 6", "the total is 4, not 5"),
        ('add the pips to the total\n    announce "Six!" if the pips is 6', "6", "it says “Six!”"),
        ('refuse "No." if the pips is 1\n    add the pips to the total', "1", "it is refused"),
        ("add the pips to the total\n    end the game if the total is 50", "", "the game ends"),
        (
            "add the pips to the total\n    add 1 to the total if the sum of the throws is 72",
            "",
            "not",
        ),
    ],
)
def test_a_rule_that_differs_has_its_region_and_its_game(other, region, outcome):
    (claim,) = same(f"{SCORING}add the pips to the total", SCORING + other)
    assert claim.verdict == "counterexample" and claim.reached
    assert region in (claim.region or "") and outcome in claim.outcome


def test_sums_of_lists_of_any_length_are_not_taken_for_the_same():
    rule = (
        SCORING
        + "set the total to (the sum of the throws) divided by {} rounded down if the turns is 12"
    )
    (claim,) = same(rule.format(12), rule.format(16))
    assert claim.reached


def test_a_rule_that_one_version_lacks_is_never_the_same():
    idle = "state the rest: number"
    for pair in (
        (idle, f"{idle}\n{SCORING}add 0 to the rest"),
        (SCORING + "add 1 to the total", idle),
    ):
        (claim,) = same(*pair)
        assert claim.verdict != "proved"


def test_a_change_of_order_is_never_the_same():
    rules = clause(f"{SCORING}add the turns to the total")
    swapped = DICE.replace("counting, scoring", "scoring, counting")
    claims = [x.claim for x in judge_two(compiled(DICE, rules), compiled(swapped, rules))]
    assert [x.verdict == "proved" for x in claims] == [False, False, True]


def test_nothing_that_is_proved_of_a_random_ruleset_fails_in_its_games(monkeypatch):
    """The guesses are not tried in games first, so the solver alone must refute the wrong ones."""
    monkeypatch.setattr(induction, "unrefuted", lambda _, guesses: [set(x.phases) for x in guesses])
    checked = 0
    for seed in range(3 * DEPTH):
        rules = made_up(Writer(random.Random(seed)).texts())
        known = induction.invariants_of(rules)
        assert sampling.unrefuted(rules, known) == [each.phases for each in known], seed
        opened = [x for x in opened_claims(rules) if x.claim.kind != "dead"]
        settled = settled_in_play(rules, known, [x for x in opened if x.is_open])
        proved = {x.site for x in (*opened, *settled) if not (x.is_open or x.claim.list_bound)}
        observers = [x for x in roots_of(program_of(rules)) if x.sort not in ("step", "sheet")]
        for _, plan in zip(range(12), series_of_plans(rules, seed), strict=False):
            (walk := Walk(rules, plan, observers)).play(most=60)
            sighted = {
                x
                for x, y in walk.sightings.items()
                if "limit" not in y.said and "large" not in y.said
            }
            assert not proved & sighted, (seed, [walk.sightings[x].said for x in proved & sighted])
        checked += len(known) + len(proved)
    assert checked > 100


def test_the_command_saves_the_game_that_fails_it(cli):
    Path("rulesets/dice").mkdir(parents=True)
    Path("rulesets/dice/dice.rules").write_text(f"{DICE}\n{clause(NEEDLE)}\n")
    result = cli("prove", "dice", "--json", "--jobs", 1)
    (claim,) = [each for each in json.loads(result.stdout)["claims"] if each["reached"]]
    assert result.exit_code == 1 and claim["definition"] == "when a die is thrown at stage scoring"
    played = cli("play", "dice", claim["saved"])
    assert played.exit_code and "0" in played.stderr
    assert "rulec play dice failures" in cli("prove", "dice", "--jobs", 1).stdout


@pytest.mark.long
@pytest.mark.parametrize(("name", "always"), [("league", 5), ("footee", 9)])
def test_the_bundled_games_have_no_false_alarm(name, always):
    """No case and no game is looked for, which is most of what `rulec prove` spends."""
    rules = compiler.load(name)
    program = program_of(rules)
    alarms = unproved_alone(rules, rules.ruleset.definition.keys())
    checks = [subjects.of_check(x) for x in program.ruleset.properties if x.sort == "always"]
    prover = PlayProver(program, induction.invariants_of(rules), {x.site.id for x in alarms}, None)
    assert len(alarms) >= 5 and all(map(prover.rules_out, alarms))
    assert sum(map(prover.rules_out, checks)) >= always


@pytest.mark.deep
@pytest.mark.skipif(not MISTAKES.exists(), reason="../shared is absent")
def test_compare_finds_the_game_for_a_row_that_no_generator_deals(cli):
    shutil.copytree(ROOT / "rulesets/league", "rulesets/league")
    shutil.copy(
        MISTAKES / "league-row-never-tried.rules", "rulesets/league/amendments/draft-x.rules"
    )
    told = cli("compare", "league", "league@draft", "--games", 20, "--seed", 1).stdout
    assert "Frankfort Yellow Jackets" in told and "Found no difference" not in told
