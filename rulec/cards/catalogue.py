"""All that is known about cards and players in one game."""

from __future__ import annotations

import functools
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar, Self

from attrs import evolve, frozen

from rulec.cards import print_runs, settings
from rulec.cards.answers import CARD, Answers, Topic
from rulec.cards.checklists.checklist import Checklist, settled
from rulec.cards.columns import COLUMNS, LOOKED_UP, PRINT_RUN, ROOKIE
from rulec.cards.completion import References, TableCompletion
from rulec.cards.names import Doubt, fold, set_key, words
from rulec.cards.nfl import colleges
from rulec.cards.nfl.teams import Team, franchises_of
from rulec.cards.nfl.trades import Trades
from rulec.cards.player_cell import read_subject
from rulec.cards.products import Product
from rulec.cards.questions import ProductQuestion, answers_to, asking, in_order, questions_in
from rulec.cards.roster import reader_of
from rulec.diagnostics import RulecError, notice, problem
from rulec.english import is_respelling, listed
from rulec.tabular import Row, Table
from rulec.tabular.completing import CompletionTerms, Reply

if TYPE_CHECKING:
    from rulec.cards.nfl.players import Directory

_MOST_SUGGESTIONS = 10
_LONGEST_CODE = 3
_LONGEST_COLLEGE = 4
_DECK_COLUMNS = ("set", "number", "player", "team", "position", "drafted by", "year")


