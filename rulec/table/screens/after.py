"""After the game: results and packing slips."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from rulec import ir
from rulec.engine.status import loose_ends
from rulec.english import counted
from rulec.games.timing import video_places
from rulec.live import board
from rulec.live.slips import Slip, by_group
from rulec.table.forms import Context
from rulec.table.game_files import TableGame
from rulec.table.screens import setup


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
    for name, lines in by_group(panel.lines).items():
        pending = sum(bool(each.pending) for each in lines)
        items = counted(pending, "item is", "items are")
        own = [f"{items} still to be decided."] if pending else []
        heading = {
            x: str(cell) for x, cell in headings.get(name, {}).items() if x != roles["group"]
        }
        yield Slip(name, heading, sorted(lines, key=lambda each: each.section), [*cautions, *own])
