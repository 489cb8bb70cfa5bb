"""What the dealer does to the rulebook and to a draft. Each action says what it did."""

from __future__ import annotations

from rulec.diagnostics import problem
from rulec.engine import unparse
from rulec.english import capitalised
from rulec.syntax import title
from rulec.table.desk.building import follow_up
from rulec.table.desk.figures import Figures
from rulec.table.desk.state import Visit
from rulec.versions import Version
from rulec.workflow.drafting import edits
from rulec.workflow.drafting.reversal import take_back as write_reversal
from rulec.workflow.drafting.working_draft import WorkingDraft
from rulec.workflow.passages.retyping import retyped


def value(visit: Visit) -> str:
    name, typed = visit["name"], visit["typed"]
    return _made(visit, edits.set_value(visit.draft.version, name, typed), f"{name}: {typed}")


def cell(visit: Visit) -> str:
    table, row, column, typed = (visit[each] for each in ("table", "row", "column", "typed"))
    changes = edits.set_cell(visit.draft.version, table, row, column, typed)
    if fields := follow_up(visit, table, row, column, typed):
        visit.next_dialog = {"part": "builder", **fields}
        return "That raises one more question."
    return _made(visit, changes, f"{row}: {column} {typed or 'left empty'}")


def add_row(visit: Visit) -> str:
    cells = {x.removeprefix("cell:"): y for x, y in visit.form.items() if x.startswith("cell:")}
    changes = edits.add_row(visit.draft.version, visit["table"], cells)
    return _made(visit, changes, f"a new row of {visit['table']}")


def remove_row(visit: Visit) -> str:
    changes = edits.remove_row(visit.draft.version, visit["table"], visit["row"])
    return _made(visit, changes, f"{visit['table']} without {visit['row']}")


def reword(visit: Visit) -> str:
    """A number that is typed over a figure changes the value, and not only the words."""
    version, old = visit.draft.version, visit["old"]
    figures = Figures(visit)
    typed, numbers = retyped(old, figures.texts, visit["typed"])
    if "opening" in visit.form:
        changes, what = edits.reword_opening(version, visit["opening"], old, typed), "the opening"
    else:
        changes, what = edits.reword(version, visit.clause, old, typed), f"clause {visit.clause.id}"
    values = [_setting(version, figures, hole, number) for hole, number in numbers.items()]
    words = [] if numbers and unparse.one_line(typed) == old else [changes]
    return _made(visit, "\n".join([*words, *values]), f"new words for {what}")


def _setting(version: Version, figures: Figures, hole: str, number: int) -> str:
    match figures.edit_of(hole):
        case {"do": "value", "name": name}:
            return edits.set_value(version, name, str(number))
        case {"do": "cell", "table": table, "row": row, "column": column}:
            return edits.set_cell(version, table, row, column, str(number))
    message = f"The {figures.texts[hole]} there is worked out from other figures."
    raise problem(message, hint="Change those, and it will follow. Nothing was changed.")


def add_clause(visit: Visit) -> str:
    changes = edits.add_clause(visit.draft.version, visit.clause, visit["title"], visit["typed"])
    return _made(visit, changes, visit["title"])


def remove_clause(visit: Visit) -> str:
    """What depended on it may be the next to go, so the draft may be left with mistakes."""
    id = visit.clause.id
    visit.draft.change(f"repeal clause {id}", f"Repealing clause {id}", is_checked=False)
    return f"Clause {id} is removed in your draft."


def rename_clause(visit: Visit) -> str:
    if not (name := unparse.one_line(visit["typed"])):
        raise problem("A clause needs a title.")
    id = visit.clause.id
    return _made(visit, f"rename clause {id} {title(name)}", f"a new title for clause {id}")


def table_card(visit: Visit) -> str:
    verb, place = ("put", "on") if visit["on"] else ("take", "off")
    words = f"clause {visit.clause.id} {place} the table card"
    return _made(visit, f"{verb} {words}", words)


def describe(visit: Visit) -> str:
    visit.draft.notes.is_untitled &= visit["title"] == visit.draft.title
    visit.draft.describe(visit["title"], visit["reason"])
    visit.desk.reader.note_answer(())
    return ""


def undo(visit: Visit) -> str:
    return f"Undone: {visit.draft.undo()}."


def discard(visit: Visit) -> str:
    visit.draft.save("", "Discarding the draft")
    return "The draft is discarded. Undo brings it back."


def take_back(visit: Visit) -> str:
    draft = WorkingDraft.new(visit.folder, f"taking back {visit['amendment']}")
    write_reversal(draft, visit["amendment"])
    visit.next_page = visit.link("review", draft=draft.path.stem)
    return ""


def _made(visit: Visit, changes: str, name: str) -> str:
    draft = visit.draft
    draft.notes.is_untitled |= draft.source is None
    draft.change(changes, capitalised(name), retitles=draft.notes.is_untitled)
    return (
        "Saved in your draft."
        if visit.draft.source
        else "The rules are as they were, so the draft is gone."
    )
