"""Reads a game's set-up: tables whose columns are what one set-up input takes."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial
from pathlib import Path

from rulec import ir
from rulec.diagnostics import Diagnostic, RulecError, listed, problem
from rulec.engine.codec import BadValue
from rulec.engine.facts import Fact, row_place
from rulec.engine.run import Run
from rulec.tabular import Table, read_table

Reader = Callable[[Mapping[str, Sequence[str]], Collection[str]], Table]
_ENDINGS = (".csv", ".tsv", ".xlsx")


def read_setup(run: Run, path: Path) -> list[Fact]:
    """The facts in a file, or in every table of a folder."""
    files = sorted(filter(_is_table, path.iterdir())) if path.is_dir() else [path]
    if not files:
        hint = f"Set-up tables end in {listed(_ENDINGS)}."
        raise problem("This folder holds no table.", place=str(path), hint=hint)
    return [fact for file in files for fact in setup_facts(run, partial(read_table, file))]


def _is_table(path: Path) -> bool:
    """Excel and macOS leave hidden files with the same endings beside a table."""
    return path.suffix.lower() in _ENDINGS and not path.name.startswith((".", "~$"))


def setup_facts(run: Run, read: Reader) -> list[Fact]:
    """The table's headers tell which input it is for."""
    inputs = [each for each in run.ruleset.inputs if each.is_setup]
    names = [parameter.name for input in inputs for parameter in input.event.parameters]
    # `zip` will do for `ZIP code`, unless another column is called so.
    firsts = [name.split()[0].casefold() for name in dict.fromkeys(names)]
    columns = {
        name: [first] if " " in name and firsts.count(first) == 1 else []
        for name, first in zip(dict.fromkeys(names), firsts, strict=True)
    }
    # One header may stand for another value in each table, so each input reads it in its own way.
    own = [{x.name: x.headers for x in input.event.parameters if x.headers} for input in inputs]
    for headers in [{}, *filter(None, own)][::-1]:
        taken = {each.casefold() for others in headers.values() for each in others}
        known = {
            name: [*headers.get(name, ()), *(x for x in others if x.casefold() not in taken)]
            for name, others in columns.items()
            if name in headers or name.casefold() not in taken
        }
        try:
            table = read(known, ())
        except RulecError:
            if headers:
                continue
            raise
        for input, its in zip(inputs, own, strict=True):
            if its == headers and _fits(input, table):
                return _facts(run, input, table)
    forms = "; ".join(
        ", ".join((*each.headers, each.name)[0] for each in input.event.parameters)
        for input in inputs
    )
    hint = (
        f"Use one of these rows of headers: {forms}." if inputs else "These rules have no set-up."
    )
    raise problem("These headers are not those of any set-up table.", place=table.path, hint=hint)


def _fits(input: ir.Input, table: Table) -> bool:
    taken = input.event.parameters
    needed = {each.name for each in taken if each.default is None}
    return needed <= set(table.columns) <= {each.name for each in taken}


def _facts(run: Run, input: ir.Input, table: Table) -> list[Fact]:
    facts, faults = [], []
    for row in table.rows:
        place = row_place(table.path, row.number)
        try:
            arguments = {
                each.name: run.codec.read(each.type, text, each.name)
                for each in input.event.parameters
                if (text := row.cells.get(each.name, ""))
            }
            facts.append(Fact(input.name, arguments, place=place))
            run.arguments_of(facts[-1])
        except BadValue as error:
            faults.append(Diagnostic(str(error), place=place))
    if faults:
        raise RulecError(*faults)
    return facts
