"""`python -m tests.mutation.proofs RULESET`: no mutant that the tests catch is proved the same."""

import contextlib
import gc
import itertools
from collections import Counter

import click

from rulec import compiler, ir
from rulec.checking.plans import series_of_plans
from rulec.comparison.lockstep import Lockstep
from rulec.diagnostics import RulesError
from rulec.proof.same_definitions import DefinitionJudge
from rulec.proof.same_rules import RuleJudge
from rulec.proof.solving.induction import invariants_of
from rulec.proof.solving.rehearsal import program_of
from tests.mutation.judging import SURVIVED, Bench

_RULES = "when", "procedure"


def verdicts(rules, games, every=1, of_rules=False):
    """Each mutant of a definition or a rule, whether that is proved the same, and whether a test
    or a game tells it apart. Only one that is proved the same is tested."""
    bench = Bench(rules, games)
    mutants = [x for x in bench.mutants if not of_rules or x.rule.node.kind in _RULES]
    for mutant in mutants[::every]:
        with contextlib.suppress(RulesError):
            if (swap := bench._rechecker.swap(mutant)) is None:
                continue
            mutated = compiler.RewrittenRules(rules, swap.made_in(rules.ruleset))
            programs = [program_of(rules), program_of(mutated)]
            if isinstance(swap.old, ir.Definition):
                is_same = (
                    DefinitionJudge(programs, None).judged(swap.old.id).claim.verdict == "proved"
                )
                yield mutant, is_same, is_same and bench.verdict(mutant) != SURVIVED
            elif mutant.rule.node.kind in _RULES:
                is_same = _rules_are_the_same(rules, RuleJudge(programs, None))
                yield mutant, is_same, is_same and _parts_in_a_game(rules, mutated, games)


def _rules_are_the_same(rules, judge):
    """Where all is the same in the original's games, those are the mutant's games too. So its
    invariants serve for both, which saves finding them for each mutant."""
    for each in map(judge.judged, judge.ids):
        if each.is_open and len(judge.sides_with(each.site.id)) == 2:
            each = judge.in_play(each, [invariants_of(rules)] * 2)
        if each.is_open:
            return False
    return True


def _parts_in_a_game(rules, mutated, games):
    plans = itertools.islice(series_of_plans(rules, 0), games)
    return any(Lockstep([rules, mutated], each, 0).play() for each in plans)


@click.command()
@click.argument("ruleset")
@click.option("--games", default=2, help="Games for each mutant that is proved the same.")
@click.option("--every", default=1, help="Take only every so many mutants.")
@click.option("--rules", "of_rules", is_flag=True, help="Leave the definitions out.")
def main(ruleset, games, every, of_rules):
    gc.set_threshold(200_000, 20, 20)
    counts = Counter()
    for mutant, is_same, is_caught in verdicts(compiler.load(ruleset), games, every, of_rules):
        counts.update(mutants=1, same=is_same, caught=is_caught)
        if is_same:
            click.echo(f"{'CAUGHT' if is_caught else 'same':7} {mutant}")
    click.echo(
        "{mutants} mutants, {same} proved the same, {caught} of those caught.".format_map(counts)
    )
    raise SystemExit(counts["caught"] > 0)


if __name__ == "__main__":
    main()
