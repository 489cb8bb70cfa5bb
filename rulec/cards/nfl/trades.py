"""Players traded before their first game: a short bundled table, and the dealer's own."""

from __future__ import annotations

import datetime
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from rulec.cards.columns import COLUMNS
from rulec.cards.names import Doubt, name_key, quoted
from rulec.cards.nfl.data import path_of
from rulec.cards.nfl.franchises import Club, clubs_coded
from rulec.cards.nfl.teams import IN_FULL, TeamReader
from rulec.dates import read_date
from rulec.diagnostics import problem
from rulec.tabular import read_table

_COLUMNS = {
    "player": (*COLUMNS["player"], "pfr name"),
    "drafted by": (*COLUMNS["drafted by"], "gave"),
    "traded to": (*COLUMNS["traded to"], "received"),
    "trade date": (),
    "pick season": (),
}
_EMPTY = ("", "NA")


class Trade(NamedTuple):
    """With no `date` it is known to have come before the first game."""

    gave: Club
    received: Club
    source: str
    date: datetime.date | None = None
    is_sure: bool = True


class Trades:
    def __init__(self, extension: Path | None) -> None:
        self._added = _read(extension, extension.name) if extension else {}
        dates = [x.date for each in self._added.values() for x in each if x.date]
        self._years = {each.year for each in dates}

    def would_show(self, season: int) -> bool:
        """Whether the dealer's table has the league's trades of that season."""
        return bool(self._years) and min(self._years) <= season <= max(self._years)

    def find(
        self, name: str, drafted_by: Sequence[Club], season: int | None = None
    ) -> Trade | None:
        """The drafting team keeps namesakes apart. The dealer's rows come first.

        `season` is the player's first. No table says whether he played in it, so a trade
        between its start and the next one's is not sure.
        """
        franchises, key = {club.franchise for club in drafted_by}, name_key(name)
        found = None
        for trade in self._added.get(key, ()):
            if trade.gave.franchise not in franchises:
                continue
            if trade.date is None:
                return trade
            if season and _kickoff(season - 1) < trade.date < _kickoff(season):
                found = trade._replace(gave=found.gave if found else trade.gave)
                franchises = {trade.received.franchise}
            elif season and not found and _kickoff(season) <= trade.date < _kickoff(season + 1):
                found = trade._replace(is_sure=False)
                break
        franchises = {club.franchise for club in drafted_by}
        known = next((x for x in _bundled().get(key, ()) if x.gave.franchise in franchises), None)
        return found if found and found.is_sure else known or found


def _kickoff(season: int) -> datetime.date:
    """No season since 2002 has begun before the Wednesday after Labor Day."""
    first = datetime.date(season, 9, 1)
    return first + datetime.timedelta(-first.weekday() % 7 + 2)


@cache
def _bundled() -> dict[str, list[Trade]]:
    return _read(path_of("trades"), "rulec's table of trades")


def _read(path: Path, source: str) -> dict[str, list[Trade]]:
    """nflverse's table also has a row for each traded pick, named for whom it became."""
    trades: dict[str, list[Trade]] = {}
    for row in read_table(path, _COLUMNS, ("player", "drafted by", "traded to")).rows:
        if row.cells.get("pick season", "") in _EMPTY and row.cells["player"] not in _EMPTY:
            try:
                trade = _trade(row.cells, source)
            except Doubt as doubt:
                place = f"{path}, row {row.number}"
                raise problem(str(doubt), place=place, hint=doubt.hint) from None
            trades.setdefault(name_key(row.cells["player"]), []).append(trade)
    for each in trades.values():
        each.sort(key=lambda trade: trade.date or datetime.date.min)
    return trades


def _trade(cells: Mapping[str, str], source: str) -> Trade:
    date = None
    if "trade date" in cells:
        try:
            date = read_date(cells["trade date"])
        except ValueError:
            raise Doubt(f"{quoted(cells['trade date'])} is not a date.") from None
    gave, received = (_club(cells[each], date) for each in ("drafted by", "traded to"))
    return Trade(gave, received, source, date)


def _club(cell: str, date: datetime.date | None) -> Club:
    if date and len(clubs := clubs_coded(cell, date.year)) == 1:
        return clubs[0]
    teams = TeamReader().read(cell)
    if len(teams) != 1 or not teams[0].name or not teams[0].clubs:
        raise Doubt(f"{quoted(cell)} is not one professional team.", IN_FULL)
    return next((x for x in teams[0].clubs if x.name == teams[0].name), teams[0].clubs[0])
