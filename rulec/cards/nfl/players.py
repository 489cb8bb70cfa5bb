"""A table of players, nflverse's or a dealer's own, and finding the one that a card shows."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Mapping
from functools import cache, cached_property
from pathlib import Path
from typing import ClassVar

from attrs import frozen

from rulec.cards.columns import COLUMNS
from rulec.cards.names import Doubt, fold, name_key, name_words, suffix
from rulec.cards.nfl.colleges import school_key, school_on_card, schools_called
from rulec.cards.nfl.franchises import CLUBS, NOW, Club, clubs_coded
from rulec.cards.nfl.teams import Team, TeamReader
from rulec.diagnostics import problem
from rulec.tabular import read_table

_COLUMNS = {
    "player": (*COLUMNS["player"], "display name", "full name", "pfr player name"),
    "team": (*COLUMNS["team"], "latest team", "team abbr"),
    **{name: COLUMNS[name] for name in ("position", "drafted by", "traded to")},
    "first name": (),
    "football name": (),
    "last name": (),
    "position group": (),
    "college": ("college name", "school"),
    "rookie season": ("rookie year", "first season"),
    "last season": ("to",),
    "draft year": (),
    "draft pick": ("draft number",),
    "season": (),
    "pick": (),
}
_NICKNAME = re.compile(r'["“](.+?)["”] ')
_LONGEST_CAREER = 26
_ENOUGH_TO_DATE = 30


@frozen
class Player:
    """One row of the table. Its teams are read only when they are needed."""

    cells: Mapping[str, str]
    first_season_on_file: ClassVar[int] = 1974
    """nflverse calls everyone who began earlier a rookie of this year."""

    @property
    def name(self) -> str:
        return self.cells["player"]

    @property
    def legal_name(self) -> str:
        return f"{self.get('first name')} {self.get('last name')}"

    def get(self, column: str) -> str:
        value = self.cells.get(column, "")
        return "" if value == "NA" else value

    @property
    def seasons(self) -> tuple[int, int]:
        first = self._number("draft year") or self._number("rookie season") or 0
        if self.began_unknown:
            first -= _LONGEST_CAREER
        return first, self._number("last season") or NOW

    @property
    def began_unknown(self) -> bool:
        return not self.get("draft year") and self.rookie_season == self.first_season_on_file

    @property
    def rookie_season(self) -> int | None:
        return self._number("rookie season") or self._number("draft year")

    @property
    def colleges(self) -> list[str]:
        return [name.strip() for name in self.get("college").split(";") if name.strip()]

    @property
    def schools(self) -> list[str]:
        return list(map(school_key, self.colleges))

    @property
    def drafted_by(self) -> list[Club]:
        """Lists the clubs that the table's code for his draft may mean."""
        return _clubs(
            self.get("drafted by"), self._number("draft year"), self._number("draft pick")
        )

    @property
    def latest_team(self) -> list[Club]:
        return _clubs(self.get("team"), self._number("last season"), None)

    @property
    def has_moved(self) -> bool:
        first, last = ({club.franchise for club in c} for c in (self.drafted_by, self.latest_team))
        return first != last

    def plays_in(self, year: int) -> bool:
        first, last = self.seasons
        return first <= year <= last + 1

    def played_for(self, team: Team) -> bool:
        """Answers as far as the table tells, which knows only a first team and a last."""
        theirs = self.drafted_by + self.latest_team + _clubs(self.get("traded to"), None, None)
        return not {club.franchise for club in theirs}.isdisjoint(c.franchise for c in team.clubs)

    def __str__(self) -> str:
        years = "-".join(filter(None, map(self.get, ("rookie season", "last season"))))
        return ", ".join(filter(None, [self.get("position"), self.get("college"), years]))

    def _number(self, column: str) -> int | None:
        text = self.get(column)
        return int(text) if text.isdecimal() and len(text) < 5 else None


@frozen
class Match:
    """The players that a card may show, and what ruled out others of the name."""

    players: tuple[Player, ...]
    settled_by: str = ""
    at_college: bool = False


