"""Looking back: why a figure stands, and corrections, which are previewed before they are made."""

from __future__ import annotations

from typing import Any

from rulec.diagnostics import problem
from rulec.engine import rulings
from rulec.engine.facts import Fact
from rulec.explain import overridable, query
from rulec.explain.lookup import fact_numbered
from rulec.games import corrections
from rulec.games.outcome_diff import differences
from rulec.live.live_game import LiveGame
from rulec.storage.ledger import Line
from rulec.table import forms
from rulec.table.forms import Form, number_in
from rulec.table.screens import play

_MOST_LINES = 4


def screen(live: LiveGame) -> dict[str, Any]:
    hidden = play.face_down(live)
    facts = (each for each in reversed(live.facts) if not live.is_setup(each))
    return {
        "entries": [play.tell(live, each, is_hidden=each.id in hidden) for each in facts],
        "unplayed": {each.id for each in (*live.run.unplayed, *live.run.parked)},
    }


def explain(live: LiveGame, form: Form) -> dict[str, Any]:
    """About a cell of a report, or else about what the dealer asks in words."""
    if "report" in form:
        row = number_in(form, "row")
        return {"why": query.why_cell(live.game, form["report"], row, form.get("column", ""))}
    if play.face_down(live):
        raise problem("A choice is still face down. Ask when it has been shown.")
    return {"why": query.why(live.game, form.get("words", "").split())}


def entry(live: LiveGame, form: Form) -> dict[str, Any]:
    fact, ruleset = _fact_in(live, form), live.ruleset
    input = ruleset.input.get(fact.input)
    return {
        "told": play.tell(live, fact, is_hidden=False),
        "why": query.why(live.game, ["entry", str(fact.id)]),
        "fields": forms.fields_of(ruleset, input, fact) if input else [],
        "uses": overridable.overridable(live.game, fact.id),
    }


def insertion(live: LiveGame, form: Form) -> dict[str, Any]:
    input, inputs = forms.input_in(live, form), live.ruleset.inputs
    return {
        "before": _fact_in(live, form),
        "input": input,
        "fields": forms.fields_of(live.ruleset, input),
        "inputs": [each for each in inputs if each.manner != "automatic" and not each.is_setup],
    }


def preview(live: LiveGame, form: Form) -> dict[str, Any]:
    lines = _lines(live, form)
    return {
        "change": corrections.line_words(live.game, lines[0]),
        "differences": corrections.preview(live.game, lines).lines,
    }


def edit(live: LiveGame, form: Form) -> str:
    lines = _lines(live, form)
    change = corrections.line_words(live.game, lines[0])
    live.game._rewrite(lines)
    return f"Done: {change}."


def override(live: LiveGame, form: Form) -> str:
    before = live.run
    uses = overridable.overridable(live.game, _fact_in(live, form).id)
    if (use := next((each for each in uses if str(each) == form.get("use")), None)) is None:
        raise problem("This entry does not rest on that value now.", hint="Open the entry again.")
    ruling = rulings.overriding(
        before, use.step, use.evaluation, form.get("answer", ""), use.is_fleeting
    )
    ruling = live.game._record(ruling, form.get("because", ""), "")
    changes = differences(before, live.run).lines
    return f"Ruling {ruling.id} is recorded. {' · '.join(changes[:_MOST_LINES])}"


def _fact_in(live: LiveGame, form: Form) -> Fact:
    if not form.get("entry", "").strip("0"):
        raise problem("There is no entry to ask about yet.")
    fact = fact_numbered(live.game, number_in(form, "entry"))
    if fact.id in play.face_down(live):
        raise problem(f"Entry {fact.id} is still face down.")
    return fact


def _lines(live: LiveGame, form: Form) -> list[Line]:
    game, verb = live.game, form.get("verb")
    if verb == "withdraw":
        return corrections.withdrawing(game, number_in(form, "ruling"))
    number = _fact_in(live, form).id
    if verb == "remove":
        return corrections.removing(game, number)
    fact = forms.fact_from(live, forms.input_in(live, form), form)
    return (corrections.inserting if verb == "insert" else corrections.correcting)(
        game, number, fact
    )
