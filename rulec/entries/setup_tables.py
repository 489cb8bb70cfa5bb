"""Reads a game's set-up: tables whose columns are what one set-up input takes."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from attrs import evolve

from rulec import ir
from rulec.diagnostics import CommandHint, Diagnostic, RulecError, notice, problem
from rulec.engine.codec import BadValue
from rulec.engine.facts import Fact, row_place
from rulec.engine.privacy import CONTACT
from rulec.engine.run import Run
from rulec.english import listed
from rulec.entries import postal
from rulec.entries.orders import Columns, Export
from rulec.entries.titles import spellings_of, value_in
from rulec.runtime import address_part, plain
from rulec.serialise import Json, JsonObject
from rulec.tabular import RowFindings
from rulec.tabular.grid import Grid
from rulec.tabular.headers import Headings
from rulec.tabular.tables import read_grids, table_in

Reader = Callable[[Headings], list[Grid]]
_ENDINGS = (".csv", ".tsv", ".xlsx")
_UNSOLD = re.compile(
    r"|x+|0|na|n?one|nil|null|nobody|no(buyer|owner)|tb[acd]|refunded|cancell?ed"
    r"|(team|spot|still)?(open|available|empty|free)(team|spot)?"
    r"|(un|not)(yet)?(sold|claimed|assigned|taken|filled)(yet)?|forsale|vacant|pending"
)
_PRICE = re.compile(r"[$£€] ?[0-9.,]+")
_STANDS_IN = re.compile(
    r"#(REF!|N/A|VALUE!|NAME\?)|ditto|same( as above)?|[\"”〃^]+|''", re.IGNORECASE
)
_OTHER_GOODS = CommandHint.of(
    "If this row sells something else, delete it.",
    "If this row sells something else, tick the box under Load, and load the file again.",
)
_OF_A_BUYER = {
    "screen name": ("screen name", "username"),
    "street": ("address", "street"),
    "street2": ("address 2", "second line"),
    "city": ("city",),
    "state": ("state",),
    "zip": ("zip code",),
    "country": ("country",),
}


class Setup(NamedTuple):
    facts: list[Fact]
    notices: list[Diagnostic]


def read_setup(run: Run, path: Path) -> Setup:
    """What a file holds, or every table of a folder."""
    files = sorted(filter(_is_table, path.iterdir())) if path.is_dir() else [path]
    if not files:
        hint = f"Set-up tables end in {listed(_ENDINGS)}."
        raise problem("This folder holds no table.", place=str(path), hint=hint)
    return read_tables(run, [partial(read_grids, file) for file in files])


def read_tables(run: Run, readers: Sequence[Reader], has_other_goods: bool = False) -> Setup:
    """With `has_other_goods`, a sale of something that the rules do not know is passed over."""
    setup = Setup([], [])
    for read in readers:
        _add_rows(run, *_input_of(run.ruleset, read), setup, has_other_goods)
    return setup


def read_row(run: Run, input: ir.Input, texts: Mapping[str, str]) -> tuple[Fact, list[str]]:
    """Reads one row as a fact, and tells what was respelled. Raises `BadValue`."""
    buyer = texts.get(sale.buyer, "") if (sale := _sale_of(input)) else ""
    if _STANDS_IN.fullmatch(buyer.strip()):
        raise BadValue(f"`{buyer}` is not a buyer's name. Write the name out.")
    if _names_nobody(buyer):
        raise BadValue(f"`{buyer}` is nobody's name. If this is unsold, give no row for it.")
    arguments: JsonObject = {}
    remarks = []
    public = _headed(input, *_OF_A_BUYER["screen name"]) if sale else ""
    if _gives_away(texts.get(public, ""), buyer):
        texts = {**texts, public: ""}
        remarks.append("A real name or an e-mail address is not used as a screen name.")
    for each in input.event.parameters:
        if typed := texts.get(each.name, "").strip():
            text = _postal(input, each, texts)
            value, is_respelled = _value(run, input, each, text)
            arguments[each.name] = value
            if text != typed or is_respelled:
                remarks.append(f"`{typed}` is read as {value}.")
    run.arguments_of(fact := Fact(input.name, arguments))
    return fact, remarks


def buyer_in(ruleset: ir.Ruleset, fact: Fact) -> dict[str, str]:
    """A sale's buyer, by the usual headings: name, screen name, street and so on. Else empty."""
    input = ruleset.input.get(fact.input)
    if not (input and input.is_setup and (sale := _sale_of(input))):
        return {}
    names = {each: _headed(input, *others) for each, others in _OF_A_BUYER.items()}
    given = {x: fact.arguments.get(name) for x, name in (names | {"name": sale.buyer}).items()}
    return {heading: text if isinstance(text, str) else "" for heading, text in given.items()}


