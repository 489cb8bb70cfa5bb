"""Settles claims where games come to them: at each root, in the states that invariants allow."""

from __future__ import annotations

import functools
from collections.abc import Collection, Sequence

from attrs import evolve

from rulec import ir
from rulec.lowering import Program
from rulec.proof import subjects
from rulec.proof.claims import Claim, Judged
from rulec.proof.definitions import with_case
from rulec.proof.solving import invariants
from rulec.proof.solving.cases import Bench, ProofCase
from rulec.proof.solving.invariants import Invariant
from rulec.proof.solving.problem import Problem, ProofTask
from rulec.proof.solving.roots import Root, logic_in, of_rule, roots_of
from rulec.proof.solving.search import Search
from rulec.proof.symbolic.execution import Reach, Site
from rulec.proof.symbolic.store import Store
from rulec.proof.symbolic.terms import Term
from rulec.proof.symbolic.values import Symbolic
from rulec.proof.symbolic.when_rules import may_refuse, when_rules
from rulec.telling.phrasebook import Phrasebook


class Callers:
    """Knows the roots that can come to each definition, rule and root, by its id."""

    def __init__(self, program: Program) -> None:
        ruleset, footprints = program.ruleset, ir.Footprints(program.ruleset)
        self.roots, rules = roots_of(program), when_rules(program).values()
        self.footprints = {x.id: footprints.of(logic_in(ruleset, x)) for x in self.roots}
        self._reach: dict[str, set[str]] = {}
        for root in self.roots:
            used = self.footprints[root.id]
            events = {*used.events, root.name} if root.sort == "step" else used.events
            own = (each.id for each in rules if each.event.name in events)
            self._reach[root.id] = {root.id, *used.definitions, *own}

    def of(self, site: Site) -> list[Root]:
        if site.sort == "always":
            return [each for each in self.roots if each.sort == "step"]
        return [each for each in self.roots if site.id in self._reach[each.id]]


def proved_alone(program: Program, judged: Judged) -> Claim | None:
    """Most `when` rules cannot fault in any state at all, which is quick to show."""
    rule = when_rules(program).get(judged.site.id)
    # Whether a refusal is a fault depends on the step.
    if rule is None or may_refuse(program.ruleset, rule, ir.Footprints(program.ruleset)):
        return None
    site, search = (
        Site("fault", (root := of_rule(rule)).id),
        Search(ProofTask([program], root), None),
    )
    return search.proof(judged.claim, lambda problem: problem.outcome.reach(site))


