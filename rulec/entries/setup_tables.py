"""Reads a game's set-up: tables whose columns are what one set-up input takes."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from attrs import evolve

from rulec import ir
from rulec.diagnostics import Diagnostic, RulecError, notice, problem
from rulec.engine.codec import BadValue
from rulec.engine.facts import Fact, row_place
from rulec.engine.run import Run
from rulec.english import listed
from rulec.entries.completion import speller_of
from rulec.runtime import address_part
from rulec.serialise import Json, JsonObject
from rulec.tabular import RowFindings, Table
from rulec.tabular.grid import Grid
from rulec.tabular.headers import Headings
from rulec.tabular.tables import read_grids, table_in

Reader = Callable[[Headings], list[Grid]]
_ENDINGS = (".csv", ".tsv", ".xlsx")
_SHORTENED_ZIP = re.compile(r"([0-9]{3,4})(-[0-9]{4})?|([0-9]{3,5}?)([0-9]{4})")


class Setup(NamedTuple):
    facts: list[Fact]
    notices: list[Diagnostic]


def read_setup(run: Run, path: Path) -> Setup:
    """What a file holds, or every table of a folder."""
    files = sorted(filter(_is_table, path.iterdir())) if path.is_dir() else [path]
    if not files:
        hint = f"Set-up tables end in {listed(_ENDINGS)}."
        raise problem("This folder holds no table.", place=str(path), hint=hint)
    return read_tables(run, [partial(read_grids, file) for file in files])


def read_tables(run: Run, readers: Sequence[Reader]) -> Setup:
    setup = Setup([], [])
    for read in readers:
        _add_rows(run, *_table_of(run.ruleset, read), setup)
    return setup


def read_row(run: Run, input: ir.Input, texts: Mapping[str, str]) -> tuple[Fact, list[str]]:
    """With what was respelled. Raises `BadValue`."""
    arguments: JsonObject = {}
    remarks = []
    for each in input.event.parameters:
        if text := texts.get(each.name, "").strip():
            if each.name.casefold() in ("zip", "zip code"):
                text = _whole_zip(text, texts.get("country", ""))
            arguments[each.name] = value = _value(run, each, text)
            if text != texts[each.name].strip() or _is_respelled(run, each, text):
                remarks.append(f"`{texts[each.name].strip()}` is read as {value}.")
    run.arguments_of(fact := Fact(input.name, arguments))
    return fact, remarks


def _is_table(path: Path) -> bool:
    """Excel and macOS leave hidden files with the same endings beside a table."""
    return path.suffix.lower() in _ENDINGS and not path.name.startswith((".", "~$"))


def _table_of(ruleset: ir.Ruleset, read: Reader) -> tuple[ir.Input, Table]:
    """The input that the most headers belong to. Other columns are left out, with a notice."""
    inputs = [each for each in ruleset.inputs if each.is_setup]
    grids = read(Headings({k: v for each in inputs for k, v in _columns(each).items()}))

    def fit(input: ir.Input) -> tuple[int, bool, int]:
        headings = Headings(_columns(input), are_ranked=True)
        headers = [headings.header(grid.lines)[1] for grid in grids]
        named = max(map(headings.named_in, headers), key=len, default=set[str]())
        absent = [name for name in headings.columns if name not in named]
        near = {headings.misspelt(cell, absent) for each in headers for cell in each[:100]} - {None}
        count = len(named) + len(near) if named else 0
        return count, named >= set(_required(input)), -len(absent)

    fits = {each.name: fit(each) for each in inputs}
    best = [each for each in inputs if fits[each.name] == max(fits.values())]
    if (len(best) == 1 and fits[best[0].name][0]) or (inputs and not any(x.lines for x in grids)):
        headings = Headings(_columns(best[0]), are_ranked=True)
        return best[0], table_in(grids, headings, _required(best[0]), joins_lines=True)
    forms = "; ".join(
        ", ".join((*each.headers, each.name)[0] for each in input.event.parameters)
        for input in inputs
    )
    hint = (
        f"Use one of these rows of headers: {forms}." if inputs else "These rules have no set-up."
    )
    place = grids[0].path if grids else ""
    raise problem("These headers are not those of any one set-up table.", place=place, hint=hint)


def _columns(input: ir.Input) -> dict[str, Sequence[str]]:
    """`zip` will do for `ZIP code`, unless another column begins so."""
    parameters = input.event.parameters
    firsts = [each.name.split()[0].casefold() for each in parameters]
    return {
        each.name: [*each.headers, first] if firsts.count(first) == 1 else each.headers
        for each, first in zip(parameters, firsts, strict=True)
    }


def _required(input: ir.Input) -> list[str]:
    return [each.name for each in input.event.parameters if each.default is None]


def _add_rows(run: Run, input: ir.Input, table: Table, setup: Setup) -> None:
    faults, told = [], RowFindings(table.path)
    first, *others = _required(input) or [""]
    for row in table.rows:
        place, given = row_place(table.path, row.number), [x for x, y in row.cells.items() if y]
        if not given or (others and given == [first]):
            told.add(
                notice(f"Rows with no `{(others or [first])[0]}` are passed over."), row.number
            )
            continue
        try:
            fact, remarks = read_row(run, input, row.cells)
        except BadValue as error:
            faults.append(Diagnostic(str(error), place=place))
            continue
        setup.facts.append(evolve(fact, place=place))
        for remark in remarks:
            told.add(notice(remark), row.number)
    if faults:
        raise RulecError(*faults)
    setup.notices.extend((*table.notices, *told.of("notice")))


def _value(run: Run, parameter: ir.Parameter, text: str) -> Json:
    """A kind's value can also be spelt in any way that a sheet's can."""
    try:
        return run.codec.read(parameter.type, text, parameter.name)
    except BadValue as error:
        completer = speller_of(run.ruleset)
        if completer is None or parameter.type.present.form != "kind":
            raise
        try:
            return run.codec.read(parameter.type, completer.respelled(text), parameter.name)
        except BadValue:
            raise error from None


def _is_respelled(run: Run, parameter: ir.Parameter, text: str) -> bool:
    try:
        run.codec.read(parameter.type, text, parameter.name)
    except BadValue:
        return True
    return False


def _whole_zip(text: str, country: str) -> str:
    """A spreadsheet takes a ZIP code for a number, and drops its zeros."""
    found = _SHORTENED_ZIP.fullmatch(text)
    if not found or (country.strip() and address_part(country, "country") != "US"):
        return text
    if found[1]:
        return found[1].zfill(5) + (found[2] or "")
    return f"{found[3].zfill(5)}-{found[4]}"
