"""Where a long command does its work, and how far it has come, on standard error."""

from __future__ import annotations

import contextlib
import functools
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from contextlib import AbstractContextManager

import click

from rulec.cli.terminal import console
from rulec.cli.terminal.options import option_group
from rulec.cluster import cluster
from rulec.parallel import Progress, pool

jobs_option = click.option(
    "--jobs",
    "-j",
    type=click.IntRange(1, 60),
    metavar="N",
    help="How many processes to use. One for each core by default.",
)

Workers = Callable[[], AbstractContextManager[Executor | None]]


def _workers(jobs: int | None, scheduler: str | None) -> Workers:
    if jobs and scheduler:
        raise click.UsageError(
            "A cluster has its own workers, so --jobs does not go with --scheduler."
        )
    return functools.partial(cluster, scheduler) if scheduler else functools.partial(pool, jobs)


workers_options = option_group(
    "workers",
    _workers,
    jobs_option,
    click.option("--scheduler", metavar="ADDRESS", help="Play the games on this Dask cluster."),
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
