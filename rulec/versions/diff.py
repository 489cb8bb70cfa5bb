"""What differs between two versions, clause by clause, in prose and in logic."""

from __future__ import annotations

import difflib
from collections.abc import Iterator, Sequence
from typing import Literal

from attrs import frozen

from rulec.english import listed
from rulec.serialise import JsonObject
from rulec.versions.labels import label, sort_of
from rulec.versions.model import Clause, Prose, Rule, Version, opening_rules

Status = Literal["added", "repealed", "changed"]

_CONTEXT = 2


@frozen
class RuleChange:
    """A piece of logic as it was and as it is. One of them is empty if it was added or repealed."""

    sort: str
    name: str
    before: str
    after: str

    @property
    def is_check(self) -> bool:
        return self.sort in ("example", "always", "sometimes")

    @property
    def is_logic(self) -> bool:
        return not self.is_check and self.sort not in ("saying", "tie")

    def lines(self) -> Iterator[str]:
        """Yields each line after `+`, `-` or a space.

        Comments are left out, and long stretches cut.
        """
        old, new = (
            [line for line in text.splitlines() if not line.lstrip().startswith("#")]
            for text in (self.before, self.after)
        )
        # A longer cell moves the bars of every row, which is no change.
        was, now = ([" ".join(line.split()) for line in each] for each in (old, new))
        matcher = difflib.SequenceMatcher(None, was, now, autojunk=False)
        for tag, a, b, c, d in matcher.get_opcodes():
            if tag != "equal":
                yield from (f"- {line}" for line in old[a:b])
                yield from (f"+ {line}" for line in new[c:d])
            elif d - c > _CONTEXT + 1:
                yield from (f"  {line}" for line in new[c : c + (_CONTEXT if c == 0 else 0)])
                yield "      …"
            else:
                yield from (f"  {line}" for line in new[c:d])


@frozen
class ClauseChange:
    id: str
    title: str
    status: Status
    text_removed: tuple[str, ...]
    text_added: tuple[str, ...]
    logic: tuple[RuleChange, ...]

    @property
    def summary(self) -> str:
        """Such as `II-H Qualifying: text, logic and examples changed`."""
        parts = {
            "text": self.text_added or self.text_removed,
            "logic": any(each.is_logic for each in self.logic),
            "examples": any(each.is_check for each in self.logic),
        }
        what = listed((name for name, differs in parts.items() if differs), "and") or "phrases"
        status = f"{what} changed" if self.status == "changed" else self.status
        return f"{self.id} {self.title}: {status}"

    def lines(self) -> Iterator[str]:
        yield self.summary
        yield from (f"  - > {each}" for each in self.text_removed)
        yield from (f"  + > {each}" for each in self.text_added)
        for rule in self.logic:
            yield from (f"  {line}".rstrip() for line in rule.lines())

    def to_json(self) -> JsonObject:
        return {
            "clause": self.id,
            "title": self.title,
            "change": self.status,
            "text": {"removed": list(self.text_removed), "added": list(self.text_added)},
            "logic": [
                {
                    "sort": e.sort,
                    "name": e.name,
                    "before": e.before or None,
                    "after": e.after or None,
                }
                for e in self.logic
            ],
        }


def clause_changes(
    before: Version,
    after: Version,
    old_prose: Prose | None = None,
    new_prose: Prose | None = None,
) -> list[ClauseChange]:
    old, new = ({each.id: each for each in version.clauses} for version in (before, after))
    order = list(new)
    for place, id in enumerate(old):
        if id not in new:
            order.insert(order.index(list(old)[place - 1]) + 1 if place else 0, id)
    found = list(_heading_changes(before, after))
    for id in order:
        was, now = old.get(id), new.get(id)
        if was is now and old_prose == new_prose:
            continue
        said = was.paragraphs(old_prose or {}) if was else []
        says = now.paragraphs(new_prose or {}) if now else []
        if was and now and _heading(was) != _heading(now):
            said, says = [_heading(was), *said], [_heading(now), *says]
        change = ClauseChange(
            id,
            (now or old[id]).node.title,
            "added" if was is None else "repealed" if now is None else "changed",
            tuple(each for each in said if each not in says),
            tuple(each for each in says if each not in said),
            tuple(_rule_changes(was.logic if was else (), now.logic if now else ())),
        )
        if change.status != "changed" or change.text_added or change.text_removed or change.logic:
            found.append(change)
    return found


def _heading_changes(before: Version, after: Version) -> Iterator[ClauseChange]:
    """The ruleset's title and its parts, which belong to no clause."""
    old, new = (
        {"Title": version.header} | {f"Part {each.ref.text}": each for each in version.parts}
        for version in (before, after)
    )
    for id, node in old.items():
        if id not in new:
            yield ClauseChange(id, node.title, "repealed", (), (), ())
            continue
        said, says = ([x.title, *(y.node.text for y in opening_rules(x))] for x in (node, new[id]))
        if said != says:
            removed, added = (
                (*(x for x in a if x not in b),) for a, b in ((said, says), (says, said))
            )
            yield ClauseChange(id, new[id].title, "changed", removed, added, ())


def _rule_changes(old: Sequence[Rule], new: Sequence[Rule]) -> Iterator[RuleChange]:
    def name(rule: Rule) -> tuple[str, str]:
        return sort_of(rule.node), label(rule.node)

    before, after = [each.content for each in old], [each.content for each in new]
    untouched = {*map(id, old)} & {*map(id, new)}
    gone = [rule for rule in old if id(rule) not in untouched and rule.content not in after]
    for rule in new:
        if id(rule) not in untouched and rule.content not in before:
            replaced = next((each for each in gone if name(each) == name(rule)), None)
            gone = [each for each in gone if each is not replaced]
            yield RuleChange(
                *name(rule), replaced.source.rstrip() if replaced else "", rule.source.rstrip()
            )
    yield from (RuleChange(*name(rule), rule.source.rstrip(), "") for rule in gone)


def _heading(clause: Clause) -> str:
    return ", ".join([clause.node.title, *clause.marks])
