"""Descriptors that give a node's children names and types. Only these know their positions."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Generic, TypeVar, cast

from rulec.syntax.tree import Node

T_co = TypeVar("T_co", covariant=True)


class Child(Generic[T_co]):
    """The grammar vouches for the type, and a test holds each class to the grammar."""

    def __init__(self, pick: Callable[[Node], object]) -> None:
        self._pick = pick

    def __get__(self, node: Node, _: type[Node]) -> T_co:
        return cast(T_co, self._pick(node))


def at(place: int) -> Child[Any]:
    return Child(lambda node: node.children[place])


def maybe_at(place: int) -> Child[Any]:
    return Child(lambda node: next(iter(node.children[place:]), None))


def starting_at(place: int) -> Child[Any]:
    return Child(lambda node: node.children[place:])


def maybe(*kinds: str) -> Child[Any]:
    return Child(lambda node: node.find(*kinds))


def every(*kinds: str) -> Child[Any]:
    return Child(lambda node: node.all(*kinds))


def all_but(*kinds: str) -> Child[Any]:
    return Child(lambda node: [each for each in node.children if each.kind not in kinds])


def maybe_inside(*kinds: str) -> Child[Any]:
    """The value in a wrapper that may be left out, such as the condition of a `where`."""
    return Child(lambda node: wrapper.children[0] if (wrapper := node.find(*kinds)) else None)


def every_inside(*kinds: str) -> Child[Any]:
    return Child(lambda node: [each for wrapper in node.all(*kinds) for each in wrapper.children])
