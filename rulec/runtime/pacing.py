"""Stops loops within loops over lists that have grown too long.

Counting steps would slow every simulation, and would miss the work inside one step on a long
list. The clock only ever ends a game with a fault: it decides nothing in one.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from time import monotonic
from typing import TypeVar

from rulec.runtime.stops import Fault

T = TypeVar("T")
U = TypeVar("U")

MOST_SECONDS = 5


def paced(items: Iterable[T]) -> Iterator[T]:
    deadline = monotonic() + MOST_SECONDS
    for each in items:
        if monotonic() > deadline:
            raise _overrun()
        yield each


def paced_calls(measure: Callable[[T], U]) -> Callable[[T], U]:
    deadline = monotonic() + MOST_SECONDS

    def call(each: T) -> U:
        if monotonic() > deadline:
            raise _overrun()
        return measure(each)

    return call


def _overrun() -> Fault:
    return Fault(f"One loop of the rules takes over {MOST_SECONDS} seconds, which is the limit.")
