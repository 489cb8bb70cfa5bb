"""How state and definitions are identified, and how a plural is read.

FROZEN. Rulings store these ids, game files hash them, and rule files rely on the plurals. Mending
the English here would orphan saved rulings: wording for people belongs in `types.indefinite`.
"""

from __future__ import annotations

from collections.abc import Sequence

GAME_OVER = "the end"
"""The phase of a finished game. No rule can name a phase so, since `the` is never in a name."""
PHASE = "the phase"
"""Stands for the current phase among the state that is read or written."""
IDENTITY = "#"
"""The field of an entered record that holds the id of the entry that brought it into the game."""


def attribute(name: str, owners: Sequence[str]) -> str:
    """Spells an id such as `lead of a side and a side`. `owners` are the names of types."""
    return f"{name} of {' and '.join(map(typed, owners))}" if owners else name


def predicate(subject: str, word: str) -> str:
    """`pack is short`, or with a `typed` subject `a card is junk`."""
    return f"{subject} is {word}"


def typed(type: str) -> str:
    if type in ("text", "yes or no", "nothing"):
        return type
    return f"an {type}" if type[0].lower() in "aeiou" else f"a {type}"


def synthetic(name: str) -> str:
    """Spells the id of something that the compiler adds.

    No id from a rule file starts with `the`.
    """
    return f"the {name}"


def plural(noun: str) -> str:
    if noun.endswith(("or nothing", "or no")) or noun.startswith("list of"):
        return f"({noun})"
    if noun.endswith(("s", "x", "ch", "sh")):
        return noun + "es"
    if noun.endswith("y") and noun[-2:-1] not in "aeiou":
        return noun[:-1] + "ies"
    return "dice" if noun == "die" else noun + "s"
