"""What all commands share: exit statuses, common options and the two output streams."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable
from pathlib import Path

import click

from rulec.diagnostics import Diagnostic, printable, warning

DONE, FAILED, BAD_INPUT, WAITING = range(4)

FILE = click.Path(path_type=Path)

json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
report_option = click.option("--report", metavar="NAME", help="Print this report as CSV.")
seed_option = click.option("--seed", type=int, help="The same seed gives the same result.")
save_to_option = click.option(
    "--save-to",
    type=FILE,
    default="failures",
    metavar="DIR",
    help="Where failing games are kept; ./failures by default.",
)


def cannot_save_to(folder: Path) -> Diagnostic:
    hint = "Name another folder with `--save-to`."
    return warning("The failing games cannot be saved here.", hint=hint, place=str(folder))


def result(text: object = "") -> None:
    click.echo(printable(str(text)))


def result_json(value: object) -> None:
    click.echo(json_text(value))


def json_text(value: object, indent: int | None = None) -> str:
    """JSON leaves some characters unescaped that would steer a terminal."""
    text = json.dumps(value, ensure_ascii=False, indent=indent)
    return re.sub(r"[\x7f-\x9f]", lambda sign: f"\\u{ord(sign[0]):04x}", text)


def message(text: object) -> None:
    click.echo(printable(str(text)), err=True)


def messages(texts: Iterable[object]) -> None:
    for text in texts:
        message(text)
