"""Hypothesis strategies built from a ruleset's types, generators and players."""

from __future__ import annotations

import datetime
import itertools
from collections.abc import Iterator, Mapping, Sequence
from typing import TypeVar

from hypothesis import strategies as st

from rulec import ir
from rulec.checking.fuzzer import Plan, lacks_advice
from rulec.checking.hypothesis_backend import samples
from rulec.checking.one_game import play_whole_game
from rulec.codegen import Build
from rulec.compiler import Rules
from rulec.engine.autoplay import Lineup, generators_of, sides_of
from rulec.engine.codec import Json, is_blank
from rulec.games.game import Game

T = TypeVar("T")

_FUZZ_PERCENTS = (0, 0, 0, 2, 10, 40)
_ODD_TEXTS = ("", "0", "Zoë O'Neil Jr.", "A / B")
_FIRST_DAY, _DAYS = datetime.date(2020, 1, 1), 4_000
_LARGEST = 1_000


def whole_games(rules: Rules, *, generator: str | None = None) -> st.SearchStrategy[Game]:
    """A Hypothesis strategy of finished games, with made-up rulings where the rules ask.

    They come from all of the ruleset's generators, or from the one named ("" is the usual one).
    """
    names = generators_of(rules._ir) if generator is None else [generator]
    played = st.one_of(_plans(rules, names)).map(lambda plan: play_whole_game(rules, plan))
    return played.filter(lambda game: game.finished)


def series_of_plans(rules: Rules, seed: int) -> Iterator[Plan]:
    """An endless series in which the generators take turns."""
    rounds = st.tuples(*_plans(rules, generators_of(rules._ir)))
    return itertools.chain.from_iterable(samples(rounds, seed))


def styles_of(rules: Rules) -> list[str]:
    """The usual strategy, named "", and then the others."""
    inputs = rules._program(Build.CHECKING).machine.INPUTS
    chosen = [inputs[each.name] for each in rules._ir.inputs if each.manner == "chosen"]
    return sorted({"", *(name for each in chosen for name in each.advice)})


def _plans(rules: Rules, generators: Sequence[str]) -> list[st.SearchStrategy[Plan]]:
    ruleset, machine = rules._ir, rules._program(Build.CHECKING).machine
    styles = st.sampled_from(styles_of(rules))
    sides = sides_of(ruleset)
    strategies = st.one_of(
        [_dictionaries(dict.fromkeys(sides, each)) for each in (st.just(""), styles)]
    )
    values = _Values(ruleset)
    odd_values = _dictionaries(
        {
            each.name: st.lists(values.of_fields(free), min_size=4, max_size=16)
            for each in ruleset.inputs
            if (free := [p for p in each.event.parameters if p.options is None])
            and each.manner in ("observed", "chosen")
        }
    )
    must_fuzz = any(lacks_advice(each, machine) for each in ruleset.inputs)
    percents = [fuzz_percent for fuzz_percent in _FUZZ_PERCENTS if fuzz_percent or not must_fuzz]

    @st.composite
    def plans(draw: st.DrawFn, generator: str) -> Plan:
        seed, fuzz_percent = draw(st.integers(0, 999_999)), draw(st.sampled_from(percents))
        lineup = Lineup(draw(strategies), {}, generator)
        return Plan(seed, lineup, fuzz_percent, draw(odd_values) if fuzz_percent else {})

    return [plans(generator) for generator in generators]


class _Values:
    """Each type's values as JSON. Numbers and texts lean toward those that the rules name."""

    def __init__(self, ruleset: ir.Ruleset) -> None:
        self._ruleset = ruleset
        logic = ruleset.definitions, ruleset.inputs, ruleset.events, ruleset.procedures
        named = {
            value + step
            for node in ir.walk(logic)
            if isinstance(node, ir.Literal) and type(value := node.value) is int
            for step in (-1, 0, 1)
        }
        numbers = sorted({0, *(each for each in named if abs(each) <= _LARGEST)}, key=_nearness)
        self._numbers = st.integers(0, 6) | st.integers(-3, 30) | st.sampled_from(numbers)
        keys = [[ir.plain_value(row.cells[0]) for row in table.rows] for table in ruleset.tables]
        compared = [
            operand.value
            for node in ir.walk(logic)
            if isinstance(node, ir.Apply) and (node.type == ir.TRUTH or node.operation == "list")
            for operand in node.operands
            if isinstance(operand, ir.Literal)
        ]
        pools = (
            [text for text in dict.fromkeys(pool) if isinstance(text, str)]
            for pool in (_ODD_TEXTS, compared, list(itertools.chain(*keys)))
        )
        self._texts = st.one_of([st.sampled_from(pool) for pool in pools if pool])

    def of(self, type: ir.Type) -> st.SearchStrategy[Json]:
        match type.form:
            case "number":
                return self._numbers
            case "text":
                return self._texts
            case "truth":
                return st.booleans()
            case "date":
                days = st.integers(0, _DAYS).map(datetime.timedelta)
                return days.map(lambda each: (_FIRST_DAY + each).isoformat())
            case "kind":
                rows = self._ruleset.table[type.name].rows
                return st.sampled_from([ir.plain_value(row.cells[0]) for row in rows])
            case "record":
                fields = self._ruleset.record[type.name].fields
                return self.of_fields(fields).map(
                    lambda json: {
                        f.name: json[f.name] for f in fields if not is_blank(f.type, json[f.name])
                    }
                )
            case "list":
                return st.lists(self.of(type.item), max_size=3)
        return st.none() | self.of(type.item)

    def of_fields(
        self, fields: Sequence[ir.Variable | ir.Parameter]
    ) -> st.SearchStrategy[dict[str, Json]]:
        return _dictionaries({field.name: self.of(field.type) for field in fields})


def _dictionaries(parts: Mapping[str, st.SearchStrategy[T]]) -> st.SearchStrategy[dict[str, T]]:
    """`fixed_dictionaries` draws differently from one Hypothesis release to the next."""
    return st.tuples(*parts.values()).map(lambda values: dict(zip(parts, values, strict=True)))


def _nearness(number: int) -> tuple[int, int]:
    return abs(number), -number
