"""The few shapes that a book's pictures are made of, in the book's colours."""

from __future__ import annotations

import html
from collections.abc import Iterable

from rulec.engine.unparse import one_line

INK, WASH, GREY, WHITE = "#1d3a5f", "#eef2f7", "#666", "#fff"
FELT, TURF, GOLD, GLOW = "#1f6b3f", "#e3f1e4", "#b06a00", "#fdf0d0"

_LETTER = 0.5
"""About how wide a letter is, as a share of the type's size."""


def drawing(width: float, height: float, label: str, shapes: Iterable[str]) -> str:
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width:g} {height:g}"'
        f' width="{width:g}" height="{height:g}" role="img" aria-label="{_escaped(label)}"'
        f' text-anchor="middle" font-family="Libertinus Serif, Georgia, serif">'
        f"{''.join(shapes)}</svg>"
    )


def shape(tag: str, inside: str = "", **attributes: object) -> str:
    written = "".join(
        f' {name.replace("_", "-")}="{round(value, 1) if isinstance(value, float) else value}"'
        for name, value in attributes.items()
        if value is not None
    )
    return f"<{tag}{written}>{inside}</{tag}>"


def box(x: float, y: float, width: float, height: float, fill: str, edge: str = INK) -> str:
    return shape("rect", x=x, y=y, width=width, height=height, rx=5, fill=fill, stroke=edge)


def line(path: str, ink: str = INK, width: float = 1.2, dashes: str | None = None) -> str:
    return shape(
        "path", d=path, fill="none", stroke=ink, stroke_width=width, stroke_dasharray=dashes
    )


def text(
    x: float,
    y: float,
    words: object,
    size: float = 13,
    *,
    ink: str = INK,
    anchor: str | None = None,
    is_bold: bool = False,
    room: float | None = None,
    turn: int = 0,
) -> str:
    """Its type shrinks if it would be wider than `room`."""
    if not (words := str(words)):
        return ""
    size = min(size, round(room / width_of(words, 1), 1)) if room else size
    return shape(
        "text",
        _escaped(words),
        x=x,
        y=y,
        fill=ink,
        font_size=size,
        font_weight="bold" if is_bold else None,
        text_anchor=anchor,
        transform=f"rotate({turn} {x:g} {y:g})" if turn else None,
    )


def width_of(words: str, size: float) -> float:
    return len(words) * size * _LETTER


def _escaped(words: str) -> str:
    return html.escape(one_line(words))
