"""Keeps the parser's tables, checked rules and their machines between runs."""

from __future__ import annotations

import contextlib
import functools
import hashlib
import itertools
import os
import pickle
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import platformdirs

from rulec.files import replace_file

T = TypeVar("T")

_MOST_BYTES = 200_000_000
_COMPILER = (
    "diagnostics.py",
    "english.py",
    "syntax/*.*",
    "versions/*.py",
    "analysis/**/*.py",
    "ir/*.py",
    "lowering/*.py",
    "wasm/*.*",
    "codegen/*.py",
    "proof/**/*.py",
    "telling/*.py",
    "compiler.py",
    "runtime/*.py",
    "engine/*.py",
    "live/*.py",
    "shop/*.py",
)

folder: Path | None = None
"""Where checked rules are kept. Only the command line sets it."""


def user_folder(name: str) -> Path:
    """Entries are pickles, so they never go in a shared temporary folder."""
    return platformdirs.user_cache_path("rulec") / name


def cached(
    content: object, work: Callable[[], T], home: Path | None = None, is_stale: bool = False
) -> T:
    """The result of `work`, which depends on `content` and the compiler alone.

    A cache that is damaged or cannot be written only costs time.
    """
    if (home := home or folder) is None:
        return work()
    path = home / _key(content)
    with contextlib.suppress(Exception):
        checksum, data = (stored := path.read_bytes())[:32], stored[32:]
        if hashlib.sha256(data).digest() == checksum and not is_stale:
            found: T = pickle.loads(data)
            with contextlib.suppress(OSError):
                path.touch()
            return found
    result = work()
    with contextlib.suppress(OSError, RecursionError):
        data = pickle.dumps(result)
        replace_file(path, hashlib.sha256(data).digest() + data)
        _make_room(home)
    return result


def per_file(most: int) -> Callable[[Callable[[Path], T]], Callable[[Path], T]]:
    """Keeps a function's result until its file changes, and the latest `most` in memory too."""

    def decorate(work: Callable[[Path], T]) -> Callable[[Path], T]:
        @functools.lru_cache(maxsize=most)
        def kept(path: Path, stamp: object) -> T:
            return cached((work.__module__, work.__name__, str(path), stamp), lambda: work(path))

        return lambda path: kept(path, stamp_of(path))

    return decorate


def stamp_of(path: Path) -> tuple[str, int, int, int]:
    status = path.stat()
    return str(path.absolute()), status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _make_room(home: Path) -> None:
    """The entries that were used least recently go first."""
    entries = sorted(os.scandir(home), key=lambda each: -each.stat().st_mtime_ns)
    sizes = itertools.accumulate(each.stat().st_size for each in entries)
    for entry, size in zip(entries, sizes, strict=True):
        if size > _MOST_BYTES:
            Path(entry.path).unlink(missing_ok=True)


def _key(content: object) -> str:
    return hashlib.sha256(ascii((sys.version, _compiler(), content)).encode()).hexdigest()


@functools.cache
def _compiler() -> str:
    digest = hashlib.sha256()
    for pattern in _COMPILER:
        for path in sorted(Path(__file__).parent.glob(pattern)):
            digest.update(path.read_bytes())
    return digest.hexdigest()
