"""Generic traversal of IR nodes, and of tuples of them."""

from __future__ import annotations

import functools
import operator
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

import attrs

from rulec.diagnostics import Span
from rulec.ir.nodes import Expr, Local, Origin, Query, Statement
from rulec.ir.types import Type

T = TypeVar("T")
E = TypeVar("E", bound=Expr)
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
        elif read := _READERS[type(node)]:
            yield node
            pending += reversed(read(node))


def find(root: object, sort: type[T]) -> Iterator[T]:
    return (node for node in walk(root) if isinstance(node, sort))


def free_variables(value: object) -> list[Local]:
    """Lists the free variables of an expression, each once."""
    if isinstance(value, Local):
        return [value]
    if isinstance(value, Query):
        inside = (each for each in free_variables(value.body) if each.name != value.variable)
        found = [*free_variables(value.source), *inside]
    else:
        found = [each for child in children(value) for each in free_variables(child)]
    return [*{each.name: each for each in found}.values()]


def children(node: object) -> tuple[object, ...]:
    if type(node) is tuple:
        return node
    return read(node) if (read := _READERS[type(node)]) else ()


def own_expressions(statement: Statement) -> tuple[Expr, ...]:
    """Gives the expressions that a statement holds itself, and not through inner ones."""
    parts = (x for each in children(statement) for x in (each if type(each) is tuple else [each]))
    return tuple(each for each in parts if isinstance(each, Expr))


def map_children(node: Any, rewrite: Rewrite) -> Any:
    """`node` with each child rewritten; the very same object if none changes."""
    if not (before := children(node)):
        return node
    after = [rewrite(each) if _has_children(each) else each for each in before]
    if all(map(operator.is_, before, after)):
        return node
    if type(node) is tuple:
        return tuple(after)
    return attrs.evolve(node, **dict(zip(_fields_of(node.__class__), after, strict=True)))


def with_span(value: E, span: Span) -> E:
    """Sets a span quicker than `evolve` does, since an editor waits on every expression."""
    names = type(value).__match_args__
    return type(value)(*[getattr(value, each) for each in names], span=span)


def bottom_up(rewrite: Rewrite) -> Rewrite:
    def visit(node: object) -> object:
        return rewrite(map_children(node, visit))

    return visit


def _has_children(value: object) -> bool:
    return type(value) is tuple or _READERS[type(value)] is not None


@functools.cache
def _fields_of(cls: type) -> tuple[str, ...]:
    return tuple(field.name for field in attrs.fields(cls) if field.type not in _LEAF_FIELDS)


class _Readers(dict[type, Callable[[object], tuple[object, ...]] | None]):
    """Maps each class of node to what gives its children. Every pass leans on the speed of this."""

    def __missing__(self, cls: type) -> Callable[[object], tuple[object, ...]] | None:
        self[cls] = None
        if attrs.has(cls) and cls not in (Type, Origin):
            match _fields_of(cls):
                case ():
                    self[cls] = lambda _: ()
                case (name,):
                    self[cls] = lambda node: (getattr(node, name),)
                case names:
                    self[cls] = operator.attrgetter(*names)
        return self[cls]


_READERS = _Readers()
