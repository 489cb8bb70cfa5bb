"""The tests that every ruleset gets: its examples, its properties and the shared checks."""

from __future__ import annotations

import contextlib
import functools
import itertools
import math
from collections.abc import Generator, Sequence
from concurrent.futures import Executor

from rulec import ir
from rulec.checking.counterexample import Failure, failure_of
from rulec.checking.coverage import coverage_of
from rulec.checking.one_game import Trial, try_plan
from rulec.checking.plans import series_of_plans
from rulec.checking.reachability import search_for
from rulec.checking.report import TestReport
from rulec.checking.sweep import sweep
from rulec.checking.violations import runtime_error
from rulec.compiler import CompiledRules
from rulec.engine.autoplay import generators_of, seed_or_new
from rulec.engine.examples.running import ExampleOutcome, may_lapse, run_example
from rulec.engine.prose import prose_of
from rulec.engine.run import RulesFault
from rulec.english import listed
from rulec.parallel import Progress, in_order
from rulec.simulation.game_search import Budget, GameSearch, Played

_USUAL_WORK = 24_000
_USUAL_GAMES = 300
_SWEEP_TIMES = 100
"""How many times as many games the sweep plays. It takes about as long."""
_SHRINKING_WORK = 30_000
_SEARCH_GAMES = 3_000
_MOST_VIOLATIONS = 3
_REPLAY_EVERY = 5


def check_rules(
    rules: CompiledRules,
    games: int | None = None,
    seed: int | None = None,
    progress: Progress | None = None,
    *,
    depth: int = 1,
    executor: Executor | None = None,
    fail_fast: bool = False,
    share: float = 1,
) -> TestReport:
    """Plays `games`, or else a `share` of as many as fit `depth` times the usual effort.

    A `fail_fast` run stops at the first failure and does not shrink it.
    """
    report = TestReport(rules, seed_or_new(seed))
    tell = progress or (lambda *_: None)
    in_examples = _run_examples(report, tell, fail_fast)
    if fail_fast and report.failed:
        return report
    fired: set[int] = set()
    violating: dict[tuple[str, str], Trial] = {}
    with contextlib.closing(_trials(report, games, depth * share, executor, tell)) as trials:
        for trial in trials:
            fired |= trial.fired
            if trial.violation:
                known = violating.get(trial.violation.identity, trial)
                violating[trial.violation.identity] = min(
                    known, trial, key=lambda each: len(each.steps)
                )
                if (
                    fail_fast
                    or len(violating) == _MOST_VIOLATIONS
                    or trial.violation.check == "finish"
                ):
                    break
    if games is None and report.finished and not violating:
        violating = _sweep(report, executor, tell)
    # A fault that examples have already met is told once.
    told = {("runtime error", each.place) for each in report.failed if each.check == "example"}
    for done, trial in enumerate(each for key, each in violating.items() if key not in told):
        tell("Shrinking", done, len(violating))
        budget = 0 if fail_fast else _SHRINKING_WORK * depth // len(violating)
        report.failed.append(failure_of(rules, trial, budget))
    if report.games and not violating:
        _check_reach(report, depth, tell)
    report.coverage = coverage_of(rules, fired, in_examples)
    return report


def _run_examples(report: TestReport, tell: Progress, fail_fast: bool) -> set[ir.Origin]:
    rules, fired = report.rules, set[ir.Origin]()
    try:
        prose_of(rules)
    except RulesFault as fault:
        violation = runtime_error(fault)
        report.failed.append(Failure(violation.check, violation.message, violation.place))
    by_cause: dict[object, list[ExampleOutcome]] = {}
    ruleset = rules.ruleset
    examples = *ruleset.examples, *(x for x in ruleset.illustrations if not may_lapse(ruleset, x))
    for done, example in enumerate(examples):
        tell("Examples", done, len(examples))
        outcome = run_example(rules, example)
        fired |= outcome.fired
        if outcome.failure:
            cause = outcome.obstacle and (outcome.obstacle.place or outcome.obstacle.message)
            by_cause.setdefault(cause or example.name, []).append(outcome)
            report.failed_examples += 1
            if fail_fast:
                break
    report.failed += map(_example_failure, by_cause.values())
    return fired


def _example_failure(outcomes: Sequence[ExampleOutcome]) -> Failure:
    failure, obstacle = outcomes[0].failure, outcomes[0].obstacle
    assert failure
    if len(outcomes) == 1 or obstacle is None:
        return Failure("example", failure.message, failure.place, example=outcomes[0].example.name)
    names = listed((f'"{each.example.name}"' for each in outcomes), "and", 3)
    message = f"{len(outcomes)} examples stop for one reason. {obstacle.message}"
    return Failure("example", message, obstacle.place or failure.place, f"They are {names}.")


def _trials(
    report: TestReport, games: int | None, depth: float, executor: Executor | None, tell: Progress
) -> Generator[Trial]:
    rules, most = report.rules, int(_USUAL_GAMES * depth) if games is None else games
    plans = enumerate(itertools.islice(series_of_plans(rules, report.seed), most))
    calls = ((rules, plan, number % _REPLAY_EVERY == 0) for number, plan in plans)
    played = (Played(each, each.work) for each in in_order(executor, try_plan, calls))
    work = _USUAL_WORK * depth if games is None else math.inf
    budget = Budget(most, work, fewest_games=len(generators_of(rules.ruleset)))
    for trial in GameSearch().through(played, budget, functools.partial(tell, "Games")):
        report.replayed += report.games % _REPLAY_EVERY == 0 and not trial.violation
        report.games += 1
        report.finished += trial.finished
        report.secrets_varied += trial.secrets_varied
        report.met.update(trial.met)
        report.gaps.add_game(trial.gaps)
        yield trial


def _sweep(
    report: TestReport, executor: Executor | None, tell: Progress
) -> dict[tuple[str, str], Trial]:
    games = _SWEEP_TIMES * report.games
    with contextlib.closing(sweep(report.rules, report.seed, games, executor)) as rounds:
        for each in rounds:
            report.simulated += each.games
            report.met.update(each.met)
            tell("Simulating", report.simulated, games)
            if each.failed and each.failed.violation:
                return {each.failed.violation.identity: each.failed}
    return {}


def _check_reach(report: TestReport, depth: int, tell: Progress) -> None:
    if not report.finished:
        message = f"None of {report.games} games came to an end."
        hint = "Check that a rule ends the game, or write a `generator` whose entries lead there."
        report.failed.append(Failure("finish", message, "", hint))
        return
    claims = [each for each in report.rules.ruleset.properties if each.sort == "sometimes"]
    if missed := [each for each in claims if not report.met[each.name]]:
        tell("Searching on", 0, len(missed))
        report.elsewhere = search_for(report.rules, missed, _SEARCH_GAMES * depth, depth)
    for claim in missed:
        if claim.name not in report.elsewhere:
            message = f'Neither a game nor an example reaches "{claim.name}".'
            hint = (
                "If it is only rare, show it in an `example`, or make it common in a `generator`."
            )
            report.failed.append(Failure("sometimes", message, claim.origin.place, hint))
