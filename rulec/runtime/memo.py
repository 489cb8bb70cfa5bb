"""Keeps the results of a pure definition in nested dicts, which are quicker than any call."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from typing import Any

from rulec.runtime.stops import Fault

_MOST_KEYS = 1024


class Memo(dict[object, Any]):
    """`Memo(f, 2)[a][b]` is `f(a, b)`."""

    __slots__ = ("_arity", "_function")

    def __init__(self, function: Callable[..., object], arity: int) -> None:
        self._function = function
        self._arity = arity

    def __missing__(self, key: object) -> object:
        if self._arity == 1:
            value: object = self._function(key)
        else:
            value = Memo(functools.partial(self._function, key), self._arity - 1)
        if len(self) >= _MOST_KEYS:
            self.clear()
        self[key] = value
        return value


def filled(memo: Memo, domains: Sequence[Sequence[object]]) -> dict[object, Any]:
    """The same results in plain dicts, which are quicker still, as far as keys are listed.

    Where a key leads to a fault the memo stays, so that only a game that gets there meets it.
    """
    keys, *others = domains
    try:
        values = {key: filled(memo[key], others) if others else memo[key] for key in keys}
    except Fault:
        return memo
    memo.clear()
    return values or memo
