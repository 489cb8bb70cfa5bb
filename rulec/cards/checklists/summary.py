"""An account of what was read from a dealer's files, and of what was inferred."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable

from attrs import frozen

from rulec.cards.checklists.checklist import Checklist
from rulec.cards.checklists.layout import Card
from rulec.tabular import row_list


@frozen
class ChecklistFinding:
    text: str
    count: int
    where: str


@frozen
class SignedSet:
    name: str
    cards: int
    known_by: str


@frozen
class Summary:
    """Each row that is not empty is a card, a repeat of one, a heading, or listed."""

    checklist: str
    rows: int
    cards: int
    repeats: int
    headings: int
    listed: int
    reasons: tuple[ChecklistFinding, ...]
    corrections: tuple[ChecklistFinding, ...]
    signed: tuple[SignedSet, ...]

    @classmethod
    def of(cls, checklist: Checklist) -> Summary:
        counts = len(checklist.cards), checklist.repeats, checklist.headings, len(checklist.listed)
        return cls(
            checklist.name,
            sum(counts),
            *counts,
            _grouped(checklist.listed, lambda card: card.doubt),
            _grouped(checklist.cards, lambda card: card.remark),
            tuple(SignedSet(name, n, why) for (name, why), n in checklist.signed_sets().items()),
        )


def _grouped(cards: Iterable[Card], text_of: Callable[[Card], str]) -> tuple[ChecklistFinding, ...]:
    rows: dict[tuple[str, str], list[int]] = defaultdict(list)
    for card in cards:
        if text := text_of(card):
            rows[text, f"sheet {card.sheet}, " if card.sheet else ""].append(card.row)
    return tuple(
        ChecklistFinding(text, len(n), sheet + row_list(n)) for (text, sheet), n in rows.items()
    )
