"""The play screen and the overlay: the board, what was just said, and the entry line."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from rulec import ir
from rulec.diagnostics import problem
from rulec.games.facts import Fact
from rulec.games.run import Asked
from rulec.games.status import notices_of
from rulec.games.trace import Entry
from rulec.games.values import BadValue, describe
from rulec.games.workings import workings_of
from rulec.table import board, forms, vocabulary
from rulec.table.forms import Form
from rulec.table.line import Reading, Unclear, Words, check_spent, choose
from rulec.table.sitting import BY_THE_APP, Sitting

_LINES_OF_STORY = 14
_LINES_ON_STREAM = 2
_LONGEST_ECHO = 6


class Told(NamedTuple):
    """A fact as the screen shows it. It has no `values` while it is face down."""

    id: int
    input: str
    values: Sequence[tuple[str, str]]
    is_chance: bool
    is_hidden: bool
    note: str


class Said(NamedTuple):
    text: str
    clause: str
    entry: int
    workings: Sequence[str]


def screen(sitting: Sitting) -> dict[str, Any]:
    waiting = sitting.game.waiting
    return {
        "panels": board.panels(sitting.run, board.ON_THE_TABLE),
        "question": waiting if waiting and waiting["kind"] == "ruling" else None,
        "offered": [(each, sitting.chooser(each)) for each in sitting.offered()],
        "shortcuts": [each.shortcut for each in sitting.ruleset.inputs if each.shortcut],
        "echo": _echo(sitting),
        "story": list(itertools.islice(_story(sitting), _LINES_OF_STORY)),
        "notices": notices_of(sitting.run, sitting.game._ledger.rulings),
        "shielded": is_shielded,
    }


def overlay(sitting: Sitting, form: Form) -> dict[str, Any]:
    """Public reports and announcements only: an entry or a question may name a face-down card."""
    panels = board.panels(sitting.run, board.ON_THE_TABLE, public=True)
    wanted = [name.strip() for name in form.get("show", "").split(",") if name.strip()]
    turn = {each.id for each in _echo(sitting)}
    fresh = itertools.takewhile(lambda each: each.entry in turn, _story(sitting))
    return {
        "panels": [each for each in panels if not wanted or each.report in wanted],
        "is_whole": not wanted,
        "said": [each.text for each in itertools.islice(fresh, _LINES_ON_STREAM)][::-1],
        "is_ruling": isinstance(sitting.run.stop, Asked),
    }


def hints(sitting: Sitting, form: Form) -> dict[str, Any]:
    """What the entry line holds so far, as it is typed."""
    line = form.get("line", "")
    input = next((each for each in sitting.offered() if each.name == form.get("input")), None)
    reader = sitting.reader(input) if input else None
    is_for_the_app = (
        input and not line.strip() and (input.manner == "chance" or sitting.is_apps(input))
    )
    if input is None:
        reading = _read_answer(sitting, line)
    else:
        reading = sitting.read(input, line)
        if is_shielded(sitting, input):
            # The other player is looking at this screen too.
            choices = reading.choices if reading.is_unfinished else []
            reading = Reading(fact=reading.fact, choices=choices)
    return {
        "reading": reading,
        "order": input.typed_as if input else (),
        "keys": reader.keys() if reader else [],
        "offer": "Leave it to the app" if is_for_the_app else "",
    }


def enter(sitting: Sitting, form: Form) -> str:
    sitting.enter(form.get("input", ""), form.get("line", ""))
    return ""


def undo(sitting: Sitting, form: Form) -> str:
    line = sitting.undo()
    if "enter" not in line:
        return "Undone: the last ruling." if "rule" in line else "Undone: the last correction."
    fact = Fact(**line["enter"])
    input = sitting.ruleset.input.get(fact.input)
    told = tell(sitting, fact, is_hidden=input is not None and input.is_secret)
    return f"Undone: {', '.join(text for _, text in told.values) or fact.input}."


def rule(sitting: Sitting, form: Form) -> str:
    reading = _read_answer(sitting, form.get("line", ""))
    if not reading.parts:
        raise problem(reading.question or "The game has no open question.")
    answer = reading.parts[0][1]
    sitting.game.rule(answer, because=form.get("because", ""))
    sitting.let_the_app_play()
    return f"Ruled: {answer}."


def is_shielded(sitting: Sitting, input: ir.Input) -> bool:
    """A secret choice is typed unseen unless the other side is the app."""
    return input.is_secret and not sitting.seats.coached


def face_down(sitting: Sitting) -> set[int]:
    """The latest secret choices, for as long as the game waits for another."""
    inputs = sitting.ruleset.input
    if not any(each.is_secret for each in sitting.offered()):
        return set()
    latest = itertools.takewhile(lambda e: not e.announcements, reversed(sitting.run.entries))
    return {each.fact.id for each in latest if each.fact and inputs[each.input].is_secret}


def tell(sitting: Sitting, fact: Fact, *, is_hidden: bool) -> Told:
    input = sitting.ruleset.input.get(fact.input)
    fields = forms.fields_of(sitting.ruleset, input, fact) if input and not is_hidden else []
    values = [(each.label, each.value) for each in fields if each.value]
    is_chance = input is not None and input.manner == "chance"
    return Told(fact.id, fact.input, values, is_chance, is_hidden, fact.note)


def _echo(sitting: Sitting) -> list[Told]:
    """The last entry that a person made, and what the app played after it."""
    waiting = {each.id for each in sitting.run.unplayed}
    stop = sitting.run.stop
    if stop and stop.fact:
        waiting.discard(stop.fact.id)
    facts: list[Fact] = []
    for fact in reversed(sitting.facts):
        if not sitting.is_setup(fact) and fact.id not in waiting:
            facts.insert(0, fact)
            is_reply = fact.note == BY_THE_APP and not sitting.run._can_wait(fact)
            if not is_reply or len(facts) == _LONGEST_ECHO:
                break
    hidden = face_down(sitting)
    return [tell(sitting, each, is_hidden=each.id in hidden) for each in facts]


def _story(sitting: Sitting) -> Iterator[Said]:
    """The latest first."""
    for entry in reversed(sitting.run.entries):
        yield from reversed(_said_in(entry))


def _said_in(entry: Entry) -> list[Said]:
    workings = workings_of(entry) if entry.announcements else []
    return [
        Said(each.text, each.clause, entry.after, workings if place == 0 else [])
        for place, each in enumerate(entry.announcements)
    ]


def _read_answer(sitting: Sitting, line: str) -> Reading:
    """The one part of the reading, if it has one, is the answer to the open question."""
    run, line = sitting.run, " ".join(line.split())
    if not isinstance(run.stop, Asked):
        return Reading()
    question = run.stop.question
    type = run.ruleset.definition[question.definition].type
    options = question.options or vocabulary.all_values(run.ruleset, type)
    try:
        if options is None:
            if not line:
                raise Unclear(f"Answer with {type.present.described}.")
            run.referee.values.read(type, line)
            return Reading([("answer", line)])
        answer = choose(run, words := Words(line), "answer", type, options)
        check_spent(words)
        return Reading([("answer", describe(answer))])
    except Unclear as unclear:
        return Reading(question=unclear.question, choices=unclear.choices)
    except BadValue as error:
        return Reading(question=str(error))
