"""The list of a ruleset's adopted files, with the digests that show an edit."""

from __future__ import annotations

import hashlib
from collections.abc import Mapping
from pathlib import Path

from rulec.diagnostics import problem
from rulec.files import json_bytes, stored_json

LOCK_FILE = "adopted.lock"
_FORMAT = 1
_LARGEST = 1_000_000


def digest(text: str) -> str:
    """Hashes decoded text, so that line endings and encodings are not edits."""
    return hashlib.sha256(text.rstrip("\n").encode("utf-8", "replace")).hexdigest()


def read_lock(folder: Path) -> dict[str, str] | None:
    """Reads each adopted file's digest by its path, or None if nothing is adopted yet."""
    path = folder / LOCK_FILE
    if not path.exists():
        return None
    hint = "Restore it from a copy. Or delete it and run `rulec adopt` to lock the files anew."
    damaged = problem("The list of adopted files is damaged.", place=str(path), hint=hint)
    with stored_json(path, _LARGEST, damaged, "list", _FORMAT) as document:
        return {str(name): str(value) for name, value in document["files"].items()}


def lock_bytes(files: Mapping[str, str]) -> bytes:
    return json_bytes({"format": _FORMAT, "files": dict(sorted(files.items()))})
