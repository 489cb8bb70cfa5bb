"""Draws a ruleset's board and tells its game in the terminal."""

from __future__ import annotations

from collections.abc import Iterator

from rich import box
from rich.columns import Columns
from rich.console import Console, Group, RenderableType
from rich.panel import Panel as Box
from rich.table import Table
from rich.text import Text

from rulec import ir
from rulec.diagnostics import printable
from rulec.engine.run import Run
from rulec.engine.views import View, face_down
from rulec.english import capitalised
from rulec.explain.adjustments import adjustment_lines
from rulec.ir import IN_THE_SUMMARY, ON_THE_TABLE
from rulec.live.board import Panel, Row, colour_of, grouped, panels

_TRACK_WIDTH = 50


def print_game(run: Run, narrate: bool, explain: bool) -> None:
    terminal = Console(highlight=False)
    terminal.rule(
        _text(f"{run.ruleset.title}, version {run.ruleset.stamp}", "bold"),
        align="left",
        style="dim",
    )
    if narrate:
        print_narration(terminal, run, 0, explain)
    if isinstance(run, View) and not run.is_over:
        print_board(terminal, run, ON_THE_TABLE, in_brief=True)
    print_board(terminal, run, IN_THE_SUMMARY)


def print_narration(terminal: Console, run: Run, first: int, explain: bool) -> None:
    """Where players' rules announce nothing, their entries are told instead."""
    ruleset = run.ruleset
    said = ir.find((ruleset.procedures, ruleset.all_events), ir.Say)
    is_silent = ruleset.side_kinds and all(each.verb != "announce" for each in said)
    hidden = face_down(run) if is_silent else []
    for step in run.steps[first:]:
        if is_silent and step.fact:
            is_hidden = any(step is each for each in hidden)
            terminal.print(_text(step.input if is_hidden else step.fact.words), soft_wrap=True)
        for announcement in step.announcements:
            to = f"(To {announcement.listener}) " if announcement.listener else ""
            terminal.print(_text(to + announcement.text), soft_wrap=True)
        for adjustment_sum in adjustment_lines(run.ruleset, step) if explain else ():
            terminal.print(_text(f"      {adjustment_sum}", "dim"), soft_wrap=True)


def print_board(terminal: Console, run: Run, place: str, in_brief: bool = False) -> None:
    """Draws the widgets of one `place` that have rows, but `in_brief` none that fills a screen."""
    for panel in panels(run, place):
        is_long = panel.form == "bracket" or (
            IN_THE_SUMMARY in panel.places and panel.form != "grid"
        )
        if in_brief and is_long:
            continue
        if place == IN_THE_SUMMARY and panel.form != "callout":
            title = _text(panel.title, "bold underline")
            terminal.print(Text.assemble("\n", title, "   ", _key(panel)))
        terminal.print(_draw(panel))


def _draw(panel: Panel) -> RenderableType:
    rows, parts = panel.rows, panel.parts
    match panel.form:
        case "callout":
            return Box(
                Group(*map(_sentence, rows)),
                title=_text(panel.title),
                title_align="left",
                expand=False,
            )
        case "scoreboard":
            return _groups(parts)
        case "bracket":
            return Group(*_rounds(parts))
        case "piles":
            return Columns([_pile(part) for part in parts])
        case "track":
            return Group(*map(_track, parts))
        case "dice":
            return Text("   ").join(map(_die, parts))
        case "grid":
            return _grid(panel)
        case "cards":
            return Group(*_cards(panel))
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    columns = panel.columns
    for name in columns:
        table.add_column(
            _text(name.replace("_", " ")),
            justify="right" if type(rows[0][name].value) is int else "left",
        )
    for row in rows:
        table.add_row(*(_text(row[name]) for name in columns))
    return table


def _sentence(row: Row) -> Text:
    if len(row) == 1:
        return _text(next(iter(row.values())))
    cells = (
        [_text(f"{name.replace('_', ' ').capitalize()}: "), _text(value, "bold")]
        for name, value in row.items()
    )
    return Text("   ").join(Text.assemble(*cell) for cell in cells)


