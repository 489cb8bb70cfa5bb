"""Plays a version with some of its named values changed, and writes no draft."""

from __future__ import annotations

import itertools
import math
import re
from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from pathlib import Path

from attrs import evolve

from rulec import ir
from rulec.compiler import CompiledRules
from rulec.diagnostics import RulecError, RulesError, problem
from rulec.parallel import Progress, in_order
from rulec.serialise import Json
from rulec.simulation import native
from rulec.simulation.results import Sweep, SweepRow
from rulec.simulation.seeded_games import Series, game_length
from rulec.simulation.simulate import simulations_of, tallying
from rulec.versions import Texts, assemble
from rulec.versions.assembly import as_amendment
from rulec.versions.labels import bare
from rulec.versions.members import written
from rulec.workflow.drafting.edits import literal_in, named_values, set_value

MOST_ROWS = 400
_RANGE = re.compile(
    r"([-+]?[0-9]{1,18})\s*(?:\.{2,3}|…)\s*([-+]?[0-9]{1,18})(?:\s+by\s+([0-9]{1,18}))?"
)

Settings = Mapping[str, str]
"""A value as it was typed, by the name that was typed."""


def with_values(rules: CompiledRules, settings: Settings) -> CompiledRules:
    return _compiled(_texts(rules, [settings])[0], rules.folder, settings) if settings else rules


def values_in(typed: str) -> list[str]:
    """Reads `1..10`, `10..50 by 5` or `1,4,9`, and lists of those."""
    values: list[str] = []
    for part in filter(None, map(str.strip, re.split("[,;]", typed))):
        if found := _RANGE.fullmatch(part):
            first, last, step = int(found[1]), int(found[2]), int(found[3] or 1)
            if not step or abs(last - first) // step >= MOST_ROWS:
                hint = (
                    f"Take larger steps, as in `{first}..{last} by {abs(last - first) // 10 or 1}`."
                )
                raise problem(
                    f"`{part}` has over {MOST_ROWS} values, which is the limit.", hint=hint
                )
            way = 1 if first <= last else -1
            values += map(str, range(first, last + way, step * way))
        elif re.fullmatch(r"0[0-9]{2}", part) and values:
            raise problem(
                f"`{typed}` could be one number or several.", hint="Write 1000 for 1,000."
            )
        else:
            values.append(part)
    if not values:
        raise problem("There are no values to try.", hint="Give some, as in `1..10` or `1,4,9`.")
    return [*dict.fromkeys(values)]


def sweep_of(
    series: Series,
    values: Mapping[str, Sequence[str]],
    games: int,
    executor: Executor | None,
    progress: Progress | None = None,
) -> Sweep:
    """Plays the same games for each combination of the `values`."""
    rules, ruleset = series.rules, series.rules.ruleset
    if not ruleset.statistics:
        hint = "Declare a `statistic` or an `outcome` in the rules."
        raise problem(f"{rules.name} counts nothing, so a sweep has nothing to show.", hint=hint)
    if math.prod(map(len, values.values())) > MOST_ROWS:
        raise problem(f"That makes over {MOST_ROWS} combinations, which is the limit.")
    rows = [dict(zip(values, each, strict=True)) for each in itertools.product(*values.values())]
    texts = _texts(rules, rows)
    calls = ((series, *each) for each in zip(texts, rows, strict=True))
    lengths = []
    for length in in_order(executor, _prepared, calls):
        lengths.append(length)
        if progress:
            progress("Compiling", len(lengths), len(rows))
    varied = [evolve(series, rules=CompiledRules(each, rules.folder)) for each in texts]
    results = simulations_of(varied, lengths, games, executor, progress)
    found = [
        SweepRow({x: _value(each.rules.ruleset, x, y) for x, y in row.items()}, result.statistics)
        for row, each, result in zip(rows, varied, results, strict=True)
    ]
    return Sweep(ruleset.name, ruleset.version, ruleset.fingerprint, series.seed, games, found)


def _texts(rules: CompiledRules, rows: Sequence[Settings]) -> list[Texts]:
    version = assemble(rules.texts)
    if len({bare(each) for each in rows[0]}) < len(rows[0]):
        raise problem("One named value is set twice.")

    def is_as_now(name: str, change: str) -> bool:
        value = literal_in(named_values(version)[bare(name)].node)
        return value is not None and change.endswith(f" is {written(value)}")

    def texts_for(row: Settings) -> Texts:
        changes = ((name, set_value(version, name, value)) for name, value in row.items())
        lines = "\n".join(change for name, change in changes if not is_as_now(name, change))
        heading = 'draft amendment "Other values"'
        return rules.texts.plus(as_amendment(lines, heading, "--set")) if lines else rules.texts

    return [*map(texts_for, rows)]


def _compiled(texts: Texts, folder: Path | None, settings: Settings) -> CompiledRules:
    try:
        return CompiledRules(texts, folder)
    except RulesError as error:
        raise _under(settings, error) from None


def _prepared(series: Series, texts: Texts, settings: Settings) -> int:
    """Compiles in a worker, for the cache, and gives the length of a game."""
    own = evolve(series, rules=_compiled(texts, series.rules.folder, settings))
    try:
        native.prepare(own, tallying(own.rules.ruleset))
        return game_length(own)
    except RulecError as error:
        raise _under(settings, error) from None


def _under(settings: Settings, error: RulecError) -> RulecError:
    first, *rest = error.diagnostics
    where = " and ".join(f"{name} is {value}" for name, value in settings.items())
    return type(error)(evolve(first, message=f"Where {where}: {first.message}"), *rest)


def _value(ruleset: ir.Ruleset, name: str, typed: str) -> Json:
    named = (x for x in ruleset.definitions if not x.parameters and bare(x.name) == bare(name))
    value = next((each.cases[0].result for each in named), None)
    return value.value if isinstance(value, ir.Literal) else typed
