"""Whether a definition is the same in two versions: in its value, faults and questions."""

from __future__ import annotations

import functools
from collections.abc import Sequence

from attrs import evolve

from rulec import ir
from rulec.english import capitalised
from rulec.lowering import Program
from rulec.proof import differences, subjects
from rulec.proof.claims import Judged
from rulec.proof.solving import roots
from rulec.proof.solving.cases import Bench, ProofCase
from rulec.proof.solving.problem import Problem, ProofTask
from rulec.proof.solving.regions import with_region
from rulec.proof.solving.search import NO_OVERFLOW, SHARED_VALUES, Search
from rulec.proof.symbolic.content import fields_of, is_rewritten, whole_values
from rulec.proof.symbolic.execution import Reach
from rulec.telling.changes import sentence
from rulec.telling.phrasebook import Phrasebook
from rulec.telling.stories import in_plain_words, of_definition


class DefinitionJudge:
    """Compares for any subject, in any state. With no `bench`, it only tries to prove."""

    def __init__(self, programs: Sequence[Program], bench: Bench | None) -> None:
        self._programs, self._bench = programs, bench
        self._rulesets = one, other = [each.ruleset for each in programs]
        self._books = [Phrasebook(each) for each in self._rulesets]
        self._footprints = [ir.Footprints(each) for each in self._rulesets]
        self.judged = functools.cache(self._judged)
        self._has_other_values = any(
            set(x.values) != set(other.table[x.name].values)
            for x in one.tables
            if x.is_kind and x.name in other.table
        )

    def _judged(self, id: str) -> Judged:
        before, after = (each.definition[id] for each in self._rulesets)
        is_new = is_rewritten(self._rulesets[0], self._rulesets[1], id)
        opened = subjects.of_definition(self._books[1], "same", after).but(is_rewritten=is_new)
        if not is_new and not any(map(self._has_changed, whole_values(self._rulesets[1], after))):
            inner = [self.judged(each.definition).claim for each in ir.find(after, ir.Use)]
            assumed = {x for each in inner for x in each.assumptions}
            # Any other assumption is about a callee's own subject, which a caller may not meet.
            is_general = assumed <= {NO_OVERFLOW, SHARED_VALUES}
            if is_general and all(each.verdict == "proved" for each in inner):
                assumed |= {SHARED_VALUES} if self._has_other_values else set()
                return opened.but(verdict="proved", assumptions=tuple(sorted(assumed)))
        signatures = ([*(y.type for y in x.parameters), x.type.present] for x in (before, after))
        if next(signatures) != next(signatures) or self._has_changed(after.type):
            return opened.but(why_unknown="the type of its value has changed")
        pairs = zip(self._footprints, (before, after), strict=True)
        if any(footprints.of_callee(each).is_random for footprints, each in pairs):
            return opened.but(why_unknown="it uses chance")
        search = Search(ProofTask(self._programs, roots.of_definition(after)), self._bench)
        breaks = functools.partial(_difference, ir.common(before.type, after.type))
        finding = search.settle(opened.claim, breaks, differences.differs)
        if (case := finding.case) is None:
            return evolve(opened, claim=finding.claim)
        outcome = " ".join(self._told(case, side) for side in range(2))
        found = evolve(opened, claim=with_region(finding))
        return subjects.with_moment(self._books[1], found, case.moment, outcome)

    def _has_changed(self, type: ir.Type) -> bool:
        return fields_of(self._rulesets[0], type) != fields_of(self._rulesets[1], type)

    def _told(self, case: ProofCase, side: int) -> str:
        name, outcome = differences.version_names(self._rulesets)[side], case.outcomes[side]
        if outcome.fault:
            return f"{capitalised(name)} breaks down: {in_plain_words(outcome.cause)}"
        if question := differences.own_question(case, side):
            return f"{capitalised(name)} asks the dealer: {question}"
        result = of_definition(self._books[side], case.moment, outcome.value, None)
        ruled = ", with the same rulings" if case.rulings[side] else ""
        return sentence(f"under {name}, {result.claim}{ruled}")


def _difference(type: ir.Type, problem: Problem) -> Reach:
    space, own = problem.space, problem.own
    one, other = (each.outcome(problem.root.name, problem.subject) for each in problem.translators)
    problem.overflows = space.any(one.overflows, other.overflows)
    return differences.difference(
        own, one, other, lambda: space.negation(own.equal(type, one.value, other.value))
    )
