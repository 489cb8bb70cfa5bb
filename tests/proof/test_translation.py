"""The translation agrees with the reference interpreter.

Each value is pinned by an axiom and not given as a constant, so the solver does the working out.
"""

import collections
import contextlib
import datetime
import itertools
import random

import pytest

from rulec import ir
from rulec.lowering import lower
from rulec.proof import operations
from rulec.proof.solver import Solver
from rulec.proof.space import Address, Space
from rulec.proof.translation import Translator
from rulec.proof.values import SymbolicRecord
from tests import reference
from tests.reference.generating import Writer, made_up
from tests.reference.interpreter import Refusal
from tests.reference.writing import DEPTH, small_game


class Pinned(Space):
    def __init__(self, program, game):
        super().__init__([program.ruleset], 12)
        self.game, self.translator, self.count = game, Translator(self, program), itertools.count()
        self.pinner = Translator(self, program)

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

    def state(self, ruleset, id, key):
        state, held = ruleset.state[id], self.game.state[id]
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

    def phase(self):
        return self.pinned(ir.TEXT, self.game.phase)


class Asked(Exception):
    pass


def ask(question):
    raise Asked


def agreement(program, game, definition, subject):
    """`exact` if the translation allows the interpreter's outcome alone, and else `loose`."""
    space = Pinned(program, game)
    pinned = [space.pinned(x.type, y) for x, y in zip(definition.parameters, subject, strict=True)]
    outcome, solver = space.translator.outcome(definition.id, pinned), Solver(space)
    asks = space.any(*(each.is_asked for each in outcome.questions))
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
    assert space.texts.guesses or space.texts.spellings or made or space.is_guessed is not False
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


def test_on_random_definitions_and_values():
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
                    found[agreement(program, game, definition, tuple(subject))] += 1
    assert found["value", "exact"] > found.total() / 2 and found["question", "exact"]


@pytest.mark.parametrize("rounding", ["down", "up", "toward zero", None])
def test_on_division_with_every_sign(rounding):
    logic = f"x divided by y rounded {rounding}" if rounding else "the remainder of (x, y)"
    ruleset = small_game(f"the share of (a number called x, a number called y) is {logic}").ruleset
    program, game = lower(ruleset), reference.Interpreter(ruleset, ask)
    for subject in itertools.product([-7, -6, -1, 0, 1, 6, 7], [-3, -1, 0, 2]):
        sort = "value" if subject[1] else "fault"
        assert agreement(program, game, ruleset.definitions[0], subject) == (sort, "exact")
