"""`rulec simulate`."""

from __future__ import annotations

import functools
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from rulec.cli.terminal import console, options
from rulec.cli.terminal.progress import jobs_option, progress_shown
from rulec.compiler import load
from rulec.engine.autoplay import Lineup
from rulec.engine.run import report_named
from rulec.entries.completion import Sources
from rulec.live.board import flat
from rulec.output_files import CHARTS
from rulec.serialise import Json, to_json
from rulec.tabular import write_csv

if TYPE_CHECKING:
    from rulec.simulation.seeded_games import Series


@click.command()
@click.argument("ruleset")
@click.option(
    "--games", type=click.IntRange(1), default=1_000, metavar="N", help="1,000 by default."
)
@console.seed_option
@jobs_option
@options.lineup
@options.sources
@click.option("--html", type=console.FILE, metavar="FILE", help="Also write charts to this page.")
@click.option("--report", metavar="NAME", help="Print this report of every game as CSV.")
@console.json_option
def simulate(
    ruleset: str,
    games: int,
    seed: int | None,
    jobs: int | None,
    lineup: Lineup,
    sources: Sources,
    html: Path | None,
    report: str | None,
    as_json: bool,
) -> None:
    """Play many games, and give the ruleset's statistics."""
    from rulec.cli.terminal.findings import print_simulation
    from rulec.parallel import pool
    from rulec.simulation.simulate import statistics_of

    if html and report:
        raise click.UsageError("--html draws the statistics, so it does not go with --report.")
    if html and (html.is_dir() or not html.parent.is_dir()):
        raise click.BadParameter(f"`{html}` is not a file in a folder.", param_hint="--html")
    if html:
        CHARTS.check(html)
    (series,) = options.series_of([load(ruleset)], seed, lineup, sources)
    if report:
        _print_reports(series, games, jobs, report, as_json)
        return
    with pool(jobs) as executor, progress_shown() as progress:
        result = statistics_of(series, games, executor, progress)
    if as_json:
        console.result_json(to_json(result))
    else:
        print_simulation(result)
    if html:
        from rulec.simulation.charts import page_of

        CHARTS.write(html, page_of(series, result).encode())
        console.message(f"Wrote {html}")


def _print_reports(series: Series, games: int, jobs: int | None, name: str, as_json: bool) -> None:
    from rulec.parallel import pool
    from rulec.simulation.seeded_games import game_length
    from rulec.simulation.simulate import reports_of_games

    report_named(series.rules.ruleset, name)
    game_length(series)
    columns = ["game", *(each.name for each in series.rules.ruleset.report[name].columns)]
    render = functools.partial(_json_rows if as_json else _csv_rows, columns)
    click.echo("[" if as_json else write_csv(columns, ()), nl=False)
    separator = ""
    with pool(jobs) as executor, progress_shown(as_bar=not sys.stdout.isatty()) as progress:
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