class Directory:
    def __init__(self, path: Path) -> None:
        table = read_table(path, _COLUMNS, ["player"])
        self.name = path.name
        rows = [row.cells for row in table.rows if row.cells["player"]]
        if {"season", "pick", "team"} <= set(table.columns) and "drafted by" not in table.columns:
            rows = [_as_draft_pick(cells) for cells in rows]
        elif not {"position", "drafted by"} & set(table.columns):
            message = "This table of players has no `position` or `drafted by` column."
            raise problem(message, place=table.path)
        self.players = [Player(cells) for cells in rows]
        self._by_surname: dict[str, list[Player]] = defaultdict(list)
        for player in self.players:
            for surname in _surnames(player.name):
                self._by_surname[surname].append(player)

    def find(self, name: str, team: Team | None, year: int | None, position: str = "") -> Match:
        """Narrow the players of this name by the card's era, its college or team, and the rest."""
        college = team.name if team and not team.clubs else ""
        school = {school_on_card(college, self._schools), *schools_called(college)} - {""}

        def studied(player: Player) -> bool:
            return not school.isdisjoint(player.schools)

        def belongs(player: Player) -> bool:
            return studied(player) or (team is not None and player.played_for(team))

        family = self._family(name)
        spellings = {name_key(name), name_key(_NICKNAME.sub("", name))}
        named = [player for player in family if name_key(player.name) in spellings]
        players = [player for player in named if _in_era(player, team, year)]
        settled_by = "era" if len(players) < len(named) else ""
        if not any(map(belongs, players)):
            # Matt for Matthew is believed only of a player who also has the card's team.
            alike = [p for p in family if _goes_by(p, name) and _in_era(p, team, year)]
            if confirmed := list(filter(belongs, alike)):
                players, settled_by = confirmed, "college" if school else "team"
            elif not named and team and team.clubs:
                players = [p for p in alike if name_key(p.legal_name) in spellings]
                settled_by = "first name"
        active = [p for p in players if year and team and team.clubs and p.plays_in(year)]
        if not any(map(belongs, active)) and any(map(belongs, players)):
            # An old namesake has the card's team, but an active one may be passing through it.
            passing_through, active = [player for player in active if player.has_moved], []
        else:
            passing_through = []
        tests: dict[str, Callable[[Player], bool]] = {
            "college" if school else "team": lambda p: belongs(p) or p in passing_through,
            "position": lambda player: player.get("position") == position,
            "suffix": lambda player: bool(suffix(name)) and suffix(player.name) == suffix(name),
            "era": lambda player: player in active,
        }
        for reason, test in tests.items():
            if 0 < len(passing := list(filter(test, players))) < len(players):
                players, settled_by = passing, reason
        return Match(tuple(players), settled_by, any(map(studied, players)))

    def year_of(self, names: Collection[str]) -> int | None:
        """The year of a product that shows these players: that of its latest class of rookies."""
        if (old := self.year_if_old(names)) or len(names) < _ENOUGH_TO_DATE:
            return old
        found = [self.find(name, None, None).players for name in names]
        classes = Counter(each[0].seasons[0] for each in found if len(each) == 1)
        large = (year for year, size in classes.items() if size >= max(3, len(names) // 40))
        return max(large, default=0) or None

    def year_if_old(self, names: Collection[str]) -> int | None:
        """The last year before this table begins, if it lacks most of these players."""
        if len(names) < _ENOUGH_TO_DATE or not self._has_old_players:
            return None
        found = sum(bool(self.find(name, None, None).players) for name in names)
        return Player.first_season_on_file - 1 if 2 * found < len(names) else None

    @cached_property
    def _has_old_players(self) -> bool:
        return any(player.began_unknown for player in self.players)

    @cached_property
    def newest_season(self) -> int:
        return max((player.seasons[0] for player in self.players), default=0)

    def _family(self, name: str) -> list[Player]:
        found = (player for key in _surnames(name) for player in self._by_surname.get(key, ()))
        return list({id(player): player for player in found}.values())

    @cached_property
    def _schools(self) -> set[str]:
        by_college = {player.get("college"): player for player in self.players}
        return {school for player in by_college.values() for school in player.schools}


def _surnames(name: str) -> tuple[str, ...]:
    """The last word, or both halves of a double name."""
    each = name_words(name)
    return each[-2:] if "-" in name.partition(" ")[2] else each[-1:]


def _goes_by(player: Player, name: str) -> bool:
    printed = [name.split()[0], *_NICKNAME.findall(name)]
    on_file = [player.name.split()[0], player.get("first name"), player.get("football name")]
    pairs = (sorted((fold(a), fold(b)), key=len) for a in printed for b in on_file if b)
    return any(
        short == long or (len(short) > 2 and long.startswith(short)) for short, long in pairs
    )


def _in_era(player: Player, team: Team | None, year: int | None) -> bool:
    first, last = player.seasons
    # A college card can come out years before its player's draft.
    if year and first > year + (1 if team and team.clubs else 4):
        return False
    if team is None or not team.clubs:
        return True
    # Cards of old players often bear the name that their team has today.
    today = {club.franchise for club in team.clubs if club.last == NOW}
    clubs = [*team.clubs, *(club for club in CLUBS if club.franchise in today)]
    # A team may change its name after the year's rookies are printed.
    return any(club.first <= last + 1 and first <= club.last + 1 for club in clubs)


def _as_draft_pick(cells: Mapping[str, str]) -> dict[str, str]:
    """In nflverse's table of draft picks, the team and season are those of the draft."""
    draft = {"drafted by": "team", "draft year": "season", "draft pick": "pick"}
    return {**cells, **{new: cells[old] for new, old in draft.items()}, "team": ""}


@cache
def _clubs(text: str, year: int | None, pick: int | None) -> list[Club]:
    clubs = clubs_coded(text, year, pick) if year else []
    if not clubs:
        try:
            teams = TeamReader().read(text)[:1]
        except Doubt:
            return []
        clubs = [c for team in teams for c in (team.clubs[:1] if team.name else team.clubs)]
    return list({club.name: club for club in clubs}.values())
