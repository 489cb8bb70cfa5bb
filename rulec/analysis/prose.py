"""The text of a version: its clauses, parts and amendments."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from attrs import evolve

from rulec import ir, versions
from rulec.analysis.expressions import names
from rulec.analysis.expressions.inference import text
from rulec.analysis.symbols import Scope, Symbols, read_marks
from rulec.diagnostics import Diagnostic, Label
from rulec.english import NUMBER_WORDS
from rulec.syntax import PARAGRAPHS, Node, ast, unescape_braces

_STANDINGS: dict[str, ir.Standing] = {
    "reading": "reading",
    "house rule": "house rule",
    "machinery": "machinery",
}
# A hole is skipped, and so is a number inside an id or a version.
_NUMBER = re.compile(
    rf"\{{[^{{}}]*\}}|(?P<label>\b[A-Z]\w* )?(?<![\w.-])"
    rf"(?P<number>[0-9]+|(?i:{'|'.join(NUMBER_WORDS[2:])}))\b(?![.-]\w)(?=\s*(?P<noun>\w*))"
)


def paragraphs(
    scope: Scope, nodes: Iterable[Node], standing: ir.Standing
) -> tuple[ir.Paragraph, ...]:
    found = []
    for node in nodes:
        with scope.symbols.reporting():
            own = _STANDINGS.get(node.kind.lower().replace("_", " "), standing)
            found.append(ir.Paragraph(scope.origin(node), own, text(scope, node)))
    return tuple(found)


def check_clause(symbols: Symbols, clause: versions.Clause) -> ir.Clause:
    marks = read_marks(clause.node, *_STANDINGS, "on the table card", "how to play", "after …")
    standing: ir.Standing = next(
        (_STANDINGS[mark] for mark in marks if mark in _STANDINGS), "published"
    )
    prose: list[ir.Paragraph] = []
    logic = []
    for rule in filter(symbols.is_in_focus, clause.rules):
        scope, node = Scope.of(symbols, rule), rule.node
        if rule.is_prose:
            prose += paragraphs(scope, [node], standing)
        else:
            sort, name = versions.sort_of(node), versions.label(node)
            logic.append(ir.Logic(scope.origin(node), sort, name, rule.source))
    return ir.Clause(
        clause.id,
        clause.node.title,
        standing,
        "on the table card" in marks,
        "how to play" in marks,
        clause.part,
        tuple(prose),
        tuple(logic),
        clause.added_by,
        clause.amended_by,
    )


def check_amendment(amendment: versions.Amendment) -> ir.Amendment:
    node = amendment.node
    under = node.find("under")
    return ir.Amendment(
        amendment.version,
        node.title,
        date_of(node),
        under.ref.text if under else None,
        read_marks(node, "proposal", "correction"),
        tuple(unescape_braces(each.text) for each in node.all(*PARAGRAPHS)),
        amendment.clauses,
        amendment.repealed,
        node.span.source.path,
    )


def date_of(node: Node) -> str | None:
    day = dated.one("DATE") if (dated := node.find("dated")) else None
    return str(names.date(day.text, day).value) if day else None


def warn_of_spelled_numbers(symbols: Symbols, definitions: Sequence[ir.Definition]) -> None:
    """Prose that spells out a named number would stay behind when an amendment changes it."""
    named: dict[tuple[str, int], str] = {}
    for definition in definitions:
        value = definition.cases[0].result
        is_constant = not definition.parameters and len(definition.cases) == 1
        if is_constant and isinstance(value, ir.Literal) and type(value.value) is int:
            named.setdefault((definition.origin.clause, abs(value.value)), definition.name)
    for rule, node in symbols.rules(ast.Paragraph):
        span = node.span
        for match in _NUMBER.finditer(span.text):
            if not (word := match["number"]) or len(word) > 18:
                continue
            number = int(word) if word.isdigit() else NUMBER_WORDS.index(word.lower())
            name, noun = named.get((rule.clause, number), ""), match["noun"].lower()
            # `two coins` and `Spin 2` are amounts only of what the name ends in: `entry coins`.
            is_its_unit = bool(name and noun) and name.lower().split()[-1] in (
                noun,
                ir.plural(noun),
            )
            if name and (is_its_unit or (word.isdigit() and not match["label"])):
                place = span.within(*match.span("number"))
                message = f"This text spells out a number that the clause calls `{name}`."
                hint = (
                    f"Write `{{{name}}}`, so that an amendment changes the text and the game alike."
                )
                symbols.warnings.append(
                    Diagnostic(message, (Label(place),), hint, severity="warning")
                )


def with_usual_values(ruleset: ir.Ruleset) -> ir.Ruleset:
    """Prose and starting values belong to no game, so they pass over a named value's exceptions."""
    if not any(
        x.exceptions and not x.parameters and x.type == ir.NUMBER for x in ruleset.definitions
    ):
        return ruleset
    preface, parts, clauses, states = ir.with_usual_values(
        ruleset, (ruleset.preface, ruleset.parts, ruleset.clauses, ruleset.states)
    )
    return evolve(ruleset, preface=preface, parts=parts, clauses=clauses, states=states)
