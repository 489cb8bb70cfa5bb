"""A short name for what a version says, by which two dealers can tell their 1.5 apart."""

from __future__ import annotations

import hashlib
import json

from rulec.syntax import Node
from rulec.versions.model import Rule, Version

_DIGITS = 8


def fingerprint(version: Version) -> str:
    """Layout, comments, the order of clauses and the amendments' headings have no part in it."""
    clauses = [
        [
            *map(_said, clause.node.all("REF", "STRING", "mark")),
            *map(_rule, clause.rules),
        ]
        for clause in sorted(version.clauses, key=lambda each: each.id)
    ]
    content = [
        *map(_said, (version.header, *sorted(version.parts, key=lambda each: each[0].text))),
        clauses,
    ]
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()[:_DIGITS]


def _rule(rule: Rule) -> object:
    if rule.grid is None:
        return _said(rule.node)
    heading = (rule.node[0], *rule.node.all("keys", "mark"), *rule.grid.headings)
    return [rule.node.kind, *map(_said, heading), *map(rule.grid.texts, rule.grid.rows)]


def _said(node: Node) -> object:
    text = node.text if node.kind == "STRING" else " ".join(node.text.split())
    return [node.kind, text, *map(_said, node.children)]
