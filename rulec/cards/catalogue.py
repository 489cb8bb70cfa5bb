"""All that is known about cards and players in one game."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar, Self

from attrs import evolve, frozen

from rulec.cards import print_runs, settings
from rulec.cards.columns import COLUMNS, LOOKED_UP, PRINT_RUN, ROOKIE
from rulec.cards.completion import Completion
from rulec.cards.names import Doubt, fold, words
from rulec.cards.player_cell import read_subject
from rulec.cards.teams import TeamReader
from rulec.cards.trades import Trades
from rulec.diagnostics import Diagnostic, RulecError, problem
from rulec.tabular import Row, Table

if TYPE_CHECKING:
    from rulec.cards.checklist import Checklist
    from rulec.cards.players import Directory

_MOST_SUGGESTIONS = 10
_DECK_COLUMNS = ("set", "number", "player", "team", "position", "autographs", "drafted by", "year")


@frozen
class Suggestion:
    name: str
    team: str
    position: str


class Catalogue:
    """A `RowCompleter`. With no checklist and no table of players it only cleans up."""

    headers: ClassVar[Mapping[str, Sequence[str]]] = COLUMNS
    note_column = LOOKED_UP
    identifying = "player", "team"
    derived = "position", "drafted by", "traded to"
    substantive = "player", "position"
    embedded = PRINT_RUN, ROOKIE

    def __init__(
        self, players: Path | None = None, checklist: Path | None = None, trades: Path | None = None
    ) -> None:
        self.directory = _directory(players) if players else None
        self.checklist = _checklist(checklist) if checklist else None
        self.trades = Trades(trades)

    @classmethod
    def load(
        cls, players: Path | None = None, checklist: Path | None = None, trades: Path | None = None
    ) -> Self:
        """The files given, or else those that the dealer has set once for all games."""
        return cls(
            players or settings.chosen("players"),
            checklist or settings.chosen("checklist"),
            trades or settings.chosen("trades"),
        )

    def complete(
        self,
        table: Table,
        known: Collection[str] = (),
        is_needed: Callable[[Row, str], bool] = lambda row, column: True,
    ) -> Table:
        """The same rows, cleaned and filled in. `known` team names pass unchanged."""
        completion = Completion(
            table, known, self.directory, self.checklist, self.trades, is_needed
        )
        if errors := completion.findings.of("error"):
            raise RulecError(*errors)
        notices = table.notices + completion.findings.of("warning", "notice")
        return Table(table.path, completion.columns, tuple(completion.rows), notices)

    def cleaned(self, role: str, text: str) -> str:
        return print_runs.in_cell(text) if role == PRINT_RUN else text

    def deck(self) -> Table:
        """The checklist's cards that can be dealt at any stage: junk, or with a position."""
        if self.checklist is None:
            raise problem("There is no checklist to deal from.", hint="Give --checklist FILE.")
        rows = self._checklist_rows
        usable = tuple(row for row in rows if row.cells["position"] or not row.cells["player"])
        if not any(row.cells["position"] for row in usable):
            hint = "Give --players FILE, or add a position column."
            raise problem("No card has a position.", place=self.checklist.name, hint=hint)
        notices = []
        if left_out := len(self.checklist.cards) - len(usable):
            message = f"Cards left out because their position or team is unknown: {left_out:,}."
            notices.append(Diagnostic(message, place=self.checklist.name, severity="notice"))
        return Table(self.checklist.name, tuple(usable[0].cells), usable, tuple(notices))

    def completions(self, role: str, typed: str, cells: Mapping[str, str]) -> dict[str, str]:
        """The team's own players first, and first among those the ones at the position."""
        if role != "player":
            return {}
        own = self.suggest(typed, cells.get("team"))
        own.sort(key=lambda each: each.position != cells.get("position"))
        found: dict[str, str] = {}
        for each in own + self.suggest(typed):
            found.setdefault(each.name, f"{each.position} {each.team}".strip())
        return found

    def suggest(self, prefix: str, team: str | None = None) -> list[Suggestion]:
        """Players with a name that starts so: the checklist's first, then the most recent."""
        if not (start := fold(prefix[:100])):
            return []
        wanted = _franchises(team) if team else None
        found = (
            suggestion
            for keys, suggestion in self._suggestions
            if f" {start}" in keys and (wanted is None or wanted & _franchises(suggestion.team))
        )
        return list(islice(found, _MOST_SUGGESTIONS))

    @cached_property
    def _checklist_rows(self) -> list[Row]:
        """Every card of the checklist, completed, but for those in doubt."""
        if self.checklist is None:
            return []
        year = {"year": str(self.checklist.year or "")}
        printed = [
            Row(number, {name: (year | dict(card.cells)).get(name, "") for name in _DECK_COLUMNS})
            for number, card in enumerate(self.checklist.cards, 1)
        ]
        table = Table(self.checklist.name, _DECK_COLUMNS, tuple(printed))
        return Completion(table, (), self.directory, None, self.trades).rows

    @cached_property
    def _suggestions(self) -> list[tuple[str, Suggestion]]:
        """Each with its name run together from every word on, so that any word can begin it."""
        return [
            ("".join(f" {''.join(each[start:])}" for start in range(len(each))), suggestion)
            for suggestion in dict.fromkeys(self._everyone())
            for each in [words(suggestion.name)[:12]]
        ]

    def _everyone(self) -> Iterator[Suggestion]:
        printed = set()
        for row in self._checklist_rows:
            card = Suggestion(row.cells["player"], row.cells["team"], row.cells["position"])
            if read_subject(card.name).players:
                printed.add(evolve(card, name=fold(card.name), team=""))
                yield card
        players = self.directory.players if self.directory else []
        for player in sorted(players, key=lambda player: -player.seasons[1]):
            position, clubs = player.get("position"), player.latest_team
            if Suggestion(fold(player.name), "", position) not in printed:
                yield Suggestion(player.name, clubs[0].name if len(clubs) == 1 else "", position)


def _directory(path: Path) -> Directory:
    from rulec.cards.players import Directory

    return Directory(path)


def _checklist(path: Path) -> Checklist:
    from rulec.cards.checklist import Checklist

    return Checklist(path)


@lru_cache(maxsize=1024)
def _franchises(team: str) -> set[str]:
    """What two spellings of a team have in common; a college has only its name."""
    with suppress(Doubt):
        for first in TeamReader().read(team)[:1]:
            if first.clubs:
                clubs = first.clubs[:1] if first.name else first.clubs
                return {club.franchise or club.name for club in clubs}
    return {fold(team)}
