"""Says in a few words where all the counterexamples lie: a bound on each unknown that has one."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from typing import NamedTuple

from attrs import evolve

from rulec import ir
from rulec.english import is_plural, listed
from rulec.proof.claims import Claim
from rulec.proof.search import SMALL, Problem, SolverFinding
from rulec.proof.solver import Undecided
from rulec.proof.space import Unknown, UnknownLabel
from rulec.proof.terms import OpenTerm, Term

_MOST_UNKNOWNS = 40
_MOST_BOUNDS = 4
_MOST_VALUES = 4
_FAR = 10**15
"""A bound past this is only that of the language."""


class _Bound(NamedTuple):
    """`owner` is the subject, if `words` go after `for a card with`."""

    test: Term
    words: str
    owner: str = ""


def with_region(finding: SolverFinding) -> Claim:
    """Each bound is proved. The region is exact if it is proved to hold nothing else."""
    claim, _, problem, breach = finding
    if problem is None or breach is None:
        return claim
    space = problem.space
    named = [(x, y) for x, y in space.unknowns.items() if y.label]
    found: list[_Bound] = []
    with problem.solver.sparingly():
        for symbol, unknown in named[:_MOST_UNKNOWNS]:
            with contextlib.suppress(Undecided):
                found += _bounds(problem, breach, symbol, unknown)
    bounds, is_exact = found[:_MOST_BOUNDS], False
    with contextlib.suppress(Undecided), problem.solver.sparingly():
        inside = problem.is_sensible(), *(each.test for each in bounds)
        is_exact = not problem.solver.allows(*inside, space.negation(breach))
    if not (bounds or is_exact):
        return claim
    owners = dict.fromkeys(each.owner for each in bounds if each.owner)
    parts = [
        f"for {x} with {listed((y.words for y in bounds if y.owner == x), 'and')}" for x in owners
    ]
    if others := [each.words for each in bounds if not each.owner]:
        parts.append(f"where {listed(others, 'and')}")
    region = f"only {', '.join(parts)}" if parts else "always"
    return evolve(claim, region=region, is_region_exact=is_exact)


def _bounds(problem: Problem, breach: Term, symbol: OpenTerm, unknown: Unknown) -> Iterator[_Bound]:
    space, solver, label = problem.space, problem.solver, unknown.label
    assert label
    if unknown.type == ir.NUMBER:
        declared = unknown.range or ir.Range(None, None)
        low, high = (_extreme(problem, breach, symbol, sign) for sign in (-1, 1))
        low = None if low == declared.low and low != high else low
        high = None if high == declared.high and low != high else high
        if (low, high) != (None, None):
            yield _numeric(space.within(symbol, low, high), label, low, high, unknown.is_length)
    elif unknown.type == ir.TRUTH:
        for value in (True, False):
            if not solver.allows(breach, space.equal(symbol, not value)):
                yield _Bound(space.equal(symbol, value), _claimed(label.words, value))
    elif unknown.type.form in ("kind", "text"):
        values, is_outside = list[str](), space.all()
        while len(values) <= _MOST_VALUES and (model := solver.model(breach, is_outside)):
            if (text := space.texts.text(model(symbol))) is None:
                return
            values.append(
                text if unknown.type.form == "kind" or label.words == "the phase" else f'"{text}"'
            )
            is_outside = space.unless(is_outside, space.equal(symbol, model(symbol)))
        if len(values) <= _MOST_VALUES and solver.allows(is_outside):
            yield _Bound(space.negation(is_outside), f"{label.words} is {listed(sorted(values))}")


def _extreme(problem: Problem, breach: Term, symbol: OpenTerm, sign: int) -> int | None:
    """The highest value in any counterexample, or with a `sign` of -1 the lowest."""
    space, solver = problem.space, problem.solver
    signed, model = space.product(sign, symbol), solver.model(breach)
    if model is None or solver.allows(breach, space.compare("<", _FAR, signed)):
        return None
    reached, step = sign * model(symbol), 1
    while step:
        if better := solver.model(breach, space.compare("<=", reached + step, signed)):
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


def _numeric(
    test: Term, label: UnknownLabel, low: int | None, high: int | None, is_length: bool
) -> _Bound:
    if low is None or high is None:
        amount = f"{high:,} or {{less}}" if low is None else f"{low:,} or more"
    else:
        amount = f"{low:,}" if low == high else f"{low:,} to {high:,}"
    if label.owner and (is_length or is_plural(label.field)):
        return _Bound(test, f"{amount.format(less='fewer')} {label.field}", label.owner)
    return _Bound(test, f"{label.words} is {amount.format(less='less')}")


def _claimed(words: str, holds: bool) -> str:
    """`words` name a yes or no, or are a claim already."""
    if words.endswith(" exists"):
        return words if holds else f"{words.removesuffix(' exists')} is nothing"
    if " is " in words:
        return words if holds else " is not ".join(words.rsplit(" is ", 1))
    return f"{words} is {'yes' if holds else 'no'}"
