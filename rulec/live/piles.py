"""The piles on the board, which a typed digit picks."""

from __future__ import annotations

from rulec.engine.display import cell
from rulec.engine.facts import Fact
from rulec.engine.run import Run
from rulec.entries.completion import RowCompleter
from rulec.entries.reader import EntryReader
from rulec.entries.slots import values_of
from rulec.serialise import texts_of


def pile_labels(run: Run) -> list[str]:
    shown = {each.name for each in run.reports}
    return [
        cell(row[dict(widget.roles)["label"]])
        for widget in run.ruleset.widgets
        if widget.form == "piles" and widget.report in shown
        if not widget.phases or run.machine.phase in widget.phases
        for row in run.report(widget.report)
    ]


def reader_for(run: Run, fact: Fact, completer: RowCompleter | None) -> EntryReader:
    """Makes a reader for correcting an entry, in which a digit picks among that entry's piles.

    Those are the ones that have its own, or else that were on the board when it was made.
    """
    piles: list[str] = []
    if any(each.form == "piles" for each in run.ruleset.widgets):
        first = next(texts_of(values_of(run.ruleset, fact)), "")
        own = EntryReader(run, completer).known_text(first)
        for step, twin in zip([*run.steps, None], run.retraced(), strict=True):
            labels = pile_labels(twin)
            if own in labels or (own is None and step and step.fact == fact):
                piles = labels
                break
    return EntryReader(run, completer, piles)
