"""The files that a simulation can write beside what it prints. Each is checked before it starts."""

from __future__ import annotations

import functools
from collections.abc import Callable
from pathlib import Path

import click

from rulec.cli.terminal import console
from rulec.output_files import CHARTS, FIGURES, Output


def _checked(
    output: Output, _: click.Context, __: click.Parameter, path: Path | None
) -> Path | None:
    if path and (path.is_dir() or not path.parent.is_dir()):
        raise click.BadParameter(f"`{path}` is not a file in a folder.")
    if path:
        output.check(path)
    return path


html_option, csv_option = (
    click.option(
        name,
        type=console.FILE,
        metavar="FILE",
        callback=functools.partial(_checked, output),
        help=help,
    )
    for name, output, help in (
        ("--html", CHARTS, "Also write charts to this page."),
        ("--csv", FIGURES, "Also write every figure to this table."),
    )
)


def write_page(path: Path | None, page: Callable[[], str]) -> None:
    if path:
        _write(CHARTS, path, page())


def write_csv_file(path: Path | None, table: str) -> None:
    if path:
        _write(FIGURES, path, table)


def _write(output: Output, path: Path, text: str) -> None:
    output.write(path, text.encode())
    console.message(f"Wrote {path}")
