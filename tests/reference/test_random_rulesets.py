import contextlib
import random

from hypothesis import given, note

from tests.reference.forms import ATOMS, FORMS
from tests.reference.generating import Writer, rule_texts
from tests.reference.lockstep import Lockstep, Stopped
from tests.reference.writing import compiled, searching


@searching(8)
@given(rule_texts())
def test_random_rulesets_behave_alike_in_the_interpreter_and_both_machines(text):
    note(text)
    rules = compiled(text)
    for seed, strategy in enumerate(["", "sly"]):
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
    finished = 0
    for seed in range(12):
        lockstep = Lockstep(compiled(Writer(random.Random(seed)).ruleset()))
        with contextlib.suppress(Stopped):
            lockstep.autoplay(seed)
            finished += 1
    assert finished >= 3
