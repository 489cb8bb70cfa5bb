"""Parses a file whose author is in the middle of a line."""

from __future__ import annotations

import functools
from typing import NamedTuple

from rulec.diagnostics import RulesError, Source, Span
from rulec.syntax.lexer import PARAGRAPH, Line, Word, as_typed, scan
from rulec.syntax.parser import read_tree
from rulec.syntax.reader import Reader, keywords
from rulec.syntax.tree import SyntaxTree

PLACEHOLDER = "qzxq"
"""It stands for what is still to be typed, and is like no name."""

# The first of these that the parser takes brings a line closest to its end.
_JOINERS = (")", "]", "rounded down", "be", "otherwise", "to", "from", "as", "for", ":", "if", "is")
_FILLERS = ("PROSE", "WORD", "STRING", "NUMBER", "REF", "automatic", "ANYWORD", "ROW", "a")
_MOST_CLOSERS = 12


class UnfinishedTree(NamedTuple):
    """`keywords` has those that could start at each offset of the line, up to the cursor."""

    tree: SyntaxTree
    keywords: dict[int, list[str]]


def read_unfinished(source: Source, cursor: int) -> UnfinishedTree:
    """The tree of the text with `PLACEHOLDER` at the cursor, and that line made whole."""
    text = source.text
    start = text.rfind("\n", 0, cursor) + 1
    before, after = text[start:cursor], text[cursor:].partition("\n")[0]
    closers = "}" if before.rfind("{") > before.rfind("}") and "}" not in after else ""
    words = scan(Source("", before + after).span)
    opening = as_typed(before).lstrip()
    is_rule = not (opening.startswith("|") or PARAGRAPH.match(opening))
    if is_rule and any(x.kind == "stray" and x.text in '"“' for x in words):
        closers += '"'
    marked = Source(source.path, text[:cursor] + PLACEHOLDER + closers + text[cursor:])
    found: dict[int, list[str]] = {}
    return UnfinishedTree(read_tree(marked, functools.partial(_Finisher, cursor, found)), found)


class _Finisher(Reader):
    def __init__(self, cursor: int, found: dict[int, list[str]], start: str, language: int) -> None:
        super().__init__(start, language)
        self._cursor, self._found = cursor, found
        self._terminals = keywords(language)

    def read_words(self, line: Line) -> None:
        if line.mistake or not self._is_typed(line):
            return super().read_words(line)
        word = line.words[0]
        try:
            for word in self.reading(line.words):
                if word.span.start <= self._cursor:
                    self._found[word.span.start] = [x for x in self.possible() if x.islower()]
        except RulesError:
            if word.span.start <= self._cursor:
                raise
        return self._close(line, _JOINERS + _FILLERS)

    def miss_block(self, line: Line) -> None:
        if not self._is_typed(line):
            return super().miss_block(line)
        self.feed(self._filler("_INDENT", line))
        self._close(line, _FILLERS + _JOINERS)
        for terminal in ("_NL", "_DEDENT"):
            if not self.takes(terminal):
                return super().miss_block(line)
            self.feed(self._filler(terminal, line))
        return None

    def _is_typed(self, line: Line) -> bool:
        return line.span.start <= self._cursor <= line.span.end

    def _close(self, line: Line, choices: tuple[str, ...]) -> None:
        """Joining words and fillers take turns."""
        for _ in range(_MOST_CLOSERS):
            taken = next((x for x in choices if self.takes(self._terminals.get(x, x))), None)
            if self.takes("_NL") or taken is None:
                return
            self.feed(self._filler(self._terminals.get(taken, taken), line))
            choices = _FILLERS + _JOINERS if taken in _JOINERS[3:] else _JOINERS + _FILLERS

    def _filler(self, terminal: str, line: Line) -> Word:
        end = line.words[-1].span
        spelled = {value: key for key, value in self._terminals.items()} | {"NUMBER": "1"}
        span = Span(end.source, end.end, end.end, end.line)
        return Word(terminal, spelled.get(terminal, PLACEHOLDER), span)
