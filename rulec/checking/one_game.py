"""Plays one game and makes every check on it."""

from __future__ import annotations

import json
from collections.abc import Callable, Sequence

from attrs import frozen

from rulec import ir
from rulec.checking.fuzzer import Fuzzer, Plan
from rulec.checking.harness import Harness
from rulec.checking.leaks import check_leaks
from rulec.checking.properties import PropertyMonitor
from rulec.checking.transcript import actions_in
from rulec.checking.violations import Check, Violation, consult, runtime_error
from rulec.compiler import CompiledRules
from rulec.engine.facts import Fact, Ruling
from rulec.engine.run import RulesFault, Run
from rulec.games.game import RecordedGame
from rulec.storage.actions import action_of
from rulec.storage.game_file import records_of

# The reports are read, besides at the end, within so many entries.
_FIRST_LOOK, _SECOND_LOOK = 40, 600


@frozen
class Trial:
    """What one game showed. `gaps` has the definition and clause of each question asked."""

    plan: Plan
    violation: Violation | None
    finished: bool
    work: int
    steps: Sequence[Fact | Ruling]
    fired: frozenset[int]
    met: frozenset[str]
    gaps: Sequence[tuple[str, str]]
    secrets_varied: int = 0


class MonitoredGame:
    """A harness whose properties are checked after every step."""

    def __init__(self, rules: CompiledRules, plan: Plan, precedents: Sequence[Ruling] = ()) -> None:
        self.fuzzer = Fuzzer(rules, plan)
        self.harness = Harness(rules, self.fuzzer.player.answer, precedents)
        self.monitor = PropertyMonitor(self.harness.run, rules.ruleset.properties)
        self.harness.run.watcher = self.monitor.watch

    def violation_in(self, play: Callable[[], None]) -> Violation | None:
        try:
            self.harness.run.play()
            play()
        except Violation as violation:
            return violation.with_traceback(None)
        except RulesFault as fault:
            return runtime_error(fault)
        return None


def try_plan(rules: CompiledRules, plan: Plan, replays: bool) -> Trial:
    """If it `replays`, the game is also replayed, partly undone, and tried for leaks."""
    monitored = MonitoredGame(rules, plan)
    harness, run = monitored.harness, monitored.harness.run

    varied = 0

    def play() -> None:
        nonlocal varied
        monitored.fuzzer.play(harness, 1 + plan.seed % _FIRST_LOOK)
        early, steps = _state_of(run), len(harness.steps)
        evaluate_reports(run)
        if replays:
            monitored.fuzzer.play(harness, len(harness.facts) + plan.seed % _SECOND_LOOK)
            evaluate_reports(run)
        monitored.fuzzer.play(harness)
        evaluate_reports(run)
        if replays:
            varied = check_leaks(run, plan.seed, monitored.fuzzer.any_fact)
            game = game_of(harness)
            _check_same("replay", "Replayed from its record", _state_of(run), game.run)
            if undone := len(harness.steps) - steps:
                game.apply(game.undoing(undone))
                # An undo may roll the run back without reading the record.
                for each in (game.run, game.replayed(game.ledger)):
                    _check_same("undo", f"With {undone} steps undone", early, each)

    violation = monitored.violation_in(play)
    return Trial(
        plan,
        violation,
        run.is_over,
        harness.work * (2 if replays else 1),
        harness.steps if violation else (),
        frozenset(run.tracer.fired),
        frozenset(monitored.monitor.met),
        [(each.definition, each.clause) for each in harness.rulings],
        varied,
    )


def play_whole_game(rules: CompiledRules, plan: Plan) -> RecordedGame:
    """Judges no property: that is left to whoever asked for the game."""
    fuzzer = Fuzzer(rules, plan)
    harness = Harness(rules, fuzzer.player.answer)
    harness.run.play()
    fuzzer.play(harness)
    return game_of(harness)


def game_of(harness: Harness) -> RecordedGame:
    """The game as it would be read back from a file."""
    game = RecordedGame(harness.rules)
    records = json.loads(json.dumps(records_of(actions_in(harness.steps))))
    game.apply([*filter(None, map(action_of, records))])
    return game


def evaluate_reports(run: Run) -> None:
    """Reports can be asked for at any time, and statistics at the end."""
    ruleset, machine = run.ruleset, run.machine
    sources = [(each.origin, machine.REPORTS[each.name].rows) for each in ruleset.reports]
    if run.is_over:
        sources += [(each.origin, machine.STATISTICS[each.name]) for each in ruleset.statistics]
    for origin, rows in sources:
        consult(run, origin, lambda machine, rows: list(rows(machine)), rows)


def _state_of(run: Run) -> dict[str, object]:
    return {ir.PHASE: run.machine.phase, **run.machine.state()}


def _check_same(check: Check, how: str, expected: dict[str, object], run: Run) -> None:
    for name, value in _state_of(run).items():
        if value != expected[name]:
            message = f"{how}, the game differs from the one that was played, in `{name}`."
            raise Violation(check, message, shrinks=False)
