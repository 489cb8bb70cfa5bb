"""A simulation, a sweep or a tournament as one page of charts, with no script or other file."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import jinja2

from rulec.english import counted
from rulec.simulation import formatting
from rulec.simulation.curves import TEMPLATES, charts_of
from rulec.simulation.results import Distribution, Figure, Share, Simulation, Sweep, Tournament
from rulec.simulation.seeded_games import Series

_MOST_COLUMNS = 40


class Bar(NamedTuple):
    """Its ends and those of its interval are in hundredths of the chart's width."""

    label: str
    words: str
    extent: Sequence[float]
    interval: Sequence[float]


class ChartColumn(NamedTuple):
    label: str
    tip: str
    height: float
    has_median: bool


def simulation_page(series: Series, result: Simulation) -> str:
    grouped = [
        (each.name, _bars([(row.group or "", row) for row in sorted(each.rows, key=_rank)]))
        for each in result.statistics
        if each.is_grouped
    ]
    gaps = [
        (f"{gap.clause} the {gap.definition}", Share(None, 0, 0, gap.games / result.games, None))
        for gap in result.gaps
    ]
    return _page(
        "simulation.html",
        series,
        result,
        grouped=grouped,
        shares=_bars(result.ungrouped(Share)),
        numbers=[(name, row, _columns(row)) for name, row in result.ungrouped(Distribution)],
        gaps=_bars(gaps),
    )


def sweep_page(series: Series, result: Sweep) -> str:
    return _page("sweep.html", series, result, charts=charts_of(result))


def tournament_page(series: Series, result: Tournament) -> str:
    rivals = dict.fromkeys(each.against for each in result.matches)
    bars = {
        x: _bars([(y.strategy, y.payoff) for y in result.matches if y.against == x]) for x in rivals
    }
    return _page("tournament.html", series, result, rivals=bars)


def _page(name: str, series: Series, result: object, **context: object) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template(name).render(
        context,
        title=series.rules.ruleset.title,
        result=result,
        conditions=_conditions(series),
        figures=formatting,
        counted=counted,
    )


def _conditions(series: Series) -> list[str]:
    lineup = series.lineup
    return [
        *(f"{side or 'everyone'} plays {name}" for side, name in lineup.strategies.items()),
        *(
            f"{side or 'everyone'} takes {', '.join(values)} for the {what}"
            for (side, what), values in lineup.choices.items()
        ),
        *([f"generator {lineup.generator}"] if lineup.generator else []),
        *([f"dealt from {series.deck.name}"] if series.deck else []),
    ]


def _rank(row: Figure) -> float:
    return -formatting.middle(row)


def _bars(rows: Sequence[tuple[str, Figure]]) -> list[Bar]:
    ends = [end for _, row in rows for end in (formatting.middle(row), *(row.interval or ()))]
    low, high = min([0, *ends]), max([0, *ends])

    def across(values: Sequence[float]) -> list[float]:
        return sorted(round(100 * (each - low) / (high - low or 1), 2) for each in values)

    return [
        Bar(
            label,
            formatting.with_margin(row),
            across((0, formatting.middle(row))),
            across(row.interval or ()),
        )
        for label, row in rows
    ]


def _columns(row: Distribution) -> list[ChartColumn]:
    width = _whole_step((row.most - row.least + 1) / _MOST_COLUMNS)
    counts: Counter[int] = Counter()
    for value, times in row.histogram:
        counts[value // width] += times
    places, tallest = range(min(counts), max(counts) + 1), max(counts.values())
    labelled = _whole_step(len(places) / 8)
    return [
        ChartColumn(
            f"{place * width:,}" if place % labelled == 0 else "",
            f"{place * width:,}{f' to {(place + 1) * width - 1:,}' if width > 1 else ''}: "
            f"{formatting.amount(counts[place] / row.count, True)}",
            round(100 * counts[place] / tallest, 2),
            place == row.median // width,
        )
        for place in places
    ]


def _whole_step(least: float) -> int:
    return round(formatting.round_step(max(least, 1)))
