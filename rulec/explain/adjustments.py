"""An adjusted value as a sum that a player can check: `WR 4 → 9, Slant +3 = 12`."""

from __future__ import annotations

import itertools
from typing import NamedTuple

from rulec import ir
from rulec.engine.trace import Evaluation, Step
from rulec.english import signed


class Summand(NamedTuple):
    """`change` is None for the value that the sum starts at."""

    label: str
    change: int | None
    origin: ir.Origin


def terms_of(evaluation: Evaluation) -> list[Summand]:
    """An adjustment that changed nothing is left out."""
    start = evaluation.adjustments[0]
    terms = [Summand(str(start.total) if start.label is None else start.label, None, start.origin)]
    for before, step in itertools.pairwise(evaluation.adjustments):
        if change := step.total - before.total:
            terms.append(Summand(str(step.label), change, step.origin))
    return terms


def adjustment_sum(evaluation: Evaluation) -> str:
    """Words a sum, each step with its clause."""
    steps = (
        f"{label}{f' {signed(change)}' if change else ''} ({origin.citation})"
        for label, change, origin in terms_of(evaluation)
    )
    ruled = f", ruled to be {evaluation.value}" if evaluation.ruling else ""
    return f"{', '.join(steps)} = {evaluation.rules_value}{ruled}"


def adjustment_lines(ruleset: ir.Ruleset, step: Step) -> list[str]:
    told = filter(_is_worth_telling, step.all_evaluations())
    return list(
        dict.fromkeys(
            f"{ruleset.definition[each.name].name}: {adjustment_sum(each)}" for each in told
        )
    )


def _is_worth_telling(evaluation: Evaluation) -> bool:
    """A bare number that nothing changed is not."""
    if not evaluation.adjustments:
        return False
    start = evaluation.adjustments[0]
    return start.label not in (None, str(start.total)) or any(
        s.total != start.total for s in evaluation.adjustments
    )
