"""The results of `rulec.ide` as the protocol's records."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable

from lsprotocol import types
from lsprotocol.types import CompletionItemKind, DiagnosticSeverity, SymbolKind

from rulec import ide
from rulec.diagnostics import Diagnostic, Span
from rulec.ide.hover import Hover
from rulec.lsp.positions import Positions
from rulec.syntax.highlight import painted

_TOKEN_TYPES = {
    "keyword": "keyword",
    "text": "string",
    "prose": "string",
    "number": "number",
    "comment": "comment",
    "definition": "function",
    "state": "variable",
    "field": "property",
    "column": "property",
    "table": "struct",
    "type": "type",
    "value": "enumMember",
    "phase": "namespace",
    "event": "event",
    "procedure": "method",
    "report": "struct",
    "local": "parameter",
}
LEGEND = types.SemanticTokensLegend(list(dict.fromkeys(_TOKEN_TYPES.values())), [])
_SEVERITIES = {
    "error": DiagnosticSeverity.Error,
    "warning": DiagnosticSeverity.Warning,
    "notice": DiagnosticSeverity.Information,
}
_COMPLETION_KINDS = {
    "keyword": CompletionItemKind.Keyword,
    "definition": CompletionItemKind.Function,
    "state": CompletionItemKind.Variable,
    "local": CompletionItemKind.Variable,
    "field": CompletionItemKind.Field,
    "column": CompletionItemKind.Field,
    "value": CompletionItemKind.EnumMember,
    "rule": CompletionItemKind.Snippet,
}
_SYMBOL_KINDS = {
    **dict.fromkeys(("ruleset", "part", "amendment"), SymbolKind.Module),
    **dict.fromkeys(("clause", "amend"), SymbolKind.Namespace),
    **dict.fromkeys(("input", "event", "when"), SymbolKind.Event),
    **dict.fromkeys(("record", "table", "report", "sheet"), SymbolKind.Struct),
    **dict.fromkeys(("example", "always", "sometimes"), SymbolKind.Boolean),
    "kind": SymbolKind.Enum,
    "state": SymbolKind.Variable,
}


def diagnostic(found: Diagnostic, locate: Callable[[Span], types.Location]) -> types.Diagnostic:
    first, *others = found.labels
    return types.Diagnostic(
        locate(first.span).range,
        f"{found.message}\n{found.hint}".strip(),
        _SEVERITIES[found.severity],
        source="rulec",
        related_information=[
            types.DiagnosticRelatedInformation(locate(x.span), x.text or "here") for x in others
        ],
    )


def completion(
    found: ide.Completion, rank: int, cursor: int, positions: Positions
) -> types.CompletionItem:
    where = types.Range(positions.position(found.start), positions.position(cursor))
    return types.CompletionItem(
        found.label,
        kind=_COMPLETION_KINDS.get(found.sort, CompletionItemKind.Reference),
        detail=found.detail or None,
        sort_text=f"{rank:05}",
        # It is already filtered, and by more than its first letters.
        filter_text=positions.text[found.start : cursor] or None,
        text_edit=types.TextEdit(where, found.text),
        insert_text_mode=types.InsertTextMode.AsIs,
    )


def hover(found: Hover, positions: Positions) -> types.Hover:
    parts = [
        found.summary and f"```text\n{found.summary}\n```",
        found.clause and f"**{_escaped(found.clause)}**",
        *map(_escaped, (*found.prose, found.history)),
    ]
    text = types.MarkupContent(types.MarkupKind.Markdown, "\n\n".join(filter(None, parts)))
    return types.Hover(text, positions.range(found.span))


def symbol(heading: ide.Heading, positions: Positions) -> types.DocumentSymbol:
    return types.DocumentSymbol(
        heading.name,
        _SYMBOL_KINDS.get(heading.sort, SymbolKind.Function),
        positions.range(heading.span),
        positions.range(heading.name_span),
        detail=heading.sort.replace("_", " "),
        children=[symbol(each, positions) for each in heading.children],
    )


def tokens(stretches: Iterable[tuple[Span, str]], positions: Positions) -> types.SemanticTokens:
    data: list[int] = []
    offset, last = 0, types.Position(0, 0)
    for runs in painted(positions.text, stretches):
        for colour, text in runs:
            start, end = positions.position(offset), positions.position(offset + len(text))
            offset += len(text)
            if colour in _TOKEN_TYPES:
                column = start.character - (last.character if start.line == last.line else 0)
                type = LEGEND.token_types.index(_TOKEN_TYPES[colour])
                data += start.line - last.line, column, end.character - start.character, type, 0
                last = start
        offset += 1
    return types.SemanticTokens(data)


def _escaped(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>&#|~]", r"\\\g<0>", text)
