"""`add to`, `replace in` and `repeal from`: changes to one member of a rule."""

from __future__ import annotations

import operator
import re
from collections.abc import Callable, Sequence

from attrs import evolve, frozen

from rulec.diagnostics import Label, RulesError, did_you_mean, mistake
from rulec.english import listed
from rulec.syntax import Node, ast
from rulec.versions.labels import bare, head_label, label, predicate_name
from rulec.versions.members import (
    CASES,
    STAGE_LISTS,
    all_members,
    members_of,
    names_of,
    replaces,
)

_TARGETS = {
    "of_record": ("record",),
    "of_report": ("report",),
    "of_sheet": ("sheet",),
    "of_input": ("input",),
    "of_event": ("event",),
    "of_definition": ("definition", "adjusted"),
    "of_example": ("example",),
    "of_rule": ("when", "procedure", "strategy", "generator"),
}
_HOLDERS = {"field": "record", "sheet_column": "sheet", "takes": "input"}
_PLACES = ("put_before", "put_after", "put_last", "put_at")


@frozen
class Target:
    """The rule that an edit names. With no `name`, any rule of these kinds will do."""

    node: Node
    kinds: tuple[str, ...]
    name: str = ""

    @classmethod
    def of(cls, edit: ast.MemberEdit) -> Target:
        target = edit.target
        if target.kind in _HOLDERS:
            return cls(target, (_HOLDERS[target.kind],))
        named = (head_label(x) if isinstance(x, ast.Head) else x.text for x in target.children)
        return cls(target, _TARGETS[target.kind], next(named, ""))

    def is_named(self, rule: Node) -> bool:
        return rule.kind in self.kinds and bare(self.name) in ("", bare(label(rule)))

    def shares_its_name(self, rule: Node) -> bool:
        """A definition, without what it is of."""
        return (
            rule.kind in self.kinds
            and isinstance(rule, ast.Headed)
            and bare(rule.head.subject.name) == bare(self.name)
        )

    def begins(self, rule: Node) -> bool:
        return rule.kind in self.kinds and f"{bare(label(rule))} ".startswith(f"{bare(self.name)} ")


def edited(rule: Node, edit: ast.MemberEdit, superseding: Callable[[Node, Node], None]) -> Node:
    """`superseding` is told of each line that removes a member, and of that member."""
    place = edit.find(*_PLACES)
    lines = [each for each in edit.children if each.kind not in (*_TARGETS, *_PLACES)]
    if place and (place.kind == "put_at") != (edit.kind == "replace_members"):
        hint = "`add to` takes `before`, `after` or `last`, and `replace in` takes `at`."
        raise mistake(place.span, "This place does not go with this change.", hint)
    if isinstance(rule, ast.Definition) and predicate_name(rule):
        hint = "Write `except that`, or `replace:` and the whole rule."
        raise mistake(edit.target.span, f"`{label(rule)}` has no cases.", hint)
    if edit.kind.startswith("add"):
        for stage in (each for each in lines if each.kind == "new_stage"):
            rule = _with_stage(rule, stage)
        others = [each for each in lines if each.kind != "new_stage"]
        return _added(rule, others, place) if others else rule
    if place:
        old = _called(rule, place.quoted)
        superseding(lines[0], old)
        return with_members(rule, old, lines)
    for line in lines:
        is_repeal = edit.kind == "repeal_members"
        old = _called(rule, line) if is_repeal else _replaced_by(rule, line)
        superseding(edit if is_repeal else line, old)
        rule = with_members(rule, old, [] if is_repeal else [line])
    if any(map(_is_emptied, rule.walk())):
        hint = "Repeal the whole rule, or the line that it stands under."
        raise mistake(edit.span, "This leaves a block with nothing in it.", hint)
    return rule


def _added(rule: Node, lines: Sequence[Node], place: Node | None) -> Node:
    """A case goes first, so that it takes effect. Anything else goes last."""
    if isinstance(rule, ast.Adjusted):
        hint = f"Write `adjust the {rule.head.subject.name} for …` or `except that`."
        raise mistake(lines[0].span, f"`{label(rule)}` has stages, and no cases.", hint)
    members = members_of(rule)
    if rule.kind == "definition":
        members[-1] = evolve(members[-1], kind="else_case")
        rule = evolve(rule, children=(rule.lead, *members))
    if place and place.children:
        anchor = _called(rule, place.quoted)
        around = [*lines, anchor] if place.kind == "put_before" else [anchor, *lines]
        return with_members(rule, anchor, around)
    if rule.kind == "definition":
        anchor = members[-1 if place else 0]
        return with_members(rule, anchor, [*lines, anchor])
    if rule.kind == "sheet":
        columns = [each for each in lines if each.kind == "sheet_column"]
        body = [*members[-1].children, *(each for each in lines if each not in columns)]
        return with_members(
            rule, members[-1], [*columns, evolve(members[-1], children=tuple(body))]
        )
    return evolve(rule, children=(*rule.children, *lines))


