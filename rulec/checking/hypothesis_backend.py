"""Draws from a Hypothesis strategy so that a seed gives the same values on every machine.

Hypothesis's own backend mixes in constants from whichever modules happen to be imported.
"""

from __future__ import annotations

import itertools
import random
from collections.abc import Iterator
from contextvars import ContextVar
from typing import NoReturn, TypeVar

import hypothesis

# The documented way to add a backend, but not a stable one: pyproject.toml bounds the version.
from hypothesis.internal.conjecture.providers import AVAILABLE_PROVIDERS, PrimitiveProvider
from hypothesis.strategies import SearchStrategy

from rulec import runtime

T = TypeVar("T")

_BATCH = 8
_stream: ContextVar[runtime.Random] = ContextVar("stream")


class SeededProvider(PrimitiveProvider):
    """The language has whole numbers only, so its strategies need only these two draws."""

    def draw_boolean(self, p: float = 0.5, **_: object) -> bool:
        return _stream.get()() < p

    def draw_integer(
        self, min_value: int | None = None, max_value: int | None = None, **_: object
    ) -> int:
        assert min_value is not None and max_value is not None
        return runtime.pick(_stream.get(), range(min_value, max_value + 1))

    def _undrawn(self, *_: object, **__: object) -> NoReturn:
        raise TypeError("only booleans and bounded integers are drawn")

    draw_float = draw_string = draw_bytes = _undrawn


AVAILABLE_PROVIDERS["rulec"] = f"{__name__}.{SeededProvider.__name__}"


def samples(strategy: SearchStrategy[T], seed: int) -> Iterator[T]:
    """An endless series."""
    for batch in itertools.count():
        yield from _batch(strategy, random.Random(f"{seed} {batch}").random)


def _batch(strategy: SearchStrategy[T], stream: runtime.Random) -> list[T]:
    drawn: list[T] = []

    @hypothesis.settings(
        backend="rulec",
        max_examples=_BATCH + 1,
        phases=[hypothesis.Phase.generate],
        database=None,
        deadline=None,
        suppress_health_check=list(hypothesis.HealthCheck),
        verbosity=hypothesis.Verbosity.quiet,
    )
    @hypothesis.given(strategy)
    def collect(value: T) -> None:
        drawn.append(value)

    token = _stream.set(stream)
    try:
        collect()
    finally:
        _stream.reset(token)
    # Hypothesis always begins with the simplest value, whatever the seed.
    return drawn[1:] or drawn
