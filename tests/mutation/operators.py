"""The small mistakes that an author could make in one rule, as edits of its text."""

import re
from typing import NamedTuple

from rulec.diagnostics import Span
from rulec.syntax import split_holes

NUMBER, COMPARISON, OPERATOR = "numbers", "comparisons", "operators"
CONDITION, STATEMENT = "dropped conditions", "dropped statements"

# Each bound is moved by one, and turned round.
_BOUNDS = {
    "at least": ("more than", "less than"),
    "at most": ("less than", "more than"),
    "more than": ("at least", "at most"),
    "less than": ("at most", "at least"),
}
_OPPOSITES = {
    "include": "do not include",
    "includes": "does not include",
    "do not include": "include",
    "does not include": "includes",
}
# By the kind of node: a word of its own, and what stands in for it.
_SWAPS = {
    "plus": ("plus", "minus"),
    "minus": ("minus", "plus"),
    "times": ("times", "plus"),
    "and": ("and", "or"),
    "or": ("or", "and"),
    "most": ("most|highest", "lowest"),
    "fewest": ("fewest|lowest", "highest"),
    "every": ("every", "some"),
    "some": ("some", "every"),
    "none": ("no", "some"),
    "yes": ("yes", "no"),
    "no": ("no", "yes"),
}
_NARROWINGS = ("that", "whose", "without", "at_least", "at_most", "most", "fewest", "filter")
_ACTIONS = ("set", "add_to", "subtract_from", "remove_from", "mark_as", "unmark", "reset")
_ACTIONS += ("announce", "go_to", "end_game", "then", "call", "refuse", "notice", "choose")
STATEMENTS = (*_ACTIONS, "guarded", "if", "for_each")


class Edit(NamedTuple):
    """`within` is the innermost statement, if there is one."""

    operator: str
    span: Span
    text: str
    within: object = None


def edits_of(rule):
    node = rule.node
    if rule.grid:
        return list(_cell_edits(rule.grid))
    found = list(_edits(node, None))
    statements = node.all(*STATEMENTS)
    if node.kind in ("exception", "settlement", "adjustment"):
        found.append(Edit(STATEMENT, node.span, ""))
    elif node.kind == "when" and len(statements) == 1 and not node.find("let"):
        found.append(Edit(STATEMENT, node.span, "", statements[0]))
    return found


def _cell_edits(grid):
    keys = grid.columns[: grid.key_count]
    taken = [{name: row.cells[name].text for name in keys} for row in grid.rows]
    for row, key in zip(grid.rows, taken, strict=True):
        for name, cell in row.cells.items():
            if cell.kind == "cell" and re.fullmatch(r"[-+]?\d+", cell.text):
                # Two rows with one key would not compile.
                texts = (
                    each for each in _neighbours(cell.text) if {**key, name: each} not in taken
                )
                yield from (Edit(NUMBER, cell.span, text) for text in texts)
            elif cell.kind == "cell" and cell.text == "yes":
                yield Edit(OPERATOR, cell.span, "no")


def _neighbours(number):
    return str(int(number) + 1), str(int(number) - 1)


def _edits(node, within):
    within = node if node.kind in STATEMENTS else within
    for operator, span, text in (*_changed(node), *_loosened(node)):
        yield Edit(operator, span, text, within)
    yield from _dropped_statements(node)
    children = node.children
    if node.kind == "STRING":
        children = [hole for hole in split_holes(node) if not isinstance(hole, str)]
    for child in children:
        yield from _edits(child, within)


def _changed(node):
    if node.kind == "number":
        yield from ((NUMBER, node.span, text) for text in _neighbours(node.children[0].text))
    elif node.kind == "existence":
        yield COMPARISON, node.span, "is nothing"
    elif node.kind == "relation":
        yield from ((COMPARISON, node.span, text) for text in _other_relations(node.text))
    elif swap := _SWAPS.get(node.kind):
        is_infix = node.kind not in ("every", "some", "none", "yes", "no")
        start = node.children[0].span.end if is_infix else node.span.start
        word = re.compile(rf"\b(?:{swap[0]})\b").search(node.span.source.text, start)
        yield OPERATOR, _stretch(node.span, *word.span()), swap[1]


def _other_relations(words):
    for bound, others in _BOUNDS.items():
        if words.endswith(bound):
            return [words.replace(bound, other) for other in others]
    if words in _OPPOSITES:
        return [_OPPOSITES[words]]
    verb, *rest = words.split()
    return [" ".join([verb, *(rest[1:] if "not" in rest else ["not", *rest])])]


def _loosened(node):
    span = node.span

    def only(child):
        """Cuts what stands before the child, or else what follows it."""
        if child.span.start > span.start:
            return CONDITION, _stretch(span, span.start, child.span.start), ""
        return CONDITION, _stretch(span, child.span.end, span.end), ""

    if node.kind in ("and", "or"):
        yield only(node.children[0])
        if node.children[0].kind != node.kind:
            yield only(node.children[1])
    elif node.kind == "conditional":
        yield from (only(node.children[0]), only(node.children[2]))
    elif node.kind in (*_NARROWINGS, "not", "or_else"):
        yield only(node.children[0])
    elif node.kind in ("guard", "only_if", "case", "despite"):
        yield CONDITION, span, ""
    elif node.kind == "loop" and (where := node.find("where")):
        yield CONDITION, where.span, ""
    elif node.kind == "when" and (during := node.find("during")):
        yield CONDITION, during.span, ""
    elif node.kind == "if":
        yield CONDITION, node.children[0].span, "yes"


def _dropped_statements(node):
    """A block cannot be empty, so its only statement goes with whatever holds the block."""
    if node.kind == "otherwise" and len(node.children[0].all("let", *STATEMENTS)) == 1:
        yield Edit(STATEMENT, node.span, "", node)
    elif node.kind not in ("guarded", "otherwise") and len(node.all("let", *STATEMENTS)) > 1:
        yield from (Edit(STATEMENT, each.span, "", each) for each in node.all(*STATEMENTS))


def _stretch(span, start, end):
    return Span(span.source, start, end, span.source.text.count("\n", 0, start) + 1)
