"""Settles one claim: looks for a case that breaks it, with longer and longer lists."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from attrs import evolve

from rulec import ir
from rulec.lowering import Program
from rulec.proof.cases import LONGEST_LIST, Bench, ProofCase
from rulec.proof.claims import Claim
from rulec.proof.execution import Reach, SymbolicOutcome
from rulec.proof.ranges import unchecked_fields
from rulec.proof.solver import Model, Solver, Undecided
from rulec.proof.space import Space
from rulec.proof.terms import Inexpressible, Term
from rulec.proof.translation import Translator

_FIRST_BOUND, _LEAST_BOUND, _LARGEST_BOUND = 2, 4, 42
SMALL = 100_000
_USUAL_DAYS = 730_120, 766_644
"""The years 2000 to 2099."""
_MOST_CORRECTIONS = 8
NO_OVERFLOW = f"a number over {SMALL:,}, or a date far off, makes nothing overflow"
SHARED_VALUES = "the subject and the state hold only values that both versions have"


class Problem:
    """One definition in each version, translated over the same unknowns."""

    def __init__(self, programs: Sequence[Program], id: str, bound: int) -> None:
        rulesets = [each.ruleset for each in programs]
        unchecked = {x for each in rulesets for x in unchecked_fields(each, id)}
        self.space = space = Space(rulesets, bound, unchecked)
        self.solver = Solver(space)
        self.translators = [Translator(space, each) for each in programs]
        subject = space.subject(programs[-1].functions[id].parameters)
        self.outcomes: list[SymbolicOutcome] = [
            each.outcome(id, subject) for each in self.translators
        ]

    @property
    def overflows(self) -> Term:
        return self.space.any(*(each.overflows for each in self.outcomes))

    def is_sensible(self) -> Term:
        """Any sum can overflow, which tells nothing unless it starts from everyday numbers."""
        space = self.space
        limits = {ir.NUMBER: (-SMALL, SMALL), ir.DATE: _USUAL_DAYS}
        small = (
            space.within(x, *limits[y.type]) for x, y in space.unknowns.items() if y.type in limits
        )
        return self.overflows is False or space.any(
            space.negation(self.overflows), space.all(*small)
        )


class SolverFinding(NamedTuple):
    """A counterexample has its `case`. `breach` holds for all of them, if lists are long enough."""

    claim: Claim
    case: ProofCase | None = None
    problem: Problem | None = None
    breach: Term | None = None


class Search:
    """Settles the claims about one definition. With no `bench`, it only tries to prove them."""

    def __init__(self, programs: Sequence[Program], id: str, bench: Bench | None) -> None:
        self._programs, self._id, self._bench = programs, id, bench
        self._problems: dict[int, Problem | Inexpressible] = {}

    def settle(
        self,
        claim: Claim,
        breaks: Callable[[Problem], Reach],
        holds: Callable[[ProofCase], bool],
        depends_on_length: bool = True,
    ) -> SolverFinding:
        """A proof for lists up to some bound counts only if that is past every number that the
        rules compare a count with, and every fixed list that they go through."""
        bound, checked = _FIRST_BOUND, 0
        try:
            while True:
                problem = self._problem(bound)
                space, reach = problem.space, breaks(problem)
                needed = max(_LEAST_BOUND, space.threshold + 2 if depends_on_length else 0)
                breach = space.all(space.unless(reach.happens, reach.is_cut), problem.is_sensible())
                exact = space.unless(breach, space.is_guessed)
                if case := problem.solver.allows(exact) and self._case(
                    problem, claim, exact, holds
                ):
                    is_whole = bound >= needed or not problem.solver.allows(reach.is_cut)
                    found = evolve(claim, verdict="counterexample")
                    return SolverFinding(found, case, problem, breach if is_whole else None)
                is_cut = problem.solver.allows(reach.is_cut)
                if space.is_guessed is not False and problem.solver.allows(breach):
                    needed = _LARGEST_BOUND
                elif not is_cut or bound >= needed:
                    assumed = tuple(_assumptions(problem, is_cut))
                    claim = evolve(claim, list_bound=bound if is_cut else None)
                    return SolverFinding(evolve(claim, verdict="proved", assumptions=assumed))
                checked, bound = bound, int(min(needed, _LARGEST_BOUND, 4 * bound))
                if bound == checked:
                    raise Inexpressible("a longer one could matter")
        except (Inexpressible, RecursionError) as error:
            why = "it is nested too deeply" if isinstance(error, RecursionError) else str(error)
            known = f"it holds for lists of up to {checked} items, but " if checked else ""
            return SolverFinding(evolve(claim, why_unknown=known + why))

    def _problem(self, bound: int) -> Problem:
        if bound not in self._problems:
            try:
                self._problems[bound] = Problem(self._programs, self._id, bound)
            except Inexpressible as error:
                self._problems[bound] = error
        if isinstance(problem := self._problems[bound], Inexpressible):
            raise problem
        return problem

    def _case(
        self, problem: Problem, claim: Claim, breach: Term, holds: Callable[[ProofCase], bool]
    ) -> ProofCase | None:
        """Finds a real case, if one is left once wrong guesses about texts are corrected."""
        if self._bench is None:
            raise Inexpressible("no counterexample was looked for")
        is_shown = claim.kind != "dead"
        for _ in range(_MOST_CORRECTIONS):
            if (model := _plainest(problem, breach, is_shown)) is None:
                return None
            if case := self._bench.confirmed(problem.space, model, self._id, holds, is_shown):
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

    numbers = space.numbers()
    size, low = space.sum(*map(space.magnitude, numbers)), 0
    with solver.sparingly():
        for each in _preferences(space):
            if each is not True:
                tighten(each)
        while is_least and low < (high := sum(abs(model(each)) for each in numbers)):
            middle = min((low + high) // 2, 4 * low + 4)
            low = low if tighten(space.compare("<=", size, middle)) else middle + 1
    return model


def _preferences(space: Space) -> Iterator[Term]:
    unknowns, known = space.unknowns.items(), len(space.texts.known) - 1
    yield space.all(*(space.within(x, 0, LONGEST_LIST) for x, y in unknowns if y.is_length))
    yield space.all(*(space.within(x, 1, 99) for x, y in unknowns if y.type.form == "record"))
    yield space.all(*(space.within(x, *_USUAL_DAYS) for x, y in unknowns if y.type == ir.DATE))
    texts = [symbol for symbol, each in unknowns if each.type == ir.TEXT]
    yield space.all(*(space.within(each, 0, known) for each in texts))
    spellings = [(x, space.texts.spellings[x]) for x in texts if x in space.texts.spellings]
    yield space.all(
        *(space.any(space.within(x, 0, known), space.compare("<", y, 0)) for x, y in spellings)
    )


def _assumptions(problem: Problem, is_cut: bool) -> Iterator[str]:
    space = problem.space
    yield from (f"the {name} is {range}" for name, range in space.ranges.items())
    if is_cut:
        yield f"no list in the subject or the state has more than {space.bound} items"
    if problem.overflows is not False:
        yield NO_OVERFLOW
    if space.is_narrowed:
        yield SHARED_VALUES
