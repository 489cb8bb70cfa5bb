"""What a game shows: reports, statistics and the board's widgets."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from rulec import ir
from rulec.analysis.expressions.coercion import mismatch
from rulec.analysis.expressions.inference import check, infer, loop
from rulec.analysis.index import Symbol
from rulec.analysis.symbols import Scope, check_distinct, read_marks
from rulec.diagnostics import did_you_mean, mistake
from rulec.english import listed
from rulec.syntax import Node, ast, fold

# Each widget's roles: those that it needs, then those that it can do without.
_WIDGETS: dict[str, tuple[tuple[str, ...], tuple[str, ...]]] = {
    "table": ((), ("hidden",)),
    "callout": ((), ()),
    "slips": (("group",), ("section", "starred", "pending", "lit", "copies", "hidden")),
    "piles": (("label", "top"), ("note", "score", "lit", "dimmed")),
    "scoreboard": (("label", "score"), ("group", "note", "lit")),
    "bracket": (("round", "group", "label"), ("score", "lit", "starred", "dimmed")),
    "dice": (("face",), ("label", "note", "lit")),
    "grid": (("row", "column", "label"), ("lit", "dimmed")),
    "cards": (("label",), ("group",)),
    "track": (("position", "length"), ("target", "label", "start", "end")),
}


def check_report(scope: Scope, node: ast.Report) -> ir.Report:
    columns = node.columns
    if not columns:
        raise mistake(
            node.named.span, "This report has no columns.", "Add lines like `name: value`."
        )
    check_distinct([(column.name, column.named) for column in columns], "column")
    scope.symbols.index.declare(Symbol("report", node.name, node.named.span))
    variables: list[ir.Variable] = []

    def row(inner: Scope) -> tuple[ir.Expr, ...]:
        values = tuple(infer(inner, column.value) for column in columns)
        for column, value in zip(columns, values, strict=True):
            if value.type.core.form == "record":
                raise mismatch(column.value, value.type, "a plain value", "Show one of its fields.")
            variables.append(ir.Variable(column.name, value.type))
        return values

    body = _rows(scope, node, node.lines, row)
    marks = read_marks(node, *ir.REPORT_MARKS)
    return ir.Report(scope.origin(node), node.name, node.title, tuple(variables), body, marks)


def check_statistic(scope: Scope, node: ast.Statistic) -> ir.Statistic:
    types: list[ir.Type] = []
    per = node.loop

    def row(inner: Scope) -> tuple[ir.Expr, ...]:
        value = infer(inner, node.value)
        if value.type.core not in (ir.NUMBER, ir.TRUTH):
            raise mismatch(
                node.value, value.type, "a number or a yes or no", "Count it or test it."
            )
        types.append(value.type)
        group = inner.locals[fold(per.name)] if per else ir.NO_VALUE
        return (group if group.type.form in ("kind", "text") else ir.NO_VALUE), value

    body = _rows(scope, node, [per] if per else [], row)
    return ir.Statistic(scope.origin(node), node.title, types[0], body)


def _rows(
    scope: Scope,
    node: Node,
    lines: Sequence[ast.Loop | ast.Term],
    row: Callable[[Scope], tuple[ir.Expr, ...]],
) -> tuple[ir.Statement, ...]:
    origin = scope.origin(node)
    if not lines:
        return (ir.Give(origin, "row", row(scope)),)
    if len(lines) > 8:
        raise mistake(lines[8].span, "A report has at most 8 such lines.", "Join some with `and`.")
    if isinstance(first := lines[0], ast.Term):
        condition = check(scope, first.value, ir.TRUTH)
        return (ir.If(origin, condition, _rows(scope, node, lines[1:], row)),)
    variable, source = loop(scope, first)
    body = _rows(scope.binding(variable), node, lines[1:], row)
    return (ir.ForEach(origin, variable.name, source, body),)


def check_widget(scope: Scope, node: ast.Show) -> ir.Widget:
    report, form = scope.symbols.report(node.report), fold(node.widget.text)
    if form not in _WIDGETS:
        hint = did_you_mean(form, _WIDGETS, f"The widgets are {listed(_WIDGETS, 'and')}.")
        raise mistake(node.widget.span, f"There is no widget `{form}`.", hint)
    needed, others = _WIDGETS[form]
    columns = {fold(column.name): column.name for column in report.columns}
    roles: dict[str, str] = {}
    if needed and not node.roles:
        roles = {each: columns[each] for each in needed + others if each in columns}
    for role, column in ((line.part, line.column) for line in node.roles):
        if fold(role.text) not in needed + others:
            hint = f"Its parts are {listed(needed + others, 'and')}." if needed else "It has none."
            raise mistake(role.span, f"The widget `{form}` has no part `{role.text}`.", hint)
        if fold(column.text) not in columns:
            hint = did_you_mean(column.text, columns, f"Its columns are {listed(columns, 'and')}.")
            raise mistake(column.span, f"The report has no column `{column.text}`.", hint)
        roles[fold(role.text)] = columns[fold(column.text)]
    for part in needed:
        if part not in roles:
            hint = f"Add a line `{part}:` and the column that holds it."
            raise mistake(node.widget.span, f"The widget `{form}` needs its `{part}`.", hint)
    places = read_marks(node, *ir.PLACES) or ir.PLACES[:1]
    phases = scope.symbols.phases_of(node)
    return ir.Widget(scope.origin(node), report.name, form, places, phases, tuple(roles.items()))
