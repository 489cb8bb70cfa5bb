"""An append-only file of JSON records that outlasts a crash and shows later edits.

The first line is `{"journal":"rulec","format":1,"hash":…}` and each other `{"record":…,"hash":…}`.
A hash covers its line and the hash before it. A line marked `"more":true` counts only together
with the next, which makes an append of several records whole or absent.
"""

from __future__ import annotations

import codecs
import hashlib
import json
import os
import re
from collections.abc import Iterable, Mapping
from contextlib import ExitStack, suppress
from io import FileIO
from pathlib import Path
from typing import Self

from rulec.diagnostics import Diagnostic, RulecError, problem, warning
from rulec.files import failed, locked, numbered_path, read_bytes, sync, write_new
from rulec.serialise import Json, JsonObject

FORMAT = 1
MOST_BYTES = 64_000_000
MOST_LINES = 500_000
MOST_NESTING = 64


_SEAL = re.compile(rb',"hash":"([0-9a-f]{32})"\}')
_SEAL_LENGTH = len(',"hash":""}') + 32


class Journal:
    """Get one from `create` or `open`. `records` holds all that is safely on disk, in order."""

    NOUN = "game file"
    BUSY = "has this game open for writing"
    WAITS = False
    """Whether a second writer waits its turn."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.records: list[JsonObject] = []
        self.notices: list[Diagnostic] = []
        self._file: FileIO | None = None
        self._held = ExitStack()
        self._hash = b""
        self._size = self._lines = 0
        self._ends_line = True

    @classmethod
    def create(cls, path: Path, records: Iterable[Mapping[str, Json]]) -> Self:
        """A new journal, open for writing. It appears whole or not at all, and replaces nothing."""
        lines: list[JsonObject] = [{"journal": "rulec", "format": FORMAT}]
        lines += [{"record": _storable(record, path)} for record in records]
        data, _ = _sealed(lines, b"")
        cls._check_room(len(data), len(lines), path)
        try:
            write_new(path, data)
        except FileExistsError:
            raise already_there(path) from None
        except OSError as error:
            raise failed("This file cannot be created", error, path) from None
        return cls.open(path, write=True)

    @classmethod
    def open(cls, path: Path, write: bool = False) -> Self:
        """Opens a journal, which has one writer at a time.

        A reader changes nothing, and may read while a writer works.
        """
        journal = cls(path)
        try:
            if write:
                journal._open_for_writing()
            journal.load()
        except BaseException:
            journal.close()
            raise
        return journal

    @property
    def last_hash(self) -> str:
        """It vouches for every line of the file."""
        return self._hash.decode()

    def load(self) -> None:
        data = read_bytes(self.path, MOST_BYTES)
        self._take_whole_appends(data)
        if self._size < len(data):
            self._set_aside(data[self._size :])

    def append(self, *records: Mapping[str, Json]) -> None:
        """When this returns all the records are on disk; if it raises, none is."""
        if self._file is None:
            raise problem(f"This {self.NOUN} is not open for writing.", place=str(self.path))
        stored = [_storable(record, self.path) for record in records]
        lines: list[JsonObject] = [{"record": record, "more": True} for record in stored[:-1]]
        data, last_hash = _sealed([*lines, *({"record": r} for r in stored[-1:])], self._hash)
        if not self._ends_line:
            data = b"\n" + data
        self._check_room(self._size + len(data), self._lines + len(stored), self.path)
        try:
            self._write(self._file, data)
        except OSError as error:
            hint = "All earlier entries are safe. Mend the cause, then enter this again."
            raise failed("This entry was not saved", error, self.path, hint) from None
        self.records += stored
        self._hash, self._ends_line = last_hash, True
        self._size += len(data)
        self._lines += len(stored)

    def close(self) -> None:
        self._held.close()
        self._file = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _open_for_writing(self) -> None:
        try:
            self._file = self._held.enter_context(FileIO(self.path, "r+"))
        except OSError as error:
            raise failed("This file cannot be opened for writing", error, self.path) from None
        self._held.enter_context(locked(self.path, self.BUSY, self.WAITS))

    def _write(self, file: FileIO, data: bytes) -> None:
        held = os.fstat(file.fileno())
        if held.st_size != self._size or not os.path.samestat(held, self.path.stat()):
            message = f"This entry was not saved: another program changed the {self.NOUN}."
            raise problem(message, place=str(self.path), hint="Open it again.")
        try:
            file.seek(self._size)
            while data:
                data = data[os.write(file.fileno(), data) :]
            sync(file.fileno())
        except BaseException:
            # Should this fail too, the size gives it away and the next open sets the rest aside.
            with suppress(OSError):
                self._cut_back(file)
            raise

    def _cut_back(self, file: FileIO) -> None:
        file.truncate(self._size)
        sync(file.fileno())

    def _take_whole_appends(self, data: bytes) -> None:
        """`_size` is left at the start of a torn one."""
        self._check_room(len(data), data.count(b"\n"), self.path)
        lines = data.split(b"\n")
        _check_format(lines[0].removeprefix(codecs.BOM_UTF8), self.path, self.NOUN)
        last = data.rstrip().count(b"\n") + 1
        pending: list[JsonObject] = []
        chain, end = b"", 0
        for number, raw in enumerate(lines, 1):
            end = min(end + len(raw) + 1, len(data))
            if line := raw.removeprefix(codecs.BOM_UTF8).strip():
                if 1 < number == last and _is_torn(line):
                    break
                fields, chain = _unsealed(line, chain, f"{self.path}, line {number}", self.NOUN)
                if number > 1 and isinstance(record := fields["record"], dict):
                    pending.append(record)
                if fields.get("more"):
                    continue
                self.records += pending
                pending = []
            if not pending and (raw or number < len(lines)):
                self._hash, self._size, self._lines = chain, end, number
        self._ends_line = data.endswith(b"\n", 0, self._size)

    def _set_aside(self, tail: bytes) -> None:
        if not self.records:
            message = f"This {self.NOUN} is cut short inside its first record."
            raise problem(message, place=str(self.path), hint="Restore it from a copy.")
        fate = "It is left out."
        if self._file is not None:
            aside = numbered_path(self.path.parent, f"{self.path.name}.torn")
            try:
                write_new(aside, tail)
                self._cut_back(self._file)
            except OSError as error:
                raise failed("A torn last entry cannot be set aside", error, self.path) from None
            fate = f"It is set aside in {aside.name}."
        message = f"The last entry is torn: it was not written to its end. {fate}"
        place = f"{self.path}, line {self._lines + 1}"
        hint = "Every entry before it is sound."
        self.notices.append(warning(message, place=place, hint=hint))

    @classmethod
    def _check_room(cls, size: int, lines: int, path: Path) -> None:
        if size > MOST_BYTES or lines > MOST_LINES:
            limits = f"{MOST_BYTES:,} bytes and {MOST_LINES:,} lines"
            raise problem(f"A {cls.NOUN} is limited to {limits}.", place=str(path))


def already_there(path: Path) -> RulecError:
    hint = "A game is never overwritten. Choose another name, or go on with `rulec resume`."
    return problem("This file already exists.", place=str(path), hint=hint)


def _sealed(lines: Iterable[Mapping[str, Json]], chain: bytes) -> tuple[bytes, bytes]:
    """The lines as they are stored, and the last hash."""
    stored = []
    for line in lines:
        text = json.dumps(line, ensure_ascii=False, separators=(",", ":"))
        body = text.encode(errors="backslashreplace")[:-1]
        chain = _link(chain, body)
        stored.append(b'%s,"hash":"%s"}\n' % (body, chain))
    return b"".join(stored), chain


def _unsealed(line: bytes, chain: bytes, place: str, noun: str) -> tuple[JsonObject, bytes]:
    seal = _SEAL.fullmatch(line[-_SEAL_LENGTH:])
    if not seal or seal[1] != _link(chain, line[:-_SEAL_LENGTH]):
        raise problem(
            f"This {noun} was changed after it was written: "
            "this line was edited, added or moved, or the one before it was removed.",
            place=place,
            hint="Undo the change or go back to a copy. Make corrections with rulec itself.",
        )
    fields = _parsed(line)
    if fields is None or (chain and not _fits(fields.get("record"))):
        raise problem(f"This line is not a record within {MOST_NESTING} levels.", place=place)
    return fields, seal[1]


def _link(chain: bytes, body: bytes) -> bytes:
    return hashlib.sha256(chain + body).hexdigest()[:32].encode()


def _is_torn(line: bytes) -> bool:
    """A write cut short lacks its end. A power cut can also leave zeros inside it."""
    return b"\0" in line or not (_SEAL.fullmatch(line[-_SEAL_LENGTH:]) or _parsed(line))


def _parsed(line: bytes) -> JsonObject | None:
    try:
        value = json.loads(line.decode())
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def _fits(record: object) -> bool:
    if not isinstance(record, dict):
        return False
    level: list[Json] = [record]
    for _ in range(MOST_NESTING):
        inside = (v for outer in level for v in _inside(outer))
        if not (level := [value for value in inside if isinstance(value, dict | list)]):
            return True
    return False


def _inside(value: Json) -> Iterable[Json]:
    return value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()


def _storable(record: Mapping[str, Json], path: Path) -> JsonObject:
    """The record as it will read back, so that a game is the same before and after reopening."""
    with suppress(RecursionError):
        stored: JsonObject = json.loads(json.dumps(dict(record), allow_nan=False))
        if _fits(stored):
            return stored
    raise problem(f"This entry is over the limit of {MOST_NESTING} levels.", place=str(path))


def _check_format(first_line: bytes, path: Path, noun: str) -> None:
    header = _parsed(first_line) or {}
    version = header.get("format")
    if header.get("journal") != "rulec" or not isinstance(version, int):
        raise problem(f"This is not a rulec {noun}.", place=f"{path}, line 1")
    if version > FORMAT:
        message = f"This {noun} is in format {version}, and this rulec reads up to {FORMAT}."
        raise problem(message, place=str(path), hint="Install a newer rulec.")
