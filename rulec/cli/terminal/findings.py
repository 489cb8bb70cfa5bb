"""Prints what a test, a comparison or a simulation found, for people."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from rulec import ir
from rulec.cli.terminal import console
from rulec.english import counted, listed
from rulec.files import command_line
from rulec.proof.claims import Claim
from rulec.proof.wording import sameness
from rulec.simulation import formatting
from rulec.simulation.results import Distribution, Figure, GapCount, Share, Simulation
from rulec.telling.changes import ChangeTeller

if TYPE_CHECKING:
    from rulec.checking.report import TestReport
    from rulec.comparison.compare import Comparison
    from rulec.comparison.shifts import ShiftedStatistic, ShiftRow, ShiftSummary


_MOST_GROUPS = 8
_MOST_RULES = 15
_WIDTH = 100


def print_simulation(result: Simulation) -> None:
    games = counted(result.games, "game")
    console.result(f"{result.ruleset}@{result.version}: {games}, seed {result.seed}")
    statistics = [each for each in result.statistics if each.rows]
    if not result.statistics:
        console.result("Every game finished. Declare a `statistic` in the rules to count more.")
    grouped = (each for each in statistics if each.is_grouped)
    for _, alike in itertools.groupby(grouped, lambda s: sorted(map(_group, s.rows))):
        columns = list(alike)
        cells = [{_group(row): formatting.with_margin(row) for row in s.rows} for s in columns]
        rows = ([group, *(each[group] for each in cells)] for group in cells[0])
        print_table(["", *(each.name for each in columns)], rows)
    print_table(
        ["", "share", "95% interval"],
        (
            [name, formatting.estimate(row), formatting.span(row.interval, True)]
            for name, row in result.ungrouped(Share)
        ),
    )
    print_table(
        ["", "mean", "least", "median", "95%", "99%", "most"],
        (
            [name, formatting.with_margin(row), *formatting.spread(row).values()]
            for name, row in result.ungrouped(Distribution)
        ),
    )
    if never := [each.name for each in result.statistics if not each.rows]:
        console.result(f"\nNo game gave a value for: {'; '.join(never)}.")
    print_gaps(result.gaps, result.games)
    if statistics:
        more = " The columns 95% and 99% are enough that often."
        console.result(f"\n± is a 95% interval.{more if result.ungrouped(Distribution) else ''}")


def print_test(report: TestReport, spec: str, in_full: bool) -> None:
    ruleset, coverage = report.rules.ruleset, report.coverage
    name, examples = str(report.rules), len(ruleset.examples)
    console.result(f"{name}, seed {report.seed}")
    console.result(f"Examples: {examples - report.failed_examples} of {examples} pass.")
    console.result(
        f"Games: {report.games:,} played, {report.finished:,} to the end, "
        f"{report.replayed:,} replayed and undone."
    )
    if report.simulated:
        console.result(f"Simulated: {report.simulated:,} more, for faults and the properties.")
    if report.secrets_varied and all(each.check != "leak" for each in report.failed):
        times = counted(report.secrets_varied, "time")
        console.result(
            f"Secrets: changed {times} behind a side's back, and its view stayed the same."
        )
    if report.games:
        print_table(["Properties", "games"], (_property(report, x) for x in ruleset.properties))
    print_gaps(report.gaps.counts(ruleset), report.games)
    clauses, rules = len(coverage.clauses), len(coverage.rules)
    console.result(
        f"\nCoverage: {clauses - len(coverage.silent_clauses)} of {clauses} clauses and "
        f"{rules - len(coverage.never_fired)} of {rules} cases and statements fired, "
        f"{len(coverage.only_in_examples)} of them only in examples."
    )
    if coverage.silent_clauses:
        console.result(f"Clauses that never fired: {', '.join(coverage.silent_clauses)}")
    _print_rules("Never fired:", coverage.never_fired, in_full)
    _print_rules("Only in examples:", coverage.only_in_examples if in_full else (), in_full)
    for place, failure in enumerate(report.failures):
        console.result(f"\n{failure}")
        if path := report.files.get(place):
            console.result(
                f"Run it again with: {command_line('rulec', 'play', spec, path.as_posix())}"
            )
    verdict = "passes." if report.passed else f"FAILS: {counted(len(report.failed), 'failure')}."
    console.result(f"\n{name} {verdict}")


def print_comparison(comparison: Comparison, names: Sequence[str], claims: Sequence[Claim]) -> None:
    witness, shift = comparison.witness, comparison.shift
    console.result(f"A is {names[0]}, B is {names[1]}; seed {comparison.seed}")
    changed = ", ".join(comparison.changed_clauses) or "none"
    console.result(f"Clauses whose rules are written differently: {changed}")
    told = ChangeTeller(comparison.versions[0].ruleset, comparison.versions[1].ruleset).changes()
    for change in told[:_MOST_RULES]:
        console.result(f"  In B: {change.text}")
    console.result("".join(f"{each}\n" for each in sameness(claims) if claims))
    if witness:
        titles = {c.id: c.title for rules in comparison.versions for c in rules.ruleset.clauses}
        under = listed((f'clause {each} "{titles[each]}"' for each in witness.clauses), "and")
        how = "differ only in their wording" if witness.sort == "wording" else "differ"
        console.result(f"The versions {how}{f' under {under}' if under else ''}.")
        console.result("\n".join(("This game shows it:", *witness.story)) if witness.story else "")
        for name, lines in zip(names, witness.outcomes, strict=True):
            console.result(
                "\n      ".join((f"Then, under {name}:", *(lines or ["Nothing is said."])))
            )
    elif comparison.differs:
        console.result(
            f"The versions agree on the same entries in {counted(comparison.searched, 'game')}, "
            "but they differ in their odds, strategies, generators or statistics."
        )
    else:
        games = comparison.searched + (shift.games if shift else 0)
        console.result(
            f"Found no difference in {counted(games, 'game')}, "
            f"{comparison.searched:,} of them compared entry by entry."
        )
    if shift is None:
        console.result(f"\nThe shift in outcomes is not measured. {comparison.why_no_shift}")
    else:
        _print_shift(shift)


def _print_shift(shift: ShiftSummary) -> None:
    games = counted(shift.games, "game")
    console.result(f"\nOn the same cards and dice, {shift.games_changed:,} of {games} change.")
    if shift.games < shift.budget:
        console.result(f"That was enough to tell, within a budget of {shift.budget:,}.")
    wide = [x for x in shift.statistics if len(x.rows) > _MOST_GROUPS and x.sort == "share"]
    for _, alike in itertools.groupby(wide, lambda each: {row.group for row in each.rows}):
        _print_odds(list(alike))
    moved = [(x, row) for x in shift.statistics for row in x.rows if row.games_changed]
    print_table(
        ["", "A", "B", "shift", "95% interval", ""],
        (
            [
                ": ".join(filter(None, (statistic.name, row.group))),
                *(formatting.amount(each, is_share) for each in (row.a, row.b)),
                formatting.amount(row.shift, is_share, "+"),
                formatting.span(row.interval, is_share, "+"),
                "*" if row.is_clear else "",
            ]
            for statistic, row in moved
            for is_share in [statistic.sort == "share"]
            if len(statistic.rows) <= _MOST_GROUPS or row.is_clear
        ),
    )
    if hidden := sum(len(s.rows) > _MOST_GROUPS and not row.is_clear for s, row in moved):
        console.result(f"{hidden} more move too little to tell; `--json` lists them all.")
    if any(row.is_clear for _, row in moved):
        console.result("* More than chance, even allowing for the number of figures looked at.")
    if shift.verdict:
        console.result(f"\n{shift.verdict}")


def _print_odds(statistics: Sequence[ShiftedStatistic]) -> None:
    """Prints the odds under A and B, for each of many groups.

    The margin is the wider of the two.
    """

    def cell(row: ShiftRow) -> str:
        ends = (
            (x, end)
            for x, y in ((row.a, row.a_interval), (row.b, row.b_interval))
            for end in y or ()
        )
        margin = max(abs(end - middle) for middle, end in ends)
        return f"{row.a:.1%} → {row.b:.1%} ±{margin * 100:.1f}"

    cells = [{row.group: cell(row) for row in each.rows} for each in statistics]
    rows = ([group or "", *(each[group] for each in cells)] for group in cells[0])
    print_table(["A → B", *(each.name for each in statistics)], rows)


def _property(report: TestReport, claim: ir.Property) -> list[str]:
    where = report.elsewhere.get(claim.name)
    words = f"{claim.origin.clause:<6} {claim.sort:<9} {claim.name}"
    return [f"{words} (reached by {where})" if where else words, f"{report.met[claim.name]:,}"]


def _print_rules(heading: str, origins: Sequence[ir.Origin], in_full: bool) -> None:
    shown = origins if in_full else origins[:_MOST_RULES]
    if shown:
        console.result(heading)
    for each in shown:
        line = f"  {each.clause:<6} {Path(each.path).name}:{each.line}  {each.words}"
        console.result(line if in_full or len(line) <= _WIDTH else f"{line[: _WIDTH - 1]}…")
    if len(shown) < len(origins):
        console.result(f"  and {len(origins) - len(shown)} more; `--coverage` lists them all.")


def print_gaps(gaps: Sequence[GapCount], games: int) -> None:
    print_table(
        ["Gaps that ask the dealer", "questions", "games", "share"],
        (
            [
                f"{gap.clause:<6} the {gap.definition}",
                f"{gap.questions:,}",
                f"{gap.games:,}",
                formatting.amount(gap.games / games, True),
            ]
            for gap in gaps
            if games
        ),
    )


def print_table(heading: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Words in the first column and figures in the others. With no rows, nothing."""
    lines = [heading, *rows]
    if len(lines) == 1:
        return
    first, *widths = (max(map(len, column)) for column in zip(*lines, strict=True))
    console.result()
    for label, *cells in lines:
        console.result("  ".join((label.ljust(first), *map(str.rjust, cells, widths))).rstrip())


def _group(row: Figure) -> str:
    return row.group or ""
