"""Generic traversal of IR nodes, and of tuples of them."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

import attrs

from rulec.ir.nodes import Origin
from rulec.ir.types import Type

T = TypeVar("T")
Rewrite = Callable[[Any], Any]
"""Gives a node of the same category as it takes: an expression for an expression, and so on."""

_LEAF_FIELDS = ("str", "int", "bool", "Type", "Origin", "Scalar", "Op", "Span | None")


def walk(root: object) -> Iterator[object]:
    """Every node under `root`, parents first."""
    pending = [root]
    while pending:
        node = pending.pop()
        if type(node) is tuple:
            pending += reversed(node)
        elif (names := _fields(node)) is not None:
            yield node
            pending += [getattr(node, name) for name in reversed(names)]


def find(root: object, sort: type[T]) -> Iterator[T]:
    return (node for node in walk(root) if isinstance(node, sort))


def children(node: object) -> tuple[object, ...]:
    if type(node) is tuple:
        return node
    return tuple(getattr(node, name) for name in _fields(node) or ())


def map_children(node: Any, rewrite: Rewrite) -> Any:
    """`node` with each child rewritten; the very same object if none changes."""
    before = children(node)
    after = [rewrite(each) if _has_children(each) else each for each in before]
    if all(old is new for old, new in zip(before, after, strict=True)):
        return node
    if type(node) is tuple:
        return tuple(after)
    return attrs.evolve(node, **dict(zip(_fields(node) or (), after, strict=True)))


def bottom_up(rewrite: Rewrite) -> Rewrite:
    def visit(node: object) -> object:
        return rewrite(map_children(node, visit))

    return visit


def _has_children(value: object) -> bool:
    return type(value) is tuple or _fields(value) is not None


def _fields(node: object) -> tuple[str, ...] | None:
    cls: type = node.__class__
    return _fields_of(cls)


@functools.cache
def _fields_of(cls: type) -> tuple[str, ...] | None:
    if not attrs.has(cls) or cls in (Type, Origin):
        return None
    return tuple(field.name for field in attrs.fields(cls) if field.type not in _LEAF_FIELDS)
