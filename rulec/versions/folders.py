"""Finds a ruleset's folder, and picks the files of one version from it."""

from __future__ import annotations

import functools
import itertools
import os
import unicodedata
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from attrs import evolve, frozen

from rulec.diagnostics import Diagnostic, RulecError, RulesError, Source, did_you_mean, problem
from rulec.english import listed
from rulec.files import decode, read_bytes
from rulec.syntax import headings
from rulec.versions.assembly import Texts, version_order
from rulec.versions.common import COMMON, stems_used_in
from rulec.versions.lock import LOCK_FILE, digest, read_lock
from rulec.versions.model import DRAFT

LARGEST_RULE_FILE = 2_000_000
SUFFIX = ".rules"
PENDING_UPGRADE = ".upgrade"
"""A folder of files that are still to be moved into the ruleset."""


@frozen
class Folder:
    """A ruleset's files. `amendments` is by version, in order.

    `unread` says why some drafts could not be read, which stops no adopted version. A file of
    `common` may lie outside the folder.
    """

    path: Path
    base: tuple[Source, ...]
    amendments: tuple[tuple[str, Source], ...]
    drafts: tuple[Source, ...]
    is_locked: bool
    unread: tuple[Diagnostic, ...] = ()
    common: tuple[Source, ...] = ()

    @property
    def versions(self) -> list[str]:
        numbers = (_number_in(source, "ruleset", "version") for source in self.base)
        first = next(filter(None, numbers), "?")
        return [first, *(version for version, _ in self.amendments)]

    def texts(self, version: str | None = None) -> Texts:
        """Picks the files of `version`, which may be `draft`, or else of the latest adopted one."""
        adopted = tuple(source for _, source in self.amendments)
        latest = Texts(self.base, adopted, common=self.common)
        if version is None:
            return latest
        if version == DRAFT:
            if self.unread:
                raise RulecError(*self.unread)
            return evolve(latest, drafts=self.drafts)
        if version not in self.versions:
            hint = f"Name {listed([*self.versions[-11:], DRAFT])}."
            raise problem(f"{self.path.name} has no version {version}.", hint=hint)
        return evolve(latest, amendments=adopted[: self.versions.index(version)])

    def relative(self, source: Source) -> str:
        """The file's path inside the folder, where a common part is once it is pinned."""
        name = Path(source.path).name
        if source in self.common:
            return f"{COMMON}/{name}"
        return name if source in self.base else f"amendments/{name}"


def bundled_rulesets() -> Path:
    package = Path(__file__).resolve().parent.parent
    in_wheel = package / "_rulesets"
    return in_wheel if in_wheel.is_dir() else package.parent / "rulesets"


def rulesets_in(folder: Path) -> list[Path]:
    return sorted({path.parent for path in folder.glob(f"*/*{SUFFIX}")} - {folder / COMMON})


def ruleset_names() -> list[str]:
    """The rulesets that can be named: those in `./rulesets`, and the bundled ones."""
    homes = Path("rulesets"), bundled_rulesets()
    return sorted({folder.name for home in homes for folder in rulesets_in(home)})


def locate(spec: str) -> tuple[Path, str | None]:
    """The folder and version that `league`, `league@1.0` or `some/folder@draft` stands for."""
    name, at, version = spec.rpartition("@")
    if not at or _holds_rules(Path(spec)):
        name, version = spec, ""
    homes = [Path("rulesets"), bundled_rulesets()]
    is_name = Path(name).name == name and name not in ("", "..")
    for folder in [*(home / name for home in homes if is_name), Path(name)]:
        if _holds_rules(folder):
            return folder, version or None
    known = ruleset_names()
    hint = did_you_mean(name, known, f"Name {listed(known)}, or a folder of {SUFFIX} files.")
    raise problem(f"There is no ruleset `{name}`.", hint=hint)


def read_folder(path: Path) -> Folder:
    """Once a folder is locked, only what the lock lists is adopted."""
    folder, faults = read_unchecked(path, {})
    if faults:
        raise RulesError(*faults)
    return folder


