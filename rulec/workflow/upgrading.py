"""Brings a dealer's copy of a bundled ruleset up to its present edition, wholly or not at all."""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Executor
from pathlib import Path

from attrs import Factory, define, evolve

from rulec.compiler import CompiledRules
from rulec.diagnostics import Diagnostic, RulecError, Source, problem, warning
from rulec.files import blaming, commit, failed, replace_files, scratch_path
from rulec.generated_folder import build_folder
from rulec.parallel import Progress, in_order
from rulec.serialise import JsonObject
from rulec.syntax import parse
from rulec.versions import DRAFT, Folder, bundled_rulesets, read_folder
from rulec.versions.editions import Shipped
from rulec.versions.folders import PENDING_UPGRADE
from rulec.versions.lock import LOCK_FILE
from rulec.workflow import equivalence
from rulec.workflow.folders import (
    free_path,
    generated_beside,
    lock_of,
    locked_as_read,
    own_folder,
    reheaded,
)


@define
class Upgrade:
    """`new` is the folder as it would be. `files` has what is written, by its path there."""

    old: Folder
    new: Folder
    files: dict[str, str]
    kept: list[str]
    arrived: list[Source]
    rules: CompiledRules | None = None
    games: list[Path] = Factory(list)
    failures: list[Diagnostic] = Factory(list)
    notices: list[Diagnostic] = Factory(list)

    def to_json(self) -> JsonObject:
        rules = self.rules
        return {
            "ruleset": self.old.path.name,
            "version": self.new.versions[-1],
            "fingerprint": rules.ruleset.fingerprint if rules else None,
            "edition": rules.ruleset.edition if rules else None,
            "up_to_date": not self.files,
            "passed": not self.failures,
            "failures": [str(each) for each in self.failures],
            "files": list(self.files),
            "own_amendments": self.kept,
            "arrived": [each.path for each in self.arrived],
            "games": [str(each) for each in self.games],
            "notices": [str(each) for each in self.notices],
        }


def review(
    ruleset: str | os.PathLike[str],
    games: Iterable[Path],
    executor: Executor | None,
    progress: Progress,
) -> Upgrade:
    """Tests the upgrade, and changes nothing."""
    path = own_folder(ruleset)
    found = _planned(read_folder(path))
    old, new = found.old, found.new
    if not found.files:
        found.rules = CompiledRules.of(old)
        return found
    try:
        calls = ((old, new, version) for version in new.versions)
        for done, failures in enumerate(in_order(executor, equivalence.of_version, calls), 1):
            progress("Versions", done, len(new.versions))
            found.failures += failures
        found.rules = CompiledRules.of(new)
        if not found.failures:
            for game, difference in equivalence.on_saved_games(old, new, games, found.notices):
                found.games.append(game)
                found.failures += filter(None, [difference])
    except RulecError as error:
        found.failures += error.diagnostics
    if not found.failures:
        found.notices += _failing_drafts(new)
    return found


def upgrade(found: Upgrade) -> list[Path]:
    """Names the files written.

    They are first put in a hidden folder, and naming that folder is the upgrade. After a kill no
    command reads the ruleset until `finish` has moved the rest in.
    """
    path, rules = found.old.path, found.rules
    if found.failures or rules is None:
        raise RulecError(*found.failures)
    files = {name: text.encode() for name, text in found.files.items()}
    if found.old.is_locked:
        files[LOCK_FILE] = lock_of(found.new)
    with locked_as_read(found.old, "Nothing was changed. Run this again."):
        workshop = scratch_path(path)
        try:
            with blaming(path):
                replace_files({workshop / name: data for name, data in files.items()})
                commit(workshop, path / PENDING_UPGRADE)
        finally:
            shutil.rmtree(workshop, ignore_errors=True)
    return finish(path)


def finish(path: Path) -> list[Path]:
    """Moves a pending upgrade's files into their places, and rebuilds the machine."""
    pending, written = path / PENDING_UPGRADE, []
    for file in sorted(each for each in pending.rglob("*") if each.is_file()):
        (target := path / file.relative_to(pending)).parent.mkdir(exist_ok=True)
        commit(file, target)
        written.append(target)
    shutil.rmtree(pending)
    return [*written, *rebuild(read_folder(path))]


