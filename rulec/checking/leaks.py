"""Noninterference: what a side sees and is advised must not change with what it may not see."""

from __future__ import annotations

import functools
import itertools
import random
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import cast

from attrs import evolve

from rulec import ir, runtime
from rulec.checking.violations import Violation
from rulec.compiler import CompiledRules
from rulec.engine import views
from rulec.engine.autoplay import sides_of
from rulec.engine.facts import Fact
from rulec.engine.run import RulesFault, Run
from rulec.ir import ON_THE_TABLE
from rulec.live.board import panels
from rulec.runtime import Value, Values

Seen = tuple[str, str]
"""Something that a side sees, in words, and the place of its rule."""
Sight = dict[Seen, object]

AnyFact = Callable[[Run, ir.Input], Fact]

_MOMENTS, _TRIES = 3, 4
_WITHIN = 200
"""Entries, since each moment costs a replay."""


def check_leaks(game: Run, seed: int, any_fact: AnyFact) -> int:
    """Tries a few moments of a game. Gives how many comparisons it made, or raises `Violation`."""
    chance, steps = random.Random(seed).random, game.steps[:_WITHIN]

    def some(moments: list[int]) -> list[int]:
        return sorted(runtime.draw(chance, min(_MOMENTS, len(moments)), moments))

    compared = 0
    concealing = views.secrets_of(game.tracer.rules).concealing
    for moment in some([n for n, x in enumerate(steps) if x.secret_of or x.input in concealing]):
        for input in game.rewound(moment).accepted():
            if input.is_secret or input.name in concealing:
                compared += _vary_entry(game, moment, input, any_fact)
    for moment in (
        some([*range(len(steps))]) if any(x.is_secret for x in game.ruleset.states) else ()
    ):
        run = game.rewound(moment)
        compared += sum(_vary_state(run, x, chance) for x in (None, *sides_of(game.ruleset)))
    return compared


def _vary_entry(game: Run, moment: int, input: ir.Input, any_fact: AnyFact) -> int:
    """Makes a secret choice or a concealed draw in two ways."""
    runs, sides = (game.rewound(moment), game.rewound(moment)), sides_of(game.ruleset)
    with suppress(RulesFault):
        chooser, first = runs[0].chooser(input), any_fact(runs[0], input)
        others = (any_fact(runs[1], input) for _ in range(_TRIES))
        facts = first, next((each for each in others if each != first), first)
        if any(
            x.offer(evolve(y, id=moment + 1)) or x.stop for x, y in zip(runs, facts, strict=True)
        ):
            return 0
        if not chooser:
            return _check_told(runs, moment, input)
        if not all(any(x is run.steps[moment] for x in views.face_down(run)) for run in runs):
            return 0
        for side in (each for each in sides if each != chooser):
            one, other = (_sight(each, side, moment) for each in runs)
            _check_same(one, other, f"{chooser}'s secret choice in `{input.name}`")
        return int(facts[0] != facts[1])
    return 0


def _check_told(runs: Sequence[Run], moment: int, input: ir.Input) -> int:
    """A draw that goes to one side must not be told to another."""
    sides = sides_of(runs[0].ruleset)
    owners = [x for x in sides if views.View(runs[0], x).receives(runs[0].steps[moment])]
    for side in (each for each in sides if owners and each not in owners):
        one, other = (
            {
                (f"What {side} is told", input.event.origin.place): [
                    each.text for each in run.steps[moment].announcements if each.listener == side
                ]
            }
            for run in runs
        )
        _check_same(one, other, f"what {owners[0]} gets in `{input.name}`")
    return len(owners)


def _vary_state(run: Run, side: str | None, chance: runtime.Random) -> int:
    machine = run.machine
    true_state = machine.state()
    try:
        before = _sight(run, side, len(run.steps))
        _redeal(views.View(run, side), chance)
        if machine.state() == true_state:
            return 0
        _check_same(before, _sight(run, side, len(run.steps)), secret="a secret")
    except RulesFault:
        return 0  # No game may come to such a state.
    finally:
        machine.restore(machine.phase, true_state)
    return 1


def _redeal(view: views.View, chance: runtime.Random) -> None:
    """Shuffles all that the view lacks among the places of its type. Lists keep their lengths."""
    places: dict[ir.Type, list[tuple[str, Values, Value]]] = defaultdict(list)
    now = view.machine.state()
    for state in view.ruleset.states:
        held = {(x,): y for x, y in now[state.id].items()} if state.key else {(): now[state.id]}
        places[state.type] += [(state.id, x, y) for x, y in held.items() if not view.sees(state, x)]
    for type, alike in places.items():
        is_list = type.form == "list"
        piles = [cast(Values, value) if is_list else (value,) for _, _, value in alike]
        items = [*itertools.chain(*piles)]
        pool = iter(runtime.draw(chance, len(items), items))
        for (id, key, _), pile in zip(alike, piles, strict=True):
            dealt = tuple(itertools.islice(pool, len(pile)))
            view.machine.write_state(id, key, dealt if is_list else dealt[0])


def _sight(run: Run, side: str | None, since: int) -> Sight:
    view, ruleset = views.seen_by(run, side), run.ruleset
    sight: Sight = {}
    for step in view.steps[since:]:
        place = ruleset.input[step.input].event.origin.place
        sight["What is announced", place] = [each.text for each in step.announcements]
    for panel in panels(view, ON_THE_TABLE):
        report = ruleset.report[panel.report]
        if not (view is not run and _turns_up(run.tracer.rules, report.name)):
            sight[f"The report `{report.name}` on the table", report.origin.place] = panel.rows
    for input in view.accepted():
        if input.chooser and run.chooser(input) == side:
            sight |= _offered(view, input)
    return sight


def _offered(view: Run, input: ir.Input) -> Iterator[tuple[Seen, object]]:
    options = view.options(input.name, ()) if input.event.parameters else None
    asked = view.question(input), view.help(input), options
    yield (f"What `{input.name}` offers", input.event.origin.place), asked
    for strategy in (each for each in view.ruleset.strategies if each.input == input.name):
        advise = view.machine.INPUTS[input.name].advice[strategy.name]
        advice = [
            view.consult(functools.partial(advise, view.machine, random.Random(seed).random))
            for seed in range(3)
        ]
        yield (f"The strategy for `{input.name}`", strategy.origin.place), advice


@functools.lru_cache(maxsize=32)
def _turns_up(rules: CompiledRules, report: str) -> bool:
    """Whether a report rests on anything that is `face up`."""
    used = ir.with_definitions(rules.ruleset, rules.ruleset.report[report])
    return any(each.operation is ir.Op.FACE_UP for each in ir.find(used, ir.Apply))


def _check_same(one: Mapping[Seen, object], other: Mapping[Seen, object], secret: str) -> None:
    for what, place in {**one, **other}:
        if one.get((what, place)) != other.get((what, place)):
            message = f"{what} changes with {secret}, and so gives it away."
            raise Violation("leak", message, place, shrinks=False)
