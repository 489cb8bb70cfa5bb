"""The facts and rulings that a game's actions add up to."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TypeVar

from attrs import Factory, define, evolve

from rulec.diagnostics import CommandHint, problem
from rulec.engine.facts import MOST_FACTS, Fact, Ruling
from rulec.english import listed
from rulec.storage.actions import (
    Action,
    Change,
    Commit,
    Correct,
    Drawn,
    Enter,
    MakeRuling,
    Note,
    Remove,
    Reveal,
    Seats,
    Seeded,
    StreamStart,
    Undo,
    Withdraw,
)

N = TypeVar("N", bound=Note)


@define
class Ledger:
    """`changes` has those that have not been undone. An id is never used again, even after undo.

    `history` has every fact that was ever entered, and every correction of one.
    """

    changes: list[Change] = Factory(list)
    facts: list[Fact] = Factory(list)
    rulings: list[Ruling] = Factory(list)
    notes: list[Note] = Factory(list)
    last_fact: int = 0
    last_ruling: int = 0
    used_ids: set[int] = Factory(set)
    history: list[Fact] = Factory(list)

    @property
    def seats(self) -> Seats | None:
        return self._latest(Seats)

    @property
    def secret(self) -> str | None:
        return next((each.secret for each in self.notes if isinstance(each, Commit)), None)

    @property
    def is_revealed(self) -> bool:
        return self._latest(Reveal) is not None

    @property
    def drawn(self) -> list[Drawn]:
        return [each for each in self.notes if isinstance(each, Drawn)]

    @property
    def seeded(self) -> list[Seeded]:
        return [each for each in self.notes if isinstance(each, Seeded)]

    @property
    def stream_start(self) -> str:
        return start.time if (start := self._latest(StreamStart)) else ""

    def _latest(self, sort: type[N]) -> N | None:
        return next((each for each in reversed(self.notes) if isinstance(each, sort)), None)

    def after(self, actions: Iterable[Action]) -> Ledger:
        """A new ledger. Raises `ValueError` for an action that makes no sense."""
        ledger = evolve(
            self,
            changes=[*self.changes],
            facts=[*self.facts],
            rulings=[*self.rulings],
            notes=[*self.notes],
            used_ids={*self.used_ids},
            history=[*self.history],
        )
        applied = len(self.changes)
        for action in actions:
            _record(ledger, action)
            if len(ledger.changes) < applied:
                applied, ledger.facts, ledger.rulings = 0, [], []
        for change in ledger.changes[applied:]:
            _apply(ledger, change)
        return ledger

    def numbered(self, facts: Iterable[Fact]) -> list[Fact]:
        return [evolve(fact, id=id) for id, fact in enumerate(facts, self.last_fact + 1)]

    def fact(self, number: int) -> Fact:
        for fact in self.facts:
            if fact.id == number:
                return fact
        was_there = 0 < number <= self.last_fact
        message = f"Entry {number} was taken back." if was_there else f"There is no entry {number}."
        raise problem(
            message,
            hint=CommandHint.of(
                "`rulec entries GAME` lists the entries with their numbers.", "Look under Entries."
            ),
        )

    def ruling(self, number: int) -> Ruling:
        for ruling in self.rulings:
            if ruling.id == number:
                return ruling
        numbers = listed((str(each.id) for each in self.rulings), "and")
        hint = f"Its rulings are numbered {numbers}." if numbers else "It has none."
        raise problem(f"This game has no ruling {number}.", hint=hint)


def _record(ledger: Ledger, action: Action) -> None:
    if isinstance(action, Note):
        ledger.notes.append(action)
        return
    match action:
        case Undo():
            if not ledger.changes:
                raise ValueError("there is nothing to undo")
            ledger.changes.pop()
            return
        case Enter(fact):
            if fact.id in ledger.used_ids or fact.id < 1:
                raise ValueError(f"an entry cannot be numbered {fact.id} here")
            ledger.used_ids.add(fact.id)
            ledger.last_fact = max(ledger.last_fact, fact.id)
        case MakeRuling(ruling):
            ledger.last_ruling = max(ledger.last_ruling, ruling.id)
    if isinstance(action, Enter | Correct):
        ledger.history.append(action.fact)
    ledger.changes.append(action)


def _apply(ledger: Ledger, change: Change) -> None:
    facts = ledger.facts

    def place_of(id: int) -> int:
        for place, fact in enumerate(facts):
            if fact.id == id:
                return place
        raise ValueError(f"there is no entry {id}")

    match change:
        case Enter(fact, before):
            facts.insert(len(facts) if before is None else place_of(before), fact)
        case Correct(fact):
            facts[place_of(fact.id)] = fact
        case Remove(id):
            del facts[place_of(id)]
        case MakeRuling(ruling, is_carried=True):
            ledger.rulings = [ruling if x.id == ruling.id else x for x in ledger.rulings]
        case MakeRuling(ruling):
            ledger.rulings.append(ruling)
        case Withdraw(id):
            ledger.rulings = [each for each in ledger.rulings if each.id != id]
    if len(facts) > MOST_FACTS:
        raise ValueError(f"a game has at most {MOST_FACTS:,} entries")
