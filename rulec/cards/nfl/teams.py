"""Reading the team on a card: a professional team, a college, or a doubt."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cache, lru_cache

from attrs import evolve, frozen

from rulec.cards.names import Doubt, fold, nearest, parts, quoted, says_nothing, words
from rulec.cards.nfl import colleges
from rulec.cards.nfl.data import rows_of
from rulec.cards.nfl.franchises import CLUBS, FOLDED_CLUBS, NOW, SHORT_NAMES, Club
from rulec.english import listed
from rulec.tabular.completing import CompletionTerms

IN_FULL = "Write the team's place and nickname in full, as the card shows them."
_OR_UNIVERSITY = "Write the team's name in full, or a college's with the word `University`."
_FOOTBALL_TEAM = "washingtonfootball", "washingtonft", "washingtonfbteam", "washingtonfb"
_SUBSET_LETTER = re.compile(r"(?<=s) [PS]$")
_NOTE = re.compile(r"\d|[?!=@]|^\W|[a-z]{5}\.$|\)\.|\b(on|vs?|photo|tbd|unknown)\b", re.I)


@frozen
class Team:
    """`clubs` are the professional teams that `name` may mean; a college has none.

    `name` is empty where it takes the card's era to choose among them. `remark` is for a notice.
    """

    name: str
    clubs: tuple[Club, ...] = ()
    remark: str = ""
    own: str = ""
    """The rules' team, for a name that football does not settle."""

    @property
    def is_college(self) -> bool:
        return not (self.clubs or self.own)


class TeamReader:
    """Reads team cells. The `known` names are the rules' own, and pass unchanged.

    `spellings` maps each name that the rules have for a team to that team. Where one means another
    team than it does in football, it too passes unchanged. If most do, every name does.
    """

    def __init__(
        self,
        terms: CompletionTerms = CompletionTerms(),  # noqa: B008
    ) -> None:
        known, spellings = terms.known, terms.spellings
        own = _unlike_football(tuple(spellings.items())) if spellings else ()
        self.is_football = not spellings or 2 * len(own) < len(spellings)
        self.is_by_team = terms.is_by_team
        self._own = {fold(name) for name in own}
        self._known = {fold(name): name for name in sorted(known) if not says_nothing(name)}
        self._added = tuple(name for name in self._known.values() if 1 < len(words(name)) < 5)
        self._read: dict[str, tuple[Team, ...]] = {}

    def read(self, cell: str) -> tuple[Team, ...]:
        """The teams in a cell, or none if its first player has none."""
        if cell not in self._read:
            names = [_SUBSET_LETTER.sub("", name) for name in parts(cell)]
            if names and says_nothing(names[0]):
                names = []
            self._read[cell] = tuple(self._team(n) for n in names if not says_nothing(n))
        return self._read[cell]

    def knows(self, name: str) -> bool:
        return fold(name) in self._known

    def _team(self, text: str) -> Team:
        if not self.is_football or fold(text) in self._own:
            return Team(text, own=text)
        team = _exactly(text)
        if self.knows(text):
            if team and fold(team.name) == fold(text):
                return team
            spelt = self._known[fold(text)]
            return Team(spelt, team.clubs if team else ())
        return team or _loosely(text, self._added)


@lru_cache(maxsize=8)
def _unlike_football(spellings: tuple[tuple[str, str], ...]) -> list[str]:
    """Drops the spellings that name a football team which the rules take for the same one."""
    meaning = {fold(name): team for name, team in spellings}

    def is_football(name: str, team: str) -> bool:
        clubs = found.clubs if (found := _exactly(name)) else ()
        return any(meaning.get(fold(x)) == team for c in clubs for x in (c.name, c.franchise))

    return [name for name, team in spellings if not is_football(name, team)]


@cache
def other_sports() -> dict[str, str]:
    rows = rows_of("other-sports")
    bare = {fold(name): sport for sport, _, name in rows if not colleges.is_nickname(name)}
    return bare | {fold(place + name): sport for sport, place, name in rows}


@frozen
class _Index:
    names: dict[str, tuple[Club, ...]]
    nicknames: dict[str, tuple[Club, ...]]
    codes: dict[str, tuple[Club, ...]]
    places: dict[str, tuple[Club, ...]]


