import contextlib
import random

from hypothesis import given, note

from rulec import ir
from rulec.engine.run import RulesFault, fold
from rulec.syntax import quote
from rulec.workflow.drafting.unparse import literal
from tests import reference
from tests.reference.forms import ATOMS, FORMS
from tests.reference.generating import Writer, made_up, rule_texts
from tests.reference.lockstep import Lockstep, Stopped
from tests.reference.writing import clause, failures, searching


def seeded(count):
    return [Writer(random.Random(seed)).texts() for seed in range(count)]


@searching(8)
@given(rule_texts())
def test_random_rulesets_behave_alike_in_the_interpreter_and_both_machines(texts):
    note("\n".join(texts))
    rules = made_up(texts)
    for seed, strategy in enumerate(["", "sly", "random"]):
        lockstep = Lockstep(rules)
        with contextlib.suppress(Stopped):
            lockstep.compare_reports()
        with contextlib.suppress(Stopped):
            lockstep.autoplay(seed, strategy=strategy)
            lockstep.compare_reports()


def test_a_few_random_rulesets_use_every_form():
    used = set()
    for seed in range(60):
        writer = Writer(random.Random(seed))
        writer.ruleset()
        used |= writer.used
    assert {form for forms in (*ATOMS.values(), *FORMS.values()) for form in forms} <= used


def test_random_games_get_far_enough_to_show_something():
    """The rules are written to meet faults, so most games stop early. Not all may."""
    at_the_last_turn = bets = overriding = 0
    for seed, texts in enumerate(seeded(12)):
        lockstep = Lockstep(made_up(texts))
        with contextlib.suppress(Stopped):
            lockstep.autoplay(seed)
        at_the_last_turn += len(lockstep.entered) >= 9
        bets += "a bet is placed" in lockstep.entered
        overriding += any(each.overridden for each in lockstep.ruleset.definitions)
    assert min(at_the_last_turn, bets, overriding) >= 3


def test_what_examples_expect_and_inputs_ask_is_what_the_interpreter_finds():
    compared = 0
    for base, amendment in seeded(6):
        rules = made_up((base, amendment))
        ruleset, bet = rules.ruleset, rules.ruleset.input["a bet is placed"]
        game, lines = reference.Interpreter(ruleset, None), []
        with contextlib.suppress(reference.Fault, RulesFault):
            assert fold(rules, []).question(bet) == game.value(bet.question, {})
        for report in ruleset.reports:
            type = report.columns[0].type
            with contextlib.suppress(reference.Fault):
                for row in game.rows(report)[:1]:
                    cell = quote(row[0]) if type == ir.TEXT else literal(ruleset, type, row[0])
                    lines.append(f"row of {report.name} with (cell: {cell})")
        examples = (
            f'example "{word} {place}"\n    expect {word} {line}'
            for place, line in enumerate(lines)
            for word in ("a", "no")
        )
        if lines:
            found = failures(made_up((base + clause("\n".join(examples), "9"), amendment)))
            assert [each.split('"')[1] for each in found] == [f"no {n}" for n in range(len(lines))]
        compared += len(lines)
    assert compared >= 6
