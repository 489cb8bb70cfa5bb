"""The branches of events and procedures that a ruleset names, as in "a field goal is missed"."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from rulec import ir
from rulec.telling.edits import ActionGroup, steps_of


class NamedBranch(NamedTuple):
    """`step` is the action that the phrase is pinned to. `holes` has what each hole stands for."""

    phrase: ir.Phrase
    step: ActionGroup
    holes: Mapping[str, ir.Expr]

    def depth_in(self, other: ActionGroup) -> int | None:
        """Gives how many lines of another step's context lead into this branch, if they do."""
        depths = range(len(other.context) + 1)
        return next((x for x in depths if other.up_to(x).setting == self.step.setting), None)


def named_branches(ruleset: ir.Ruleset) -> list[NamedBranch]:
    steps = {id(each.actions[0]): each for each in steps_of(ruleset, ruleset.procedure)}
    found = []
    for phrase in (each for each in ruleset.phrases if each.spot):
        action = ruleset.statements_at(phrase.name, phrase.spot)[0]
        if step := steps.get(id(action)):
            values = {x.name: x for x in ir.locals_of(step.owner.parameters)}
            holes = ir.holes_in(ir.as_written(action)) | values
            used = ir.HOLE.findall(phrase.said)
            found.append(NamedBranch(phrase, step, {x: holes[x] for x in used if x in holes}))
    return found
