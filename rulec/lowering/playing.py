"""How a made-up game is played. Every back end follows this, so that a seed means one game."""

from __future__ import annotations

from rulec import ir

MOST_ENTRIES = 100_000
DEALER = "the dealer"
"""Names the stream that answers questions. Each input has a stream of its own name."""
MADE_UP_NUMBERS = 21
"""A dealer who knows no better rules a number from 0 to below this, or else one of these."""
MADE_UP_ANSWERS = {"date": "2026-01-01", "text": "as ruled"}


def in_playing_order(ruleset: ir.Ruleset) -> list[ir.Input]:
    """Automatic steps are tried first, then what can wait. A default is the last resort."""

    def rank(input: ir.Input) -> tuple[bool, bool, bool, str]:
        is_automatic = input.manner == "automatic"
        is_awaited = not is_automatic and not input.can_wait
        return not is_automatic, is_awaited, is_awaited and input.manner == "default", input.name

    return sorted(ruleset.inputs, key=rank)


def entered_records(ruleset: ir.Ruleset, input: ir.Input) -> tuple[int, ...]:
    """The places of the arguments that take the id of their entry."""
    return tuple(
        place
        for place, each in enumerate(input.event.parameters)
        if not each.options
        and (record := ruleset.record.get(each.type.name))
        and record.has_identity
    )


def marks_of(record: ir.Record) -> list[int]:
    """The places of the fields that give a card its sort, by which of them are 0 or no."""
    return [place for place, each in enumerate(record.fields) if each.type in (ir.NUMBER, ir.TRUTH)]
