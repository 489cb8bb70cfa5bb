"""Reads files, and writes them whole or not at all. An `OSError` from here names the file."""

from __future__ import annotations

import errno
import itertools
import json
import operator
import os
import re
import shlex
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

from bs4 import UnicodeDammit

from rulec.diagnostics import RulecError, problem

T = TypeVar("T")

SHOP = Path("shop")
"""In a dealer's folder, all that is neither a game nor a rule."""

_PAUSE, _PATIENCE = 0.05, 3.0
"""Seconds to wait for a file that a virus scanner, a sync program or another rulec holds."""


def read_bytes(path: Path, limit: int) -> bytes:
    """The contents of a user's file of at most `limit` bytes."""
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise failed("This file cannot be read", error, path) from None
    if len(data) > limit:
        raise problem(f"This file is over the limit of {limit:,} bytes.", place=str(path))
    return data


def decode(data: bytes) -> str:
    """Reads text by its byte order mark, else as UTF-8, else as Windows saves it. Lines end in LF.

    The order is fixed, since a statistical guess takes some short UTF-8 tables for Windows-1252.
    """
    text = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252", "latin-1"]).unicode_markup
    return (text or "").replace("\r\n", "\n").replace("\r", "\n")


@contextmanager
def stored_json(
    path: Path, limit: int, damaged: RulecError, noun: str = "file", format: int | None = None
) -> Iterator[Any]:
    """Yields a JSON document that rulec wrote, and refuses one in another `format`.

    Raises `damaged` if the file is not JSON, and in place of any error that a document of the
    wrong shape causes in the `with` block.
    """
    try:
        document = json.loads(decode(read_bytes(path, limit)))
        if format and (written := operator.index(document["format"])) != format:
            message = f"This {noun} is in format {written}, which this rulec cannot read."
            raise problem(message, place=str(path), hint="Install a newer rulec.")
        yield document
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError, ExceptionGroup):
        raise damaged from None


def json_bytes(document: object) -> bytes:
    return (json.dumps(document, indent=2) + "\n").encode()


def write_new(path: Path, data: bytes) -> None:
    """Makes the folder if need be, and raises `FileExistsError` rather than replace a file."""
    with ExitStack() as undo, blaming(path):
        with suppress(FileExistsError):
            path.parent.mkdir(parents=True)
        undo.callback(_quietly, (hidden := staged(path, data)).unlink)
        try:
            os.link(hidden, path)
        except OSError:
            # A memory stick has no links: claim the name, then move the file over the claim.
            path.touch(exist_ok=False)
            _patiently(lambda: hidden.replace(path))
    _sync_folder(path.parent)


def replace_file(path: Path, data: bytes) -> None:
    replace_files({path: data})


def replace_files(contents: Mapping[Path, bytes]) -> None:
    """Replaces none until all are on disk. A failure also removes the folders that it made."""
    with ExitStack() as undo:
        ready = {}
        for path, data in contents.items():
            for folder in reversed([each for each in path.parents if not each.exists()]):
                folder.mkdir(exist_ok=True)
                undo.callback(_quietly, folder.rmdir)
            with blaming(path):
                if path.exists() and not path.is_file():
                    path.write_bytes(data)  # A pipe or a device, which must stay what it is.
                    continue
                ready[path] = staged(path.resolve(), data)
                undo.callback(_quietly, ready[path].unlink)
        for path, hidden in ready.items():
            with blaming(path):
                commit(hidden, path.resolve())


def staged(path: Path, data: bytes) -> Path:
    """A hidden file beside `path` that holds `data` on disk, ready to replace it in one step."""
    hidden = scratch_path(path.parent)
    with ExitStack() as undo:
        undo.callback(_quietly, hidden.unlink)
        with blaming(path), hidden.open("xb") as file:
            file.write(data)
            file.flush()
            sync(file.fileno())
        undo.pop_all()
    with suppress(OSError):
        shutil.copymode(path, hidden)
    return hidden


