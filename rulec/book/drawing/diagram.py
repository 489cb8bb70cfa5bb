"""The course of a game, drawn as a column of boxes with jumps running down its two sides."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator
from typing import NamedTuple

from rulec import ir
from rulec.book.document import Bullets, Diagram, Inline, Text
from rulec.book.drawing import svg
from rulec.book.drawing.svg import INK, WASH, WHITE
from rulec.engine.display import cell
from rulec.english import capitalised, listed

_BOX_WIDTH, _LINE, _PADDING, _GAP, _LANE, _BEND, _LETTERS = 330, 15, 6, 24, 18, 7, 54
# A colour for each lane makes a jump easier to follow across the others.
_LANE_INKS = ("#1f7a7a", "#b06a00", "#7a4bb5", "#b3261e", "#4d7c0f", INK)

Course = dict[str, dict[str, list[str]]]
"""For each step, in order: the steps that it leads to, each with the ways in which it does."""


def table_diagram(table: ir.Table) -> Diagram:
    """Each row is a step, a way out of it, and the step that this leads to."""
    rows = [[cell(ir.plain_value(each)) for each in row.cells] for row in table.rows]
    course: Course = {step: {} for column in (0, 2) for row in rows if (step := row[column])}
    for step, way, following in (each for each in rows if each[0] and each[2]):
        course[step].setdefault(following, []).append(way)
    return _diagram(course)


def phase_diagram(ruleset: ir.Ruleset) -> Diagram:
    """Every move that an input's rules spell out, even one that their conditions never allow."""
    moves: Course = {phase: {} for phase in (*ruleset.phases, ir.GAME_OVER)}
    for phase, input, target in ir.Footprints(ruleset).transitions():
        if target != phase:
            moves[phase].setdefault(target, []).append(f"when {input}")
    order = _in_playing_order(ruleset, moves)
    return _diagram({_name(x): {_name(k): v for k, v in moves[x].items()} for x in order})


def _in_playing_order(ruleset: ir.Ruleset, moves: Course) -> list[str]:
    """Follows the game from its opening, going first where fewest other phases lead."""
    order, waiting = [ruleset.opening], [p for p in ruleset.phases if p != ruleset.opening]
    waiting.sort(key=lambda phase: sum(phase in targets for targets in moves.values()))
    while waiting:
        reached = (p for earlier in reversed(order) for p in waiting if p in moves[earlier])
        order.append(next(reached, waiting[0]))
        waiting.remove(order[-1])
    return [*order, ir.GAME_OVER]


def _name(phase: str) -> str:
    return capitalised(phase if phase == ir.GAME_OVER else f"the {phase}")


def _diagram(course: Course) -> Diagram:
    words = tuple(_in_words(step, exits) for step, exits in course.items() if exits)
    return Diagram(_svg(course), Bullets(words))


def _in_words(step: str, exits: dict[str, list[str]]) -> Text:
    ways = (f"{capitalised(listed(x) or 'then')}: {target}." for target, x in exits.items())
    return Inline(f"{step}.", "strong"), Inline(f" {' '.join(ways)}")


class _Jump(NamedTuple):
    """It leaves its box at the height `y`, from the line that names it."""

    start: int
    end: int
    y: float


def _svg(course: Course) -> str:
    order = list(course)
    edges = [(at, order.index(target)) for at, step in enumerate(order) for target in course[step]]
    back = _lanes([(start, end) for start, end in edges if end <= start])
    ahead = _lanes([(start, end) for start, end in edges if end > start + 1])
    lanes = {
        **{(-1, end): x for end, x in back.items()},
        **{(1, end): x for end, x in ahead.items()},
    }
    left = _LANE * (max([0, *lanes.values()]) + 1)
    middle, top = left + _BOX_WIDTH / 2, 2.0
    shapes: list[str] = []
    jumps: list[_Jump] = []
    tops: list[float] = []
    for at, step in enumerate(order):
        tops.append(top)
        y, inside, is_end = top + _PADDING - 3, [], not course[step]
        for line in textwrap.wrap(step, _LETTERS - 8):
            y += _LINE
            inside.append(svg.text(middle, y, line, 14, ink=WHITE if is_end else INK, is_bold=True))
        onward = None
        for target, ways in course[step].items():
            if (end := order.index(target)) == at + 1:
                onward = listed(ways)
                continue
            side = 1 if end > at else -1
            x, anchor = middle + side * (_BOX_WIDTH / 2 - 8), "end" if side > 0 else "start"
            jumps.append(_Jump(at, end, y + _LINE - 4))
            for line in textwrap.wrap(listed(ways) or "then", _LETTERS):
                y += _LINE
                inside.append(svg.text(x, y, line, 12, ink=_ink(lanes[side, end]), anchor=anchor))
        bottom = y + _PADDING + 1
        shapes += [svg.box(left, top, _BOX_WIDTH, bottom - top, INK if is_end else WASH), *inside]
        label = textwrap.wrap(onward or "", _LETTERS // 2 + 2)
        top = bottom + max(_GAP if label else _GAP - 6, 13 * len(label) + 10)
        if onward is not None:
            shapes += _arrow(f"M{middle:g} {bottom:g}V{top - 5:g}", f"M{middle:g} {top:g}l-4 -8h8z")
        for place, line in enumerate(label):
            shapes.append(svg.text(middle + 9, bottom + 15 + 13 * place, line, 12, anchor="start"))
    for jump in jumps:
        side = 1 if jump.end > jump.start else -1
        edge = middle + side * _BOX_WIDTH / 2
        shapes += _jump(edge, jump.y, tops[jump.end] + 12, lanes[side, jump.end], side)
    return svg.drawing(2 * middle, top - _GAP + 8, "The course of a game", shapes)


def _lanes(edges: list[tuple[int, int]]) -> dict[int, int]:
    """The lane of each target. Jumps to one box share a lane, and short ones run innermost."""
    reach: dict[int, set[int]] = {}
    for start, end in edges:
        reach.setdefault(end, set()).update(range(min(start, end), max(start, end) + 1))
    lanes: dict[int, int] = {}
    for end in sorted(reach, key=lambda end: len(reach[end])):
        taken = {lane for other, lane in lanes.items() if reach[other] & reach[end]}
        lanes[end] = min(set(range(1, len(taken) + 2)) - taken)
    return lanes


def _jump(edge: float, leaves: float, arrives: float, lane: int, side: int) -> Iterator[str]:
    """`side` is 1 for a jump ahead, down the right, and -1 for a jump back, up the left."""
    x, bend = edge + side * (_LANE * lane + _BEND), side * _BEND
    line = (
        f"M{edge:g} {leaves:g}H{x - bend:g}q{bend} 0 {bend} {bend}"
        f"V{arrives - bend:g}q0 {bend} {-bend} {bend}H{edge + side * 5:g}"
    )
    return _arrow(line, f"M{edge:g} {arrives:g}l{side * 8} -4v8z", _ink(lane))


def _arrow(line: str, head: str, ink: str = INK) -> Iterator[str]:
    yield svg.line(line, ink)
    yield svg.shape("path", d=head, fill=ink)


def _ink(lane: int) -> str:
    return _LANE_INKS[(lane - 1) % len(_LANE_INKS)]
