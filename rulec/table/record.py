"""A game's record for its buyers: one page that stands alone, and is safe to publish."""

from __future__ import annotations

import base64
import hashlib

from attrs import evolve

from rulec import ir
from rulec.draws.account import MAKERS, NOT_FAIR, account_of
from rulec.draws.record_page import digest_of
from rulec.engine.facts import Ruling
from rulec.engine.privacy import Veil
from rulec.engine.status import loose_ends
from rulec.games.game import RecordedGame
from rulec.games.timing import day_of, video_places
from rulec.live import board
from rulec.table.web import STATIC, draw


def veiled(ruling: Ruling, veil: Veil) -> Ruling:
    return evolve(ruling, because=veil(ruling.because), by=veil(ruling.by))


def record_page(whole: RecordedGame, veil: Veil | None = None) -> str:
    game = whole.published()
    used, day = game.run.tracer.used_rulings, day_of(whole)
    main = draw(
        "record-main",
        game=game,
        panels=board.panels(game.run, ir.IN_THE_SUMMARY),
        lists=board.panels(game.run, ir.IN_THE_RECORD, video=video_places(whole)),
        rulings=[
            (veiled(x, veil or Veil()), x.id in used) for x in game.ledger.rulings if game.finished
        ],
        loose_ends=loose_ends(whole.run),
        account=account_of(whole) if game.ruleset.has_chance else None,
        makers=MAKERS,
        not_fair=NOT_FAIR,
        day=day,
    )
    script = (STATIC / "record.js").read_text("utf-8")
    return draw(
        "record",
        title=f"{game.ruleset.title}, {day}",
        styles=[(STATIC / f"{each}.css").read_text("utf-8") for each in ("board", "record")],
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        main=main,
        digest=digest_of(main),
    )
