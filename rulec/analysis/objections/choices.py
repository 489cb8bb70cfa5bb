"""Objects to a choice that no player would ever be given."""

from __future__ import annotations

from rulec import ir
from rulec.analysis.symbols import Symbols
from rulec.diagnostics import Label
from rulec.ir import Op


def check_choices_are_offered(symbols: Symbols, ruleset: ir.Ruleset) -> None:
    written = {each.state for each in ir.find((ruleset.procedures, ruleset.all_events), ir.Change)}
    never_set = {x.id for x in ruleset.states if x.start == ir.NO and x.id not in written}
    unasked = [
        x
        for x in ruleset.inputs
        if x.manner in ("chance", "automatic") and not (x.guard or x.can_wait)
    ]
    for choice in (
        each for each in ruleset.inputs if each.manner == "chosen" and not each.can_wait
    ):
        span = symbols.nodes[choice.event.origin].named.span
        phases = choice.phases or ruleset.phases
        rivals = [
            next((x for x in unasked if each in (x.phases or phases)), None) for each in phases
        ]
        if _is_never_so(choice.guard, never_set) or any(
            map(_has_no_options, choice.event.parameters)
        ):
            hint = "Its `only if` never holds, or it has nothing to choose from."
            symbols.object(span, "This choice can never be offered.", hint)
        elif all(rivals) and (rival := rivals[0]):
            message = (
                f"This choice is never waited for: `{rival.name}` goes ahead at the same moment."
            )
            hint = (
                f"Write `before {rival.name}` in place of `during`, and let the player say no:"
                " `takes a yes or no called attempt, no by default`."
            )
            symbols.object(span, message, hint, Label(symbols.nodes[rival.event.origin].named.span))


def _is_never_so(guard: ir.Expr | None, never_set: set[str]) -> bool:
    if isinstance(guard, ir.Apply) and guard.operation in (Op.AND, Op.OR):
        combine = any if guard.operation is Op.AND else all
        return combine(_is_never_so(each, never_set) for each in guard.operands)
    return guard == ir.NO or (isinstance(guard, ir.Read) and guard.state in never_set)


def _has_no_options(parameter: ir.Parameter) -> bool:
    match None if parameter.several else parameter.options:
        case ir.Apply(operation=Op.LIST, operands=()):
            return not parameter.condition
        case ir.Apply(
            operation=Op.THROUGH, operands=(ir.Literal(value=int(low)), ir.Literal(value=int(high)))
        ):
            return low > high and not parameter.condition
    return False
