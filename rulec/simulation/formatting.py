"""A simulation's figures in words, the same in the terminal and on a page."""

from __future__ import annotations

import math
from collections.abc import Sequence

from rulec.simulation.results import Distribution, Figure, Share


def amount(value: float, is_share: bool, sign: str = "") -> str:
    return f"{value * 100:{sign}.1f}%" if is_share else f"{value:{sign},.2f}"


def points(share: float) -> str:
    return f"{share * 100:.{1 if share >= 0.001 else 2}f} percentage points"


def round_step(least: float) -> float:
    """The first of … 0.5, 1, 2, 5, 10, 20 … that is enough."""
    power = 10.0 ** math.floor(math.log10(least))
    return next(step * power for step in (1, 2, 5, 10, 20) if step * power >= least)


def middle(row: Figure) -> float:
    return row.share if isinstance(row, Share) else row.mean


def estimate(row: Figure) -> str:
    return amount(middle(row), isinstance(row, Share))


def spread(row: Distribution) -> dict[str, str]:
    enough = {f"{each}%": row.percentiles[each] for each in ("95", "99")}
    values = {"least": row.least, "median": row.median, **enough, "most": row.most}
    return {label: f"{value:,}" for label, value in values.items()}


def span(interval: Sequence[float] | None, is_share: bool, sign: str = "") -> str:
    return " to ".join(amount(each, is_share, sign) for each in interval or ())


def with_margin(row: Figure) -> str:
    """Such as `25.0% ±2.7`. The margin is the interval's longer side."""
    if not row.interval:
        return estimate(row)
    margin = max(abs(end - middle(row)) for end in row.interval)
    return f"{estimate(row)} ±{amount(margin, isinstance(row, Share)).removesuffix('%')}"
