"""Applies one amendment to the clauses of the version before it."""

from __future__ import annotations

import itertools
from collections.abc import Callable
from typing import assert_never

from attrs import Factory, define, evolve

from rulec.diagnostics import CommandHint, Diagnostic, Label, RulesError, did_you_mean, mistake
from rulec.syntax import Node, ast, fold
from rulec.versions.grids import edit_grid, read_grid
from rulec.versions.labels import (
    label,
    spelling,
)
from rulec.versions.member_edits import Target, edited
from rulec.versions.model import DRAFT, TABLE_CARD, Amendment, Clause, Rule
from rulec.versions.targets import Finder

_HEADING = ("REF", "STRING", "mark")
_REPEALS = ("repeal", "repeal_clause", "repeal_part", "repeal_members", "repeal_rows")

NO_CHANGE = "no change"
"""The code of the mistake in an amendment that changes only examples, or nothing."""

Report = Callable[[RulesError], None]
"""Is told of mistakes. The work goes on without what was at fault, unless this raises them."""


@define
class Text:
    """A version while amendments are applied to it. `drafts` has the paths of those so far."""

    header: Node
    parts: list[Node]
    clauses: list[Clause]
    objections: list[Diagnostic] = Factory(list)
    drafts: set[str] = Factory(set)

    def copy(self) -> Text:
        return Text(self.header, [*self.parts], [*self.clauses])

    def says_the_same_as(self, other: Text) -> bool:
        """Examples aside, since they change nothing."""
        pairs = itertools.zip_longest(self.clauses, other.clauses)
        return (self.header, self.parts) == (other.header, other.parts) and all(
            one is two or (one and two and _content(one) == _content(two)) for one, two in pairs
        )


def read_rule(node: Node, clause: str, amendment: str | None) -> Rule:
    grid = read_grid(node, amendment) if isinstance(node, ast.Table) else None
    is_marked_elsewhere = any(x.span.source != node.span.source for x in node.all("mark"))
    return Rule(node, clause, amendment, grid, is_edited=bool(grid) and is_marked_elsewhere)


def read_clause(node: Node, part: str | None, amendment: str | None) -> Clause:
    id = node.ref.text
    items = [child for child in node.children if child.kind not in _HEADING]
    if use := node.find("use_part"):
        hint = "Write out the rules that you want of it."
        raise mistake(use.span, "Only the base rules can use a common part.", hint)
    return Clause(
        id, node, part, tuple(read_rule(item, id, amendment) for item in items), amendment
    )


def check_id_is_free(clause: Clause, clauses: list[Clause]) -> None:
    for other in clauses:
        if fold(other.id) == fold(clause.id):
            raise mistake(
                clause.node.ref.span,
                f"There is already a clause {other.id}.",
                f"Give this one another id, or write `amend clause {other.id}` in an amendment.",
                Label(other.node.ref.span, "the first"),
            )


def placed(node: Node, clauses: list[Clause], version: str) -> tuple[int, Clause]:
    """A new clause goes after the one that it names, else after the last of its part."""
    prefix = node.ref.text.rpartition("-")[0]
    kin = [p for p, each in enumerate(clauses) if each.id.rpartition("-")[0] == prefix]
    place = kin[-1] if kin else len(clauses) - 1
    for mark in node.marks:
        if fold(mark.text).startswith("after "):
            place = Finder((), clauses, True).clause(evolve(mark, text=mark.text[len("after ") :]))
    clause = read_clause(node, clauses[place].part if clauses else None, version)
    check_id_is_free(clause, clauses)
    return place + 1, clause


def amend(text: Text, node: Node, version: str, is_strict: bool, report: Report) -> Amendment:
    """Changes `text` in place. Only a draft that no game has used `is_strict`."""
    return _Amender(text, node, version, is_strict).run(report)


