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
from rulec.engine.autoplay import sides_of
from rulec.engine.facts import Fact
from rulec.entries.setup_tables import Reader, setup_facts
from rulec.live.live_game import LiveGame, Seats
from rulec.table import forms, game_files
from rulec.table.forms import Form
from rulec.tabular import Table, read_pasted, read_table

PERSON = "a person"


class Section(NamedTuple):
    input: ir.Input
    fields: Sequence[forms.Field]
    rows: Sequence[Sequence[str]]


def screen(live: LiveGame) -> dict[str, Any]:
    ruleset = live.ruleset
    chosen = [each.name for each in ruleset.inputs if each.manner == "chosen"]
    strategies = [name for each in chosen for name in live.run.machine.INPUTS[each].advice]
    return {
        "versions": game_files.versions_of(live.game.rules),
        "has_begun": _has_begun(live),
        "sections": sections(live),
        "sides": sides_of(ruleset),
        "strategies": sorted(set(strategies)),
        "has_dice": any(each.manner == "chance" and not each.can_wait for each in ruleset.inputs),
        "person": PERSON,
    }


def sections(live: LiveGame) -> list[Section]:
    ruleset, today = live.ruleset, datetime.date.today().isoformat()
    return [
        Section(
            input,
            [f._replace(value=today * f.is_date) for f in forms.fields_of(ruleset, input)],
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


def add(live: LiveGame, form: Form) -> str:
    live.game._enter(forms.fact_from(live, _setup_input(live, form), form))
    return "Added."


def paste(live: LiveGame, form: Form) -> str:
    return _add_tables(live, [partial(read_pasted, form.get("text", ""))])


def load(live: LiveGame, form: Form) -> str:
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


def reuse(live: LiveGame, form: Form) -> str:
    """Takes over the tables that this game still lacks. A date belongs to its own game."""
    lacking = {
        each.input.name for each in sections(live) if not each.rows and not is_dated(each.input)
    }
    for path, facts in game_files.earlier_games(live.path, live.ruleset.name):
        if any(map(live.is_setup, facts)):
            facts = [evolve(each, place=path.name) for each in facts if each.input in lacking]
            return f"{_added(live, facts)} The set-up of {path.name} was used."
    raise problem("No earlier game in this folder has a set-up.", place=str(live.path.parent))


def clear(live: LiveGame, form: Form) -> str:
    name = _setup_input(live, form).name
    live.game._rewrite([{"remove": each.id} for each in live.facts if each.input == name])
    return "Cleared."


def choose_version(live: LiveGame, form: Form) -> str:
    if _has_begun(live):
        hint = "`rulec replay` shows what another version would have made of it."
        raise problem("A game keeps the version that it began under.", hint=hint)
    seats = live.seats
    live.take_up(game_files.under_version(live.game, form.get("version", "")))
    if seats != live.seats:
        live.seat(seats)
    return f"This game is played under version {live.ruleset.version}."


def seat(live: LiveGame, form: Form) -> str:
    players = {side: form.get(f"side:{side}", PERSON) for side in sides_of(live.ruleset)}
    coached = {side: player for side, player in players.items() if player != PERSON}
    live.seat(Seats(coached, own_dice=form.get("dice") == "own"))
    return "The seats are taken."


def _has_begun(live: LiveGame) -> bool:
    return not all(map(live.is_setup, live.facts))


def _setup_input(live: LiveGame, form: Form) -> ir.Input:
    if not (input := forms.input_in(live, form)).is_setup:
        raise problem(f"`{input.name}` is no part of the set-up.")
    return input


def _read_upload(path: Path, name: str, *columns: Any) -> Table:
    """Messages name the dealer's file, not our copy of it."""
    try:
        return evolve(read_table(path, *columns), path=name)
    except RulecError as error:
        placed = (evolve(d, place=d.place.replace(str(path), name)) for d in error.diagnostics)
        raise RulecError(*placed) from None


def _add_tables(live: LiveGame, readers: Sequence[Reader]) -> str:
    return _added(live, [fact for read in readers for fact in setup_facts(live.run, read)])


def _added(live: LiveGame, facts: Sequence[Fact]) -> str:
    live.game._extend(facts)
    return "Added 1 row." if len(facts) == 1 else f"Added {len(facts)} rows."
