"""What each of the buyers' pages and dialogs is drawn with."""

from __future__ import annotations

import datetime
from collections.abc import Callable

from rulec.shop.labels import LABEL_COLUMNS
from rulec.shop.notes import Withdrawn
from rulec.shop.packing import cautions_of, slip_of
from rulec.shop.shop import Shop
from rulec.table.forms import Context, Form
from rulec.table.shop.actions import buyer_in, parcels_in

_MOST_LISTED = 200
"""Of past shipments and deeds. A buyer's own dialog has all of theirs."""

Screen = Callable[[Shop, Form], Context]


def _parcels(shop: Shop, form: Form) -> Context:
    return {
        "parcels": [(each, cautions_of(shop, each)) for each in shop.parcels],
        "unfinished": [x for x in shop.shelf.games if x.loose_ends and x.portions],
        "shipments": shop.shipments[:_MOST_LISTED],
        "today": datetime.date.today().isoformat(),
    }


def _history(shop: Shop, form: Form) -> Context:
    notes = shop.notebook.notes
    told = [(number, done) for number, done in enumerate(shop.notebook.deeds) if done.said]
    return {
        "deeds": [
            (
                number,
                done,
                any(not isinstance(notes.get(x), Withdrawn | None) for x in done.numbers),
            )
            for number, done in told[::-1][:_MOST_LISTED]
        ]
    }


def _buyer(shop: Shop, form: Form) -> Context:
    buyer = buyer_in(shop, form)
    titles = ("Name", "Street", "Second line", "City", "State", "ZIP code", "Country")
    return {
        "buyer": buyer,
        "fields": zip(LABEL_COLUMNS, titles, buyer.label.cells, strict=True),
        "shipments": [x for x in shop.shipments if shop.buyers.of(x.note.buyer) is buyer],
    }


SCREENS: dict[str, tuple[str, Screen]] = {
    "parcels": ("Parcels", _parcels),
    "buyers": ("Buyers", lambda *_: {}),
    "owed": ("Owed", lambda *_: {}),
    "stock": ("Stock", lambda shop, _: {"won": [*shop.won()][::-1]}),
    "copies": ("Site and backup", lambda *_: {}),
    "history": ("History", _history),
    "slips": ("", lambda shop, form: {"slips": [*map(slip_of, parcels_in(shop, form))]}),
}
"""Each with its title in the menu. The template of its name draws it, as it does a part."""
PARTS: dict[str, Screen] = {
    "buyer": _buyer,
    "shipping": lambda shop, form: {"parcel": shop.accounts[buyer_in(shop, form)]},
}
