"""Finds saved games, and plays their entries again under other rules or without some rulings."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from rulec.compiler import CompiledRules
from rulec.diagnostics import Diagnostic, RulecError, problem, warning
from rulec.engine.run import Run, fold
from rulec.games.game import RecordedGame
from rulec.storage.game_file import GameFile, game_files_in

_USUAL_PLACES = (Path(), Path("games"))


def replayed(
    game: RecordedGame, rules: CompiledRules | None = None, without: Collection[int] = ()
) -> Run:
    """The game itself never changes."""
    left_out = [game.ledger.ruling(number) for number in without]
    rules = rules or game.rules
    check_same_game(game.rules.name, rules, game.path)
    if not without and _words(rules) == _words(game.rules):
        return game.run
    return fold(rules, game.ledger.facts, (x for x in game.ledger.rulings if x not in left_out))


def check_same_game(name: str, rules: CompiledRules, path: Path | None) -> None:
    if rules.name != name:
        message = f"This is a game of {name}, not of {rules.name}."
        raise problem(message, place=str(path or "the game"))


def game_paths(named: Iterable[Path]) -> list[Path]:
    """The files `named` and the games in the folders, or else the games here and in `games/`."""
    places = list(named) or [each for each in _USUAL_PLACES if each.is_dir()]
    return [x for place in places for x in (game_files_in(place) if place.is_dir() else [place])]


def saved_games(
    rules: CompiledRules, named: Iterable[Path], warnings: list[Diagnostic]
) -> Iterator[GameFile]:
    """The games of `rules` among `game_paths`.

    Each is read only when it is asked for, and none is played. A file that was only come across
    and cannot be read adds to `warnings`.
    """
    named = list(named)
    for path in game_paths(named):
        try:
            file = GameFile.at(path)
        except RulecError as error:
            if path in named:
                raise
            warnings.append(warning(f"This game is left out. {error.message}", place=str(path)))
            continue
        if path in named:
            check_same_game(file.header.game.ruleset, rules, path)
        if file.header.game.ruleset == rules.name:
            yield file


def _words(rules: CompiledRules) -> tuple[str, list[str]]:
    return rules.version, [each.text for each in rules.texts.sources]
