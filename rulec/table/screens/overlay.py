"""The stream's overlay. It gets public reports, announcements and draws, and never an entry."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rulec import ir
from rulec.draws.drawing import commitment_of
from rulec.draws.urns import is_concealed
from rulec.engine.run import Asked
from rulec.live import board
from rulec.storage.actions import Draw
from rulec.table.forms import Context, Form
from rulec.table.game_files import TableGame
from rulec.table.screens import play

_LINES = 40
_LATEST_DRAWS = 12
_MOST_SLICES = 100
_DRAWS = "draws"
"""Stands among the reports that an address asks for."""


class WheelSlice(NamedTuple):
    """`angle` is that of its middle, clockwise from the top, and `path` its outline at angle 0."""

    name: str
    angle: float
    path: str


class StagedDraw(NamedTuple):
    key: str
    draw: Draw
    lines: Sequence[str]
    slices: Sequence[WheelSlice]
    is_fresh: bool


def screen(live: TableGame, form: Form) -> Context:
    run = live.game.published().run
    panels, stages = board.panels(run, ir.ON_THE_TABLE), [*_stages(live)]
    wanted = [name.strip() for name in form.get("show", "").split(",") if name.strip()]
    staged = {each.entry for each in live.game.ledger.drawn} if not run.ruleset.side_kinds else ()
    counts, said = Counter[str](), []
    for step in (x for x in run.steps if not (x.fact and x.fact.is_by_app and x.fact.id in staged)):
        for text in (each.text for each in step.announcements if not each.listener):
            # Known by its words, a result stays the same one when an entry goes in before it.
            counts[text] += 1
            said.append((f"{counts[text]} {text}", text, step.after))
    shows_draws = not wanted or _DRAWS in wanted
    return {
        "panels": [each for each in panels if not wanted or each.report in wanted],
        "is_whole": not wanted,
        "said": said[-_LINES:],
        "turn": {each.id for each in play.echo(live)},
        "is_ruling": isinstance(live.run.stop, Asked),
        "shows_draws": shows_draws and run.ruleset.has_chance,
        "commitment": commitment_of(live.game),
        "is_seeded": live.game.is_seeded,
        "stages": stages,
    }


def _stages(live: TableGame) -> Iterator[StagedDraw]:
    """Dice between players come too fast to be shown one by one."""
    ledger = live.game.ledger
    standing = {each.id: each for each in ledger.facts if each.is_by_app}
    for drawn in () if live.ruleset.side_kinds else ledger.drawn[-_LATEST_DRAWS:]:
        fact = standing.get(drawn.entry)
        if fact and drawn.draws and not is_concealed(live.run, fact.input):
            draw, is_fresh = drawn.draws[-1], drawn.entry > ledger.last_fact - _LATEST_DRAWS
            is_spin = len(draw.picked) == 1 and 1 < len(draw.options) <= _MOST_SLICES
            slices = [*_slices(draw.options)] if is_spin else []
            yield StagedDraw(
                f"{live.id} {drawn.entry}", draw, drawn.said or draw.picked, slices, is_fresh
            )


def _slices(names: Sequence[str]) -> Iterator[WheelSlice]:
    half = math.pi / len(names)
    x, y = 100 * math.sin(half), -100 * math.cos(half)
    path = f"M0 0L{-x:.2f} {y:.2f}A100 100 0 0 1 {x:.2f} {y:.2f}Z"
    return (WheelSlice(name, 360 * place / len(names), path) for place, name in enumerate(names))
