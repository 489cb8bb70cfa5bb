"""What joins a ruleset's logic to its English: phrases for its names, and ties for its passages."""

from __future__ import annotations

import re
import typing

from attrs import frozen

from rulec.ir.nodes import Expr, Origin

HOLE = re.compile(r"\{([^{}]*)\}")
VALUE = "value"
"""The hole of a phrase that takes what the name stands for."""


@frozen
class Name:
    """What a rule can name. An attribute is a definition, a state, a field or a column."""

    sort: typing.Literal["attribute", "type", "event", "procedure", "phase"]
    id: str


@frozen
class Phrase:
    """Templates for one name. Each that is empty gives way to a plain default.

    `said` is a clause, `denial` its negation, and `noun` a noun phrase. A `qualifier` narrows the
    noun in its first hole, as in "{card} with {value}", or is an adverbial if there is no subject.
    """

    origin: Origin
    name: Name
    said: str = ""
    denial: str = ""
    noun: str = ""
    qualifier: str = ""
    unit: str = ""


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
