"""Cleaning a sheet's rows and filling in what they leave out, one row at a time."""

from __future__ import annotations

from collections.abc import Callable, Collection
from typing import TYPE_CHECKING

from rulec.cards import autographs, print_runs
from rulec.cards.columns import LOOKED_UP, PRINT_RUN, ROOKIE
from rulec.cards.franchises import NOW
from rulec.cards.names import SEPARATOR, Doubt, is_marked_rookie, leading_year, quoted
from rulec.cards.player_cell import (
    COACH,
    names_a_position,
    read_positions,
    read_subject,
    shows_coaches,
)
from rulec.cards.teams import IN_FULL, Team, TeamReader, settle
from rulec.cards.working_row import Findings, WorkingRow
from rulec.tabular import Row, Table

if TYPE_CHECKING:
    from rulec.cards.checklist import Card, Checklist
    from rulec.cards.players import Directory
    from rulec.cards.trades import Trades


class Completion:
    """`rows` are the table's, completed, but for those in doubt: `findings` has them as errors."""

    def __init__(
        self,
        table: Table,
        known: Collection[str],
        directory: Directory | None,
        checklist: Checklist | None,
        trades: Trades,
        is_needed: Callable[[Row, str], bool] = lambda row, column: True,
    ) -> None:
        self._is_needed = is_needed
        self._directory, self._trades = directory, trades
        self._checklist = None if _number_counts_rows(table) else checklist
        self._teams = TeamReader(known)
        self._counts_autographs = any(row.cells.get("autographs") for row in table.rows)
        self.columns = self._columns(table)
        self.findings = Findings(table.path)
        self.rows: list[Row] = []
        for typed in table.rows:
            row = WorkingRow(typed, self.findings)
            try:
                self._complete(row)
                self.rows.append(row.as_row(self.columns))
            except Doubt as doubt:
                row.say("error", str(doubt), doubt.hint)

    def _columns(self, table: Table) -> tuple[str, ...]:
        columns = list(table.columns)
        if self._checklist and "number" in columns:
            columns += ["player", "team", "position", "autographs", "drafted by"]
        if "set" in columns:
            columns += ["autographs"]
        if "player" in columns:
            if self._checklist:
                columns += ["team", "position", "drafted by"]
            if self._directory:
                columns += ["position", "drafted by", "traded to"]
            if "position" not in columns and any(map(_implies_position, table.rows)):
                columns += ["position"]
        return tuple(dict.fromkeys([*columns, LOOKED_UP]))

    def _complete(self, row: WorkingRow) -> None:
        if PRINT_RUN in self.columns:
            _read_print_run(row)
        if ROOKIE in self.columns:
            # A sheet's own column outranks a mark beside the name.
            said = row.typed.get(ROOKIE, f"{row.cells['player']} {row.cells['team']}")
            row.cells[ROOKIE] = "yes" if is_marked_rookie(said) else row.cells[ROOKIE]
        card = _consult(self._checklist, row) if self._checklist else None
        _read_subject(row)
        self._read_team(row)
        self._count_autographs(row, card)
        if row.players and row.cells["position"] != COACH:
            self._look_up(row)
        row.cells[LOOKED_UP] = row.looked_up

    def _read_team(self, row: WorkingRow) -> None:
        junk = "player" in self.columns and not (row.players or row.cells["position"])
        try:
            row.team = next(iter(self._teams_in(row, "team")), None)
        except Doubt:
            if not junk:
                raise
            row.cells["team"] = ""
        if not junk and not (row.team and row.team.clubs):
            self._read_first_teams(row)

    def _read_first_teams(self, row: WorkingRow) -> None:
        for column in ("drafted by", "traded to"):
            teams = self._teams_in(row, column)
            if not all(team.clubs or self._teams.knows(team.name) for team in teams):
                cell = quoted(row.cells[column])
                raise Doubt(f"{cell} under `{column}` is not a professional team.", IN_FULL)
            row.cells[column] = teams[0].name if teams else ""

    def _teams_in(self, row: WorkingRow, column: str) -> list[Team]:
        cell = row.cells[column]
        teams = [
            team if team.name else settle(team, cell, *self._seasons(row, index))
            for index, team in enumerate(self._teams.read(cell))
        ]
        for team in teams:
            if team.remark:
                row.say("notice", team.remark)
        row.cells[column] = SEPARATOR.join([team.name for team in teams])
        return teams

    def _seasons(self, row: WorkingRow, index: int) -> tuple[int, int]:
        """The seasons that the card may show, by its year and its player's career."""
        first, last = 0, row.year or NOW
        if self._directory and index < len(row.players):
            found = self._directory.find(row.players[index], None, row.year).players
            if careers := [player.seasons for player in found]:
                first = min(start for start, _ in careers)
                last = min(last, max(end for _, end in careers) + 1)
        return first, last

    def _count_autographs(self, row: WorkingRow, card: Card | None) -> None:
        name, count, source = row.cells["set"], "0", "the set's name"
        if card and self._checklist:
            count, source = card.cells.get("autographs", "0"), self._checklist.name
        elif name and autographs.says_signed(name):
            count = str(autographs.count_in_signed_set(name, row.players))
        if count != "0" and not row.cells["autographs"]:
            if self._counts_autographs:
                message = "`autographs` is empty, which is 0, though the set is a signed one."
                row.say("warning", message, "Write the number, or 0.")
            else:
                row.fill("autographs", count, source)
                if name:
                    row.say("notice", "Taken as signed:", who=quoted(name))
        row.cells["autographs"] = autographs.count_in_cell(row.cells["autographs"])

    def _look_up(self, row: WorkingRow) -> None:
        needs_team = not (row.team and row.team.clubs) and not row.cells["traded to"]
        if needs_team and row.cells["drafted by"]:
            self._check_for_trade(row)
        if self._directory:
            from rulec.cards.lookup import Lookup

            lookup = Lookup(self._directory, row)
            if not row.cells["position"]:
                lookup.fill_position(lambda: self._is_needed(row.as_row(self.columns), "position"))
            if needs_team and not row.cells["drafted by"]:
                lookup.fill_first_team(self._trades)
                self._read_first_teams(row)

    def _check_for_trade(self, row: WorkingRow) -> None:
        """A sheet that has a column for trades is believed when it shows none, with a warning."""
        name, drafted_by = row.players[0], self._teams.read(row.cells["drafted by"])[0]
        if trade := self._trades.find(name, drafted_by.clubs):
            if self._directory and "traded to" not in row.typed:
                row.fill("traded to", trade.traded_to.name, trade.source)
            else:
                message = f"{name} was traded to the {trade.traded_to.name} before his first game."
                row.say("warning", message, "The sheet does not say so: fill in `traded to`.")


