"""Failed examples, broken properties and faults, told as findings."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from rulec import ir
from rulec.checking.counterexample import Failure
from rulec.checking.transcript import facts_in
from rulec.diagnostics import Diagnostic
from rulec.english import capitalised, counted, listed
from rulec.proof.claims import Judged
from rulec.proof.wording import warning
from rulec.telling.changes import sentence
from rulec.telling.phrasebook import Phrasebook
from rulec.telling.stories import in_plain_words
from rulec.versions import DRAFT
from rulec.workflow.drafting.example_updates import AS_AMENDED, Mend
from rulec.workflow.review.cases import home_of
from rulec.workflow.review.findings import Finding

_MOST_TITLES = 3


def of_mistake(mistake: Diagnostic) -> Finding:
    return Finding(
        "mistake", _clause_in(mistake.place), mistake.message, str(mistake.hint), diagnostic=mistake
    )


def is_the_drafts_own(before: ir.Ruleset, mend: Mend) -> bool:
    """An older example that the draft has changed or renamed is still an older one."""
    example = mend.example
    is_new = example.name not in {each.name for each in before.scripts}
    return example.origin.amendment == DRAFT and is_new and not example.name.startswith(AS_AMENDED)


def of_examples(before: ir.Ruleset, mends: Sequence[Mend]) -> Iterator[Finding]:
    """Older examples are only counted. The draft's own say what its author meant."""
    own = [each for each in mends if is_the_drafts_own(before, each)]
    for mend in own:
        text = f"The draft's own example “{mend.example.name}” does not come out as it says."
        yield Finding(
            "test",
            mend.example.origin.clause,
            text,
            "Mend the rule or, if the example is wrong, repeal it.",
            check=mend.example.name,
            diagnostic=mend.failure,
        )
    if older := [each for each in mends if each not in own]:
        titles = listed((f"“{each.example.name}”" for each in older), "and", _MOST_TITLES)
        count = counted(len(older), "older example comes", "older examples come")
        mend_them = "If the draft means that, bring them up to date."
        yield Finding(
            "test",
            older[0].example.origin.clause,
            f"{count} out differently: {titles}.",
            mend_them,
            subject="older examples",
            is_of_older_examples=True,
        )


def of_failure(ruleset: ir.Ruleset, failure: Failure) -> Finding:
    facts = facts_in(failure.steps or ())
    event = ruleset.input[facts[-1].input].event if facts else None
    when = f" when {Phrasebook(ruleset).happening(event)}" if event else ""
    shown = (
        f" A made-up game of {counted(len(facts), 'entry', 'entries')} shows it." if facts else ""
    )
    cause = in_plain_words(failure.message).removeprefix("The rules break down. ")
    match failure.check:
        case "runtime error":
            text, mend = (
                f"The rules break down{when}. {capitalised(cause)}",
                "Give the rules an answer for that case.",
            )
        case "clash":
            text, mend = f"Two exceptions disagree{when}. {cause}", "Say which of them holds."
        case "always" | "sometimes":
            text, mend = (
                f"The draft breaks a promise that the rules make. {cause}",
                "If the draft is meant to do that, repeal this check. If not, mend the rule.",
            )
        case _:
            text, mend = cause, "Mend the rule."
    is_test = failure.check in ("always", "sometimes", "example")
    return Finding(
        "test" if is_test else "fault",
        home_of(ruleset) if is_test else _clause_in(failure.place),
        text + shown,
        mend,
        subject=f"{failure.check} {failure.place}",
        game=tuple(failure.story),
        diagnostic=failure.diagnostic,
        check=next((x.name for x in ruleset.properties if x.origin.place == failure.place), ""),
    )


def of_claim(judged: Judged) -> Finding:
    """A proof's counterexample stops a draft only if a game comes to it."""
    claim = judged.claim
    is_clash = claim.kind == "clash"
    case = f" {sentence(f'one case: {claim.case}')}" if claim.case else ""
    can = "can" if claim.reached else "might"
    what = (
        f"two exceptions {can} disagree about" if is_clash else f"the rules {can} break down over"
    )
    game = "A made-up game comes to that." if claim.reached else "No made-up game came to that."
    return Finding(
        "fault" if claim.reached else "note",
        claim.clause,
        f"{sentence(f'{what} {claim.topic}')}{case} {game}",
        "Say which of them holds." if is_clash else "Give the rules an answer for that case.",
        claim.reached,
        game=tuple(each.words for each in facts_in(judged.steps or ())),
        diagnostic=warning(claim),
    )


def _clause_in(place: str) -> str:
    return found[1] if (found := re.search(r"\(clause ([^,)]+)", place)) else ""
