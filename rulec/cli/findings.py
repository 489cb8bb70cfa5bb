"""Prints what a test, a comparison or a simulation found, for people."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from rulec.cli import console
from rulec.testing import figures
from rulec.testing.figures import counted

Json = Mapping[str, Any]


def print_simulation(result: Json) -> None:
    games = counted(result["games"], "game")
    console.result(f"{result['ruleset']}@{result['version']}: {games}, seed {result['seed']}")
    statistics = [each for each in result["statistics"] if each["rows"]]
    if not result["statistics"]:
        console.result("Every game finished. Declare a `statistic` in the rules to count more.")
    grouped = filter(figures.is_grouped, statistics)
    for _, alike in itertools.groupby(grouped, lambda s: sorted(map(_group, s["rows"]))):
        columns = list(alike)
        cells = [{_group(row): figures.with_margin(row) for row in s["rows"]} for s in columns]
        rows = ([group, *(each[group] for each in cells)] for group in cells[0])
        print_table(["", *(each["name"] for each in columns)], rows)
    whole = [(s["name"], s["rows"][0]) for s in statistics if not figures.is_grouped(s)]
    print_table(
        ["", "share", "95% interval"],
        (
            [name, figures.estimate(row), figures.span(row["interval"], True)]
            for name, row in whole
            if "share" in row
        ),
    )
    print_table(
        ["", "mean", "least", "median", "95%", "99%", "most"],
        (
            [name, figures.with_margin(row), *figures.spread(row).values()]
            for name, row in whole
            if "mean" in row
        ),
    )
    if never := [each["name"] for each in result["statistics"] if not each["rows"]]:
        console.result(f"\nNo game gave a value for: {'; '.join(never)}.")
    print_gaps(result["gaps"], result["games"])
    if statistics:
        console.result("\n± is a 95% interval. The columns 95% and 99% are enough that often.")


def print_gaps(gaps: Sequence[Json], games: int) -> None:
    print_table(
        ["Gaps that ask the dealer", "questions", "games", "share"],
        (
            [
                f"{gap['clause']:<6} the {gap['definition']}",
                f"{gap['questions']:,}",
                f"{gap['games']:,}",
                figures.amount(gap["games"] / games, True),
            ]
            for gap in gaps
            if games
        ),
    )


def print_table(heading: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Words in the first column and figures in the others. With no rows, nothing."""
    lines = [heading, *rows]
    if len(lines) == 1:
        return
    first, *widths = (max(map(len, column)) for column in zip(*lines, strict=True))
    console.result()
    for label, *cells in lines:
        console.result("  ".join((label.ljust(first), *map(str.rjust, cells, widths))).rstrip())


def _group(row: Json) -> str:
    return row["group"] or ""
