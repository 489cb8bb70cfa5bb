"""Cleaning a sheet's rows and filling in what they leave out, one row at a time."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from attrs import evolve

from rulec.cards import autographs, print_runs
from rulec.cards.answers import AUTOGRAPHS, OWNER, POSITION, SOURCE, Answers
from rulec.cards.checklists.checklist import Checklist, is_as_printed
from rulec.cards.checklists.layout import Card
from rulec.cards.columns import LOOKED_UP, PRINT_RUN, ROOKIE
from rulec.cards.names import (
    LONGEST_CELL,
    SEPARATOR,
    Doubt,
    fold,
    is_marked_rookie,
    leading_year,
    parts,
    quoted,
    set_title,
)
from rulec.cards.nfl import colleges
from rulec.cards.nfl.franchises import NOW
from rulec.cards.nfl.teams import IN_FULL, Team, TeamReader, franchises_of, settle
from rulec.cards.player_cell import (
    COACH,
    check_is_a_name,
    check_is_no_total,
    check_is_one_card,
    names_a_position,
    read_positions,
    read_subject,
    shows_coaches,
    split_team,
)
from rulec.cards.working_row import Uncertainty, WorkingRow
from rulec.tabular import Row, RowFindings, Table
from rulec.tabular.completing import CompletionTerms

if TYPE_CHECKING:
    from rulec.cards.lookup import PlayerLookup
    from rulec.cards.nfl.players import Directory
    from rulec.cards.nfl.trades import Trades

_GIVE_THE_COUNT = "Fill in `autographs` with the number, or with 0."
_NO_TABLE = "There is no table of players."


class References(NamedTuple):
    directory: Directory | None
    checklist: Checklist | None
    trades: Trades
    answers: Answers


class TableCompletion:
    """`rows` are the table's, completed, but for those at fault: `findings` has them as errors.

    `worked` has them all, each with what is unknown about it. Where each row's card is known
    beforehand, `cards` has it.
    """

    def __init__(
        self,
        table: Table,
        teams: TeamReader,
        references: References,
        terms: CompletionTerms,
        cards: Sequence[Card] = (),
    ) -> None:
        self._terms = terms
        self._directory, checklist, self._trades, self._answers = references
        self._checklist = None if _number_counts_rows(table) else checklist
        self._teams = teams
        if not teams.is_football:
            self._directory = None
        self._counts_autographs = any(row.cells.get("autographs") for row in table.rows)
        self.columns = self._columns(table)
        self.findings = RowFindings(table.path)
        self._sound: list[WorkingRow] = []
        self.worked = [WorkingRow(x, self.findings, bool(checklist)) for x in table.rows]
        self._date_if_old()
        for row, card in zip(self.worked, cards, strict=False):
            row.card = card
        for row in self.worked:
            try:
                self._complete(row)
                self._sound.append(row)
            except Doubt as doubt:
                row.say("error", str(doubt), doubt.hint)
                row.unknowns = (
                    {row.card.topic: Uncertainty(str(doubt), stops=False)} if row.card else {}
                )

    @cached_property
    def rows(self) -> list[Row]:
        return [row.as_row(self.columns) for row in self._sound]

    def guessed(self) -> Iterator[Row]:
        """The `rows` with each guess in its cell, for made-up games."""
        for worked, row in zip(self._sound, self.rows, strict=True):
            guesses = {topic.about: each.guess for topic, each in worked.unknowns.items()}
            cells = {x: guesses[x] for x in (POSITION, AUTOGRAPHS) if guesses.get(x)}
            yield evolve(row, cells={**row.cells, **cells})

    def _date_if_old(self) -> None:
        """Where the table of players lacks most of a sheet's names, the rest are namesakes."""
        open_rows = [x for x in self.worked if not (x.year or x.cells["position"])]
        if self._directory and not self._checklist:
            names = {row.cells["player"][:LONGEST_CELL] for row in open_rows} - {""}
            if year := self._directory.year_if_old(names):
                for row in open_rows:
                    row.year = year

    def _columns(self, table: Table) -> tuple[str, ...]:
        columns = list(table.columns)
        if self._checklist and "number" in columns:
            columns += ["player", "team", "position", "autographs", "drafted by"]
        if "set" in columns or any(map(_implies_autographs, table.rows)):
            columns += ["autographs"]
        if "player" in columns:
            if self._checklist:
                columns += ["team", "position", "drafted by"]
            if self._directory:
                columns += ["position", "drafted by", "traded to"]
            if "drafted by" in columns:
                columns += ["traded to"]
            if "position" not in columns and any(map(_implies_position, table.rows)):
                columns += ["position"]
        return tuple(dict.fromkeys([*columns, LOOKED_UP]))

    def _complete(self, row: WorkingRow) -> None:
        check_is_no_total(row.cells["player"] or row.cells["team"])
        if PRINT_RUN in self.columns:
            _read_print_run(row)
        if ROOKIE in self.columns:
            # A sheet's own column outranks a mark beside the name.
            said = row.typed.get(ROOKIE, f"{row.cells['player']} {row.cells['team']}")
            row.cells[ROOKIE] = "yes" if is_marked_rookie(said) else row.cells[ROOKIE]
        marks = _take_marks(row)
        if "team" in row.typed and not row.cells["team"]:
            row.cells["player"], row.cells["team"] = split_team(row.cells["player"])
        if self._checklist:
            _consult(self._checklist, self._answers, row)
        if self._terms.is_by_team:
            _read_title(row)
        else:
            _read_subject(row)
        self._tell_college_from_club(row)
        self._read_team(row)
        self._count_autographs(row, marks)
        if row.players and row.cells["position"] != COACH:
            self._look_up(row)
        row.cells[LOOKED_UP] = row.looked_up

    def _tell_college_from_club(self, row: WorkingRow) -> None:
        """`Pittsburgh` and `Cowboys` are each a college and a club."""
        team = row.cells["team"]
        if fold(team) in colleges.COLLEGE_TOWNS and row.cells["drafted by"]:
            row.cells["team"] = (
                f"{team} University" if fold(team) == "boston" else f"University of {team}"
            )
            row.say(
                "notice", f"{quoted(team)} is read as a college, since a drafting team is given."
            )
        elif row.card and row.card.may_be_college and row.players:
            nickname = self._teams.read(team)[0]
            if not (schools := colleges.schools_called(team)):
                return
            players = (
                self._directory.find(row.players[0], None, row.year).players
                if self._directory
                else ()
            )
            if any(player.played_for(nickname) for player in players):
                return
            if not any(player.schools for player in players):
                message = f"In this checklist {quoted(team)} could be a college or a club."
                raise Doubt(message, "Write the team's name in full.")
            if any(not schools.isdisjoint(player.schools) for player in players):
                row.cells["team"] = colleges.NON_NFL + team

    def _read_team(self, row: WorkingRow) -> None:
        junk = self._is_junk(row)
        try:
            row.team = next(iter(self._teams_in(row, "team")), None)
            row.printed_team = row.team.name if row.team else ""
        except Doubt:
            if not junk:
                raise
            row.cells["team"] = ""
        if not junk and row.needs_first_team:
            self._read_first_teams(row)

    def _is_junk(self, row: WorkingRow) -> bool:
        shows_nobody = "player" in self.columns and not (row.players or row.cells["position"])
        return shows_nobody and not self._terms.is_by_team

    def _read_first_teams(self, row: WorkingRow) -> None:
        for column in ("drafted by", "traded to"):
            teams = self._teams_in(row, column)
            if not all(not team.is_college or self._teams.knows(team.name) for team in teams):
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

    def _count_autographs(self, row: WorkingRow, marks: Sequence[int]) -> None:
        """The sheet's own count comes first, then a mark beside the name, and then the set."""
        cells, (count, doubt), source = row.cells, *self._autographs_of(row)
        if cells["autographs"]:
            if marks and autographs.count_in_cell(cells["autographs"]) == "0":
                raise Doubt(
                    "The name says that this card is signed, and `autographs` 0.", "Keep one."
                )
        elif marks:
            cells["autographs"] = str(autographs.count_beside(marks, len(set(row.players))))
        elif not count and (sign := _sign_of_ink(row)):
            raise Doubt(f"{sign} beside a name may mean an autograph.", _GIVE_THE_COUNT)
        elif not count and autographs.says_signed(row.remark[:LONGEST_CELL]):
            note = quoted(row.remark.strip())
            raise Doubt(f"The note {note} may mean an autograph.", _GIVE_THE_COUNT)
        elif self._counts_autographs:
            if count:
                raise Doubt(
                    "`autographs` is empty, though the set is a signed one.", _GIVE_THE_COUNT
                )
        elif (
            doubt
            and not self._is_junk(row)
            and cells["position"] != COACH
            and not self._terms.is_by_team
        ):
            row.ask(AUTOGRAPHS, doubt, str(count))
        else:
            row.fill("autographs", str(count or ""), source)
            if count and cells["set"]:
                row.say("notice", "Taken as signed:", who=quoted(cells["set"]))
        cells["autographs"] = autographs.count_in_cell(cells["autographs"])
        if "autographs" not in self._terms.queried:
            autographs.check_is_likely(int(cells["autographs"]), len(row.players))

    def _autographs_of(self, row: WorkingRow) -> tuple[autographs.Count, str]:
        name, card = row.cells["set"], row.card
        if name and (answer := self._answers.to(row.topic(AUTOGRAPHS))):
            return autographs.Count(int(answer)), SOURCE
        if card and self._checklist:
            count = int(card.cells.get("autographs", "0"))
            return autographs.Count(count, card.autograph_doubt), self._checklist.name
        players, is_signed = len(set(row.players)), autographs.says_signed(name)
        return autographs.count_in_set(
            set_title(name), players, is_signed, row.year
        ), "the set's name"

    def _look_up(self, row: WorkingRow) -> None:
        from rulec.cards.lookup import PlayerLookup

        row.fill("position", self._answers.to(row.topic(POSITION)), SOURCE)
        if row.cells["position"] == COACH:
            return
        lookup = PlayerLookup(self._directory, row) if self._directory else None
        lacks_position = not (row.cells["position"] or self._terms.is_by_team)
        if lookup and lacks_position:
            lookup.fill_position(
                lambda: self._terms.is_needed(row.as_row(self.columns), "position")
            )
        elif lacks_position:
            row.leave_open(POSITION, _NO_TABLE)
        if row.needs_first_team and not row.cells["traded to"]:
            self._find_first_team(row, lookup)
            self._read_first_teams(row)
        if lookup and row.cells["team"].startswith(colleges.NON_NFL) and lookup.college:
            name = row.cells["team"].replace(colleges.NON_NFL, f"{lookup.college} ", 1)
            row.cells["team"] = name if colleges.schools_called(name) else row.cells["team"]

    def _find_first_team(self, row: WorkingRow, lookup: PlayerLookup | None) -> None:
        from rulec.cards.lookup import note_trade

        answer, drafted_by = self._answers.to(row.topic(OWNER)), row.cells["drafted by"]
        if not drafted_by:
            if answer:
                row.fill("drafted by", answer, SOURCE)
            elif lookup:
                lookup.fill_first_team(self._trades)
            else:
                row.leave_open(OWNER, _NO_TABLE)
            return
        clubs = self._teams.read(drafted_by)[0].clubs
        trade = self._trades.find(row.players[0], clubs, lookup.rookie_season if lookup else None)
        if "traded to" in row.typed:
            # A sheet that names the draft and has a column for trades says that there was none.
            if trade and trade.is_sure:
                message = (
                    f"{row.players[0]} was traded to the {trade.received.name} before he played."
                )
                row.say("warning", message, "The sheet says that he was not: fill in `traded to`.")
        elif answer:
            row.fill(
                "traded to",
                "" if franchises_of(answer) & franchises_of(drafted_by) else answer,
                SOURCE,
            )
        elif trade:
            note_trade(row, trade)
        elif lookup:
            lookup.check_for_a_trade(self._trades)


