"""The record of rulings that changed no rule, which a ruleset's folder keeps for its book."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

import cattrs
from attrs import evolve, frozen

from rulec.compiler import CompiledRules
from rulec.diagnostics import problem
from rulec.engine.facts import Ruling
from rulec.engine.privacy import PRIVATE, WITHHELD, privacy_of
from rulec.files import json_bytes, replace_file, stored_json
from rulec.serialise import to_json
from rulec.storage.game_file import GameFile

RECORD_FILE = "rulings.json"
_FORMAT = 1
_LARGEST = 16_000_000

Outcome = Literal["one-off", "mistake"]


@frozen
class Recorded:
    """Its fields are keys in the file. `version` was the latest when it was recorded."""

    key: str
    outcome: Outcome
    game: str
    started: str
    number: int
    date: str
    by: str
    clause: str
    question: str
    answer: str
    because: str
    version: str


def key_of(game: GameFile, ruling: Ruling) -> str:
    """The same in whatever folder the game lies, and another once the ruling is made anew."""
    content = game.path.stem, game.header.started, to_json(ruling)
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()[:16]


def read_record(folder: Path | None) -> list[Recorded]:
    if folder is None or not (path := folder / RECORD_FILE).exists():
        return []
    hint = "Restore it from a copy. If you delete it, its rulings are open again."
    damaged = problem("The record of rulings is damaged.", place=str(path), hint=hint)
    with stored_json(path, _LARGEST, damaged, "record", _FORMAT) as document:
        return cattrs.structure(document["rulings"], list[Recorded])


def published_record(rules: CompiledRules) -> list[Recorded]:
    """A release stored private rulings in full, and only their words say what they were about."""
    privacy = privacy_of(rules)
    private = [f"the {x.name} " for x in rules.ruleset.definitions if privacy.covers(x.id)]
    return [
        evolve(each, question=WITHHELD, answer=PRIVATE, because="")
        if each.question.removeprefix("By the rules, ").startswith(tuple(private))
        else each
        for each in read_record(rules.folder)
    ]


def write_record(folder: Path, rulings: Sequence[Recorded]) -> Path:
    document = {"format": _FORMAT, "rulings": cattrs.unstructure(list(rulings))}
    replace_file(path := folder / RECORD_FILE, json_bytes(document))
    return path
