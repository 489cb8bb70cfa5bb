"""What the buyers' pages can do: each reads a form, and decides a deed."""

from __future__ import annotations

from collections.abc import Callable

from rulec.dates import read_date
from rulec.diagnostics import problem
from rulec.shop import deeds
from rulec.shop.buyers import Buyer
from rulec.shop.label_exports import read_export, ship_exported
from rulec.shop.labels import LABEL_COLUMNS, PostalLabel
from rulec.shop.notes import Deed
from rulec.shop.parcels import Parcel
from rulec.shop.shop import Shop
from rulec.table.forms import Form, number_in, uploads_in

_CHANGED = "This has changed since the page was drawn, so nothing was done."


def buyer_in(shop: Shop, form: Form, field: str = "buyer") -> Buyer:
    if (buyer := shop.buyers.of(form.get(field, ""))) is None:
        raise problem("Choose a buyer first.")
    return buyer


def parcels_in(shop: Shop, form: Form) -> list[Parcel]:
    """The named buyer's, or else all."""
    return (
        [*filter(None, [shop.accounts[buyer_in(shop, form)]])]
        if form.get("buyer")
        else shop.parcels
    )


def _same(shop: Shop, form: Form) -> Deed:
    return deeds.same_buyer(buyer_in(shop, form), buyer_in(shop, form, "other"))


def _different(shop: Shop, form: Form) -> Deed:
    return deeds.two_buyers(buyer_in(shop, form), buyer_in(shop, form, "other"))


def _correct(shop: Shop, form: Form) -> Deed:
    label = PostalLabel(*(form.get(each, "") for each in LABEL_COLUMNS))
    return deeds.correct(buyer_in(shop, form), label, form.get("screen_name"))


def _owe(shop: Shop, form: Form) -> Deed:
    """The desk names a game's file and an owner in it, where these pages name a buyer."""
    if path := form.get("played"):
        buyer = shop.buyer_in(shop.game_at(path), form.get("owner", ""))
    else:
        buyer = buyer_in(shop, form)
    return deeds.owe(shop, buyer, *(form.get(x, "") for x in ("cards", "amount", "why", "source")))


def _made_good(shop: Shop, form: Form) -> Deed:
    if "debt" in form:
        return deeds.make_good(shop, number_in(form, "debt"))
    parcel = _as_shown(shop, form)
    for lot in parcel.lots[number_in(form, "lot") :][:1]:
        return deeds.make_good_lot(parcel.buyer, lot)
    raise problem(_CHANGED)


def _ship(shop: Shop, form: Form) -> Deed:
    as_printed = form.get("contents") != "now"
    return deeds.ship(shop, _as_shown(shop, form), form.get("tracking", ""), as_printed)


def _ship_exported(shop: Shop, form: Form) -> Deed:
    with uploads_in(form) as readers:
        return ship_exported(shop, read_export(readers[0]))


def _ship_up_to(shop: Shop, form: Form) -> Deed:
    try:
        return deeds.ship_up_to(shop, read_date(form.get("day", "")))
    except ValueError:
        raise problem("Give the date of the last game that was shipped.") from None


def _take_back(shop: Shop, form: Form) -> Deed:
    if "note" in form:
        return deeds.take_back(shop, [number_in(form, "note")], form.get("what", ""))
    for done in shop.notebook.deeds[number_in(form, "deed") :][:1]:
        return deeds.take_back(shop, done.numbers, done.said.partition("\n")[0])
    raise problem(_CHANGED)


def _as_shown(shop: Shop, form: Form) -> Parcel:
    parcel = shop.accounts[buyer_in(shop, form)]
    if not parcel or parcel.stamp != form.get("stamp"):
        raise problem(_CHANGED, hint="Look at it again.")
    return parcel


ACTIONS: dict[str, Callable[[Shop, Form], Deed]] = {
    "same": _same,
    "different": _different,
    "correct": _correct,
    "owe": _owe,
    "made-good": _made_good,
    "slips": lambda shop, form: deeds.pack(parcels_in(shop, form)),
    # A box may be packed from the screen. Only a printed slip adds to what was seen first.
    "seen": lambda shop, form: deeds.pack(x for x in parcels_in(shop, form) if x.packed is None),
    "ship": _ship,
    "ship-exported": _ship_exported,
    "ship-up-to": _ship_up_to,
    "restock": lambda shop, form: deeds.restock(shop, form.get("played", ""), form.get("row", "")),
    "take-back": _take_back,
}
