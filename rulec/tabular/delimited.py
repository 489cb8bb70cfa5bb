"""Text with commas, semicolons, tabs or bars between its cells."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterator
from itertools import count

from rulec.diagnostics import problem
from rulec.tabular.grid import Grid, Line, over_limit
from rulec.tabular.headers import Headings

_DELIMITERS = ",\t;|"
_SEP_LINE = re.compile(r'"?sep=([^\n" ])"?[,;\t ]*\n', re.IGNORECASE)
_SAMPLE = 65_536
_MOST_LINES = 1_100_000  # A spreadsheet may save all of its 1,048,576 rows, empty or not.


def read_delimited(text: str, path: str, headings: Headings) -> Grid:
    if "\0" in text:
        raise problem("This is not a table.", place=path, hint="Save it as CSV or XLSX.")
    if text.count("\n") > _MOST_LINES:
        raise over_limit(path, _MOST_LINES, "lines")
    if declared := _SEP_LINE.match(text):
        # A spreadsheet hides this line, so it has no row number.
        delimiter, text = declared[1], text[declared.end() :]
    else:
        delimiter = max(_DELIMITERS, key=lambda mark: _fit(text[:_SAMPLE], mark, headings))
    return Grid.of(path, "", _lines(text, delimiter, path))


def _fit(sample: str, delimiter: str, headings: Headings) -> tuple[int, int]:
    lines = (line.split(delimiter) for line in sample.split("\n") if line.strip(_DELIMITERS))
    _, header = headings.header(enumerate(lines))
    return len(headings.named_in(header)), sample.count(delimiter)


def _lines(text: str, delimiter: str, path: str) -> Iterator[Line]:
    stream = io.StringIO(text)
    reader = csv.reader(stream, delimiter=delimiter, skipinitialspace=True, strict=True)
    is_tight = f"{delimiter} " not in text.partition("\n")[0]
    for number in count(1):
        start = stream.tell()
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error:
            cells = _loosely(text[start : stream.tell()], delimiter, f"{path}, row {number}")
        if text.find("\n", start, stream.tell() - 1) >= 0:
            _check_no_row_is_swallowed(cells, delimiter, is_tight, f"{path}, row {number}")
        yield number, cells


def _loosely(line: str, delimiter: str, place: str) -> list[str]:
    """The cells of a line whose quotes pair up but do not end a cell: `"Too Tall" Jones`."""
    line = line.removesuffix("\n")
    if "\n" in line or line.count('"') % 2:
        raise problem(_UNCLOSED, place=place, hint=_CLOSE_IT)
    try:
        return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    except csv.Error:
        raise over_limit(place, csv.field_size_limit(), "characters in a cell") from None


def _check_no_row_is_swallowed(
    cells: list[str], delimiter: str, is_tight: bool, place: str
) -> None:
    """Two stray quotes make one cell of all the rows between them."""
    # In an address, a space follows each comma.
    tight = (x.replace(f"{delimiter} ", " ") if is_tight else x for x in cells if "\n" in x)
    counts = (each.count(delimiter) for each in tight)
    if any(count >= max(2, len(cells) - 1) for count in counts):
        raise problem(_UNCLOSED, place=place, hint=_CLOSE_IT)


_UNCLOSED = 'A quotation mark (") opens a cell here and is not closed in the same row.'
_CLOSE_IT = "Close it or remove it. If the cell is meant to hold several lines, save as XLSX."
