"""Tells who is who across games, and what is still to be asked about that."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from attrs import Factory, define

from rulec.diagnostics import did_you_mean, problem
from rulec.english import listed
from rulec.runtime import plain
from rulec.shop.labels import PostalLabel
from rulec.shop.notes import (
    Addressed,
    Notebook,
    Owed,
    ParcelSent,
    SameBuyer,
    ScreenNamed,
    TwoBuyers,
)
from rulec.shop.summary import GameSummary, Portion


class Purchase(NamedTuple):
    game: GameSummary
    portion: Portion


@define(eq=False)
class Buyer:
    """`number` is their place by first purchase. `labels` has each that they have had, by key."""

    id: str
    number: int
    label: PostalLabel
    labels: dict[str, PostalLabel] = Factory(dict)
    screen_name: str = ""
    has_chosen: bool = False
    """Whether the dealer typed that name, which then comes before an order's."""
    purchases: list[Purchase] = Factory(list)

    @property
    def name(self) -> str:
        return self.label.name

    @property
    def public_name(self) -> str:
        return self.screen_name or f"Unnamed buyer {self.number}"

    def __str__(self) -> str:
        return f"{self.name} ({self.label.address or 'no address'})"


class Likeness(NamedTuple):
    """Two buyers who may be one. `shared` is what they have in common."""

    one: Buyer
    other: Buyer
    shared: str


class Buyers:
    def __init__(self, games: Sequence[GameSummary], notebook: Notebook) -> None:
        self._notebook = notebook
        self._links: dict[str, str] = {}
        for note in notebook.notes.values():
            if isinstance(note, SameBuyer):
                self._join(note.buyer, note.other)
            if isinstance(note, SameBuyer | Addressed):
                self._join(note.buyer, note.label.key)
        self._by_root: dict[str, Buyer] = {}
        for game in games:
            for portion in game.portions:
                buyer = self._enrolled(portion.key, portion.label)
                buyer.purchases.append(Purchase(game, portion))
                buyer.screen_name = portion.screen_name or buyer.screen_name
        for note in notebook.notes.values():
            # A correction can take a buyer out of every game, who has a parcel all the same.
            if isinstance(note, Owed | ParcelSent) and not self.of(note.buyer):
                self._enrolled(note.buyer, note.label)
        for note in notebook.notes.values():
            if isinstance(note, SameBuyer | Addressed) and (found := self.of(note.buyer)):
                found.label = found.labels[note.label.key] = note.label
            elif isinstance(note, ScreenNamed) and (found := self.of(note.buyer)):
                found.screen_name, found.has_chosen = note.screen_name, True

    def __iter__(self) -> Iterator[Buyer]:
        return iter(sorted(self._by_root.values(), key=lambda x: (x.name.casefold(), x.number)))

    def __len__(self) -> int:
        return len(self._by_root)

    def of(self, key: str) -> Buyer | None:
        return self._by_root.get(self._root(key))

    def called(self, typed: str) -> Buyer:
        """By key, number, name or screen name."""
        text = plain(typed)
        found = [x for x in self if x is self.of(typed) or text == str(x.number)] or [
            x
            for x in self
            if text and text in (plain(x.screen_name), *(plain(y.name) for y in x.labels.values()))
        ]
        if len(found) > 1:
            hint = f"Give the number: {listed(f'{each.number} for {each}' for each in found)}."
            raise problem(f"More than one buyer is called `{typed}`.", hint=hint)
        if not found:
            hint = did_you_mean(typed, [each.name for each in self])
            raise problem(f"No game here has a buyer `{typed}`.", hint=hint)
        return found[0]

    @functools.cached_property
    def likenesses(self) -> list[Likeness]:
        """The pairs that share a name, an address or a screen name, and were never asked about."""
        alike: dict[tuple[str, str], dict[Buyer, None]] = {}
        for buyer in self._by_root.values():
            marks = [("name", plain(each.name)) for each in buyer.labels.values()]
            marks += [("address", each.place) for each in buyer.labels.values() if each.street]
            for mark in (*marks, ("screen name", plain(buyer.screen_name))):
                if mark[1]:
                    alike.setdefault(mark, {})[buyer] = None
        apart = {(self.of(x.buyer), self.of(x.other)) for _, x in self._notebook.each(TwoBuyers)}
        pairs: dict[tuple[Buyer, Buyer], Likeness] = {}
        for (shared, _), buyers in alike.items():
            for pair in itertools.combinations(buyers, 2):
                if apart.isdisjoint((pair, pair[::-1])):
                    pairs.setdefault(pair, Likeness(*pair, shared))
        return list(pairs.values())

    def _enrolled(self, key: str, label: PostalLabel) -> Buyer:
        if (buyer := self.of(key)) is None:
            buyer = self._by_root[self._root(key)] = Buyer(key, len(self._by_root) + 1, label)
        buyer.label = buyer.labels[key] = label
        return buyer

    def _root(self, key: str) -> str:
        while key in self._links:
            key = self._links[key]
        return key

    def _join(self, one: str, other: str) -> None:
        if self._root(one) != self._root(other):
            self._links[self._root(other)] = self._root(one)
