"""When a game was played, and where each entry is in the stream's video."""

from __future__ import annotations

import datetime

from rulec import ir
from rulec.dates import stamp
from rulec.diagnostics import problem
from rulec.engine.facts import Fact
from rulec.games.game import RecordedGame
from rulec.storage.actions import StreamStart


def day_of(game: RecordedGame) -> str:
    """The date that its set-up gives, in an entry of nothing else; or else the day it was saved."""
    assert game.journal
    for fact in reversed(game.ledger.facts):
        input = game.ruleset.input.get(fact.input)
        if input and input.is_setup and [x.type for x in input.event.parameters] == [ir.DATE]:
            return str(*fact.arguments.values())
    return str(game.journal.records[0].get("started"))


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
