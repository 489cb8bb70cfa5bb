"""A book as Markdown that CommonMark and Python-Markdown read alike."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence

from rulec.book.document import (
    Block,
    Book,
    BookRow,
    BookTable,
    Bullets,
    Diagram,
    Entries,
    Example,
    Illustration,
    Inline,
    Logic,
    Mark,
    Paragraph,
    Scene,
    Section,
    Text,
    changed_runs,
    plain,
)

# The two dialects agree on a backslash only before some signs. The others need an entity.
_ESCAPES = str.maketrans(
    {"<": "&lt;", ">": "&gt;", "&": "&amp;"}
    | {sign: f"&#{ord(sign)};" for sign in "$~|`\t"}
    | {sign: f"\\{sign}" for sign in "\\*_{}[]#"}
)
_OPENS_A_BLOCK = re.compile(r"^([0-9]+(?=[.)])|(?=[-+=!?:]))(.)(?=\s|$|\2)")
_TAGS = {"added": "ins", "struck": "del"}
_LINE_SIGNS = {"": " ", "added": "+", "struck": "-"}


def escape(words: str) -> str:
    return words.translate(_ESCAPES)


class Markdown:
    """Each method gives chunks that blank lines will separate. A site overrides some."""

    def render(self, book: Book) -> str:
        chunks = [f"# {escape(book.title)}", *self.edition(book), *self.blocks(book.preface)]
        chunks += self.key(book)
        chunks += self.contents(book)
        for section in book.sections:
            chunks += self._section(section, 2)
        return "\n\n".join(chunks) + "\n"

    def edition(self, book: Book) -> Iterator[str]:
        yield f"*{escape(book.edition)}*"

    def key(self, book: Book) -> Iterator[str]:
        yield from self.blocks(book.key)

    def contents(self, book: Book) -> Iterator[str]:
        if book.layout != "book":
            return
        yield "## Contents"
        yield "\n".join(
            f"{'' if each is section else '    '}- [{self.title(each)}](#{each.anchor})"
            for section in book.sections
            for each in section.walk()
        )

    def heading(self, section: Section, level: int) -> Iterator[str]:
        yield f'<a id="{section.anchor}"></a>'
        yield f"{'#' * level} {self.title(section)}{self.tag(section.mark)}"

    def title(self, section: Section) -> str:
        return f"{escape(section.caption)} {self.text(section.title)}".strip()

    def tag(self, mark: Mark) -> str:
        return f" \\[{escape(mark.label)}\\]" if mark.label else ""

    def blocks(self, blocks: Sequence[Block]) -> Iterator[str]:
        for block in blocks:
            match block:
                case Paragraph():
                    yield self.paragraph(block)
                case Entries():
                    yield from self.entries(block)
                case Illustration():
                    yield from self.illustration(block)
                case Bullets():
                    yield self.bullets(block)
                case BookTable():
                    yield from self.table(block)
                case Example():
                    yield self.example(block)
                case Logic():
                    yield self.logic(block)
                case Diagram():
                    yield from self.diagram(block)

    def paragraph(self, paragraph: Paragraph) -> str:
        if paragraph.mark.tone == "history":
            return f"<small>{self.text(paragraph.text)}</small>"
        return f"{'> ' if paragraph.mark.label else ''}{self.labelled(paragraph)}"

    def labelled(self, paragraph: Paragraph) -> str:
        label = paragraph.mark.label
        return (f"**{escape(label)}:** " if label else "") + self.text(paragraph.text)

    def bullets(self, bullets: Bullets) -> str:
        return "\n".join(f"- {self.text(item)}" for item in bullets.items)

    def table(self, table: BookTable) -> Iterator[str]:
        def line(row: BookRow) -> str:
            return _table_line(map(self.text, row.cells))

        rule = _table_line("--:" if is_number else "---" for is_number in table.numeric)
        yield f"**{self.text(table.title)}**{self.tag(table.mark)}"
        yield "\n".join([line(table.header), rule, *map(line, table.rows)])

    def example(self, example: Example) -> str:
        sort = "Test" if example.is_extra else "Example"
        return f"**{sort}: {self.text(example.title)}.** {self.text(example.text)}"

    def entries(self, entries: Entries) -> Iterator[str]:
        yield self.bullets(Bullets(entries.items))

    def illustration(self, illustration: Illustration) -> Iterator[str]:
        yield f"**Example: {self.text(illustration.title)}**"
        for scene in illustration.scenes:
            yield from self.scene(scene)

    def scene(self, scene: Scene) -> Iterator[str]:
        yield self.text(scene.text)
        if scene.pictures:
            yield self.bullets(Bullets(tuple(plain(each.words) for each in scene.pictures)))

    def logic(self, logic: Logic) -> str:
        is_redline = any(line.change for line in logic.lines)
        code = "\n".join(
            (_LINE_SIGNS[x.change] if is_redline else "") + x.text for x in logic.lines
        )
        fence = "```" + max(re.findall("`+", code), key=len, default="")
        return f"{fence}{'diff' if is_redline else 'rules'}\n{code}\n{fence}"

    def diagram(self, diagram: Diagram) -> Iterator[str]:
        yield self.bullets(diagram.words)

    def text(self, text: Text) -> str:
        written = ""
        for change, run in changed_runs(text):
            words = "".join(map(_span, run))
            written += f"<{_TAGS[change]}>{words}</{_TAGS[change]}>" if change else words
        # `!` before a link would make it a picture.
        written = written.strip().replace("![", "&#33;[")
        return _OPENS_A_BLOCK.sub(lambda match: f"{match[1]}&#{ord(match[2])};", written)

    def _section(self, section: Section, level: int) -> Iterator[str]:
        yield from self.heading(section, level)
        yield from self.blocks(section.blocks)
        for inner in section.sections:
            yield from self._section(inner, level + 1)


def _span(span: Inline) -> str:
    words = escape(span.text)
    if span.style != "plain" and words.strip():
        # Stars count as markup only when they hug a word, and tags always do.
        tag = "strong" if span.style == "strong" else "em"
        words = f"<{tag}>{words}</{tag}>"
    return f"[{words}](#{span.link})" if span.link else words


def _table_line(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"
