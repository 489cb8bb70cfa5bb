"""The loop that looks through made-up games, with a goal, a budget and a count of its tries."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Callable, Generator, Iterable, Iterator
from typing import Generic, NamedTuple, TypeVar

from attrs import define, frozen

from rulec.diagnostics import RulecError
from rulec.engine.run import Run
from rulec.simulation.seeded_games import Series, traced_game

T = TypeVar("T")


class Budget(NamedTuple):
    """Work is counted in entries, never in seconds, so that a seed gives one result everywhere."""

    games: float = math.inf
    work: float = math.inf
    fewest_games: int = 0
    """These are played however much work they take."""


UNLIMITED = Budget()


@frozen
class Played(Generic[T]):
    """What one game, or one batch of games, showed and cost."""

    result: T
    work: int = 0
    games: int = 1


@define
class GameSearch:
    """`games` counts all that it has tried, over every source."""

    is_done: Callable[[], object] = lambda: False
    games: int = 0

    def through(
        self,
        source: Iterable[Played[T]],
        budget: Budget = UNLIMITED,
        progress: Callable[[int, int], None] | None = None,
    ) -> Generator[T]:
        """Yields each result until the goal is met or the budget is spent.

        A lazy source plays no game beyond that. `progress` is told the games so far, and how many
        the budget is likely to allow.
        """
        games = work = 0
        pending = iter(source)
        try:
            while not self.is_done() and games < budget.games:
                if work >= budget.work and games >= budget.fewest_games:
                    return
                if (played := next(pending, None)) is None:
                    return
                games, work = games + played.games, work + played.work
                self.games += played.games
                if progress:
                    expected = min(budget.games, games * budget.work / (work or 1))
                    progress(games, int(max(games, expected)))
                yield played.result
        finally:
            if isinstance(pending, Generator):
                pending.close()

    def exhaust(self, source: Iterable[Played[T]], budget: Budget) -> None:
        """Plays games whose findings are noted as they are played."""
        for _ in self.through(source, budget):
            pass

    def watch(
        self,
        games: Iterable[tuple[Series, int]],
        watcher: Callable[[Series, int], Callable[[Run], None]],
        budget: Budget = UNLIMITED,
    ) -> None:
        """Traces each game of a series under the hook that `watcher` gives. One may break down."""

        def traced() -> Iterator[Played[None]]:
            for series, number in games:
                work = 0
                with contextlib.suppress(RulecError):
                    work = len(traced_game(series, number, watcher(series, number)).steps)
                yield Played(None, work)

        self.exhaust(traced(), budget)
