"""Where a logical line is broken: at its loosest joints, of those that the lexer joins again."""

from __future__ import annotations

import itertools
import unicodedata
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from rulec.syntax import ast
from rulec.syntax.lexer import PARAGRAPH, Line, Word, continues, open_brackets, runs_on
from rulec.syntax.tree import Node, SyntaxTree

WIDTH = 100
INDENT = 4

# These continue a line even when they stand right under its start.
_CHAINS = {"and": "and", "or": "or", "plus": "sum", "minus": "sum"}
_JOINTS = _CHAINS | {"if": "if", "otherwise": "if", "for": "for", "times": "times"}
_JOINTS |= dict.fromkeys(
    ("where", "whose", "that", "with", "without", "from", "but", "sorted", "weighted"), "narrowing"
)
_COLONS = ("always", "sometimes", "statistic", "outcome", "column", "adjustment")
_MEMBER_EDITS = ("add_members", "replace_members", "repeal_members")
_SHORTEST_BRACKETS = 16


class LinePiece(NamedTuple):
    """The words from `start` up to `end` go on one line, `depth` steps further in."""

    start: int
    end: int
    depth: int


class _Joint(NamedTuple):
    """A place between two words. `path` leads to the innermost node that holds both."""

    place: int
    sort: str
    path: list[Node]


def spelled(words: Sequence[Word]) -> str:
    """Joins words on one line, each as its author wrote it."""
    text = [words[0].span.text]
    for before, word in itertools.pairwise(words):
        text += ("" if _is_tight(before, word) else " ", word.span.text)
    return "".join(text)


def width_of(text: str) -> int:
    if text.isascii():
        return len(text)
    shown = (each for each in text if unicodedata.category(each) not in ("Mn", "Me", "Cf"))
    return sum(1 + (unicodedata.east_asian_width(each) in "WF") for each in shown)


def pieces(tree: SyntaxTree, line: Line, margin: int, forced: Collection[int]) -> list[LinePiece]:
    """`forced` has the places of the words that must start a line."""
    breaker = _Breaker(tree, line, margin, forced)
    # What goes on must not look like the first line of the block.
    return list(breaker.split(0, len(line.words), 0, 2 if line.block else 1))


def is_sole_case(path: Sequence[Node], word: Word) -> bool:
    """Whether `word` starts a definition's only value, which may as well stand on the next line."""
    cases = (x.cases[0] for x in path if isinstance(x, ast.Definition) and len(x.cases) == 1)
    return any(x.kind == "last_case" and x.span.start == word.span.start for x in cases)


