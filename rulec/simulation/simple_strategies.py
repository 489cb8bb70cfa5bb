"""Looks for a thoughtless way to beat the usual strategy: one option, or a mix of a few."""

from __future__ import annotations

import itertools
import random
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Executor

from rulec import ir, runtime
from rulec.english import listed
from rulec.lowering import optimised
from rulec.parallel import Progress
from rulec.simulation.results import Matchup
from rulec.simulation.seeded_games import Series
from rulec.simulation.tournament import USUAL, Entrant, tournament_of

_MOST_OPTIONS = 40
_MIXES = 2, 3, 5, 8
_FINALISTS = 6
_SCREENING_SHARE = 5
"""The first round has so many times fewer games."""
_TURNS = 211
"""A mix is a cycle that is too long for any game to show."""


def simple_entrants(
    series: Series, games: int, executor: Executor | None = None, progress: Progress | None = None
) -> list[Entrant]:
    """The most promising few, picked on another seed, since screening flatters the lucky."""
    other = Series(series.rules, series.seed + 1, series.lineup, series.deck)

    def ranked(entrants: Sequence[Entrant]) -> list[Entrant]:
        count = max(1, games // _SCREENING_SHARE)
        matches = tournament_of(
            other, against_the_usual(entrants), count, executor, progress
        ).matches
        order = sorted(zip(entrants, matches, strict=True), key=lambda each: -lead_of(each[1]))
        return [entrant for entrant, _ in order]

    found: list[Entrant] = []
    for name, values in _choices(series.rules.ruleset).items():
        found += (_mix(name, [each]) for each in values)
        if len(values) > _MIXES[0]:
            # An opponent may see through one option, so each is judged where it is one of many.
            trials = {x: _mix(name, [*values, *[x] * (len(values) // 2)], x) for x in values}
            best = [each.name for each in ranked([*trials.values()])]
            found += (_mix(name, best[:size]) for size in _MIXES if size < len(values))
    return ranked(found)[:_FINALISTS] if found else []


def against_the_usual(entrants: Sequence[Entrant]) -> list[tuple[Entrant, Entrant]]:
    return [(each, Entrant(USUAL)) for each in entrants]


def lead_of(match: Matchup) -> float:
    return match.lead.share if match.lead else 0.5


def _mix(parameter: str, values: Sequence[str], name: str = "") -> Entrant:
    stream = random.Random(0).random
    turns = [*itertools.islice(_shuffled(stream, values), _TURNS if len(values) > 1 else 1)]
    words = f"{listed(values, most=len(values))} at random" if values[1:] else f"always {values[0]}"
    return Entrant(name or f"{parameter}: {words}", choices={parameter: turns})


def _shuffled(stream: runtime.Random, values: Sequence[str]) -> Iterator[str]:
    """Twice over at a time, so that each comes about equally often and none is sure to be next."""
    while True:
        yield from runtime.draw(stream, 2 * len(values), [*values, *values])


def _choices(ruleset: ir.Ruleset) -> Mapping[str, Sequence[str]]:
    """The values of each choice that has few, and that can be fixed by its name alone."""
    extents, found = optimised(ruleset).extents, dict[str, Sequence[str]]()
    for input in (each for each in ruleset.inputs if each.chooser):
        for each, extent in zip(input.event.parameters, extents.arguments[input.name], strict=True):
            type = each.type.present
            values = extent.listed(_MOST_OPTIONS) if type == ir.NUMBER else ruleset.values_of(type)
            if values and 1 < len(values) <= _MOST_OPTIONS and _stands_alone(ruleset, each):
                found[each.name] = [*map(runtime.show, values)]
    return found


def _stands_alone(ruleset: ir.Ruleset, choice: ir.Parameter) -> bool:
    """Nothing else goes by its name, and no later value of its entry depends on it."""
    for input in ruleset.inputs:
        for each in input.event.parameters:
            is_unlike = each.name == choice.name and (each.type != choice.type or not input.chooser)
            used = ir.free_variables((each.options, each.condition, each.several))
            if is_unlike or any(x.name == choice.name for x in used):
                return False
    return True
