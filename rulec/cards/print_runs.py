"""How many copies of a card were made, as cards print it: `/25`, `12/99`, `#/25`, `1 of 1`."""

from __future__ import annotations

import re

from rulec.cards.names import PRINT_RUN, Doubt, quoted

_ALONE = re.compile(r"(?:#(?:'?d)? ?)?(?:[0-9]* ?/|[0-9]+ of|to)? ?([0-9]{1,9})", re.IGNORECASE)


def in_cell(text: str) -> str:
    """The number alone. Whatever is no print run stays as it is, to be refused as a number."""
    match = _ALONE.fullmatch(text.replace(",", "").strip(" ()"))
    return match[1] if match else text


def split(name: str) -> tuple[str, str]:
    """A name without the print run beside it, and that run or ""."""
    runs = {int(each) for each in PRINT_RUN.findall(name[:500])}
    if len(runs) > 1:
        raise Doubt(f"{quoted(name)} has two print runs.", "Keep one.")
    return (PRINT_RUN.sub(" ", name).strip(), str(runs.pop())) if runs else (name, "")
