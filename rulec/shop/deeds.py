"""What a dealer can do between games. Each function decides, and `shop.carry_out` stores."""

from __future__ import annotations

import datetime
import re
from collections.abc import Iterable, Sequence
from decimal import Decimal

from attrs import asdict, evolve

from rulec.diagnostics import printable, problem
from rulec.engine.codec import BadValue
from rulec.english import counted
from rulec.entries import postal
from rulec.runtime import plain
from rulec.shop.buyers import Buyer
from rulec.shop.items import count_of, unmatched
from rulec.shop.labels import PostalLabel, label_in
from rulec.shop.notes import (
    Addressed,
    Deed,
    MadeGood,
    Owed,
    Packed,
    ParcelSent,
    Restocked,
    SameBuyer,
    ScreenNamed,
    ShopNote,
    TwoBuyers,
    Withdrawn,
)
from rulec.shop.parcels import Consignment, Parcel, contents_of
from rulec.shop.shop import Shop

_LONGEST_TEXT = 2_000
_AMOUNT = re.compile(r"([$£€]?) ?((?:[0-9]{1,3}(?:,[0-9]{3}){1,2}|[0-9]{1,9})(?:\.[0-9]{1,2})?)")
_ROUNDED = re.compile(r"[0-9][.,]?[0-9]*E\+[0-9]+", re.IGNORECASE)


def same_buyer(kept: Buyer, other: Buyer) -> Deed:
    """Both are sent to the address of `kept`."""
    if kept is other:
        return Deed(f"{kept} is one buyer already.")
    return Deed(f"{other} is the same buyer as {kept}.", [SameBuyer(kept.id, other.id, kept.label)])


def two_buyers(one: Buyer, other: Buyer) -> Deed:
    if one is other:
        raise problem(f"Both of these are {one}.", hint="Take back the step that joined them.")
    return Deed(f"{one} and {other} are two buyers.", [TwoBuyers(one.id, other.id)])


def correct(buyer: Buyer, typed: PostalLabel | None, screen_name: str | None) -> Deed:
    """Whatever is None stays as it is."""
    label = buyer.label if typed in (None, buyer.label) else _checked(typed)
    if buyer.label.is_whole and not (label.city or label.zip):
        hint = "Give all of it, as in `5 Elm St Apt 8, Salem, OR 97301`."
        raise problem("This address has no town and no ZIP code.", hint=hint)
    notes: list[ShopNote] = [] if label == buyer.label else [Addressed(buyer.id, label)]
    said = [f"{buyer.name} is now sent to {label.name}, {label.address}."] if notes else []
    if screen_name is not None and (screen_name := _text(screen_name)) != buyer.screen_name:
        notes.append(ScreenNamed(buyer.id, screen_name))
        said.append(f"The screen name of {label.name} is {screen_name or 'cleared'}.")
    return Deed(" ".join(said) or "Nothing is changed.", notes)


def owe(shop: Shop, buyer: Buyer, cards: str, amount: str, why: str, source: str = "") -> Deed:
    """Cards and an amount are two debts, since only the cards go into a parcel."""
    cards, amount, why = _text(cards), _amount(amount), _text(why)
    if not (cards or amount):
        raise problem("Say what is owed: cards, an amount or both.")
    if not why:
        raise problem("Say in a sentence why this is owed.")
    debts = (each for _, each in shop.notebook.each(Owed) if source and each.source == source)
    if any(shop.buyers.of(each.buyer) is buyer for each in debts):
        return Deed(f"What {buyer.name} is owed for this is on record already.")
    parts = [each for each in ((cards, ""), ("", amount)) if any(each)]
    notes = [Owed(buyer.id, buyer.label, *each, why, source) for each in parts]
    return Deed(f"{buyer.name} is owed {' and '.join(filter(None, (cards, amount)))}.", notes)


def make_good(shop: Shop, number: int) -> Deed:
    for parcel in shop.accounts.values():
        for debt in (each.owed for each in parcel.debts if each.number == number):
            said = f"{parcel.buyer.name} has had {debt.words}."
            return Deed(said, [MadeGood(parcel.buyer.id, [number], {})])
    raise problem(f"No open debt has the number {number}.")


def make_good_lot(buyer: Buyer, lot: Consignment) -> Deed:
    said = f"{buyer.name} is owed nothing more for the correction of {lot.game.name}."
    return Deed(said, [MadeGood(buyer.id, [], contents_of([lot]))])


