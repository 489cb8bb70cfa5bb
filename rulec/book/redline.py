"""Marks what differs between two editions: old words struck, new ones added."""

from __future__ import annotations

import difflib
import itertools
import re
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from attrs import evolve

from rulec.book.document import (
    Block,
    BookRow,
    BookTable,
    Change,
    Example,
    Illustration,
    Inline,
    Logic,
    Paragraph,
    Section,
    Text,
    with_spans,
    words_of,
)
from rulec.book.provenance import HISTORY

T = TypeVar("T")

# Below this share of words in common, a rewritten text is easier to read whole.
_LEAST_LIKENESS = 0.6
_SAME_EXAMPLE = 0.85
_WORD = re.compile(r"[−+-]?\w+(?:[-'’]\w+)*|\s+|.")


def redline(old: Sequence[Section], new: Sequence[Section]) -> tuple[Section, ...]:
    return _merged(old, new, lambda before, after: before.anchor == after.anchor, _section)


def is_changed(node: Section | Block) -> bool:
    return with_spans(node, lambda span: [evolve(span, change="")]) != node


def _merged(
    old: Sequence[T],
    new: Sequence[T],
    are_alike: Callable[[T, T], bool],
    merge: Callable[[T, T], T],
) -> tuple[T, ...]:
    """Keeps equal items, merges those that are alike, and marks the others whole."""
    merged: list[T] = []
    for verdict, start, end, new_start, new_end in _differences(old, new):
        if verdict == "equal":
            merged += new[new_start:new_end]
            continue
        added: list[T] = []
        for item in new[new_start:new_end]:
            like = next((at for at in range(start, end) if are_alike(old[at], item)), None)
            if like is None:
                added.append(item)
                continue
            merged += [*_marked(old[start:like], "struck"), *_marked(added, "added")]
            merged.append(merge(old[like], item))
            start, added = like + 1, []
        merged += [*_marked(old[start:end], "struck"), *_marked(added, "added")]
    return tuple(merged)


def _differences(old: Sequence[T], new: Sequence[T]) -> Sequence[tuple[str, int, int, int, int]]:
    return difflib.SequenceMatcher(None, old, new, autojunk=False).get_opcodes()


def _marked(items: Sequence[T], change: Change) -> tuple[T, ...]:
    return with_spans(tuple(items), lambda span: [evolve(span, change=change)])


def _section(old: Section, new: Section) -> Section:
    """Examples and notes of history only explain the rules, so old ones are not kept."""
    old_examples = {each.title: each for each in old.blocks if isinstance(each, Example)}
    old_scenes = {each.title: each.scenes for each in old.blocks if isinstance(each, Illustration)}

    def explanation(block: Block) -> Block:
        if isinstance(block, Illustration):
            if len(scenes := old_scenes.get(block.title, ())) != len(block.scenes):
                return _marked([block], "added")[0]
            pairs = zip(scenes, block.scenes, strict=True)
            return evolve(
                block, scenes=tuple(evolve(y, text=_text(x.text, y.text)) for x, y in pairs)
            )
        if not isinstance(block, Example):
            return block
        before = old_examples.get(block.title)
        if before is None or _likeness(before.text, block.text) < _SAME_EXAMPLE:
            return _marked([block], "added")[0]
        return evolve(block, text=_text(before.text, block.text))

    def rules(section: Section) -> list[Block]:
        return [block for block in section.blocks if not _explains(block)]

    blocks = (
        *_merged(rules(old), rules(new), _are_alike, _block),
        *(explanation(block) for block in new.blocks if _explains(block)),
    )
    return evolve(
        new,
        title=_text(old.title, new.title),
        blocks=tuple(sorted(blocks, key=lambda block: isinstance(block, Logic))),
        sections=redline(old.sections, new.sections),
    )


def _explains(block: Block) -> bool:
    is_history = isinstance(block, Paragraph) and block.mark == HISTORY
    return is_history or isinstance(block, Example | Illustration)


def _are_alike(old: Block, new: Block) -> bool:
    match old, new:
        case Paragraph() as before, Paragraph() as after:
            return _likeness(before.text, after.text) >= _LEAST_LIKENESS
        case BookTable() as earlier, BookTable() as later:
            return earlier.title == later.title
    return isinstance(old, Logic) and isinstance(new, Logic)


def _block(old: Block, new: Block) -> Block:
    if isinstance(old, Paragraph) and isinstance(new, Paragraph):
        return evolve(new, text=_text(old.text, new.text))
    if isinstance(old, BookTable) and isinstance(new, BookTable):
        return _table(old, new)
    assert isinstance(old, Logic) and isinstance(new, Logic)
    return Logic(_merged(old.lines, new.lines, lambda *_: False, lambda _, line: line))


def _table(old: BookTable, new: BookTable) -> BookTable:
    """Rows are compared under the new headings. A table that lost a column keeps it, struck."""
    lost = tuple(cell for cell in old.header.cells if cell not in new.header.cells)
    headings = new.header.cells + lost

    def rows(table: BookTable) -> list[BookRow]:
        named = (dict(zip(table.header.cells, row.cells, strict=True)) for row in table.rows)
        return [BookRow(tuple(cells.get(heading, ()) for heading in headings)) for cells in named]

    def are_alike(before: BookRow, after: BookRow) -> bool:
        first, second = before.cells[0], after.cells[0]
        is_list = "," in words_of(second)
        return first == second or (is_list and _likeness(first, second) >= _LEAST_LIKENESS)

    def merge(before: BookRow, after: BookRow) -> BookRow:
        return BookRow(tuple(map(_text, before.cells, after.cells)))

    return evolve(
        new,
        header=BookRow(new.header.cells + _marked(lost, "struck")),
        rows=_merged(rows(old), rows(new), are_alike, merge),
        numeric=new.numeric + (False,) * len(lost),
    )


def _likeness(old: Text, new: Text) -> float:
    before, after = (re.findall(r"\w+", words_of(text)) for text in (old, new))
    return difflib.SequenceMatcher(None, before, after, autojunk=False).ratio()


def _text(old: Text, new: Text) -> Text:
    if old == new:
        return new
    if _likeness(old, new) < _LEAST_LIKENESS:
        return _replaced(old, new)
    before, after = _words(old), _words(new)
    spans: list[Inline] = []
    struck: list[Inline] = []
    added: list[Inline] = []
    for verdict, start, end, new_start, new_end in _differences(before, after):
        # A lone space between two changes would chop them into confetti.
        if verdict != "equal" or (end == start + 1 and before[start].text == " " and struck):
            struck += before[start:end]
            added += after[new_start:new_end]
        else:
            spans += [*_replaced(struck, added), *after[new_start:new_end]]
            struck, added = [], []
    return tuple(_joined([*spans, *_replaced(struck, added)]))


def _replaced(old: Sequence[Inline], new: Sequence[Inline]) -> Text:
    needs_space = old and new and not old[-1].text.endswith(" ") and not new[0].text.startswith(" ")
    return (
        *_marked(old, "struck"),
        *([Inline(" ")] if needs_space else []),
        *_marked(new, "added"),
    )


def _words(text: Text) -> list[Inline]:
    return [evolve(span, text=word) for span in text for word in _WORD.findall(span.text)]


def _joined(words: Sequence[Inline]) -> Iterator[Inline]:
    for look, run in itertools.groupby(words, lambda word: evolve(word, text="")):
        yield evolve(look, text=words_of(run))
