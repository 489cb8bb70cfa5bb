"""Works out each buyer's next parcel: all that is theirs, less all that has been sent."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from attrs import Factory, define, evolve, frozen

from rulec.english import joined
from rulec.live.slips import SlipLine
from rulec.serialise import short_digest
from rulec.shop.buyers import Buyer, Buyers
from rulec.shop.items import count_of, lines_for, unmatched
from rulec.shop.notes import Contents, MadeGood, Notebook, Owed, Packed, ParcelSent
from rulec.shop.summary import GameSummary, Portion

_Sent = dict[Buyer, list[str]]


@frozen
class Consignment:
    """A buyer's unsent items from one game. They are owed if a parcel or a mistake came first.

    `sent_to` is whoever received them instead.
    """

    game: GameSummary
    portions: Sequence[Portion]
    items: str
    is_owed: bool = False
    sent_to: Buyer | None = None

    @property
    def keys(self) -> list[str]:
        return self.items.split()

    @property
    def lines(self) -> list[SlipLine]:
        return [*lines_for(self.keys, self._all_lines())]

    @property
    def words(self) -> str:
        return joined(f"{x.copies} × {x.words}" if x.copies > 1 else x.words for x in self.lines)

    @property
    def why(self) -> str:
        if self.sent_to:
            return f"{self.game.name} was corrected after this had been shipped to someone else."
        return f"This was added to {self.game.name} after its parcel had been shipped."

    def _all_lines(self) -> Iterator[SlipLine]:
        return (
            x for portion in self.portions for x in self.game.details.lines.get(portion.owner, ())
        )


class Debt(NamedTuple):
    number: int
    date: str
    owed: Owed


@define
class Parcel:
    """`packed` is what its slip had when it was printed. `waiting` is still to be decided."""

    buyer: Buyer
    lots: list[Consignment] = Factory(list)
    debts: list[Debt] = Factory(list)
    waiting: list[tuple[GameSummary, Portion]] = Factory(list)
    packed: Packed | None = None

    def __bool__(self) -> bool:
        """An amount alone needs no parcel, and waits for the next one."""
        return bool(self.lots or self.as_it_stands.debts)

    @property
    def count(self) -> int:
        return sum(count_of(each.keys) for each in self.lots)

    @property
    def games(self) -> list[GameSummary]:
        return list({each.game.id: each.game for each in self.lots}.values())

    @property
    def ship_by(self) -> str:
        return min((x.ship_by for lot in self.lots for x in lot.portions if x.ship_by), default="")

    @property
    def as_it_stands(self) -> Packed:
        debts = [each.number for each in self.debts if each.owed.cards]
        return Packed(self.buyer.id, debts, contents_of(self.lots))

    @property
    def has_changed(self) -> bool:
        """Whether its printed slip is out of date."""
        return (
            self.packed is not None
            and evolve(self.packed, buyer=self.buyer.id) != self.as_it_stands
        )

    @property
    def stamp(self) -> str:
        """A page sends it back, so that nothing is marked as shipped unseen."""
        return short_digest(self.as_it_stands, self.packed)


def contents_of(lots: Iterable[Consignment]) -> Contents:
    keys: dict[str, list[str]] = {}
    for lot in lots:
        keys.setdefault(lot.game.id, []).append(lot.items)
    return {game: " ".join(items) for game, items in keys.items()}


def parcels_of(games: Iterable[GameSummary], buyers: Buyers, notebook: Notebook) -> list[Parcel]:
    """One for every buyer, in the order of their names. One with nothing to ship is false."""
    parcels = {each: Parcel(each) for each in buyers}
    sent: dict[str, _Sent] = {}
    settled: set[int] = set()
    for note in notebook.notes.values():
        if isinstance(note, Packed | ParcelSent) and (buyer := buyers.of(note.buyer)):
            parcels[buyer].packed = note if isinstance(note, Packed) else None
        if isinstance(note, ParcelSent | MadeGood) and (buyer := buyers.of(note.buyer)):
            settled.update(note.debts)
            for id, items in note.contents.items():
                sent.setdefault(id, {}).setdefault(buyer, []).append(items)
    for game in games:
        portions: dict[Buyer, list[Portion]] = {}
        for portion in game.portions:
            if buyer := buyers.of(portion.key):
                portions.setdefault(buyer, []).append(portion)
                parcels[buyer].waiting += [(game, portion)] if portion.pending else []
        for buyer, lot in _lots(game, portions, sent.get(game.id, {})):
            parcels[buyer].lots.append(lot)
    for number, debt in notebook.each(Owed):
        if number not in settled and (buyer := buyers.of(debt.buyer)):
            parcels[buyer].debts.append(Debt(number, notebook.dates[number], debt))
    return list(parcels.values())


def _lots(
    game: GameSummary, portions: Mapping[Buyer, Sequence[Portion]], sent: _Sent
) -> Iterator[tuple[Buyer, Consignment]]:
    due = {buyer: " ".join(x.items for x in own if x.items) for buyer, own in portions.items()}
    strays: _Sent = {}
    for buyer, parts in sent.items():
        if (items := " ".join(parts)) == due.get(buyer):
            due[buyer] = ""
        else:
            left, strays[buyer] = unmatched(due.get(buyer, "").split(), items.split())
            due[buyer] = " ".join(left)
    for buyer, own in portions.items():
        items = due[buyer]
        for other in (each for each in strays if strays[each] and items):
            left, strays[other] = unmatched(items.split(), strays[other])
            if gone := unmatched(items.split(), left)[0]:
                yield buyer, Consignment(game, own, " ".join(gone), is_owed=True, sent_to=other)
            items = " ".join(left)
        if items:
            yield buyer, Consignment(game, own, items, is_owed=buyer in sent)
