"""What joins a ruleset's logic to its English: phrases for its names, and ties for its passages."""

from __future__ import annotations

import re
import typing

from attrs import frozen

from rulec.ir.nodes import Expr, Local, Origin, Read, Use
from rulec.ir.traverse import walk

HOLE = re.compile(r"\{([^{}]*)\}")
VALUE = "value"
"""The hole of a phrase that takes what the name stands for."""


@frozen
class Name:
    """What a rule can name. An attribute is a definition, a state, a field or a column."""

    sort: typing.Literal["attribute", "type", "event", "procedure", "phase"]
    id: str


@frozen
class Companion:
    """A named value that only matters once a column holds a `value` that passes `condition`."""

    definition: str
    condition: Expr


@frozen
class Phrase:
    """Templates for one name. Each that is empty gives way to a plain default.

    `said` is a clause, `denial` its negation, and `noun` a noun phrase. A `qualifier` narrows the
    noun in its first hole, as in "{card} with {value}", or is an adverbial if there is no subject.
    `synonyms` are only matched against what a dealer types. With a `spot`, the phrase is for the
    branch of an event or a procedure that holds the statement with those opening words.
    """

    origin: Origin
    name: Name
    said: str = ""
    denial: str = ""
    noun: str = ""
    qualifier: str = ""
    unit: str = ""
    synonyms: tuple[str, ...] = ()
    spot: str = ""
    companion: Companion | None = None


@frozen
class Tie:
    """Some `words` of a clause's prose, which are true only while the logic of `name` stands.

    With a `condition`, they speak only of where that holds. If they `leave_open` a definition,
    they say that it asks the dealer. Of a claim, they say that it `holds`, or that it does not.
    """

    origin: Origin
    clause: str
    words: str
    name: Name
    condition: Expr | None
    leaves_open: bool
    holds: bool


def holes_in(statement: object) -> dict[str, Expr]:
    """What a branch's phrase can name: a local by its name, and another value by its type."""
    found: dict[str, Expr] = {}
    for value in (each for each in walk(statement) if isinstance(each, Local | Use | Read)):
        found.setdefault(value.name if isinstance(value, Local) else str(value.type.present), value)
    return found
