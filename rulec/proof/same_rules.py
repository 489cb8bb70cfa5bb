"""Whether a `when` rule is the same in two versions: in all that it changes, says and refuses.

The two are run from one state, at the point where the rule begins. A rule that only one version has
is compared with doing nothing.
"""

from __future__ import annotations

import functools
from collections.abc import Iterator, Sequence
from typing import cast

from attrs import evolve

from rulec import ir
from rulec.engine.moments import Aftermath
from rulec.english import capitalised, joined
from rulec.lowering import Program
from rulec.proof import differences, subjects
from rulec.proof.claims import Judged
from rulec.proof.in_play import Callers
from rulec.proof.solving import roots
from rulec.proof.solving.cases import Bench, ProofCase
from rulec.proof.solving.invariants import Invariant
from rulec.proof.solving.problem import Problem, ProofTask
from rulec.proof.solving.regions import with_region
from rulec.proof.solving.search import Search
from rulec.proof.symbolic import lists
from rulec.proof.symbolic.content import actions_in, logic_of, rule_shape
from rulec.proof.symbolic.execution import Reach, Site, SymbolicOutcome
from rulec.proof.symbolic.space import Address
from rulec.proof.symbolic.steps import StepTranslator
from rulec.proof.symbolic.store import Store
from rulec.proof.symbolic.terms import Inexpressible, Term
from rulec.proof.symbolic.values import Symbolic
from rulec.proof.symbolic.when_rules import WhenRule, when_rules
from rulec.telling.phrasebook import Phrasebook
from rulec.telling.stories import in_plain_words, of_state

_MOST_RESULTS = 3


class RuleJudge:
    """With no `bench`, it only tries to prove."""

    def __init__(self, programs: Sequence[Program], bench: Bench | None) -> None:
        self._programs, self._bench = programs, bench
        self._rules = [when_rules(each) for each in programs]
        self._footprints = [ir.Footprints(each.ruleset) for each in programs]
        self._names = differences.version_names([each.ruleset for each in programs])

    @property
    def ids(self) -> list[str]:
        return [*(self._rules[1] | self._rules[0])]

    def sides_with(self, id: str) -> list[int]:
        return [side for side, rules in enumerate(self._rules) if id in rules]

    def judged(self, id: str, known: Sequence[Invariant] = ()) -> Judged:
        """Compares from any state at all, or from those that the `known` invariants allow."""
        sides = self.sides_with(id)
        program, rule = self._programs[sides[-1]], self._rules[sides[-1]][id]
        book = Phrasebook(program.ruleset)
        shapes = {rule_shape(self._programs[x].ruleset, self._rules[x][id]) for x in sides}
        opened = subjects.of_rule(book, "same", rule).but(
            is_rewritten=len(sides) == 1 or len(shapes) == 2
        )
        if len(sides) == 2 and self._has_moved(rule):
            why = "its place among the rules for that moment has changed"
            return opened.but(why_unknown=why, is_rewritten=True)
        if len(sides) == 2 and self._logic(0, id) == self._logic(1, id):
            return opened.but(verdict="proved")
        if any(self._footprints[x].of(self._rules[x][id].handler.body).is_random for x in sides):
            return opened.but(why_unknown="it uses chance")
        bench = self._bench and self._bench.of(sides)
        root = roots.of_event(program, rule.event)
        search = Search(self._task(sides, id, root, known if root.is_in_play else ()), bench)
        holds = (
            differences.differs if len(sides) == 2 else functools.partial(self._acts, sides[0], id)
        )
        finding = search.settle(opened.claim, lambda x: x.outcome.reach(opened.site), holds)
        if len(sides) == 1 and finding.claim.verdict == "proved":
            return opened.but(
                why_unknown=f"only {self._names[sides[0]]} has it, and it does nothing"
            )
        if (case := finding.case) is None:
            return evolve(opened, claim=finding.claim)
        claim = with_region(finding) if opened.claim.is_rewritten else finding.claim
        outcome = self._told(sides, id, case)
        return subjects.with_moment(book, evolve(opened, claim=claim), case.moment, outcome)

    def in_play(self, judged: Judged, known: Sequence[Sequence[Invariant]]) -> Judged:
        """Tries to prove it the same wherever either version's games can come to it."""
        id, site = judged.site.id, judged.site
        if self._has_moved(self._rules[1][id]):
            return judged
        bare, assumed = subjects.reopened(judged), dict[str, None]()
        for sides in ([1, 0], [0, 1]):
            for root in Callers(self._programs[sides[-1]]).of(site):
                search = Search(self._task(sides, id, root, known[sides[-1]]), None)
                if (proved := search.proof(bare.claim, lambda x: x.outcome.reach(site))) is None:
                    return judged
                assumed |= dict.fromkeys(proved.assumptions)
        return bare.but(verdict="proved", assumptions=(*assumed,), is_by_induction=True)

    def _logic(self, side: int, id: str) -> object:
        body = self._rules[side][id].handler.body
        return logic_of(self._programs[side].ruleset, body, self._footprints[side])

    def _has_moved(self, rule: WhenRule) -> bool:
        """Whether other rules that both versions have now run before it."""
        shared = self._rules[0].keys() & self._rules[1].keys()
        orders = (
            [
                id
                for id, each in rules.items()
                if id in shared and each.event.name == rule.event.name
            ]
            for rules in self._rules
        )
        one, other = (set(each[: each.index(rule.id)]) for each in orders)
        return one != other

    def _task(
        self, sides: Sequence[int], id: str, root: roots.Root, known: Sequence[Invariant]
    ) -> ProofTask:
        rival = self._rules[sides[0]][id] if len(sides) == 2 else None
        prepare = functools.partial(_compare_at, id, rival)
        return ProofTask([self._programs[x] for x in sides], root, (), known, prepare=prepare)

    def _acts(self, side: int, id: str, case: ProofCase) -> bool:
        (outcome,), body = case.outcomes, self._rules[side][id].handler.body
        actions = actions_in(self._programs[side].ruleset, body, self._footprints[side])
        has_run = any(each.origin in case.fired for each in body)
        is_stopped = outcome.cause or case.rulings[0]
        return bool(actions & case.fired or (has_run and is_stopped))

    def _told(self, sides: Sequence[int], id: str, case: ProofCase) -> str:
        for place, (side, outcome) in reversed(
            [*enumerate(zip(sides, case.outcomes, strict=True))]
        ):
            name = capitalised(self._names[side])
            if outcome.fault:
                return f"{name} breaks down: {in_plain_words(outcome.cause)}"
            if len(sides) == 2 and (question := differences.own_question(case, place)):
                return f"{name} asks the dealer: {question}"
        results = [*self._results(sides, id, case)][:_MOST_RESULTS] or ["it does something"]
        opening = "Only under" if len(sides) == 1 else "Under"
        return f"{opening} {self._names[sides[-1]]}, {'; '.join(results)}."

    def _results(self, sides: Sequence[int], id: str, case: ProofCase) -> Iterator[str]:
        nothing, book = Aftermath({}, (), ()), Phrasebook(self._programs[sides[-1]].ruleset)
        *_, was, now = nothing, *(cast(Aftermath | None, x.value) or nothing for x in case.outcomes)
        before = {x: y for each in case.outcomes for x, y in each.reads.items()}
        writes = {
            x for y in sides for x in self._footprints[y].of(self._rules[y][id].handler.body).writes
        }
        if was.refusal != now.refusal:
            yield f"it is refused: “{now.refusal}”" if now.refusal else "it is not refused"
            return
        for place in {**now.written, **was.written}:
            old, new = (each.written.get(place, before.get(place)) for each in (was, now))
            state = book.ruleset.state.get(place[0])
            is_told = place[0] == ir.PHASE or (state and bool(state.key) == bool(place[1]))
            if old != new and place[0] in writes and is_told:
                yield of_state(book, place, old, new).contrast
        for opening, own, other in (("says", now, was), ("does not say", was, now)):
            if said := [f"“{each}”" for each in own.said if each not in other.said]:
                yield f"it {opening} {joined(said[-_MOST_RESULTS:])}"


