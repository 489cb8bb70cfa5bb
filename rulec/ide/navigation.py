"""Where a name is declared and used, a file's outline, its colours, and quick fixes."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from rulec.diagnostics import Diagnostic, Hint, Span
from rulec.ide.view import EditorView
from rulec.syntax import PARAGRAPHS, Node, SyntaxTree, fold, highlight
from rulec.versions import Clause, label, sort_of

_SECTIONS = ("ruleset", "part", "clause", "amendment", "amend", "tests")
_WRAPPERS = ("add", "replace", "add_clause", "replace_clause", "replace_example")
_NO_RULES = (
    *PARAGRAPHS,
    "name",
    "REF",
    "STRING",
    "mark",
    "dated",
    "under",
    "edition",
    "leaflet",
    "language",
)


class Heading(NamedTuple):
    """One entry of an outline. `span` covers all of it, and `name_span` its first line."""

    name: str
    sort: str
    span: Span
    name_span: Span
    children: list[Heading]


def definition(view: EditorView, offset: int) -> Span | None:
    """An amendment's words for an older rule lead to that rule."""
    amendments = view.findings.symbols.version.amendments if view.findings else ()
    for words, target in [pair for each in amendments for pair in each.targets]:
        if words.span.holds(view.source.path, offset):
            return target.span.first_line
    if found := view.index.at(view.source.path, offset):
        return found[1].symbol.span
    clause = clause_named_at(view, offset)
    return clause[1].node.one("REF").span if clause else None


def references(view: EditorView, offset: int, with_declaration: bool = True) -> list[Span]:
    """Finds every use of a name in the whole version."""
    if found := view.index.at(view.source.path, offset):
        symbol = found[1].symbol
        return [each for each in view.index.uses(symbol) if with_declaration or each != symbol.span]
    if not view.findings or not (named := clause_named_at(view, offset)):
        return []
    version = view.findings.symbols.version
    tops = [x.node for x in version.clauses] + [x.node for x in version.amendments]
    ids = (x for top in tops for x in top.walk() if x.kind == "REF")
    ids = (each for each in ids if with_declaration or each is not named[1].node.one("REF"))
    return list(dict.fromkeys(x.span for x in ids if fold(x.text) == fold(named[1].id)))


def clause_named_at(view: EditorView, offset: int) -> tuple[Span, Clause] | None:
    path = view.tree.around(offset, offset)
    if not view.findings or not path or path[-1].kind != "REF" or "part" in path[-2].kind:
        return None
    clauses = view.findings.symbols.version.clauses
    return next(((path[-1].span, x) for x in clauses if fold(x.id) == fold(path[-1].text)), None)


def outline(tree: SyntaxTree) -> list[Heading]:
    return [_heading(each) for each in tree.sections if each.kind != "language"]


def colours(view: EditorView) -> Iterator[tuple[Span, str]]:
    """The highlighter's, and over them the sort of each name that is known."""
    yield from highlight.colours(view.tree)
    own = [x for x in view.index.references.items() if x[0].source.path == view.source.path]
    for span, reference in sorted(own, key=lambda each: each[0].start - each[0].end):
        yield span, reference.symbol.sort


def fix_for(diagnostic: Diagnostic) -> tuple[Span, str] | None:
    """The text to replace, and what with, where the hint says what was meant."""
    hint = diagnostic.hint
    if not isinstance(hint, Hint) or hint.meant is None or not diagnostic.labels:
        return None
    span = diagnostic.labels[0].span
    margin = span.start - span.source.text.rfind("\n", 0, span.start) - 1
    line = Span(span.source, span.start - margin, span.end, span.line)
    pattern = r"(?<!\w)" + r"\s+".join(map(re.escape, hint.written.split())) + r"(?!\w)"
    for where in (span, line):
        if match := re.search(pattern, where.text, re.IGNORECASE):
            return where.within(*match.span()), hint.meant
    return None


def _heading(node: Node) -> Heading:
    inner = node.lead if node.kind in _WRAPPERS else node
    first = node.span.first_line
    if inner.kind in _SECTIONS:
        name = " ".join(each.text for each in inner.all("REF", "STRING"))
        children = [_heading(each) for each in inner.children if each.kind not in _NO_RULES]
        is_amend = inner.kind == "amend"
        return Heading(
            first.text if is_amend else name or first.text, inner.kind, node.span, first, children
        )
    is_edit = inner is node and node.kind.startswith(("add", "re")) and "_" in node.kind
    name = first.text if is_edit or node.kind == "repeal" else label(inner)
    return Heading(name or first.text, sort_of(inner), node.span, first, [])
