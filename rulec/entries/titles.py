"""Finds the one value that a cell names, alone or in the title of a shop's item."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping

from rulec import ir
from rulec.compiler import CompiledRules
from rulec.engine.run import Run
from rulec.entries.completion import speller_of
from rulec.runtime import plain

_PARTS = re.compile(r" [-–—] |[:|(),\[\]]")
_MOST_WORDS = 40
_LONGEST_NAME = 5


def spellings_of(run: Run, input: ir.Input, parameter: ir.Parameter) -> dict[str, str]:
    """The value that each plain spelling stands for. Free text has none.

    A text that is taken `from` the names of some kinds can be spelt as those kinds are.
    """
    if parameter.type.present.form == "kind":
        return {plain(x): y for x, y in run.ruleset.table[parameter.type.present.name].spellings()}
    if parameter.type != ir.TEXT or parameter is not input.event.parameters[0]:
        return {}
    options = [str(each) for each in run.options(input.name, []) or ()]
    kinds = (each for each in run.ruleset.tables if each.is_kind)
    aliases = {plain(x): y for each in kinds for x, y in each.spellings() if y in options}
    return aliases | {plain(each): each for each in options}


def value_in(rules: CompiledRules, title: str, spellings: Mapping[str, str]) -> str | None:
    """A part of the title that is a whole name outranks a name of several words inside one."""
    if (speller := speller_of(rules)) is None:
        return None
    parts = dict.fromkeys(filter(None, [title, *map(str.strip, _PARTS.split(title))]))
    for names in ([*parts, *map(speller.respelled, parts)], _runs(title)):
        if meant := {spellings[each] for each in map(plain, names) if each in spellings}:
            break
    return meant.pop() if len(meant) == 1 else None


def _runs(title: str) -> Iterator[str]:
    words = title.split()[:_MOST_WORDS]
    for length in range(2, _LONGEST_NAME + 1):
        yield from (" ".join(words[x : x + length]) for x in range(len(words) - length + 1))
