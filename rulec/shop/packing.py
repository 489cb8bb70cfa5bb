"""Parcels on paper: one slip and one label each, and the list of every card."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from attrs import asdict, evolve

from rulec.diagnostics import Diagnostic, notice
from rulec.english import counted, joined
from rulec.live.board import flat
from rulec.live.slips import Slip, SlipLine
from rulec.serialise import JsonObject
from rulec.shop.labels import LABEL_COLUMNS
from rulec.shop.parcels import Parcel
from rulec.shop.shop import Shop
from rulec.tabular import write_csv

_OWED = "Owed to you"
_OWN = ("game", "parcel", "ship_by", "owed")
"""The columns that follow the rules' own."""


def slip_of(parcel: Parcel) -> Slip:
    buyer, lines = parcel.buyer, list[SlipLine]()
    for lot in (each for each in parcel.lots if not each.is_owed):
        own = sorted(lot.lines, key=lambda each: each.section)
        lines += (
            evolve(x, section=" · ".join(filter(None, (lot.game.name, x.section)))) for x in own
        )
    for lot in (each for each in parcel.lots if each.is_owed):
        lines += (evolve(each, section=_OWED, particulars=lot.why) for each in lot.lines)
    lines += (SlipLine("", _OWED, (each.owed.words,), each.owed.why) for each in parcel.debts)
    heading = {
        "screen name": buyer.screen_name,
        "address": buyer.label.address,
        "cards": str(parcel.count or ""),
        "ship by": parcel.ship_by,
        "to follow": _waiting(parcel),
    }
    return Slip(buyer.name, heading, lines)


def label_rows(shop: Shop, parcels: Sequence[Parcel]) -> list[JsonObject]:
    return [asdict(each.buyer.label) for each in parcels]


def packing_rows(shop: Shop, parcels: Sequence[Parcel]) -> list[JsonObject]:
    """A row for each card, in the rules' own columns. What nobody bought has no parcel."""
    rows = [row for number, each in enumerate(parcels, 1) for row in _rows_of(each, number)]
    for game in shop.games:
        owners = {each.owner for each in game.portions}
        unsold = (x for name, own in game.details.lines.items() if name not in owners for x in own)
        rows += ({**x.cells, "game": game.name} for x in unsold for _ in range(x.copies))
    columns = [*dict.fromkeys(x for row in rows for x in row if x not in _OWN), *_OWN]
    return [{each: row.get(each) for each in columns} for row in rows]


REPORTS = {"labels": label_rows, "packing": packing_rows}


def csv_of(report: str, shop: Shop, parcels: Sequence[Parcel]) -> str:
    rows, is_labels = REPORTS[report](shop, parcels), report == "labels"
    columns = LABEL_COLUMNS if is_labels else [*(rows[0] if rows else ("owner", "card", *_OWN))]
    return write_csv(columns, (flat(each.values()) for each in rows), is_labels)


def cautions_of(shop: Shop, parcel: Parcel) -> list[str]:
    """What to look at before this parcel goes."""
    buyer, found = parcel.buyer, []
    if not buyer.label.is_whole:
        found.append("The label lacks a street, a city or a ZIP code.")
    ordered = {
        x.label.address
        for lot in parcel.lots
        for x in lot.portions
        if x.label.place not in ("", buyer.label.place)
    }
    if ordered:
        found.append(f"An order gave another address: {joined(sorted(ordered))}.")
    if any(buyer in (each.one, each.other) for each in shop.buyers.likenesses):
        found.append("This may be the same person as another buyer.")
    if parcel.has_changed:
        found.append("This parcel has changed since its slip or label was made. Print the slip.")
    if waiting := _waiting(parcel):
        found.append(f"{waiting} cannot go in yet.")
    return found


def notices_of(shop: Shop, parcels: Iterable[Parcel]) -> list[Diagnostic]:
    return [notice(f"{x.buyer}: {each}") for x in parcels for each in cautions_of(shop, x)]


def _waiting(parcel: Parcel) -> str:
    return joined(
        f"{counted(portion.pending, 'undecided item')} of {game.name}"
        for game, portion in parcel.waiting
    )


def _rows_of(parcel: Parcel, number: int) -> Iterator[JsonObject]:
    about: JsonObject = {"parcel": number, "ship_by": parcel.ship_by or None}
    name = parcel.buyer.name
    for lot in parcel.lots:
        for line in lot.lines:
            row = {**line.for_group(name), "game": lot.game.name, **about}
            yield from [row | {"owed": lot.why if lot.is_owed else None}] * line.copies
    for game, portion in parcel.waiting:
        for line in (each for each in game.details.lines[portion.owner] if each.pending):
            yield from [{**line.for_group(name), "game": game.name}] * line.copies
    for _, _, debt in parcel.debts:
        yield {"owner": name, "card": debt.words, **about, "owed": debt.why}