def _rounds(parts: list[Row]) -> Iterator[RenderableType]:
    for name, lines in grouped(parts, "round").items():
        yield _text(capitalised(name), "bold")
        yield _groups(lines)


def _key(panel: Panel) -> Text:
    """What the signs beside a label mean: the names of their columns."""
    signs = {"lit": "✓", "starred": "*"}
    return _text(
        "   ".join(f"{signs[role]} {name}" for role, name in panel.roles.items() if role in signs),
        "dim",
    )


def _groups(parts: list[Row]) -> RenderableType:
    boxes = []
    for name, members in grouped(parts, "group").items():
        grid = Table.grid(padding=(0, 1), expand=True)
        grid.add_column(ratio=1, no_wrap=True)
        grid.add_column(justify="right")
        for part in members:
            tick, star = "✓" if part.get("lit") else " ", "*" if part.get("starred") else ""
            label = f"{tick} {part['label']}{star}"
            style = "bold green" if part.get("lit") else "dim" if part.get("dimmed") else ""
            grid.add_row(
                _text(f"{label} {part.get('note') or ''}".rstrip()),
                _text(part.get("score")),
                style=style,
            )
        longest = max(len(f"{each['label']}{each.get('note') or ''}") for each in members)
        width = max(19, longest + 9, len(name) + 6)
        title = _text(name) if name else None
        boxes.append(
            Box(
                grid,
                title=title,
                title_align="left",
                width=width,
                border_style="dim",
                padding=(0, 1, 0, 0),
            )
        )
    return Columns(boxes, padding=(0, 1))


def _pile(part: Row) -> Box:
    style = "dim strike" if part.get("dimmed") else "bold green" if part.get("lit") else "bold"
    lines = Group(_text(part["top"] or "-", style), _text(part.get("note"), "dim"))
    return Box(lines, title=_text(part["label"]), subtitle=_text(part.get("score")), width=19)


def _die(part: Row) -> Text:
    words = f"{part.get('label', '')} [{part['face']}] {part.get('note') or ''}".strip()
    return _text(words, "bold yellow" if part.get("lit") else "")


def _grid(panel: Panel) -> Table:
    grid, parts = panel.grid, panel.parts
    table = Table(box=None, pad_edge=False, header_style="dim")
    for name in ("", *grid.columns):
        table.add_column(_text(name), justify="center")
    for name, places in grid.rows.items():
        table.add_row(
            _text(name, "dim"), *(_square(parts[x]) if x is not None else "" for x in places)
        )
    return table


def _square(part: Row) -> Text:
    label, style = str(part["label"]), "reverse" if part.get("lit") else ""
    if colour := colour_of(label):
        return _text(label[0], f"bold {style} {'' if colour in ('black', 'white') else colour}")
    return _text(label or "·", style or ("" if label and not part.get("dimmed") else "dim"))


def _cards(panel: Panel) -> Iterator[Text]:
    """A group has only its cards' names."""
    for name, cards in panel.cards.items():
        titles = ", ".join(each.title for each in cards)
        is_short = name or panel.has_plain_cards
        lines = (
            [(name or panel.title, titles)]
            if is_short
            else [(each.title, each.text) for each in cards]
        )
        yield from (Text.assemble(_text(f"{head}: ", "bold"), _text(rest)) for head, rest in lines)


def _track(part: Row) -> RenderableType:
    cells = ["|" if place % 5 == 0 else "·" for place in range(_TRACK_WIDTH + 1)]
    for role, sign in (("target", "┃"), ("position", "●")):
        place, length = part[role].value if role in part else None, part["length"].value
        if type(place) is int and type(length) is int:
            cells[min(max(place * _TRACK_WIDTH // max(length, 1), 0), _TRACK_WIDTH)] = sign
    line = Text.assemble(_text(part.get("start")), " ", "".join(cells), " ", _text(part.get("end")))
    line.highlight_words(["●"], "bold red")
    line.highlight_words(["┃"], "bold yellow")
    return Group(line, _text(part.get("label"), "bold"))


def _text(value: object, style: str = "") -> Text:
    """Never markup, whatever a name holds."""
    return Text("" if value is None else printable(str(value)), style)
