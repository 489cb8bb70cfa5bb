"""Index from each use of a name to its declaration. It holds all that could be resolved."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Literal

from attrs import Factory, define, frozen

from rulec import ir
from rulec.diagnostics import Span

Sort = Literal[
    "definition", "state", "field", "column", "table", "type", "value",
    "phase", "event", "procedure", "report", "local",
]  # fmt: skip


@frozen
class Symbol:
    """`span` is its name where it is declared. A local such as a sheet's `row` has none."""

    sort: Sort
    name: str
    span: Span | None


@frozen
class Reference:
    symbol: Symbol
    type: ir.Type | None = None


@frozen
class Wanted:
    """What would have done in the place of an unknown name.

    That is an attribute of the `owner`, if there is one; else a value, best of one of the `hints`.
    After `is`, it is either a value or a claim about the owner.
    """

    locals: Mapping[str, ir.Local] = Factory(dict)
    hints: Sequence[ir.Type] = ()
    owner: ir.Type | None = None


@define
class Index:
    references: dict[Span, Reference] = Factory(dict)
    unresolved: dict[Span, Wanted] = Factory(dict)
    values: dict[tuple[ir.Type, object], Symbol] = Factory(dict)

    def note(self, span: Span, symbol: Symbol, type: ir.Type | None = None) -> None:
        self.references[span] = Reference(symbol, type)

    def note_value(self, span: Span, value: ir.Expr) -> None:
        """Does nothing unless it is one of a kind's values."""
        if isinstance(value, ir.Literal) and (known := self.values.get((value.type, value.value))):
            self.note(span, known, value.type)

    def declare(self, symbol: Symbol, type: ir.Type | None = None) -> Symbol:
        if symbol.span:
            self.note(symbol.span, symbol, type)
        return symbol

    def at(self, path: str, offset: int) -> tuple[Span, Reference] | None:
        found = (each for each in self.references.items() if each[0].holds(path, offset))
        return min(found, key=lambda each: each[0].end - each[0].start, default=None)

    def uses(self, symbol: Symbol) -> list[Span]:
        """Lists the uses of a symbol, its declaration among them."""
        spans = (span for span, each in self.references.items() if each.symbol == symbol)
        return sorted(spans, key=lambda span: (span.source.path, span.start))
