"""Reads many saved games as one collection, in which each counts once."""

from __future__ import annotations

import math
import time
from collections.abc import Iterable, Sequence
from pathlib import Path

from attrs import frozen

from rulec.diagnostics import Diagnostic, RulecError, notice, warning
from rulec.parallel import Progress
from rulec.shop.summary import GameSummary, summary_of


@frozen
class Shelf:
    """`games` has the earliest first. `unread` counts those that there was no time for."""

    games: Sequence[GameSummary]
    notices: Sequence[Diagnostic] = ()
    unread: int = 0


def read_shelf(
    paths: Iterable[Path], patience: float = math.inf, progress: Progress = lambda *_: None
) -> Shelf:
    """Stops after `patience` seconds. Of a game's copies, the one that went furthest counts."""
    waiting, deadline = [*dict.fromkeys(paths)][::-1], time.monotonic() + patience
    games: dict[str, GameSummary] = {}
    notices, total = [], len(waiting)
    while waiting and time.monotonic() < deadline:
        progress("Reading games", total - len(waiting), total)
        path = waiting.pop()
        try:
            game = summary_of(path)
        except (RulecError, OSError) as error:
            cause = error.message if isinstance(error, RulecError) else f"{error.strerror}."
            notices.append(warning(f"This game is left out. {cause}", place=str(path)))
            continue
        if other := games.get(game.id):
            game, copy = (game, other) if game.length > other.length else (other, game)
            message = f"This is the same game as {game.path}, so it counts once."
            notices.append(notice(message, place=str(copy.path)))
        games[game.id] = game
    ordered = sorted(games.values(), key=lambda each: (each.day, each.name))
    return Shelf(ordered, notices, len(waiting))
