"""The records of a game file after its header, and their JSON."""

from __future__ import annotations

import functools
import re
from collections.abc import Mapping
from typing import TypeVar

import attrs
import cattrs
from attrs import evolve, frozen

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


Change = Enter | Correct | Remove | MakeRuling | Withdraw
Action = Change | Undo | Seats

_VERBS = "enter", "correct", "remove", "rule", "withdraw", "undo"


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
        case Seats():
            return {"seats": to_json(action)}


def action_of(record: Mapping[str, Json]) -> Action | None:
    """Reads a record's action. One that does not affect play has none.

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
            return structured(record["seats"], Seats) if "seats" in record else None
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
    is_told = fact.note and not fact.is_by_app
    return {verb: fields, "looked_up": list(looked_up)} if is_told else {verb: fields}


def _fact(record: Mapping[str, Json], verb: str) -> Fact:
    fact = structured(record[verb], Fact)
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
