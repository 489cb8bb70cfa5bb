"""The translation agrees with the reference interpreter.

Each value is pinned by an axiom and not given as a constant, so the solver does the working out.
"""

import collections
import contextlib
import copy
import datetime
import itertools
import random

import pytest

from rulec import ir
from rulec.lowering import lower
from rulec.proof.symbolic import operations
from rulec.proof.symbolic.ranges import STATE
from rulec.proof.symbolic.solver import Solver
from rulec.proof.symbolic.space import Address, Space
from rulec.proof.symbolic.steps import StepTranslator
from rulec.proof.symbolic.terms import Inexpressible
from rulec.proof.symbolic.values import SymbolicRecord
from tests import reference
from tests.reference.generating import Writer, made_up
from tests.reference.interpreter import Refusal
from tests.reference.writing import DEPTH, small_game


class Pinned(Space):
    def __init__(self, program, game, bound=12, is_shallow=False):
        super().__init__([program.ruleset], bound, (), is_shallow)
        self.phase_was, self.state_was = game.phase, copy.deepcopy(game.state)
        self.game, self.translator, self.count = (
            game,
            StepTranslator(self, program),
            itertools.count(),
        )
        self.pinner = StepTranslator(self, program)

    def constant(self, type, value):
        if isinstance(value, tuple) and type.present.form == "list":
            return self.finite([(True, self.constant(type.present.item, x)) for x in value])
        if isinstance(value, tuple):
            fields = zip(self.rulesets[0].record[type.present.name].slots, value, strict=True)
            return SymbolicRecord({x.name: self.constant(x.type, y) for x, y in fields}.get)
        return operations.constant(self, type, value)

    def pinned(self, type, value):
        unknown = self.value(Address(("pin", str(next(self.count)))), type)
        self.assume(self.pinner.equal(type, unknown, self.constant(type, value)))
        return unknown

    def state(self, ruleset, id, key, epoch=STATE):
        if epoch != STATE:
            return super().state(ruleset, id, key, epoch)
        return self.once(("pinned", id, self.identity(key)), lambda: self._state(ruleset, id, key))

    def _state(self, ruleset, id, key):
        state, held = ruleset.state[id], self.state_was[id]
        if state.key is None:
            return self.pinned(state.type, held)
        cases = [
            (
                self.pinner.equal(state.key, key, self.constant(state.key, x)),
                self.pinned(state.type, y),
            )
            for x, y in held.items()
        ]
        return self.first_of(cases, self.pinned(state.type, self.game.value(state.start, {})))

    def phase(self, epoch=STATE):
        return self.pinned(ir.TEXT, self.phase_was) if epoch == STATE else super().phase(epoch)


class Asked(Exception):
    pass


def ask(question):
    raise Asked


def agreement(program, game, definition, subject, bound=12, is_shallow=False):
    """`exact` if the translation allows the interpreter's outcome alone, and else `loose`."""
    space = Pinned(program, game, bound, is_shallow)
    pinned = [space.pinned(x.type, y) for x, y in zip(definition.parameters, subject, strict=True)]
    outcome, solver = space.translator.outcome(definition.id, pinned), Solver(space)
    asks = space.any(*(each.is_asked for each in outcome.questions.values()))
    try:
        value = space.constant(definition.type, game.define(definition, subject))
        same = space.pinner.equal(definition.type, outcome.value, value)
        sort, expected = "value", space.unless(same, space.any(outcome.faults, asks))
    except reference.Fault:
        sort, expected = "fault", outcome.faults
    except Asked:
        sort, expected = "question", asks
    if solver.allows(outcome.is_cut):
        return sort, "cut"
    assert solver.allows(expected), (definition.id, subject)
    if not solver.allows(space.negation(expected)):
        return sort, "exact"
    # Only unknown texts, long lists and records that no entry made leave any room.
    made = any(each.type.form == "record" for each in space.unknowns.values())
    assert (
        bound is None
        or space.texts.guesses
        or space.texts.spellings
        or made
        or space.is_guessed is not False
    )
    return sort, "loose"


def any_value(ruleset, type, chance):
    match type.form:
        case "list":
            return tuple(any_value(ruleset, type.item, chance) for _ in range(chance.randrange(4)))
        case "record":
            fields = ruleset.record[type.name].fields
            values = (any_value(ruleset, each.type, chance) for each in fields)
            made = (
                x.range.clamped(y) if x.range and y else y
                for x, y in zip(fields, values, strict=True)
            )
            return (*made, chance.randrange(100, 10**6))
        case "optional":
            return chance.choice([None, any_value(ruleset, type.item, chance)])
        case "number":
            return chance.choice([0, 1, -1, 2, -3, 7, -9, 40, 10**17])
        case "text":
            return chance.choice(["", "alpha", "B-É", "om", "other"])
        case "date":
            return reference.operations.days_after(datetime.date(2026, 12, 20), chance.randrange(9))
    return chance.choice(ruleset.values_of(type))


