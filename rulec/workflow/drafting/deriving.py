"""The smallest amendment that turns one version into another."""

from __future__ import annotations

import difflib
from collections.abc import Iterator, Sequence

from rulec.diagnostics import RulesError, problem
from rulec.syntax import Node, fold, indented, title
from rulec.versions import DRAFT, Clause, Rule, Version, label
from rulec.versions.amending import Text, amend
from rulec.versions.assembly import amendment_in, as_amendment
from rulec.versions.consolidating import consolidated, text_of
from rulec.versions.labels import identity
from rulec.versions.model import TABLE_CARD, opening_rules
from rulec.versions.targets import opening_of
from rulec.workflow.drafting.rule_changes import member_changes, row_changes


def changes_to(before: Version, after: Version) -> str:
    """The body of that amendment, not yet laid out. It is empty if they say the same."""
    kept_parts = {part.ref.text: part for part in after.parts}
    old, new = ({fold(x.id): x for x in each.clauses} for each in (before, after))
    lines = []
    if before.header.quoted != (name := after.header.quoted):
        lines.append(f"rename the {before.header.name} {name.words}")
    lines += _opening_changes(before.header, after.header, "")
    for part in before.parts:
        if (id := part.ref.text) not in kept_parts:
            lines.append(f"repeal part {id}")
        elif kept_parts[id].quoted != part.quoted:
            lines.append(f"rename part {id} {kept_parts[id].quoted.words}")
        lines += _opening_changes(part, kept_parts.get(id, part), f" of part {id}")
    gone = (clause for id, clause in old.items() if id not in new)
    lines += (f"repeal clause {x.id}" for x in gone if x.part is None or x.part in kept_parts)
    for above, clause in zip([None, *after.clauses], after.clauses, strict=False):
        if (was := old.get(fold(clause.id))) is None:
            heading, _, body = consolidated(clause, with_tests=True).partition("\n")
            lines.append(f"add {heading}{f', after {above.id}' if above else ''}\n{body}")
        elif was is not clause and not _are_alike(was, clause):
            lines.append(_clause_changes(was, clause))
    return "\n".join(lines)


def _opening_changes(old: Node, new: Node, whose: str) -> Iterator[str]:
    was, now = (opening_rules(each) for each in (old, new))
    if [*map(_said, was)] != [*map(_said, now)]:
        yield f"replace the opening{whose}\n{indented(text_of(now))}"


def _clause_changes(old: Clause, new: Clause) -> str:
    """Each way of writing it is tried, finest first, until one gives the new clause back."""
    for changes in _ways(old, new):
        if _gives(old, changes, new):
            return changes
    hint = "Look for a name that is also a word of the rule language."
    raise problem(f"The change to clause {old.id} cannot be written as an amendment.", hint=hint)


def _ways(old: Clause, new: Clause) -> Iterator[str]:
    yield _amending(old, new, is_fine=True)
    yield _amending(old, new, is_fine=False)
    yield f"replace {consolidated(new, with_tests=True)}"


def _amending(old: Clause, new: Clause, is_fine: bool) -> str:
    inside = [*_prose_changes(old, new, is_fine)]
    outside = []
    if old.node.quoted != (name := new.node.quoted):
        outside.append(f"rename clause {old.id} {name.words}")
    if (is_on := TABLE_CARD in new.marks) != (TABLE_CARD in old.marks):
        verb, place = ("put", "on") if is_on else ("take", "off")
        outside.append(f"{verb} clause {old.id} {place} the table card")
    gone, added = (_unshared(*pair) for pair in ((old, new), (new, old)))
    rules, examples = list[Rule](), list[Rule]()
    for rule in added:
        was = _counterpart(rule, gone, old)
        gone = [each for each in gone if each is not was]
        if was is None:
            (examples if rule.node.kind == "example" else rules).append(rule)
        elif rule.node.kind == "example":
            outside.append(_replacement(was, rule, "replace ", is_fine))
        else:
            inside.append(_replacement(was, rule, "replace: ", is_fine))
    for rule in gone:
        if rule.node.kind == "example":
            outside.append(f"repeal example {title(label(rule.node))}")
        else:
            inside.insert(0, f"repeal {title(_name_in(old, rule))}")
    inside += filter(None, (text_of(rules, "add: "), text_of(examples)))
    amended = [f"amend clause {old.id}\n" + indented("\n".join(inside))] if inside else []
    return "\n".join([*amended, *outside])


