"""The page on which a dealer judges a draft, answers its questions and adopts it."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from attrs import evolve

from rulec.book.document import Section
from rulec.book.examples import Storyteller
from rulec.compiler import CompiledRules
from rulec.diagnostics import RulecError, problem
from rulec.engine import unparse
from rulec.parallel import Progress
from rulec.serialise import short_digest
from rulec.simulation import formatting
from rulec.syntax import title
from rulec.table.desk.jobs import Job
from rulec.table.desk.precedents import games_key
from rulec.table.desk.state import Visit
from rulec.table.forms import Context
from rulec.versions import Texts
from rulec.versions.consolidating import clause_called
from rulec.workflow import adopting
from rulec.workflow.drafting import edits
from rulec.workflow.review.dated_text import Passage, title_passage
from rulec.workflow.review.effects import DraftEffects, Effort, effects_of
from rulec.workflow.review.verdict import Review


def screen(visit: Visit) -> Context:
    if visit.draft.source is None:
        return {}
    (review, redline, job), ruleset = _progress(visit), visit.adopted.ruleset
    clauses = {each.example.origin.clause for each in (review.mends if review else ())}
    told = (
        x
        for id in clauses & ruleset.clause.keys()
        for x in Storyteller(ruleset).examples(ruleset.clause[id])
    )
    return {
        "review": review,
        "redline": redline,
        "job": job,
        "stories": {x.title[0].text: x.text for x in told if x.title},
        "seal": _seal(visit),
        "amount": formatting.amount,
    }


def confirm(visit: Visit) -> str:
    """Keeps one case as an example, under the title that was typed; or with none named, all."""
    review, wanted, name = _review(visit), visit["case"], unparse.one_line(visit["title"])
    mends = [each for each in review.mends if wanted in ("", each.example.name)]
    cases = [each for each in review.cases if wanted in ("", each.name)]
    if not wanted and visit["count"] != str(len(mends) + len(cases)):
        raise problem("The list of cases has changed.", hint="Read it again first.")
    if not (mends or cases):
        raise problem("That case is no longer open.")
    lines = [*(x.changes for x in mends), *(x.named(name or x.name) for x in cases)]
    taken = {each.name for each in cases}
    for each in (each for each in mends if not each.is_repeal):
        if wanted:
            visit.draft.notes.upheld.append(title_passage(each.example).key)
        if (new := name or each.title) != each.example.name and new not in taken:
            taken.add(new)
            lines.append(f"rename example {title(each.example.name)} {title(new)}")
    visit.draft.change(
        "\n".join(lines),
        "Keeping a case as an example",
        is_checked=len(lines) > len(mends) + len(cases) or bool(name and name != wanted),
    )
    visit.desk.reader.note_answer(each.example.name for each in mends)
    return ""


def resolve(visit: Visit) -> str:
    """Rewords one passage or upholds it; or with none named, upholds all."""
    review, draft, typed = _review(visit), visit.draft, visit["typed"]
    passages = [each for each in review.passages if each.key in visit["passages"].split()]
    if not passages:
        raise problem("That passage is no longer open.")
    first = passages[0]
    if (
        visit["verb"] == "reword"
        and first.sort != "card"
        and unparse.one_line(typed) == unparse.one_line(first.written)
    ):
        raise problem(
            "The words are the same.", hint="Change them, or say that they are still true."
        )
    if visit["verb"] == "reword":
        draft.change(
            _rewording(visit, first, typed),
            f"Rewording clause {first.clause}",
            is_checked=first.sort != "sentence",
        )
        visit.desk.reader.note_answer([first.key])
    else:
        draft.notes.upheld += [each.key for each in passages]
        draft.save_notes()
    return ""


def adopt(visit: Visit) -> str:
    if visit.draft.source is None or visit["seal"] != _seal(visit):
        hint = "Nothing was adopted. Read the page as it is now."
        raise problem("The draft or the rules have changed since this page was drawn.", hint=hint)
    adopting.adopt(review := _review(visit))
    assert review.reading.numbered
    visit.next_page = visit.link("adopted", version=review.reading.numbered.version, draft="")
    return ""


def _rewording(visit: Visit, passage: Passage, typed: str) -> str:
    version = visit.draft.version
    match passage.sort:
        case "sentence":
            return edits.reword(
                version, clause_called(version, passage.clause), passage.written, typed
            )
        case "cell":
            table, row, column = passage.place
            return edits.set_cell(version, table, row, column, typed)
        case "card":
            return f"put clause {passage.clause} on the table card"
    if not (name := unparse.one_line(typed)):
        raise problem("An example needs a title.")
    return f"rename example {title(passage.written)} {title(name)}"


def _seal(visit: Visit) -> str:
    return short_digest(*(each.text for each in visit.draft.texts.sources))


class _Progress(NamedTuple):
    """The review as far as it has come. It has none until the draft has first been read."""

    review: Review | None
    redline: Sequence[Section]
    job: Job | None


def _progress(visit: Visit) -> _Progress:
    draft, desk = visit.draft, visit.desk
    latest, job = desk.reader.of(draft), None
    with contextlib.suppress(RulecError):  # The reading tells of a draft that does not compile.
        rules = (each for each in draft.version.rules if not each.is_prose)
        logic = [each.content for each in rules if each.node.kind != "example"]
        key = visit.adopted.texts, draft.path, logic, games_key(visit)
        effort = Effort(desk.venue.folders, desk.test_games, odds_games=desk.test_games)
        job = desk.jobs.of(key, _weigh, visit.adopted, draft.texts, effort)
    if latest is None:
        return _Progress(None, (), job)
    effects = job.results.get("effects", DraftEffects()) if job else DraftEffects()
    if job and job.problems:
        effects = evolve(effects, failures=job.problems)
    review = Review(latest.reading, effects, draft, frozenset(latest.answered))
    return _Progress(review, latest.redline, job)


def _review(visit: Visit) -> Review:
    if (review := _progress(visit).review) is None:
        raise problem("The draft is still being read.", hint="The page says what is left to do.")
    return review


def _weigh(
    tell: Progress, before: CompiledRules, texts: Texts, effort: Effort
) -> Iterator[tuple[str, object]]:
    return (("effects", each) for each in effects_of(before, CompiledRules(texts), effort, tell))
