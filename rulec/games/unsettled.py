"""Which columns of a report the rest of an unfinished game could still change."""

from __future__ import annotations

from rulec import ir
from rulec.engine.run import Run


def open_columns(run: Run, report: ir.Report) -> set[str]:
    """Finds the columns that read a state which an input of a phase still to come can write."""
    footprints = ir.Footprints(run.ruleset)
    phases, moves = {run.machine.phase}, footprints.transitions()
    while ahead := {target for source, _, target in moves if source in phases} - phases:
        phases |= ahead
    inputs = [x for x in run.ruleset.inputs if not x.can_wait and phases & {*(x.phases or phases)}]
    writes = footprints.of(tuple(each.event for each in inputs)).writes
    row = next(ir.find(report.body, ir.Give))
    loops = [each.source for each in ir.find(report.body, ir.ForEach)]
    tests = [each.condition for each in ir.find(report.body, ir.If)]
    return {
        column.name
        for column, value in zip(report.columns, row.values, strict=True)
        if footprints.of((*loops, *tests, value)).reads & writes
    }
