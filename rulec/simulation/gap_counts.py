"""Counts how often each gap in the rules asks the dealer."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from attrs import Factory, define

from rulec import ir
from rulec.simulation.batch import Column
from rulec.simulation.results import GapCount

Gap = tuple[str, str]
"""A definition's id, and the clause that asks."""


@define
class Gaps:
    questions: Counter[Gap] = Factory(Counter)
    games: Counter[Gap] = Factory(Counter)

    def add_game(self, asked: Sequence[Gap]) -> None:
        self.questions.update(asked)
        self.games.update(set(asked))

    def add(self, gap: Gap, column: Column) -> None:
        self.questions[gap] += column.histogram[1]
        self.games[gap] += column.games

    def merge(self, other: Gaps) -> None:
        self.questions += other.questions
        self.games += other.games

    def counts(self, ruleset: ir.Ruleset) -> list[GapCount]:
        """Gaps that never asked are listed too, and so are exceptions that clashed."""
        declared = [(definition.id, case.origin.clause) for definition, case, _ in ruleset.gaps]
        gaps = dict.fromkeys((*declared, *sorted(self.games)))
        return [GapCount(gap[1], gap[0], self.questions[gap], self.games[gap]) for gap in gaps]
