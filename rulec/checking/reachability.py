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
from rulec.simulation.game_search import Budget, GameSearch, Played

_SEED = 0
_FURTHER = "a longer search"
_TRACED_WORK = 8_000
_WORK_TO_START = 20

Wanted = Callable[[], Sequence[ir.Property]]
Sighting = Played[tuple[str, Collection[str]]]
"""A place, and the names of the claims that were met there."""


def search_for(
    rules: CompiledRules, claims: Sequence[ir.Property], games: int, depth: int
) -> dict[str, str]:
    """Where each claim that can be reached was reached, by its name."""
    found: dict[str, str] = {}

    def wanted() -> list[ir.Property]:
        return [each for each in claims if each.name not in found]

    search = GameSearch(is_done=lambda: not wanted())
    for place, met in itertools.chain(
        search.through(_in_examples(rules, wanted)),
        search.through(_in_fast_games(rules, games)),
        search.through(_in_odd_games(rules), Budget(work=_TRACED_WORK * depth)),
    ):
        found |= {each.name: place for each in wanted() if each.name in met}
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
        yield Played((f'the example "{example.name}"', monitors.pop().met))


def _in_fast_games(rules: CompiledRules, games: int) -> Iterator[Sighting]:
    for each in sweep(rules, _SEED, games, None):
        yield Played((_FURTHER, each.met.keys()), games=each.games)


def _in_odd_games(rules: CompiledRules) -> Iterator[Sighting]:
    for plan in series_of_plans(rules, _SEED):
        trial = try_plan(rules, plan, replays=False) if plan.fuzz_percent else None
        work = _WORK_TO_START + (trial.work if trial else 0)
        yield Played((_FURTHER, trial.met if trial else ()), work)
