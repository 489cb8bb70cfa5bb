"""Reads the team on a card of a sport whose teams only the rules know."""

from __future__ import annotations

import re

from rulec.cards.names import Doubt, fold, nearest, quoted, words
from rulec.cards.nfl import colleges
from rulec.cards.nfl.teams import IN_FULL, Team, TeamReader, either, is_full_name, other_sports
from rulec.tabular.completing import CompletionTerms

_LEAGUE = re.compile(r"mlb|nba|nhl|majorleaguebaseball|national\w+(association|league)")
_NO_NAME = re.compile(r"[?!=@]|^\W|\d{3}")
_LONGEST_CODE = 3


def reader_of(terms: CompletionTerms) -> TeamReader:
    reader = TeamReader(terms)
    return RosterReader(terms) if terms.is_by_team and not reader.is_football else reader


class RosterReader(TeamReader):
    """Today's teams are the terms' spellings, and the former ones their known names."""

    def __init__(self, terms: CompletionTerms) -> None:
        super().__init__(terms)
        teams = {name: name for name in terms.known} | dict(terms.spellings)
        self._names = {fold(name): Team(name, own=team) for name, team in teams.items()}
        self._places: dict[str, set[str]] = {}
        for name, team in terms.spellings.items():
            if fold(name).endswith(fold(team)) and (place := fold(name).removesuffix(fold(team))):
                self._places.setdefault(place, set()).add(team)

    def read(self, cell: str) -> tuple[Team, ...]:
        return () if _LEAGUE.fullmatch(fold(cell)) else super().read(cell)

    def _team(self, text: str) -> Team:
        if team := self._names.get(key := fold(text)):
            return team
        if "university" in words(text) or (" " in text and colleges.schools_called(text)):
            return Team(text)
        if sport := "football" if is_full_name(text) else other_sports().get(key):
            raise Doubt(f"{quoted(text)} is a {sport} team, and not in these rules.", IN_FULL)
        if teams := self._places.get(key) or self._near(key):
            may_be_college = key in colleges.COLLEGE_TOWNS or colleges.is_known(text)
            if len(teams) > 1 or may_be_college:
                raise either(text, [*sorted(teams), *["a college"] * may_be_college])
            (name,) = teams
            return Team(name, (), f"{quoted(text)} is read as the {name}.", name)
        if _NO_NAME.search(text) or (len(key) <= _LONGEST_CODE and not colleges.is_known(text)):
            raise Doubt(f"{quoted(text)} is not a team.", IN_FULL)
        return Team(text)

    def _near(self, key: str) -> set[str]:
        """The teams whose names are a slip away, or else stand in full among other words."""
        slips = nearest(key, (name for name in self._names if len(name) > _LONGEST_CODE))
        inside = (x for x, team in self._names.items() if len(words(team.name)) > 1 and x in key)
        return {self._names[name].own for name in slips or inside}
