"""Draws a ruleset's board and tells its game in the terminal."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator
from typing import Any

from rich import box
from rich.columns import Columns
from rich.console import Console, Group, RenderableType
from rich.panel import Panel
from rich.table import Table
from rich.text import Text

from rulec import ir
from rulec.diagnostics import printable
from rulec.engine.run import Run
from rulec.engine.trace import Step
from rulec.explain.adjustments import adjustment_lines
from rulec.runtime import show

Row = dict[str, Any]

_TRACK_WIDTH = 50


def print_game(run: Run, narrate: bool, explain: bool) -> None:
    terminal = Console(highlight=False)
    terminal.rule(
        _text(f"{run.ruleset.title}, version {run.ruleset.version}", "bold"),
        align="left",
        style="dim",
    )
    if narrate:
        print_narration(terminal, run.steps, explain)
    print_board(terminal, run, "in the summary")


def print_narration(terminal: Console, entries: Iterable[Step], explain: bool) -> None:
    for entry in entries:
        for announcement in entry.announcements:
            terminal.print(_text(announcement.text), soft_wrap=True)
        for adjustment_sum in adjustment_lines(entry) if explain else ():
            terminal.print(_text(f"      {adjustment_sum}", "dim"), soft_wrap=True)


def print_board(terminal: Console, run: Run, place: str, in_brief: bool = False) -> None:
    """Draws the widgets of one `place` that have rows, but `in_brief` none that fills a screen."""
    for widget in run.ruleset.widgets:
        in_phase = not widget.phases or run.machine.phase in widget.phases
        is_long = "in the summary" in widget.places or widget.form == "bracket"
        is_wanted = place in widget.places and not (in_brief and is_long)
        if in_phase and is_wanted and (rows := run.report(widget.report)):
            title = run.ruleset.report[widget.report].title
            if place == "in the summary" and widget.form != "callout":
                terminal.print(
                    Text.assemble("\n", _text(title, "bold underline"), "   ", _key(widget))
                )
            terminal.print(_draw(widget, title, rows))


def _draw(widget: ir.Widget, title: str, rows: list[Row]) -> RenderableType:
    parts = [{role: row[column] for role, column in widget.roles} for row in rows]
    match widget.form:
        case "callout":
            return Panel(
                Group(*map(_sentence, rows)), title=_text(title), title_align="left", expand=False
            )
        case "scoreboard":
            return _groups(parts)
        case "bracket":
            return Group(*_rounds(parts))
        case "piles":
            return Columns([_pile(part) for part in parts])
        case "track":
            return Group(*map(_track, parts))
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    columns = [name for name in rows[0] if any(row[name] is not None for row in rows)]
    for name in columns:
        table.add_column(
            _text(name.replace("_", " ")), justify="right" if type(rows[0][name]) is int else "left"
        )
    for row in rows:
        table.add_row(*(_text(row[name]) for name in columns))
    return table


def _sentence(row: Row) -> Text:
    if len(row) == 1:
        return _text(*row.values())
    cells = (
        [_text(f"{name.replace('_', ' ').capitalize()}: "), _text(value, "bold")]
        for name, value in row.items()
    )
    return Text("   ").join(Text.assemble(*cell) for cell in cells)


def _rounds(parts: list[Row]) -> Iterator[RenderableType]:
    for name, lines in itertools.groupby(parts, key=lambda part: part["round"]):
        yield _text(show(name).capitalize(), "bold")
        yield _groups(list(lines))


def _key(widget: ir.Widget) -> Text:
    """What the signs beside a label mean: the names of their columns."""
    signs = {"lit": "✓", "starred": "*"}
    return _text(
        "   ".join(f"{signs[role]} {name}" for role, name in widget.roles if role in signs), "dim"
    )


def _groups(parts: list[Row]) -> RenderableType:
    groups: dict[object, list[Row]] = {}
    for part in parts:
        groups.setdefault(part.get("group"), []).append(part)
    panels = []
    for name, members in groups.items():
        grid = Table.grid(padding=(0, 1), expand=True)
        grid.add_column(ratio=1, no_wrap=True)
        grid.add_column(justify="right")
        for part in members:
            tick, star = "✓" if part.get("lit") else " ", "*" if part.get("starred") else ""
            label = f"{tick} {show(part['label'])}{star}"
            style = "bold green" if part.get("lit") else "dim" if part.get("dimmed") else ""
            grid.add_row(
                _text(f"{label} {part.get('note') or ''}".rstrip()),
                _text(part.get("score")),
                style=style,
            )
        longest = max(len(show(each["label"])) + len(each.get("note") or "") for each in members)
        width = max(19, longest + 9, len(show(name)) + 6)
        title = None if name is None else _text(name)
        panels.append(
            Panel(
                grid,
                title=title,
                title_align="left",
                width=width,
                border_style="dim",
                padding=(0, 1, 0, 0),
            )
        )
    return Columns(panels, padding=(0, 1))


def _pile(part: Row) -> Panel:
    style = "dim strike" if part.get("dimmed") else "bold green" if part.get("lit") else "bold"
    lines = Group(_text(part["top"] or "-", style), _text(part.get("note"), "dim"))
    return Panel(lines, title=_text(part["label"]), subtitle=_text(part.get("score")), width=19)


def _track(part: Row) -> RenderableType:
    cells = ["|" if place % 5 == 0 else "·" for place in range(_TRACK_WIDTH + 1)]
    for role, sign in (("target", "┃"), ("position", "●")):
        if type(part.get(role)) is int and type(part["length"]) is int:
            cells[
                min(max(part[role] * _TRACK_WIDTH // max(part["length"], 1), 0), _TRACK_WIDTH)
            ] = sign
    line = Text.assemble(_text(part.get("start")), " ", "".join(cells), " ", _text(part.get("end")))
    line.highlight_words(["●"], "bold red")
    line.highlight_words(["┃"], "bold yellow")
    return Group(line, _text(part.get("label"), "bold"))


def _text(value: object, style: str = "") -> Text:
    """Never markup, whatever a name holds."""
    words = "" if value is None else show(tuple(value) if isinstance(value, list) else value)
    return Text(printable(words), style)
