"""Looks further for the `sometimes` that a test's own games have missed.

Nothing here depends on the test's seed: what this search reaches, it reaches in every run.
"""

from __future__ import annotations

import contextlib
import itertools
from collections.abc import Callable, Collection, Iterator, Sequence

from rulec import ir
from rulec.checking.one_game import try_plan
from rulec.checking.plans import series_of_plans
from rulec.checking.properties import PropertyMonitor
from rulec.checking.sweep import sweep
from rulec.checking.violations import Violation
from rulec.compiler import CompiledRules
from rulec.engine.examples.running import run_example
from rulec.engine.run import Run

_SEED = 0
_TRACED_WORK = 8_000
_WORK_TO_START = 20

Wanted = Callable[[], Sequence[ir.Property]]
Sighting = tuple[str, Collection[str]]


def search_for(
    rules: CompiledRules, claims: Sequence[ir.Property], games: int, depth: int
) -> dict[str, str]:
    """Where each claim that can be reached was reached, by its name."""
    found: dict[str, str] = {}

    def wanted() -> list[ir.Property]:
        return [each for each in claims if each.name not in found]

    sightings = itertools.chain(
        _in_examples(rules, wanted),
        _in_fast_games(rules, games),
        _in_odd_games(rules, depth),
    )
    while wanted() and (sighting := next(sightings, None)):
        found |= {each.name: sighting[0] for each in wanted() if each.name in sighting[1]}
    return found


def _in_examples(rules: CompiledRules, wanted: Wanted) -> Iterator[Sighting]:
    monitors: list[PropertyMonitor] = []

    def attach(run: Run) -> None:
        monitors.append(PropertyMonitor(run, wanted()))
        run.watcher = monitors[-1].watch

    for example in rules.ruleset.examples:
        # An example may set up a state that no game has, and on which a claim makes no sense.
        with contextlib.suppress(Violation):
            run_example(rules, example, attach)
        yield f'the example "{example.name}"', monitors.pop().met


def _in_fast_games(rules: CompiledRules, games: int) -> Iterator[Sighting]:
    return (("a longer search", each.met.keys()) for each in sweep(rules, _SEED, games, None))


def _in_odd_games(rules: CompiledRules, depth: int) -> Iterator[Sighting]:
    work = 0
    for plan in series_of_plans(rules, _SEED):
        if work >= _TRACED_WORK * depth:
            return
        trial = try_plan(rules, plan, replays=False) if plan.fuzz_percent else None
        work += _WORK_TO_START + (trial.work if trial else 0)
        yield "a longer search", trial.met if trial else frozenset()