def _with_stage(rule: Node, stage: Node) -> Node:
    if rule.kind == "definition":
        hint = "Only a value that `starts at` a number has stages."
        raise mistake(stage.span, f"`{label(rule)}` has cases, and no stages.", hint)
    if not rule.find(*STAGE_LISTS):
        main = Node("name", (), "main", rule.lead.span)
        rule = evolve(rule, children=(*rule.children, Node("stages", (main,), "", stage.span)))
    known = [each for line in rule.all(*STAGE_LISTS) for each in line.children]
    names = [each.text for each in known]
    choices = f"The stages are {listed(names, 'and')}."
    if (place := stage.find("stage_before", "stage_after")) is None:
        hint = f"Add `, before` or `, after` and a stage. {choices}"
        raise mistake(stage.span, "This does not say when the new stage comes.", hint)
    anchor = next((each for each in known if bare(each.text) == bare(place.name)), None)
    if anchor is None:
        hint = did_you_mean(place.name, names, choices)
        raise mistake(place.named.span, f"There is no stage `{place.name}`.", hint)
    pair = [stage.named, anchor] if place.kind == "stage_before" else [anchor, stage.named]
    return with_members(rule, anchor, pair)


def _called(rule: Node, words: Node) -> Node:
    """The member of that name, or else with those opening words."""
    wanted, members = bare(words.text), list(all_members(rule))
    found = [each for each in members if wanted in names_of(each)]
    opening = _words(words.text)
    found = found or [
        each for each in members if _words(each.words)[: len(opening) or None] == opening
    ]
    return _only(rule, found, words, words.text, "Give more of its opening words.")


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", bare(re.sub(r'["“”]', " ", text)))


def _replaced_by(rule: Node, line: Node) -> Node:
    advice = 'Say which by its opening words: `replace in …, at "WORDS":`.'
    found = [each for each in all_members(rule) if replaces(line, each)]
    old = _only(rule, found, line, next(iter(names_of(line)), line.words), advice)
    if old == line:
        same = Label(old.span, "it already says this")
        raise mistake(line.span, "This changes nothing.", "Change it, or leave it out.", same)
    return old


def _only(rule: Node, found: Sequence[Node], node: Node, name: str, advice: str) -> Node:
    if len(found) == 1:
        return found[0]
    if found:
        if all(each == found[0] for each in found):
            advice = "They are alike, so replace the whole rule, or add a line beside another."
        message = f"`{label(rule)}` has {len(found)} lines that this could mean."
        raise mistake(node.span, message, advice, *(Label(x.span, "this one?") for x in found[:5]))
    raise _no_member(rule, node, name, advice)


def _no_member(rule: Node, node: Node, name: str, advice: str) -> RulesError:
    known = [
        " ".join(each.words.split()[:6]) if each.kind in CASES or not names else names[0]
        for each in all_members(rule)
        for names in [names_of(each)]
    ]
    hint = f"It has {listed((f'`{each}`' for each in known), 'and')}."
    hint = did_you_mean(name, known, hint if node.kind == "STRING" else f"{hint} {advice}")
    return mistake(node.span, f"`{label(rule)}` has no `{name}`.", hint)


def with_members(node: Node, old: Node, new: Sequence[Node]) -> Node:
    children = (
        x
        for each in node.children
        for x in (new if each is old else [with_members(each, old, new)])
    )
    changed = tuple(children)
    is_same = len(changed) == len(node.children) and all(map(operator.is_, changed, node.children))
    return node if is_same else evolve(node, children=changed)


def _is_emptied(node: Node) -> bool:
    if node.kind in STAGE_LISTS:
        return not node.children
    needs_lines = ("record", "definition", "statements", "example", *_TARGETS["of_rule"])
    return node.kind in needs_lines and not members_of(node)