@cache
def _index() -> _Index:
    def grouped(pairs: Iterable[tuple[str, Club]]) -> dict[str, tuple[Club, ...]]:
        groups: dict[str, tuple[Club, ...]] = {}
        for name, club in pairs:
            groups[fold(name)] = (*groups.get(fold(name), ()), club)
        return groups

    nicknames = grouped((club.nickname, club) for club in CLUBS)
    places = grouped((club.place, club) for club in CLUBS)
    return _Index(
        grouped((club.name, club) for club in CLUBS + FOLDED_CLUBS)
        | dict.fromkeys(_FOOTBALL_TEAM, nicknames["footballteam"]),
        nicknames | {short: nicknames[fold(full)] for short, full in SHORT_NAMES.items()},
        grouped((code, club) for club in CLUBS for code in club.codes),
        places | {"saintlouis": places["stlouis"], "sanfran": places["sanfrancisco"]},
    )


@lru_cache(maxsize=4096)
def _exactly(text: str) -> Team | None:
    index, key = _index(), fold(text)
    if clubs := index.names.get(key):
        return Team(clubs[0].name, clubs)
    if key in colleges.LOOKALIKES or text.startswith(colleges.NON_NFL):
        return Team(text)
    if clubs := index.nicknames.get(key):
        if clubs[0].last == NOW and key not in SHORT_NAMES:
            return Team(clubs[0].nickname, clubs)
        return _one_of(clubs)
    if clubs := index.codes.get(key):
        return _one_of(clubs)
    for place, nickname in _halves(text):
        if clubs := _at(place, index.nicknames.get(nickname, ())):
            return Team(clubs[0].name, clubs)
    return None


def _one_of(clubs: tuple[Club, ...]) -> Team:
    """The team that a code or short name means, unless more than one could be meant."""
    today = {club.franchise for club in clubs if club.last == NOW}
    # The Oilers were one franchise, but in two towns that now have a team each.
    if len({club.franchise for club in clubs}) == 1 and (today or clubs[0].nickname != "Oilers"):
        return Team(max(clubs, key=lambda club: club.last).name, clubs)
    return Team("", clubs)


def _halves(text: str) -> list[tuple[str, str]]:
    each = words(text)
    return [("".join(each[:cut]), "".join(each[cut:])) for cut in range(1, len(each))]


def _at(place: str, clubs: Sequence[Club]) -> tuple[Club, ...]:
    index = _index()
    local = index.places.get(place, ()) + index.codes.get(place, ())
    return tuple(
        c for c in clubs if c in local or (len(place) > 3 and fold(c.place).startswith(place))
    )


@lru_cache(maxsize=4096)
def _loosely(text: str, added: tuple[str, ...]) -> Team:
    """A name that is not a professional team's as it stands, and may be a slip for one."""
    index, key = _index(), fold(text)
    if sport := other_sports().get(key):
        raise Doubt(f"{quoted(text)} is a {sport} team.", "These rules are for football cards.")
    if clubs := index.places.get(key):
        if key in colleges.COLLEGE_TOWNS:
            raise either(text, [clubs[0].name, "a college"])
        return _corrected(text, _one_of(clubs))
    if "university" in words(text) or (" " in text and colleges.schools_called(text)):
        return Team(text)
    if team := _misspelt(text, added) or _within(text):
        return _corrected(text, team)
    if _NOTE.search(text):
        raise Doubt(f"{quoted(text)} is not a team.", IN_FULL)
    if len(key) <= 3 and ("u" not in key or any(sorted(key) == sorted(c) for c in index.codes)):
        raise Doubt(f"{quoted(text)} is not a team code.", IN_FULL)
    return _college(text)


def _corrected(text: str, team: Team) -> Team:
    return evolve(team, remark=f"{quoted(text)} is read as the {team.name}.") if team.name else team


