"""The command line. A command's module is imported only when it is needed."""

from __future__ import annotations

import contextlib
import gc
import importlib
import io
import sys
import warnings
from collections.abc import Iterator
from typing import Any

import click

from rulec import cache
from rulec.cli.terminal.console import BAD_INPUT
from rulec.diagnostics import Diagnostic, Notice, RulecError, notice

# Each command and its module, under its heading and in the order that help lists them.
_GROUPS = {
    "Dealer's Commands": {
        "table": "table",
        "cards": "cards",
        "record": "table",
        "parcels": "shipping",
        "buyers": "shipping",
        "publish": "shipping",
        "rule": "overruling",
        "entries": "editing",
        "undo": "editing",
        "correct": "editing",
        "insert": "editing",
        "remove": "editing",
        "init": "workflow",
        "amend": "amending",
        "adopt": "workflow",
        "log": "workflow",
        "diff": "workflow",
        "replay": "replaying",
        "upgrade": "upgrading",
    },
    "Player's Commands": {
        "play": "playing",
        "resume": "playing",
        "show": "playing",
        "why": "overruling",
        "verify": "verifying",
        "book": "book",
    },
    "Tester's and Author's Commands": {
        "check": "compiling",
        "test": "testing",
        "compare": "testing",
        "prove": "proving",
        "simulate": "simulating",
        "sweep": "balancing",
        "tournament": "balancing",
        "fmt": "authoring",
        "clause": "authoring",
        "lsp": "authoring",
    },
    "Developer's Commands": {
        "build": "compiling",
    },
}
_COMMANDS = {name: module for group in _GROUPS.values() for name, module in group.items()}


@contextlib.contextmanager
def _notices_shown() -> Iterator[None]:
    """Shows each notice once, as a message. A program that uses the API gets them as warnings."""
    usual, shown = warnings.showwarning, set[str]()

    def show(message: Warning | str, category: type[Warning], *place: Any) -> None:
        if not issubclass(category, Notice):
            usual(message, category, *place)
        elif str(message) not in shown:
            shown.add(str(message))
            click.echo(notice(str(message)), err=True)

    with warnings.catch_warnings(action="always", category=Notice):
        warnings.showwarning = show  # type: ignore[assignment]
        yield


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        module = importlib.import_module(f"rulec.cli.commands.{_COMMANDS[cmd_name]}")
        commands = (each for each in vars(module).values() if isinstance(each, click.Command))
        return next(command for command in commands if command.name == cmd_name)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        # One width for every group, so that the summaries stand in one column.
        width = max(map(len, _COMMANDS))
        for heading, names in _GROUPS.items():
            rows = [
                (name.ljust(width), command.get_short_help_str(formatter.width - 6 - width))
                for name in names
                if (command := self.get_command(ctx, name))
            ]
            with formatter.section(heading):
                formatter.write_dl(rows)

    def invoke(self, ctx: click.Context) -> object:
        try:
            with _notices_shown():
                return super().invoke(ctx)
        except RulecError as error:
            click.echo(error, err=True)
        except BrokenPipeError:
            raise
        except OSError as error:
            click.echo(
                Diagnostic(f"{error.strerror or error}.", place=error.filename or ""), err=True
            )
        raise click.exceptions.Exit(BAD_INPUT)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="rulec")
def rulec() -> None:
    """Referee, amend, test and print games whose rules are written as plain text.

    RULESET is a name (league), a version (league@1.0), the latest with its drafts
    (league@draft) or a folder.
    """


def main() -> None:
    # Compiling builds many small objects and frees few, so frequent collections only cost time.
    gc.set_threshold(50_000, 20, 20)
    cache.folder = cache.user_folder("rules")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A player's name must not crash a terminal that cannot show it.
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")
    rulec(prog_name="rulec")
