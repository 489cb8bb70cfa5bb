"""`python -m tests.mutation.proofs RULESET`: no mutant that the tests catch is proved the same."""

import contextlib
import gc
from collections import Counter
from types import SimpleNamespace

import click

from rulec import compiler, ir
from rulec.diagnostics import RulesError
from rulec.proof.two_versions import _Judge
from tests.mutation.judging import SURVIVED, Bench


def verdicts(rules, games, every=1):
    """Each mutant of a definition, whether that is proved the same, and whether a test catches it.

    Only one that is proved the same is tested.
    """
    bench = Bench(rules, games)
    for mutant in bench.mutants[::every]:
        with contextlib.suppress(RulesError):
            swap = bench._rechecker.swap(mutant)
            if swap and isinstance(swap.old, ir.Definition):
                mutated = SimpleNamespace(ruleset=swap.made_in(rules.ruleset))
                is_same = _Judge([rules, mutated], True).claim(swap.old.id).verdict == "proved"
                yield mutant, is_same, is_same and bench.verdict(mutant) != SURVIVED


@click.command()
@click.argument("ruleset")
@click.option("--games", default=2, help="Games for each mutant that is proved the same.")
@click.option("--every", default=1, help="Take only every so many mutants.")
def main(ruleset, games, every):
    gc.set_threshold(200_000, 20, 20)
    counts = Counter()
    for mutant, is_same, is_caught in verdicts(compiler.load(ruleset), games, every):
        counts.update(mutants=1, same=is_same, caught=is_caught)
        if is_same:
            click.echo(f"{'CAUGHT' if is_caught else 'same':7} {mutant}")
    click.echo(
        "{mutants} mutants, {same} proved the same, {caught} of those caught.".format_map(counts)
    )
    raise SystemExit(counts["caught"] > 0)


if __name__ == "__main__":
    main()