def commit(hidden: Path, path: Path) -> None:
    """Moves a `staged` file into its place."""
    _patiently(lambda: hidden.replace(path))
    _sync_folder(path.parent)


def remove(path: Path) -> None:
    _patiently(lambda: path.unlink(missing_ok=True))


def sync(descriptor: int) -> None:
    """Returns once what was written would outlast a power cut."""
    if sys.platform == "darwin":
        import fcntl

        # There `fsync` stops at the drive's cache. Network drives have nothing stronger.
        with suppress(OSError):
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
            return
    os.fsync(descriptor)


def scratch_path(folder: Path) -> Path:
    """A hidden name for a file or a folder that is still being written."""
    sweep(folder)
    return folder / f".rulec-{os.getpid()}-{os.urandom(6).hex()}.tmp"


def sweep(folder: Path) -> None:
    """Removes the scratch files that killed processes have left there."""
    for path in folder.glob(".rulec-*.tmp"):
        import psutil

        writer = re.match(r"\.rulec-([0-9]{1,9})-", path.name)
        if not (writer and psutil.pid_exists(int(writer[1]))):
            shutil.rmtree(path, ignore_errors=True)
            _quietly(path.unlink)


@contextmanager
def blaming(path: Path) -> Iterator[None]:
    """A failed write names no file, and a temporary file's name would mean nothing."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno or errno.EIO, error.strerror or str(error), str(path)) from None


def unused_path(folder: Path, stem: str, suffix: str, own: Path | None = None) -> Path:
    """Gives a free name: `stem`, or else `stem-2` and so on.

    The caller's `own` file does not count as a use.
    """
    path = folder / f"{stem}{suffix}"
    is_free = path == own or not os.path.lexists(path)
    return path if is_free else numbered_path(folder, stem, suffix, 2, own)


def numbered_path(
    folder: Path, stem: str, suffix: str = "", first: int = 1, own: Path | None = None
) -> Path:
    paths = (folder / f"{stem}-{number}{suffix}" for number in itertools.count(first))
    return next(path for path in paths if path == own or not os.path.lexists(path))


def shortest(path: Path) -> Path:
    """`path` from the current folder, unless it is on another drive."""
    try:
        return Path(os.path.relpath(path))
    except ValueError:
        return path


def command_line(*words: object) -> str:
    """Quoted for this system's shell."""
    join = subprocess.list2cmdline if sys.platform == "win32" else shlex.join
    return join([str(each) for each in words])


@contextmanager
def locked(path: Path, busy: str, waits: bool = False) -> Iterator[None]:
    """Holds the lock on `path`, which the system drops if this process is killed.

    The lock is a hidden file beside it, since Windows keeps readers out of a locked file.
    """
    import filelock

    real = path.resolve()
    lock = filelock.FileLock(hidden := real.with_name(f".{real.name}.lock"), thread_local=False)
    try:
        lock.acquire(_PATIENCE if waits else 0)
    except filelock.Timeout:
        hint = "Try again once it has finished." if waits else "Close that one first."
        raise problem(f"Another rulec {busy}.", place=str(path), hint=hint) from None
    except OSError as error:
        raise failed("This file cannot be locked", error, path) from None
    try:
        sweep(path.parent)
        yield
    finally:
        _quietly(hidden.unlink)
        lock.release()


def failed(what: str, error: OSError, path: Path, hint: str = "") -> RulecError:
    return problem(f"{what}: {error.strerror or error}.", place=str(path), hint=hint)


def _sync_folder(path: Path) -> None:
    # Windows and some network drives cannot sync a folder.
    with suppress(OSError):
        folder = os.open(path, os.O_RDONLY)
        try:
            sync(folder)
        finally:
            os.close(folder)


def _patiently(attempt: Callable[[], T]) -> T:
    """Tries again for as long as another program may be about to let go of the file."""
    for _ in range(round(_PATIENCE / _PAUSE)):
        with suppress(PermissionError):
            return attempt()
        time.sleep(_PAUSE)
    return attempt()


def _quietly(clean_up: Callable[[], None]) -> None:
    with suppress(OSError):
        clean_up()
