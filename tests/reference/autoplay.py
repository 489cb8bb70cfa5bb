"""Whole games by the ruleset's strategies, generators and dice: for a seed, those rulec plays."""

import datetime
import random

from rulec import ir
from tests.reference.interpreter import Interpreter
from tests.reference.operations import Fault, item, short


def play(ruleset, seed, game=1, generator="", strategy=""):
    """The interpreter at the end of one game of a seed's series."""
    player = Player(ruleset, seed, game, generator, strategy)
    interpreter = Interpreter(ruleset, player.answer)
    entries = 0
    while interpreter.phase != ir.GAME_OVER:
        entries += 1
        move = player.next_move(interpreter, entries)
        if move is None or entries > 100_000:
            raise Fault(f"The game is stuck in the phase {interpreter.phase}.")
        interpreter.enter(*move)
    return interpreter


class Player:
    def __init__(self, ruleset, seed, game=1, generator="", strategy=""):
        self.ruleset = ruleset
        self.inputs = sorted(ruleset.inputs, key=_turn)
        self.strategies = {(each.input, each.name): each for each in ruleset.strategies}
        self.generator, self.strategy = generator, strategy
        base = (abs(seed) * 2 + (seed < 0)) << 96 | game << 64
        self.streams = {
            name: random.Random(base | int(random.Random(name).random() * 2**53)).random
            for name in ("the dealer", *ruleset.input)
        }

    def next_move(self, interpreter, entry):
        """An input's name and its arguments, with the records in them numbered as `entry`."""
        for input in self.inputs:
            if interpreter.accepts(input.name):
                interpreter.random = self.streams[input.name]
                if (arguments := self.advise(interpreter, input)) is not None:
                    pairs = zip(input.event.parameters, arguments, strict=True)
                    return input.name, tuple(_numbered(*pair, entry) for pair in pairs)
        return None

    def advise(self, interpreter, input):
        wanted = self.strategy if input.manner == "chosen" else self.generator
        written = self.strategies.get((input.name, wanted))
        if written is None and wanted != "random":
            written = self.strategies.get((input.name, ""))
        if written:
            return next(interpreter.run(written.body, {}), None)
        is_default = input.has_default and wanted != "random"
        if input.manner == "observed" and not input.has_default:
            return None
        names = {}
        for parameter in input.event.parameters:
            if not interpreter.holds(parameter.condition, names):
                names[parameter.name] = None
            elif parameter.stated_default and is_default:
                names[parameter.name] = interpreter.value(parameter.stated_default, {})
            elif (options := interpreter.options(parameter, names)) is None:
                return None
            elif parameter.several:
                is_drawn = input.manner in ("chance", "chosen") and not is_default
                names[parameter.name] = _several(interpreter, parameter, options, names, is_drawn)
            elif parameter.weights and not is_default:
                names[parameter.name] = _weighed(interpreter, parameter, options, names)
            elif input.manner in ("chance", "chosen") and not is_default:
                names[parameter.name] = interpreter.pick(options)
            else:
                names[parameter.name] = item(1, options)
        return tuple(names.values())

    def answer(self, question):
        draw = self.streams["the dealer"]
        if question.options is not None:
            return question.options[int(draw() * len(question.options))]
        type = self.ruleset.definition[question.definition].type.present
        if type == ir.NUMBER:
            return int(draw() * 21)
        return datetime.date(2026, 1, 1) if type == ir.DATE else "as ruled"


def _weighed(interpreter, parameter, options, names):
    tickets = zip(options, interpreter.value(parameter.weights, names), strict=True)
    return interpreter.pick([option for option, weight in tickets for _ in range(weight)])


def _several(interpreter, parameter, options, names, is_drawn):
    several, left, taken = parameter.several, list(options), []
    count = interpreter.value(several.fewest, names)
    if is_drawn and several.most != several.fewest:
        most = interpreter.value(several.most, names) if several.most else len(left)
        count = interpreter.pick(range(count, min(most, len(left)) + 1))
    for _ in short(range(count)):
        place = interpreter.pick(range(len(left))) if is_drawn else 0
        taken.append(item(place + 1, left))
        if not several.may_repeat:
            del left[place]
    return tuple(taken)


def _turn(input):
    """Automatic steps go first, then what can wait; a default is the last resort."""
    return input.manner != "automatic", not input.can_wait, input.manner == "default", input.name


def _numbered(parameter, value, entry):
    is_entered = parameter.type.present.form == "record" and not parameter.options
    return (*value[:-1], entry) if is_entered and value is not None else value