def _consult(checklist: Checklist, answers: Answers, row: WorkingRow) -> None:
    """Fill the row in from its card in the checklist, if it points at one."""
    cells = row.cells
    whole = bool(cells["player"] and cells["team"])
    try:
        card = row.card = row.card or checklist.card_for(cells, answers)
    except Doubt as doubt:
        if not whole:
            raise
        row.say("warning", f"{doubt} The sheet is followed.")
        return
    if card or checklist.shows(cells["player"]):
        row.year = leading_year(cells["year"]) or checklist.year or row.year
    if card is None:
        _check_nothing_is_misread(checklist, row)
        return
    if is_as_printed(card, cells["team"]):
        cells["team"] = ""
    if cells["team"] and checklist.contradicts(card, cells["team"]):
        if not whole:
            theirs, ours = quoted(card.cells["team"]), quoted(cells["team"])
            message = f"This number is a card of {theirs} in {checklist.name}, not of {ours}."
            raise Doubt(message, "Check the set and number, or type the player.")
        message = f"{checklist.name} has another team. The sheet is followed for"
        row.say("warning", message, who=cells["player"])
    if cells["team"]:
        row.card = evolve(card, may_be_college=False)
    elif card.team_doubt:
        row.unknowns[card.topic] = Uncertainty(
            card.team_doubt, f"{card.cells['player']}, {parts(card.cells['team'])[0]}"
        )
    for column in ("player", "team", "position", "drafted by"):
        row.fill(column, card.cells.get(column, ""), checklist.name)
    coach = COACH if shows_coaches(card.cells["set"]) else ""
    row.fill("position", read_subject(card.cells["player"]).position or coach, checklist.name)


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


