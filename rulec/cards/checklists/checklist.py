"""A product's checklist: its cards by set and number, and an account of every row."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from pathlib import Path

from attrs import evolve

from rulec.cards import autographs
from rulec.cards.answers import JUNK, Answers
from rulec.cards.checklists import context
from rulec.cards.checklists.layout import HEADINGS, Card, Printed, first_player_key, printed_rows
from rulec.cards.names import (
    Doubt,
    fold,
    name_key,
    parts,
    quoted,
    set_key,
    set_title,
    set_words,
    words,
)
from rulec.cards.nfl.colleges import NON_NFL
from rulec.cards.nfl.teams import TeamReader
from rulec.cards.player_cell import check_is_one_card, read_subject, split_team
from rulec.diagnostics import did_you_mean, problem
from rulec.tabular.tables import read_grids

_PLACEHOLDER = re.compile(r"[A-Z]+\d+|TBD|TBA")
_MOST_WITH_ONE_NUMBER = 500
_CROWDED = f"Over {_MOST_WITH_ONE_NUMBER} cards have the same set and number."


class Checklist:
    """`cards` has each card once. With `repeats`, `listed` and `headings` it covers every row."""

    def __init__(self, path: Path, teams: TeamReader) -> None:
        self.name = path.name
        rows = [row for grid in read_grids(path, HEADINGS) for row in printed_rows(grid)]
        printed = [row for row in rows if row.cells]
        self.year = context.year_of(path.stem, printed)
        self.contents = {_identity(row) for row in printed}
        """What tells this product from another, however its list was saved or named."""
        self.headings = len(rows) - len(printed)
        self.repeats = 0
        self.cards: list[Card] = []
        self.listed: list[Card] = []
        self._teams = teams
        self._on_signed_sheet = {
            set_words(row.cells["set"]): autographs.says_signed(row.sheet)
            for row in sorted(printed, key=lambda row: autographs.says_signed(row.sheet))
            if row.in_section or autographs.says_signed(row.sheet)
        }
        self._by_number: dict[tuple[str, str], list[Card]] = defaultdict(list)
        self._sets: dict[str, str] = {}
        printed.sort(key=_distrust)
        for card, row in zip(self._cards_of(printed), printed, strict=True):
            self._add(card, row.in_section)
        for fellows in self._by_number.values():
            if len(fellows) > _MOST_WITH_ONE_NUMBER:
                fellows[:] = [evolve(card, doubt=_CROWDED) for card in fellows]
            else:
                fellows[:] = [_unless_split_by_team(card, fellows) for card in fellows]
            for card in fellows:
                (self.listed if card.doubt else self.cards).append(card)
        if not printed:
            hint = "A checklist needs the columns set, number, player and team."
            raise problem("No card was understood in this file.", place=str(path), hint=hint)
        if self.listed and not any(card.cells["team"] for card in (*self.cards, *self.listed)):
            hint = "Fill in its `team` column, or find a list that has one."
            raise problem("No card in this file has a team.", place=str(path), hint=hint)
        self._by_number_alone: dict[str, list[Card]] = defaultdict(list)
        self._by_player: dict[str, list[Card]] = defaultdict(list)
        for (_, number), cards in self._by_number.items():
            self._by_number_alone[number] += cards
        for card in self.cards:
            self._by_player[card.player_key].append(card)

    def card_for(self, cells: Mapping[str, str], answers: Answers) -> Card | None:
        """The card that a sheet's row stands for, or None if the row does not point at one."""
        set_name, number, player, team = (cells[c] for c in ("set", "number", "player", "team"))
        if number:
            what = f"Number {quoted(number)}" + (f" of {quoted(set_name)}" if set_name else "")
            key = set_key(set_name), fold(number)
            cards = self._by_number.get(key) if set_name else self._by_number_alone.get(key[1])
            if not cards:
                raise Doubt(f"{what} is not in {self.name}.", self._advice(set_name))
            if player:
                other = quoted(cards[0].cells["player"])
                if not (cards := [c for c in cards if c.player_key == first_player_key(player)]):
                    raise Doubt(f"{what} is {other} in {self.name}, not {quoted(player)}.")
        elif player and (
            set_name or not (team or cells["drafted by"]) or self._names_a_college(cells)
        ):
            what, cards = quoted(player), self._by_player.get(first_player_key(player), [])
            if set_name:
                cards = [c for c in cards if set_key(c.cells["set"]) == set_key(set_name)]
        else:
            return None
        cards = [settled(card, answers) for card in cards if not card.is_spare]
        if team:
            cards = [card for card in cards if not self.contradicts(card, team)] or cards
        return self._one(cards, what, cells) if cards else None

    @property
    def count_of_teams_known(self) -> int:
        """How many cards show a team that is no college."""
        read = (self._teams.read(card.cells["team"]) for card in self.cards)
        return sum(any(not team.is_college for team in teams) for teams in read)

    def shows(self, player: str) -> bool:
        return first_player_key(player) in self._by_player

    def contradicts(self, card: Card, team: str) -> bool:
        if is_as_printed(card, team):
            return False
        try:
            typed, printed = self._teams.read(team)[:1], self._teams.read(card.cells["team"])[:1]
        except Doubt:
            return False
        return any(
            a.own != b.own or ((a.clubs or b.clubs) and set(a.clubs).isdisjoint(b.clubs))
            for a in typed
            for b in printed
        )

    def _names_a_college(self, cells: Mapping[str, str]) -> bool:
        """Whether the row's team is the bare nickname that its player's college has here."""
        cards = self._by_player.get(first_player_key(cells["player"]), ())
        return any(is_as_printed(card, cells["team"]) for card in cards)

    def _one(self, cards: list[Card], what: str, cells: Mapping[str, str]) -> Card:
        """The first of `cards`, if they agree on all that the row leaves out."""
        doubt = next((card.doubt for card in cards if card.doubt), "")
        if doubt and not (cells["player"] and cells["team"]):
            raise Doubt(f"{what} is unclear in {self.name}: {doubt}", "Type the player and team.")
        for index, column in enumerate(("player", "team", "autographs")):
            if not cells[column] and len({self._meaning(card)[index] for card in cards}) > 1:
                if column == "autographs" and not (cells["set"] or cells["number"]):
                    break
                message = f"{what} fits cards in {self.name} that differ in `{column}`."
                raise Doubt(message, f"Give the set and number, or fill in `{column}`.")
        if cells["set"] or cells["number"]:
            return next((card for card in cards if card.autograph_doubt), cards[0])
        cards.sort(key=lambda card: bool(card.team_doubt))
        # A name alone tells the team, but not which of the player's cards was pulled.
        team = "".join(parts(cards[0].cells["team"])[:1])
        told = {"set": "", "autographs": "0", "player": cells["player"], "team": team}
        return evolve(cards[0], cells={**cards[0].cells, **told}, autograph_doubt="")

    def _advice(self, set_name: str) -> str:
        otherwise = "Check the set and number, or type the player and team."
        if not set_name or set_key(set_name) in self._sets:
            return otherwise
        return did_you_mean(set_title(set_name), self._sets.values(), otherwise)

    def signed_sets(self) -> dict[tuple[str, str], int]:
        """How many cards of each set are taken as signed, and on what ground."""
        return Counter((card.cells["set"], card.signed_by) for card in self.cards if card.signed_by)

    def _cards_of(self, rows: list[Printed]) -> list[Card]:
        cards = [self._card(row) for row in rows]
        league = context.League(card.cells["team"] for card in cards if self._teams.is_football)
        cards = [self._with_team_read(league.read(card)) for card in cards]
        if not league.is_college:
            cards = context.with_labels_listed(cards, self._teams)
        return context.with_signers_counted(context.with_teams_lent(cards))

    def _card(self, row: Printed) -> Card:
        cells = {"player": "", "team": "", "number": "", **row.cells}
        cells["player"], marks = autographs.split(cells["player"])
        try:
            if not cells["team"]:
                cells["player"], cells["team"] = split_team(cells["player"])
            subject = read_subject(cells["player"])
            count, signed_by = self._autographs(row, len(set(subject.players)), bool(marks))
        except Doubt as doubt:
            return Card(row.sheet, row.number, {**cells, "player": ""}, doubt=str(doubt))
        cells["autographs"] = str(count.autographs)
        card = Card(row.sheet, row.number, cells, signed_by, count.doubt)
        try:
            if not (self._teams.is_by_team and cells["team"]):
                check_is_one_card(subject)
        except Doubt as doubt:
            return evolve(card, doubt=str(doubt))
        if subject.names_nobody or not subject.players:
            team = cells["team"] if self._teams.is_by_team else ""
            return evolve(card, cells={**cells, "team": team}, autograph_doubt="")
        if _PLACEHOLDER.fullmatch(cells["player"]):
            return evolve(card, doubt="A placeholder stands for a player not yet chosen.")
        return card if cells["team"] else evolve(card, doubt="No team is given.", lacks_team=True)

    def _with_team_read(self, card: Card) -> Card:
        try:
            teams = () if card.doubt else self._teams.read(card.cells["team"])
        except Doubt as doubt:
            return evolve(card, doubt=str(doubt), lacks_team=True)
        if teams and teams[0].clubs and not teams[0].clubs[0].franchise:
            return evolve(card, remark=f"The {teams[0].name} have no successor today.")
        return evolve(card, remark=teams[0].remark) if teams and teams[0].remark else card

    def _autographs(
        self, row: Printed, players: int, is_marked: bool
    ) -> tuple[autographs.Count, str]:
        if "autographs" in row.cells:
            count = int(autographs.count_in_cell(row.cells["autographs"]))
            return autographs.Count(count), "its column" if count else ""
        name, ground = row.cells["set"], ""
        if autographs.says_signed(name):
            ground = "the set's name"
        elif is_on_signed_sheet := self._stands_on_signed_sheet(name):
            ground = "the checklist's sheet"
        elif is_marked or autographs.says_signed(row.remarks):
            ground = "a note in the row"
        elif is_on_signed_sheet is False and any(self._on_signed_sheet.values()):
            return autographs.Count(0), ""
        return autographs.count_in_set(set_title(name), players, bool(ground), self.year), ground

    def _stands_on_signed_sheet(self, set_name: str) -> bool | None:
        """A parallel, such as `Superlatives Gold`, goes with the longest set that begins it.

        None is for a set that the maker has sorted onto no sheet.
        """
        each = set_words(set_name)
        starts = (each[:length] for length in range(len(each), 0, -1))
        return next((self._on_signed_sheet[s] for s in starts if s in self._on_signed_sheet), None)

    def _add(self, card: Card, in_section: bool) -> None:
        name, number = card.cells["set"], fold(card.cells["number"])
        self._sets.setdefault(set_key(name), set_title(name))
        fellows = self._by_number[set_key(name), number or f" {card.player_key}"]
        if len(fellows) > _MOST_WITH_ONE_NUMBER:
            fellows.append(card)
            return
        if not card.doubt and any(self._same(card, other) for other in fellows):
            self.repeats += 1
            return
        elsewhere = next((other for other in fellows if other.sheet != card.sheet), None)
        if in_section and elsewhere and not any(c.player_key == card.player_key for c in fellows):
            doubt = f"The sheet {elsewhere.sheet} has other players in {quoted(name)}."
            self.listed.append(evolve(card, doubt=doubt))
            return
        fellows.append(card)

    def _same(self, card: Card, other: Card) -> bool:
        if other.doubt:
            return False
        shown = map(name_key, read_subject(other.cells["player"]).players)
        if _by_team(card.sheet) and card.player_key in shown:
            mine, theirs = (set(self._teams.read(c.cells["team"])) for c in (card, other))
            among = {team.name for team in mine} <= {team.name for team in theirs}
            if among and not _by_team(other.sheet):
                return True
        return self._meaning(card) == self._meaning(other)

    def _meaning(self, card: Card) -> tuple[str, ...]:
        """What matters of a card in a game."""
        if card.doubt:
            return card.player_key, card.doubt, card.cells.get("autographs", "0")
        teams = (team.name or card.cells["team"] for team in self._teams.read(card.cells["team"]))
        return card.player_key, next(teams, ""), card.cells["autographs"]


