"""XLSX workbooks, measured before they are opened."""

from __future__ import annotations

import functools
import io
import re
import zipfile
import zlib
from collections import Counter
from typing import TYPE_CHECKING
from xml.parsers import expat

from rulec.diagnostics import RulecError, problem
from rulec.tabular.grid import MOST_CELLS, UNCALCULATED, Grid, over_limit

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

MOST_UNPACKED_BYTES = 100_000_000
MOST_PARTS = 2_000
_ADDRESS = re.compile(r"([A-Za-z]{1,3})([0-9]{1,7})")
_HOLDS_CELLS = re.compile(rb"[<:](sheetData|sst)\b")
_FORMULA = re.compile(
    rb"<c(?P<attributes>(?: [^<>]{0,200})?)>\s*<f\b[^<>]{0,200}(?:/>|>[^<]*</f>)\s*"
    rb"(?:<v ?/>|<v>(?P<result>[^<]*)</v>)?\s*</c>"
)
_NO_RESULT = "\ue000no result"
_ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, OverflowError)


def read_workbook(data: bytes, path: str) -> list[Grid]:
    """The sheets that are not hidden."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        book = CalamineWorkbook.from_filelike(_repacked(data, path))
        names = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        if len(names) > MOST_PARTS:
            raise over_limit(path, MOST_PARTS, "sheets")
        grids, cells = [], 0
        for name in names:
            rows = _rows(book.get_sheet_by_name(name, load_merged_cells=True))
            if (cells := cells + sum(map(len, rows))) > MOST_CELLS:
                raise over_limit(path, MOST_CELLS, "cells")
            grids.append(Grid.of(path, name, enumerate(rows, 1)))
    except (CalamineError, expat.ExpatError, ValueError, LookupError, *_ZIP_FAULTS):
        raise _damaged(path) from None
    except BaseException as error:
        # A panic in calamine's Rust arrives as a class that cannot be imported.
        if type(error).__name__ == "PanicException":
            raise _damaged(path) from None
        raise
    return grids


def _damaged(path: str) -> RulecError:
    return problem(
        "This file is damaged, or is not an XLSX workbook.",
        place=path,
        hint="Open it in a spreadsheet and save it as XLSX or CSV.",
    )


def _repacked(data: bytes, path: str) -> io.BytesIO:
    """The workbook's XML parts alone, so that calamine sees only what was measured."""
    packed, size = io.BytesIO(), _Size(path)
    with zipfile.ZipFile(io.BytesIO(data)) as source, zipfile.ZipFile(packed, "w") as target:
        parts = {p.filename: p for p in source.infolist() if p.filename.endswith((".xml", ".rels"))}
        if len(parts) > MOST_PARTS:
            raise over_limit(path, MOST_PARTS, "parts")
        if sum(part.file_size for part in parts.values()) > MOST_UNPACKED_BYTES:
            raise over_limit(path, MOST_UNPACKED_BYTES, "bytes when unpacked")
        if "xl/workbook.xml" not in parts:
            raise _damaged(path)
        is_stale = False
        for name, part in sorted(parts.items(), key=lambda each: each[0] != "xl/workbook.xml"):
            if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise _damaged(path)
            with source.open(part) as file:
                xml = file.read(part.file_size)
            if _HOLDS_CELLS.search(xml):
                size.add(xml)
                xml = _FORMULA.sub(functools.partial(_marked, is_stale), xml)
            elif name == "xl/workbook.xml":
                is_stale = re.search(rb'fullCalcOnLoad="(1|true)"', xml) is not None
            # Calamine would read `#N/A` as an empty cell, which means something else.
            target.writestr(name, re.sub(rb'(<c [^<>]{0,80})t="e"', rb'\1t="str"', xml))
    size.check_text()
    packed.seek(0)
    return packed


