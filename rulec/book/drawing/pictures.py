"""Each widget of the board as a picture for print, and in words."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator, Sequence

from rulec.book.document import Picture
from rulec.book.drawing import svg
from rulec.book.drawing.svg import FELT, GLOW, GOLD, GREY, INK, TURF, WASH, WHITE
from rulec.book.wording import is_plural_noun, with_unit
from rulec.engine.trace import Evaluation
from rulec.english import capitalised, numeral, signed
from rulec.explain.adjustments import terms_of
from rulec.live.board import COLOURS, Panel, Row, colour_of, grouped

_WIDTH, _ROW = 520, 17
_FLAGS = "lit", "starred", "dimmed"
_MOST_ROWS = 12
# The cells of a 3 by 3 grid that each face of a die has a pip in.
_PIPS = {1: "4", 2: "26", 3: "246", 4: "0268", 5: "02468", 6: "023568"}


def picture_of(panel: Panel) -> Picture:
    return _DRAWERS.get(panel.form, _table)(panel)


def sum_picture(name: str, evaluation: Evaluation) -> Picture:
    """An adjusted value, as a sum on a slip of paper."""
    terms, start = terms_of(evaluation), evaluation.adjustments[0].total
    lines = [
        (x.label, x.origin.clause, signed(x.change) if x.change else numeral(start)) for x in terms
    ]
    if lines[0][0] == str(start):
        lines[0] = ("To start", *lines[0][1:])
    total, rule = numeral(evaluation.value), 10 + _ROW * len(lines)
    shapes = [svg.box(1, 1, 218, rule + 24, WHITE, GREY), svg.line(f"M10 {rule}H210")]
    for place, (label, clause, amount) in enumerate([*lines, (capitalised(name), "", total)]):
        is_total = place == len(lines)
        y = 19 + _ROW * place + (8 if is_total else 0)
        shapes += [
            svg.text(10, y, label, anchor="start", is_bold=is_total, room=135),
            svg.text(180, y, clause, 10, ink=GREY, anchor="end"),
            svg.text(210, y, amount, anchor="end", is_bold=True),
        ]
    told = [terms[0].label, *(f"{label} {amount}" for label, _, amount in lines[1:])]
    return _picture(220, rule + 26, f"{capitalised(name)}: {', '.join(told)} = {total}.", shapes)


def blank_track(panel: Panel) -> str:
    """A whole page to play on, with a numbered line at every fifth step and a mark at each."""
    length = _whole(panel.parts[0], "length") or 1
    scale, shapes = 900 / length, [svg.box(1, 1, 1018, 598, WASH)]
    shapes.append(svg.shape("rect", x=60, y=1, width=900, height=598, fill=TURF, stroke=FELT))
    for step in range(0, length + 1, 1 + length // 201):
        x, is_numbered = 60 + step * scale, step % 5 == 0 or length <= 30
        marks = "".join(f"M{x:g} {y}v14" for y in (1, 200, 386, 585))
        shapes.append(svg.line(f"M{x:g} 45V555{marks}" if is_numbered else marks, FELT, 1))
        if is_numbered:
            shapes += [
                svg.text(x, 578, step, 19, is_bold=True),
                svg.text(x, 22, length - step, 19, ink=GOLD, is_bold=True, turn=180),
            ]
    return svg.drawing(1020, 600, panel.title, shapes)


def _piles(panel: Panel) -> Picture:
    parts, shapes = panel.parts[:_MOST_ROWS], []
    for place, part in enumerate(parts):
        x, y = 56 + 112 * (place % 4), 100 * (place // 4)
        fill = GLOW if part.get("lit") else "#ddd" if part.get("dimmed") else WHITE
        note = ", ".join([*filter(None, [_cell(part, "note")]), *_flags(panel, part)])
        shapes += [
            svg.text(x, y + 13, part["label"], is_bold=True, room=104),
            svg.shape("ellipse", cx=x, cy=y + 49, rx=52, ry=30, fill=TURF, stroke=FELT),
            svg.text(x, y + 95, _labelled(panel, part, "score"), 12),
        ]
        if _cell(part, "top"):
            shapes += [
                svg.box(x - 32, y + 29, 64, 40, fill),
                svg.text(x, y + (49 if note else 56), part["top"], 19, is_bold=True, room=58),
                svg.text(x, y + 63, note, 11, room=60),
            ]
    told = (
        f"{part['label']}: {_cell(part, 'top') or 'empty'}"
        + _aside([_cell(part, "note"), *_flags(panel, part), _labelled(panel, part, "score")])
        for part in panel.parts
    )
    size = 112 * min(4, len(parts)), 100 * -(-len(parts) // 4)
    return _picture(*size, _sentence(panel, told), shapes)


def _scoreboard(panel: Panel) -> Picture:
    """A group in which nothing has happened is left out."""
    groups = grouped(panel.parts, "group")
    groups = {k: v for k, v in groups.items() if any(x["score"] for x in v)} or groups
    heading = 16 if any(groups) else 0
    tall, shapes = heading + _height(max(groups.values(), key=len)), []
    for place, (name, parts) in enumerate(groups.items()):
        x, y = 1 + 150 * (place % 3), 1 + (tall + 8) * (place // 3)
        shapes += [svg.text(x, y + 11, name, 11, ink=GREY, anchor="start")]
        shapes += _roster(parts, x, y + heading, 140)
    height = (tall + 8) * -(-len(groups) // 3)
    shapes.append(svg.text(1, height + 8, _key(panel), 11, ink=GREY, anchor="start"))
    told = (_roster_words(panel, name, parts) for name, parts in groups.items())
    return _picture(150 * min(3, len(groups)), height + 12, _sentence(panel, told), shapes)


def _bracket(panel: Panel) -> Picture:
    """Each game stands level with the games that its teams came from."""
    rounds, shapes, told = grouped(panel.parts, "round"), [], []
    step = min(170, _WIDTH / len(rounds))
    came_from: dict[str, tuple[float, float]] = {}
    bottom = 0.0
    for column, (round, members) in enumerate(rounds.items()):
        x, top = 1 + column * step, 20.0
        shapes.append(svg.text(x, 11, capitalised(round), 12, anchor="start", is_bold=True))
        for name, parts in grouped(members, "group").items():
            labels, height = [str(each["label"]) for each in parts], _height(parts)
            sources = [came_from[each] for each in labels if each in came_from]
            middle = sum(y for _, y in sources) / len(sources) if sources else 0
            top = max(top, middle - height / 2)
            middle = top + height / 2
            shapes += (
                svg.line(f"M{a:g} {b:g}H{x - 8:g}V{middle:g}h8", GREY, 1) for a, b in sources
            )
            shapes += _roster(parts, x, top, step - 16)
            came_from |= dict.fromkeys(labels, (x + step - 16, middle))
            told.append(_roster_words(panel, name, parts))
            bottom, top = max(bottom, top + height), top + height + 6
    shapes.append(svg.text(1, bottom + 16, _key(panel), 11, ink=GREY, anchor="start"))
    width = max(step * len(rounds) - 14, svg.width_of(_key(panel), 11))
    return _picture(width, bottom + 20, _sentence(panel, told), shapes)


def _track(panel: Panel) -> Picture:
    part = panel.parts[0]
    length = _whole(part, "length") or 1
    shapes = [svg.box(1, 1, 458, 58, FELT, FELT)]
    shapes.append(svg.shape("rect", x=25, y=1, width=410, height=58, fill=TURF, stroke=FELT))
    for tenth in range(1, 10):
        shapes.append(svg.line(f"M{25 + 41 * tenth} 1v44", "#9cc3a6", 1))
        shapes.append(svg.text(25 + 41 * tenth, 55, tenth * length // 10, 11, ink=FELT))
    for x, turn, role in ((17, -90, "start"), (443, 90, "end")):
        shapes.append(svg.text(x, 30, _cell(part, role), 12, ink=WHITE, room=54, turn=turn))
    told = [_cell(part, "label")]
    for role in ("target", "position"):
        if (value := _whole(part, role)) is not None:
            at = 25 + 410 * min(max(value / length, 0), 1)
            is_target = role == "target"
            shapes.append(svg.line(f"M{at:g} 1v44", *((GOLD, 2, "4 2") if is_target else (INK, 2))))
            told.insert(1, _labelled(panel, part, role))
            if not is_target:
                shapes.append(svg.shape("ellipse", cx=at, cy=23, rx=8, ry=5, fill=INK))
    line = " · ".join(filter(None, told))
    shapes.append(svg.text(230, 75, line, 12, room=450))
    return _picture(460, 80, _sentence(panel, filter(None, told)), shapes)


def _dice(panel: Panel) -> Picture:
    parts, shapes = panel.parts[:_MOST_ROWS], []
    for place, part in enumerate(parts):
        x, face = 35 + 70 * place, _whole(part, "face") or 0
        shapes += [
            svg.text(x, 12, _cell(part, "label"), 12, is_bold=True, room=68),
            svg.box(x - 20, 18, 40, 40, *((GLOW, GOLD) if part.get("lit") else (WHITE, INK))),
            svg.text(x, 73, _cell(part, "note"), 11, room=68, is_bold=bool(part.get("lit"))),
            "" if face in _PIPS else svg.text(x, 45, part["face"], 19, is_bold=True, room=34),
        ]
        for row, column in (divmod(int(each), 3) for each in _PIPS.get(face, "")):
            at = {"cx": x - 11 + 11 * column, "cy": 27 + 11 * row}
            shapes.append(svg.shape("circle", "", r=3.4, fill=INK, **at))
    told = (
        f"{_cell(x, 'label')} {x['face']}{_aside([_cell(x, 'note'), *_flags(panel, x)])}".lstrip()
        for x in panel.parts
    )
    return _picture(70 * len(parts), 78, _sentence(panel, told), shapes)


def _grid(panel: Panel) -> Picture:
    grid, parts, told = panel.grid, panel.parts, []
    size = min(30, (_WIDTH - 30) / len(grid.columns), 400 / len(grid.rows))
    shapes = [
        svg.text(28 + size * (x + 0.5), 12, name, 11, ink=GREY, room=size)
        for x, name in enumerate(grid.columns)
    ]
    for y, (name, places) in enumerate(grid.rows.items()):
        top = 18 + size * y
        shapes.append(svg.text(22, top + size * 0.65, name, 11, ink=GREY, anchor="end", room=22))
        for x, part in ((x, parts[place]) for x, place in enumerate(places) if place is not None):
            shapes += _square(part, 28 + size * x, top, size)
        pieces = (parts[each] for each in places if each is not None and str(parts[each]["label"]))
        if line := ", ".join(
            f"{x['label']} at {x['column']}{_aside(_flags(panel, x))}" for x in pieces
        ):
            told.append(f"{_heading(panel.roles['row'])} {name}, {line}")
    width, height = 30 + size * len(grid.columns), 20 + size * len(grid.rows)
    return _picture(width, height, _sentence(panel, told or ["empty"]), shapes)


def _square(part: Row, left: float, top: float, size: float) -> Iterator[str]:
    """A disc has its initial too, for a printer with no colour."""
    fill = GLOW if part.get("lit") else "#ddd" if part.get("dimmed") else WASH
    yield svg.shape("rect", x=left, y=top, width=size, height=size, fill=fill, stroke=GREY)
    x, y, label = left + size / 2, top + size / 2, str(part["label"])
    if colour := colour_of(label):
        edge = {"stroke": INK, "stroke_width": 2.5 if part.get("lit") else 0.6}
        yield svg.shape("circle", "", cx=x, cy=y, r=size * 0.38, fill=COLOURS[colour], **edge)
    ink = WHITE if colour not in ("", "yellow", "white") else INK
    words = label[0] if colour else label
    yield svg.text(x, y + size * 0.15, words, size * 0.45, ink=ink, is_bold=True, room=size - 2)


def _cards(panel: Panel) -> Picture:
    shapes, top, widest = [], 1, 1
    for name, cards in panel.cards.items():
        shapes.append(svg.text(1, top + 11, name, 12, anchor="start", is_bold=True))
        top += 17 if name else 0
        for place, card in enumerate(cards):
            x, y = 1 + 50 * (place % 10), top + 66 * (place // 10)
            shapes.append(svg.box(x, y, 45, 61, WHITE))
            words = card.title.split()[:4]
            for line, word in enumerate(words):
                at = y + 42 + 13 * line - 6.5 * len(words)
                shapes.append(svg.text(x + 22.5, at, word, 12, room=41))
        top, widest = top + 66 * -(-len(cards) // 10), max(widest, min(10, len(cards)))
    told = (
        _headed(name, ", ".join(x.title for x in cards) or "none")
        for name, cards in panel.cards.items()
    )
    return _picture(max(50 * widest, 120), top, _sentence(panel, told), shapes)


def _table(panel: Panel) -> Picture:
    """Draws a table. Every widget with no picture of its own is drawn as one."""
    columns, more = panel.columns, len(panel.rows) - _MOST_ROWS
    cells = [[str(row[name]) for name in columns] for row in panel.rows]
    header = [[_heading(each) for each in columns]] if len(columns) > 1 else []
    lines = [*header, *cells[:_MOST_ROWS]]
    widths = [max(svg.width_of(x, 13) for x in each) + 16 for each in zip(*lines, strict=True)]
    fit = min(1, _WIDTH / (sum(widths) or 1))
    lefts = list(itertools.accumulate((each * fit for each in widths), initial=9))
    if more > 0:
        lines.append([f"and {more} more"])
    height = _ROW * len(lines) + 8
    shapes = [svg.box(1, 1, lefts[-1] - 6, height, WASH, GREY)]
    for place, line in enumerate(lines):
        shapes += (
            svg.text(x, 18 + _ROW * place, words, 13 * fit, anchor="start", is_bold=line in header)
            for x, words in zip(lefts, line, strict=False)
        )
    told = (
        ", ".join(
            f"{_heading(k)} {v}" if header else v for k, v in zip(columns, x, strict=True) if v
        )
        for x in cells
    )
    return _picture(lefts[-1] - 4, height + 2, _sentence(panel, told), shapes)


_DRAWERS: dict[str, Callable[[Panel], Picture]] = {
    "piles": _piles,
    "scoreboard": _scoreboard,
    "bracket": _bracket,
    "track": _track,
    "dice": _dice,
    "grid": _grid,
    "cards": _cards,
}


def _roster(parts: Sequence[Row], x: float, top: float, width: float) -> Iterator[str]:
    yield svg.box(x, top, width, _height(parts), WASH, GREY)
    for place, part in enumerate(parts):
        y, is_lit = top + 15 + _ROW * place, bool(part.get("lit"))
        label = f"{part['label']}{'*' if part.get('starred') else ''}"
        ink = "#888" if part.get("dimmed") else FELT if is_lit else INK
        yield svg.text(x + 7, y, label, ink=ink, anchor="start", is_bold=is_lit, room=width - 32)
        yield svg.text(
            x + width - 7, y, _cell(part, "score"), ink=ink, anchor="end", is_bold=is_lit
        )


def _roster_words(panel: Panel, name: str, parts: Sequence[Row]) -> str:
    lines = (f"{x['label']} {_cell(x, 'score')}".strip() + _aside(_flags(panel, x)) for x in parts)
    return _headed(name, ", ".join(lines))


def _height(parts: Sequence[Row]) -> int:
    return _ROW * len(parts) + 5


def _key(panel: Panel) -> str:
    looks = zip(_FLAGS, ("Bold:", "*", "Grey:"), strict=True)
    used = (x for x in looks if any(part.get(x[0]) for part in panel.parts))
    return " · ".join(f"{look} {_heading(panel.roles[role])}" for role, look in used)


def _flags(panel: Panel, part: Row) -> list[str]:
    return [_heading(panel.roles[role]) for role in _FLAGS if part.get(role)]


def _labelled(panel: Panel, part: Row, role: str) -> str:
    if not _cell(part, role):
        return ""
    name = _heading(panel.roles[role])
    return with_unit(str(part[role]), name) if is_plural_noun(name) else f"{name} {part[role]}"


def _cell(part: Row, role: str) -> str:
    return str(part.get(role, ""))


def _whole(part: Row, role: str) -> int | None:
    value = part[role].value if role in part else None
    return value if isinstance(value, int) else None


def _heading(column: str) -> str:
    return column.replace("_", " ")


def _aside(notes: Sequence[str]) -> str:
    return f" ({', '.join(filter(None, notes))})" if any(notes) else ""


def _sentence(panel: Panel, items: Iterator[str] | Sequence[str]) -> str:
    return f"{panel.title}: {'; '.join(items).removesuffix('.')}."


def _picture(width: float, height: float, words: str, shapes: Sequence[str]) -> Picture:
    return Picture(svg.drawing(round(width), round(height), words, shapes), words)


def _headed(name: str, words: str) -> str:
    return f"{name}: {words}" if name else words
