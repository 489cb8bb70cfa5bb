"""Whether each definition is the same in two versions: in its value, faults and questions."""

from __future__ import annotations

import functools
from collections.abc import Iterator, Sequence

from attrs import astuple, evolve

from rulec import ir
from rulec.compiler import CompiledRules
from rulec.engine import unparse
from rulec.ir import Op
from rulec.lowering import Program, lower
from rulec.proof.cases import Bench, ProofCase, told
from rulec.proof.claims import Claim
from rulec.proof.content import is_rewritten
from rulec.proof.execution import Reach, SymbolicQuestion
from rulec.proof.one_version import claim_about, written
from rulec.proof.regions import with_region
from rulec.proof.search import NO_OVERFLOW, SHARED_VALUES, Problem, Search
from rulec.proof.solver import remembered
from rulec.proof.terms import Term
from rulec.versions import DRAFT

_SEEING_EVERY_FIELD = Op.IS, Op.IN, Op.PLACE, Op.WITHOUT, Op.DISTINCT, Op.TEXT_OF, Op.CHOICE


def claims_between(
    one: CompiledRules, other: CompiledRules, only_proofs: bool = False
) -> list[Claim]:
    """About each definition that both have. With `only_proofs`, any other verdict is unknown."""

    def work() -> list[Claim]:
        judge, shared = _Judge((one, other), only_proofs), one.ruleset.definition
        return [judge.claim(each.id) for each in written(other.ruleset) if each.id in shared]

    return remembered((astuple(one.texts), astuple(other.texts), "sameness", only_proofs), work)


class _Judge:
    def __init__(self, versions: Sequence[CompiledRules], only_proofs: bool) -> None:
        self._rulesets = one, other = [each.ruleset for each in versions]
        self._bench = None if only_proofs else Bench(versions)
        self._footprints = [ir.Footprints(each) for each in self._rulesets]
        self._claims: dict[str, Claim] = {}
        self._has_other_values = any(
            set(x.values) != set(other.table[x.name].values)
            for x in one.tables
            if x.is_kind and x.name in other.table
        )

    @functools.cached_property
    def _programs(self) -> list[Program]:
        return [lower(each) for each in self._rulesets]

    def claim(self, id: str) -> Claim:
        if id not in self._claims:
            self._claims[id] = self._judged(id)
        return self._claims[id]

    def _judged(self, id: str) -> Claim:
        before, after = (each.definition[id] for each in self._rulesets)
        is_new = is_rewritten(self._rulesets[0], self._rulesets[1], id)
        claim = evolve(claim_about("same", after), is_rewritten=is_new)
        if not is_new and not any(map(self._has_changed, self._whole_values(after))):
            inner = [self.claim(each.definition) for each in ir.find(after, ir.Use)]
            assumed = {x for each in inner for x in each.assumptions}
            # Any other assumption is about a callee's own subject, which a caller may not meet.
            if all(x.verdict == "proved" for x in inner) and assumed <= {
                NO_OVERFLOW,
                SHARED_VALUES,
            }:
                assumed |= {SHARED_VALUES} if self._has_other_values else set()
                return evolve(claim, verdict="proved", assumptions=tuple(sorted(assumed)))
        signatures = (
            [*(each.type for each in x.parameters), x.type.present] for x in (before, after)
        )
        if next(signatures) != next(signatures) or self._has_changed(after.type):
            return evolve(claim, why_unknown="the type of its value has changed")
        pairs = zip(self._footprints, (before, after), strict=True)
        if any(footprints.of_callee(each).is_random for footprints, each in pairs):
            return evolve(claim, why_unknown="it uses chance")
        breaks = functools.partial(_difference, ir.common(before.type, after.type))
        finding = Search(self._programs, id, self._bench).settle(claim, breaks, _differs)
        if (case := finding.case) is None:
            return finding.claim
        outcomes = (self._told(case, side) for side in range(2))
        claim = evolve(
            finding.claim, example=told(self._rulesets, case), outcome=" ".join(outcomes)
        )
        return with_region(finding._replace(claim=claim))

    def _whole_values(self, definition: ir.Definition) -> Iterator[ir.Type]:
        for node in ir.walk(definition):
            if isinstance(node, ir.Apply) and node.operation in _SEEING_EVERY_FIELD:
                if ir.NO_VALUE not in node.operands:
                    yield from (each.type for each in node.operands)
            elif isinstance(node, ir.Read) and node.key:
                record = self._rulesets[-1].record.get(node.key.type.name)
                if record and not record.has_identity:
                    yield node.key.type

    def _has_changed(self, type: ir.Type) -> bool:
        """Whether it holds a record whose fields are not the same in both."""
        if type.core.form != "record":
            return False
        records = (each.record.get(type.core.name) for each in self._rulesets)
        one, other = ([(x.name, x.type) for x in each.fields] if each else [] for each in records)
        return one != other or any(self._has_changed(each) for _, each in one)

    def _told(self, case: ProofCase, side: int) -> str:
        ruleset, outcome = self._rulesets[side], case.outcomes[side]
        versions = [each.version for each in self._rulesets]
        name = "AB"[side] if len(set(versions)) == 1 else versions[side]
        name = "The draft" if name == DRAFT else f"Version {name}"
        if outcome.fault:
            return f"{name} breaks down: {outcome.cause}"
        value = unparse.in_brief(ruleset, ruleset.definition[case.moment.rule].type, outcome.value)
        if own := _questions(case, side) - _questions(case, 1 - side):
            return f"{name} asks the dealer: {min(text for _, text, _ in own)}"
        ruled = ", with the same rulings" if case.rulings[side] else ""
        return f"{name} gives {value}{ruled}."


def _difference(type: ir.Type, problem: Problem) -> Reach:
    space, (one, other), translator = problem.space, problem.outcomes, problem.translators[-1]

    def is_alike(a: SymbolicQuestion, b: SymbolicQuestion) -> Term:
        if (a.matter, len(a.subject), a.options is None) != (
            b.matter,
            len(b.subject),
            b.options is None,
        ):
            return False
        subjects = map(space.equal, a.subject, b.subject)
        alike = space.all(b.is_asked, space.equal(a.text, b.text), *subjects)
        options = functools.partial(translator.equal, ir.list_of(a.type), a.options, b.options)
        return space.all(alike, translator.under(space.all(a.is_asked, alike), options, True))

    def differs() -> Term:
        unmatched = (
            space.unless(a.is_asked, space.any(*(is_alike(a, b) for b in theirs)))
            for own, theirs in ((one.questions, other.questions), (other.questions, one.questions))
            for a in own
        )
        value = space.negation(translator.equal(type, one.value, other.value))
        are_sound = space.negation(space.any(one.faults, other.faults))
        only_one_faults = space.negation(space.equal(one.faults, other.faults))
        return space.any(only_one_faults, space.all(are_sound, space.any(value, *unmatched)))

    happens, is_cut = translator.compared(differs)
    return Reach(happens, space.any(is_cut, one.is_cut, other.is_cut))


def _questions(case: ProofCase, side: int) -> set[tuple[str, str, object]]:
    return {(x.definition, x.text, x.options) for x, _ in case.rulings[side]}


def _differs(case: ProofCase) -> bool:
    one, other = case.outcomes
    if any(each.fault and not each.cause for each in case.outcomes):
        return False
    if one.fault or other.fault:
        return one.fault != other.fault
    return one.value != other.value or _questions(case, 0) != _questions(case, 1)
