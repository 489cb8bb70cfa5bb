"""After the game: results, packing slips, and each report as CSV."""

from __future__ import annotations

from typing import Any

from rulec.live import board
from rulec.live.live_game import LiveGame
from rulec.table.screens import setup
from rulec.tabular import write_csv


def screen(live: LiveGame) -> dict[str, Any]:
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


def report_csv(live: LiveGame, name: str) -> str:
    rows = live.game.report(name)
    columns = [column.name for column in live.ruleset.report[name].columns]
    cells = ([board.cell_text(c) if isinstance(c, list) else c for c in r.values()] for r in rows)
    return write_csv(columns, cells)
