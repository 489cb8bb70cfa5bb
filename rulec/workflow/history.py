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
from rulec.parallel import Progress
from rulec.serialise import JsonObject
from rulec.storage.game_file import GameFile
from rulec.versions import Texts, assemble, each_version, fingerprint
from rulec.versions.diff import ClauseChange, clause_changes
from rulec.workflow.drafting.ruling_outcomes import open_situations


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


def revisions_of(rules: CompiledRules, progress: Progress) -> list[Revision]:
    """Lists each amendment, oldest first, with what it changed."""
    amendments, revisions = rules.ruleset.amendments, []
    pairs = itertools.pairwise(each_version(rules.texts))
    for amendment, (before, after) in zip(amendments, pairs, strict=True):
        changes = clause_changes(before, after)
        revisions.append(Revision(amendment, changes, fingerprint(after)))
        progress("Amendments", len(revisions), len(amendments))
    return revisions


def base_fingerprint(rules: CompiledRules) -> str:
    return fingerprint(assemble(Texts(rules.texts.base, common=rules.texts.common)))


def pending_rulings(rules: CompiledRules, games: Iterable[GameFile]) -> list[tuple[Path, Ruling]]:
    """The rulings that these games would still need under `rules`, less those on record."""
    return [(game.path, each.ruling) for game in games for each in open_situations(rules, game)]


def changes_between(before: CompiledRules, after: CompiledRules) -> list[ClauseChange]:
    """Prose is compared with its values filled in, so a new number shows wherever it is told."""
    versions = assemble(before.texts), assemble(after.texts)
    return clause_changes(*versions, prose_by_place(before), prose_by_place(after))
