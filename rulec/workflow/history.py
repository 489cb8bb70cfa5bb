"""A ruleset's versions, its drafts, and the rulings that are not yet in it."""

from __future__ import annotations

import itertools
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from rulec import ir
from rulec.compiler import CompiledRules
from rulec.engine.facts import Ruling
from rulec.engine.prose import prose_by_place
from rulec.serialise import JsonObject
from rulec.storage.game_file import GameFile
from rulec.versions import Texts, assemble, fingerprint
from rulec.versions.diff import ClauseChange, clause_changes
from rulec.workflow.rulings import open_situations


class Revision(NamedTuple):
    amendment: ir.Amendment
    changes: list[ClauseChange]
    fingerprint: str

    def to_json(self) -> JsonObject:
        amendment = self.amendment
        return {
            "version": amendment.version,
            "fingerprint": self.fingerprint,
            "title": amendment.title,
            "date": amendment.date,
            "under": amendment.under,
            "marks": list(amendment.marks),
            "reasons": list(amendment.reasons),
            "clauses": [each.to_json() for each in self.changes],
        }


def revisions_of(rules: CompiledRules) -> list[Revision]:
    """Each amendment, oldest first, with what it changed."""
    texts = rules.texts
    later = texts.amendments + texts.drafts
    adopted = len(texts.amendments)
    versions = [
        assemble(Texts(texts.base, later[: min(count, adopted)], later[adopted:count]))
        for count in range(len(later) + 1)
    ]
    changes = itertools.starmap(clause_changes, itertools.pairwise(versions))
    return list(map(Revision, rules.ruleset.amendments, changes, map(fingerprint, versions[1:])))


def base_fingerprint(rules: CompiledRules) -> str:
    return fingerprint(assemble(Texts(rules.texts.base)))


def pending_rulings(rules: CompiledRules, games: Iterable[GameFile]) -> list[tuple[Path, Ruling]]:
    """The rulings that these games would still need under `rules`, less those on record."""
    return [(game.path, each.ruling) for game in games for each in open_situations(rules, game)]


def changes_between(before: CompiledRules, after: CompiledRules) -> list[ClauseChange]:
    """Prose is compared with its values filled in, so a new number shows wherever it is told."""
    versions = assemble(before.texts), assemble(after.texts)
    return clause_changes(*versions, prose_by_place(before), prose_by_place(after))
