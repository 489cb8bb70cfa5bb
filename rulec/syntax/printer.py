"""The one printer of rule text. It sets the layout, and leaves each word as it was written."""

from __future__ import annotations

import functools
import itertools
import re
import textwrap
from collections import deque
from collections.abc import Iterable, Iterator, Sequence

from attrs import evolve

from rulec.diagnostics import Diagnostic, RulecError, Source
from rulec.syntax import ast
from rulec.syntax.fragments import split_cells, unbroken
from rulec.syntax.lexer import PARAGRAPH, Line, Word, as_typed, continues, first_line
from rulec.syntax.line_breaks import (
    INDENT,
    WIDTH,
    LinePiece,
    is_sole_case,
    pieces,
    spelled,
    width_of,
)
from rulec.syntax.parser import in_a_clause, read_tree
from rulec.syntax.tree import PARAGRAPHS, Node, SyntaxTree

# An amendment names one of these by its first line, so where that line ends has a meaning.
_NAMED_BY_LINE = ("when", "procedure", "strategy", "generator")
_HOLDS_RULES = ("clause", "amendment", "amend", "ruleset", "part", "tests")


def formatted(source: Source) -> str:
    """Raises `RulesError` if the file has mistakes, and refuses a layout that changes its sense."""
    tree = read_tree(source).checked()
    text = _Printer(tree).text()
    if text != source.text:
        again = read_tree(Source(source.path, text))
        if again.mistakes or _content(again) != _content(tree):
            message = "Laying this file out would change what it means, so it is left as it is."
            hint = "Look for a line that is broken in an odd place, and join it by hand."
            raise RulecError(Diagnostic(message, hint=hint, place=source.path))
    return text


@functools.lru_cache(maxsize=512)  # Most clauses are the same in each version of a book.
def formatted_rules(text: str, language: int) -> str:
    """Rules as they would stand in a clause, without its margin."""
    lines = formatted(in_a_clause(text, language)).split("\n")
    return textwrap.dedent("\n".join(lines[3 if language > 1 else 1 :])).strip("\n")


def table_lines(rows: Iterable[Sequence[str]]) -> list[str]:
    """Cells as they are written, in columns."""
    rows = list(rows)
    widths = _widths(rows)
    return [_row(each, widths) for each in rows]


def filled(text: str, first: str, others: str) -> list[str]:
    """A paragraph after its signs. It is broken only where joining gives the same text back."""
    lines: list[str] = []
    for word in unbroken(text):
        if lines and width_of(lines[-1]) + 1 + width_of(word) <= WIDTH:
            lines[-1] += f" {word}"
        else:
            lines.append((others if lines else first) + word)
    return lines


