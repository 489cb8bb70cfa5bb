"""The figures that the rulebook's prose shows, and what a dealer changes by typing over one."""

from __future__ import annotations

import json
from collections.abc import Mapping

from rulec import ir
from rulec.diagnostics import RulecError
from rulec.engine.display import cell
from rulec.table.desk.state import Visit
from rulec.versions import label
from rulec.workflow.drafting.edits import literal_in, named_values
from rulec.workflow.passages.drafted_book import figures_of


class Figures:
    """Both mappings are by hole. A draft with a mistake shows its values among the adopted."""

    def __init__(self, visit: Visit) -> None:
        try:
            rules = visit.draft.compiled()
        except RulecError:
            rules = visit.adopted
        self.texts = figures_of(rules)
        self._edits: dict[str, Mapping[str, str]] = {}
        for piece in (x for each in rules.ruleset.paragraphs for x in each.pieces):
            if piece.span and (edit := edit_of(rules.ruleset, piece)):
                self._edits[f"{{{piece.span.text}}}"] = edit
        for rule in named_values(visit.draft.version).values():
            name, value = label(rule.node), literal_in(rule.node)
            if value and value.kind == "number":
                self.texts[f"{{{name}}}"] = value.words
                self._edits[f"{{{name}}}"] = {"do": "value", "name": name}

    def edit_of(self, hole: str) -> Mapping[str, str] | None:
        return self._edits.get(hole)


def edit_of(ruleset: ir.Ruleset, piece: ir.Expr) -> dict[str, str] | None:
    """Gives the fields of the request that changes one piece of a paragraph, if any can."""
    assert isinstance(piece, ir.Apply)
    match piece.operands[0]:
        case ir.Use(definition=id) if ruleset.definition[id].literal:
            return {"do": "value", "name": ruleset.definition[id].name}
        case ir.Lookup(table=table, column=column, keys=(ir.Use(definition=id),)) if (
            ruleset.definition[id].literal and ruleset.table[table].is_kind
        ):
            rows = ruleset.table[table].row_of.items()
            choices = [(cell(cells[column]), cell(key)) for key, (_, _, cells) in rows]
            return {
                "do": "value",
                "name": ruleset.definition[id].name,
                "choices": json.dumps(choices),
            }
        case ir.Lookup(table=table, column=column, keys=(ir.Literal(value=key),)):
            return {"do": "cell", "table": table, "row": str(key), "column": column.casefold()}
    return None
