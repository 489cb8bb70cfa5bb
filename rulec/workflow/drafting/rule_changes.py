"""The edits that turn one rule into another, row by row or line by line."""

from __future__ import annotations

import difflib
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rulec.diagnostics import RulesError
from rulec.syntax import Node, ast, indented, table_lines, title
from rulec.versions import Rule, RuleGrid, members_of
from rulec.versions.assembly import amendment_in, as_amendment
from rulec.versions.member_edits import edited, with_members
from rulec.versions.members import composed, names_of
from rulec.versions.targets import as_target

_MOST_EDITS = 8
_USUAL_WORDS = 6


def row_changes(old: Rule, new: Rule) -> str | None:
    """Writes a change row by row, if the columns and the order of the kept rows are the same."""
    assert old.grid and new.grid
    grid, name = old.grid, old.node.name
    was, now = ({x.name_of(row): x.written(row) for row in x.rows} for x in (grid, new.grid))
    if grid.headings != new.grid.headings or [x for x in was if x in now] != [
        x for x in now if x in was
    ]:
        return None
    keys = range(grid.key_count)
    lines = _rows(f"repeal rows of {name}", grid, [was[x] for x in was if x not in now], keys)
    changed = [x for x in now if x in was and was[x] != now[x]]
    places = {p for x in changed for p, cell in enumerate(now[x]) if cell != was[x][p]}
    lines += _rows(
        f"replace rows of {name}", grid, [now[x] for x in changed], [*keys, *sorted(places)]
    )
    run: list[list[str]] = []
    for key in (*now, None):
        if key is not None and key not in was:
            run.append(now[key])
        elif run:
            opening = f"add rows to {name}" + ("" if key is None else f", before {title(key)}")
            filled = [p for p in range(len(grid.headings)) if p in keys or any(x[p] for x in run)]
            lines, run = lines + _rows(opening, grid, run, filled), []
    return "\n".join(lines)


def member_changes(old: Rule, new: Rule) -> str | None:
    """Writes a change with `add to`, `replace in` and `repeal from`, if those can say it."""
    node, lines = old.node, list[str]()
    while len(lines) <= _MOST_EDITS and (step := _first_difference(node, new.node)):
        wanted = with_members(node, step.anchor, step.result)
        tried = ((each, _after(node, each)) for each in _wordings(as_target(old.node), step))
        line, result = next((x for x in tried if x[1] and _is_like(x[1], wanted)), ("", None))
        if result is None:
            return None
        node, lines = result, [*lines, line]
    return "\n".join(lines) if node == new.node else None


class _Step(NamedTuple):
    """The members that take the place of `anchor`. It is among them, if they are only added."""

    anchor: Node
    result: Sequence[Node]


def _rows(
    opening: str, grid: RuleGrid, rows: Sequence[Sequence[str]], places: Sequence[int]
) -> list[str]:
    cells = ([row[p] for p in places] for row in ([x.name for x in grid.headings], *rows))
    return [opening, *(f"    {each}" for each in table_lines(cells))] if rows else []


def _first_difference(old: Node, new: Node) -> _Step | None:
    was, now = members_of(old), members_of(new)
    one_side, other_side = list(map(_plain, was)), list(map(_plain, now))
    matcher = difflib.SequenceMatcher(None, one_side, other_side, autojunk=False)
    for tag, start, _, first, last in matcher.get_opcodes():
        if tag == "insert" and was:
            lines = now[first:last]
            return (
                _Step(was[start - 1], [was[start - 1], *lines])
                if start
                else _Step(was[0], [*lines, was[0]])
            )
        if tag == "delete":
            return _Step(was[start], [])
        if tag == "replace":
            one, other = was[start], now[first]
            if one.kind == other.kind == "statements":
                return _first_difference(one, other)
            if (
                isinstance(one, ast.Compound)
                and isinstance(other, type(one))
                and one.lead == other.lead
                and one.block != other.block
            ):
                return _first_difference(one.block, other.block)
            return _Step(one, [other])
    return None


def _wordings(target: str, step: _Step) -> Iterator[str]:
    """Yields the ways to write an edit, shortest first."""
    words = step.anchor.words.replace('"', "").split()
    counts = (*range(min(_USUAL_WORDS, len(words)), len(words), 3), len(words))
    names = [
        title(each) for each in (*names_of(step.anchor)[:1], *(" ".join(words[:x]) for x in counts))
    ]
    new = [composed(each) for each in step.result if each is not step.anchor]
    if not new:
        yield from (f"repeal from {target}: {each}" for each in names)
        return
    is_inline = len(new) == 1 and "\n" not in new[0]
    lines = f": {new[0]}" if is_inline else ":\n" + indented("\n".join(new))
    if len(new) == len(step.result):
        yield f"replace in {target}{lines}"
        yield from (f"replace in {target}, at {each}{lines}" for each in names)
    else:
        side = "after" if step.result[0] is step.anchor else "before"
        yield from (f"add to {target}{place}{lines}" for place in ("", ", last"))
        yield from (f"add to {target}, {side} {each}{lines}" for each in names)


def _after(rule: Node, edit: str) -> Node | None:
    try:
        node = amendment_in(as_amendment(edit)).children[-1].as_a(ast.MemberEdit)
        return edited(rule, node, lambda *_: None)
    except RulesError:
        return None


def _is_like(one: Node, other: Node) -> bool:
    return [*map(_plain, one.children)] == [*map(_plain, other.children)]


def _plain(member: Node) -> object:
    """A definition's only value becomes its `otherwise` once it has a case."""
    return member.children if member.kind in ("last_case", "else_case") else member
