"""The types of values."""

from __future__ import annotations

import re
from typing import Literal

from attrs import frozen

from rulec.ir.ids import plural

Form = Literal[
    "number", "text", "truth", "date", "nothing", "kind", "record", "list", "optional", "variable"
]
"""A variable stands only in the signature of an operation."""

_VOWEL_SOUND = re.compile(
    r"(?!uni[^mn]|u[st][aeiou]|eu|one\b)[aeiou]|hour|heir|hon[eo]|(?-i:[FHLMNRSX][A-Z]{1,2}\b)",
    re.I,
)


@frozen(cache_hash=True)
class Type:
    """`name` names a kind or a record; `inner` is what a list or an optional holds."""

    form: Form
    name: str = ""
    inner: Type | None = None

    @property
    def item(self) -> Type:
        assert self.inner is not None
        return self.inner

    @property
    def present(self) -> Type:
        """This type without `or nothing`."""
        return self.item if self.form == "optional" else self

    @property
    def core(self) -> Type:
        """What is left under every list and optional."""
        return self.inner.core if self.inner else self

    def __str__(self) -> str:
        """Part of the ids that game files store, and so as frozen as they are."""
        match self.form:
            case "list":
                return "empty list" if self.item == NOTHING else f"list of {plural(str(self.item))}"
            case "optional":
                return f"{self.item} or nothing"
            case "truth":
                return "yes or no"
        return self.name or self.form

    @property
    def described(self) -> str:
        return str(self) if self.form in ("text", "truth", "nothing") else indefinite(str(self))


NUMBER = Type("number")
TEXT = Type("text")
TRUTH = Type("truth")
DATE = Type("date")
NOTHING = Type("nothing")
ROW = Type("record", "row")
"""Of a sheet."""


def list_of(item: Type) -> Type:
    return Type("list", inner=item)


def optional(present: Type) -> Type:
    return present if present.form in ("optional", "nothing") else Type("optional", inner=present)


def common(one: Type, other: Type) -> Type:
    """A type that holds the values of two that can be compared."""
    if NOTHING in (one, other):
        return optional(other if one == NOTHING else one)
    if "optional" in (one.form, other.form):
        return optional(common(one.present, other.present))
    return list_of(common(one.item, other.item)) if one.form == "list" else one


def indefinite(noun: str) -> str:
    return f"an {noun}" if _VOWEL_SOUND.match(noun) else f"a {noun}"
