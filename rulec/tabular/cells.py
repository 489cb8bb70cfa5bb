"""A cell's text on its way into a spreadsheet, and on its way back."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

from rulec.diagnostics import printable

_FORMULA = re.compile(r"[\t\r\n]|\s*[=+\-@＝＋－＠]")
_SIGNS = re.compile(r"^[\s=+\-@＝＋－＠]+")
_NEGATIVE = re.compile(r"-[1-9][0-9]*")
# A spreadsheet drops leading zeros, and rounds a number as long as a parcel's.
_FRAGILE_DIGITS = re.compile(r"0[0-9]+|[0-9]{12,}")
_DRESSED_NUMBER = re.compile(r"""="([0-9][0-9-]*)"|'([0-9][0-9-]*)|(0|-?[1-9][0-9]*)\.0+""")
_INVISIBLE = dict.fromkeys(map(ord, "\u00ad\u200b\u200e\u200f\u2060\ufeff"))


def write_csv(
    columns: Sequence[str],
    rows: Iterable[Mapping[str, object] | Sequence[object]],
    for_import: bool = False,
) -> str:
    """CSV that no spreadsheet or terminal runs. A row is by name or in order.

    An importer would print the marks that protect a cell, so for one a formula loses its sign.
    """
    out = io.StringIO()
    writer = csv.writer(out, lineterminator="\n")
    for row in (columns, *rows):
        values = [row.get(column) for column in columns] if isinstance(row, Mapping) else row
        writer.writerow(_protected(each, for_import) for each in values)
    return out.getvalue()


@lru_cache(maxsize=4096)
def plain(cell: str) -> str:
    """What a saved cell says, without stray spaces, `.0` or the protection of `write_csv`."""
    if not cell.isascii():
        cell = cell.translate(_INVISIBLE)
    cell = " ".join(cell.split())
    if number := _DRESSED_NUMBER.fullmatch(cell):
        return number[1] or number[2] or number[3]
    return cell[1:].lstrip() if cell.startswith("'") and _FORMULA.match(cell, 1) else cell


def without_formula(text: str) -> str:
    return text if _NEGATIVE.fullmatch(text) else _SIGNS.sub("", text)


def _protected(value: object, for_import: bool) -> str:
    if value is None:
        return ""
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, int | float):
        return str(value)
    text = printable(str(value).replace("\r\n", "\n").replace("\r", "\n"))
    if for_import:
        return without_formula(text)
    if _FRAGILE_DIGITS.fullmatch(text):
        return f'="{text}"'
    return f"'{text}" if _FORMULA.match(text) and not _NEGATIVE.fullmatch(text) else text