def _misspelt(text: str, added: tuple[str, ...]) -> Team | None:
    index, key = _index(), fold(text)
    others = {fold(name): name for name in added}
    if near := nearest(key, [*index.names, *index.nicknames, *others]):
        teams = {_exactly(name) or Team(others[name]) for name in near}
        rivals = nearest(key, [*near, *colleges.LOOKALIKES])
        if any(team.clubs for team in teams) or not colleges.LOOKALIKES.intersection(rivals):
            names = sorted(team.name or team.clubs[0].nickname for team in teams)
            # `Bulls` and `Cardinal` are whole college nicknames, however close to others.
            if colleges.LOOKALIKES.intersection(rivals) or key in ("bulls", "cardinal"):
                names.append("a college")
            if len(names) > 1:
                raise either(text, names)
            return teams.pop()
    for place, nickname in _halves(text):
        for meant in nearest(nickname, index.nicknames):
            for town in nearest(place, index.places) or [place]:
                if clubs := _at(town, index.nicknames[meant]):
                    if nearest(key, colleges.LOOKALIKES):
                        raise either(text, [clubs[0].name, "a college"])
                    return Team(clubs[0].name, clubs)
    return None


def _within(text: str) -> Team | None:
    """The one team whose full name stands among other words, as in `The Buffalo Bills (AFC)`."""
    key, index = fold(text), _index()
    inside = list({clubs for name, clubs in index.names.items() if name in key})
    nicknames = {
        index.nicknames[word][0].nickname for word in words(text) if word in index.nicknames
    }
    if len(inside) > 1 or len(nicknames) > 1:
        raise Doubt(f"{quoted(text)} names several teams.", "Put ` / ` between them.")
    return Team(inside[0][0].name, inside[0]) if inside else None


def _college(text: str) -> Team:
    """Any other name is a college's, unless part of it belongs to a professional team."""
    index, key = _index(), fold(text)
    schoolish = colleges.SCHOOL_WORDS | colleges.NICKNAME_WORDS
    if schoolish.intersection(words(text)[1:]) or nearest(key, colleges.LOOKALIKES):
        return Team(text)
    remark = ""
    for place, nickname in _halves(text):
        local = index.places.get(place) or index.codes.get(place) or index.nicknames.get(place)
        named = index.nicknames.get(nickname)
        if local and named:
            raise either(text, [local[0].name, named[0].name])
        if clubs := local or named:
            if place not in colleges.COLLEGE_TOWNS and nickname not in colleges.SHARED_NICKNAMES:
                raise either(text, [clubs[0].name, "a college"])
            remark = f"{quoted(text)} is read as a college, not the {clubs[0].name}."
    lasting = [name for name, clubs in index.names.items() if clubs[0].franchise]
    if near := nearest(key, lasting, len(key) // 3):
        raise either(text, [index.names[near[0]][0].name, "a college"])
    if near := nearest(key, index.places):
        raise either(text, [index.places[near[0]][0].name, "a college"])
    return Team(text, (), remark)


def either(text: str, names: Iterable[str]) -> Doubt:
    options = (name if name == "a college" else f"the {name}" for name in dict.fromkeys(names))
    message = f"{quoted(text)} could be {listed(options)}."
    return Doubt(message, _OR_UNIVERSITY if "a college" in message else IN_FULL)


def settle(team: Team, text: str, first: int, last: int) -> Team:
    """Choose among a code's teams for a card that shows a season from `first` to `last`.

    With no `first`, nothing speaks for a former team, and a code of today is today's team.
    """
    clubs = [club for club in team.clubs if club.first <= last and first <= club.last]
    names = list(dict.fromkeys(club.name for club in clubs or team.clubs))
    today = [club for club in team.clubs if club.last == NOW]
    if len(today) > 1:
        raise either(text, (club.name for club in team.clubs))
    if len(names) > 1 and (first or not (today and today[0].name in names)):
        raise either(text, names)
    remark = f"{quoted(text)} is read as the {names[0]}."
    return Team(names[0], tuple(club for club in team.clubs if club.name == names[0]), remark)


def named_in(text: str) -> bool:
    """Whether a professional team's full name, or only its nickname, is in `text`."""
    key, index = fold(text), _index()
    return key in index.nicknames or any(name in key for name in index.names)


def is_full_name(text: str) -> bool:
    return fold(text) in _index().names


def is_nickname(text: str) -> bool:
    return fold(text) in _index().nicknames


@lru_cache(maxsize=1024)
def franchises_of(team: str) -> set[str]:
    """What two spellings of a team have in common; a college has only its name."""
    with suppress(Doubt):
        for first in TeamReader().read(team)[:1]:
            if first.clubs:
                clubs = first.clubs[:1] if first.name else first.clubs
                return {club.franchise or club.name for club in clubs}
    return {fold(team)}
