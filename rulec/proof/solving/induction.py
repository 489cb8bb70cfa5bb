"""Finds the invariants of a version by Houdini: drops each guess that some step can break.

What is left holds at the start, and every step from a state where all of it holds keeps it.
"""

from __future__ import annotations

import functools
import itertools
from collections.abc import Iterator, Sequence

from rulec import ir
from rulec.compiler import CompiledRules
from rulec.lowering import Program
from rulec.proof.solving import invariants
from rulec.proof.solving.invariants import Invariant
from rulec.proof.solving.problem import Problem, ProofTask
from rulec.proof.solving.rehearsal import program_of
from rulec.proof.solving.roots import START, Root, roots_of
from rulec.proof.solving.sampling import unrefuted
from rulec.proof.symbolic.solver import Undecided, remembered
from rulec.proof.symbolic.store import Store
from rulec.proof.symbolic.terms import Inexpressible, Term

Standing = list[set[str]]
"""For each guess, the phases in which it is not refuted yet."""
Obligation = tuple[int, str]
"""That the guess at this place holds after every step into this phase."""


@functools.lru_cache(maxsize=4)
def invariants_of(rules: CompiledRules) -> list[Invariant]:
    def work() -> list[Invariant]:
        return _surviving(rules, invariants.guesses(program_of(rules).ruleset))

    return remembered((ir.shape(_all_that_plays(rules.ruleset)), "invariants"), work)


def _all_that_plays(ruleset: ir.Ruleset) -> tuple[object, ...]:
    data = ruleset.tables, ruleset.records, ruleset.states, ruleset.phases, ruleset.opening
    return *data, ruleset.logic, ruleset.strategies, ruleset.properties


def _surviving(rules: CompiledRules, guesses: Sequence[Invariant]) -> list[Invariant]:
    program = program_of(rules)
    standing = unrefuted(rules, guesses)
    roots = [each for each in roots_of(program) if each.sort == "step"]
    steps = [_Transition(program, each, guesses) for each in (START, *roots)]
    # The costly questions wait until the cheap ones have refuted what they can.
    steps.sort(key=lambda each: each.size)
    rounds = [(step, is_deep) for is_deep in (False, True) for step in steps]
    due = set(rounds)
    while round := next((each for each in rounds if each in due), None):
        changed = round[0].refute(standing, round[1])
        due = {x for x in rounds if x != round and (x in due or x[0].sources & changed)}
    return [x._replace(phases=frozenset(y)) for x, y in zip(guesses, standing, strict=True) if y]


class _Transition:
    """One input, or the `START` of a game."""

    def __init__(self, program: Program, root: Root, guesses: Sequence[Invariant]) -> None:
        ruleset, footprints = program.ruleset, ir.Footprints(program.ruleset)
        input = ruleset.input.get(root.name)
        used = footprints.of(handlers := input and input.event.handlers)
        self.sources = set(input.phases or (*ruleset.phases, ir.GAME_OVER)) if input else set()
        self.size = sum(1 for _ in ir.walk(ir.with_callees(ruleset, handlers, used)))
        self._targets = sorted(self.sources | used.goes_to) if input else [ruleset.opening]
        self._guesses, self._task = guesses, ProofTask([program], root, can_overflow=False)
        self._reads = [footprints.of(each.condition).reads for each in guesses]
        self._touched = {n for n, x in enumerate(self._reads) if not input or x & used.writes}
        self._states = used.reads | used.writes | footprints.of(root.conditions).reads
        self._goes_on = bool(used.goes_to)
        self._problems: dict[int | None, Problem] = {}
        self._deep: set[int] = set()

    def refute(self, standing: Standing, is_deep: bool) -> set[str]:
        """Drops the deep guesses that this can break, or else the others.

        Gives the phases that have lost any.
        """
        changed = set()
        while broken := self._broken(standing, self._at_risk(standing, is_deep)):
            for place, phase in broken:
                standing[place].remove(phase)
                changed.add(phase)
        return changed

    def _at_risk(self, standing: Standing, is_deep: bool) -> list[Obligation]:
        """A step keeps what it does not touch, if that holds wherever it may begin."""
        return [
            (place, target)
            for place, phases in enumerate(standing)
            if self._guesses[place].is_deep == is_deep
            and (place in self._touched or (self._goes_on and not self.sources <= phases))
            for target in self._targets
            if target in phases
        ]

    def _broken(self, standing: Standing, at_risk: Sequence[Obligation]) -> list[Obligation]:
        """Finds some obligations that cannot be proved, if there are any.

        A deep guess gets a deep look only where a shallow one fails.
        """
        while suspects := self._unproved(standing, [x for x in at_risk if x[0] not in self._deep]):
            if not self._guesses[suspects[0][0]].is_deep:
                return suspects
            self._deep.update(place for place, _ in suspects)
        for place in sorted(self._deep):
            if found := self._unproved(standing, [x for x in at_risk if x[0] == place], place):
                return found
        return []

    def _unproved(
        self, standing: Standing, obligations: Sequence[Obligation], deep: int | None = None
    ) -> list[Obligation]:
        """A `deep` look is at the guess of that place, and has a problem of its own."""
        if not obligations:
            return []
        try:
            if deep not in self._problems:
                self._problems[deep] = Problem(self._task, None, is_shallow=deep is None)
            return self._refuted(standing, obligations, self._problems[deep])
        except Undecided:
            if len(obligations) == 1 or deep is not None:
                return [*obligations]
            halves = obligations[: len(obligations) // 2], obligations[len(obligations) // 2 :]
            return [x for each in halves for x in self._unproved(standing, each)]
        except (Inexpressible, RecursionError):
            return [*obligations]

    def _refuted(
        self, standing: Standing, obligations: Sequence[Obligation], problem: Problem
    ) -> list[Obligation]:
        space, own = problem.space, problem.own
        store = problem.store if self.sources else Store(is_start=True)

        def before(place: int) -> Term:
            work = functools.partial(invariants.assumed, own, self._guesses[place])
            is_due = own.is_in_phase(sorted(standing[place] & self.sources))
            return space.implies(is_due, space.once(("before", place), work))

        def fails(place: int, phase: str) -> Term:
            work = functools.partial(invariants.kept, own, self._guesses[place], store)
            arrives = own.apart(lambda: own.is_in_phase([phase]), store)[0]
            return space.unless(arrives, space.once(("after", place), work))

        given = [before(x) for x in self._premises(obligations) if standing[x] & self.sources]
        failures = [*itertools.starmap(fails, obligations)]
        conditions = problem.given, problem.is_played, *given, space.any(*failures)
        model = problem.solver.model(*conditions, of=failures)
        return [x for x, y in zip(obligations, failures, strict=True) if model(y)] if model else []

    def _premises(self, obligations: Sequence[Obligation]) -> Iterator[int]:
        """What is known of other states only slows the solver, and most of all if it has a loop."""
        own = set().union(*(self._reads[place] for place, _ in obligations)) - {ir.PHASE}
        for place, reads in enumerate(self._reads):
            is_plain = not any(ir.find(self._guesses[place].condition, ir.Query))
            if reads & own or (is_plain and (reads & self._states or reads <= {ir.PHASE})):
                yield place
