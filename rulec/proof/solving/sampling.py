"""Tries guessed invariants in made-up games, where a wrong one is far cheaper to refute."""

from __future__ import annotations

import contextlib
import itertools
from collections import Counter
from collections.abc import Iterator, Sequence

from attrs import evolve

from rulec import ir, runtime
from rulec.compiler import CompiledRules, RewrittenRules
from rulec.diagnostics import RulecError
from rulec.engine.autoplay import Lineup, Move, can_make_up_games, generators_of
from rulec.lowering import RANDOM_ADVICE
from rulec.proof.solving.invariants import Invariant
from rulec.simulation.game_search import Budget, GameSearch, Played
from rulec.simulation.seeded_games import PlainRunner, Series

_BUDGET = Budget(games=200, work=40_000)
_EARLY_LOOKS, _LATER_SHARE = 100, 7
"""A phase is looked at so many times, and after that at one entry in so many."""


def unrefuted(rules: CompiledRules, guesses: Sequence[Invariant]) -> list[set[str]]:
    """Gives, for each guess, the phases in which no game has broken it."""
    standing = [set(each.phases) for each in guesses]
    reports = tuple(_report(rules.ruleset, f"guess {n}", x) for n, x in enumerate(guesses))
    probed = RewrittenRules(rules, evolve(rules.ruleset, reports=reports, widgets=()))
    if not can_make_up_games(probed):
        return standing
    looks = Counter[str]()

    def look(machine: runtime.Machine) -> None:
        looks[phase := machine.phase] += 1
        if looks[phase] <= _EARLY_LOOKS or looks[phase] % _LATER_SHARE == 0:
            for report, phases in zip(reports, standing, strict=True):
                if phase in phases and not _holds(machine, report):
                    phases.remove(phase)

    def watched(move: Move) -> Move:
        def apply(machine: runtime.Machine, *arguments: runtime.Value) -> None:
            move.apply(machine, *arguments)
            look(machine)

        return move._replace(apply=apply)

    runners = [PlainRunner(Series(probed, 0, each)) for each in _lineups(rules.ruleset)]
    for each in runners:
        each.autoplayer.rewire(watched)

    def games() -> Iterator[Played[None]]:
        for number, runner in enumerate(itertools.cycle(runners), 1):
            runner.play(number)
            yield Played(None, runner.length)

    with contextlib.suppress(RulecError):
        GameSearch().exhaust(games(), _BUDGET)
    return standing


def _lineups(ruleset: ir.Ruleset) -> Iterator[Lineup]:
    """Where the rules have a strategy of their own, random choices come to other states."""
    yield from (Lineup(generator=each) for each in generators_of(ruleset))
    chosen = [each for each in ruleset.inputs if each.manner == "chosen"]
    if chosen and all(x.domain for each in chosen for x in each.event.parameters):
        yield Lineup({"": RANDOM_ADVICE})


def _report(ruleset: ir.Ruleset, name: str, guess: Invariant) -> ir.Report:
    """Makes a report with a row for each key at which a guess can be tried."""
    origin = ir.Origin(ruleset.clauses[0].id, None, "", 0, name)
    body: tuple[ir.Statement, ...] = (ir.Give(origin, "row", (guess.condition,)),)
    if guess.for_each and isinstance(key := guess.for_each.key, ir.Local):
        keys = ir.Keys(ir.list_of(key.type), key.type.name)
        source = keys if key.type.form == "kind" else ir.Apply(keys.type, ir.Op.LIST, ())
        body = (ir.ForEach(origin, key.name, source, body),)
    return ir.Report(origin, name, name, (ir.Variable("holds", ir.TRUTH),), body, ())


def _holds(machine: runtime.Machine, report: ir.Report) -> bool:
    try:
        return all(each for (each,) in machine.REPORTS[report.name].rows(machine))
    except runtime.Fault:
        return False
