"""Where a game stands: what it waits for, and what it has left unused."""

from __future__ import annotations

from attrs import evolve, field, frozen

from rulec.diagnostics import Diagnostic, notice
from rulec.engine.conflicts import conflicts_of
from rulec.engine.display import compact
from rulec.engine.run import Asked, Run
from rulec.english import counted, listed
from rulec.serialise import Json


# The fields of these two are the keys of the public `waiting`.
@frozen
class AwaitedRuling:
    """With no `options`, any value of the type in `answer` will do."""

    kind: str = field(default="ruling", kw_only=True)
    clause: str
    question: str
    options: list[Json]
    answer: str
    at: str | None


@frozen
class AwaitedEntry:
    kind: str = field(default="entry", kw_only=True)
    clause: str | None
    question: str
    options: list[str]


Waiting = AwaitedRuling | AwaitedEntry


def waiting_of(run: Run) -> Waiting | None:
    if isinstance(run.stop, Asked):
        question, fact = run.stop.question, run.stop.fact
        type = run.ruleset.definition[question.definition].type
        options = [run.codec.encode(type, each) for each in question.options or ()]
        at = fact.where if fact else None
        return AwaitedRuling(question.clause, question.text, options, str(type.present), at)
    if run.is_over:
        return None
    accepted = [each for each in run.accepted() if not each.is_setup]
    inputs = [each for each in accepted if not each.can_wait] or accepted
    if not inputs:
        return AwaitedEntry(None, "The rules allow no entry here.", [])
    names = [each.name for each in inputs]
    return AwaitedEntry(inputs[0].event.origin.clause, f"Next, {listed(names)}.", names)


def notices_of(run: Run) -> list[Diagnostic]:
    """While a question is open, whatever stands behind it is only waiting."""
    if isinstance(run.stop, Asked):
        return []
    notices = []

    if run.unused:
        first, entries = run.unused[0], counted(len(run.unused), "entry is", "entries are")
        cause = run.why_unplayed(first)
        if taken := [
            each.input for each in run.steps if run.ruleset.input[each.input].stands_in_for
        ]:
            cause += f" Of these, the rules take {len(taken):,} as `{taken[0]}`."
        message = f"{entries} left unplayed, from entry {first.id} on. {cause}"
        notices.append(notice(message, place=first.place))
    notices += (evolve(each.diagnostic(run), severity="warning") for each in conflicts_of(run))
    for fact in run.parked:
        message = f"Entry {fact.id} (`{fact.input}`) is not used. {run.why_unplayed(fact)}"
        notices.append(notice(message, place=fact.place))
    for ruling in map(run.shown_ruling, run.tracer.rulings):
        if ruling.id not in run.tracer.used_rulings:
            message = (
                f"Ruling {ruling.id} is not used: {ruling.question} ({compact(ruling.answer)})"
            )
            hint = "It is kept, and applies again if what it rested on holds again."
            notices.append(notice(message, hint=hint))
    return notices


def loose_ends(run: Run) -> list[str]:
    """Why the reports may not be final, or may leave an entry out."""
    found = [each.question for each in conflicts_of(run)]
    if isinstance(run.stop, Asked):
        found.append("The game waits for a ruling.")
    elif not run.is_over:
        found.append("The game is not over.")
    if lost := [each for each in run.unplayed if each.arguments]:
        entries = counted(len(lost), "entry has", "entries have")
        found.append(
            f"{entries} not been played and may be in no list, from entry {lost[0].id} on."
        )
    return list(dict.fromkeys(found))
