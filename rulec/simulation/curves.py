"""A sweep as line charts: how each statistic moves with the first named value."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from rulec.engine.display import compact
from rulec.simulation import formatting
from rulec.simulation.results import Figure, Sweep

TEMPLATES = Path(__file__).with_name("templates")
_MOST_LINES = 6
_COLOURS = "#2f74d0", "#d9681c", "#1d9a6c", "#b352b8", "#9c8410", "#d3455b"
_LEFT, _RIGHT, _TOP, _BOTTOM = 52, 388, 10, 170
"""Of the plot, in a picture of 400 by 210."""
_MOST_LABELS = 10


class Curve(NamedTuple):
    """`points` and `band` are SVG's lists of points. A dot has its place and its words."""

    label: str
    colour: str
    points: str
    band: str
    dots: Sequence[tuple[float, float, str]]


class LineChart(NamedTuple):
    """Each tick has its place and its label. `left_out` counts the lines that moved less."""

    title: str
    across: str
    curves: Sequence[Curve]
    x_ticks: Sequence[tuple[float, str]]
    y_ticks: Sequence[tuple[float, str]]
    left_out: int
    movement: float


def charts_of(sweep: Sweep) -> list[LineChart]:
    """Those that move most come first. A statistic that never moves has none."""
    names = dict.fromkeys(x.name for row in sweep.rows for x in row.statistics)
    charts = (_chart(sweep, each) for each in names if each not in sweep.unmoved)
    return sorted(charts, key=lambda each: -each.movement)


def _chart(sweep: Sweep, name: str) -> LineChart:
    across, *others = sweep.rows[0].values
    places = _places([*dict.fromkeys(row.values[across] for row in sweep.rows)])
    lines: dict[str, list[tuple[float, Figure]]] = {}
    for row in sweep.rows:
        statistic = next(each for each in row.statistics if each.name == name)
        for figure in statistic.rows:
            label = [figure.group or "", *(f"{x} {compact(row.values[x])}" for x in others)]
            place = places[row.values[across]]
            lines.setdefault(", ".join(filter(None, label)), []).append((place, figure))
    shown = sorted(lines, key=lambda each: -_movement(lines[each]))[:_MOST_LINES]
    ends = [x for each in shown for _, figure in lines[each] for x in _ends(figure)]
    ticks = [*_ticks(min(ends), max(ends))]

    def height(value: float) -> float:
        return round(_BOTTOM - (_BOTTOM - _TOP) * (value - ticks[0]) / (ticks[-1] - ticks[0]), 1)

    def curve(label: str, colour: str) -> Curve:
        line = sorted(lines[label], key=lambda each: each[0])
        dots = [(x, height(formatting.middle(y)), formatting.with_margin(y)) for x, y in line]
        low, high = ([f"{x},{height(_ends(y)[end])}" for x, y in line] for end in (0, -1))
        points = " ".join(f"{x},{y}" for x, y, _ in dots)
        return Curve(label, colour, points, " ".join([*low, *high[::-1]]), dots)

    scale, unit = (100, "%") if statistic.sort == "share" else (1, "")
    labelled = [*places.items()][:: math.ceil(len(places) / _MOST_LABELS)]
    return LineChart(
        name,
        across,
        [*map(curve, (each for each in lines if each in shown), _COLOURS)],
        [(place, compact(value)) for value, place in labelled],  # type: ignore[arg-type]
        [(height(each), f"{round(each * scale, 6):,g}{unit}") for each in ticks],
        len(lines) - len(shown),
        _movement(lines[shown[0]]),
    )


def _places(values: Sequence[object]) -> dict[object, float]:
    """Numbers lie to scale, and other values evenly."""
    numbers = [each for each in values if type(each) is int]
    at = numbers if len(numbers) == len(values) else [*range(len(values))]
    low, width = min(at), max(at) - min(at)
    shares = ((each - low) / width if width else 0.5 for each in at)
    return {x: round(_LEFT + (_RIGHT - _LEFT) * y, 1) for x, y in zip(values, shares, strict=True)}


def _ends(figure: Figure) -> Sequence[float]:
    return figure.interval or [formatting.middle(figure)]


def _movement(line: Sequence[tuple[float, Figure]]) -> float:
    """How far it moves, in widths of its own intervals."""
    middles = [formatting.middle(each) for _, each in line]
    width = max(_ends(each)[-1] - _ends(each)[0] for _, each in line)
    return (max(middles) - min(middles)) / (width or 1e-9)


def _ticks(low: float, high: float) -> Iterator[float]:
    step = formatting.round_step((high - low) / 4 or abs(high) / 4 or 1)
    first = math.floor(low / step)
    return (each * step for each in range(first, max(math.ceil(high / step), first + 1) + 1))
