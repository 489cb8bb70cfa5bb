"""All that is known about cards and players in one game."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar, Self

from attrs import evolve, frozen

from rulec.cards import print_runs, settings
from rulec.cards.answers import CARD, Answers, Topic
from rulec.cards.checklists.checklist import Checklist
from rulec.cards.columns import COLUMNS, LOOKED_UP, PRINT_RUN, ROOKIE
from rulec.cards.completion import Completion, References
from rulec.cards.names import Doubt, fold, words
from rulec.cards.nfl.teams import TeamReader, franchises_of
from rulec.cards.nfl.trades import Trades
from rulec.cards.player_cell import read_subject
from rulec.cards.readiness import Question, questions_of
from rulec.cards.working_row import WorkingRow
from rulec.diagnostics import RulecError, notice, problem
from rulec.tabular import Row, Table

if TYPE_CHECKING:
    from rulec.cards.nfl.players import Directory

_MOST_SUGGESTIONS = 10
_DECK_COLUMNS = ("set", "number", "player", "team", "position", "drafted by", "year")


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
        self.answers = Answers(checklist)
        self.checklist = Checklist(checklist, self.answers) if checklist else None
        if self.checklist and self.directory and not self.checklist.year:
            shown = (read_subject(card.cells["player"]).players for card in self.checklist.cards)
            self.checklist.year = self.directory.year_of({each[0] for each in shown if each})
        self._references = References(self.directory, self.checklist, Trades(trades), self.answers)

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
        completion = Completion(table, known, self._references, is_needed)
        if errors := completion.findings.of("error"):
            raise RulecError(*errors)
        notices = table.notices + completion.findings.of("warning", "notice")
        return Table(table.path, completion.columns, tuple(completion.rows), notices)

    def cleaned(self, role: str, text: str) -> str:
        return print_runs.in_cell(text) if role == PRINT_RUN else text

    def outdated(self, old: Mapping[str, str], new: Mapping[str, str]) -> Collection[str]:
        """A name that is only spelt better, or in full, is the same player's."""
        was, now = (fold(each.get("player", "")) for each in (old, new))
        is_same = was in now or SequenceMatcher(None, was, now).ratio() > 0.8
        return () if is_same else ("drafted by", "traded to")

    def respelled(self, text: str) -> str:
        try:
            teams = TeamReader().read(text)
        except Doubt:
            return text
        return teams[0].name if len(teams) == 1 and teams[0].clubs and teams[0].name else text

    @cached_property
    def questions(self) -> list[Question]:
        return questions_of(self)

    def settle(self, answers: dict[Topic, str]) -> None:
        """For every later game with this checklist."""
        self.answers.save(answers)
        # Reading a large product again takes seconds, which a game under way cannot spare.
        is_final = all(answer and topic.about != CARD for topic, answer in answers.items())
        for stale in ("questions",) if is_final else ("questions", "_completion", "_suggestions"):
            vars(self).pop(stale, None)

    @property
    def worked_rows(self) -> list[WorkingRow]:
        return self._completion.worked

    def deck(self) -> Table:
        """The checklist's cards that can be dealt at any stage: junk, or with a position."""
        if self.checklist is None:
            raise problem("There is no checklist to deal from.", hint="Give --checklist FILE.")
        rows = self._completion.rows
        usable = tuple(row for row in rows if row.cells["position"] or not row.cells["player"])
        if not any(row.cells["position"] for row in usable):
            hint = "Give --players FILE, or add a position column."
            raise problem("No card has a position.", place=self.checklist.name, hint=hint)
        notices = []
        if left_out := len(self.checklist.cards) - len(usable):
            message = f"Cards left out because their position or team is unknown: {left_out:,}."
            notices.append(notice(message, place=self.checklist.name))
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
        wanted = franchises_of(team) if team else None
        found = (
            suggestion
            for keys, suggestion in self._suggestions
            if f" {start}" in keys and (wanted is None or wanted & franchises_of(suggestion.team))
        )
        return list(islice(found, _MOST_SUGGESTIONS))

    @cached_property
    def _completion(self) -> Completion:
        """Of every card of the checklist that is understood."""
        cards, name = [], ""
        if checklist := self.checklist:
            every = map(checklist.settled, (*checklist.cards, *checklist.listed))
            cards, name = [card for card in every if not card.doubt], checklist.name
        rows = tuple(
            Row(number, {each: card.cells.get(each, "") for each in _DECK_COLUMNS})
            for number, card in enumerate(cards, 1)
        )
        table = Table(name, _DECK_COLUMNS, rows)
        return Completion(table, (), self._references, lambda *_: False, cards)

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
        for row in self._completion.rows:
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
    from rulec.cards.nfl.players import Directory

    return Directory(path)
