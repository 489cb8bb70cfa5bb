"""The rulings screen. Its page leads to the rules desk; `review` and `adopt` serve programs."""

from __future__ import annotations

import textwrap
from pathlib import Path

from rulec.diagnostics import problem
from rulec.engine.display import compact
from rulec.storage.game_file import GameFile
from rulec.table.forms import Context, Form
from rulec.table.game_files import TableGame
from rulec.versions.diff import ClauseChange
from rulec.workflow import adopting, folders
from rulec.workflow.drafting.draft import draft

_SIGNS = {"+": "added", "-": "struck"}


def screen(live: TableGame) -> Context:
    used, rulings = live.run.tracer.used_rulings, live.game.ledger.rulings
    return {"rulings": [(each, compact(each.answer), each.id in used) for each in rulings]}


def copy_rules(live: TableGame, form: Form) -> str:
    folders.init(Path())
    return f"Your own copy of the rules is in {folders.own_folder(live.ruleset_name)}."


def review(live: TableGame, form: Form) -> Context:
    """Slow, so it runs beside the game, and on a copy of it read from the file."""
    ruleset = live.ruleset_name
    drafted = draft(ruleset, [GameFile.at(live.path)])
    name = drafted.path.name if drafted.is_draft else None
    live.review = found = adopting.review(ruleset, name, [live.path.parent])
    return {"review": found, "redlines": [(each, _redline(each)) for each in found.changes]}


def adopt(live: TableGame, form: Form) -> str:
    found, live.review = live.review, None
    if found is None or found.rules is None:
        raise problem("Only a draft that has just passed its tests can be adopted.")
    adopting.adopt(found)
    if found.draft is None:
        return "These rulings are one-offs. They are on record, and no rule has changed."
    return (
        f"Version {found.rules.version} is adopted, and the next game is played under it."
        f" This game keeps version {live.ruleset.version}."
    )


def _redline(change: ClauseChange) -> list[tuple[str, str]]:
    """Each line of the change's logic, and whether it is added or struck."""
    lines = [line for rule in change.logic for line in rule.lines()]
    texts = textwrap.dedent("\n".join(line[2:] for line in lines)).split("\n")
    return [(_SIGNS.get(line[0], ""), text) for line, text in zip(lines, texts, strict=False)]
