"""Puts into words what each of two versions made of the same entry."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rulec import ir
from rulec.checking.violations import runtime_error
from rulec.engine.codec import identity_only
from rulec.engine.display import compact
from rulec.engine.facts import Ruling
from rulec.engine.run import Refused, RulesFault, Run
from rulec.engine.trace import Evaluation, Step
from rulec.english import capitalised
from rulec.explain.adjustments import adjustment_sum
from rulec.telling.phrasebook import Phrasebook
from rulec.telling.stories import result_of

Sides = Sequence[list[str]]
"""Some lines for each version."""

_MOST_LINES = 3
_MOST_ROWS = 2


class Response(NamedTuple):
    """What one version's `run` made of one entry, and of the automatic steps after it."""

    run: Run
    breakdown: str
    refusal: Refused | None
    rulings: Sequence[Ruling]
    steps: Sequence[Step]

    @property
    def said(self) -> list[str]:
        return [each.text for step in self.steps for each in step.announcements]

    @property
    def evaluations(self) -> Iterator[Evaluation]:
        return (each for step in self.steps for each in step.all_evaluations())


def side_by_side(*parts: Sides) -> Sides:
    return [[line for part in parts for line in part[side][:_MOST_LINES]] for side in (0, 1)]


def stops(one: Response, other: Response) -> Sides:
    """Describes a step at which only one version asks the dealer, refuses or breaks down."""
    return side_by_side([list(_stop(one, other)), list(_stop(other, one))])


def roots(one: Response, other: Response) -> list[tuple[Evaluation, Evaluation]]:
    """The values that differ although all that they rest on is the same."""
    ours, theirs = ({(r.name, r.subject): r for r in each.evaluations} for each in (one, other))
    differing = {
        key: (evaluation, theirs[key])
        for key, evaluation in ours.items()
        if key in theirs and evaluation.value != theirs[key].value
    }
    return [
        pair
        for pair in differing.values()
        if not any((each.name, each.subject) in differing for each in pair[0].because)
    ]


def causes(one: Response, other: Response) -> Sides:
    pairs = roots(one, other)
    return [
        [_sentence(response.run.ruleset, pair[side]) for pair in pairs]
        for side, response in enumerate((one, other))
    ]


def differing_rows(one: Run, other: Run) -> tuple[Sides, Sequence[list[Step]]]:
    """Finds the rows that differ, with each version's traces of their reports."""
    lines: Sides = [[], []]
    traces: Sequence[list[Step]] = [[], []]
    for name, columns in shared_reports(one.ruleset, other.ruleset).items():
        sides = [_rows(run, name, columns) for run in (one, other)]
        if sides[0] != sides[1]:
            title = one.ruleset.report[name].title
            for side, (run, rows) in enumerate(zip((one, other), unshared(*sides), strict=True)):
                lines[side].extend(
                    f"{title}: {row}" for row in rows[:_MOST_ROWS] or ["no such row"]
                )
                traces[side].append(run.tracer.step)
    return lines, traces


def shared_reports(one: ir.Ruleset, other: ir.Ruleset) -> dict[str, list[str]]:
    """The columns that both versions have, by report."""
    theirs = {(report.name, each.name) for report in other.reports for each in report.columns}
    return {
        report.name: columns
        for report in one.reports
        if (columns := [each.name for each in report.columns if (report.name, each.name) in theirs])
    }


def unshared(one: Sequence[str], other: Sequence[str]) -> Sides:
    """The lines that only one side has; if only the order differs, those out of place."""
    own, others = Counter(one) - Counter(other), Counter(other) - Counter(one)
    if own or others:
        return [list(own), list(others)]
    moved = [pair for pair in zip(one, other, strict=True) if pair[0] != pair[1]]
    return [[line for line, _ in moved], [line for _, line in moved]]


def _stop(own: Response, other: Response) -> Iterator[str]:
    if own.breakdown:
        yield own.breakdown
    elif own.refusal:
        yield f"Refuses the entry: {own.refusal.reason}"
    elif len(own.rulings) > len(other.rulings):
        shared = {each.question for each in other.rulings}
        extra = next((each for each in own.rulings if each.question not in shared), own.rulings[-1])
        yield f"Asks the dealer under clause {extra.clause}: {extra.question}"
    else:
        yield "Needs no ruling there." if other.rulings[len(own.rulings) :] else "Takes the entry."
        yield from list(dict.fromkeys(_decisions(own, other.rulings))) or own.said[-2:]


def _decisions(own: Response, asked: Sequence[Ruling]) -> Iterator[str]:
    """What this version's rules say of the matters that only the other left to the dealer."""
    theirs, ours = (
        [(each.definition, identity_only(each.subject)) for each in group]
        for group in (asked, own.rulings)
    )
    names = {name for name, _ in theirs} & own.run.ruleset.definition.keys()
    for evaluation in own.evaluations:
        if evaluation.name in names:
            subject = own.run.tracer.encode_subject(evaluation.name, evaluation.subject)
            if (
                matter := (evaluation.name, identity_only(subject))
            ) in theirs and matter not in ours:
                yield _sentence(own.run.ruleset, evaluation)


def _sentence(ruleset: ir.Ruleset, evaluation: Evaluation) -> str:
    book, name, subject = Phrasebook(ruleset), evaluation.name, evaluation.subject
    if evaluation.is_cell:
        table = next(
            x for x in ruleset.tables if any(y.origin == evaluation.origin for y in x.rows)
        )
        column = next(each for each in table.columns if each.name == name)
        attribute, parameters = book.of_part(column, [x.name for x in table.keys]), table.keys
    else:
        attribute, parameters = (
            book.of_definition(ruleset.definition[name]),
            ruleset.definition[name].parameters,
        )
    owners = [book.value(x.type, y) for x, y in zip(parameters, subject, strict=True)]
    said = capitalised(result_of(book, attribute, owners, evaluation.value, evaluation.value).claim)
    if evaluation.adjustments:
        return f"{said}: {adjustment_sum(evaluation)}."
    return f"{said} (clause {evaluation.origin.citation})." if evaluation.origin else f"{said}."


def _rows(run: Run, name: str, columns: Sequence[str]) -> list[str]:
    try:
        rows = run.report(name)
    except RulesFault as fault:
        return [runtime_error(fault).message]
    return [
        ", ".join(f"{name} {compact(row[name])}" for name in columns if row[name] is not None)
        for row in rows
    ]
