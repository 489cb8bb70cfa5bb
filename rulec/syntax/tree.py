"""The syntax tree: one node class, whose kinds are the rule names of `grammar.lark`."""

from __future__ import annotations

from collections.abc import Iterator

from attrs import field, frozen

from rulec.diagnostics import Span


@frozen
class Node:
    """Two nodes are equal if they say the same, wherever they stand and however they are spaced."""

    kind: str
    children: tuple[Node, ...]
    text: str
    span: Span = field(eq=False, repr=False)

    def __getitem__(self, index: int) -> Node:
        return self.children[index]

    def all(self, *kinds: str) -> list[Node]:
        return [child for child in self.children if child.kind in kinds]

    def find(self, *kinds: str) -> Node | None:
        return next((child for child in self.children if child.kind in kinds), None)

    def one(self, *kinds: str) -> Node:
        """The first such child, where the grammar promises one."""
        return self.all(*kinds)[0]

    def walk(self) -> Iterator[Node]:
        yield self
        for child in self.children:
            yield from child.walk()

    @property
    def name(self) -> str:
        return self.one("name", "phrase").text

    @property
    def marks(self) -> list[Node]:
        return [mark[0] for mark in self.all("mark")]

    @property
    def words(self) -> str:
        """The node as its author wrote it, on one line."""
        return " ".join(line.strip() for line in self.span.text.strip().split("\n"))


def fold(name: str) -> str:
    """The form in which names are compared."""
    return name.casefold()
