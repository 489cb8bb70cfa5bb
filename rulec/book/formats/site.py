"""A ruleset as the pages of a MkDocs site: each version's book, its changes and its table card."""

from __future__ import annotations

import html
import io
import itertools
import json
import logging
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Executor
from pathlib import Path
from typing import NamedTuple, TypeVar

from rulec.book import compose
from rulec.book.compose import Detail
from rulec.book.document import (
    Block,
    Book,
    BookTable,
    Diagram,
    Entries,
    Example,
    Illustration,
    Logic,
    Mark,
    Paragraph,
    Scene,
    Section,
    coloured,
    reworded,
)
from rulec.book.formats.markdown import Markdown, escape
from rulec.book.formats.pdf import Paper, as_pdf
from rulec.book.formats.search import search_index
from rulec.book.provenance import HISTORY
from rulec.compiler import CompiledRules
from rulec.engine.privacy import Veil
from rulec.parallel import Progress, in_order
from rulec.syntax.highlight import as_html

T = TypeVar("T")

STYLESHEET = "rulebook.css"
_THEME = Path(__file__).with_name("theme")
_EVERY_VERSION = "versions.md"
_MOST_LISTED = 9
"""Versions in the menu, and at the top of a page."""
_RUN = 8
"""Versions that a worker takes at a time."""


class Pages(NamedTuple):
    """Files by name, all for one folder, and the titles of those that belong in a menu."""

    files: dict[str, bytes]
    menu: dict[str, str]


def pages_of(
    rules: CompiledRules,
    paper: Paper = "letter",
    since: CompiledRules | None = None,
    detail: Detail = "prose",
    executor: Executor | None = None,
    progress: Progress = lambda *_: None,
    veil: Veil | None = None,
) -> Pages:
    """`detail` is that of the PDF. The pages have the logic in any case, folded away."""
    book = _veiled(compose.rulebook(rules, detail=detail, since=since), veil)
    files = {"rulebook.pdf": as_pdf(book, paper).contents}
    menu = {"Rulebook": "index.md"}
    if any(clause.on_table_card for clause in rules.ruleset.clauses):
        card = _veiled(compose.table_card(rules), veil)
        files["table-card.pdf"] = as_pdf(card, paper).contents
        page = _Page("", {"Print it (PDF)": "table-card.pdf"}, _index_name(rules.version))
        files["table-card.md"] = page.render(card).encode()
        menu["Table card"] = "table-card.md"
    versions = _Versions(rules, since, "logic" if detail == "prose" else detail, veil)
    count = len(versions.numbers)
    runs = [range(x, min(x + _RUN, count)) for x in range(0, count, _RUN)]
    parts = in_order(executor if runs[1:] else None, versions.pages, ((x,) for x in runs))
    progress("Versions", 0, count)
    for run, part in zip(runs, parts, strict=True):
        files |= part
        progress("Versions", run.stop, count)
    for number in versions.numbers[:0:-1][:_MOST_LISTED]:
        menu[f"Changes in {number}"] = _changes_name(number)
    if count > _MOST_LISTED:
        files[_EVERY_VERSION] = versions.listing().encode()
        menu["Every version"] = _EVERY_VERSION
    return Pages(files, menu)


class _Versions:
    """The pages of each version up to `rules`. A version is named by its place, oldest first."""

    def __init__(
        self, rules: CompiledRules, since: CompiledRules | None, detail: Detail, veil: Veil | None
    ) -> None:
        self._rules, self._since, self._detail, self._veil = rules, since, detail, veil
        self.numbers = [*compose.older_versions(rules), rules.version]

    def pages(self, places: range) -> dict[str, bytes]:
        """Compiles these versions one at a time, and the one before them."""
        files: dict[str, bytes] = {}
        before = self._compiled(places[0] - 1) if places[0] else None
        for place in places:
            version = self._compiled(place)
            files |= self._pages(version, before, self._switcher(place))
            before = version
        return files

    def listing(self) -> str:
        titles = {
            each.version: _veiled(each.title, self._veil)
            for each in reversed(self._rules.ruleset.amendments)
        }
        lines = [
            f"- [Version {x}]({self._name(x)})"
            + (f": [{escape(titles[x])}]({_changes_name(x)})" if x in titles else "")
            for x in reversed(self.numbers)
        ]
        return "\n".join(["# Every version", "", *lines, ""])

    def _pages(
        self, version: CompiledRules, before: CompiledRules | None, switcher: str
    ) -> Iterator[tuple[str, bytes]]:
        is_latest, name = version is self._rules, self._name(version.version)
        index = _index_name(version.version)
        links = {"Print the rulebook (PDF)": "rulebook.pdf"} if is_latest else {}
        if before:
            changes = _changes_name(version.version)
            links[f"What changed since {before.version}"] = changes
            book = _veiled(compose.changes(version, before, detail=self._detail), self._veil)
            yield changes, _Page(switcher, {"The whole book": name}, index).render(book).encode()
        since = self._since if is_latest else None
        book = _veiled(compose.rulebook(version, detail=self._detail, since=since), self._veil)
        yield name, _Page(switcher, links, index).render(book).encode()
        yield index, search_index(book, name.removesuffix(".md") + ".html")

    def _compiled(self, place: int) -> CompiledRules:
        rules, number = self._rules, self.numbers[place]
        return rules if number == rules.version else compose.earlier(rules, number)

    def _name(self, number: str) -> str:
        return "index.md" if number == self._rules.version else f"{number}.md"

    def _switcher(self, place: int) -> str:
        """Links to the nearest versions, so that no page grows with the ones that follow it."""
        numbers = self.numbers
        if len(numbers) == 1:
            return ""
        first = max(0, min(place - _MOST_LISTED // 2, len(numbers) - _MOST_LISTED))
        links = [
            f"**{x}**" if x == numbers[place] else f"[{x}]({self._name(x)})"
            for x in numbers[first : first + _MOST_LISTED]
        ]
        if len(numbers) > _MOST_LISTED:
            links.append(f"[All]({_EVERY_VERSION})")
        return f"Version {' '.join(links)}\n{{: .versions }}"


def build(pages: Pages, title: str, progress: Progress) -> dict[str, bytes]:
    """The files of a site that opens straight from a folder and loads nothing from the network."""
    from mkdocs.commands.build import build as build_site
    from mkdocs.config import load_config

    done, total = itertools.count(1), sum(name.endswith(".md") for name in pages.files)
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
        config = load_config(io.StringIO("{}"), config_file_path=None, **settings)
        on_each_page = config.plugins.events["page_content"]
        on_each_page.append(lambda *_, **__: progress("Pages", next(done), total))
        build_site(config)
        return {path.name: path.read_bytes() for path in sorted(site.iterdir())}


def _veiled(part: T, veil: Veil | None) -> T:
    return reworded(part, veil) if veil else part


def _index_name(number: str) -> str:
    return f"search-{number}.js"


def _changes_name(number: str) -> str:
    return f"changes-{number}.md"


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

    def table(self, table: BookTable) -> Iterator[str]:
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


def _folded(name: str, summary: str, chunks: Iterable[str]) -> Iterator[str]:
    yield f'<details class="{name}" markdown="1"><summary>{summary}</summary>'
    yield from chunks
    yield "</details>"
