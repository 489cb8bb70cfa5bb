"""The set-up screen: the version, the seats, and a table for each set-up input."""

from __future__ import annotations

import base64
import binascii
import datetime
import tempfile
from collections.abc import Collection, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from attrs import evolve

from rulec import ir
from rulec.diagnostics import RulecError, counted, problem
from rulec.engine.autoplay import sides_of, strategies_of
from rulec.engine.facts import Fact
from rulec.entries.setup_tables import Reader, setup_facts
from rulec.storage.actions import Remove, Seats
from rulec.table import forms
from rulec.table.forms import Context, Form
from rulec.table.game_files import TableGame
from rulec.tabular import Table, read_pasted, read_table

PERSON = "a person"


class Section(NamedTuple):
    input: ir.Input
    fields: Sequence[forms.Field]
    rows: Sequence[Sequence[str]]


def screen(live: TableGame) -> Context:
    ruleset = live.ruleset
    return {
        "versions": live.versions,
        "has_begun": live.game.has_begun,
        "sections": sections(live),
        "sides": sides_of(ruleset),
        "strategies": strategies_of(ruleset, type(live.run.machine)),
        "has_dice": any(each.manner == "chance" and not each.can_wait for each in ruleset.inputs),
        "person": PERSON,
    }


def sections(live: TableGame) -> list[Section]:
    ruleset, today = live.ruleset, datetime.date.today().isoformat()
    return [
        Section(
            input,
            [f._replace(value=today if f.is_date else "") for f in forms.fields_of(ruleset, input)],
            [
                [field.value for field in forms.fields_of(ruleset, input, fact)]
                for fact in live.facts
                if fact.input == input.name
            ],
        )
        for input in ruleset.inputs
        if input.is_setup
    ]


def is_dated(input: ir.Input) -> bool:
    return any(each.type.core == ir.DATE for each in input.event.parameters)


def add(live: TableGame, form: Form) -> str:
    live.game.enter(forms.fact_from(live, _setup_input(live, form), form))
    return "Added."


def paste(live: TableGame, form: Form) -> str:
    return _add_tables(live, [partial(read_pasted, form.get("text", ""))])


def load(live: TableGame, form: Form) -> str:
    """The page sends each file as a field `file:NAME`, in base 64."""
    with tempfile.TemporaryDirectory() as folder:
        readers: list[Reader] = []
        for field, contents in form.items():
            if field.startswith("file:"):
                path = Path(folder, str(len(readers)))
                try:
                    path.write_bytes(base64.b64decode(contents, validate=True))
                except (binascii.Error, ValueError):
                    raise problem("This file did not arrive whole.", place=field[5:]) from None
                readers.append(partial(_read_upload, path, field.removeprefix("file:")))
        if not readers:
            raise problem("Choose a file first.")
        return _add_tables(live, readers)


def reuse(live: TableGame, form: Form) -> str:
    """Takes over the tables that this game still lacks. A date belongs to its own game."""
    lacking = {
        each.input.name for each in sections(live) if not each.rows and not is_dated(each.input)
    }
    for file in live.earlier_games():
        path, facts = file.path, file.ledger.facts
        if any(map(live.run.is_setup, facts)):
            facts = [evolve(each, place=path.name) for each in facts if each.input in lacking]
            return f"{_added(live, facts)} The set-up of {path.name} was used."
    raise problem("No earlier game in this folder has a set-up.", place=str(live.path.parent))


def clear(live: TableGame, form: Form) -> str:
    name = _setup_input(live, form).name
    live.game.apply([Remove(each.id) for each in live.facts if each.input == name])
    return "Cleared."


def choose_version(live: TableGame, form: Form) -> str:
    if live.game.has_begun:
        hint = "To play under another, start a new game."
        raise problem("A game keeps the version that it began under.", hint=hint)
    live.change_version(form.get("version", ""))
    return f"This game is played under version {live.ruleset.version}."


def seat(live: TableGame, form: Form) -> str:
    players = {side: form.get(f"side:{side}", PERSON) for side in sides_of(live.ruleset)}
    coached = {side: player for side, player in players.items() if player != PERSON}
    live.seat(Seats(coached, own_dice=form.get("dice") == "own"))
    return "The seats are taken."


def _setup_input(live: TableGame, form: Form) -> ir.Input:
    if not (input := forms.input_in(live, form)).is_setup:
        raise problem(f"`{input.name}` is no part of the set-up.")
    return input


def _read_upload(
    path: Path, name: str, columns: Mapping[str, Sequence[str]], required: Collection[str]
) -> Table:
    """Messages name the dealer's file, not our copy of it."""
    try:
        return evolve(read_table(path, columns, required), path=name)
    except RulecError as error:
        placed = (evolve(d, place=d.place.replace(str(path), name)) for d in error.diagnostics)
        raise RulecError(*placed) from None


def _add_tables(live: TableGame, readers: Sequence[Reader]) -> str:
    return _added(live, [fact for read in readers for fact in setup_facts(live.run, read)])


def _added(live: TableGame, facts: Sequence[Fact]) -> str:
    live.game.extend(facts)
    return f"Added {counted(len(facts), 'row')}."
