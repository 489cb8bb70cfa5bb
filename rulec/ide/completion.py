"""What can be typed at the cursor.

The text is checked with a placeholder there, and what the checker wanted in its place is offered.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from rulec.analysis import Findings
from rulec.analysis.index import Wanted
from rulec.diagnostics import Diagnostic, Hint, Span
from rulec.ide.phrases import phrases, suits
from rulec.ide.view import EditorView
from rulec.syntax import Node, as_typed, fold
from rulec.syntax.unfinished import PLACEHOLDER, read_unfinished
from rulec.versions import Version

# Joining words come to the fingers faster than from a menu.
_UNOFFERED = ("a", "an", "the", "of", "'s")
_ARTICLE = re.compile(r"(?:the|an?) +$", re.IGNORECASE)


class Completion(NamedTuple):
    """`text` takes the place of all from `start` up to the cursor."""

    label: str
    sort: str
    detail: str
    start: int
    text: str


def completions(view: EditorView, cursor: int) -> list[Completion]:
    """Best first. Each goes on from what has been typed of it."""
    tree, keywords = read_unfinished(view.source, cursor)
    typed = as_typed(view.source.text[:cursor])
    findings, mistakes = view.examined(tree, tree.source.span.within(cursor, cursor))
    path = tree.around(cursor, cursor + len(PLACEHOLDER))
    found: list[Completion] = []
    if findings:
        version = findings.symbols.version
        found = _rules_to_replace(version, path, typed) or _values(findings, view, typed)
        found = found or list(_choices([*mistakes, *findings.symbols.mistakes], version, typed))
    for start, words in keywords.items():
        offered = (Completion(x, "keyword", "", start, x) for x in words if x not in _UNOFFERED)
        found += (x for x in offered if x.text.startswith(fold(typed[start:])))
    distinct: dict[str, Completion] = {}
    for each in found:
        distinct.setdefault(each.label, each)
    return list(distinct.values())


def _values(findings: Findings, view: EditorView, typed: str) -> list[Completion]:
    path = view.source.path
    unresolved = findings.symbols.index.unresolved.items()
    near = [(span, wanted) for span, wanted in unresolved if span.holds(path, len(typed))]
    # A filler at the line's end may be checked first. It has the same names at hand.
    fillers = [
        (x, wanted) for x, wanted in unresolved if x.start == x.end and x.source.path == path
    ]
    if near:
        start, wanted = near[0][0].start, near[0][1]
    elif fillers:
        start = len(typed) - len(re.split(r"[^\w-]", typed)[-1])
        wanted = Wanted(fillers[0][1].locals)
    else:
        return []
    article = None if wanted.owner else _ARTICLE.search(typed, max(start - 8, 0), start)
    if article and not typed[: article.start()][-1:].isalnum():
        start = article.start()
    begun = typed[start:]
    known = [
        each
        for each in phrases(findings.symbols, wanted, view.memory.types)
        if (_begins(each.text, begun) if each.is_second else _matches(each.text, begun))
    ]
    fitting = [each for each in known if suits(each, wanted)]
    # A claim can start with any value, and so can what has been begun.
    if not fitting or any(each.present.form == "truth" for each in wanted.hints):
        fitting += known
    fitting.sort(key=lambda each: bool(begun) and not _begins(each.text, begun))
    return [Completion(x.text.strip(), x.sort, str(x.type or ""), start, x.text) for x in fitting]


def _choices(mistakes: Iterable[Diagnostic], version: Version, typed: str) -> Iterator[Completion]:
    titles = {each.id: each.node.title for each in version.clauses}
    for hint in (each.hint for each in mistakes):
        if isinstance(hint, Hint) and PLACEHOLDER in hint.written:
            begun = hint.written.partition(PLACEHOLDER)[0]
            if fold(typed).endswith(fold(as_typed(begun))):
                for each in filter(lambda each: _matches(each, begun), hint.choices):
                    yield Completion(
                        each, "name", titles.get(each, ""), len(typed) - len(begun), each
                    )
                return


def _rules_to_replace(version: Version, path: Sequence[Node], typed: str) -> list[Completion]:
    """Offers, after `replace:`, each of the clause's rules whole, to be changed in place."""
    edits = [each for each in path if each.kind in ("amend", "replace", "replace_member")]
    if len(edits) != 2 or edits[1].lead.span.line != edits[1].span.line:
        return []
    own, found = edits[1].lead, []
    clauses = (each for each in version.clauses if fold(each.id) == fold(edits[0].ref.text))
    for rule in (each for clause in clauses for each in clause.logic):
        opening = rule.source.partition("\n")[0]
        if rule.node is not own and _matches(opening, typed[own.span.start :]):
            text = rule.source.replace("\n", f"\n{_margin(own.span)}")
            found.append(Completion(opening, "rule", rule.clause, own.span.start, text))
    return found


def _margin(span: Span) -> str:
    line = span.source.text[: span.start].rpartition("\n")[2]
    return line[: len(line) - len(line.lstrip())]


def _begins(text: str, begun: str) -> bool:
    """An article may be left out, of either."""
    text, begun = (re.sub(r'^(?:the |")', "", fold(each)) for each in (text, begun))
    return bool(begun) and text.startswith(begun)


def _matches(text: str, begun: str) -> bool:
    """Whether `begun` matches from the start of any word of the text."""
    wanted = re.sub(r"^the ", "", fold(begun))
    return bool(re.search(rf"(?<![^\W_]){re.escape(wanted)}", fold(text)))
