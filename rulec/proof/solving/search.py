"""Settles one claim: proves it for lists of any length, or looks for a case that breaks it."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, cast

from attrs import evolve

from rulec import ir
from rulec.proof.claims import Claim
from rulec.proof.solving.cases import LONGEST_LIST, Bench, ProofCase
from rulec.proof.solving.problem import USUAL_DAYS, Problem, ProofTask
from rulec.proof.symbolic import operations
from rulec.proof.symbolic.execution import Reach
from rulec.proof.symbolic.ranges import STATE
from rulec.proof.symbolic.solver import Model, Undecided
from rulec.proof.symbolic.space import LENGTH, Space
from rulec.proof.symbolic.terms import SMALL, Inexpressible, OpenTerm, Term

_FIRST_BOUND, _LEAST_BOUND, _LARGEST_BOUND = 2, 4, 42
_LARGEST_GROWN = 4_000
"""A rule with more terms than this is not translated again for longer lists."""
_MOST_CORRECTIONS = 8
_MODEST = 100
NO_OVERFLOW = f"a number over {SMALL:,}, or a date far off, makes nothing overflow"
SHARED_VALUES = "the subject and the state hold only values that both versions have"

Breaks = Callable[[Problem], Reach]
Holds = Callable[[ProofCase], bool]


class SolverFinding(NamedTuple):
    """A counterexample has its `case`. `breach` holds for all of them, if lists are long enough."""

    claim: Claim
    case: ProofCase | None = None
    problem: Problem | None = None
    breach: Term | None = None


class Search:
    """Settles the claims about one root. With no `bench`, it only tries to prove them."""

    def __init__(self, task: ProofTask, bench: Bench | None) -> None:
        self._task, self._bench = task, bench
        self._problems: dict[tuple[int | None, bool], Problem | Inexpressible] = {}

    def proof(self, claim: Claim, breaks: Breaks) -> Claim | None:
        """Proves a claim for lists of any length, if it can."""
        for is_shallow in (True, False):
            with contextlib.suppress(Inexpressible, RecursionError):
                problem = self._problem(None, is_shallow)
                happens = breaks(problem).happens
                if not problem.solver.allows(problem.given, happens, problem.is_sensible()):
                    return _proved(claim, problem)
                if not problem.space.has_left_out:
                    break
        return None

    def settle(
        self, claim: Claim, breaks: Breaks, holds: Holds, depends_on_length: bool = True
    ) -> SolverFinding:
        """Only a definition is ever proved for lists up to a bound.

        That must be past every number that the rules compare a count with, and every fixed list
        that they go through.
        """
        is_definition = self._task.root.sort == "definition"
        if not is_definition and (proved := self.proof(claim, breaks)):
            return SolverFinding(proved)
        bound, checked = _FIRST_BOUND, 0
        try:
            while True:
                problem = self._problem(bound)
                space, solver, reach = problem.space, problem.solver, breaks(problem)
                needed = max(_LEAST_BOUND, space.threshold + 2 if depends_on_length else 0)
                happens = space.unless(reach.happens, reach.is_cut)
                breach = space.all(problem.given, happens, problem.is_sensible())
                exact = space.unless(breach, space.is_guessed)
                if case := solver.allows(exact) and self._case(problem, claim, exact, holds):
                    is_whole = bound >= needed or not solver.allows(reach.is_cut)
                    found = evolve(claim, verdict="counterexample")
                    return SolverFinding(found, case, problem, breach if is_whole else None)
                if is_definition:
                    is_cut = solver.allows(reach.is_cut)
                    is_guessed = space.is_guessed is not False and solver.allows(breach)
                    if not (is_cut or is_guessed):
                        return SolverFinding(_proved(claim, problem))
                    if not checked and (proved := self.proof(claim, breaks)):
                        return SolverFinding(proved)
                    if is_guessed:
                        needed = _LARGEST_BOUND
                    elif bound >= needed:
                        return SolverFinding(_proved(claim, problem, bound))
                else:
                    needed = bound if len(space.script) > _LARGEST_GROWN else _LARGEST_BOUND
                checked, bound = bound, int(min(needed, _LARGEST_BOUND, 4 * bound))
                if bound <= checked:
                    raise Inexpressible("a longer one could matter")
        except (Inexpressible, RecursionError) as error:
            why = "it is nested too deeply" if isinstance(error, RecursionError) else str(error)
            known = f"it holds for lists of up to {checked} items, but " if checked else ""
            return SolverFinding(evolve(claim, why_unknown=known + why))

    def _problem(self, bound: int | None, is_shallow: bool = False) -> Problem:
        if (key := (bound, is_shallow)) not in self._problems:
            try:
                self._problems[key] = Problem(self._task, bound, is_shallow)
            except Inexpressible as error:
                self._problems[key] = error
        if isinstance(problem := self._problems[key], Inexpressible):
            raise problem
        return problem

    def _case(self, problem: Problem, claim: Claim, breach: Term, holds: Holds) -> ProofCase | None:
        """Finds a real case, if one is left once wrong guesses about texts are corrected."""
        if self._bench is None:
            raise Inexpressible("no counterexample was looked for")
        is_shown = claim.kind != "dead"
        for _ in range(_MOST_CORRECTIONS):
            if (model := _plainest(problem, breach, is_shown)) is None:
                return None
            if case := self._bench.confirmed(problem.space, model, problem.root, holds, claim.kind):
                return case
            if not problem.space.texts.correct(model):
                break
        raise Inexpressible("the solver's case did not hold on the real machine")


def _plainest(problem: Problem, breach: Term, is_least: bool) -> Model | None:
    """Finds a model with real texts and entries, and then the smallest numbers and lists."""
    space, solver, wanted = problem.space, problem.solver, [breach]
    if (model := solver.model(breach)) is None:
        return None

    def tighten(condition: Term) -> bool:
        nonlocal model
        with contextlib.suppress(Undecided):
            if better := solver.model(*wanted, condition):
                wanted.append(condition)
                model = better
                return True
        return False

    def keep(tests: Sequence[Term]) -> None:
        if tests and not tighten(space.all(*tests)) and len(tests) > 1:
            keep(tests[: len(tests) // 2])
            keep(tests[len(tests) // 2 :])

    def lessen(numbers: Sequence[OpenTerm]) -> None:
        size, low = space.sum(*map(space.magnitude, numbers)), 0
        while model and low < (high := sum(abs(model(each)) for each in numbers)):
            middle = min((low + high) // 2, 4 * low + 4)
            low = low if tighten(space.compare("<=", size, middle)) else middle + 1
        wanted.append(space.compare("<=", size, low))

    with solver.sparingly(3 if problem.root.is_in_play else 1):
        for each in _preferences(space):
            if each is not True:
                tighten(each)
        if problem.root.sort != "definition":
            lessen([symbol for symbol, each in space.unknowns.items() if each.is_length])
            # Such a case cannot be cut down afterwards, for that might break an invariant.
            starts = [*_as_at_the_start(space)]
            wanted += (space.equal(x, y) for x, y in starts if model(x) == y)
            keep([space.equal(x, y) for x, y in starts if model(x) != y])
        if is_least:
            lessen(space.numbers())
    return model


def _preferences(space: Space) -> Iterator[Term]:
    unknowns, known = space.unknowns.items(), len(space.texts.known) - 1
    for longest in (LONGEST_LIST, space.bound):
        yield space.all(*(space.within(x, 0, longest) for x, y in unknowns if y.is_length))
    yield space.all(*(space.within(x, 1, 99) for x, y in unknowns if y.type.form == "record"))
    yield space.all(*(space.within(x, *USUAL_DAYS) for x, y in unknowns if y.type == ir.DATE))
    yield space.all(*(space.within(each, -_MODEST, _MODEST) for each in space.numbers()))
    texts = [symbol for symbol, each in unknowns if each.type == ir.TEXT]
    yield space.all(*(space.within(each, 0, known) for each in texts))
    spellings = [(x, space.texts.spellings[x]) for x in texts if x in space.texts.spellings]
    yield space.all(
        *(space.any(space.within(x, 0, known), space.compare("<", y, 0)) for x, y in spellings)
    )


def _as_at_the_start(space: Space) -> Iterator[tuple[Term, Term]]:
    """Pairs the unknowns of the state, and of each record, with their plainest values."""
    ruleset = space.rulesets[-1]
    for symbol, (address, type, _, _) in [*space.unknowns.items()]:
        state = ruleset.state.get(address.path[1]) if address.path[0] == STATE else None
        start = state and len(address.path) == 2 and ir.constant(ruleset, state.start)
        if start and start.value is not None:
            yield symbol, cast(Term, operations.constant(space, type, start.value))
        elif address.path[-1] == LENGTH or type == ir.TRUTH:
            yield symbol, False if type == ir.TRUTH else 0


def _proved(claim: Claim, problem: Problem, bound: int | None = None) -> Claim:
    space = problem.space
    assumed = [f"the {name} is {range}" for name, range in space.ranges.items()]
    if bound:
        assumed.append(f"no list in the subject or the state has more than {bound} items")
    assumed += [NO_OVERFLOW] if space.ignores_overflow or problem.overflows is not False else []
    assumed += [SHARED_VALUES] if space.is_narrowed else []
    return evolve(claim, verdict="proved", assumptions=tuple(assumed), list_bound=bound)
