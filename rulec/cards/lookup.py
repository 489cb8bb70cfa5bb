"""Filling in a position and a first team from a table of players, and knowing when not to."""

from __future__ import annotations

from collections.abc import Callable, Collection
from functools import cache, cached_property

from rulec.cards.answers import OWNER, POSITION
from rulec.cards.names import SEPARATOR, name_key, suffix
from rulec.cards.nfl import colleges
from rulec.cards.nfl.data import rows_of
from rulec.cards.nfl.players import Directory, Match, Player
from rulec.cards.nfl.teams import franchises_of
from rulec.cards.nfl.trades import Trade, Trades
from rulec.cards.player_cell import COACH, read_positions
from rulec.cards.working_row import WorkingRow
from rulec.english import listed

_GROUPS_THAT_ARE_POSITIONS = frozenset({"RB", "OL", "DL", "LB", "DB"})
_A_GENERATION = 18
_A_LONG_CAREER = 6
_RECENT_SEASONS = 10
_ASKS = "Fill in `drafted by`, or the dealer will be asked."
_FIRST_DRAFT_ON_FILE = 1980
"""From then on a second table shows who changed position, and `two-positions` lists them."""
_WHERE_BACKS_END_UP = frozenset({"WR", "TE"})


class PlayerLookup:
    """The first player of one card, in the table of players."""

    def __init__(self, directory: Directory, row: WorkingRow) -> None:
        self._directory, self._row = directory, row
        self._name, self._source = row.players[0], directory.name

    def fill_position(self, is_needed: Callable[[], bool]) -> None:
        """If the rules need no position, the only doubt that matters is whether it is a coach."""
        row, players = self._row, self._match.players
        position = SEPARATOR.join(read_positions(_shared_position(players)))
        is_tied = any(map(self._is_tied, players))
        if not position or not (is_tied or any(map(self._may_have_passed_through, players))):
            if self._coached:
                row.ask(POSITION, "He has coached that team.", COACH)
            elif is_needed():
                row.ask(POSITION, self._why_no_position())
        elif why := self._why_somebody_else(is_tied) or (
            self._why_another() if is_needed() else ""
        ):
            row.ask(POSITION, why, position)
        elif not self._why_another():
            row.fill("position", position, self._source)

    def fill_first_team(self, trades: Trades) -> None:
        row, source = self._row, self._source
        if (player := self._draftee()) is None:
            return
        clubs = player.drafted_by
        row.fill("traded to", player.get("traded to"), source)
        if len(clubs) == 1:
            row.fill("drafted by", clubs[0].name, source)
        if trade := trades.find(self._name, clubs, player.rookie_season):
            row.fill("drafted by", trade.gave.name, trade.source)
            note_trade(row, trade)
        if not row.cells["drafted by"]:
            why = "leaves his drafting team open" if player.get("drafted by") else "has no draft"
            self._leave_to_a_ruling(f"{source} {why}")
        elif not self._match.at_college:
            first = row.cells["traded to"] or row.cells["drafted by"]
            row.ask(OWNER, "His draft was looked up by his name alone.", first)
        elif not trade:
            self.check_for_a_trade(trades)

    def check_for_a_trade(self, trades: Trades) -> None:
        """Asks unless he ended where he was drafted, or the dealer's tables would show a trade."""
        row, players = self._row, self._match.players
        if len(players) != 1 or row.cells["traded to"] or "traded to" in players[0].cells:
            return
        last = {club.franchise for club in players[0].latest_team}
        has_left = last and last.isdisjoint(franchises_of(row.cells["drafted by"]))
        if has_left and not trades.would_show(players[0].seasons[0]):
            why = (
                "He left the team that drafted him, and no table says if that was before he played."
            )
            row.ask(OWNER, why, row.cells["drafted by"])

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

    def _why_no_position(self) -> str:
        players, source = self._match.players, self._source
        if _shared_position(players):
            return f"{source} may have only a namesake ({players[0]})."
        if len(players) > 1:
            return f"He could be {listed(f'({player})' for player in players)} in {source}."
        return f"{source} has no position for him."

    def _why_somebody_else(self, is_tied: bool) -> str:
        """With no year, a name that one player has is his, unless an elder had it too."""
        team = self._row.team
        if self._coached:
            return "He has also coached that team."
        elders = _by_name("elders").get(name_key(self._name), ())
        is_shared = team and any([club.franchise] in elders for club in team.clubs)
        if not is_tied and (is_shared or self._row.year or (team and team.is_college)):
            return f"Only his name joins this card to a player in {self._source}."
        return ""

    def _why_another(self) -> str:
        """The table gives one position for a whole career: the one at its end."""
        players, team = self._match.players, self._row.team
        seasons = {player.seasons[0] for player in players}
        for season, one, other in _by_name("two-positions").get(name_key(self._name), ()):
            if int(season) in seasons:
                return f"He was listed at both {one} and {other} in his career."
        for player in players:
            last = {club.franchise for club in player.latest_team}
            is_earlier = team and last and last.isdisjoint(club.franchise for club in team.clubs)
            is_unchecked = 0 < (player.rookie_season or 0) < _FIRST_DRAFT_ON_FILE
            if is_earlier and is_unchecked and player.get("position") in _WHERE_BACKS_END_UP:
                return f"{self._source} has only the position that he had with a later team."
        return ""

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
            why = "has several players of the name"
        elif not players or (row.team and players[0].schools and not self._match.at_college):
            why = "does not have him" + (f" at {row.team.name}" if row.team else "")
        elif self._may_be_the_father(players[0]):
            why = "may have only his father"
        else:
            return players[0]
        self._leave_to_a_ruling(f"{self._source} {why}")
        return None

    def _leave_to_a_ruling(self, why: str) -> None:
        self._row.leave_open(OWNER, f"No first team for {self._name}: {why}.", _ASKS)

    def _may_be_the_father(self, player: Player) -> bool:
        """Tables often drop `Jr.`, so a missing one counts only for a player old enough."""
        junior = suffix(self._name) not in ("", "sr", suffix(player.name))
        year = self._row.year or self._directory.newest_season
        return junior and 0 < player.seasons[0] <= year - _A_GENERATION


def note_trade(row: WorkingRow, trade: Trade) -> None:
    if trade.is_sure:
        row.fill("traded to", trade.received.name, trade.source)
    else:
        why = (
            f"He was traded to the {trade.received.name} on {trade.date}, and may not have played."
        )
        row.ask(OWNER, why, row.cells["drafted by"])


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
