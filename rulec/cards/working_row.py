"""A row while it is being completed, and what there is to say about all the rows."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

from rulec.cards.answers import AUTOGRAPHS, OWNER, POSITION, Topic
from rulec.cards.checklists.layout import Card
from rulec.cards.names import leading_year, set_title
from rulec.cards.nfl.teams import Team
from rulec.diagnostics import Diagnostic, Severity, notice
from rulec.english import listed
from rulec.tabular import Row, RowFindings


class WorkingRow:
    """`typed` is the row as it came. In `cells`, a column that the sheet lacks is empty."""

    def __init__(self, row: Row, findings: RowFindings) -> None:
        self.typed = row.cells
        self.cells: dict[str, str] = defaultdict(str, row.cells)
        self.year = leading_year(self.cells["year"]) or leading_year(self.cells["set"])
        self.players: tuple[str, ...] = ()
        self.team: Team | None = None
        self.card: Card | None = None
        self.printed_team = ""
        self.doubts: dict[str, str] = {}
        """Why each of its topics is open, or may be wrong."""
        self._number, self._findings = row.number, findings
        self._sources: dict[str, list[str]] = {}

    def say(self, severity: Severity, message: str, hint: str = "", who: str = "") -> None:
        """The `who` of all rows with the same message are listed after it."""
        self._findings.add(Diagnostic(message, hint=hint, severity=severity), self._number, who)

    def doubt(
        self, about: str, message: str, hint: str = "", who: str = "", is_said: bool = True
    ) -> None:
        self.doubts[about] = f"{message} {who.removesuffix('.')}." if who else message
        if is_said:
            self.say("notice", message, hint, who)

    def topic(self, about: str) -> Topic:
        if about == AUTOGRAPHS:
            return Topic(about, set_title(self.cells["set"]))
        return Topic(about, player=self.players[0], team=self.printed_team)

    @property
    def topics(self) -> list[Topic]:
        """All that the dealer could settle about it."""
        abouts = [AUTOGRAPHS]
        if self.players:
            abouts += [POSITION] if self.team and self.team.clubs else [POSITION, OWNER]
        return [self.topic(each) for each in abouts]

    def fill(self, column: str, value: str, source: str) -> None:
        """What the dealer typed outranks any look-up."""
        if value and not self.cells[column]:
            self.cells[column] = value
            self._sources.setdefault(source, []).append(column)
            summary = notice(f"Looked up in {source}:", code="summary")
            self._findings.add(summary, self._number, f"`{column}`")

    def as_row(self, columns: Sequence[str]) -> Row:
        filled = tuple(column for each in self._sources.values() for column in each)
        return Row(self._number, {column: self.cells[column] for column in columns}, filled)

    @property
    def looked_up(self) -> str:
        return "; ".join(f"{listed(what, 'and')} from {s}" for s, what in self._sources.items())
