"""Tries a version's examples and properties on each of its mutants."""

import itertools

from rulec import ir
from rulec.checking.one_game import try_plan
from rulec.checking.plans import series_of_plans
from rulec.codegen import Build
from rulec.compiler import CompiledRules
from rulec.diagnostics import RulecError, RulesError, problem
from rulec.engine.examples.running import run_example, run_examples
from rulec.versions import assemble
from tests.mutation.mutants import PLAY, mutants_of, origins_in
from tests.mutation.patching import Patcher
from tests.mutation.rechecking import Rechecker

INVALID, BY_EXAMPLE, BY_PROPERTY, SURVIVED = "invalid", "example", "property", "survived"
_SEED = 0


class Bench:
    """Each mutant meets every example that could notice it, and a mutant of play `games` games."""

    def __init__(self, rules, games):
        version = assemble(rules.texts)
        self.mutants = list(mutants_of(version, rules.ruleset))
        self._rules = rules
        self._rechecker = Rechecker(version, rules.ruleset)
        self._patcher = Patcher(rules)
        self._outcomes = run_examples(rules)
        self._plans = list(itertools.islice(series_of_plans(rules, _SEED), games))
        flaws = [each.failure for each in self._outcomes]
        flaws += [try_plan(rules, plan, replays=False).violation for plan in self._plans]
        if any(flaws):
            message = "These rules fail their tests as they stand, so every mutant would."
            raise problem(message, place=rules.name, hint="Run `rulec test` first.")

    def verdict(self, mutant):
        try:
            swap = self._rechecker.swap(mutant)
        except RulesError:
            return INVALID
        if swap is None:
            return self.verdict_from_text(mutant)
        outcomes = self._outcomes
        if isinstance(swap.old, ir.Definition | ir.Procedure):
            origins = origins_in(swap.old)
            outcomes = [each for each in outcomes if not origins.isdisjoint(each.fired)]
        elif isinstance(swap.old, ir.Report | ir.Sheet | ir.Strategy):
            outcomes = [each for each in outcomes if self._reads_output(each.example)]
        with self._patcher.patched(swap) as rules:
            return self._try(rules, mutant, outcomes)

    def _reads_output(self, example):
        ruleset = self._rules.ruleset
        called = ir.Footprints(ruleset).of(example.body).procedures
        logic = example.body, *(ruleset.procedure[each] for each in called)
        return any(ir.find(logic, ir.ExpectOutput))

    def verdict_from_text(self, mutant):
        """Takes no short cut: compiles all the mutated text."""
        try:
            rules = CompiledRules(mutant.texts(self._rules.texts))
            rules.loaded(Build.CHECKING)
        except RulesError:
            return INVALID
        return self._try(rules, mutant, self._outcomes)

    def _try(self, rules, mutant, outcomes):
        def is_elsewhere(outcome):
            return outcome.example.origin.clause != mutant.rule.clause

        for outcome in sorted(outcomes, key=is_elsewhere):
            if _fails(rules, outcome.example):
                # Neighbouring mutants tend to fall to the same example.
                self._outcomes = sorted(self._outcomes, key=lambda each: each is not outcome)
                return BY_EXAMPLE
        plans = self._plans if mutant.purpose == PLAY else []
        if any(try_plan(rules, plan, replays=False).violation for plan in plans):
            return BY_PROPERTY
        return SURVIVED


def _fails(rules, example):
    try:
        return run_example(rules, example).failure is not None
    except RulecError:  # The game cannot even start.
        return True
