"""The lossless syntax tree, whose kinds are the rule names of the grammar. `ast` types it."""

from __future__ import annotations

import functools
import json
from collections.abc import Iterator, Mapping
from typing import TypeVar

from attrs import field, frozen

from rulec.diagnostics import Diagnostic, RulesError, Source, Span
from rulec.syntax.lexer import Line, Word, scan

PARAGRAPHS = ("PROSE", "READING", "HOUSE_RULE")

N = TypeVar("N", bound="Node")
_CLASSES: dict[str, type[Node]] = {}


@frozen
class Node:
    """Two nodes are equal if they say the same, wherever they stand and however they are spaced."""

    kind: str
    children: tuple[Node, ...]
    text: str
    span: Span = field(eq=False, repr=False)

    def __init_subclass__(cls, kinds: str = "") -> None:
        _CLASSES.update(dict.fromkeys(kinds.split(), cls))

    @staticmethod
    def of(kind: str, children: tuple[Node, ...], text: str, span: Span) -> Node:
        """Makes a node of the class that its kind has."""
        return _CLASSES.get(kind, Node)(kind, children, text, span)

    def as_a(self, sort: type[N]) -> N:
        """Casts a node whose class is known from where it stands."""
        assert isinstance(self, sort), f"{self.kind} is no {sort.__name__}"
        return self

    def all(self, *kinds: str) -> list[Node]:
        return [child for child in self.children if child.kind in kinds]

    def find(self, *kinds: str) -> Node | None:
        return next((child for child in self.children if child.kind in kinds), None)

    def one(self, *kinds: str) -> Node:
        """The first such child, where the grammar promises one."""
        for child in self.children:
            if child.kind in kinds:
                return child
        raise LookupError(f"no {kinds} in {self.kind}")

    @functools.cached_property
    def spelling(self) -> str:
        """What it says, as JSON. Versions share their nodes, so each is spelt once."""
        return json.dumps(self._said())

    def _said(self) -> object:
        text = self.text if self.kind == "STRING" else " ".join(self.text.split())
        return [self.kind, text, *map(Node._said, self.children)]

    def walk(self) -> Iterator[Node]:
        yield self
        for child in self.children:
            yield from child.walk()

    @property
    def lead(self) -> Node:
        """The first child, at which a message about the whole of any rule can point."""
        return self.children[0]

    @property
    def named(self) -> Node:
        return self.one("name", "phrase")

    @property
    def quoted(self) -> Node:
        return self.one("STRING")

    @property
    def ref(self) -> Node:
        """The id of a clause or a part, or a version's number."""
        return self.one("REF")

    @property
    def name(self) -> str:
        return self.named.text

    @property
    def title(self) -> str:
        """Its one text in quotes."""
        return self.quoted.text

    @property
    def marks(self) -> list[Node]:
        return [mark.named for mark in self.all("mark")]

    @property
    def words(self) -> str:
        """The node as its author wrote it, on one line and without comments."""
        text, *others = map(str.strip, self.span.text.strip().split("\n"))
        for line in others:
            if self.kind not in PARAGRAPHS and "#" in text:
                last = [*scan(Source("", text).span)][-1]
                text = text[: last.span.start].rstrip() if last.kind == "comment" else text
            text += line if text.endswith(("(", "[")) or line.startswith((")", "]")) else f" {line}"
        return text


@frozen(eq=False)
class SyntaxTree:
    """A file as far as it could be read, with all that is needed to print it again.

    `tokens` has each word that the parser took, under its terminal, by its offset.
    """

    source: Source
    sections: tuple[Node, ...]
    mistakes: tuple[Diagnostic, ...]
    lines: tuple[Line, ...]
    tokens: Mapping[int, Word]
    trivia: tuple[Word, ...]

    @property
    def comments(self) -> list[Word]:
        return [each for each in self.trivia if each.kind == "comment"]

    @property
    def dropped(self) -> list[Line]:
        """The rules and sections that `sections` lacks."""
        return [each for top in self.lines for each in top.walk() if each.is_dropped]

    def checked(self) -> SyntaxTree:
        if self.mistakes:
            raise RulesError(*self.mistakes)
        return self

    def around(self, start: int, end: int) -> list[Node]:
        """The nodes that cover a stretch of the text, outermost first."""
        path: list[Node] = []
        nodes = self.sections
        while node := next((x for x in nodes if x.span.start <= start <= end <= x.span.end), None):
            path.append(node)
            nodes = node.children
        return path


def fold(name: str) -> str:
    """The form in which names are compared."""
    return name.casefold()
