"""What a slip adds to a row so that the thing itself can be picked out of a pile."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence

from rulec import ir
from rulec.engine.display import Printable, compact, entry_of, field_words, fields_of
from rulec.engine.run import Run
from rulec.runtime import Value, Values


def particulars(
    run: Run,
    report: ir.Report,
    subjects: Sequence[Values],
    rows: Sequence[Mapping[str, object]],
    video: Mapping[int, str],
) -> Iterator[tuple[int, str]]:
    """Gives each row's entry, and tells it with the fields of its record that it does not show.

    So a field that an amendment adds is on the slips unasked. `subjects` are the rows' loop items.
    """
    logic = ir.with_definitions(run.ruleset, report)
    used = {each.name for each in ir.find(logic, ir.Field)}
    counted = _counted_by(run.ruleset, report)
    for subject, row in zip(subjects, rows, strict=True):
        if (record := next(_entered(subject), None)) is None:
            yield 0, ""
            continue
        shown = " ".join(map(str, row.values()))
        told = [
            field_words(name, value)
            for name, value in (fields_of(record) or {}).items()
            if name not in row and not (value is True and name in used)
            if name not in counted
            if isinstance(value, int) or not _is_in(value, shown)
        ]
        place = video.get(number := entry_of(record) or 0)
        told += [f"entry {number}", *([f"at {place} in the video"] if place else [])]
        yield number, ", ".join(told)


def _counted_by(ruleset: ir.Ruleset, report: ir.Report) -> set[str]:
    """The fields that a slip already shows as its number of copies."""
    columns = {dict(x.roles).get("copies") for x in ruleset.widgets if x.report == report.name}
    cells = zip(report.columns, next(ir.find(report.body, ir.Give)).values, strict=True)
    logic = ir.with_definitions(ruleset, tuple(x for column, x in cells if column.name in columns))
    return {each.name for each in ir.find(logic, ir.Field)}


def _is_in(value: Printable, shown: str) -> bool:
    items = value if isinstance(value, tuple) else [value]
    return all(re.search(rf"(?<!\w){re.escape(compact(x))}(?![\w.])", shown) for x in items)


def _entered(value: Value) -> Iterator[Value]:
    """A subject that is an entered record, or else those in its own fields."""
    if entry_of(value):
        yield value
    elif isinstance(value, tuple):
        for each in value:
            yield from _entered(each)
