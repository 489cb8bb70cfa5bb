"""A row while it is being completed, and what there is to say about all the rows."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from rulec.cards.answers import AUTOGRAPHS, OWNER, POSITION, Topic
from rulec.cards.checklists.layout import Card
from rulec.cards.names import leading_year, product_in, set_title
from rulec.cards.nfl.teams import Team
from rulec.diagnostics import Diagnostic, Severity, notice
from rulec.english import listed
from rulec.tabular import Row, RowFindings


class Uncertainty(NamedTuple):
    """Why a topic is open, and its likeliest answer if it has one.

    One that `stops` the card is put to the dealer before it plays. Any other is left to the rules.
    """

    why: str
    guess: str = ""
    stops: bool = True


class WorkingRow:
    """`typed` is the row as it came. In `cells`, a column that the sheet lacks is empty."""

    def __init__(self, row: Row, findings: RowFindings, has_checklist: bool) -> None:
        self._has_checklist = has_checklist
        self.typed, self.remark = row.cells, row.remark
        self.cells: dict[str, str] = defaultdict(str, row.cells)
        self.year = leading_year(self.cells["year"]) or leading_year(self.cells["set"])
        self.players: tuple[str, ...] = ()
        self.team: Team | None = None
        self.card: Card | None = None
        self.printed_team = ""
        self.unknowns: dict[Topic, Uncertainty] = {}
        self.number, self._findings = row.number, findings
        self._sources: dict[str, list[str]] = {}

    def say(self, severity: Severity, message: str, hint: str = "", who: str = "") -> None:
        """The `who` of all rows with the same message are listed after it."""
        self._findings.add(Diagnostic(message, hint=hint, severity=severity), self.number, who)

    def ask(self, about: str, why: str, guess: str = "") -> None:
        self.unknowns[self.topic(about)] = Uncertainty(why, guess)

    def leave_open(self, about: str, why: str, hint: str = "") -> None:
        """With a `hint`, the dealer is told."""
        self.unknowns[self.topic(about)] = Uncertainty(why, stops=False)
        if hint:
            self.say("notice", why, hint)

    def topic(self, about: str) -> Topic:
        """A player's first team is the same in every product."""
        issue = product_in(self.cells["set"]) or str(self.year or "")
        issue = "" if self._has_checklist or about == OWNER else issue
        if about == AUTOGRAPHS:
            return Topic(about, set_title(self.cells["set"]), issue=issue)
        return Topic(about, player=self.players[0], team=self.printed_team, issue=issue)

    @property
    def needs_first_team(self) -> bool:
        """Whether the card shows a college or no team."""
        return self.team is None or self.team.is_college

    @property
    def topics(self) -> list[Topic]:
        """All that the dealer could settle about it."""
        abouts = [AUTOGRAPHS] if self.cells["set"] else []
        if self.players:
            abouts += [POSITION, OWNER] if self.needs_first_team else [POSITION]
        return [self.topic(each) for each in abouts]

    def fill(self, column: str, value: str, source: str) -> None:
        """What the dealer typed outranks any look-up."""
        if value and not self.cells[column]:
            self.cells[column] = value
            self._sources.setdefault(source, []).append(column)
            summary = notice(f"Looked up in {source}:", code="summary")
            self._findings.add(summary, self.number, f"`{column}`")

    def as_row(self, columns: Sequence[str]) -> Row:
        filled = tuple(column for each in self._sources.values() for column in each)
        return Row(self.number, {column: self.cells[column] for column in columns}, filled)

    @property
    def looked_up(self) -> str:
        return "; ".join(f"{listed(what, 'and')} from {s}" for s, what in self._sources.items())
