"""All that a dealer owns, as one ZIP file that unpacks into a working folder."""

from __future__ import annotations

import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO

from rulec.cards import settings
from rulec.cards.answers import gather_answers
from rulec.files import SHOP, shortest


def write_backup(out: IO[bytes], games: Iterable[Path]) -> None:
    """A file that is being appended to is still sound, since a torn end is set aside."""
    gather_answers()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for name, path in dict(_owned(games)).items():
            archive.write(path, name.as_posix())


def _owned(games: Iterable[Path]) -> Iterator[tuple[Path, Path]]:
    """Yields each file's name in the archive, and its path. Other files here are not rulec's."""
    for number, path in enumerate(games):
        name = shortest(path)
        is_at_home = name.parent in (Path(), Path("games"))
        yield (name if is_at_home else Path("games", f"{path.stem}-{number}.game")), path
    for folder in (Path("rulesets"), SHOP):
        found = (each for each in sorted(folder.rglob("*")) if each.is_file())
        yield from ((x, x) for x in found if not x.name.endswith(".tmp") and not _is_lock(x))
    for kind, path in settings.remembered().items():
        if path.is_file():
            yield SHOP / kind / path.name, path


def _is_lock(path: Path) -> bool:
    return path.name.startswith(".") and path.suffix == ".lock"
