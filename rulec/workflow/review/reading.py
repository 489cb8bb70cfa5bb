"""The quick part of a review: all that depends on a draft's very text."""

from __future__ import annotations

import datetime
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from attrs import Factory, define, evolve

from rulec.checking.counterexample import Failure
from rulec.checking.suite import check_rules
from rulec.compiler import CompiledRules
from rulec.diagnostics import CommandHint, Diagnostic, RulesError, Source, notice, warning
from rulec.engine.examples.running import untrue_illustrations
from rulec.engine.run import RulesFault
from rulec.telling.changes import summary
from rulec.versions import Folder, next_version
from rulec.versions.assembly import amendment_in, version_order
from rulec.versions.diff import ClauseChange
from rulec.workflow.drafting.example_updates import Mend, mends_of
from rulec.workflow.folders import condensed, free_path, reheaded
from rulec.workflow.history import changes_between
from rulec.workflow.passages.drafted_book import DraftedBook
from rulec.workflow.review import failures
from rulec.workflow.review.findings import Finding
from rulec.workflow.review.words import findings_on_figures, findings_on_words


@define
class DraftReading:
    """What a draft says. With no `draft`, the folder is read as it is.

    `before` is the adopted version, and `after` has the draft under its own name, so that a message
    points into the file that the dealer has. Each is None if it
    does not compile. `summary` tells the `changes` in a few sentences.
    """

    folder: Folder
    draft: Source | None
    before: CompiledRules | None = None
    after: CompiledRules | None = None
    changes: Sequence[ClauseChange] = ()
    summary: Sequence[str] = ()
    mends: Sequence[Mend] = ()
    findings: list[Finding] = Factory(list)
    failed_examples: Sequence[Diagnostic] = ()
    notices: list[Diagnostic] = Factory(list)

    @property
    def compiles(self) -> bool:
        return all(each.kind != "mistake" for each in self.findings)

    @property
    def version(self) -> str:
        """The number to be: the next, or a later one that the draft gives itself."""
        if self.draft is None:
            return self.folder.versions[-1]
        usual, own = next_version(self.folder.versions[-1]), amendment_in(self.draft).find("REF")
        is_later = own and (version_order(own.text) or ()) > (version_order(usual) or ())
        return own.text if own and is_later else usual

    def numbered(self) -> CompiledRules:
        """Compiles the version to be, with the draft under its number and today's date."""
        folder, draft, adopted = self.folder, self.draft, self.folder.texts()
        if draft is None:
            return CompiledRules.of(folder)
        text = reheaded(draft, f"amendment {self.version}", datetime.date.today())
        title = amendment_in(draft).one("STRING").text
        path = free_path(folder.path, self.version, title, Path(draft.path))
        amendments = *adopted.amendments, Source(path.as_posix(), text)
        return CompiledRules(evolve(adopted, amendments=amendments), folder.path)

    def fail(self, mistakes: Iterable[Diagnostic]) -> None:
        self.findings, self.failed_examples = [*map(failures.of_mistake, mistakes)], ()


def read_draft(folder: Folder, draft: Source | None) -> DraftReading:
    return read_compiled(compile_draft(folder, draft))


def compile_draft(folder: Folder, draft: Source | None) -> DraftReading:
    reading = DraftReading(folder, draft, notices=[*_left_aside(folder, draft)])
    try:
        before = reading.before = CompiledRules.of(folder)
        reading.after = before.plus(draft) if draft else before
        reading.notices += condensed(reading.after.warnings, folder)
    except RulesError as error:
        reading.fail(error.diagnostics)
    return reading


def read_compiled(reading: DraftReading) -> DraftReading:
    """Adds all that needs no made-up game."""
    before, after, draft = reading.before, reading.after, reading.draft
    if before is None or after is None:
        return reading
    try:
        failed = check_rules(after, games=0, seed=0).failed
        if draft:
            book = DraftedBook(before, after)
            reading.changes = changes_between(before, after)
            reading.summary = summary(before.ruleset, after.ruleset)
            reading.findings += (*findings_on_words(book), *findings_on_figures(book))

            reading.notices += _words_alone(reading.changes)
            reading.mends = mends_of(before, after)
            reading.findings += _lapsing(before, after, reading.mends)
        mends = [each for each in reading.mends if each.example.name in after.ruleset.example]
        reading.findings += failures.of_examples(before.ruleset, mends)
        if not mends:
            reading.findings += (failures.of_failure(after.ruleset, each) for each in failed)
        reading.failed_examples = _with_advice(failed if mends else [], before, reading)
    except (RulesError, RulesFault) as error:
        reading.fail(error.diagnostics)
    return reading


def _words_alone(changes: Sequence[ClauseChange]) -> Iterator[Diagnostic]:
    if changes and not any(rule.is_logic for each in changes for rule in each.logic):
        message = "This amendment changes only words: the game will be refereed as before."
        hint = "If the words promise points or a new result, the clause's logic must say so too."
        yield warning(message, hint=hint)


def _lapsing(
    before: CompiledRules, after: CompiledRules, mends: Sequence[Mend]
) -> Iterator[Finding]:
    untrue = untrue_illustrations(after)
    known = untrue_illustrations(before) if untrue else {}
    for each in (
        x for x in after.ruleset.illustrations if x.name in untrue and x.name not in known
    ):
        text = f"The book's worked example “{each.name}” is no longer true, and would be left out."
        can_be_told = any(x.example.name == each.name for x in mends)
        mend = "Bring it up to date." if can_be_told else ""
        yield Finding(
            "note", each.origin.clause, text, mend, False, is_of_older_examples=can_be_told
        )


def _left_aside(folder: Folder, draft: Source | None) -> Iterator[Diagnostic]:
    for other in folder.drafts:
        if other != draft:
            hint = CommandHint.of(
                f"Adopt it with `--draft {Path(other.path).stem}`, or delete it if unwanted.",
                "It is under Other drafts, beside the rulebook.",
            )
            yield notice("This stays a draft.", place=other.path, hint=hint)


def _with_advice(
    failed: Sequence[Failure], before: CompiledRules, reading: DraftReading
) -> list[Diagnostic]:
    """The last of the older examples says how to mend them all."""
    older = set(before.ruleset.example)
    older -= {rule.name for change in reading.changes for rule in change.logic}
    last = next((each for each in reversed(failed) if each.example in older), None)
    hint = last and (
        f'If the draft means to change this, add `replace example "{last.example}"`'
        " to it, or `replace in example` and the one line."
        f" `rulec amend {before.name} --examples` does that for changed figures."
    )
    return [evolve(x.diagnostic, hint=hint) if hint and x is last else x.diagnostic for x in failed]
