"""A game's record for its buyers: one page that stands alone, and is safe to publish."""

from __future__ import annotations

from rulec import ir
from rulec.engine.facts import Fact
from rulec.engine.status import loose_ends
from rulec.games.game import RecordedGame
from rulec.live import board
from rulec.table.web import STATIC, draw


def record_page(whole: RecordedGame) -> str:
    game = whole.published()
    assert game.journal
    used = game.run.tracer.used_rulings
    return draw(
        "record",
        game=game,
        styles=[(STATIC / f"{each}.css").read_text("utf-8") for each in ("board", "record")],
        panels=board.panels(game.run, ir.IN_THE_SUMMARY),
        lists=board.panels(game.run, ir.IN_THE_RECORD),
        rulings=[(x, x.id in used) for x in game.ledger.rulings if game.finished],
        loose_ends=loose_ends(whole.run),
        redrawn=_redrawn(game),
        started=game.journal.records[0].get("started"),
    )


def _redrawn(game: RecordedGame) -> list[tuple[Fact, Fact | None]]:
    """Lists each spin or roll that no longer stands, with the next of its kind that does.

    One that was only made again, with the same result, is left out.
    """
    standing, history, found = game.ledger.facts, game.ledger.history, []
    for place, fact in enumerate(history):
        input = game.ruleset.input.get(fact.input)
        if input and input.manner == "chance" and fact not in standing:
            later = (x for x in history[place + 1 :] if x.input == fact.input and x in standing)
            if (instead := next(later, None)) is None or instead.content != fact.content:
                found.append((fact, instead))
    return found
