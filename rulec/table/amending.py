"""The rulings screen: from a game's rulings to a drafted, tested and adopted amendment."""

from __future__ import annotations

import textwrap
from pathlib import Path
from typing import Any

from rulec.diagnostics import RulecError, problem
from rulec.games.game import Game
from rulec.games.values import json_words
from rulec.table.forms import Form
from rulec.table.sitting import Sitting
from rulec.versions import bundled_rulesets
from rulec.workflow import adopting, drafting, files
from rulec.workflow.changes import ClauseChange

_SIGNS = {"+": "added", "-": "struck"}


def screen(sitting: Sitting) -> dict[str, Any]:
    try:
        folder = files.own_folder(_ruleset(sitting))
    except RulecError:
        folder = None
    used = sitting.run.referee.used_rulings
    return {
        "rulings": [
            (each, json_words(each.answer), each.id in used)
            for each in sitting.game._ledger.rulings
        ],
        "folder": folder,
    }


def copy_rules(sitting: Sitting, form: Form) -> str:
    files.init(Path())
    return f"Your own copy of the rules is in {files.own_folder(_ruleset(sitting))}."


def review(sitting: Sitting, form: Form) -> dict[str, Any]:
    """Slow, so it runs beside the game, and on a copy of it read from the file."""
    ruleset = _ruleset(sitting)
    draft = drafting.draft(ruleset, Game.open(sitting.path))
    sitting.review = found = adopting.review(ruleset, draft.name, [sitting.path.parent])
    return {"review": found, "redlines": [(each, _redline(each)) for each in found.changes]}


def adopt(sitting: Sitting, form: Form) -> str:
    found, sitting.review = sitting.review, None
    if found is None or found.rules is None:
        raise problem("Only a draft that has just passed its tests can be adopted.")
    adopting.adopt(found)
    return (
        f"Version {found.rules.version} is adopted, and the next game is played under it."
        f" This game keeps version {sitting.ruleset.version}."
    )


def _ruleset(sitting: Sitting) -> str:
    """By name, unless it was given as a folder, so that the dealer's own copy is found first."""
    folder = sitting.game.rules._folder
    is_by_name = folder is None or folder.resolve().parent == bundled_rulesets().resolve()
    return sitting.ruleset.name if is_by_name else str(folder)


def _redline(change: ClauseChange) -> list[tuple[str, str]]:
    """Each line of the change's logic, and whether it is added or struck."""
    lines = [line for rule in change.logic for line in rule.lines()]
    texts = textwrap.dedent("\n".join(line[2:] for line in lines)).split("\n")
    return [(_SIGNS.get(line[0], ""), text) for line, text in zip(lines, texts, strict=False)]
