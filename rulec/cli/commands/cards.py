"""`rulec cards`: check a checklist or a table of players, and remember it for all games."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from rulec.cli.terminal import console

if TYPE_CHECKING:
    from rulec.cards.summary import Summary

_FILE = click.Path(path_type=Path, dir_okay=False)


@click.command()
@click.option("--players", type=_FILE, help="nflverse's table of players, or your own.")
@click.option("--checklist", type=_FILE, help="A product's checklist, as CSV or XLSX.")
@click.option("--trades", type=_FILE, help="More players who were traded before their first game.")
@click.option("--remember", is_flag=True, help="Use the files given here in every later game.")
@click.option("--forget", is_flag=True, help="Stop using the remembered files.")
@click.option("--json", "as_json", is_flag=True, help="Print the summary as JSON.")
def cards(
    players: Path | None,
    checklist: Path | None,
    trades: Path | None,
    remember: bool,
    forget: bool,
    as_json: bool,
) -> None:
    """Show what is understood of a checklist or a table of players."""
    from attrs import asdict

    from rulec.cards import settings
    from rulec.cards.catalogue import Catalogue
    from rulec.cards.summary import Summary

    given = dict(zip(settings.KINDS, (players, checklist, trades), strict=True))
    if remember and (forget or not any(given.values())):
        raise click.UsageError("--remember needs --players, --checklist or --trades, not --forget.")
    if forget:
        settings.forget()
        console.message("No file is remembered now.")
    files = {kind: path or settings.chosen(kind) for kind, path in given.items()}
    catalogue = Catalogue(**files)
    if remember:
        settings.remember({kind: path for kind, path in given.items() if path})
        console.message(f"Remembered for all games, in {settings.settings_file()}.")
    summary = Summary.of(catalogue.checklist) if catalogue.checklist else None
    count = len(catalogue.directory.players) if catalogue.directory else None
    if as_json:
        names = {kind: path and str(path) for kind, path in files.items()}
        result = {"files": names, "players": count, "checklist": summary and asdict(summary)}
        click.echo(console.json_text(result, indent=2))
        return
    lines = [f"{kind + ':':<11}{path or 'none'}" for kind, path in files.items()]
    if count is not None:
        lines += ["", f"{count:,} players."]
    console.result("\n".join([*lines, *(_described(summary) if summary else ())]))


def _described(summary: Summary) -> Iterator[str]:
    yield (
        f"\n{summary.rows:,} rows: {summary.cards:,} cards, {summary.repeats:,} repeats of them, "
        f"{summary.headings:,} headings and {summary.listed:,} not understood."
    )
    for title, findings in (
        ("Not understood", summary.reasons),
        ("Teams to check", summary.corrections),
    ):
        if findings:
            yield f"\n{title}:"
            yield from (f"  {finding.where}: {finding.text}" for finding in findings)
    by_ground = defaultdict(list)
    for signed in summary.signed:
        by_ground[signed.known_by].append(f"  {signed.cards:>5}  {signed.name}")
    for ground, lines in by_ground.items():
        yield f"\nCards taken as signed, by {ground}:"
        yield from lines
    yield f"\n{'All other' if summary.signed else 'All'} cards are taken as unsigned."
