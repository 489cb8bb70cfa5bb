"""The lines of a game file, and the facts and rulings that they add up to."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

import attrs
from attrs import evolve

from rulec.engine.facts import Fact, Ruling

Line = dict[str, Any]
"""One of `enter` (perhaps `before` a fact), `correct`, `remove`, `rule`, `withdraw` and `undo`.

A line with none of these keys, such as the table's note of who sits where, is passed over.
"""

MOST_FACTS = 50_000
_ACTIONS = ("enter", "correct", "remove", "rule", "withdraw")


def fact_line(verb: str, fact: Fact, before: int | None = None) -> Line:
    written = {name: value for name, value in attrs.asdict(fact, recurse=False).items() if value}
    return {verb: written} if before is None else {verb: written, "before": before}


def ruling_line(ruling: Ruling) -> Line:
    return {"rule": attrs.asdict(ruling, recurse=False)}


class Ledger:
    """Raises `ValueError`, `TypeError` or `KeyError` for a line that makes no sense."""

    def __init__(self, lines: Iterable[Line] = ()) -> None:
        self.actions: list[Line] = []
        """The lines that have not been undone."""
        self.last_fact = self.last_ruling = 0
        self._entered: set[int] = set()
        self.facts: list[Fact] = []
        self.rulings: list[Ruling] = []
        self.add(lines)

    def add(self, lines: Iterable[Line]) -> None:
        applied = len(self.actions)
        for line in lines:
            verbs = [verb for verb in (*_ACTIONS, "undo") if verb in line]
            if len(verbs) > 1:
                raise ValueError("a line does two things")
            if verbs == ["undo"]:
                if not self.actions:
                    raise ValueError("there is nothing to undo")
                self.actions.pop()
                if len(self.actions) < applied:
                    applied, self.facts, self.rulings = 0, [], []
            elif verbs:
                if (fact := line.get("enter")) and fact["id"] in self._entered:
                    raise ValueError(f"two entries are numbered {fact['id']}")
                self._entered |= {fact["id"]} if fact else set()
                self.actions.append(line)
                self.last_fact = max(self.last_fact, line.get("enter", {}).get("id", 0))
                self.last_ruling = max(self.last_ruling, line.get("rule", {}).get("id", 0))
        for line in self.actions[applied:]:
            self._apply(line)

    def copy(self) -> Ledger:
        twin = Ledger()
        twin.actions, twin.facts, twin.rulings = [*self.actions], [*self.facts], [*self.rulings]
        twin.last_fact, twin.last_ruling = self.last_fact, self.last_ruling
        twin._entered = {*self._entered}
        return twin

    def numbered(self, facts: Iterable[Fact]) -> list[Fact]:
        return [evolve(fact, id=id) for id, fact in enumerate(facts, self.last_fact + 1)]

    def _apply(self, line: Line) -> None:
        match line:
            case {"enter": fact, "before": int(id)}:
                self.facts.insert(self._place(id), _fact(fact))
            case {"enter": fact}:
                self.facts.append(_fact(fact))
            case {"correct": fact}:
                self.facts[self._place(fact["id"])] = _fact(fact)
            case {"remove": int(id)}:
                del self.facts[self._place(id)]
            case {"rule": ruling}:
                self.rulings.append(_ruling(ruling))
            case {"withdraw": int(id)}:
                self.rulings = [each for each in self.rulings if each.id != id]
            case _:
                raise ValueError("a line is not understood")
        if len(self.facts) > MOST_FACTS:
            raise ValueError(f"a game has at most {MOST_FACTS:,} entries")

    def _place(self, id: int) -> int:
        for place, fact in enumerate(self.facts):
            if fact.id == id:
                return place
        raise ValueError(f"there is no entry {id}")


def _fact(json: Mapping[str, Any]) -> Fact:
    fact = Fact(**json)
    _check_types((fact.input, fact.place, fact.note), str)
    _check_types([fact.arguments], dict)
    _check_types([fact.id], int)
    return fact


def _ruling(json: Mapping[str, Any]) -> Ruling:
    ruling = Ruling(**json)
    texts = (
        ruling.definition,
        ruling.clause,
        ruling.question,
        ruling.because,
        ruling.by,
        ruling.date,
    )
    _check_types(texts, str)
    _check_types((ruling.subject, ruling.seen), list)
    _check_types((ruling.id, ruling.entry or 0), int)
    return ruling


def _check_types(values: Iterable[object], wanted: type) -> None:
    if not all(isinstance(each, wanted) for each in values):
        raise TypeError("a value has the wrong type")
