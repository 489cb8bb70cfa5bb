"""A ruleset as the pages of a MkDocs site: each version's book, its changes and its table card."""

from __future__ import annotations

import html
import io
import json
import logging
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from rulec.book import compose
from rulec.book.compose import Detail
from rulec.book.document import (
    Block,
    Book,
    Diagram,
    Entries,
    Example,
    Illustration,
    Logic,
    Mark,
    Paragraph,
    Scene,
    Section,
    Table,
    coloured,
    words_of,
)
from rulec.book.formats.markdown import Markdown, escape
from rulec.book.formats.pdf import Paper, as_pdf
from rulec.book.formats.text import words_in
from rulec.book.provenance import HISTORY
from rulec.compiler import CompiledRules
from rulec.syntax.highlight import as_html

STYLESHEET = "rulebook.css"
_THEME = Path(__file__).with_name("theme")


class Pages(NamedTuple):
    """Files by name, all for one folder, and the titles of those that belong in a menu."""

    files: dict[str, bytes]
    menu: dict[str, str]


def pages_of(
    rules: CompiledRules,
    paper: Paper = "letter",
    since: CompiledRules | None = None,
    detail: Detail = "prose",
) -> Pages:
    """`detail` is that of the PDF. The pages have the logic in any case, folded away."""
    on_screen: Detail = "logic" if detail == "prose" else detail
    older = compose.older_versions(rules)
    versions = [*(compose.earlier(rules, each) for each in older), rules]
    names = {each.version: f"{each.version}.md" for each in versions} | {rules.version: "index.md"}
    files = {
        "rulebook.pdf": as_pdf(compose.rulebook(rules, detail=detail, since=since), paper).contents
    }
    menu = {"Rulebook": "index.md"}
    downloads = {"Print the rulebook (PDF)": "rulebook.pdf"}

    def add(name: str, book: Book, version: CompiledRules, links: dict[str, str]) -> None:
        page = _Page(_switcher(names, version.version), links, _index_name(version))
        files[name] = page.render(book).encode()

    if any(clause.on_table_card for clause in rules.ruleset.clauses):
        card = compose.table_card(rules)
        files["table-card.pdf"] = as_pdf(card, paper).contents
        page = _Page("", {"Print it (PDF)": "table-card.pdf"}, _index_name(rules))
        files["table-card.md"] = page.render(card).encode()
        menu["Table card"] = "table-card.md"
    for before, version in reversed(list(zip([None, *versions], versions, strict=False))):
        links = dict(downloads) if version is rules else {}
        if before:
            changes = f"changes-{version.version}.md"
            links[f"What changed since {before.version}"] = changes
            book = compose.changes(version, before, detail=on_screen)
            add(changes, book, version, {"The whole book": names[version.version]})
            menu[f"Changes in {version.version}"] = changes
        book = compose.rulebook(
            version, detail=on_screen, since=since if version is rules else None
        )
        add(names[version.version], book, version, links)
        address = names[version.version].removesuffix(".md") + ".html"
        files[_index_name(version)] = _search_index(book, address)
    return Pages(files, menu)


def build(pages: Pages, title: str) -> dict[str, bytes]:
    """The files of a site that opens straight from a folder and loads nothing from the network."""
    from mkdocs.commands.build import build as build_site
    from mkdocs.config import load_config

    with tempfile.TemporaryDirectory() as scratch:
        sources, site = Path(scratch, "docs"), Path(scratch, "site")
        sources.mkdir()
        for name, contents in pages.files.items():
            (sources / name).write_bytes(contents)
        settings = {
            # MkDocs takes its settings for HTML.
            "site_name": html.escape(title),
            "docs_dir": str(sources),
            "site_dir": str(site),
            "nav": [{name: page} for name, page in pages.menu.items()],
            "not_in_nav": "*",
            "use_directory_urls": False,
            "theme": {"name": None, "custom_dir": str(_THEME), "static_templates": ["404.html"]},
            # The search plugin fetches its index, which a browser will not do from a folder.
            "plugins": [],
            "markdown_extensions": ["attr_list", "md_in_html", {"toc": {"permalink": True}}],
        }
        logging.getLogger("mkdocs").setLevel(logging.WARNING)
        # An empty file keeps MkDocs from reading a `mkdocs.yml` in the working folder.
        build_site(load_config(io.StringIO("{}"), config_file_path=None, **settings))
        return {path.name: path.read_bytes() for path in sorted(site.iterdir())}


def _index_name(rules: CompiledRules) -> str:
    return f"search-{rules.version}.js"


def _switcher(pages: dict[str, str], current: str) -> str:
    if len(pages) == 1:
        return ""
    links = (
        f"**{version}**" if version == current else f"[{version}]({page})"
        for version, page in pages.items()
    )
    return f"Version {' '.join(links)}\n{{: .versions }}"


