"""A book as plain text, to paste into a listing: a paragraph a line, and no lined-up columns."""

from __future__ import annotations

from collections.abc import Iterator

from rulec.book.document import (
    Block,
    Book,
    BookTable,
    Bullets,
    Diagram,
    Entries,
    Example,
    Illustration,
    Logic,
    Paragraph,
    Section,
    Text,
    changed_runs,
    words_of,
)

_BRACKETS = {"": "{}", "struck": "[-{}-]", "added": "[+{}+]"}


def as_text(book: Book) -> str:
    opening = (block for each in (*book.preface, *book.key) for block in _block(each))
    sections = (block for section in book.sections for block in _section(section, book))
    return "\n\n".join([f"{book.title}\n{book.edition}", *opening, *sections]) + "\n"


def words_in(section: Section) -> str:
    """What a player reads under one heading."""
    tests = [x for x in section.blocks if isinstance(x, Example) and x.is_extra]
    shown = (x for x in section.blocks if not isinstance(x, Logic) and x not in tests)
    return "\n".join(words for each in shown for words in _block(each))


def rows_of(table: BookTable) -> Iterator[tuple[str, list[str]]]:
    """Yields each row's first cell, and its other filled cells after their headings."""
    _, *headings = map(_text, table.header.cells)
    for row in table.rows:
        key, *cells = map(_text, row.cells)
        yield key, [f"{name}: {cell}" for name, cell in zip(headings, cells, strict=True) if cell]


def _section(section: Section, book: Book) -> Iterator[str]:
    label = f"({section.mark.label})" if section.mark.label else ""
    heading = " ".join(filter(None, (section.caption, _text(section.title), label)))
    is_chapter = book.layout not in ("card", "leaflet") and any(
        section is each for each in book.sections
    )
    yield f"\n{heading}\n{'=' * min(len(heading), 40)}" if is_chapter else heading
    for block in section.blocks:
        yield from _block(block)
    for inner in section.sections:
        yield from _section(inner, book)


def _block(block: Block) -> Iterator[str]:
    match block:
        case Paragraph(text, mark) if mark.tone == "history":
            yield f"({_text(text)})"
        case Paragraph(text, mark):
            yield f"{mark.label}: {_text(text)}" if mark.label else _text(text)
        case Bullets(items) | Entries(items):
            yield "\n".join(f"- {_text(item)}" for item in items)
        case BookTable():
            yield "\n".join(_table(block))
        case Example(title, text, is_extra):
            yield f"{'Test' if is_extra else 'Example'}: {_text(title)}. {_text(text)}"
        case Illustration(title, scenes):
            told = (
                x for y in scenes for x in (_text(y.text), *(f"  {p.words}" for p in y.pictures))
            )
            yield "\n".join([f"Example: {_text(title)}", *filter(None, told)])
        case Logic(lines):
            yield "\n".join(f"    {_text((line,))}".rstrip() for line in lines)
        case Diagram(words=words):
            yield from _block(words)


def _table(table: BookTable) -> Iterator[str]:
    label = f" ({table.mark.label})" if table.mark.label else ""
    first = _text(table.header.cells[0])
    yield f"{_text(table.title)}{label}, by {first[:1].lower()}{first[1:]}:"
    yield from (" | ".join([f"- {key}", *cells]) for key, cells in rows_of(table))


def _text(text: Text) -> str:
    return "".join(_BRACKETS[change].format(words_of(run)) for change, run in changed_runs(text))
