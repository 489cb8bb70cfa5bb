"""The `when` rules of a version, each with an id that another version's twin has too."""

from __future__ import annotations

from collections import Counter
from typing import NamedTuple

from rulec import ir
from rulec.lowering import Program


class WhenRule(NamedTuple):
    """`procedure` is the handler as it is lowered."""

    id: str
    event: ir.Event
    handler: ir.Handler
    procedure: ir.Procedure

    @property
    def origin(self) -> ir.Origin:
        return self.handler.origin


def may_refuse(ruleset: ir.Ruleset, rule: WhenRule, footprints: ir.Footprints) -> bool:
    whole = ir.with_callees(ruleset, rule.handler.body, footprints.of(rule.handler.body))
    return any(each.verb == "refuse" for each in ir.find(whole, ir.Say))


def when_rules(program: Program) -> dict[str, WhenRule]:
    """Gives them by id, and those of each event in running order."""
    rules, seen = {}, Counter[str]()
    for event in program.ruleset.all_events:
        dispatch = program.dispatches[event.name]
        for handler, procedure in zip(
            event.handlers, dispatch.handlers or [dispatch.main], strict=False
        ):
            during = f" during {', '.join(handler.phases)}" if handler.phases else ""
            id = f"when {event.name}{during} {handler.stage}, in {handler.origin.clause}"
            seen[id] += 1
            id += f" ({seen[id]})" if seen[id] > 1 else ""
            rules[id] = WhenRule(id, event, handler, procedure)
    return rules
