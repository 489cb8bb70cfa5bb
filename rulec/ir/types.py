"""The types of values."""

from __future__ import annotations

from typing import Literal

from attrs import frozen

Form = Literal["number", "text", "truth", "date", "nothing", "kind", "record", "list", "optional"]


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


def list_of(item: Type) -> Type:
    return Type("list", inner=item)


def optional(present: Type) -> Type:
    return present if present.form in ("optional", "nothing") else Type("optional", inner=present)


def indefinite(noun: str) -> str:
    return f"an {noun}" if noun[0].lower() in "aeiou" else f"a {noun}"


def plural(noun: str) -> str:
    if noun.endswith(("or nothing", "or no")) or noun.startswith("list of"):
        return f"({noun})"
    if noun.endswith(("s", "x", "ch", "sh")):
        return noun + "es"
    if noun.endswith("y") and noun[-2:-1] not in "aeiou":
        return noun[:-1] + "ies"
    return "dice" if noun == "die" else noun + "s"
