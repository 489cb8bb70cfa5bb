"""A ruleset's widgets with their rows, ready to draw."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from attrs import Factory, evolve, frozen

from rulec import ir
from rulec.diagnostics import Diagnostic, notice
from rulec.engine.descriptions import Description, descriptions
from rulec.engine.display import FACE_DOWN, cell
from rulec.engine.run import Run
from rulec.ir import AFTER_THE_GAME, FOR_IMPORT, IN_THE_SUMMARY, ON_THE_TABLE
from rulec.live.particulars import particulars
from rulec.live.slips import SlipLine, line_of
from rulec.serialise import Json
from rulec.tabular import write_csv
from rulec.tabular.cells import without_formula

COLOURS = {
    "red": "#d6333f",
    "yellow": "#f5c518",
    "blue": "#2f6fde",
    "green": "#2e9e57",
    "black": "#16161a",
    "white": "#ffffff",
}


class Cell(NamedTuple):
    """A value with its place in its report, which is what `why` asks about."""

    value: Json
    report: str
    row: int
    column: str

    def __str__(self) -> str:
        return cell(self.value)

    def __bool__(self) -> bool:
        return bool(self.value) and self.value is not FACE_DOWN


Row = Mapping[str, Cell]


class BoardGrid(NamedTuple):
    """Each row has, for each column, the place of that square among the report's rows."""

    columns: Sequence[str]
    rows: Mapping[str, Sequence[int | None]]


@frozen
class Panel:
    """Each of `rows` has its cells by column, and each of `parts` the same cells by role."""

    report: str
    title: str
    form: str
    places: Sequence[str]
    roles: Mapping[str, str]
    rows: Sequence[Row]
    cards: Mapping[str, Sequence[Description]] = Factory(dict)
    """By group, for the widget of that name."""
    lines: Sequence[SlipLine] = ()
    """The rows of slips."""

    @property
    def parts(self) -> list[Row]:
        return [{role: row[column] for role, column in self.roles.items()} for row in self.rows]

    @property
    def columns(self) -> list[str]:
        """The columns to draw. An empty one is left out, unless play will fill it on a board."""
        names = (name for name in self.rows[0] if name != self.roles.get("hidden"))
        is_board = ON_THE_TABLE in self.places
        return [name for name in names if is_board or any(str(row[name]) for row in self.rows)]

    @property
    def grid(self) -> BoardGrid:
        """Rows and columns stand in the order in which they first appear."""
        places = {(str(x["row"]), str(x["column"])): n for n, x in enumerate(self.parts)}
        rows, columns = ([*dict.fromkeys(each)] for each in zip(*places, strict=True))
        return BoardGrid(columns, {y: [places.get((y, x)) for x in columns] for y in rows})

    @property
    def has_plain_cards(self) -> bool:
        """Whether its cards have no more to say than their names."""
        return not any(each.text for cards in self.cards.values() for each in cards)


def panels(run: Run, *places: str, video: Mapping[int, str] | None = None) -> list[Panel]:
    """The widgets of `places` that have rows now. `video` has each entry's place in the stream."""
    found = []
    for widget in _widgets(run.ruleset):
        in_phase = not widget.phases or run.machine.phase in widget.phases
        is_shown = any(each.name == widget.report for each in run.reports)
        if in_phase and is_shown and set(places) & set(widget.places):
            found.append(_filled(run, widget, video))
    return [each for each in found if each.rows]


def result_of(run: Run) -> str:
    """A finished game in one line: the callouts of its summary that wait for the end."""
    reads = ir.Footprints(run.ruleset).of
    final = (
        x
        for x in panels(run, IN_THE_SUMMARY)
        if x.form == "callout" and ir.PHASE in reads(run.ruleset.report[x.report]).reads
    )
    rows = [row for each in final for row in each.rows]
    return "; ".join(
        f"{name}: {x}" if len(row) > 1 else str(x)
        for row in rows
        for name, x in row.items()
        if str(x)
    )


def panel_of(run: Run, name: str) -> Panel:
    """A report in its first widget, or else as a table, whatever the phase."""
    shown = (each for each in run.ruleset.widgets if each.report == name)
    return _filled(run, next(shown, _as_table(run.ruleset.report[name])))


