"""The play screen: the board, what was just said, and the entry line."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rulec import ir
from rulec.diagnostics import problem
from rulec.draws.urns import one_line
from rulec.engine.descriptions import descriptions
from rulec.engine.facts import Fact
from rulec.engine.prose import prose_of
from rulec.engine.run import Run
from rulec.engine.status import AwaitedRuling, notices_of
from rulec.engine.trace import Step
from rulec.entries.line import Reading
from rulec.explain.adjustments import adjustment_lines
from rulec.games.timing import when
from rulec.live import board
from rulec.live.clicks import clicks_on
from rulec.storage.actions import Enter, MakeRuling
from rulec.table import forms
from rulec.table.forms import Context, Form
from rulec.table.game_files import TableGame

_LINES_OF_STORY = 14
_LONGEST_ECHO = 6
_HOW_TO_DRAW = "Type “draw” and some words from outside, or else the result of a real draw."


class Told(NamedTuple):
    """A fact as the screen shows it. It has no `values` while it is face down."""

    id: int
    input: str
    values: Sequence[tuple[str, str]]
    is_chance: bool
    is_hidden: bool
    note: str
    time: str


class StoryLine(NamedTuple):
    text: str
    clause: str
    entry: int
    sums: Sequence[str]
    listener: str | None


def screen(live: TableGame) -> Context:
    seen, latest, offered = live.seen, echo(live), live.offered()
    waiting, panels = seen.waiting, board.panels(seen.run, ir.ON_THE_TABLE)
    return {
        "panels": panels,
        "clicks": {each.report: clicks_on(live, each) for each in panels},
        "question": waiting if isinstance(waiting, AwaitedRuling) else None,
        "offered": [(x, live.run.chooser(x)) for x in offered if not live.waits_for(x)],
        "awaited": [*dict.fromkeys(filter(None, map(live.waits_for, offered)))],
        "draws": [*filter(live.needs_words, offered)],
        "shortcuts": [each.shortcut for each in live.ruleset.inputs if each.shortcut],
        "echo": latest,
        "latest": _latest_shown(live, latest),
        "story": list(itertools.islice(_story(seen.run), _LINES_OF_STORY)),
        "notices": [*seen.remarks, *notices_of(seen.run)],
    }


def hints(live: TableGame, form: Form) -> Context:
    """What the entry line holds so far, as it is typed."""
    line = form.get("line", "")
    input = next((each for each in live.offered() if each.name == form.get("input")), None)
    if input is None or live.waits_for(input):
        # A line that waits for the ruling is no answer to it.
        return {
            "reading": live.reader.read_answer("" if form.get("input") else line),
            "order": (),
            "keys": [],
            "offer": "",
            "help": "",
            "instead": "",
            "is_begun": False,
        }
    reading, records = live.read(input, line), live.reader.records(input)
    if live.is_shielded(input):
        reading = live.read_unseen(input, line)
    is_for_the_app = not line.strip() and live.may_leave_to_app(input)
    if is_for_the_app and live.is_apps(input) and not live.may_be_picked(input):
        reading = Reading()
    if is_for_the_app and live.needs_words(input):
        is_for_the_app, reading = False, Reading(question=_HOW_TO_DRAW)
    return {
        "reading": reading,
        "instead": meant.name if (meant := live.meant(input, line)) is not input else "",
        "order": input.typed_as,
        "help": live.run.help(input),
        "keys": records.marks() if records else [],
        "is_begun": bool(line.strip()) and not records,
        "offer": "Leave it to the app" if is_for_the_app else "",
    }


def card(live: TableGame, form: Form) -> Context:
    """Shows one card, with every clause that touches it as this game's rules have it."""
    rules = live.game.rules
    if (about := descriptions(rules, form.get("kind", "")).get(form.get("card", ""))) is None:
        raise problem("These rules have no such card.")
    clauses = [live.ruleset.clause[id] for id in about.clauses]
    return {"card": about, "clauses": clauses, "prose": prose_of(rules)}


def enter(live: TableGame, form: Form) -> str:
    if "opening" in form:
        live.let_the_app_play()
    else:
        words = live.words_in(line := form.get("line", ""))
        live.enter(form.get("input", ""), line)
        return "" if words is None else _kept_words(live, words)
    return ""


def draw(live: TableGame, form: Form) -> str:
    live.draw(form.get("input", ""), form.get("words", ""))
    return _kept_words(live, form.get("words", ""))


def _kept_words(live: TableGame, typed: str) -> str:
    used = (x.words for each in live.game.ledger.drawn[-1:] for x in each.draws)
    kept = next((each for each in used if each != one_line(typed)), None)
    return f"This was drawn before, so it keeps its words: “{kept}”." if kept else ""


def undo(live: TableGame, form: Form) -> str:
    change = live.undo()
    if not isinstance(change, Enter):
        return f"Undone: the last {'ruling' if isinstance(change, MakeRuling) else 'correction'}."
    fact = change.fact
    input = live.ruleset.input.get(fact.input)
    told = tell(live, fact, is_hidden=input is not None and live.is_concealed(input))
    return f"Undone: {', '.join(text for _, text in told.values) or fact.input}."


def rule(live: TableGame, form: Form) -> str:
    return f"Ruled: {live.rule(form.get('line', ''), form.get('because', ''))}."


def tell(live: TableGame, fact: Fact, *, is_hidden: bool) -> Told:
    input = live.ruleset.input.get(fact.input)
    fields = forms.fields_of(live.ruleset, input, fact) if input and not is_hidden else []
    values = [(each.label, each.value) for each in fields if each.value]
    is_chance = input is not None and input.manner == "chance"
    return Told(
        fact.id,
        fact.input,
        values,
        is_chance,
        is_hidden,
        "" if is_hidden else fact.note,
        when(fact, live.game.ledger.stream_start),
    )


def echo(live: TableGame) -> list[Told]:
    """The last entry that a person made, and what the app played after it."""
    waiting = {each.id for each in live.run.unplayed}
    stop = live.run.stop
    if stop and stop.fact:
        waiting.discard(stop.fact.id)
    facts: list[Fact] = []
    for fact in reversed(live.facts):
        if not live.run.is_setup(fact) and fact.id not in waiting:
            facts.insert(0, fact)
            is_reply = fact.is_by_app and not live.run.can_wait(fact)
            if not is_reply or len(facts) == _LONGEST_ECHO:
                break
    hidden = live.hidden()
    return [tell(live, each, is_hidden=each.id in hidden) for each in facts]


def _latest_shown(live: TableGame, echo: Sequence[Told]) -> int | None:
    """The entry that `?` asks about: the last one, unless it is face down."""
    hidden = live.hidden()
    ids = [*(each.id for each in live.facts), *(each.id for each in echo)]
    return next((id for id in reversed(ids) if id not in hidden), None)


def _story(run: Run) -> Iterator[StoryLine]:
    """The latest first."""
    for step in reversed(run.steps):
        yield from reversed(_said_in(run.ruleset, step))


def _said_in(ruleset: ir.Ruleset, step: Step) -> list[StoryLine]:
    sums = adjustment_lines(ruleset, step) if step.announcements else []
    return [
        StoryLine(each.text, each.clause, step.after, sums if place == 0 else [], each.listener)
        for place, each in enumerate(step.announcements)
    ]
