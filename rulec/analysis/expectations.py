"""What an example expects and tells, and the dealer's answers in it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import assert_never

from rulec import ir
from rulec.analysis.expressions.inference import check, equality, infer, text
from rulec.analysis.expressions.names import AmbiguousError
from rulec.analysis.symbols import EventSignature, Scope, check_distinct
from rulec.diagnostics import did_you_mean, mistake
from rulec.english import counted, listed
from rulec.syntax import Node, ast, fold

EXPECTATIONS = (
    *("expect", "expect_equal", "expect_question", "answer", "expect_said", "expect_unsaid"),
    *("expect_row", "expect_no_row", "expect_entry", "expect_bad_row", "expect_choice"),
)
TELLINGS = "narration", "picture"


def telling(scope: Scope, node: ast.Narration | ast.Picture) -> ir.Tell:
    if isinstance(node, ast.Narration):
        return ir.Tell(scope.origin(node), text(scope, node.paragraph))
    symbols, reports, sums = scope.symbols, [], []
    adjusted = {fold(each.head.subject.name) for _, each in symbols.rules(ast.Adjusted)}
    for name in node.names:
        if fold(name.text) in adjusted - symbols.reports.keys():
            sums.append(fold(name.text))
        else:
            reports.append(symbols.report(name).name)
    return ir.Tell(scope.origin(node), ir.Literal(ir.TEXT, ""), tuple(reports), tuple(sums))


def expectation(scope: Scope, node: ast.Expectation | ast.Answer) -> ir.Statement:
    origin = scope.origin(node)
    match node:
        case ast.Expect():
            return ir.Expect(origin, check(scope, node.claim, ir.TRUTH), ir.YES)
        case ast.ExpectEqual():
            actual = infer(scope, node.actual)
            return ir.Expect(origin, *equality(scope, actual, node.actual, node.expected).operands)
        case ast.Answer():
            return ir.Answer(origin, _answer(scope, node.value))
        case ast.ExpectQuestion():
            return _question(scope, node)
        case ast.ExpectSaid():
            words, is_there = text(scope, node.quoted), node.kind == "expect_said"
            return ir.ExpectOutput(origin, "announcement", "", (0,), (words,), is_there)
        case ast.ExpectRow():
            return _row(scope, node)
        case ast.ExpectBadRow():
            return ir.ExpectOutput(origin, "refusal", "", (), (), given=_sheet_row(scope, node))
        case ast.ExpectEntry() | ast.ExpectChoice():
            return _output_to_input(scope, node)
        case _:
            assert_never(node)


def _output_to_input(scope: Scope, node: ast.ExpectEntry | ast.ExpectChoice) -> ir.ExpectOutput:
    origin, signature = scope.origin(node), _input(scope, node.named)
    values = _first_values(scope, node, node.values, signature)
    places = tuple(range(len(values)))
    if isinstance(node, ast.ExpectEntry):
        row = _sheet_row(scope, node)
        return ir.ExpectOutput(origin, "entry", signature.name, places, values, given=row)
    strategy = _strategy(scope, node, signature)
    return ir.ExpectOutput(origin, "choice", signature.name, places, values, given=strategy)


def _question(scope: Scope, node: ast.ExpectQuestion) -> ir.ExpectQuestion:
    clauses = {fold(clause.id): clause.id for clause in scope.symbols.version.clauses}
    if fold(id := node.ref.text) not in clauses:
        hint = did_you_mean(id, clauses.values(), "Name the clause that asks.")
        raise mistake(node.ref.span, f"There is no clause {id}.", hint)
    about = infer(scope, node.about) if node.about else None
    return ir.ExpectQuestion(scope.origin(node), clauses[fold(id)], about)


def _answer(scope: Scope, node: ast.Expr) -> ir.Expr:
    """Which kind an answer belongs to is known only when the question comes."""
    try:
        return infer(scope, node)
    except AmbiguousError:
        return infer(scope, node, [type for type, _ in scope.symbols.types.values()])


def _row(scope: Scope, node: ast.ExpectRow) -> ir.ExpectOutput:
    report, cells = scope.symbols.report(node.named), node.cells
    check_distinct([(each.name, each.named) for each in cells], "column")
    columns = [fold(each.name) for each in report.columns]
    places, values = [], []
    for name, value in ((each.named, each.value) for each in cells):
        if fold(name.text) not in columns:
            hint = did_you_mean(name.text, columns, f"Its columns are {listed(columns, 'and')}.")
            raise mistake(name.span, f"The report has no column `{name.text}`.", hint)
        places.append(columns.index(fold(name.text)))
        values.append(check(scope, value, report.columns[places[-1]].type))
    origin, is_there = scope.origin(node), node.kind == "expect_row"
    return ir.ExpectOutput(origin, "row", report.name, tuple(places), tuple(values), is_there)


def _sheet_row(scope: Scope, node: ast.ExpectEntry | ast.ExpectBadRow) -> ir.Expr:
    if not scope.symbols.rules(ast.Sheet):
        raise mistake(node.span, "These rules have no sheet.", "Declare one with `sheet`.")
    return check(scope, node.row, ir.ROW)


def _input(scope: Scope, name: Node) -> EventSignature:
    if not (signature := scope.symbols.event_signature(name)).is_input:
        raise mistake(name.span, f"`{signature.name}` is not an input.", "Name an input here.")
    return signature


def _first_values(
    scope: Scope, node: Node, given: Sequence[ast.Expr], signature: EventSignature
) -> tuple[ir.Expr, ...]:
    if len(given) > len(signature.parameters):
        takes = counted(len(signature.parameters), "value")
        raise mistake(node.span, f"`{signature.name}` takes only {takes}.", "Give the first ones.")
    pairs = zip(given, signature.parameters, strict=False)
    return tuple(check(scope, each, parameter.type) for each, parameter in pairs)


def _strategy(scope: Scope, node: ast.ExpectChoice, signature: EventSignature) -> ir.Literal:
    name = title.text if (title := node.strategy) else ""
    written = [
        each.text if (each := rule.find("STRING")) else ""
        for _, rule in scope.symbols.rules(ast.Strategy)
        if rule.kind == "strategy" and fold(rule.name) == fold(signature.name)
    ]
    if name not in written:
        which = f'strategy "{name}"' if name else "usual strategy"
        hint = did_you_mean(name, written, f"Write one, under `strategy for {signature.name}`.")
        raise mistake((title or node).span, f"`{signature.name}` has no {which}.", hint)
    return ir.Literal(ir.TEXT, name)
