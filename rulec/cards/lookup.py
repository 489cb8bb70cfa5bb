"""Filling in a position and a first team from a table of players."""

from __future__ import annotations

from collections.abc import Callable, Collection
from functools import cached_property

from rulec.cards.names import SEPARATOR, Doubt, suffix
from rulec.cards.player_cell import read_positions
from rulec.cards.players import Directory, Match, Player
from rulec.cards.trades import Trades
from rulec.cards.working_row import WorkingRow
from rulec.diagnostics import listed

_GROUPS_THAT_ARE_POSITIONS = frozenset({"RB", "OL", "DL", "LB", "DB"})
_A_GENERATION = 18
_ASKS = "Fill in `drafted by`, or the dealer will be asked."


class Lookup:
    """The first player of one card, in the table of players."""

    def __init__(self, directory: Directory, row: WorkingRow) -> None:
        self._directory, self._row = directory, row
        self._name, self._source = row.players[0], directory.name

    def fill_position(self, is_needed: Callable[[], bool]) -> None:
        row, players = self._row, self._match.players
        if position := _shared_position(players):
            row.fill("position", SEPARATOR.join(read_positions(position)), self._source)
        elif is_needed():
            if len(players) > 1:
                options = listed(f"({player})" for player in players)
                message = f"{self._name} could be {options} in {self._source}."
                raise Doubt(message, "Fill in `position`.")
            row.say("notice", f"No position in {self._source} for", who=self._name)

    def fill_first_team(self, trades: Trades) -> None:
        row, name, source = self._row, self._name, self._source
        if (player := self._draftee()) is None:
            return
        clubs = player.drafted_by
        row.fill("traded to", player.get("traded to"), source)
        if len(clubs) == 1:
            row.fill("drafted by", clubs[0].name, source)
        if trade := trades.find(name, clubs):
            row.fill("drafted by", trade.drafted_by.name, trade.source)
            row.fill("traded to", trade.traded_to.name, trade.source)
        if not row.cells["drafted by"]:
            why = "leaves the drafting team open" if player.get("drafted by") else "has no draft"
            row.say("notice", f"{source} {why} for", _ASKS, name)

    @cached_property
    def _match(self) -> Match:
        row = self._row
        position = row.cells["position"].partition(SEPARATOR)[0]
        match = self._directory.find(self._name, row.team, row.year, position)
        if match.settled_by and len(match.players) == 1:
            who = f"{self._name} ({match.players[0]})"
            row.say("notice", f"Names settled by {match.settled_by}:", who=who)
        return match

    def _draftee(self) -> Player | None:
        """A name is not enough: many a college player has a namesake who was drafted."""
        row, players = self._row, self._match.players
        if len({(*player.drafted_by, player.get("traded to")) for player in players}) > 1:
            row.say("notice", f"{self._source} has several players called", _ASKS, self._name)
            return None
        if not players or (row.team and players[0].schools and not self._match.at_college):
            who = f"{self._name} of {row.team.name}" if row.team else self._name
            row.say("notice", f"{self._source} does not have", _ASKS, who)
            return None
        if self._may_be_the_father(players[0]):
            row.say("notice", f"{self._source} may have only the father of", _ASKS, self._name)
            return None
        if not self._match.at_college:
            row.say("notice", "The draft was looked up by name alone for", who=self._name)
        return players[0]

    def _may_be_the_father(self, player: Player) -> bool:
        """Tables often drop `Jr.`, so a missing one counts only for a player old enough."""
        junior = suffix(self._name) not in ("", "sr", suffix(player.name))
        year = self._row.year or self._directory.newest_season
        return junior and 0 < player.seasons[0] <= year - _A_GENERATION


def _shared_position(players: Collection[Player]) -> str:
    """Namesakes need not be told apart if they play in the same place."""
    positions = {player.get("position") for player in players}
    groups = {player.get("position group") for player in players}
    if len(positions) == 1:
        return positions.pop()
    return groups.pop() if len(groups) == 1 and groups <= _GROUPS_THAT_ARE_POSITIONS else ""
