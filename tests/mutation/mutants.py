"""Which rules are the subject, what each of them is for, and their mutants."""

from pathlib import Path
from typing import NamedTuple

from attrs import evolve

from rulec import ir
from rulec.diagnostics import Source
from rulec.ir import children
from rulec.versions import Rule, Texts, label
from tests.mutation.operators import STATEMENTS, Edit, edits_of

PLAY, COACHING, REPORTS, NARRATION, SHEET = "play", "coaching", "reports", "narration", "sheet"


class Mutant(NamedTuple):
    rule: Rule
    edit: Edit
    purpose: str

    @property
    def name(self):
        """Stays the same while other rules are edited."""
        node, edit = self.rule.node, self.edit
        start = edit.span.start - node.span.start
        return f"{self.rule.clause} {label(node)} {start} {edit.span.text!r} {edit.text!r}"

    def __str__(self):
        span, text = self.edit.span, self.edit.text
        old = " ".join(span.text.split())
        old = old if len(old) < 90 else f"{old[:88]}…"
        column = span.start - span.source.text.rfind("\n", 0, span.start)
        place = f"{Path(span.source.path).name}:{span.line}:{column} {self.rule.clause}"
        return f"{place}: `{old}` → `{text}`" if text else f"{place}: without `{old}`"

    def edited(self, start, end):
        """That stretch of its file, with the edit made."""
        span = self.edit.span
        return (
            span.source.text[start : span.start] + self.edit.text + span.source.text[span.end : end]
        )

    def texts(self, texts):
        old = self.edit.span.source
        new = Source(old.path, self.edited(0, None))
        groups = texts.base, texts.amendments, texts.drafts
        return Texts(*(tuple(new if each == old else each for each in group) for group in groups))


def mutants_of(version, ruleset):
    purposes = _purposes(ruleset)
    for clause in version.clauses:
        for rule in clause.rules:
            span = rule.node.span
            if not rule.is_prose and (purpose := purposes.get((span.source.path, span.line))):
                for edit in edits_of(rule):
                    yield Mutant(rule, edit, NARRATION if _only_speaks(edit.within) else purpose)


def origins_in(logic):
    return {node.origin for node in ir.walk(logic) if hasattr(node, "origin")}


def _only_speaks(statement):
    kinds = {node.kind for node in statement.walk()} if statement else set()
    return kinds.intersection(STATEMENTS) - {"if", "guarded", "for_each"} == {"announce"}


def _purposes(ruleset):
    """By file and line. A rule counts toward the first purpose that needs it.

    What only examples, properties, generators and statistics use has none: it is the tests.
    """
    playing = ruleset.inputs, ruleset.events, ruleset.states
    advice = tuple(each for each in ruleset.strategies if each.sort != "generator")
    purposes = {}
    for purpose, roots in (
        (PLAY, playing),
        (COACHING, advice),
        (REPORTS, ruleset.reports),
        (NARRATION, (playing, ruleset.paragraphs)),
        (SHEET, ruleset.sheet),
    ):
        for origin in _reached(ruleset, roots, with_words=purpose == NARRATION):
            purposes.setdefault((origin.path, origin.line), purpose)
    return purposes


def _reached(ruleset, roots, with_words):
    seen, pending = {}, [roots]
    while pending:
        node = pending.pop()
        if id(node) in seen:
            continue
        seen[id(node)] = node
        if hasattr(node, "origin"):
            yield node.origin
        match node:
            case tuple():
                pending += node
            case ir.Use():
                pending.append(ruleset.definition[node.definition])
            case ir.Call(sort="procedure"):
                pending.append(ruleset.procedure[node.name])
            case ir.Lookup() | ir.Keys():
                pending.append(ruleset.table[node.table])
        pending += children(node if with_words else _silenced(node))


def _silenced(node):
    match node:
        case ir.Say():
            return None
        case ir.Ask():
            return evolve(node, question=None, seen=())
        case ir.Adjustment():
            return evolve(node, label=None)
        case ir.Definition():
            return evolve(node, start_label=None)
    return node
