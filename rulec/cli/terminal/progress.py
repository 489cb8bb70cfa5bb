"""Shows how far a long command has come, on standard error."""

from __future__ import annotations

import contextlib
import sys
import time
from collections.abc import Iterator

import click

from rulec.cli.terminal import console
from rulec.parallel import Progress

jobs_option = click.option(
    "--jobs",
    "-j",
    type=click.IntRange(1, 60),
    metavar="N",
    help="How many processes to use. One for each core by default.",
)

_SECONDS_BETWEEN_LINES = 5


@contextlib.contextmanager
def progress_shown(as_bar: bool = True) -> Iterator[Progress]:
    """A bar in a terminal; in a log, a line every few seconds."""
    if not (as_bar and sys.stderr.isatty()):
        yield _lines()
        return
    from rich import progress
    from rich.console import Console

    columns = (
        progress.TextColumn("{task.description}"),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeElapsedColumn(),
    )
    # It refreshes only when told to: a thread of its own would be unsafe to fork workers from.
    with progress.Progress(
        *columns,
        console=Console(stderr=True),
        transient=True,
        auto_refresh=False,
        redirect_stdout=False,
    ) as bar:
        task = bar.add_task("Starting", total=None)
        yield lambda doing, done, total: bar.update(
            task, description=doing, completed=done, total=total, refresh=True
        )


def _lines() -> Progress:
    last = time.monotonic()

    def show(doing: str, done: int, total: int) -> None:
        nonlocal last
        if time.monotonic() - last >= _SECONDS_BETWEEN_LINES:
            last = time.monotonic()
            console.message(f"{doing}: {done:,} of {total:,}" if total > 1 else f"{doing}…")

    return show
