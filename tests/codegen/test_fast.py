"""The corners of the fast build. tests/reference plays it in lockstep on whole rulesets."""

import pytest

from rulec import runtime
from rulec.codegen import Build
from rulec.compiler import emitted
from rulec.engine.autoplay import Autoplayer, DeadEnd
from tests.reference.lockstep import Lockstep
from tests.reference.writing import compiled

SPINNER = """\
ruleset spinner "Spinner" version 1.0

clause 1 "Spins"
    > A spin pays by its colour and by the colour before it.

    kind colour
        | colour | price: number |
        | red    | 0             |
        | green  | 2             |
        | blue   | 3             |
    state the shade: colour, starting at green
    state the earlier shade: colour, starting at green
    state the purse: number
    state the spins: number
    phase the play
    the game starts in the play

    the share is (12 divided by the shade's price rounded down) plus the shade's price

    the payout starts at 1
        adjusted for luck
    adjust the payout for luck: add the shade's price if the earlier shade is not blue
    adjust the payout for luck: subtract the earlier shade's price if the shade is red
    adjust the payout for luck: add 100 if the shade is blue and the spins is more than 5
    adjust the payout for luck: subtract 7 if the shade is blue and the purse is more than 20

    input the wheel is spun
        during the play
        takes a colour
        left to chance
    when the wheel is spun
        set the earlier shade to the shade
        set the shade to the colour
        add the payout to the purse
        add 1 to the spins
        end the game if the spins is 40
"""


def test_regrouped_adjustments_give_the_same_sums():
    rules = compiled(SPINNER)
    assert "TABLE_1_MEMO[" in emitted(rules.ruleset, Build.FAST).source
    Lockstep(rules).autoplay(seed=1)


def test_a_fault_in_one_cell_of_a_table_waits_for_the_game_that_reaches_it():
    machine = compiled(SPINNER).loaded(Build.FAST).machine(runtime.Desk())
    assert machine.share() == 8
    machine.shade = "red"
    with pytest.raises(runtime.Fault, match="divided by 0"):
        machine.share()


def _simulate(text, change=lambda move: move):
    rules = compiled(text)
    machine = rules.loaded(Build.FAST).machine(runtime.Desk())
    assert machine.INPUTS["the wheel is spun"].step
    player = Autoplayer(rules.ruleset, type(machine))
    player.rewire(change)
    player.play_out(machine)
    return machine


def test_altered_advice_is_taken_instead_of_the_step():
    machine = _simulate(SPINNER, lambda move: move._replace(advise=lambda *_: ("green",)))
    assert machine.purse == 40 * 3


def test_steps_count_toward_the_limit_on_entries():
    with pytest.raises(DeadEnd, match="has not ended"):
        _simulate(SPINNER.replace("the spins is 40", "the spins is 0"))
