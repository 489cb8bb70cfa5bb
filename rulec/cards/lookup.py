"""Filling in a position and a first team from a table of players, and knowing when not to."""

from __future__ import annotations

from collections.abc import Callable, Collection
from functools import cache, cached_property

from rulec.cards.answers import OWNER, POSITION
from rulec.cards.names import SEPARATOR, Doubt, name_key, suffix
from rulec.cards.nfl import colleges
from rulec.cards.nfl.data import rows_of
from rulec.cards.nfl.players import Directory, Match, Player
from rulec.cards.nfl.trades import Trade, Trades
from rulec.cards.player_cell import read_positions
from rulec.cards.working_row import WorkingRow
from rulec.english import listed

_GROUPS_THAT_ARE_POSITIONS = frozenset({"RB", "OL", "DL", "LB", "DB"})
_A_GENERATION = 18
_A_LONG_CAREER = 6
_RECENT_SEASONS = 10
_ASKS = "Fill in `drafted by`, or the dealer will be asked."
_CHECK = "If that is wrong, fill in `position`."


class Lookup:
    """The first player of one card, in the table of players."""

    def __init__(self, directory: Directory, row: WorkingRow) -> None:
        self._directory, self._row = directory, row
        self._name, self._source = row.players[0], directory.name

    def fill_position(self, is_needed: Callable[[], bool]) -> None:
        row, name, source = self._row, self._name, self._source
        players = self._match.players
        position = _shared_position(players)
        is_tied = any(map(self._is_tied, players))
        if position and (is_tied or any(map(self._may_have_passed_through, players))):
            row.fill("position", SEPARATOR.join(read_positions(position)), source)
            if caution := self._caution(is_tied):
                row.doubt(POSITION, caution, _CHECK, f"{name} ({position})", is_needed())
        elif position:
            message = f"No position, as {source} may have only a namesake of"
            row.doubt(POSITION, message, "", f"{name} ({players[0]})", is_needed())
        elif len(players) > 1:
            message = f"{name} could be {listed(f'({player})' for player in players)} in {source}."
            if is_needed():
                raise Doubt(message, "Fill in `position`.")
            row.doubt(POSITION, message, is_said=False)
        else:
            row.doubt(POSITION, f"No position in {source} for", "", name, is_needed())

    def fill_first_team(self, trades: Trades) -> None:
        row, name, source = self._row, self._name, self._source
        if (player := self._draftee()) is None:
            return
        clubs = player.drafted_by
        row.fill("traded to", player.get("traded to"), source)
        if len(clubs) == 1:
            row.fill("drafted by", clubs[0].name, source)
        if trade := trades.find(name, clubs, player.rookie_season):
            row.fill("drafted by", trade.gave.name, trade.source)
            note_trade(row, trade)
        if not row.cells["drafted by"]:
            why = "leaves the drafting team open" if player.get("drafted by") else "has no draft"
            row.doubt(OWNER, f"{source} {why} for", _ASKS, name)

    @property
    def rookie_season(self) -> int | None:
        return players[0].rookie_season if len(players := self._match.players) == 1 else None

    @property
    def college(self) -> str:
        """The player's own college, if the card's nickname is that college's."""
        schools = colleges.schools_called(self._row.team.name) if self._row.team else frozenset()
        found = {
            college
            for player in self._match.players
            for college in player.colleges
            if colleges.school_key(college) in schools
        }
        return found.pop() if len(found) == 1 else ""

    @cached_property
    def _match(self) -> Match:
        row = self._row
        position = row.cells["position"].partition(SEPARATOR)[0]
        match = self._directory.find(self._name, row.team, row.year, position)
        if match.settled_by and len(match.players) == 1:
            who = f"{self._name} ({match.players[0]})"
            row.say("notice", f"Names settled by {match.settled_by}:", who=who)
        return match

    def _is_tied(self, player: Player) -> bool:
        """Whether more than a name joins the player to the card."""
        team, year = self._row.team, self._row.year
        if team is None:
            return True
        if not team.clubs:
            return self._match.at_college or not player.schools
        if year and player.began_unknown and year < player.first_season_on_file:
            return player.played_for(team) and player.seasons[1] - year < _A_GENERATION
        if player.played_for(team):
            return True
        if year:
            return player.plays_in(year)
        return player.seasons[1] >= self._directory.newest_season - _RECENT_SEASONS

    def _may_have_passed_through(self, player: Player) -> bool:
        """The table has a first team and a last, and not every college."""
        team, year, (first, last) = self._row.team, self._row.year, player.seasons
        if team and not team.clubs:
            return not colleges.is_known(team.name) or (year or first) - 1 <= first
        if (year and player.began_unknown and year < player.first_season_on_file) or self._coached:
            return False
        return last - first + 1 >= _A_LONG_CAREER and (player.has_moved or not year)

    def _caution(self, is_tied: bool) -> str:
        if self._coached:
            return "Taken as a player, though he has also coached that team:"
        seasons = {player.seasons[0] for player in self._match.players}
        for season, one, other in _by_name("two-positions").get(name_key(self._name), ()):
            if int(season) in seasons:
                return f"Listed at both {one} and {other} in his career, and taken as"
        return "" if is_tied else "The position was looked up by name alone for"

    @property
    def _coached(self) -> bool:
        team, year = self._row.team, self._row.year
        franchises = {club.franchise for club in team.clubs} if team else set()
        jobs = _by_name("coaches").get(name_key(self._name), ())
        return any(club in franchises and int(first) <= (year or 9999) for club, first in jobs)

    def _draftee(self) -> Player | None:
        """A name is not enough: many a college player has a namesake who was drafted."""
        row, players = self._row, self._match.players
        if len({(*player.drafted_by, player.get("traded to")) for player in players}) > 1:
            row.doubt(OWNER, f"{self._source} has several players called", _ASKS, self._name)
            return None
        if not players or (row.team and players[0].schools and not self._match.at_college):
            who = f"{self._name} of {row.team.name}" if row.team else self._name
            row.doubt(OWNER, f"{self._source} does not have", _ASKS, who)
            return None
        if self._may_be_the_father(players[0]):
            row.doubt(OWNER, f"{self._source} may have only the father of", _ASKS, self._name)
            return None
        if not self._match.at_college:
            row.doubt(OWNER, "The draft was looked up by name alone for", who=self._name)
        return players[0]

    def _may_be_the_father(self, player: Player) -> bool:
        """Tables often drop `Jr.`, so a missing one counts only for a player old enough."""
        junior = suffix(self._name) not in ("", "sr", suffix(player.name))
        year = self._row.year or self._directory.newest_season
        return junior and 0 < player.seasons[0] <= year - _A_GENERATION


def note_trade(row: WorkingRow, trade: Trade) -> None:
    if trade.is_sure:
        row.fill("traded to", trade.received.name, trade.source)
    else:
        message = f"{row.players[0]} was traded to the {trade.received.name} on {trade.date}."
        row.doubt(OWNER, message, "If he had not played by then, fill in `traded to`.")


@cache
def _by_name(table: str) -> dict[str, list[list[str]]]:
    found: dict[str, list[list[str]]] = {}
    for name, *rest in rows_of(table):
        found.setdefault(name_key(name), []).append(rest)
    return found


def _shared_position(players: Collection[Player]) -> str:
    """Namesakes need not be told apart if they play in the same place."""
    positions = {player.get("position") for player in players}
    groups = {player.get("position group") for player in players}
    if len(positions) == 1:
        return positions.pop()
    return groups.pop() if len(groups) == 1 and groups <= _GROUPS_THAT_ARE_POSITIONS else ""
