"""A game's outcome: a statistic with one value for each side, and a report that says who won."""

from __future__ import annotations

from attrs import evolve

from rulec import ir
from rulec.analysis.expressions.coercion import mismatch
from rulec.analysis.expressions.inference import infer
from rulec.analysis.symbols import Scope, Symbols
from rulec.diagnostics import Label, mistake
from rulec.english import listed
from rulec.ir import Op
from rulec.syntax import ast, fold
from rulec.versions import label


def check_single_outcome(symbols: Symbols) -> None:
    """Its payoffs are the statistic `outcome`, so no other has that name."""
    outcomes = [node for _, node in symbols.rules(ast.Outcome)]
    named = (node for _, node in symbols.rules(ast.Statistic) if fold(label(node)) == ir.OUTCOME)
    for other in (*outcomes[1:], *named) if outcomes else ():
        hint = "Keep one. To change it in an amendment, write `replace:` before it."
        first = Label(outcomes[0].lead.span, "the first")
        raise mistake(other.lead.span, "This game already has an outcome.", hint, first)


def check_outcome(scope: Scope, node: ast.Outcome) -> ir.Statistic:
    symbols, name = scope.symbols, node.named
    kind = symbols.type_of(name)
    choosers = {each.chooser.type for each in symbols.inputs.values() if each.chooser}
    if kind.form != "kind" or choosers - {kind}:
        kinds = listed(sorted(f"`{each.name}`" for each in choosers), "and")
        hint = f"Choices here are made by each {kinds}." if kinds else "Name the kind of the sides."
        raise mistake(name.span, "An outcome is for each of those who play.", hint)
    side = scope.variable(name.text, kind, name.span)
    value = infer(scope.binding(side), node.value)
    if value.type not in (ir.NUMBER, ir.TRUTH):
        hint = "Every side needs one. Add `or else 0` to what may be nothing."
        raise mismatch(node.value, value.type, "a number or a yes or no", hint)
    origin = scope.origin(node)
    row = ir.Give(origin, "row", (ir.Local(kind, side.name), value))
    body = ir.ForEach(origin, side.name, ir.Keys(ir.list_of(kind), kind.name), (row,))
    return ir.Statistic(origin, ir.OUTCOME, value.type, (body,), is_outcome=True)


def with_result(ruleset: ir.Ruleset) -> ir.Ruleset:
    """Adds the report `outcome` and shows it, unless the rules have their own."""
    if (outcome := ruleset.outcome) is None or ir.OUTCOME in ruleset.report:
        return ruleset
    origin, (side, payoff) = outcome.origin, outcome.payoff
    one, sides = ir.Literal(ir.NUMBER, 1), ir.Keys(ir.list_of(side.type), side.type.name)
    if payoff.type == ir.TRUTH:
        winners = ir.Query(sides.type, "filter", side.name, sides, payoff)
    else:
        winners = ir.Query(sides.type, "most", side.name, sides, payoff)
    count = ir.apply(Op.COUNT, winners)

    def saying(*parts: ir.Expr | str) -> ir.Expr:
        return ir.apply(Op.TEXT_OF, *(_text(x) if isinstance(x, str) else x for x in parts))

    result = saying("The winners are ", winners, ".")
    is_level = ir.apply(Op.IS, count, ir.apply(Op.COUNT, sides))
    for test, words in (
        (is_level, saying("Everyone wins." if payoff.type == ir.TRUTH else "It is a draw.")),
        (ir.apply(Op.IS, count, one), saying("The winner is ", winners, ".")),
        (ir.apply(Op.EMPTY, winners), saying("Nobody wins.")),
    ):
        result = ir.Conditional(ir.TEXT, test, words, result)
    is_over = ir.phase_test(ir.apply(Op.PHASE), [ir.GAME_OVER])
    body = ir.If(origin, is_over, (ir.Give(origin, "row", (result,)),))
    report = ir.Report(
        origin, ir.OUTCOME, "Outcome", (ir.Variable("result", ir.TEXT),), (body,), ()
    )
    shown = ir.Widget(origin, report.name, "callout", (ir.ON_THE_TABLE, ir.IN_THE_SUMMARY), (), ())
    # Rules that show nothing have every report shown.
    widgets = (shown, *ruleset.widgets) if ruleset.widgets else ()
    return evolve(ruleset, reports=(*ruleset.reports, report), widgets=widgets)


def _text(words: str) -> ir.Literal:
    return ir.Literal(ir.TEXT, words)
