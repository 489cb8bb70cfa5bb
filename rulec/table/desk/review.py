"""The page on which a dealer judges a draft, settles its findings and adopts it."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from attrs import evolve

from rulec.book.document import Section
from rulec.compiler import CompiledRules
from rulec.diagnostics import RulecError, problem
from rulec.engine import unparse
from rulec.parallel import Progress
from rulec.serialise import short_digest
from rulec.simulation import formatting
from rulec.table.desk.jobs import Job
from rulec.table.desk.precedents import games_key
from rulec.table.desk.state import Visit
from rulec.table.forms import Context
from rulec.versions import Texts, fingerprint
from rulec.workflow import adopting
from rulec.workflow.drafting import edits
from rulec.workflow.drafting.example_updates import all_changes, mends_of
from rulec.workflow.drafting.rewording import rewording
from rulec.workflow.passages.drafted_book import DraftedBook, Passage
from rulec.workflow.passages.retyping import retyped
from rulec.workflow.review import failures
from rulec.workflow.review.effects import DraftEffects, Effort, Tested, effects_of, tests_of
from rulec.workflow.review.findings import Finding
from rulec.workflow.review.verdict import Review


def screen(visit: Visit) -> Context:
    if visit.draft.source is None:
        return {}
    review, redline, job = _progress(visit)
    seal = _seal(visit) if review and review.may_be_adopted else ""
    return {
        "review": review,
        "redline": redline,
        "job": job,
        "seal": seal,
        "amount": formatting.amount,
    }


def confirm(visit: Visit) -> str:
    """Keeps one case as an example, just as it was shown."""
    case = next((x for x in _review(visit).cases if x.name == visit["case"] and x.wordings), None)
    if case is None:
        raise problem("That case is no longer open.")
    visit.draft.change(case.changes, "Keeping a case as an example", is_checked=False)
    visit.desk.reader.note_answer(())
    return ""


def resolve(visit: Visit) -> str:
    """Mends one finding as the page proposes or the dealer has typed, or else accepts it."""
    draft, verb = visit.draft, visit["verb"]
    finding = next((x for x in _review(visit).findings if x.key == visit["finding"]), None)
    if finding is None:
        raise problem("That finding is no longer open.")
    if verb == "reword" and finding.passage:
        _reword(visit, finding, finding.passage)
    elif verb == "update":
        mends = mends_of(visit.adopted, draft.compiled())
        older = [x for x in mends if not failures.is_the_drafts_own(visit.adopted.ruleset, x)]
        draft.change(all_changes(draft.version, older), "Bringing the older examples up to date")
    elif verb == "repeal" and finding.check:
        changes = edits.repeal_check(draft.version, finding.check)
        draft.change(changes, f"Repealing “{finding.check}”")
    elif not finding.can_be_accepted:
        raise problem("A failed test or a fault cannot be accepted.", hint="Mend the rule.")
    else:
        others = [each for each in draft.notes.upheld if each != finding.key]
        draft.notes.upheld = others if verb == "reopen" else [*others, finding.key]
        draft.save_notes()
        return ""
    visit.desk.reader.note_answer([finding.key])
    return ""


def adopt(visit: Visit) -> str:
    if visit.draft.source is None or visit["seal"] != _seal(visit):
        hint = "Nothing was adopted. Read the page as it is now."
        raise problem("The draft or the rules have changed since this page was drawn.", hint=hint)
    review, draft = _review(visit), visit.draft
    if review.is_current:  # Its title or its reason may have been saved just now.
        reading = evolve(review.reading, folder=draft.folder, draft=draft.source)
        review = evolve(review, reading=reading)
    adopting.adopt(review)
    visit.next_page = visit.link("adopted", version=review.reading.version, draft="")
    return ""


def _reword(visit: Visit, finding: Finding, passage: Passage) -> None:
    draft, words = visit.draft, passage.proposed
    if (typed := unparse.one_line(visit["typed"])) != finding.proposal:
        figures = DraftedBook(visit.adopted, draft.compiled()).figures
        words, numbers = retyped(passage.proposed or passage.written, figures, typed)
        if numbers:
            hint = "Click the figure in the rulebook to change it."
            raise problem("That number is the rule's own, and not only words.", hint=hint)
    if words == passage.written and passage.sort != "card":
        raise problem("The words are the same.", hint="Change them, or mend the rule.")
    changes = rewording(draft.version, passage, words)
    draft.change(changes, f"Rewording clause {passage.clause}", is_checked=False)


def _seal(visit: Visit) -> str:
    """It stands for all that was reviewed, which a title and a reason are not."""
    adopted = (each.text for each in visit.adopted.texts.sources)
    return short_digest(*adopted, fingerprint(visit.draft.version))


class _Progress(NamedTuple):
    """The review as far as it has come, with a `job` that is still at work.

    It has none until the draft has first been read.
    """

    review: Review | None
    redline: Sequence[Section]
    job: Job | None


def _progress(visit: Visit) -> _Progress:
    draft, desk = visit.draft, visit.desk
    latest, jobs = desk.reader.of(draft), list[Job]()
    with contextlib.suppress(RulecError):  # The reading tells of a draft that does not compile.
        rules = (each for each in draft.version.rules if not each.is_prose)
        logic = [each.content for each in rules if each.node.kind != "example"]
        key = visit.adopted.texts, draft.path, logic
        effort = Effort(desk.venue.folders, desk.test_games, odds_games=desk.test_games)
        jobs.append(
            desk.jobs.of((key, games_key(visit)), _examine, visit.adopted, draft.texts, effort)
        )
        jobs.append(desk.jobs.of(key, _test, draft.texts, effort))
    busy = next((each for each in jobs if not each.is_done), None)
    if latest is None:
        return _Progress(None, (), busy)
    results = {name: value for each in jobs for name, value in each.results.items()}
    effects, tested = results.get("effects", DraftEffects()), results.get("tested")
    if broken := [failures.of_mistake(x) for each in jobs for x in each.problems]:
        effects, tested = evolve(effects, is_examined=True), Tested(broken)
    review = Review(latest.reading, draft, effects, tested, settled=frozenset(latest.answered))
    return _Progress(review, latest.redline, busy if latest.reading.compiles else None)


def _review(visit: Visit) -> Review:
    if (review := _progress(visit).review) is None:
        raise problem("The draft is still being read.", hint="The page says what is left to do.")
    return review


def _examine(
    tell: Progress, before: CompiledRules, texts: Texts, effort: Effort
) -> Iterator[tuple[str, object]]:
    return (("effects", each) for each in effects_of(before, CompiledRules(texts), effort, tell))


def _test(tell: Progress, texts: Texts, effort: Effort) -> Iterator[tuple[str, object]]:
    yield "tested", tests_of(CompiledRules(texts), effort, tell)
