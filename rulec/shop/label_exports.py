"""Marks parcels as shipped from the list of labels that a label service exports."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from attrs import evolve

from rulec.dates import read_date
from rulec.diagnostics import Diagnostic, RulecError, notice
from rulec.english import counted, listed
from rulec.entries.setup_tables import Reader
from rulec.runtime import plain
from rulec.shop import deeds
from rulec.shop.labels import PostalLabel
from rulec.shop.notes import Deed, ParcelSent
from rulec.shop.parcels import Parcel
from rulec.shop.shop import Shop
from rulec.tabular import Row, RowFindings, Table
from rulec.tabular.headers import Headings
from rulec.tabular.tables import table_in

_HEADINGS = Headings(
    {
        "recipient": (
            *("recipient name", "ship to name", "to name", "ship to", "shipping name"),
            *("buyer name", "buyer", "customer name", "customer", "full name", "name"),
        ),
        "tracking": (
            "tracking number",
            "tracking #",
            "tracking no",
            "tracking code",
            "tracking id",
        ),
        "zip": (
            *("recipient zip", "ship to zip", "to zip", "ship to postal code", "to postal code"),
            *("shipping zip", "zip code", "zipcode", "postal code", "postcode"),
        ),
        "date": ("created date", "label date", "date printed", "created at", "ship date"),
        "status": ("label status", "refund status", "tracking status"),
        "voided": ("void", "is voided", "refunded"),
    },
    are_ranked=True,
)
_CALLED_OFF = re.compile(r"(?<!not )\b(void|refund|cancel)", re.IGNORECASE)
_YES = ("yes", "true", "y", "1")


class _Bought(NamedTuple):
    """A label that was bought for a parcel."""

    date: str
    row: int
    tracking: str
    label: PostalLabel


def read_export(read: Reader) -> Table:
    return table_in(read(_HEADINGS), _HEADINGS, ("recipient", "tracking"))


def ship_exported(shop: Shop, table: Table, as_printed: bool = True) -> Deed:
    """All or none. Rows that are about no waiting parcel are passed over, and told."""
    findings = RowFindings(table.path)
    known, waiting = set(shop.tracked), shop.parcels
    bought: dict[int, list[_Bought]] = {}
    for row in table.rows:
        try:
            if why := _reason_to_pass(row, known):
                findings.add(notice(why), row.number)
            elif (found := _addressee(row, waiting)) is None:
                findings.add(notice(_why_none(row, waiting)), row.number, row.cells["recipient"])
            else:
                place, label = found
                known.add(plain(tracking := deeds.tracking_number(row.cells["tracking"])))
                box = _Bought(_date(row), row.number, tracking, label)
                bought.setdefault(place, []).append(box)
                if label.place != waiting[place].buyer.label.place:
                    message = "By its ZIP code, this label went to an earlier address of:"
                    findings.add(notice(message), row.number, label.name)
        except RulecError as error:
            findings.add(error.diagnostics[0], row.number)
    if faults := findings.of("error"):
        raise RulecError(*faults)
    notes, later = [], ""
    for place, labels in bought.items():
        own = [*_shipments(waiting[place], labels, as_printed, findings)]
        notes += own
        contents = {game: items for each in own for game, items in each.contents.items()}
        later += deeds.left_behind(waiting[place], evolve(own[0], contents=contents)) if own else ""
    said = f"{counted(len(notes), 'parcel is', 'parcels are')} marked as shipped.{later}"
    return Deed(
        "\n".join([said, *(f"{x.message} ({x.place})" for x in findings.of("notice"))]), notes
    )


def _reason_to_pass(row: Row, known: set[str]) -> str:
    cells = row.cells
    if _CALLED_OFF.search(cells.get("status", "")) or plain(cells.get("voided", "")) in _YES:
        return "Labels that were voided are passed over."
    if not plain(cells["tracking"]):
        return "Rows with no tracking number are passed over."
    return "These are on record already." if plain(cells["tracking"]) in known else ""


def _addressee(row: Row, parcels: Sequence[Parcel]) -> tuple[int, PostalLabel] | None:
    """The place of the row's parcel, and the label that it bore: the present one, if that fits."""
    name, code = plain(row.cells["recipient"]), _code(row.cells.get("zip", ""))
    found: dict[int, PostalLabel] = {}
    for place, parcel in enumerate(parcels):
        for label in (parcel.buyer.label, *parcel.buyer.labels.values()):
            if name == plain(label.name) and (not (code and label.zip) or code == _code(label.zip)):
                found.setdefault(place, label)
    if len(found) > 1:
        message = f"This could be {listed(str(parcels[each].buyer) for each in found)}."
        first = "If they are one person, say so first" if code else "Export the ZIP code too"
        raise RulecError(Diagnostic(message, hint=f"{first}. Or mark these parcels one by one."))
    return next(iter(found.items()), None)


def _why_none(row: Row, parcels: Sequence[Parcel]) -> str:
    names = {plain(x.name) for each in parcels for x in each.buyer.labels.values()}
    if plain(row.cells["recipient"]) in names:
        return "Passed over, since the parcel that waits has another ZIP code:"
    return "No parcel waits for:"


def _shipments(
    parcel: Parcel, labels: Sequence[_Bought], as_printed: bool, findings: RowFindings
) -> Iterator[ParcelSent]:
    """A label carries no game that was played after it. Those of one day are one shipment."""
    left = parcel.packed if parcel.packed and as_printed else parcel.as_it_stands
    for date, group in itertools.groupby(sorted(labels), lambda each: each.date):
        boxes = list(group)
        note = deeds.shipment(parcel, left, ", ".join(each.tracking for each in boxes), date)
        if note.contents or note.debts:
            yield evolve(note, label=boxes[0].label)
            contents = {x: items for x, items in left.contents.items() if x not in note.contents}
            left = evolve(left, contents=contents, debts=[*{*left.debts} - {*note.debts}])
        else:
            message = "By its date, this label was for none of the cards that now wait for:"
            findings.add(notice(message), boxes[0].row, parcel.buyer.name)


def _code(zip: str) -> str:
    """A spreadsheet drops a leading zero, and a label service adds four digits."""
    first = plain(zip.partition("-")[0])
    return (
        (first.zfill(9)[:5] if len(first) > 5 else first.zfill(5))
        if first.isdecimal()
        else plain(zip)
    )


def _date(row: Row) -> str:
    try:
        return read_date(text).isoformat() if (text := row.cells.get("date", "")) else ""
    except ValueError:
        hint = "Write the date as 2027-01-31, or remove the column."
        raise RulecError(Diagnostic(f"`{text}` is not a date.", hint=hint)) from None
