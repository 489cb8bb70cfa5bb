"""Samples examples and made-up games for the cases that a draft changes, and for the odds."""

from __future__ import annotations

import contextlib
from collections.abc import Sequence

from rulec.checking.transcript import facts_in, rulings_in
from rulec.comparison.compare import compare
from rulec.comparison.paired_statistics import shift_between
from rulec.comparison.shifts import ShiftSummary
from rulec.compiler import CompiledRules
from rulec.diagnostics import RulecError
from rulec.engine import unparse
from rulec.engine.run import fold
from rulec.parallel import Progress
from rulec.simulation.seeded_games import Series
from rulec.workflow.drafting.example_updates import Mend, state_shifts
from rulec.workflow.review.cases import ChangedCase, from_examples, home_of, passing, scenario_case
from rulec.workflow.review.varying import from_definitions

_LONGEST_GAME_TOLD = 25


def new_cases(
    before: CompiledRules, after: CompiledRules, mends: Sequence[Mend], games: Sequence[int] = ()
) -> list[ChangedCase]:
    """Finds the changed cases beyond the older examples that a draft overturns.

    `games` are made-up ones that it changes.
    """
    clause = home_of(after.ruleset)
    cases = from_definitions(before, after, games[:1] or [1], clause)
    handlers = [[x.handlers for x in each.ruleset.all_events] for each in (before, after)]
    if not (cases or mends) or handlers[0] != handlers[1]:
        cases += from_examples(before, after, mends, clause)
    if games and not (cases or mends):
        cases = _from_a_game(before, after, clause)
    return passing(after, cases)


def odds(
    before: CompiledRules, after: CompiledRules, games: int | None, progress: Progress
) -> tuple[ShiftSummary | str, list[int]]:
    """The shift, or why it cannot be measured, and a few short games that change."""
    both = [Series(each, 0) for each in (before, after)]
    try:
        shift = shift_between(both, games, None, progress)
    except RulecError as error:
        return error.message, []
    return shift.summary(both), [number for _, number in shift.leads]


def _from_a_game(before: CompiledRules, after: CompiledRules, clause: str) -> list[ChangedCase]:
    """A made-up game on which the two differ, shrunk."""
    witness = None
    with contextlib.suppress(RulecError):
        witness = compare(
            [Series(x, 0) for x in (before, after)], 20, 1, None, lambda *_: None
        ).witness
    if witness is None or rulings_in(witness.steps) or len(witness.steps) > _LONGEST_GAME_TOLD:
        return []
    ruleset, lines = after.ruleset, []
    old, new = (fold(each, facts_in(witness.steps)) for each in (before, after))
    for step in (x for x in new.steps if ruleset.input[x.input].manner != "automatic"):
        given = zip(ruleset.input[step.input].event.parameters, step.arguments, strict=True)
        values = ", ".join(unparse.literal(ruleset, x.type, value) for x, value in given)
        lines.append(f"then {step.input}" + (f": {values}" if values else ""))
    shifts = state_shifts(ruleset, old.machine, new.machine)
    return [scenario_case(ruleset, lines, shifts, clause)] if shifts else []
