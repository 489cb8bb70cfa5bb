"""The rulings screen, which lists a game's rulings and leads to the rules desk."""

from __future__ import annotations

from rulec.engine.display import compact
from rulec.table.forms import Context
from rulec.table.game_files import TableGame


def screen(live: TableGame) -> Context:
    used, rulings = live.run.tracer.used_rulings, live.game.ledger.rulings
    return {"rulings": [(each, compact(each.answer), each.id in used) for each in rulings]}