class _Printer:
    def __init__(self, tree: SyntaxTree) -> None:
        self._tree = tree
        self._trivia = deque(tree.trivia)
        self._out: list[str] = []
        self._open: list[Line] = []
        """The line printed last, after those that it stands under."""
        self._widths: list[int] = []

    def text(self) -> str:
        self._block(self._tree.lines, 0, are_apart=True)
        self._between(None, 0, False)
        text = "\n".join(self._out).strip("\n")
        return f"{text}\n" if text else ""

    def _block(self, lines: Sequence[Line], depth: int, are_apart: bool) -> None:
        """Where lines `are_apart`, blank lines set off each block, and prose from logic."""
        if rows := [_cells(each) for each in lines if each.words[0].kind == "ROW"]:
            self._widths = _widths(rows)
        above = None
        for line in map(self._joined, lines):
            is_apart = (
                above is not None
                and are_apart
                and (
                    not depth
                    or bool(above.block or line.block)
                    or _is_prose(above) != _is_prose(line)
                )
            )
            self._between(line, depth, is_apart)
            self._open[depth:] = [above := line]
            starting = self._starting(line)
            if _is_prose(line):
                self._paragraph(line.words[0], depth)
            elif line.words[0].kind == "ROW":
                self._write(depth, _row(_cells(line), self._widths))
                for note in self._comments(line.words[0], None):
                    self._out[-1] += f"  {note.span.text}"
            else:
                self._logic(line, depth, is_kept=not starting.isdisjoint(_NAMED_BY_LINE))
            self._block(line.block, depth + 1, not starting.isdisjoint(_HOLDS_RULES))

    def _starting(self, line: Line) -> set[str]:
        """The kinds of the nodes that open on this line and take in its block."""
        if not line.block:
            return set()
        path = self._tree.around(line.span.end, line.block[0].span.start)
        return {each.kind for each in path if each.span.start >= line.span.start}

    def _joined(self, line: Line) -> Line:
        if len(line.block) == 1:
            first = line.block[0].words[0]
            if is_sole_case(self._tree.around(line.span.end, first.span.end), first):
                return evolve(line, words=[*line.words, *line.block[0].words], block=[])
        return line

    def _between(self, line: Line | None, depth: int, is_apart: bool) -> None:
        """Prints the trivia above `line`, or at the end of the file."""
        trivia = self._take(line.span.start if line else len(self._tree.source.text) + 1)
        above = self._open[-1] if self._open else None
        if line and above and len(self._open) == depth and not continues(above, line, 0):
            trivia = list(itertools.dropwhile(lambda each: each.kind == "blank", trivia))
        lacks_blank = is_apart and all(each.kind != "blank" for each in trivia)
        is_in_prose = above and line and above.words[0].kind == line.words[0].kind == "PROSE"
        for before, each in itertools.pairwise([None, *trivia]):
            assert each
            own = max(depth, self._depth_of(each))
            if lacks_blank and own == depth:
                self._out.append("")
                lacks_blank = False
            if each.kind == "comment" and before and before.span.line == each.span.line:
                self._out[-1] += f"  {each.span.text}"
            elif each.kind == "comment":
                self._write(own, each.span.text)
            elif each.kind == "ruler":
                self._write(own, _ruler(each.text, self._widths))
            elif before is None or before.kind != "blank":
                self._write(depth, each.text if is_in_prose else "")
        if lacks_blank:
            self._out.append("")

    def _depth_of(self, trivia: Word) -> int:
        """A comment that ends a block stays in it."""
        text, start = trivia.span.source.text, trivia.span.start
        indent = len(as_typed(text[text.rfind("\n", 0, start) + 1 : start]).expandtabs(INDENT))
        parents = self._open if len(self._open) == 1 else self._open[:-1]
        return sum(each.indent < indent for each in parents)

    def _logic(self, line: Line, depth: int, is_kept: bool) -> None:
        words = line.words
        notes = {
            place: self._comments(word, following)
            for place, (word, following) in enumerate(itertools.pairwise([*words, None]), 1)
            if word
        }
        forced = [place for place, each in notes.items() if each and place < len(words)]
        if is_kept:
            ends = [p for p in range(1, len(words)) if words[p].span.line > words[p - 1].span.line]
            spans = itertools.pairwise([0, *ends, len(words)])
            parts = [LinePiece(start, end, 2 if start else 0) for start, end in spans]
        else:
            parts = pieces(self._tree, line, INDENT * depth, forced)
        for part, following in itertools.pairwise([*parts, parts[-1]]):
            text, comments = spelled(words[part.start : part.end]), notes[part.end]
            if comments and comments[0].span.line == words[part.end - 1].span.line:
                text += f"  {comments.pop(0).span.text}"
            self._write(depth + part.depth, text)
            for each in comments:
                self._write(depth + following.depth, each.span.text)

    def _comments(self, word: Word, following: Word | None) -> list[Word]:
        """Finds the comments between two words, or after the last one on its line."""
        if following:
            return [each for each in self._take(following.span.start) if each.kind == "comment"]
        is_trailing = self._trivia and self._trivia[0].span.line == word.span.line
        return [self._trivia.popleft()] if is_trailing else []

    def _paragraph(self, word: Word, depth: int) -> None:
        """Its lines are kept as they are, unless one is too long."""
        margin = " " * INDENT * depth
        others = margin + ("> " if word.kind == "PROSE" else " " * INDENT)
        notes = {each.span.line: each.span.text for each in self._take(word.span.end)}
        lines = []
        for number, raw in enumerate(word.span.text.split("\n"), word.span.line):
            plain = as_typed(raw)
            text = raw[len(plain) - len(plain.lstrip()) : len(plain.rstrip())]
            opening = PARAGRAPH.match(as_typed(text))
            if number in notes:
                lines.append(margin + notes[number])
            elif opening and (word.kind == "PROSE" or not lines):
                lines.append(f"{margin}{opening[0]} {text[opening.end() :].strip()}".rstrip())
            else:
                lines.append(others + text)
        if not notes and max(map(width_of, lines)) > WIDTH:
            opening = PARAGRAPH.match(as_typed(word.span.text))
            assert opening
            lines = filled(word.text.strip(), f"{margin}{opening[0]} ", others)
        self._out += lines

    def _take(self, before: int) -> list[Word]:
        taken = []
        while self._trivia and self._trivia[0].span.start < before:
            taken.append(self._trivia.popleft())
        return taken

    def _write(self, depth: int, text: str) -> None:
        self._out.append(" " * INDENT * depth + text if text else "")


def _is_prose(line: Line) -> bool:
    return line.words[0].kind in PARAGRAPHS


def _cells(line: Line) -> list[str]:
    row = line.words[0]
    return [each.span.text for each in split_cells(Node("ROW", (), row.text, row.span))]


def _widths(rows: Sequence[Sequence[str]]) -> list[int]:
    return [max(map(width_of, each)) for each in itertools.zip_longest(*rows, fillvalue="")]


def _row(cells: Sequence[str], widths: Sequence[int]) -> str:
    pairs = zip(cells, widths, strict=False)
    return "|" + "".join(f" {cell}{' ' * (width - width_of(cell))} |" for cell, width in pairs)


def _ruler(text: str, widths: Sequence[int]) -> str:
    cells = re.findall(r"[^| ]+", text)
    if len(cells) != len(widths) or min(widths) < 2:
        return text
    pairs = zip(cells, widths, strict=True)
    return "|" + "".join(f"{cell[0]}{'-' * width}{cell[-1]}|" for cell, width in pairs)


def _content(tree: SyntaxTree) -> object:
    return [*map(_meaning, tree.sections)], [each.span.text for each in tree.comments]


def _meaning(node: Node) -> object:
    """All that later stages read from a node, its layout included."""
    if node.kind == "ROW":
        return [each.text for each in split_cells(node)]
    text = node.text.strip(" ") if node.kind in PARAGRAPHS else node.text
    return node.kind, text, *_layout(node), *map(_meaning, node.children)


def _layout(node: Node) -> Iterator[object]:
    if node.kind in _NAMED_BY_LINE:
        yield len(first_line(node.span))
    match node:
        case ast.Definition(cases=[ast.Case(kind="case") as first, *_]) if not node.head.parameters:
            yield first.span.line == node.span.line
        case ast.Call(children=[_, first, *_]) if first.kind != "preposition":
            yield first.span.line == node.span.line
