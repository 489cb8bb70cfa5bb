"""`rulec sweep` and `tournament`."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import click

from rulec.cli.terminal import balance, console, figure_files, options
from rulec.cli.terminal.progress import Workers, progress_shown, workers_options
from rulec.compiler import load
from rulec.engine.autoplay import Lineup
from rulec.entries.completion import Sources
from rulec.serialise import to_json
from rulec.simulation import charts, simple_strategies, tables
from rulec.simulation.tournament import entrant_named, own_entrants, round_robin, tournament_of
from rulec.workflow.sweeping import sweep_of, values_in


@click.command()
@click.argument("ruleset")
@click.option(
    "--set",
    "settings",
    multiple=True,
    required=True,
    metavar='"NAME=VALUES"',
    callback=options.by_name,
    help="The values to try, such as 1..10, 10..50 by 5 or 1,4,9. Repeat it for every combination.",
)
@options.game_count
@console.seed_option
@workers_options
@options.lineup
@options.sources
@figure_files.html_option
@figure_files.csv_option
@console.json_option
def sweep(
    ruleset: str,
    settings: dict[str, str],
    games: int,
    seed: int | None,
    workers: Workers,
    lineup: Lineup,
    sources: Sources,
    html: Path | None,
    csv: Path | None,
    as_json: bool,
) -> None:
    """Show how the statistics move with a named value.

    Every value is tried on the same made-up games. No draft is written.
    """
    values = {name: values_in(each) for name, each in settings.items()}
    (series,) = options.series_of([load(ruleset)], seed, lineup, sources)
    with workers() as executor, progress_shown() as progress:
        result = sweep_of(series, values, games, executor, progress)
    if as_json:
        console.result_json(to_json(result))
    else:
        balance.print_sweep(result)
    figure_files.write_csv_file(csv, tables.of_sweep(result))
    figure_files.write_page(html, lambda: charts.sweep_page(series, result))


@click.command()
@click.argument("ruleset")
@click.option(
    "--strategy",
    "names",
    multiple=True,
    metavar="NAME",
    help="An entrant: a strategy, `usual`, `random` or `search:N`. By default, the rules' own.",
)
@click.option(
    "--simple",
    is_flag=True,
    help="Instead, look for one option, or a mix of a few, that beats the usual strategy.",
)
@options.settings
@options.game_count
@console.seed_option
@workers_options
@figure_files.html_option
@figure_files.csv_option
@console.json_option
def tournament(
    ruleset: str,
    names: Sequence[str],
    simple: bool,
    settings: dict[str, str],
    games: int,
    seed: int | None,
    workers: Workers,
    html: Path | None,
    csv: Path | None,
    as_json: bool,
) -> None:
    """Play each strategy against each other.

    Each takes every seat in turn, in the same made-up games.
    """
    if simple and names:
        raise click.UsageError(
            "--simple finds its own entrants, so it does not go with --strategy."
        )
    rules = options.rules_with(ruleset, settings)
    (series,) = options.series_of([rules], seed, Lineup(), Sources())
    with workers() as executor, progress_shown() as progress:
        if simple:
            found = simple_strategies.simple_entrants(series, games, executor, progress)
            pairings = simple_strategies.against_the_usual(found)
        else:
            entrants = [entrant_named(rules.ruleset, each.strip()) for each in names]
            pairings = round_robin(entrants or own_entrants(series))
        result = tournament_of(series, pairings, games, executor, progress)
    if as_json:
        console.result_json(to_json(result))
    else:
        balance.print_tournament(result)
    figure_files.write_csv_file(csv, tables.of_tournament(result))
    figure_files.write_page(html, lambda: charts.tournament_page(series, result))
