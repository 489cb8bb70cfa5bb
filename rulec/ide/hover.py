"""What a name is: its type, a constant's value, and the clause that it belongs to."""

from __future__ import annotations

import contextlib
import functools
from typing import NamedTuple

from rulec import ir
from rulec.analysis import Findings
from rulec.analysis.index import Reference
from rulec.compiler import CompiledRules
from rulec.diagnostics import RulecError, Span
from rulec.engine.prose import prose_by_place, value_of
from rulec.english import joined, listed
from rulec.ide.navigation import clause_named_at
from rulec.ide.view import EditorView
from rulec.runtime import show
from rulec.versions import DRAFT, Clause, Texts, Version
from rulec.versions.model import Prose


class Hover(NamedTuple):
    """All of it is plain text."""

    span: Span
    summary: str
    clause: str = ""
    prose: tuple[str, ...] = ()
    history: str = ""


def hover(view: EditorView, offset: int) -> Hover | None:
    if (findings := view.findings) is None:
        return None
    version = findings.symbols.version
    if found := view.index.at(view.source.path, offset):
        span, reference = found
        summary, symbol = _summary(view, findings, reference), reference.symbol
        home = version.rule_at(symbol.span) if symbol.span and symbol.sort != "local" else None
        clause = next((each for each in version.clauses if home and each.id == home.clause), None)
    elif named := clause_named_at(view, offset):
        (span, clause), summary = named, ""
    else:
        return None
    if clause is None:
        return Hover(span, summary)
    title = f"{clause.id} {clause.node.title}"
    return Hover(span, summary, title, _prose(view.texts, clause), _history(version, clause))


def _summary(view: EditorView, findings: Findings, reference: Reference) -> str:
    symbol, type = reference.symbol, reference.type
    definitions = findings.ruleset.definitions if findings.ruleset else ()
    if symbol.sort == "event":
        signature = findings.symbols.signatures[symbol.name.casefold()]
        takes = listed((each.type.described for each in signature.parameters), "and")
        sort = "input" if signature.is_input else "event"
        return f"{sort} {symbol.name}" + (f": takes {takes}" if takes else "")
    if symbol.sort == "type" and type:
        return f"{type.form} {symbol.name}"
    if own := next(
        (x for x in definitions if symbol.sort == "definition" and x.id == symbol.name), None
    ):
        value = _constant(view.texts, findings, own)
        return f"{symbol.name}: {own.type}" + ("" if value is None else f" = {value}")
    uses = (each for each in view.index.references.values() if each.symbol == symbol)
    type = type or next((each.type for each in uses if each.type), None)
    sort = "" if symbol.sort in ("local", "value", "definition") else f"{symbol.sort} "
    return f"{sort}{symbol.name}" + (f": {type}" if type else "")


def _constant(texts: Texts, findings: Findings, definition: ir.Definition) -> str | None:
    if definition.literal:
        return show(definition.literal.value)
    if definition.parameters or findings.mistakes or not findings.ruleset:
        return None
    with contextlib.suppress(RulecError):
        if ir.Footprints(findings.ruleset).of(definition).is_pure:
            return show(value_of(CompiledRules(texts), definition.id))
    return None


def _prose(texts: Texts, clause: Clause) -> tuple[str, ...]:
    """A value stays in its braces while the rules have a mistake."""
    has_holes = any("{" in each.node.text for each in clause.prose)
    return tuple(clause.paragraphs(_filled(texts) if has_holes else {}))


@functools.lru_cache(maxsize=2)
def _filled(texts: Texts) -> Prose:
    with contextlib.suppress(RulecError):
        return prose_by_place(CompiledRules(texts))
    return {}


def _history(version: Version, clause: Clause) -> str:
    def named(number: str) -> str:
        title = next(x.node.title for x in version.amendments if x.version == number)
        return f"{'the draft' if number == DRAFT else number} “{title}”"

    added = f"Added by {named(clause.added_by)}." if clause.added_by else ""
    amenders = joined(map(named, clause.amended_by))
    return f"{added} Amended by {amenders}.".strip() if amenders else added
