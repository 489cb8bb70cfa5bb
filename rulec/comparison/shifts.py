"""What a comparison finds of the odds. The names of the fields are keys of `compare --json`."""

from __future__ import annotations

from math import inf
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
        return (self.interval[1] - self.interval[0]) / 2 if self.interval else inf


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
    """Accounts for every clear row. Without a statistic `for each` of a kind there is none."""
    declared = {each.name: each for each in ruleset.statistics}
    by_kind: dict[str, list[ShiftedStatistic]] = {}
    for each in (x for x in statistics if x.is_grouped):
        kind = next(ir.find(declared[each.name].body, ir.Give)).values[0].type.name
        by_kind.setdefault(kind or "group", []).append(each)
    if not by_kind:
        return ""
    sentences = [_verdict_on(kind, alike) for kind, alike in by_kind.items()]
    overall = [x for x in statistics if not x.is_grouped and any(row.is_clear for row in x.rows)]
    if overall:
        sentences.append(f"In the game as a whole, it moves {_titles(overall, 'and')}.")
    return " ".join(sentences)


def _verdict_on(kind: str, statistics: list[ShiftedStatistic]) -> str:
    groups = {row.group for each in statistics for row in each.rows}
    allowing = f"Allowing for the {counted(len(groups), kind, ir.plural(kind))} looked at"
    shares = [each for each in statistics if each.sort == "share"]
    most = max(abs(row.shift) + row.reach for each in shares or statistics for row in each.rows)
    bound = f": none moves by over {formatting.points(most)}" if shares and 0 < most < inf else ""
    if moves := [move for each in statistics if (move := _move(each, kind))]:
        verdict = f"{allowing}, the change {'; and it '.join(moves)}."
        if not bound or any(row.is_clear for each in shares for row in each.rows):
            return verdict
        return f"{verdict} No {kind} clearly gains or loses in {_titles(shares, 'or')}{bound}."
    if most == inf:
        return "These are too few games to tell whom the change favours."
    return f"{allowing}, the change favours no {kind} in any statistic{bound}."


def _move(statistic: ShiftedStatistic, kind: str) -> str:
    """A yes is taken to be good. More of a number may not be, so it is only raised or lowered."""
    clear = sorted((row for row in statistic.rows if row.is_clear), key=lambda x: -abs(x.shift))
    rises, falls = [x for x in clear if x.shift > 0], [x for x in clear if x.shift < 0]
    title, is_share = f"“{statistic.name}”", statistic.sort == "share"
    size = formatting.points if is_share else "{:,.2f}".format

    def named(rows: list[ShiftRow]) -> str:
        return listed((f"{x.group} (by {size(abs(x.shift))})" for x in rows), "and", _MOST_NAMED)

    if len(statistic.rows) in (len(rises), len(falls)):
        return f"{'raises' if rises else 'lowers'} {title} for every {kind}"
    verbs = ("favours", "sets back") if is_share else (f"raises {title} for", f"lowers {title} for")
    parts = [f"{verb} {named(x)}" for verb, x in zip(verbs, (rises, falls), strict=True) if x]
    return " and ".join(parts) + (f" in {title}" if parts and is_share else "")


def _titles(statistics: list[ShiftedStatistic], conjunction: str) -> str:
    return listed((f"“{each.name}”" for each in statistics), conjunction)
