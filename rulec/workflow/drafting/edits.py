"""What a dealer does to a rulebook, as lines of an amendment. What was typed stays text."""

from __future__ import annotations

import re
from collections.abc import Mapping

from rulec import ir
from rulec.diagnostics import did_you_mean, problem
from rulec.engine import unparse
from rulec.english import listed, whole_number
from rulec.syntax import (
    Node,
    ast,
    escape_braces,
    fold,
    indented,
    name_or_quote,
    quote,
    split_holes,
    table_lines,
    title,
)
from rulec.versions import Clause, Rule, RuleGrid, Version, label
from rulec.versions.labels import bare, spelling
from rulec.versions.model import opening_rules
from rulec.versions.targets import opening_of

_SIGNS = {"PROSE": ">", "READING": "reading:", "HOUSE_RULE": "house rule:"}
_LITERALS = ("number", "text", "date", "yes", "no", "reference", "list", "nothing")


def under(clause: str, *lines: str) -> str:
    return f"amend clause {clause}\n" + indented("\n".join(lines))


def named_values(version: Version) -> dict[str, Rule]:
    """Finds each rule such as `prize points is 10`, by its name."""
    return {bare(label(each.node)): each for each in version.rules if literal_in(each.node)}


def literal_in(node: Node) -> Node | None:
    """The value of a rule that only names one."""
    match node:
        case ast.Definition(cases=[ast.Case(kind="last_case", result=value)]):
            return value if value.kind in _LITERALS and not node.head.parameters else None
    return None


def set_value(version: Version, name: str, typed: str) -> str:
    known = named_values(version)
    if (rule := known.get(bare(name))) is None or (old := literal_in(rule.node)) is None:
        if any(
            bare(label(x.node)) == bare(name)
            for x in version.rules
            if isinstance(x.node, ast.Definition)
        ):
            hint = "Change one of the values that it uses."
            raise problem(f"`{name}` is worked out by a rule, so it cannot be set.", hint=hint)
        advice = f"The named values are {listed(known, 'and', 30)}." if known else ""
        raise problem(f"There is no named value `{name}`.", hint=did_you_mean(name, known, advice))
    node, text = rule.node, unparse.one_line(typed)
    if old.kind == "number":
        text = _figure(text, f"`{label(node)}`")
    if old.kind in ("yes", "no") and fold(text) not in ("yes", "no"):
        raise problem(f"`{label(node)}` is either `yes` or `no`.")
    if old.kind == "text":
        text = quote(text[1:-1] if re.fullmatch(r'".*"', text) else text)
    elif old.kind == "reference":
        text = name_or_quote(text)
    opening = node.span.within(0, old.span.start - node.span.start).text.partition("#")[0]
    return under(rule.clause, f"replace: {opening.strip()} {text}")


def repeal_check(version: Version, name: str) -> str:
    """Drops an example or a property, by its title."""
    checks = {
        x.node.title: x for x in version.rules if isinstance(x.node, ast.Example | ast.Property)
    }
    if (rule := checks.get(name)) is None:
        raise problem(
            f"There is no example or check “{name}”.", hint=did_you_mean(name, checks, "")
        )
    if isinstance(rule.node, ast.Example):
        return f"repeal example {title(name)}"
    return under(rule.clause, f"repeal {title(name)}")


def table_called(version: Version, name: str) -> tuple[Rule, RuleGrid]:
    for rule in version.rules:
        if rule.grid and fold(rule.node.name) == fold(name):
            return rule, rule.grid
    raise problem(f"There is no table `{name}`.")


def set_cell(version: Version, table: str, row: str, column: str, typed: str) -> str:
    rule, grid = table_called(version, table)
    cells = _row(grid, table, row)
    if column not in cells:
        raise problem(f"`{table}` has no column `{column}`.")
    keys = {name: cells[name] for name in grid.columns[: grid.key_count]}
    if _holds_numbers(grid, column):
        typed = _figure(typed, f"the {column} of {row}")

    if column not in keys:
        return under(rule.clause, _rows("replace rows of", table, keys | {column: typed}))
    if spelling(typed) == spelling(cells[column]):
        raise problem("This changes nothing.", hint="Capitals make no difference to a row's name.")
    added = _rows("add rows to", f"{table}, after {title(row)}", cells | {column: typed})
    return under(rule.clause, added, _rows("repeal rows of", table, keys))


def add_row(version: Version, table: str, cells: Mapping[str, str]) -> str:
    rule, grid = table_called(version, table)
    row = {name: cells.get(name, "") for name in grid.columns}
    if not all(row[name].strip() for name in grid.columns[: grid.key_count]):
        raise problem(f"A row needs its {listed(grid.columns[: grid.key_count], 'and')}.")
    row |= {
        x: _figure(y, f"the {x}") for x, y in row.items() if y.strip() and _holds_numbers(grid, x)
    }
    return under(rule.clause, _rows("add rows to", table, row))


