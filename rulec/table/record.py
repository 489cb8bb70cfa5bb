"""A game's record for its buyers: one page that stands alone, and is safe to publish."""

from __future__ import annotations

from rulec import ir
from rulec.engine.status import loose_ends
from rulec.games.game import RecordedGame
from rulec.live import board
from rulec.table.web import STATIC, draw


def record_page(game: RecordedGame) -> str:
    """No private report is run. Until the game is over, a ruling may name a face-down card."""
    assert game.journal
    used = game.run.tracer.used_rulings
    return draw(
        "record",
        game=game,
        styles=[(STATIC / f"{each}.css").read_text("utf-8") for each in ("board", "record")],
        panels=board.panels(game.run, ir.IN_THE_SUMMARY, public=True),
        lists=board.panels(game.run, ir.IN_THE_RECORD, public=True),
        rulings=[(x, x.id in used) for x in game.ledger.rulings if game.finished],
        loose_ends=loose_ends(game.run),
        started=game.journal.records[0].get("started"),
    )
