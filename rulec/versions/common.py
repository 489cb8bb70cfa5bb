"""Common parts: rule files that are written once, and that any ruleset can use."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import PurePath

from attrs import evolve

from rulec.diagnostics import Label, RulesError, Source, mistake
from rulec.syntax import Node, as_typed, ast
from rulec.versions.amending import Report

COMMON = "common"
"""The name of a folder of common parts."""

_USE = re.compile(r'(?im)^[ \t]*use +the +common +part *["“”]([^"“”\n]*)["“”]')


def stem_of(name: str) -> str:
    """The name of a part's file, without its ending. It can lead to no other folder."""
    return "-".join(re.findall(r"[^\W_]+", name.casefold()))[:100]


def stems_used_in(source: Source) -> list[str]:
    """The file is not parsed, so that one with a mistake still finds its parts."""
    return [stem_of(each) for each in _USE.findall(as_typed(source.text))]


class Expansion:
    """Replaces each `use` with what its part holds. `files` has the sections of each part."""

    def __init__(self, files: Mapping[Source, Sequence[Node]], report: Report) -> None:
        self._files = {PurePath(source.path).stem: nodes for source, nodes in files.items()}
        self._report = report
        self._uses: dict[str, ast.UsePart] = {}

    def sections(self, nodes: Sequence[Node]) -> Iterator[Node]:
        for node in nodes:
            if isinstance(node, ast.UsePart):
                yield from (_marked(each, node) for each in self._part(node))
            elif node.kind == "clause" and node.find("use_part"):
                yield evolve(node, children=tuple(self._items(node)))
            else:
                yield node

    def _items(self, clause: Node) -> Iterator[Node]:
        """Under a clause, only a part's logic is taken, and it becomes that clause's own."""
        for item in clause.children:
            if not isinstance(item, ast.UsePart):
                yield item
                continue
            for inner in (each for each in self._part(item) if each.kind == "clause"):
                rules = (x for x in inner.children if isinstance(x, ast.Logic))
                yield from (_marked(x, item) for x in rules if not isinstance(x, ast.Example))

    def _part(self, use: ast.UsePart) -> list[Node]:
        try:
            return [*self.sections(self._first_use(use))]
        except RulesError as error:
            self._report(error)
            return []

    def _first_use(self, use: ast.UsePart) -> Sequence[Node]:
        stem, span = stem_of(use.title), use.quoted.span
        if stem not in self._files:
            hint = f"Write it as {stem}.rules, in a folder `{COMMON}` beside the ruleset's."
            raise mistake(span, f'There is no common part "{use.title}".', hint)
        if (first := self._uses.setdefault(stem, use)) is not use:
            earlier = Label(first.quoted.span, "the first use")
            raise mistake(span, "These rules already use this part.", "Leave this out.", earlier)
        for heading in (each for each in self._files[stem] if each.kind == "ruleset"):
            hint = "A common part holds only clauses and their tests."
            raise mistake(heading.span.first_line, "This part is a whole ruleset.", hint)
        return self._files[stem]


def _marked(node: Node, use: ast.UsePart) -> Node:
    """The marks of a `use` go to each table that it brings."""
    if use.marks and node.kind == "clause":
        return evolve(node, children=tuple(_marked(each, use) for each in node.children))
    if use.marks and isinstance(node, ast.Table):
        place = 1 + bool(node.find("keys"))
        return evolve(
            node, children=(*node.children[:place], *use.all("mark"), *node.children[place:])
        )
    return node
