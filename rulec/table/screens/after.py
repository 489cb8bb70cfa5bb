"""After the game: results and packing slips."""

from __future__ import annotations

from rulec.live import board
from rulec.table.forms import Context
from rulec.table.game_files import TableGame
from rulec.table.screens import setup


def screen(live: TableGame) -> Context:
    lists = board.panels(live.run, board.AFTER_THE_GAME)
    listed = {each.report for each in lists}
    summary = board.panels(live.run, board.IN_THE_SUMMARY)
    return {
        "summary": [each for each in summary if each.report not in listed],
        "lists": [each for each in lists if each.form != "slips"],
        "slips": [
            (each, board.slip_headings(each, lists)) for each in lists if each.form == "slips"
        ],
        "undated": [s for s in setup.sections(live) if setup.is_dated(s.input) and not s.rows],
    }
