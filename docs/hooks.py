"""Adds the bundled rulebooks to the site as it is built, and colours `rules` blocks."""

from __future__ import annotations

import html
from typing import Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files, InclusionLevel

import rulec
from rulec.book import highlight, site
from rulec.versions import bundled_rulesets, rulesets_in


def on_config(config: MkDocsConfig) -> None:
    fence = {"name": "rules", "class": "rules", "format": _rules_block, "validator": _keep_title}
    config.mdx_configs.setdefault("pymdownx.superfences", {})["custom_fences"] = [fence]


def on_files(files: Files, config: MkDocsConfig) -> None:
    def add(path: str, contents: bytes) -> None:
        # The pages of earlier versions are reached from the book, not from the menu.
        unlisted = InclusionLevel.NOT_IN_NAV
        files.append(File.generated(config, path, content=contents, inclusion=unlisted))

    add(site.STYLESHEET, site.stylesheet())
    menus = []
    for folder in rulesets_in(bundled_rulesets()):
        rules = rulec.load(folder)
        pages, home = site.pages_of(rules), f"rulebooks/{rules.name}"
        for name, contents in pages.files.items():
            add(f"{home}/{name}", contents)
        menu = [{title: f"{home}/{name}"} for title, name in pages.menu.items()]
        menus.append({html.escape(rules.title): menu})
    config.nav = [*(config.nav or ()), *menus]


def _keep_title(_language: str, given: dict[str, str], options: dict[str, str], *_: Any) -> bool:
    options.update(given)
    return True


def _rules_block(
    source: str, _language: str, _class: str, options: dict[str, str], *_: Any, **__: Any
) -> str:
    title = options.get("title")
    caption = f'<span class="filename">{html.escape(title)}</span>' if title else ""
    code = "\n".join(map(highlight.as_html, source.split("\n")))
    return f'<div class="highlight">{caption}<pre><code>{code}</code></pre></div>'
