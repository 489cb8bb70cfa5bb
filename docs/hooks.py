"""Adds the bundled rulebooks to the site as it is built, and colours blocks of code."""

from __future__ import annotations

import html
import re

import pygments
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files, InclusionLevel
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name

from rulec import compiler
from rulec.book.formats import site
from rulec.syntax import highlight
from rulec.versions import bundled_rulesets, rulesets_in

_FENCE = re.compile(r'^(`{3,})(\w+)(?: title="([^"]+)")?\n(.*?)\n\1$', re.M | re.S)


def on_files(files: Files, config: MkDocsConfig) -> None:
    def add(path: str, contents: bytes) -> None:
        # The pages of earlier versions are reached from the book, not from the menu.
        unlisted = InclusionLevel.NOT_IN_NAV
        files.append(File.generated(config, path, content=contents, inclusion=unlisted))

    menus = []
    for folder in rulesets_in(bundled_rulesets()):
        rules = compiler.load(folder)
        pages, home = site.pages_of(rules), f"rulebooks/{rules.name}"
        for name, contents in pages.files.items():
            add(f"{home}/{name}", contents)
        menu = [{title: f"{home}/{name}"} for title, name in pages.menu.items()]
        menus.append({html.escape(rules.ruleset.title): menu})
    config.nav = [*(config.nav or ()), *menus]


def on_page_markdown(markdown: str, **_: object) -> str:
    return _FENCE.sub(lambda fence: _block(*fence.group(2, 3, 4)), markdown)


def _block(language: str, title: str | None, source: str) -> str:
    caption = f'<span class="filename">{html.escape(title)}</span>' if title else ""
    # On one line, so that nothing in it can look like Markdown's fences.
    code = _coloured(language, source).replace("\n", "&#10;")
    return f'<div class="highlight">{caption}<pre><code>{code}</code></pre></div>'


def _coloured(language: str, source: str) -> str:
    if language == "rules":
        return "\n".join(map(highlight.as_html, highlight.highlighted(source)))
    lexer = get_lexer_by_name("text" if language == "csv" else language)
    return pygments.highlight(source, lexer, HtmlFormatter(nowrap=True))
