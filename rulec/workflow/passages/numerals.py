"""The numbers that a text spells out, and those that some logic has."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from rulec import ir
from rulec.english import NUMBER_WORDS, singular

# A hole is skipped, and so is a number inside an id, a date or a version.
_NUMERAL = re.compile(
    rf"\{{[^{{}}]*\}}|(?:(?<=[\w,] )(?P<label>[A-Z]\w*) )?(?<![\w.$/:#-])(?<!\d,)"
    rf"(?P<number>[0-9]{{1,3}}(?:,[0-9]{{3}})+|[0-9]{{1,15}}|(?i:{'|'.join(NUMBER_WORDS[1:])}))"
    r"\b(?![./:-]\w)(?=\s*(?P<after>(?:[\w(){}]+ ?){0,3}))"
)


class Numeral(NamedTuple):
    """A `label` is a capitalised word before it, as in `Spin 2`. A few words come `after` it."""

    number: int
    start: int
    end: int
    is_figure: bool
    label: str
    after: str

    def replaced(self, text: str, words: str) -> str:
        return text[: self.start] + words + text[self.end :]

    def counts(self, nouns: Collection[str]) -> bool:
        """Whether it is an amount of one of these, as `3 more yards` is of `yards`."""
        words = re.sub(r"^(or (more|fewer|less) |more |fewer |extra )", "", self.after.casefold())
        first = words.replace("(s)", "").partition(" ")[0]
        return bool(first) and singular(first) in {singular(each.casefold()) for each in nouns}


def numerals_in(text: str) -> list[Numeral]:
    found = []
    for match in (each for each in _NUMERAL.finditer(text) if each["number"]):
        word, is_figure = match["number"], match["number"][0].isdigit()
        number = int(word.replace(",", "")) if is_figure else NUMBER_WORDS.index(word.casefold())
        found.append(
            Numeral(number, *match.span("number"), is_figure, match["label"] or "", match["after"])
        )
    return found


def numbers_in(ruleset: ir.Ruleset, logic: object) -> set[int]:
    """Gives, without their signs, all the numbers that are the same in every game."""
    values = (each for each in ir.walk(logic) if isinstance(each, ir.Expr))
    numbers = (ir.constant_number(ruleset, each) for each in values)
    return {abs(each) for each in numbers if each is not None}


def numbers_of_clause(ruleset: ir.Ruleset, clause: str) -> set[int]:
    found = numbers_in(ruleset, tuple(_logic_of(ruleset, clause)))
    found |= {len(each.rows) for each in ruleset.tables if each.origin.clause == clause}
    ranges = (
        x.range
        for x in ir.walk((ruleset.records, ruleset.states, ruleset.inputs))
        if isinstance(x, ir.Variable | ir.State | ir.Parameter)
    )
    return found | {abs(end) for each in ranges if each for end in (each.low, each.high) if end}


def _logic_of(ruleset: ir.Ruleset, clause: str) -> Iterator[object]:
    sorts = ir.Case, ir.Adjustment, ir.Handler, ir.Procedure, ir.Strategy, ir.State, ir.Table
    for node in ir.walk((ruleset.logic, ruleset.strategies, ruleset.states, ruleset.tables)):
        if isinstance(node, sorts) and node.origin.clause == clause:
            yield node
    yield from (
        (x.guard, x.event.parameters) for x in ruleset.inputs if x.event.origin.clause == clause
    )