def _consult(checklist: Checklist, row: WorkingRow) -> Card | None:
    """Fill the row in from its card in the checklist, if it points at one."""
    cells = row.cells
    whole = bool(cells["player"] and cells["team"])
    try:
        card = checklist.card_for(cells)
    except Doubt as doubt:
        if not whole:
            raise
        row.say("warning", f"{doubt} The sheet is followed.")
        return None
    if card is None:
        _check_nothing_is_misread(checklist, row)
        return None
    row.year = leading_year(cells["year"]) or checklist.year or row.year
    if cells["team"] and checklist.contradicts(card, cells["team"]):
        if not whole:
            theirs, ours = quoted(card.cells["team"]), quoted(cells["team"])
            message = f"This number is a card of {theirs} in {checklist.name}, not of {ours}."
            raise Doubt(message, "Check the set and number, or type the player.")
        message = f"{checklist.name} has another team. The sheet is followed for"
        row.say("warning", message, who=cells["player"])
    for column in ("player", "team", "position", "drafted by"):
        row.fill(column, card.cells.get(column, ""), checklist.name)
    coach = COACH if shows_coaches(card.cells["set"]) else ""
    row.fill("position", read_subject(card.cells["player"]).position or coach, checklist.name)
    return card


def _check_nothing_is_misread(checklist: Checklist, row: WorkingRow) -> None:
    """In a column that the checklist adds, an empty cell would say "no team" or "no player"."""
    cells = row.cells
    subject = read_subject(cells["player"])
    if subject.players and not subject.names_nobody and "team" not in row.typed:
        message = f"{quoted(cells['player'])} is not in {checklist.name}."
        raise Doubt(message, "Add a `team` column, or check the name and set.")
    by_number = "number" in row.typed and "player" not in row.typed
    if by_number and (cells["team"] or cells["set"]) and not cells["position"]:
        raise Doubt("There is no number to look this card up by.", "Give it, or a position.")


def _read_print_run(row: WorkingRow) -> None:
    cells = row.cells
    cells[PRINT_RUN] = print_runs.in_cell(cells[PRINT_RUN])
    for column in ("player", "team"):
        cells[column], run = print_runs.split(cells[column])
        if run and cells[PRINT_RUN].lstrip("0") not in ("", run):
            message = f"The {column} says /{run}, and the print run {quoted(cells[PRINT_RUN])}."
            raise Doubt(message, "Keep one.")
        cells[PRINT_RUN] = cells[PRINT_RUN] or run


def _read_subject(row: WorkingRow) -> None:
    subject = read_subject(row.cells["player"])
    row.players = subject.players
    row.cells["position"] = SEPARATOR.join(
        read_positions(row.cells["position"] or subject.position)
    )
    if not row.cells["position"]:
        if subject.names_nobody:
            row.say("notice", "These name no player:", who=quoted(subject.players[0]))
            row.players = ()
        elif row.players and shows_coaches(row.cells["set"]):
            row.fill("position", COACH, "the set's name")
    row.cells["player"] = SEPARATOR.join(row.players)


def _number_counts_rows(table: Table) -> bool:
    """A column `#` that runs 1, 2, 3 beside the players is no card's number."""
    if "set" in table.columns or "player" not in table.columns or len(table.rows) < 3:
        return False
    return all(row.cells.get("number") == str(n) for n, row in enumerate(table.rows, 1))


def _implies_position(row: Row) -> bool:
    return names_a_position(row.cells["player"]) or shows_coaches(row.cells.get("set", ""))
