"""New wordings for an older example that a ruling overturns."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from rulec import ir
from rulec.syntax import Node, parse_rule, spliced
from rulec.workflow.drafting.rule_text import Provision


def repairs_of(
    old_example: ir.Logic, failing: str, provisions: Sequence[Provision]
) -> Iterator[list[str]]:
    """The bodies to try for an example which fails at the statement `failing`.

    Those that keep most of it come first. The last is a ruling's own example.
    """
    example = parse_rule(old_example.source, old_example.origin.language)
    statements = [each for each in example.walk() if each.kind.startswith(("expect", "answer"))]
    questions = [each for each in statements if each.kind == "expect_question"]
    # An example that passes its question by goes wrong at that question, or just after it.
    for node in [each for each in statements if each.words == failing][:1] or questions[:1]:
        for edits in _edits(node, statements, provisions):
            edited = spliced(example.span, [(old.span, new) for old, new in edits])
            lines = [line for line in edited.expandtabs(4).split("\n")[1:] if line.strip()]
            if lines:
                margin = len(lines[0]) - len(lines[0].lstrip())
                yield [re.sub(rf"^ {{{margin}}}", "", line) for line in lines]
    yield list(provisions[0].example)


def _edits(
    node: Node, statements: Sequence[Node], provisions: Sequence[Provision]
) -> Iterator[list[tuple[Node, str]]]:
    if node.kind == "expect_equal" or (node.kind == "expect_question" and len(node.children) > 1):
        about = node[0] if node.kind == "expect_equal" else node[1]
        for each in provisions:
            yield [(node, f"expect {about.words} to be {each.answer}")]
    elif node.kind == "expect_question":
        following = [each for each in statements if each.span.start > node.span.start][:1]
        answers = [(each, "") for each in following if each.kind == "answer"]
        for each in provisions:
            yield [(node, each.example[-1]), *answers]
        yield [(node, ""), *answers]
    yield [(node, "")]
