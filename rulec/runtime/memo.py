"""Keeps the results of a pure definition in nested dicts, which are quicker than any call."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

_MOST_KEYS = 1024


class Memo(dict[Any, Any]):
    """`Memo(f, 2)[a][b]` is `f(a, b)`."""

    __slots__ = ("_arity", "_function")

    def __init__(self, function: Callable[..., Any], arity: int) -> None:
        self._function = function
        self._arity = arity

    def __missing__(self, key: Any) -> Any:
        if self._arity == 1:
            value = self._function(key)
        else:
            value = Memo(functools.partial(self._function, key), self._arity - 1)
        if len(self) >= _MOST_KEYS:
            self.clear()
        self[key] = value
        return value
