"""Looks further for the `sometimes` that a test's own games have missed.

Nothing here depends on the test's seed: what this search reaches, it reaches in every run.
"""

from __future__ import annotations

import contextlib
import itertools
from collections.abc import Callable, Iterator, Sequence

from rulec import ir, runtime
from rulec.checking.hypothesis_strategies import series_of_plans
from rulec.checking.one_game import try_plan
from rulec.checking.properties import PropertyMonitor
from rulec.checking.violations import Violation
from rulec.codegen import Build
from rulec.compiler import CompiledRules
from rulec.engine.autoplay import Lineup, generators_of, strategies_of
from rulec.engine.examples import run_example
from rulec.engine.run import RulesFault, Run
from rulec.engine.trace import Step
from rulec.engine.tracer import Tracer
from rulec.simulation.seeded_games import FastRunner, Series

_SEED = 0
_FAST_WORK = 300_000
_TRACED_WORK = 8_000
_WORK_TO_START = 20

Wanted = Callable[[], Sequence[ir.Property]]
Sighting = tuple[str, set[str] | frozenset[str]]


def search_for(rules: CompiledRules, claims: Sequence[ir.Property], depth: int) -> dict[str, str]:
    """Where each claim that can be reached was reached, by its name."""
    found: dict[str, str] = {}

    def wanted() -> list[ir.Property]:
        return [each for each in claims if each.name not in found]

    sightings = itertools.chain(
        _in_examples(rules, wanted),
        _in_fast_games(rules, wanted, depth),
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


def _in_fast_games(rules: CompiledRules, wanted: Wanted, depth: int) -> Iterator[Sighting]:
    monitors = [
        _FastMonitor(Series(rules, _SEED, Lineup({"": style}, {}, generator)))
        for style in strategies_of(rules.ruleset, rules.loaded(Build.CHECKING).machine)
        for generator in generators_of(rules.ruleset)
    ]
    for number, monitor in enumerate(itertools.cycle(monitors), 1):
        if sum(each.work for each in monitors) >= _FAST_WORK * depth:
            return
        yield "a longer search", monitor.watch(number, wanted())


def _in_odd_games(rules: CompiledRules, depth: int) -> Iterator[Sighting]:
    work = 0
    for plan in series_of_plans(rules, _SEED):
        if work >= _TRACED_WORK * depth:
            return
        trial = try_plan(rules, plan, replays=False) if plan.fuzz_percent else None
        work += _WORK_TO_START + (trial.work if trial else 0)
        yield "a longer search", trial.met if trial else frozenset()


class _FastMonitor:
    """Plays on the fast machine, which has no properties, and judges them on a mirror of it."""

    def __init__(self, series: Series) -> None:
        self.work = 0
        self._player = FastRunner(series, explains=False)
        self._footprints = ir.Footprints(series.rules.ruleset)
        self._mirror = Run(Tracer(series.rules, Build.CHECKING))
        self._monitor = PropertyMonitor(self._mirror, ())
        self._states: set[str] = set()
        self._player.autoplayer.rewire(lambda move: move._replace(apply=self._watched(move.apply)))

    def watch(self, number: int, claims: Sequence[ir.Property]) -> set[str]:
        self._states = {ir.PHASE, *self._footprints.of(tuple(claims)).reads}
        self._monitor = PropertyMonitor(self._mirror, claims)
        self.work += _WORK_TO_START
        with contextlib.suppress(RulesFault, Violation):
            self._player.play(number)
        return self._monitor.met

    def _watched(self, apply: Callable[..., None]) -> Callable[..., None]:
        step = Step("")

        def watched(machine: runtime.Machine, *arguments: runtime.Value) -> None:
            self.work += 1
            self._show(machine, None)
            apply(machine, *arguments)
            self._show(machine, step)

        return watched

    def _show(self, machine: runtime.Machine, step: Step | None) -> None:
        for id in self._states:
            self._mirror.machine.write_state(id, (), machine.read_state(id))
        self._monitor.watch(step)
