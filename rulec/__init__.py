"""Rules as data. The names in `__all__` are the public API; every submodule is private."""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rulec.checking.hypothesis_strategies import whole_games
    from rulec.checking.suite import assert_sound
    from rulec.compiler import Rules, load
    from rulec.diagnostics import RulecError
    from rulec.games.game import Game
    from rulec.games.starting import play
    from rulec.generated_folder import python_source
    from rulec.simulation.simulate import simulate

__all__ = [
    "Game",
    "RulecError",
    "Rules",
    "assert_sound",
    "load",
    "play",
    "python_source",
    "simulate",
    "whole_games",
]

# Loaded on first use, so that a generated machine can import the runtime and nothing else.
_HOMES = {
    "Game": "games.game",
    "RulecError": "diagnostics",
    "Rules": "compiler",
    "assert_sound": "checking.suite",
    "load": "compiler",
    "play": "games.starting",
    "python_source": "generated_folder",
    "simulate": "simulation.simulate",
    "whole_games": "checking.hypothesis_strategies",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'rulec' has no attribute {name!r}")
    return getattr(importlib.import_module(f"rulec.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return list(__all__)