def _filled(run: Run, widget: ir.Widget, video: Mapping[int, str] | None = None) -> Panel:
    report = run.ruleset.report[widget.report]
    rows = [
        {name: Cell(value, report.name, place, name) for name, value in row.items()}
        for place, row in enumerate(run.report(report.name))
    ]
    panel = Panel(report.name, report.title, widget.form, widget.places, dict(widget.roles), rows)
    if widget.form == "slips" and rows:
        return evolve(panel, lines=list(_lines_in(run, panel, video or {})))
    return evolve(panel, cards=_cards_in(run, panel)) if widget.form == "cards" else panel


def _lines_in(run: Run, panel: Panel, video: Mapping[int, str]) -> Iterator[SlipLine]:
    report = run.ruleset.report[panel.report]
    subjects = run.consult(lambda: [run.tracer.row_items for _ in run.rows(report.name)])
    shown = [each for each in panel.columns if each not in panel.roles.values()]
    told = particulars(run, report, subjects, panel.rows, video)
    for row, (entry, words) in zip(panel.rows, told, strict=True):
        yield line_of({name: x.value for name, x in row.items()}, panel.roles, shown, entry, words)


def _cards_in(run: Run, panel: Panel) -> dict[str, list[Description]]:
    columns = run.ruleset.report[panel.report].columns
    kind = next(each.type.core.name for each in columns if each.name == panel.roles["label"])
    known = descriptions(run.tracer.rules, kind)

    def cards(part: Row) -> Iterator[Description]:
        return (known.get(x) or Description(kind, x, (), (), ()) for x in items_of(part["label"]))

    groups = grouped(panel.parts, "group")
    return {name: [x for part in parts for x in cards(part)] for name, parts in groups.items()}


def items_of(held: Cell) -> list[str]:
    return [*filter(None, map(cell, held.value if isinstance(held.value, list) else [held.value]))]


def colour_of(label: object) -> str:
    """A piece that is called by a colour is drawn as a disc of it. Any other gives ""."""
    return name if (name := str(label).casefold()) in COLOURS else ""


def report_csv(run: Run, name: str) -> str:
    rows = [row.values() for row in run.report(name)]
    report = run.ruleset.report[name]
    columns = [each.name for each in report.columns]
    return write_csv(columns, map(flat, rows), FOR_IMPORT in report.marks)


def import_notices(run: Run, name: str) -> list[Diagnostic]:
    """What to know before this report goes to another program."""
    rows = run.report(name)
    if FOR_IMPORT not in run.ruleset.report[name].marks:
        return []
    texts = dict.fromkeys(x for row in rows for x in row.values() if isinstance(x, str))
    messages = [
        f"`{text}` is written as `{bare}` in {name}, since a spreadsheet would run it."
        for text in texts
        if (bare := without_formula(text)) != text
    ]
    return [notice(each) for each in messages]


def flat(cells: Iterable[Json]) -> list[Json]:
    """A report's row with each list as one cell of a CSV file."""
    return [cell(each) if isinstance(each, list) else each for each in cells]


def grouped(rows: Iterable[Row], key: str) -> dict[str, list[Row]]:
    """Groups rows, in order of first appearance."""
    groups: dict[str, list[Row]] = {}
    for row in rows:
        groups.setdefault(str(row.get(key, "")), []).append(row)
    return groups


def slip_headings(slips: Panel, others: Iterable[Panel]) -> dict[str, Row]:
    """Finds each slip's row in the first table that has no more than one for any slip."""
    column = slips.roles["group"]
    wanted = grouped(slips.rows, column)
    for panel in others:
        if panel.form == "table" and column in panel.rows[0]:
            groups = grouped(panel.rows, column)
            if {len(groups[name]) for name in wanted if name in groups} == {1}:
                return {name: groups[name][0] for name in wanted if name in groups}
    return {}


def _widgets(ruleset: ir.Ruleset) -> Sequence[ir.Widget]:
    """Rules that `show` nothing have each report shown as a table."""
    return ruleset.widgets or [*map(_as_table, ruleset.reports)]


def _as_table(report: ir.Report) -> ir.Widget:
    places = ON_THE_TABLE, IN_THE_SUMMARY, AFTER_THE_GAME
    return ir.Widget(report.origin, report.name, "table", places, (), ())
