"""The dealer's own ruleset folders: making them, finding them and writing to them safely."""

from __future__ import annotations

import os
import re
import shutil
import tempfile
import unicodedata
from collections.abc import Iterable
from pathlib import Path

from rulec.compiler import load
from rulec.diagnostics import Source, problem
from rulec.files import blaming, unused_path, write_new
from rulec.generated_folder import build_folder
from rulec.versions import DRAFT, Folder, bundled_rulesets, locate, read_folder, rulesets_in
from rulec.versions.folders import SUFFIX
from rulec.versions.lock import LOCK_FILE, digest, lock_text

_LONGEST_SLUG = 60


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
        workshop = Path(tempfile.mkdtemp(prefix=".", dir=home))
        try:
            with blaming(target):
                _copy(source, workshop / source.name)
                folder = read_folder(workshop / source.name)
                (folder.path / LOCK_FILE).write_bytes(lock_of(folder))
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
    return lock_text({folder.relative(each): digest(each.text) for each in sources}).encode()


def write_draft(folder: Path, title: str, text: str) -> Path:
    (folder / "amendments").mkdir(exist_ok=True)
    path = free_path(folder, "draft", title)
    write_new(path, text.encode("utf-8", "replace"))
    return path


def free_path(folder: Path, version: str, title: str, own: Path | None = None) -> Path:
    """A name for an amendment that no file has, unless it is the amendment's `own`."""
    letters = unicodedata.normalize("NFKD", title).encode("ascii", "ignore").decode().lower()
    stem = "-".join([version, *re.findall(r"[a-z0-9]+", letters)])[:_LONGEST_SLUG].rstrip("-")
    return unused_path(folder / "amendments", stem, SUFFIX, own)


def _copy(source: Path, target: Path) -> None:
    """Without the permissions, since an installed package may be read-only."""
    target.mkdir(parents=True)
    for each in source.glob("[!._]*"):
        (_copy if each.is_dir() else shutil.copyfile)(each, target / each.name)
