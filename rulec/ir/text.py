"""A ruleset as its book prints it: parts, clauses, paragraphs and amendments."""

from __future__ import annotations

import typing

from attrs import frozen

from rulec.ir.nodes import Apply, Expr, Origin
from rulec.ir.ops import Op
from rulec.ir.types import TEXT

Standing = typing.Literal["published", "reading", "house rule", "machinery"]


@frozen
class Paragraph:
    origin: Origin
    standing: Standing
    text: Expr

    @property
    def pieces(self) -> tuple[Expr, ...]:
        """Each stretch and each hole as a text of its own, with the span of what it shows."""
        parts = self.text.operands if isinstance(self.text, Apply) else (self.text,)
        return tuple(Apply(TEXT, Op.TEXT_OF, (each,), span=each.span) for each in parts)

    def labelled(self, text: str) -> str:
        """Puts a label before the filled-in `text` of a reading or a house rule."""
        is_unpublished = self.standing in ("reading", "house rule")
        return f"{self.standing.capitalize()}: {text}" if is_unpublished else text


@frozen
class Logic:
    """One rule of a clause as its author wrote it. `sort` is its keyword, or `definition`."""

    origin: Origin
    sort: str
    name: str
    source: str


@frozen
class Clause:
    id: str
    title: str
    standing: Standing
    on_table_card: bool
    is_primer: bool
    part: str | None
    paragraphs: tuple[Paragraph, ...]
    logic: tuple[Logic, ...]
    added_by: str | None
    amended_by: tuple[str, ...]


@frozen
class Part:
    id: str
    title: str
    paragraphs: tuple[Paragraph, ...]


@frozen
class Amendment:
    """`version` is `draft` until it is adopted. Its reasons are plain text."""

    version: str
    title: str
    date: str | None
    under: str | None
    marks: tuple[str, ...]
    reasons: tuple[str, ...]
    clauses: tuple[str, ...]
    repealed: tuple[str, ...]
    path: str
