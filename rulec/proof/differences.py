"""When two outcomes differ: as the solver is asked, and as the machines show."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence

from rulec import ir
from rulec.engine.moments import Aftermath
from rulec.proof.solving.cases import ProofCase
from rulec.proof.symbolic.execution import Execution, Reach, SymbolicOutcome, SymbolicQuestion
from rulec.proof.symbolic.terms import Term
from rulec.versions import DRAFT


def difference(
    execution: Execution, one: SymbolicOutcome, other: SymbolicOutcome, rest: Callable[[], Term]
) -> Reach:
    """Two outcomes differ in their faults or questions, or else in the `rest`."""
    space = execution.space

    def is_alike(a: SymbolicQuestion, b: SymbolicQuestion) -> Term:
        shapes = [(each.matter, len(each.subject), each.options is None) for each in (a, b)]
        if shapes[0] != shapes[1]:
            return False
        subjects = map(space.equal, a.subject, b.subject)
        alike = space.all(b.is_asked, space.equal(a.text, b.text), *subjects)
        options = functools.partial(execution.equal, ir.list_of(a.type), a.options, b.options)
        return space.all(alike, execution.under(space.all(a.is_asked, alike), options, True))

    def differs() -> Term:
        unmatched = (
            space.unless(a.is_asked, space.any(*(is_alike(a, b) for b in theirs.values())))
            for own, theirs in ((one.questions, other.questions), (other.questions, one.questions))
            for a in own.values()
        )
        are_sound = space.negation(space.any(one.faults, other.faults))
        only_one_faults = space.negation(space.equal(one.faults, other.faults))
        return space.any(only_one_faults, space.all(are_sound, space.any(rest(), *unmatched)))

    happens, met = execution.apart(differs)
    return Reach(happens, space.any(met.is_cut, one.is_cut, other.is_cut))


def differs(case: ProofCase) -> bool:
    one, other = case.outcomes
    if any(each.fault and not each.cause for each in case.outcomes):
        return False
    if one.fault or other.fault:
        return one.fault != other.fault
    values = [
        x._replace(touched=()) if isinstance(x, Aftermath) else x for x in (one.value, other.value)
    ]
    return values[0] != values[1] or _questions(case, 0) != _questions(case, 1)


def _questions(case: ProofCase, side: int) -> set[tuple[str, str, object]]:
    return {(x.definition, x.text, x.options) for x, _ in case.rulings[side]}


def own_question(case: ProofCase, side: int) -> str:
    """Gives a question that only one version asks, or ""."""
    own = _questions(case, side) - _questions(case, 1 - side)
    return min((text for _, text, _ in own), default="")


def version_names(rulesets: Sequence[ir.Ruleset]) -> list[str]:
    versions = [each.version for each in rulesets]
    names = "AB" if len(set(versions)) == 1 else versions
    return ["the draft" if each == DRAFT else f"version {each}" for each in names]
