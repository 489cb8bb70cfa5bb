"""After the game: results and packing slips."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rulec import ir
from rulec.engine.status import loose_ends
from rulec.english import counted
from rulec.games.timing import video_places
from rulec.live import board
from rulec.table.forms import Context
from rulec.table.game_files import TableGame
from rulec.table.screens import setup

# A browser cannot number the pages of one slip, so slips are cut to fit Letter and A4 here.
_LINES_A_PAGE = 34
_HEADING_LINES = 2
_LETTERS_A_LINE = 110


class Slip(NamedTuple):
    """Each page has its rows by section. `cautions` say why it may not be final."""

    name: str
    heading: board.Row
    pages: Sequence[dict[str, list[board.Row]]]
    cautions: Sequence[str]


def screen(live: TableGame) -> Context:
    run = live.seen.run
    lists = board.panels(run, ir.AFTER_THE_GAME, video=video_places(live.game))
    listed = {each.report for each in lists}
    summary = board.panels(run, ir.IN_THE_SUMMARY)
    cautions = loose_ends(run)
    return {
        "cautions": cautions,
        "summary": [each for each in summary if each.report not in listed],
        "lists": [(x, board.import_notices(run, x.report)) for x in lists if x.form != "slips"],
        "slips": [(x, list(_slips(x, lists, cautions))) for x in lists if x.form == "slips"],
        "undated": [s for s in setup.sections(live) if setup.is_dated(s.input) and not s.rows],
    }


def _slips(panel: board.Panel, lists: Sequence[board.Panel], cautions: list[str]) -> Iterator[Slip]:
    headings, roles = board.slip_headings(panel, lists), panel.roles
    for name, rows in sorted(board.grouped(panel.rows, roles["group"]).items()):
        pending = sum(bool(row.get(roles.get("pending", ""))) for row in rows)
        items = counted(pending, "item is", "items are")
        own = [f"{items} still to be decided."] if pending else []
        sections = dict(sorted(board.grouped(rows, roles.get("section", "")).items()))
        yield Slip(name, headings.get(name, {}), _pages(sections), [*cautions, *own])


def _pages(sections: dict[str, list[board.Row]]) -> list[dict[str, list[board.Row]]]:
    pages: list[dict[str, list[board.Row]]] = []
    room = 0
    for section, rows in sections.items():
        for row in rows:
            lines = 1 + len(" ".join(map(str, row.values()))) // _LETTERS_A_LINE
            heading = 0 if pages and section in pages[-1] else _HEADING_LINES
            if not pages or room < heading + lines:
                pages.append({})
                room, heading = _LINES_A_PAGE, _HEADING_LINES
            room -= heading + lines
            pages[-1].setdefault(section, []).append(row)
    return pages
