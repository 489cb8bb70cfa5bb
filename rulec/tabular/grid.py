"""Cells as they were saved, before any row is taken for a header, and the limits on them."""

from __future__ import annotations

from collections.abc import Iterable

from attrs import frozen

from rulec.diagnostics import RulecError, problem

MOST_BYTES = 32_000_000
MOST_ROWS = 200_000
MOST_CELLS = 5_000_000

Line = tuple[int, list[str]]


@frozen
class Grid:
    """The rows that hold anything, with their numbers. `sheet` is empty outside a workbook."""

    path: str
    sheet: str
    lines: list[Line]

    @classmethod
    def of(cls, path: str, sheet: str, lines: Iterable[Line]) -> Grid:
        grid, cells = cls(path, sheet, []), 0
        for line in lines:
            if "".join(line[1]).strip():
                grid.lines.append(line)
                cells += len(line[1])
                if len(grid.lines) > MOST_ROWS:
                    raise over_limit(grid.place, MOST_ROWS, "rows")
                if cells > MOST_CELLS:
                    raise over_limit(grid.place, MOST_CELLS, "cells")
        return grid

    @property
    def place(self) -> str:
        return f"{self.path}, sheet {self.sheet}" if self.sheet else self.path


def over_limit(place: str, limit: int, things: str) -> RulecError:
    return problem(f"This table is over the limit of {limit:,} {things}.", place=place)
