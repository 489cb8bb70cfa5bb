"""The slow half of a review: what a draft's logic does in made-up and saved games."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from attrs import evolve, frozen

from rulec.checking.suite import check_rules
from rulec.comparison.shifts import ShiftSummary
from rulec.compiler import CompiledRules
from rulec.diagnostics import Diagnostic, RulesError
from rulec.engine.run import RulesFault, fold
from rulec.games.outcome_diff import Differences, differences
from rulec.games.replay import saved_games
from rulec.parallel import Progress
from rulec.proof import wording
from rulec.serialise import JsonObject
from rulec.workflow.drafting.example_updates import mends_of
from rulec.workflow.review.cases import ChangedCase
from rulec.workflow.review.proofs import new_mistakes, reach_of
from rulec.workflow.review.sampling import new_cases, odds


class Effort(NamedTuple):
    """How far to look. Measuring the reach and the odds is slow, and can stop no draft.

    The usual seed is fixed, so that a draft that fails cannot pass by being tried again.
    """

    saved_games: Sequence[Path] = ()
    test_games: int | None = None
    seed: int = 0
    measures: bool = True
    odds_games: int | None = None
    """With None, the odds are measured until they are tight."""


class Tested(NamedTuple):
    games: int
    seed: int
    report: JsonObject


@frozen
class DraftEffects:
    """A part is None until it has been worked out. `odds` is a text if they cannot be measured."""

    cases: Sequence[ChangedCase] | None = None
    reach: Sequence[tuple[str, Sequence[str]]] = ()
    faults: Sequence[Diagnostic] = ()
    games: Mapping[str, Differences] | None = None
    unread_games: Sequence[Diagnostic] = ()
    odds: ShiftSummary | str | None = None
    tested: Tested | None = None
    failures: Sequence[Diagnostic] = ()

    @property
    def is_whole(self) -> bool:
        return bool(self.tested or self.failures)


def effects_of(
    before: CompiledRules | None, after: CompiledRules, effort: Effort, tell: Progress
) -> Iterator[DraftEffects]:
    """Yields all that is known after each stage. With no `before`, there is nothing to compare."""
    found = DraftEffects()
    try:
        for found in _comparing(before, after, effort, tell) if before else ():
            yield found
        report = check_rules(after, effort.test_games, effort.seed, _as("Testing", tell))
        # The reading tells of the examples.
        failures = [each.diagnostic for each in report.failed if each.check != "example"]
        tested = Tested(report.games + report.simulated, report.seed, report.to_json())
        yield evolve(found, tested=tested, failures=failures)
    except (RulesError, RulesFault) as error:
        yield evolve(found, failures=error.diagnostics)


def _comparing(
    before: CompiledRules, after: CompiledRules, effort: Effort, tell: Progress
) -> Iterator[DraftEffects]:
    tell("Looking for cases that change", 0, 1)
    mends = mends_of(before, after)
    yield (found := DraftEffects(new_cases(before, after, mends)))
    tell("Working out what changes", 0, 1)
    reach = [*wording.reach(reach_of(before, after))] if effort.measures else ()
    yield (found := evolve(found, reach=reach, faults=proved_faults(before, after)))
    tell("Replaying your saved games", 0, 1)
    unread: list[Diagnostic] = []
    games = dict(replays(before, after, effort.saved_games, unread))
    yield (found := evolve(found, games=games, unread_games=unread))
    if effort.measures:
        shift, changed = odds(before, after, effort.odds_games, _as("Measuring the odds", tell))
        yield (found := evolve(found, odds=shift))
        if changed and not (found.cases or mends):
            yield evolve(found, cases=new_cases(before, after, mends, changed))


def proved_faults(before: CompiledRules | None, after: CompiledRules) -> list[Diagnostic]:
    return [*map(wording.warning, new_mistakes(before, after))]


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
