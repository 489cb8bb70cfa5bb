"""A ruleset with all its rules lowered."""

from __future__ import annotations

import functools
from collections.abc import Mapping

from attrs import frozen

from rulec import ir
from rulec.lowering.definitions import Function, function_of
from rulec.lowering.events import Dispatch, advice_for, default_for, dispatch_of
from rulec.lowering.limits import with_limits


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

    def procedure(self, call: ir.Call) -> ir.Procedure:
        if call.sort == "handler":
            return self._handlers[call.name]
        is_event = call.sort == "event"
        return self.dispatches[call.name].main if is_event else self.ruleset.procedure[call.name]

    @functools.cached_property
    def _handlers(self) -> dict[str, ir.Procedure]:
        return {x.id: x for each in self.dispatches.values() for x in each.handlers}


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
