"""Counts how often each gap in the rules asks the dealer."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import Any

from attrs import Factory, define

from rulec import ir

Gap = tuple[str, str]
"""A definition's id, and the clause that asks."""


@define
class Gaps:
    questions: Counter[Gap] = Factory(Counter)
    games: Counter[Gap] = Factory(Counter)

    def add_game(self, asked: Sequence[Gap]) -> None:
        self.questions.update(asked)
        self.games.update(set(asked))

    def merge(self, other: Gaps) -> None:
        self.questions += other.questions
        self.games += other.games

    def to_json(self, ruleset: ir.Ruleset) -> list[dict[str, Any]]:
        """Gaps that never asked are listed too, and so are exceptions that clashed."""
        return [
            {
                "clause": gap[1],
                "definition": gap[0],
                "questions": self.questions[gap],
                "games": self.games[gap],
            }
            for gap in dict.fromkeys((*gaps_of(ruleset), *sorted(self.games)))
        ]


def gaps_of(ruleset: ir.Ruleset) -> list[Gap]:
    return list(
        dict.fromkeys((definition.id, case.origin.clause) for definition, case, _ in ruleset.gaps)
    )