@frozen
class NameSuggestion:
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
        self,
        players: Path | None = None,
        checklist: Path | None = None,
        trades: Path | None = None,
        remembers: bool = True,
        terms: CompletionTerms = CompletionTerms(),  # noqa: B008
    ) -> None:
        """Unless it `remembers`, it reads and keeps no answers."""
        self._sources = players, checklist, trades, remembers
        self._terms = _for_the_product(terms)
        self._teams = teams = reader_of(self._terms)
        self.directory = _directory(players) if players and teams.is_football else None
        self.checklist = Checklist(checklist, teams) if checklist else None
        self._trades = Trades(trades)
        self.answers = Answers(Product() if remembers and not checklist else None, teams)
        if checklist and self.checklist:
            cards = (*self.checklist.cards, *self.checklist.listed)
            self.answers = Answers(Product(checklist.stem, self.checklist.contents), teams)
            self.answers.take_over_named(
                {x for c in cards for x in (c.player_key, set_key(c.cells["set"]))}
            )
            if self.directory and not self.checklist.year:
                shown = (
                    read_subject(card.cells["player"]).players for card in self.checklist.cards
                )
                self.checklist.year = self.directory.year_of({each[0] for each in shown if each})

    @classmethod
    def load(
        cls,
        players: Path | None = None,
        checklist: Path | None = None,
        trades: Path | None = None,
        terms: CompletionTerms = CompletionTerms(),  # noqa: B008
    ) -> Self:
        """The files given, or else those that the dealer has set once for all games."""
        return cls(
            players or settings.chosen("players"),
            checklist or settings.chosen("checklist"),
            trades or settings.chosen("trades"),
            terms=terms,
        )

    def under(self, terms: CompletionTerms) -> Catalogue:
        is_same = _for_the_product(terms) == self._terms
        return self if is_same else Catalogue(*self._sources, terms)

    def complete(
        self,
        table: Table,
        terms: CompletionTerms = CompletionTerms(),  # noqa: B008
        reply: Reply | None = None,
    ) -> Table:
        """The same rows, cleaned and filled in. All that is at fault or in doubt is one error."""
        teams = reader_of(terms)

        def completed(answers: Answers) -> tuple[TableCompletion, list[ProductQuestion]]:
            found = TableCompletion(table, teams, self._references(answers), terms)
            return found, questions_in(found.worked, only_stopping=True)

        completion, questions = completed(self.answers)
        notices = list(table.notices)
        if reply and (given := answers_to(questions, completion.worked, reply, self._teams)):
            reply.asked = [*map(str, questions)]
            reply.remember = functools.partial(self.settle, given)
            completion, left = completed(self.answers.plus(given))
            # Nothing is settled until all is, so the next message is as whole as this one.
            questions = [*left, *(x for x in questions if x not in left)] if left else []
            said = listed((f"{x.subject} as {y}" for x, y in given.items()), "and")
            notices.append(notice(f"Settled: {said}.", code="summary"))
        errors = completion.findings.of("error")
        if errors or questions:
            raise RulecError(*errors, *([asking(questions, table.path)] if questions else ()))
        notices += completion.findings.of("warning", "notice")
        return Table(table.path, completion.columns, tuple(completion.rows), tuple(notices))

    def other_reading(self, name: str, rest: str) -> tuple[str, str] | None:
        """A college whose name begins with a team's, or is the town's where the player studied."""
        each = rest.split()
        town = next((x for x in sorted(colleges.COLLEGE_TOWNS) if x.startswith(fold(name))), "")
        place = town if town and len(name) > _LONGEST_CODE else name
        for count in range(min(len(each), _LONGEST_COLLEGE), 0, -1):
            college = " ".join([place, *each[:count]])
            if colleges.is_named(place, each[:count]):
                return college, " ".join(each[count:])
        if not self._teams.is_football:
            return None
        college = f"University of {place}"
        if fold(place) in colleges.COLLEGE_TOWNS:
            found = rest and self.directory and self.directory.find(rest, Team(college), None)
            return (college, rest) if found and found.at_college else None
        return (college, rest) if fold(name) in colleges.STATES_IN_A_TOWN else None

    def cleaned(self, role: str, text: str) -> str:
        return print_runs.in_cell(text) if role == PRINT_RUN else text

    def outdated(self, old: Mapping[str, str], new: Mapping[str, str]) -> Collection[str]:
        """A name that is only spelt better, or in full, is the same player's."""
        is_same = is_respelling(*(fold(each.get("player", "")) for each in (old, new)))
        return () if is_same else ("drafted by", "traded to")

    def respelled(self, text: str) -> str:
        try:
            teams = self._teams.read(text)
        except Doubt:
            return text
        return (
            teams[0].name if len(teams) == 1 and not teams[0].is_college and teams[0].name else text
        )

    @cached_property
    def questions(self) -> list[ProductQuestion]:
        """All that is open about the checklist, and all that the dealer has answered."""
        unclear = self.checklist.listed if self.checklist else ()
        asked = [
            ProductQuestion(x.topic, x.doubt, rows=(x.row,)) for x in unclear if not x.is_spare
        ]
        asked += questions_in(self._completion.worked)
        asked += (ProductQuestion(topic, "", answer=answer) for topic, answer in self.answers.given)
        return in_order({each.topic.key: each for each in asked}.values())

    def answered(self, reply: Reply) -> dict[Topic, str]:
        """The topics of the checklist that the reply settles, each with its answer."""
        return answers_to(self.questions, self._completion.worked, reply, self._teams)

    def settle(self, answers: Mapping[Topic, str]) -> None:
        """Saves answers for every later game with this product."""
        self.answers.save(answers)
        # Reading a large product again takes seconds, which a game under way cannot spare.
        is_final = all(answer and topic.about != CARD for topic, answer in answers.items())
        for stale in ("questions",) if is_final else ("questions", "_completion", "_suggestions"):
            vars(self).pop(stale, None)

    def deck(self) -> Table:
        """The checklist's cards that can be dealt at any stage: junk, or with a position."""
        if self.checklist is None:
            raise problem("There is no checklist to deal from.", hint="Give --checklist FILE.")
        rows = self._completion.guessed()
        by_team = self._terms.is_by_team
        usable = tuple(x for x in rows if by_team or x.cells["position"] or not x.cells["player"])
        if not any(by_team or row.cells["position"] for row in usable):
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

    def suggest(self, prefix: str, team: str | None = None) -> list[NameSuggestion]:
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
    def _completion(self) -> TableCompletion:
        """Completes every card of the checklist that is understood."""
        cards, name = [], ""
        if checklist := self.checklist:
            every = (settled(x, self.answers) for x in (*checklist.cards, *checklist.listed))
            cards, name = [card for card in every if not card.doubt], checklist.name
        rows = tuple(
            Row(number, {each: card.cells.get(each, "") for each in _DECK_COLUMNS})
            for number, card in enumerate(cards, 1)
        )
        table = Table(name, _DECK_COLUMNS, rows)
        references = self._references(self.answers)
        return TableCompletion(table, self._teams, references, self._terms, cards)

    def _references(self, answers: Answers) -> References:
        return References(self.directory, self.checklist, self._trades, answers)

    @cached_property
    def _suggestions(self) -> list[tuple[str, NameSuggestion]]:
        """Lists suggestions by each ending of their names, so that any word can begin one."""
        return [
            ("".join(f" {''.join(each[start:])}" for start in range(len(each))), suggestion)
            for suggestion in dict.fromkeys(self._everyone())
            for each in [words(suggestion.name)[:12]]
        ]

    def _everyone(self) -> Iterator[NameSuggestion]:
        printed = set()
        for row in self._completion.rows:
            card = NameSuggestion(row.cells["player"], row.cells["team"], row.cells["position"])
            if read_subject(card.name).players:
                printed.add(evolve(card, name=fold(card.name), team=""))
                yield card
        players = self.directory.players if self.directory else []
        for player in sorted(players, key=lambda player: -player.seasons[1]):
            position, clubs = player.get("position"), player.latest_team
            if NameSuggestion(fold(player.name), "", position) not in printed:
                yield NameSuggestion(
                    player.name, clubs[0].name if len(clubs) == 1 else "", position
                )


def _for_the_product(terms: CompletionTerms) -> CompletionTerms:
    """A checklist is read by the rules' own teams only where cards go by team alone."""
    if not terms.is_by_team:
        return CompletionTerms()
    return CompletionTerms(terms.known, terms.spellings, is_by_team=True)


def _directory(path: Path) -> Directory:
    from rulec.cards.nfl.players import Directory

    return Directory(path)
