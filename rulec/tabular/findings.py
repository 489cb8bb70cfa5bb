"""What there is to say about a table's rows, once for each cause."""

from __future__ import annotations

from collections import defaultdict

from attrs import evolve

from rulec.diagnostics import Diagnostic, Severity
from rulec.english import listed
from rulec.tabular.tables import row_list


class RowFindings:
    """Gathers one diagnostic for each cause, with all its rows."""

    def __init__(self, path: str) -> None:
        self._path = path
        self._causes: dict[Diagnostic, list[tuple[int, str]]] = defaultdict(list)

    def add(self, cause: Diagnostic, row: int, who: str = "") -> None:
        self._causes[cause].append((row, who))

    def of(self, *severities: Severity) -> tuple[Diagnostic, ...]:
        diagnostics = []
        for cause, rows in self._causes.items():
            if cause.severity in severities:
                names = listed(dict.fromkeys(who for _, who in rows if who), "and")
                place = f"{self._path}, {row_list(number for number, _ in rows)}"
                text = f"{cause.message} {names.removesuffix('.')}." if names else cause.message
                diagnostics.append(evolve(cause, message=text, place=place))
        return tuple(diagnostics)
