"""Prints a sweep or a tournament, for people."""

from __future__ import annotations

from rulec.cli.terminal import console
from rulec.cli.terminal.findings import print_table
from rulec.engine.display import compact
from rulec.english import counted
from rulec.simulation.formatting import with_margin
from rulec.simulation.results import Share, Sweep, Tournament

_MOST_GROUPS = 8
_WIDTH = 100


def print_sweep(sweep: Sweep) -> None:
    games = counted(sweep.games, "game")
    console.result(f"{sweep.ruleset}@{sweep.version}: the same {games} for each, seed {sweep.seed}")
    cells: dict[str, dict[str, dict[int, str]]] = {}
    for place, row in enumerate(sweep.rows):
        for each in (x for x in row.statistics if x.name not in sweep.unmoved):
            for figure in each.rows:
                heading = each.name if figure.group is None else f"{each.name}: {figure.group}"
                cells.setdefault(each.name, {}).setdefault(heading, {})[place] = with_margin(figure)
    crowded = [name for name, groups in cells.items() if len(groups) > _MOST_GROUPS]
    columns = [x for name, each in cells.items() if name not in crowded for x in each.items()]
    names = ", ".join(sweep.rows[0].values)
    while columns:
        count, width = 0, len(names)
        for heading, column in columns:
            width += 2 + max(map(len, (heading, *column.values())))
            count += width <= _WIDTH
        shown, columns = columns[: count or 1], columns[count or 1 :]
        rows = (
            [", ".join(map(compact, row.values.values())), *(x.get(place, "") for _, x in shown)]
            for place, row in enumerate(sweep.rows)
        )
        print_table([names, *(heading for heading, _ in shown)], rows)
    console.result()
    if sweep.unmoved:
        console.result(f"The same at every value: {'; '.join(sweep.unmoved)}.")
    if crowded:
        console.result(
            f"With too many groups to print, but in --csv and --html: {'; '.join(crowded)}."
        )
    console.result("± is a 95% interval.")


def print_tournament(result: Tournament) -> None:
    games = counted(result.games, "game")
    console.result(f"{result.ruleset}@{result.version}: {games} in each seat, seed {result.seed}")
    if not result.matches:
        console.result(
            "No choice here can be fixed. That takes one of up to 40 numbers or values of a kind, "
            "under a name that no draw also has."
        )
        return
    rivals = [*dict.fromkeys(each.against for each in result.matches)]
    entrants = [*dict.fromkeys(each.strategy for each in result.matches)]
    payoffs = {(each.strategy, each.against): with_margin(each.payoff) for each in result.matches}
    rows = ([one, *(payoffs[one, other] for other in rivals)] for one in entrants)
    print_table(["", *(f"against {each}" for each in rivals)], rows)
    is_share = isinstance(result.matches[0].payoff, Share)
    what = "How often each row wins" if is_share else "Each row's mean payoff"
    console.result(f"\n{what}, when the column has every other seat. ± is a 95% interval.")
