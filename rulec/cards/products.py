"""Tells products apart by their checklists' contents, and knows where each one's answers are."""

from __future__ import annotations

import copy
import hashlib
from collections.abc import Collection, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path

from rulec.cards import settings
from rulec.diagnostics import problem
from rulec.files import SHOP, json_bytes, locked, replace_file, stored_json, unused_path

_FORMAT = 1
_LARGEST = 16_000_000
_SKETCHED = 200
_MOST_CHANGED = 4
"""Of a whole sketch, so a list in which about one row in a hundred was mended is the same list."""


class Product:
    """It is known by a bottom-k sketch: the smallest hashes of its cards.

    One with no cards stands for all games that are played without a checklist.
    """

    def __init__(self, name: str = "no checklist", cards: Collection[str] = ()) -> None:
        hashes = (hashlib.sha256(x.encode(errors="replace")).hexdigest()[:12] for x in cards)
        self._name, self._sketch = name, sorted(hashes)[:_SKETCHED]
        self._folder = settings.settings_file().with_name("answers")

    @classmethod
    def all_known(cls) -> Iterator[Product]:
        for name, sketch in cls()._known().items():  # noqa: SLF001
            product = cls(Path(name).stem)
            product._sketch = sketch
            yield product

    @property
    def in_the_shop(self) -> Product:
        """The same product, with the copy of its answers that the dealer's folder keeps."""
        other = copy.copy(self)
        other._folder = SHOP / "answers"  # noqa: SLF001
        return other

    @property
    def _index(self) -> Path:
        return self._folder / "products.json"

    def answers_file(self) -> Path | None:
        """Finds the product's answers. It has no file until something has been settled."""
        allowed = _MOST_CHANGED * len(self._sketch) // _SKETCHED
        distances = {name: self._distance(sketch) for name, sketch in self._known().items()}
        nearest = min(distances, key=distances.__getitem__, default=None)
        return self._folder / nearest if nearest and distances[nearest] <= allowed else None

    def unclaimed_file(self) -> Path | None:
        """Answers that were stored under this name before products were known by contents."""
        path = self._folder / f"{self._name}.csv"
        return path if path.is_file() and path.name not in self._known() else None

    def claim(self, path: Path) -> None:
        # A game must not stop because the settings cannot be written.
        with suppress(OSError), self._lock():
            self._add(path)

    @contextmanager
    def registered(self) -> Iterator[Path]:
        """Yields its file of answers, which no other process changes meanwhile."""
        with self._lock():
            known = self.answers_file()
            yield (path := known or unused_path(self._folder, self._name, ".csv"))
            if known is None:
                self._add(path)

    def _lock(self) -> AbstractContextManager[None]:
        self._folder.mkdir(parents=True, exist_ok=True)
        return locked(self._index, "is saving answers", waits=True)

    def _add(self, path: Path) -> None:
        products = self._known() | {path.name: self._sketch}
        replace_file(self._index, json_bytes({"format": _FORMAT, "products": products}))

    def _distance(self, sketch: list[str]) -> int:
        """How many of the smallest hashes of both lists only one of them has."""
        mine, theirs = set(self._sketch), set(sketch)
        return len({*sorted(mine | theirs)[:_SKETCHED]} - (mine & theirs))

    def _known(self) -> dict[str, list[str]]:
        """Each product's sketch, by the name of its file of answers."""
        if not self._index.is_file():
            return {}
        hint = "Restore it from a copy. If you delete it, some questions are asked again."
        damaged = problem("The list of products is damaged.", place=str(self._index), hint=hint)
        with stored_json(self._index, _LARGEST, damaged, "list of products", _FORMAT) as document:
            return {Path(x).name: [*map(str, y)] for x, y in document["products"].items()}
