"""The set-up screen: the version, the seats, and a table for each set-up input."""

from __future__ import annotations

import datetime
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from attrs import evolve

from rulec import ir
from rulec.agents.players import STRENGTHS, can_search, usual_opponent
from rulec.cards.catalogue import Catalogue
from rulec.cards.questions import grouped
from rulec.diagnostics import problem
from rulec.draws.drawing import checked_words, commitment_of
from rulec.engine.autoplay import sides_of, strategies_of
from rulec.engine.codec import BadValue
from rulec.engine.conflicts import conflicts_of
from rulec.engine.facts import Fact
from rulec.english import counted
from rulec.entries.setup_tables import Reader, read_row, read_tables
from rulec.games import corrections
from rulec.games.timing import moment_of, set_stream_start
from rulec.shop.shelf import read_shelf
from rulec.shop.shop import Shop
from rulec.shop.stock import in_stock, with_screen_names
from rulec.storage.actions import Remove, Seats
from rulec.table import forms
from rulec.table.forms import Context, Form
from rulec.table.game_files import TableGame
from rulec.tabular.tables import pasted_grids

PERSON = "a person"


class SetupRow(NamedTuple):
    id: int
    place: str
    fields: Sequence[forms.FormField]


class SetupSection(NamedTuple):
    input: ir.Input
    fields: Sequence[forms.FormField]
    rows: Sequence[SetupRow]

    @property
    def columns(self) -> list[int]:
        """The places of the fields that some row fills."""
        return [n for n in range(len(self.fields)) if any(x.fields[n].value for x in self.rows)]


def screen(live: TableGame) -> Context:
    ruleset, catalogue = live.ruleset, _catalogue(live)
    return {
        "conflicts": [
            (x.question, ruleset.input[x.rows[-1].input], [_row(live, row) for row in x.rows])
            for x in conflicts_of(live.run)
        ],
        "catalogue": catalogue,
        "questions": grouped(catalogue.questions) if catalogue else {},
        "versions": live.versions,
        "has_begun": not live.is_only_the_apps,
        "sections": sections(live),
        "sides": sides_of(ruleset),
        "strategies": _opponents(live),
        "has_dice": any(each.manner == "chance" and not each.can_wait for each in ruleset.inputs),
        "person": PERSON,
        "stream_start": f"{start.astimezone():%Y-%m-%dT%H:%M:%S}"
        if (start := moment_of(live.game.ledger.stream_start))
        else "",
        "commitment": None if live.game.is_seeded else commitment_of(live.game),
    }


def _opponents(live: TableGame) -> dict[str, str]:
    """The strategies that a seat can have, with the words for each."""
    ruleset = live.ruleset
    names = {*strategies_of(ruleset, type(live.run.machine)), *live.seats.coached.values()}
    words = {each: f"the app: {each}" if each else "the app" for each in sorted(names)}
    if can_search(ruleset):
        usual = usual_opponent(ruleset)
        words |= {"" if x == usual else x: f"the app, thinking {y}" for x, y in STRENGTHS.items()}
    return words


def sections(live: TableGame) -> list[SetupSection]:
    ruleset, today = live.ruleset, datetime.date.today().isoformat()
    return [
        SetupSection(
            input,
            [f._replace(value=today if f.is_date else "") for f in forms.fields_of(ruleset, input)],
            [_row(live, fact) for fact in live.facts if fact.input == input.name],
        )
        for input in ruleset.inputs
        if input.is_setup
    ]


def is_dated(input: ir.Input) -> bool:
    return any(each.type.core == ir.DATE for each in input.event.parameters)


def add(live: TableGame, form: Form) -> str:
    fact, remarks = _typed_row(live, _setup_input(live, form), form)
    live.game.enter(fact)
    return _said(live, "Added.", remarks)


def row(live: TableGame, form: Form) -> Context:
    fact = _row_in(live, form)
    return {"input": live.ruleset.input[fact.input], "row": _row(live, fact)}


def edit_row(live: TableGame, form: Form) -> str:
    old = _row_in(live, form)
    if form.get("verb") == "remove":
        live.game.apply(corrections.removing(live.game, old.id))
        return _said(live, "The row is removed.", [])
    fact, remarks = _typed_row(live, live.ruleset.input[old.input], form)
    live.game.apply(corrections.correcting(live.game, old.id, fact))
    return _said(live, "The row is saved.", remarks)


def settle(live: TableGame, form: Form) -> str:
    """The page sends each answer as a field `ABOUT:SUBJECT`, or names one such to `reopen`."""
    catalogue = _catalogue(live)
    topics = {
        f"{x.topic.about}:{x.topic.subject}": x.topic
        for x in (catalogue.questions if catalogue else ())
    }
    typed = (
        {form["reopen"]: ""} if "reopen" in form else {x: y for x, y in form.items() if y.strip()}
    )
    if catalogue is None or not (answers := {topics[x]: typed[x] for x in typed if x in topics}):
        raise problem("Type an answer first.")
    catalogue.settle(answers)
    return "Saved for this product. Cards that are already entered stay as they are."


