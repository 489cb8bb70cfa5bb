"""An input as a form: a field for each value that it takes."""

from __future__ import annotations

import base64
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple

from attrs import evolve

from rulec import ir
from rulec.diagnostics import RulecError, problem
from rulec.engine.display import cell
from rulec.engine.facts import Fact
from rulec.entries.prefixes import all_values
from rulec.entries.setup_tables import Reader
from rulec.entries.slots import slots_of, values_of
from rulec.table.game_files import TableGame
from rulec.tabular.grid import Grid
from rulec.tabular.headers import Headings
from rulec.tabular.tables import read_grids

Context = Mapping[str, object]
"""What a template is drawn with."""
Form = Mapping[str, str]

_PREFIX = "value:"


class FormField(NamedTuple):
    name: str
    label: str
    value: str
    is_date: bool
    suggestions: Sequence[str]


def fields_of(ruleset: ir.Ruleset, input: ir.Input, fact: Fact | None = None) -> list[FormField]:
    given = values_of(ruleset, fact) if fact else {}
    headers = {each.name: each.headers[0] for each in input.event.parameters if each.headers}
    return [
        FormField(
            _PREFIX + slot.name,
            headers.get(slot.name, slot.name),
            cell(given.get(slot.name)),
            slot.type.present == ir.DATE,
            [cell(each) for each in all_values(ruleset, slot.type.core) or ()],
        )
        for slot in slots_of(ruleset, input)
    ]


def texts_in(form: Form) -> dict[str, str]:
    return {name.removeprefix(_PREFIX): x for name, x in form.items() if name.startswith(_PREFIX)}


def input_in(live: TableGame, form: Form) -> ir.Input:
    input = live.ruleset.input.get(form.get("input", ""))
    if input is None or not input.is_entered:
        raise problem(f"There is no input `{form.get('input', '')}`.")
    return input


def number_in(form: Form, name: str) -> int:
    text = form.get(name, "")
    if not (text.isascii() and text.isdecimal() and len(text) < 10):
        raise problem(f"The {name} must be a whole number.")
    return int(text)


@contextmanager
def uploads_in(form: Form) -> Iterator[list[Reader]]:
    """The page sends each file as a field `file:NAME`, in base 64."""
    with tempfile.TemporaryDirectory() as folder:
        readers: list[Reader] = []
        for field in (each for each in form if each.startswith("file:")):
            path, name = Path(folder, str(len(readers))), field.removeprefix("file:")
            try:
                path.write_bytes(base64.b64decode(form[field], validate=True))
            except ValueError:
                raise problem("This file did not arrive whole.", place=name) from None
            readers.append(partial(_read_upload, path, name))
        if not readers:
            raise problem("Choose a file first.")
        yield readers


def _read_upload(path: Path, name: str, headings: Headings) -> list[Grid]:
    """Messages name the dealer's file, not our copy of it."""
    try:
        return [evolve(each, path=name) for each in read_grids(path, headings)]
    except RulecError as error:
        placed = (evolve(d, place=d.place.replace(str(path), name)) for d in error.diagnostics)
        raise RulecError(*placed) from None