def settled(card: Card, answers: Answers) -> Card:
    """Gives the card as the dealer has said that it is to be read."""
    if not (answer := answers.to(card.topic)):
        return card
    player, _, team = answer.rpartition(", ")
    told = {"player": player or card.cells["player"], "team": team}
    cells = {**card.cells, **(dict.fromkeys(told, "") if answer == JUNK else told)}
    return evolve(card, cells=cells, doubt="", team_doubt="", may_be_college=False)


def is_as_printed(card: Card, team: str) -> bool:
    """Whether `team` is the bare nickname that stands for a college on this card."""
    printed = card.cells["team"]
    is_bare = card.may_be_college or printed.startswith(NON_NFL)
    return is_bare and parts(printed.removeprefix(NON_NFL))[:1] == parts(team)[:1]


def _identity(row: Printed) -> str:
    return " ".join(fold(row.cells.get(each, "")) for each in ("set", "number", "player", "team"))


def _by_team(sheet: str) -> bool:
    """Such a sheet lists a card with two teams twice, and does not say which is on top."""
    return not {"team", "teams"}.isdisjoint(words(sheet))


def _distrust(row: Printed) -> tuple[bool, bool]:
    """The first account of a card is kept. A row's own set is surer than a heading above it."""
    return _by_team(row.sheet), row.in_section


def _unless_split_by_team(card: Card, fellows: list[Card]) -> Card:
    if _by_team(card.sheet) and sum(card.player_key == c.player_key for c in fellows) > 1:
        return evolve(card, doubt="It stands under several teams, and none is shown to be first.")
    return card
