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
    told = filter(_is_worth_telling, entry.all_reasons())
    return list(
        dict.fromkeys(f"{each.name.partition(' of ')[0]}: {working(each)}" for each in told)
    )


def _is_worth_telling(reason: Reason) -> bool:
    """A bare number that nothing changed is not."""
    if not reason.adjustments:
        return False
    start = reason.adjustments[0]
    return start.label != str(start.total) or any(
        s.total != start.total for s in reason.adjustments
    )
