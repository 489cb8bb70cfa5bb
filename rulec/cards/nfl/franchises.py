"""Professional teams through the years, and the codes and short names that stand for them."""

from __future__ import annotations

from attrs import frozen

from rulec.cards.nfl.data import rows_of

NOW = 9999


@frozen
class Club:
    """A team under one name. `franchise` is its nickname today, or empty if it folded.

    This is football history, used to tell players apart. Who receives a card is for the rules.
    """

    place: str
    nickname: str
    first: int
    last: int
    franchise: str
    codes: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return f"{self.place} {self.nickname}"


CLUBS = tuple(
    Club(place, nickname, int(first), int(last or NOW), franchise, tuple(codes.split()))
    for place, nickname, first, last, franchise, codes in rows_of("clubs")
)
FOLDED_CLUBS = tuple(Club(place, name, 1920, 1952, "") for place, name in rows_of("folded-clubs"))
SHORT_NAMES = {row[0]: row[1] for row in rows_of("short-names")}
_PICKS_CODED_LA = rows_of("picks-coded-la")


def clubs_coded(code: str, year: int | None, pick: int | None = None) -> list[Club]:
    """What a players table may mean by `code` in `year`: one club, unless it cannot be told.

    Such tables give a franchise its code of today in every year, so `LV` in 1987 is the Los
    Angeles Raiders. A code that two franchises have held means the one that held it then.
    """
    code = code.upper()
    coded = [club for club in CLUBS if code in club.codes]
    if year is None:
        return coded
    playing = [club for club in CLUBS if club.first <= year <= club.last]
    if code == "LA":
        names = [
            club
            for club, of, picks in _PICKS_CODED_LA
            if int(of) == year and str(pick) in picks.split()
        ]
        names = names or [*(row[0] for row in _PICKS_CODED_LA), "St. Louis Rams"]
        found = [club for club in playing if club.name in names]
    else:
        found = [club for club in playing if club in coded]
        franchises = {club.franchise for club in coded}
        if not found and len(franchises) == 1:
            found = [club for club in playing if club.franchise in franchises]
    # The Oakland Raiders' years surround those in Los Angeles.
    if any(club.name == "Los Angeles Raiders" for club in found):
        return [club for club in found if club.place != "Oakland"]
    return found
