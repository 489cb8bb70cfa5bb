"""When each entry was typed, and where it is in the stream's video."""

from __future__ import annotations

import datetime

from rulec.dates import stamp
from rulec.diagnostics import problem
from rulec.engine.facts import Fact
from rulec.games.game import RecordedGame
from rulec.storage.actions import StreamStart


def set_stream_start(game: RecordedGame, moment: datetime.datetime | None) -> None:
    try:
        start = stamp(moment) if moment else ""
    except (ValueError, OverflowError, OSError):
        raise problem("The stream cannot have started then.") from None
    game.commit([StreamStart(start)], game.run)


def video_place(fact: Fact, stream_start: str) -> str:
    """Such as `1:04:09`. An entry from before the stream, or from a sheet, has none."""
    typed, start = moment_of(fact.time), moment_of(stream_start)
    if not (typed and start) or not start <= typed < start + datetime.timedelta(days=1):
        return ""
    return str(typed - start)


def video_places(game: RecordedGame) -> dict[int, str]:
    start = game.ledger.stream_start
    return {x.id: place for x in game.ledger.facts if (place := video_place(x, start))}


def when(fact: Fact, stream_start: str) -> str:
    """Such as `19:42:10, at 0:12:10 in the video`."""
    clock = f"{moment:%H:%M:%S}" if (moment := moment_of(fact.time)) else ""
    place = video_place(fact, stream_start)
    return f"{clock}, at {place} in the video" if place else clock


def moment_of(stored: str) -> datetime.datetime | None:
    try:
        moment = datetime.datetime.fromisoformat(stored)
    except ValueError:
        return None
    return moment if moment.tzinfo else None
