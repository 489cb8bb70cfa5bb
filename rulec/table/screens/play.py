"""The play screen and the overlay: the board, what was just said, and the entry line."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from rulec import ir
from rulec.diagnostics import problem
from rulec.engine.codec import BadValue, describe
from rulec.engine.facts import Fact
from rulec.engine.run import Asked
from rulec.engine.status import notices_of
from rulec.engine.trace import Step
from rulec.entries import prefixes
from rulec.entries.arguments import Reading, Unclear, Words, check_spent, choose
from rulec.explain.adjustments import adjustment_lines
from rulec.live import board
from rulec.live.live_game import BY_THE_APP, LiveGame
from rulec.table import forms
from rulec.table.forms import Form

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


def screen(live: LiveGame) -> dict[str, Any]:
    waiting = live.game.waiting
    return {
        "panels": board.panels(live.run, board.ON_THE_TABLE),
        "question": waiting if waiting and waiting["kind"] == "ruling" else None,
        "offered": [(each, live.chooser(each)) for each in live.offered()],
        "shortcuts": [each.shortcut for each in live.ruleset.inputs if each.shortcut],
        "echo": _echo(live),
        "story": list(itertools.islice(_story(live), _LINES_OF_STORY)),
        "notices": notices_of(live.run, live.game._ledger.rulings),
        "shielded": is_shielded,
    }


def overlay(live: LiveGame, form: Form) -> dict[str, Any]:
    """Public reports and announcements only: an entry or a question may name a face-down card."""
    panels = board.panels(live.run, board.ON_THE_TABLE, public=True)
    wanted = [name.strip() for name in form.get("show", "").split(",") if name.strip()]
    turn = {each.id for each in _echo(live)}
    fresh = itertools.takewhile(lambda each: each.entry in turn, _story(live))
    return {
        "panels": [each for each in panels if not wanted or each.report in wanted],
        "is_whole": not wanted,
        "said": [each.text for each in itertools.islice(fresh, _LINES_ON_STREAM)][::-1],
        "is_ruling": isinstance(live.run.stop, Asked),
    }


def hints(live: LiveGame, form: Form) -> dict[str, Any]:
    """What the entry line holds so far, as it is typed."""
    line = form.get("line", "")
    input = next((each for each in live.offered() if each.name == form.get("input")), None)
    reader = live.reader(input) if input else None
    is_for_the_app = (
        input and not line.strip() and (input.manner == "chance" or live.is_apps(input))
    )
    if input is None:
        reading = _read_answer(live, line)
    else:
        reading = live.read(input, line)
        if is_shielded(live, input):
            # The other player is looking at this screen too.
            choices = reading.choices if reading.is_unfinished else []
            reading = Reading(fact=reading.fact, choices=choices)
    return {
        "reading": reading,
        "order": input.typed_as if input else (),
        "keys": reader.keys() if reader else [],
        "offer": "Leave it to the app" if is_for_the_app else "",
    }


def enter(live: LiveGame, form: Form) -> str:
    live.enter(form.get("input", ""), form.get("line", ""))
    return ""


def undo(live: LiveGame, form: Form) -> str:
    line = live.undo()
    if "enter" not in line:
        return "Undone: the last ruling." if "rule" in line else "Undone: the last correction."
    fact = Fact(**line["enter"])
    input = live.ruleset.input.get(fact.input)
    told = tell(live, fact, is_hidden=input is not None and input.is_secret)
    return f"Undone: {', '.join(text for _, text in told.values) or fact.input}."


def rule(live: LiveGame, form: Form) -> str:
    reading = _read_answer(live, form.get("line", ""))
    if not reading.parts:
        raise problem(reading.question or "The game has no open question.")
    answer = reading.parts[0][1]
    live.game.rule(answer, because=form.get("because", ""))
    live.let_the_app_play()
    return f"Ruled: {answer}."


def is_shielded(live: LiveGame, input: ir.Input) -> bool:
    """A secret choice is typed unseen unless the other side is the app."""
    return input.is_secret and not live.seats.coached


def face_down(live: LiveGame) -> set[int]:
    """The latest secret choices, for as long as the game waits for another."""
    inputs = live.ruleset.input
    if not any(each.is_secret for each in live.offered()):
        return set()
    latest = itertools.takewhile(lambda e: not e.announcements, reversed(live.run.steps))
    return {each.fact.id for each in latest if each.fact and inputs[each.input].is_secret}


def tell(live: LiveGame, fact: Fact, *, is_hidden: bool) -> Told:
    input = live.ruleset.input.get(fact.input)
    fields = forms.fields_of(live.ruleset, input, fact) if input and not is_hidden else []
    values = [(each.label, each.value) for each in fields if each.value]
    is_chance = input is not None and input.manner == "chance"
    return Told(fact.id, fact.input, values, is_chance, is_hidden, fact.note)


def _echo(live: LiveGame) -> list[Told]:
    """The last entry that a person made, and what the app played after it."""
    waiting = {each.id for each in live.run.unplayed}
    stop = live.run.stop
    if stop and stop.fact:
        waiting.discard(stop.fact.id)
    facts: list[Fact] = []
    for fact in reversed(live.facts):
        if not live.is_setup(fact) and fact.id not in waiting:
            facts.insert(0, fact)
            is_reply = fact.note == BY_THE_APP and not live.run._can_wait(fact)
            if not is_reply or len(facts) == _LONGEST_ECHO:
                break
    hidden = face_down(live)
    return [tell(live, each, is_hidden=each.id in hidden) for each in facts]


def _story(live: LiveGame) -> Iterator[Said]:
    """The latest first."""
    for entry in reversed(live.run.steps):
        yield from reversed(_said_in(entry))


def _said_in(entry: Step) -> list[Said]:
    workings = adjustment_lines(entry) if entry.announcements else []
    return [
        Said(each.text, each.clause, entry.after, workings if place == 0 else [])
        for place, each in enumerate(entry.announcements)
    ]


def _read_answer(live: LiveGame, line: str) -> Reading:
    """The one part of the reading, if it has one, is the answer to the open question."""
    run, line = live.run, " ".join(line.split())
    if not isinstance(run.stop, Asked):
        return Reading()
    question = run.stop.question
    type = run.ruleset.definition[question.definition].type
    options = question.options or prefixes.all_values(run.ruleset, type)
    try:
        if options is None:
            if not line:
                raise Unclear(f"Answer with {type.present.described}.")
            run.tracer.codec.read(type, line)
            return Reading([("answer", line)])
        answer = choose(run, words := Words(line), "answer", type, options)
        check_spent(words)
        return Reading([("answer", describe(answer))])
    except Unclear as unclear:
        return Reading(question=unclear.question, choices=unclear.choices)
    except BadValue as error:
        return Reading(question=str(error))
