"""A short name for what a version says, by which two dealers can tell their 1.5 apart."""

from __future__ import annotations

import hashlib
import json

from rulec.versions.model import Clause, Rule, Version

_DIGITS = 8


def fingerprint(version: Version) -> str:
    """Layout, comments, the order of clauses and the amendments' headings have no part in it."""
    headings = version.header, *sorted(version.parts, key=lambda each: each.ref.text)
    clauses = map(_clause, sorted(version.clauses, key=lambda each: each.id))
    content = _array(*(each.spelling for each in headings), _array(*clauses))
    return hashlib.sha256(content.encode()).hexdigest()[:_DIGITS]


def _clause(clause: Clause) -> str:
    heading = (each.spelling for each in clause.node.all("REF", "STRING", "mark"))
    return _array(*heading, *map(_rule, clause.rules))


def _array(*items: str) -> str:
    """Joins items that are JSON already, as `json.dumps` would."""
    return f"[{', '.join(items)}]"


def _rule(rule: Rule) -> str:
    if rule.grid is None:
        return rule.node.spelling
    heading = (rule.node.named, *rule.node.all("keys", "mark"), *rule.grid.headings)
    rows = (json.dumps(rule.grid.texts(each)) for each in rule.grid.rows)
    return _array(json.dumps(rule.node.kind), *(each.spelling for each in heading), *rows)
