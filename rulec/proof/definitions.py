"""The claims about one definition, taken alone: for any subject, in any state."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Iterator

from attrs import evolve

from rulec import ir
from rulec.compiler import CompiledRules
from rulec.ir import Op
from rulec.lowering import Program
from rulec.proof import subjects
from rulec.proof.claims import Judged, Kind
from rulec.proof.solving import roots
from rulec.proof.solving.cases import Bench, ProofCase
from rulec.proof.solving.problem import ProofTask
from rulec.proof.solving.rehearsal import program_of
from rulec.proof.solving.search import Search
from rulec.proof.symbolic.content import content_of
from rulec.proof.symbolic.solver import remembered
from rulec.telling.phrasebook import Phrasebook

_OVERFLOWING = {Op.PLUS, Op.MINUS, Op.TIMES, Op.SUM, Op.TEXT_OF, Op.JOIN, Op.THROUGH}


@functools.lru_cache(maxsize=8)
def open_gaps(rules: CompiledRules) -> list[tuple[ir.Definition, ir.Case, ir.Ask]]:
    """Gives all but those that are proved closed, for any subject and lists of any length."""
    ruleset = rules.ruleset

    def is_closed(definition: ir.Definition, case: ir.Case) -> bool:
        def work() -> bool:
            claim = DefinitionProver(program_of(rules), definition, None).gap(case).claim
            return claim.verdict == "proved" and not claim.list_bound

        return remembered((content_of(ruleset, definition), definition.cases.index(case)), work)

    return [each for each in ruleset.gaps if not is_closed(*each[:2])]


class DefinitionProver:
    def __init__(self, program: Program, definition: ir.Definition, bench: Bench | None) -> None:
        self._book, self._definition = Phrasebook(program.ruleset), definition
        task = ProofTask([program], roots.of_definition(definition), {definition.id})
        self._search = Search(task, bench)

    def claims(self, footprints: ir.Footprints) -> Iterator[Judged]:
        definition = self._definition
        yield from (self.gap(each) for each in definition.cases if isinstance(each.result, ir.Ask))
        yield from self.mistakes(footprints)
        cases = (*definition.modifiers, *definition.cases)
        origins = [x.origin for x in cases if len(cases) > 1 and not isinstance(x.result, ir.Ask)]
        if definition.stages:
            origins = [x.origin for x in definition.modifiers]
            origins += (each.origin for each in definition.adjustments)
        yield from (self._settled("dead", each) for each in origins)

    def mistakes(self, footprints: ir.Footprints) -> Iterator[Judged]:
        definition, ruleset = self._definition, self._book.ruleset
        for cases in (definition.exceptions, definition.settlements):
            pairs = itertools.combinations((each.origin for each in cases), 2)
            yield from (self._settled("clash", *each) for each in pairs)
        used = footprints.of_callee(definition)
        if not (used.may_fault or used.asks):
            yield subjects.of_definition(self._book, "fault", definition).but(verdict="proved")
            return
        logic = ir.with_callees(ruleset, definition, used)
        risky = {x.operation for x in ir.find(logic, ir.Apply) if footprints.bounds.may_fault(x)}
        has_options = used.is_random or any(each.options for each in ir.find(logic, ir.Ask))
        is_of_lists = has_options or bool(risky - _OVERFLOWING - {Op.METERED})
        yield self._settled("fault", depends_on_length=is_of_lists)

    def gap(self, case: ir.Case) -> Judged:
        return self._settled("gap", case.origin)

    def _settled(self, kind: Kind, *origins: ir.Origin, depends_on_length: bool = True) -> Judged:
        opened = subjects.of_definition(self._book, kind, self._definition, *origins)
        site = opened.site

        def holds(case: ProofCase) -> bool:
            return origins[0] in case.fired if kind == "dead" else site in case.sighted

        claim, case, _, _ = self._search.settle(
            opened.claim, lambda problem: problem.outcome.reach(site), holds, depends_on_length
        )
        return with_case(self._book, evolve(opened, claim=claim), case)


def with_case(book: Phrasebook, judged: Judged, case: ProofCase | None) -> Judged:
    if case is None:
        return judged
    outcome = subjects.outcome(judged.site, case.sighted.get(judged.site, ""))
    return subjects.with_moment(book, judged, case.moment, outcome)
