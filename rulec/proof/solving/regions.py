"""Says in a few words where all the counterexamples lie: a bound on each unknown that has one."""

from __future__ import annotations

import contextlib
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from attrs import evolve

from rulec import ir
from rulec.english import joined
from rulec.ir import Op
from rulec.proof.claims import Claim
from rulec.proof.solving.problem import Problem
from rulec.proof.solving.search import SolverFinding
from rulec.proof.symbolic.solver import Undecided
from rulec.proof.symbolic.space import Unknown
from rulec.proof.symbolic.terms import SMALL, OpenTerm, Term
from rulec.telling import rules
from rulec.telling.expressions import Teller
from rulec.telling.phrasebook import Phrasebook, any_one

_MOST_UNKNOWNS = 40
_MOST_BOUNDS = 4
_MOST_VALUES = 4
_FAR = 10**15
"""A bound past this is only that of the language."""


class _Bound(NamedTuple):
    """One test, as the solver takes it and as a rule would write it."""

    test: Term
    written: ir.Expr


def with_region(finding: SolverFinding) -> Claim:
    """Each bound is proved. The region is exact if it is proved to hold nothing else."""
    claim, _, problem, breach = finding
    if problem is None or breach is None:
        return claim
    space = problem.space
    book = Phrasebook(space.rulesets[-1])
    named = [(x, y) for x, y in space.unknowns.items() if y.label and _can_tell(book, y.label)]
    found: list[_Bound] = []
    with problem.solver.sparingly():
        for symbol, unknown in named[:_MOST_UNKNOWNS]:
            with contextlib.suppress(Undecided):
                # What holds wherever the rule is entered says nothing about it.
                found += (
                    each
                    for each in _bounds(problem, breach, symbol, unknown)
                    if problem.solver.allows(problem.given, space.negation(each.test))
                )
    bounds, is_exact = found[:_MOST_BOUNDS], False
    with contextlib.suppress(Undecided), problem.solver.sparingly():
        inside = problem.given, problem.is_sensible(), *(each.test for each in bounds)
        is_exact = not problem.solver.allows(*inside, space.negation(breach))
    if not (bounds or is_exact):
        return claim
    region = _told(book, problem, [each.written for each in bounds]) if bounds else "always"
    return evolve(claim, region=region, is_region_exact=is_exact)


def _can_tell(book: Phrasebook, label: ir.Expr) -> bool:
    """The other version may have states and fields that this one lacks."""
    ruleset = book.ruleset
    fields = {(x.name, y.name) for x in ruleset.records for y in x.fields}
    return all(
        x.state in ruleset.state and not book.is_hidden(book.of_state(ruleset.state[x.state]))
        for x in ir.find(label, ir.Read)
    ) and all((x.record.type.present.name, x.name) in fields for x in ir.find(label, ir.Field))


def _told(book: Phrasebook, problem: Problem, tests: list[ir.Expr]) -> str:
    parameters, condition = problem.root.parameters, ir.all_of(*tests)
    region = rules.region_of(Teller(book), parameters, condition)
    pairs = zip(parameters, region.subjects, strict=True)
    narrowed = joined(y.text for x, y in pairs if y != any_one(x.name))
    parts = narrowed and f"for {narrowed}", *region.settings, region.tests and f"if {region.tests}"
    return " ".join(["only", *filter(None, parts)])


def _bounds(problem: Problem, breach: Term, symbol: OpenTerm, unknown: Unknown) -> Iterator[_Bound]:
    space, solver, label, type = problem.space, problem.solver, unknown.label, unknown.type
    assert label
    if type == ir.NUMBER:
        low, high = (_extreme(problem, breach, symbol, sign) for sign in (-1, 1))
        if low is not None and high is not None and 0 < high - low < _MOST_VALUES:
            yield _Bound(space.within(symbol, low, high), _among(label, type, range(low, high + 1)))
            return
        ends = (
            (Op.GE, low, space.within(symbol, low, None)),
            (Op.LE, high, space.within(symbol, None, high)),
        )
        for sign, end, test in (
            [(Op.IS, low, space.within(symbol, low, high))] if low == high else ends
        ):
            if end is not None:
                yield _Bound(test, ir.apply(sign, label, ir.Literal(type, end)))
    elif type == ir.TRUTH:
        for value in (True, False):
            if not solver.allows(breach, space.equal(symbol, not value)):
                yield _Bound(space.equal(symbol, value), label if value else ir.negated(label))
    elif type.form in ("kind", "text"):
        values, is_outside = list[str](), space.all()
        while len(values) <= _MOST_VALUES and (
            model := solver.model(breach, is_outside, of=[symbol])
        ):
            if (text := space.texts.text(model(symbol))) is None:
                return
            values.append(text)
            is_outside = space.unless(is_outside, space.equal(symbol, model(symbol)))
        if len(values) <= _MOST_VALUES:
            yield _Bound(space.negation(is_outside), _among(label, type, sorted(values)))


def _among(label: ir.Expr, type: ir.Type, values: Iterable[int | str]) -> ir.Expr:
    items = tuple(ir.Literal(type, each) for each in values)
    return ir.apply(Op.IN, label, ir.Apply(ir.list_of(type), Op.LIST, items))


def _extreme(problem: Problem, breach: Term, symbol: OpenTerm, sign: int) -> int | None:
    """The highest value in any counterexample, or with a `sign` of -1 the lowest."""
    space, solver = problem.space, problem.solver
    signed, model = space.product(sign, symbol), solver.model(breach, of=[symbol])
    if model is None or solver.allows(breach, space.compare("<", _FAR, signed)):
        return None
    reached, step = sign * model(symbol), 1
    while step:
        if better := solver.model(breach, space.compare("<=", reached + step, signed), of=[symbol]):
            reached, step = sign * better(symbol), step * 2
        else:
            step //= 2
    # Past these, numbers are left out only because they overflow.
    return (
        None
        if abs(reached) >= SMALL
        and problem.solver.allows(problem.overflows, space.equal(signed, reached + 1))
        else sign * reached
    )
