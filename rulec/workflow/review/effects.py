"""The slow parts of a review: a draft's tests, and what it does in made-up and saved games."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from attrs import evolve, frozen

from rulec import ir
from rulec.checking.counterexample import failure_of
from rulec.checking.one_game import try_plan
from rulec.checking.suite import check_rules
from rulec.comparison.paired_statistics import shift_between
from rulec.comparison.shifts import ShiftSummary
from rulec.compiler import CompiledRules
from rulec.diagnostics import Diagnostic, RulecError, RulesError
from rulec.engine.examples.running import run_examples
from rulec.engine.moments import Moment, Probe
from rulec.engine.run import RulesFault, fold
from rulec.games.outcome_diff import Differences, differences
from rulec.games.replay import saved_games
from rulec.parallel import Progress
from rulec.serialise import JsonObject
from rulec.simulation.seeded_games import Series
from rulec.telling.edits import ActionGroup, RowEdit
from rulec.workflow.examining.playing import Examiner, Observations
from rulec.workflow.examining.targets import Targets
from rulec.workflow.review import failures
from rulec.workflow.review.boundaries import Boundaries, row_case
from rulec.workflow.review.cases import ChangedCase, home_of, tried
from rulec.workflow.review.dominance import dominance
from rulec.workflow.review.findings import Finding
from rulec.workflow.review.happenings import Happenings
from rulec.workflow.review.judging import Judge
from rulec.workflow.review.proofs import new_mistakes
from rulec.workflow.review.varying import from_definitions

_SHARE_OF_TESTS = 0.5
"""Of the games that `rulec test` plays. The examination plays many more, for faults alone."""
_SHRINKING_WORK = 4_000
_MOST_CASES, _MOST_STEPS, _MOST_FACTS = 4, 3, 6


class Effort(NamedTuple):
    """How far to look. Measuring the odds is slow, and can stop no draft.

    The usual seed is fixed, so that a draft that fails cannot pass by being tried again.
    """

    saved_games: Sequence[Path] = ()
    test_games: int | None = None
    seed: int = 0
    measures: bool = True
    odds_games: int | None = None
    """With None, the odds are measured until they are tight."""


class Tested(NamedTuple):
    findings: Sequence[Finding]
    games: int = 0
    seed: int = 0
    report: JsonObject | None = None


@frozen
class DraftEffects:
    """A part is None until it has been worked out. `odds` is a text if they cannot be measured.

    Once it `is_examined`, no further finding can stop the draft.
    """

    findings: Sequence[Finding] = ()
    reach: Sequence[str] = ()
    cases: Sequence[ChangedCase] | None = None
    is_examined: bool = False
    games: Mapping[str, Differences] | None = None
    unread_games: Sequence[Diagnostic] = ()
    odds: ShiftSummary | str | None = None


def tests_of(rules: CompiledRules, effort: Effort, tell: Progress = lambda *_: None) -> Tested:
    """Judges the properties in made-up games. The reading tells of the examples."""
    try:
        report = check_rules(
            rules, effort.test_games, effort.seed, _as("Testing", tell), share=_SHARE_OF_TESTS
        )
    except (RulesError, RulesFault) as error:
        return Tested([*map(failures.of_mistake, error.diagnostics)])
    failed = [failures.of_failure(rules.ruleset, x) for x in report.failed if x.check != "example"]
    return Tested(failed, report.games + report.simulated, report.seed, report.to_json())


def effects_of(
    before: CompiledRules, after: CompiledRules, effort: Effort, tell: Progress
) -> Iterator[DraftEffects]:
    """Yields all that is known after each stage."""
    found = DraftEffects()
    try:
        yield (found := _examined(before, after, effort, tell))
        tell("Looking for a case that breaks", 0, 1)
        has_fault = any(each.kind == "fault" for each in found.findings)
        proved = [] if has_fault else [failures.of_claim(x) for x in new_mistakes(before, after)]
        yield (found := evolve(found, findings=[*found.findings, *proved], is_examined=True))
        tell("Replaying your saved games", 0, 1)
        unread: list[Diagnostic] = []
        games = dict(replays(before, after, effort.saved_games, unread))
        yield (found := evolve(found, games=games, unread_games=unread))
        is_moot = any(
            x.stops and x.kind in ("fault", "never applies", "no effect") for x in found.findings
        )
        if effort.measures and not is_moot:
            if simple := [*dominance(before, after, _as("Trying simple strategies", tell))]:
                yield (found := evolve(found, findings=[*found.findings, *simple]))
            yield evolve(
                found, odds=_odds(before, after, effort.odds_games, _as("Measuring the odds", tell))
            )
    except (RulesError, RulesFault) as error:
        broken = map(failures.of_mistake, error.diagnostics)
        yield evolve(found, findings=[*found.findings, *broken], is_examined=True)


def first_moments(before: CompiledRules, after: CompiledRules) -> list[Moment]:
    """Plays no more games than it takes for each new rule to apply.

    The moments at which players see a difference come first, and then any at which a rule applied.
    """
    targets = Targets(before, after)
    seen = Examiner(before, after, targets).glance()
    stories = [each.story for each in _cases(before, after, targets, seen)]
    stories.sort(key=lambda story: all(each.was == each.now for each in story.results))
    applied = (x for each in targets.sites for x in each.moments)
    return [*(each.moment for each in stories if each.moment), *applied]


def _examined(
    before: CompiledRules, after: CompiledRules, effort: Effort, tell: Progress
) -> DraftEffects:
    targets = Targets(before, after)
    if not targets.edits:
        return DraftEffects(cases=[])
    seen, findings = Examiner(before, after, targets).play(effort.test_games, tell), list[Finding]()
    if seen.broken and (trial := try_plan(after, seen.broken, False)).violation:
        findings.append(
            failures.of_failure(after.ruleset, failure_of(after, trial, _SHRINKING_WORK))
        )
    tell("Looking for cases that change", 0, 1)
    outcomes, cases = run_examples(after), _cases(before, after, targets, seen)
    differs = any(x.failure for x in outcomes) or any(
        x.was != x.now for each in cases for x in each.story.results if x.was
    )
    # A case is made of what can be entered, so it shows that a rule applies, as an example does.
    probe, moments = Probe(after), (each.story.moment for each in cases)
    shown = (probe.outcome(x).origin for x in moments if x and x.rule in after.ruleset.definition)
    fired = {origin for each in outcomes for origin in each.fired}
    judge = Judge(targets, seen, fired.union(filter(None, shown)))
    return DraftEffects([*findings, *judge.findings(differs)], judge.reach(), tried(after, cases))


def _cases(
    before: CompiledRules, after: CompiledRules, targets: Targets, seen: Observations
) -> list[ChangedCase]:
    """Every threshold and new row has its cases. Of the others there is only a handful."""
    old, new, clause = Probe(before), Probe(after), home_of(after.ruleset)
    met = {id: [*each] for id, each in seen.moments.items()}
    for site in targets.sites:  # A rare rule may apply at none of the moments that were sampled.
        if isinstance(site.owner, ir.Definition):
            met.setdefault(site.owner.id, []).extend(site.moments[:_MOST_STEPS])
    usual = from_definitions(old, new, targets.definitions, met, clause)
    happenings, boundaries = (
        Happenings(old, new, clause),
        Boundaries(old, new, targets.thresholds, clause),
    )
    steps = [each for each in targets.sites if isinstance(each.rule, ActionGroup)][:_MOST_STEPS]
    usual += filter(None, (happenings.shortest_case(each.moments) for each in steps))
    rows = (row_case(after.ruleset, x, clause) for x in targets.edits if isinstance(x, RowEdit))
    needed = [
        *(x for each in targets.thresholds for x in boundaries.cases(each)),
        *filter(None, rows),
    ]
    found: dict[object, ChangedCase] = {}
    brief = [each for each in usual if len(each.story.given) <= _MOST_FACTS]
    for case in (*needed, *(brief or sorted(usual, key=lambda each: len(each.story.given))[:1])):
        if all(each.story.title != case.story.title for each in found.values()):
            found.setdefault(case.wordings[0], case)
    return [*found.values()][: max(len(needed) + 1, _MOST_CASES)]


def _odds(
    before: CompiledRules, after: CompiledRules, games: int | None, progress: Progress
) -> ShiftSummary | str:
    both = [Series(each, 0) for each in (before, after)]
    try:
        return shift_between(both, games, None, progress).summary(both)
    except RulecError as error:
        return error.message


def _as(stage: str, tell: Progress) -> Progress:
    return lambda _, done, total: tell(stage, done, total)


def replays(
    before: CompiledRules, after: CompiledRules, games: Iterable[Path], notices: list[Diagnostic]
) -> Iterator[tuple[str, Differences]]:
    for file in saved_games(before, games, notices):
        old, new = (fold(x, file.ledger.facts, file.ledger.rulings) for x in (before, after))
        if found := differences(old, new):
            # Nobody is owed anything for a game that `before` only might have been.
            found = differences(fold(file.compiled(), file.ledger.facts, file.ledger.rulings), new)
        yield str(file.path), found
