"""What is kept beside a draft and is no rule: its earlier texts, and what the dealer has said."""

from __future__ import annotations

from pathlib import Path

import cattrs
from attrs import Factory, define, frozen

from rulec.diagnostics import problem
from rulec.files import json_bytes, remove, stored_json

FORMAT = 1
_FOLDER = ".notes"
_LARGEST = 64_000_000


@frozen
class Precedent:
    """A ruling that a draft was made from. `key` changes if the ruling does."""

    game: str
    number: int
    key: str


@frozen
class Snapshot:
    """An empty `text` stands for no draft. `change` says what was done next."""

    text: str
    change: str
    precedents: tuple[Precedent, ...] = ()


@define
class Notes:
    """`written` is the digest of the text that `amend --from` wrote.

    `scraps` has what was typed in the editor and not yet saved, by clause. `upheld` has the
    passages that the dealer has said are still true.
    """

    format: int = FORMAT
    history: list[Snapshot] = Factory(list)
    precedents: list[Precedent] = Factory(list)
    written: str = ""
    scraps: dict[str, str] = Factory(dict)
    upheld: list[str] = Factory(list)
    takes_back: str = ""
    is_untitled: bool = False


def read_notes(draft: Path) -> Notes:
    if not (path := _path(draft)).is_file():
        return Notes()
    hint = "Delete this file. The draft stays, but its changes can no longer be undone."
    damaged = problem("The notes on a draft cannot be read.", place=str(path), hint=hint)
    with stored_json(path, _LARGEST, damaged, "file of notes", FORMAT) as document:
        return cattrs.structure(document, Notes)


def notes_file(draft: Path, notes: Notes) -> dict[Path, bytes]:
    """The file to write. The oldest snapshots give way where it could not be read back."""
    while len(contents := json_bytes(cattrs.unstructure(notes))) > _LARGEST:
        if not notes.history:
            raise problem(f"The notes on a draft are limited to {_LARGEST:,} bytes.")
        del notes.history[0]
    return {_path(draft): contents}


def forget_notes(draft: Path) -> None:
    remove(_path(draft))


def _path(draft: Path) -> Path:
    return draft.parent / _FOLDER / f"{draft.stem}.json"
