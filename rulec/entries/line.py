"""A typed line: a cursor over its words, and what has been read of it so far."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from attrs import Factory, define

from rulec.engine.codec import BadValue
from rulec.engine.facts import Fact
from rulec.entries.prefixes import Vocabulary

_LONGEST_NAME = 5


class Choice(NamedTuple):
    """Taking it puts `line` in the entry line. `key` is a short way to type it.

    A card of some `kind` has a `detail`, and a `clause` that says more.
    """

    label: str
    line: str
    key: str = ""
    detail: str = ""
    kind: str = ""
    clause: str = ""


class Item(NamedTuple):
    """One option of a list that is being picked. `word` types it."""

    label: str
    word: str
    is_picked: bool


class Picking(NamedTuple):
    """The line is `before`, then the words of the items that are picked."""

    before: str
    items: Sequence[Item]
    may_be_empty: bool
    has_more: bool

    @property
    def are_dice(self) -> bool:
        return all(each.label in tuple("123456") for each in self.items)


@define
class Reading:
    """A line is clear if it has a `fact`, and otherwise has a `question`.

    `correction` is an earlier fact as this line would leave it. `pending` names the value that is
    still to come, if nothing else is wrong with the line. `defaulted` names the first that is left
    to its default, which the `question` and the `choices` are then about. `slips` say why the line
    may not be what was meant. `remember` is to be called as the fact is entered.
    """

    parts: list[tuple[str, str]] = Factory(list)
    fact: Fact | None = None
    correction: Fact | None = None
    question: str = ""
    pending: str = ""
    defaulted: str = ""
    choices: list[Choice] = Factory(list)
    picking: Picking | None = None
    slips: list[str] = Factory(list)
    other_readings: list[Choice] = Factory(list)
    remember: Callable[[], None] = lambda: None


class Unclear(Exception):
    def __init__(self, question: str, choices: Sequence[Choice] = ()) -> None:
        self.question, self.choices = question, list(choices)


class Words:
    """A line that is read from the left. A space parts two values, and so does a comma."""

    def __init__(self, line: str) -> None:
        self._line = line
        self.rest = line.lstrip()

    @property
    def field(self) -> str:
        """All up to the next comma."""
        return self.rest.partition(",")[0].strip()

    @property
    def read(self) -> str:
        return self._line.removesuffix(self.rest)

    @property
    def is_after_comma(self) -> bool:
        return self.read.rstrip().endswith(",")

    @property
    def first(self) -> str:
        return self.field.partition(" ")[0]

    def starts(self) -> list[str]:
        """The runs of words that the next value could be, longest first."""
        words = self.field.split(" ")[:_LONGEST_NAME]
        return [" ".join(words[:count]) for count in range(len(words), 0, -1)]

    def take(self, text: str) -> str:
        self.rest = self.rest.removeprefix(text).lstrip().removeprefix(",").lstrip()
        return text

    def replacing(self, typed: str, label: str) -> str:
        """The line with `label` for what is typed next."""
        before = self.read
        gap = " " if before[-1:].strip() else ""
        return f"{before}{gap}{label}{self.rest.removeprefix(typed) or ' '}"


def best_match(words: Words, known: Vocabulary) -> tuple[str, list[str]]:
    """The longest run of the next words that means anything, and what it can mean."""
    for start in words.starts():
        if found := known.meanings(start):
            return start, found
    return words.first, []


def check_spent(words: Words) -> None:
    if words.rest:
        raise BadValue(f"“{words.rest}” is left over.")