def with_screen_name(ruleset: ir.Ruleset, sale: Fact, screen_name: str) -> Fact:
    name = _headed(ruleset.input[sale.input], *_OF_A_BUYER["screen name"])
    return evolve(sale, arguments={**sale.arguments, name: screen_name}) if name else sale


def _headed(input: ir.Input, *headings: str) -> str:
    """The name of the value that one of these headings is for, or ""."""
    known = Headings(_columns(input))
    return next(filter(None, map(known.column, headings)), "")


def _sale_of(input: ir.Input) -> Columns | None:
    """An input that takes a thing and its buyer can be read from a shop's export."""
    item, buyer = next(iter(_required(input)), ""), _headed(input, "buyer", "owner", "customer")
    return Columns(item, buyer) if item and buyer and item != buyer else None


def _gives_away(screen_name: str, buyer: str) -> bool:
    """Some shops fill their `username` column with the customer's own name or e-mail address."""
    is_full_name = len(screen_name.split()) > 1 and plain(screen_name) == plain(buyer)
    return is_full_name or CONTACT.search(screen_name) is not None


def _names_nobody(buyer: str) -> bool:
    is_said = bool(buyer.strip()) and not _STANDS_IN.fullmatch(buyer.strip())
    return is_said and _UNSOLD.fullmatch(plain(_PRICE.sub("", buyer))) is not None


def _postal(input: ir.Input, parameter: ir.Parameter, texts: Mapping[str, str]) -> str:
    code, region, country, address = (
        _headed(input, each) for each in ("zip code", "state", "country", "address")
    )
    said = {
        name: texts.get(name, "").strip() for name in (region, country, address, parameter.name)
    }
    said[region] = postal.plain_region(said[region])
    if parameter.name in (code, "zip"):
        state = said[region] or address_part(said[address], "state")
        return postal.whole_zip(said[parameter.name], state, said[country])
    if parameter.name == address:
        return postal.whole_address(said[address], said[country])
    return said[parameter.name]


def _is_table(path: Path) -> bool:
    """Excel and macOS leave hidden files with the same endings beside a table."""
    return path.suffix.lower() in _ENDINGS and not path.name.startswith((".", "~$"))


def _input_of(ruleset: ir.Ruleset, read: Reader) -> tuple[ir.Input, list[Grid]]:
    """The input that the most headers belong to."""
    inputs = [each for each in ruleset.inputs if each.is_setup]
    grids = read(Headings({k: v for each in inputs for k, v in _columns(each).items()}))

    def fit(input: ir.Input) -> tuple[int, bool, int]:
        headings = Headings(_columns(input), are_ranked=True)
        headers = [headings.header(grid.lines)[1] for grid in grids]
        named = max(map(headings.named_in, headers), key=len, default=set[str]())
        absent = [name for name in headings.columns if name not in named]
        near = {headings.misspelt(cell, absent) for each in headers for cell in each[:100]} - {None}
        count = len(named) + len(near) if named else 0
        return count, named >= set(_required(input)), -len(absent)

    fits = {each.name: fit(each) for each in inputs}
    best = [each for each in inputs if fits[each.name] == max(fits.values())]
    if (len(best) == 1 and fits[best[0].name][0]) or (inputs and not any(x.lines for x in grids)):
        return best[0], grids
    forms = "; ".join(
        ", ".join((*each.headers, each.name)[0] for each in input.event.parameters)
        for input in inputs
    )
    hint = (
        f"Use one of these rows of headers: {forms}." if inputs else "These rules have no set-up."
    )
    place = grids[0].path if grids else ""
    raise problem("These headers are not those of any one set-up table.", place=place, hint=hint)


