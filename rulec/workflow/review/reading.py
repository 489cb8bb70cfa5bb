"""The quick half of a review: all that depends on a draft's very text."""

from __future__ import annotations

import datetime
from collections.abc import Iterator, Sequence
from pathlib import Path

from attrs import Factory, define, evolve

from rulec.checking.counterexample import Failure
from rulec.checking.suite import check_rules
from rulec.compiler import CompiledRules
from rulec.diagnostics import CommandHint, Diagnostic, RulesError, Source, notice, warning
from rulec.engine.examples.running import untrue_illustrations
from rulec.engine.run import RulesFault
from rulec.versions import Folder, Texts, next_version
from rulec.versions.assembly import amendment_in, version_order
from rulec.versions.diff import ClauseChange
from rulec.workflow.drafting.example_updates import Mend, mends_of
from rulec.workflow.folders import condensed, free_path, reheaded
from rulec.workflow.history import changes_between
from rulec.workflow.review.dated_text import Passage, dated_passages

NO_EXAMPLE = "no example"


@define
class DraftReading:
    """What a draft says. With no `draft`, the folder is read as it is.

    `before` is the adopted version, and `after` has the draft under its own name, so that a message
    points into the file that the dealer has. `numbered` is the version to be. Each is None if it
    does not compile.
    """

    folder: Folder
    draft: Source | None
    before: CompiledRules | None = None
    after: CompiledRules | None = None
    numbered: CompiledRules | None = None
    changes: Sequence[ClauseChange] = ()
    mends: Sequence[Mend] = ()
    passages: Sequence[Passage] = ()
    mistakes: Sequence[Diagnostic] = ()
    failed_examples: Sequence[Diagnostic] = ()
    notices: list[Diagnostic] = Factory(list)


def read_draft(folder: Folder, draft: Source | None) -> DraftReading:
    reading = DraftReading(folder, draft, notices=[*_left_aside(folder, draft)])
    try:
        before = reading.before = CompiledRules.of(folder)
        after = reading.after = reading.numbered = before.plus(draft) if draft else before
        reading.notices += condensed(after.warnings, folder)
        failed = check_rules(after, games=0, seed=0).failed
        if draft:
            reading.numbered = CompiledRules(_numbered(folder, draft, after), folder.path)
            reading.changes = changes_between(before, after)
            reading.notices += [*_omissions(reading.changes), *_newly_untrue(before, after)]
            reading.mends = mends_of(before, after) if failed else ()
        reading.failed_examples = [_with_advice(each, before, reading) for each in failed]
        if draft:
            overturned = [each.example.name for each in reading.mends]
            reading.passages = dated_passages(before, after, overturned)
    except (RulesError, RulesFault) as error:
        reading.mistakes, reading.failed_examples = error.diagnostics, ()
    return reading


def _newly_untrue(before: CompiledRules, after: CompiledRules) -> list[Diagnostic]:
    untrue = untrue_illustrations(after)
    known = untrue_illustrations(before) if untrue else {}
    return [each for name, each in untrue.items() if name not in known]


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


def _with_advice(failure: Failure, before: CompiledRules, reading: DraftReading) -> Diagnostic:
    older = set(before.ruleset.example)
    older -= {rule.name for change in reading.changes for rule in change.logic}
    if not reading.draft or failure.example not in older:
        return failure.diagnostic
    hint = (
        f'If the draft means to change this, add `replace example "{failure.example}"`'
        " to it, or `replace in example` and the one line."
        f" `rulec amend {before.name} --examples` does that for changed figures."
    )
    return evolve(failure.diagnostic, hint=hint)
