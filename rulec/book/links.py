"""Turns the ids of clauses in a book's text into links."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from attrs import evolve

from rulec.book.document import Block, Book, Inline, Logic, Section, Text, anchor, with_spans

_CANDIDATE = re.compile(r"(?P<named>\b[Cc]lause )?(?P<id>\w+(?:[-.]\w+)*)")


def clause_list(ids: Sequence[str]) -> Text:
    """Such as `clauses I-J, I-K and II-H`."""
    spans = [Inline("clause " if len(ids) == 1 else "clauses ")]
    for place, id in enumerate(ids):
        if place:
            spans.append(Inline(" and " if place == len(ids) - 1 else ", "))
        spans.append(Inline(id, link=anchor("clause", id)))
    return tuple(spans)


def id_list(ids: Sequence[str]) -> Text:
    """Such as `I-J, I-K`."""
    return tuple(x for id in ids for x in (Inline(", "), Inline(id, link=anchor("clause", id))))[1:]


def linked(book: Book) -> Book:
    """A link to something that this book leaves out becomes plain text."""
    present = {section.anchor for section in book.walk()}
    ids = {each.number for each in book.walk() if each.anchor == anchor("clause", each.number)}

    def link(span: Inline) -> Iterator[Inline]:
        if span.link:
            yield span if span.link in present else evolve(span, link="")
            return
        position = 0
        for match in _CANDIDATE.finditer(span.text):
            id = match["id"]
            if id in ids and (match["named"] or _is_unmistakable(id)):
                if match.start("id") > position:
                    yield evolve(span, text=span.text[position : match.start("id")])
                yield evolve(span, text=id, link=anchor("clause", id))
                position = match.end()
        if position < len(span.text):
            yield evolve(span, text=span.text[position:])

    def in_block(block: Block) -> Block:
        return block if isinstance(block, Logic) else with_spans(block, link)

    def in_section(section: Section) -> Section:
        blocks, inner = map(in_block, section.blocks), map(in_section, section.sections)
        return evolve(section, blocks=tuple(blocks), sections=tuple(inner))

    preface, sections = map(in_block, book.preface), map(in_section, book.sections)
    return evolve(book, preface=tuple(preface), sections=tuple(sections))


def _is_unmistakable(id: str) -> bool:
    """An id such as `3` or `A` is an ordinary word too, so it links only after `clause`."""
    return not id.isalpha() and any(map(str.isalpha, id))
