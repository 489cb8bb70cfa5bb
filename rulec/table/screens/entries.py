"""Looking back: why a figure stands, and corrections, which are previewed before they are made."""

from __future__ import annotations

from rulec.diagnostics import problem
from rulec.engine import rulings
from rulec.engine.facts import Fact
from rulec.explain import overridable, query
from rulec.games import corrections
from rulec.games.outcome_diff import differences
from rulec.storage.actions import Action
from rulec.table import forms
from rulec.table.forms import Context, Form, number_in
from rulec.table.game_files import TableGame
from rulec.table.screens import play

_MOST_LINES = 4


def screen(live: TableGame) -> Context:
    hidden = live.face_down()
    facts = (each for each in reversed(live.facts) if not live.run.is_setup(each))
    return {
        "entries": [play.tell(live, each, is_hidden=each.id in hidden) for each in facts],
        "unplayed": {each.id for each in (*live.run.unplayed, *live.run.parked)},
    }


def explain(live: TableGame, form: Form) -> Context:
    """About a cell of a report, or else about what the dealer asks in words."""
    if "report" in form:
        row = number_in(form, "row")
        return {"why": query.why_cell(live.game, form["report"], row, form.get("column", ""))}
    return {"why": live.why(form.get("words", "").split())}


def entry(live: TableGame, form: Form) -> Context:
    fact, ruleset = _fact_in(live, form), live.ruleset
    input = ruleset.input.get(fact.input)
    return {
        "told": play.tell(live, fact, is_hidden=False),
        "why": query.why(live.game, ["entry", str(fact.id)]),
        "fields": forms.fields_of(ruleset, input, fact) if input else [],
        "uses": overridable.overridable(live.game, fact.id),
    }


def insertion(live: TableGame, form: Form) -> Context:
    input, inputs = forms.input_in(live, form), live.ruleset.inputs
    return {
        "before": _fact_in(live, form),
        "input": input,
        "fields": forms.fields_of(live.ruleset, input),
        "inputs": [each for each in inputs if each.manner != "automatic" and not each.is_setup],
    }


def preview(live: TableGame, form: Form) -> Context:
    actions = _actions(live, form)
    return {
        "change": corrections.described(live.game, actions[0]),
        "differences": corrections.preview(live.game, actions).lines,
    }


def edit(live: TableGame, form: Form) -> str:
    actions = _actions(live, form)
    change = corrections.described(live.game, actions[0])
    live.game.apply(actions)
    return f"Done: {change}."


def override(live: TableGame, form: Form) -> str:
    before = live.run
    uses = overridable.overridable(live.game, _fact_in(live, form).id)
    if (use := next((each for each in uses if str(each) == form.get("use")), None)) is None:
        raise problem("This entry does not rest on that value now.", hint="Open the entry again.")
    ruling = rulings.overriding(
        before, use.step, use.evaluation, form.get("answer", ""), use.is_per_entry
    )
    ruling = live.game.rule(ruling, form.get("because", ""))
    changes = differences(before, live.run).lines
    return f"Ruling {ruling.id} is recorded. {' · '.join(changes[:_MOST_LINES])}"


def _fact_in(live: TableGame, form: Form) -> Fact:
    if not form.get("entry", "").strip("0"):
        raise problem("There is no entry to ask about yet.")
    fact = live.game.ledger.fact(number_in(form, "entry"))
    if fact.id in live.face_down():
        raise problem(f"Entry {fact.id} is still face down.")
    return fact


def _actions(live: TableGame, form: Form) -> list[Action]:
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
