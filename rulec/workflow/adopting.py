"""Tests a draft and makes it the next version, wholly or not at all."""

from __future__ import annotations

import datetime
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

from attrs import Factory, define, evolve

from rulec.compiler import CompiledRules
from rulec.diagnostics import (
    CommandHint,
    Diagnostic,
    RulecError,
    RulesError,
    Source,
    notice,
    problem,
    warning,
)
from rulec.engine.examples.running import untrue_illustrations
from rulec.engine.run import RulesFault, fold
from rulec.english import listed
from rulec.files import commit, replace_file, staged, write_new
from rulec.games.outcome_diff import Differences, differences
from rulec.games.replay import saved_games
from rulec.generated_folder import generated_path, stale_files
from rulec.output_files import MACHINE
from rulec.serialise import JsonObject
from rulec.storage.ruling_record import read_record
from rulec.versions import Folder, Texts, next_version, read_folder
from rulec.versions.assembly import amendment_in, version_order
from rulec.versions.diff import ClauseChange
from rulec.versions.editions import own_drafts
from rulec.versions.lock import LOCK_FILE
from rulec.workflow.drafting.notes import forget_notes, read_notes
from rulec.workflow.drafting.skeleton import is_untouched
from rulec.workflow.folders import (
    condensed,
    free_path,
    generated_beside,
    lock_of,
    locked_as_read,
    own_folder,
    reheaded,
)
from rulec.workflow.history import changes_between
from rulec.workflow.rulings import lapsed

if TYPE_CHECKING:
    from rulec.checking.counterexample import Failure
    from rulec.checking.report import TestReport

NO_EXAMPLE = "no example"


@define
class Review:
    """What adopting would do. With no `draft`, the folder is tested, locked and built as it is.

    `rules` is the version to be, already numbered and dated; None if it does not compile.
    """

    folder: Folder
    draft: Source | None
    rules: CompiledRules | None = None
    tests: TestReport | None = None
    changes: list[ClauseChange] = Factory(list)
    games: dict[str, Differences] = Factory(dict)
    failures: list[Diagnostic] = Factory(list)
    notices: list[Diagnostic] = Factory(list)

    @property
    def passed(self) -> bool:
        return not self.failures

    def to_json(self) -> JsonObject:
        return {
            "ruleset": self.folder.path.name,
            "from": self.folder.versions[-1],
            "version": self.rules.version if self.rules else None,
            "fingerprint": self.rules.ruleset.fingerprint if self.rules else None,
            "draft": self.draft.path if self.draft else None,
            "passed": self.passed,
            "failures": [str(each) for each in self.failures],
            "tests": self.tests.to_json() if self.tests else None,
            "clauses": [each.to_json() for each in self.changes],
            "games": [{"game": name, **each.to_json()} for name, each in self.games.items()],
        }


def review(
    ruleset: str | os.PathLike[str],
    draft: str | None = None,
    games: Iterable[Path] | None = (),
    *,
    test_games: int | None = None,
    seed: int | None = None,
    proves: bool = True,
    progress: Callable[..., None] | None = None,
) -> Review:
    """Checks and tests a draft, and tries it on saved games. It changes nothing.

    With None for `games`, none is looked for.
    The usual seed is fixed, so that a draft that fails cannot pass by being tried again.
    """
    from rulec.checking.suite import check_rules
    from rulec.proof import wording
    from rulec.proof.drafts import new_mistakes

    folder = read_folder(own_folder(ruleset))
    found = Review(folder, chosen_draft(folder, draft))
    found.notices += _left_aside(folder, found.draft)
    found.failures += _lapsed(found.draft)
    try:
        before = CompiledRules.of(folder)
        tested = found.rules = before
        if found.draft:
            # Tested under its own name, so that a message points into the file that the dealer has.
            tested = before.plus(found.draft)
            found.rules = CompiledRules(_numbered(folder, found.draft, tested), folder.path)
            found.changes = changes_between(before, tested)
        found.notices += [*condensed(tested.warnings, folder), *_omissions(found.changes)]
        if found.draft and (untrue := untrue_illustrations(tested)):
            known = untrue_illustrations(before)
            found.notices += (each for name, each in untrue.items() if name not in known)
        if proves and (found.draft or not (folder.path / LOCK_FILE).exists()):
            mistakes = new_mistakes(before if found.draft else None, tested)
            found.notices += map(wording.warning, mistakes)
        if found.draft and games is not None:
            found.games = dict(replays(before, found.rules, games, found.notices))
        found.tests = check_rules(tested, test_games, seed or 0, progress)
        found.failures += [_with_advice(each, before, found) for each in found.tests.failed]
    except (RulesError, RulesFault) as error:
        found.failures += error.diagnostics
    return found