def remove_row(version: Version, table: str, row: str) -> str:
    rule, grid = table_called(version, table)
    keys = dict(list(_row(grid, table, row).items())[: grid.key_count])
    return under(rule.clause, _rows("repeal rows of", table, keys))


def reword(version: Version, clause: Clause, old: str, typed: str, offered: str = "") -> str:
    """With no `old` the text is added, and with none `typed` it is removed.

    It may keep the holes of the words that rulec `offered`.
    """
    paragraph = next((x for x in clause.prose if x.node.text == old), None)
    if old and paragraph is None:
        hint = f"Look at clause {clause.id} as it is now, and make your change again."
        raise problem("This paragraph has changed since the page was drawn.", hint=hint)
    holes = (
        {each.words for each in split_holes(paragraph.node) if not isinstance(each, str)}
        if paragraph
        else set()
    )
    holes |= set(ir.HOLE.findall(offered))
    sign = _SIGNS[paragraph.node.kind if paragraph else "PROSE"]
    texts = [_with_holes(x, holes | set(named_values(version))) for x in unparse.paragraphs(typed)]
    lines = "\n\n".join(f"{sign} {each}" for each in texts)
    if paragraph is None:
        if not lines:
            raise problem("The paragraph is empty.")
        return under(clause.id, lines)
    opening = title(opening_of(clause, paragraph))
    return under(
        clause.id,
        f"replace text {opening}\n{indented(lines)}" if lines else f"repeal text {opening}",
    )


def add_clause(version: Version, after: Clause, name: str, typed: str) -> str:
    if not (name := unparse.one_line(name)):
        raise problem("A clause needs a title.")
    known = set(named_values(version))
    lines = "\n\n".join(f"> {_with_holes(x, known)}" for x in unparse.paragraphs(typed))
    heading = f"add clause {_free_id(version, after.id)} {title(name)}, after {after.id}"
    return f"{heading}\n{indented(lines)}"


def reword_opening(version: Version, part: str, old: str, typed: str) -> str:
    """Rewords a paragraph that opens a part, or with no `part` the book."""
    heading = (
        next((x for x in version.parts if x.ref.text == part), None) if part else version.header
    )
    paragraphs = opening_rules(heading) if heading else []
    if not any(each.node.text == old for each in paragraphs):
        hint = "Look at the rulebook as it is now, and make your change again."
        raise problem("This paragraph has changed since the page was drawn.", hint=hint)
    known = {*ir.HOLE.findall(old), *named_values(version)}
    lines = (
        f"{_SIGNS[each.node.kind]} {text}"
        for each in paragraphs
        for text in (
            [_with_holes(x, known) for x in unparse.paragraphs(typed)]
            if each.node.text == old
            else [each.node.text]
        )
    )
    whose = f" of part {part}" if part else ""
    return f"replace the opening{whose}\n" + indented("\n\n".join(lines))


def _holds_numbers(grid: RuleGrid, column: str) -> bool:
    type = grid.headings[grid.columns.index(column)].type
    return type is not None and fold(type.words) == "number"


def _figure(typed: str, what: str) -> str:
    """Spells a number as rule text does. A plus sign stays, since a table may show one."""
    if not (text := unparse.one_line(typed)):
        raise problem(f"This cannot be empty, since {what} is a number.", hint="For none, type 0.")
    if (number := whole_number(text)) is None:
        raise problem(f"`{text}` is not a whole number, as {what} must be.")
    return f"{number:+}" if text.startswith("+") else str(number)


def _free_id(version: Version, neighbour: str) -> str:
    """The next letter or number of its series that no clause has, or has had."""
    taken = {fold(each.id) for each in version.clauses}
    taken |= {fold(id) for each in version.amendments for id in each.repealed}
    stem, dash, last = neighbour.rpartition("-")
    letters = (
        [chr(each) for each in range(ord(last), ord("Z") + 1)]
        if re.fullmatch("[A-Z]", last)
        else []
    )
    first = int(last) if last.isdecimal() and last.isascii() else 1
    endings = [*letters, *map(str, range(first, first + len(taken) + 1))]
    return next(stem + dash + each for each in endings if fold(stem + dash + each) not in taken)


def _with_holes(text: str, known: set[str]) -> str:
    """Braces stay a hole only around a named value, or what the paragraph already had in them."""

    def kept(match: re.Match[str]) -> str:
        is_hole = match[1] is not None and (match[1].strip() in known or bare(match[1]) in known)
        return match[0] if is_hole or match[0] in ("{{", "}}") else escape_braces(match[0])

    return re.sub(r"\{\{|\}\}|\{([^{}]*)\}|[{}]", kept, text)


def _row(grid: RuleGrid, table: str, name: str) -> dict[str, str]:
    for row in grid.rows:
        if grid.name_of(row) == name:
            return grid.cells(row)
    raise problem(f"`{table}` has no row `{name}`.")


def _rows(verb: str, table: str, cells: Mapping[str, str]) -> str:
    row = [unparse.one_line(each).replace("|", "\\|") for each in cells.values()]
    return f"{verb} {table}\n" + indented("\n".join(table_lines([list(cells), row])))
