"""A parcel's label, and what makes two labels the same person's."""

from __future__ import annotations

from collections.abc import Mapping

from attrs import astuple, evolve, fields_dict, frozen

from rulec.engine.display import cell
from rulec.runtime import address_part, plain
from rulec.serialise import Json, short_digest
from rulec.tabular.headers import Headings

_HEADINGS = Headings(
    {
        "name": ("owner", "buyer", "recipient"),
        "street": ("address", "street 1", "address 1"),
        "street2": ("address 2", "second line"),
        "city": ("town",),
        "state": ("region", "province"),
        "zip": ("zip code", "postal code", "postcode"),
        "country": (),
    }
)


@frozen
class PostalLabel:
    """Its fields are keys in the file of buyers, and the columns of the labels' CSV."""

    name: str = ""
    street: str = ""
    street2: str = ""
    city: str = ""
    state: str = ""
    zip: str = ""
    country: str = ""

    @property
    def address(self) -> str:
        town = f"{self.state} {self.zip}".strip()
        country = "" if self.country == "US" else self.country
        return ", ".join(filter(None, (self.street, self.street2, self.city, town, country)))

    @property
    def place(self) -> str:
        """The address without its spelling. The last four digits of a ZIP+4 do not count."""
        code = plain(self.zip)
        code = code[:5] if len(code) == 9 and code.isdecimal() else code
        return plain(f"{self.street}{self.street2}{self.city}{self.state}") + code

    @property
    def key(self) -> str:
        """The same for the same name at the same address. Notes store it, so it never changes."""
        return short_digest(plain(self.name) or self.name, self.place)

    @property
    def is_whole(self) -> bool:
        return bool(self.street and self.city and self.zip)

    @property
    def cells(self) -> tuple[str, ...]:
        return astuple(self)


LABEL_COLUMNS = tuple(fields_dict(PostalLabel))


def label_in(row: Mapping[str, Json]) -> PostalLabel:
    """Reads a row by its headings. An address on one line is split, as far as is certain."""
    named = {_HEADINGS.column(heading): " ".join(cell(x).split()) for heading, x in row.items()}
    label = PostalLabel(*(named.get(each, "") for each in LABEL_COLUMNS))
    if not label.city:
        whole = label.street
        units = filter(None, (address_part(whole, "second line"), label.street2))
        found = {x: named.get(x) or address_part(whole, x) for x in LABEL_COLUMNS[3:]}
        label = PostalLabel(label.name, address_part(whole, "street"), ", ".join(units), **found)
    state = address_part(label.state, "state")
    country = address_part(label.country, "country") or label.country or ("US" if state else "")
    return evolve(label, state=state or label.state, country=country)
