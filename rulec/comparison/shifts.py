"""What a comparison finds of the odds. The names of the fields are keys of `compare --json`."""

from __future__ import annotations

from statistics import NormalDist

from attrs import evolve, frozen

from rulec import ir
from rulec.english import counted, listed
from rulec.simulation import formatting
from rulec.simulation.results import Sort
from rulec.simulation.statistics import Z

_MOST_NAMED = 4


@frozen
class ShiftRow:
    """`interval` is that of the shift. One that `is_clear` allows for all the rows looked at."""

    group: str | None
    a: float
    b: float
    shift: float
    interval: list[float] | None
    games_changed: int
    a_interval: list[float] | None
    b_interval: list[float] | None
    is_clear: bool = False

    @property
    def reach(self) -> float:
        return (self.interval[1] - self.interval[0]) / 2 if self.interval else float("inf")


@frozen
class ShiftedStatistic:
    name: str
    sort: Sort
    rows: list[ShiftRow]

    @property
    def is_grouped(self) -> bool:
        return any(row.group is not None for row in self.rows)


@frozen
class ShiftSummary:
    """`budget` is the most games that would have been played."""

    games: int
    games_changed: int
    statistics: list[ShiftedStatistic]
    budget: int
    verdict: str = ""


def with_verdict(summary: ShiftSummary, ruleset: ir.Ruleset) -> ShiftSummary:
    """Bonferroni's correction: chance alone makes any row clear in 1 comparison of 20."""
    looked_at = sum(len(each.rows) for each in summary.statistics)
    widening = NormalDist().inv_cdf(1 - 0.025 / max(1, looked_at)) / Z
    statistics = [
        evolve(x, rows=[evolve(y, is_clear=abs(y.shift) > y.reach * widening) for y in x.rows])
        for x in summary.statistics
    ]
    return evolve(summary, statistics=statistics, verdict=_verdict(statistics, ruleset))


def _verdict(statistics: list[ShiftedStatistic], ruleset: ir.Ruleset) -> str:
    """A yes or no for each of a kind, such as who wins, tells whom a change favours.

    With none of those, a number for each does. One that moves for all alike favours nobody.
    """
    grouped = [each for each in statistics if each.is_grouped]
    if not (telling := [each for each in grouped if each.sort == "share"] or grouped):
        return ""
    declared = next(each for each in ruleset.statistics if each.name == telling[0].name)
    kind = next(ir.find(declared.body, ir.Give)).values[0].type.name or "group"
    allowing = f"Allowing for the {counted(len(telling[0].rows), kind, ir.plural(kind))} looked at"
    if moves := [*filter(None, map(_moves, telling))]:
        return f"{allowing}, the change {'; and it '.join(moves)}."
    rows = [row for each in telling for row in each.rows]
    if (most := max(abs(row.shift) + row.reach for row in rows)) == float("inf"):
        return "These are too few games to tell whom the change favours."
    verdict = f"{allowing}, the change favours no {kind} in any statistic"
    if telling[0].sort != "share" or not most:
        return f"{verdict}."
    return f"{verdict}: none moves by over {formatting.points(most)}."


def _moves(statistic: ShiftedStatistic) -> str:
    clear = sorted((row for row in statistic.rows if row.is_clear), key=lambda x: -abs(x.shift))
    if len(clear) == len(statistic.rows) and len({row.shift > 0 for row in clear}) == 1:
        return ""

    def named(is_up: bool) -> str:
        size = formatting.points if statistic.sort == "share" else "{:,.2f}".format
        rows = (f"{x.group} (by {size(abs(x.shift))})" for x in clear if (x.shift > 0) == is_up)
        return listed(rows, "and", _MOST_NAMED)

    verbs = {True: "favours", False: "sets back"}
    parts = [f"{verb} {names}" for is_up, verb in verbs.items() if (names := named(is_up))]
    return f"{' and '.join(parts)} in “{statistic.name}”" if parts else ""
