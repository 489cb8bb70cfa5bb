"""What an example expects and tells, and the dealer's answers in it."""

from __future__ import annotations

from collections.abc import Sequence

from rulec import ir
from rulec.analysis.expressions.inference import check, equality, infer, text
from rulec.analysis.expressions.names import AmbiguousError
from rulec.analysis.symbols import EventSignature, Scope, check_distinct
from rulec.diagnostics import did_you_mean, mistake
from rulec.english import counted, listed
from rulec.syntax import Node, fold

EXPECTATIONS = (
    *("expect", "expect_equal", "expect_question", "answer", "expect_said", "expect_unsaid"),
    *("expect_row", "expect_no_row", "expect_entry", "expect_bad_row", "expect_choice"),
)
TELLINGS = "narration", "picture"


def telling(scope: Scope, node: Node) -> ir.Tell:
    if node.kind == "narration":
        return ir.Tell(scope.origin(node), text(scope, node[0]))
    symbols, reports, sums = scope.symbols, [], []
    adjusted = {fold(x.node[0][0].name) for x in symbols.rules("adjusted")}
    for name in node.children:
        if fold(name.text) in adjusted - symbols.reports.keys():
            sums.append(fold(name.text))
        else:
            reports.append(symbols.report(name).name)
    return ir.Tell(scope.origin(node), ir.Literal(ir.TEXT, ""), tuple(reports), tuple(sums))


def expectation(scope: Scope, node: Node) -> ir.Statement:
    origin = scope.origin(node)
    match node.kind:
        case "expect":
            return ir.Expect(origin, check(scope, node[0], ir.TRUTH), ir.YES)
        case "expect_equal":
            actual = infer(scope, node[0])
            return ir.Expect(origin, *equality(scope, actual, node[0], node[1]).operands)
        case "answer":
            return ir.Answer(origin, _answer(scope, node[0]))
        case "expect_question":
            return _question(scope, node)
        case "expect_said" | "expect_unsaid":
            words, is_there = text(scope, node[0]), node.kind == "expect_said"
            return ir.ExpectOutput(origin, "announcement", "", (0,), (words,), is_there)
        case "expect_row" | "expect_no_row":
            return _row(scope, node)
        case "expect_bad_row":
            return ir.ExpectOutput(origin, "refusal", "", (), (), given=_sheet_row(scope, node))
    signature = _input(scope, node.one("phrase"))
    given = node.children[node.children.index(node.one("phrase")) + 1 :]
    values = _first_values(scope, node, given, signature)
    places = tuple(range(len(values)))
    if node.kind == "expect_entry":
        row = _sheet_row(scope, node)
        return ir.ExpectOutput(origin, "entry", signature.name, places, values, given=row)
    strategy = _strategy(scope, node, signature)
    return ir.ExpectOutput(origin, "choice", signature.name, places, values, given=strategy)


def _question(scope: Scope, node: Node) -> ir.ExpectQuestion:
    clauses = {fold(clause.id): clause.id for clause in scope.symbols.version.clauses}
    if fold(node[0].text) not in clauses:
        hint = did_you_mean(node[0].text, clauses.values(), "Name the clause that asks.")
        raise mistake(node[0].span, f"There is no clause {node[0].text}.", hint)
    about = infer(scope, node[1]) if len(node.children) > 1 else None
    return ir.ExpectQuestion(scope.origin(node), clauses[fold(node[0].text)], about)


def _answer(scope: Scope, node: Node) -> ir.Expr:
    """Which kind an answer belongs to is known only when the question comes."""
    try:
        return infer(scope, node)
    except AmbiguousError:
        return infer(scope, node, [type for type, _ in scope.symbols.types.values()])


def _row(scope: Scope, node: Node) -> ir.ExpectOutput:
    report, cells = scope.symbols.report(node[0]), node.all("expected_cell")
    check_distinct([(each.name, each[0]) for each in cells], "column")
    columns = [fold(each.name) for each in report.columns]
    places, values = [], []
    for name, value in (each.children for each in cells):
        if fold(name.text) not in columns:
            hint = did_you_mean(name.text, columns, f"Its columns are {listed(columns, 'and')}.")
            raise mistake(name.span, f"The report has no column `{name.text}`.", hint)
        places.append(columns.index(fold(name.text)))
        values.append(check(scope, value, report.columns[places[-1]].type))
    origin, is_there = scope.origin(node), node.kind == "expect_row"
    return ir.ExpectOutput(origin, "row", report.name, tuple(places), tuple(values), is_there)


def _sheet_row(scope: Scope, node: Node) -> ir.Expr:
    if not scope.symbols.rules("sheet"):
        raise mistake(node.span, "These rules have no sheet.", "Declare one with `sheet`.")
    return check(scope, node[0], ir.ROW)


def _input(scope: Scope, name: Node) -> EventSignature:
    if not (signature := scope.symbols.event_signature(name)).is_input:
        raise mistake(name.span, f"`{signature.name}` is not an input.", "Name an input here.")
    return signature


def _first_values(
    scope: Scope, node: Node, given: Sequence[Node], signature: EventSignature
) -> tuple[ir.Expr, ...]:
    if len(given) > len(signature.parameters):
        takes = counted(len(signature.parameters), "value")
        raise mistake(node.span, f"`{signature.name}` takes only {takes}.", "Give the first ones.")
    pairs = zip(given, signature.parameters, strict=False)
    return tuple(check(scope, each, parameter.type) for each, parameter in pairs)


def _strategy(scope: Scope, node: Node, signature: EventSignature) -> ir.Literal:
    name = title.text if (title := node.find("STRING")) else ""
    written = [
        each.text if (each := rule.node.find("STRING")) else ""
        for rule in scope.symbols.rules("strategy")
        if fold(rule.node.name) == fold(signature.name)
    ]
    if name not in written:
        which = f'strategy "{name}"' if name else "usual strategy"
        hint = did_you_mean(name, written, f"Write one, under `strategy for {signature.name}`.")
        raise mistake((title or node).span, f"`{signature.name}` has no {which}.", hint)
    return ir.Literal(ir.TEXT, name)
