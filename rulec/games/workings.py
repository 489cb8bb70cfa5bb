"""An adjusted value as a sum that a player can check: `WR 4 → 9, Slant +3 = 12`."""

from __future__ import annotations

import itertools

from rulec.games.trace import Entry, Reason


def working(reason: Reason) -> str:
    """Each step with its clause. An adjustment that changed nothing is left out."""
    start = reason.adjustments[0]
    steps = [f"{start.label} ({start.origin.citation})"]
    for before, step in itertools.pairwise(reason.adjustments):
        if change := step.total - before.total:
            sign = "+" if change > 0 else "−"
            steps.append(f"{step.label} {sign}{abs(change)} ({step.origin.citation})")
    ruled = f", ruled to be {reason.value}" if reason.ruling else ""
    return f"{', '.join(steps)} = {reason.ruled_out}{ruled}"


def workings_of(entry: Entry) -> list[str]:
    adjusted = (reason for reason in entry.all_reasons() if reason.adjustments)
    return list(dict.fromkeys(f"{reason.name}: {working(reason)}" for reason in adjusted))
