"""`rulec test` and `rulec compare`."""

from __future__ import annotations

from pathlib import Path

import click

from rulec.cli.terminal import console, options
from rulec.cli.terminal.progress import jobs_option, progress_shown
from rulec.compiler import load
from rulec.diagnostics import RulecError
from rulec.engine.autoplay import Lineup, seed_or_new
from rulec.entries.completion import Sources
from rulec.generated_folder import default_rulesets
from rulec.storage.journal import already_there

_DEEP = 10

_deep_option = click.option("--deep", is_flag=True, help="Search ten times as far.")


@click.command("test")
@click.argument("ruleset", required=False)
@click.option("--games", type=click.IntRange(0), metavar="N", help="Play exactly so many games.")
@_deep_option
@console.seed_option
@jobs_option
@click.option("--coverage", is_flag=True, help="List every rule that no game fired, in full.")
@console.save_to_option
@console.json_option
@click.pass_context
def run_tests(
    context: click.Context,
    ruleset: str | None,
    games: int | None,
    deep: bool,
    seed: int | None,
    jobs: int | None,
    coverage: bool,
    save_to: Path,
    as_json: bool,
) -> None:
    """Run the examples, and check the properties on made-up games.

    With no RULESET, every ruleset is tested.
    """
    from rulec.checking.report import TestReport
    from rulec.checking.suite import check_rules
    from rulec.cli.terminal.findings import print_test
    from rulec.parallel import pool

    specs = [ruleset] if ruleset else [str(each) for each in default_rulesets()]
    rulesets = [load(spec) for spec in specs]
    reports: list[TestReport] = []
    seed = seed_or_new(seed)
    console.message(f"Seed {seed}")
    for spec, rules in zip(specs, rulesets, strict=True):
        with pool(jobs) as executor, progress_shown() as progress:
            depth = _DEEP if deep else 1
            report = check_rules(rules, games, seed, progress, depth=depth, executor=executor)
        try:
            report.save_games(save_to)
        except (OSError, RulecError):
            console.message(console.cannot_save_to(save_to))
        if not as_json:
            if reports:
                console.result()
            print_test(report, spec, coverage)
        reports.append(report)
    if as_json:
        console.result_json(reports[0].to_json() if ruleset else [r.to_json() for r in reports])
    context.exit(console.DONE if all(each.passed for each in reports) else console.FAILED)


@click.command()
@click.argument("a")
@click.argument("b")
@click.option(
    "--games",
    type=click.IntRange(1),
    metavar="N",
    help="Measure the shift over so many games.",
)
@_deep_option
@console.seed_option
@jobs_option
@options.lineup
@options.sources
@click.option("--save", type=console.FILE, metavar="GAME", help="Keep the game that differs.")
@console.json_option
def compare(
    a: str,
    b: str,
    games: int | None,
    deep: bool,
    seed: int | None,
    jobs: int | None,
    lineup: Lineup,
    sources: Sources,
    save: Path | None,
    as_json: bool,
) -> None:
    """Find a short game on which two versions differ, and measure how outcomes shift."""
    from rulec.checking.transcript import save_game
    from rulec.cli.terminal.findings import print_comparison
    from rulec.comparison import compare
    from rulec.parallel import pool
    from rulec.proof.proving import compared, goals_between

    if save and save.exists():
        raise already_there(save)
    versions = [load(a), load(b)]
    both = options.series_of(versions, seed, lineup, sources)
    with pool(jobs) as executor, progress_shown() as progress:
        proving = executor and executor.submit(compared, versions[0], versions[1], True)
        found = compare.compare(both, games, _DEEP if deep else 1, executor, progress)
        judged = proving.result() if proving else compared(versions[0], versions[1], True)
        claims = [each.claim for each in judged]
        if not found.shows_a_result and any(each.verdict != "proved" for each in claims):
            progress("Steering games toward the solver's cases", 0, 1)
            compare.steer(found, goals_between(*versions), _DEEP if deep else 1, executor)
    if as_json:
        proved = [each.definition for each in claims if each.verdict == "proved"]
        console.result_json({**found.to_json(), "proved_unchanged": proved})
    else:
        print_comparison(found, (a, b), claims)
    if save and found.witness:
        save_game(versions[0], found.witness.steps, save)
        console.message(f"Saved {save}. `rulec play RULESET {save}` runs it under either version.")
