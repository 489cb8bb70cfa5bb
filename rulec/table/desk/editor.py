"""The editor of a clause's rule text: `rulec.ide` for a text box."""

from __future__ import annotations

from rulec import ide
from rulec.diagnostics import Source, problem
from rulec.syntax import highlight
from rulec.table.desk.state import Visit
from rulec.table.forms import Context
from rulec.versions.consolidating import consolidated
from rulec.versions.lock import digest

_PATH = "the editor"
_MOST_COMPLETIONS = 40


def editor(visit: Visit) -> Context:
    """It goes on with what was typed and never saved."""
    text = consolidated(clause := visit.clause)
    scrap = None if visit["afresh"] else visit.draft.notes.scraps.get(clause.id)
    if visit["afresh"]:
        _keep(visit, None)
    return {"text": scrap or text, "opened": digest(text), "is_scrap": scrap not in (None, text)}


def check(visit: Visit) -> Context:
    view = _view(visit, visit["typed"])
    _keep(visit, view.source.text if view.source.text != consolidated(visit.clause) else None)
    found = view.diagnostics()
    marks = [(x.labels[0].span, "wrong") for x in found if x.severity == "error"]
    lines = highlight.painted(view.source.text, [*highlight.colours(view.tree), *marks])
    return {"lines": lines, "diagnostics": found}


def completions(visit: Visit) -> list[dict[str, str]]:
    """Each replaces what was `typed` of it, since a page counts characters in another way."""
    before = visit["before"]
    found = ide.completions(_view(visit, before + visit["after"]), len(before))
    return [
        {"label": x.label, "detail": x.detail, "typed": before[x.start :], "text": x.text}
        for x in found[:_MOST_COMPLETIONS]
    ]


def save(visit: Visit) -> str:
    """A mistake in its sense may be mended in another clause, so only its wording must be right."""
    draft, clause = visit.draft, visit.clause
    if visit["opened"] != digest(consolidated(clause)):
        hint = "Your text is kept. Open the editor again, and compare it with the clause."
        _keep(visit, visit["typed"])
        raise problem(f"Clause {clause.id} has changed since you opened it.", hint=hint)
    name = f"A change to clause {clause.id}"
    text = draft.text_for(draft.edited(Source(_PATH, visit["typed"])), name)
    if text == (draft.source.text if draft.source else ""):
        raise problem(
            "This changes no rule and no text.", hint="An example alone makes no amendment."
        )
    draft.notes.scraps.pop(clause.id, None)
    draft.save(text, name)
    return "Saved in your draft."


def _view(visit: Visit, text: str) -> ide.EditorView:
    return ide.EditorView(visit.draft.texts, Source(_PATH, text), visit.desk.memory)


def _keep(visit: Visit, text: str | None) -> None:
    notes, id = visit.draft.notes, visit.clause.id
    if notes.scraps.get(id) != text:
        notes.scraps = {x: y for x, y in (notes.scraps | {id: text}).items() if y is not None}
        visit.draft.save_notes()
