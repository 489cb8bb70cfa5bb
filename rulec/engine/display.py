"""The one printer of values for people, whether they come from a machine or from JSON.

A rule's own texts use `runtime.show` instead, whose wording is part of the language.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Literal

from rulec import ir
from rulec.english import listed
from rulec.runtime import Value, show
from rulec.serialise import Json

Printable = Value | Json
Style = Literal["sentence", "brief", "compact"]


class _FaceDown(str):
    pass


FACE_DOWN = _FaceDown("face down")
"""Stands in a report's cell for what the reader may not see. It is told from a text by `is`."""

_MOST_ITEMS = {"sentence": 1_000, "brief": 6}


def words(value: Printable, style: Style = "sentence") -> str:
    """Words a value: `Bills and Jets`, or `entry 12 (Jim Kelly, Bills, QB, autographs 1)`.

    The brief style names an entered record by its entry alone, and cuts lists short. The compact
    one is as values are typed: `Bills / Jets`, with no brackets around a record.
    """
    if isinstance(value, tuple) and getattr(value, "_fields", ())[:1] == ("key_1",):
        value = tuple(value)
    if (fields := fields_of(value)) is not None:
        number = entry_of(value)
        if number and (style == "brief" or not fields):
            return f"entry {number}"
        inside = ", ".join(field_words(*each) for each in fields.items())
        if number:
            return f"entry {number} ({inside})"
        return inside if style == "compact" else f"({inside})"
    if isinstance(value, list | tuple):
        if style == "compact":
            return " / ".join(map(compact, value)) or "none"
        return listed((words(each, style) for each in value), "and", _MOST_ITEMS[style]) or "none"
    return '""' if value == "" else show(value)


def brief(value: Printable) -> str:
    return words(value, "brief")


def compact(value: Printable) -> str:
    return words(value, "compact")


def cell(value: Printable) -> str:
    """Words a value for a table or a form, where what is empty stays blank."""
    return "" if value in (None, "", [], ()) else compact(value)


def choices(options: Sequence[Value]) -> str:
    """Words some options, as in `1 to 36` or `Bills, Jets or Dolphins`."""
    first = options[0] if len(options) > 6 else None
    if type(first) is int and tuple(options) == tuple(range(first, first + len(options))):
        return f"{first} to {options[-1]}"
    return listed(map(words, options), most=40)


def statement(
    about: ir.Definition | ir.State | str,
    subject: Sequence[Value],
    value: Value,
    say: Callable[[Value], str] = words,
) -> str:
    """`the owner of entry 12 is Bills`, or `the pack is not short`. A text names a column."""
    if not isinstance(about, str) and (claim := about.predicate):
        whose = " and ".join(map(say, subject))
        return f"{whose or f'the {claim.subject}'} is {'' if value else 'not '}{claim.word}"
    name = owned(about if isinstance(about, str) else about.name, subject, say)
    return f"{name} {'are' if type(value) is tuple else 'is'} {say(value)}"


def topic(
    about: ir.Definition | ir.State, subject: Sequence[Value], say: Callable[[Value], str] = words
) -> str:
    """What a `statement` answers: `the owner of entry 12`, or `whether the pack is short`."""
    if about.predicate:
        return f"whether {statement(about, subject, True, say)}"
    return owned(about.name, subject, say)


def entry_of(value: object) -> int | None:
    """The number of the entry that brought this record into the game."""
    number = value.get(ir.IDENTITY) if type(value) is dict else getattr(value, "entry_id", 0)
    return number or None


def fields_of(value: Printable) -> dict[str, Printable] | None:
    """Gives the fields of a record that are not blank. Anything else gives None."""
    if isinstance(value, Mapping):
        return {name: each for name, each in value.items() if name != ir.IDENTITY}
    if isinstance(value, tuple) and hasattr(value, "_fields"):
        pairs = zip(value._fields, value, strict=True)
        return {name.replace("_", " "): each for name, each in pairs if each and name != "entry_id"}
    return None


def field_words(name: str, value: Printable) -> str:
    """A field whose value does not speak for itself is named."""
    if value is True:
        return name
    return f"{name} {compact(value)}" if isinstance(value, int) else compact(value)


def owned(name: str, subject: Sequence[Value], say: Callable[[Value], str]) -> str:
    """Words an attribute, as in `the score of Bills`, or with no subject `the score`."""
    owners = " and ".join(map(say, subject))
    return f"the {name} of {owners}" if owners else f"the {name}"
