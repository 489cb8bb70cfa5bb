"""Texts, as numbers. What is done to an unknown text is an unknown function with a few axioms.

That can only add cases, so a proof holds. A case that no real text gives fails on the machine.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from rulec import runtime
from rulec.proof.symbolic.terms import OpenTerm, Term, Terms, number


class Guess(NamedTuple):
    """One use of an unknown function. `truth` gives its real value, where it can."""

    name: object
    arguments: Sequence[Term]
    value: OpenTerm
    truth: Callable[..., Term | None]


class TextCodes:
    """A known text is numbered from 0. Any other number stands for some other text."""

    def __init__(self, terms: Terms) -> None:
        self._terms = terms
        self.known: list[str] = []
        self._numbers: dict[str, int] = {}
        self.guesses: dict[OpenTerm, Guess] = {}
        self.spellings: dict[Term, OpenTerm] = {}
        """The plain spelling of each unknown text."""
        self._is_ranked = False
        self._spelled = self._ranked = 0
        self.of("")

    def of(self, text: str) -> int:
        if text not in self._numbers:
            self._numbers[text] = len(self.known)
            self.known.append(text)
        return self._numbers[text]

    def text(self, term: Term) -> str | None:
        place = number(term)
        return self.known[place] if place is not None and 0 <= place < len(self.known) else None

    def plain(self, term: Term) -> Term:
        if (text := self.text(term)) is not None:
            return self.of(runtime.plain(text))
        if term not in self.spellings:
            self.spellings[term] = self._terms.unknown("plain", "Int", [term])
        return self.spellings[term]

    def precedes(self, one: Term, other: Term) -> Term:
        """Whether one plain spelling sorts before another."""
        first, second = self.text(one), self.text(other)
        if first is not None and second is not None:
            return first < second
        self._is_ranked = True
        return self._terms.compare("<", self._rank(one), self._rank(other))

    def guess(
        self, name: object, arguments: Sequence[Term], truth: Callable[..., Term | None]
    ) -> Term:
        are_known = not any(isinstance(each, OpenTerm) for each in arguments)
        if are_known and (value := truth(*arguments)) is not None:
            return value
        symbol = self._terms.unknown(name, "Int", arguments)
        self.guesses[symbol] = Guess(name, arguments, symbol, truth)
        return symbol

    def state_axioms(self) -> None:
        """About the texts that have become known since this was last called."""
        terms = self._terms
        while self.spellings and self._spelled < len(self.known):
            own = terms.unknown("plain", "Int", [self._spelled])
            terms.assume(terms.equal(own, self.plain(self._spelled)))
            self._spelled += 1
        if self._is_ranked and self._ranked < len(self.known):
            self._ranked = len(self.known)
            ranks = [self._rank(self.of(each)) for each in sorted(self.known)]
            terms.assume(terms.all(*(terms.compare("<", *x) for x in itertools.pairwise(ranks))))

    def correct(self, value_of: Callable[[Term], Term]) -> bool:
        """Tells the solver the truth where a model has guessed wrong. False if it has not."""
        terms, is_corrected = self._terms, False
        for each in list(self.guesses.values()):
            arguments = [*map(value_of, each.arguments)]
            truth = each.truth(*arguments)
            if truth is not None and truth != value_of(each.value):
                terms.assume(terms.equal(terms.unknown(each.name, "Int", arguments), truth))
                is_corrected = True
        return is_corrected

    def made_up(self, place: int, spellings: Mapping[int, int]) -> str:
        """A real text for a number in a model, given the model's plain spellings."""
        if (text := self.text(place)) is not None:
            return text
        plain = spellings.get(place, place)
        stem = (
            self.text(plain)
            if self.text(plain) is not None
            else f"name {abs(plain)}{'x' if plain < 0 else ''}"
        )
        alike = sorted(
            x for x, y in spellings.items() if y == plain and x != plain and self.text(x) is None
        )
        return f"{stem}{'.' * (1 + alike.index(place) if place in alike else 0)}"

    def _rank(self, text: Term) -> Term:
        return self._terms.unknown("rank", "Int", [text])
