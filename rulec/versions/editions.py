"""Tells the files that rulec has shipped, in any edition, from a dealer's own."""

from __future__ import annotations

import json
from collections.abc import Mapping

from attrs import frozen

from rulec.diagnostics import Source
from rulec.versions.folders import Folder
from rulec.versions.lock import digest

EDITIONS_FILE = "editions.json"
"""In a bundled ruleset: by earlier edition, the digest of each file that it had."""


@frozen
class Shipped:
    """`names` has the present name of each text that was ever shipped, by its digest."""

    folder: Folder
    names: Mapping[str, str]

    @classmethod
    def of(cls, folder: Folder) -> Shipped:
        path = folder.path / EDITIONS_FILE
        editions = json.loads(path.read_text("utf-8")) if path.is_file() else {}
        names = {text: name for files in editions.values() for name, text in files.items()}
        sources = folder.texts("draft").sources
        return cls(folder, names | {digest(each.text): folder.relative(each) for each in sources})

    def successor(self, source: Source) -> Source | None:
        """Today's edition of a file. None for one that the dealer wrote or changed."""
        name = self.names.get(digest(source.text))
        sources = self.folder.texts("draft").sources
        return next((each for each in sources if self.folder.relative(each) == name), None)

    def was_in_an_earlier_edition(self, source: Source) -> bool:
        name = self.folder.relative(source)
        return any(x == name and text != digest(source.text) for text, x in self.names.items())
