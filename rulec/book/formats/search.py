"""The index that a site's search reads. The search itself is in `theme/search.js`."""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import Literal, TypedDict

from rulec.book.document import Book, BookTable, Section, anchor, words_of
from rulec.book.formats.text import rows_of, words_in

Sort = Literal["row", "clause", "other"]


class SearchEntry(TypedDict):
    """One possible result. `name` is a row's first cell, and else the section's `title`."""

    sort: Sort
    anchor: str
    number: str
    title: str
    name: str
    text: str


def search_index(book: Book, page: str) -> bytes:
    """Writes the index as a script, since a browser fetches no data from a folder."""
    entries = [x for each in book.walk() if each.anchor != "index" for x in _entries(each)]
    return f"window.rulebookIndex = {json.dumps({'page': page, 'entries': entries})};".encode()


def _entries(section: Section) -> Iterator[SearchEntry]:
    id, title = section.anchor, words_of(section.title)

    def entry(sort: Sort, name: str, text: str) -> SearchEntry:
        return SearchEntry(
            sort=sort, anchor=id, number=section.caption, title=title, name=name, text=text
        )

    for table in (each for each in section.blocks if isinstance(each, BookTable)):
        yield from (entry("row", key, " · ".join(cells)) for key, cells in rows_of(table))
    if words := words_in(section):
        yield entry("clause" if id == anchor("clause", section.number) else "other", title, words)
