"""The sentences, titles and cells that a draft leaves as they are, but may have made untrue."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal

from attrs import frozen

from rulec import ir
from rulec.compiler import CompiledRules
from rulec.engine.prose import prose_by_place
from rulec.english import NUMBER_WORDS
from rulec.serialise import JsonObject, short_digest
from rulec.syntax import RESERVED, Node, fold
from rulec.versions import DRAFT, Rule, Version, assemble
from rulec.versions.diff import clause_changes
from rulec.workflow.drafting.example_updates import expectations_in
from rulec.workflow.review.varying import touched_definitions

_MOST_ALIKE = 3
_LEAST_LIKENESS = 0.2


@frozen
class Passage:
    """`written` is as the rule file has it, and `shown` as a player reads it.

    A `cell` has its table, row and column in `place`. For a `card`, the clause is not on it.
    """

    sort: Literal["sentence", "title", "cell", "card"]
    clause: str
    written: str
    shown: str
    why: str
    is_on_card: bool = False
    place: tuple[str, ...] = ()

    @property
    def key(self) -> str:
        return short_digest(self.sort, self.clause, self.written, self.place)

    def to_json(self) -> JsonObject:
        return {"sort": self.sort, "clause": self.clause, "text": self.shown, "why": self.why}


def dated_passages(
    before: CompiledRules, after: CompiledRules, overturned: Iterable[str] = ()
) -> list[Passage]:
    """It goes by links and shared words, so it can miss one. `overturned` examples now fail."""
    old, new = assemble(before.texts), assemble(after.texts)
    shown = prose_by_place(after)
    ruleset, found = after.ruleset, dict[str, Passage]()
    older, newer = before.ruleset.example, ruleset.example
    turned = [older[x] for x in older if x in overturned or _says_otherwise(old, new, x)]
    for rule, why in _sentences(before.ruleset, ruleset, old, new, turned):
        clause, node = ruleset.clause[rule.clause], rule.node
        if rule.amendment != DRAFT and clause.standing != "machinery":
            text = shown[rule.place]
            passage = Passage("sentence", clause.id, node.text, text, why, clause.on_table_card)
            found.setdefault(passage.key, passage)
    titles = [title_passage(x) for x in turned if x.name in newer and x.name not in overturned]
    return [
        *found.values(),
        *titles,
        *_cells(old, new),
        *_missing_from_card(before.ruleset, ruleset),
    ]


def title_passage(example: ir.Example) -> Passage:
    why = "The example under this title now ends otherwise."
    return Passage("title", example.origin.clause, example.name, example.name, why)


def _sentences(
    before: ir.Ruleset, after: ir.Ruleset, old: Version, new: Version, turned: Sequence[ir.Example]
) -> Iterator[tuple[Rule, str]]:
    prose = [each for each in new.rules if each.is_prose]
    changes = clause_changes(old, new)
    values = {x.id: x for x in before.definitions if x.literal and after.definition.get(x.id) != x}
    names = {fold(each.name) for each in values.values()}
    logic = [(x.id, rule) for x in changes for rule in x.logic if not rule.is_check]
    deep = [
        (id, x)
        for id, x in logic
        if fold(x.name) not in names and x.sort not in ("kind", "table", "record", "sheet")
    ]
    reasons = {id: "Its clause's logic has changed." for id, _ in deep}
    reasons |= {id: "Its clause's table has changed." for id, x in logic if x.sort == "table"}
    for each in touched_definitions(before, after) if deep else ():
        if before.definition[each.id] != each:
            reasons.setdefault(
                each.origin.clause, f"Its clause defines the {each.name}, which has changed."
            )
    for example in turned if deep else ():
        why = f"Its clause's example “{example.name}” no longer holds."
        reasons.setdefault(example.origin.clause, why)
    turned = [x for x in turned if not before.is_machinery(x.origin)]
    news = [*(x for each in changes for x in each.text_added), *(each.name for each in turned)]
    likeness = _likeness(prose, " ".join(news))
    for clause, why in reasons.items():
        own = [x for x in prose if x.clause == clause and x.amendment != DRAFT]
        # In a long clause, only what has a word in common with the change is worth a look.
        yield from ((x, why) for x in own if len(own) <= 3 or not news or likeness[id(x)] > 0.08)
    spelled = [(words, f"It mentions {words}.") for words in _old_words(old, new)]
    spelled += [
        (x.id, f"It cites clause {x.id}.")
        for x in changes
        if (x.status == "repealed" or x.id in dict(deep)) and not x.id.isalnum()
    ]
    for words, why in spelled:
        yield from ((x, why) for x in prose if _mentions(x, words))
    for value in values.values():
        number = value.literal.value if value.literal else None
        figures = [
            str(number),
            *(NUMBER_WORDS[number : number + 1] if type(number) is int and number > 1 else ()),
        ]
        near = (
            x
            for x in prose
            if x.clause == value.origin.clause or fold(value.name.split()[0]) in fold(x.node.text)
        )
        yield from (
            (x, f"It spells out {number}, the old {value.name}.")
            for x in near
            if any(_mentions(x, y) for y in figures)
        )
    others = sorted(
        (x for x in prose if x.amendment != DRAFT and x.clause not in reasons),
        key=lambda x: -likeness[id(x)],
    )
    yield from (
        (x, "It speaks of the same things.")
        for x in others[:_MOST_ALIKE]
        if deep and likeness[id(x)] > _LEAST_LIKENESS
    )


def _says_otherwise(old: Version, new: Version, name: str) -> bool:
    """Whether an example expects something else, and not just comes to it another way."""

    def expectations(version: Version) -> list[Node]:
        return expectations_in(own) if (own := version.examples.get(name)) else []

    now = expectations(new)
    return any(each not in now for each in expectations(old))


def _changed_rows(
    old: Version, new: Version
) -> Iterator[tuple[Rule, str, dict[str, str], dict[str, str]]]:
    """Yields each table that differs, with a row's name and its cells before and after."""
    grids = {x.node.name: x.grid for x in old.rules if x.grid}
    for rule in (x for x in new.rules if x.grid and x.node.name in grids):
        was, now = (
            {grid.name_of(row): grid.cells(row) for row in grid.rows}
            for grid in (grids[rule.node.name], rule.grid)
            if grid
        )
        yield from ((rule, x, was[x], now.get(x, {})) for x in was if was[x] != now.get(x))


