"""A short name for what a version says, by which two dealers can tell their 1.5 apart."""

from __future__ import annotations

import hashlib
import json

from rulec.syntax import Node
from rulec.versions.model import Clause, Rule, Version

_DIGITS = 8


def fingerprint(version: Version) -> str:
    """Layout, comments, the order of clauses and the amendments' headings have no part in it."""
    return Fingerprinter().of(version)


class Fingerprinter:
    """Fingerprints a series of versions.

    A rule that several of them share is serialised only once.
    """

    def __init__(self) -> None:
        self._known: dict[int, tuple[Rule, str]] = {}
        """By identity. Holding each rule keeps its id from being used again."""

    def of(self, version: Version) -> str:
        headings = version.header, *sorted(version.parts, key=lambda each: each.ref.text)
        clauses = map(self._clause, sorted(version.clauses, key=lambda each: each.id))
        content = _array(*map(json.dumps, map(_said, headings)), _array(*clauses))
        return hashlib.sha256(content.encode()).hexdigest()[:_DIGITS]

    def _clause(self, clause: Clause) -> str:
        heading = map(_said, clause.node.all("REF", "STRING", "mark"))
        for rule in clause.rules:
            if id(rule) not in self._known:
                self._known[id(rule)] = rule, json.dumps(_rule(rule))
        return _array(*map(json.dumps, heading), *(self._known[id(x)][1] for x in clause.rules))


def _array(*items: str) -> str:
    """Joins items that are JSON already, as `json.dumps` would."""
    return f"[{', '.join(items)}]"


def _rule(rule: Rule) -> object:
    if rule.grid is None:
        return _said(rule.node)
    heading = (rule.node.named, *rule.node.all("keys", "mark"), *rule.grid.headings)
    return [rule.node.kind, *map(_said, heading), *map(rule.grid.texts, rule.grid.rows)]


def _said(node: Node) -> object:
    text = node.text if node.kind == "STRING" else " ".join(node.text.split())
    return [node.kind, text, *map(_said, node.children)]
