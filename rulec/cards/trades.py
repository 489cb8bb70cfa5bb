"""Players traded before their first game: a short bundled table, and the dealer's additions."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from pathlib import Path

from attrs import frozen

from rulec.cards.columns import COLUMNS
from rulec.cards.data import path_of
from rulec.cards.franchises import Club
from rulec.cards.names import Doubt, name_key, quoted
from rulec.cards.teams import IN_FULL, Team, TeamReader
from rulec.diagnostics import problem
from rulec.tabular import read_table

_COLUMNS = {name: COLUMNS[name] for name in ("player", "drafted by", "traded to")}


@frozen
class Trade:
    drafted_by: Team
    traded_to: Team
    source: str


class Trades:
    def __init__(self, extension: Path | None) -> None:
        self._added = _read(extension, extension.name) if extension else {}

    def find(self, name: str, drafted_by: Sequence[Club]) -> Trade | None:
        """The drafting team keeps namesakes apart. The dealer's rows come first."""
        franchises, key = {club.franchise for club in drafted_by}, name_key(name)
        trades = [*self._added.get(key, ()), *_bundled().get(key, ())]
        return next((t for t in trades if t.drafted_by.clubs[0].franchise in franchises), None)


@cache
def _bundled() -> dict[str, list[Trade]]:
    return _read(path_of("trades"), "rulec's table of trades")


def _read(path: Path, source: str) -> dict[str, list[Trade]]:
    trades: dict[str, list[Trade]] = {}
    for row in read_table(path, _COLUMNS, _COLUMNS).rows:
        try:
            trade = Trade(_team(row.cells["drafted by"]), _team(row.cells["traded to"]), source)
        except Doubt as doubt:
            raise problem(str(doubt), place=f"{path}, row {row.number}", hint=doubt.hint) from None
        trades.setdefault(name_key(row.cells["player"]), []).append(trade)
    return trades


def _team(cell: str) -> Team:
    teams = TeamReader().read(cell)
    if len(teams) != 1 or not teams[0].name or not teams[0].clubs:
        raise Doubt(f"{quoted(cell)} is not one professional team.", IN_FULL)
    return teams[0]
