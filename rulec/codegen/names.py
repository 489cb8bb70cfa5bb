"""The one place where a rule's words become Python names, strings and comments."""

from __future__ import annotations

import builtins
import json
import keyword
import re
import unicodedata
from collections.abc import Hashable, Iterable

_LONGEST_NAME = 70
TAKEN = frozenset(
    (
        *keyword.kwlist,
        "cast",
        "floor",
        "rt",
        "self",
        "random",
        "datetime",
        "functools",
        "annotations",
    )
) | {"Final", "Iterator", "NamedTuple", "ClassVar", "claims", "key", "value"}
# A rule may call something `round` or `id`. Only the built-ins that generated code uses are kept.
TAKEN |= {"all", "any", "bool", "dict", "int", "len", "list", "max", "min", "sorted", "str", "sum"}
TAKEN |= {
    "tuple",
    "object",
    "super",
    "l",
    "O",
    "I",
    *(name for name in dir(builtins) if name[0].isupper()),
}


class Namespace:
    """Gives each thing a safe name of its own, so that `Off-Man` and `Off Man` stay apart."""

    def __init__(self, taken: Iterable[str] = TAKEN) -> None:
        self.taken = set(taken)
        self._names: dict[Hashable, str] = {}
        self._counts: dict[str, int] = {}

    def __getitem__(self, thing: Hashable) -> str:
        return self._names[thing]

    def __contains__(self, thing: Hashable) -> bool:
        return thing in self._names

    def name(self, thing: Hashable, wanted: str) -> str:
        if thing not in self._names:
            self._names[thing] = self.fresh(wanted)
        return self._names[thing]

    def fresh(self, wanted: str) -> str:
        name, count = wanted, self._counts.get(wanted, 1)
        while name in self.taken:
            count += 1
            name = f"{wanted}_" if count == 2 and keyword.iskeyword(wanted) else f"{wanted}_{count}"
        self.taken.add(name)
        self._counts[wanted] = count
        return name


def snake(words: str) -> str:
    letters = (
        unicodedata.normalize("NFKD", words.replace("'", "")).encode("ascii", "ignore").decode()
    )
    parts = [
        part for part in re.findall("[a-z0-9]+", letters.lower()) if part not in ("the", "a", "an")
    ]
    name = "_".join(parts)[:_LONGEST_NAME].rstrip("_")
    return name if name[:1].isalpha() else f"n{name}"


def camel(words: str) -> str:
    return "".join(part.capitalize() for part in snake(words).split("_"))


def string(text: str) -> str:
    quoted = json.dumps(text, ensure_ascii=False)
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in quoted)


def comment(text: str, width: int = 94) -> str:
    line = " ".join("".join(each if each.isprintable() else " " for each in text).split())
    return "# " + (line if len(line) <= width else line[: width - 1].rstrip() + "…")


def tuple_of(items: Iterable[str]) -> str:
    items = list(items)
    return f"({items[0]},)" if len(items) == 1 else f"({', '.join(items)})"
