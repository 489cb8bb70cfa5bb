"""Prints changes to the rules, and the review of a draft."""

from __future__ import annotations

import textwrap
from collections.abc import Iterable
from typing import TYPE_CHECKING

from rulec.cli.terminal import console

if TYPE_CHECKING:
    from rulec.versions.diff import ClauseChange
    from rulec.workflow.review.cases import ChangedCase
    from rulec.workflow.review.effects import DraftEffects
    from rulec.workflow.review.verdict import Review

_WIDTH = 100


def print_review(review: Review) -> None:
    print_changes(review.reading.changes)
    _print_effects(review.effects)
    if (tested := review.effects.tested) and review.reading.after and not review.failures:
        examples = len(review.reading.after.ruleset.examples)
        games = f"{tested.games} made-up games (seed {tested.seed})"
        console.result(f"{examples} examples pass, and so do {games}.")
    if review.cases:
        console.result("\nCases that change. To keep one as an example, add its lines to a draft:")
    for case in review.cases:
        _print_case(case)
    if passages := review.passages:
        console.result("\nThese may now be untrue. Reword them, or make sure that they still hold:")
        print_wrapped((f"· {x.clause}: “{x.shown}” {x.why}" for x in passages), "  ")
        console.result()


def _print_effects(effects: DraftEffects) -> None:
    print_wrapped((headline for headline, _ in effects.reach), "")
    for name, found in (effects.games or {}).items():
        console.result(
            f"It would have done this to {name}:" if found else f"{name} would be the same."
        )
        print_wrapped([*found.remarks, *map(str, found.parties)], "  ")
    if isinstance(odds := effects.odds, str):
        print_wrapped([f"The odds could not be measured. {odds}"], "")
    elif odds:
        share = f"{odds.games_changed:,} of {odds.games:,} made-up games come out differently."
        verdict = odds.verdict if odds.games_changed else ""
        print_wrapped([f"With the same cards and dice, {share} {verdict}"], "")


def _print_case(case: ChangedCase) -> None:
    odd = f" (an odd case: {case.oddity})" if case.oddity else ""
    told = [
        *(f"{x.what}: {x.now}, and was {x.was}" for x in case.shifts),
        *(f"given: {x}" for x in case.story),
    ]
    print_wrapped([f"· {case.name}{odd}"], "  ")
    print_wrapped(told, "    ")
    console.result(textwrap.indent(case.changes, "      | "))


def print_changes(changes: Iterable[ClauseChange]) -> None:
    for change in changes:
        print_wrapped(change.lines(), "")
        console.result()


def print_wrapped(lines: Iterable[str], margin: str) -> None:
    """A paragraph goes on under its sign. A line of logic is never broken."""
    for line in lines:
        is_logic = line.startswith("  ") and line[4:5] != ">"
        hanging = margin + (line[:6] if line.startswith("  ") else "  " if margin == "  " else "")
        wrapped = textwrap.fill(
            line, _WIDTH, initial_indent=margin, subsequent_indent=hanging, break_on_hyphens=False
        )
        console.result(margin + line if is_logic else wrapped)