def read_unchecked(path: Path, unsaved: Mapping[Path, str]) -> tuple[Folder, list[Diagnostic]]:
    """Reads a folder with an editor's text for some files, and tells how it breaks its lock."""
    if (path / PENDING_UPGRADE).is_dir():
        hint = f"Run `rulec upgrade {path.name}` to finish it. Nothing is lost."
        raise problem("An upgrade of these rules was cut short.", place=str(path), hint=hint)
    base = {name: _source(x, unsaved) for name, x in _files(path, "", unsaved).items()}
    lock, others, unread = read_lock(path), {}, list[Diagnostic]()
    for name, file in _files(path, "amendments/", unsaved).items():
        try:
            others[name] = _source(file, unsaved)
        except RulecError as error:
            if lock is None or name in lock:
                raise
            unread += error.diagnostics
    common = _common_parts(path, [*base.values()], lock or {}, unsaved)
    sources = base | common | others
    faults = [] if lock is None else _lock_faults(path, lock, sources, {*base, *common})
    adopted, drafts = [], []
    for name, source in others.items():
        number = _number_in(source, "amendment", "amendment")
        if number and (lock is None or name in lock):
            adopted.append((number, source))
        else:
            drafts.append(source)
    adopted.sort(key=lambda pair: version_order(pair[0]) or (0, 0))
    folder = Folder(path, (*base.values(),), (*adopted,), (*drafts,), lock is not None, (*unread,))
    return evolve(folder, common=(*common.values(),)), faults


def _common_parts(
    folder: Path, users: list[Source], lock: Mapping[str, str], unsaved: Mapping[Path, str]
) -> dict[str, Source]:
    """A part is looked for in the ruleset, then beside it, then among the bundled ones.

    Of several, the one that the lock pins is taken.
    """
    homes = folder, Path(os.path.normpath(folder / "..")), bundled_rulesets()
    found: dict[str, Source] = {}
    while users:
        for name in (f"{COMMON}/{stem}{SUFFIX}" for stem in stems_used_in(users.pop(0))):
            files = (x for home in homes if (x := home / name) in unsaved or x.is_file())
            if name not in found and (copies := [_source(each, unsaved) for each in files]):
                found[name] = next(
                    (x for x in copies if digest(x.text) == lock.get(name)), copies[0]
                )
                users.append(found[name])
    return found


def read_source(path: Path) -> Source:
    return Source(path.as_posix(), normalised(decode(read_bytes(path, LARGEST_RULE_FILE))))


def normalised(text: str) -> str:
    """Some editors store an accent apart from its letter, where it would cut a name in two."""
    return unicodedata.normalize("NFC", text)


def folder_of(file: Path) -> Path:
    """A common part is seen in the ruleset that holds it, or else in the first that uses it."""
    home = file.parent
    if home.name == COMMON and not _holds_rules(home.parent):
        for ruleset in rulesets_in(home.parent):
            with suppress(RulecError):
                if file.as_posix() in (x.path for x in read_unchecked(ruleset, {})[0].common):
                    return ruleset
        return home
    return home.parent if home.name in ("amendments", COMMON) else home


def is_adopted(file: Path) -> bool:
    """Whether a lock lists the file, under whatever link it is reached."""
    folder = folder_of(file := file.resolve())
    name = file.name if file.parent == folder else f"{file.parent.name}/{file.name}"
    return name in (read_lock(folder) or ())


@functools.lru_cache(maxsize=256)
def _number_in(source: Source, opening: str, before: str) -> str | None:
    """The word after the last `before` in a heading that starts with `opening`.

    The file is not parsed, so that a broken draft never keeps an adopted version from playing.
    """
    for heading in headings(source):
        # A line that the lexer cannot read comes as one word.
        words = [
            part
            for word in heading
            if word.kind in ("word", "NUMBER")
            for part in word.text.split()
        ]
        if words and words[0].lower() == opening:
            numbers = [b for a, b in itertools.pairwise(words) if a.lower() == before]
            return numbers[-1] if numbers else None
    return None


def _holds_rules(folder: Path) -> bool:
    try:
        return folder.is_dir() and any(folder.glob(f"*{SUFFIX}"))
    except (OSError, ValueError):
        return False


def _files(folder: Path, inside: str, unsaved: Mapping[Path, str]) -> dict[str, Path]:
    home = folder / inside
    paths = {*home.glob(f"[!.]*{SUFFIX}"), *(each for each in unsaved if each.parent == home)}
    return {inside + each.name: each for each in sorted(paths, key=lambda path: path.name)}


def _source(file: Path, unsaved: Mapping[Path, str]) -> Source:
    return Source(file.as_posix(), unsaved[file]) if file in unsaved else read_source(file)


def _lock_faults(
    folder: Path, lock: dict[str, str], sources: dict[str, Source], base: set[str]
) -> list[Diagnostic]:
    advice = (
        f"Put it back as it was, and make the change with `rulec amend {folder.name}`."
        f" If nobody has played these rules yet, delete {LOCK_FILE} to edit them freely."
    )
    faults = []
    for name in sorted(set(lock) | base):
        if name not in sources:
            message = "This adopted file is missing."
        elif name not in lock:
            message = "This file was added to the base rules after they were adopted."
        elif digest(sources[name].text) != lock[name]:
            message = "This file was edited after it was adopted."
        else:
            continue
        place = sources[name].path if name in sources else (folder / name).as_posix()
        faults.append(Diagnostic(message, hint=advice, place=place))
    return faults