def rebuild(folder: Folder) -> list[Path]:
    """Writes the ruleset's machine if it is stale, as it is after an upgrade that stopped here."""
    if (generated := generated_beside(folder)) is None:
        return []
    try:
        return build_folder([CompiledRules.of(folder)], generated)
    except OSError as error:
        hint = "The rules play as they should. Mend the cause, and run `rulec upgrade` again."
        what = "The rules are up to date, but their machine was not written"
        raise failed(what, error, Path(error.filename or generated), hint) from None


def _planned(old: Folder) -> Upgrade:
    shipped = Shipped.of(_bundled(old))
    bundled = shipped.folder
    for source in old.base + old.common:
        if shipped.successor(source) is None:
            hint = "Put it back as it came, and make the change an amendment. Or keep this edition."
            message = "This file is not as it came with rulec, so an upgrade would lose changes."
            raise problem(message, place=source.path, hint=hint)

    def moved(source: Source) -> Source:
        return evolve(source, path=(old.path / bundled.relative(source)).as_posix())

    def reissued(source: Source) -> Source:
        return evolve(source, text=(shipped.successor(source) or source).text)

    own = [version for version, each in old.amendments if not shipped.successor(each)]
    adopted = [(version, reissued(each)) for version, each in old.amendments]
    drafts, arrived = [*map(reissued, old.drafts)], []
    titles = {_title(each) for each in (*old.texts(DRAFT).amendments, *old.drafts)}
    in_step = not own and old.versions == bundled.versions[: len(old.versions)]
    for version, source in (*bundled.amendments, *((DRAFT, each) for each in bundled.drafts)):
        # What an earlier edition had and this copy lacks, the dealer has taken out.
        was_shipped = shipped.was_in_an_earlier_edition(source)
        if (title := _title(source)) in titles or (version == DRAFT and was_shipped):
            continue
        if in_step := in_step and not was_shipped and version != DRAFT:
            adopted.append((version, new := moved(source)))
        elif version == DRAFT or own or not was_shipped:
            text = reheaded(source, "draft amendment")
            drafts.append(new := Source(free_path(old.path, DRAFT, title).as_posix(), text))
        else:
            continue
        arrived.append(new)
    folder = Folder(old.path, (*map(moved, bundled.base),), (*adopted,), (*drafts,), old.is_locked)
    same = {each.text: each for each in old.common}
    folder = evolve(folder, common=tuple(same.get(x.text) or moved(x) for x in bundled.common))
    before = old.texts(DRAFT).sources
    files = {folder.relative(x): x.text for x in folder.texts(DRAFT).sources if x not in before}
    return Upgrade(old, folder, files, own, arrived)


def _bundled(folder: Folder) -> Folder:
    """Finds the bundled ruleset by the name in the rules, since the folder may be renamed."""
    names = [x.name for source in folder.base for x in parse(source) if x.kind == "ruleset"]
    if not names or not (path := bundled_rulesets() / names[0]).is_dir():
        raise problem(
            "This ruleset does not come with rulec, so it has no editions.", place=str(folder.path)
        )
    return read_folder(path)


def _title(source: Source) -> str:
    """A draft that cannot be read has none."""
    try:
        return next((x.title for x in parse(source) if x.kind == "amendment"), "")
    except RulecError:
        return ""


def _failing_drafts(folder: Folder) -> Iterator[Diagnostic]:
    for draft in folder.drafts:
        failures: Sequence[Diagnostic]
        try:
            rules = CompiledRules(folder.texts().plus(draft), folder.path)
            failures = equivalence.new_failures(None, rules, games=0)
        except RulecError as error:
            failures = error.diagnostics
        if failures:
            message = f"This draft is kept, but it fails. {failures[0].message}"
            name = Path(draft.path).stem
            hint = f"`rulec adopt {folder.path.name} --draft {name} --preview` tells more."
            yield warning(message, place=draft.path, hint=hint)
