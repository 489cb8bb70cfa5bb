"""A clause as rule text with its amendments worked in, and such text back into a version."""

from __future__ import annotations

import itertools
from collections.abc import Sequence

from attrs import evolve

from rulec.diagnostics import CommandHint, Source, did_you_mean, mistake, problem
from rulec.english import listed
from rulec.syntax import LANGUAGE, Node, fold, formatted, indented
from rulec.versions.amending import placed, read_clause
from rulec.versions.labels import identity
from rulec.versions.model import DRAFT, Clause, Rule, Version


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
    return ", ".join([f"clause {clause.id} {clause.node.one('STRING').span.text}", *clause.marks])


def consolidated(clause: Clause, with_tests: bool = False) -> str:
    """What amendments have added stands with its like: prose first, and examples last."""
    rules = [each for each in clause.rules if with_tests or not each.is_in_tests]
    body = text_of(sorted(rules, key=_rank) if clause.amended_by else rules)
    return formatted(Source("", f"{heading_of(clause)}\n{indented(body)}"))


def overlaid(version: Version, sections: Sequence[Node]) -> Version:
    """Puts whole clauses in place of a version's own.

    A rule that says the same stays as it was. A clause that comes without its tests keeps them.
    """
    clauses, languages = list(version.clauses), dict(version.languages)
    for node in (each for each in sections if each.kind != "language"):
        if node.kind != "clause":
            hint = CommandHint.of(
                "Start from what `rulec clause` prints. An amendment goes in `amendments/`.",
                "Write the clause as it should read.",
            )
            raise mistake(node.span.first_line, "Only clauses can stand here.", hint)
        languages[node.span.source.path] = LANGUAGE
        ids = [fold(x.id) if x.node.span.source != node.span.source else "" for x in clauses]
        if fold(node.ref.text) not in ids:
            clauses.insert(*placed(node, clauses, DRAFT))
            continue
        old = clauses[place := ids.index(fold(node.ref.text))]
        unused, rules = list(old.rules), []
        for rule in read_clause(node, old.part, DRAFT).rules:
            same = next((p for p, x in enumerate(unused) if x.content == rule.content), None)
            rules.append(evolve(rule, clause=old.id) if same is None else unused.pop(same))
        if not any(each.is_in_tests for each in rules):
            written = [identity(each.node) for each in rules if not each.is_prose]
            rules += (x for x in unused if x.is_in_tests and identity(x.node) not in written)
        clauses[place] = evolve(old, node=node, rules=tuple(rules))
    return evolve(version, clauses=tuple(clauses), languages=languages)


def text_of(rules: Sequence[Rule], opening: str = "") -> str:
    """Prints rules, each after its comments and the `opening`, as far apart as they were."""
    pairs = zip([None, *rules], rules, strict=False)
    return "".join(
        f"{_gap(above, x)}{_comments_above(x.node)}{opening}{x.source}\n" for above, x in pairs
    )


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