def _take_marks(row: WorkingRow) -> list[int]:
    """Takes `AUTO` and the like out of the names, and gives what each counts."""
    marks = []
    for column in ("player", "team"):
        row.cells[column], found = autographs.split(row.cells[column])
        marks += found
    return marks


def _read_print_run(row: WorkingRow) -> None:
    cells = row.cells
    cells[PRINT_RUN] = print_runs.in_cell(cells[PRINT_RUN])
    for column in ("player", "team"):
        cells[column], run = print_runs.split(cells[column])
        if run and cells[PRINT_RUN].lstrip("0") not in ("", run):
            message = f"The {column} says /{run}, and the print run {quoted(cells[PRINT_RUN])}."
            raise Doubt(message, "Keep one.")
        cells[PRINT_RUN] = cells[PRINT_RUN] or run


def _read_title(row: WorkingRow) -> None:
    """A card that names no player keeps its title, and is not looked up."""
    subject = read_subject(row.cells["player"])
    row.players = () if subject.names_nobody else subject.players
    row.cells["player"] = SEPARATOR.join(subject.players)


def _read_subject(row: WorkingRow) -> None:
    subject = read_subject(row.cells["player"])
    row.players = subject.players
    row.cells["position"] = SEPARATOR.join(
        read_positions(row.cells["position"] or subject.position)
    )
    if row.cells["position"] not in ("", COACH):
        check_is_a_name(subject)
    elif not row.cells["position"]:
        check_is_one_card(subject)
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


def _sign_of_ink(row: WorkingRow) -> str:
    """A star that the checklist prints means something else. Many print one after a team."""
    player, printed = row.typed.get("player", ""), row.card.cells["player"] if row.card else ""
    team = "" if row.cells["set"] else row.typed.get("team", "")
    if "*" in player + team and "*" not in printed:
        return "A `*`"
    if player.rstrip().endswith("+") and "+" not in printed:
        return "A `+`"
    word = "" if row.card else autographs.misspelt_mark(row.cells["player"])
    return quoted(word) if word else ""


def _implies_autographs(row: Row) -> bool:
    return any(autographs.split(row.cells.get(each, ""))[1] for each in ("player", "team"))


def _implies_position(row: Row) -> bool:
    return names_a_position(row.cells["player"]) or shows_coaches(row.cells.get("set", ""))