def _compare_at(id: str, rival: WhenRule | None, problem: Problem) -> None:
    own, space = problem.own, problem.space

    def on_rule(rule: WhenRule, arguments: Sequence[Symbolic]) -> None:
        if rule.id != id:
            return
        if rival and rival.procedure.parameters != rule.procedure.parameters:
            raise Inexpressible("what it takes has changed")
        own.on_rule = None
        other = _run(own, rule, arguments, own.store)
        one = _run(problem.translators[0], rival, arguments, own.store)
        own.on_rule = on_rule
        problem.overflows = space.any(problem.overflows, one[1].overflows)
        own.reached(Site("same", id), *_difference(problem, one, other))

    own.on_rule = on_rule


Ending = tuple[Store, SymbolicOutcome]


def _run(
    translator: StepTranslator, rule: WhenRule | None, arguments: Sequence[Symbolic], store: Store
) -> Ending:
    def work() -> Store:
        if rule:
            translator.call(rule.procedure, arguments)
        return translator.store

    translator.hears = True
    try:
        return translator.apart(work, store)
    finally:
        translator.hears = False


def _difference(problem: Problem, one: Ending, other: Ending) -> Reach:
    space, own = problem.space, problem.own

    def is_same(id: str) -> Term:
        if one[0].version([id]) == other[0].version([id]):
            return True
        reader = next((x for x in problem.translators if id in x.ruleset.state), own)
        state = reader.ruleset.state.get(id)
        key = space.value(Address(("any key", id)), state.key) if state and state.key else None
        values = (reader.apart(lambda: reader.read(id, key), x)[0] for x, _ in (one, other))
        type = state.type if state else ir.TEXT
        return (own if id in own.ruleset.state else reader).equal(type, *values)

    def is_said_alike(part: int) -> Term:
        said = (space.finite([(x, y[part]) for x, y in each.said]) for _, each in (one, other))
        return lists.equal(own, ir.TEXT, *said)

    def rest() -> Term:
        are_same = space.all(*map(is_same, sorted({*one[0].written, *other[0].written})))
        # A refusal is one of the things said, and takes back every change.
        return space.negation(
            space.all(*map(is_said_alike, range(3)), space.any(other[1].refuses, are_same))
        )

    return differences.difference(own, one[1], other[1], rest)
