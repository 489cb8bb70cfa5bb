"""What a few typed letters can stand for."""

from __future__ import annotations

import difflib
import functools
from collections.abc import Iterator, Mapping, Sequence

from rulec import ir
from rulec.engine.codec import Codec
from rulec.engine.display import words as in_words
from rulec.english import number_named
from rulec.entries.completion import kinds_read_as, names_in
from rulec.runtime import Value, plain

_FEWEST_RANKS = 3
_NEARLY = 0.9


class Vocabulary:
    """Each tier maps spellings to labels. A prefix is looked for in the earlier tiers first."""

    def __init__(self, *tiers: Mapping[str, str]) -> None:
        self._tiers = tiers

    @property
    def labels(self) -> list[str]:
        return list(dict.fromkeys(label for tier in self._tiers for label in tier.values()))

    def favouring(self, labels: Sequence[str]) -> Vocabulary:
        return Vocabulary({label: label for label in labels}, *self._tiers)

    def spelled(self, text: str) -> str | None:
        """The label that `text` spells in full."""
        for spell in (str.casefold,) if _is_number(text) else (str.casefold, plain):
            wanted = spell(text)
            for tier in self._tiers:
                for spelling, label in tier.items():
                    if wanted and spell(spelling) == wanted:
                        return label
        return None

    def meanings(self, text: str) -> list[str]:
        """Finds one label if `text` is clear, several if it is not, and none if it is unknown."""
        if (label := self.spelled(text)) is not None:
            return [label]
        if typed := _words(text):
            for fits in (_begins, _begins_inside, _abbreviates):
                for tier in self._tiers:
                    found = [
                        label
                        for spelling, label in tier.items()
                        if not _is_number(spelling) and fits(typed, _words(spelling))
                    ]
                    if found:
                        return list(dict.fromkeys(found))
        return []

    def near(self, text: str) -> str | None:
        """The label that `text` all but spells."""
        spellings = {plain(x): label for tier in self._tiers for x, label in tier.items()}
        found = difflib.get_close_matches(plain(text), spellings, 1, _NEARLY)
        return spellings[found[0]] if found else None

    def shortest(self, label: str) -> str:
        """The fewest first letters that are clear."""
        starts = (label[:length].lower() for length in range(1, len(label)))
        return next((start for start in starts if self.meanings(start) == [label]), label.lower())


def of_options(codec: Codec, type: ir.Type, options: Sequence[Value]) -> Vocabulary:
    """The options by their words, and then by the other names that their kind gives them."""
    labels = {in_words(each): in_words(each) for each in options}
    aliases = codec.spellings(type.present) if type.present.form == "kind" else {}
    figures = {str(number): x for x in labels if (number := number_named(x)) is not None}
    if type.present == ir.NUMBER and [*options] == [*range(1, 101)]:
        # Percentile dice show two digits, and 00 is a hundred.
        figures = {f"{number % 100:02}": str(number) for number in range(1, 101)}
    return Vocabulary({**figures, **labels, **{a: x for a, x in aliases.items() if x in labels}})


def of_texts(ruleset: ir.Ruleset, codec: Codec) -> Vocabulary:
    """The texts that mean something to the rules: those they `read as` a kind, or look up."""
    tables = [codec.spellings(kind) for kind in kinds_read_as(ruleset)]
    known: dict[str, str] = {}
    shared: dict[str, str] = {}
    for text, label in (each for table in tables for each in table.items()):
        # A spelling that two kinds share stays as it is, so each rule reads it as its own kind.
        is_shared = len({each[plain(text)] for each in tables if plain(text) in each}) > 1
        known[text] = shared.setdefault(plain(text), text) if is_shared else label
    return Vocabulary(known, {name: name for name in sorted(names_in(ruleset))})


def all_values(ruleset: ir.Ruleset, type: ir.Type) -> Sequence[Value] | None:
    """Every value of a kind or a yes or no, and None for any other type."""
    return (True, False) if type.present == ir.TRUTH else ruleset.values_of(type.present) or None


def is_numbered(ruleset: ir.Ruleset, type: ir.Type, labels: Sequence[str]) -> bool:
    """Whether options can be typed by their places, which is not so of ranks such as `four`."""
    ranks = [x for x in ruleset.values_of(type.present) if number_named(str(x)) is not None]
    return not any(map(_is_number, labels)) and len(ranks) < _FEWEST_RANKS


def _is_number(text: str) -> bool:
    return text.lstrip("+-").isdecimal()


@functools.lru_cache(maxsize=4096)
def _words(text: str) -> tuple[str, ...]:
    return tuple(filter(None, map(plain, text.replace("-", " ").split())))


def _begins(typed: Sequence[str], words: Sequence[str]) -> bool:
    if len(typed) == 1:
        return "".join(words).startswith(typed[0])
    return len(typed) <= len(words) and all(map(str.startswith, words, typed))


def _begins_inside(typed: Sequence[str], words: Sequence[str]) -> bool:
    return any(_begins(typed, rest) for rest in _tails(words))


def _abbreviates(typed: Sequence[str], words: Sequence[str]) -> bool:
    return len(words) > 1 and list(typed) == ["".join(word[0] for word in words)]


def _tails(words: Sequence[str]) -> Iterator[Sequence[str]]:
    return (words[start:] for start in range(1, len(words)))
