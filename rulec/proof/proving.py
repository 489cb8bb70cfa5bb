"""Judges all the claims about one version, or about two: by the solver, and then by games."""

from __future__ import annotations

from collections.abc import Sequence
from concurrent.futures import Executor

from attrs import astuple

from rulec.compiler import CompiledRules
from rulec.engine.moments import Moment
from rulec.parallel import Progress, in_order
from rulec.proof import one_version, subjects
from rulec.proof.claims import Judged
from rulec.proof.partings import with_partings
from rulec.proof.same_definitions import DefinitionJudge
from rulec.proof.same_rules import RuleJudge
from rulec.proof.sightings import Hunt
from rulec.proof.solving.cases import Bench
from rulec.proof.solving.induction import invariants_of
from rulec.proof.solving.rehearsal import program_of
from rulec.proof.symbolic.solver import remembered
from rulec.proof.symbolic.when_rules import when_rules


def _silently(*_: object) -> None:
    pass


def judge_one(
    rules: CompiledRules, executor: Executor | None = None, progress: Progress = _silently
) -> list[Judged]:
    inducing = executor and executor.submit(invariants_of, rules)
    progress("Proving each definition", 0, 1)
    judged, hunt = one_version.opened_claims(rules), Hunt(rules)
    progress("Playing made-up games", 0, 1)
    hunt.play_as_usual(judged)
    progress("Finding what always holds", 0, 1)
    known = inducing.result() if inducing else invariants_of(rules)
    progress("Proving each step", 0, 1)
    pending = [
        each
        for each in judged
        if each.claim.verdict != "proved"
        and (
            each.claim.is_of_a_mistake or (each.claim.kind == "gap" and not hunt.has_reached(each))
        )
    ]
    # Two parts, whatever the cores, so that every machine asks the solver the same questions.
    parts = pending[::2], pending[1::2]
    results = in_order(executor, one_version.settled_in_play, ((rules, known, x) for x in parts))
    settled = {each.site: each for part in results for each in part}
    judged = [settled.get(each.site, each) for each in judged]
    progress("Steering games toward the cases", 0, 1)
    hunt.steer(judged, executor)
    every = when_rules(program_of(rules)).values()
    idle = (x for x in every if not any(each.origin in hunt.fired for each in x.handler.body))
    return [*hunt.told(judged), *one_version.idle_rules(rules, known, idle)]


def judge_two(
    one: CompiledRules,
    other: CompiledRules,
    executor: Executor | None = None,
    progress: Progress = _silently,
) -> list[Judged]:
    versions = one, other
    progress("Comparing each rule", 0, 1)
    judged = compared(one, other)
    progress("Playing made-up games", 0, 1)
    judged = with_partings(versions, judged)
    judge = RuleJudge([*map(program_of, versions)], Bench(versions))
    ids = {each.site.id for each in judged if each.is_open}
    if shared := {each for each in ids if len(judge.sides_with(each)) == 2}:
        progress("Finding what always holds", 0, 1)
        known = [*in_order(executor, invariants_of, ((each,) for each in versions))]
        judged = [judge.in_play(x, known) if x.site.id in shared else x for x in judged]
        # A case that the invariants allow is one that a game is likelier to come to.
        left = (
            x.site.id for x in judged if x.is_open and x.site.id in shared and x.claim.is_rewritten
        )
        again = with_partings(versions, [judge.judged(each, known[1]) for each in left])
        reached = {each.site: each for each in again if each.claim.reached}
        judged = [reached.get(each.site, each) for each in judged]
    new = (y for x, y in when_rules(program_of(other)).items() if x in ids - shared)
    return [*judged, *one_version.idle_rules(other, (), new)]


def compared(one: CompiledRules, other: CompiledRules, only_proofs: bool = False) -> list[Judged]:
    """Compares, in any state, each definition that both have and each `when` rule that either has.

    With `only_proofs`, any other verdict is unknown.
    """

    def work() -> list[Judged]:
        programs = [program_of(one), program_of(other)]
        bench, shared = None if only_proofs else Bench([one, other]), one.ruleset.definition
        definitions, rules = DefinitionJudge(programs, bench), RuleJudge(programs, bench)
        ids = (each.id for each in subjects.written(other.ruleset) if each.id in shared)
        return [*map(definitions.judged, ids), *map(rules.judged, rules.ids)]

    return remembered((astuple(one.texts), astuple(other.texts), "sameness", only_proofs), work)


def goals_between(one: CompiledRules, other: CompiledRules) -> list[Moment]:
    """Gives the solver's cases in which two versions differ, those of what is rewritten first."""
    judged = sorted(compared(one, other), key=lambda each: not each.claim.is_rewritten)
    return [each.goal for each in judged if each.goal]


def sought_mistakes(rules: CompiledRules, suspects: Sequence[Judged]) -> list[Judged]:
    """Looks for the games that `one_version.likely_mistakes` points to."""
    if not suspects:
        return []
    hunt = Hunt(rules)
    hunt.play_as_usual(suspects)
    hunt.steer(suspects)
    return hunt.told(suspects)
