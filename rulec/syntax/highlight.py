"""Colours rule text by what the parser took each word for."""

from __future__ import annotations

import functools
import html
import itertools
import textwrap
from collections.abc import Iterable, Iterator, Sequence

from rulec.diagnostics import Source, Span
from rulec.syntax.lexer import Word
from rulec.syntax.parser import read_tree
from rulec.syntax.reader import RESERVED
from rulec.syntax.tree import SyntaxTree

Run = tuple[str, str]
"""A colour, which is empty for plain text, and the text that has it."""

_COLOURS = {
    "STRING": "text",
    "NUMBER": "number",
    "DATE": "number",
    "REF": "number",
    "PROSE": "prose",
    "READING": "prose",
    "HOUSE_RULE": "prose",
    "ROW": "row",
    "ruler": "row",
    "comment": "comment",
}
# Keywords too, but they read as parts of a name.
_QUIET = ("the", "a", "an", "of")
# What a fragment may stand under.
_HEADINGS = (
    (),
    ('clause 1 ""',),
    ('draft amendment ""',),
    ('draft amendment ""', "amend clause 1"),
    ('clause 1 ""', "input x"),
    ('clause 1 ""', 'example ""'),
)
_PYGMENTS_CLASSES = {"keyword": "k", "text": "s", "number": "m", "comment": "c", "prose": "sd"}


def colours(tree: SyntaxTree) -> Iterator[tuple[Span, str]]:
    """A later stretch is painted over an earlier one."""
    for line in (each for top in tree.lines for each in top.walk()):
        yield from ((each.span, _colour(each)) for each in line.words)
    yield from ((each.span, _colour(each)) for each in (*tree.tokens.values(), *tree.trivia))


def painted(text: str, stretches: Iterable[tuple[Span, str]]) -> list[list[Run]]:
    """Cuts each line of `text` into its runs."""
    paint = [""] * len(text)
    for span, colour in stretches:
        paint[span.start : span.end] = [colour] * (span.end - span.start)
    lines, offset = [], 0
    for line in text.split("\n"):
        pairs = zip(paint[offset : offset + len(line)], line, strict=True)
        runs = itertools.groupby(pairs, lambda pair: pair[0])
        lines.append([(colour, "".join(letter for _, letter in run)) for colour, run in runs])
        offset += len(line) + 1
    return lines


@functools.lru_cache(maxsize=512)
def highlighted(text: str) -> Sequence[Sequence[Run]]:
    """Colours a file or any fragment of one, which is read wherever it makes most sense."""
    trials = []
    for headings in _HEADINGS:
        lines = [" " * depth + each for depth, each in enumerate(headings)]
        body = textwrap.indent(text, " " * len(headings), lambda _: True)
        tree = read_tree(Source("", "\n".join([*lines, body])))
        start = len(tree.source.text) - len(body)
        trials.append((sum(each >= start for each in tree.tokens), len(headings), tree))
        if not tree.mistakes:
            trials = trials[-1:]
            break
    _, depth, tree = max(trials, key=lambda trial: trial[0])
    return [_cut(each, depth) for each in painted(tree.source.text, colours(tree))[depth:]]


def as_html(line: Iterable[Run]) -> str:
    """Writes a line with the class names that a MkDocs theme already colours."""
    return "".join(
        f'<span class="{_PYGMENTS_CLASSES[colour]}">{html.escape(words)}</span>'
        if colour in _PYGMENTS_CLASSES
        else html.escape(words)
        for colour, words in line
    )


def _colour(word: Word) -> str:
    if word.kind in _COLOURS:
        return _COLOURS[word.kind]
    is_taken = word.kind.isupper() and word.kind not in ("WORD", "ANYWORD")
    is_keyword = is_taken or (word.kind == "word" and word.text.lower() in RESERVED)
    is_quiet = not word.text[:1].isalpha() or word.text.lower() in _QUIET
    return "keyword" if is_keyword and not is_quiet else ""


def _cut(line: list[Run], margin: int) -> list[Run]:
    runs = [(colour, words[margin:]) for colour, words in line[:1]] + line[1:]
    return [each for each in runs if each[1]]
