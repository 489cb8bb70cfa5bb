"""What a game is made of: the facts that were entered and the dealer's rulings.

The names of their fields are keys in game files.
"""

from __future__ import annotations

import json
from collections.abc import Mapping
from pathlib import Path

from attrs import Factory, field, frozen

from rulec.diagnostics import printable
from rulec.engine.display import compact
from rulec.serialise import Json

MOST_FACTS = 50_000
BY_THE_APP = "made by the app"
"""The note by which a game file marks a fact that nobody typed."""


@frozen
class Fact:
    """A card, a roll or a choice. Its id never changes and is never used again.

    `arguments` is JSON by parameter name. `place` says where in a sheet it was read, and `note`
    tells of what was looked up for it. `looked_up` has the roles that were. `time` is when it was
    typed, in ISO 8601 with its offset.
    """

    input: str
    arguments: Mapping[str, Json] = Factory(dict)
    id: int = 0
    place: str = ""
    note: str = ""
    looked_up: tuple[str, ...] = ()
    time: str = field(default="", eq=False)

    @property
    def is_by_app(self) -> bool:
        return self.note == BY_THE_APP

    @property
    def content(self) -> str:
        """The same for two facts that say the same."""
        return json.dumps([self.input, self.arguments], sort_keys=True)

    def is_from_row(self, number: int) -> bool:
        return self.place.endswith(row_place("", number))

    @property
    def where(self) -> str:
        return self.place or f"entry {self.id}"

    @property
    def words(self) -> str:
        """Such as `a card is stacked: Jim Kelly, Bills, QB, autographs 1`."""
        values = list(self.arguments.values())
        told = compact(values[0] if len(values) == 1 else self.arguments)
        return f"{self.input}: {told}" if values else self.input


def row_place(path: str, number: int) -> str:
    """The `place` of a fact from a table. It names no folder of the dealer's machine."""
    return f"{printable(Path(path).name)}, row {number}"


@frozen
class Ruling:
    """The dealer's value of one definition for one subject.

    It holds only while `seen` does: the values that the question rested on or, for an override,
    the rules' own answer. An override with an `entry` holds for that entry alone.
    """

    definition: str
    subject: list[Json]
    seen: list[Json]
    answer: Json
    clause: str
    question: str
    because: str = ""
    by: str = ""
    date: str = ""
    is_override: bool = False
    entry: int | None = None
    id: int = 0
