"""Joins words that a dealer has typed over a paragraph, as it reads, to the holes that it has."""

from __future__ import annotations

import difflib
import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from rulec.english import whole_number

_TOKEN = re.compile(r"\{[^{}]*\}|[-+−]?\d+(?:,\d{3})*(?!\w)|[\w'’-]+(?:\(s\))?|\S")


class Retyped(NamedTuple):
    """`written` has each hole again where its figure still stands, or a `number` was typed."""

    written: str
    numbers: dict[str, int]


def as_read(written: str, figures: Mapping[str, str]) -> str:
    """Fills in the holes of some prose. One that `figures` lacks shows what it names."""
    filled = re.sub(
        r"\{\{|\}\}|\{[^{}]*\}", lambda x: figures.get(x[0], x[0][1:-1] or x[0][0]), written
    )
    return re.sub(r"(?<![\d,])(1 \w+)\(s\)", r"\1", filled).replace("(s)", "s")


def retyped(written: str, figures: Mapping[str, str], typed: str) -> Retyped:
    """A number that is typed in a figure's place is given back, by the figure's hole."""
    old = [*_read_tokens(written, figures)]
    new = [*_TOKEN.finditer(typed)]
    matcher = difflib.SequenceMatcher(
        None, [_key(x) for x, _ in old], [_key(x[0]) for x in new], False
    )
    places: dict[int, list[re.Match[str]]] = {}
    numbers, sources = {}, [*_TOKEN.finditer(written)]
    for tag, a, b, c, d in matcher.get_opcodes():
        pairs = zip(old[a:b], new[c:d], strict=False)
        if tag == "replace":
            holes = [
                x
                for x in old[a:b]
                if sources[x[1]][0] in figures and whole_number(x[0]) is not None
            ]
            typed_over = [x for x in new[c:d] if whole_number(x[0]) is not None]
            is_plain = len(holes) == len(typed_over) and max(b - a, d - c) <= len(holes) + 2
            pairs = zip(*((holes, typed_over) if is_plain else ([], [])), strict=True)
        for (word, source), match in pairs if tag in ("equal", "replace") else ():
            places.setdefault(source, []).append(match)
            if tag == "replace" and (number := whole_number(match[0])) not in (
                None,
                whole_number(word),
            ):
                numbers[sources[source][0]] = number or 0
    for source, matches in reversed(places.items()):
        token, length = sources[source][0], sum(each == source for _, each in old)
        is_whole = (
            len(matches) == length and new.index(matches[-1]) - new.index(matches[0]) < length
        )
        if is_whole and (token in figures or token.endswith("(s)")):
            typed = typed[: matches[0].start()] + token + typed[matches[-1].end() :]
    return Retyped(typed, numbers)


def _read_tokens(written: str, figures: Mapping[str, str]) -> Iterator[tuple[str, int]]:
    """Yields each word as it reads, with the place of the written token that it comes from."""
    for place, token in enumerate(_TOKEN.findall(written)):
        yield from ((each, place) for each in _TOKEN.findall(figures.get(token, token)))


def _key(word: str) -> str:
    return word.removesuffix("(s)").removesuffix("s")