class PlayProver:
    """`watched` has the id of all that it may be asked about."""

    def __init__(
        self,
        program: Program,
        known: Sequence[Invariant],
        watched: Collection[str],
        bench: Bench | None,
    ) -> None:
        self._ruleset, self._bench = program.ruleset, bench
        self._footprints = ir.Footprints(program.ruleset)
        self._known = [(each, self._footprints.of(each.condition).reads) for each in known]
        self._callers, self._book = Callers(program), Phrasebook(program.ruleset)
        self._task = functools.partial(ProofTask, [program], watched=watched)
        self._program = program
        self._searches: dict[str, Search] = {}

    def settled(self, judged: Judged) -> Judged:
        """A definition that no root comes to keeps the verdict that it has."""
        site, callers = judged.site, self._roots_for(judged.site)
        if not callers and site.sort != "always" and site.id in self._ruleset.definition:
            return judged
        bare = subjects.reopened(judged).claim
        if proved := proved_alone(self._program, judged):
            return Judged(proved, site)
        found = list[Claim]()
        for root in callers:
            breaks = functools.partial(self._breaks, site)
            claim, case, _, _ = self._search(root).settle(bare, breaks, lambda x: site in x.sighted)
            if case:
                shown = with_case(
                    self._book, evolve(judged, claim=claim), self._trimmed(site, root, case)
                )
                # The definition's own case is the plainer, and for a gap it misleads nobody.
                return evolve(judged, goal=shown.goal) if site.sort == "gap" else shown
            found.append(claim)
        if unknown := [each for each in found if each.verdict != "proved"]:
            return judged if site.sort == "gap" else Judged(unknown[0], site)
        assumed = tuple(dict.fromkeys(x for each in found for x in each.assumptions))
        proved = evolve(bare, verdict="proved", assumptions=assumed, is_by_induction=True)
        return Judged(proved, site)

    def _trimmed(self, site: Site, root: Root, case: ProofCase) -> ProofCase:
        """Leaves out of an `always` claim's case the state that only an invariant called for."""
        if site.sort != "always":
            return case
        read = (
            self._footprints.of(self._check(site.id)).reads
            | self._callers.footprints[root.id].reads
        )
        state = {x: y for x, y in case.moment.state.items() if x[0] in (ir.PHASE, *read)}
        return case._replace(moment=case.moment._replace(state=state))

    def rules_out(self, judged: Judged) -> bool:
        """Whether it can prove that no game comes to a claim's site."""
        breaks = functools.partial(self._breaks, judged.site)
        return all(
            self._search(x).proof(judged.claim, breaks) for x in self._roots_for(judged.site)
        )

    def _search(self, root: Root) -> Search:
        if root.id not in self._searches:
            used = self._callers.footprints[root.id]
            states = used.reads | used.writes | self._footprints.of(root.conditions).reads
            # What is known of other states only slows the solver. But a check may read any.
            known = [x for x, y in self._known if root.sort == "step" or not y or y & states]
            task = self._task(root=root, invariants=known)
            self._searches[root.id] = Search(task, self._bench)
        return self._searches[root.id]

    def _roots_for(self, site: Site) -> list[Root]:
        """No step breaks an `always` that the invariants spell out."""
        if site.sort == "always":
            check = self._check(site.id)
            phases = set(check.phases or (*self._ruleset.phases, ir.GAME_OVER))
            known = [each.condition for each, _ in self._known if phases <= each.phases]
            if all(each in known for each in ir.conjuncts(check.condition)):
                return []
        return self._callers.of(site)

    def _check(self, name: str) -> ir.Property:
        return next(each for each in self._ruleset.properties if each.name == name)

    def _breaks(self, site: Site, problem: Problem) -> Reach:
        if site.sort != "always":
            return problem.outcome.reach(site)
        space, exact, check = problem.space, problem.exact, self._check(site.id)

        def is_due(store: Store) -> Term:
            return (
                not check.phases or exact.apart(lambda: exact.is_in_phase(check.phases), store)[0]
            )

        is_judged = space.all(is_due(problem.store), not check.remembered or is_due(Store()))
        if is_judged is False or not self._may_end_in(problem.root, check):
            return Reach(False, False)
        names: dict[str, Symbolic] = {}
        _, before = exact.apart(
            lambda: [names.update({x.name: exact.value(x.value, names)}) for x in check.remembered]
        )
        holds, after = exact.apart(lambda: exact.test(check.condition, names), problem.store)
        fails = space.any(space.negation(holds), before.faults, after.faults)
        if not check.remembered:
            # It held after the entry before. Where there may have been none, the start decides.
            held, began = (
                invariants.holds(exact, check.condition, Store(x), {}) for x in (False, True)
            )
            is_known = space.implies(exact.is_in_phase([self._ruleset.opening]), began)
            fails = space.all(fails, space.implies(space.all(is_due(Store()), is_known), held))
        is_cut = space.any(problem.outcome.is_cut, before.is_cut, after.is_cut)
        return Reach(space.all(problem.is_played, is_judged, fails), is_cut)

    def _may_end_in(self, step: Root, check: ir.Property) -> bool:
        sources = self._ruleset.input[step.name].phases
        ends = {*sources, *self._callers.footprints[step.id].goes_to}
        return not (sources and check.phases) or bool(ends & {*check.phases})
