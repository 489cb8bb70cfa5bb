"""The lines of a packing slip, and how they fill its pages."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

from attrs import Factory, frozen

from rulec.engine.display import cell
from rulec.serialise import Json

# A browser cannot number the pages of one slip, so slips are cut to fit Letter and A4 here.
_LINES_A_PAGE = 34
_HEADING_LINES = 2
_LETTERS_A_LINE = 80


@frozen
class SlipLine:
    """One row of a `slips` widget. With no `copies`, it is a reminder and not a card.

    `texts` are its cells that have no role. `entry` is the one that it came from, or 0.
    """

    group: str
    section: str
    texts: tuple[str, ...]
    particulars: str = ""
    star: str = ""
    pending: str = ""
    is_lit: bool = False
    copies: int = 1
    entry: int = 0
    cells: Mapping[str, Json] = Factory(dict)
    """The whole row, with its group first."""

    @property
    def words(self) -> str:
        return ": ".join(filter(None, self.texts))

    def for_group(self, name: str) -> dict[str, Json]:
        return {**self.cells, next(iter(self.cells)): name}


Page = dict[str, list[SlipLine]]
"""Lines by section."""


@frozen
class Slip:
    """`cautions` say why it may not be final."""

    name: str
    heading: Mapping[str, str]
    lines: Sequence[SlipLine]
    cautions: Sequence[str] = ()

    @property
    def pages(self) -> list[Page]:
        pages: list[Page] = []
        room = 0
        for line in self.lines:
            height = 1 + len(f"{line.words} {line.particulars} {line.star}") // _LETTERS_A_LINE
            heading = 0 if pages and line.section in pages[-1] else _HEADING_LINES
            if not pages or room < heading + height:
                pages.append({})
                room, heading = _LINES_A_PAGE, _HEADING_LINES
            room -= heading + height
            pages[-1].setdefault(line.section, []).append(line)
        return pages


def line_of(
    row: Mapping[str, Json], roles: Mapping[str, str], shown: Sequence[str], entry: int, told: str
) -> SlipLine:
    """`shown` names the columns to print, and `told` is what the row's entry adds to them."""
    part = {role: row[column] for role, column in roles.items()}
    name = {role: column.replace("_", " ") for role, column in roles.items()}
    star = ""
    if stars := part.get("starred"):
        noun = name["starred"].removesuffix("s" if stars == 1 else "")
        star = noun if stars is True else f"{cell(stars)} {noun}"
    copies = part.get("copies", 1)
    return SlipLine(
        cell(part["group"]),
        cell(part.get("section")),
        tuple(cell(row[each]) for each in shown),
        told,
        star,
        name["pending"] if part.get("pending") else "",
        bool(part.get("lit") or star),
        max(0, copies) if isinstance(copies, int) else 1,
        entry,
        {x: row[x] for x in (roles["group"], *row) if x != roles.get("copies")},
    )


def by_group(lines: Iterable[SlipLine]) -> dict[str, list[SlipLine]]:
    groups: dict[str, list[SlipLine]] = {}
    for line in sorted(lines, key=lambda each: each.group):
        groups.setdefault(line.group, []).append(line)
    return groups