def paste(live: TableGame, form: Form) -> str:
    return _add_tables(live, [partial(pasted_grids, form.get("text", ""))])


def load(live: TableGame, form: Form) -> str:
    with forms.uploads_in(form) as readers:
        return _add_tables(live, readers, "other-goods" in form)


def reuse(live: TableGame, form: Form) -> str:
    """Takes over the tables that this game still lacks. A date serves once."""
    lacking = {
        each.input.name for each in sections(live) if not each.rows and not is_dated(each.input)
    }
    for file in live.earlier_games():
        path, facts = file.path, file.ledger.facts
        if any(map(live.run.is_setup, facts)):
            wanted = [evolve(each, place=path.name) for each in facts if each.input in lacking]
            return _added(live, wanted, [f"The set-up of {path.name} was used."])
    raise problem("No earlier game in this folder has a set-up.", place=str(live.path.parent))


def clear(live: TableGame, form: Form) -> str:
    name = _setup_input(live, form).name
    live.game.apply([Remove(each.id) for each in live.facts if each.input == name])
    return "Cleared."


def choose_version(live: TableGame, form: Form) -> str:
    if not live.is_only_the_apps:
        hint = "To play under another, start a new game."
        raise problem("A game keeps the version that it began under.", hint=hint)
    live.change_version(form.get("version", ""))
    return f"This game is played under version {live.ruleset.version}."


def seat(live: TableGame, form: Form) -> str:
    players = {side: form.get(f"side:{side}", PERSON) for side in sides_of(live.ruleset)}
    coached = {side: player for side, player in players.items() if player != PERSON}
    live.seat(Seats(coached, own_dice=form.get("dice") == "own"))
    return "The seats are taken."


def stream(live: TableGame, form: Form) -> str:
    try:
        typed = datetime.datetime.fromisoformat(form["start"]) if form.get("start") else None
    except ValueError:
        raise problem("Give the date and the time at which the stream started.") from None
    set_stream_start(live.game, moment := datetime.datetime.now() if "now" in form else typed)
    return "Each entry now has its place in the video." if moment else "The start is cleared."


def words(live: TableGame, form: Form) -> str:
    if not (typed := form.get("words", "").strip()):
        raise problem("Type some words first, such as a roll of dice or a line of the chat.")
    live.words = checked_words(typed)
    return "These words go into each draw from now on."


def _setup_input(live: TableGame, form: Form) -> ir.Input:
    if not (input := forms.input_in(live, form)).is_setup:
        raise problem(f"`{input.name}` is no part of the set-up.")
    return input


def _catalogue(live: TableGame) -> Catalogue | None:
    """If these rules read cards, and the dealer has named a product or settled a card."""
    found = live.completer if live.ruleset.has_sheet_contents else None
    return found if isinstance(found, Catalogue) and (found.checklist or found.questions) else None


def _row(live: TableGame, fact: Fact) -> SetupRow:
    fields = forms.fields_of(live.ruleset, live.ruleset.input[fact.input], fact)
    return SetupRow(fact.id, fact.place, fields)


def _row_in(live: TableGame, form: Form) -> Fact:
    if not live.run.is_setup(fact := live.game.ledger.fact(forms.number_in(form, "entry"))):
        raise problem(f"Entry {fact.id} is no part of the set-up.")
    return fact


def _typed_row(live: TableGame, input: ir.Input, form: Form) -> tuple[Fact, list[str]]:
    try:
        return read_row(live.run, input, forms.texts_in(form))
    except BadValue as error:
        raise problem(str(error)) from None


def _add_tables(live: TableGame, readers: Sequence[Reader], has_other_goods: bool = False) -> str:
    facts, notices = read_tables(live.run, readers, has_other_goods)
    return _added(live, facts, [f"{each.message} ({each.place})" for each in notices])


def _added(live: TableGame, facts: Sequence[Fact], remarks: Sequence[str]) -> str:
    shop = Shop(read_shelf(live.other_paths))
    facts, gone = in_stock(shop, with_screen_names(shop, live.ruleset, facts))
    live.game.extend(new := live.game.not_yet_entered(facts))
    known = len(facts) - len(new)
    again = [f"{counted(known, 'row was', 'rows were')} there already."] if known else []
    return _said(live, f"Added {counted(len(new), 'row')}.", [*again, *gone, *remarks])


def _said(live: TableGame, done: str, remarks: Sequence[str]) -> str:
    lines = [done, *remarks]
    if count := len(conflicts_of(live.run)):
        lines.append(f"{counted(count, 'question waits', 'questions wait')} at the top of Set-up.")
    return "\n".join(lines)
