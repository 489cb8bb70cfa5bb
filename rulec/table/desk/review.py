"""The page on which a dealer judges a draft, answers its questions and adopts it."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from rulec.book.examples import Storyteller
from rulec.checking.suite import check_rules
from rulec.compiler import CompiledRules
from rulec.diagnostics import Diagnostic, RulecError, problem
from rulec.engine import unparse
from rulec.parallel import Progress
from rulec.proof import wording
from rulec.proof.drafts import new_mistakes, reach_of
from rulec.serialise import short_digest
from rulec.simulation import formatting
from rulec.syntax import title
from rulec.table.desk.jobs import Job
from rulec.table.desk.precedents import games_key
from rulec.table.desk.reading import Reading
from rulec.table.desk.state import Visit
from rulec.table.forms import Context
from rulec.versions import Texts
from rulec.versions.consolidating import clause_called
from rulec.workflow import adopting
from rulec.workflow.drafting import edits
from rulec.workflow.drafting.example_updates import Mend, mends_of
from rulec.workflow.preview.cases import Case
from rulec.workflow.preview.dated_text import Passage, title_passage
from rulec.workflow.preview.effects import new_cases, odds
from rulec.workflow.rulings import lapsed


class Standing(NamedTuple):
    """What is still open. It `is_current` if all of it was worked out from the draft as it is."""

    reading: Reading | None
    job: Job | None
    mends: Sequence[Mend]
    cases: Sequence[Case]
    passages: Sequence[Passage]
    problems: Sequence[Diagnostic]
    is_current: bool

    @property
    def questions(self) -> int:
        return len(self.mends) + len(self.cases) + len(self.passages)

    @property
    def is_ready(self) -> bool:
        return self.is_current and not (self.questions or self.problems)


def screen(visit: Visit) -> Context:
    if visit.draft.source is None:
        return {"standing": None}
    standing, ruleset = _standing(visit), visit.adopted.ruleset
    clauses = {each.example.origin.clause for each in standing.mends} & ruleset.clause.keys()
    told = (x for id in clauses for x in Storyteller(ruleset).examples(ruleset.clause[id]))
    return {
        "standing": standing,
        "stories": {x.title[0].text: x.text for x in told if x.title},
        "seal": _seal(visit),
        "amount": formatting.amount,
    }


def confirm(visit: Visit) -> str:
    """Keeps one case as an example, under the title that was typed; or with none named, all."""
    standing, wanted, name = _standing(visit), visit["case"], unparse.one_line(visit["title"])
    mends = [each for each in standing.mends if wanted in ("", each.example.name)]
    cases = [each for each in standing.cases if wanted in ("", each.name)]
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
    standing, draft, typed = _standing(visit), visit.draft, visit["typed"]
    passages = [each for each in standing.passages if each.key in visit["passages"].split()]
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
    standing = _standing(visit)
    if not (
        standing.is_ready
        and standing.reading
        and (review := standing.reading.review)
        and review.rules
    ):
        raise problem("This draft is not ready to adopt.", hint="The page says what is left to do.")
    adopting.adopt(review)
    visit.next_page = visit.link("adopted", version=review.rules.version, draft="")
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


def _standing(visit: Visit) -> Standing:
    draft, desk = visit.draft, visit.desk
    reading = desk.reader.of(visit.folder, draft.path)
    job = None
    with contextlib.suppress(RulecError):  # The reading tells of a draft that does not compile.
        rules = (each for each in draft.version.rules if not each.is_prose)
        logic = [each.content for each in rules if each.node.kind != "example"]
        key = visit.adopted.texts, draft.path, logic, games_key(visit)
        given = visit.adopted, draft.texts, desk.venue.folders, desk.test_games
        job = desk.jobs.of(key, _weigh, *given)
    if reading is None:
        return Standing(None, job, (), (), (), (), False)
    # The older examples that a reversal brings back have said all this before.
    is_new = not draft.notes.takes_back
    found = job.results.get("cases", ()) if job and is_new else ()
    done = {*reading.answered, *draft.notes.upheld}
    problems = [*reading.problems, *lapsed(draft.notes.precedents)]
    problems += job.problems if job and not reading.problems else ()
    return Standing(
        reading,
        job,
        [each for each in reading.mends if each.example.name not in done],
        [each for each in found if not each.is_kept_in(draft.version)],
        [each for each in reading.passages if is_new and each.key not in done],
        list(dict.fromkeys(problems)),
        reading.folder == visit.folder and (job is None or job.is_done),
    )


def _weigh(
    tell: Progress, before: CompiledRules, texts: Texts, folders: Sequence[Path], games: int | None
) -> Iterator[tuple[str, object]]:
    """The slow half of a review, which depends on the draft's logic alone."""
    after, notices = CompiledRules(texts), list[Diagnostic]()
    tell("Looking for cases that change", 0, 1)
    mends = mends_of(before, after)
    yield "cases", (cases := new_cases(before, after, mends))
    tell("Working out what changes", 0, 1)
    yield "reach", [*wording.reach(reach_of(before, after))]
    yield "mistakes", [*map(wording.warning, new_mistakes(before, after))]
    tell("Replaying your saved games", 0, 1)
    yield "games", dict(adopting.replays(before, after, folders, notices))
    yield "notices", notices
    shift, changed = odds(
        before, after, games, lambda _, *count: tell("Measuring the odds", *count)
    )
    yield "odds", shift
    if changed and not (cases or mends):
        yield "cases", new_cases(before, after, mends, changed)
    report = check_rules(after, games, 0, lambda _, *count: tell("Testing", *count))
    yield "tested", report.games + report.simulated
    yield "problems", [each.diagnostic for each in report.failed if each.check != "example"]
