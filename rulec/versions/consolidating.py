"""A clause as rule text, with its amendments worked in."""

from __future__ import annotations

import itertools
import textwrap

from rulec.diagnostics import Source, did_you_mean, listed, problem
from rulec.syntax import Node, fold, formatted
from rulec.versions.model import Clause, Rule, Version


def clause_called(version: Version, id: str) -> Clause:
    for clause in version.clauses:
        if fold(clause.id) == fold(id):
            return clause
    for amendment in reversed(version.amendments):
        if fold(id) in map(fold, amendment.repealed):
            raise problem(f"Clause {id} was repealed by amendment {amendment.version}.")
    known = [each.id for each in version.clauses]
    hint = did_you_mean(id, known, f"Name clause {listed(known)}.")
    raise problem(f"{version.header.name} {version.number} has no clause {id}.", hint=hint)


def heading_of(clause: Clause) -> str:
    """Where an added clause was put is no part of the clause."""
    marks = [x.text for x in clause.node.marks if not fold(x.text).startswith("after ")]
    return ", ".join([f"clause {clause.id} {clause.node.one('STRING').span.text}", *marks])


def consolidated(clause: Clause) -> str:
    """What amendments have added stands with its like: prose first, and examples last."""
    rules = sorted(clause.rules, key=_rank) if clause.amended_by else clause.rules
    body = ""
    for above, rule in itertools.pairwise([None, *rules]):
        assert rule
        body += f"{_gap(above, rule)}{_comments_above(rule.node)}{rule.source}\n"
    return formatted(Source("", f"{heading_of(clause)}\n{textwrap.indent(body, '    ')}"))


def _rank(rule: Rule) -> int:
    return 0 if rule.is_prose else 2 if rule.node.kind == "example" else 1


def _gap(above: Rule | None, rule: Rule) -> str:
    if above is None:
        return ""
    if above.node.kind == rule.node.kind == "PROSE":
        return ">\n"
    one, other = above.node.span, rule.node.span
    if one.source != other.source or one.end > other.start:
        return "" if above.is_prose == rule.is_prose and above.node.kind == rule.node.kind else "\n"
    between = one.source.text[one.end : other.start].split("\n")[1:-1]
    return "" if all(map(str.strip, between)) else "\n"


def _comments_above(node: Node) -> str:
    lines = node.span.source.text[: node.span.start].split("\n")[:-1]
    comments = itertools.takewhile(
        lambda line: line.startswith("#"), map(str.strip, reversed(lines))
    )
    return "".join(f"{each}\n" for each in reversed(list(comments)))
