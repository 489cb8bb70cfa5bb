"""Plays a saved game's entries again, under other rules or without some rulings."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from pathlib import Path

from rulec.compiler import Rules
from rulec.diagnostics import Diagnostic, RulecError, problem
from rulec.engine.run import Run
from rulec.explain.lookup import ruling_numbered
from rulec.games.game import Game, fold
from rulec.storage.header import is_game_file

_USUAL_PLACES = (Path(), Path("games"))


def replayed(game: Game, rules: Rules | None = None, without: Collection[int] = ()) -> Run:
    """The game itself never changes."""
    for number in without:
        ruling_numbered(game, number)
    rules = rules or game.rules
    check_same_game(game, rules)
    if not without and _words(rules) == _words(game.rules):
        return game._run
    kept = [each for each in game._ledger.rulings if each.id not in without]
    return fold(rules, game._ledger.facts, kept)


def check_same_game(game: Game, rules: Rules) -> None:
    if rules.name != game.rules.name:
        message = f"This is a game of {game.rules.name}, not of {rules.name}."
        raise problem(message, place=name_of(game))


def name_of(game: Game) -> str:
    return str(game._journal.path) if game._journal else "the game"


def saved_games(rules: Rules, named: Iterable[Path] = ()) -> tuple[list[Game], list[Diagnostic]]:
    """The games of `rules` in the files and folders `named`, or else here and in `games/`.

    A file that was only come across and cannot be opened gives a warning.
    """
    games, warnings = [], []
    for place in list(named) or [each for each in _USUAL_PLACES if each.is_dir()]:
        if not place.is_dir():
            games.append(Game.open(place))
            check_same_game(games[-1], rules)
            continue
        for path in sorted(place.glob("[!.]*")):
            try:
                game = Game.open(path) if is_game_file(path) else None
                if game and game.rules.name == rules.name:
                    games.append(game)
            except RulecError as error:
                message = f"This game is left out. {error.diagnostics[0].message}"
                warnings.append(Diagnostic(message, place=str(path), severity="warning"))
    return games, warnings


def _words(rules: Rules) -> tuple[str, list[str]]:
    return rules.version, [each.text for each in rules._texts.sources]
