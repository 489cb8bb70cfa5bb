"""The list of a ruleset's adopted files, with the digests that show an edit."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path

from rulec.diagnostics import decode, problem, read_bytes

LOCK_FILE = "adopted.lock"
_FORMAT = 1
_LARGEST = 1_000_000


def digest(text: str) -> str:
    """Of decoded text, so that line endings and encodings are not edits."""
    return hashlib.sha256(text.rstrip("\n").encode("utf-8", "replace")).hexdigest()


def read_lock(folder: Path) -> dict[str, str] | None:
    """Each adopted file's digest by its path in the folder; None if nothing is adopted yet."""
    path = folder / LOCK_FILE
    if not path.exists():
        return None
    try:
        document = json.loads(decode(read_bytes(path, _LARGEST)))
        if document["format"] != _FORMAT:
            message = f"This list is in format {document['format']}, which this rulec cannot read."
            raise problem(message, place=str(path), hint="Install a newer rulec.")
        return {str(name): str(value) for name, value in document["files"].items()}
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        hint = "Restore it from a copy. Or delete it and run `rulec adopt` to lock the files anew."
        raise problem("The list of adopted files is damaged.", place=str(path), hint=hint) from None


def lock_text(files: Mapping[str, str]) -> str:
    return json.dumps({"format": _FORMAT, "files": dict(sorted(files.items()))}, indent=2) + "\n"
