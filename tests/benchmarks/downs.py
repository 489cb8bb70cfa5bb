"""One down-and-distance machine, in rulec and in three libraries.

Each function builds its machine and returns another, which runs plays from the opening state and
gives the spot, down, distance and touchdowns at the end.
"""

import functools
import json
import operator
import random
from pathlib import Path

from rulec import runtime
from rulec.codegen import Build
from tests.reference.writing import compiled


def plays(count):
    return random.Random(count).choices([-3, 0, 0, 0, 1, 2, 3, 4, 6, 9, 25], k=count)


def in_rulec():
    """The readable machine, which `rulec build` writes. Like the others it checks each event."""
    rules = compiled(Path(__file__).with_name("downs.rules").read_text(encoding="utf-8"))
    machine_class = rules.loaded(Build.PLAIN).machine

    def run(gains):
        machine = machine_class(runtime.Desk())
        for yards in gains:
            if machine.accepts("a play is run"):
                machine.play_is_run(yards)
        return machine.spot, machine.down, machine.distance, machine.touchdowns

    return run


class Field:
    """The guards and actions that both state-machine libraries call."""

    spot, distance, touchdowns = 25, 10, 0

    def scores(self, yards):
        return self.spot + yards >= 100

    def reaches_line(self, yards):
        return yards >= self.distance

    def score(self, yards):
        self.spot, self.distance, self.touchdowns = 25, 10, self.touchdowns + 1

    def move_chains(self, yards):
        self.spot, self.distance = self.spot + yards, 10

    def turn_over(self, yards):
        self.spot, self.distance = 100 - self.spot - yards, 10

    def advance(self, yards):
        self.spot, self.distance = self.spot + yards, self.distance - yards


DOWNS = ["first", "second", "third", "fourth"]
# From, to, guard and action, in the order in which they are tried.
MOVES = [
    move
    for down, following in zip(DOWNS, [*DOWNS[1:], "first"], strict=True)
    for move in (
        (down, "first", "scores", "score"),
        (down, "first", "reaches_line", "move_chains"),
        (down, following, None, "turn_over" if down == "fourth" else "advance"),
    )
]


def _outcome(field):
    return field.spot, DOWNS.index(field.state) + 1, field.distance, field.touchdowns


def in_transitions():
    from transitions import Machine

    machine = Machine(None, states=DOWNS, initial="first", auto_transitions=False)
    for source, target, guard, action in MOVES:
        machine.add_transition("play", source, target, conditions=guard, before=action)

    def run(gains):
        machine.add_model(field := Field())
        for yards in gains:
            field.play(yards)
        return _outcome(field)

    return run


def in_statemachine():
    from statemachine import State, StateMachine

    states = {down: State(initial=down == "first") for down in DOWNS}
    moves = [states[a].to(states[b], cond=guard, on=action) for a, b, guard, action in MOVES]
    play = functools.reduce(operator.or_, moves)
    machine_class = type(StateMachine)("Downs", (StateMachine,), {**states, "play": play})

    def run(gains):
        machine = machine_class(field := Field())
        for yards in gains:
            machine.play(yards=yards)
        return _outcome(field)

    return run


def in_zen():
    import zen

    names = "spot", "down", "distance", "touchdowns"
    rows = [
        ("spot + yards >= 100", "25", "1", "10", "touchdowns + 1"),
        ("yards >= distance", "spot + yards", "1", "10", "touchdowns"),
        ("down == 4", "100 - spot - yards", "1", "10", "touchdowns"),
        ("", "spot + yards", "down + 1", "distance - yards", "touchdowns"),
    ]
    table = {
        "hitPolicy": "first",
        "inputs": [{"id": "when", "name": "when"}],
        "outputs": [{"id": name, "name": name, "field": name} for name in names],
        "rules": [
            dict(zip(("_id", "when", *names), (str(place), *row), strict=True))
            for place, row in enumerate(rows)
        ],
    }
    graph = {
        "nodes": [
            {"id": "in", "name": "in", "type": "inputNode"},
            {"id": "table", "name": "table", "type": "decisionTableNode", "content": table},
            {"id": "out", "name": "out", "type": "outputNode"},
        ],
        "edges": [
            {"id": a + b, "sourceId": a, "targetId": b}
            for a, b in (("in", "table"), ("table", "out"))
        ],
    }
    decision = zen.ZenEngine().create_decision(json.dumps(graph))

    def run(gains):
        state = dict(zip(names, (25, 1, 10, 0), strict=True))
        for yards in gains:
            state = decision.evaluate({**state, "yards": yards})["result"]
        return tuple(state[name] for name in names)

    return run


# By distribution: its module, and the machine in it.
LIBRARIES = {
    "transitions": ("transitions", in_transitions),
    "python-statemachine": ("statemachine", in_statemachine),
    "zen-engine": ("zen", in_zen),
}
