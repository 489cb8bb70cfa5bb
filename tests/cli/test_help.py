import importlib
import pkgutil
import re

import click

from rulec.cli import commands
from tests.conftest import ROOT


def groups_in_help(cli):
    groups = re.findall(r"^(.+) Commands:\n((?:  .*\n)+)", cli("--help").stdout, re.M)
    return {reader: re.findall(r"^  (\w+)", rows, re.M) for reader, rows in groups}


def test_every_command_is_in_exactly_one_group(cli):
    defined = {
        each.name
        for module in pkgutil.iter_modules(commands.__path__, f"{commands.__name__}.")
        for each in vars(importlib.import_module(module.name)).values()
        if isinstance(each, click.Command)
    }
    listed = [name for names in groups_in_help(cli).values() for name in names]
    assert sorted(listed) == sorted(defined)


def test_the_manual_has_the_groups_of_the_help(cli):
    page = (ROOT / "docs" / "commands.md").read_text("utf-8")
    tables = re.findall(r"^## (.+) commands\n\n((?:\|.*\n)+)", page, re.M)
    in_manual = {
        reader.lower(): [
            name for row in rows.splitlines() for name in re.findall(r"`(\w+)", row.split(" | ")[0])
        ]
        for reader, rows in tables
    }
    assert in_manual == {reader.lower(): names for reader, names in groups_in_help(cli).items()}