class _Breaker:
    def __init__(self, tree: SyntaxTree, line: Line, margin: int, forced: Collection[int]) -> None:
        self._tree, self._line, self._words = tree, line, line.words
        self._margin, self._forced = margin, forced
        self._brackets = [0, *itertools.accumulate(open_brackets([x]) for x in line.words)]
        """How many are open before each word."""

    def split(
        self, start: int, end: int, depth: int, hang: int, is_alone: bool = False
    ) -> Iterator[LinePiece]:
        """The first line is at `depth` and the others at `hang`.

        A chain of `and` or `plus` that `is_alone` on its lines needs no further indent.
        """
        if self._fits(start, end, depth):
            yield LinePiece(start, end, depth)
            return
        joints, group = self._loosest(start, end), self._widest_brackets(start, end)
        # A break in the middle of a phrase would tear it from what follows.
        tears = joints and joints[-1].path[-1].span.end < self._words[end - 1].span.end
        if group and (not joints or (tears and self._fits(start, group[0], depth))):
            first, last = group
            yield from self.split(start, first, depth, hang + 1)
            yield from self.split(first, last, depth + 1, depth + 2, is_alone=True)
            yield from self.split(last, end, depth, hang)
        elif joints:
            sort, is_enclosed = (
                joints[0].sort,
                self._brackets[start + 1] > 0 < self._brackets[start],
            )
            is_flush = is_alone and (
                sort in _CHAINS.values() or (is_enclosed and sort in (",", "if"))
            )
            yield from self._parts(start, end, joints, depth, depth if is_flush else hang)
        else:
            ends = [start, *sorted(x for x in self._forced if start < x < end), end]
            yield from (
                LinePiece(a, b, hang if a > start else depth) for a, b in itertools.pairwise(ends)
            )

    def _parts(
        self, start: int, end: int, joints: Sequence[_Joint], depth: int, hang: int
    ) -> Iterator[LinePiece]:
        """Items between commas fill their lines, as do headers. Other parts get a line each."""
        is_list = joints[0].sort == "," or joints[0].path[-1].kind == "headers"
        sort, ends = joints[0].sort, [*(each.place for each in joints), end]
        for stop, further in itertools.zip_longest(ends, ends[1:]):
            if not (is_list and further and self._fits(start, further, depth)):
                yield from self.split(
                    start, stop, depth, hang + 1, sort == "opening" and depth == hang
                )
                start, depth = stop, hang

    def _fits(self, start: int, end: int, depth: int) -> bool:
        room = WIDTH - self._margin - INDENT * depth
        is_whole = not any(start < each < end for each in self._forced)
        return (
            is_whole and end - start <= room and width_of(spelled(self._words[start:end])) <= room
        )

    def _loosest(self, start: int, end: int) -> list[_Joint]:
        """The outermost joint outside brackets, with the others of its chain."""
        outside = min(self._brackets[start + 1 : end], default=0)
        outside = min(outside, max(self._brackets[start], self._brackets[end]))
        places = (x for x in range(start + 1, end) if self._brackets[x] == outside)
        joints = list(filter(None, map(self._joint, places)))
        top = min(
            joints,
            key=lambda each: (each.sort != "opening", len(each.path), each.sort != "if"),
            default=None,
        )
        return [
            each
            for each in joints
            if top and each.sort == top.sort and each.path[-1].span.start == top.path[-1].span.start
        ]

    def _widest_brackets(self, start: int, end: int) -> tuple[int, int] | None:
        """The places of the first word inside them, and of the closing one."""
        opened, groups = [], []
        for place in range(start, end):
            if (change := self._brackets[place + 1] - self._brackets[place]) > 0:
                opened.append(place + 1)
            elif change and opened and (first := opened.pop()) < place and self._can_start(first):
                groups.append((len(spelled(self._words[first:place])), first, place))
        width, first, last = max(groups, default=(0, 0, 0))
        is_forced = any(first <= each <= last for each in self._forced)
        return (first, last) if width >= _SHORTEST_BRACKETS or is_forced else None

    def _joint(self, place: int) -> _Joint | None:
        last, first = self._words[place - 1 : place + 1]
        if first.span.start not in self._tree.tokens or not self._can_start(place):
            return None
        path = self._tree.around(last.span.start, first.span.end)
        sort, owner = "", path[-1].kind
        is_colon = last.kind == "sign" and last.text == ":"
        if continues(
            Line(0, [*self._words[: min(place, 2)], last]), Line(1, [first]), self._brackets[place]
        ):
            if is_colon and owner in _COLONS:
                sort = "opening"
            elif first.kind == "word" and owner not in ("name", "phrase", "make"):
                sort = _JOINTS.get(first.text.lower(), "")
            if last.kind == "sign" and last.text == "," and owner != "conditional":
                sort = ","
        elif not self._line.block:
            if is_sole_case(path, first) or (is_colon and owner in _MEMBER_EDITS):
                sort = "opening"
            elif runs_on(self._words[:place], first) and (
                first.kind == "word" or owner.startswith("ask")
            ):
                sort = "if"
        return _Joint(place, sort, path) if sort else None

    def _can_start(self, place: int) -> bool:
        """A field called `reading` would start a paragraph."""
        return not PARAGRAPH.match(spelled(self._words[place : place + 3]))


def _is_tight(before: Word, word: Word) -> bool:
    return (before.kind == "sign" and before.text in "([") or (
        word.kind == "sign" and word.text not in "(["
    )
