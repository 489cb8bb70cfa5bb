"""The members of a rule: its fields, columns, lines, cases, stages or statements."""

from __future__ import annotations

import functools
import textwrap
from collections.abc import Iterator

from rulec.diagnostics import Span
from rulec.syntax import Node, ast, first_line, fold, indented
from rulec.versions.labels import bare

CASES = ("case", "last_case", "else_case")
STAGE_LISTS = ("stages", "adjusted_for")
_HEADINGS = {
    "record": ("name",),
    "report": ("name", "STRING", "mark"),
    "sheet": ("STRING",),
    "input": ("phrase",),
    "event": ("phrase",),
    "definition": ("head",),
    "example": ("STRING", "mark"),
    "when": ("phrase", "during", "at_stage", "before_stage", "after_stage"),
    "procedure": ("WORD", "parameter", "reference", "preposition"),
    "strategy": ("STRING", "phrase"),
    "generator": ("STRING", "phrase"),
    "statements": (),
}
_ALTERNATIVES = (
    ("during", "any_time", "precedes"),
    ("chooser", "chance", "automatic"),
    ("else_case", "last_case"),
    ("mark_as", "unmark"),
)
"""Lines of which one takes the place of another."""


def members_of(node: Node) -> list[Node]:
    """The lines directly under a rule's heading."""
    if node.kind == "adjusted":
        return node.all("adjusted_for")
    heading = _HEADINGS.get(node.kind)
    return [] if heading is None else [each for each in node.children if each.kind not in heading]


def all_members(node: Node) -> Iterator[Node]:
    """Yields the members, each stage of a list of them, and the statements inside statements."""
    for member in members_of(node) or node.all("statements", "otherwise", "if"):
        if member.kind in STAGE_LISTS:
            yield from member.children
        elif member.kind not in ("statements", "otherwise") and node.kind != "otherwise":
            yield member
        yield from all_members(member)


def names_of(member: Node) -> list[str]:
    """What a member answers to, besides its opening words."""
    match member:
        case Node(kind="name"):
            return [bare(member.text), bare(f"stage {member.text}")]
        case ast.Field() | ast.Let() | ast.Setting(kind="column"):
            return [bare(member.name)]
        case ast.SheetColumn():
            return [bare(each.text) for each in (member.called, *member.headers) if each]
        case ast.Takes(parameter=parameter):
            return [bare(parameter.called.text if parameter.called else parameter.type.words)]
        case ast.Case() if member.condition:
            return [bare(f"if {member.condition.words}"), bare(member.condition.words)]
    return []


def replaces(new: Node, old: Node) -> bool:
    """Whether both are of one sort and about the same thing."""
    new, old = (each.action if isinstance(each, ast.Guarded) else each for each in (new, old))
    if not any({new.kind, old.kind} <= set(each) for each in (*_ALTERNATIVES, (new.kind,))):
        return False
    if names := names_of(new):
        return not set(names).isdisjoint(names_of(old))
    return _subject(new) == _subject(old)


def _subject(member: Node) -> str:
    match member:
        case ast.ExpectEqual(actual=subject) | ast.Call(verb=subject):
            return bare(subject.words)
        case ast.Set() | ast.Update() | ast.Reset():
            return bare(member.target.words)
        case ast.Then() | ast.Loop():
            return bare(member.named.words)
        case ast.Mark():
            return fold(member.name)
    return ""


def written(node: Node) -> str:
    """A rule's text without its margin."""
    return _dedented(node.span)


@functools.lru_cache(maxsize=2048)
def _dedented(span: Span) -> str:
    before = span.source.text[span.source.text.rfind("\n", 0, span.start) + 1 : span.start]
    margin = before[: len(before) - len(before.lstrip())]
    return textwrap.dedent((margin + span.text).expandtabs(4))


def composed(node: Node) -> str:
    """The text of a rule whose members come from several files."""
    match node:
        case Node(kind="stages" | "adjusted_for"):
            opening = "in stages" if node.kind == "stages" else "adjusted for"
            return f"{opening} {', '.join(each.text for each in node.children)}"
        case ast.Case(kind="else_case") if first_line(node.span)[0].text.lower() != "otherwise":
            return f"otherwise {written(node)}"
        case Node(kind="statements"):
            return _block("for each row", node)
        case ast.Otherwise(inner=ast.If()):
            return f"otherwise {composed(node.inner)}"
        case ast.Otherwise():
            return _block("otherwise", node.inner)
        case ast.If():
            first = _block(f"if {node.condition.words}", node.block)
            return f"{first}\n{composed(node.otherwise)}" if node.otherwise else first
        case ast.ForEach():
            return _block(node.loop.words, node.block)
        case ast.Repeat():
            return _block(node.repetition.words, node.block)
    return _block(_heading(node), node) if members_of(node) else written(node)


def _heading(node: Node) -> str:
    span, members = node.span, members_of(node)
    if node.kind == "example":
        return f"example {node.quoted.words}" + "".join(each.words for each in node.all("mark"))
    ends = [each.span.end for each in node.children if each not in members]
    if not ends:
        return node.kind
    if node.kind in ("definition", "procedure"):
        # The verb, or a closing bracket, is no node of its own.
        rest = first_line(Span(span.source, max(ends), span.end, span.line))
        ends += [each.span.end for each in rest[:1]]
    return " ".join(span.source.text[span.start : max(ends)].split())


def _block(heading: str, holder: Node) -> str:
    lines = "\n".join(map(composed, members_of(holder)))
    return f"{heading}\n{indented(lines)}"
