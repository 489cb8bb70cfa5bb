"""Tells the files that rulec has shipped, in any edition, from a dealer's own."""

from __future__ import annotations

import json
from collections.abc import Mapping

from attrs import evolve, frozen

from rulec.diagnostics import Source
from rulec.versions.assembly import Texts
from rulec.versions.folders import Folder, bundled_rulesets, read_folder
from rulec.versions.lock import digest

EDITIONS_FILE = "editions.json"
"""In a bundled ruleset: by earlier edition, the digest of each file that it had."""


@frozen
class Shipped:
    """`names` has the present name of each text that was ever shipped, by its digest.

    `files` has today's edition, by name.
    """

    folder: Folder
    names: Mapping[str, str]
    files: Mapping[str, Source]

    @classmethod
    def of(cls, folder: Folder) -> Shipped:
        path = folder.path / EDITIONS_FILE
        editions = json.loads(path.read_text("utf-8")) if path.is_file() else {}
        names = {text: name for files in editions.values() for name, text in files.items()}
        files = {folder.relative(each): each for each in folder.texts("draft").sources}
        return cls(folder, names | {digest(x.text): name for name, x in files.items()}, files)

    def successor(self, source: Source) -> Source | None:
        """Finds today's edition of a file. None for one that the dealer wrote or changed."""
        return self.files.get(self.names.get(digest(source.text), ""))

    def was_in_an_earlier_edition(self, source: Source) -> bool:
        name = self.folder.relative(source)
        return any(x == name and text != digest(source.text) for text, x in self.names.items())


def texts_of(folder: Folder, version: str | None) -> Texts:
    """For `draft`, a draft that came with rulec gives way to the dealer's own."""
    texts = folder.texts(version)
    return (
        evolve(texts, drafts=tuple(own_drafts(folder)) or texts.drafts) if texts.drafts else texts
    )


def own_drafts(folder: Folder) -> list[Source]:
    """All but those that came with rulec, in any edition, and are as they came."""
    bundled = bundled_rulesets() / folder.path.absolute().name
    if not folder.drafts or not bundled.is_dir():
        return list(folder.drafts)
    shipped = Shipped.of(read_folder(bundled))
    return [each for each in folder.drafts if shipped.successor(each) is None]
