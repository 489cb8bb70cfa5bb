"""Checked IR to the plain functions and procedures that a back end or a solver reads.

Exceptions, adjustments, stages, the drawing of inputs, overflow checks and the limit on work get
their meaning here, once for every build.
"""

from __future__ import annotations

from collections.abc import Mapping

from attrs import frozen

from rulec import ir
from rulec.lowering.definitions import Function, function_of
from rulec.lowering.events import RANDOM_ADVICE, Dispatch, advice_for, default_for, dispatch_of
from rulec.lowering.limits import with_limits

__all__ = ["RANDOM_ADVICE", "Dispatch", "Function", "Program", "lower"]


@frozen
class Program:
    """`ruleset` holds the declarations, procedures, reports and checks, which need no lowering.

    `functions` is by definition, `dispatches` by event or input, `audiences` by report (see
    `Secrecy.audience_of`), and the others by input.
    """

    ruleset: ir.Ruleset
    functions: Mapping[str, Function]
    dispatches: Mapping[str, Dispatch]
    advice: Mapping[str, tuple[ir.Strategy, ...]]
    defaults: Mapping[str, ir.Strategy]
    audiences: Mapping[str, ir.Report]


def lower(ruleset: ir.Ruleset) -> Program:
    secrecy = ir.Secrecy(ruleset)
    audiences = {x.name: ir.face_value(y) for x in ruleset.reports if (y := secrecy.audience_of(x))}
    ruleset = with_limits(ir.face_value(ruleset))
    return Program(
        ruleset,
        {each.id: function_of(each) for each in ruleset.definitions},
        {each.name: dispatch_of(each) for each in ruleset.all_events},
        {each.name: advice_for(ruleset, each) for each in ruleset.inputs},
        {each.name: found for each in ruleset.inputs if (found := default_for(each))},
        audiences,
    )
