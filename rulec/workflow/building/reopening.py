"""The record of built rules, by which each can be opened again in its sentence.

A sentence cannot be read back from logic, so `built.json` keeps its answers and how to undo it.
A record counts while the rules hold the lines that it wrote, so undoing, discarding, adopting and
taking back need not touch the file.
"""

from __future__ import annotations

import contextlib
import re
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import cattrs
from attrs import evolve, frozen

from rulec.compiler import CompiledRules
from rulec.diagnostics import RulesError, problem
from rulec.files import json_bytes, replace_files, stored_json
from rulec.serialise import short_digest
from rulec.syntax import Node, ast, title
from rulec.versions import Version, members_of
from rulec.versions.targets import opening_of
from rulec.workflow.building.forms import Built
from rulec.workflow.drafting.deriving import changes_to
from rulec.workflow.drafting.edits import literal_in, named_values, under
from rulec.workflow.drafting.working_draft import WorkingDraft
from rulec.workflow.folders import lock

FORMAT = 1
FILE = "built.json"
_LARGEST, _MOST_KEPT, _LONGEST_TITLE = 16_000_000, 1_000, 120


@frozen
class BuiltRule:
    """`lines` are those that it added to the logic, and `prose` its paragraph as it was written.

    `undos` are lines of an amendment. The first takes all of it back, and a second leaves the
    facts and counts that it declared.
    """

    form: str
    clause: str
    answers: Mapping[str, str]
    figures: Mapping[str, str]
    words: str
    prose: str
    lines: Sequence[str]
    undos: Sequence[str]

    @property
    def key(self) -> str:
        return short_digest(self.form, self.clause, *self.lines, self.prose)

    def answers_in(self, version: Version) -> dict[str, str]:
        """Takes each figure as it now stands, since the dealer may have changed it in the book."""
        named = named_values(version)
        rules = ((blank, named.get(name.casefold())) for blank, name in self.figures.items())
        values = {blank: literal_in(rule.node) for blank, rule in rules if rule}
        return {**self.answers, **{blank: x.words for blank, x in values.items() if x}}


def built_rules(folder: Path, version: Version) -> list[BuiltRule]:
    """Lists those that this version still holds."""
    lines, prose = _lines_of(version), {each.node.text for each in version.rules if each.is_prose}
    held = (
        x for x in _read(folder) if (lines.issuperset(x.lines) if x.lines else x.prose in prose)
    )
    return [*{tuple(each.lines) or each.prose: each for each in held}.values()]


def add(draft: WorkingDraft, built: Built, undo: str = "", reason: str = "") -> None:
    """Puts a whole sentence into the draft, after the `undo` of one that it replaces."""
    earlier = [undo] if undo else []
    before, after = draft.amended(*earlier), draft.amended(*earlier, built.changes)
    bases = [before, *([draft.amended(*earlier, built.groundwork)] if built.groundwork else [])]
    undos = [changes_to(_logic_of(after), _logic_of(each)) for each in bases]
    lines = sorted(_lines_of(after) - _lines_of(bases[-1]))
    draft.notes.is_untitled |= draft.source is None
    said = [x for x in re.split(r"(?<=\w)\. ", built.words) if not x.startswith("The dealer notes")]
    name = textwrap.shorten(
        (*said, built.words)[0].removesuffix("."), _LONGEST_TITLE, placeholder="…"
    )
    draft.change(
        [*earlier, built.changes],
        name,
        retitles=draft.notes.is_untitled and bool(draft.source),
        reason=reason,
    )
    if built.is_a_rule:
        terms = built.form, built.clause, built.answers, built.figures, built.words, built.prose
        with lock(draft.folder):
            rules = [*_read(draft.folder.path), BuiltRule(*terms, lines, undos)][-_MOST_KEPT:]
            document = {"format": FORMAT, "rules": cattrs.unstructure(rules)}
            replace_files({draft.folder.path / FILE: json_bytes(document)})


def without(draft: WorkingDraft, rule: BuiltRule) -> tuple[str, CompiledRules]:
    """Gives the lines that take a built rule out of the draft's version, and the rules then."""
    failure = ""
    for undo in rule.undos:
        changes = "\n".join([undo, *_without_prose(draft.version, rule)])
        with contextlib.suppress(RulesError):
            changes = "\n".join([changes, *_without_examples(draft, changes)])
        try:
            return changes, draft.check(draft.text_for(draft.amended(changes), rule.words))
        except RulesError as error:
            failure = error.message
    hint = f"Change that one first, or edit the logic of clause {rule.clause}."
    raise problem(f"A later rule builds on this one. {failure}", hint=hint)


def _without_prose(version: Version, rule: BuiltRule) -> Iterator[str]:
    """Its paragraph may have been reworded, and is then known by its figures."""
    holes = [f"{{{name}}}" for name in rule.figures.values()]
    for clause in version.clauses:
        for each in clause.prose:
            if each.node.text == rule.prose or any(x in each.node.text for x in holes):
                yield under(clause.id, f"repeal text {title(opening_of(clause, each))}")


def _without_examples(draft: WorkingDraft, changes: str) -> Iterator[str]:
    """The cases that were kept for a rule may name what it declared."""
    version = draft.amended(changes)
    spans = (x.span for each in draft.mistakes_in(version) for x in each.labels[:1])
    rules = filter(None, map(version.rule_at, spans))
    for name in dict.fromkeys(each.node.title for each in rules if each.node.kind == "example"):
        yield f"repeal example {title(name)}"


def _read(folder: Path) -> list[BuiltRule]:
    if not (path := folder / FILE).is_file():
        return []
    hint = "Delete this file. The rules stay, but cannot be opened in their sentences again."
    damaged = problem("The record of built rules cannot be read.", place=str(path), hint=hint)
    with stored_json(path, _LARGEST, damaged, "record of built rules", FORMAT) as document:
        return cattrs.structure(document["rules"], list[BuiltRule])


def _logic_of(version: Version) -> Version:
    clauses = (evolve(each, rules=tuple(each.logic)) for each in version.clauses)
    return evolve(version, clauses=tuple(clauses))


def _lines_of(version: Version) -> set[str]:
    """Gives each rule and statement on one line, however it is laid out. Figures are left out."""
    rules = (x for x in version.rules if not (x.is_prose or x.grid or literal_in(x.node)))
    logic = (each for each in rules if each.node.kind != "example")
    return {f"{each.clause}: {x.words}" for each in logic for x in _leaves(each.node)}


def _leaves(node: Node) -> Iterator[Node]:
    match node:
        case ast.If():
            inner = [*node.body, *(node.otherwise.body if node.otherwise else ())]
            yield node.condition
        case ast.ForEach() | ast.Repeat() | ast.When() | ast.Procedure():
            inner = [*node.body]
        case _:
            inner = []
            members = members_of(node)
            yield from members or [node]
    yield from (x for each in inner for x in _leaves(each))
