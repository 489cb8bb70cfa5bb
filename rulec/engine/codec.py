"""A rule's values between the machine, JSON and typed text.

What `encode` and `canonical` give is stored in game files, and so never changes.
"""

from __future__ import annotations

import datetime
import re
from collections.abc import Mapping, Sequence

from rulec import ir, runtime
from rulec.dates import read_date
from rulec.diagnostics import did_you_mean
from rulec.engine import display
from rulec.engine.display import entry_of
from rulec.english import listed
from rulec.runtime import Value
from rulec.serialise import Json, JsonObject
from rulec.syntax import as_typed

LONGEST_TEXT = 2_000
_LARGEST_CANONICAL = 5_000
"""Items. A list of lists of lists takes little memory, and would take for ever to write out."""
_STRAY_BYTE = re.compile(r"[\ud800-\udfff]")
_YES, _NO = ("yes", "y", "true", "x", "1"), ("no", "n", "false", "0")
_EMPTY: dict[str, Json] = {"number": 0, "text": "", "truth": False, "optional": None, "list": []}


class BadValue(ValueError):
    """Its text says what is wrong; whoever catches it knows the place."""


def is_blank(type: ir.Type, value: Json) -> bool:
    """Whether `value` is what an omitted field of this type holds."""
    return type.form in _EMPTY and value == _EMPTY[type.form]


def without_blanks(record: ir.Record, fields: Mapping[str, Json]) -> JsonObject:
    """Drops blank fields, and puts the rest in the record's order."""
    given = (each for each in record.fields if fields.get(each.name) is not None)
    return {f.name: fields[f.name] for f in given if not is_blank(f.type, fields[f.name])}


def blank(type: ir.Type, name: str) -> Json:
    if type.form not in _EMPTY:
        raise BadValue(f"The {name} is missing.")
    return [] if type.form == "list" else _EMPTY[type.form]


def in_range(slot: ir.Variable | ir.Parameter, value: Value) -> Value:
    if slot.range and isinstance(value, int) and value not in slot.range:
        raise BadValue(f"The {slot.name} must be {slot.range}, and this is {value}.")
    return value


def identity_only(value: Json) -> Json:
    """JSON in which an entered record is its id alone, so that it outlasts a correction."""
    if isinstance(value, list):
        return [identity_only(each) for each in value]
    if isinstance(value, dict):
        if ir.IDENTITY in value:
            return {ir.IDENTITY: value[ir.IDENTITY]}
        return {name: identity_only(each) for name, each in value.items()}
    return value


