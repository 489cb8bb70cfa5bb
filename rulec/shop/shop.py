"""The shop as it stands: some games and the file of buyers, read together."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from rulec.diagnostics import Diagnostic, notice, problem
from rulec.runtime import plain
from rulec.shop.buyers import Buyer, Buyers
from rulec.shop.items import count_of
from rulec.shop.notes import Deed, Notebook, ParcelSent, Restocked, read_notebook, writing
from rulec.shop.parcels import Parcel, parcels_of
from rulec.shop.shelf import Shelf
from rulec.shop.summary import GameSummary, Prize


class Shipment(NamedTuple):
    number: int
    date: str
    note: ParcelSent

    @property
    def count_of_cards(self) -> int:
        return sum(count_of(each.split()) for each in self.note.contents.values())


class Shop:
    """A game with loose ends ships nothing, unless it `ships_unfinished`."""

    def __init__(
        self, shelf: Shelf, notebook: Notebook | None = None, ships_unfinished: bool = False
    ) -> None:
        self.shelf, self.notebook = shelf, notebook or read_notebook()
        self.games = [each for each in shelf.games if ships_unfinished or not each.loose_ends]

    @functools.cached_property
    def buyers(self) -> Buyers:
        return Buyers(self.shelf.games, self.notebook)

    @functools.cached_property
    def accounts(self) -> dict[Buyer, Parcel]:
        """Every buyer's next parcel, even an empty one."""
        return {x.buyer: x for x in parcels_of(self.games, self.buyers, self.notebook)}

    @property
    def parcels(self) -> list[Parcel]:
        return [*filter(None, self.accounts.values())]

    @property
    def owing(self) -> list[Parcel]:
        accounts = self.accounts.values()
        return [x for x in accounts if x.debts or any(each.is_owed for each in x.lots)]

    @property
    def notices(self) -> list[Diagnostic]:
        sent = {id for each in self.shipments for id in each.note.contents}
        reopened = [x for x in self.shelf.games if x.id in sent and x.loose_ends]
        message = "This game was shipped and is open again. Until it ends, its debts may not show."
        own = (notice(message, place=str(each.path)) for each in reopened)
        return [*self.shelf.notices, *self.notebook.notices, *own]

    @property
    def shipments(self) -> list[Shipment]:
        """The latest first."""
        dates = self.notebook.dates
        return [Shipment(n, dates[n], note) for n, note in self.notebook.each(ParcelSent)][::-1]

    @property
    def tracked(self) -> dict[str, ParcelSent]:
        """What was sent, by the plain spelling of each tracking number."""
        notes = (each.note for each in self.shipments)
        return {plain(x): note for note in notes for x in note.tracking.split(",") if plain(x)}

    def won(self) -> Iterator[tuple[GameSummary, Prize]]:
        """The prizes that are out of stock."""
        back = {(each.game, each.row) for _, each in self.notebook.each(Restocked)}
        for game in self.shelf.games:
            yield from ((game, x) for x in game.prizes if (game.id, x.row) not in back)

    def game_at(self, path: str) -> GameSummary:
        """Only a game that is on the shelf is ever opened."""
        for game in self.shelf.games:
            if game.path == Path(path):
                return game
        raise problem("That game is not in this folder, or is a copy of another.", place=path)

    def buyer_in(self, game: GameSummary, owner: str) -> Buyer:
        for portion in game.portions:
            if portion.owner == owner and (buyer := self.buyers.of(portion.key)):
                return buyer
        raise problem(f"`{owner}` bought nothing in this game.", place=str(game.path))


def carry_out(
    shelf: Shelf, deed: Callable[[Shop], Deed], request: str = "", ships_unfinished: bool = False
) -> str:
    """Decides and stores a deed while no one else can. A repeated `request` is only told again."""
    with writing() as (journal, notebook):
        if done := next((x for x in notebook.deeds if request and x.request == request), None):
            return done.said
        if (decided := deed(Shop(shelf, notebook, ships_unfinished))).notes:
            journal.add(decided, request)
        return decided.said
