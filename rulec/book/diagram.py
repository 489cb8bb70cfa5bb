"""The phases of a game, drawn as SVG: a column of boxes, with jumps running down its two sides."""

from __future__ import annotations

import html
import textwrap
from collections.abc import Iterator
from typing import NamedTuple

from rulec import ir
from rulec.book.document import Bullets, Diagram, Span, Text
from rulec.diagnostics import listed
from rulec.engine.display import capitalised

_BOX_WIDTH, _LINE, _PADDING, _GAP, _LANE, _BEND, _PORT = 250, 14, 8, 18, 22, 8, 6
_INK, _WASH = "#1d3a5f", "#eef2f7"
# A colour for each lane makes a jump easier to follow across the others.
_LANE_INKS = (_INK, "#1f7a7a", "#b06a00", "#7a4bb5", "#b3261e", "#4d7c0f")

Moves = dict[str, dict[str, list[str]]]
"""The inputs that lead from each phase to each other phase."""


class _Box(NamedTuple):
    top: float
    title: list[str]
    notes: list[str]

    @property
    def bottom(self) -> float:
        return self.top + 2 * _PADDING + _LINE * (len(self.title) + len(self.notes))

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2


def phase_diagram(ruleset: ir.Ruleset) -> Diagram:
    moves: Moves = {phase: {} for phase in (*ruleset.phases, ir.GAME_OVER)}
    for phase, input, target in ir.Footprints(ruleset).transitions():
        if target != phase:
            moves[phase].setdefault(target, []).append(input)
    order = _in_playing_order(ruleset, moves)
    words = tuple(_in_words(phase, moves[phase]) for phase in order if moves[phase])
    return Diagram(_svg(order, moves), Bullets(words))


def _in_playing_order(ruleset: ir.Ruleset, moves: Moves) -> list[str]:
    """Follows the game from its opening, going first where fewest other phases lead."""
    order, waiting = [ruleset.opening], [p for p in ruleset.phases if p != ruleset.opening]
    waiting.sort(key=lambda phase: sum(phase in targets for targets in moves.values()))
    while waiting:
        reached = (p for earlier in reversed(order) for p in waiting if p in moves[earlier])
        order.append(next(reached, waiting[0]))
        waiting.remove(order[-1])
    return [*order, ir.GAME_OVER]


def _name(phase: str) -> str:
    return phase if phase == ir.GAME_OVER else f"the {phase}"


def _in_words(phase: str, targets: dict[str, list[str]]) -> Text:
    by_inputs: dict[str, list[str]] = {}
    for target, inputs in targets.items():
        by_inputs.setdefault(listed(inputs), []).append(_name(target))
    ways = (f"when {inputs}, to {listed(names)}" for inputs, names in by_inputs.items())
    return Span(capitalised(_name(phase)), "strong"), Span(f" can lead, {'; '.join(ways)}.")


def _svg(order: list[str], moves: Moves) -> str:
    boxes: list[_Box] = []
    for phase in order:
        inputs = sorted({input for each in moves[phase].values() for input in each})
        note = f"can end when {listed(inputs)}" if inputs else ""
        top = boxes[-1].bottom + _GAP if boxes else 2
        title = textwrap.wrap(capitalised(_name(phase)), 28)
        boxes.append(_Box(top, title, textwrap.wrap(note, 42)))
    edges = [(at, order.index(target)) for at, phase in enumerate(order) for target in moves[phase]]
    back = _lanes([(start, end) for start, end in edges if end < start])
    ahead = _lanes([(start, end) for start, end in edges if end > start + 1])
    margin = _LANE * (max([0, *back.values(), *ahead.values()]) + 2)
    width, height = _BOX_WIDTH + 2 * margin, boxes[-1].bottom + 2
    shapes = [shape for box in boxes for shape in _box(box, margin, box is boxes[-1])]
    # Outer lanes go first, so that each lane's own colour shows where it branches off.
    for start, end in sorted(edges, key=lambda e: -(back if e[1] < e[0] else ahead).get(e[1], 0)):
        if end == start + 1:
            shapes.append(_step(width / 2, boxes[start].bottom, boxes[end].top))
        elif end > start:
            shapes.append(_jump(boxes[start], boxes[end], margin + _BOX_WIDTH, ahead[end], 1))
        else:
            shapes.append(_jump(boxes[start], boxes[end], margin, back[end], -1))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}"'
        f' height="{height}" role="img" aria-label="The phases of the game" text-anchor="middle"'
        f' font-family="Libertinus Serif, Georgia, serif">{"".join(shapes)}</svg>'
    )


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


def _box(box: _Box, left: float, is_last: bool) -> Iterator[str]:
    fill, ink = (_INK, "#fff") if is_last else (_WASH, _INK)
    yield (
        f'<rect x="{left}" y="{box.top}" width="{_BOX_WIDTH}" height="{box.bottom - box.top}"'
        f' rx="6" fill="{fill}" stroke="{_INK}"/>'
    )
    for place, line in enumerate(box.title + box.notes, 1):
        is_title = place <= len(box.title)
        font = 'font-size="14" font-weight="bold"' if is_title else 'font-size="11.5"'
        x, y = left + _BOX_WIDTH / 2, box.top + _PADDING + _LINE * place - 3
        yield f'<text x="{x}" y="{y}" fill="{ink}" {font}>{html.escape(line)}</text>'


def _step(x: float, top: float, bottom: float) -> str:
    return _arrow(f"M{x} {top}V{bottom - 5}", f"M{x} {bottom}l-4 -8h8z", _INK)


def _jump(start: _Box, end: _Box, edge: float, lane: int, side: int) -> str:
    """`side` is 1 for a jump ahead, down the right, and -1 for a jump back, up the left."""
    x, bend = edge + side * (_LANE * lane + _BEND), side * _BEND
    leaves, arrives = start.middle + side * _PORT, end.middle - side * _PORT
    line = (
        f"M{edge} {leaves}H{x - bend}q{bend} 0 {bend} {bend}"
        f"V{arrives - bend}q0 {bend} {-bend} {bend}H{edge + side * 5}"
    )
    return _arrow(
        line, f"M{edge} {arrives}l{side * 8} -4v8z", _LANE_INKS[(lane - 1) % len(_LANE_INKS)]
    )


def _arrow(line: str, head: str, ink: str) -> str:
    return (
        f'<path d="{line}" fill="none" stroke="{ink}" stroke-width="1.2"/>'
        f'<path d="{head}" fill="{ink}"/>'
    )
