"""Rules as data. The names in `__all__` are the public API; every submodule is private."""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rulec.api import (
        Game,
        Rules,
        State,
        assert_sound,
        load,
        open_spiel_game,
        play,
        python_source,
        simulate,
        tournament,
        whole_games,
    )
    from rulec.diagnostics import RulecError

__all__ = [
    "Game",
    "RulecError",
    "Rules",
    "State",
    "assert_sound",
    "load",
    "open_spiel_game",
    "play",
    "python_source",
    "simulate",
    "tournament",
    "whole_games",
]


def __getattr__(name: str) -> object:
    """Loaded on first use, so that a generated machine can import the runtime and nothing else."""
    if name not in __all__:
        raise AttributeError(f"module 'rulec' has no attribute {name!r}")
    home = "diagnostics" if name == "RulecError" else "api"
    return getattr(importlib.import_module(f"rulec.{home}"), name)


def __dir__() -> list[str]:
    return list(__all__)
