"""Looking back: why a figure stands, and corrections, which are previewed before they are made."""

from __future__ import annotations

from rulec import ir
from rulec.diagnostics import problem
from rulec.engine import rulings
from rulec.engine.display import compact
from rulec.engine.facts import Fact, Ruling
from rulec.engine.run import Asked
from rulec.explain import overridable, query
from rulec.games import corrections
from rulec.live.piles import reader_for
from rulec.storage.actions import Action
from rulec.table import forms
from rulec.table.forms import Context, Form, number_in
from rulec.table.game_files import TableGame
from rulec.table.screens import play


def screen(live: TableGame) -> Context:
    hidden = live.hidden()
    facts = (each for each in reversed(live.facts) if not live.run.is_setup(each))
    return {
        "entries": [play.tell(live, each, is_hidden=each.id in hidden) for each in facts],
        "unplayed": {each.id for each in (*live.run.unused, *live.run.parked)},
    }


def explain(live: TableGame, form: Form) -> Context:
    """About a cell of a report, or else about what the dealer asks in words."""
    if "report" in form:
        row = number_in(form, "row")
        return {"why": query.why_cell(live.seen, form["report"], row, form.get("column", ""))}
    return {"why": live.why(form.get("words", "").split())}


def entry(live: TableGame, form: Form) -> Context:
    fact, ruleset = _fact_in(live, form), live.ruleset
    input = ruleset.input.get(fact.input)
    is_played = fact.id in live.run.played
    return {
        "told": play.tell(live, fact, is_hidden=False),
        "why": query.why(live.seen, ["entry", str(fact.id)]) if is_played else None,
        "why_not": "" if is_played else _why_not_played(live, fact),
        "fields": forms.fields_of(ruleset, input, fact) if input else [],
        "uses": _sensible(live, overridable.overridable(live.seen, fact.id))
        if is_played and not live.is_guest
        else [],
    }


def insertion(live: TableGame, form: Form) -> Context:
    input, inputs = forms.input_in(live, form), live.ruleset.inputs
    return {
        "before": _fact_in(live, form),
        "input": input,
        "fields": forms.fields_of(live.ruleset, input),
        "inputs": [each for each in inputs if each.is_entered and not each.is_setup],
    }


def preview(live: TableGame, form: Form) -> Context:
    actions = _actions(live, form)
    is_override = form.get("verb") == "override"
    return {
        "change": f"overrule: {form['use']}, and you say {form.get('answer')}"
        + corrections.lapse_note(actions)
        if is_override
        else corrections.described(live.game, actions),
        "differences": corrections.preview(live.game, actions).lines,
    }


def edit(live: TableGame, form: Form) -> str:
    actions = _actions(live, form)
    change = corrections.described(live.game, actions)
    live.game.apply(actions)
    return f"Done: {change}."


def override(live: TableGame, form: Form) -> str:
    actions = _actions(live, {**form, "verb": "override"})
    changes = corrections.apply(live.game, actions).lines
    ruling = live.game.ledger.rulings[-1]
    ruled = f"{ruling.question} You ruled: {compact(ruling.answer)}."
    return f"Ruling {ruling.id} is recorded. {ruled} {' · '.join(changes)}"


def _why_not_played(live: TableGame, fact: Fact) -> str:
    run = live.seen.run
    if isinstance(run.stop, Asked):
        return "It waits for your ruling."
    if fact in run.parked or fact == run.unplayed[0] or run.is_over:
        return run.why_unplayed(fact)
    return f"It waits behind entry {run.unplayed[0].id}. {run.why_unplayed(run.unplayed[0])}"


def _sensible(
    live: TableGame, uses: list[overridable.Overridable]
) -> list[overridable.Overridable]:
    """Those that went straight into a result come first. Wordings and book-keeping are left out."""
    sources = {
        id(x)
        for step in {id(u.step): u.step for u in uses}.values()
        for effect in step.effects
        for x in effect.sources
    }
    own = (
        each
        for each in uses
        if each.definition.type.core != ir.TEXT
        and not live.ruleset.is_machinery(each.definition.origin)
    )
    return sorted(own, key=lambda each: id(each.evaluation) not in sources)


def _overruling(live: TableGame, form: Form) -> Ruling:
    uses = overridable.overridable(live.game, _fact_in(live, form).id)
    if (use := next((each for each in uses if str(each) == form.get("use")), None)) is None:
        raise problem("This entry does not rest on that value now.", hint="Open the entry again.")
    answer = form.get("answer", "")
    ruling = rulings.overriding(live.run, use.step, use.evaluation, answer, use.is_per_entry)
    return live.game.signed(ruling, form.get("because", ""), "")


def _fact_in(live: TableGame, form: Form) -> Fact:
    if not form.get("entry", "").strip("0"):
        raise problem("There is no entry to ask about yet.")
    fact = live.game.ledger.fact(number_in(form, "entry"))
    if fact.id in live.hidden():
        raise problem(f"Entry {fact.id} is still face down.")
    return fact


def _actions(live: TableGame, form: Form) -> list[Action]:
    game, verb = live.game, form.get("verb")
    if live.has_secrets:
        hint = "Use undo, or make the change once the game is over."
        raise problem("A change to an earlier entry could give away a secret.", hint=hint)
    if verb == "withdraw":
        return corrections.withdrawing(game, number_in(form, "ruling"))
    if verb == "override":
        return corrections.overruling(game, _overruling(live, form))
    number = (old := _fact_in(live, form)).id
    if verb == "remove":
        return corrections.removing(game, number)
    input = forms.input_in(live, form)
    over = old if verb != "insert" and input.name == old.input else None
    if "line" in form:
        if (fact := (reading := live.read(input, form["line"])).fact) is None:
            raise problem(reading.question)
    else:
        fact = reader_for(live.run, old, live.completer).from_form(
            input, forms.texts_in(form), over
        )
    return (corrections.inserting if verb == "insert" else corrections.correcting)(
        game, number, fact
    )
