"""The file of buyers: a journal of what the dealer has said and done between games.

Each record is one deed, with its notes. A note's number is its place among all of them, from 1.
Every name and key here is part of a released format. A `buyer` is the key of any of their labels.
"""

from __future__ import annotations

import datetime
import functools
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import TypeVar, get_args

from attrs import frozen

from rulec.cache import stamp_of
from rulec.diagnostics import Diagnostic, RulecError, problem
from rulec.files import SHOP
from rulec.serialise import JsonObject, to_json
from rulec.shop.labels import PostalLabel
from rulec.storage.actions import structured
from rulec.storage.journal import Journal

BUYERS_FILE = SHOP / "buyers.journal"
_HEADER = {"buyers": 1}

Contents = Mapping[str, str]
"""The keys of some items, by the id of their game."""


@frozen
class SameBuyer:
    """From now on both are sent to `label`."""

    buyer: str
    other: str
    label: PostalLabel


@frozen
class TwoBuyers:
    buyer: str
    other: str


@frozen
class Addressed:
    buyer: str
    label: PostalLabel


@frozen
class ScreenNamed:
    buyer: str
    screen_name: str


@frozen
class Owed:
    """It has `cards` or an `amount`. `source` is the ruling or the replay that it came from."""

    buyer: str
    label: PostalLabel
    cards: str
    amount: str
    why: str
    source: str = ""

    @property
    def words(self) -> str:
        return self.cards or self.amount


@frozen
class MadeGood:
    """Settles the debts of these numbers, and items that a correction left owing."""

    buyer: str
    debts: list[int]
    contents: Contents


@frozen
class Packed:
    """What a printed slip or label stood for."""

    buyer: str
    debts: list[int]
    contents: Contents


@frozen
class ParcelSent:
    buyer: str
    debts: list[int]
    contents: Contents
    label: PostalLabel
    tracking: str


@frozen
class Restocked:
    game: str
    row: str


@frozen
class Withdrawn:
    notes: list[int]


ShopNote = (
    SameBuyer
    | TwoBuyers
    | Addressed
    | ScreenNamed
    | Owed
    | MadeGood
    | Packed
    | ParcelSent
    | Restocked
    | Withdrawn
)
N = TypeVar("N", bound=ShopNote)
_SORTS: dict[str, type[ShopNote]] = {each.__name__: each for each in get_args(ShopNote)}


@frozen
class Deed:
    """`said` tells the dealer what was done. With no notes, nothing is stored."""

    said: str
    notes: Sequence[ShopNote] = ()


@frozen
class Done:
    """A deed on record, with the numbers of its notes."""

    said: str
    date: str
    request: str
    numbers: range


@frozen
class Notebook:
    """`notes` has those that stand, by number."""

    deeds: Sequence[Done]
    notes: Mapping[int, ShopNote]
    dates: Mapping[int, str]
    notices: Sequence[Diagnostic] = ()

    def each(self, sort: type[N]) -> Iterator[tuple[int, N]]:
        return ((number, x) for number, x in self.notes.items() if isinstance(x, sort))


class BuyersJournal(Journal):
    NOUN, BUSY, WAITS = "file of buyers", "is changing the buyers", True

    def add(self, deed: Deed, request: str) -> None:
        notes = [{type(each).__name__: to_json(each)} for each in deed.notes]
        date = datetime.date.today().isoformat()
        self.append({"said": deed.said, "date": date, "request": request, "notes": notes})


def read_notebook() -> Notebook:
    return _read(stamp_of(BUYERS_FILE)) if BUYERS_FILE.exists() else Notebook((), {}, {})


@contextmanager
def writing() -> Iterator[tuple[BuyersJournal, Notebook]]:
    """Holds the file, so that what is read stays true until the deed is on disk."""
    if not BUYERS_FILE.exists():
        try:
            BuyersJournal.create(BUYERS_FILE, [_HEADER]).close()
        except RulecError:
            if not BUYERS_FILE.exists():  # Else another writer has just made it.
                raise
    with BuyersJournal.open(BUYERS_FILE, write=True) as journal:
        yield journal, _notebook(journal)


@functools.lru_cache(maxsize=1)
def _read(stamp: object) -> Notebook:
    return _notebook(BuyersJournal.open(BUYERS_FILE))


def _notebook(journal: Journal) -> Notebook:
    deeds, notes, dates = [], dict[int, ShopNote](), dict[int, str]()
    if journal.records[:1] == [_HEADER]:
        with suppress(ValueError, LookupError):
            for record in journal.records[1:]:
                said, date, request = (str(record[x]) for x in ("said", "date", "request"))
                own = dict(enumerate(_notes_in(record), len(dates) + 1))
                deeds.append(
                    Done(said, date, request, range(len(dates) + 1, len(dates) + len(own) + 1))
                )
                notes |= own
                dates |= dict.fromkeys(own, date)
            for note in [each for each in notes.values() if isinstance(each, Withdrawn)]:
                for number in note.notes:
                    notes.pop(number, None)
            return Notebook(deeds, notes, dates, journal.notices)
    hint = "Install a newer rulec, or restore the file from a copy."
    raise problem("This rulec cannot read the file of buyers.", place=str(journal.path), hint=hint)


def _notes_in(record: JsonObject) -> Iterator[ShopNote]:
    for stored in structured(record["notes"], list[JsonObject]):
        ((name, fields),) = stored.items()
        yield structured(fields, _SORTS[name])
