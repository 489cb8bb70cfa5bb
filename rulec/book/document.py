"""A book before it has a format. Every string in it is plain text, never markup."""

from __future__ import annotations

import itertools
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, Literal, TypeVar, cast

import attrs
from attrs import evolve, field, frozen

from rulec.diagnostics import printable
from rulec.syntax.highlight import Run, highlighted

T = TypeVar("T")

Change = Literal["", "added", "struck"]
Layout = Literal["book", "changes", "card", "leaflet"]
Tone = Literal["plain", "reading", "house rule", "amendment", "machinery", "history"]


@frozen
class Inline:
    """`link` is the anchor of a section."""

    text: str = field(converter=printable)
    style: Literal["plain", "strong", "emphasis"] = "plain"
    link: str = ""
    change: Change = ""


Text = tuple[Inline, ...]


@frozen
class Mark:
    """Says whose words these are. Published text has no label."""

    tone: Tone = "plain"
    label: str = ""


@frozen
class Paragraph:
    """A paragraph. If it `is_listing`, it stands for a table of one column."""

    text: Text
    mark: Mark = Mark()
    is_listing: bool = False


@frozen
class Bullets:
    items: tuple[Text, ...]


@frozen
class Entries:
    """A glossary or an index. Each entry starts with its term."""

    items: tuple[Text, ...]


@frozen
class BookRow:
    cells: tuple[Text, ...]


@frozen
class BookTable:
    """`numeric` says which columns hold numbers."""

    title: Text
    header: BookRow
    rows: tuple[BookRow, ...]
    numeric: tuple[bool, ...]
    mark: Mark = Mark()


@frozen
class Example:
    """Where the book can fold things away, it folds an example that `is_extra`."""

    title: Text
    text: Text
    is_extra: bool = False


@frozen
class Picture:
    """`words` say the same, for plain text and for readers who cannot see it."""

    svg: str
    words: str = field(converter=printable)


@frozen
class Scene:
    """With pictures, its text is their caption."""

    text: Text
    pictures: tuple[Picture, ...] = ()


@frozen
class Illustration:
    title: Text
    scenes: tuple[Scene, ...]


@frozen
class Logic:
    """A clause's rules as text, with one span for each line."""

    lines: Text


@frozen
class Diagram:
    """`words` says the same as the picture."""

    svg: str
    words: Bullets


Block = Paragraph | Bullets | Entries | BookTable | Example | Illustration | Logic | Diagram


@frozen
class Section:
    """A part, a clause or an appendix."""

    anchor: str
    number: str
    title: Text
    blocks: tuple[Block, ...] = ()
    sections: tuple[Section, ...] = ()
    mark: Mark = Mark()

    @property
    def caption(self) -> str:
        """The number as it stands before the title on one line: `II-K`, but `Part II:`."""
        return f"{self.number}:" if " " in self.number else self.number

    def walk(self) -> Iterator[Section]:
        yield self
        for section in self.sections:
            yield from section.walk()


@frozen
class CutOutCard:
    """`wording` has a line for each sentence. `see` holds the clauses that touch this card."""

    title: str
    wording: str
    figures: tuple[tuple[str, str], ...]
    see: tuple[str, ...]
    mark: Mark
    rules: tuple[Paragraph, ...] = ()


@frozen
class CutOutDeck:
    """Cards to cut out, from the table in `clause`. `noun` is what one of them is called."""

    title: str
    noun: str
    clause: str
    cards: tuple[CutOutCard, ...]


@frozen
class Printout:
    """A page to play on: a board, or tables to fill in."""

    title: str
    svg: str = ""
    tables: tuple[BookTable, ...] = ()


@frozen
class Book:
    """`edition` gives the version and date in words, and `key` explains the marks."""

    title: str = field(converter=printable)
    edition: str
    layout: Layout
    preface: tuple[Block, ...]
    key: tuple[Paragraph, ...]
    sections: tuple[Section, ...]
    decks: tuple[CutOutDeck, ...] = ()
    printouts: tuple[Printout, ...] = ()

    def walk(self) -> Iterator[Section]:
        for section in self.sections:
            yield from section.walk()


def plain(words: str) -> Text:
    return (Inline(words),) if words else ()


def words_of(text: Iterable[Inline]) -> str:
    return "".join(span.text for span in text)


def words_now(text: Iterable[Inline]) -> str:
    """Gives the text without what is struck."""
    return words_of(span for span in text if span.change != "struck")


def anchor(sort: str, id: str) -> str:
    spelled = re.sub(r"[^A-Za-z0-9.-]", lambda sign: f"_{ord(sign[0]):x}", id)
    return f"{sort}-{spelled}"


def with_spans(node: T, rewrite: Callable[[Inline], Iterable[Inline]]) -> T:
    """A copy of any part of a book, with each span replaced."""

    def copy(value: Any) -> Any:
        if isinstance(value, tuple):
            if value and isinstance(value[0], Inline):
                return tuple(new for span in value for new in rewrite(span))
            return tuple(map(copy, value))
        if attrs.has(type(value)):
            parts = attrs.asdict(value, recurse=False)
            return evolve(value, **{name: copy(part) for name, part in parts.items()})
        return value

    copied: T = copy(node)
    return copied


_KINDS = {
    Inline: "span",
    BookRow: "row",
    BookTable: "table",
    CutOutCard: "card",
    CutOutDeck: "deck",
}


def as_data(node: Any) -> Any:
    """Any part of a book as JSON values. Each object's `kind` says what it is."""
    if isinstance(node, tuple):
        return [as_data(each) for each in node]
    if attrs.has(type(node)):
        parts = {each.name: as_data(getattr(node, each.name)) for each in attrs.fields(type(node))}
        return {"kind": _KINDS.get(type(node), type(node).__name__.lower()), **parts}
    return node


def reworded(node: T, reword: Callable[[str], str]) -> T:
    """Any part of a book, with `reword` applied to each of its strings."""
    part: Any = node
    if isinstance(part, str):
        part = reword(part)
    elif type(part) in (tuple, list):
        part = type(part)(reworded(each, reword) for each in part)
    elif attrs.has(type(part)):
        fields = attrs.asdict(part, recurse=False)
        part = evolve(part, **{name: reworded(each, reword) for name, each in fields.items()})
    return cast(T, part)


def changed_runs(text: Text) -> Iterator[tuple[Change, Iterable[Inline]]]:
    """Neighbouring spans that are struck, added or neither."""
    return itertools.groupby(text, lambda span: span.change)


def coloured(lines: Sequence[tuple[str, Change]]) -> list[Sequence[Run]]:
    """Lines of logic. Those that are struck are read as part of the text as it was."""
    runs: dict[int, Sequence[Run]] = {}
    for other in ("added", "struck") if any(change for _, change in lines) else ("struck",):
        places = [place for place, (_, change) in enumerate(lines) if change != other]
        runs |= zip(places, highlighted("\n".join(lines[x][0] for x in places)), strict=False)
    return [runs[place] for place in range(len(lines))]
