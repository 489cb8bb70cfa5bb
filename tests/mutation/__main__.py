"""`python -m tests.mutation RULESET`: the share of a ruleset's mutants that its tests catch."""

import gc
from collections import Counter, defaultdict
from pathlib import Path

import click

import rulec
from rulec import compiler
from tests.mutation.judging import BY_EXAMPLE, BY_PROPERTY, INVALID, SURVIVED, Bench


@click.command()
@click.argument("ruleset")
@click.option(
    "--games",
    default=2,
    type=click.IntRange(0),
    help="Games for each mutant of play that passes the examples.",
)
@click.option(
    "--survivors",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Keep the survivors in this file. If it exists, try only those.",
)
def main(ruleset, games, survivors):
    """Lists the mutants of RULESET that no example or property catches, then the figures."""
    try:
        bench = Bench(compiler.load(ruleset), games)
    except rulec.RulecError as error:
        click.echo(error, err=True)
        raise SystemExit(1) from None
    gc.freeze()  # Or each collection walks the whole syntax tree and IR.
    mutants = bench.mutants
    if survivors and survivors.exists():
        names = set(survivors.read_text(encoding="utf-8").splitlines())
        mutants = [each for each in mutants if each.name in names]
    verdicts = []
    for mutant in mutants:
        verdicts.append((mutant, verdict := bench.verdict(mutant)))
        if verdict == SURVIVED:
            click.echo(f"{mutant.purpose:9} {mutant}")
    if survivors:
        names = (f"{mutant.name}\n" for mutant, verdict in verdicts if verdict == SURVIVED)
        survivors.write_text("".join(names), encoding="utf-8")
    click.echo("\n".join(figures(verdicts)))


def figures(verdicts):
    yield f"\n{'':20}{'mutants':>8}{'examples':>10}{'properties':>12}{'survive':>9}{'caught':>8}"
    for group_of in (lambda m: m.edit.operator, lambda m: m.purpose, lambda m: "all"):
        groups = defaultdict(Counter)
        for mutant, verdict in verdicts:
            if verdict != INVALID:
                groups[group_of(mutant)][verdict] += 1
        for name, count in sorted(groups.items()):
            total, left = count.total(), count[SURVIVED]
            caught = f"{count[BY_EXAMPLE]:10}{count[BY_PROPERTY]:12}"
            yield f"{name:20}{total:8}{caught}{left:9}{1 - left / total:8.1%}"
        yield ""
    yield f"{sum(verdict == INVALID for _, verdict in verdicts)} more do not compile."


if __name__ == "__main__":
    main()
