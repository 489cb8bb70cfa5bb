"""Plays one game and makes every check on it."""

from __future__ import annotations

import json
from collections.abc import Callable, Sequence
from typing import Any

from attrs import frozen

from rulec import ir
from rulec.compiler import Rules
from rulec.games.facts import Fact, Ruling
from rulec.games.game import Game
from rulec.games.run import RulesFault, Run
from rulec.testing.flaws import Check, Flaw, consult, runtime_error
from rulec.testing.improviser import Improviser, Plan
from rulec.testing.judge import Judge
from rulec.testing.sitting import Sitting
from rulec.testing.stories import lines_of

# The reports are read, besides at the end, within so many entries.
_FIRST_LOOK, _SECOND_LOOK = 40, 600


@frozen
class Trial:
    """What one game showed. `gaps` has the definition and clause of each question asked."""

    plan: Plan
    flaw: Flaw | None
    finished: bool
    work: int
    steps: Sequence[Fact | Ruling]
    fired: frozenset[int]
    met: frozenset[str]
    gaps: Sequence[tuple[str, str]]


class Examination:
    """A sitting that is judged as it goes."""

    def __init__(self, rules: Rules, plan: Plan, precedents: Sequence[Ruling] = ()) -> None:
        self.improviser = Improviser(rules, plan)
        self.sitting = Sitting(rules, self.improviser.player.answer, precedents)
        self.judge = Judge(self.sitting.run, rules._ir.properties)
        self.sitting.run.watcher = self.judge.watch

    def flaw_in(self, play: Callable[[], None]) -> Flaw | None:
        try:
            self.sitting.run.play()
            play()
        except Flaw as flaw:
            return flaw.with_traceback(None)
        except RulesFault as fault:
            return runtime_error(fault)
        return None


def try_plan(rules: Rules, plan: Plan, replays: bool) -> Trial:
    """If it `replays`, the game is also played again from its record, and partly undone."""
    examination = Examination(rules, plan)
    sitting, run = examination.sitting, examination.sitting.run

    def play() -> None:
        examination.improviser.play(sitting, 1 + plan.seed % _FIRST_LOOK)
        early, steps = _state_of(run), len(sitting.steps)
        look_at(run)
        if replays:
            examination.improviser.play(sitting, len(sitting.facts) + plan.seed % _SECOND_LOOK)
            look_at(run)
        examination.improviser.play(sitting)
        look_at(run)
        if replays:
            game = game_of(sitting)
            _check_same("replay", "Replayed from its record", _state_of(run), game._run)
            if undone := len(sitting.steps) - steps:
                game._rewrite([{"undo": True}] * (undone - 1))
                game.undo()
                _check_same("undo", f"With {undone} steps undone", early, game._run)

    flaw = examination.flaw_in(play)
    return Trial(
        plan,
        flaw,
        run.is_over,
        sitting.work * (2 if replays else 1),
        sitting.steps if flaw else (),
        frozenset(run.referee.fired),
        frozenset(examination.judge.met),
        [(each.definition, each.clause) for each in sitting.rulings],
    )


def play_whole_game(rules: Rules, plan: Plan) -> Game:
    """Judges no property: that is left to whoever asked for the game."""
    improviser = Improviser(rules, plan)
    sitting = Sitting(rules, improviser.player.answer)
    sitting.run.play()
    improviser.play(sitting)
    return game_of(sitting)


def game_of(sitting: Sitting) -> Game:
    """The game as it would be read back from a file."""
    game = Game(sitting.rules)
    game._rewrite(json.loads(json.dumps(lines_of(sitting.steps))))
    return game


def look_at(run: Run) -> None:
    """Reports can be asked for at any time, and statistics at the end."""
    ruleset, machine = run.ruleset, run.machine
    sources = [(each.origin, machine.REPORTS[each.name].rows) for each in ruleset.reports]
    if run.is_over:
        sources += [(each.origin, machine.STATISTICS[each.name]) for each in ruleset.statistics]
    for origin, rows in sources:
        consult(run, origin, lambda machine, rows: list(rows(machine)), rows)


def _state_of(run: Run) -> dict[str, Any]:
    return {ir.PHASE: run.machine.phase, **run.machine.state()}


def _check_same(check: Check, how: str, expected: dict[str, Any], run: Run) -> None:
    for name, value in _state_of(run).items():
        if value != expected[name]:
            message = f"{how}, the game differs from the one that was played, in `{name}`."
            raise Flaw(check, message, shrinks=False)
