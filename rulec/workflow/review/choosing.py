"""Picks the draft that a command means."""

from __future__ import annotations

from pathlib import Path

from rulec.compiler import CompiledRules
from rulec.diagnostics import (
    Diagnostic,
    RulecError,
    Source,
    problem,
)
from rulec.english import listed
from rulec.generated_folder import stale_files
from rulec.storage.ruling_record import read_record
from rulec.versions import Folder
from rulec.versions.editions import own_drafts
from rulec.workflow.drafting.notes import read_notes
from rulec.workflow.drafting.ruling_outcomes import lapsed
from rulec.workflow.drafting.skeleton import is_untouched
from rulec.workflow.folders import (
    generated_beside,
)


def chosen_draft(folder: Folder, name: str | None) -> Source | None:
    names = [Path(each.path).name for each in folder.drafts]
    if name is not None:
        wanted = Path(name).name
        places = [p for p, each in enumerate(names) if wanted in (each, Path(each).stem)]
        places = places or [
            p for p, each in enumerate(names) if wanted.casefold() in each.casefold()
        ]
        if len(places) != 1:
            hint = f"Its drafts are {listed(names, 'and')}." if names else "It has no draft."
            raise problem(f"`{name}` does not name one draft of {folder.path.name}.", hint=hint)
        return folder.drafts[places[0]]
    # After `amend --from` has found only one-offs, there is rightly nothing to adopt.
    is_settled = any(each.version == folder.versions[-1] for each in read_record(folder.path))
    if not (own := own_drafts(folder)) and (is_settled or not folder.is_locked):
        return None
    own = own or list(folder.drafts)
    drafts = [each for each in own if not (is_untouched(each.text) or _lapsed(each))] or own
    if not drafts and folder.unread:
        raise RulecError(*folder.unread)
    if not drafts:
        # An adoption that was cut off at its very end has only its machine left to write.
        generated = generated_beside(folder)
        if generated and stale_files([CompiledRules.of(folder)], generated):
            return None
        hint = f"Start one with `rulec amend {folder.path.name}`."
        raise problem(f"There is no draft to adopt after version {folder.versions[-1]}.", hint=hint)
    if len(drafts) > 1:
        hint = f"Name one with `--draft`: {listed(names)}."
        raise problem(f"{folder.path.name} has {len(names)} drafts.", hint=hint)
    return drafts[0]


def _lapsed(draft: Source) -> list[Diagnostic]:
    return lapsed(read_notes(Path(draft.path)).precedents)
