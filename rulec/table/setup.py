"""The set-up screen: the version, the seats, and a table for each set-up input."""

from __future__ import annotations

import base64
import binascii
import datetime
import tempfile
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from attrs import evolve

from rulec import ir
from rulec.diagnostics import RulecError, problem
from rulec.games.autoplay import sides_of
from rulec.games.facts import Fact
from rulec.games.setup import Reader, setup_facts
from rulec.table import files, forms
from rulec.table.forms import Form
from rulec.table.sitting import Seats, Sitting
from rulec.tabular import Table, read_pasted, read_table

PERSON = "a person"


class Section(NamedTuple):
    input: ir.Input
    fields: Sequence[forms.Field]
    rows: Sequence[Sequence[str]]


def screen(sitting: Sitting) -> dict[str, Any]:
    ruleset = sitting.ruleset
    chosen = [each.name for each in ruleset.inputs if each.manner == "chosen"]
    strategies = [name for each in chosen for name in sitting.run.machine.INPUTS[each].advice]
    return {
        "versions": files.versions_of(sitting.game.rules),
        "has_begun": _has_begun(sitting),
        "sections": sections(sitting),
        "sides": sides_of(ruleset),
        "strategies": sorted(set(strategies)),
        "has_dice": any(each.manner == "chance" and not each.can_wait for each in ruleset.inputs),
        "person": PERSON,
    }


def sections(sitting: Sitting) -> list[Section]:
    ruleset, today = sitting.ruleset, datetime.date.today().isoformat()
    return [
        Section(
            input,
            [f._replace(value=today * f.is_date) for f in forms.fields_of(ruleset, input)],
            [
                [field.value for field in forms.fields_of(ruleset, input, fact)]
                for fact in sitting.facts
                if fact.input == input.name
            ],
        )
        for input in ruleset.inputs
        if input.is_setup
    ]


def is_dated(input: ir.Input) -> bool:
    return any(each.type.core == ir.DATE for each in input.event.parameters)


def add(sitting: Sitting, form: Form) -> str:
    sitting.game._enter(forms.fact_from(sitting, _setup_input(sitting, form), form))
    return "Added."


def paste(sitting: Sitting, form: Form) -> str:
    return _add_tables(sitting, [partial(read_pasted, form.get("text", ""))])


def load(sitting: Sitting, form: Form) -> str:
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
        return _add_tables(sitting, readers)


def reuse(sitting: Sitting, form: Form) -> str:
    """Takes over the tables that this game still lacks. A date belongs to its own game."""
    lacking = {
        each.input.name for each in sections(sitting) if not each.rows and not is_dated(each.input)
    }
    for path, facts in files.earlier_games(sitting.path, sitting.ruleset.name):
        if any(map(sitting.is_setup, facts)):
            facts = [evolve(each, place=path.name) for each in facts if each.input in lacking]
            return f"{_added(sitting, facts)} The set-up of {path.name} was used."
    raise problem("No earlier game in this folder has a set-up.", place=str(sitting.path.parent))


def clear(sitting: Sitting, form: Form) -> str:
    name = _setup_input(sitting, form).name
    sitting.game._rewrite([{"remove": each.id} for each in sitting.facts if each.input == name])
    return "Cleared."


def choose_version(sitting: Sitting, form: Form) -> str:
    if _has_begun(sitting):
        hint = "`rulec replay` shows what another version would have made of it."
        raise problem("A game keeps the version that it began under.", hint=hint)
    seats = sitting.seats
    sitting.take_up(files.under_version(sitting.game, form.get("version", "")))
    if seats != sitting.seats:
        sitting.seat(seats)
    return f"This game is played under version {sitting.ruleset.version}."


def seat(sitting: Sitting, form: Form) -> str:
    players = {side: form.get(f"side:{side}", PERSON) for side in sides_of(sitting.ruleset)}
    coached = {side: player for side, player in players.items() if player != PERSON}
    sitting.seat(Seats(coached, own_dice=form.get("dice") == "own"))
    return "The seats are taken."


def _has_begun(sitting: Sitting) -> bool:
    return not all(map(sitting.is_setup, sitting.facts))


def _setup_input(sitting: Sitting, form: Form) -> ir.Input:
    if not (input := forms.input_in(sitting, form)).is_setup:
        raise problem(f"`{input.name}` is no part of the set-up.")
    return input


def _read_upload(path: Path, name: str, *columns: Any) -> Table:
    """Messages name the dealer's file, not our copy of it."""
    try:
        return evolve(read_table(path, *columns), path=name)
    except RulecError as error:
        placed = (evolve(d, place=d.place.replace(str(path), name)) for d in error.diagnostics)
        raise RulecError(*placed) from None


def _add_tables(sitting: Sitting, readers: Sequence[Reader]) -> str:
    return _added(sitting, [fact for read in readers for fact in setup_facts(sitting.run, read)])


def _added(sitting: Sitting, facts: Sequence[Fact]) -> str:
    sitting.game._extend(facts)
    return "Added 1 row." if len(facts) == 1 else f"Added {len(facts)} rows."
