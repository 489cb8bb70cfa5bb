"""What all commands share: exit statuses, common options and the two output streams."""

from __future__ import annotations

import json
from collections.abc import Iterable
from pathlib import Path

import click

from rulec.diagnostics import printable

DONE, FAILED, BAD_INPUT, WAITING = range(4)

FILE = click.Path(path_type=Path)

json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
report_option = click.option("--report", metavar="NAME", help="Print this report as CSV.")
seed_option = click.option("--seed", type=int, help="The same seed gives the same result.")
players_option = click.option("--players", type=FILE, help="A table of players, to fill in cards.")
checklist_option = click.option("--checklist", type=FILE, help="A product's list of cards.")


def result(text: object = "") -> None:
    click.echo(printable(str(text)))


def result_json(value: object) -> None:
    click.echo(json.dumps(value, ensure_ascii=False))


def message(text: object) -> None:
    click.echo(printable(str(text)), err=True)


def messages(texts: Iterable[object]) -> None:
    for text in texts:
        message(text)
