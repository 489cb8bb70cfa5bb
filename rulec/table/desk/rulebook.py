"""The rulebook as players read it, with what each part of it would change if it were edited."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from rulec import ir
from rulec.book.document import Example
from rulec.book.examples import Storyteller
from rulec.book.illustrations import scenes_of
from rulec.book.provenance import mark_of
from rulec.compiler import CompiledRules
from rulec.diagnostics import Diagnostic, RulecError
from rulec.engine.display import cell
from rulec.engine.prose import pieces_of
from rulec.english import capitalised
from rulec.storage.ruling_record import read_record
from rulec.syntax import Node
from rulec.table.desk.figures import Figures, edit_of
from rulec.table.desk.state import Visit
from rulec.table.forms import Context
from rulec.versions import DRAFT, Clause, Rule, Version, assemble, label
from rulec.versions.model import TABLE_CARD, TableRow, opening_rules
from rulec.workflow.building.reopening import built_rules
from rulec.workflow.drafting.edits import literal_in, named_values
from rulec.workflow.drafting.reversal import taken_back
from rulec.workflow.passages.retyping import as_read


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
    rows: Sequence[TableRow]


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
    """A draft with mistakes is still shown. Machinery is shown only to whoever asks for it."""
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
        pages, problems = _Rulebook(version, None, Figures(visit)), error.diagnostics
    shown = [x for x in version.clauses if visit["machinery"] or "machinery" not in x.marks]

    return {
        "number": number,
        "problems": problems,
        "title": version.header.title,
        "preface": pages.opening(version.header),
        "parts": {
            x.ref.text: (x.title, pages.opening(x))
            for x in version.parts
            if any(y.part == x.ref.text for y in shown)
        },
        "entries": [pages.entry(each) for each in shown],
        "built": [] if number else built_rules(visit.folder.path, version),
        "has_machinery": len(shown) < len(version.clauses),
        "taken_back": taken_back(visit.adopted.ruleset),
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
    def __init__(
        self, version: Version, rules: CompiledRules | None, figures: Figures | None = None
    ) -> None:
        self._figures = figures
        self.rules, self._values = rules, named_values(version)
        texts = pieces_of(rules) if rules else {}
        self._paragraphs = {(x.origin.path, x.origin.line): (x, texts[x]) for x in texts}
        self._storyteller = Storyteller(rules.ruleset) if rules else None

    def opening(self, heading: Node) -> list[Prose]:
        return [self._prose(each) for each in opening_rules(heading)]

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
            return Prose(node.text, rule.label, [*self._unchecked(node.text)], is_drafted)
        ruleset = self.rules.ruleset
        paragraph, texts = self._paragraphs[rule.place]
        pieces = [
            ProsePiece(text, edit_of(ruleset, x))
            for x, text in zip(paragraph.pieces, texts, strict=True)
        ]
        return Prose(
            node.text,
            mark_of(ruleset, paragraph.standing, rule.amendment).label,
            pieces,
            is_drafted,
        )

    def _unchecked(self, written: str) -> Iterator[ProsePiece]:
        assert self._figures
        for piece in re.split(r"(\{[^{}]*\})", written):
            yield ProsePiece(as_read(piece, self._figures.texts), self._figures.edit_of(piece))

    def _sheet(self, rule: Rule) -> EditableTable:
        assert rule.grid
        name, choices = rule.node.name, [list[str]() for _ in rule.grid.columns]
        rows = rule.grid.rows
        if self.rules:
            ruleset, table = self.rules.ruleset, self.rules.ruleset.table[name]
            choices = [
                [cell(x) for x in ruleset.values_of(each.type)]
                for each in (*table.keys, *table.columns)
            ]
            in_force = ruleset.rows_in_force(table)
            rows = tuple(x for x, y in zip(rows, table.rows, strict=True) if y in in_force)
            choices[0] = [] if table.is_kind else choices[0]
        return EditableTable(
            rule, capitalised(ir.plural(name) if rule.node.kind == "kind" else name), choices, rows
        )