class Codec:
    def __init__(self, ruleset: ir.Ruleset, machine: type[runtime.Machine]) -> None:
        self._ruleset = ruleset
        self._makers = machine.RECORDS
        self._records = {maker: ruleset.record[name] for name, maker in self._makers.items()}
        self._spellings: dict[str, dict[str, str]] = {}

    def encode(self, type: ir.Type, value: Value) -> Json:
        """Blank fields are left out, so that a record still reads when an amendment adds one."""
        if not isinstance(value, tuple):
            return value.isoformat() if isinstance(value, datetime.date) else value
        type = type.present
        if type.form == "list":
            return [self.encode(type.item, each) for each in value]
        record = self._ruleset.record[type.name]
        pairs = zip(record.fields, value, strict=False)
        json = without_blanks(record, {f.name: self.encode(f.type, each) for f, each in pairs})
        # One that the rules made up has no entry, and is known by its fields.
        return {**json, ir.IDENTITY: entry_of(value)} if entry_of(value) else json

    def canonical(self, value: Value, with_identity: bool) -> Json:
        """A value of any type, for a game file to compare with years later.

        This is part of the file format, so it owes nothing to how rulec words values for people.
        """
        room = _LARGEST_CANONICAL

        def walk(value: Value) -> Json:
            nonlocal room
            if not isinstance(value, tuple):
                return value.isoformat() if isinstance(value, datetime.date) else value
            if record := self._records.get(type(value)):
                pairs = zip(record.fields, value, strict=False)
                json = {field.name: walk(each) for field, each in pairs if each}
                is_named = with_identity and record.has_identity
                return {**json, ir.IDENTITY: entry_of(value) or 0} if is_named else json
            items, room = value[:room], max(0, room - len(value))
            return [walk(each) for each in items]

        return walk(value)

    def decode(self, type: ir.Type, value: Json, entry_id: int = 0) -> Value:
        """Checks `value` too. A new record with an identity takes `entry_id` for it."""
        form = type.form
        match value:
            case _ if form == "optional":
                return None if value is None else self.decode(type.item, value, entry_id)
            case list() | tuple() if form == "list":
                return tuple(self.decode(type.item, each, entry_id) for each in value)
            case dict() if form == "record":
                record = self._ruleset.record[type.name]
                given = (
                    value[f.name] if f.name in value else f.default or blank(f.type, f.name)
                    for f in record.fields
                )
                pairs = zip(record.fields, given, strict=True)
                fields = [in_range(f, self.decode(f.type, each, entry_id)) for f, each in pairs]
                identity = [value.get(ir.IDENTITY, entry_id)] if record.has_identity else []
                if all(isinstance(each, int) for each in identity):
                    return self._makers[record.name](*fields, *identity)
            case str() if form == "kind":
                return self.value_of(type, value)
            case str() if form == "date":
                return _date(value)
            case str() if form == "text":
                if len(value) > LONGEST_TEXT:
                    raise BadValue(f"A text is over the limit of {LONGEST_TEXT:,} characters.")
                if _STRAY_BYTE.search(value):
                    raise BadValue(f"`{value[:60]}` holds bytes that are not UTF-8 text.")
                return value
            case bool():
                if form == "truth":
                    return value
            case int() if form == "number":
                if abs(value) <= runtime.LARGEST_NUMBER:
                    return value
                raise BadValue(f"A number is over the limit of {runtime.LARGEST_NUMBER:,}.")
        raise BadValue(f"`{str(value)[:60]}` is not {type.described}.")

    def read(self, type: ir.Type, text: str, name: str = "value") -> Json:
        """What someone typed or a cell holds, as JSON. ` / ` separates the items of a list."""
        text = text.strip()
        if not text:
            return blank(type.item if type.present.form == "list" != type.form else type, name)
        type, typed = type.present, as_typed(text).lower()
        match type.form:
            case "list":
                items = re.split(r"\s+/\s+" if type.item == ir.TEXT else "/", text)
                return [self.read(type.item, each, name) for each in items if each.strip()]
            case "text":
                return text
            case "kind":
                return self.value_of(type, text)
            case "date":
                return _date(typed).isoformat()
            case "number" if re.fullmatch(r"[-+]?[0-9]{1,18}", typed):
                return int(typed)
            case "truth" if typed in _YES + _NO:
                return typed in _YES
        wanted = "a whole number" if type == ir.NUMBER else type.described
        raise BadValue(f"`{text}` is not {wanted}.")

    def value_of(self, kind: ir.Type, text: str) -> str:
        """The value that `text` spells, by its name or one of its other names."""
        spellings = self.spellings(kind)
        for spelling in (text, as_typed(text).casefold(), runtime.plain(text)):
            if spelling in spellings:
                return spellings[spelling]
        values = list(dict.fromkeys(spellings.values()))
        hint = did_you_mean(text, values, f"It can be {listed(values, most=40)}.")
        raise BadValue(f"`{text[:60]}` is not {kind.described}. {hint}")

    def spellings(self, kind: ir.Type) -> dict[str, str]:
        if kind.name not in self._spellings:
            names = list(self._ruleset.table[kind.name].spellings())
            found: dict[str, str] = {}
            for spell in (str, str.casefold, runtime.plain):
                for text, value in names:
                    found.setdefault(spell(text), value)
            self._spellings[kind.name] = found
        return self._spellings[kind.name]

    def choose(self, type: ir.Type, value: Json, options: Sequence[Value] | None) -> Value:
        """The option that `value` stands for. With no options, any value of the type will do."""
        if options is None or type.core.form != "record":
            decoded = self.decode(type.present if options is None else type, value)
            if options is None or decoded in options:
                return decoded
        else:
            for option in options:
                if identity_only(self.encode(type, option)) == identity_only(value):
                    return option
        allowed = (
            f"It can be {display.choices(runtime.distinct(options))}."
            if options
            else "Nothing can be."
        )
        raise BadValue(f"`{display.brief(value)[:60]}` is not allowed here. {allowed}")

    def choose_several(
        self, parameter: ir.Parameter, value: Json, options: Sequence[Value], sizes: ir.Range
    ) -> tuple[Value, ...]:
        assert parameter.several
        given = [] if value is None else value if isinstance(value, list | tuple) else [value]
        if len(given) not in sizes:
            raise BadValue(f"The {parameter.name} must be {how_many(sizes)}, not {len(given)}.")
        chosen = tuple(self.choose(parameter.type.present.item, each, options) for each in given)
        for each in () if parameter.several.may_repeat else chosen:
            if chosen.count(each) > (count := options.count(each)):
                times = "once" if count == 1 else f"{count} times"
                raise BadValue(f"`{display.compact(each)}` can be taken only {times}.")
        return chosen


def how_many(sizes: ir.Range) -> str:
    """Words a count, as in `5 in number` or `at least 1 in number`."""
    low, high = sizes.low or None, sizes.high
    return f"{high if (low or 0) == high else ir.Range(low, high)} in number"


def _date(text: str) -> datetime.date:
    try:
        return read_date(text)
    except ValueError:
        raise BadValue(
            f"`{text[:60]}` is not a date. Write it like 2026-12-25 or 12/25/2026."
        ) from None
