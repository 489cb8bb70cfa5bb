"""How an amendment names the rule that it replaces or repeals."""

from __future__ import annotations

import re

from rulec.syntax import Node, as_typed, ast, first_line, fold

_ARTICLES = {"the", "a", "an"}
_TITLED = ("strategy", "generator", "example", "always", "sometimes", "statistic")
_SORTS = {
    "flag": "state",
    "adjusted": "definition",
    "adjustment": "adjust",
    "opening": "start",
}
_OPERATIONS = {
    "raised": "add",
    "lowered": "subtract",
    "halved": "halve it",
    "floored": "keep it at least",
    "capped": "keep it at most",
}


def sort_of(node: Node) -> str:
    return _SORTS.get(node.kind, node.kind)


def label(node: Node) -> str:
    """What a rule is called. A replacement has the same sort and label as what it replaces."""
    match node:
        case ast.Definition() | ast.Adjusted():
            return _subject(node)
        case ast.Exception():
            return f"exception to {_subject(node)}"
        case ast.Adjustment():
            verb = _OPERATIONS[node.operation.kind]
            return f"adjust the {node.name} for {node.stage.text}: {verb}"
        case ast.State() if node.subject:
            return f"{node.subject.name} may be {node.name}"
        case ast.State() if node.keys:
            return f"{node.name} of each {' and '.join(each.text for each in node.keys)}"
        case ast.When() | ast.Procedure() | ast.Strategy():
            words = first_line(node.span)
            return words[0].span.to(words[-1].span).text
        case ast.Show():
            return f"show {node.report.text} as {node.widget.text}"
        case ast.Example() | ast.Property() | ast.Statistic():
            return node.title
        case ast.Saying():
            return f"say {node.subject.text}"
        case ast.Tie():
            return f"passage {node.title} for {node.subject.text}"
        case ast.Opening():
            return "the game starts"
        case ast.Outcome():
            return "outcome"
        case ast.Sheet():
            return "sheet"
    return node.name


def head_label(head: ast.Head) -> str:
    types = " and ".join(f"a {parameter.type.words}" for parameter in head.parameters)
    return f"{head.subject.name} of {types}" if types else head.subject.name


def identity(node: Node) -> object:
    """Gives a key that is equal for a rule and its replacement. A name in quotes counts whole."""
    titles = node.all("STRING") if node.kind in _TITLED else []
    return sort_of(node), bare(label(node)), [spelling(each.text) for each in titles]


def loose_label(node: Node) -> str:
    """What rulec 1.0 matched rules by, which adopted amendments may rely on."""
    is_cut = node.kind in ("strategy", "generator")
    return bare(label(node).split("#")[0] if is_cut else label(node))


def predicate_name(node: ast.Headed) -> Node | None:
    """Gives `signed`, if this is `a card is signed if …` or an exception to it."""
    match node:
        case _ if node.head.parameters:
            return None
        case ast.Definition(cases=[ast.Case(kind="case", result=ast.Reference() as claim) as only]):
            return claim.named if only.span.line == node.head.span.line else None
        case ast.Exception(
            result=ast.Not(operand=ast.Reference() as claim) | (ast.Reference() as claim)
        ):
            return claim.named
    return None


def bare(text: str) -> str:
    """Drops what two spellings of a label may differ in: case, articles, an optional `and`."""
    plain = re.sub(r"\band (?=(whose|that)\b)", "", spelling(text))
    return " ".join(word for word in plain.split() if word not in _ARTICLES)


def spelling(text: str) -> str:
    return " ".join(fold(as_typed(text)).split())


def _subject(node: ast.Headed) -> str:
    subject, predicate = node.head.subject, predicate_name(node)
    if predicate and (isinstance(node, ast.Definition) or subject.kind == "indefinite"):
        return f"{subject.name} is {predicate.text}"
    return head_label(node.head)
