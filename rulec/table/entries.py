"""Looking back: why a figure stands, and corrections, which are previewed before they are made."""

from __future__ import annotations

from typing import Any

from rulec.diagnostics import problem
from rulec.games import editing, overrides, rulings, why
from rulec.games.differences import differences
from rulec.games.facts import Fact
from rulec.games.ledger import Line
from rulec.games.subjects import fact_numbered
from rulec.table import forms, play
from rulec.table.forms import Form, number_in
from rulec.table.sitting import Sitting

_MOST_LINES = 4


def screen(sitting: Sitting) -> dict[str, Any]:
    hidden = play.face_down(sitting)
    facts = (each for each in reversed(sitting.facts) if not sitting.is_setup(each))
    return {
        "entries": [play.tell(sitting, each, is_hidden=each.id in hidden) for each in facts],
        "unplayed": {each.id for each in (*sitting.run.unplayed, *sitting.run.parked)},
    }


def explain(sitting: Sitting, form: Form) -> dict[str, Any]:
    """About a cell of a report, or else about what the dealer asks in words."""
    if "report" in form:
        row = number_in(form, "row")
        return {"why": why.why_cell(sitting.game, form["report"], row, form.get("column", ""))}
    if play.face_down(sitting):
        raise problem("A choice is still face down. Ask when it has been shown.")
    return {"why": why.why(sitting.game, form.get("words", "").split())}


def entry(sitting: Sitting, form: Form) -> dict[str, Any]:
    fact, ruleset = _fact_in(sitting, form), sitting.ruleset
    input = ruleset.input.get(fact.input)
    return {
        "told": play.tell(sitting, fact, is_hidden=False),
        "why": why.why(sitting.game, ["entry", str(fact.id)]),
        "fields": forms.fields_of(ruleset, input, fact) if input else [],
        "uses": overrides.overridable(sitting.game, fact.id),
    }


def insertion(sitting: Sitting, form: Form) -> dict[str, Any]:
    input, inputs = forms.input_in(sitting, form), sitting.ruleset.inputs
    return {
        "before": _fact_in(sitting, form),
        "input": input,
        "fields": forms.fields_of(sitting.ruleset, input),
        "inputs": [each for each in inputs if each.manner != "automatic" and not each.is_setup],
    }


def preview(sitting: Sitting, form: Form) -> dict[str, Any]:
    lines = _lines(sitting, form)
    return {
        "change": editing.line_words(sitting.game, lines[0]),
        "differences": editing.preview(sitting.game, lines).lines,
    }


def edit(sitting: Sitting, form: Form) -> str:
    lines = _lines(sitting, form)
    change = editing.line_words(sitting.game, lines[0])
    sitting.game._rewrite(lines)
    return f"Done: {change}."


def override(sitting: Sitting, form: Form) -> str:
    before = sitting.run
    uses = overrides.overridable(sitting.game, _fact_in(sitting, form).id)
    if (use := next((each for each in uses if str(each) == form.get("use")), None)) is None:
        raise problem("This entry does not rest on that value now.", hint="Open the entry again.")
    ruling = rulings.overriding(
        before, use.step, use.reason, form.get("answer", ""), use.is_fleeting
    )
    ruling = sitting.game._record(ruling, form.get("because", ""), "")
    changes = differences(before, sitting.run).lines
    return f"Ruling {ruling.id} is recorded. {' · '.join(changes[:_MOST_LINES])}"


def _fact_in(sitting: Sitting, form: Form) -> Fact:
    if not form.get("entry", "").strip("0"):
        raise problem("There is no entry to ask about yet.")
    fact = fact_numbered(sitting.game, number_in(form, "entry"))
    if fact.id in play.face_down(sitting):
        raise problem(f"Entry {fact.id} is still face down.")
    return fact


def _lines(sitting: Sitting, form: Form) -> list[Line]:
    game, verb = sitting.game, form.get("verb")
    if verb == "withdraw":
        return editing.withdrawing(game, number_in(form, "ruling"))
    number = _fact_in(sitting, form).id
    if verb == "remove":
        return editing.removing(game, number)
    fact = forms.fact_from(sitting, forms.input_in(sitting, form), form)
    return (editing.inserting if verb == "insert" else editing.correcting)(game, number, fact)
