"""A sweep or a tournament as CSV, with one figure to a row."""

from __future__ import annotations

from rulec.simulation.formatting import middle
from rulec.simulation.results import Figure, Sweep, Tournament
from rulec.tabular import write_csv

_FIGURE = "estimate", "95% low", "95% high", "games"


def of_sweep(sweep: Sweep) -> str:
    rows = (
        [*row.values.values(), each.name, figure.group, *_cells(figure)]
        for row in sweep.rows
        for each in row.statistics
        for figure in each.rows
    )
    return write_csv([*sweep.rows[0].values, "statistic", "group", *_FIGURE], rows)


def of_tournament(result: Tournament) -> str:
    rows = ([each.strategy, each.against, *_cells(each.payoff)] for each in result.matches)
    return write_csv(["strategy", "against", *_FIGURE], rows)


def _cells(figure: Figure) -> list[float | None]:
    low, high = figure.interval or (None, None)
    return [middle(figure), low, high, figure.games]
