"""Which of a product's cards would stop a game or might be misread, found before it begins."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from attrs import evolve, frozen

from rulec.cards.answers import ABOUTS, AUTOGRAPHS, CARD, OWNER, POSITION, Topic, read_answer
from rulec.cards.names import Doubt, fold, name_key
from rulec.diagnostics import did_you_mean, problem
from rulec.english import listed

if TYPE_CHECKING:
    from rulec.cards.catalogue import Catalogue

_TITLES = {
    CARD: ("Unclear cards",) * 2,
    OWNER: ("Cards with no owner", "Owners to check"),
    POSITION: ("Cards with no position", "Positions to check"),
    AUTOGRAPHS: ("Doubtful autographs",) * 2,
}


@frozen
class Question:
    """`taken` is what a game would go by. With none, it would stop and ask."""

    topic: Topic
    why: str
    taken: str = ""
    cards: int = 1
    answer: str = ""


def questions_of(catalogue: Catalogue) -> list[Question]:
    """The open ones, and those that the dealer has answered."""
    found: dict[tuple[str, ...], Question] = {}
    for each in _doubts(catalogue):
        known = found.get(each.topic.key)
        found[each.topic.key] = evolve(known, cards=known.cards + 1) if known else each
    for topic, answer in catalogue.answers.given:
        found[topic.key] = Question(topic, "", answer=answer)
    return sorted(
        found.values(), key=lambda each: (ABOUTS.index(each.topic.about), bool(each.taken))
    )


def grouped(questions: Sequence[Question]) -> dict[str, list[Question]]:
    groups: dict[str, list[Question]] = {}
    for each in sorted(questions, key=lambda each: bool(each.answer)):
        title = "Settled" if each.answer else _TITLES[each.topic.about][bool(each.taken)]
        groups.setdefault(title, []).append(each)
    return groups


def topic_named(catalogue: Catalogue, name: str, answer: str) -> Topic:
    """Any set or player of the product can be settled, asked about or not."""
    assert catalogue.checklist
    asked = [each.topic for each in catalogue.questions]
    others = [each for row in catalogue.worked_rows for each in row.topics]
    for topics in (asked, others):
        named = {
            each.key: each
            for each in topics
            if fold(name) == fold(each.subject)
            or (each.about != CARD and each.player and name_key(name) == name_key(each.player))
        }
        fitting = [each for each in named.values() if _fits(each, answer)]
        if len(fitting) == 1 or (named and not fitting and topics is others):
            return (fitting or list(named.values()))[0]
        if fitting:
            options = listed(dict.fromkeys(f"`{each.subject}`" for each in fitting))
            raise problem(f"`{name}` could be {options}.", hint="Write it in full.")
    known = next((each for each in asked if fold(name) == fold(each.subject)), None)
    if known:
        return known
    hint = did_you_mean(
        name, [each.player or each.set for each in asked], "Write it as the report does."
    )
    raise problem(f"There is no `{name}` in {catalogue.checklist.name}.", hint=hint)


def _fits(topic: Topic, answer: str) -> bool:
    try:
        return not answer or bool(read_answer(topic.about, answer))
    except Doubt:
        return False


def _doubts(catalogue: Catalogue) -> Iterator[Question]:
    for card in catalogue.checklist.listed if catalogue.checklist else ():
        if not card.is_spare:
            yield Question(card.topic, card.doubt)
    for row in catalogue.worked_rows:
        for about, why in row.doubts.items():
            if about == CARD:
                assert row.card
                yield Question(row.card.topic, why)
            else:
                column = "drafted by" if about == OWNER else about
                yield Question(row.topic(about), why, row.cells[column])
