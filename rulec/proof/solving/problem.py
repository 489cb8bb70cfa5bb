"""One root of the rules, translated for the solver."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from rulec import ir
from rulec.lowering import Program
from rulec.proof.solving import invariants
from rulec.proof.solving.invariants import Invariant
from rulec.proof.solving.roots import Root, logic_in
from rulec.proof.symbolic.execution import Reach, Site
from rulec.proof.symbolic.ranges import unchecked_fields
from rulec.proof.symbolic.solver import Solver
from rulec.proof.symbolic.space import Space
from rulec.proof.symbolic.steps import StepTranslator
from rulec.proof.symbolic.store import Store
from rulec.proof.symbolic.terms import SMALL, Term

USUAL_DAYS = 730_120, 766_644
"""The years 2000 to 2099."""


class ProofTask(NamedTuple):
    """The root is the last of the `programs`. The others are there to be compared with it.

    `prepare` may set the translators up before the root runs.
    """

    programs: Sequence[Program]
    root: Root
    watched: Collection[str] = ()
    invariants: Sequence[Invariant] = ()
    can_overflow: bool = True
    prepare: Callable[[Problem], None] | None = None


class Problem:
    """`given` is that the root is entered in a state that the invariants allow.

    `outcome` and `store` are what comes of it. `exact` evaluates claims, which never overflow.
    """

    def __init__(self, task: ProofTask, bound: int | None, is_shallow: bool = False) -> None:
        programs, root = task.programs, task.root
        rulesets = [each.ruleset for each in programs]
        unchecked = {x for y in rulesets for x in unchecked_fields(y, logic_in(y, root))}
        self.root, self.space = root, (space := Space(rulesets, bound, unchecked, is_shallow))
        self.solver, space.is_everyday = Solver(space), True
        self.translators = [
            StepTranslator(space, each, task.watched, task.can_overflow) for each in programs
        ]
        self.own = self.translators[-1]
        self.exact = (
            StepTranslator(space, programs[-1], (), False) if task.can_overflow else self.own
        )
        self.subject = space.subject(root.parameters)
        self.names = {x.name: y for x, y in zip(root.parameters, self.subject, strict=True)}
        self.overflows: Term = False
        input = self.own.ruleset.input.get(root.name) if root.sort == "step" else None
        self.own.must_go_through = bool(input and input.manner == "automatic")
        if task.prepare:
            task.prepare(self)
        self.store, self.outcome = self.own.apart(self._run)
        self.overflows = space.any(self.overflows, self.outcome.overflows)
        self.outcome.sites[Site("fault", root.id)] = Reach(self.outcome.faults, self.outcome.is_cut)
        conditions = (invariants.holds(self.exact, x, Store(), self.names) for x in root.conditions)
        self.given = space.all(*conditions, *map(self._assumed, task.invariants))

    def _run(self) -> Store:
        own, root = self.own, self.root
        if root.sort == "definition":
            own.absorb(own.outcome(root.name, self.subject))
        else:
            own.execute(root.body, self.names)
        return own.store

    def _assumed(self, invariant: Invariant) -> Term:
        is_due = self.exact.is_in_phase(sorted(invariant.phases))
        return self.space.implies(is_due, invariants.assumed(self.exact, invariant))

    @property
    def is_played(self) -> Term:
        """Whether a step goes through, so that its changes stand."""
        return self.space.negation(self.space.any(self.outcome.faults, self.outcome.refuses))

    def is_sensible(self) -> Term:
        """Any sum can overflow, which tells nothing unless it starts from everyday numbers."""
        space = self.space
        space.instances.complete()
        limits = {ir.NUMBER: (-SMALL, SMALL), ir.DATE: USUAL_DAYS}
        small = (
            space.within(x, *limits[y.type]) for x, y in space.unknowns.items() if y.type in limits
        )
        return self.overflows is False or space.implies(self.overflows, space.all(*small))