LOOKS = pytest.mark.parametrize(
    "look", [(12, False), (None, False), (None, True)], ids=["bounded", "any length", "shallow"]
)


@LOOKS
def test_on_random_definitions_and_values(look):
    found = collections.Counter()
    for seed in range(8 * DEPTH):
        chance = random.Random(seed)
        ruleset = made_up(Writer(chance).texts()).ruleset
        program, player = lower(ruleset), reference.Player(ruleset, seed)
        game = reference.Interpreter(ruleset, player.answer)
        with contextlib.suppress(reference.Fault, Refusal, TypeError):
            for entry in range(1, 4):
                game.enter(*player.next_move(game, entry))
        game.dealer = ask
        for definition in ruleset.definitions:
            if not ir.Footprints(ruleset).of_callee(definition).is_random:
                for _ in range(2):
                    subject = [any_value(ruleset, x.type, chance) for x in definition.parameters]
                    found[agreement(program, game, definition, tuple(subject), *look)] += 1
    assert found["value", "exact"] > found.total() / 2 and found["question", "exact"]


def standing_by(answer):
    """A dealer whose ruling stands, as a real one does."""
    rulings = {}
    return lambda question: rulings.setdefault(repr(question), answer(question))


def step_agreement(program, game, input, arguments, look):
    """Plays one entry on the interpreter. The translation must allow all that comes of it."""
    space, ruleset = Pinned(program, game, *look), program.ruleset
    own, main = space.translator, program.dispatches[input].main
    pinned = [space.pinned(x.type, y) for x, y in zip(main.parameters, arguments, strict=True)]
    store, outcome = own.apart(lambda: own.call(main, pinned) or own.store)

    def is_left(id, type, key, value):
        read = own.apart(lambda: own.read(id, key), store)[0]
        return space.pinner.equal(type, read, space.constant(type, value))

    try:
        game.enter(input, arguments)
        tests = [is_left(ir.PHASE, ir.TEXT, None, game.phase)]
        for state in ruleset.states:
            held = game.state[state.id]
            keyed = (
                [(space.constant(state.key, x), y) for x, y in held.items()] if state.key else []
            )
            tests += (
                is_left(state.id, state.type, *x) for x in (keyed if state.key else [(None, held)])
            )
        sort, expected = (
            "played",
            space.unless(space.all(*tests), space.any(outcome.faults, outcome.refuses)),
        )
    except reference.Fault:
        sort, expected = "fault", outcome.faults
    except Refusal:
        sort, expected = "refused", outcome.refuses
    solver = Solver(space)
    if solver.allows(outcome.is_cut):
        return sort, "cut"
    assert solver.allows(expected), (input, arguments)
    return sort, "loose" if solver.allows(space.negation(expected)) else "exact"


@LOOKS
def test_on_the_steps_of_random_games(look):
    found = collections.Counter()
    for seed in range(4 * DEPTH):
        ruleset = made_up(Writer(random.Random(seed)).texts()).ruleset
        program, player = lower(ruleset), reference.Player(ruleset, seed)
        game = reference.Interpreter(ruleset, standing_by(player.answer))
        with contextlib.suppress(reference.Fault, TypeError, Inexpressible):
            for entry in range(1, 9):
                found[
                    result := step_agreement(program, game, *player.next_move(game, entry), look)
                ] += 1
                if result[0] != "played":
                    break
    assert found["played", "exact"] > found.total() / 3


@pytest.mark.parametrize("rounding", ["down", "up", "toward zero", None])
def test_on_division_with_every_sign(rounding):
    logic = f"x divided by y rounded {rounding}" if rounding else "the remainder of (x, y)"
    ruleset = small_game(f"the share of (a number called x, a number called y) is {logic}").ruleset
    program, game = lower(ruleset), reference.Interpreter(ruleset, ask)
    for subject in itertools.product([-7, -6, -1, 0, 1, 6, 7], [-3, -1, 0, 2]):
        sort = "value" if subject[1] else "fault"
        assert agreement(program, game, ruleset.definitions[0], subject) == (sort, "exact")