class _Amender:
    def __init__(self, text: Text, node: Node, version: str, is_strict: bool) -> None:
        self._find = Finder(text.parts, text.clauses, is_strict)
        self._text, self._clauses = text, text.clauses
        self._node = node
        self._version = version
        self._touched: list[str] = []
        self._repealed: list[str] = []
        self._removed: list[tuple[Node, Node]] = []
        self._mistakes: list[Diagnostic] = []

    def run(self, report: Report) -> Amendment:
        before = self._text.copy()
        if self._version == DRAFT:
            self._text.drafts.add(self._node.span.source.path)
        changes = [each for each in self._node.children if isinstance(each, ast.Amending)]
        for change in sorted(changes, key=lambda x: isinstance(x, ast.Example | ast.ExampleEdit)):
            try:
                self._apply(change)
            except RulesError as error:
                self._mistakes += error.diagnostics
        if self._mistakes:
            report(RulesError(*self._mistakes))
        elif self._text.says_the_same_as(before):
            report(self._changes_nothing())
        return Amendment(
            self._version,
            self._node,
            tuple(self._touched),
            tuple(self._repealed),
            tuple(self._removed),
            tuple(self._find.found),
        )

    def _apply(self, change: ast.Amending) -> None:
        match change:
            case ast.Amend():
                place = self._find.clause(change.ref)
                for edit in change.edits:
                    try:
                        if isinstance(edit, ast.MemberEdit):
                            self._edit_members(edit, self._clauses[place])
                        else:
                            self._store(place, self._edit(self._clauses[place], edit))
                    except RulesError as error:
                        self._mistakes += error.diagnostics
            case ast.AddClause():
                self._add_clause(change.clause)
            case ast.ReplaceClause(clause=node):
                old = self._clauses[place := self._find.clause(node.ref)]
                self._supersede(node.ref, old.node, *(each.node for each in old.rules))
                new = read_clause(node, old.part, self._version)
                self._clauses[place] = evolve(old, node=new.node)
                self._store(place, [evolve(rule, clause=old.id) for rule in new.rules])
            case ast.RepealClause():
                self._repeal_clause(self._find.clause(change.ref), change)
            case ast.RepealPart():
                part = self._text.parts.pop(self._find.part(change.ref)).ref.text
                for clause in [each for each in self._clauses if each.part == part]:
                    self._repeal_clause(self._clauses.index(clause), change)
            case ast.Rename():
                self._rename(change)
            case ast.ReplaceOpening():
                self._replace_opening(change)
            case ast.CardEdit():
                self._mark(self._find.clause(change.ref), change)
            case ast.MemberEdit():
                self._edit_members(change, None)
            case ast.Example():
                if not self._clauses:
                    raise self._changes_nothing()
                homes = [p for p, each in enumerate(self._clauses) if each.id in self._touched]
                clause = self._clauses[place := homes[0] if homes else -1]
                rules = (*clause.rules, Rule(change, clause.id, self._version))
                self._clauses[place] = evolve(clause, rules=rules)
            case ast.ReplaceExample() | ast.RepealExample() | ast.RenameExample():
                self._change_example(change)
            case _:
                assert_never(change)

    def _edit(self, clause: Clause, edit: ast.Edit) -> list[Rule]:
        rules = list(clause.rules)

        def new(node: Node) -> Rule:
            return read_rule(node, clause.id, self._version)

        match edit:
            case ast.Paragraph():
                rules.append(new(edit))
            case ast.Add():
                rules.append(new(edit.rule))
            case ast.Replace():
                place = self._find.replaced(clause, edit.rule)
                rules[place] = self._replacing(rules[place], new(edit.rule))
            case ast.Repeal():
                self._supersede(edit, rules.pop(self._find.repealed(clause, edit.quoted)).node)
            case ast.RepealText():
                self._supersede(edit, rules.pop(self._find.paragraph(clause, edit.quoted)).node)
            case ast.AddText(place=beside):
                place = self._find.paragraph(clause, beside.quoted) + (beside.kind == "put_after")
                rules[place:place] = map(new, edit.paragraphs)
            case ast.ReplaceText():
                paragraphs = [*map(new, edit.paragraphs)]
                if edit.opening:
                    place = self._find.paragraph(clause, edit.opening)
                    if len(paragraphs) == 1:
                        _different(paragraphs[0], rules[place])
                    self._supersede(edit, rules[place].node)
                    rules[place : place + 1] = paragraphs
                else:
                    self._supersede(edit, *(rule.node for rule in rules if rule.is_prose))
                    rules = paragraphs + [rule for rule in rules if not rule.is_prose]
            case ast.RowEdit():
                place = self._find.table(clause, edit.named)
                grid = rules[place].grid
                assert grid
                new_grid = edit_grid(grid, edit, self._version, self._supersede)
                rules[place] = evolve(rules[place], grid=new_grid, is_edited=True)
            case _:
                assert_never(edit)
        return rules

    def _edit_members(self, edit: ast.MemberEdit, home: Clause | None) -> None:
        """Outside `amend clause`, the rule is found by its name alone."""
        target = Target.of(edit)
        place, index = self._find.holder(target, home)
        rules = list(self._clauses[place].rules)
        node = edited(rules[index].node, edit, self._supersede)
        rules[index] = evolve(rules[index], node=node, is_edited=True)
        if node.kind == "example":
            self._clauses[place] = evolve(self._clauses[place], rules=tuple(rules))
        else:
            self._store(place, rules)

    def _repeal_clause(self, place: int, change: Node) -> None:
        clause = self._clauses.pop(place)
        self._supersede(change, clause.node, *(each.node for each in clause.rules))
        self._repealed.append(clause.id)

    def _rename(self, change: Node) -> None:
        text, title = self._text, change.quoted

        def renamed(node: Node) -> Node:
            self._supersede(title, old := node.quoted)
            return evolve(node, children=tuple(title if x is old else x for x in node.children))

        if change.kind == "rename_clause":
            clause = self._clauses[place := self._find.clause(change.ref)]
            self._clauses[place] = evolve(clause, node=renamed(clause.node))
            self._store(place, list(clause.rules))
        elif change.kind == "rename_part":
            place = self._find.part(change.ref)
            text.parts[place] = renamed(text.parts[place])
        elif fold(change.name) in ("ruleset", "game", fold(text.header.name)):
            text.header = renamed(text.header)
        else:
            hint = f"Write `rename the {text.header.name}`, `rename part ID` or `rename clause ID`."
            raise mistake(change.named.span, f"`{change.name}` cannot be renamed.", hint)

    def _replace_opening(self, change: ast.ReplaceOpening) -> None:
        def reopened(node: Node) -> Node:
            heading = (each for each in node.children if not isinstance(each, ast.Paragraph))
            return evolve(node, children=(*heading, *change.paragraphs))

        if change.part:
            place = self._find.part(change.part)
            self._text.parts[place] = reopened(self._text.parts[place])
        else:
            self._text.header = reopened(self._text.header)

    def _mark(self, place: int, change: Node) -> None:
        clause = self._clauses[place]
        own = [each for each in clause.node.all("mark") if fold(each.name) == TABLE_CARD]
        if bool(own) == (change.kind == "put_on_card"):
            message = f"Clause {clause.id} is {'already' if own else 'not'} {TABLE_CARD}."
            raise mistake(change.span, message, "Leave this out.")
        mark = Node("mark", (Node("phrase", (), TABLE_CARD, change.span),), "", change.span)
        children = [x for x in clause.node.children if x not in own] + ([] if own else [mark])
        self._clauses[place] = evolve(clause, node=evolve(clause.node, children=tuple(children)))
        self._store(place, list(clause.rules))

    def _replacing(self, old: Rule, new: Rule) -> Rule:
        self._supersede(new.node, old.node)
        return evolve(_different(new, old), is_in_tests=old.is_in_tests)

    def _supersede(self, change: Node, *old: Node) -> None:
        """Objects if what goes was written by this very amendment, or by another draft."""
        own = self._node.span.source.path
        if change.kind in _REPEALS:
            self._removed += [(each, change) for each in old]
        for node in (inner for each in old for inner in each.walk()):
            if (path := node.span.source.path) == own or path in self._text.drafts:
                who = "This amendment has" if path == own else "Another draft has"
                message = f"{who} already changed this, and one change would undo the other."
                hint = "Keep one of them, or join them."
                labels = Label(change.span), Label(node.span, "the first change")
                self._text.objections.append(Diagnostic(message, labels, hint))
                return

    def _add_clause(self, node: Node) -> None:
        self._clauses.insert(*placed(node, self._clauses, self._version))
        self._touched.append(node.ref.text)

    def _change_example(self, change: ast.ExampleEdit) -> None:
        """Outside `amend clause`, an example is found by its name alone."""
        name = (change.example if isinstance(change, ast.ReplaceExample) else change).quoted
        known = {}
        for place, clause in enumerate(self._clauses):
            for index, rule in enumerate(clause.rules):
                if rule.node.kind == "example":
                    known[spelling(label(rule.node))] = place, index
        if spelling(name.text) not in known:
            hint = did_you_mean(
                name.text,
                known,
                CommandHint.of("`rulec test` lists an example that fails by name."),
            )
            raise mistake(name.span, f'There is no example "{name.text}".', hint)
        place, index = known[spelling(name.text)]
        clause = self._clauses[place]
        rules = list(clause.rules)
        self._find.found.append((name, rules[index].node))
        if isinstance(change, ast.ReplaceExample):
            rules[index] = self._replacing(
                rules[index], Rule(change.example, clause.id, self._version)
            )
        elif isinstance(change, ast.RenameExample):
            old = rules[index].node
            self._supersede(change, old.quoted)
            node = evolve(old, children=(change.new_title, *old.children[1:]))
            rules[index] = evolve(rules[index], node=node, is_edited=True)
        else:
            del rules[index]
        self._clauses[place] = evolve(clause, rules=tuple(rules))

    def _store(self, place: int, rules: list[Rule]) -> None:
        clause = self._clauses[place]
        amended_by = tuple(dict.fromkeys((*clause.amended_by, self._version)))
        self._clauses[place] = evolve(clause, rules=tuple(rules), amended_by=amended_by)
        if clause.id not in self._touched:
            self._touched.append(clause.id)

    def _changes_nothing(self) -> RulesError:
        hint = "Say what changes, under `amend clause`, `add clause` or `repeal clause`."
        labels = (Label(self._node.quoted.span),)
        return RulesError(
            Diagnostic("This amendment changes nothing.", labels, hint, code=NO_CHANGE)
        )


def _different(new: Rule, old: Rule) -> Rule:
    if new.content == old.content:
        same = Label(old.node.span, "it already says this")
        raise mistake(new.node.span, "This changes nothing.", "Change it, or leave it out.", same)
    return new


def _content(clause: Clause) -> object:
    rules = [rule.content for rule in clause.rules if rule.node.kind != "example"]
    return clause.node.all(*_HEADING), rules
