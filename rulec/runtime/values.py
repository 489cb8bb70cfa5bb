"""The built-in operations on values that Python does not spell in a word."""

from __future__ import annotations

import datetime
import functools
import unicodedata
from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence, Sized
from itertools import accumulate
from typing import TypeVar

from rulec.runtime.stops import Fault

T = TypeVar("T")
U = TypeVar("U")
S = TypeVar("S", bound=Sized)
R = TypeVar("R", int, str, datetime.date)
Random = Callable[[], float]

LARGEST_NUMBER = 10**18
LONGEST = 200_000
LAST_DAY = datetime.date.max.toordinal()
WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")


def need(value: T | None, words: str) -> T:
    if value is None:
        raise Fault(f"`{words}` is nothing here, but the rule needs a value.")
    return value


def first(items: Sequence[T]) -> T | None:
    return items[0] if items else None


def last(items: Sequence[T]) -> T | None:
    return items[-1] if items else None


def maybe(value: T | None, attribute: Callable[[T], U]) -> U | None:
    return None if value is None else attribute(value)


def or_else(value: T | None, otherwise: Callable[[], U]) -> T | U:
    return otherwise() if value is None else value


def item(place: int, items: Sequence[T]) -> T:
    if not 1 <= place <= len(items):
        raise Fault(f"There is no item {place} in a list of {len(items)}.")
    return items[place - 1]


def place_of(wanted: object, items: Sequence[object]) -> int | None:
    return items.index(wanted) + 1 if wanted in items else None


def distinct(items: Iterable[T]) -> tuple[T, ...]:
    return tuple(dict.fromkeys(items))


def without(items: Iterable[T], unwanted: Sequence[object]) -> tuple[T, ...]:
    dropped = set(unwanted) if len(unwanted) > 8 else unwanted
    return tuple([each for each in items if each not in dropped])


def removed(items: tuple[T, ...], unwanted: object) -> tuple[T, ...]:
    """`items` without the first that equals `unwanted`."""
    if unwanted not in items:
        raise Fault(f"{show(unwanted)} cannot be removed from a list that does not hold it.")
    place = items.index(unwanted)
    return items[:place] + items[place + 1 :]


def with_best(
    best: Callable[..., object], items: Sequence[T], measure: Callable[[T], object]
) -> tuple[T, ...]:
    """All the items that tie for the `max` or `min` measure."""
    measures = [measure(each) for each in items]
    top = best(measures) if measures else None
    return tuple([each for each, value in zip(items, measures, strict=True) if value == top])


def through(low: int, high: int) -> tuple[int, ...]:
    if high - low >= LONGEST:
        raise Fault(f"{low} through {high} is over the limit of {LONGEST:,} items.")
    return tuple(range(low, high + 1))


def within(number: int | None, low: int, high: int, words: str) -> bool:
    if number is not None and not low <= number <= high:
        raise Fault(f"{words}, and this would make it {number}.")
    return True


def bounded(number: int) -> int:
    if abs(number) > LARGEST_NUMBER:
        raise Fault(f"A number grew past the limit of {LARGEST_NUMBER:,}.")
    return number


def short(value: S) -> S:
    if len(value) > LONGEST:
        raise Fault(f"A list or text grew past the limit of {LONGEST:,} items.")
    return value


def divisor(number: int) -> int:
    if number == 0:
        raise Fault("A number cannot be divided by 0.")
    return number


def toward_zero(dividend: int, by: int) -> int:
    quotient = abs(dividend) // abs(by)
    return quotient if (dividend < 0) == (by < 0) else -quotient


def date(text: str) -> datetime.date:
    return datetime.date.fromisoformat(text)


def days_after(day: datetime.date, days: int) -> datetime.date:
    try:
        return day + datetime.timedelta(days)
    except OverflowError:
        raise Fault(f"The calendar does not reach {days:,} days after {day}.") from None


def weekday(day: datetime.date) -> str:
    return WEEKDAYS[day.weekday()]


@functools.lru_cache(maxsize=4096)
def plain(text: str) -> str:
    """`text` without case, accents, spaces or punctuation."""
    letters = unicodedata.normalize("NFKD", text).casefold()
    return "".join(filter(str.isalnum, letters))


def show(value: object, conjunction: str = "and") -> str:
    """A value inside a rule's text. State can hold the result, so this wording never changes."""
    match value:
        case str():
            return value
        case None:
            return "nothing"
        case bool():
            return "yes" if value else "no"
        case tuple() if hasattr(value, "_fields"):
            fields = zip(value._fields, value, strict=True)
            given = (show(each) for name, each in fields if each and name != "entry_id")
            return f"({', '.join(given)})"
        case tuple():
            words = _shown(value)
            if len(words) < 2:
                return words[0] if words else "none"
            return f"{', '.join(words[:-1])} {conjunction} {words[-1]}"
    return str(value)


def _shown(items: Iterable[object]) -> list[str]:
    """Stops once the words are too long for any text, as a list of lists soon is."""
    words: list[str] = []
    length = 0
    for each in items:
        if length > LONGEST:
            return [*words, "more"]
        words.append(show(each))
        length += len(words[-1]) + 2
    return words


def ending(count: object) -> str:
    """What `(s)` stands for after `count`."""
    return "" if count in (1, -1) else "s"


def pick(random: Random, items: Sequence[T]) -> T:
    """Draws on `random()` alone, the one stream that every Python version repeats."""
    if not items:
        raise Fault("There is nothing to pick from.")
    return items[int(random() * len(items))]


def draw(random: Random, count: int, items: Sequence[T]) -> tuple[T, ...]:
    if count > len(items):
        raise Fault(f"{count} cannot be drawn from a list of {len(items)}.")
    rest = list(items)
    return tuple([rest.pop(int(random() * len(rest))) for _ in range(count)])


def running_weights(weights: Iterable[int]) -> tuple[float, ...]:
    """A weight below 0 counts as 0. Floats compare sooner with a draw, where they are exact."""
    totals = tuple(accumulate(max(weight, 0) for weight in weights))
    if not totals or not totals[-1]:
        raise Fault("There is nothing to pick from: no weight is above 0.")
    return tuple(map(float, totals)) if totals[-1] < 2**53 else totals


def pick_by(random: Random, items: Sequence[T], weight: Callable[[T], int]) -> T:
    return pick_weighted(random, items, running_weights(map(weight, items)))


def pick_weighted(random: Random, items: Sequence[T], totals: Sequence[float]) -> T:
    return items[bisect_right(totals, random() * totals[-1])]