class _Page(Markdown):
    """Adds the classes that the stylesheet colours, and folds logic and tests away."""

    def __init__(self, switcher: str, links: dict[str, str], index: str) -> None:
        self._switcher = switcher
        self._index = index
        self._links = links

    def render(self, book: Book) -> str:
        title = html.escape(book.title if book.layout == "book" else book.edition)
        about = {"title": title, "search_index": self._index}
        return f"---\n{json.dumps(about, ensure_ascii=False)}\n---\n\n{super().render(book)}"

    def edition(self, book: Book) -> Iterator[str]:
        links = "".join(f" · [{name}]({target})" for name, target in self._links.items())
        yield f"{escape(book.edition)}{links}\n{{: .edition }}"
        yield self._switcher

    def key(self, book: Book) -> Iterator[str]:
        yield from _folded("key", "How to read this book", super().key(book))

    def contents(self, book: Book) -> Iterator[str]:
        """The theme lists them beside the page."""
        yield from ()

    def heading(self, section: Section, level: int) -> Iterator[str]:
        yield f"{'#' * level} {self.title(section)} {{#{section.anchor}}}"
        if section.mark.label:
            yield f"{self.tag(section.mark).strip()}\n{{: .standing }}"

    def tag(self, mark: Mark) -> str:
        if not mark.label:
            return ""
        return f' <span class="tag {_class(mark)}">{escape(mark.label)}</span>'

    def blocks(self, blocks: Sequence[Block]) -> Iterator[str]:
        tests = [each for each in blocks if isinstance(each, Example) and each.is_extra]
        notes = [each for each in blocks if isinstance(each, Paragraph) and each.mark == HISTORY]
        if notes:
            told = " ".join(self.text(each.text) for each in notes)
            yield f'<aside class="history" markdown="span">{told}</aside>'
        apart = (*tests, *notes)
        yield from super().blocks(
            [x for x in blocks if not isinstance(x, Logic) and x not in apart]
        )
        if tests:
            yield from _folded("examples", f"Tests ({len(tests)})", map(self.example, tests))
        yield from (self.logic(each) for each in blocks if isinstance(each, Logic))

    def paragraph(self, paragraph: Paragraph) -> str:
        mark = paragraph.mark
        classes = f".marked .{_class(mark)}" if mark.label else f".{_class(mark)}"
        return self.labelled(paragraph) + ("" if mark.tone == "plain" else f"\n{{: {classes} }}")

    def table(self, table: Table) -> Iterator[str]:
        title, grid = super().table(table)
        yield from (f"{title}\n{{: .caption }}", grid)

    def example(self, example: Example) -> str:
        return f"{super().example(example)}\n{{: .worked }}"

    def entries(self, entries: Entries) -> Iterator[str]:
        yield from ('<div class="entries" markdown="1">', *super().entries(entries), "</div>")

    def illustration(self, illustration: Illustration) -> Iterator[str]:
        yield '<section class="illustration" markdown="1">'
        yield from (*super().illustration(illustration), "</section>")

    def scene(self, scene: Scene) -> Iterator[str]:
        if not scene.pictures:
            yield self.text(scene.text)
            return
        pictures = "".join(each.svg for each in scene.pictures)
        yield from _figure(pictures, self.text(scene.text) or escape(scene.pictures[0].words))

    def logic(self, logic: Logic) -> str:
        runs = coloured([(line.text, line.change) for line in logic.lines])
        lines = (
            f'<span class="{line.change}">{code}</span>' if line.change else code
            for line, code in zip(logic.lines, map(as_html, runs), strict=True)
        )
        # On one line, so that nothing in it can look like Markdown's fences.
        code = f'<div class="highlight"><pre><code>{"&#10;".join(lines)}</code></pre></div>'
        return f'<details class="logic"><summary>Logic</summary>{code}</details>'

    def diagram(self, diagram: Diagram) -> Iterator[str]:
        yield from _figure(diagram.svg, "The course of a game. Follow the arrows from the top.")
        yield from _folded("words", "In words", super().diagram(diagram))


def _class(mark: Mark) -> str:
    return mark.tone.replace(" ", "-")


def _figure(pictures: str, caption: str) -> Iterator[str]:
    yield '<figure markdown="1">'
    yield f'<figcaption markdown="span">{caption}</figcaption>'
    yield f'<div class="pictures">{pictures}</div>'
    yield "</figure>"


def _search_index(book: Book, page: str) -> bytes:
    """As a script, since a browser fetches no data from a folder."""
    sections = [
        [each.anchor, f"{each.caption} {words_of(each.title)}".strip(), words]
        for each in book.walk()
        if each.anchor != "index" and (words := words_in(each))
    ]
    return f"window.rulebookIndex = {json.dumps({'page': page, 'sections': sections})};".encode()


def _folded(name: str, summary: str, chunks: Iterable[str]) -> Iterator[str]:
    yield f'<details class="{name}" markdown="1"><summary>{summary}</summary>'
    yield from chunks
    yield "</details>"
