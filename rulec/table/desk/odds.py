"""The screen that shows how the odds move with one number of the rules."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from rulec.compiler import CompiledRules
from rulec.diagnostics import RulecError, problem
from rulec.parallel import Progress
from rulec.simulation.curves import charts_of
from rulec.simulation.seeded_games import Series
from rulec.table.desk.state import Visit
from rulec.table.forms import Context
from rulec.versions.labels import bare
from rulec.workflow.drafting.edits import literal_in, named_values
from rulec.workflow.sweeping import sweep_of, values_in

_GAMES = 2_000
_MOST_VALUES = 21


def screen(visit: Visit) -> Context:
    name = visit["name"]
    rule = named_values(visit.draft.version).get(bare(name))
    if not (value := rule and literal_in(rule.node)) or value.kind != "number":
        raise problem(f"These rules have no number called `{name}`.")
    now = int(value.words)
    typed = visit["values"].strip() or ", ".join(map(str, _around(now)))
    context = {"name": name, "now": now, "typed": typed, "games": _GAMES, "job": None, "wrong": ()}
    try:
        if len(values := values_in(typed)) > _MOST_VALUES:
            raise problem(f"Try at most {_MOST_VALUES} values at a time.")
    except RulecError as error:
        return context | {"wrong": error.diagnostics}
    rules = visit.draft.compiled()
    return context | {
        "job": visit.desk.jobs.of((rules.texts, name, values), _sweep, rules, name, values)
    }


def _around(number: int) -> Sequence[int]:
    """Up to three steps each way, and not through 0."""
    step = max(1, abs(number) // 5)
    values = range(number - 3 * step, number + 4 * step, step)
    return [each for each in values if each * number > 0 or (not number and each >= 0)]


def _sweep(
    tell: Progress, rules: CompiledRules, name: str, values: Sequence[str]
) -> Iterator[tuple[str, object]]:
    sweep = sweep_of(Series(rules, 0), {name: values}, _GAMES, None, tell)
    yield "unmoved", sweep.unmoved
    yield "charts", charts_of(sweep)
