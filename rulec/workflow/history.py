"""A ruleset's versions, its drafts, and the rulings that are not yet in it."""

from __future__ import annotations

import itertools
from collections.abc import Iterable
from typing import Any, NamedTuple

from rulec import ir
from rulec.compiler import Rules
from rulec.engine.facts import Ruling
from rulec.games.game import Game
from rulec.games.replay import name_of
from rulec.versions import Texts, assemble
from rulec.versions.diff import ClauseChange, clause_changes
from rulec.workflow.drafting.context import situations_of


class Step(NamedTuple):
    amendment: ir.Amendment
    changes: list[ClauseChange]

    def to_json(self) -> dict[str, Any]:
        amendment = self.amendment
        return {
            "version": amendment.version,
            "title": amendment.title,
            "date": amendment.date,
            "under": amendment.under,
            "marks": list(amendment.marks),
            "reasons": list(amendment.reasons),
            "clauses": [each.to_json() for each in self.changes],
        }


class Pending(NamedTuple):
    game: str
    ruling: Ruling


def steps_of(rules: Rules) -> list[Step]:
    """Each amendment, oldest first, with what it changed."""
    texts = rules._texts
    later = texts.amendments + texts.drafts
    adopted = len(texts.amendments)
    versions = (
        assemble(Texts(texts.base, later[: min(count, adopted)], later[adopted:count]))
        for count in range(len(later) + 1)
    )
    changes = itertools.starmap(clause_changes, itertools.pairwise(versions))
    return list(map(Step, rules._ir.amendments, changes))


def pending_rulings(rules: Rules, games: Iterable[Game]) -> list[Pending]:
    """The rulings that these games would still need under `rules`."""
    return [Pending(name_of(g), each.ruling) for g in games for each in situations_of(g, rules)]
