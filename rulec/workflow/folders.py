"""The dealer's own ruleset folders: making them, finding them and writing to them safely."""

from __future__ import annotations

import datetime
import os
import re
import shutil
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from rulec.analysis import OBJECTION
from rulec.compiler import load
from rulec.diagnostics import Diagnostic, Source, problem, warning
from rulec.english import listed
from rulec.files import blaming, locked, replace_files, scratch_path, shortest, unused_path
from rulec.generated_folder import build_folder
from rulec.versions import DRAFT, Folder, bundled_rulesets, locate, read_folder, rulesets_in
from rulec.versions.assembly import amendment_in
from rulec.versions.editions import EDITIONS_FILE
from rulec.versions.folders import SUFFIX
from rulec.versions.lock import LOCK_FILE, digest, lock_bytes

_LONGEST_SLUG = 60
_FEWEST_CONDENSED = 4


def init(directory: Path) -> tuple[list[Path], list[Path]]:
    """Copies and locks each bundled ruleset. Gives those copied, and those that were there."""
    home = directory / "rulesets"
    home.mkdir(parents=True, exist_ok=True)
    copied, kept = [], []
    for source in rulesets_in(bundled_rulesets()):
        if os.path.lexists(target := home / source.name):
            kept.append(target)
            continue
        # Built one level down, where no command looks, so that a ruleset appears only whole.
        workshop = scratch_path(home)
        try:
            with blaming(target):
                _copy(source, workshop / source.name)
                folder = read_folder(workshop / source.name)
                replace_files({**pins_of(folder), folder.path / LOCK_FILE: lock_of(folder)})
            build_folder([load(folder.path)], directory / "generated")
            folder.path.rename(target)
        finally:
            shutil.rmtree(workshop, ignore_errors=True)
        copied.append(target)
    return copied, kept


def own_folder(ruleset: str | os.PathLike[str]) -> Path:
    """A ruleset's folder, if it is one that may be amended."""
    path, version = locate(os.fspath(ruleset))
    bundled = bundled_rulesets().resolve()
    is_checkout = bundled == Path("rulesets").resolve() and bundled.name == "rulesets"
    if path.resolve().parent == bundled and not is_checkout:
        hint = "Run `rulec init` to make a copy of your own in this folder, and amend that."
        raise problem(f"This {path.name} is the one that comes with rulec.", hint=hint)
    if version not in (None, DRAFT) and version != read_folder(path).versions[-1]:
        hint = f"Leave `@{version}` out. To go back on a change, amend it again."
        raise problem("Only the latest version can be amended.", hint=hint)
    return path


def lock_of(folder: Folder, more: Iterable[Source] = ()) -> bytes:
    """The lock that lists the folder's adopted files, and `more`."""
    sources = (*folder.texts().sources, *more)
    return lock_bytes({folder.relative(each): digest(each.text) for each in sources})


def pins_of(folder: Folder) -> dict[Path, bytes]:
    """A copy of each common part that lies outside the folder, so that no edit there reaches it.

    The bundled rulesets need none, since their parts come and go with them.
    """
    if folder.path.resolve().parent == bundled_rulesets().resolve():
        return {}
    places = {folder.path / folder.relative(each): each for each in folder.common}
    return {path: x.text.encode() for path, x in places.items() if path != Path(x.path)}


def lock(folder: Folder) -> AbstractContextManager[None]:
    """The one lock under which a ruleset's drafts, versions and record of rulings change."""
    return locked(Path(folder.base[0].path), "is changing this ruleset", waits=True)


@contextmanager
def locked_as_read(folder: Folder, hint: str) -> Iterator[None]:
    """Locks a folder, and refuses one that changed since it was read."""
    with lock(folder):
        if read_folder(folder.path) != folder:
            message = "The ruleset changed while it was being tested."
            raise problem(message, place=str(folder.path), hint=hint)
        yield


def free_path(folder: Path, version: str, title: str, own: Path | None = None) -> Path:
    """A name for an amendment that no file has, unless it is the amendment's `own`."""
    letters = unicodedata.normalize("NFKD", title).encode("ascii", "ignore").decode().lower()
    stem = "-".join([version, *re.findall(r"[a-z0-9]+", letters)])[:_LONGEST_SLUG].rstrip("-")
    return unused_path(folder / "amendments", stem, SUFFIX, own)


def _copy(source: Path, target: Path) -> None:
    """Copies a folder without its permissions, since an installed package may be read-only."""
    target.mkdir(parents=True)
    for each in set(source.glob("[!._]*")) - {source / EDITIONS_FILE}:
        (_copy if each.is_dir() else shutil.copyfile)(each, target / each.name)


def generated_beside(folder: Folder) -> Path | None:
    """The folder of machines beside the `rulesets` folder, if the ruleset is in one."""
    home = Path(os.path.normpath(folder.path.absolute())).parent
    return shortest(home.parent / "generated") if home.name == "rulesets" else None


def reheaded(source: Source, opening: str, date: datetime.date | None = None) -> str:
    """An amendment's text with another opening before its title, and another date or none."""
    node = amendment_in(source)
    title = node.one("STRING")
    end = (dated.one("DATE") if (dated := node.find("dated")) else title).span.end
    heading = f"{opening} {title.span.text}{f' on {date}' if date else ''}"
    return source.text[: node.span.start] + heading + source.text[end:]


def condensed(warnings: Sequence[Diagnostic], folder: Folder) -> list[Diagnostic]:
    """The objections to a folder's locked files become one warning, since nobody can mend them."""
    locked = {each.path for each in folder.texts().sources} if folder.is_locked else set()
    old = [x for x in warnings if x.code == OBJECTION and x.labels[0].span.source.path in locked]
    if len(old) < _FEWEST_CONDENSED:
        return list(warnings)
    spans = (each.labels[0].span for each in old)
    places = listed((f"{Path(x.source.path).name}:{x.line}" for x in spans), "and", 4)
    message = f"Language 2 would object to {len(old)} lines of the adopted rules: {places}."
    hint = "`rulec check --json` lists all. `rulec upgrade` mends those that came with rulec."
    summary = warning(message, place=str(folder.path), hint=hint)
    return [*(each for each in warnings if each not in old), summary]
