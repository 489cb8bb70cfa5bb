"""The rulebook as players read it, with what each part of it would change if it were edited."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from rulec import ir
from rulec.book.document import Example
from rulec.book.examples import Storyteller
from rulec.book.illustrations import scenes_of
from rulec.book.provenance import mark_of
from rulec.compiler import CompiledRules
from rulec.diagnostics import Diagnostic, RulecError
from rulec.engine.display import cell
from rulec.engine.prose import pieces_of, prose_of
from rulec.english import capitalised
from rulec.storage.ruling_record import read_record
from rulec.table.desk.state import Visit
from rulec.table.forms import Context
from rulec.versions import DRAFT, Clause, Rule, Version, assemble, label
from rulec.versions.model import TABLE_CARD
from rulec.workflow.drafting.edits import literal_in, named_values


class ProsePiece(NamedTuple):
    """`edit` has the fields of the request that changes it, if one can."""

    text: str
    edit: Mapping[str, str] | None = None


class Prose(NamedTuple):
    written: str
    label: str
    pieces: Sequence[ProsePiece]
    is_drafted: bool


class EditableTable(NamedTuple):
    """A table. `choices` has, for each column, the values that it is limited to."""

    rule: Rule
    title: str
    choices: Sequence[Sequence[str]]


class ClauseEntry(NamedTuple):
    """`values` are the named ones that none of its paragraphs shows."""

    clause: Clause
    title: str
    marks: Sequence[str]
    prose: Sequence[Prose]
    values: Sequence[tuple[str, ProsePiece]]
    sheets: Sequence[EditableTable]
    examples: Sequence[Example]
    illustrations: Sequence[str]
    """Only their titles, since drawing one means running it."""

    @property
    def is_on_card(self) -> bool:
        return TABLE_CARD in self.marks


def screen(visit: Visit) -> Context:
    """A draft with mistakes is still shown, with the braces in its prose unfilled."""
    number = visit.form.get("version", "")
    problems: Sequence[Diagnostic] = ()
    texts = visit.folder.texts(number) if number else visit.draft.texts
    try:
        version = assemble(texts, may_change_nothing=True)
    except RulecError as error:
        version, number, problems = (
            assemble(visit.folder.texts()),
            visit.adopted.version,
            error.diagnostics,
        )
    try:
        pages = _Rulebook(version, visit.adopted if problems else CompiledRules(texts))
    except RulecError as error:
        pages, problems = _Rulebook(version, None), error.diagnostics
    prose = prose_of(pages.rules or visit.adopted)
    ruleset = (pages.rules or visit.adopted).ruleset
    return {
        "number": number,
        "problems": problems,
        "title": version.header.title,
        "preface": [prose[each] for each in ruleset.preface],
        "parts": {x.id: (x.title, [prose[each] for each in x.paragraphs]) for x in ruleset.parts},
        "entries": [pages.entry(each) for each in version.clauses],
        "amendments": visit.adopted.ruleset.amendments,
        "record": [x for x in read_record(visit.folder.path) if x.outcome == "one-off"],
    }


def illustration(visit: Visit) -> Context:
    number = visit.form.get("version", "")
    rules = CompiledRules(visit.folder.texts(number) if number else visit.draft.texts)
    title = visit.form.get("title", "")
    named = (each for each in rules.ruleset.illustrations if each.name == title)
    return {"title": title, "scenes": [x for each in named for x in scenes_of(rules, each)]}


class _Rulebook:
    def __init__(self, version: Version, rules: CompiledRules | None) -> None:
        self.rules, self._values = rules, named_values(version)
        texts = pieces_of(rules) if rules else {}
        self._paragraphs = {(x.origin.path, x.origin.line): (x, texts[x]) for x in texts}
        self._storyteller = Storyteller(rules.ruleset) if rules else None

    def entry(self, clause: Clause) -> ClauseEntry:
        prose = [self._prose(each) for each in clause.prose]
        shown = {x.edit.get("name") for each in prose for x in each.pieces if x.edit}
        values = [
            (capitalised(name), ProsePiece(value.words, {"do": "value", "name": name}))
            for rule in self._values.values()
            if rule.clause == clause.id and (name := label(rule.node)) not in shown
            if (value := literal_in(rule.node))
            and value.kind in ("number", "yes", "no", "text", "date")
        ]
        examples, told = [], self.rules.ruleset.illustrations if self.rules else ()
        if self.rules and self._storyteller:
            examples = self._storyteller.examples(self.rules.ruleset.clause[clause.id])
        return ClauseEntry(
            clause,
            clause.node.title,
            clause.marks,
            prose,
            values,
            [self._sheet(each) for each in clause.rules if each.grid and each.node.find("ROW")],
            [each for each in examples if not each.is_extra],
            [each.name for each in told if each.origin.clause == clause.id],
        )

    def _prose(self, rule: Rule) -> Prose:
        node, is_drafted = rule.node, rule.amendment == DRAFT
        if self.rules is None:
            return Prose(node.text, rule.label, [ProsePiece(node.text)], is_drafted)
        ruleset = self.rules.ruleset
        paragraph, texts = self._paragraphs[rule.place]
        pieces = [
            ProsePiece(text, _edit(ruleset, x))
            for x, text in zip(paragraph.pieces, texts, strict=True)
        ]
        return Prose(
            node.text,
            mark_of(ruleset, paragraph.standing, rule.amendment).label,
            pieces,
            is_drafted,
        )

    def _sheet(self, rule: Rule) -> EditableTable:
        assert rule.grid
        name, choices = rule.node.name, [list[str]() for _ in rule.grid.columns]
        if self.rules:
            ruleset, table = self.rules.ruleset, self.rules.ruleset.table[name]
            choices = [
                [cell(x) for x in ruleset.values_of(each.type)]
                for each in (*table.keys, *table.columns)
            ]
            choices[0] = [] if table.is_kind else choices[0]
        return EditableTable(
            rule, capitalised(ir.plural(name) if rule.node.kind == "kind" else name), choices
        )


def _edit(ruleset: ir.Ruleset, piece: ir.Expr) -> dict[str, str] | None:
    assert isinstance(piece, ir.Apply)
    match piece.operands[0]:
        case ir.Use(definition=id) if ruleset.definition[id].literal:
            return {"do": "value", "name": ruleset.definition[id].name}
        case ir.Lookup(table=table, column=column, keys=(ir.Literal(value=key),)):
            return {"do": "cell", "table": table, "row": str(key), "column": column.casefold()}
    return None
