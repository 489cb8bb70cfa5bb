"""The claims about one version: its gaps, clashes, faults and dead cases."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Callable, Collection, Iterator

from attrs import astuple, evolve

from rulec import ir
from rulec.compiler import CompiledRules
from rulec.engine import unparse
from rulec.ir import Op
from rulec.lowering import Program, lower
from rulec.proof.cases import Bench, ProofCase, told
from rulec.proof.claims import Claim, Kind
from rulec.proof.content import content_of
from rulec.proof.execution import Reach, Site
from rulec.proof.search import Problem, Search, SolverFinding
from rulec.proof.solver import remembered
from rulec.runtime import Question

_OVERFLOWING = {Op.PLUS, Op.MINUS, Op.TIMES, Op.SUM, Op.TEXT_OF, Op.JOIN, Op.THROUGH}


def claims_of(
    rules: CompiledRules, ids: Collection[str] | None = None, only_mistakes: bool = False
) -> list[Claim]:
    """About each definition, or those with these ids."""
    wanted = [each for each in written(rules.ruleset) if ids is None or each.id in ids]

    def work() -> list[Claim]:
        program, bench = lower(rules.ruleset), Bench([rules])
        provers = (_Prover(program, each, bench) for each in wanted)
        return [
            x for each in provers for x in (each.mistakes() if only_mistakes else each.claims())
        ]

    content = astuple(rules.texts), [each.id for each in wanted], only_mistakes
    return remembered(content, work) if wanted else []


@functools.lru_cache(maxsize=8)
def open_gaps(rules: CompiledRules) -> list[tuple[ir.Definition, ir.Case, ir.Ask]]:
    """All but those that are proved closed, for lists of any length."""
    ruleset, program = rules.ruleset, functools.cache(lambda: lower(rules.ruleset))

    def is_closed(definition: ir.Definition, case: ir.Case) -> bool:
        def work() -> bool:
            claim = _Prover(program(), definition, None).gap(case)
            return claim.verdict == "proved" and not claim.list_bound

        return remembered((content_of(ruleset, definition), definition.cases.index(case)), work)

    return [each for each in ruleset.gaps if not is_closed(*each[:2])]


def written(ruleset: ir.Ruleset) -> list[ir.Definition]:
    return [each for each in ruleset.definitions if not each.overridden]


def claim_about(kind: Kind, definition: ir.Definition, *cases: ir.Origin) -> Claim:
    origin, words = (cases or [definition.origin])[-1], tuple(each.words for each in cases)
    return Claim(
        kind, origin.clause, unparse.matter(definition), definition.id, origin.place, words
    )


class _Prover:
    def __init__(self, program: Program, definition: ir.Definition, bench: Bench | None) -> None:
        self._ruleset, self._definition = program.ruleset, definition
        self._search = Search([program], definition.id, bench)

    def claims(self) -> Iterator[Claim]:
        definition = self._definition
        yield from (self.gap(each) for each in definition.cases if isinstance(each.result, ir.Ask))
        yield from self.mistakes()
        cases = (*definition.modifiers, *definition.cases)
        origins = [x.origin for x in cases if len(cases) > 1 and not isinstance(x.result, ir.Ask)]
        if definition.stages:
            origins = [x.origin for x in definition.modifiers]
            origins += (each.origin for each in definition.adjustments)
        yield from map(self._dead, origins)

    def mistakes(self) -> Iterator[Claim]:
        for cases in (self._definition.exceptions, self._definition.settlements):
            yield from itertools.starmap(self._clash, itertools.combinations(cases, 2))
        yield self._fault()

    def gap(self, case: ir.Case) -> Claim:
        def asked(found: ProofCase) -> str:
            questions = self._questions(found)
            text = next((each.text for each in questions if not each.clash), "")
            return f"The dealer is asked: {text}" if text and case.origin in found.fired else ""

        return self._at(Site("gap", (case.origin,)), "gap", asked)

    def _clash(self, one: ir.Case, other: ir.Case) -> Claim:
        def disagreement(found: ProofCase) -> str:
            questions = self._questions(found)
            clash = next((each.clash for each in questions if each.clash), ())
            said = (
                f"{x} says {unparse.in_brief(self._ruleset, self._definition.type, y)}"
                for x, y in clash
            )
            is_theirs = clash and {one.origin, other.origin} <= found.fired
            return f"Clause {'; '.join(said)}." if is_theirs else ""

        return self._at(Site("clash", (one.origin, other.origin)), "clash", disagreement)

    def _questions(self, case: ProofCase) -> Iterator[Question]:
        return (x for x, _ in case.rulings[0] if x.definition == self._definition.id)

    def _dead(self, origin: ir.Origin) -> Claim:
        return self._at(
            Site("case", (origin,)), "dead", lambda x: "It applies." if origin in x.fired else ""
        )

    def _at(self, site: Site, kind: Kind, outcome: Callable[[ProofCase], str]) -> Claim:
        """`outcome` says what happens in a case that breaks the claim, and else nothing."""

        def reach(problem: Problem) -> Reach:
            whole = problem.outcomes[0]
            return whole.sites.get(site, Reach(False, whole.is_cut))

        claim = claim_about(kind, self._definition, *site.origins)
        return self._told(self._search.settle(claim, reach, lambda x: bool(outcome(x))), outcome)

    def _fault(self) -> Claim:
        claim, footprints = claim_about("fault", self._definition), ir.Footprints(self._ruleset)
        used = footprints.of_callee(self._definition)
        if not (used.may_fault or used.asks):
            return evolve(claim, verdict="proved")
        logic = self._definition, *(self._ruleset.definition[each] for each in used.definitions)
        risky = {x.operation for x in ir.find(logic, ir.Apply) if footprints.bounds.may_fault(x)}
        has_options = used.is_random or any(each.options for each in ir.find(logic, ir.Ask))
        finding = self._search.settle(
            claim,
            lambda x: Reach(x.outcomes[0].faults, x.outcomes[0].is_cut),
            lambda case: bool(case.outcomes[0].cause),
            depends_on_length=has_options or bool(risky - _OVERFLOWING - {Op.METERED}),
        )
        return self._told(finding, lambda case: case.outcomes[0].cause)

    def _told(self, finding: SolverFinding, outcome: Callable[[ProofCase], str]) -> Claim:
        if (case := finding.case) is None:
            return finding.claim
        return evolve(finding.claim, example=told([self._ruleset], case), outcome=outcome(case))
