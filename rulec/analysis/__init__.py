"""Names and types: one version's syntax to checked IR."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

from attrs import evolve

from rulec import ir
from rulec.analysis import checks, control_flow, declarations, prose, reports, sheets
from rulec.analysis.definitions import Definitions
from rulec.analysis.drafts import by_cause, warn_of_unused_definitions
from rulec.analysis.outcomes import check_outcome, check_single_outcome, with_result
from rulec.analysis.phrases import with_phrases
from rulec.analysis.ranges import with_checks
from rulec.analysis.soundness import check_soundness
from rulec.analysis.symbols import REPLACE_IT, Scope, Symbols, TooManyMistakes, check_distinct
from rulec.diagnostics import Diagnostic, RulesError
from rulec.syntax import PARAGRAPHS, Node, ast, fold
from rulec.versions import Version, fingerprint, label

T = TypeVar("T")
N = TypeVar("N", bound=Node)

OBJECTION = "objection"
"""The code of a warning that would be an error in language 2."""
_MOST_SHOWN = 50


class Findings(NamedTuple):
    """All that can be told of a version, however faulty. With `mistakes`, `ruleset` lacks parts."""

    symbols: Symbols
    ruleset: ir.Ruleset | None
    mistakes: Sequence[Diagnostic]
    warnings: Sequence[Diagnostic]


def analyse(
    version: Version, schemas: Sequence[ir.SheetSchema]
) -> tuple[ir.Ruleset, tuple[Diagnostic, ...]]:
    """The checked ruleset and its warnings. Raises `RulesError` with every mistake found."""
    _, ruleset, mistakes, warnings = examine(Symbols(version, schemas))
    if mistakes or ruleset is None:
        raise RulesError(*mistakes)
    ruleset = with_result(with_checks(ruleset))
    return evolve(ruleset, fingerprint=fingerprint(version)), tuple(warnings)


def examine(symbols: Symbols, is_whole: bool = True) -> Findings:
    """Only a version that `is_whole`, with no rule left out, can be checked as a whole."""
    version, ruleset = symbols.version, None
    with contextlib.suppress(TooManyMistakes), symbols.reporting():
        ruleset = with_phrases(symbols, _check(symbols))
        if is_whole and not symbols.mistakes:
            ruleset = prose.with_usual_values(ruleset)
            check_soundness(symbols, ruleset)
            prose.warn_of_spelled_numbers(symbols, ruleset.definitions)
            warn_of_unused_definitions(symbols, ruleset)
    objections = sorted(dict.fromkeys((*version.objections, *symbols.objections)), key=_position)
    firm = [each for each in objections if version.is_strict(_position(each)[0])]
    mistakes = sorted(dict.fromkeys((*symbols.mistakes, *firm)), key=_position)
    mild = (evolve(x, severity="warning", code=OBJECTION) for x in objections if x not in firm)
    told = by_cause(mistakes, version)[:_MOST_SHOWN] if mistakes else []
    return Findings(symbols, ruleset, told, (*symbols.warnings, *mild))


def _check(symbols: Symbols) -> ir.Ruleset:
    def each(check: Callable[[Scope, N], T], sort: type[N], noun: str) -> tuple[T, ...]:
        # Examples and widgets name reports.
        is_named = noun == "report" and symbols.to_check(ast.Example, ast.Procedure, ast.Show)
        rules = symbols.rules(sort) if is_named else symbols.to_check(sort)
        with symbols.reporting():
            if noun == "outcome":
                check_single_outcome(symbols)
            else:
                check_distinct([(label(node), node.lead) for _, node in rules], noun, REPLACE_IT)
        checked = []
        for rule, node in rules:
            with symbols.reporting(label(node)):
                checked.append(check(Scope.of(symbols, rule), node))
        return tuple(checked)

    def text_of(node: Node) -> tuple[ir.Paragraph, ...]:
        return prose.paragraphs(Scope(symbols, ""), node.all(*PARAGRAPHS), "published")

    version, header = symbols.version, symbols.version.header
    definitions = Definitions(symbols)
    declarations.declare_data(symbols)
    control_flow.declare_play(symbols)
    definitions.declare()
    declarations.start_states(symbols)
    opening, sheet = "", None
    with symbols.reporting():
        opening = control_flow.opening_phase(symbols)
    with symbols.reporting():
        sheet = sheets.check_sheet(symbols)
    clauses, amendments = [], []
    for clause in version.clauses:
        with symbols.reporting():
            clauses.append(prose.check_clause(symbols, clause))
    for amendment in version.amendments:
        with symbols.reporting():
            amendments.append(prose.check_amendment(amendment))
    events, inputs = control_flow.check_events(symbols)
    symbols.reports = {fold(x.name): x for x in each(reports.check_report, ast.Report, "report")}
    examples = each(checks.check_example, ast.Example, "example")
    return ir.Ruleset(
        language=max(version.languages.values()),
        name=header.name,
        title=header.title,
        version=version.number,
        base_version=header.ref.text,
        preface=text_of(header),
        parts=tuple(ir.Part(part.ref.text, part.title, text_of(part)) for part in version.parts),
        clauses=tuple(clauses),
        amendments=tuple(amendments),
        tables=tuple(symbols.tables.values()),
        records=tuple(symbols.records.values()),
        states=tuple(symbols.states.values()),
        phases=tuple(name.text for name in symbols.phases.values()),
        opening=opening,
        definitions=definitions.check_all(),
        procedures=control_flow.check_procedures(symbols),
        events=events,
        inputs=inputs,
        strategies=control_flow.check_strategies(symbols),
        reports=tuple(symbols.reports.values()),
        statistics=each(reports.check_statistic, ast.Statistic, "statistic")
        + each(check_outcome, ast.Outcome, "outcome"),
        widgets=each(reports.check_widget, ast.Show, "show"),
        sheet=sheet,
        examples=tuple(x for x in examples if not checks.is_illustration(x)),
        illustrations=tuple(filter(checks.is_illustration, examples)),
        properties=each(checks.check_property, ast.Property, "always"),
        fingerprint="",
        base_date=prose.date_of(header),
        edition=int(edition.one("NUMBER").text) if (edition := header.find("edition")) else 1,
        is_leaflet=bool(header.find("leaflet")),
    )


def _position(diagnostic: Diagnostic) -> tuple[str, int]:
    span = diagnostic.labels[0].span
    return span.source.path, span.start
