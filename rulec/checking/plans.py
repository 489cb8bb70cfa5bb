"""Draws plans for made-up games from a ruleset's types, generators and strategies."""

from __future__ import annotations

import datetime
import itertools
import random
from collections.abc import Iterator, Sequence
from typing import TypeVar

from attrs import evolve

from rulec import ir, runtime
from rulec.checking.fuzzer import Plan
from rulec.codegen import Build
from rulec.compiler import CompiledRules
from rulec.engine.autoplay import Lineup, generators_of, lacks_advice, sides_of, strategies_of
from rulec.engine.codec import without_blanks
from rulec.engine.moments import Moment
from rulec.serialise import Json

T = TypeVar("T")

_FUZZ_PERCENTS = (0, 0, 0, 2, 10, 40)
_SEEDS = range(1_000_000)
_POOL_SIZES, _LIST_SIZES = range(4, 17), range(4)
_ODD_TEXTS = ("", "0", "Zoë O'Neil Jr.", "A / B")
_FIRST_DAY, _DAYS = datetime.date(2020, 1, 1), range(4_001)
_LARGEST = 1_000


def series_of_plans(
    rules: CompiledRules, seed: int, generator: str | None = None
) -> Iterator[Plan]:
    """An endless series, in which the generators take turns unless one is named."""
    planner = _Planner(rules, random.Random(f"plans {seed}").random)
    generators = generators_of(rules.ruleset) if generator is None else [generator]
    return map(planner.plan, itertools.cycle(generators))


def steered_plans(rules: CompiledRules, goal: Moment) -> Iterator[Plan]:
    """Gives an endless series of games that make for one moment."""
    return (evolve(each, goal=goal) for each in series_of_plans(rules, 0))


class _Planner:
    def __init__(self, rules: CompiledRules, stream: runtime.Random) -> None:
        self._ruleset = ruleset = rules.ruleset
        self._stream = stream
        machine = rules.loaded(Build.CHECKING).machine
        self._strategies = strategies_of(ruleset, machine)
        must_fuzz = any(lacks_advice(each, machine) for each in ruleset.inputs)
        self._percents = [each for each in _FUZZ_PERCENTS if each or not must_fuzz]
        self._numbers = range(7), range(-3, 31), _named_numbers(ruleset)
        self._texts = [pool for pool in (_ODD_TEXTS, *_named_texts(ruleset)) if pool]

    def plan(self, generator: str) -> Plan:
        seed, fuzz_percent = self._pick(_SEEDS), self._pick(self._percents)
        strategies = self._pick(([""], self._strategies))
        sides = {side: self._pick(strategies) for side in sides_of(self._ruleset)}
        odd_values = self._odd_values() if fuzz_percent else {}
        return Plan(seed, Lineup(sides, {}, generator), fuzz_percent, odd_values)

    def _odd_values(self) -> dict[str, list[dict[str, Json]]]:
        return {
            each.name: [self._fields(free) for _ in range(self._pick(_POOL_SIZES))]
            for each in self._ruleset.inputs
            if (free := [x for x in each.event.parameters if x.options is None])
            and each.manner in ("observed", "chosen")
        }

    def _fields(self, fields: Sequence[ir.Variable | ir.Parameter]) -> dict[str, Json]:
        values = ((field, self._value(field.type)) for field in fields)
        return {
            field.name: field.range.clamped(x) if field.range and isinstance(x, int) else x
            for field, x in values
        }

    def _value(self, type: ir.Type) -> Json:
        """A value of the type, as JSON. Numbers and texts lean toward those that the rules name."""
        match type.form:
            case "number":
                return self._pick(self._pick(self._numbers))
            case "text":
                return self._pick(self._pick(self._texts))
            case "truth":
                return self._pick((False, True))
            case "date":
                return (_FIRST_DAY + datetime.timedelta(self._pick(_DAYS))).isoformat()
            case "kind":
                return str(self._pick(self._ruleset.values_of(type)))
            case "record":
                record = self._ruleset.record[type.name]
                return without_blanks(record, self._fields(record.fields))
            case "list":
                return [self._value(type.item) for _ in range(self._pick(_LIST_SIZES))]
        return self._value(type.item) if self._pick((False, True)) else None

    def _pick(self, items: Sequence[T]) -> T:
        return runtime.pick(self._stream, items)


def _named_numbers(ruleset: ir.Ruleset) -> Sequence[int]:
    """The small numbers in the logic, each with its two neighbours."""
    literals = (each.value for each in ir.find(ruleset.logic, ir.Literal))
    near = {x + step for x in literals if type(x) is int for step in (-1, 0, 1)}
    return sorted({0, *(each for each in near if abs(each) <= _LARGEST)})


def _named_texts(ruleset: ir.Ruleset) -> Iterator[Sequence[str]]:
    """The texts that the logic compares with, and then those that name a table's row."""
    compared = [
        operand.value
        for node in ir.find(ruleset.logic, ir.Apply)
        if node.type == ir.TRUTH or node.operation is ir.Op.LIST
        for operand in node.operands
        if isinstance(operand, ir.Literal)
    ]
    keys = [key for table in ruleset.tables for key in table.values]
    for pool in (compared, keys):
        yield [each for each in dict.fromkeys(pool) if isinstance(each, str)]
