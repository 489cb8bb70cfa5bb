"""Hypothesis strategies built from a ruleset's types, generators and players."""

from __future__ import annotations

import datetime
import itertools
from collections.abc import Iterator, Mapping, Sequence
from typing import TypeVar

from hypothesis import strategies as st

from rulec import ir
from rulec.checking.fuzzer import Plan
from rulec.checking.hypothesis_backend import samples
from rulec.checking.one_game import play_whole_game
from rulec.codegen import Build
from rulec.compiler import CompiledRules
from rulec.engine.autoplay import Lineup, generators_of, lacks_advice, sides_of, strategies_of
from rulec.engine.codec import without_blanks
from rulec.games.game import RecordedGame
from rulec.serialise import Json

T = TypeVar("T")

_FUZZ_PERCENTS = (0, 0, 0, 2, 10, 40)
_ODD_TEXTS = ("", "0", "Zoë O'Neil Jr.", "A / B")
_FIRST_DAY, _DAYS = datetime.date(2020, 1, 1), 4_000
_LARGEST = 1_000


def finished_games(rules: CompiledRules, generator: str | None) -> st.SearchStrategy[RecordedGame]:
    names = generators_of(rules.ruleset) if generator is None else [generator]
    played = st.one_of(_plans(rules, names)).map(lambda plan: play_whole_game(rules, plan))
    return played.filter(lambda game: game.finished)


def series_of_plans(rules: CompiledRules, seed: int) -> Iterator[Plan]:
    """An endless series in which the generators take turns."""
    rounds = st.tuples(*_plans(rules, generators_of(rules.ruleset)))
    return itertools.chain.from_iterable(samples(rounds, seed))


def _plans(rules: CompiledRules, generators: Sequence[str]) -> list[st.SearchStrategy[Plan]]:
    ruleset, machine = rules.ruleset, rules.loaded(Build.CHECKING).machine
    styles = st.sampled_from(strategies_of(ruleset, machine))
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
        logic = ruleset.logic
        named = {
            value + step
            for node in ir.walk(logic)
            if isinstance(node, ir.Literal) and type(value := node.value) is int
            for step in (-1, 0, 1)
        }
        numbers = sorted({0, *(each for each in named if abs(each) <= _LARGEST)}, key=_nearness)
        self._numbers = st.integers(0, 6) | st.integers(-3, 30) | st.sampled_from(numbers)
        keys = [table.values for table in ruleset.tables]
        compared = [
            operand.value
            for node in ir.walk(logic)
            if isinstance(node, ir.Apply)
            and (node.type == ir.TRUTH or node.operation is ir.Op.LIST)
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
                return st.sampled_from([str(each) for each in self._ruleset.values_of(type)])
            case "record":
                record = self._ruleset.record[type.name]
                return self.of_fields(record.fields).map(lambda json: without_blanks(record, json))
            case "list":
                return st.lists(self.of(type.item), max_size=3)
        return st.none() | self.of(type.item)

    def of_fields(
        self, fields: Sequence[ir.Variable | ir.Parameter]
    ) -> st.SearchStrategy[dict[str, Json]]:
        return _dictionaries({field.name: self._of_field(field) for field in fields})

    def _of_field(self, field: ir.Variable | ir.Parameter) -> st.SearchStrategy[Json]:
        values, range = self.of(field.type), field.range
        return (
            values.map(lambda x: range.clamped(x) if isinstance(x, int) else x) if range else values
        )


def _dictionaries(parts: Mapping[str, st.SearchStrategy[T]]) -> st.SearchStrategy[dict[str, T]]:
    """`fixed_dictionaries` draws differently from one Hypothesis release to the next."""
    return st.tuples(*parts.values()).map(lambda values: dict(zip(parts, values, strict=True)))


def _nearness(number: int) -> tuple[int, int]:
    return abs(number), -number
