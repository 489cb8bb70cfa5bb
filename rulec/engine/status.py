"""Where a game stands: what it waits for, and what it has left unused."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from rulec.diagnostics import Diagnostic, listed
from rulec.engine.facts import Ruling
from rulec.engine.run import Asked, Refused, Run
from rulec.runtime import show


def waiting_of(run: Run) -> dict[str, Any] | None:
    if isinstance(run.stop, Asked):
        question = run.stop.question
        type = run.ruleset.definition[question.definition].type
        options = [run.tracer.codec.encode(type, each) for each in question.options or ()]
        return {
            "kind": "ruling",
            "clause": question.clause,
            "question": question.text,
            "options": options,
            "answer": str(type.present),
            "at": run.stop.fact.where if run.stop.fact else None,
        }
    if run.is_over:
        return None
    accepted = [each for each in run.accepted() if not each.is_setup]
    inputs = [each for each in accepted if not each.can_wait] or accepted
    names = [each.name for each in inputs]
    return {
        "kind": "entry",
        "clause": inputs[0].event.origin.clause if inputs else None,
        "question": f"Next, {listed(names)}." if names else "The rules allow no entry here.",
        "options": names,
    }


def notices_of(run: Run, rulings: Sequence[Ruling]) -> list[Diagnostic]:
    notices = []

    def notice(message: str, place: str = "", hint: str = "") -> None:
        notices.append(Diagnostic(message, hint=hint, place=place, severity="notice"))

    if run.unplayed and not isinstance(run.stop, Asked):
        first, count = run.unplayed[0], len(run.unplayed)
        if isinstance(run.stop, Refused):
            cause = run.stop.reason
        else:
            cause = (
                "The game is over."
                if run.is_over
                else f"The game does not take `{first.input}` yet."
            )
        entries = "1 entry is" if count == 1 else f"{count} entries are"
        notice(f"{entries} left unplayed, from entry {first.id} on. {cause}", first.place)
    if not isinstance(run.stop, Asked):
        for fact in run.parked:
            notice(
                f"Entry {fact.id} (`{fact.input}`) is not used. {run.why_parked(fact)}", fact.place
            )
        for ruling in rulings:
            if ruling.id not in run.tracer.used_rulings:
                message = (
                    f"Ruling {ruling.id} is not used: {ruling.question} ({show(ruling.answer)})"
                )
                notice(
                    message, hint="It is kept, and applies again if what it rested on holds again."
                )
    return notices
