"""Whether a draft lets a strategy that takes no thought beat the usual one."""

from __future__ import annotations

from collections.abc import Iterator

from rulec.compiler import CompiledRules
from rulec.diagnostics import RulecError
from rulec.engine.autoplay import sides_of
from rulec.parallel import Progress
from rulec.simulation import native
from rulec.simulation.formatting import estimate
from rulec.simulation.results import Share
from rulec.simulation.seeded_games import Series, game_length
from rulec.simulation.simple_strategies import against_the_usual, simple_entrants
from rulec.simulation.simulate import tallying
from rulec.simulation.tournament import Entrant, tournament_of
from rulec.telling.edits import edits_between, origin_of
from rulec.workflow.review.findings import Finding

_DOMINANT = 0.6
_WORK, _FEWEST_GAMES, _MOST_GAMES = 300_000, 200, 1_000


def dominance(before: CompiledRules, after: CompiledRules, tell: Progress) -> Iterator[Finding]:
    """It is a finding only if the same strategy did clearly worse before."""
    ruleset, series = after.ruleset, Series(after, 0)
    edits = edits_between(before.ruleset, ruleset)
    if not (edits and ruleset.outcome and before.ruleset.outcome and sides_of(ruleset)[1:]):
        return
    try:
        if not native.Module(series, tallying(ruleset)).can_run:
            return
        games = max(_FEWEST_GAMES, min(_MOST_GAMES, _WORK // game_length(series)))
        entrants = simple_entrants(series, games, None, tell)
        leads = [(_lead(after, each, games), each) for each in entrants]
    except RulecError:
        return  # The examination tells of a game that breaks down.
    strong = [(x, y) for x, y in leads if x and x.interval and x.interval[0] > _DOMINANT]
    for now, entrant in sorted(strong, key=lambda each: -each[0].share):
        was = _earlier_lead(before, entrant, games)
        if was is None or (was.interval or [1])[-1] < (now.interval or [0])[0]:
            what, _, how = entrant.name.partition(": ")
            text = (
                f"One simple strategy now dominates. A side whose {what} is {how} beats the usual "
                f"play in {estimate(now)} of the games that are decided."
                + (f" Before, it did in {estimate(was)}." if was else "")
            )
            origins = filter(None, map(origin_of, edits))
            clause = next((each.clause for each in origins), ruleset.outcome.origin.clause)
            mend = "If that is not meant, make the change smaller, or give that choice a drawback."
            yield Finding("dominant", clause, text, mend, stops=False, subject=what)
            return


def _lead(rules: CompiledRules, entrant: Entrant, games: int) -> Share | None:
    return tournament_of(Series(rules, 0), against_the_usual([entrant]), games).matches[0].lead


def _earlier_lead(before: CompiledRules, entrant: Entrant, games: int) -> Share | None:
    try:
        return _lead(before, entrant, games)
    except RulecError:
        return None  # The draft has added the option.
