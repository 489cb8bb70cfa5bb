"""`rulec simulate`."""

from __future__ import annotations

import functools
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from rulec.cli.terminal import console, figure_files, options
from rulec.cli.terminal.progress import Workers, progress_shown, workers_options
from rulec.engine.autoplay import Lineup
from rulec.engine.run import report_named
from rulec.entries.completion import Sources
from rulec.live.board import flat
from rulec.serialise import Json, to_json
from rulec.tabular import write_csv

if TYPE_CHECKING:
    from rulec.simulation.seeded_games import Series


@click.command()
@click.argument("ruleset")
@options.game_count
@console.seed_option
@workers_options
@options.settings
@options.lineup
@options.sources
@figure_files.html_option
@click.option("--report", metavar="NAME", help="Print this report of every game as CSV.")
@console.json_option
def simulate(
    ruleset: str,
    games: int,
    seed: int | None,
    workers: Workers,
    settings: dict[str, str],
    lineup: Lineup,
    sources: Sources,
    html: Path | None,
    report: str | None,
    as_json: bool,
) -> None:
    """Play many games, and give the ruleset's statistics."""
    from rulec.cli.terminal.findings import print_simulation
    from rulec.simulation.charts import simulation_page
    from rulec.simulation.simulate import statistics_of

    if html and report:
        raise click.UsageError("--html draws the statistics, so it does not go with --report.")
    (series,) = options.series_of([options.rules_with(ruleset, settings)], seed, lineup, sources)
    if report:
        _print_reports(series, games, workers, report, as_json)
        return
    with workers() as executor, progress_shown() as progress:
        result = statistics_of(series, games, executor, progress)
    if as_json:
        console.result_json(to_json(result))
    else:
        print_simulation(result)
    figure_files.write_page(html, lambda: simulation_page(series, result))


def _print_reports(series: Series, games: int, workers: Workers, name: str, as_json: bool) -> None:
    from rulec.simulation.seeded_games import game_length
    from rulec.simulation.simulate import reports_of_games

    report_named(series.rules.ruleset, name)
    game_length(series)
    columns = ["game", *(each.name for each in series.rules.ruleset.report[name].columns)]
    render = functools.partial(_json_rows if as_json else _csv_rows, columns)
    click.echo("[" if as_json else write_csv(columns, ()), nl=False)
    separator = ""
    with workers() as executor, progress_shown(as_bar=not sys.stdout.isatty()) as progress:
        for part in filter(None, reports_of_games(series, games, name, render, executor, progress)):
            click.echo(separator + part, nl=False)
            separator = ", " if as_json else ""
    if as_json:
        click.echo("]")


def _csv_rows(columns: Sequence[str], rows: list[list[Json]]) -> str:
    heading = write_csv(columns, ())
    return write_csv(columns, map(flat, rows)).removeprefix(heading)


def _json_rows(columns: Sequence[str], rows: list[list[Json]]) -> str:
    named = [dict(zip(columns, row, strict=True)) for row in rows]
    return console.json_text(named)[1:-1]
