"""Keeps checked rules between runs of the command, which would spend half its time on them."""

from __future__ import annotations

import contextlib
import hashlib
import os
import pickle
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")

_MOST_FILES = 40
_FRONT_END = (
    "diagnostics.py",
    "syntax/*.*",
    "versions/*.py",
    "analysis/*.py",
    "ir/*.py",
    "runtime/*.py",
)

folder: Path | None = None
"""Set by the command line alone, to the user's own cache folder, since it holds pickles."""


def cached(content: object, work: Callable[[], T]) -> T:
    """The result of `work`, which depends on `content` and the compiler alone.

    A cache that is damaged or cannot be written only costs time.
    """
    if folder is None:
        return work()
    path = folder / _key(content)
    with contextlib.suppress(Exception):
        checksum, data = (stored := path.read_bytes())[:32], stored[32:]
        if hashlib.sha256(data).digest() == checksum:
            found: T = pickle.loads(data)
            return found
    result = work()
    with contextlib.suppress(OSError, RecursionError):
        data = pickle.dumps(result)
        folder.mkdir(parents=True, exist_ok=True)
        path.write_bytes(hashlib.sha256(data).digest() + data)
        for old in sorted(folder.iterdir(), key=os.path.getmtime)[:-_MOST_FILES]:
            old.unlink()
    return result


def _key(content: object) -> str:
    digest = hashlib.sha256(ascii((sys.version, content)).encode())
    for pattern in _FRONT_END:
        for path in sorted(Path(__file__).parent.glob(pattern)):
            digest.update(path.read_bytes())
    return digest.hexdigest()