def _prose_changes(old: Clause, new: Clause, is_fine: bool) -> Iterator[str]:
    was, now = old.prose, new.prose
    matcher = difflib.SequenceMatcher(None, [*map(_said, was)], [*map(_said, now)], autojunk=False)
    steps = [each for each in matcher.get_opcodes() if each[0] != "equal"]
    if steps and now and not is_fine:
        yield f"replace text\n{indented(text_of(now))}"
        return
    for _, start, end, first, last in steps:
        openings = [title(opening_of(old, each)) for each in was[start:end]]
        paragraphs = now[first:last]
        replaced = openings.pop(0) if openings and paragraphs else None
        yield from (f"repeal text {each}" for each in openings)
        if replaced:
            yield f"replace text {replaced}\n{indented(text_of(paragraphs))}"
        elif paragraphs and start < len(was):
            following = title(opening_of(old, was[start]))
            yield f"add text, before {following}\n{indented(text_of(paragraphs))}"
        elif paragraphs:
            yield text_of(paragraphs)


def _counterpart(rule: Rule, gone: Sequence[Rule], clause: Clause) -> Rule | None:
    """The rule of that name, if the clause has only one, or an example that was just renamed."""
    namesakes = [x for x in clause.logic if identity(x.node) == identity(rule.node)]
    if len(namesakes) == 1:
        return next((each for each in gone if each is namesakes[0]), None)
    if rule.node.kind == "example":
        examples = (each for each in gone if each.node.kind == "example")
        return next((x for x in examples if x.node.children[1:] == rule.node.children[1:]), None)
    return None


def _replacement(old: Rule, new: Rule, opening: str, is_fine: bool) -> str:
    if identity(old.node) != identity(new.node):
        return f"rename example {old.node.quoted.words} {new.node.quoted.words}"
    whole = text_of([new], opening)
    fine = (row_changes if new.grid else member_changes)(old, new) if is_fine else None
    # A rule of one line reads best whole, and rows keep the others' standing in the book.
    return fine if fine and (new.grid or len(fine.split()) < len(whole.split())) else whole


def _name_in(clause: Clause, rule: Rule) -> str:
    others = [x.node for x in clause.logic if x is not rule]
    is_shared = any(label(each) == label(rule.node) for each in others)
    return rule.node.words if is_shared else label(rule.node)


def _unshared(clause: Clause, other: Clause) -> list[Rule]:
    theirs, found = [each.content for each in other.rules], []
    for rule in clause.logic:
        if rule.content in theirs:
            theirs.remove(rule.content)
        else:
            found.append(rule)
    return found


def _gives(old: Clause, changes: str, new: Clause) -> bool:
    text, mistakes = Text(old.node, [], [old]), list[RulesError]()
    try:
        amend(text, amendment_in(as_amendment(changes)), DRAFT, True, mistakes.append)
    except RulesError:
        return False
    return not text.objections and _are_alike(text.clauses[0], new)


def _are_alike(one: Clause, other: Clause) -> bool:
    """The order of a clause's logic means nothing."""
    words = [(x.node.quoted, set(x.marks), [*map(_said, x.prose)]) for x in (one, other)]
    return words[0] == words[1] and not (_unshared(one, other) or _unshared(other, one))


def _said(paragraph: Rule) -> tuple[str, str]:
    return paragraph.node.kind, " ".join(paragraph.node.text.split())
