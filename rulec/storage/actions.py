"""The records of a game file after its header, and their JSON."""

from __future__ import annotations

import functools
import re
from collections.abc import Mapping
from typing import TypeVar

import attrs
import cattrs
from attrs import evolve, field, frozen

from rulec.engine.facts import Fact, Ruling
from rulec.serialise import Json, JsonObject, is_json, to_json

T = TypeVar("T")


@frozen
class Enter:
    """With `before`, the fact is inserted before the one of that id."""

    fact: Fact
    before: int | None = None


@frozen
class Correct:
    """Replaces the fact of the same id."""

    fact: Fact


@frozen
class Remove:
    """Removes a fact. One that `is_lapse` follows from the change before, and is undone too."""

    fact_id: int
    is_lapse: bool = False


@frozen
class MakeRuling:
    """Makes a ruling. One that `is_carried` gives an earlier one new grounds, like a lapse."""

    ruling: Ruling
    is_carried: bool = False


@frozen
class Withdraw:
    ruling_id: int


@frozen
class Undo:
    """Cancels the latest change that still counts."""


@frozen
class Seats:
    """`coached` gives the strategy of each side that the app plays. The usual one is ""."""

    coached: Mapping[str, str]
    own_dice: bool = False


@frozen
class Commit:
    """The secret that the game's draws are made from, in hexadecimal."""

    secret: str = field(validator=attrs.validators.matches_re("[0-9a-f]{64}"))


@frozen
class Seeded:
    """A seed has decided some of the chance. It made up the entries from `first` to `last`."""

    first: int = 0
    last: int = -1


@frozen
class Reveal:
    """Nothing was left to draw here, so the secret may be out."""


@frozen
class Draw:
    """One pick from one list. `slot` names the value of the entry that it gave."""

    slot: str
    label: str
    words: str
    options: list[str]
    picked: list[str]


@frozen
class Drawn:
    """The draws that made an entry, and what the rules then `said`. No undo takes it back."""

    entry: int
    draws: list[Draw]
    said: list[str]
    is_late: bool = False


@frozen
class StreamStart:
    """When the video begins, in ISO 8601 with its offset, or "" if that is not known."""

    time: str


Change = Enter | Correct | Remove | MakeRuling | Withdraw
Note = Seats | Commit | Seeded | Reveal | Drawn | StreamStart
"""What a game file keeps beside the play. No note affects a replay."""
Action = Change | Undo | Note

_VERBS = "enter", "correct", "remove", "rule", "withdraw", "undo"
_NOTES: dict[str, type[Note]] = {
    "seats": Seats,
    "commit": Commit,
    "seeded": Seeded,
    "reveal": Reveal,
    "drawn": Drawn,
    "stream": StreamStart,
}


def follows(change: Change) -> bool:
    """Whether it was made for the sake of the change before it."""
    return (isinstance(change, Remove) and change.is_lapse) or (
        isinstance(change, MakeRuling) and change.is_carried
    )


def record_of(action: Action) -> JsonObject:
    match action:
        case Enter(fact, before):
            return _fact_record("enter", fact) | ({} if before is None else {"before": before})
        case Correct(fact):
            return _fact_record("correct", fact)
        case Remove(id, is_lapse):
            return {"remove": id, "lapsed": True} if is_lapse else {"remove": id}
        case MakeRuling(ruling, is_carried):
            return {"rule": to_json(ruling), **({"carried": True} if is_carried else {})}
        case Withdraw(id):
            return {"withdraw": id}
        case Undo():
            return {"undo": True}
    return {key: to_json(action) for key, sort in _NOTES.items() if isinstance(action, sort)}


def action_of(record: Mapping[str, Json]) -> Action | None:
    """Reads a record's action. One of a sort that this rulec does not know has none.

    Raises `ValueError` if it makes no sense.
    """
    match [verb for verb in _VERBS if verb in record]:
        case ["enter"]:
            before = record.get("before")
            return Enter(_fact(record, "enter"), before if isinstance(before, int) else None)
        case ["correct"]:
            return Correct(_fact(record, "correct"))
        case ["remove"]:
            return Remove(structured(record["remove"], int), record.get("lapsed") is True)
        case ["rule"]:
            return MakeRuling(structured(record["rule"], Ruling), record.get("carried") is True)
        case ["withdraw"]:
            return Withdraw(structured(record["withdraw"], int))
        case ["undo"]:
            return Undo()
        case []:
            notes = (structured(record[x], sort) for x, sort in _NOTES.items() if x in record)
            return next(notes, None)
    raise ValueError("a line does two things")


def structured(json: Json, sort: type[T]) -> T:
    """Converts nothing and allows no unknown key. Raises `ValueError`."""
    try:
        return _converter().structure(json, sort)
    except (TypeError, KeyError, AttributeError, cattrs.ForbiddenExtraKeysError) as error:
        raise ValueError(f"a value is not understood: {error}") from None


def _fact_record(verb: str, fact: Fact) -> JsonObject:
    """What is new since rulec 1.0 stands beside the fact, where that release passes over it."""
    fields = {name: value for name, value in attrs.asdict(fact, recurse=False).items() if value}
    looked_up = fields.pop("looked_up", ())
    record: JsonObject = {verb: fields} | ({"time": fields.pop("time")} if fact.time else {})
    is_told = fact.note and not fact.is_by_app
    return record | {"looked_up": list(looked_up)} if is_told else record


def _fact(record: Mapping[str, Json], verb: str) -> Fact:
    fact = evolve(structured(record[verb], Fact), time=structured(record.get("time", ""), str))
    if not fact.note:
        return fact
    # rulec 1.0 kept only the note: `position and drafted by from players.csv; traded to from …`.
    found = re.findall(r"(?:^|; )([^;]+?) from ", fact.note)
    roles = record.get("looked_up", [x for each in found for x in re.split(", | and ", each)])
    return evolve(fact, looked_up=structured(roles, tuple[str, ...]))


@functools.cache
def _converter() -> cattrs.Converter:
    def exactly(value: object, sort: type) -> object:
        if type(value) is not sort:
            raise TypeError(f"{str(value)[:40]} has the wrong type")
        return value

    converter = cattrs.Converter(forbid_extra_keys=True, detailed_validation=False)
    converter.register_structure_hook_func(is_json, lambda value, _: value)
    for sort in (str, int, bool):
        converter.register_structure_hook(sort, exactly)
    return converter