def pack(parcels: Iterable[Parcel]) -> Deed:
    """Notes what is on paper, so that cards which come later are not taken for shipped."""
    return Deed("", [x.as_it_stands for x in parcels if x.packed is None or x.has_changed])


def shipment(parcel: Parcel, packed: Packed, tracking: str, by: str = "") -> ParcelSent:
    """Ships what was `packed`. With a date `by`, it leaves out games that were played after it."""
    late = {each.id for each in parcel.games if by and each.day > by}
    contents = {game: items for game, items in packed.contents.items() if game not in late}
    debts = [
        x.number for x in parcel.debts if x.number in packed.debts and x.date <= (by or x.date)
    ]
    return ParcelSent(
        parcel.buyer.id, debts, contents, parcel.buyer.label, tracking_number(tracking)
    )


def ship(shop: Shop, parcel: Parcel, tracking: str, as_printed: bool = True) -> Deed:
    earlier = shop.tracked.get(plain(tracking))
    if earlier and shop.buyers.of(earlier.buyer) is not parcel.buyer:
        raise problem(f"That tracking number is on record for {earlier.label.name}.")
    packed = parcel.packed if parcel.packed and as_printed else parcel.as_it_stands
    note = shipment(parcel, packed, tracking)
    return Deed(f"The parcel of {parcel.buyer.name} is shipped.{left_behind(parcel, note)}", [note])


def ship_up_to(shop: Shop, day: datetime.date) -> Deed:
    """For games that were shipped before rulec kept track."""
    notes = [
        evolve(shipment(each, each.as_it_stands, "", day.isoformat()), debts=[])
        for each in shop.parcels
    ]
    if not (notes := [each for each in notes if each.contents]):
        raise problem(f"No game that waits to be shipped was played by {day}.")
    games = counted(len({game for each in notes for game in each.contents}), "game")
    return Deed(f"The cards of {games} up to {day} are marked as shipped.", notes)


def left_behind(parcel: Parcel, note: ParcelSent) -> str:
    left = sum(
        count_of(unmatched(due.split(), note.contents.get(game, "").split())[0])
        for game, due in contents_of(parcel.lots).items()
    )
    cards = counted(left, "later card waits", "later cards wait")
    return f" {cards} for the next parcel of {parcel.buyer.name}." if left > 0 else ""


def tracking_number(typed: str) -> str:
    if _ROUNDED.fullmatch(typed.strip()):
        hint = "Use the file as the label service gave it, without saving it in a spreadsheet."
        raise problem(f"A spreadsheet has rounded the tracking number `{typed}`.", hint=hint)
    return _text(typed)


def restock(shop: Shop, game: str, row: str) -> Deed:
    for summary, prize in shop.won():
        if (summary.id, prize.row) == (game, row):
            return Deed(f"{prize.words} is back in stock.", [Restocked(game, row)])
    return Deed("It is in stock already.")


def take_back(shop: Shop, numbers: Sequence[int], what: str) -> Deed:
    standing = [x for x in numbers if not isinstance(shop.notebook.notes.get(x), Withdrawn | None)]
    if not standing:
        raise problem("That has been taken back already.")
    return Deed(f"Taken back: {what}", [Withdrawn(standing)])


def _checked(typed: PostalLabel) -> PostalLabel:
    label = label_in({name: _text(text) for name, text in asdict(typed).items()})
    if not plain(label.name):
        raise problem("A label needs a name.")
    try:
        return evolve(
            label, zip=label.zip and postal.whole_zip(label.zip, label.state, label.country)
        )
    except BadValue as error:
        raise problem(str(error)) from None


def _amount(typed: str) -> str:
    if not (typed := _text(typed)):
        return ""
    if not (found := _AMOUNT.fullmatch(typed)) or not found[2].strip("0.,"):
        raise problem(f"`{typed}` is not an amount.", hint="Write one such as 12.50 or €5.")
    return f"{found[1] or '$'}{Decimal(found[2].replace(',', '')):,.2f}"


def _text(typed: str) -> str:
    if len(typed) > _LONGEST_TEXT:
        raise problem(f"A text here is limited to {_LONGEST_TEXT:,} characters.")
    return printable(" ".join(typed.split()))
