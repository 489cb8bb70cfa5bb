"""Telling which column a heading names, and which row is the header."""

from __future__ import annotations

import difflib
import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice

from rulec.tabular.grid import Line

MOST_TITLE_ROWS = 50
MOST_COLUMNS = 1_000
_LONGEST_HEADING = 80
_PUNCTUATION = re.compile(r"[^\w#]|_")
_REMARK = re.compile(r"\(.*\)|^\W*(#|no\.?|number) of |(#|\bno\.?|\bnumber)\W*$", re.IGNORECASE)


class Headings:
    """The columns that a reader wants, each with the other names that people give it.

    If those `are_ranked`, a table may have several of them, and the earliest named is read.
    """

    def __init__(self, columns: Mapping[str, Sequence[str]], are_ranked: bool = False) -> None:
        self.columns, self.are_ranked = tuple(columns), are_ranked
        self._keys = {name: [*map(_key, (name, *others))] for name, others in columns.items()}
        self._by_key = {_key(other): name for name in columns for other in columns[name]}
        self._by_key |= {_key(name): name for name in columns}

    def column(self, heading: str) -> str | None:
        if not heading or len(heading := heading.strip()) > _LONGEST_HEADING:
            return None
        return self._by_key.get(_key(heading)) or self._by_key.get(_key(_REMARK.sub("", heading)))

    def rank(self, heading: str) -> int:
        keys = self._keys[self.column(heading) or ""]
        return keys.index(key) if (key := _key(heading)) in keys else len(keys)

    def named_in(self, cells: Sequence[str]) -> set[str]:
        return {name for cell in cells[:MOST_COLUMNS] if (name := self.column(cell))}

    def header(self, lines: Iterable[Line]) -> Line:
        """The first of the top rows that names the most columns; row 0 if there are no rows."""
        top = islice(lines, MOST_TITLE_ROWS + 1)
        return max(top, key=lambda line: len(self.named_in(line[1])), default=(0, []))

    def misspelt(self, heading: str, absent: Sequence[str]) -> str | None:
        """The absent column that `heading` all but names."""
        key = _key(heading[:_LONGEST_HEADING])
        for known, name in self._by_key.items():
            if name in absent and len(known) > 3 and not (self.are_ranked and known != _key(name)):
                if sorted(key) == sorted(known) and key[0] == known[0]:
                    return name
                if difflib.get_close_matches(key, [known], cutoff=0.82):
                    return name
        return None


def _key(heading: str) -> str:
    return _PUNCTUATION.sub("", heading.casefold())
