"""Gives a ZIP code back the zeros that a spreadsheet dropped, and never guesses at a country."""

from __future__ import annotations

import re
import unicodedata

from rulec.engine.codec import BadValue
from rulec.runtime import address_part

_ZIP = re.compile(r"[0-9]{5}(-[0-9]{4})?")
_SHORTENED = re.compile(r"([0-9]{3,4})(-[0-9]{4})?|([0-9]{3,5}?)([0-9]{4})")
_POSTCODE = re.compile(r"(?=.*[0-9])[A-Z0-9]{2,5}[ -]?[A-Z0-9]{2,4}", re.IGNORECASE)
_CODE_AT_THE_END = re.compile(r"(?P<place>.*[^\W\d]\.?),? (?P<code>[0-9]{3,5}(-[0-9]{4})?)")
_LONGEST = 500
# These also stand for countries with postcodes of five digits.
_ALSO_COUNTRIES = {"DE": "19", "ID": "83"}
# Only these have ZIP codes that begin with a zero.
_BEGINNINGS = {
    "AE": "09",
    "CT": "06",
    "MA": "01|02|055",
    "ME": "039|04",
    "NH": "03",
    "NJ": "07|08",
    "NY": "005|063",
    "PR": "00[679]",
    "RI": "02[89]",
    "VI": "008",
    "VT": "05",
}


def whole_zip(code: str, region: str, country: str) -> str:
    """Raises `BadValue` for what may be a postcode of a country that is not named."""
    if (
        _ZIP.fullmatch(code)
        and not country
        and not code.startswith(_ALSO_COUNTRIES.get(region, ""))
    ):
        raise BadValue(f"`{code}` is no ZIP code in {region}. Mend it, or fill in the country.")
    if _ZIP.fullmatch(code) or (country and address_part(country, "country") != "US"):
        return code
    if found := _SHORTENED.fullmatch(code):
        whole = (
            found[1].zfill(5) + (found[2] or "") if found[1] else f"{found[3].zfill(5)}-{found[4]}"
        )
        beginning = _BEGINNINGS.get(address_part(region, "state"), "[^0]")
        if not region or re.match(beginning, whole) or (found[3] and whole[0] != "0"):
            return whole
    if _POSTCODE.fullmatch(code):
        where = f" in {region}" if region else ""
        mend = "Mend it or the country." if country else "Mend it, or fill in the country."
        raise BadValue(f"`{code}` is no ZIP code{where}. {mend}")
    return code


def plain_region(region: str) -> str:
    """Spells a state such as `N.J.` as the rules know it. What is no state stays as it is."""
    bare = unicodedata.normalize("NFKC", region).replace(".", "")
    return bare if address_part(bare, "state") else region


def whole_address(address: str, country: str) -> str:
    """Mends the ZIP code of an address that is written in a single cell."""
    found = _CODE_AT_THE_END.fullmatch(address) if len(address) < _LONGEST else None
    if found and (state := address_part(found["place"], "state")):
        code = whole_zip(found["code"], state, country)
        return address if code == found["code"] else f"{found['place']} {code}"
    return address
