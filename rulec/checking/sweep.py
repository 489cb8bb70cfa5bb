"""Judges a ruleset's properties on thousands of games, under each strategy and generator."""

from __future__ import annotations

import itertools
from collections import Counter
from collections.abc import Generator
from concurrent.futures import Executor

from attrs import Factory, define

from rulec.checking.fuzzer import Plan
from rulec.checking.one_game import Trial, try_plan
from rulec.codegen import Build
from rulec.compiler import CompiledRules
from rulec.engine.autoplay import Lineup, can_make_up_games, generators_of, strategies_of
from rulec.parallel import in_order
from rulec.simulation import native
from rulec.simulation.seeded_games import Series
from rulec.wasm import Task

_LARGEST_ROUND = 500
_MOST_LEFT_OVER = 2
"""Of one round. A strategy that never ends a game would leave them all to the traced machine."""


@define
class Swept:
    """`met` counts games as a test's report does. A game that failed is the last, and is here."""

    games: int = 0
    met: Counter[str] = Factory(Counter)
    failed: Trial | None = None


def sweep(
    rules: CompiledRules, seed: int, games: int, executor: Executor | None
) -> Generator[Swept]:
    """Half of the `games` are played in the usual way, and the others share the rest."""
    ruleset, machine = rules.ruleset, rules.loaded(Build.PLAIN).machine
    if not games or not can_make_up_games(rules):
        return
    styles, generators = strategies_of(ruleset, machine), generators_of(ruleset)
    usual, *others = (Lineup({"": x}, {}, y) for x, y in itertools.product(styles, generators))
    task = Task(advice=(*styles, *generators), has_properties=True)
    native.prepare(Series(rules, seed), task)
    lineups = [each for other in others for each in (usual, other)] or [usual]
    size = max(1, min(_LARGEST_ROUND, games // len(lineups)))
    rounds = zip(itertools.cycle(lineups), range(1, games + 1, size))
    calls = ((Series(rules, seed, x), task, range(n, min(n + size, games + 1))) for x, n in rounds)
    yield from in_order(executor, _round, calls)


def _round(series: Series, task: Task, numbers: range) -> Swept:
    swept, left_over = Swept(), 0
    for part in native.play([native.Module(series, task)], numbers):
        if isinstance(part, int):
            trial = try_plan(series.rules, Plan(series.seed, series.lineup, game=part), False)
            swept.games += 1
            swept.met.update(trial.met)
            swept.failed = trial if trial.violation else None
            if swept.failed or (left_over := left_over + 1) == _MOST_LEFT_OVER:
                break
        else:
            swept.games += len(part[0].numbers)
            columns = part[0].columns.items()
            swept.met.update({x.name: y.games for (x, _), y in columns if x.sort == "property"})
    return swept