def _marked(is_stale: bool, cell: re.Match[bytes]) -> bytes:
    """Programs that write formulas leave no result, or else 0 and a request to calculate."""
    is_text = b't="str"' in cell["attributes"]
    if cell["result"] not in (None, b"0" if is_stale else None, None if is_text else b""):
        return cell[0]
    attributes = re.sub(rb' t="\w*"', b"", cell["attributes"])
    return b'<c%s t="str"><v>%s</v></c>' % (attributes, _NO_RESULT.encode())


class _Size:
    """What a workbook would take in memory.

    Calamine fills the whole rectangle up to the farthest cell and copies a shared string for each
    use, so a file of a few kilobytes could ask for more memory than there is.
    """

    def __init__(self, path: str) -> None:
        self._path = path
        self._lengths: list[int] = []
        self._uses: Counter[str] = Counter()
        self._cells = 0

    def add(self, xml: bytes) -> None:
        self._row = self._column = self._height = self._width = 0
        self._shared, self._tag = False, ""
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler = self._open
        parser.CharacterDataHandler = self._text
        parser.StartDoctypeDeclHandler = self._doctype
        parser.Parse(xml, True)
        self._cells += self._height * self._width
        if self._cells > MOST_CELLS:
            raise over_limit(self._path, MOST_CELLS, "cells, counting the empty ones between")

    def check_text(self) -> None:
        copied = sum(self._lengths[int(index)] * uses for index, uses in self._uses.items())
        if copied > MOST_UNPACKED_BYTES:
            raise over_limit(self._path, MOST_UNPACKED_BYTES, "bytes when unpacked")

    def _open(self, name: str, attributes: dict[str, str]) -> None:
        self._tag = tag = name.rpartition(":")[2]
        if tag == "c":
            self._shared = attributes.get("t") == "s"
            self._column += 1
            if "r" in attributes:
                self._move_to(attributes["r"])
        elif tag in ("v", "is", "f"):
            self._height = max(self._height, self._row)
            self._width = max(self._width, self._column)
        elif tag == "row":
            self._row, self._column = int(attributes.get("r", self._row + 1)), 0
        elif tag == "si":
            self._lengths.append(0)
        elif tag == "sst" and int(attributes.get("uniqueCount", 0)) > MOST_CELLS:
            raise over_limit(self._path, MOST_CELLS, "cells")

    def _move_to(self, address: str) -> None:
        if not (match := _ADDRESS.fullmatch(address)):
            raise _damaged(self._path)
        self._row, self._column = int(match[2]), 0
        for letter in match[1].upper():
            self._column = self._column * 26 + ord(letter) - ord("A") + 1

    def _text(self, text: str) -> None:
        if self._tag == "v" and self._shared and not text.isspace():
            self._uses[text] += 1
        elif self._tag == "t" and self._lengths and not self._row:
            self._lengths[-1] += len(text)

    def _doctype(self, *_: object) -> None:
        raise _damaged(self._path)


def _rows(sheet: CalamineSheet) -> list[list[str]]:
    rows = [list(map(_shown, row)) for row in sheet.to_python(skip_empty_area=False)]
    for number, row in enumerate(rows, 1):
        while _NO_RESULT in row:
            index = row.index(_NO_RESULT)
            row[index] = f"{UNCALCULATED}{_letters(index)}{number}"
    # A cell merged down a column speaks for every row that it spans.
    allowance = MOST_CELLS
    for (top, left), (bottom, right) in sheet.merged_cell_ranges or ():
        if left == right and top < len(rows) and left < len(rows[top]):
            spanned = rows[top + 1 : bottom + 1]
            if (allowance := allowance - len(spanned)) < 0:
                raise ValueError("merged cells overlap")
            for row in filter(any, spanned):
                row[left] = rows[top][left]
    return rows


def _letters(column: int) -> str:
    more, last = divmod(column, 26)
    return (_letters(more - 1) if more else "") + chr(ord("A") + last)


def _shown(value: object) -> str:
    if isinstance(value, bool):
        return "true" if value else "false"
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)
