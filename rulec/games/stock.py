"""Which of the things that a game's set-up lists were given away in it."""

from __future__ import annotations

from rulec.engine.run import Run


def given_away(run: Run) -> dict[int, str]:
    """Gives each text that has become an item on a slip, by the id of its row. It spoils the run.

    Two rows can hold the same words, so each text is swapped for a tracer before slips are made.
    """
    texts = {}
    for step in run.steps:
        for effect in step.effects if step.fact and run.is_setup(step.fact) else ():
            state = run.ruleset.state.get(effect.state)
            if step.fact and state and state.type.present.form == "text" and effect.value:
                tracer = f"\0{step.fact.id} {effect.state}\0"
                texts[tracer] = step.fact.id, str(effect.value)
                run.machine.write_state(effect.state, effect.key, tracer)
    items = " ".join(
        str(cell)
        for widget in run.ruleset.widgets
        if widget.form == "slips"
        for row in run.report(widget.report)
        for column, cell in row.items()
        if column not in dict(widget.roles).values()
    )
    return dict(found for tracer, found in texts.items() if tracer in items)
