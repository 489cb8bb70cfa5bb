"""The parts of a United States postal address that is written as one text."""

from __future__ import annotations

import re

from rulec.runtime.stops import Fault

_PAIRS = """
    AL Alabama,AK Alaska,AZ Arizona,AR Arkansas,CA California,CO Colorado,CT Connecticut,
    DE Delaware,DC District of Columbia,FL Florida,GA Georgia,HI Hawaii,ID Idaho,IL Illinois,
    IN Indiana,IA Iowa,KS Kansas,KY Kentucky,LA Louisiana,ME Maine,MD Maryland,MA Massachusetts,
    MI Michigan,MN Minnesota,MS Mississippi,MO Missouri,MT Montana,NE Nebraska,NV Nevada,
    NH New Hampshire,NJ New Jersey,NM New Mexico,NY New York,NC North Carolina,ND North Dakota,
    OH Ohio,OK Oklahoma,OR Oregon,PA Pennsylvania,RI Rhode Island,SC South Carolina,
    SD South Dakota,TN Tennessee,TX Texas,UT Utah,VT Vermont,VA Virginia,WA Washington,
    WV West Virginia,WI Wisconsin,WY Wyoming,PR Puerto Rico,GU Guam,VI Virgin Islands,
    AS American Samoa,MP Northern Mariana Islands,AA AA,AE AE,AP AP"""
_STATES = {
    spelling.casefold(): code
    for code, name in (each.strip().split(" ", 1) for each in _PAIRS.split(","))
    for spelling in (code, name)
}
_COUNTRY = r"u\.?s\.?(?:a\.?)?|united states(?: of america)?"
_ZIP = r"[0-9]{5}(?:-[0-9]{4})?"
# A comma must end the street, since nothing else tells it from the town.
_WHOLE = re.compile(
    rf"(?P<street>.+?), ?(?P<city>[^\W\d][^,\d]*?)(?:, ?| )(?P<state>{'|'.join(_STATES)})\.?"
    rf"(?:,? (?P<zip>{_ZIP}))?(?:,? (?P<country>{_COUNTRY}))?",
    re.IGNORECASE,
)
_UNIT = re.compile(r", ?(?=#|(?:apt|apartment|suite|ste|unit|floor|fl|room|rm|lot|bldg)\b)", re.I)
_LONGEST = 500
PARTS = "street", "second line", "city", "state", "zip", "country"


def address_part(text: str, part: str) -> str:
    """What cannot be told apart for certain stays in the street. A part alone is that part."""
    if part not in PARTS:
        raise Fault(f'An address has no "{part}". Its parts are {", ".join(PARTS)}.')
    text = " ".join(text.split())
    if part == "state" and text.casefold() in _STATES:
        return _STATES[text.casefold()]
    if part == "country" and re.fullmatch(_COUNTRY, text, re.IGNORECASE):
        return "US"
    found = _WHOLE.fullmatch(text) if len(text) < _LONGEST else None
    # `Bldg A, Oak Ct` ends in no Connecticut.
    if found and found["state"].istitle() and len(found["state"]) == 2 and not found["zip"]:
        found = None
    street, *second = _UNIT.split(found["street"] if found else text, maxsplit=1)
    parts = {"street": street, "second line": "".join(second)}
    if found:
        state = _STATES[found["state"].casefold()]
        parts |= {"city": found["city"], "state": state, "zip": found["zip"] or "", "country": "US"}
    return parts.get(part, "")
