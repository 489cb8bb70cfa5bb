"""Cells as they were saved, before any row is taken for a header, and the limits on them."""

from __future__ import annotations

from collections.abc import Collection, Iterable

from attrs import frozen

from rulec.diagnostics import RulecError, problem
from rulec.english import listed

MOST_BYTES = 32_000_000
MOST_ROWS = 200_000
MOST_CELLS = 5_000_000
UNCALCULATED = "\0"
"""Begins a cell whose formula has no result. Its address follows."""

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

    def check_calculated(self, columns: Collection[int], header: int) -> None:
        """Refuses formulas with no result in the columns that are read, below the header's row."""
        cells = [
            row[index].removeprefix(UNCALCULATED)
            for number, row in (self.lines if self.sheet else ())
            for index in columns
            if number > header and index < len(row) and row[index].startswith(UNCALCULATED)
        ]
        if cells:
            message = f"The file holds no result for the formula in {listed(cells, 'and')}."
            hint = "Open it in a spreadsheet, let it calculate, and save it again."
            raise problem(message, place=self.place, hint=hint)

    @property
    def place(self) -> str:
        return f"{self.path}, sheet {self.sheet}" if self.sheet else self.path


def over_limit(place: str, limit: int, things: str) -> RulecError:
    return problem(f"This table is over the limit of {limit:,} {things}.", place=place)
