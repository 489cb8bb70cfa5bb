"""Prints the review of a draft: what it changes, what stops it, and then the rest."""

from __future__ import annotations

import textwrap
from collections.abc import Iterable

from rulec.cli.terminal import console
from rulec.english import counted
from rulec.files import command_line
from rulec.workflow.review.findings import Finding
from rulec.workflow.review.verdict import Review

_WIDTH = 100
_MOST_SENTENCES = 8
_LAST_LINES = 6


class ReviewPrinter:
    """Is given the review each time that it has come further, and prints what is new."""

    def __init__(self, command: Iterable[str]) -> None:
        self._words = [*command]
        """How a command names the ruleset and the draft."""
        self._printed: list[Finding] | None = None

    def print(self, review: Review) -> None:
        if self._printed is None:
            self._printed = []
            _print_summary(review)
        for line in review.effects.reach:
            if self._printed:
                console.result()
            _print(line, "  ")
        heading = "What else stops it" if self._printed else "What stops it"
        self._print_findings(review, review.obstacles, heading)
        if review.is_current:
            self._print_findings(review, review.waived, "Accepted")
            self._print_findings(review, review.remarks, "Worth knowing")
            _print_cases(review)
            _print_wording(review)
            _print_games(review)

    def _print_findings(self, review: Review, findings: list[Finding], heading: str) -> None:
        assert self._printed is not None
        for place, finding in enumerate(
            x for x in findings if x not in self._printed and x.kind != "mistake"
        ):
            number = review.findings.index(finding) + 1
            if place == 0:
                console.result(f"\n{heading}")
            _print(finding.text, f"{number:>3}. ")
            for line in finding.game[-_LAST_LINES:]:
                console.result(f"     {line}")
            if finding.mend and not review.is_accepted(finding):
                _print(finding.mend, " " * 5)
            if not review.is_accepted(finding) and (commands := self._commands(finding, number)):
                console.result(f"     {commands}")
        self._printed += findings

    def _commands(self, finding: Finding, number: int) -> str:
        ways = []
        if finding.is_of_older_examples:
            ways.append(f"To do that: {command_line('rulec', 'amend', *self._words, '--examples')}")
        elif finding.passage and finding.stops and finding.kind != "words differ":
            ways.append(f"To do that: {command_line('rulec', 'amend', *self._words, '--reword')}")
        elif finding.check:
            repealing = command_line("rulec", "amend", *self._words, "--repeal", finding.check)
            ways.append(f"To repeal it: {repealing}")
        if finding.stops and finding.can_be_accepted:
            ways.append(f"To adopt it as it is, add: --accept {number}")
        return "   ".join(ways)


def _print_summary(review: Review) -> None:
    summary = review.reading.summary
    if review.draft and summary:
        console.result(f"What “{review.draft.title}” changes")
    for line in summary[:_MOST_SENTENCES]:
        _print(line, "  ")
    if more := len(summary[_MOST_SENTENCES:]):
        console.result(f"  And {counted(more, 'more change')}, which `--json` lists.")


def _print_cases(review: Review) -> None:
    if review.cases:
        console.result("\nIs this what you mean?")
    for case in review.cases:
        _print(case.text, "  · ")


def _print_wording(review: Review) -> None:
    ruleset = review.reading.after.ruleset if review.reading.after else None
    changes = [x for x in review.reading.changes if x.text_added or x.text_removed]
    changes = [
        x
        for x in changes
        if not (ruleset and x.id in ruleset.clause and ruleset.clause[x.id].standing == "machinery")
    ]
    if changes:
        console.result("\nWhat the book will say")
    for change in changes:
        for text in change.text_added or [f"This is removed: “{x}”" for x in change.text_removed]:
            _print(f"{change.id}: {text}", "  · ")


def _print_games(review: Review) -> None:
    effects, tested = review.effects, review.tested
    console.result()
    for name, found in (effects.games or {}).items():
        console.result(
            f"It would have done this to {name}:" if found else f"{name} would be the same."
        )
        for line in (*found.remarks, *map(str, found.parties)):
            _print(line, "  ")
    if isinstance(odds := effects.odds, str):
        _print(f"The odds could not be measured. {odds}")
    elif odds and odds.games_changed:
        share = f"{odds.games_changed:,} of {odds.games:,} ordinary games come out differently."
        _print(f"With the same cards and dice, {share} {odds.verdict}")
    if tested and review.reading.after and not review.failures:
        examples = len(review.reading.after.ruleset.examples)
        games = f"{tested.games} made-up games (seed {tested.seed})"
        console.result(f"{examples} examples pass, and so do {games}.")


def _print(text: str, margin: str = "") -> None:
    hanging = " " * len(margin) if margin.strip() or len(margin) > 2 else margin * 2
    console.result(
        textwrap.fill(
            text, _WIDTH, initial_indent=margin, subsequent_indent=hanging, break_on_hyphens=False
        )
    )
