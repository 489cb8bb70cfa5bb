"""One thing that a review has to say of a draft."""

from __future__ import annotations

from typing import Literal

from attrs import frozen

from rulec.diagnostics import Diagnostic
from rulec.serialise import JsonObject, short_digest
from rulec.workflow.passages.drafted_book import Passage

Kind = Literal[
    "mistake",
    "test",
    "fault",
    "never applies",
    "no effect",
    "words differ",
    "stale passage",
    "no words",
    "range",
    "dominant",
    "spelling",
    "note",
]
_FAILURES = "mistake", "test", "fault"


@frozen
class Finding:
    """`text` and `mend` are what the dealer reads, and `diagnostic` is for whoever writes logic.

    `subject` tells it from others of its kind and clause, however the counts in its text change.
    A finding about words has its `passage`, with the `proposal` as a player would read it. One
    that a game shows has the lines of that `game`.
    """

    kind: Kind
    clause: str
    text: str
    mend: str = ""
    stops: bool = True
    subject: str = ""
    passage: Passage | None = None
    proposal: str = ""
    game: tuple[str, ...] = ()
    diagnostic: Diagnostic | None = None
    is_of_older_examples: bool = False
    check: str = ""
    """The title of the example or the property that fails, which the dealer may repeal."""

    @property
    def key(self) -> str:
        """What a draft's notes call it, once the dealer has accepted it."""
        if self.passage:
            return self.passage.key
        return short_digest(self.kind, self.clause, self.subject or self.text)

    @property
    def can_be_accepted(self) -> bool:
        return self.kind not in _FAILURES

    def to_json(self) -> JsonObject:
        return {
            "kind": self.kind,
            "stops": self.stops,
            "clause": self.clause,
            "text": self.text,
            "mend": self.mend or None,
            "proposal": self.proposal if self.passage else None,
            "game": list(self.game) or None,
        }
