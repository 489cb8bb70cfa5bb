"""Turns a shop's export of orders into a plain table: one whole row for each thing that is sold."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from attrs import evolve

from rulec.diagnostics import Diagnostic, notice
from rulec.runtime import plain as folded
from rulec.tabular import RowFindings
from rulec.tabular.cells import plain
from rulec.tabular.grid import Grid, Line
from rulec.tabular.headers import Headings

# Each is matched against a heading with no case, spaces or punctuation.
_ORDER = re.compile(r"(order|sale|salesrecord|receipt|invoice)(id|number|no|num|name|ref\w*)?")
_ORDER_NUMBERS = {"name": re.compile(r"#\S*[0-9]\S*"), "order": re.compile(r"#\S+|\S{4,}")}
_ITEM = re.compile(r"(line)?item(title|name|number|id|sku)?|product(name|title)?")
_QUANTITY = re.compile(r"\w*(quantity|qty)\w*|units|spots|(number|no)of(spots|items)")
_NOT_BOUGHT = re.compile("refund|return|cancel|fulfil|ship|stock|avail|remain|total")
_VARIATION = re.compile(r"(item)?varia(tions?|nt)(details|name|title)?")
_PAID = re.compile(r"(is|has)?paid|payment(received)?")
_STATUS = re.compile(r"\w*status|(order|payment)state")
_UNDOING = re.compile(r"\w*(refund|cancel|chargeback)\w*")
_FIRST_NAME = re.compile(r"(?P<whose>\w*?)(first|given|fore)name(?P<after>\w*)")
_LAST_NAME = re.compile(r"(?P<whose>\w*?)(last|family|sur)name(?P<after>\w*)")

_VOID = re.compile(
    r"refunded|^refund$|cancell?ed|void|chargeback|failed|declined|expired|restocked"
)
_UNSURE = re.compile(
    r"part\w*(refund|paid|cancel)|unpaid|notpaid|pendingpayment|paymentpending|awaitingpayment"
    r"|request|dispute|onhold|return|refund|cancel"
)
_NO = re.compile(r"no?|false|none|na|not\w*|0*")
_OWING = re.compile(r"no?|false|0|not\w*|unpaid|owe[sd]\w*|pending|due|part\w*")
_WHOSE_LAST = re.compile(r"(?P<what>.+?) ?\((?P<whose>shipping|billing)\)", re.IGNORECASE)
_MEND = "Delete the row if the sale is off. If it stands, empty that cell."


class Columns(NamedTuple):
    """The names of the wanted columns that say what is sold, and to whom."""

    item: str
    buyer: str


class Export:
    """`grid` has a row for each sale that stands. `findings` tells of those that were left out."""

    def __init__(self, grid: Grid, headings: Headings, columns: Columns) -> None:
        self.findings = RowFindings(grid.place)
        self._columns = columns
        start, header = headings.header(grid.lines)
        header = _in_usual_words(header, headings)
        self._header = [plain(each) for each in header]
        self._keys = [folded(each) for each in self._header]
        self._wanted = [headings.column(each) for each in header]
        body = [(n, [*x, *[""] * (len(header) - len(x))]) for n, x in grid.lines if n > start]
        self._order = self._order_column(body)
        self._join_variations(body)
        used = {
            *self._places(_VARIATION),
            *self._places(_PAID),
            self._order,
            *self._places(_STATUS),
            *self._places(_UNDOING),
            *self._places(_QUANTITY),
        }
        sales = [each for rows in self._orders(body) for each in self._sales(rows)]
        lines = self._with_whole_names((start, header), sorted(sales), headings)
        for _, row in lines:
            for index in (x for x in used if x is not None and not self._wanted[x]):
                row[index] = ""
        self.grid = evolve(grid, lines=[*(x for x in grid.lines if x[0] < start), *lines])

    @property
    def has_orders(self) -> bool:
        return self._order is not None

    def _order_column(self, body: Sequence[Line]) -> int | None:
        """`Order` may be a running order, and one shop heads its order numbers `Name`."""
        for index, key in enumerate(self._keys):
            cells = [row[index].strip() for _, row in body if row[index].strip()]
            if key in _ORDER_NUMBERS:
                if cells and all(map(_ORDER_NUMBERS[key].fullmatch, cells)):
                    self._wanted[index] = None
                    return index
            elif _ORDER.fullmatch(key):
                return index
        return None

    def _join_variations(self, body: Sequence[Line]) -> None:
        """Where one listing sells every team, the buyer's pick is in a column of its own."""
        sold = [x for x, name in enumerate(self._wanted) if name == self._columns.item]
        for item, (_, row) in itertools.product(sold, body):
            picks = (row[x].strip() for x in self._places(_VARIATION) if not self._wanted[x])
            if pick := " | ".join(filter(None, picks)):
                row[item] = f"{row[item]} | {pick}"

    def _orders(self, body: Sequence[Line]) -> list[list[Line]]:
        orders: dict[object, list[Line]] = {}
        for number, row in body:
            key = row[self._order].strip() if self._order is not None else ""
            orders.setdefault(key or number, []).append((number, row))
        return list(orders.values())

    def _sales(self, rows: Sequence[Line]) -> Iterator[Line]:
        """What one row says of an order holds for its others. A summary row sells nothing."""
        sold = [x for x, name in enumerate(self._wanted) if name == self._columns.item]
        own = {
            *sold,
            *self._places(_ITEM),
            *self._places(_QUANTITY),
            *(x for x, y in enumerate(self._keys) if "item" in y),
        }
        shared = [x for x in range(len(self._keys)) if x not in own]
        items = [each for each in rows if any(each[1][x].strip() for x in sold)] or rows
        # A later row's own status or refund is about that item alone.
        heads = [rows[0], *(each for each in rows if each not in items)]
        for number, row in items:
            # An order can go to two addresses, which must not be mixed.
            said = [x for x in shared if self._wanted[x] and row[x].strip()]
            alike = [y for y in rows if all(y[1][x].strip() in ("", row[x].strip()) for x in said)]
            whole = list(row)
            for x in (x for x in shared if not row[x].strip()):
                others = alike if self._wanted[x] or "name" in self._keys[x] else heads
                whole[x] = next((other[x] for _, other in others if other[x].strip()), "")
            if self._stands(number, whole):
                yield number, whole

    def _stands(self, number: int, row: Sequence[str]) -> bool:
        verdicts = [(x, self._verdict(x, row[x])) for x in range(len(self._keys))]
        for wanted in ("void", "unsure"):
            for index, verdict in verdicts:
                if verdict == wanted:
                    says = f"`{self._header[index]}` says `{plain(row[index])[:60]}`"
                    void = notice(f"These are left unsold, since {says}.")
                    unsure = Diagnostic(f"This may not be sold, since {says}.", hint=_MEND)
                    self.findings.add(void if verdict == "void" else unsure, number)
                    return False
        return True

    def _verdict(self, index: int, cell: str) -> str:
        """Whether this cell makes a sale `void` or `unsure`, or says nothing against it."""
        key, said = self._keys[index], folded(cell)
        if not said or self._wanted[index]:
            return ""
        if _QUANTITY.fullmatch(key):
            if _NOT_BOUGHT.search(key) and not key.endswith("refund"):
                return "unsure" if _UNSURE.search(key) and said.strip("0") else ""
            return "unsure" if not said.strip("0") or cell.strip().startswith("-") else ""
        if _PAID.fullmatch(key):
            return "unsure" if _OWING.fullmatch(said) else "void" if _VOID.search(said) else ""
        if _STATUS.fullmatch(key):
            if said.startswith(("no", "not")) and said != "notpaid":
                return ""
            is_unpaid = said == "pending" and re.search("financial|payment", key)
            if _VOID.search(said) and not re.search("part|request", said):
                return "void"
            return "unsure" if is_unpaid or _UNSURE.search(said) else ""
        if _UNDOING.fullmatch(key) and not _NO.fullmatch(said):
            is_whole = said in ("yes", "y", "true", "x") or re.search("^(date)?cancel+ed", key)
            return "void" if is_whole else "unsure"
        return ""

    def _with_whole_names(self, header: Line, body: list[Line], headings: Headings) -> list[Line]:
        """Each pair of columns for a first and a last name becomes one."""
        names = [*self._header, *header[1][len(self._header) :]]
        for first, key in enumerate(self._keys):
            if found := _FIRST_NAME.fullmatch(key):
                whose = found["whose"] + found["after"]
                lasts = ((x, _LAST_NAME.fullmatch(y)) for x, y in enumerate(self._keys))
                last = next((x for x, y in lasts if y and y["whose"] + y["after"] == whose), None)
                name = _heading_for(whose)
                if (
                    last is not None
                    and headings.column(name)
                    and folded(name) not in map(folded, names)
                ):
                    names[first], names[last] = name, ""
                    for _, row in body:
                        row[first], row[last] = (
                            f"{row[first].strip()} {row[last].strip()}".strip(),
                            "",
                        )
        return [(header[0], names), *body]

    def _places(self, heading: re.Pattern[str]) -> Iterator[int]:
        return (index for index, key in enumerate(self._keys) if heading.fullmatch(key))


def _in_usual_words(header: Sequence[str], headings: Headings) -> list[str]:
    """Respells `Ship City` and `City (Shipping)` as `shipping city`, if that is read."""
    has_shipping = any("(shipping)" in each.casefold() for each in header)

    def usual(heading: str) -> str:
        words = heading.strip()
        if found := _WHOSE_LAST.fullmatch(words):
            if has_shipping and found["whose"].casefold() == "billing":
                return f"Billing {found['what']}"
            words = f"shipping {found['what']}"
        if _QUANTITY.fullmatch(key := folded(words)) and not _NOT_BOUGHT.search(key):
            words = "quantity"
        words = re.sub(r"(?i)^ship (?!to)", "shipping ", words)
        words = re.sub(r"(?i)(?<=country) code|(?<=state) code|(?<=1) ?& ?2", "", words)
        return words if headings.column(words) and not headings.column(heading) else heading

    return [*map(usual, header)]


def _heading_for(whose: str) -> str:
    if re.match("ship|recipient|deliver", whose):
        return "shipping name"
    return "customer name" if whose.startswith("bill") else "full name"
