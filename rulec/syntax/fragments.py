"""What the grammar takes whole and is cut up afterwards: texts with holes, and table rows."""

from __future__ import annotations

import itertools
import re
import textwrap
from collections.abc import Iterable

from rulec.diagnostics import Span, mistake
from rulec.syntax import ast
from rulec.syntax.lexer import CELL, as_typed
from rulec.syntax.parser import parse_expression
from rulec.syntax.reader import keywords
from rulec.syntax.tree import Node

_HOLE = re.compile(r"\{\{|\}\}|\{(\s*[^{}\s][^{}]*)\}")
_PLAIN_NAME = re.compile(r"[0-9]*[A-Za-z]+(?:[ -][A-Za-z]+)*")


def split_holes(node: Node) -> list[str | ast.Expr]:
    """A text or paragraph as its plain stretches and the expressions between braces."""
    parts: list[str | ast.Expr] = []
    plain, position, searched = "", 0, 0
    written = node.span.text
    for match in _HOLE.finditer(node.text):
        plain += node.text[position : match.start()]
        position = match.end()
        if match[1] is None:
            plain += match[0][0]
            continue
        found = written.find(match[0], searched)
        if found < 0:
            hint = "Keep it on one line, with no quotes inside. For a plain brace, write `{{`."
            raise mistake(node.span, f"I cannot read the value `{match[0]}`.", hint)
        searched = found + len(match[0])
        inside = node.span.within(found + 1, searched - 1)
        parts += [plain, parse_expression(inside)]
        plain = ""
    return [part for part in (*parts, plain + node.text[position:]) if part != ""]


def unbroken(text: str) -> list[str]:
    """A paragraph cut at each lone space outside its holes."""
    masked = _HOLE.sub(lambda hole: "_" * len(hole[0]), as_typed(text))
    cuts = [-1, *(each.start() for each in re.finditer(r"(?<=\S) (?=\S)", masked)), len(text)]
    return [text[start + 1 : end] for start, end in itertools.pairwise(cuts)]


def split_cells(row: Node) -> tuple[Node, ...]:
    cells = []
    for match in CELL.finditer(row.text):
        if not match[1] and match.end() == len(row.text):
            break
        text = match[1].strip()
        start = row.span.start + match.start(1) + (match[1].find(text) if text else 0)
        span = Span(row.span.source, start, start + len(text), row.span.line)
        cells.append(Node("cell", (), text.replace("\\|", "|"), span))
    return tuple(cells)


def quote(text: str) -> str:
    """Quotes a text so that a rule file reads it back as the same plain text."""
    one_line = " ".join(text.splitlines())
    return '"' + re.sub(r'([\\"])', r"\\\1", escape_braces(one_line)) + '"'


def name_or_quote(value: str) -> str:
    """A kind's value: bare where it can only be read as a name."""
    is_free = all(word not in keywords() for word in value.lower().split())
    return value if is_free and _PLAIN_NAME.fullmatch(value) else quote(value)


def title(text: str) -> str:
    """Quotes a name, as `quote` does a text. It has no holes, so its braces stay single."""
    return quote(text).replace("{{", "{").replace("}}", "}")


def escape_braces(text: str) -> str:
    return text.replace("{", "{{").replace("}", "}}")


def unescape_braces(text: str) -> str:
    return text.replace("{{", "{").replace("}}", "}")


def indented(text: str) -> str:
    return textwrap.indent(text.strip("\n"), "    ")


def spliced(whole: Span, edits: Iterable[tuple[Span, str]]) -> str:
    """The text of `whole`, with new text for each of some spans inside it."""
    text = whole.text
    for span, new in sorted(edits, key=lambda edit: -edit[0].start):
        text = text[: span.start - whole.start] + new + text[span.end - whole.start :]
    return text
