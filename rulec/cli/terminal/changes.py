"""Prints the changes from one version to another."""

from __future__ import annotations

import textwrap
from collections.abc import Iterable
from typing import TYPE_CHECKING

from rulec.cli.terminal import console

if TYPE_CHECKING:
    from rulec.versions.diff import ClauseChange

_WIDTH = 100


def print_changes(changes: Iterable[ClauseChange]) -> None:
    for change in changes:
        print_wrapped(change.lines(), "")
        console.result()


def print_wrapped(lines: Iterable[str], margin: str) -> None:
    """A paragraph goes on under its sign. A line of logic is never broken."""
    for line in lines:
        is_logic = line.startswith("  ") and line[4:5] != ">"
        hanging = margin + (line[:6] if line.startswith("  ") else "  " if margin == "  " else "")
        wrapped = textwrap.fill(
            line, _WIDTH, initial_indent=margin, subsequent_indent=hanging, break_on_hyphens=False
        )
        console.result(margin + line if is_logic else wrapped)