def _old_words(old: Version, new: Version) -> list[str]:
    return [name for _, name, _, _ in _changed_rows(old, new) if not name.isdecimal()]


def _cells(old: Version, new: Version) -> Iterator[Passage]:
    """The wording in a row whose figures have changed."""
    for rule, row, was, now in _changed_rows(old, new):
        assert rule.grid
        for column in rule.grid.columns[rule.grid.key_count :] if now else ():
            if (text := now[column]) == was.get(column) and text.endswith((".", "!")):
                why = f"It describes {row}, whose figures have changed."
                yield Passage(
                    "cell", rule.clause, text, text, why, place=(rule.node.name, row, column)
                )


def _missing_from_card(before: ir.Ruleset, after: ir.Ruleset) -> Iterator[Passage]:
    for clause in after.clauses if any(each.on_table_card for each in after.clauses) else ():
        was_on = clause.id in before.clause and before.clause[clause.id].on_table_card
        is_new = any(x.origin.amendment == DRAFT for x in clause.paragraphs)
        if is_new and not (clause.on_table_card or was_on) and clause.standing != "machinery":
            shown = f"Clause {clause.id}, {clause.title}, is not on the table card."
            yield Passage(
                "card",
                clause.id,
                "",
                shown,
                "Players who have only the card will not see the new rule.",
            )


def _mentions(paragraph: Rule, words: str) -> bool:
    text = re.sub(r"\{[^{}]*\}", "", paragraph.node.text)
    flags = re.IGNORECASE if words.islower() else re.NOFLAG
    return bool(re.search(rf"(?<![\w.-]){re.escape(words)}(?![\w-])", text, flags))


def _likeness(paragraphs: Sequence[Rule], text: str) -> dict[int, float]:
    """Gives each paragraph's cosine with `text`, by its id. Rare words count for most."""
    bags = [_stems(each.node.text) for each in paragraphs]
    counts = Counter(word for bag in bags for word in bag)
    weights = {word: math.log((len(bags) + 1) / count) ** 2 for word, count in counts.items()}

    def size(bag: set[str]) -> float:
        return sum(weights.get(each, 0) for each in bag)

    wanted = _stems(text)
    return {
        id(each): size(bag & wanted) / math.sqrt(size(bag) * size(wanted) or 1)
        for each, bag in zip(paragraphs, bags, strict=True)
    }


def _stems(text: str) -> set[str]:
    words = re.findall(r"[^\W\d_]{3,}", fold(text))
    return {
        re.sub(r"(?<=...)(e?s|e?d|ing|ers?|e)$", "", each) for each in words if each not in RESERVED
    }
