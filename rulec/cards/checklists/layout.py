"""How checklists are laid out: a flat table, or sections of cards under the name of a set."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache

from attrs import frozen

from rulec.cards.answers import CARD, Topic
from rulec.cards.columns import COLUMNS
from rulec.cards.names import name_key, quoted, set_title
from rulec.cards.player_cell import read_subject
from rulec.diagnostics import problem
from rulec.english import listed
from rulec.tabular.cells import plain
from rulec.tabular.grid import Grid
from rulec.tabular.headers import Headings

HEADINGS = Headings({name: others for name, others in COLUMNS.items() if name != "traded to"})
_WITHOUT_A_HEADER = {"number": 0, "player": 1, "team": 2}
_CARD_NUMBER = re.compile(r"#?[\w-]*\d[\w-]*|[A-Z]+-[A-Z]+|NNO")
_CARD_COUNT = re.compile(r"\d+ cards?\b", re.IGNORECASE)


@frozen
class Printed:
    """A row of a checklist. One that is no card, such as a title or a parallel, has no `cells`."""

    sheet: str
    number: int
    cells: Mapping[str, str]
    remarks: str = ""
    in_section: bool = False


@frozen
class Card:
    """`cells` are as a sheet would have them. A card with a `doubt` is listed, not understood.

    It `is_spare` if another row has the same card, understood. With a `team_doubt` or an
    `autograph_doubt`, that cell is a guess.
    """

    sheet: str
    row: int
    cells: Mapping[str, str]
    signed_by: str = ""
    autograph_doubt: str = ""
    team_doubt: str = ""
    doubt: str = ""
    remark: str = ""
    lacks_team: bool = False
    is_spare: bool = False
    may_be_college: bool = False

    @property
    def player_key(self) -> str:
        return first_player_key(self.cells["player"])

    @property
    def topic(self) -> Topic:
        return Topic(CARD, set_title(self.cells["set"]), self.cells["number"], self.cells["player"])


@lru_cache(maxsize=8192)
def first_player_key(cell: str) -> str:
    players = read_subject(cell).players
    return name_key(players[0]) if players else ""


def printed_rows(grid: Grid) -> Iterator[Printed]:
    start, columns = _columns(grid)
    grid.check_calculated(columns.values(), start)
    headings: list[str] = []
    section = grid.sheet
    for number, raw in grid.lines:
        row = [plain(cell) if cell else "" for cell in raw]
        cells = {name: row[i] if i < len(row) else "" for name, i in columns.items()}
        if number <= start or not _is_card(cells, has_header=start > 0):
            if number != start:
                headings += row[:1] if row[0] else []
            yield Printed(grid.sheet, number, {})
            continue
        if headings:
            section, headings = _set_name(headings), []
        remarks = " ".join(cell for i, cell in enumerate(row) if i not in columns.values())
        in_section = not cells.get("set")
        cells["set"] = cells.get("set") or section
        yield Printed(grid.sheet, number, cells, remarks, in_section)


def _columns(grid: Grid) -> tuple[int, dict[str, int]]:
    """The header's row, or 0 if there is none, and where each column is."""
    start, header = HEADINGS.header(grid.lines)
    if len(HEADINGS.named_in(header)) < 2:
        return 0, _WITHOUT_A_HEADER
    columns: dict[str, int] = {}
    place = f"{grid.place}, row {start}"
    for index, heading in enumerate(header):
        if (name := HEADINGS.column(heading)) and columns.setdefault(name, index) != index:
            raise problem(f"Two columns mean `{name}`.", place=place, hint="Rename or delete one.")
    absent = [name for name in HEADINGS.columns if name not in columns]
    for heading in header:
        if not HEADINGS.column(heading) and (meant := HEADINGS.misspelt(heading, absent)):
            message = f"No column is called `{heading[:60]}`."
            raise problem(message, place=place, hint=f"Did you mean `{meant}`?")
    if "player" not in columns:
        unknown = listed(quoted(each) for each in header if each and not HEADINGS.column(each))
        hint = f"If it is {unknown}, rename it `player`." if unknown else "Add one."
        raise problem("There is no column for the player.", place=place, hint=hint)
    return start, columns


def _is_card(cells: Mapping[str, str], has_header: bool) -> bool:
    player, team, number = (cells.get(name, "") for name in ("player", "team", "number"))
    if HEADINGS.column(team) == "team" and HEADINGS.column(player) == "player":
        return False
    if not has_header:
        return bool(player and _CARD_NUMBER.fullmatch(number))
    return sum(map(bool, (player, team, number, cells.get("set")))) > 1


def _set_name(headings: list[str]) -> str:
    """The line above `25 cards`, else the first: those after it list the parallels."""
    counts = [index for index, line in enumerate(headings) if index and _CARD_COUNT.match(line)]
    return headings[counts[-1] - 1 if counts else 0].removesuffix(" Checklist")