def replays(
    before: CompiledRules, after: CompiledRules, games: Iterable[Path], notices: list[Diagnostic]
) -> Iterator[tuple[str, Differences]]:
    for file in saved_games(before, games, notices):
        old, new = (fold(x, file.ledger.facts, file.ledger.rulings) for x in (before, after))
        if found := differences(old, new):
            # Nobody is owed anything for a game that `before` only might have been.
            found = differences(fold(file.compiled(), file.ledger.facts, file.ledger.rulings), new)
        yield str(file.path), found


def adopt(review: Review) -> list[Path]:
    """Makes a passed review the next version, and names the files written.

    The lock is replaced in one step, and that step is the adoption. Until then the amendment is
    a draft under whatever name and heading it has, so a kill at any moment leaves a sound folder.
    """
    folder, rules = review.folder, review.rules
    if (failures := review.failures or _lapsed(review.draft)) or rules is None:
        raise RulecError(*failures)
    hint = CommandHint.of(
        f"`rulec log {folder.path.name}` shows where it stands. Nothing was adopted now.",
        "Nothing was adopted now.",
    )
    with locked_as_read(folder, hint), ExitStack() as undo:
        new = rules.texts.amendments[-1:] if review.draft else ()
        lock = folder.path / LOCK_FILE
        outputs = {lock: lock_of(folder, new)}
        if generated := generated_beside(folder):
            if not generated.is_dir():
                generated.mkdir()
                undo.callback(generated.rmdir)
            MACHINE.check(machine := generated_path(rules, generated))
            outputs[machine] = rules.python_source().encode()
        ready = {}
        for path, data in outputs.items():
            ready[path] = staged(path, data)
            undo.callback(ready[path].unlink, missing_ok=True)
        if review.draft:
            if not folder.is_locked:
                # In an unlocked folder a numbered heading alone would make the draft a version.
                write_new(lock, lock_of(folder))
                undo.callback(lock.unlink)
            _number(Path(review.draft.path), new[0], undo)
        commit(ready.pop(lock), lock)
        undo.pop_all()
        for path, hidden in ready.items():
            commit(hidden, path)
    if review.draft:
        forget_notes(Path(review.draft.path))
    return [*(Path(each.path) for each in new), *outputs]


def _lapsed(draft: Source | None) -> list[Diagnostic]:
    return lapsed(read_notes(Path(draft.path)).precedents) if draft else []


def _number(draft: Path, amendment: Source, undo: ExitStack) -> None:
    written = draft.read_bytes()
    replace_file(draft, amendment.text.encode())
    undo.callback(replace_file, draft, written)
    commit(draft, numbered := Path(amendment.path))
    undo.callback(commit, numbered, draft)


def _numbered(folder: Folder, draft: Source, tested: CompiledRules) -> Texts:
    """The draft under today's date and the next number, or a later one that it gives itself."""
    node = amendment_in(draft)
    version, title = next_version(folder.versions[-1]), node.one("STRING")
    if (own := node.find("REF")) and (version_order(own.text) or ()) > (
        version_order(version) or ()
    ):
        version = own.text
    text = reheaded(draft, f"amendment {version}", datetime.date.today())
    path = free_path(folder.path, version, title.text, Path(draft.path))
    return Texts(folder.base, (*tested.texts.amendments, Source(path.as_posix(), text)))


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


def _left_aside(folder: Folder, draft: Source | None) -> Iterator[Diagnostic]:
    for other in folder.drafts:
        if other != draft:
            hint = CommandHint.of(
                f"Adopt it with `--draft {Path(other.path).stem}`, or delete it if unwanted.",
                "It is under Other drafts, beside the rulebook.",
            )
            yield notice("This stays a draft.", place=other.path, hint=hint)


def _omissions(changes: Sequence[ClauseChange]) -> Iterator[Diagnostic]:
    logic = [rule for change in changes for rule in change.logic if rule.after]
    if any(not each.is_check for each in logic):
        if not any(each.is_check for each in logic):
            hint = (
                "An example shows what is meant, and keeps later amendments from undoing it unseen."
            )
            yield warning("This amendment has no example.", hint=hint, code=NO_EXAMPLE)
        is_printed = any(each.sort in ("kind", "table") for each in logic)
        if not is_printed and not any(each.text_added or each.text_removed for each in changes):
            hint = "Add a line that starts with `>` under `amend clause`, so that the book says it."
            yield warning("This amendment changes no clause's text.", hint=hint)
    elif changes and not any(not rule.is_check for each in changes for rule in each.logic):
        message = "This amendment changes only words: the game will be refereed as before."
        hint = "If the words promise points or a new result, the clause's logic must say so too."
        yield warning(message, hint=hint)


def _with_advice(failure: Failure, before: CompiledRules, review: Review) -> Diagnostic:
    older = set(before.ruleset.example)
    older -= {rule.name for change in review.changes for rule in change.logic}
    if not review.draft or failure.example not in older:
        return failure.diagnostic
    hint = (
        f'If the draft means to change this, add `replace example "{failure.example}"`'
        " to it, or `replace in example` and the one line."
        f" `rulec amend {before.name} --examples` does that for changed figures."
    )
    return evolve(failure.diagnostic, hint=hint)