def _columns(input: ir.Input) -> dict[str, Sequence[str]]:
    """`zip` will do for `ZIP code`, unless another column begins so."""
    parameters = input.event.parameters
    firsts = [each.name.split()[0].casefold() for each in parameters]
    return {
        each.name: [*each.headers, first] if firsts.count(first) == 1 else each.headers
        for each, first in zip(parameters, firsts, strict=True)
    }


def _required(input: ir.Input) -> list[str]:
    return [each.name for each in input.event.parameters if each.default is None]


def _add_rows(
    run: Run, input: ir.Input, grids: list[Grid], setup: Setup, has_other_goods: bool
) -> None:
    """Other columns are left out, with a notice."""
    headings, sale = Headings(_columns(input), are_ranked=True), _sale_of(input)
    exports = {x.sheet: Export(x, headings, sale) for x in grids} if sale else {}
    grids = [exports[x.sheet].grid for x in grids] if sale else grids
    grids = [_with_shared_columns(each, input, headings) for each in grids]
    table = table_in(grids, headings, _required(input), joins_lines=True)
    export = exports.get(table.sheet)
    told = export.findings if export else RowFindings(table.path)
    faults = [*told.of("error")]
    first, *others = _required(input) or [""]
    for row in table.rows:
        place, given = row_place(table.path, row.number), [x for x, y in row.cells.items() if y]
        if sale and _names_nobody(buyer := row.cells[sale.buyer]):
            if not any(
                row.cells[x] and not _names_nobody(row.cells[x]) for x in given if x != first
            ):
                told.add(notice(f"`{buyer}` is read as unsold."), row.number)
                continue
        elif export and export.has_orders and given == [first]:
            faults.append(Diagnostic("This order names no buyer.", place=place))
            continue
        if not given or (others and given == [first]):
            told.add(
                notice(f"Rows with no `{(others or [first])[0]}` are passed over."), row.number
            )
            continue
        try:
            fact, remarks = read_row(run, input, row.cells)
        except BadValue as error:
            is_unknown = sale is not None and not _is_sold(run, input, row.cells[first])
            if is_unknown and has_other_goods:
                told.add(notice("Passed over:"), row.number, row.cells[first])
            else:
                faults.append(
                    Diagnostic(str(error), place=place, hint=_OTHER_GOODS if is_unknown else "")
                )
            continue
        setup.facts.append(evolve(fact, place=place))
        for remark in remarks:
            told.add(notice(remark), row.number)
    if faults:
        raise RulecError(*faults)
    setup.notices.extend((*table.notices, *told.of("notice")))


def _is_sold(run: Run, input: ir.Input, item: str) -> bool:
    parameter = next(each for each in input.event.parameters if each.default is None)
    spellings = spellings_of(run, input, parameter)
    try:
        return not spellings or _value(run, input, parameter, item)[0] in spellings.values()
    except BadValue:
        return False


def _with_shared_columns(grid: Grid, input: ir.Input, headings: Headings) -> Grid:
    """A header of two values is the later one's, and also serves one that has none better."""
    start, header = headings.header(grid.lines)
    copied: dict[str, int] = {}
    for each in input.event.parameters:
        own = Headings({each.name: each.headers})
        fitting = [cell for cell in header if own.column(cell)]
        if fitting and headings.column(best := min(fitting, key=own.rank)) != each.name:
            copied[each.name] = header.index(best)

    def widened(number: int, cells: list[str]) -> list[str]:
        copies = ("".join(cells[place : place + 1]) for place in copied.values())
        return [*(copied if number == start else copies), *cells]

    return evolve(grid, lines=[(number, widened(number, cells)) for number, cells in grid.lines])


def _value(run: Run, input: ir.Input, parameter: ir.Parameter, text: str) -> tuple[Json, bool]:
    """Reads a cell, and tells whether it had to be respelled or found in an item's title."""
    spellings = spellings_of(run, input, parameter)
    if parameter.type == ir.TEXT and plain(text) in spellings:
        return spellings[plain(text)], False
    if (
        plain(text) not in spellings
        and spellings
        and (found := value_in(run.tracer.rules, text, spellings))
    ):
        return found, True
    return run.codec.read(parameter.type, text, parameter.name), False
